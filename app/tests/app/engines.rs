//! `export --engine`.

use egui::{Key, Modifiers};
use limelight_document::Edit;
use serde_json::json;

use crate::harness::Window;
use crate::support::*;

/// Each would end a string, a node or a path in some engine's file.
const ODD_IDS: [&str; 2] = [r#"a"] [node name="b\ é"#, r#"a.] [node name=:b\ é"#];

/// Two lamps of 1,000 cd straight down, and a probe that is off the middle of its volume.
fn by_hand() -> Folder {
    let folder = Folder::project();
    let lamp = json!({ "position": [10, 0, -20], "height": 6, "lumens": 6283.185, "kelvin": 6504 });
    let probe = json!({ "position": [11, 2, -23], "center": [10, 5, -20], "size": [20, 10, 30] });
    let mut edits = ODD_IDS.map(|id| Edit::set(format!("lamps/{id}"), &lamp)).to_vec();
    edits.push(Edit::set("probes/hall", probe));
    folder.apply(edits.iter().map(Edit::to_json).collect());
    folder
}

#[test]
fn each_script_gets_its_engines_axes_and_units_and_no_text_of_the_project() {
    let folder = by_hand();
    for (engine, script, position, size, down) in [
        ("unity", "Editor/LimelightImport.cs", [11, 2, 23], [20, 10, 30], [0, -1, 0]),
        ("unreal", "import_lighting.py", [1100, -2300, 200], [2000, 3000, 1000], [0, 0, -1]),
        ("blender", "import_lighting.py", [11, 23, 2], [20, 30, 10], [0, 0, -1]),
    ] {
        folder.run(&format!("export p lamps probes --out out --engine {engine}"));
        let lighting = folder.json(&format!("out/{engine}/lighting.json"));
        let (probe, lights) = (&lighting["probes"][0], &lighting["lights"]);
        let found = [&probe["position"], &probe["size"], &lights[0]["direction"]];
        assert_eq!(found.map(|own| vector(own).as_ivec3().to_array()), [position, size, down]);
        assert_eq!([&lights[0]["id"], &lights[1]["id"]], ODD_IDS);
        assert!((lights[0]["candela"].as_f64().unwrap() / 1000.0 - 1.0).abs() < 0.06, "{lights}");
        let script = folder.read(&format!("out/{engine}/{script}"));
        assert!(script.contains("lighting.json") && !script.contains("[node"));
    }
}

#[test]
fn a_godot_scene_has_a_node_for_each_whatever_its_id() {
    let folder = by_hand();
    folder.run("export p --out out --engine godot");
    let scene = folder.read("out/godot/lighting.tscn");
    let nodes: Vec<&str> = scene.lines().filter(|line| line.starts_with("[node")).collect();
    assert_eq!(
        nodes[3..],
        [
            r#"[node name="a_] [node name=_b\\ é" type="SpotLight3D" parent="Lamps/E1N1"]"#,
            r#"[node name="a_] [node name=_b\\ é_2" type="SpotLight3D" parent="Lamps/E1N1"]"#,
            r#"[node name="Probes" type="Node3D" parent="."]"#,
            r#"[node name="E1N1" type="Node3D" parent="Probes"]"#,
            r#"[node name="hall" type="ReflectionProbe" parent="Probes/E1N1"]"#,
        ]
    );
    for line in [
        r#"metadata/limelight_id = "a\"] [node name=\"b\\ é""#,
        // As Godot saves a turn of -90° about X, which points a light down.
        "transform = Transform3D(1, 0, 0, 0, 0, 1, 0, -1, 0, ",
        "transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 10, 5, -20)",
        "size = Vector3(20, 10, 30)",
        "origin_offset = Vector3(1, -3, -3)",
    ] {
        assert!(scene.lines().any(|own| own.starts_with(line)), "{line} is not in {scene}");
    }
}

#[test]
fn an_engines_files_follow_the_tiles_in_the_folder() {
    let folder = by_hand();
    folder.run(r#"set p probes/far {"position":[500,2,500]}"#);
    let probes = |arguments: &str| {
        folder.run(&format!("export p --out out --engine godot {arguments}"));
        folder.read("out/godot/lighting.tscn").matches("ReflectionProbe").count()
    };
    assert_eq!([probes("--tiles E1N1"), probes("--tiles E4S4")], [1, 2]);
    folder.run("unset p probes/far");
    folder.run("unset p probes/hall");
    assert_eq!(probes(""), 0);

    folder.write("out/probes/W1N1.json", "{\"probes\": [{}]}");
    folder.fails("export p lamps --out out --engine godot", 1, "W1N1.json");
    folder.fails("export p --out out --engine quake", 2, "godot");
}

#[test]
fn the_export_dialog_writes_for_an_engine_and_remembers_it() {
    let mut window = Window::open(by_hand(), false);
    let scene = window.folder.path("p/export/godot/lighting.tscn");
    for choice in [Some("Godot"), None] {
        window.press(Modifiers::COMMAND, Key::E);
        choice.into_iter().for_each(|engine| window.click(engine));
        window.click("Export");
        window.step_until(|_| scene.exists());
        window.settle();
        std::fs::remove_file(&scene).unwrap();
    }
}
