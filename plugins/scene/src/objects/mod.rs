//! What stands in the scene: instances of assets, props and lights.

pub mod commands;
pub mod draw;
mod footprint;
pub mod hierarchy;
pub mod inspect;
pub mod instance;
pub mod light;
pub mod prop;
mod references;
pub mod solids;
mod subjects;
pub mod tool;
pub mod zones;

use glam::{Affine3A, DVec3, Vec3};
use limelight_api::pose;

pub fn single(vector: [f64; 3]) -> Vec3 {
    DVec3::from(vector).as_vec3()
}

/// Without the noise of single precision.
pub fn tidy(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(|part| limelight_geometry::rounded(part.into(), 4))
}

pub fn transform(position: [f64; 3], rotation_deg: [f64; 3], scale: [f64; 3]) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        single(scale),
        pose::rotation(single(rotation_deg)),
        single(position),
    )
}

/// The position, angles and scale that come nearest a matrix.
pub fn split(matrix: Affine3A) -> [[f64; 3]; 3] {
    let (scale, rotation, position) = matrix.to_scale_rotation_translation();
    let angles = if rotation.is_finite() {
        pose::angles_near(rotation.normalize(), Vec3::ZERO)
    } else {
        Vec3::ZERO
    };
    [position, angles, scale].map(tidy)
}
