use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// A sample lights what is this far through a wall in full, and nothing beyond the second.
/// The first covers the planes' rounding. `baked.wgsl` has the same numbers.
const FADE_M: [f32; 2] = [0.02, 0.08];

/// Up to four planes round a sample, beyond which its light is not used. Each is a normal that points
/// away from the sample, in 127ths, and a distance from the cell's centre, in 127ths of 2 m.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Walls(pub [[i8; 4]; 4]);

impl Walls {
    /// From the points that a sample sees, relative to its cell's centre, each with the normal there
    /// that points away. The plane that hides the most of the sample's reach is taken first.
    pub(super) fn enclosing(seen: &mut Vec<(Vec3, Vec3)>) -> Self {
        let mut walls = Self::default();
        let depth =
            |(point, normal): &(Vec3, Vec3)| normal.abs().element_sum() - normal.dot(*point);
        seen.retain(|own| own.0.abs().max_element() < 1.05 && depth(own) > FADE_M[1]);
        for slot in 0..4 {
            let Some(&(point, normal)) = seen.iter().max_by(|a, b| depth(a).total_cmp(&depth(b)))
            else {
                break;
            };
            let plane = normal.extend(normal.dot(point) / 2.0) * 127.0;
            walls.0[slot] = plane.round().to_array().map(|part| part as i8);
            seen.retain(|(other, turn)| {
                normal.dot(*other - point) < -FADE_M[0]
                    || normal.dot(*turn) < 0.5 && normal.dot(*other - point) < FADE_M[0]
            });
        }
        walls
    }

    /// From 1 for an offset from the cell's centre that no wall hides, down to 0. With it comes the
    /// sum of the normals of the walls that it is beyond.
    pub fn openness(&self, offset: Vec3) -> (f32, Vec3) {
        let (mut deepest, mut inward) = (0_f32, Vec3::ZERO);
        for plane in self.0.map(|plane| glam::Vec4::from(plane.map(f32::from)) / 127.0) {
            let through = plane.truncate().dot(offset) - 2.0 * plane.w;
            deepest = deepest.max(through);
            inward += plane.truncate() * f32::from(through > FADE_M[0]);
        }
        (((FADE_M[1] - deepest) / (FADE_M[1] - FADE_M[0])).clamp(0.0, 1.0), inward)
    }
}
