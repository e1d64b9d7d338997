//! The questions that the window asks, one at a time.

use std::path::{Path, PathBuf};

use egui::{Align, Key, Layout, Ui};
use limelight_api::widgets::{self, primary_button, property_row};
use limelight_api::{counted, export, icons, import, theme};
use limelight_derive::Tile;
use limelight_document::label_of;
use limelight_document::sections::Units;
use serde_json::Value;

use super::App;
use super::files::Intent;
use super::palette::Palette;
use super::picker::{Browser, Purpose, typed_path};
use crate::editor::Editor;

pub enum Dialog {
    Unsaved(Intent),
    Browser(Browser),
    Palette(Palette),
    Import(ImportForm),
    Export(ExportForm),
    Screenshot(super::screenshot::ScreenshotForm),
}

/// Asks for the coordinate system of a file that could not be placed.
pub struct ImportForm {
    pub files: Vec<PathBuf>,
    pub options: import::Options,
    pub error: String,
}

#[derive(Clone)]
pub struct ExportForm {
    /// Each exporter that has something to write: its name, its summary and whether it is ticked.
    choices: Vec<(&'static str, &'static str, bool)>,
    selected_tiles: Vec<Tile>,
    pub only_selected: bool,
    engine: Option<export::Engine>,
    pub folder: String,
}

impl ExportForm {
    pub fn tick_only(&mut self, exporter: &str) {
        self.choices.iter_mut().for_each(|(name, _, is_ticked)| *is_ticked = *name == exporter);
    }

    pub fn new(
        editor: &Editor,
        last_folder: Option<&Path>,
        engine: Option<export::Engine>,
    ) -> Self {
        let exporters = editor
            .registry
            .exporters
            .iter()
            .filter(|exporter| (exporter.has_content)(editor.snapshot()));
        let beside = editor
            .root()
            .map(PathBuf::from)
            .or_else(std::env::home_dir)
            .unwrap_or_default()
            .join("export");
        Self {
            choices: exporters
                .map(|exporter| {
                    (
                        exporter.name,
                        exporter.summary,
                        !editor.registry.is_slow_export(exporter.name),
                    )
                })
                .collect(),
            selected_tiles: editor.session.selection.tiles(),
            only_selected: false,
            engine,
            folder: last_folder.unwrap_or(&beside).display().to_string(),
        }
    }
}

/// Shows a modal. Returns whether the artist dismissed it, with Escape or a click outside.
pub fn modal(ctx: &egui::Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let frame = egui::Frame::window(&ctx.global_style()).fill(theme::PANEL);
    let modal = egui::Modal::new(egui::Id::unique(title)).frame(frame).show(ctx, |ui| {
        ui.set_width(width);
        ui.label(egui::RichText::new(title).heading().color(theme::TEXT_STRONG));
        ui.add_space(theme::GAP);
        contents(ui);
    });
    modal.should_close()
}

/// A row of buttons from the right. The first is the primary one. Returns the one clicked.
pub fn buttons<'a>(ui: &mut Ui, labels: &[&'a str]) -> Option<&'a str> {
    ui.add_space(1.5 * theme::GAP);
    let row = |ui: &mut Ui| {
        let responses: Vec<_> = labels
            .iter()
            .enumerate()
            .map(
                |(index, label)| {
                    if index == 0 { primary_button(ui, label) } else { ui.button(*label) }
                },
            )
            .collect();
        responses.iter().position(egui::Response::clicked).map(|index| labels[index])
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}

impl App {
    /// Returns whether one is open.
    pub(super) fn dialogs(&mut self) -> bool {
        if self.editor.as_mut().is_some_and(|editor| {
            ask_recovery(&self.ctx, editor, &mut self.first_look)
                || ask_conflicts(&self.ctx, editor)
        }) {
            return true;
        }
        let Some(mut dialog) = self.dialog.take() else { return false };
        let stays = match &mut dialog {
            Dialog::Unsaved(intent) => self.ask_unsaved(intent),
            Dialog::Browser(browser) => self.browse(browser),
            Dialog::Palette(palette) => self.palette(palette),
            Dialog::Import(form) => self.import_form(form),
            Dialog::Export(form) => self.export_form(form),
            Dialog::Screenshot(form) => self.screenshot_form(form),
        };
        if stays {
            self.dialog.get_or_insert(dialog);
        } else {
            self.ctx.request_repaint();
        }
        true
    }

    fn ask_unsaved(&mut self, intent: &Intent) -> bool {
        let mut choice = None;
        let dismissed = modal(&self.ctx, "Save your changes?", 360.0, |ui| {
            ui.label("This project has changes that are not saved. They are lost if you do not save them.");
            choice = buttons(ui, &["Save", "Cancel", "Don't save"]);
        });
        match choice {
            Some("Save") => self.save(Some(intent.clone())),
            Some("Don't save") => self.carry_out(intent.clone()),
            _ => {}
        }
        choice.is_none() && !dismissed
    }

    fn import_form(&mut self, form: &mut ImportForm) -> bool {
        let mut choice = None;
        let dismissed = modal(&self.ctx, "Where is this file?", 440.0, |ui| {
            ui.label(&form.error);
            ui.add_space(theme::GAP);
            property_row(ui, "CRS", "The system of the file's coordinates", false, |ui| {
                let crs = egui::TextEdit::singleline(form.options.crs.get_or_insert_default())
                    .hint_text("EPSG:32610, or local");
                ui.add(crs).accessible_name("CRS");
            });
            property_row(ui, "Local units", "Used when the CRS is local", false, |ui| {
                for (units, label) in
                    [(Units::M, "m"), (Units::Ft, "ft"), (Units::UsFt, "US ft"), (Units::Cm, "cm")]
                {
                    ui.selectable_value(&mut form.options.units, Some(units), label);
                }
            });
            choice = buttons(ui, &["Import", "Cancel"]);
        });
        if choice == Some("Import") {
            self.import(form.files.clone(), form.options.clone());
        }
        choice.is_none() && !dismissed
    }

    fn export_form(&mut self, form: &mut ExportForm) -> bool {
        let (mut choice, mut browse) = (None, false);
        let dismissed = modal(&self.ctx, "Export", 480.0, |ui| {
            for (name, summary, ticked) in &mut form.choices {
                property_row(
                    ui,
                    &label_of(name).replace("Gltf", "glTF").replace("Cubemaps", "Cube maps"),
                    "",
                    false,
                    |ui| ui.checkbox(ticked, *summary),
                );
            }
            if form.choices.is_empty() {
                widgets::hint(ui, "There is nothing to export yet.");
            }
            if !form.selected_tiles.is_empty() {
                let label =
                    format!("Only the {} selected", counted(form.selected_tiles.len(), "tile"));
                property_row(ui, "Tiles", "", false, |ui| {
                    ui.checkbox(&mut form.only_selected, label)
                });
            }
            ui.add_space(theme::GAP);
            if form
                .choices
                .iter()
                .any(|choice| matches!(choice.0, "lamps" | "probes" | "heightmap"))
            {
                engine_row(ui, &mut form.engine);
            }
            property_row(ui, "Folder", "It is made if it does not exist", false, |ui| {
                let field = egui::TextEdit::singleline(&mut form.folder)
                    .desired_width(ui.available_width() - theme::ROW)
                    .margin(egui::Margin::symmetric(6, 4));
                ui.add(field).accessible_name("Folder");
                browse =
                    widgets::icon_button(ui, icons::ICON_FOLDER_OPEN, "Browse…", false).clicked();
            });
            let ready =
                form.choices.iter().any(|choice| choice.2) && !form.folder.trim().is_empty();
            let entered = ready && ui.input(|input| input.key_pressed(Key::Enter));
            choice = buttons(ui, if ready { &["Export", "Cancel"] } else { &["Close"] })
                .or(entered.then_some("Export"));
        });
        if browse {
            self.pick(Purpose::ExportFolder(form.clone()));
        } else if choice == Some("Export") {
            let names = form
                .choices
                .iter()
                .filter(|choice| choice.2)
                .map(|choice| choice.0.to_owned())
                .collect();
            let tiles = if form.only_selected { form.selected_tiles.clone() } else { Vec::new() };
            self.export(
                names,
                export::Options { tiles, engine: form.engine, ..Default::default() },
                typed_path(&form.folder),
            );
        }
        choice.is_none() && !dismissed && !browse
    }
}

fn engine_row(ui: &mut Ui, chosen: &mut Option<export::Engine>) {
    let help = "Also write heights in its size and format, and lamps and probes as a scene or with a script";
    property_row(ui, "Engine", help, false, |ui| {
        for engine in [None].into_iter().chain(export::Engine::ALL.map(Some)) {
            let title = engine.map_or("None", export::Engine::title);
            ui.selectable_value(chosen, engine, title).on_hover_text(help);
        }
    });
}

fn ask_recovery(ctx: &egui::Context, editor: &mut Editor, first_look: &mut bool) -> bool {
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

fn ask_conflicts(ctx: &egui::Context, editor: &mut Editor) -> bool {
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
