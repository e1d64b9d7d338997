use glam::{Vec3, Vec4};
use limelight_derive::Keyed;

use crate::{Aabb, Material};

/// One surface round many balls. At a share `u` of the way to the edge of its sphere of influence,
/// a ball adds `(1 - u²)³` to a field, and the surface is where the sum is the threshold.
#[derive(Clone, Debug, PartialEq)]
pub struct Metaballs {
    /// Each one's centre, and the radius that it has when it is alone.
    pub balls: Keyed<Vec<Vec4>>,
    /// A sphere of influence is this many times as wide. It is over 1.
    pub reach: f32,
    pub material: Keyed<Material>,
    pub casts_shadow: bool,
}

impl Metaballs {
    pub fn threshold(&self) -> f32 {
        (1.0 - self.reach.powi(-2)).powi(3)
    }

    pub fn field_at(&self, point: Vec3) -> f32 {
        let share =
            |ball: &Vec4| ball.truncate().distance_squared(point) / (ball.w * self.reach).powi(2);
        self.balls.iter().map(|ball| (1.0 - share(ball)).max(0.0).powi(3)).sum()
    }

    pub fn bounds(&self) -> Aabb {
        let spheres =
            self.balls.iter().map(|ball| Aabb::around(ball.truncate(), ball.w * self.reach));
        spheres.fold(Aabb::default(), Aabb::union)
    }
}
