//! The export frame's handles, and the way that each wall faces.

use egui::{Stroke, Ui};
use glam::{DVec2, Vec3, Vec3Swizzles};
use limelight_api::export::Frame;
use limelight_api::{Cx, Tool, View, theme};
use limelight_derive::Keyed;
use limelight_document::{Edit, Record};
use limelight_geometry::{Polygon, Segment, lift, plan_angle_deg, rounded, turn_deg};

use crate::model::FrameSettings;
use crate::shape::{Hollows, items};

/// The ticks on a wall's water side are this far apart on screen, and the second long.
const TICK_POINTS: [f32; 2] = [16.0, 8.0];
const MOST_TICKS: f64 = 200.0;

pub fn tools() -> [Tool; 2] {
    [
        Tool { overlay: frame, ..Tool::named("Export frame") },
        Tool { overlay: hollows, ..Tool::named("Ponds and walls") },
    ]
}

fn hollows(ui: &mut Ui, cx: &mut Cx, view: &View) {
    let Some(hollows) = cx.snapshot.channel::<Keyed<Hollows>>() else { return };
    for path in cx.session.selection.iter() {
        let outline = match path.split_once('/') {
            Some(("water", id)) => items::find_pond(cx.snapshot, id).map(|own| &own.outline),
            Some(("bunkers", id)) => items::find_bunker(cx.snapshot, id).map(|own| &own.outline),
            _ => None,
        };
        let edges = outline.into_iter().flat_map(|own| &own.polygons).flat_map(Polygon::edges);
        view.drape(ui.painter(), cx.snapshot, edges, Stroke::new(2.0, theme::ACCENT));
    }
    for (pond, wall) in
        hollows.ponds.iter().flat_map(|pond| pond.walls.iter().map(move |wall| (pond, wall)))
    {
        let (at, length_m) =
            (|point: DVec2| lift(point, pond.level_m).as_vec3(), wall.line.length());
        let scale = view.scale_at(at(wall.line.at(length_m / 2.0).0)).abs();
        let [step_m, tick_m] = TICK_POINTS.map(|points| f64::from(points / scale));
        let count = (length_m / step_m).min(MOST_TICKS) as u32;
        for tick in 0..count {
            let (point, index) =
                wall.line.at((f64::from(tick) + 0.5) / f64::from(count) * length_m);
            let tip = point + wall.line.segment(index).direction().perp() * tick_m;
            if cx
                .snapshot
                .terrain()
                .is_some_and(|own| view.camera.plan || !own.hides(view.camera.eye, at(tip)))
            {
                view.line(ui.painter(), [point, tip].map(at), Stroke::new(1.5, theme::ORANGE));
            }
        }
    }
}

fn frame(ui: &mut Ui, cx: &mut Cx, view: &View) {
    let Some(terrain) = cx.snapshot.terrain() else { return };
    let (own, is_selected) = (
        crate::frame::over(cx.document(), terrain.bounds),
        cx.session.selection.contains(FrameSettings::SECTION),
    );
    if !is_selected && cx.document().settings::<FrameSettings>() == FrameSettings::default() {
        return;
    }
    let (corners, color) =
        (own.corners(), if is_selected { theme::ACCENT } else { theme::SKY.gamma_multiply(0.6) });
    let sides = (0..4).map(|side| Segment(corners[side], corners[(side + 1) % 4]));
    view.drape(ui.painter(), cx.snapshot, sides, Stroke::new(1.5, color));
    if !is_selected {
        return;
    }
    let snaps = ui.input(|input| input.modifiers.command);
    let step = |value: f64, coarse: f64| {
        if snaps { (value / coarse).round() * coarse } else { rounded(value, 1) }
    };
    let mut drag = |point: DVec2, label: &str| {
        let place = cx.snapshot.on_ground(point);
        let pointer = view.handle(ui, place, label, theme::ACCENT)?;
        let ray = view.ray(pointer);
        Some(cx.snapshot.hit_ground(ray).or(ray.hit_plane(place, Vec3::Y))?.xz().as_dvec2())
    };
    let mut new = own;
    if let Some(to) = drag(own.center, "Move the frame") {
        new.center = to.map(|part| step(part, 10.0));
    }
    if let Some(to) = drag(corners[0].midpoint(corners[1]), "Turn the frame") {
        new.angle_deg = step(turn_deg(90.0, plan_angle_deg(to - own.center)), 15.0);
    }
    for (corner, name) in
        corners.into_iter().zip(["top left", "top right", "bottom right", "bottom left"])
    {
        if let Some(to) = drag(corner, &format!("Size the frame from its {name}")) {
            new.side_m = step(to.distance(own.center) * std::f64::consts::SQRT_2, 50.0)
                .clamp(1.0, 200_000.0);
        }
    }
    if new != own {
        let Frame { center, side_m, angle_deg, .. } = new;
        let settings =
            FrameSettings { side: side_m, x: Some(center.x), z: Some(center.y), angle_deg };
        cx.edit("Change the export frame", [Edit::set(FrameSettings::SECTION, settings)]);
    }
}
