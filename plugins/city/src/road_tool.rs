//! Drawing a road click by click, and reshaping the selected one by its handles.

use egui::Ui;
use glam::{DVec2, Vec3Swizzles};
use limelight_api::{Cx, Outline, Placing, View};
use limelight_derive::Keyed;
use limelight_document::{Edit, Record};
use limelight_geometry::rounded;
use limelight_world::city::City;
use serde_json::json;

use crate::model::RoadOverride;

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
    let Some((id, points)) = selected(cx) else { return };
    let snap = |point| snapped(cx, &id, point);
    let outline = Outline {
        snapshot: cx.snapshot,
        noun: "road",
        points: &points,
        is_closed: false,
        snap: &snap,
    };
    if cx.session.is_placing(DRAWING) {
        outline.preview(ui, view);
    } else if let Some((label, points)) = outline.handles(ui, view) {
        cx.edit(label, [set_points(&id, &points)]);
    }
}

pub fn inspect(ui: &mut Ui, cx: &mut Cx, _: &[String]) {
    ui.horizontal_wrapped(|ui| {
        limelight_api::placed::place_button(ui, cx, limelight_api::icons::ICON_ADD_ROAD, DRAWING)
    });
}
