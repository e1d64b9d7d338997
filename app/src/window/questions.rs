//! What the artist must decide when the disk has other work than the window.

use limelight_api::{counted, widgets};
use limelight_document::label_of;
use serde_json::Value;

use super::dialogs::{buttons, modal};
use crate::editor::Editor;

pub fn ask_recovery(ctx: &egui::Context, editor: &mut Editor, first_look: &mut bool) -> bool {
    let Some(recovery) = &editor.recovery else { return false };
    let files: Vec<&str> = recovery.changes.keys().map(String::as_str).take(6).collect();
    let mut choice = None;
    modal(ctx, "Recover unsaved work?", 400.0, |ui| {
        ui.label("Limelight did not close properly, and some work was not saved. Recovering it is one step, which you can undo.");
        widgets::hint(
            ui,
            &format!("{}: {}", counted(recovery.changes.len(), "file"), files.join(", ")),
        );
        choice = buttons(ui, &["Recover", "Discard"]);
    });
    if let Some(choice) = choice {
        editor.recover(choice == "Recover");
        editor.publish();
        *first_look = true;
    }
    true
}

fn differences(mine: &Value, theirs: &Value) -> Vec<String> {
    let (Some(fields), true) = (mine.as_object(), theirs.is_object()) else {
        return vec![
            if mine.is_null() { "It is deleted here." } else { "It is deleted on disk." }.into(),
        ];
    };
    let brief = |value: &Value| match value.as_array() {
        Some(list) if list.iter().any(Value::is_object) => counted(list.len(), "item"),
        _ => value.to_string(),
    };
    let differing = fields.iter().filter(|&(name, value)| *value != theirs[name]).take(6);
    differing
        .map(|(name, value)| {
            format!("{}: {} here, {} on disk", label_of(name), brief(value), brief(&theirs[name]))
        })
        .collect()
}

pub fn ask_conflicts(ctx: &egui::Context, editor: &mut Editor) -> bool {
    let Some(first) = editor.conflicts.first() else { return false };
    let mut choice = None;
    modal(ctx, "Changed here and on disk", 440.0, |ui| {
        ui.label(format!("{} has unsaved changes here, and its file changed too. Everything else has been merged.", first.path));
        let sides = [
            editor.document().clone(),
            editor
                .document()
                .apply([&first.take_theirs])
                .unwrap_or_else(|_| editor.document().clone()),
        ];
        let [mine, theirs] = sides.map(|document| document.get(&first.path).unwrap_or_default());
        differences(&mine, &theirs).iter().for_each(|line| widgets::hint(ui, line));
        let all: &[&str] =
            if editor.conflicts.len() > 1 { &["Keep all mine", "Use all files"] } else { &[] };
        if !all.is_empty() {
            widgets::hint(ui, &format!("{} in all.", counted(editor.conflicts.len(), "conflict")));
        }
        choice = buttons(ui, &[&["Keep mine", "Use the file"], all].concat());
    });
    if let Some(choice) = choice {
        editor.settle(
            if choice.contains("all") { editor.conflicts.len() } else { 1 },
            choice.starts_with("Use"),
        );
        ctx.request_repaint();
    }
    true
}
