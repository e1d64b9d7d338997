use super::*;
use crate::harness::Window;

#[test]
fn the_window_drags_the_frame_and_opens_a_ponds_profile() {
    let folder = Folder::mapped(with_pond(&[circle(DVec2::ZERO, 20.0)]));
    folder.run(r#"set p export_frame {"side":16,"x":80}"#);
    let mut window = Window::open(folder, false);
    window.click("Terrain");
    window.click("Move, turn and size it in the viewport");
    let grip = window.rect("Turn the frame").center();
    let frame =
        window.check_drag(grip, window.on_screen(glam::vec3(70.0, 0.0, -10.0)), "export_frame");
    assert!((frame["angle_deg"].as_f64().unwrap() - 45.0).abs() < 1.0, "{frame}");

    let pond = window.get("water").as_object().unwrap().keys().next().unwrap().clone();
    window.scroll_to(&pond);
    window.click(&pond);
    window.scroll_to("Edit profile");
    window.click("Edit profile");
    assert_eq!(window.get(&format!("water/{pond}/profile")), "pond-profile");
    assert!((window.editor().snapshot().ground_m(dvec2(16.0, 0.0)) + 1.5).abs() < 0.03);
    assert!(window.rect("Curve graph").width() > 500.0);
    window.command("export");
    assert!(window.shows("Unreal"));
}

#[test]
fn a_course_lists_its_own_things_first_and_a_new_light_stands_over_its_ground() {
    let mut window = Window::open(on_slope(with_pond(&[circle(DVec2::ZERO, 20.0)])), false);
    assert!(
        window.rect("Gridding").top() < window.rect("All lamps").top() && !window.shows("avenue")
    );

    // The palette's keys all come in one slow frame.
    let key = |key, modifiers| egui::Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers,
    };
    let shortcut = key(egui::Key::K, egui::Modifiers::COMMAND);
    let typed = [
        shortcut,
        egui::Event::Text("add spot".into()),
        key(egui::Key::Enter, egui::Modifiers::NONE),
    ];
    window.harness.input_mut().events.extend(typed);
    window.settle();
    // Or they come with its first frame.
    window.harness.input_mut().events.push(key(egui::Key::K, egui::Modifiers::COMMAND));
    window.harness.step();
    window.harness.input_mut().events.extend([
        egui::Event::Text("add prop".into()),
        key(egui::Key::Enter, egui::Modifiers::NONE),
    ]);
    window.settle();
    assert!(window.get("props/prop").is_object());

    let light = vector(&window.get("lights/spot/position"));
    assert!(
        light.y > window.editor().snapshot().ground_m(dvec2(light.x, light.z)) + 3.99,
        "{light}"
    );
}
