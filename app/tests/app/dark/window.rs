use egui::{Key, Modifiers, PointerButton};
use glam::vec3;

use super::*;
use crate::harness::Window;

#[test]
fn the_window_reads_lux_reviews_the_fill_and_draws_an_area() {
    let folder = Folder::project();
    folder.run(r#"set p roads/road-a {"points":[[0,0],[200,0]]}"#);
    folder.run("set p lamp_rules/street/spacing 90");
    let mut window = Window::open(folder, false);
    window.press(Modifiers::NONE, Key::T);
    window.press(Modifiers::NONE, Key::U);
    window.harness.hover_at(window.on_screen(vec3(100.0, 0.0, 0.0)));
    window.settle();
    assert!(window.shows("lx, minimum 1.5") && window.shows("Histogram of lux"));

    let lamps = |window: &Window| window.get("lamps").as_object().unwrap().len();
    let before = lamps(&window);
    window.click("Fill lamps");
    window.click_at(window.rect("Reject").center() + egui::vec2(0.0, 26.0), PointerButton::Primary);
    window.click("Reject");
    window.click("Accept");
    let overrides = window.editor().history.document().get("lamps").unwrap();
    let count = |field: &str| {
        overrides.as_object().unwrap().values().filter(|own| own[field] == true).count()
    };
    assert_eq!([count("removed"), count("accepted"), lamps(&window)], [1, 1, before - 1]);

    window.click("Dark spots");
    let region = window.get("dark_regions").as_object().unwrap().values().next().unwrap().clone();
    window.click(&format!("{} m² of road road-a", region["area_m2"]));
    let middle = window.editor().session.camera.target;
    assert!(middle.distance(vector(&region["position"]).as_vec3()) < 25.0);
    window.click("Areas");
    window.click("Dark on purpose");
    for (x, z) in [(-28.0, -20.0), (28.0, -20.0), (28.0, 20.0), (-28.0, 20.0)] {
        window.click_at(window.on_screen(middle + vec3(x, 0.0, z)), PointerButton::Primary);
    }
    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.get("dark_regions").get(region["id"].as_str().unwrap()).is_none());
    let corner = window.rect("Area point 3").center();
    window.check_drag(corner, corner + egui::vec2(20.0, 0.0), "lighting_areas");
}
