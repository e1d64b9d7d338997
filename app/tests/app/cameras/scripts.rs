use glam::{Vec3, vec3};
use limelight_api::Snapshot;
use limelight_document::animate;
use serde_json::json;

use super::{bind, stage};
use crate::fixtures::{CRATE, with_crate};
use crate::support::*;

const MOVE: &str = r#""eye":[20,1,0],"target":[0,1,0],"end_eye":[20,1,-12],"from":2,"until":32"#;

#[test]
fn a_move_its_keys_and_its_focus_are_scripted() {
    let folder = stage();
    folder.run(&format!(
        r#"do p new-camera {{{MOVE},"name":"pass","shape":"bspline","points":7,"cut":true}}"#
    ));
    assert_eq!(folder.ask("get p timeline/duration"), 32.0);
    let place = vector(&folder.ask("sample p curve pass.position --at 9.5")[0]);
    assert!(place.abs_diff_eq([20.0, 1.0, -3.0].into(), 1e-6), "{place}");

    folder.run(r#"do p key-focus {"time":2,"on":"props/near"}"#);
    assert_eq!(folder.ask("sample p curve pass.focus_distance --at 2"), json!([22.0]));

    folder.run(r#"set p instances/rig {"position":[0,5,0],"scale":[2,2,2]}"#);
    folder.run("set p cameras/main/parent rig");
    folder.run(
        r#"do p key-camera {"camera":"main","time":3,"eye":[4,7,0],"target":[0,5,0],"roll_deg":9}"#,
    );
    assert_eq!(folder.ask("sample p curve main.position --at 3"), json!([[2.0, 1.0, 0.0]]));
    assert_eq!(folder.ask("sample p curve main.roll_deg --at 3"), json!([9.0]));
}

#[test]
fn bad_arguments_are_refused_and_change_nothing() {
    let folder = stage();
    bind(&folder, "cameras/main/focus_distance", "sharp", "locked\n0 4\n");
    let before = folder.contents("p");
    for (operation, arguments, words) in [
        ("new-camera", format!(r#"{MOVE},"points":1"#), "from 2 to 1000 points"),
        ("new-camera", format!(r#"{MOVE},"name":"main""#), "already a camera"),
        ("new-camera", format!(r#"{MOVE},"name":"a/b""#), "no slash"),
        ("new-camera", format!(r#"{MOVE},"fov_deg":0"#), "from 1 to 170"),
        ("new-camera", format!(r#"{MOVE},"end_target":[1e99,0,0]"#), "three numbers"),
        ("new-camera", MOVE.replace("32", "2"), "must end"),
        (
            "key-camera",
            r#""camera":"main","time":0,"eye":[1,1,1],"target":[1,1,1]"#.into(),
            "same point",
        ),
        ("key-focus", r#""time":0,"on":"props/gone""#.into(), "nothing at `props/gone`"),
        ("key-focus", r#""time":0"#.into(), "either"),
        ("key-focus", r#""time":0,"on":"props/far""#.into(), "`sharp` is locked"),
        ("cut", r#""camera":"gone","time":0"#.into(), "no camera `gone`"),
        ("cut", r#""camera":"main","time":1e9"#.into(), "36000 seconds"),
    ] {
        folder.fails(&format!("do p {operation} {{{arguments}}}"), 1, words);
    }
    assert!(folder.contents("p") == before);
}

#[test]
fn a_missing_camera_or_subject_is_a_problem_with_a_fix() {
    let mut project = stage().open("p");
    project.set("shots/a", json!({ "camera": "gone" }));
    project.set("cameras/main/focus_on", "props/gone");
    assert_eq!(project.snapshot().opening_camera(1.0).lens, Some((10.0, 2.8)));
    assert!(project.world.problems[0].message.contains("the camera gone, which does not exist"));
    project.fix("Remove shot");
    assert!(project.world.problems[0].message.contains("focuses on props/gone"));
    project.fix("Clear it");
    assert!(project.world.problems.is_empty());
}

#[test]
fn render_and_the_gltf_export_follow_the_shots() {
    let folder = stage();
    folder.run(r#"set p cameras/side {"position":[12,1,0],"look_at":"props/near","fov_deg":20}"#);
    bind(&folder, "props/near/position", "away", "0 -2 1 0\n4 -2 1 -28\n");
    folder.run(r#"set p shots/a {"camera":"main"}"#);
    folder.run(r#"set p shots/b {"camera":"side","time":16,"rows":true}"#);
    for (name, camera) in [("shots", ""), ("main", "--camera main"), ("side", "--camera side")] {
        folder.run(&format!("render p --out {name}.png --size 24x16 --quality low --time 0.5 --fps 2 --frames 2 {camera}"));
    }
    let frame = |name: &str, number: u32| folder.image(&format!("{name}_000{number}.png"));
    assert!(frame("shots", 0) == frame("main", 0) && frame("shots", 1) == frame("side", 1));
    assert!(frame("main", 0) != frame("side", 0) && frame("main", 1) != frame("side", 1));

    folder.run("export p gltf --out out");
    let model = folder.model("out/scene.glb");
    let seen = |name: &str, time_s: f32| {
        let pose = model.pose(&model.clips_named(""), time_s);
        let index = pose.nodes.iter().position(|node| node.name == name).unwrap();
        let place = pose.model_from_node[index];
        (Vec3::from(place.translation), place.transform_vector3(Vec3::NEG_Z))
    };
    assert_eq!(
        [0.998, 1.0].map(|time_s| seen("shots", time_s).0),
        [vec3(0.0, 1.0, 10.0), vec3(12.0, 1.0, 0.0)]
    );
    for name in ["shots", "side"] {
        assert!(seen(name, 2.0).1.abs_diff_eq(vec3(-1.0, 0.0, -1.0).normalize(), 1e-4), "{name}");
    }
}

#[test]
fn dimmers_scale_the_lamps_light_and_glow_and_compute_no_tile() {
    let folder = Folder::sample("city");
    folder.run("set p environment/sky night");
    bind(&folder, "all_lamps/dimmer", "dusk", "0 1\n4 0\n");
    let mut project = folder.open("p");
    let totals = |project: &Project, time_s: f64| {
        let document = &animate::pose(&project.document, time_s).0;
        let now = Snapshot { document, time_s, ..project.snapshot() };
        let scene = now.scene(now.opening_camera(1.0));
        let instances = scene.batches.iter().flat_map(|batch| batch.instances.iter());
        let glow: f64 = instances.map(|instance| f64::from(instance.glow.x)).sum();
        glam::dvec2(scene.lights.iter().map(|light| f64::from(light.flux_lm())).sum(), glow)
    };
    let full = totals(&project, 0.0);
    assert!(full.min_element() > 0.0 && totals(&project, 4.0) == glam::DVec2::ZERO);
    assert!((totals(&project, 3.0) / full).abs_diff_eq(glam::DVec2::splat(0.25), 1e-5));

    let avenues = project.all("lamps").iter().filter(|lamp| lamp["rule"] == "avenue").count();
    project.set("lamp_rules/avenue/dimmer", 0);
    assert_eq!(project.world.report.computed, []);
    let lost = full - totals(&project, 0.0);
    assert!((lost.x / (11_000.0 * avenues as f64) - 1.0).abs() < 0.01 && lost.y > 0.0, "{lost}");
}

#[test]
fn a_dimmer_reaches_a_prefab_lamps_light_bulb_and_material() {
    let folder = with_crate();
    folder.run("import p art/models/crate.obj --as prefab");
    let mut project = folder.open("p");
    project.set("roads/main", json!({ "points": [[2, 64], [126, 64]], "width": 8 }));
    project.set("materials/lit", json!({ "emission": 8 }));
    let (pole, head) =
        (json!({ "asset": CRATE, "material": "lit" }), json!({ "candela": 100, "bulb": 0.2 }));
    project.set("prefabs/post", json!({ "items": { "pole": pole }, "lights": { "head": head } }));
    project.set("lamp_rules/street/prefab", "prefabs/post.json");
    project.set("environment/sky", "night");
    let mut brightest = |dimmer: f64| {
        project.set("lamp_rules/street/dimmer", dimmer);
        let scene = project.snapshot().scene(project.snapshot().opening_camera(1.0));
        let bulbs =
            scene.batches.iter().flat_map(|batch| batch.instances.iter().map(|own| own.glow.x));
        let poles =
            scene.batches.iter().filter_map(|batch| Some(batch.material.as_ref()?.emissive.x));
        vec3(scene.lights[0].candela.x, bulbs.fold(0.0, f32::max), poles.fold(0.0, f32::max))
    };
    assert_eq!(brightest(0.5) / brightest(1.0), Vec3::splat(0.5));
}
