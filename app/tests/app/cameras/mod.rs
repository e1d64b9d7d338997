//! Camera moves, paths, shots and focus: in the window, and from the command line.

mod paths;
mod scripts;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use glam::{DVec3, Vec3, dvec3, vec3};
use limelight_world::Camera;
use serde_json::{Value, json};

use crate::harness::Window;
use crate::support::*;

/// Two 2 m boxes, and a camera `main` that looks north at them from 10 m.
fn stage() -> Folder {
    let folder = Folder::project();
    folder.run(r#"set p props/near {"position":[-2,1,0],"size":[2,2,2]}"#);
    folder.run(r#"set p props/far {"position":[2,1,-10],"size":[2,2,2]}"#);
    folder.run(r#"set p cameras/main {"position":[0,1,10],"target":[0,1,0]}"#);
    folder
}

fn bind(folder: &Folder, path: &str, name: &str, text: &str) {
    folder.write(&format!("p/curves/{name}.curve"), text);
    folder.run(&format!(r#"set p bindings/{name} {{"path":"{path}","curve":"{name}"}}"#));
}

fn view(window: &Window) -> Camera {
    window.harness.state().app().view().unwrap().camera
}

fn middle(window: &Window) -> Pos2 {
    window.rect("3D view").center()
}

/// A row for each key: its time, and its values.
fn keys(window: &Window, id: &str) -> Vec<(f64, DVec3)> {
    let editor = window.editor();
    let (_, curve) = limelight_document::animate::find_curve(editor.document(), id).unwrap();
    curve.keys().iter().map(|key| (key.time, DVec3::from_slice(&key.values))).collect()
}

fn wheel(window: &mut Window, notches: usize, way: f32) {
    window.harness.hover_at(middle(window));
    for _ in 0..notches {
        let (unit, phase) = (egui::MouseWheelUnit::Line, egui::TouchPhase::Move);
        window.harness.event(Event::MouseWheel {
            unit,
            phase,
            source: egui::MouseWheelSource::Wheel,
            delta: vec2(0.0, way),
            modifiers: Modifiers::NONE,
        });
        window.harness.run_steps(2);
    }
    window.harness.run_steps(30);
}

fn orbit(window: &mut Window) {
    window.drag_with(middle(window), middle(window) + vec2(90.0, 30.0), Modifiers::ALT);
}

/// Shots of `main` at 0 s and 4 s give the panel a button that goes to each time.
fn with_stops(folder: Folder) -> Window {
    folder.run(r#"do p cut {"camera":"main","time":0}"#);
    folder.run(r#"do p cut {"camera":"main","time":4}"#);
    let mut window = Window::open(folder, false);
    window.command("Show Cameras");
    window
}

#[test]
fn two_presses_make_a_camera_that_travels_from_one_view_to_the_other() {
    let mut window = with_stops(stage());
    orbit(&mut window);
    window.click("Go to shot 2");
    wheel(&mut window, 2, -1.0);
    let start = view(&window);
    window.press(Modifiers::NONE, Key::G);
    orbit(&mut window);
    let end = view(&window);
    assert!(start.eye.distance(end.eye) > 3.0 && window.steps() == 0);
    window.press(Modifiers::NONE, Key::G);

    let path = keys(&window, "camera.position");
    assert_eq!((path.len(), window.steps()), (4, 1));
    for (index, (time_s, place)) in path.into_iter().enumerate() {
        let share = index as f64 / 3.0;
        assert!((time_s - 4.0 - 5.0 * share).abs() < 1e-5);
        assert!(place.distance(start.eye.as_dvec3().lerp(end.eye.as_dvec3(), share)) < 0.02);
    }
    assert_eq!(
        (window.get("shots/shot-2/camera"), window.editor().session.time_s),
        (json!("camera"), 9.0)
    );
    window.press(Modifiers::SHIFT, Key::C);
    assert!(view(&window).eye.distance(end.eye) < 0.02 && view(&window).fov_deg == end.fov_deg);
}

#[test]
fn the_form_takes_typed_ends_and_the_loop_range() {
    let folder = stage();
    folder.run(r#"set p timeline {"looping":true,"loop_start":2,"loop_end":8}"#);
    let mut window = Window::open(folder, false);
    window.command("Show Cameras");
    window.click("New move");
    window.type_into("End X", "6");
    window.click("B-spline");
    window.click("Create camera");
    let expected = [0.0, 2.0, 4.0, 6.0].map(|x| (2.0 + x, dvec3(x, 1.0, 10.0)));
    assert_eq!(keys(&window, "camera.position"), expected);
    assert_eq!(window.get("shots/shot/camera"), "main", "what was seen before the cut stays");
    assert_eq!(
        window.get("shots/shot-2"),
        json!({ "camera": "camera", "time": 2.0, "rows": false })
    );
    window.click("Go to shot 2");
    window.click("Inspector");
    window.scroll_to("Even speed");
    window.click("Even speed");
    window.press(Modifiers::COMMAND, Key::S);
    let text = window.folder.read("p/curves/camera.position.curve");
    assert!(text.contains("bspline") && text.contains("even"), "{text}");
}

#[test]
fn flying_moves_the_camera_itself_and_a_run_of_the_wheel_is_one_step() {
    let folder = stage();
    folder.run(r#"set p instances/rig {"position":[0,0,10],"rotation_deg":[0,90,0]}"#);
    folder.run(r#"set p cameras/main {"parent":"rig","position":[0,1,0],"target":[10,1,0]}"#);
    let mut window = with_stops(folder);
    let frame = window.harness.state().app().view().unwrap().rect;
    assert!((frame.aspect_ratio() - 16.0 / 9.0).abs() < 1e-3);
    window.press(Modifiers::SHIFT, Key::V);
    wheel(&mut window, 4, 1.0);
    let position = vector(&window.get("cameras/main/position"));
    assert!(position.x > 1.0 && position.with_x(0.0).abs_diff_eq(DVec3::Y, 0.01), "{position}");
    assert_eq!(
        (window.steps(), window.get("bindings")),
        (1, json!({})),
        "a still camera gets no keys"
    );

    window.press(Modifiers::NONE, Key::V);
    window.click("Go to shot 2");
    let before = view(&window);
    orbit(&mut window);
    let after = view(&window);
    assert!(after.lens.is_some() && after.eye.distance(before.eye) > 1.0);
    assert!((after.eye.distance(after.target) - before.eye.distance(before.target)).abs() < 0.01);
    let path = keys(&window, "main.position");
    assert_eq!((path.len(), path[1].0, window.steps()), (2, 4.0, 3));
    assert!(path[0].1.abs_diff_eq(position, 1e-3));

    window.click("Auto-key");
    orbit(&mut window);
    let previewed = view(&window).eye;
    assert!(previewed.distance(after.eye) > 1.0 && keys(&window, "main.position") == path);
    window.press(Modifiers::NONE, Key::V);
    assert!(keys(&window, "main.position") != path && view(&window).eye.distance(previewed) < 0.01);
}

#[test]
fn the_view_keys_the_camera_that_it_left() {
    let folder = stage();
    folder.run(r#"set p cameras/side {"position":[12,2,0]}"#);
    folder.run(r#"do p cut {"camera":"side","time":4}"#);
    let mut window = Window::open(folder, false);
    window.command("Show Cameras");
    window.click("Go to shot 2");
    orbit(&mut window);
    assert_eq!((window.editor().session.look_through.clone(), window.steps()), (None, 0));
    window.press(Modifiers::NONE, Key::V);
    let [(time_s, place)] = keys(&window, "side.position")[..] else { panic!("not one key") };
    assert!(time_s == 4.0 && place.distance(view(&window).eye.as_dvec3()) < 0.01);
}

#[test]
fn the_viewport_cuts_on_the_frame_and_shots_are_edited_in_the_panel() {
    let folder = stage();
    folder.run(r#"set p cameras/side {"position":[12,2,0]}"#);
    folder.run(r#"do p cut {"camera":"side","time":0.5}"#);
    let mut window = Window::open(folder, false);
    window.harness.key_press(Key::Space);
    window.step_until(|window| {
        let time_s = window.editor().session.time_s;
        assert_eq!(view(window).eye.x, if time_s < 0.499_999 { 0.0 } else { 12.0 }, "at {time_s}");
        time_s > 1.0
    });
    window.press(Modifiers::NONE, Key::Space);
    window.press(Modifiers::NONE, Key::S);
    assert_eq!((window.get("shots/shot-3/camera"), view(&window).eye.x), (json!("main"), 0.0));

    window.command("Show Cameras");
    window.type_into("Start of shot 3", "7");
    assert_eq!((window.get("shots/shot-3/time"), view(&window).eye.x), (json!(7.0), 12.0));
    window.click("Remove shot 3");
    window.click("Go to shot 2");
    window.press(Modifiers::NONE, Key::F2);
    window.enter("wing");
    let cameras: Vec<Value> = window
        .get("shots")
        .as_object()
        .unwrap()
        .values()
        .map(|shot| shot["camera"].clone())
        .collect();
    assert_eq!((cameras, view(&window).eye.x), (vec![json!("main"), json!("wing")], 12.0));
}

#[test]
fn a_focus_pull_is_a_click_at_each_time() {
    let mut window = with_stops(stage());
    window.press(Modifiers::SHIFT, Key::K);
    window.click_at(window.on_screen(vec3(-2.0, 1.0, 1.0)), PointerButton::Primary);
    window.click("Go to shot 2");
    window.type_into("Length of a pull", "0.5");
    window.click_at(window.on_screen(vec3(2.0, 1.0, -9.0)), PointerButton::Primary);
    let pull: Vec<_> =
        keys(&window, "main.focus_distance").iter().map(|key| (key.0, key.1.x)).collect();
    assert_eq!((pull, window.steps()), (vec![(0.0, 9.0), (3.5, 9.0), (4.0, 19.0)], 2));
}

#[test]
fn focus_and_aim_follow_a_clicked_thing_through_a_rename() {
    let folder = stage();
    bind(&folder, "props/near/position", "away", "0 -2 1 0\n4 0 1 -6\n");
    let mut window = with_stops(folder);
    window.press(Modifiers::ALT, Key::K);
    window.click_at(window.on_screen(vec3(-2.0, 1.5, 1.0)), PointerButton::Primary);
    assert!(
        vector(&window.get("cameras/main/focus_offset")).abs_diff_eq(dvec3(0.0, 0.5, 1.0), 0.01)
    );
    window.click("Go to shot 2");
    assert!((view(&window).lens.unwrap().0 - 15.0).abs() < 0.01);
    window.click("Inspector");
    assert!(window.shows("15.00 m"));

    window.click_at(window.on_screen(vec3(0.0, 1.0, -5.0)), PointerButton::Primary);
    window.press(Modifiers::NONE, Key::F2);
    window.enter("hero");
    assert_eq!(window.get("cameras/main/focus_on"), "props/hero");
    window.press(Modifiers::ALT, Key::V);
    window.click_at(window.on_screen(vec3(2.5, 1.5, -9.0)), PointerButton::Primary);
    assert!(view(&window).target.abs_diff_eq(Vec3::new(2.0, 1.0, -10.0), 1e-3));
}
