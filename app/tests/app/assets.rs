//! Models, textures and materials: importing, caching, reloading and exporting.

use glam::{Vec3, vec3};
use limelight_api::{Severity, World};
use limelight_app::editor::Editor;
use limelight_derive::{DiskCache, Engine};
use limelight_document::Edit;
use limelight_world::{Camera, Slot, Texels};
use serde_json::json;

use crate::fixtures::*;
use crate::support::*;

/// The first texel of the colour map that the only model is drawn with.
fn drawn_color(snapshot: limelight_api::Snapshot) -> Option<[u8; 4]> {
    let scene = snapshot.scene(Camera::looking(Vec3::Z, Vec3::ZERO));
    let map = scene.batches.first()?.material.as_ref()?.maps[Slot::Color as usize].clone()?;
    if let Texels::Bytes(texels) = &map.texels { Some(texels[0]) } else { None }
}

#[test]
fn a_model_brings_its_files_and_stands_where_it_was() {
    let folder = with_crate();
    assert!(
        folder
            .run("import p art/models/crate.obj")
            .contains("12 triangles, 1 material, 1 texture; 2 x 2 x 2 m")
    );
    folder.run("import p art/models/crate.obj");
    std::fs::remove_dir_all(folder.path("art")).unwrap();
    let project = folder.open("p");
    assert_eq!(
        (project.all("instances").len(), drawn_color(project.snapshot())),
        (1, Some([255, 0, 0, 255]))
    );
    assert_eq!(folder.json("p/zones/E1S1.json")["records"]["crate"]["asset"], CRATE);
}

#[test]
fn units_and_scale_resize_every_instance() {
    let folder = with_crate();
    folder.run("import p art/models/crate.obj --units ft");
    folder.run("set p assets/art:models:crate.obj/scale 10");
    assert!(
        (folder.open("p").snapshot().bounds("instances/crate").unwrap().size().y - 6.096).abs()
            < 1e-4
    );
}

#[test]
fn two_models_of_one_name_from_different_places_are_both_kept() {
    let folder = with_crate();
    for (place, side) in [("a", 1.0), ("b", 3.0)] {
        folder.write(&format!("{place}/source/scene.obj"), cube(side));
        folder.write(&format!("{place}/source/paint.mtl"), "newmtl paint\n");
        folder.run(&format!("import p {place}/source/scene.obj"));
    }
    let heights = ["scene", "scene-2"]
        .map(|id| folder.open("p").snapshot().bounds(&format!("instances/{id}")).unwrap().max.y);
    assert_eq!(heights, [1.0, 3.0]);
}

#[test]
fn a_missing_texture_is_a_warning_and_a_placeholder() {
    let folder = with_crate();
    std::fs::remove_file(folder.path("art/maps/red.png")).unwrap();
    assert!(folder.run("import p art/models/crate.obj").contains("RED.png is missing"));
    let project = folder.open("p");
    assert_eq!(
        project.world.problems.iter().map(|problem| problem.severity).collect::<Vec<_>>(),
        [Severity::Warning]
    );
    assert_eq!(drawn_color(project.snapshot()), Some([255, 60, 220, 255]));
    folder.write("p/sources/models/red.png", png([0, 0, 255]));
    assert_eq!(drawn_color(folder.open("p").snapshot()), Some([0, 0, 255, 255]));
}

#[test]
fn a_model_is_parsed_once_unless_its_cache_is_damaged() {
    let folder = with_crate();
    folder.run("import p art/models/crate.obj");
    let (document, cache) = (folder.open("p").document, folder.path("p/.limelight/cache"));
    let parses = || {
        let world = World::derive(
            &REGISTRY,
            &document,
            &mut Engine::with_disk(DiskCache::new(cache.clone())),
        );
        assert_eq!(world.bounds().size(), Vec3::splat(2.0));
        world.report.computed.iter().filter(|(stage, _)| *stage == "Loading models").count()
    };
    assert_eq!(parses(), 0);
    for (name, mut bytes) in
        folder.contents("p/.limelight/cache").into_iter().filter(|(_, bytes)| bytes.len() > 100)
    {
        bytes[90] ^= 1;
        std::fs::write(cache.join(name), bytes).unwrap();
    }
    assert_eq!([parses(), parses()], [1, 0]);
}

#[test]
fn changed_files_reload_in_place_and_broken_ones_keep_their_last_good_form() {
    let folder = with_crate();
    folder.run("import p art/models/crate.obj");
    folder.run("set p instances/crate/position [10,0,0]");
    folder.run("set p materials/art:models:crate.obj#paint/shininess 77");
    let mut editor = folder.editor();
    let mut until = |is_done: &dyn Fn(&Editor) -> bool| {
        eventually(|| {
            editor.reload_if_changed();
            editor.publish();
            editor.receive();
            editor.deriver.is_current() && is_done(&editor)
        })
    };
    let top =
        |editor: &Editor| editor.snapshot().bounds("instances/crate").map(|bounds| bounds.max);
    until(&|editor| top(editor) == Some(vec3(11.0, 2.0, 1.0)));
    folder.write(&format!("p/{CRATE}"), cube(6.0));
    folder.write("p/sources/art/maps/red.png", png([0, 255, 0]));
    until(&|editor| {
        top(editor) == Some(vec3(13.0, 6.0, 3.0))
            && drawn_color(editor.snapshot()) == Some([0, 255, 0, 255])
    });
    folder.write(&format!("p/{CRATE}"), "v 0 0 0\nf 1 2 99\n");
    until(&|editor| {
        editor.problems().iter().any(|problem| problem.message.contains("crate.obj, line 2"))
    });
    assert_eq!(top(&editor), Some(vec3(13.0, 6.0, 3.0)));
    let scene = editor.snapshot().scene(Camera::looking(Vec3::Z, Vec3::ZERO));
    assert_eq!(scene.batches[0].material.as_ref().unwrap().shininess, 77.0);
}

#[test]
fn final_art_in_another_format_takes_the_place_of_a_placeholder() {
    let folder = with_crate();
    folder.write("final.glb", cart());
    folder.run("import p art/models/crate.obj");
    folder.run(&format!(r#"set p prefabs/pair {{"items":{{"a":{{"asset":"{CRATE}"}}}}}}"#));
    folder.run("set p materials/art:models:crate.obj#paint/roughness 0.25");
    let mut project = folder.open("p");
    let options = limelight_api::import::Options {
        replaces: Some("art:models:crate.obj".into()),
        ..Default::default()
    };
    let imported = limelight_api::import::import_all(
        &REGISTRY,
        &project.document,
        None,
        &[folder.path("final.glb")],
        &options,
    );
    project.apply(&imported.unwrap().edits);
    assert_eq!(
        [
            project.get("instances/crate/asset"),
            project.get("prefabs/pair/items")["a"]["asset"].clone()
        ],
        ["sources/final.glb"; 2]
    );
    project.fix("Reattach");
    assert_eq!(
        (project.get("materials/final.glb#wood/roughness"), project.world.problems.len()),
        (json!(0.25), 0)
    );
}

#[test]
fn a_models_animation_carries_its_light_its_camera_and_what_is_attached() {
    let folder = with_crate();
    folder.write("cart.glb", cart());
    folder.run("import p cart.glb");
    let mut project = folder.open("p");
    project.set("instances/cart/position", [0, 0, 100]);
    project.set("instances/cart/start", 1);
    project.set("lights/tail", json!({ "parent": "cart/cart", "position": [-1, 0, 0] }));
    // It began at 1 s and is on its second round.
    let now = limelight_api::Snapshot { time_s: 3.5, ..project.snapshot() };
    let camera = now.camera("eye").unwrap();
    assert!(
        camera.eye.abs_diff_eq(vec3(2.0, 0.0, 110.0), 1e-4)
            && camera.axes()[1].abs_diff_eq(Vec3::NEG_X, 1e-4)
    );
    assert!((camera.fov_deg - 30.0).abs() < 1e-3);
    let scene = now.scene(camera);
    assert_eq!(
        scene.lights.iter().map(|light| light.position).collect::<Vec<_>>(),
        [vec3(2.0, 2.0, 100.0), vec3(1.0, 0.0, 100.0)]
    );
    assert_eq!(scene.batches[0].bounds.center(), vec3(2.0, 0.0, 100.0));
    project.set("instances/cart/hidden", true);
    let scene = project.snapshot().scene(camera);
    assert!(scene.batches.is_empty() && scene.lights.is_empty());
}

#[test]
fn exported_gltf_plays_as_the_project_does() {
    let folder = with_crate();
    folder.write("cart.glb", cart());
    folder.write("p/curves/glow.curve", "0 100\n4 500\n");
    folder.write("p/curves/rise.curve", "0 0\n4 8\n");
    folder.run("import p cart.glb art/models/crate.obj");
    let edits = [
        Edit::set("timeline/duration", 4),
        Edit::set("instances/crate/parent", "cart/cart"),
        Edit::set(
            "lights/spot",
            json!({ "kind": "spot", "position": [1, 5, 0], "direction": [1, 0, 0] }),
        ),
        Edit::set("bindings/a", json!({ "path": "lights/spot/candela", "curve": "glow" })),
        Edit::set("bindings/b", json!({ "path": "instances/cart/position/1", "curve": "rise" })),
    ];
    folder.apply(json!(edits.map(|edit| edit.to_json())));
    folder.run("export p gltf --out a");
    folder.run("export p gltf --out b");
    assert!(folder.contents("a") == folder.contents("b"));

    let model = folder.model("a/scene.glb");
    let pose = model.pose(&model.clips_named(""), 3.0);
    let centers: Vec<_> =
        pose.parts().map(|(part, place)| part.bounds.placed(place).center().round()).collect();
    assert!(
        centers.len() == 2
            && centers.contains(&vec3(4.0, 6.0, 0.0))
            && centers.contains(&vec3(4.0, 7.0, 0.0)),
        "{centers:?}"
    );
    let spot = pose.lights().find(|light| light.position == vec3(1.0, 5.0, 0.0)).unwrap();
    assert!((spot.candela.x - 400.0).abs() < 0.1 && spot.direction.abs_diff_eq(Vec3::X, 1e-5));
    assert_eq!(
        (model.images.len(), model.nodes.iter().filter(|node| node.fov_deg.is_some()).count()),
        (1, 1)
    );
}

#[test]
fn a_bad_asset_is_refused_with_its_place_and_changes_nothing() {
    let folder = with_crate();
    folder.write("cut.glb", &cart()[..200]);
    folder.write("bad.obj", "v 0 0 0\nv 1 0 0\n\nf 1 2 7\n");
    folder.write("bad.wgsl", "fn effect(pixel: Pixel) -> vec3f {\n    return nonsense;\n}\n");
    folder.write("bad.cube", "LUT_3D_SIZE 2\n0 0 0\n");
    folder.write(
        "bad.json",
        "{\"items\": {\n\"a\": {\"asset\": \"x.glb\",\n\"postion\": [0, 0, 0]}}}",
    );
    let before = folder.contents("p");
    for (file, words) in [
        ("cut.glb", "cut off"),
        ("bad.obj", "line 4"),
        ("bad.wgsl", "line 2"),
        ("bad.cube", "8"),
        ("bad.json", "no field `postion`"),
        ("home", "home"),
    ] {
        folder.fails(&format!("import p {file}"), 1, words);
    }
    assert!(folder.contents("p") == before);
}

#[test]
fn an_import_overwrites_no_edit_and_no_file_from_elsewhere() {
    let folder = with_crate();
    folder.write("art/models/barrel.obj", cube(1.0));
    folder.run("import p art/models/crate.obj");
    folder.write("p/sources/art/maps/red.png", png([9, 9, 9]));
    assert!(
        folder.run("import p art/models/barrel.obj").contains("kept: sources/art/maps/red.png")
    );
    assert_eq!(
        (drawn_color(folder.open("p").snapshot()), folder.run("check p").as_str()),
        (Some([9, 9, 9, 255]), "No problems.\n")
    );

    folder.write("a/hero.obj", cube(1.0));
    folder.write("b/hero.obj", cube(3.0));
    folder.run("import p a/hero.obj");
    assert!(folder.run("import p b/hero.obj").contains("--replace sources/hero.obj"));
    let height =
        |id: &str| folder.open("p").snapshot().bounds(&format!("instances/{id}")).unwrap().max.y;
    assert_eq!([height("hero"), height("hero-2")], [1.0, 3.0]);
    folder.write("c/final.obj", cube(5.0));
    folder.run("set p instances/hero/asset hero.obj");
    folder.run("import p c/final.obj --replace sources/hero.obj");
    assert!(height("hero") == 5.0 && !folder.path("p/sources/hero.obj").exists());
}

#[test]
fn a_material_survives_a_round_trip_through_get_and_follows_a_curve_with_no_override() {
    let (folder, path) = (with_crate(), "materials/art:models:crate.obj#paint");
    folder.run("import p art/models/crate.obj");
    folder.write("p/curves/c.curve", "0 5\n");
    folder.run(&format!(r#"set p bindings/b {{"path":"{path}/shininess","curve":"c"}}"#));
    let project = folder.open("p");
    let document = &limelight_document::animate::pose(&project.document, 0.0).0;
    let scene = limelight_api::Snapshot { document, ..project.snapshot() }
        .scene(Camera::looking(Vec3::Z, Vec3::ZERO));
    assert_eq!(scene.batches[0].material.as_ref().unwrap().shininess, 5.0);
    folder.run(&format!("set p {path} {}", folder.ask(&format!("get p {path}"))));
    assert_eq!(drawn_color(folder.open("p").snapshot()), Some([255, 0, 0, 255]));
    folder.run("set p bindings/b/path materials/typo/shininess");
    folder.fails("check p", 1, "no such material");
}
