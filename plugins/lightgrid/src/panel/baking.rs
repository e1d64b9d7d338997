//! The part of the panel that starts a bake and says how it is going.

use egui::Ui;
use limelight_api::widgets::{self, hint};
use limelight_api::{Action, Cx, counted, grouped, icons, size, theme};
use limelight_bake::grid::SAMPLES;
use limelight_world::Preset;

use super::{GridPanel, Scope, WantsBake, span};
use crate::GridSettings;
use crate::bake::{Choice, Order};
use crate::plan::Plan;
use crate::view::Shelf;

/// What a city's samples take on disk, for each preset.
const USUAL_SAMPLE_BYTES: usize = 4;

impl GridPanel {
    pub(super) fn buttons(&self, ui: &mut Ui, cx: &mut Cx) {
        let Some(baker) = &self.baker else {
            let help = "Bake what is missing or stale, nearest the camera first (Ctrl+B)";
            let has_work = self.status.all.has_work;
            let bakes =
                widgets::button(ui, icons::ICON_PLAY_ARROW, "Bake", help, has_work).clicked();
            let selected = cx.session.selection.tiles();
            let again = match selected.is_empty() {
                true => "Bake everything again, even what is not marked stale",
                false => "Bake the selected tiles again, even what is not marked stale",
            };
            let forces = widgets::icon_button(ui, icons::ICON_REFRESH, again, false).clicked();
            if bakes || forces {
                let tiles = if forces { selected } else { Vec::new() };
                cx.session.set_draft(WantsBake(Some(Scope { tiles, forces })));
                ui.ctx().request_repaint();
            }
            let help = "Export each tile's volumes, its bake, and a KTX2 volume for Bevy";
            if widgets::button(ui, icons::ICON_UPLOAD, "Export…", help, false).clicked() {
                cx.actions.push(Action::Export(crate::export::EXPORTER.name));
            }
            return;
        };
        if baker.is_cancelled() {
            return hint(ui, "Stopping, once this step is done…");
        }
        let is_paused = self.progress.is_paused;
        let (icon, label) = if is_paused {
            (icons::ICON_PLAY_ARROW, "Resume")
        } else {
            (icons::ICON_PAUSE, "Pause")
        };
        if widgets::button(ui, icon, label, "A paused bake leaves the processor free", is_paused)
            .clicked()
        {
            baker.pause(!is_paused);
            ui.ctx().request_repaint();
        }
        if widgets::button(ui, icons::ICON_CLOSE, "Cancel", "Stop, and keep what is done", false)
            .clicked()
        {
            baker.cancel();
        }
    }

    pub(super) fn summary(&self, ui: &mut Ui, cx: &Cx) {
        let (all, order) = (&self.status.all, Order::of(&cx.document().settings::<GridSettings>()));
        let plan = cx.snapshot.channel::<Plan>();
        if let Some(refusal) = plan.and_then(|own| own.refusal.as_ref()) {
            ui.colored_label(theme::ERROR, format!("Not placed: {refusal}."));
            return;
        } else if all.kept == 0 {
            let is_complete = plan.is_some_and(|own| own.is_complete);
            return hint(
                ui,
                if is_complete {
                    "There is nothing to light yet. Import a map or a model."
                } else {
                    "Placing volumes…"
                },
            );
        }
        if self.baker.is_some() {
            ui.add(
                egui::ProgressBar::new(self.progress.share())
                    .desired_height(6.0)
                    .fill(theme::ACCENT),
            )
            .accessible_name("Bake progress");
            let doing = self.progress.tile.map_or("Starting".into(), |(tile, quality)| {
                let state = match self.progress.has_begun() {
                    true => format!("about {} left", span(self.progress.paced(self.progress.left))),
                    false => "lighting its surfaces".into(),
                };
                format!("{tile} at {} quality, {state}", quality.name())
            });
            ui.add(egui::Label::new(doing).truncate())
                .on_hover_text(format!("On {}", self.progress.device));
        } else if !order.presets.contains(&true) {
            hint(ui, "No sky is ticked under Settings.");
        } else if all.due > 0 {
            let time = span(self.progress.paced(self.status.time_left(&order, &[])));
            ui.add(
                egui::Label::new(format!(
                    "{} to bake, in about {time}",
                    counted(all.due, "volume")
                ))
                .wrap(),
            );
        } else {
            ui.label("Up to date");
        }
        let has = |preset: usize| all.fresh[preset] + all.stale[preset].len();
        let missing: usize =
            (0..4).filter(|&own| order.presets[own]).map(|own| all.kept - has(own)).sum();
        let disk = size(all.bytes + (missing * SAMPLES * USUAL_SAMPLE_BYTES) as u64);
        let about = if missing > 0 { "about " } else { "" };
        hint(ui, &format!("{} samples, {about}{disk} on disk", grouped(all.kept * SAMPLES)));
        let labels = Preset::ALL.map(|own| match all.stale[own as usize].len() {
            0 => format!("{} baked", own.title()),
            stale => format!("{} baked, {} stale", own.title(), grouped(stale)),
        });
        let entry = |preset: usize| {
            let color = match all.fresh[preset] == all.kept {
                _ if !all.stale[preset].is_empty() => theme::WARNING,
                true => theme::ACCENT,
                false => theme::TEXT_WEAK,
            };
            (color, labels[preset].as_str(), has(preset))
        };
        widgets::legend(ui, &(0..4).filter(|_| all.bytes > 0).map(entry).collect::<Vec<_>>());
        if let (None, Some(Ok(words))) = (&self.baker, &self.progress.outcome) {
            hint(ui, words);
        }
        let catalog = cx.snapshot.bakes.map(|own| Shelf::of(own).catalog()).unwrap_or_default();
        if let Some(fault) = catalog.faults.values().next() {
            ui.add(
                egui::Label::new(egui::RichText::new(fault.to_string()).color(theme::ERROR)).wrap(),
            );
        }
    }

    pub(super) fn device_row(&mut self, ui: &mut Ui) {
        let help = "What traces the rays. Auto takes the GPU, unless its driver is a software one.";
        widgets::property_row(ui, "Trace on", help, false, |ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            for (choice, title) in Choice::ALL.into_iter().zip(["Auto", "CPU", "GPU"]) {
                ui.selectable_value(&mut self.device, choice, title).on_hover_text(help);
            }
        });
    }
}
