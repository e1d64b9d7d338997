//! Eight floats at once. The operations are plain loops, which the optimiser turns into the
//! instructions of whichever function they are inlined in. Every processor so gives the same bits.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};

/// Compiles a function for AVX-512 and AVX2 too, and picks one when it is first called.
/// 64-bit Arm always has NEON.
macro_rules! simd {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512vl+avx512bw+avx512dq+avx2+fma+bmi1",
            "x86_64+avx2+fma+bmi1",
        ))]
        $function
    };
}
pub(crate) use simd;

#[repr(C, align(32))]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Lanes(pub [f32; 8]);

impl Lanes {
    #[inline(always)]
    pub fn all(value: f32) -> Self {
        Self([value; 8])
    }

    #[inline(always)]
    fn with(self, other: Self, join: impl Fn(f32, f32) -> f32) -> Self {
        Self(from_fn(|lane| join(self.0[lane], other.0[lane])))
    }

    #[inline(always)]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(from_fn(|lane| self.0[lane].mul_add(factor.0[lane], addend.0[lane])))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.with(other, least)
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.with(other, greatest)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(from_fn(|lane| self.0[lane].abs()))
    }

    /// Zero wherever the other is not positive.
    #[inline(always)]
    pub fn where_positive(self, other: Self) -> Self {
        self.with(other, |own, test| if test > 0.0 { own } else { 0.0 })
    }

    /// A bit for each lane that is at most the other's.
    #[inline(always)]
    pub fn at_most(self, other: Self) -> u32 {
        (0..8).fold(0, |bits, lane| bits | u32::from(self.0[lane] <= other.0[lane]) << lane)
    }
}

/// Unlike `f32::min`, these are one instruction. With a NaN they give the second.
#[inline(always)]
pub fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub fn greatest(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(other, f32::$method)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Lanes {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(from_fn(|lane| -self.0[lane]))
    }
}

/// Eight vectors.
pub type Vectors = [Lanes; 3];

#[inline(always)]
pub fn spread(vector: glam::Vec3) -> Vectors {
    [Lanes::all(vector.x), Lanes::all(vector.y), Lanes::all(vector.z)]
}

#[inline(always)]
pub fn each(part: impl Fn(usize) -> Lanes) -> Vectors {
    [part(0), part(1), part(2)]
}

#[inline(always)]
pub fn dot(a: &Vectors, b: &Vectors) -> Lanes {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}

#[inline(always)]
pub fn cross(a: &Vectors, b: &Vectors) -> Vectors {
    [
        a[1].mul_add(b[2], -(a[2] * b[1])),
        a[2].mul_add(b[0], -(a[0] * b[2])),
        a[0].mul_add(b[1], -(a[1] * b[0])),
    ]
}

/// The lanes whose bits are set.
#[inline(always)]
pub fn set_in(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize & 7);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
