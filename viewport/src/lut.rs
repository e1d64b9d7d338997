//! A colour lookup, as one cube on the GPU.

use glam::{UVec3, Vec3, uvec3};
use limelight_world::{Lut, LutTable};

use crate::Gpu;
use crate::resources::{halves, volume_texture};

/// The finest size in common use. Curves, and cubes with other domains, are resampled to it.
const SIDE: u32 = 65;

pub fn upload(gpu: &Gpu, lut: &Lut) -> wgpu::TextureView {
    let is_whole = |table: &&LutTable, power| {
        table.size >= 2 && Some(table.entries.len()) == (table.size as usize).checked_pow(power)
    };
    let curves = lut.curves.as_ref().filter(|table| is_whole(table, 1));
    let cube = lut.cube.as_ref().filter(|table| is_whole(table, 3));
    let plain_cube = cube.filter(|cube| curves.is_none() && cube.domain == [Vec3::ZERO, Vec3::ONE]);
    let side = plain_cube.map_or(SIDE, |cube| cube.size.min(2 * SIDE));
    let entry = |index: u32| {
        let input = uvec3(index % side, index / side % side, index / side / side).as_vec3()
            / (side - 1) as f32;
        let shaped = curves.map_or(input, |curves| through_curves(curves, input));
        halves(cube.map_or(shaped, |cube| through_cube(cube, shaped)).extend(1.0))
    };
    let view = volume_texture(gpu, side);
    gpu.write_rows(&view, 0, 0, &(0..side.pow(3)).map(entry).collect::<Vec<_>>());
    view
}

/// The entry below an input, and the share of the way to the next.
fn locate(table: &LutTable, input: Vec3) -> (UVec3, Vec3) {
    let [low, high] = table.domain;
    let place =
        ((input - low) / (high - low)).max(Vec3::ZERO).min(Vec3::ONE) * (table.size - 1) as f32;
    let below = place.as_uvec3().min(UVec3::splat(table.size - 2));
    (below, place - below.as_vec3())
}

fn through_curves(curves: &LutTable, input: Vec3) -> Vec3 {
    let (below, share) = locate(curves, input);
    let channel = |channel: usize| {
        let index = below[channel] as usize;
        curves.entries[index].lerp(curves.entries[index + 1], share[channel])[channel]
    };
    Vec3::from([0, 1, 2].map(channel))
}

fn through_cube(cube: &LutTable, input: Vec3) -> Vec3 {
    let (below, share) = locate(cube, input);
    let corner = |bits: u32| {
        let step = uvec3(bits & 1, bits >> 1 & 1, bits >> 2);
        let at = below + step;
        let weight = Vec3::select(step.cmpeq(UVec3::ONE), share, 1.0 - share).element_product();
        cube.entries[((at.z * cube.size + at.y) * cube.size + at.x) as usize] * weight
    };
    (0..8).map(corner).sum()
}
