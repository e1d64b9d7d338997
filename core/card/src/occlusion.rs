//! Ambient occlusion, from depth maps taken all round the branch, which respect its alpha.

use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, Vec3Swizzles};
use limelight_geometry::even_direction;
use limelight_trace::raster::Raster;
use limelight_world::Aabb;
use rayon::prelude::*;

use crate::subject::{Face, draw, page_from_square};

/// What is farther than this from the square's middle shades nothing.
const WIDEST_RADIUS: f32 = 2.5;
/// A point is lifted off its face by this many pixels, so that the face does not shade it.
const LIFT_PIXELS: f32 = 1.2;

pub struct Shadows {
    /// Each with the way to its light.
    maps: Vec<(Vec3, Affine3A, Raster)>,
    lift: f32,
}

impl Shadows {
    pub fn new(faces: &[Face], bounds: Aabb, count: u32, side: u32) -> Self {
        let within = Aabb {
            min: bounds.min.max(Vec2::NEG_ONE.extend(f32::MIN)),
            max: bounds.max.min(Vec2::ONE.extend(f32::MAX)),
        };
        let radius = (within.size().length() / 2.0).clamp(0.01, WIDEST_RADIUS);
        let map = |number: u32| {
            let light = even_direction(number, count);
            let page = page_from_square(Vec2::ZERO, radius, side)
                * Affine3A::from_quat(Quat::from_rotation_arc(light, Vec3::Z))
                * Affine3A::from_translation(-within.center());
            (light, page, draw(faces.iter().enumerate(), page, UVec2::splat(side)))
        };
        Self {
            maps: (0..count).into_par_iter().map(map).collect(),
            lift: LIFT_PIXELS * 2.0 * radius / side as f32,
        }
    }

    /// The share of an even sky's light that reaches one side of a face.
    pub fn openness(&self, point: Vec3, normal: Vec3) -> f32 {
        let (point, mut lit, mut all) = (point + normal * self.lift, 0.0, f32::MIN_POSITIVE);
        for (light, page, depths) in &self.maps {
            let weight = light.dot(normal);
            if weight > 0.0 {
                let place = page.transform_point3(point);
                all += weight;
                lit += if depths.depth(place.xy().as_uvec2()) <= place.z { weight } else { 0.0 };
            }
        }
        lit / all
    }
}
