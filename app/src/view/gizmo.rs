//! The move gizmo, and the compass.

use egui::{Align2, Painter, Pos2, Shape, Stroke, Vec2};
use glam::Vec3;
use limelight_api::{View, theme};
use limelight_world::Ray;

const LENGTH: f32 = 64.0;
/// Inside this a drag is free; outside, it takes the nearest arrow within the second.
const HUB: f32 = 13.0;
const GRAB: f32 = 7.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Constraint {
    Axis(usize),
    /// By its normal.
    Plane(Vec3),
}

impl Constraint {
    /// Level, unless that is seen so nearly edge-on that a small drag would throw the thing away.
    pub fn free(view: &View, pivot: Vec3) -> Self {
        let is_steep =
            view.camera.plan || (view.camera.eye - pivot).normalize_or_zero().y.abs() > 0.08;
        Self::Plane(if is_steep { Vec3::Y } else { view.camera.axes()[2] })
    }

    pub fn meet(self, ray: Ray, pivot: Vec3) -> Option<Vec3> {
        match self {
            Self::Axis(axis) => {
                Some(pivot + Vec3::AXES[axis] * ray.nearest_on_line(pivot, Vec3::AXES[axis])?)
            }
            Self::Plane(normal) => ray.hit_plane(pivot, normal),
        }
    }

    pub fn confine(self, step: Vec3) -> Vec3 {
        match self {
            Self::Axis(axis) => step * Vec3::AXES[axis],
            Self::Plane(normal) => step.reject_from_normalized(normal),
        }
    }
}

/// Each arrow that is not seen end-on: its axis, its base and its tip.
fn arrows(view: &View, pivot: Vec3) -> impl Iterator<Item = (usize, Pos2, Pos2)> {
    (0..3).filter_map(move |axis| {
        let (center, tip) = (
            view.project(pivot)?,
            view.project(pivot + Vec3::AXES[axis] * LENGTH / view.scale_at(pivot))?,
        );
        (center.distance(tip) > HUB + 8.0)
            .then(|| (axis, center + (tip - center).normalized() * HUB, tip))
    })
}

pub fn hit(view: &View, pivot: Vec3, pointer: Pos2) -> Option<Constraint> {
    if view.project(pivot)?.distance(pointer) < HUB {
        return Some(Constraint::free(view, pivot));
    }
    let distance = |base: Pos2, tip: Pos2| {
        base.lerp(
            tip,
            ((pointer - base).dot(tip - base) / (tip - base).length_sq()).clamp(0.0, 1.1),
        )
        .distance(pointer)
    };
    let near = arrows(view, pivot)
        .map(|(axis, base, tip)| (axis, distance(base, tip)))
        .filter(|&(_, distance)| distance < GRAB);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(axis, _)| Constraint::Axis(axis))
}

pub fn draw(painter: &Painter, view: &View, pivot: Vec3, active: Option<Constraint>) {
    for (axis, base, tip) in arrows(view, pivot) {
        let color = if active == Some(Constraint::Axis(axis)) {
            theme::TEXT_STRONG
        } else {
            theme::AXES[axis]
        };
        let along = (tip - base).normalized();
        painter.line_segment([base, tip], Stroke::new(4.5, theme::SCRIM));
        painter.line_segment([base, tip], Stroke::new(2.5, color));
        let head = vec![
            tip + along * 8.0,
            tip - along * 4.0 + along.rot90() * 5.5,
            tip - along * 4.0 - along.rot90() * 5.5,
        ];
        painter.add(Shape::convex_polygon(head, color, Stroke::new(1.0, theme::SCRIM)));
    }
    let width = if matches!(active, Some(Constraint::Plane(_))) { 2.5 } else { 1.0 };
    painter.extend(
        view.project(pivot).map(|center| {
            Shape::circle_stroke(center, HUB, Stroke::new(width, theme::TEXT_STRONG))
        }),
    );
}

pub fn compass(painter: &Painter, view: &View) {
    let (center, right) = (view.rect.right_top() + egui::vec2(-28.0, 28.0), view.camera.axes()[0]);
    let north = Vec2::new(-right.z, -right.x);
    painter.circle_filled(center, 19.0, theme::SCRIM);
    let needle = vec![
        center + north * 18.0,
        center + north * 9.0 + north.rot90() * 4.5,
        center + north * 9.0 - north.rot90() * 4.5,
    ];
    painter.add(Shape::convex_polygon(needle, theme::ACCENT, Stroke::NONE));
    painter.text(center, Align2::CENTER_CENTER, "N", theme::bold(11.0), theme::TEXT);
}
