//! Small pictures of rocks, drawn on the processor.

use glam::{Mat3, UVec2, Vec2, Vec3, Vec4, uvec2, vec3};
use limelight_trace::raster::{Raster, shares};
use limelight_world::{Texels, Texture, srgb};
use rayon::prelude::*;

use crate::{Coat, Form, Lattice};

/// Each way, in each pixel.
const SAMPLES: u32 = 2;
/// Toward the sun, from the camera's point of view.
const SUN: Vec3 = vec3(-0.62, 0.64, 0.45);

/// A square, clear round the rock, with straight alpha.
pub fn portrait(form: &Form, coat: &Coat, side: u32) -> Texture {
    let level = (512 / side.max(1)).checked_ilog2().unwrap_or(0);
    let (mesh, fine) = (Lattice::new(form, level).sketch(coat), (side * SAMPLES) as f32);
    let (turn, center) =
        (Mat3::from_rotation_x(0.42) * Mat3::from_rotation_y(0.5), mesh.bounds().center());
    let on_page = |own: Vec3| (turn * (own - center) * vec3(0.82, -0.82, 1.0) + 0.5) * fine;
    let triangles: Vec<_> = mesh.triangles().map(|own| own.map(on_page)).collect();
    let mut raster = Raster::new(UVec2::splat(side * SAMPLES));
    for (number, &corners) in triangles.iter().enumerate() {
        raster.draw(number, corners, [Vec2::ZERO, Vec2::MAX], f32::MAX);
    }
    let light = |pixel: UVec2| {
        let number = raster.at(pixel)?;
        let (weights, mut color, mut normal) =
            (shares(triangles[number], pixel), Vec3::ZERO, Vec3::ZERO);
        for corner in 0..3 {
            let vertex = &mesh.vertices[mesh.indices[3 * number + corner] as usize];
            color += srgb::color_to_linear(vertex.srgb) * weights[corner];
            normal += vertex.normal() * weights[corner];
        }
        let sun = (turn * normal).normalize_or_zero().dot(SUN).max(0.0);
        Some(
            (color * (vec3(1.7, 1.6, 1.45) * sun + vec3(0.2, 0.22, 0.27) * (1.3 + normal.y)))
                .extend(1.0),
        )
    };
    let texel = |index: u32| {
        let first = uvec2(index % side, index / side) * SAMPLES;
        let steps = (0..SAMPLES * SAMPLES).map(|own| uvec2(own % SAMPLES, own / SAMPLES));
        let sum: Vec4 = steps.filter_map(|step| light(first + step)).sum();
        let color = (sum.truncate() / sum.w.max(1.0)).map(srgb::from_linear);
        srgb::bytes(color.extend(sum.w / (SAMPLES * SAMPLES) as f32))
    };
    Texture::square(side, (0..side * side).map(texel).collect())
}

/// Portraits in rows, from the top left.
pub fn sheet(forms: &[Form], coat: &Coat, columns: u32, side: u32) -> Texture {
    let portraits: Vec<_> = forms.par_iter().map(|form| portrait(form, coat, side)).collect();
    let size = uvec2(columns, (forms.len() as u32).div_ceil(columns)) * side;
    let texel = |index: u32| {
        let pixel = uvec2(index % size.x, index / size.x);
        let own = portraits.get((pixel / side).dot(uvec2(1, columns)) as usize);
        own.map_or([0; 4], |own| own.bytes()[(pixel % side).dot(uvec2(1, side)) as usize])
    };
    Texture {
        size: size.into(),
        texels: Texels::Bytes((0..size.element_product()).map(texel).collect()),
    }
}
