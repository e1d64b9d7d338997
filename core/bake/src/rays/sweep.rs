//! Traces a bundle along one direction.
//!
//! The bundle's box is swept through the tree as one thick ray, so 64 rays pay for one traversal.
//! With the direction fixed, a triangle's barycentric coordinates and its distance (Möller and
//! Trumbore, 1997) are linear in the ray's origin. Their ranges over the box reject eight triangles
//! at once, and each that is left costs a ray nine multiplications.

use glam::Vec3;

use super::bundle::{Bundle, RAYS};
use super::lanes::{Lanes, Vectors, cross, dot, each, greatest, least, set_in, simd, spread};
use super::soup::{LEAF, Leaf, Node, Soup};

pub const MISS: u32 = u32::MAX;
/// Triangles overlap by this share, so that no ray slips between two.
const OVERLAP: f32 = 2e-5;
/// Seven children wait at each level of the deepest tree.
const STACK: usize = 128;

#[repr(C, align(32))]
pub struct Hits {
    pub distances_m: [f32; RAYS],
    /// Twice the triangle's number, plus one for its back, or [`MISS`].
    pub sides: [u32; RAYS],
}

/// A box that moves along a direction.
struct Beam {
    way: Vectors,
    center: Vectors,
    half_size: Vectors,
    per_way: Vectors,
    /// The planes of the box that lead, and those that trail.
    ends: [Vectors; 2],
    /// For each axis, which of a node's two corners is met first.
    first: [usize; 3],
}

/// A value at the beam's centre, and its gradient, for eight triangles.
struct Linear(Lanes, Vectors);

/// What a leaf's triangles are to a beam.
struct Projected {
    u: Linear,
    v: Linear,
    distance: Linear,
    /// Positive for a front.
    facing: Lanes,
    /// A bit for each that some ray may meet.
    candidates: u32,
}

impl Beam {
    #[inline(always)]
    fn new(center: Vec3, half_size: Vec3, way: Vec3) -> Self {
        let sign = Vec3::ONE.copysign(way);
        Self {
            way: spread(way),
            center: spread(center),
            half_size: spread(half_size),
            per_way: spread(sign / way.abs().max(Vec3::splat(1e-7))),
            ends: [spread(center + half_size * sign), spread(center - half_size * sign)],
            first: [sign.x, sign.y, sign.z].map(|own| usize::from(own < 0.0)),
        }
    }

    /// A bit for each child that it meets within the reach, and how soon.
    #[inline(always)]
    fn enter(&self, node: &Node, reach_m: f32) -> (u32, Lanes) {
        let (mut near, mut far) = (Lanes::all(0.0), Lanes::all(reach_m));
        for axis in 0..3 {
            let first = self.first[axis] & 1;
            near = near.max((node.corners[first][axis] - self.ends[0][axis]) * self.per_way[axis]);
            far =
                far.min((node.corners[1 - first][axis] - self.ends[1][axis]) * self.per_way[axis]);
        }
        (near.at_most(far), near)
    }

    #[inline(always)]
    fn project(&self, leaf: &Leaf, reach_m: f32) -> Projected {
        let [first, second] = &leaf.edges;
        let across = cross(&self.way, second);
        let facing = dot(first, &across);
        let scale = Lanes::all(1.0) / facing;
        let from_corner = each(|axis| self.center[axis] - leaf.corner[axis]);
        let linear = |gradient: Vectors| {
            let gradient = each(|axis| gradient[axis] * scale);
            Linear(dot(&gradient, &from_corner), gradient)
        };
        let (u, v) = (linear(across), linear(cross(first, &self.way)));
        let mut distance = linear(cross(first, second));
        distance.0 = distance.0 + leaf.delays_m.where_positive(facing);

        let swing = |gradient: Vectors| dot(&each(|axis| gradient[axis].abs()), &self.half_size);
        let w_at_most = Lanes::all(1.0) - u.0 - v.0 + swing(each(|axis| u.1[axis] + v.1[axis]));
        let inside = (u.0 + swing(u.1)).min(v.0 + swing(v.1)).min(w_at_most);
        let distance_swing = swing(distance.1);
        let room =
            (distance.0 + distance_swing).min(Lanes::all(reach_m) - distance.0 + distance_swing);
        // An unused lane, or a triangle seen edge-on, has NaNs and fails.
        let candidates = Lanes::all(0.0).at_most((inside + Lanes::all(OVERLAP)).min(room));
        Projected { u, v, distance, facing, candidates }
    }

    /// Gives each leaf in its path to `visit`, nearest first. That returns the reach that is left.
    #[inline(always)]
    fn traverse(&self, soup: &Soup, mut reach_m: f32, mut visit: impl FnMut(&Leaf, f32) -> f32) {
        let (mut stack, mut height) = ([(0, 0.0); STACK], 1);
        while height > 0 {
            height -= 1;
            let (child, entry_m): (u32, f32) = stack[height % STACK];
            if entry_m > reach_m {
                continue;
            } else if child & LEAF != 0 {
                reach_m = visit(&soup.leaves[(child & !LEAF) as usize], reach_m);
                continue;
            }
            let (node, floor) = (&soup.nodes[child as usize], height);
            let (met, entries_m) = self.enter(node, reach_m);
            for lane in set_in(met) {
                let mut slot = height;
                while slot > floor && stack[(slot - 1) % STACK].1 < entries_m.0[lane] {
                    stack[slot % STACK] = stack[(slot - 1) % STACK];
                    slot -= 1;
                }
                stack[slot % STACK] = (node.children[lane], entries_m.0[lane]);
                height += 1;
            }
        }
    }
}

impl Linear {
    #[inline(always)]
    fn lane(&self, lane: usize) -> [f32; 4] {
        [self.1[0].0[lane], self.1[1].0[lane], self.1[2].0[lane], self.0.0[lane]]
    }
}

impl Hits {
    #[inline(always)]
    fn test(&mut self, bundle: &Bundle, [u, v, distance]: [[f32; 4]; 3], side: u32) {
        let [xs, ys, zs] = &bundle.offsets;
        for ray in 0..RAYS {
            let at = |[x, y, z, base]: [f32; 4]| {
                x.mul_add(xs[ray], y.mul_add(ys[ray], z.mul_add(zs[ray], base)))
            };
            let (u, v, distance_m) = (at(u), at(v), at(distance));
            let inside = least(least(u, v), 1.0 - u - v) + OVERLAP;
            let is_met = (least(inside, distance_m) > 0.0) & (distance_m < self.distances_m[ray]);
            // Written as masks, since a masked store is slow on some processors.
            let (mask, old) = (u32::from(is_met).wrapping_neg(), self.distances_m[ray].to_bits());
            self.distances_m[ray] = f32::from_bits(old ^ (old ^ distance_m.to_bits()) & mask);
            self.sides[ray] ^= (self.sides[ray] ^ side) & mask;
        }
    }

    #[inline(always)]
    fn farthest_m(&self) -> f32 {
        // Positive floats sort as integers do, whose maximum may be taken in any order.
        f32::from_bits(self.distances_m.iter().fold(0, |most, own| own.to_bits().max(most)))
    }
}

simd! {
    fn sweep(soup: &Soup, bundle: &Bundle, way: Vec3, reach_m: f32) -> Hits {
        let mut hits = Hits { distances_m: [reach_m; RAYS], sides: [MISS; RAYS] };
        let beam = Beam::new(bundle.center, bundle.half_size, way);
        beam.traverse(soup, reach_m, #[inline(always)] |leaf, reach_m| {
            let Projected { u, v, distance, facing, candidates } = beam.project(leaf, reach_m);
            for lane in set_in(candidates) {
                let side = 2 * leaf.numbers[lane] + u32::from(facing.0[lane] < 0.0);
                hits.test(bundle, [u.lane(lane), v.lane(lane), distance.lane(lane)], side);
            }
            if candidates == 0 { reach_m } else { hits.farthest_m() }
        });
        hits
    }
}

simd! {
    fn blocks(soup: &Soup, origin: Vec3, way: Vec3, reach_m: f32) -> bool {
        let (beam, mut is_blocked) = (Beam::new(origin, Vec3::ZERO, way), false);
        beam.traverse(soup, reach_m, #[inline(always)] |leaf, reach_m| {
            is_blocked = beam.project(leaf, reach_m).candidates != 0;
            if is_blocked { -1.0 } else { reach_m }
        });
        is_blocked
    }
}

impl Soup {
    /// Farther than anything is.
    pub const ENDLESS_M: f32 = 1e7;

    /// What each ray first meets along a unit vector, within the reach.
    pub fn sweep(&self, bundle: &Bundle, way: Vec3, reach_m: f32) -> Hits {
        sweep(self, bundle, way, greatest(reach_m, 0.0))
    }

    /// Whether one ray meets anything within the reach.
    pub fn blocks(&self, origin: Vec3, way: Vec3, reach_m: f32) -> bool {
        blocks(self, origin, way, reach_m)
    }
}
