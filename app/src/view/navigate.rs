//! Orbit, pan, zoom and fly.

use egui::{Key, PointerButton, Response, Ui, Vec2};
use glam::{Quat, Vec3, Vec3Swizzles};
use limelight_api::{Cx, Tool, View};
use limelight_world::{Camera, Ray};

const RADIANS_PER_POINT: f32 = 0.006;
/// Short of straight up or down, where "right" has no meaning.
const STEEPEST: f32 = 1.55;
const HIGHEST_ROOF_M: f32 = 2000.0;
const DISTANCES_M: std::ops::RangeInclusive<f32> = 0.1..=40_000.0;

/// The viewport's own camera. Moving while looking through a project's camera leaves it, from there.
pub fn own_camera<'a>(cx: &'a mut Cx) -> &'a mut Camera {
    cx.session.view_from(cx.camera());
    // The camera that was left is the one to key next, so it takes the place of any other.
    if let Some(id) =
        cx.session.look_through.as_ref().filter(|_| cx.session.selected_camera().is_some())
    {
        cx.session.selection.set([format!("cameras/{id}")]);
    }
    cx.session.look(None);
    &mut cx.session.camera
}

/// Goes to the selected camera, or else to the shots, or back to the free view.
pub fn toggle_look_through(cx: &mut Cx) {
    let (selected, current) = (cx.session.selected_camera(), cx.session.look_through.clone());
    let is_leaving = current.is_some() && (selected.is_none() || selected == current);
    cx.session.look(selected.filter(|_| !is_leaving));
    cx.session.follows_shots = !is_leaving && cx.session.look_through.is_none();
}

pub fn toggle_plan(cx: &mut Cx) {
    own_camera(cx).plan ^= true;
}

/// Turns the view steeply down, so that a place in a street is not hidden by its buildings.
pub fn look_down(cx: &mut Cx) {
    let camera = own_camera(cx);
    camera.eye = camera.target + Vec3::new(0.0, 1.0, 0.12) * camera.eye.distance(camera.target);
}

/// Backs away until the eye is over any roof that is above it.
pub fn leave_buildings(cx: &mut Cx) {
    let (camera, sky) = (cx.camera(), Vec3::Y * HIGHEST_ROOF_M);
    let down = Ray { origin: camera.eye + sky, direction: Vec3::NEG_Y };
    let roof = super::select::pick(cx, &cx.snapshot.registry.tools, down);
    if let Some((fall_m, _)) = roof.filter(|own| own.0 < HIGHEST_ROOF_M) {
        let back = camera.eye - camera.target;
        // As far again over the roof as it was over the ground.
        own_camera(cx).eye += back * (1.0 + (HIGHEST_ROOF_M - fall_m) / back.y.max(1.0));
    }
}

/// From a golfer's height, wide ground would be framed as a line on the horizon.
pub fn leave_the_ground(cx: &mut Cx, bounds: limelight_world::Aabb) {
    let (camera, size) = (own_camera(cx), bounds.size());
    let back = (camera.eye - camera.target).normalize_or(Vec3::Z);
    if back.y < 0.25 && size.x.max(size.z) > 6.0 * size.y {
        camera.eye = camera.target + back.with_y(0.6) * camera.eye.distance(camera.target);
    }
}

/// Where this frame's mouse and keys take the view, if anywhere.
pub fn moved(ui: &Ui, cx: &Cx, response: &Response, view: &View, tools: &[Tool]) -> Option<Camera> {
    let (held, scroll, pinch, seconds) = ui.input(|input| {
        (input.modifiers, input.smooth_scroll_delta, input.zoom_delta(), input.stable_dt.min(0.1))
    });
    // A key that is still held after a flight must not run its command.
    ui.input_mut(|input| {
        input.events.retain(|event| {
            !matches!(event, egui::Event::Key { key: Key::W | Key::S | Key::E, repeat: true, .. })
        })
    });
    let mut camera = view.camera;
    let orbiting = response.dragged_by(PointerButton::Middle)
        || held.alt && response.dragged_by(PointerButton::Primary);
    let flying =
        response.is_pointer_button_down_on() && ui.input(|input| input.pointer.secondary_down());
    let step = response.drag_delta();
    if (orbiting || flying) && view.camera.plan || orbiting && held.shift {
        pan(&mut camera, view, step);
    } else if orbiting && step != Vec2::ZERO {
        camera.eye = camera.target - turned(camera.target - camera.eye, step);
    } else if flying {
        let axis = |more, less| {
            ui.input(|input| f32::from(input.key_down(more)) - f32::from(input.key_down(less)))
        };
        let [right, _, forward] = view.camera.axes();
        let way = right * axis(Key::D, Key::A)
            + forward * axis(Key::W, Key::S)
            + Vec3::Y * axis(Key::E, Key::Q);
        if way != Vec3::ZERO || step != Vec2::ZERO {
            // Faster higher up, and a walk on the street.
            let ground_m = cx.snapshot.ground_m(camera.eye.xz().as_dvec2()) as f32;
            let speed =
                (4.0 + 1.2 * (camera.eye.y - ground_m).abs()) * if held.shift { 4.0 } else { 1.0 };
            let gaze = turned(camera.target - camera.eye, step * 0.6);
            camera.eye += way * speed * seconds;
            camera.target = camera.eye + gaze;
            ui.ctx().request_repaint();
        }
    } else if let Some(pointer) = ui
        .pointer_hover_pos()
        .filter(|_| response.contains_pointer() && (scroll != Vec2::ZERO || pinch != 1.0))
    {
        // A wheel with Shift, or a trackpad sideways, pans.
        pan(&mut camera, view, Vec2::X * scroll.x);
        let ray = view.ray(pointer);
        let on_ground = cx.snapshot.hit_ground(ray).map(|point| point.distance(ray.origin));
        let distance_m = view.camera.eye.distance(view.camera.target);
        let reach_m = super::select::pick(cx, tools, ray)
            .map(|(reach_m, _)| reach_m)
            .or(on_ground)
            .unwrap_or(distance_m);
        let reach_m = if view.camera.plan {
            on_ground.unwrap_or(reach_m)
        } else {
            reach_m.min(4.0 * distance_m)
        };
        zoom(&mut camera, ray.origin + ray.direction * reach_m, (-scroll.y / 300.0).exp() / pinch);
    }
    (camera != view.camera).then_some(camera)
}

/// A line of sight, turned by a drag.
fn turned(gaze: Vec3, step: Vec2) -> Vec3 {
    let pitch = (gaze.normalize_or(Vec3::NEG_Z).y.clamp(-1.0, 1.0).asin()
        - step.y * RADIANS_PER_POINT)
        .clamp(-STEEPEST, STEEPEST);
    let heading = Quat::from_rotation_y(-step.x * RADIANS_PER_POINT)
        * gaze.with_y(0.0).normalize_or(Vec3::NEG_Z);
    (heading * pitch.cos() + Vec3::Y * pitch.sin()) * gaze.length()
}

/// From above, the ground follows the pointer. From low down, the picture does.
fn pan(camera: &mut Camera, view: &View, step: Vec2) {
    let [right, up, forward] = camera.axes();
    let upward = if forward.y < -0.25 { up.with_y(0.0) / (forward.y * forward.y) } else { up };
    let shift = (upward * step.y - right * step.x) / view.scale_at(camera.target);
    (camera.eye, camera.target) = (camera.eye + shift, camera.target + shift);
}

/// Scales the view about a point, which therefore stays under the pointer.
fn zoom(camera: &mut Camera, about: Vec3, factor: f32) {
    let distance_m = camera.eye.distance(camera.target).max(*DISTANCES_M.start());
    let factor = (distance_m * factor).clamp(*DISTANCES_M.start(), *DISTANCES_M.end()) / distance_m;
    (camera.eye, camera.target) =
        (about.lerp(camera.eye, factor), about.lerp(camera.target, factor));
}
