//! Eight vectors at once. fearless_simd picks AVX-512, AVX2, SSE or NEON when the program runs.
//!
//! All that is generic over `Simd` must be inlined into a `dispatch!`, and a closure or an iterator
//! may not be. Multiply-adds are the precise ones, so that every processor gives the same bits.

use bytemuck::{Pod, Zeroable};
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec3;

/// Eight values as they lie in memory.
#[repr(C, align(32))]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Lanes(pub [f32; 8]);

impl Lanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }
}

#[derive(Clone, Copy)]
pub struct Vectors<S: Simd>(pub [f32x8<S>; 3]);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, Vec3 { x, y, z }: Vec3) -> Self {
        Self([f32x8::splat(simd, x), f32x8::splat(simd, y), f32x8::splat(simd, z)])
    }

    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[Lanes; 3]) -> Self {
        Self([x.load(simd), y.load(simd), z.load(simd)])
    }

    #[inline(always)]
    pub fn plus(self, Self(other): Self) -> Self {
        Self([self.0[0] + other[0], self.0[1] + other[1], self.0[2] + other[2]])
    }

    #[inline(always)]
    pub fn minus(self, Self(other): Self) -> Self {
        Self([self.0[0] - other[0], self.0[1] - other[1], self.0[2] - other[2]])
    }

    #[inline(always)]
    pub fn scaled(self, factor: f32x8<S>) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self([self.0[0].abs(), self.0[1].abs(), self.0[2].abs()])
    }

    #[inline(always)]
    pub fn dot(self, Self(other): Self) -> f32x8<S> {
        let [x, y, z] = self.0;
        x.mul_add_precise(other[0], y.mul_add_precise(other[1], z * other[2]))
    }

    #[inline(always)]
    pub fn cross(self, Self(other): Self) -> Self {
        let [x, y, z] = self.0;
        Self([
            y.mul_sub_precise(other[2], z * other[1]),
            z.mul_sub_precise(other[0], x * other[2]),
            x.mul_sub_precise(other[1], y * other[0]),
        ])
    }

    /// Their heights over one plane.
    #[inline(always)]
    pub fn heights(self, plane: glam::Vec4) -> f32x8<S> {
        let ([x, y, z], base) = (self.0, f32x8::splat(self.0[0].simd, plane.w));
        x.mul_add_precise(plane.x, y.mul_add_precise(plane.y, z.mul_add_precise(plane.z, base)))
    }
}

/// Takes the lowest lane whose bit is set.
#[inline(always)]
pub fn take_lane(bits: &mut u64) -> Option<usize> {
    let lane = if *bits == 0 { None } else { Some(bits.trailing_zeros() as usize & 7) };
    *bits &= bits.wrapping_sub(1);
    lane
}
