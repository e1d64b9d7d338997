use bytemuck::{Pod, Zeroable};
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec3;
use limelight_world::Aabb;

use super::lanes::Vectors;

pub const RAYS: usize = 64;

/// Points near one another, whose rays are traced together. The last fills any room that is left.
#[repr(C, align(32))]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Bundle {
    /// From the centre, along X, Y and Z.
    pub(super) offsets: [[f32; RAYS]; 3],
    pub(super) center: Vec3,
    count: u32,
    pub(super) half_size: Vec3,
    padding: u32,
}

impl Bundle {
    /// Of from one to [`RAYS`] points.
    pub fn new(points: impl Iterator<Item = Vec3> + Clone) -> Self {
        let bounds = Aabb::of(points.clone());
        let mut bundle =
            Self { center: bounds.center(), half_size: bounds.size() / 2.0, ..Self::zeroed() };
        let (mut points, mut offset) = (points.fuse(), Vec3::ZERO);
        for ray in 0..RAYS {
            if let Some(point) = points.next() {
                offset = point - bundle.center;
                bundle.count += 1;
            }
            (0..3).for_each(|axis| bundle.offsets[axis][ray] = offset[axis]);
        }
        bundle
    }

    /// One for each run of [`RAYS`] things.
    pub fn each_of<T>(things: &[T], point: impl Fn(&T) -> Vec3 + Copy) -> Vec<Self> {
        things.chunks(RAYS).map(|own| Self::new(own.iter().map(point))).collect()
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    #[inline(always)]
    pub fn point(&self, ray: usize) -> Vec3 {
        self.center + Vec3::new(self.offsets[0][ray], self.offsets[1][ray], self.offsets[2][ray])
    }

    /// Its points from one on.
    #[inline(always)]
    pub(crate) fn eight<S: Simd>(&self, simd: S, first: usize) -> Vectors<S> {
        let mut points = Vectors::splat(simd, self.center);
        for (own, offsets) in points.0.iter_mut().zip(&self.offsets) {
            *own += f32x8::from_slice(simd, &offsets[first..first + 8]);
        }
        points
    }

    pub fn bounds(&self) -> Aabb {
        Aabb { min: self.center - self.half_size, max: self.center + self.half_size }
    }
}

/// Sorts things so that each run of [`RAYS`] lies in a small box, as the leaves of a k-d tree do.
pub fn bundle_order<T>(things: &mut [(Vec3, T)]) {
    if things.len() > RAYS {
        let axis = Aabb::of(things.iter().map(|own| own.0)).size().max_position();
        let middle = things.len().div_ceil(RAYS) / 2 * RAYS;
        // Ties go by the other axes, so that a cut through a lattice's layer leaves it compact.
        things.select_nth_unstable_by(middle, |(a, _), (b, _)| {
            let by = |turn: usize| a[(axis + turn) % 3].total_cmp(&b[(axis + turn) % 3]);
            by(0).then_with(|| by(1)).then_with(|| by(2))
        });
        let (first, second) = things.split_at_mut(middle);
        bundle_order(first);
        bundle_order(second);
    }
}
