//! The questions that the window asks, one at a time.

use std::path::PathBuf;

use egui::{Align, Layout, Ui};
use limelight_api::widgets::{primary_button, property_row};
use limelight_api::{import, theme};
use limelight_document::sections::Units;

use super::App;
use super::export_form::ExportForm;
use super::files::Intent;
use super::palette::Palette;
use super::picker::Browser;
use super::questions::{ask_conflicts, ask_recovery};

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
}
