//! Culling by the planes of a projection (Gribb and Hartmann, 2001).

use glam::{Mat4, Vec3, Vec4};
use limelight_world::Aabb;

pub struct Frustum {
    /// The four sides. In perspective they meet at the eye, and so shut out what is behind it too.
    planes: [Vec4; 4],
    origin: Vec3,
}

impl Frustum {
    pub fn new(clip_from_relative: Mat4, origin: Vec3) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_relative.row(row));
        Self { planes: [w + x, w - x, w + y, w - y], origin }
    }

    pub fn may_see(&self, bounds: Aabb) -> bool {
        let reaches = |plane: &Vec4| {
            let farthest = Vec3::select(plane.truncate().cmpgt(Vec3::ZERO), bounds.max, bounds.min);
            plane.dot((farthest - self.origin).extend(1.0)) >= 0.0
        };
        !bounds.is_empty() && self.planes.iter().all(reaches)
    }
}
