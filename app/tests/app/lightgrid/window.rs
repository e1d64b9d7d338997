use egui::{Key, Modifiers};

use super::*;
use crate::harness::Window;

#[test]
fn the_panel_bakes_pauses_marks_what_is_stale_and_forces_a_volume() {
    let folder = hamlet();
    folder.run("set p light_grid/quality draft");
    let mut window = Window::open(folder, false);
    window.press(Modifiers::COMMAND, Key::B);
    window.wait_for("Up to date");
    assert!(window.folder.run(DRAFT).contains("up to date"));
    assert_eq!(window.steps(), 0);

    window.folder.run("set p props/p0/color [0,0,1]");
    window.wait_for("volumes stale");
    window.folder.run("set p light_grid/quality final");
    window.settle_until(|window| window.get("light_grid/quality") == "final");
    window.click("Bake");
    window.wait_for("Pause");
    window.click("Pause");
    window.wait_for("Bake paused");
    window.click("Cancel");
    window.wait_for("Cancelled");

    let steps = window.steps();
    window.scroll_to("Force out");
    window.click("Volumes of the tile");
    window.click("Force out");
    let path = window.editor().session.selection.active().unwrap().to_owned();
    assert_eq!((window.get(&format!("{path}/force")), window.steps()), (json!("out"), steps + 1));
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.get(&format!("{path}/force")), "auto");
}

#[test]
fn a_bake_made_before_the_project_has_a_folder_is_saved_with_it() {
    let (folder, home) = (Folder::new(), Folder::new());
    let document = REGISTRY.new_document(None);
    let registry = std::sync::Arc::new(limelight_app::registry());
    let mut editor = limelight_app::editor::Editor::new(
        registry,
        document,
        &home.path(""),
        std::sync::Arc::new(|| {}),
    );
    let scratch = editor.bakes.folder().to_owned();
    std::fs::create_dir_all(scratch.join("lightgrid/noon")).unwrap();
    std::fs::write(scratch.join("lightgrid/noon/E1N1.grid"), "samples").unwrap();
    editor.save_as(&folder.path("p")).unwrap();
    assert_eq!(
        (folder.read("p/baked/lightgrid/noon/E1N1.grid"), scratch.exists()),
        ("samples".into(), false)
    );
}
