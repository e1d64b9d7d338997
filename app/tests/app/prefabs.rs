//! Prefabs and zones, and what they mean to lamps and probes.

use glam::{DVec3, Vec3, dvec3, vec3};
use limelight_document::Edit;
use limelight_document::sections::SourceFile;
use limelight_world::Camera;
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::support::*;

fn project_with(model: String) -> Project {
    let mut project = Project::empty();
    project.apply(&[Edit::put("box.obj", SourceFile::new(model.into_bytes().into()))]);
    project
}

#[test]
fn nested_prefabs_flatten_into_a_table_in_world_space() {
    let folder = with_crate();
    folder.run("import p art/models/crate.obj --as asset");
    // As a person would type them: a BOM, a short path and other letter case.
    folder.write("p/prefabs/shelf.json", "\u{feff}{\"Items\": {\"top\": {\"Asset\": \"art/models/crate.obj\", \"position\": [1, 2, 0], \"scale\": [2, 1, 3]}}, \"tags\": [\"Wood\"]}");
    folder.write("p/prefabs/room.json", r#"{"items": {"left": {"asset": "shelf", "position": [10, 0, 0], "rotation_deg": [0, 90, 0]}}}"#);
    folder.write("p/zones/E2N1-rooms.json", r#"{"records": {"hall": {"asset": "prefabs/room.json", "position": [200, 0, -50], "scale": [2, 2, 2]}}}"#);
    folder.run("export p instances --out out");
    let expected = json!({
        "id": "hall:left:top", "asset": CRATE, "position": [220.0, 4.0, -52.0],
        "normal": [1.0, 0.0, 0.0], "up": [0.0, 1.0, 0.0], "tangent": [0.0, 0.0, -1.0], "scale": [4.0, 2.0, 6.0],
        "bounds": { "min": [214.0, 4.0, -56.0], "max": [226.0, 8.0, -48.0] }, "tile": "E2N1", "tags": ["wood"], "hidden": false,
    });
    assert_eq!(folder.json("out/instances.json")["instances"], json!([expected]));
    let ply = folder.read("out/instances.ply");
    let (header, points) = ply.split_once("end_header\n").unwrap();
    assert!(header.contains("element vertex 1\n") && points.starts_with("220 4 -52 1 0 0 "));
    assert_eq!(header.matches("property").count(), points.split_whitespace().count());

    folder.run("set p instances/hall/position/0 210");
    assert!(
        folder.read("p/zones/E2N1-rooms.json").contains("210"),
        "it keeps its file within its tile"
    );
    folder.run("set p instances/hall/position/0 300");
    assert_eq!(
        folder
            .contents("p/zones")
            .iter()
            .map(|(name, _)| name.to_str().unwrap())
            .collect::<Vec<_>>(),
        ["E3N1.json"]
    );
}

#[test]
fn a_cycle_and_a_missing_file_are_reported_with_their_chains() {
    let mut project = project_with(cube(1.0));
    let holding = |assets: &[&str]| json!({ "items": assets.iter().enumerate().map(|(n, asset)| (n.to_string(), json!({ "asset": asset }))).collect::<Value>() });
    project.set("prefabs/a", holding(&["prefabs/b.json", "sources/box.obj"]));
    project.set("prefabs/b", holding(&["prefabs/a.json", "sources/gone.glb"]));
    assert!(
        project.world.first_error().is_none() && project.world.problems.len() == 2,
        "unused, they only warn"
    );
    project.set("instances/x", json!({ "asset": "prefabs/a.json" }));
    let chains: Vec<_> = project
        .world
        .problems
        .iter()
        .map(|problem| problem.message.split(':').next().unwrap())
        .collect();
    assert_eq!(
        chains,
        [
            "instances/x → prefabs/a.json → prefabs/b.json → prefabs/a.json",
            "instances/x → prefabs/a.json → prefabs/b.json → sources/gone.glb"
        ]
    );
    assert_eq!(
        project.snapshot().bounds("instances/x").unwrap().size(),
        Vec3::ONE,
        "the rest is still there"
    );

    let levels = (0..12).map(|level| {
        Edit::set(
            format!("prefabs/n{level}"),
            holding(&[&*if level == 0 { "box.obj".into() } else { format!("n{}", level - 1) }; 10]),
        )
    });
    project.apply(&levels.collect::<Vec<_>>());
    assert!(
        project.world.problems.iter().any(|problem| problem.message.contains("at most 100000"))
    );
}

#[test]
fn an_imported_prefab_brings_all_that_it_names() {
    let folder = with_crate();
    folder.write("art/yard.json", r#"{"items": {"a": {"asset": "stack.json"}, "b": {"asset": "stack.json", "position": [5, 0, 0]}, "c": {"asset": "other/stack"}}}"#);
    folder.write(
        "art/stack.json",
        r#"{"items": {"a": {"asset": "models/crate.obj"}}, "lights": {"l": {"kind": "Spot"}}}"#,
    );
    folder.write("art/other/stack.json", r#"{"lights": {"a": {}, "b": {}, "c": {}}}"#);
    folder.run("import p art/yard.json --as scene");
    folder.run("export p instances --out out");
    assert_eq!(
        folder.json("out/instances.json")["instances"][1]["position"],
        json!([5.0, 0.0, 0.0])
    );
    assert_eq!(
        folder.open("p").snapshot().scene(Camera::looking(Vec3::Z, Vec3::ZERO)).lights.len(),
        5
    );
}

/// The positions of the lamps and of the probes.
fn placed(project: &Project) -> [Vec<DVec3>; 2] {
    ["lamps", "probes"]
        .map(|section| project.all(section).iter().map(|item| vector(&item["position"])).collect())
}

#[test]
fn a_drawn_road_and_a_tagged_model_light_as_a_mapped_road_and_a_footprint_do() {
    let (from, to) = ((10.0, 20.0), (90.0, 59.5));
    let mapped = Project::new(
        Map::default()
            .road("residential", &[(2.0, 64.0), (126.0, 64.0)])
            .building(from, to)
            .building((2.0, 2.0), (3.0, 3.0))
            .building((124.0, 124.0), (126.0, 126.0)),
    );
    // It lies along Z, on a low plinth that reaches across the road, and is turned into place.
    let mut built = project_with(obj(&[
        (vec3(-19.75, 0.0, -40.0), vec3(19.75, 20.0, 40.0)),
        (vec3(-40.0, 0.0, -40.0), vec3(40.0, 0.3, 40.0)),
    ]));
    built.set("roads/main", json!({ "points": [[2, 64], [126, 64]], "width": 8 }));
    built.set("instances/hall", json!({ "asset": "sources/box.obj", "position": [50, 0, 39.75], "rotation_deg": [0, 90, 0] }));
    let untagged = placed(&built);
    built.set("assets/box.obj/tags", ["building"]);
    for ((ours, theirs), before) in placed(&built).iter().zip(placed(&mapped)).zip(untagged) {
        assert!(*ours != before && ours.len() == theirs.len(), "{ours:?} {theirs:?}");
        assert!(
            ours.iter().all(|own| theirs.iter().any(|other| other.distance(*own) < 0.05)),
            "{ours:?} {theirs:?}"
        );
    }
}

#[test]
fn a_mapped_road_can_be_changed_removed_and_restored() {
    let mut project =
        Project::new(Map::default().road("residential", &[(2.0, 64.0), (126.0, 64.0)]));
    let (path, lamps) = (
        format!("roads/{}", project.snapshot().ids("roads").next().unwrap()),
        placed(&project)[0].clone(),
    );
    project.set(&format!("{path}/width"), 20);
    assert!(placed(&project)[0].iter().all(|lamp| ((lamp.z - 64.0).abs() - 10.6).abs() < 1e-6));
    project.set("roads/cross", json!({ "points": [[60, 10], [60, 120]] }));
    assert_eq!(vector(&project.all("intersections")[0]["position"]), dvec3(60.0, 0.0, 64.0));
    project.apply(&[Edit::unset("roads/cross"), Edit::set(format!("{path}/removed"), true)]);
    assert!(placed(&project)[0].is_empty());
    project.apply(&[Edit::unset(path)]);
    assert_eq!(placed(&project)[0], lamps);
    assert!(
        project
            .snapshot()
            .apply(&[Edit::set("roads/far", json!({ "points": [[0, 0], [9e5, 0]] }))])
            .is_err()
    );
}

#[test]
fn a_rule_places_a_prefab_whose_lights_are_the_lamps() {
    let mut project = project_with(cube(1.0));
    project.set("roads/main", json!({ "points": [[2, 64], [126, 64]], "width": 8 }));
    let light = json!({ "position": [0, 5, 2], "candela": 100 });
    project.set(
        "prefabs/post",
        json!({ "items": { "pole": { "asset": "sources/box.obj" } }, "lights": { "head": light } }),
    );
    project.set("lamp_rules/street/prefab", "prefabs/post.json");
    project.set("environment/sky", "night");
    let (lamps, scene) =
        (project.all("lamps"), project.snapshot().scene(Camera::looking(Vec3::Z, Vec3::ZERO)));
    assert!(lamps.len() > 3 && scene.lights.len() == lamps.len());
    for (lamp, light) in lamps.iter().zip(&scene.lights) {
        // The foot is 0.6 m behind the kerb, and the light 2 m out from it.
        let head = vector(&lamp["light_position"]);
        assert!(
            ((head.z - 64.0).abs() - 2.6).abs() < 1e-3
                && head.as_vec3().abs_diff_eq(light.position, 1e-3)
        );
        assert!(
            (lamp["lumens"].as_f64().unwrap() - 400.0 * std::f64::consts::PI).abs() < 0.1
                && lamp["prefab"] == "prefabs/post.json"
        );
    }
}

#[test]
fn the_published_schemas_are_those_of_this_build() {
    for (section, published) in [
        ("prefabs", include_str!("../../../docs/schemas/prefab.json")),
        ("instances", include_str!("../../../docs/schemas/zone.json")),
    ] {
        let published: Value = serde_json::from_str(published).unwrap();
        assert!(
            Folder::new().ask(&format!("schema {section}")) == published,
            "write it again with `limelight schema {section}`"
        );
    }
}

#[test]
fn mistakes_in_prefabs_and_parents_are_named() {
    let folder = with_crate();
    folder.run("import p art/models/crate.obj");
    let item = format!(r#"{{"asset": "{CRATE}"}}"#);
    for (prefab, words) in [
        (format!("{{\"items\": {{\"a\": {item},\n\"a\": {item}}}}}"), "line 2: `a` appears twice"),
        (
            format!(r#"{{"items": {{"a": {{"asset": "{CRATE}", "material": "nope"}}}}}}"#),
            "the material nope",
        ),
    ] {
        folder.write("p/prefabs/street/x.json", prefab);
        folder.fails("check p", 1, words);
    }
    folder.run("set p instances/crate/parent crate");
    folder.fails("export p --out out", 1, "cycle");
}

#[test]
fn gltf_keeps_the_shear_of_nested_prefabs_and_a_camera_on_a_hidden_rig() {
    let folder = with_crate();
    folder.run("import p art/models/crate.obj --as asset");
    folder.run(r#"set p prefabs/in {"items":{"a":{"asset":"art/models/crate.obj","rotation_deg":[0,45,0]}}}"#);
    folder.run(r#"set p prefabs/out {"items":{"a":{"asset":"in","scale":[5,1,1]}}}"#);
    folder.run(r#"set p instances/a {"asset":"out"}"#);
    folder.run(r#"set p instances/rig {"asset":"out","hidden":true,"position":[0,7,0]}"#);
    folder.run(r#"set p cameras/main {"parent":"rig","position":[0,0,0]}"#);
    folder.run("export p --out out");
    let model = folder.model("out/scene.glb");
    let pose = model.pose(&[], 0.0);
    let corners: Vec<_> = pose.parts().map(|(part, place)| part.bounds.placed(place).max).collect();
    assert!(
        corners.len() == 1
            && corners[0].abs_diff_eq(vec3(5.0 * 2_f32.sqrt(), 2.0, 2_f32.sqrt()), 1e-4),
        "{corners:?}"
    );
    assert_eq!(
        pose.model_from_node[model.nodes.iter().position(|node| node.fov_deg.is_some()).unwrap()]
            .translation
            .y,
        7.0
    );

    folder.run("unset p instances/a");
    folder.run("unset p instances/rig");
    folder.run("export p --out out");
    assert!(!folder.path("out/instances.json").exists());
}

#[test]
fn a_large_mesh_has_the_footprint_of_its_parts_with_its_courtyard_open() {
    // Columns of 1 m², in a square of 50 m round a yard of 26 m. Its 304 m of wall add 1 cm each.
    let cells = (0..2500).map(|cell| vec3((cell % 50) as f32, 0.0, (cell / 50) as f32));
    let ring: Vec<_> = cells
        .filter(|cell| !(12.0..38.0).contains(&cell.x) || !(12.0..38.0).contains(&cell.z))
        .map(|cell| (cell, cell + vec3(1.0, 9.0, 1.0)))
        .collect();
    let mut project = project_with(obj(&ring));
    project.set(
        "instances/a",
        json!({ "asset": "box.obj", "rotation_deg": [0, 30, 0], "tags": ["building"] }),
    );
    assert_eq!(
        project.snapshot().item("buildings/a").unwrap().note,
        format!("9 m tall, on {} m²", 50 * 50 - 26 * 26 + 3)
    );
}
