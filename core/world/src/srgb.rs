//! The sRGB transfer curve.

use std::sync::LazyLock;

pub fn from_linear(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

pub fn to_linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

pub fn byte_to_linear(srgb: u8) -> f32 {
    static TABLE: LazyLock<[f32; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| to_linear(byte as f32 / 255.0)));
    TABLE[usize::from(srgb)]
}

/// Of the first three bytes, so that there may be an alpha.
#[inline]
pub fn color_to_linear<const N: usize>(srgb: [u8; N]) -> glam::Vec3 {
    [0, 1, 2].map(|channel| byte_to_linear(srgb[channel])).into()
}

/// Four shares from 0 to 1, as bytes.
#[inline]
pub fn bytes(shares: glam::Vec4) -> [u8; 4] {
    (shares * 255.0 + 0.5).to_array().map(|own| own as u8)
}
