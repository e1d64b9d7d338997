//! Assets, gizmos, prefabs and roads in the window.

use egui::{Key, Modifiers, PointerButton, Pos2};
use glam::{Vec3, dvec3, vec3};
use serde_json::json;

use crate::fixtures::*;
use crate::harness::Window;
use crate::support::*;

/// Two crates, at the origin and 6 m east, seen from above with the first selected.
fn two_crates() -> Window {
    let folder = with_crate();
    folder.run("import p art/models/crate.obj");
    folder.run(&format!(r#"set p instances/other {{"asset":"{CRATE}","position":[6,0,0]}}"#));
    let mut window = Window::open(folder, false);
    window.press(Modifiers::NONE, Key::T);
    window.click_at(window.on_screen(vec3(0.7, 2.0, 0.7)), PointerButton::Primary);
    assert_eq!(window.editor().session.selection.active(), Some("instances/crate"));
    window
}

fn beside_origin(window: &Window, right: f32, down: f32) -> Pos2 {
    window.on_screen(Vec3::ZERO) + egui::vec2(right, down)
}

fn top(window: &Window, id: &str) -> Vec3 {
    window.editor().snapshot().bounds(&format!("instances/{id}")).unwrap().max
}

#[test]
fn the_gizmos_turn_scale_and_move_along_local_axes_with_snapping() {
    let mut window = two_crates();
    window.press(Modifiers::NONE, Key::E);
    let turned = window.check_drag(
        beside_origin(&window, 45.0, 45.0),
        beside_origin(&window, 45.0, -45.0),
        "instances/crate/rotation_deg",
    );
    assert!(vector(&turned).abs_diff_eq(dvec3(0.0, 90.0, 0.0), 0.1), "{turned}");

    // Its own X now points north, and 90 points is one doubling.
    window.press(Modifiers::NONE, Key::X);
    window.press(Modifiers::NONE, Key::R);
    let scaled = window.check_drag(
        beside_origin(&window, 0.0, -50.0),
        beside_origin(&window, 0.0, -140.0),
        "instances/crate/scale",
    );
    assert!(vector(&scaled).abs_diff_eq(dvec3(2.0, 1.0, 1.0), 0.01), "{scaled}");

    window.press(Modifiers::NONE, Key::W);
    window.click("Snapping");
    window.click("Snap without Ctrl");
    window.press(Modifiers::NONE, Key::Escape);
    let (from, step) = (
        beside_origin(&window, 0.0, -50.0),
        window.on_screen(vec3(0.4, 0.0, -1.2)) - window.on_screen(Vec3::ZERO),
    );
    window.drag(from, from + step);
    assert!(
        vector(&window.get("instances/crate/position")).abs_diff_eq(dvec3(0.0, 0.0, -1.0), 0.005)
    );
}

#[test]
fn children_keep_their_place_and_follow_their_parent_through_every_command() {
    let mut window = two_crates();
    window.press(Modifiers::NONE, Key::E);
    window.drag(beside_origin(&window, 45.0, 45.0), beside_origin(&window, 45.0, -45.0));
    window.click("other");
    window.click_with(window.on_screen(vec3(0.3, 2.0, 0.3)), Modifiers::COMMAND);
    window.press(Modifiers::COMMAND, Key::P);
    assert!(
        window.get("instances/other/parent") == "crate"
            && top(&window, "other").abs_diff_eq(vec3(7.0, 2.0, 1.0), 0.01)
    );

    window.click("crate");
    window.press(Modifiers::NONE, Key::F2);
    window.enter("base");
    window.press(Modifiers::COMMAND, Key::D);
    assert_eq!(
        [window.get("instances/other/parent"), window.get("instances/other-2/parent")],
        ["base", "base-2"]
    );
    assert!(top(&window, "other-2").abs_diff_eq(vec3(15.0, 2.0, 1.0), 0.01));
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(window.get("instances").as_object().unwrap().len(), 2);

    window.click("Lock base");
    window.click_at(window.on_screen(vec3(6.0, 2.0, 0.0)), PointerButton::Primary);
    assert_eq!(window.editor().session.selection.active(), None);
    window.click("Hide base");
    assert!(window.editor().snapshot().scene(window.editor().session.camera).batches.is_empty());
}

#[test]
fn a_selection_becomes_a_prefab_that_is_dragged_in_and_unpacked() {
    let mut window = two_crates();
    window.drag(window.on_screen(vec3(6.9, 0.0, 1.5)), window.on_screen(vec3(-0.9, 0.0, -1.5)));
    window.click("Make a prefab from the selection");
    let (id, prefab) =
        window.get("prefabs").as_object().unwrap().clone().into_iter().next().unwrap();
    assert_eq!(
        (
            prefab["items"].as_object().unwrap().len(),
            window.get("instances").as_object().unwrap().len()
        ),
        (2, 1)
    );

    let steps = window.steps();
    window
        .drag(window.rect(&format!("Prefab {id}")).center(), window.on_screen(vec3(3.0, 0.0, 1.5)));
    let placed = window.editor().session.selection.active().unwrap().to_owned();
    assert!(
        vector(&window.get(&format!("{placed}/position"))).abs_diff_eq(dvec3(3.0, 0.0, 1.5), 0.05)
            && window.steps() == steps + 1
    );
    let before = window.editor().snapshot().bounds(&placed);
    window.command("Unpack prefab");
    assert_eq!(
        (
            window.editor().snapshot().bounds(&placed),
            window.get("instances").as_object().unwrap().len()
        ),
        (before, 4)
    );
}

#[test]
fn a_click_focuses_the_camera_and_a_shaders_parameter_can_be_keyed() {
    let folder = with_crate();
    folder.run("import p art/models/crate.obj");
    folder.run(r#"set p cameras/main {"position":[0,1,8],"target":[0,1,0]}"#);
    let mut window = Window::open(folder, false);
    window.press(Modifiers::NONE, Key::K);
    window.click_at(window.on_screen(vec3(0.8, 1.7, 1.0)), PointerButton::Primary);
    assert_eq!(window.get("cameras/main/focus_distance"), 7.0);

    window.command("Add post effect");
    window.click("Key vignette");
    assert_eq!(
        window.get("bindings/effect.vignette/path"),
        "post_effects/effect/parameters/vignette"
    );
    window.press(Modifiers::COMMAND, Key::S);
    window.folder.write(
        "p/sources/effect.wgsl",
        "fn effect(pixel: Pixel) -> vec3f {\n    return oops;\n}\n",
    );
    window.wait_for("sources/effect.wgsl, line 2");
    assert_eq!(
        window.editor().snapshot().scene(window.editor().session.camera).effects.len(),
        1,
        "the last good one stays"
    );
}

#[test]
fn a_road_is_drawn_by_clicks_and_reshaped_by_its_handles() {
    let folder = Folder::project();
    folder.run(r#"set p roads/old {"points":[[10,64],[120,64]]}"#);
    let mut window = Window::open(folder, false);
    window.press(Modifiers::NONE, Key::T);
    window.command("Draw road");
    for point in [vec3(60.0, 0.0, 20.0), vec3(60.0, 0.0, 66.0)] {
        window.click_at(window.on_screen(point), PointerButton::Primary);
    }
    window.press(Modifiers::NONE, Key::Escape);
    let path = format!("{}/points", window.editor().session.selection.active().unwrap());
    assert_eq!(
        (window.get(&path)[1][1].clone(), window.get("intersections").as_object().unwrap().len()),
        (json!(64.0), 1)
    );
    let midpoint = window.rect("Add a point before point 2").center();
    let points = window.check_drag(midpoint, window.on_screen(vec3(90.0, 0.0, 40.0)), &path);
    assert!(
        points.as_array().unwrap().len() == 3
            && (points[1][0].as_f64().unwrap() - 90.0).abs() < 0.5
    );
    window.click_at(window.rect("Road point 2").center(), PointerButton::Secondary);
    assert_eq!(window.get(&path).as_array().unwrap().len(), 2);
}

#[test]
fn a_screenshot_is_written_and_unsaved_work_outlives_a_lost_device() {
    let folder = with_crate();
    folder.run("import p art/models/crate.obj");
    let mut window = Window::open(folder, true);
    window.press(Modifiers::NONE, Key::F12);
    window.click("720p");
    window.click("Draft");
    window.click("Render");
    assert_eq!(window.folder.image("p/screenshots/shot.png").0, 1280);

    window.command("Add light");
    let device = window.harness.state().app().gpu().unwrap().device.clone();
    device.destroy();
    let _ = device.poll(wgpu::PollType::wait_indefinitely());
    window.harness.step();
    let mut window = window.reopen();
    assert!(window.shows("graphics device was lost") && window.editor().has_unsaved_work());
    assert_eq!(window.get("lights/light/kind"), "point");
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.get("lights"), json!({}));
}
