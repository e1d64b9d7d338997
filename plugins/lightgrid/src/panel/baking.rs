//! The part of the panel that starts a bake and says how it is going.

use std::time::Duration;

use egui::Ui;
use limelight_api::widgets::{self, hint};
use limelight_api::{Action, Cx, counted, grouped, icons, theme};
use limelight_bake::grid::SAMPLES;
use limelight_world::Preset;

use super::{GridPanel, WantsBake, span};
use crate::GridSettings;
use crate::bake::background::Progress;
use crate::bake::{Choice, Order};
use crate::plan::Plan;
use crate::view::Shelf;

/// What a city's samples take on disk, for each preset.
const USUAL_SAMPLE_BYTES: usize = 4;

pub fn share(progress: &Progress) -> f32 {
    (progress.spent / (progress.spent + progress.left).max(1.0)) as f32
}

fn size(bytes: u64) -> String {
    match bytes as f64 / 1e6 {
        megabytes @ ..10.0 => format!("{megabytes:.1} MB"),
        megabytes @ ..1000.0 => format!("{megabytes:.0} MB"),
        megabytes => format!("{:.1} GB", megabytes / 1000.0),
    }
}

impl GridPanel {
    pub(super) fn buttons(&self, ui: &mut Ui, cx: &mut Cx) {
        let Some(baker) = &self.baker else {
            let help = "Bake what is missing or stale, nearest the camera first (Ctrl+B)";
            if widgets::button(ui, icons::ICON_PLAY_ARROW, "Bake", help, self.status.all.has_work)
                .clicked()
            {
                cx.session.set_draft(WantsBake(true));
                ui.ctx().request_repaint();
            }
            let help = "Export each tile's volumes, its bake, and a KTX2 volume for Bevy";
            if widgets::button(ui, icons::ICON_UPLOAD, "Export…", help, false).clicked() {
                cx.actions.push(Action::Export(crate::export::EXPORTER.name));
            }
            return;
        };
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

    /// By this window's own speed, once it has baked enough to tell.
    fn time_for(&self, order: &Order, cost: f64) -> Duration {
        let Progress { spent, worked, tile, .. } = self.progress;
        let measured = tile.filter(|_| worked > Duration::from_secs(2) && spent > 0.0);
        let pace = measured.map_or(1.0, |(_, quality)| {
            worked.div_duration_f64(Order { quality, ..*order }.estimate(spent.ceil() as u64))
        });
        order.estimate(cost as u64).mul_f64(pace)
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
        let presets = order.presets.iter().filter(|&&own| own).count();
        if self.baker.is_some() {
            ui.add(
                egui::ProgressBar::new(share(&self.progress))
                    .desired_height(6.0)
                    .fill(theme::ACCENT),
            )
            .accessible_name("Bake progress");
            let doing = self.progress.tile.map_or("Starting".into(), |(tile, quality)| {
                format!(
                    "{tile} at {} quality, about {} left",
                    quality.name(),
                    span(self.time_for(&order, self.progress.left))
                )
            });
            ui.add(egui::Label::new(doing).truncate())
                .on_hover_text(format!("On {}", self.progress.device));
        } else if presets == 0 {
            hint(ui, "No sky is ticked under Settings.");
        } else if all.due > 0 {
            let time = span(self.time_for(&order, all.due_cost as f64));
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
        let disk = match all.bytes {
            0 => format!(
                "about {}",
                size((all.kept * SAMPLES * presets * USUAL_SAMPLE_BYTES) as u64)
            ),
            bytes => size(bytes),
        };
        hint(ui, &format!("{} samples, {disk} on disk", grouped(all.kept * SAMPLES)));
        for preset in Preset::ALL.into_iter().filter(|_| all.bytes > 0) {
            let (fresh, stale) = (all.fresh[preset as usize], all.stale[preset as usize].len());
            widgets::property_row(
                ui,
                preset.title(),
                "Volumes that are up to date under this sky",
                false,
                |ui| {
                    ui.label(format!("{} of {}", grouped(fresh), grouped(all.kept)));
                    if stale > 0 {
                        ui.colored_label(theme::WARNING, format!("{} stale", grouped(stale)));
                    }
                },
            );
        }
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
