use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};

/// Red, green and blue, for each of four presets.
pub type Colors = [f32; 12];

/// [`Colors`] in registers.
#[derive(Clone, Copy)]
pub struct Sum<S: Simd>(f32x8<S>, f32x4<S>);

impl<S: Simd> Sum<S> {
    #[inline(always)]
    pub fn load(simd: S, colors: &Colors) -> Self {
        Self(f32x8::from_slice(simd, &colors[..8]), f32x4::from_slice(simd, &colors[8..]))
    }

    #[inline(always)]
    pub fn add(&mut self, other: Self, weight: f32) {
        *self =
            Self(other.0.mul_add_precise(weight, self.0), other.1.mul_add_precise(weight, self.1));
    }

    #[inline(always)]
    pub fn colors(self) -> Colors {
        let mut colors = [0.0; 12];
        self.0.store_slice(&mut colors[..8]);
        self.1.store_slice(&mut colors[8..]);
        colors
    }
}
