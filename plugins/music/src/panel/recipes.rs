//! The curves that were made from notes, in the Music panel and the Inspector.

use egui::Ui;
use limelight_api::widgets::{self, Properties, Row, body, list_row, properties};
use limelight_api::{Cx, icons, theme};
use limelight_document::{Edit, Record};

use crate::curves::{self, NoteCurve, Recipe, Reset};

fn newly_made() -> egui::Id {
    egui::Id::unique("newly made note curve")
}

/// Scrolls to the selected curve's settings, when they are next drawn.
pub fn bring_into_view(ctx: &egui::Context) {
    ctx.data_mut(|data| _ = data.insert_temp(newly_made(), true));
}

fn curve_path(own: &NoteCurve) -> String {
    format!("curves/{}", own.name)
}

pub fn ui(ui: &mut Ui, cx: &mut Cx) {
    let all: Vec<_> = curves::in_use(cx.document()).collect();
    if all.is_empty() || !super::section(ui, "Curves from notes", |_| {}) {
        return;
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for own in &all {
            let (label, detail) = (own.name.to_string(), own.recipe.lane.clone());
            let row = Row { icon: Some(icons::ICON_SHOW_CHART), label, detail, ..Row::default() };
            if list_row(ui, &row, cx.session.selection.contains(&curve_path(own))).clicked() {
                cx.session
                    .selection
                    .click(Some(curve_path(own)), ui.input(|input| input.modifiers));
            }
        }
    });
    let selected: Vec<_> =
        all.into_iter().filter(|own| cx.session.selection.contains(&curve_path(own))).collect();
    if !selected.is_empty() {
        let top = ui.cursor().translate(egui::vec2(0.0, -theme::ROW - 4.0));
        body(ui, |ui| settings(ui, cx, &selected));
        if ui.data_mut(|data| data.remove_temp(newly_made())) == Some(true) {
            ui.scroll_to_rect(top.with_max_y(top.top()), Some(egui::Align::TOP));
        }
    }
}

pub fn inspect_curve(ui: &mut Ui, cx: &mut Cx, paths: &[String]) {
    let selected: Vec<_> =
        curves::in_use(cx.document()).filter(|own| paths.contains(&curve_path(own))).collect();
    if !selected.is_empty() {
        widgets::header(ui, "Made from notes", |_| {});
        settings(ui, cx, &selected);
    }
}

fn settings(ui: &mut Ui, cx: &mut Cx, selected: &[NoteCurve]) {
    for own in selected {
        let trouble =
            own.trouble(cx.document()).or(own.curve.locked.then(|| "it is locked".into()));
        if let Some(trouble) = trouble {
            ui.colored_label(
                theme::WARNING,
                format!("{} stays as it is, since {trouble}.", own.name),
            );
        }
    }
    let paths: Vec<_> = selected.iter().map(|own| Recipe::path(own.id)).collect();
    properties(ui, cx, &paths, Properties::All);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let help = "Throw away the keys that were added, moved or changed by hand, and bring back deleted ones";
        if widgets::button(ui, icons::ICON_UNDO, "Reset keys", help, false).clicked() {
            for own in selected {
                cx.perform("Reset keys to the notes", &Reset { curve: own.name.to_string() });
            }
        }
        let help = "Keep the curve as it is, and stop following the notes";
        if widgets::button(ui, icons::ICON_LINK_OFF, "Detach", help, false).clicked() {
            cx.edit("Detach from the notes", paths.iter().map(Edit::unset));
        }
    });
}
