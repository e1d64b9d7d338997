//! What is found to be dark, and how that is reported.

use limelight_document::Edit;

use super::*;

/// 200 m long and 8 m wide with no sidewalks, and 50.3 m² of round ends. It crosses tile borders both ways.
fn bare_street() -> Project {
    let mut project = Project::empty().drawn();
    project.apply(&[
        Edit::set(
            "roads/road-a",
            json!({ "points": [[-100, 0], [100, 0]], "width": 8, "sidewalk": 0 }),
        ),
        Edit::set("lamp_rules/street/enabled", false),
    ]);
    project
}

#[test]
fn an_unlit_street_is_one_region_and_a_lantern_lights_a_disc_of_known_size() {
    let mut project = bare_street();
    let dark = project.lighting_report();
    assert!(
        (number(&dark["underlit_m2_after"]) - 1650.3).abs() < 4.0,
        "{}",
        dark["underlit_m2_after"]
    );
    assert_eq!(dark["regions"].as_array().unwrap().len(), 1);
    assert_eq!(
        [&dark["regions"][0]["area_m2"], &dark["regions"][0]["cause"]],
        [&dark["area_m2"], &json!("no_rule")]
    );

    project.set("lamps/a", json!({ "position": [0, 0, 0], "height": 5, "lumens": 10_000 }));
    // 0.8 I h / d³ = 1.5 lx at this radius, and the street has a strip of that disc.
    let distance_m = (0.8 * 10_000.0 / std::f64::consts::TAU * 5.0 / 1.5_f64).cbrt();
    let radius_m = (distance_m.powi(2) - 25.0).sqrt();
    let strip_m2 =
        8.0 * (radius_m.powi(2) - 16.0).sqrt() + 2.0 * radius_m.powi(2) * (4.0 / radius_m).asin();
    let lit = project.lighting_report();
    let lifted_m2 = number(&dark["underlit_m2_after"]) - number(&lit["underlit_m2_after"]);
    assert!((lifted_m2 / strip_m2 - 1.0).abs() < 0.02, "{lifted_m2} {strip_m2}");
    assert_eq!(lit["regions"].as_array().unwrap().len(), 2);

    // A wall across the street, in another tile than the lamp, takes away all that is behind it.
    project.set("props/wall", json!({ "position": [-2.5, 0, 0], "size": [1, 30, 30] }));
    let shadowed = project.lighting_report();
    let lost_m2 = number(&shadowed["underlit_m2_after"]) - number(&lit["underlit_m2_after"]);
    assert!((lost_m2 - (lifted_m2 / 2.0 - 16.0)).abs() < 1.0, "{lost_m2}");
    assert!(
        number(&shadowed["regions"][0]["area_m2"]) > number(&shadowed["regions"][1]["area_m2"])
    );

    project.set("lighting_targets/residential/preset", "unlit");
    assert_eq!(project.lighting_report()["underlit_m2_after"], 0);
}

#[test]
fn a_diagonal_path_is_one_region_through_the_corners_of_blocks() {
    let mut project = bare_street();
    project.set("lamp_rules/path/enabled", false);
    for end in [[99, 99], [99, -99]] {
        let points = [end.map(|part| -part), end];
        project.set(
            "roads/road-a",
            json!({ "points": points, "width": 1, "sidewalk": 0, "class": "path" }),
        );
        let report = project.lighting_report();
        assert_eq!(
            (&report["area_m2"], report["regions"].as_array().unwrap().len()),
            (&json!(198), 1)
        );
    }
}

#[test]
fn the_solved_spacing_just_meets_the_target_on_a_measured_street() {
    let folder = Folder::project();
    folder.run(r#"set p roads/road-a {"points":[[0,0],[1200,0]],"width":10,"sidewalk":3}"#);
    folder.run("set p lighting/fill false");
    // The street's ends are short of a neighbour, so they are left out.
    for (name, from, to) in [("a", -50.0, 100.0), ("b", 1100.0, 1250.0)] {
        folder.run(&format!(
            "set p lighting_areas/{name} {}",
            json!({ "points": ring((from, -20.0), (to, 20.0)) })
        ));
    }
    for arrangement in ["staggered", "opposite"] {
        folder.run(&format!("set p lamp_rules/street/arrangement {arrangement}"));
        folder.run(r#"do p solve-spacing {"rule":"street"}"#);
        let mut project = folder.open("p");
        let solved_m = number(&project.get("lamp_rules/street/spacing"));
        assert_eq!(
            project.lighting_report()["streets"][0]["meets_target"],
            true,
            "{arrangement} {solved_m}"
        );
        project.set("lamp_rules/street/spacing", solved_m + 1.5);
        assert_eq!(
            project.lighting_report()["streets"][0]["meets_target"],
            false,
            "{arrangement} {solved_m}"
        );
    }
    folder.run("set p lamp_rules/street/lumens 100");
    folder.fails(r#"do p solve-spacing {"rule":"street"}"#, 1, "use more lumens");
    folder.fails(r#"do p solve-spacing {"rule":"avenue"}"#, 1, "lines no road");
    folder.run("set p lamp_rules/street/min_distance 15");
    folder.fails(r#"do p solve-spacing {"rule":"street"}"#, 1, "drops half");
}

#[test]
fn check_can_fail_on_the_dark_and_the_report_keeps_names_as_text() {
    let folder = Folder::project();
    let name = r#"=1+1,"<script>&"#;
    folder.run(&format!(
        "set p roads/road-a {}",
        json!({ "points": [[0, 0], [200, 0]], "name": name })
    ));
    folder.run("set p lamp_rules/street/spacing 90");
    folder.run("check p --max-dark 50");
    folder.run("set p lighting/measure false");
    folder.fails("check p --max-dark 50", 1, "50 m² are allowed");
    folder.run("unset p lighting/measure");
    folder.run("do p accept-fill");
    folder.run("set p lighting/fill false");
    folder.run("check p --max-dark 50");
    std::fs::remove_dir_all(folder.path("p/lamps")).unwrap();
    assert!(folder.run("check p").contains("Dark spot"));
    folder.fails("check p --max-dark 50", 1, "50 m² are allowed");

    folder.run("export p lighting-report --out out");
    let page = folder.read("out/lighting-report.html");
    assert!(
        page.contains("=1+1,&quot;&lt;script&gt;&amp;")
            && !page.contains("<script")
            && !page.contains("http")
    );
    assert!(page.contains("data:image/png"));
    assert!(folder.read("out/lighting-report.csv").contains(r#""'=1+1,""<script>&","#));
    assert_eq!(folder.json("out/lighting-report.json")["streets"][0]["name"], name);
}

#[test]
fn the_heat_map_is_red_just_where_it_is_dark() {
    let folder = Folder::project();
    folder.run(r#"set p roads/road-a {"points":[[-100,0],[100,0]],"width":8,"sidewalk":0}"#);
    folder.run("set p lamp_rules/street/enabled false");
    folder.run(r#"set p lamps/a {"position":[-70,0,5],"height":5}"#);
    let middle = |x: f32, z: f32| {
        folder.run(&format!(
            "render p --out a.png --size 33x33 --mode lux --eye {x},30,{} --target {x},0,{z}",
            z + 1.0
        ));
        let (width, samples) = folder.image("a.png");
        let at = (16 * width + 16) * (samples.len() / (width * width));
        [0, 1, 2].map(|part| samples[at + part])
    };
    let (lit, dark, off) = (middle(-70.0, -2.0), middle(70.0, -2.0), middle(70.0, -9.0));
    assert!(
        lit[1] > 120 && lit[0] < lit[1] && dark[0] > 3 * dark[1] && off[0] < 50,
        "{lit:?} {dark:?} {off:?}"
    );
}
