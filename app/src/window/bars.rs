//! The menu bar with its workspace tabs, and the status bar.

use egui::{Align, Button, Color32, Frame, Layout, Margin, Panel, RichText, Ui};
use limelight_api::{Icon, Problem, Workspace, counted, icons, theme, widgets};

use super::commands::MENUS;
use super::{App, dock};
use crate::panels::problems::badge;

fn bar_frame() -> Frame {
    Frame::new().fill(theme::BACKDROP).inner_margin(Margin::symmetric(8, 3))
}

/// With no share, or none done yet, it only shows that something is going on.
fn progress(ui: &mut Ui, label: &str, share: Option<f32>) {
    // A spinner would ask for every frame, and on a software adapter take the cores from the work.
    ui.ctx().request_repaint_after(std::time::Duration::from_millis(250));
    let creeping = (ui.input(|input| input.time) / 4.0).fract() as f32;
    let (share, color) = share
        .filter(|share| *share > 0.0)
        .map_or((creeping, theme::HOVER), |share| (share, theme::ACCENT));
    ui.add(egui::ProgressBar::new(share).desired_width(90.0).desired_height(6.0).fill(color))
        .accessible_name(label);
}

impl App {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui) {
        Panel::top("menu").frame(bar_frame()).show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                super::start::logo(ui, 18.0);
                ui.spacing_mut().button_padding.x = theme::GAP;
                ui.spacing_mut().item_spacing.x = 2.0;
                for menu in MENUS {
                    ui.menu_button(menu, |ui| widgets::long_menu(ui, |ui| self.menu(ui, menu)));
                }
                if self.editor.is_none() {
                    return;
                }
                ui.add_space(3.0 * theme::GAP);
                for workspace in Workspace::ALL {
                    let tab =
                        Button::selectable(self.dock.workspace == workspace, workspace.title());
                    if ui
                        .add(tab)
                        .on_hover_text("A layout of panels. Every panel is open to every project.")
                        .clicked()
                    {
                        self.dock.workspace = workspace;
                    }
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.weak(self.title.trim_end_matches(" – Limelight"))
                });
            });
        });
    }

    fn menu(&mut self, ui: &mut Ui, menu: &str) {
        ui.set_min_width(210.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().button_padding.x = theme::GAP;
        for command in self.commands().into_iter().filter(|command| command.menu == menu) {
            if command.starts_group {
                ui.separator();
            }
            let keys =
                command.shortcut.map(|keys| ui.ctx().format_shortcut(&keys)).unwrap_or_default();
            if ui
                .add_enabled(command.enabled, Button::new(&command.label).shortcut_text(keys))
                .accessible_name(command.label.as_str())
                .clicked()
            {
                (command.run)(self);
            }
        }
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui, problems: &[Problem], frame_s: Option<f32>) {
        Panel::bottom("status").frame(bar_frame()).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let frame_time =
                        RichText::new(format!("{:.1} ms", frame_s.unwrap_or_default() * 1000.0))
                            .font(theme::SMALL)
                            .weak();
                    ui.add_sized([52.0, theme::ROW - 2.0], egui::Label::new(frame_time))
                        .on_hover_text("The time that the last frame took");
                    let (icon, color) = problems
                        .first()
                        .map_or((icons::ICON_CHECK_CIRCLE, theme::TEXT_WEAK), |worst| {
                            badge(worst.severity)
                        });
                    let count = if problems.is_empty() {
                        "No problems".into()
                    } else {
                        counted(problems.len(), "problem")
                    };
                    if self.editor.is_some() {
                        self.status_button(ui, dock::PROBLEMS, (icon, count), color);
                        for (title, status) in self.dock.statuses() {
                            self.status_button(ui, title, status, theme::TEXT_WEAK);
                        }
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        self.activity(ui, problems)
                    });
                });
            });
        });
    }

    fn status_button(
        &mut self,
        ui: &mut Ui,
        panel: &'static str,
        (icon, words): (Icon, String),
        color: Color32,
    ) {
        let icon = RichText::new(icon.codepoint).size(15.0).color(color);
        let button =
            Button::new((icon, RichText::new(&words).color(color))).frame_when_inactive(false);
        if ui.add(button).accessible_name(words).on_hover_text(format!("Show {panel}")).clicked() {
            self.dock.reveal(panel);
        }
    }

    /// What is running; or else the worst problem, or how to move about.
    fn activity(&mut self, ui: &mut Ui, problems: &[Problem]) {
        let cancel =
            |ui: &mut Ui| widgets::icon_button(ui, icons::ICON_CLOSE, "Cancel", false).clicked();
        self.jobs.retain(|label, share| {
            progress(ui, label, share);
            ui.label(label);
            !cancel(ui)
        });
        let Some(deriver) = self.editor.as_mut().map(|editor| &mut editor.deriver) else { return };
        if deriver.is_cancelled() {
            ui.colored_label(theme::WARNING, "Stopped: some tiles are out of date");
            if ui.button("Resume").clicked() {
                deriver.resume();
            }
        } else if let Some(&(stage, left, all)) = deriver.world().report.pending.first() {
            progress(ui, stage, Some(1.0 - left as f32 / all as f32));
            ui.label(format!("{stage}: {} to go", limelight_api::grouped(left)));
            if cancel(ui) {
                deriver.cancel();
            }
        } else if self.first_look {
            ui.label("Reading the project…");
        } else if let Some(problem) = problems.first().filter(|problem| problem.file.is_some()) {
            ui.add(
                egui::Label::new(RichText::new(&problem.message).color(theme::ERROR)).truncate(),
            );
        } else if self.jobs.is_idle() {
            let help = "Middle or Alt+left drag orbits, with Shift pans  ·  Wheel zooms  ·  Right drag with WASD flies  ·  F frames  ·  T plan";
            ui.add(egui::Label::new(RichText::new(help).font(theme::SMALL).weak()).truncate());
        }
    }
}
