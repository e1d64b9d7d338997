//! The cube that is projected on the sphere, and the UV layout that all levels share.

use glam::{Vec2, Vec3A, vec2};

/// Cells near a face's edge would come out small, so they are spread by a quadratic with this
/// slope in the middle.
const SPREAD: f32 = 1.375;
/// Round each island, as a share of the map's side.
const PADDING: f32 = 1.0 / 128.0;
const ISLANDS: Vec2 = vec2(3.0, 2.0);

/// Each face's way out, to the right and down, as seen from outside.
const FACES: [[Vec3A; 3]; 6] = [
    [Vec3A::X, Vec3A::NEG_Z, Vec3A::NEG_Y],
    [Vec3A::NEG_X, Vec3A::Z, Vec3A::NEG_Y],
    [Vec3A::Y, Vec3A::X, Vec3A::Z],
    [Vec3A::NEG_Y, Vec3A::X, Vec3A::NEG_Z],
    [Vec3A::Z, Vec3A::X, Vec3A::NEG_Y],
    [Vec3A::NEG_Z, Vec3A::NEG_X, Vec3A::NEG_Y],
];

/// A place on the cube.
#[derive(Clone, Copy)]
pub struct Spot {
    pub face: usize,
    /// From 0 to 1, from the face's top left.
    pub share: Vec2,
}

impl Spot {
    /// The vector may have any length.
    #[inline]
    pub fn toward(vector: Vec3A) -> Self {
        let axis = vector.abs().max_position();
        let face = 2 * axis + usize::from(vector[axis] < 0.0);
        let [_, right, down] = FACES[face];
        let flat = vec2(vector.dot(right), vector.dot(down)) / vector[axis].abs();
        Self { face, share: flat * (SPREAD - (SPREAD - 1.0) * flat.abs()) * 0.5 + 0.5 }
    }

    /// A texel in the padding gets its island's nearest edge.
    #[inline]
    pub fn at_uv(uv: Vec2) -> Self {
        let island = (uv * ISLANDS).as_uvec2();
        let share = (uv - island.as_vec2() / ISLANDS - PADDING) / (1.0 / ISLANDS - 2.0 * PADDING);
        Self { face: (island.y * 3 + island.x) as usize, share: share.clamp(Vec2::ZERO, Vec2::ONE) }
    }

    pub fn uv(self) -> Vec2 {
        let island = vec2((self.face % 3) as f32, (self.face / 3) as f32);
        island / ISLANDS + PADDING + self.share * (1.0 / ISLANDS - 2.0 * PADDING)
    }

    /// Faces that meet give exactly the same vector along their edge.
    #[inline]
    pub fn direction(self) -> Vec3A {
        let unspread = |own: f32| {
            let root = (SPREAD * SPREAD - 4.0 * (SPREAD - 1.0) * own.abs()).sqrt();
            ((SPREAD - root) / (2.0 * (SPREAD - 1.0))).copysign(own)
        };
        let ([out, right, down], flat) = (FACES[self.face], (self.share * 2.0 - 1.0).map(unspread));
        (out + right * flat.x + down * flat.y + 0.0).normalize()
    }
}
