use std::time::{Duration, Instant};

use egui::{Align2, RichText};
use limelight_api::{icons, theme, widgets};

/// A notice stays for this long a line.
const READING_TIME: Duration = Duration::from_secs(3);

const MOST_LINES: usize = 9;

/// The card that says what an import, a save or an export did, or why it could not.
#[derive(Default)]
pub struct Notices {
    lines: Vec<String>,
    is_error: bool,
    /// Without this it stays until it is closed.
    until: Option<Instant>,
}

fn is_warning(line: &str) -> bool {
    line.trim_start().starts_with("warning")
}

impl Notices {
    /// Of several files, only what the artist must see to.
    pub fn imported(&mut self, report: Vec<String>) {
        let count = report.iter().filter(|line| !line.starts_with(' ')).count();
        if count == 1 {
            return self.report(report);
        }
        let warnings = report
            .into_iter()
            .filter(|line| is_warning(line) || line.trim_start().starts_with("kept"));
        let warnings: std::collections::BTreeSet<String> = warnings.collect();
        self.report([format!("Imported {count} files")].into_iter().chain(warnings).collect());
    }

    pub fn report(&mut self, mut lines: Vec<String>) {
        if lines.len() > MOST_LINES {
            let rest = lines.split_off(MOST_LINES - 1).len();
            lines.push(format!("and {rest} more; select an asset to see its notes"));
        }
        *self = Self {
            until: Some(Instant::now() + READING_TIME * lines.len() as u32),
            is_error: false,
            lines,
        };
    }

    /// Something was not done, such as a save, and the artist must not miss that.
    pub fn error(&mut self, error: impl std::fmt::Display) {
        *self = Self {
            lines: format!("{error:#}").lines().map(String::from).collect(),
            is_error: true,
            until: None,
        };
    }

    /// A value was not accepted, which its field shows too.
    pub fn refusal(&mut self, error: impl std::fmt::Display) {
        self.error(error);
        self.until = Some(Instant::now() + 2 * READING_TIME);
    }

    pub fn ui(&mut self, ctx: &egui::Context) {
        let Self { lines, is_error, until } = &*self;
        if lines.is_empty() || until.is_some_and(|until| until <= Instant::now()) {
            return;
        }
        until.inspect(|&until| ctx.request_repaint_after(until - Instant::now()));
        let (icon, color) = if *is_error {
            (icons::ICON_ERROR, theme::ERROR)
        } else if lines.iter().any(|line| is_warning(line)) {
            (icons::ICON_WARNING, theme::WARNING)
        } else {
            (icons::ICON_CHECK_CIRCLE, theme::ACCENT)
        };
        let area = egui::Area::new(egui::Id::unique("notice"))
            .anchor(Align2::CENTER_TOP, [-40.0, 100.0])
            .order(egui::Order::Tooltip);
        let card = |ui: &mut egui::Ui| {
            ui.horizontal_top(|ui| {
                ui.label(RichText::new(icon.codepoint).font(theme::ICON).color(color))
                    .accessible_name("Notice");
                ui.vertical(|ui| {
                    ui.set_max_width(500.0);
                    for (index, line) in lines.iter().enumerate() {
                        ui.colored_label(
                            match index {
                                0 => theme::TEXT_STRONG,
                                _ if is_warning(line) => theme::WARNING,
                                _ => theme::TEXT_WEAK,
                            },
                            widgets::message(line.trim()).text,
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
            self.lines.clear();
        }
    }
}
