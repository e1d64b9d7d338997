//! The Effects panel.

use std::time::Duration;

use egui::Ui;
use limelight_api::widgets::{self, Properties, Row, body, header, properties};
use limelight_api::{Cx, Icon, Panel, counted, icons, theme};
use limelight_document::Record;

use crate::commands;
use crate::flights::Flying;
use crate::model::{Ball, Flock, Metaballs};

pub const TITLE: &str = "Effects";

#[derive(Default)]
pub struct EffectsPanel {
    /// How far the slowest flock is on its way to the playhead.
    lag: Option<f32>,
}

impl Panel for EffectsPanel {
    fn update(&mut self, ctx: &egui::Context, cx: &mut Cx) {
        let lags =
            Flying::all(cx.now()).filter_map(|own| own.flown.lag(own.flock, cx.snapshot.time_s));
        self.lag = lags.min_by(f32::total_cmp);
        if self.lag.is_some() {
            ctx.request_repaint_after(Duration::from_millis(50));
        }
    }

    fn status(&self) -> Option<(Icon, String)> {
        self.lag.map(|share| {
            (icons::ICON_RAVEN, format!("Flying to the playhead: {:.0}%", share * 100.0))
        })
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx) {
        widgets::toolbar(ui, |ui| {
            for (label, help, command) in [
                (
                    "Flock",
                    "Boids that chase a target round the middle of the view",
                    commands::ADD_FLOCK,
                ),
                ("Metaballs", "A new surface, with three balls", commands::ADD_METABALLS),
                ("Ball", "One more, in the selected metaballs", commands::ADD_BALL),
            ] {
                if widgets::button(ui, icons::ICON_ADD, label, help, false).clicked() {
                    (command.run)(cx);
                }
            }
        });
        let rows = rows(cx);
        if rows.is_empty() {
            let words = "Add a flock or metaballs here. Glass, masks, transitions and flipbooks are materials, in the Add menu.";
            widgets::empty_state(ui, icons::ICON_BUBBLE_CHART, words, None);
            return;
        }
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            widgets::list(ui, cx, "effects", 5.0 * theme::ROW, rows.len(), |index| {
                let (path, icon, detail) = rows[index].clone();
                let label = path.split_once('/').unwrap_or_default().1.into();
                Row { path: Some(path), icon: Some(icon), label, detail, ..Row::default() }
            });
            let is_active = |path: &&String| cx.session.selection.active() == Some(path.as_str());
            let path = rows.iter().map(|own| &own.0).find(is_active).unwrap_or(&rows[0].0);
            header(ui, path.split_once('/').unwrap_or_default().1, |_| {});
            body(ui, |ui| properties(ui, cx, std::slice::from_ref(path), Properties::All));
        });
    }
}

/// Each one's path, its icon and a few words.
fn rows(cx: &Cx) -> Vec<(String, Icon, String)> {
    let flocks = cx
        .animated
        .records::<Flock>()
        .map(|(id, own)| (Flock::path(id), icons::ICON_RAVEN, counted(own.count as usize, "boid")));
    let surfaces = cx
        .animated
        .records::<Metaballs>()
        .map(|(id, _)| (Metaballs::path(id), icons::ICON_BUBBLE_CHART, String::new()));
    let balls = cx
        .animated
        .records::<Ball>()
        .map(|(id, own)| (Ball::path(id), icons::ICON_CIRCLE, own.metaballs.clone()));
    flocks.chain(surfaces).chain(balls).collect()
}
