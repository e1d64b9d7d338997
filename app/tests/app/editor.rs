//! The open project, without a window.

use limelight_app::editor::Editor;
use limelight_document::Edit;
use serde_json::Value;

use crate::support::*;

const FOCUS: &str = "cameras/main/focus_distance";

fn demo() -> (Folder, Editor) {
    let folder = Folder::sample("lanterns");
    let editor = folder.editor();
    (folder, editor)
}

fn set(editor: &mut Editor, path: &str, value: f64) {
    editor.edit("Set", vec![Edit::set(path, value)]).unwrap();
    editor.history.commit();
    editor.publish();
}

fn focus(editor: &Editor) -> Value {
    editor.animated().get(FOCUS).unwrap()
}

#[test]
fn a_curve_reloads_as_one_step_and_a_broken_one_keeps_the_last() {
    let (folder, mut editor) = demo();
    folder.write("new.curve", "0 33");
    std::fs::rename(folder.path("new.curve"), folder.path("p/curves/focus.curve")).unwrap();
    reload_until(&mut editor, |editor| focus(editor) == 33.0);
    assert_eq!(
        (editor.history.label(1), editor.has_unsaved_work()),
        (Some("Reload curves/focus.curve"), false)
    );

    folder.write("new.curve", "0 44\n1 oops");
    std::fs::rename(folder.path("new.curve"), folder.path("p/curves/focus.curve")).unwrap();
    reload_until(&mut editor, |editor| !editor.problems().is_empty());
    assert!(
        editor.problems()[0].message.starts_with("curves/focus.curve, line 2")
            && focus(&editor) == 33.0
    );
}

#[test]
fn both_sides_changes_merge_and_a_real_conflict_waits_for_an_answer() {
    let (folder, mut editor) = demo();
    set(&mut editor, "cameras/main/f_stop", 4.0);
    folder.run("set p cameras/main/fov_deg 50");
    reload_until(&mut editor, |editor| {
        editor.document().get("cameras/main/fov_deg").unwrap() == 50.0
    });
    assert!(
        editor.conflicts.is_empty() && editor.document().get("cameras/main/f_stop").unwrap() == 4.0
    );

    folder.run("set p cameras/main/f_stop 8");
    assert!(!editor.save().unwrap());
    editor.settle(1, false);
    assert!(editor.save().unwrap());
    assert_eq!(folder.ask("get p cameras/main/f_stop"), 4.0);
}

#[test]
fn editing_a_bound_field_keys_it_or_previews_until_the_playhead_moves() {
    let (folder, mut editor) = demo();
    editor.session.auto_key = false;
    set(&mut editor, FOCUS, 15.0);
    assert!(focus(&editor) == 15.0 && !editor.has_unsaved_work());
    editor.session.time_s = 20.0;
    editor.publish();
    assert_eq!(focus(&editor), 8.0);

    let before = folder.read("p/curves/focus.curve");
    editor.session.auto_key = true;
    set(&mut editor, FOCUS, 15.0);
    editor.save().unwrap();
    assert_eq!(folder.read("p/curves/focus.curve"), before.replace("20    8", "20      15"));
}

#[test]
fn work_is_recovered_after_a_crash_but_not_after_closing() {
    let (folder, mut editor) = demo();
    set(&mut editor, "cameras/main/f_stop", 4.0);
    drop(editor);
    let mut editor = folder.editor();
    eventually(|| {
        editor = folder.editor();
        editor.recovery.is_some()
    });
    editor.recover(true);
    assert_eq!(editor.document().get("cameras/main/f_stop").unwrap(), 4.0);
    editor.close();
    assert!(folder.editor().recovery.is_none());
}
