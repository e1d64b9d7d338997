//! The built-in twig's leaves, as pictures. They are pale, and take their colour from the material.

use std::f32::consts::PI;
use std::sync::LazyLock;

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use limelight_derive::Keyed;
use limelight_world::{Texture, srgb};

use crate::Foliage;

const SIDE: u32 = 128;

/// The colour and the normal map. The stalk is at the bottom.
pub fn maps(foliage: Foliage) -> [Keyed<Texture>; 2] {
    static MAPS: [LazyLock<[Keyed<Texture>; 2]>; 2] =
        [LazyLock::new(|| drawn(blade)), LazyLock::new(|| drawn(spray))];
    MAPS[foliage as usize].clone()
}

/// `paint` takes a point from -1 to 1 across and from 0 to 1 up, and gives its colour and its height.
fn drawn(paint: fn(Vec2) -> (Vec4, f32)) -> [Keyed<Texture>; 2] {
    let step = 1.0 / SIDE as f32;
    let point = |own: u32| {
        vec2(
            ((own % SIDE) as f32 + 0.5) * 2.0 * step - 1.0,
            1.0 - ((own / SIDE) as f32 + 0.5) * step,
        )
    };
    let normal = |at: Vec2| {
        let slope =
            |way: Vec2| (paint(at - way * step).1 - paint(at + way * step).1) / (2.0 * step);
        (vec3(slope(Vec2::X), slope(Vec2::Y) / 2.0, 1.0).normalize() * 0.5 + 0.5).extend(1.0)
    };
    let map = |texel: &dyn Fn(Vec2) -> Vec4| {
        Keyed::new(Texture::square(
            SIDE,
            (0..SIDE * SIDE).map(|own| srgb::bytes(texel(point(own)))).collect(),
        ))
    };
    [map(&|at| paint(at).0), map(&normal)]
}

fn blade(point: Vec2) -> (Vec4, f32) {
    let (across, along) = (point.x.abs(), ((point.y - 0.1) / 0.89).clamp(0.0, 1.0));
    let teeth = 1.0 - 0.1 * (along * 9.0).fract();
    let half_width = 0.95 * (PI * along.powf(0.75)).sin().max(0.0) * teeth;
    let stalk = if point.y < 0.5 { 0.045 } else { 0.0 };
    let midrib = (1.0 - across / 0.07).max(0.0);
    let rib = (1.0 - ((along * 7.0 - across * 1.6).rem_euclid(1.0) - 0.5).abs() * 7.0).max(0.0);
    // Veins are lighter, and let less through.
    let color = vec3(0.86, 0.88, 0.62).lerp(vec3(1.0, 1.0, 0.35), midrib.max(0.5 * rib));
    let alpha = 0.5 + (half_width.max(stalk) - across - 0.01) * 30.0;
    (color.extend(alpha), -0.03 * midrib - 0.012 * rib - 0.15 * across * across)
}

fn spray(point: Vec2) -> (Vec4, f32) {
    let across = point.x.abs();
    let root = point.y - 0.24 * across;
    let within =
        ((root * 13.0 + if point.x < 0.0 { 0.5 } else { 0.0 }).rem_euclid(1.0) - 0.5).abs();
    let length = 0.97 - 0.5 * root.max(0.0).powi(3);
    let needle = (0.36 * (1.0 - (across / length).powi(4)) - within) * 8.0;
    let is_on_shoot = (0.0..0.8).contains(&root);
    let alpha = if is_on_shoot { needle.max((0.07 - across) * 30.0) + 0.5 } else { 0.0 };
    let color = Vec3::new(0.7, 0.74, 0.5).lerp(vec3(1.0, 1.0, 0.55), across * point.y.sqrt());
    (color.extend(alpha), -0.05 * within * within)
}
