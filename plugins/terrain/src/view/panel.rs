use egui::{Ui, vec2};
use limelight_api::widgets::{self, Properties, body, properties};
use limelight_api::{Action, Cx, icons};
use limelight_document::Record;
use limelight_world::course::Hole;
use limelight_world::terrain::Aerial;

use super::model::{CourseView, Overlay};
use super::section::{self, DRAWING, Pointed, Start};
use super::{plot, tees};

const SETTINGS_WIDTH: f32 = 236.0;

pub fn ui(ui: &mut Ui, cx: &mut Cx) {
    cx.session.set_draft(Pointed(None));
    if cx.snapshot.terrain().is_none() {
        let words = "Overlays, sections and tee views need a terrain. Import a survey or a course's outlines.";
        if widgets::empty_state(ui, icons::ICON_LANDSCAPE, words, Some("Import…")) {
            cx.actions.push(Action::Import(None));
        }
        return;
    }
    let (room, down) = (ui.available_size(), egui::Layout::top_down(egui::Align::Min));
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(SETTINGS_WIDTH.min(room.x / 2.0), room.y), down, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| settings(ui, cx));
        });
        ui.allocate_ui_with_layout(vec2(ui.available_width(), room.y), down, |ui| {
            widgets::toolbar(ui, |ui| buttons(ui, cx));
            match section::line(cx.document()) {
                Some(line) => plot::ui(ui, cx, &line),
                None => body(ui, |ui| {
                    widgets::hint(ui, "Draw a section, or take one along a hole, to see the ground's profile here.")
                }),
            }
        });
    });
}

fn settings(ui: &mut Ui, cx: &mut Cx) {
    let own = cx.document().settings::<CourseView>();
    let fields = [
        ("overlay", true),
        ("steepest", own.overlay == Overlay::Slope),
        ("deepest", own.overlay == Overlay::Depth),
        ("contours", true),
        ("interval", own.contours),
        ("aerial", cx.snapshot.channel::<Aerial>().is_some()),
        ("grass", true),
        ("sea", true),
        ("sea_level", true),
    ];
    let shown: Vec<_> =
        fields.into_iter().filter_map(|(name, shows)| shows.then_some(name)).collect();
    ui.add_space(2.0);
    body(ui, |ui| properties(ui, cx, &[CourseView::SECTION.to_owned()], Properties::Only(&shown)));
}

fn buttons(ui: &mut Ui, cx: &mut Cx) {
    let holes = tees::holes(cx.snapshot);
    if let Some(hole) = hole_menu(ui, "Tee view", "Look down a hole from its tee", holes) {
        cx.session.view_from(tees::camera(cx.snapshot, hole));
        cx.session.look(None);
    }
    let help = "Click the two ends in the viewport, and then drag them";
    if widgets::button(
        ui,
        icons::ICON_STRAIGHTEN,
        "Draw section",
        help,
        cx.session.is_placing(DRAWING),
    )
    .clicked()
    {
        cx.session.set_draft(Start(None));
        cx.session.toggle_placing(DRAWING);
    }
    if let Some(hole) =
        hole_menu(ui, "Section of hole", "Cut the section along a line of play", holes)
    {
        cx.edit("Draw section", [section::set(hole.line.points())]);
    }
    if section::line(cx.document()).is_some()
        && widgets::icon_button(ui, icons::ICON_CLOSE, "Remove the section", false).clicked()
    {
        cx.edit("Remove section", [section::set(&[])]);
    }
}

/// Returns the hole that was chosen.
fn hole_menu<'a>(ui: &mut Ui, title: &str, help: &str, holes: &'a [Hole]) -> Option<&'a Hole> {
    let mut chosen = None;
    let list = |ui: &mut Ui| {
        for hole in holes {
            if ui.button(format!("Hole {}, {:.0} m", hole.number, hole.line.length())).clicked() {
                chosen = Some(hole);
            }
        }
    };
    ui.add_enabled_ui(!holes.is_empty(), |ui| {
        let menu = ui
            .menu_button(title, |ui| egui::ScrollArea::vertical().max_height(640.0).show(ui, list));
        menu.response.on_hover_text(help).on_disabled_hover_text(
            "The course has no hole lines. Draw one in Outlines, from a tee to its green",
        );
    });
    chosen
}
