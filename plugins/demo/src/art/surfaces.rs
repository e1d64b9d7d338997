use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::{chance, noise, ramp, stars};

const GOLD: Vec3 = vec3(0.85, 0.66, 0.3);

pub fn wood(uv: Vec2) -> Vec3 {
    let rings = (uv.y * 14.0 + 1.6 * noise(uv, vec2(2.0, 5.0), 2)).rem_euclid(1.0);
    let grain = 0.1 * noise(uv, vec2(5.0, 110.0), 2)
        - 0.13 * ramp(0.3, 0.95, rings) * ramp(1.0, 0.92, rings);
    Vec3::splat(0.85 + 0.1 * noise(uv, vec2(2.0, 7.0), 2)) + vec3(0.9, 1.0, 1.1) * grain
}

pub fn stone(uv: Vec2) -> Vec3 {
    Vec3::splat(
        0.86 + 0.08 * noise(uv, Vec2::splat(4.0), 3) + 0.04 * noise(uv, Vec2::splat(64.0), 2),
    )
}

/// Rings of light and dark marble round a compass rose, 14 m across.
pub fn floor(uv: Vec2) -> Vec3 {
    let (radius_m, turn) = ((uv - 0.5).length() * 14.0, (uv - 0.5).to_angle() / TAU + 1.0);
    let spiral = radius_m.ln() * 3.8;
    let lattice = vec2(turn * 24.0 + spiral, turn * 24.0 - spiral);
    let edge = (lattice * PI).map(f32::sin);
    let mut light = ramp(-1.0, 1.0, edge.x * edge.y * radius_m * 14.0);
    let mut tone = chance(lattice.floor().rem_euclid(Vec2::splat(24.0)), 0);
    if radius_m < 2.2 {
        let (point, aside) = ((turn * 12.0).round(), turn * 12.0 - (turn * 12.0).round());
        let length_m = if point % 2.0 == 0.0 { 2.15 } else { 1.5 };
        let inside = ramp(0.01, -0.01, aside.abs() * radius_m * 0.52 - 0.2 * (length_m - radius_m));
        (light, tone) = (inside * (0.55 + 0.45 * ramp(-0.01, 0.01, aside * radius_m)), 0.5);
    }
    light *= 1.0 - ramp(0.18, 0.17, (radius_m - 2.38).abs()) - ramp(5.49, 5.5, radius_m);
    let veins = ramp(0.07, 0.0, noise(uv + tone, Vec2::splat(14.0), 4).abs());
    let stone = vec3(0.17, 0.21, 0.23).lerp(vec3(0.74, 0.7, 0.62), light) * (0.92 + 0.12 * tone);
    let inlay = [2.2, 2.56, 5.5].map(|ring| ramp(0.03, 0.02, (radius_m - ring).abs()));
    stone.lerp(Vec3::splat(0.45), 0.22 * veins).lerp(GOLD, inlay.into_iter().sum())
}

pub fn vault(uv: Vec2) -> Vec3 {
    (vec3(0.16, 0.25, 0.42) * (1.0 + 0.2 * noise(uv, Vec2::splat(7.0), 2)))
        .lerp(GOLD * 1.15, stars(uv, 34.0, 0.85))
}

pub fn damask(uv: Vec2) -> Vec3 {
    let wave = (uv * TAU).map(f32::cos);
    let lattice = ramp(0.16, 0.08, (wave.x + wave.y).abs());
    Vec3::splat(0.78 + 0.2 * lattice + 0.16 * ramp(1.72, 1.8, (wave.x + wave.y).abs()))
}

/// Diamond panes, each of its own shade.
pub fn leading(uv: Vec2) -> Vec3 {
    let lattice = vec2(uv.x * 3.0 + uv.y * 2.0, uv.x * 3.0 - uv.y * 2.0);
    let (cell, from_lead) = (lattice.floor(), (lattice - lattice.round()).abs().min_element());
    let own = vec2((cell.x + cell.y).rem_euclid(6.0), (cell.x - cell.y).rem_euclid(4.0));
    Vec3::splat(ramp(0.03, 0.07, from_lead) * (0.7 + 0.3 * chance(own, 0)))
}

/// A band of stars between waves, to go round a glass.
pub fn etching(uv: Vec2) -> Vec3 {
    let wave = |height: f32, sign: f32| {
        ramp(0.014, 0.006, (uv.y - height - sign * 0.045 * (uv.x * 14.0 * TAU).sin()).abs())
    };
    let waves = [0.14, 0.86].map(|height| wave(height, 1.0).max(wave(height, -1.0)));
    let field = stars(vec2(uv.x * 7.0, (uv.y - 0.22) / 0.56), 3.0, 0.9)
        * f32::from((0.22..0.78).contains(&uv.y));
    Vec3::splat(field + waves[0] + waves[1])
}
