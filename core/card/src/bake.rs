//! From a branch's pieces to a card's four maps.

use glam::{Affine3A, Mat3, UVec2, Vec2, Vec3, Vec4, uvec2, vec2};
use limelight_derive::Keyed;
use limelight_trace::raster::shares;
use limelight_world::mips::{CUTOFF_STEPS, Reading};
use limelight_world::{Material, Mesh, Slot, Texture, Vertex, Wrap, srgb};
use rayon::prelude::*;
use serde::Serialize;

use crate::dilate::dilated;
use crate::occlusion::Shadows;
use crate::subject::{Face, Piece, draw, page_from_square};
use crate::trim;

/// Where alpha cuts a card.
pub const CUTOFF: f32 = 0.5;
/// Rows of texels that are drawn together, which bounds the memory that supersampling takes.
const BAND: u32 = 16;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Quality {
    pub side: u32,
    /// Each way, in each texel.
    pub samples: u32,
    /// From which ambient light comes.
    pub directions: u32,
    /// The most that its outline has.
    pub corners: u32,
}

impl Quality {
    /// Quick enough to follow a drag.
    pub fn draft(side: u32) -> Self {
        Self { side, samples: 2, directions: 12, corners: 8 }
    }
}

/// Only the diffuse map has alpha.
#[derive(Serialize)]
pub struct Card {
    pub diffuse: Keyed<Texture>,
    /// With green up.
    pub normal: Keyed<Texture>,
    /// Specular, roughness and subsurface.
    pub srs: Keyed<Texture>,
    pub occlusion: Keyed<Texture>,
    /// Convex and counter-clockwise, round all that shows.
    pub outline: Vec<Vec2>,
    /// The share of the square that is solid.
    pub coverage: f32,
}

impl Default for Card {
    fn default() -> Self {
        Self::bake(&[], Quality::draft(1))
    }
}

impl Card {
    pub fn bake(pieces: &[Piece], quality: Quality) -> Self {
        let (Quality { side, samples, .. }, faces) = (quality, Face::all(pieces));
        let shadows = Shadows::new(
            &faces,
            Piece::bounds(pieces),
            quality.directions,
            (side / 2).clamp(64, 512),
        );
        let page = page_from_square(Vec2::ZERO, 1.0, side * samples);
        let band = |number: u32| {
            let top = number * BAND;
            let page = Affine3A::from_translation(Vec3::NEG_Y * (top * samples) as f32) * page;
            texels(&faces, &shadows, page, uvec2(side, BAND.min(side - top)), samples)
        };
        let all: Vec<_> = (0..side.div_ceil(BAND)).into_par_iter().flat_map_iter(band).collect();
        let alphas: Vec<u8> = all.iter().map(|own| own[0][3]).collect();
        let map = |channel: usize, blank: [u8; 4]| {
            let mut texels = dilated(all.iter().map(|own| own[channel]).collect(), side, blank);
            if channel == 0 {
                texels.iter_mut().zip(&alphas).for_each(|(texel, &alpha)| texel[3] = alpha);
            }
            Keyed::new(Texture::square(side, texels))
        };
        let ((diffuse, normal), (srs, occlusion)) = rayon::join(
            || (map(0, [0, 0, 0, 255]), map(1, [128, 128, 255, 255])),
            || (map(2, [0, 255, 0, 255]), map(3, [255; 4])),
        );
        let solid = alphas.iter().filter(|&&own| f32::from(own) >= CUTOFF * 255.0).count();
        let outline = trim::outline(&alphas, side, quality.corners as usize);
        Self {
            diffuse,
            normal,
            srs,
            occlusion,
            outline,
            coverage: solid as f32 / alphas.len() as f32,
        }
    }

    /// Every level of the diffuse map, each as much solid as the first.
    pub fn diffuse_levels(&self) -> Vec<Vec<[u8; 4]>> {
        let reading = Reading { srgb: true, mask: false, cutoff: (CUTOFF * CUTOFF_STEPS) as u8 };
        let smaller = self.diffuse.smaller_levels(reading).map(|level| level.bytes(true));
        [self.diffuse.bytes().to_vec()].into_iter().chain(smaller).collect()
    }

    /// The share of the square that is inside the outline.
    pub fn outline_share(&self) -> f32 {
        trim::area(&self.outline) / 4.0
    }

    /// It faces +Z. The square is a metre high, and stands on the origin.
    pub fn mesh(&self) -> Mesh {
        flat_mesh(&self.outline)
    }

    pub fn material(&self) -> Material {
        let mut material = Material {
            color: Vec3::ONE,
            roughness: 0.7,
            cutoff: CUTOFF,
            double_sided: true,
            wrap: [Wrap::Clamp; 2],
            ..Material::default()
        };
        for (slot, map) in [
            (Slot::Color, &self.diffuse),
            (Slot::Normal, &self.normal),
            (Slot::Occlusion, &self.occlusion),
        ] {
            material.maps[slot as usize] = Some(map.clone());
        }
        material
    }
}

pub(crate) fn flat_mesh(outline: &[Vec2]) -> Mesh {
    let vertex = |point: &Vec2| {
        let place = (*point + Vec2::Y).extend(0.0) / 2.0;
        let mut vertex = Vertex::new(place, Vec3::Z, *point * vec2(0.5, -0.5) + 0.5);
        vertex.set_tangent(Vec4::X + Vec4::W);
        vertex
    };
    let indices = (2..outline.len() as u32).flat_map(|own| [0, own - 1, own]).collect();
    Mesh { vertices: outline.iter().map(vertex).collect(), indices }
}

/// Of a band, in each of the four maps, with their coverage as alpha.
fn texels(
    faces: &[Face],
    shadows: &Shadows,
    page: Affine3A,
    size: UVec2,
    samples: u32,
) -> Vec<[[u8; 4]; 4]> {
    let [top, bottom] =
        [0, size.y * samples].map(|row| page.inverse().transform_point3(Vec3::Y * row as f32).y);
    let crosses = |(_, face): &(usize, &Face)| {
        face.corners.iter().any(|own| own.y <= top)
            && face.corners.iter().any(|own| own.y >= bottom)
    };
    let raster = draw(faces.iter().enumerate().filter(crosses), page, size * samples);
    // Neighbours mostly show the same face.
    let mut last = (usize::MAX, [Vec3::ZERO; 3], [Mat3::IDENTITY; 2], Vec3::Z);
    let texel = |index: u32| {
        let first = uvec2(index % size.x, index / size.x) * samples;
        let ([mut color, mut normal, mut srs], mut openness, mut count) =
            ([Vec3::ZERO; 3], 0.0, 0.0);
        for number in 0..samples * samples {
            let pixel = first + uvec2(number % samples, number / samples);
            let Some(seen) = raster.at(pixel) else { continue };
            let face = &faces[seen];
            if last.0 != seen {
                last = (
                    seen,
                    face.corners.map(|own| page.transform_point3(own)),
                    face.matrices(),
                    face.facing(),
                );
            }
            let weights = shares(last.1, pixel);
            let surface = face.surface(weights, last.2);
            if count == 0.0 {
                openness = shadows.openness(face.point(weights), last.3);
            }
            (color, normal, srs) =
                (color + surface.color, normal + surface.normal, srs + surface.srs);
            count += 1.0;
        }
        if count == 0.0 {
            return [[0; 4]; 4];
        }
        let normal = normal.normalize_or(Vec3::Z) * 0.5 + 0.5;
        [(color / count).map(srgb::from_linear), normal, srs / count, Vec3::splat(openness)]
            .map(|own| srgb::bytes(own.extend(count / (samples * samples) as f32)))
    };
    (0..size.element_product()).map(texel).collect()
}
