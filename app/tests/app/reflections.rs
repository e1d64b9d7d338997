//! Cube maps, from the project's files to pictures, exports and the window.

use egui::{Modifiers, PointerButton, vec2};
use glam::Vec3;
use limelight_document::Edit;
use limelight_viewport::Influence;
use limelight_world::Camera;
use serde_json::json;

use crate::harness::Window;
use crate::support::*;

/// In the dark: a mirror at the origin, and to its south a panel whose luminance is ten times the time.
fn mirror_and_panel() -> Folder {
    let folder = Folder::project();
    folder.write("p/curves/glow.curve", "0 0\n10 100\n");
    let edits = json!([
        {"set": "sky/noon", "value": {"kind": "uniform", "radiance": [0, 0, 0]}},
        {"set": "props/mirror", "value": {"shape": "box", "position": [0, 0, 0], "size": [2, 2, 0.1], "color": [1, 1, 1], "gloss": 1, "metal": 1}},
        {"set": "props/panel", "value": {"shape": "box", "position": [0, 0, 9], "size": [8, 8, 0.1], "color": [1, 1, 1], "glow": 1}},
        {"set": "bindings/glow", "value": {"path": "props/panel/glow", "curve": "glow"}},
        {"set": "cube_markers/a", "value": {"position": [0, 0, 1], "resolution": 32, "capture_time": 3, "end": 2}},
        {"set": "cube_markers/b", "value": {"position": [0, 0, 1], "resolution": 32, "capture": "live", "start": 2, "end": 4}},
    ]);
    folder.apply(edits);
    folder
}

#[test]
fn a_mirror_shows_the_moment_that_its_marker_captured_whatever_was_drawn_before() {
    let (folder, view) =
        (mirror_and_panel(), "--size 8x8 --quality low --eye 0,0,2 --target 0,0,0");
    folder.run(&format!("render p --out f.exr --fps 1 --frames 5 {view}"));
    for (frame, expected) in [30.0, 30.0, 20.0, 30.0, 0.0].into_iter().enumerate() {
        let got = folder.exr(&format!("f_000{frame}.exr")).1[4 * 8 + 4][1];
        assert!((got - expected).abs() < 0.5, "frame {frame}: {got}");
    }
    folder.run(&format!("render p --out alone.exr --time 3 {view}"));
    assert_eq!(folder.exr("alone.exr"), folder.exr("f_0003.exr"));
}

#[test]
fn cube_maps_are_exported_only_when_named_and_old_ones_go() {
    let folder = mirror_and_panel();
    folder.run("export p --out out");
    assert!(!folder.path("out/cubemaps").exists());
    folder.run("export p cubemaps --out out");
    let entry = &folder.json("out/cubemaps/markers.json")["cubemaps"][0];
    let (size, texels) = folder.exr(&format!("out/{}", entry["exr"].as_str().unwrap()));
    // South is the last face.
    let middles: Vec<f32> =
        texels.chunks(32 * 32).map(|face| face[4 * 32 * 4 + 16][1].round()).collect();
    assert_eq!((size, middles[5], middles[0]), ([32, 192], 30.0, 0.0));

    let ktx2 = std::fs::read(folder.path("out").join(entry["ktx2"].as_str().unwrap())).unwrap();
    let word = |at: usize| u32::from_le_bytes(ktx2[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!([12, 20, 24, 36, 40].map(word), [97, 32, 32, 6, 5]);
    assert_eq!((word(80) + word(88), word(88)), (ktx2.len(), 6 * 32 * 32 * 8));
    let south = word(80) + ((5 * 32 + 16) * 32 + 16) * 8;
    // As a half float, 30 is 0x4F80.
    assert!((word(south) >> 16).abs_diff(0x4F80) < 8);

    folder.run("unset p cube_markers/a");
    folder.run("set p reflections/export_as ktx2");
    folder.write("out/cubemaps/E1N1.json", "{}");
    folder.run("export p cubemaps --out out --size 16");
    assert!(!folder.path("out/cubemaps/E1N1.json").exists());
    let left: Vec<_> =
        folder.contents("out/cubemaps/markers").into_iter().map(|file| file.0).collect();
    assert_eq!(left, [std::path::Path::new("b.ktx2")]);
    folder.fails("export p cubemaps --out out --size 4096", 1, "2048");
}

#[test]
fn eight_markers_are_active_with_one_default_and_a_ninth_is_warned_of() {
    let mut project = Project::empty();
    project.apply(&Vec::from_iter(
        (0..8).map(|n| Edit::set(format!("cube_markers/m{n}"), json!({ "start": n }))),
    ));
    assert!(project.world.problems.is_empty());
    project.set("cube_markers/z", json!({ "start": 6.5, "end": 9, "default": true }));
    let message = &project.world.problems[0].message;
    assert!(message.contains("from 7 s to 9 s") && message.contains("m7"), "{message}");
    let active = |time_s: f64| {
        let now = limelight_api::Snapshot { time_s, ..project.snapshot() };
        let mut scene = now.scene(Camera::looking(Vec3::Z, Vec3::ZERO));
        now.reflect(now.document, &mut scene);
        let name = |map: &limelight_viewport::CubeMap| match map.influence {
            Influence::Sphere { is_default: true, .. } => map.name.1.to_uppercase(),
            _ => map.name.1.to_string(),
        };
        scene.reflections.maps.iter().map(name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(active(1.0), "M0 m1");
    assert_eq!(active(8.0), "Z m0 m1 m2 m3 m4 m5 m6");
    assert_eq!(active(9.0), "M0 m1 m2 m3 m4 m5 m6 m7");
}

#[test]
fn inserted_time_moves_lifetimes_and_capture_times() {
    let folder = mirror_and_panel();
    folder.run(r#"do p ripple {"at":0,"seconds":5}"#);
    let times = |id: &str| {
        ["start", "end", "capture_time"]
            .map(|field| folder.ask(&format!("get p cube_markers/{id}/{field}")).as_f64().unwrap())
    };
    assert_eq!([times("a"), times("b")], [[0.0, 7.0, 8.0], [7.0, 9.0, 5.0]]);
}

#[test]
fn a_marker_is_placed_resized_and_given_a_lifetime_with_the_mouse() {
    let mut window = Window::sample("lanterns");
    window.command("Add cube map marker");
    window.click_at(window.rect("3D view").center() + vec2(0.0, 60.0), PointerButton::Primary);
    window.press(Modifiers::NONE, egui::Key::Escape);
    assert!(window.shows("Cube map of cube"));
    window.type_into("Radius", "2");

    let grip = window.rect("Resize radius").center();
    let center = window.on_screen(vector(&window.get("cube_markers/cube/position")).as_vec3());
    let radius = window.check_drag(grip, grip.lerp(center, 0.5), "cube_markers/cube/radius");
    assert!((radius.as_f64().unwrap() - 1.0).abs() < 0.1, "{radius}");

    let end = window.rect("Cube map cube end").center();
    let end_s =
        window.check_drag(end, end - vec2(200.0, 0.0), "cube_markers/cube/end").as_f64().unwrap();
    let bar = window.rect("Cube map cube").center();
    let start_s =
        window.check_drag(bar, bar + vec2(80.0, 0.0), "cube_markers/cube/start").as_f64().unwrap();
    assert!((window.get("cube_markers/cube/end").as_f64().unwrap() - start_s - end_s).abs() < 1e-6);
}

#[test]
fn a_probe_is_captured_with_the_building_beside_it_and_without_one_hidden_in_another_tile() {
    let map = Map::default().building((20.0, -128.0), (30.0, 128.0)).block(
        json!({ "building": "yes", "height": 4 }),
        (300.0, 10.0),
        (310.0, 20.0),
    );
    let folder = Folder::mapped(map);
    folder.run(r#"set p probes/own {"position":[10,2,15]}"#);
    let project = folder.open("p");
    let (snapshot, camera) = (project.snapshot(), Camera::looking(Vec3::Z, Vec3::ZERO));
    let mut scene = snapshot.scene(camera);
    snapshot.reflect(snapshot.document, &mut scene);
    let own = scene.reflections.maps.iter().find(|map| &*map.name.1 == "own").unwrap();
    let mut seen = own.surroundings.batches.clone();
    snapshot.seen_from(own, &mut seen);
    let left_out = own.surroundings.batches.iter().filter(|batch| !seen.contains(batch));
    assert_eq!(left_out.map(|batch| batch.bounds.min.x.round()).collect::<Vec<_>>(), [300.0]);
    assert_eq!(own.side, 512);
}

#[test]
fn the_window_captures_the_selected_marker_and_again_when_it_changes() {
    let mut window = Window::open(mirror_and_panel(), true);
    window.click("Animation");
    window.click("Cube map b");
    window.step_until(|window| window.shows("Cube map of b: 32 px"));
    window.type_into("Resolution", "64");
    window.step_until(|window| window.shows("Cube map of b: 64 px"));
    window.click("Hide the cube map");
    assert!(!window.shows("Cube map gloss"));
}
