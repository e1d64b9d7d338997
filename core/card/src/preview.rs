//! A card, lit on the processor, with the light that comes through its leaves.

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4, vec2, vec3};
use limelight_world::{Texture, Wrap, srgb};
use serde::Serialize;

use crate::{Card, Piece, Quality};

const SUN: Vec3 = vec3(1.7, 1.62, 1.45);
const SKY: Vec3 = vec3(0.42, 0.47, 0.55);
/// How much of the sun comes through where the subsurface is 1.
const TRANSMISSION: f32 = 2.0;

#[derive(Clone, Copy, Serialize)]
pub struct Stand {
    /// About the vertical.
    pub turn_deg: f32,
    /// From 0 beside the camera to 180 behind the card.
    pub light_deg: f32,
}

/// A square with straight alpha.
pub fn lit_card(card: &Card, Stand { turn_deg, light_deg }: Stand, side: u32) -> Texture {
    let turn = Mat3::from_rotation_y(turn_deg.to_radians());
    let light = Mat3::from_rotation_y(-light_deg.to_radians()) * vec3(0.0, 0.45, 0.89);
    let (width, half) = (turn.x_axis.x, (light + Vec3::Z).normalize_or(Vec3::Y));
    let shade = |page: Vec2| {
        let uv = vec2((page.x - 0.5) / width + 0.5, page.y);
        if !(0.0..=1.0).contains(&uv.x) {
            return Vec4::ZERO;
        }
        let [diffuse, normal, srs, open] =
            [&card.diffuse, &card.normal, &card.srs, &card.occlusion]
                .map(|own| own.blended(uv, [Wrap::Clamp; 2]));
        let normal = turn * (normal.truncate() * 2.0 - 1.0).normalize_or(Vec3::Z) * width.signum();
        let (facing, color) = (normal.dot(light), diffuse.truncate().map(srgb::to_linear));
        let through = (-facing).max(0.0) * (srs.z * TRANSMISSION).min(1.0);
        let exponent = 2.0 / srs.y.max(0.2).powi(4);
        let glint = 0.01
            * srs.x
            * (exponent + 8.0)
            * normal.dot(half).max(0.0).powf(exponent)
            * facing.max(0.0);
        let sunlit = color * (facing.max(0.0) + through * vec3(1.25, 1.2, 0.5)) + glint;
        ((sunlit * SUN * (0.5 + 0.5 * open.x) + color * SKY * open.x) * diffuse.w).extend(diffuse.w)
    };
    let texel = |index: u32| {
        let corner = vec2((index % side) as f32, (index / side) as f32);
        let steps = [vec2(0.25, 0.25), vec2(0.75, 0.25), vec2(0.25, 0.75), vec2(0.75, 0.75)];
        let sum: Vec4 = steps.into_iter().map(|step| shade((corner + step) / side as f32)).sum();
        srgb::bytes((sum.truncate() / sum.w.max(1e-6)).map(srgb::from_linear).extend(sum.w / 4.0))
    };
    Texture::square(side, (0..side * side).map(texel).collect())
}

/// What the card was baked from, turned and lit in the same way.
pub fn lit_source(pieces: &[Piece], stand: Stand, side: u32) -> Texture {
    let turn = Affine3A::from_rotation_y(stand.turn_deg.to_radians());
    let turned: Vec<_> = pieces.iter().map(|own| own.placed(turn)).collect();
    let card = Card::bake(&turned, Quality { directions: 24, ..Quality::draft(side) });
    lit_card(&card, Stand { turn_deg: 0.0, ..stand }, side)
}
