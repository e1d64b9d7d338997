//! The sample's pictures. Each is a function from a point, with y down, to an sRGB colour.

mod flame;
mod portrait;
mod surfaces;
mod titles;

use glam::{Vec2, Vec3, vec2};
use limelight_formats::image::{Pixels, encode_png};
use limelight_geometry::Random;

use crate::File;
pub use titles::{COLUMNS, TITLES};

pub const FILES: [File; 13] = [
    ("titles.png", titles::sheet),
    ("floor.png", || picture([1400; 2], surfaces::floor)),
    ("vault.png", || picture([1024; 2], surfaces::vault)),
    ("wood.png", || picture([512; 2], surfaces::wood)),
    ("stone.png", || picture([384; 2], surfaces::stone)),
    ("damask.png", || picture([128; 2], surfaces::damask)),
    ("leading.png", || picture([128; 2], surfaces::leading)),
    ("etching.png", || picture([1024, 256], surfaces::etching)),
    ("wax.png", || picture([4, 64], |uv| Vec3::splat((1.1 - 1.4 * uv.y).min(1.0)))),
    ("flame.png", || picture([768, 1536], flame::sheet)),
    ("sitter.png", || portrait::painting(portrait::by_day)),
    ("dreamer.png", || portrait::painting(portrait::by_night)),
    ("burn.png", || picture([384; 2], portrait::burn)),
];

fn picture([width, height]: [u32; 2], paint: impl Fn(Vec2) -> Vec3) -> Vec<u8> {
    let texel = |index: u32| {
        let uv = (vec2((index % width) as f32, (index / width) as f32) + 0.5)
            / vec2(width as f32, height as f32);
        paint(uv).to_array().map(|part| (part * 255.0 + 0.5) as u8)
    };
    let bytes: Vec<u8> = (0..width * height).flat_map(texel).collect();
    encode_png([width, height], Pixels::Rgb8(&bytes)).expect("a test opens every sample")
}

/// From 0 at the first bound to 1 at the second, which may be the lesser.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn chance(cell: Vec2, salt: u32) -> f32 {
    Random::numbered([cell.x as i32 as u32, cell.y as i32 as u32, salt]).between(0.0, 1.0) as f32
}

/// From about -1 to 1. With whole numbers of cells it repeats from 0 to 1.
fn noise(uv: Vec2, cells: Vec2, octaves: u32) -> f32 {
    let octave = |number: u32| {
        let cells = cells * (1 << number) as f32;
        let (cell, share) =
            ((uv * cells).floor(), (uv * cells).fract_gl().map(|own| ramp(0.0, 1.0, own)));
        let [a, b, c, d] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
            .map(|step| chance((cell + step).rem_euclid(cells), number));
        let sides = vec2(a, c).lerp(vec2(b, d), share.x);
        (sides.x + (sides.y - sides.x) * share.y - 0.5) * 1.4 * 0.55_f32.powi(number as i32)
    };
    (0..octaves).map(octave).sum()
}

/// One in some of a grid's cells, each of its own size.
fn stars(uv: Vec2, cells: f32, share: f32) -> f32 {
    let cell = (uv * cells).floor();
    let offset = ((uv * cells - cell - 0.3 - 0.4 * vec2(chance(cell, 1), chance(cell, 2)))
        / (0.07 + 0.23 * chance(cell, 3).powi(3)))
    .abs();
    f32::from(chance(cell, 4) < share) * ramp(1.15, 0.85, offset.x.powf(0.7) + offset.y.powf(0.7))
}
