//! Capture volumes, their samples, and the file that keeps them.

mod codec;
pub mod file;
mod lattice;
mod sample;
mod volume;
mod wall;

use glam::{IVec3, Vec3, ivec3};
use limelight_world::Aabb;

pub use codec::Packed;
pub(crate) use lattice::Lattice;
pub use sample::{Face, Octants, Sample};
pub use volume::{State, Volume, refill};
pub use wall::Walls;

/// Samples along a volume's side, and its length in metres.
pub const SIDE: i32 = 16;
pub const SAMPLES: usize = (SIDE * SIDE * SIDE) as usize;
/// The same for the copy of it that is seen from afar.
pub const COARSE_SIDE: i32 = 4;

/// The volume at some multiples of [`SIDE`] from the origin.
pub fn bounds_of(volume: IVec3) -> Aabb {
    Aabb { min: (volume * SIDE).as_vec3(), max: ((volume + 1) * SIDE).as_vec3() }
}

pub fn volume_at(point: Vec3) -> IVec3 {
    (point / SIDE as f32).floor().as_ivec3()
}

/// X changes fastest, then Z, then Y.
pub fn index_of(cell: IVec3, side: i32) -> usize {
    ((cell.y * side + cell.z) * side + cell.x) as usize
}

pub fn cell_of(index: usize, side: i32) -> IVec3 {
    let index = index as i32;
    ivec3(index % side, index / (side * side), index / side % side)
}

/// The corners of a unit cube, each with its weight at a point inside.
pub fn trilinear(point: Vec3) -> impl Iterator<Item = (IVec3, f32)> {
    let corners = (0..8).map(|index| cell_of(index, 2));
    let weighed =
        corners.map(move |own| (own, (1.0 - own.as_vec3() - point).abs().element_product()));
    weighed.filter(|(_, weight)| *weight > 0.0)
}
