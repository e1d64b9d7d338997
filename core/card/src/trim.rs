//! A convex outline with few corners round what shows, so that few clear pixels are drawn.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

pub const SQUARE: [Vec2; 4] = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
const DIRECTIONS: u32 = 72;
/// Of the square's 4. A corner that saves less is not worth its triangle.
const LEAST_SAVING: f32 = 0.01;

pub fn area(ring: &[Vec2]) -> f32 {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b)).sum::<f32>() / 2.0
}

/// What is no farther along `normal` than `reach`.
fn cut(ring: &[Vec2], normal: Vec2, reach: f32) -> Vec<Vec2> {
    let mut kept = Vec::new();
    for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let [near, far] = [from, to].map(|own| own.dot(normal) - reach);
        kept.extend((near <= 0.0).then_some(from));
        kept.extend((near * far < 0.0).then(|| from.lerp(to, near / (near - far))));
    }
    kept
}

/// Cuts off whichever corner saves the most, for as long as it may. With nothing to go round, it is the square.
pub fn outline(alphas: &[u8], side: u32, most_corners: usize) -> Vec<Vec2> {
    let texel = 2.0 / side as f32;
    let ends = alphas.chunks(side as usize).enumerate().flat_map(|(row, own)| {
        let columns = [own.iter().position(|&own| own > 0), own.iter().rposition(|&own| own > 0)];
        columns
            .into_iter()
            .flatten()
            .map(move |column| (vec2(column as f32, row as f32) + 0.5) * texel - 1.0)
    });
    let ends: Vec<Vec2> = ends.map(|own| vec2(own.x, -own.y)).collect();
    let mut ring = SQUARE.to_vec();
    if ends.is_empty() {
        return ring;
    }
    // A texel farther, for what filtering spreads.
    let reach =
        |normal: Vec2| ends.iter().map(|own| own.dot(normal)).fold(f32::MIN, f32::max) + texel;
    for normal in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        ring = cut(&ring, normal, reach(normal));
    }
    let normals = (0..DIRECTIONS).map(|own| Vec2::from_angle(own as f32 / DIRECTIONS as f32 * TAU));
    let lines: Vec<_> = normals.map(|own| (own, reach(own))).collect();
    loop {
        let options = lines.iter().map(|&(normal, reach)| cut(&ring, normal, reach));
        let best = options
            .filter(|own| own.len() <= most_corners)
            .min_by(|a, b| area(a).total_cmp(&area(b)));
        match best.filter(|own| area(own) < area(&ring) - LEAST_SAVING) {
            Some(smaller) => ring = smaller,
            None => return ring,
        }
    }
}
