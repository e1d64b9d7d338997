use egui::accesskit::Role;
use egui::{Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;

use super::*;
use crate::harness::Window;

#[test]
fn the_panel_measures_the_selected_building_and_its_override_undoes() {
    let mut window = Window::open(with_kit(row(1)), false);
    window.command("Impostors");
    window.wait_for("1 building from 1 prefab.");
    window.click_at(window.on_screen(vec3(56.0, 16.0, 46.0)), PointerButton::Primary);
    window.wait_for("outline");
    assert!(window.shows("of 5,000"));
    window.click("Atlases");

    let id = window.editor().snapshot().ids("impostors").next().unwrap().clone();
    // The project's own setting comes after it.
    window
        .harness
        .get_all_by_role_and_label(Role::CheckBox, "Panes")
        .next()
        .unwrap()
        .click_accesskit();
    window.settle();
    assert_eq!((window.get(&format!("impostors/{id}/panes")), window.steps()), (json!(false), 1));
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.get(&format!("impostors/{id}/panes")), true);
}

#[test]
fn the_world_map_flies_to_a_tile_and_bakes_and_exports_those_selected() {
    let folder = Folder::mapped(row(3));
    folder.run("set p light_grid/quality draft");
    let mut window = Window::open(folder, false);
    window.click("World map");
    let map = window.rect("Map of tiles");
    let tile = |x: f32| map.center() + egui::Vec2::X * (x - 1.0) * (map.width() - 12.0) / 3.0;
    window.click_at(tile(2.0), PointerButton::Primary);
    assert!(window.editor().session.camera.target.abs_diff_eq(vec3(320.0, 0.0, 64.0), 1.0));
    window.drag(tile(0.0), tile(1.0));
    assert_eq!(window.editor().session.selection.within("tiles").len(), 2);

    window.click("Bake the selected tiles");
    window.command("Show Light grid");
    window.wait_for("Baked ");
    let baked: Vec<_> =
        window.folder.contents("p/baked/lightgrid/noon").into_iter().map(|own| own.0).collect();
    assert_eq!(baked, ["E1S1.grid", "E2S1.grid"].map(std::path::PathBuf::from));

    window.click("Export the selected tiles…");
    window.click("Export");
    window.settle_until(|window| window.folder.path("p/export/probes/E2S1.json").exists());
    assert!(!window.folder.path("p/export/probes/E3S1.json").exists());
}
