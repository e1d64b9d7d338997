//! A drag of the gizmo, from the pointer's travel to edits.

use egui::Pos2;
use glam::{Affine3A, Quat, Vec3};
use limelight_api::pose::{self, Pose};
use limelight_api::{Cx, View, references};
use limelight_document::Edit;

use super::gizmo::{Gizmo, Grip, Mode, Settings};
use super::points::Points;

/// Seen more nearly edge-on than this sine, a small drag on a plane would throw the thing away.
const FLATTEST_VIEW: f32 = 0.08;
/// The same for a ring, which is then turned by dragging across it.
const FLATTEST_RING: f32 = 0.25;
const POINTS_PER_DOUBLING: f32 = 90.0;

pub struct Transform {
    pub gizmo: Gizmo,
    pub grip: Grip,
    /// Each thing as it was when the drag began, and the point of it that a move takes.
    things: Vec<(Pose, &'static str)>,
    /// Selected points of their paths, which then move in their place.
    points: Option<Points>,
    last: Pos2,
    /// So far: metres along the gizmo's axes; or in `x`, radians or doublings.
    travel: Vec3,
    /// What the drag has done, in words.
    pub reading: String,
}

impl Transform {
    /// What is locked stays, and a child of a selected thing only goes along with it.
    pub fn begin(
        cx: &Cx,
        gizmo: Gizmo,
        grip: Grip,
        pointer: Pos2,
        field_of: impl Fn(&str) -> &'static str,
    ) -> Self {
        let selected: Vec<String> = cx.session.selection.iter().map(String::from).collect();
        let poses: Vec<Pose> = selected
            .iter()
            .filter_map(|path| Pose::of(cx.now(), path))
            .filter(|pose| !pose.is_locked())
            .collect();
        let carried = references::children(cx.snapshot, poses.iter().map(|pose| pose.path.clone()));
        let things = poses
            .into_iter()
            .filter(|pose| !carried.contains(&pose.path))
            .map(|pose| (field_of(&pose.path), pose));
        Self {
            gizmo,
            grip,
            things: things.map(|(field, pose)| (pose, field)).collect(),
            points: Points::selected(cx),
            last: pointer,
            travel: Vec3::ZERO,
            reading: String::new(),
        }
    }

    /// Shift is fine, and Ctrl snaps.
    pub fn follow(
        &mut self,
        cx: &mut Cx,
        view: &View,
        pointer: Pos2,
        settings: Settings,
        held: egui::Modifiers,
    ) {
        let Some(step) = self.step(view, pointer).filter(|_| pointer != self.last) else { return };
        (self.last, self.travel) =
            (pointer, self.travel + step * if held.shift { 0.1 } else { 1.0 });
        let Gizmo { mode, pivot, axes } = self.gizmo;
        let snap_step =
            (settings.snaps != held.command).then_some(settings.steps[mode as usize] as f32);
        let snapped = |value: f32| snap_step.map_or(value, |step| (value / step).round() * step);
        let about_pivot = |change: Affine3A| {
            Affine3A::from_translation(pivot) * change * Affine3A::from_translation(-pivot)
        };
        let things = self.things.iter();
        let (change, edits): (_, Vec<Edit>) = match (mode, self.grip) {
            (Mode::Move, _) => {
                // Along the world's axes it lands on the grid; along its own it moves by whole steps.
                let start = if axes == Quat::IDENTITY { pivot } else { Vec3::ZERO };
                let moved = Vec3::select(
                    self.travel.abs().cmpgt(Vec3::splat(1e-4)),
                    (start + self.travel).map(snapped) - start,
                    Vec3::ZERO,
                );
                self.reading = format!("{:.2} m", moved.length());
                (
                    Affine3A::from_translation(axes * moved),
                    things
                        .filter_map(|(pose, field)| {
                            pose.moved(field, over_ground(cx, pose, field, axes * moved, self.grip))
                        })
                        .collect(),
                )
            }
            (Mode::Rotate, grip) => {
                let (angle_deg, index) = (
                    snapped(self.travel.x.to_degrees()),
                    if let Grip::Axis(index) = grip { index } else { 1 },
                );
                let turn = Quat::from_axis_angle(self.gizmo.axis(index), angle_deg.to_radians());
                self.reading = format!("{angle_deg:.1}°");
                (
                    about_pivot(Affine3A::from_quat(turn)),
                    things.flat_map(|(pose, _)| pose.turned(pivot, turn)).collect(),
                )
            }
            (Mode::Scale, grip) => {
                let factor = (1.0 + snapped(self.travel.x.exp2() - 1.0)).max(0.01);
                let factors = if let Grip::Axis(index) = grip {
                    Vec3::ONE + Vec3::AXES[index] * (factor - 1.0)
                } else {
                    Vec3::splat(factor)
                };
                self.reading = format!("× {factor:.2}");
                (
                    about_pivot(Affine3A::from_scale(factors)),
                    things.flat_map(|(pose, _)| pose.scaled(pivot, axes, factors)).collect(),
                )
            }
        };
        if let Some(points) = &self.points {
            let what = limelight_api::counted(points.count(), "path point");
            return cx.edit(format!("{mode:?} {what}"), points.changed(change));
        }
        let label = match &self.things[..] {
            [(pose, _)] => format!("{mode:?} {}", pose.path.split('/').nth(1).unwrap_or_default()),
            many => format!("{mode:?} {} things", many.len()),
        };
        let document = cx.document();
        cx.edit(label, edits.into_iter().flat_map(|edit| pose::by_axis(document, edit)));
    }

    /// What the pointer's latest movement adds to the travel.
    fn step(&self, view: &View, pointer: Pos2) -> Option<Vec3> {
        let (Gizmo { mode, pivot, axes }, [from, to]) =
            (self.gizmo, [self.last, pointer].map(|at| view.ray(at)));
        let toward_eye = self.gizmo.toward_eye(view);
        let along_screen = |way: Vec3| {
            let line =
                view.project(pivot + way * self.gizmo.radius_m(view))? - view.project(pivot)?;
            Some((pointer - self.last).dot(line.normalized()))
        };
        Some(match (mode, self.grip) {
            (Mode::Move, Grip::Axis(index)) => {
                let axis = self.gizmo.axis(index);
                Vec3::AXES[index]
                    * (to.nearest_on_line(pivot, axis)? - from.nearest_on_line(pivot, axis)?)
            }
            (Mode::Move, Grip::Hub) => {
                let normal = if toward_eye.y.abs() > FLATTEST_VIEW {
                    Vec3::Y
                } else {
                    view.camera.axes()[2]
                };
                axes.inverse()
                    * (to.hit_plane(pivot, normal)? - from.hit_plane(pivot, normal)?)
                        .reject_from_normalized(normal)
            }
            (Mode::Rotate, Grip::Axis(index))
                if self.gizmo.axis(index).dot(toward_eye).abs() > FLATTEST_RING =>
            {
                let axis = self.gizmo.axis(index);
                let (from, to) =
                    (from.hit_plane(pivot, axis)? - pivot, to.hit_plane(pivot, axis)? - pivot);
                Vec3::X * from.cross(to).dot(axis).atan2(from.dot(to))
            }
            (Mode::Rotate, Grip::Axis(index)) => {
                let radius = self.gizmo.radius_m(view) * view.scale_at(pivot);
                Vec3::X * along_screen(self.gizmo.axis(index).cross(toward_eye))? / radius
            }
            (Mode::Scale, Grip::Axis(index)) => {
                Vec3::X * along_screen(self.gizmo.axis(index))? / POINTS_PER_DOUBLING
            }
            (_, Grip::Hub) => {
                Vec3::X * (pointer - self.last).dot(egui::vec2(1.0, -1.0)) / POINTS_PER_DOUBLING
            }
        })
    }
}

/// A level step keeps a thing's height above the terrain, and only an arrow takes it under that. A
/// camera keeps its height in the world.
fn over_ground(cx: &Cx, pose: &Pose, field: &str, step: Vec3, grip: Grip) -> Vec3 {
    let Some(from) = pose.point(field).filter(|_| !pose.path.starts_with("cameras/")) else {
        return step;
    };
    let [before_m, after_m] = [from, from + step]
        .map(|point| cx.snapshot.ground_m(glam::dvec2(point.x.into(), point.z.into())) as f32);
    if step.y.abs() < 1e-4 {
        step + Vec3::Y * (after_m - before_m)
    } else if grip == Grip::Hub && cx.snapshot.terrain().is_some() {
        step.with_y(step.y.max(after_m - from.y.max(before_m)))
    } else {
        step
    }
}
