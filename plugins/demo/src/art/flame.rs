//! Sixty-four frames of a candle: sixteen in which it catches, and a loop.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};

use super::ramp;

pub fn sheet(uv: Vec2) -> Vec3 {
    let (cell, within) = ((uv * 8.0).floor(), (uv * 8.0).fract());
    let frame = cell.y * 8.0 + cell.x;
    let (phase, grown) = ((frame - 16.0) / 48.0 * TAU, ramp(0.0, 16.0, frame));
    let height = 0.74
        * grown.powf(0.8)
        * (1.0 + 0.07 * (3.0 * phase).sin() + 0.04 * (7.0 * phase + 1.0).sin());
    let up = (0.92 - within.y) / height.max(1e-3);
    if !(0.0..1.0).contains(&up) {
        return Vec3::ZERO;
    }
    let sway = up * up * (0.07 * (phase - 2.0 * up).sin() + 0.035 * (4.0 * phase - 4.0 * up).sin());
    let width = 0.43 * grown.sqrt() * up.sqrt() * (1.0 - up).powf(0.8);
    let out = (within.x - 0.5 - sway).abs() / width.max(1e-4);
    let body = ramp(1.1, 0.55, out) * ramp(1.0, 0.75, up);
    let hollow = ramp(0.1, 0.42, up + 0.16 * out * out);
    let fire = vec3(1.0, 0.52, 0.14)
        .lerp(vec3(1.0, 0.86, 0.56), ramp(0.9, 0.2, out) * ramp(0.95, 0.55, up));
    vec3(0.08, 0.11, 0.3).lerp(fire, hollow) * body
}
