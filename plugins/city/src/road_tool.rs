//! Drawing a road click by click, and reshaping the selected one by its handles.

use egui::{PointerButton, Rect, Sense, Stroke, Ui};
use glam::{DVec2, Vec3, Vec3Swizzles};
use limelight_api::{Cx, Placing, View, theme};
use limelight_derive::Keyed;
use limelight_document::{Edit, Record};
use limelight_geometry::{lift, rounded};
use limelight_world::city::City;
use serde_json::json;

use crate::roads::RoadOverride;

/// A midpoint is offered only on a stretch that is this long on screen.
const SHORTEST_SPLIT: f32 = 48.0;

/// Each click adds a point to the end of the selected road, or begins one.
pub const DRAWING: Placing = Placing {
    label: "Draw road",
    on_surfaces: false,
    click: |cx, point| match selected(cx) {
        Some((id, mut points)) => {
            points.push(snapped(cx, &id, point.xz()));
            cx.edit("Draw road", [set_points(&id, &points)]);
        }
        None => {
            let stem = format!("road-{}", cx.snapshot.world.grid.tile_at(point.xz()));
            let points = [snapped(cx, "", point.xz())];
            cx.add("Draw road", RoadOverride::SECTION, &stem, json!({ "points": points }));
        }
    },
};

pub fn start(cx: &mut Cx) {
    cx.session.selection.set([]);
    cx.session.placing = Some(DRAWING);
}

fn selected(cx: &Cx) -> Option<(String, Vec<DVec2>)> {
    let path = cx.session.selection.active()?;
    let id = path.strip_prefix("roads/")?.to_owned();
    let points =
        cx.document().get(&format!("{path}/points")).ok().filter(|points| !points.is_null());
    Some((
        id,
        serde_json::from_value(points.or_else(|| cx.snapshot.get(&format!("{path}/points")).ok())?)
            .ok()?,
    ))
}

fn set_points(id: &str, points: &[DVec2]) -> Edit {
    Edit::set(format!("roads/{id}/points"), points)
}

/// A point on another road goes to its centre line, or to a near point of it, so that the two meet.
fn snapped(cx: &Cx, own: &str, point: DVec2) -> DVec2 {
    let site =
        cx.snapshot.channel::<Keyed<City>>().map(|city| city.site(city.grid.tile_at(point), 20.0));
    let stretches = site.iter().flat_map(|site| site.stretches());
    let under = stretches.filter(|stretch| {
        *stretch.road.id != *own && stretch.segment.distance(point) < stretch.half_width_m
    });
    let nearest =
        under.min_by(|a, b| a.segment.distance(point).total_cmp(&b.segment.distance(point)));
    let on_line = nearest.map(|stretch| {
        let end = [stretch.segment.0, stretch.segment.1]
            .into_iter()
            .find(|end| end.distance(point) < stretch.half_width_m);
        end.unwrap_or_else(|| stretch.segment.nearest(point))
    });
    on_line.unwrap_or(point).map(|part| rounded(part, 3))
}

pub fn handles(ui: &mut Ui, cx: &mut Cx, view: &View) {
    let Some((id, mut points)) = selected(cx) else { return };
    let (before, is_snapping) = (points.clone(), ui.input(|input| input.modifiers.command));
    let at = |point: DVec2| lift(point, 0.0).as_vec3();
    let ground = |cx: &Cx, pointer| {
        let point = view.ray(pointer).hit_plane(Vec3::ZERO, Vec3::Y)?.xz().as_dvec2();
        Some(snapped(cx, &id, if is_snapping { point.round() } else { point }))
    };
    if cx.session.is_placing(DRAWING) {
        let next = ui
            .pointer_hover_pos()
            .filter(|&pointer| view.rect.contains(pointer))
            .and_then(|pointer| ground(cx, pointer));
        if let Some((&last, next)) = points.last().zip(next) {
            view.line(ui.painter(), [at(last), at(next)], Stroke::new(1.5, theme::TEXT_STRONG));
        }
        return ui.painter().extend(points.iter().filter_map(|&point| {
            Some(egui::Shape::circle_filled(view.visible(at(point))?, 4.0, theme::ACCENT))
        }));
    }

    // The point being dragged, which for a midpoint is the one that the drag has just made.
    let held_id = ui.scope_id().with("held road point");
    let mut held: Option<usize> = ui
        .data(|data| data.get_temp(held_id))
        .flatten()
        .filter(|_| ui.input(|input| input.pointer.primary_down()));
    let (mut label, was_held) = ("Reshape road", held.is_some());
    for slot in 0..2 * before.len() - 1 {
        let (index, is_midpoint) = (slot.div_ceil(2), slot % 2 == 1);
        let ends = [before[slot / 2], before[index]].map(at);
        let center = ends[0].midpoint(ends[1]);
        let has_room = !is_midpoint
            || ends[0].distance(ends[1]) * view.ground_scale_at(center) > SHORTEST_SPLIT;
        let Some(spot) = view.visible(center).filter(|_| has_room) else { continue };
        let name = if is_midpoint {
            format!("Add a point before point {}", index + 1)
        } else {
            format!("Road point {}", index + 1)
        };
        let response = ui.interact(
            Rect::from_center_size(spot, egui::Vec2::splat(16.0)),
            ui.scope_id().with(&name),
            Sense::CLICK | Sense::DRAG,
        );
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &name));
        let color = if response.hovered() || held == Some(index) && !is_midpoint {
            theme::TEXT_STRONG
        } else {
            theme::ACCENT
        };
        let (radius, fill) = if is_midpoint { (3.5, theme::SCRIM) } else { (5.0, color) };
        ui.painter().circle(
            spot,
            radius,
            fill,
            Stroke::new(1.5, if is_midpoint { color } else { theme::BACKDROP }),
        );
        let is_grabbed = response.drag_started_by(PointerButton::Primary) && !was_held;
        if is_midpoint && (is_grabbed || response.clicked()) {
            points.insert(
                index,
                before[index - 1].midpoint(before[index]).map(|part| rounded(part, 3)),
            );
        } else if !is_midpoint && response.secondary_clicked() && points.len() > 2 {
            points.remove(index);
            label = "Remove road point";
        }
        held = held.or(is_grabbed.then_some(index));
        response.on_hover_text(if is_midpoint {
            "Drag to add a point"
        } else {
            "Drag to move it; Ctrl snaps. Right-click removes it."
        });
    }
    if let Some((point, to)) = held
        .and_then(|index| points.get_mut(index))
        .zip(ui.pointer_hover_pos().and_then(|pointer| ground(cx, pointer)))
    {
        *point = to;
    }
    ui.data_mut(|data| {
        data.insert_temp(held_id, held);
    });
    if points != before {
        cx.edit(label, [set_points(&id, &points)]);
    }
}

pub fn inspect(ui: &mut Ui, cx: &mut Cx, _: &[String]) {
    ui.horizontal_wrapped(|ui| {
        limelight_api::placed::place_button(ui, cx, limelight_api::icons::ICON_ADD_ROAD, DRAWING)
    });
}
