use std::net::SocketAddr;

use egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use limelight_api::Clock;

use super::clients::*;
use crate::harness::Window;
use crate::support::*;

/// Starts the server from its panel, on a port that the system picks.
fn serving(folder: Folder) -> (Window, SocketAddr) {
    let mut window = Window::open(folder, false);
    window.click("Animation");
    window.click("Rocket");
    assert!(!window.shows("Rocket: no demo"), "it is off until it is switched on");
    window.type_into("Port", "0");
    window.click("Start server");
    let mut labels = window.harness.get_all_by_label_contains("127.0.0.1:");
    let address = labels.next().unwrap().accesskit_node().value().unwrap().parse().unwrap();
    drop(labels);
    (window, address)
}

#[test]
fn rust_rocket_follows_a_drag_undo_and_reloads() {
    let folder = Folder::with_curves(&[("fov", "name cam:fov|time rows|0 40|16 60")]);
    // With something to see, the project opens with its camera selected.
    folder.run("set p props/box {}");
    folder.run("set p cameras/main {}");
    folder.run(r#"set p bindings/fov {"path":"cameras/main/fov_deg","curve":"fov"}"#);
    let (mut window, address) = serving(folder);
    let (mut demo, mut raw) = (Demo::connect(address), RawDemo::connect(address, &[]));
    window
        .step_until(|window| demo.value("cam:fov", 8.0) == 50.0 && window.shows("Rocket: 2 demos"));

    window.click("Inspector");
    let from = window.rect("Field of view").center();
    let to = from + vec2(30.0, 0.0);
    window.hold(from, to);
    let dragged = window.get("cameras/main/fov_deg").as_f64().unwrap() as f32;
    assert_ne!(dragged, 40.0);
    raw.send(&[get_track("late"), set_key(0, 1, 7.0, 0)].concat());
    window.step_until(|_| demo.value("cam:fov", 0.0) == dragged);
    // Time for the demo's key to fall due.
    std::thread::sleep(std::time::Duration::from_millis(300));
    window.harness.run_steps(2);
    assert!(window.editor().document().entry("curves", "late").is_none(), "it waits for the drag");
    window.release(to);
    window.step_until(|window| window.steps() == 2);
    assert_eq!(window.editor().history.label(2), Some("Set 1 key from a demo"));
    window.settle();
    raw.receive_until(&[((0, 1), 7.0)]);

    window.press(Modifiers::COMMAND, Key::Z);
    raw.receive_until(&[]);
    assert_eq!(demo.value("cam:fov", 0.0), dragged);
    window.press(Modifiers::COMMAND, Key::Z);
    window.step_until(|_| demo.value("cam:fov", 0.0) == 40.0);
    assert_eq!(window.steps(), 0);

    window
        .folder
        .write("p/curves/fov.curve", "name cam:fov\ninterpolation bspline\n0 10\n1 50\n2 10");
    window.step_until(|_| {
        (demo.value("cam:fov", 16.0) - 30.0).abs() < 0.001
            && (demo.value("cam:fov", 8.0) - 25.0).abs() < 0.001
    });
}

#[test]
fn the_panel_lists_demos_and_a_playing_demo_is_the_clock() {
    let (mut window, address) = serving(Folder::project());
    let names: Vec<_> = (0..128).map(|index| format!("part:{index}")).collect();
    let mut raw = RawDemo::connect(address, &names.iter().map(String::as_str).collect::<Vec<_>>());
    window.step_until(|window| window.editor().document().entries("curves").count() == 128);
    window.settle();
    assert!(window.steps() <= 2);
    let row = window.harness.get_all_by_label("part:1").map(|node| node.rect().center());
    let in_panel = row.max_by(|a, b| a.x.total_cmp(&b.x)).unwrap();
    window.click_at(in_panel, PointerButton::Primary);
    assert_eq!(window.editor().session.selection.active(), Some("curves/part-1"));
    window.click("Remote save");
    while raw.receive() != 5 {}
    raw.send(&[7]);
    window.step_until(|window| window.shows("it sent command 7"));

    let mut demo = Demo::connect(address);
    demo.client.set_row(48).unwrap();
    window.step_until(|window| window.editor().session.time_s == 3.0);
    window.press(Modifiers::NONE, Key::Space);
    window.step_until(|_| demo.poll().is_paused == Some(false));
    // It runs on past the piece's end, at row 320.
    let mut rows = 400..;
    window.step_until(|window| {
        demo.client.set_row(rows.next().unwrap()).unwrap();
        window.editor().session.clock == Clock::Demo && window.editor().session.time_s > 25.0
    });
    window.press(Modifiers::NONE, Key::Space);
    window.step_until(|_| demo.poll().is_paused == Some(true));

    window.click("Stop server");
    assert!(!window.shows("Rocket: ") && window.shows("Start the server"));
}
