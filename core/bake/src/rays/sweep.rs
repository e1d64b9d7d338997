//! Traces a bundle along one direction.
//!
//! The bundle's box is swept through the tree as one thick ray, so 64 rays pay for one traversal.
//! With the direction fixed, a triangle's barycentric coordinates and its distance (Möller and
//! Trumbore, 1997) are linear in the ray's origin. Their ranges over the box reject eight triangles
//! at once, and each that is left costs a ray nine multiplications.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, f32x16, u32x16};
use glam::Vec3;

use super::bundle::{Bundle, RAYS};
use super::lanes::{Vectors, take_lane};
use super::soup::{LEAF, Leaf, Node, Soup};

pub const MISS: u32 = u32::MAX;
/// Triangles overlap by this share, so that no ray slips between two.
const OVERLAP: f32 = 2e-5;
/// Seven children wait at each level of the deepest tree.
const STACK: usize = 128;

#[repr(C, align(64))]
pub struct Hits {
    pub distances_m: [f32; RAYS],
    /// Twice the triangle's number, plus one for its back, or [`MISS`].
    pub sides: [u32; RAYS],
}

/// A box that moves along a direction.
struct Beam<S: Simd> {
    simd: S,
    way: Vec3,
    center: Vec3,
    half_size: Vec3,
    per_way: Vec3,
    /// The planes of the box that lead, and those that trail, times `per_way`.
    ends: [Vec3; 2],
    /// For each axis, which of a node's two corners is met first.
    first: [usize; 3],
}

/// The children that wait, each with how soon it is entered. The nearest of a node's is on top.
struct Waiting {
    stack: [(u32, f32); STACK],
    height: usize,
}

/// What a leaf's triangles are to a beam: for u, v and the distance, the gradient and then the value
/// at the beam's centre.
struct Projected {
    planes: [[[f32; 8]; 4]; 3],
    /// A bit for each that shows its back.
    backs: u64,
    /// A bit for each that some ray may meet.
    candidates: u64,
}

impl<S: Simd> Beam<S> {
    #[inline(always)]
    fn new(simd: S, center: Vec3, half_size: Vec3, way: Vec3) -> Self {
        let sign = Vec3::ONE.copysign(way);
        let per_way = sign / way.abs().max(Vec3::splat(1e-9));
        let ends = [(center + half_size * sign) * per_way, (center - half_size * sign) * per_way];
        let first =
            [usize::from(sign.x < 0.0), usize::from(sign.y < 0.0), usize::from(sign.z < 0.0)];
        Self { simd, way, center, half_size, per_way, ends, first }
    }

    /// A bit for each child that it meets within the reach, and how soon.
    #[inline(always)]
    fn enter(&self, node: &Node, reach_m: f32) -> (u64, [f32; 8]) {
        let (mut near, mut far) = (f32x8::splat(self.simd, 0.0), f32x8::splat(self.simd, reach_m));
        for axis in 0..3 {
            let (first, per_way) = (self.first[axis] & 1, self.per_way[axis]);
            near = near.max(
                node.corners[first][axis]
                    .load(self.simd)
                    .mul_sub_precise(per_way, self.ends[0][axis]),
            );
            far = far.min(
                node.corners[1 - first][axis]
                    .load(self.simd)
                    .mul_sub_precise(per_way, self.ends[1][axis]),
            );
        }
        (near.simd_le(far).to_bitmask(), near.to_array())
    }

    #[inline(always)]
    fn next_leaf<'a>(
        &self,
        soup: &'a Soup,
        waiting: &mut Waiting,
        reach_m: f32,
    ) -> Option<&'a Leaf> {
        let Waiting { stack, height } = waiting;
        loop {
            *height = height.checked_sub(1)?;
            let (mut child, entry_m) = stack[*height % STACK];
            if entry_m > reach_m {
                continue;
            }
            while child & LEAF == 0 {
                let node = &soup.nodes[child as usize];
                let (mut met, entries_m) = self.enter(node, reach_m);
                let Some(mut nearest) = take_lane(&mut met) else { break };
                while let Some(lane) = take_lane(&mut met) {
                    let is_nearer = entries_m[lane] < entries_m[nearest];
                    let farther = std::hint::select_unpredictable(is_nearer, nearest, lane);
                    nearest ^= lane ^ farther;
                    stack[*height % STACK] = (node.children[farther & 7], entries_m[farther & 7]);
                    *height += 1;
                }
                child = node.children[nearest & 7];
            }
            if child & LEAF != 0 {
                return Some(&soup.leaves[(child & !LEAF) as usize]);
            }
        }
    }

    #[inline(always)]
    fn project(&self, leaf: &Leaf, reach_m: f32) -> Projected {
        let (simd, way) = (self.simd, Vectors::splat(self.simd, self.way));
        let (first, second) =
            (Vectors::load(simd, &leaf.edges[0]), Vectors::load(simd, &leaf.edges[1]));
        let from_corner =
            Vectors::splat(simd, self.center).minus(Vectors::load(simd, &leaf.corner));
        let across = way.cross(second);
        let facing = first.dot(across);
        let (scale, zero) = (f32x8::splat(simd, 1.0) / facing, f32x8::splat(simd, 0.0));
        let gradients = [
            across.scaled(scale),
            first.cross(way).scaled(scale),
            first.cross(second).scaled(scale),
        ];
        let (u, v) =
            (gradients[0].dot(from_corner) + OVERLAP, gradients[1].dot(from_corner) + OVERLAP);
        let distance = gradients[2].dot(from_corner)
            + facing.simd_gt(zero).select(leaf.delays_m.load(simd), zero);

        let half_size = Vectors::splat(simd, self.half_size);
        let w =
            gradients[0].plus(gradients[1]).abs().dot(half_size) - u - v + (1.0 + 3.0 * OVERLAP);
        let inside = (u + gradients[0].abs().dot(half_size))
            .min(v + gradients[1].abs().dot(half_size))
            .min(w);
        let swing = gradients[2].abs().dot(half_size);
        let room = (distance + swing).min(swing - distance + reach_m);
        let is_candidate = inside.min(room).simd_gt(zero) & facing.abs().simd_gt(1e-20);
        Projected {
            planes: [
                planes(gradients[0], u),
                planes(gradients[1], v),
                planes(gradients[2], distance),
            ],
            backs: facing.simd_lt(zero).to_bitmask(),
            candidates: is_candidate.to_bitmask(),
        }
    }
}

#[inline(always)]
fn planes<S: Simd>(Vectors([x, y, z]): Vectors<S>, base: f32x8<S>) -> [[f32; 8]; 4] {
    [x.to_array(), y.to_array(), z.to_array(), base.to_array()]
}

impl Waiting {
    #[inline(always)]
    fn root() -> Self {
        Self { stack: [(0, 0.0); STACK], height: 1 }
    }
}

impl Hits {
    /// Tests every ray against one of a leaf's triangles. Returns the greatest distance that any has now.
    #[inline(always)]
    fn test<S: Simd>(
        &mut self,
        simd: S,
        bundle: &Bundle,
        planes: &[[[f32; 8]; 4]; 3],
        lane: usize,
        side: u32,
    ) -> f32x16<S> {
        let mut farthest = f32x16::splat(simd, 0.0);
        for first in 0..RAYS / 16 {
            let rays = 16 * first..16 * first + 16;
            let mut values = [farthest; 3];
            for (value, plane) in values.iter_mut().zip(planes) {
                *value = f32x16::splat(simd, plane[3][lane]);
                for (offsets, gradient) in bundle.offsets.iter().zip(plane) {
                    *value = f32x16::from_slice(simd, &offsets[rays.clone()])
                        .mul_add_precise(gradient[lane], *value);
                }
            }
            let ([u, v, distance], old) =
                (values, f32x16::from_slice(simd, &self.distances_m[rays.clone()]));
            let w = f32x16::splat(simd, 1.0 + 3.0 * OVERLAP) - u - v;
            let is_met = u.min(v).min(w.min(distance)).simd_gt(0.0) & distance.simd_lt(old);
            let (nearest, sides) = (is_met.select(distance, old), &mut self.sides[rays.clone()]);
            nearest.store_slice(&mut self.distances_m[rays]);
            is_met
                .select(u32x16::splat(simd, side), u32x16::from_slice(simd, sides))
                .store_slice(sides);
            farthest = farthest.max(nearest);
        }
        farthest
    }
}

impl Soup {
    /// Farther than anything is.
    pub const ENDLESS_M: f32 = 1e7;

    /// What each ray first meets along a unit vector, within the reach.
    pub fn sweep(&self, bundle: &Bundle, way: Vec3, reach_m: f32) -> Hits {
        dispatch!(Level::new(), simd => self.sweep_with(simd, bundle, way, reach_m))
    }

    #[inline(always)]
    pub(crate) fn sweep_with<S: Simd>(
        &self,
        simd: S,
        bundle: &Bundle,
        way: Vec3,
        mut reach_m: f32,
    ) -> Hits {
        let mut hits = Hits { distances_m: [reach_m; RAYS], sides: [MISS; RAYS] };
        let (beam, mut waiting) =
            (Beam::new(simd, bundle.center, bundle.half_size, way), Waiting::root());
        while let Some(leaf) = beam.next_leaf(self, &mut waiting, reach_m) {
            let Projected { planes, backs, mut candidates } = beam.project(leaf, reach_m);
            while let Some(lane) = take_lane(&mut candidates) {
                let side = 2 * leaf.numbers[lane] + (backs >> lane & 1) as u32;
                let farthest = hits.test(simd, bundle, &planes, lane, side);
                if candidates == 0 {
                    reach_m = farthest.reduce_max();
                }
            }
        }
        hits
    }

    /// Whether one ray meets anything within the reach.
    pub fn blocks(&self, origin: Vec3, way: Vec3, reach_m: f32) -> bool {
        dispatch!(Level::new(), simd => self.blocks_with(simd, origin, way, reach_m))
    }

    #[inline(always)]
    fn blocks_with<S: Simd>(&self, simd: S, origin: Vec3, way: Vec3, reach_m: f32) -> bool {
        let (beam, mut waiting) = (Beam::new(simd, origin, Vec3::ZERO, way), Waiting::root());
        while let Some(leaf) = beam.next_leaf(self, &mut waiting, reach_m) {
            if beam.project(leaf, reach_m).candidates != 0 {
                return true;
            }
        }
        false
    }
}
