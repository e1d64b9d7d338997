//! The sample's pictures. Each is a function from a point, with y down, to an sRGB colour.

mod flame;
mod portrait;
mod surfaces;
mod titles;

use glam::{IVec2, Vec2, Vec3, vec2};
use limelight_formats::image::{Pixels, encode_png};

use crate::File;
pub use titles::{COLUMNS, TITLES};

pub const FILES: [File; 13] = [
    ("titles.png", titles::sheet),
    ("floor.png", || picture([1200; 2], surfaces::floor)),
    ("vault.png", || picture([1024; 2], surfaces::vault)),
    ("wood.png", || picture([512; 2], surfaces::wood)),
    ("stone.png", || picture([384; 2], surfaces::stone)),
    ("damask.png", || picture([128; 2], surfaces::damask)),
    ("leading.png", || picture([128; 2], surfaces::leading)),
    ("etching.png", || picture([1024, 256], surfaces::etching)),
    ("wax.png", || picture([4, 64], |uv| Vec3::splat((1.15 - 0.8 * uv.y).min(1.0)))),
    ("flame.png", || picture([512, 1024], flame::sheet)),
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

fn hash(cell: IVec2, salt: u32) -> f32 {
    let mixed = (cell.x as u32).wrapping_mul(0x9E37_79B1)
        ^ (cell.y as u32).wrapping_mul(0x85EB_CA77)
        ^ salt.wrapping_mul(0xC2B2_AE3D);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x2C1B_3C6D);
    ((mixed ^ (mixed >> 13)).wrapping_mul(0x297A_2D39) >> 8) as f32 / (1 << 24) as f32
}

fn chance(cell: Vec2, salt: u32) -> f32 {
    hash(cell.as_ivec2(), salt + 7)
}

/// From about -1 to 1, for a point that is not negative. With whole numbers of cells it repeats from 0 to 1.
fn noise(uv: Vec2, mut cells: Vec2, octaves: u32) -> f32 {
    let (mut sum, mut strength) = (0.0, 1.4);
    for salt in 1..=octaves {
        let (place, period) = (uv * cells, cells.as_ivec2());
        let (cell, within) = (place.as_ivec2(), place - place.as_ivec2().as_vec2());
        let (share, low, high) =
            (within * within * (3.0 - 2.0 * within), cell % period, (cell + 1) % period);
        let row = |y| vec2(hash(low.with_y(y), salt), hash(high.with_y(y), salt));
        let sides = row(low.y).lerp(row(high.y), share.y);
        sum += (sides.x + (sides.y - sides.x) * share.x - 0.5) * strength;
        (cells, strength) = (cells * 2.0, strength * 0.55);
    }
    sum
}

/// One in some of a grid's cells, each of its own size.
fn stars(uv: Vec2, cells: f32, share: f32) -> f32 {
    let cell = (uv * cells).floor();
    let offset = ((uv * cells - cell - 0.3 - 0.4 * vec2(chance(cell, 1), chance(cell, 2)))
        / (0.07 + 0.23 * chance(cell, 3).powi(3)))
    .abs();
    f32::from(chance(cell, 4) < share) * ramp(1.15, 0.85, offset.x.powf(0.7) + offset.y.powf(0.7))
}
