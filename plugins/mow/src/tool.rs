use egui::Stroke;
use glam::{Vec3, Vec3Swizzles};
use limelight_api::{Cx, Marker, Tool, View, theme};
use limelight_derive::Keyed;
use limelight_document::Edit;
use limelight_geometry::{lift, plan_angle_deg, plan_direction, rounded, turn_deg};
use limelight_world::Ray;
use limelight_world::course::Course;

use crate::direction::Piece;
use crate::items::{offset_deg, pieces};

/// The handle's length on screen.
const HANDLE_POINTS: f32 = 80.0;
/// A piece's arrow is drawn once the piece is this long on screen.
const ARROW_FROM_POINTS: f32 = 16.0;

pub fn tool() -> Tool {
    Tool { markers, pick, overlay, ..Tool::named("Mow directions") }
}

/// The active one comes first.
pub fn selected<'a>(cx: &Cx<'a>) -> Vec<&'a Piece> {
    let all = pieces(cx.snapshot);
    cx.session
        .selection
        .iter()
        .filter_map(|path| all.iter().find(|piece| path.strip_prefix("mow/") == Some(&piece.id)))
        .collect()
}

/// Gives every selected piece that offset.
pub fn turn(cx: &mut Cx, offset_deg: f64) {
    let edits: Vec<_> = selected(cx)
        .iter()
        .map(|piece| Edit::set(format!("{}/offset_deg", piece.path()), offset_deg))
        .collect();
    cx.edit("Turn mow lines", edits);
}

/// They have no size; they are there so that a box can select pieces.
fn markers(cx: &Cx, _: &View) -> Vec<Marker> {
    let marker = |piece: &Piece| Marker {
        moves: None,
        ..Marker::new(piece.path(), lift(piece.inside, 0.0).as_vec3(), theme::TEXT, 0.0)
    };
    pieces(cx.snapshot).iter().map(marker).collect()
}

fn pick(cx: &Cx, ray: Ray) -> Option<(f32, String)> {
    let (course, ground) =
        (cx.snapshot.channel::<Keyed<Course>>()?, ray.hit_plane(Vec3::ZERO, Vec3::Y)?);
    let outline = course.outline_at(ground.xz().as_dvec2())?;
    let piece =
        pieces(cx.snapshot).iter().find(|piece| course.outlines[piece.outline].id == outline.id)?;
    // A little nearer than the outline under it.
    Some((ground.distance(ray.origin) * 0.999, piece.path()))
}

fn overlay(ui: &mut egui::Ui, cx: &mut Cx, view: &View) {
    let Some(course) = cx.snapshot.channel::<Keyed<Course>>() else { return };
    let (painter, snapshot) = (ui.painter().clone(), cx.snapshot);
    let toward = |piece: &Piece, angle_deg: f64, metres: f32| {
        lift(piece.inside + plan_direction(angle_deg) * f64::from(metres), 0.0).as_vec3()
    };
    for piece in pieces(snapshot) {
        let (offset, center) = (offset_deg(snapshot, piece), lift(piece.inside, 0.0).as_vec3());
        let length_points = view.scale_at(center) * piece.rectangle.length as f32;
        if view.visible(center).is_some() && length_points > ARROW_FROM_POINTS {
            let (angle, half_m) = (
                piece.turned(offset.unwrap_or(0.0)),
                (length_points * 0.3).min(16.0) / view.scale_at(center),
            );
            let stroke = Stroke::new(
                1.5,
                if offset.is_some() {
                    theme::ACCENT
                } else {
                    theme::TEXT_STRONG.gamma_multiply(0.8)
                },
            );
            for (turn, share) in [(180.0, 1.0), (35.0, 0.55), (-35.0, 0.55)] {
                view.line(
                    &painter,
                    [toward(piece, angle, half_m), toward(piece, angle + turn, half_m * share)],
                    stroke,
                );
            }
        }
    }
    let selected = selected(cx);
    for polygon in selected.iter().flat_map(|piece| &course.outlines[piece.outline].polygons) {
        view.outline(&painter, polygon, 0.0, Stroke::new(2.0, theme::ACCENT));
    }

    let Some(&piece) = selected.first() else { return };
    let (center, offset) =
        (lift(piece.inside, 0.0).as_vec3(), offset_deg(snapshot, piece).unwrap_or(0.0));
    let rim = |offset_deg: f64| {
        toward(piece, piece.turned(offset_deg), HANDLE_POINTS / view.scale_at(center))
    };
    let guide = Stroke::new(1.0, theme::TEXT_STRONG);
    (-18..18).for_each(|step| {
        view.line(&painter, [step, step + 1].map(|step| rim(f64::from(step) * 5.0)), guide)
    });
    view.line(&painter, [center, rim(0.0)], guide);
    view.line(&painter, [center, rim(offset)], Stroke::new(2.5, theme::ACCENT));
    let pointer = view.handle(ui, rim(offset), "Turn mow lines", theme::ACCENT);
    if let Some(ground) =
        pointer.and_then(|pointer| view.ray(pointer).hit_plane(Vec3::ZERO, Vec3::Y))
    {
        let wanted =
            turn_deg(piece.default_deg, plan_angle_deg(ground.xz().as_dvec2() - piece.inside))
                .clamp(-90.0, 90.0);
        let step = ui.input(|input| {
            if input.modifiers.command {
                15.0
            } else if input.modifiers.shift {
                0.1
            } else {
                1.0
            }
        });
        turn(cx, rounded((wanted / step).round() * step, 1));
    }
}
