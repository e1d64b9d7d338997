use std::path::{Path, PathBuf};

use egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;
use glam::{Vec3, dvec2, vec3};
use serde_json::json;

use crate::harness::Window;
use crate::support::*;

/// One tile with a crossroads, seen from above.
fn crossroads() -> Window {
    let map = Map::default()
        .road("primary", &[(2.0, 40.0), (126.0, 40.0)])
        .road("residential", &[(40.0, 2.0), (40.0, 126.0)]);
    let mut window = Window::open(Folder::mapped(map), false);
    window.press(Modifiers::NONE, Key::T);
    window
}

#[test]
fn a_probe_is_dragged_resized_and_locked() {
    let mut window = crossroads();
    let (probe, start, end) = (
        "probes/E1S1-1.1of2",
        window.on_screen(vec3(40.0, 2.0, 40.0)),
        window.on_screen(vec3(20.0, 2.0, 25.0)),
    );
    let moved = window.check_drag(start, end, probe);
    assert!(place(&moved).distance(dvec2(20.0, 25.0)) < 0.01 && moved["position"][1] == 2.0);

    // The gizmo's red arrow moves along x only.
    let along = window.check_drag(end + vec2(45.0, 0.0), end + vec2(85.0, 40.0), probe);
    assert!(place(&along).x > 24.0 && place(&along).y == place(&moved).y);
    let resized = window.check_drag(
        window.rect("Resize volume east").center(),
        window.on_screen(vec3(80.0, 0.0, 32.0)),
        probe,
    );
    assert_eq!(
        [&resized["size"], &resized["center"]].map(|value| vector(value).x.round()),
        [80.0, 40.0]
    );

    window.click("Probe placement");
    window.click("Lock");
    window.drag(window.on_screen(vector(&along["position"]).as_vec3()), start);
    assert_eq!(window.get(probe)["position"], along["position"]);
}

#[test]
fn lamps_are_boxed_removed_and_added_and_a_rule_is_dragged() {
    let mut window = crossroads();
    let count = |window: &Window| window.editor().snapshot().ids("lamps").count();
    let (spacing, before) = (window.rect("Spacing").center(), count(&window));
    window.check_drag(spacing, spacing - vec2(120.0, 0.0), "lamp_rules/avenue/spacing");
    assert!(count(&window) > before);

    let south = |window: &Window| {
        window
            .get("lamps")
            .as_object()
            .unwrap()
            .values()
            .filter(|lamp| place(lamp).y > 60.0)
            .count()
    };
    assert!(south(&window) >= 2);
    window.drag(window.on_screen(vec3(25.0, 0.0, 60.0)), window.on_screen(vec3(55.0, 0.0, 117.0)));
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(south(&window), 0);

    window.click("Add lamp");
    window.click_at(window.on_screen(vec3(46.0, 0.0, 100.0)), PointerButton::Primary);
    assert_eq!(vector(&window.get("lamps/manual-E1S1/facing")), glam::DVec3::NEG_X);
}

#[test]
fn the_mow_dial_the_number_and_the_handle_turn_every_selected_piece() {
    let mut window = Window::sample("golf");
    window.click("Mow lines");
    window.click_at(window.rect("Hole 1").center(), PointerButton::Primary);
    let paths = window.editor().session.selection.within("mow");
    let offsets = |window: &Window| {
        paths.iter().map(|path| window.get(path)["offset_deg"].clone()).collect::<Vec<_>>()
    };
    let hub = window.rect("Mow dial").center_bottom() - vec2(0.0, 8.0);
    window.check_drag(hub - vec2(0.0, 30.0), hub - vec2(30.0, 30.0), &paths[0]);
    assert_eq!(offsets(&window), [45.0; 4]);

    window.type_into("Mow offset", "-12,5");
    assert_eq!(offsets(&window), [-12.5; 4]);
    let handle = window
        .harness
        .get_all_by_role_and_label(egui::accesskit::Role::Button, "Turn mow lines")
        .map(|node| node.rect());
    let handle = handle.min_by(|a, b| a.width().total_cmp(&b.width())).unwrap().center();
    window.check_drag(handle, handle + vec2(40.0, 0.0), &paths[3]);
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_model_dropped_on_a_map_stands_in_view_unless_it_was_modelled_in_its_place() {
    let map = Map::default().block(json!({ "golf": "fairway" }), (500.0, 500.0), (600.0, 530.0));
    let mut window = Window::open(Folder::mapped(map), false);
    window.harness.state().view_from(limelight_world::Camera::looking(
        Vec3::new(550.0, 20.0, 560.0),
        Vec3::new(550.0, 0.0, 520.0),
    ));
    for (name, corner, expected) in [("cart", 0.0, [550.0, 520.0]), ("hut", 500.0, [0.0; 2])] {
        let (file, corner) = (format!("{name}.obj"), Vec3::new(corner, 0.0, corner));
        window.folder.write(&file, crate::fixtures::obj(&[(corner, corner + 2.0)]));
        let dropped = std::sync::Arc::new(Dropped(window.folder.path(&file)));
        window.harness.input_mut().dropped_files.push(dropped);
        window.wait_for(&format!("instances/{name}"));
        assert_eq!(place(&window.get(&format!("instances/{name}"))), expected.into());
    }
}

#[test]
fn a_dropped_file_is_imported_followed_saved_and_exported() {
    let mut window = Window::open(Folder::new(), false);
    let course = |length| {
        Map::default().block(json!({ "golf": "fairway" }), (0.0, 0.0), (length, 30.0)).bytes()
    };
    window.folder.write("course.geojson", course(300.0));
    let dropped = std::sync::Arc::new(Dropped(window.folder.path("course.geojson")));
    window.harness.input_mut().dropped_files.push(dropped);
    window.settle();
    assert!(window.shows("read: 1 fairway") && window.shows("Mow lines"));

    window.command("close project");
    window.click("Cancel");
    window.command("close project");
    window.click("Save");
    window.enter(window.folder.path("p").to_str().unwrap());
    assert!(window.harness.state().app().editor().is_none());
    window.click("p");
    assert_eq!(window.get("sources/course.geojson/original"), "../course.geojson");

    std::fs::remove_file(window.folder.path("course.geojson")).unwrap();
    window.command("show problems");
    window.wait_for("Relink");
    window.folder.write("course.geojson", course(1000.0));
    window.settle_until(|window| window.get("outlines/f1/area") == 30000.0);
    window.command("export");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(
        window.folder.json("p/export/mow.json")["pieces"][0]["centroid"],
        json!([500.0, 15.0])
    );
}

#[test]
fn every_panel_opens_in_every_sample() {
    for sample in ["city", "golf", "demo"] {
        let mut window = Window::sample(sample);
        for title in REGISTRY.panels.iter().map(|kind| kind.title).chain(["Problems", "History"]) {
            window.command(&format!("show {title}"));
            assert!(window.shows(title), "{title} in {sample}");
        }
        assert!(!window.editor().has_unsaved_work(), "looking at {sample} changed it");
    }
}

#[test]
fn the_picture_shows_lamplight_at_night_and_then_the_editor_rests() {
    let folder = Folder::mapped(Map::default().road("residential", &[(2.0, 64.0), (126.0, 64.0)]));
    let mut window = Window::open(folder, true);
    window.press(Modifiers::NONE, Key::T);
    window.press(Modifiers::NONE, Key::N);
    window.harness.run_steps(20);
    assert!(window.harness.try_run().is_ok(), "an idle editor asks for no frames");
    let image = window.harness.render().unwrap();
    let red = |point: Vec3| {
        image.get_pixel(window.on_screen(point).x as u32, window.on_screen(point).y as u32)[0]
    };
    assert!(red(vec3(66.0, 0.0, 70.5)) > 100 && red(vec3(66.0, 0.0, 112.0)) < 40);
}

#[test]
fn solve_spacing_says_what_it_chose() {
    let mut window = crossroads();
    window.scroll_to("Solve spacing");
    let button = window.rect("Solve spacing").center();
    window.harness.hover_at(button);
    window.harness.drag_at(button);
    window.harness.drop_at(button);
    window.harness.run_steps(3);
    let spacing = window.get("lamp_rules/avenue/spacing");
    assert!(spacing != 34.0 && window.shows(&format!("The spacing of avenue is now {spacing} m")));
}

#[test]
fn visiting_a_tile_does_not_put_the_eye_in_its_tower() {
    let tower = json!({ "building": "yes", "height": 500 });
    let mut window = Window::open(
        Folder::mapped(Map::default().block(tower, (10.0, 10.0), (118.0, 118.0))),
        false,
    );
    window.click("World map");
    window.click("Map of tiles");
    let camera = window.editor().session.camera;
    assert!(camera.target.y == 0.0 && camera.eye.y > 500.0, "{camera:?}");
}
