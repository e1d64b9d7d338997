//! Why volumes are kept or dropped, and a plan of those in the tile that is looked at.

use egui::{Rect, Sense, Stroke, StrokeKind, Ui, vec2};
use glam::{Vec3Swizzles, ivec3};
use limelight_api::{Cx, icons, theme, widgets};
use limelight_bake::grid::{SIDE, volume_at};
use limelight_document::{Edit, Record};

use crate::Status;
use crate::model::{Force, VolumeOverride};
use crate::plan::{Columns, Plan, Reason, Slot, id_of};
use crate::view::{Shown, color};

const LARGEST_PLAN: f32 = 176.0;

pub fn ui(ui: &mut Ui, cx: &mut Cx, status: &Status) {
    let by_rule = Reason::ALL.map(|reason| (reason, Force::Auto));
    let kinds =
        by_rule.into_iter().chain([Force::In, Force::Out].map(|force| (Reason::Empty, force)));
    let entry = |((reason, force), count)| {
        let slot = Slot { reason, force, ..Slot::empty(glam::IVec3::ZERO) };
        (color(&slot), slot.explanation(), count)
    };
    widgets::legend(ui, &kinds.zip(status.all.reasons).map(entry).collect::<Vec<_>>());
    if let Some(plan) = cx.snapshot.channel::<Plan>().filter(|_| status.all.reasons != [0; 6]) {
        tile_plan(ui, cx, plan);
        buttons(ui, cx);
    }
}

fn tile_plan(ui: &mut Ui, cx: &mut Cx, plan: &Plan) {
    let (target, mut shown) = (cx.camera().target, cx.session.draft::<Shown>());
    let (tile, layer) =
        (plan.grid.tile_at(target.xz().as_dvec2()), volume_at(target.with_y(shown.height_m)).y);
    ui.horizontal(|ui| {
        for (icon, label, step) in [
            (icons::ICON_ARROW_DOWNWARD, "The layer below", -SIDE),
            (icons::ICON_ARROW_UPWARD, "The layer above", SIDE),
        ] {
            if widgets::icon_button(ui, icon, label, false).clicked() {
                shown.height_m += step as f32;
                cx.session.set_draft(shown.clone());
            }
        }
        ui.weak(format!("{tile}, from {} to {} m", layer * SIDE, (layer + 1) * SIDE));
    });
    let columns = Columns::of(plan.grid, tile);
    let side = ui.available_width().min(LARGEST_PLAN) / columns.size().max_element() as f32;
    let size = columns.size().as_vec2() * side;
    let (rect, response) = ui.allocate_exact_size(vec2(size.x, size.y), Sense::CLICK);
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "Volumes of the tile")
    });
    for column in columns.iter() {
        let (place, at) =
            (ivec3(column.x, layer, column.y), (column - columns.first).as_vec2() * side);
        let cell = Rect::from_min_size(rect.min + vec2(at.x, at.y), vec2(side, side));
        let (slot, path) =
            (plan.slot(place), format!("{}/{}", VolumeOverride::SECTION, id_of(place)));
        let fill = slot.map_or(theme::HEADER, |own| {
            color(own).gamma_multiply(if own.is_kept() { 0.85 } else { 0.45 })
        });
        let outline = if cx.session.selection.contains(&path) {
            Stroke::new(2.0, theme::TEXT_STRONG)
        } else {
            Stroke::NONE
        };
        ui.painter().rect(cell.shrink(side / 22.0), 2, fill, outline, StrokeKind::Inside);
        if response.hover_pos().is_some_and(|pointer| cell.contains(pointer)) {
            let why = slot.map_or(Reason::Empty.label(), Slot::explanation);
            response.clone().on_hover_text_at_pointer(format!(
                "{}: {}",
                id_of(place),
                why.to_lowercase()
            ));
            if response.clicked() {
                cx.session.selection.click(Some(path), ui.input(|input| input.modifiers));
            }
        }
    }
}

fn buttons(ui: &mut Ui, cx: &mut Cx) {
    let selected = cx.session.selection.within(VolumeOverride::SECTION);
    ui.add_enabled_ui(!selected.is_empty(), |ui| {
        ui.horizontal_wrapped(|ui| {
            for (icon, label, help, force) in [
                (
                    icons::ICON_ADD,
                    "Force in",
                    "Keep the selected volumes, whatever is there",
                    Some(Force::In),
                ),
                (
                    icons::ICON_REMOVE,
                    "Force out",
                    "Drop the selected volumes, whatever is there",
                    Some(Force::Out),
                ),
                (icons::ICON_UNDO, "Auto", "Let the rules decide again", None),
            ] {
                if widgets::button(ui, icon, label, help, false).clicked() {
                    let edit = |path: &String| {
                        force.map_or_else(
                            || Edit::unset(path),
                            |own| Edit::set(format!("{path}/force"), own),
                        )
                    };
                    cx.edit(force.map_or("Reset volumes", |_| label), selected.iter().map(edit));
                }
            }
        });
    });
}
