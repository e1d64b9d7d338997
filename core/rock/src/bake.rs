//! Bakes a fine level onto the UVs of a coarser one, by a ray along the normal from each texel.

use glam::{Mat3A, Vec3A, Vec4, vec2};
use limelight_world::{Mesh, Texture, srgb};
use rayon::prelude::*;
use serde::Serialize;

use crate::cube::Spot;
use crate::{Coat, Lattice, occlusion};

const MOST_STEPS: usize = 8;
/// As shares of the rock's length: how near a ray must come to the surface, and its longest step.
const NEAR_ENOUGH: f32 = 1e-4;
const LONGEST_STEP: f32 = 0.05;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Baking {
    pub side: u32,
    pub source_level: u32,
    pub game_level: u32,
}

pub struct Maps {
    pub diffuse: Texture,
    /// In the game level's MikkTSpace, with green up.
    pub normal: Texture,
    /// Grey.
    pub occlusion: Texture,
    /// The game level, with the tangents that it was baked against.
    pub mesh: Mesh,
}

impl Maps {
    /// The lattice must be at the source level, or a finer one.
    pub fn bake(finest: &Lattice, coat: &Coat, baking: Baking) -> Self {
        let coarsened =
            (!finest.is_at(baking.source_level)).then(|| finest.coarsened(baking.source_level));
        let source = coarsened.as_ref().unwrap_or(finest);
        let (game, shaded) =
            (source.coarsened(baking.game_level), source.coarsened(baking.source_level + 1));
        let (mesh, openness) =
            rayon::join(|| game.mesh_for_maps(), || occlusion::openness(&shaded));
        let coat = coat.reduced_for(baking.side);
        let painter = coat.painter(source.center);
        let tangents: Vec<Vec4> =
            mesh.vertices.iter().map(|own| own.tangent().unwrap_or(Vec4::X)).collect();

        let side = baking.side as usize;
        let [mut diffuse, mut normal, mut occlusion] = [(); 3].map(|()| vec![[0; 4]; side * side]);
        let rows = (
            diffuse.par_chunks_mut(side),
            normal.par_chunks_mut(side),
            occlusion.par_chunks_mut(side),
        );
        rows.into_par_iter().enumerate().for_each(|(row, (diffuse, normal, occlusion))| {
            for column in 0..side {
                let spot = Spot::at_uv((vec2(column as f32, row as f32) + 0.5) / side as f32);
                let (mut origin, mut up, mut tangent) = (Vec3A::ZERO, Vec3A::ZERO, Vec4::ZERO);
                for (index, weight) in corners(&game, spot) {
                    origin += game.positions[index] * weight;
                    up += game.normals[index] * weight;
                    tangent += tangents[index] * weight;
                }
                let (point, hit) = cast(source, origin, up.normalize());
                let found = source.grid.blend(hit, |own| source.normals[own]).normalize_or(up);
                // MikkTSpace leaves the interpolated frame skewed, so it is inverted as it is.
                let right = Vec3A::from_vec4(tangent);
                let frame = Mat3A::from_cols(right, up.cross(right) * tangent.w.signum(), up);
                let local = (frame.inverse() * found).normalize_or(Vec3A::Z);
                normal[column] = srgb::bytes((local * 0.5 + 0.5).extend(1.0));
                let exposure = source.grid.blend(hit, |own| source.samples[own].exposure);
                diffuse[column] = painter.color(point, found, exposure);
                occlusion[column] = srgb::bytes(
                    Vec3A::splat(shaded.grid.blend(hit, |own| openness[own])).extend(1.0),
                );
            }
        });
        let [diffuse, normal, occlusion] =
            [diffuse, normal, occlusion].map(|own| Texture::square(baking.side, own));
        Self { diffuse, normal, occlusion, mesh }
    }
}

/// Of the triangle at a spot, with their weights.
fn corners(lattice: &Lattice, spot: Spot) -> [(usize, f32); 3] {
    let (a, share) = lattice.grid.cell(spot);
    let [b, c, d] = [a + 1, a + lattice.grid.cells + 1, a + lattice.grid.cells + 2];
    let [x, y] = share.to_array();
    match lattice.falls(a) {
        true if x > y => [(a, 1.0 - x), (b, x - y), (d, y)],
        true => [(a, 1.0 - y), (c, y - x), (d, x)],
        false if x + y < 1.0 => [(a, 1.0 - x - y), (b, x), (c, y)],
        false => [(d, x + y - 1.0), (b, 1.0 - y), (c, 1.0 - x)],
    }
}

/// Where a line meets the surface, near its origin. A point's height over the surface takes one
/// lookup, so the secant method needs no tree of triangles.
fn cast(lattice: &Lattice, origin: Vec3A, direction: Vec3A) -> (Vec3A, Spot) {
    let (start, way) = ((origin - lattice.center) / lattice.stretch, direction / lattice.stretch);
    let height = |along: f32| {
        let point = start + way * along;
        let spot = Spot::toward(point);
        (point.length() - lattice.grid.blend(spot, |own| lattice.samples[own].radius), spot)
    };
    let least_slope = 0.2 * way.length();
    let (mut along, mut slope, (mut gap, mut spot)) =
        (0.0, way.dot(start.normalize()), height(0.0));
    for _ in 0..MOST_STEPS {
        let step = (-gap / slope.max(least_slope)).clamp(-LONGEST_STEP, LONGEST_STEP);
        if step.abs() < NEAR_ENOUGH {
            break;
        }
        let before = gap;
        along += step;
        (gap, spot) = height(along);
        slope = (gap - before) / step;
    }
    (origin + direction * along, spot)
}
