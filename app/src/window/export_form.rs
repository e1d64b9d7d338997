//! The dialog that asks what to export, and where to.

use std::path::{Path, PathBuf};

use egui::{Key, Ui};
use limelight_api::widgets::{self, property_row};
use limelight_api::{counted, export, icons, theme};
use limelight_derive::Tile;
use limelight_document::label_of;

use super::App;
use super::dialogs::{buttons, modal};
use super::picker::{Purpose, typed_path};
use crate::editor::Editor;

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
                .map(|exporter| (exporter.name, exporter.summary, is_usual(editor, exporter.name)))
                .collect(),
            selected_tiles: editor.session.selection.tiles(),
            only_selected: false,
            engine,
            folder: last_folder.unwrap_or(&beside).display().to_string(),
        }
    }
}

impl App {
    /// Returns whether it stays open.
    pub(super) fn export_form(&mut self, form: &mut ExportForm) -> bool {
        let (mut choice, mut browse) = (None, false);
        let dismissed = modal(&self.ctx, "Export", 480.0, |ui| {
            for (name, summary, ticked) in &mut form.choices {
                property_row(ui, &title_of(name), "", false, |ui| ui.checkbox(ticked, *summary));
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

/// Whether `export` writes it without being told to: it is not slow, nor a bake that was never made.
fn is_usual(editor: &Editor, name: &str) -> bool {
    let mut bakes = editor.registry.baking_steps.iter().filter(|step| step.export == name);
    !editor.registry.is_slow_export(name) && bakes.all(|step| (step.has_baked)(&editor.bakes))
}

fn title_of(name: &str) -> String {
    match name {
        "gltf" => "glTF".into(),
        "cubemaps" => "Cube maps".into(),
        "lightgrid" => "Light grid".into(),
        "mow" => "Mow lines".into(),
        _ => label_of(&name.replace('-', " ")),
    }
}
