use std::time::{Duration, Instant};

use egui::{Align2, RichText};
use limelight_api::{icons, theme, widgets};

/// A report stays for this long a line. An error stays until it is closed.
const READING_TIME: Duration = Duration::from_secs(3);

/// The card that says what an import, a save or an export did, or why it could not.
#[derive(Default)]
pub struct Notices {
    /// Its lines, and when it goes.
    current: Option<(Vec<String>, Option<Instant>)>,
}

impl Notices {
    pub fn report(&mut self, lines: Vec<String>) {
        let until = Instant::now() + READING_TIME * lines.len() as u32;
        self.current = Some((lines, Some(until)));
    }

    pub fn error(&mut self, error: impl std::fmt::Display) {
        self.current = Some((format!("{error:#}").lines().map(String::from).collect(), None));
    }

    pub fn ui(&mut self, ctx: &egui::Context) {
        self.current.take_if(|(_, until)| until.is_some_and(|until| until <= Instant::now()));
        let Some((lines, until)) = &self.current else { return };
        until.inspect(|&until| ctx.request_repaint_after(until - Instant::now()));
        let (icon, color) = if until.is_some() {
            (icons::ICON_CHECK_CIRCLE, theme::ACCENT)
        } else {
            (icons::ICON_ERROR, theme::ERROR)
        };
        let area = egui::Area::new(egui::Id::unique("notice"))
            .anchor(Align2::CENTER_BOTTOM, [0.0, -44.0])
            .order(egui::Order::Tooltip);
        let card = |ui: &mut egui::Ui| {
            ui.horizontal_top(|ui| {
                ui.label(RichText::new(icon.codepoint).font(theme::ICON).color(color))
                    .accessible_name("Notice");
                ui.vertical(|ui| {
                    ui.set_max_width(500.0);
                    for (index, line) in lines.iter().enumerate() {
                        ui.colored_label(
                            if index == 0 { theme::TEXT_STRONG } else { theme::TEXT_WEAK },
                            line.trim(),
                        );
                    }
                });
                widgets::icon_button(ui, icons::ICON_CLOSE, "Dismiss", false).clicked()
            })
        };
        if area
            .show(ctx, |ui| {
                egui::Frame::popup(ui.style()).inner_margin(10).show(ui, card).inner.inner
            })
            .inner
        {
            self.current = None;
        }
    }
}
