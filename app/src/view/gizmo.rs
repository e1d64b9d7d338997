//! The move, rotate and scale gizmos: how they look, and which part is under the pointer.

use std::f32::consts::TAU;

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2};
use glam::{Quat, Vec3};
use limelight_api::{View, theme};

const LENGTH: f32 = 64.0;
/// Inside this a drag is free; outside, it takes the nearest arrow or ring within the second.
const HUB: f32 = 13.0;
const GRAB: f32 = 7.0;
const RING_STEPS: usize = 48;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub mode: Mode,
    /// Along the thing's own axes, rather than the world's.
    pub local: bool,
    /// Ctrl does the opposite while it is held.
    pub snaps: bool,
    /// By mode: metres, degrees, and a share of the size.
    pub steps: [f64; 3],
}

impl Default for Settings {
    fn default() -> Self {
        Self { mode: Mode::Move, local: false, snaps: false, steps: [1.0, 15.0, 0.1] }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Grip {
    Axis(usize),
    Hub,
}

#[derive(Clone, Copy)]
pub struct Gizmo {
    pub mode: Mode,
    pub pivot: Vec3,
    pub axes: Quat,
}

impl Gizmo {
    pub fn axis(&self, index: usize) -> Vec3 {
        self.axes * Vec3::AXES[index]
    }

    pub fn toward_eye(&self, view: &View) -> Vec3 {
        if view.camera.plan { Vec3::Y } else { (view.camera.eye - self.pivot).normalize_or_zero() }
    }

    /// Its size in the world, where it always looks the same on screen.
    pub fn radius_m(&self, view: &View) -> f32 {
        LENGTH / view.scale_at(self.pivot)
    }

    /// The lines on screen that stand for an axis: an arrow, unless it is seen end-on, or the near
    /// half of a ring.
    fn lines(&self, view: &View, index: usize) -> Vec<[Pos2; 2]> {
        let at = |way: Vec3| view.project(self.pivot + way * self.radius_m(view));
        if self.mode != Mode::Rotate {
            let ends = at(Vec3::ZERO)
                .zip(at(self.axis(index)))
                .filter(|(center, tip)| center.distance(*tip) > HUB + 8.0);
            return ends
                .map(|(center, tip)| [center + (tip - center).normalized() * HUB, tip])
                .into_iter()
                .collect();
        }
        let toward_eye = self.toward_eye(view);
        let way = |step: usize| {
            Quat::from_axis_angle(self.axis(index), step as f32 / RING_STEPS as f32 * TAU)
                * self.axis((index + 1) % 3)
        };
        let near = (0..RING_STEPS).filter(|&step| way(step).dot(toward_eye) > -0.25);
        near.filter_map(|step| Some([at(way(step))?, at(way(step + 1))?])).collect()
    }

    pub fn hit(&self, view: &View, pointer: Pos2) -> Option<Grip> {
        if self.mode != Mode::Rotate && view.project(self.pivot)?.distance(pointer) < HUB {
            return Some(Grip::Hub);
        }
        let distance = |[from, to]: [Pos2; 2]| {
            from.lerp(
                to,
                ((pointer - from).dot(to - from) / (to - from).length_sq().max(1e-6))
                    .clamp(0.0, 1.1),
            )
            .distance(pointer)
        };
        let all = (0..3).flat_map(|index| {
            self.lines(view, index).into_iter().map(move |line| (index, distance(line)))
        });
        all.filter(|&(_, distance)| distance < GRAB)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| Grip::Axis(index))
    }

    pub fn draw(&self, painter: &Painter, view: &View, active: Option<Grip>) {
        for index in 0..3 {
            let color = if active == Some(Grip::Axis(index)) {
                theme::TEXT_STRONG
            } else {
                theme::AXES[index]
            };
            let lines = self.lines(view, index);
            for stroke in [Stroke::new(4.5, theme::SCRIM), Stroke::new(2.5, color)] {
                painter.extend(lines.iter().map(|&line| Shape::line_segment(line, stroke)));
            }
            painter.extend(lines.first().and_then(|&line| self.head(line, color)));
        }
        let radius = if self.mode == Mode::Rotate { 2.0 } else { HUB };
        let stroke =
            Stroke::new(if active == Some(Grip::Hub) { 2.5 } else { 1.0 }, theme::TEXT_STRONG);
        painter.extend(
            view.project(self.pivot).map(|center| Shape::circle_stroke(center, radius, stroke)),
        );
    }

    fn head(&self, [base, tip]: [Pos2; 2], color: Color32) -> Option<Shape> {
        let along = (tip - base).normalized();
        match self.mode {
            Mode::Move => {
                let corners = vec![
                    tip + along * 8.0,
                    tip - along * 4.0 + along.rot90() * 5.5,
                    tip - along * 4.0 - along.rot90() * 5.5,
                ];
                Some(Shape::convex_polygon(corners, color, Stroke::new(1.0, theme::SCRIM)))
            }
            Mode::Scale => {
                Some(Shape::rect_filled(Rect::from_center_size(tip, Vec2::splat(10.0)), 2, color))
            }
            Mode::Rotate => None,
        }
    }
}
