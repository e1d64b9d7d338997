use serde_json::json;

use crate::support::*;

fn with_street() -> Folder {
    let folder = Folder::project();
    folder.write(
        "street.geojson",
        Map::default().road("residential", &[(10.0, -50.0), (240.0, -50.0)]).bytes(),
    );
    assert!(folder.run("import p street.geojson").contains("read: 1 road"));
    folder
}

#[test]
fn a_failed_command_names_its_cause_and_changes_nothing() {
    let folder = with_street();
    folder.write("empty.osm", "");
    folder.write("cut.geojson", &folder.read("street.geojson")[..120]);
    folder.write("cat.txt", "miaow");
    folder.write("bare.geojson", Map::default().point(json!({}), (500.0, 500.0)).bytes());
    folder.write(
        "utm.geojson",
        Map::default().road("service", &[(5e5, -4e6), (5.001e5, -4e6)]).bytes(),
    );
    folder.write(
        "edits.json",
        r#"[{"set":"lights/a","value":{}},{"set":"lights/a/candela","value":-1}]"#,
    );
    let before = folder.contents("p");
    for (arguments, code, words) in [
        ("import p gone.osm", 1, "gone.osm: there is no such file"),
        ("import p empty.osm", 1, "empty.osm: the file is empty"),
        ("import p street.geojson cut.geojson", 1, "cut.geojson, line 2: the file is cut off"),
        ("import p cat.txt", 1, "not OpenStreetMap"),
        ("import p bare.geojson", 1, "nothing to import"),
        ("import p utm.geojson", 1, "--crs"),
        ("import p street.geojson --crs EPSG:1", 1, "not a known CRS"),
        ("set p lamp_rules/street/spacing -3", 1, "from 2 to 1000 m"),
        ("set p lamp_rules/street/tiles [\"here\"]", 1, "not a tile name"),
        ("set p lamps/nobody/position [0,0,0]", 1, "no such thing"),
        ("set p tiles/E1S1/min 3", 1, "worked out from the sources"),
        ("set p lights/a {\"candela\":", 1, "not JSON"),
        ("apply p edits.json", 1, "lights/a/candela"),
        ("export p mow --out out", 1, "no mow"),
        ("export p --out out --tiles W9N9", 1, "nothing in W9N9"),
        ("export p teapots --out out", 2, "lamps, lighting-report, "),
        ("sample p curve nothing --at 1", 1, "no curve"),
        ("render p --out a.png --camera b", 1, "no camera"),
        ("render p --out a.png --size 99999x1", 1, "pixels a side"),
        ("new p", 1, "already has project.json"),
        ("get elsewhere", 1, "no such file or folder"),
        ("get", 2, "Usage"),
        ("imprt", 2, "the commands are new, import"),
    ] {
        folder.fails(arguments, code, words);
        assert_eq!(folder.contents("p"), before, "{arguments}");
    }
    assert!(!folder.path("out").exists());
}

#[test]
fn edits_by_path_reach_a_repeatable_export() {
    let folder = with_street();
    folder.write("edits.json", r#"[{"set":"lamp_rules/street/spacing","value":50},{"set":"lamps/street-f1-R0/position","value":[-9,0,-9]}]"#);
    folder.run("apply p edits.json");
    folder.run("set p lamp_rules/street/lumens 1234");
    assert_eq!(folder.ask("get p lamps/street-f1-L1/lumens"), 1234.0);
    folder.run("export p --out a");
    assert_eq!(folder.json("a/manifest.json")["geo"], json!(null));
    assert_eq!(folder.json("a/lamps/W1N1.json")["lamps"][0]["position"], json!([-9.0, 0.0, -9.0]));
    assert_eq!(folder.json("a/probes/E2N1.json")["probes"].as_array().unwrap().len(), 4);

    folder.run("unset p lamps/street-f1-R0");
    folder.run("export p --out a");
    assert!(
        folder
            .command("export p --out b")
            .env("RAYON_NUM_THREADS", "7")
            .output()
            .unwrap()
            .status
            .success()
    );
    assert_eq!(folder.contents("a"), folder.contents("b"));
}

#[test]
fn a_survey_in_utm_and_feet_lands_where_it_should() {
    let folder = Folder::project();
    folder.write(
        "utm.geojson",
        Map::default().road("service", &[(5e5, -4e6), (5.001e5, -4e6)]).bytes(),
    );
    folder.write(
        "feet.geojson",
        Map::default().road("primary", &[(0.0, 0.0), (1000.0, 0.0)]).bytes(),
    );
    folder.run("import p utm.geojson --crs epsg:32610");
    folder.run("import p feet.geojson --crs local --units ft");
    assert_eq!(
        folder.ask("get p project/geo"),
        json!({ "crs": "EPSG:32610", "origin": [5e5, 4e6] })
    );
    let roads = folder.ask("get p roads");
    assert_eq!([&roads["f1"]["length"], &roads["f1.0"]["length"]], [100.0, 304.8]);
}

#[test]
fn check_reports_orphans_and_broken_files_with_fixes_that_apply_takes() {
    let folder = with_street();
    folder.run("set p lamps/street-f1-R0/position [0,0,0]");
    std::fs::remove_file(folder.path("street.geojson")).unwrap();
    assert!(folder.run("check p").contains("note: The original of street.geojson"));
    folder.run("unset p lamp_rules/street");
    folder.fails("check p", 1, "Orphan");
    let report: serde_json::Value =
        serde_json::from_slice(&folder.command("check p --json").output().unwrap().stdout).unwrap();
    folder.write("fix.json", report["problems"][0]["fixes"]["Keep as manual"].to_string());
    folder.run("apply p fix.json");
    folder.run("check p");

    folder.write("p/probe_rules.json", "{\n\"subdivisions\": 2,,\n}");
    for command in ["check p", "export p --out out", "set p probe_rules/height 3", "get p probes"] {
        folder.fails(command, 1, "probe_rules.json, line 2");
    }
}

#[test]
fn curves_are_sampled_in_seconds_and_rows_in_the_order_asked() {
    let folder = Folder::project();
    folder.write("p/curves/a.curve", "-2 0 0\n2 4 8\n");
    folder.write("p/curves/b.curve", "name cam:x\ntime rows\n0 0\n32 1\n");
    // 120 beats a minute and 8 rows a beat make 16 rows a second.
    assert_eq!(
        folder.ask("sample p curve a --at -1 --row 16 --at 9"),
        json!([[1.0, 2.0], [3.0, 6.0], [4.0, 8.0]])
    );
    assert_eq!(folder.ask("sample p curve cam:x --row 8 --at 1"), json!([0.25, 0.5]));
}

#[test]
fn a_render_follows_a_keyed_light() {
    let folder = Folder::project();
    folder.write("p/curves/glow.curve", "0 0\n1 1000\n");
    folder.run(r#"set p lights/a {"kind":"point","position":[0,5,0]}"#);
    folder.run(r#"set p bindings/b {"path":"lights/a/candela","curve":"glow"}"#);
    let brightness = |time: u32| {
        folder.run(&format!("render p --out f.png --size 33x21 --sky night --eye -1,9,3 --target 0,0,0 --time {time}"));
        let (width, samples) = folder.image("f.png");
        assert_eq!((width, samples.len()), (33, 33 * 21 * 3));
        samples[samples.len() / 2]
    };
    assert!(brightness(1) > 3 * brightness(0));
}

#[test]
fn completions_know_the_commands_and_what_plugins_add() {
    let script = Folder::new().run("completions bash");
    assert!(["--max-dark", "manhattan", "rock-preset"].iter().all(|word| script.contains(word)));
}

#[cfg(target_os = "linux")]
#[test]
fn the_window_opens_on_a_display_and_says_what_works_without_one() {
    use std::io::BufRead;
    use std::process::{Child, Command, Stdio};

    struct Running(Child);
    impl Drop for Running {
        fn drop(&mut self) {
            let _ = (self.0.kill(), self.0.wait());
        }
    }

    let folder = with_street();
    folder.fails("", 1, "works without one");
    let xvfb = Command::new("Xvfb")
        .args(["-displayfd", "1", "-nolisten", "tcp"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn();
    let (mut server, mut number) =
        (Running(xvfb.expect("scripts/test installs Xvfb")), String::new());
    std::io::BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
    let mut window =
        Running(folder.command("p").env("DISPLAY", format!(":{}", number.trim())).spawn().unwrap());
    // The layout is remembered at the end of a whole frame.
    eventually(|| {
        assert_eq!(window.0.try_wait().unwrap(), None);
        std::fs::read_to_string(folder.path("home/preferences.json"))
            .is_ok_and(|text| text.contains("Viewport"))
    });
}
