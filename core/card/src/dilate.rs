//! Spreads colour under transparent texels, so that no filter or smaller level shows a fringe.

use glam::{IVec2, Vec4, ivec2};
use limelight_world::{Texture, Wrap, srgb};

/// Texels whose alpha is zero take the colour of the nearest that are not. All come out opaque.
/// `blank` is for a picture with nothing in it.
pub fn dilated(texels: Vec<[u8; 4]>, side: u32, blank: [u8; 4]) -> Vec<[u8; 4]> {
    if side == 1 {
        let [red, green, blue, alpha] = texels[0];
        return vec![if alpha == 0 { blank } else { [red, green, blue, 255] }];
    }
    let mean = |first: IVec2, count: i32| {
        let [low, end] =
            [first, first + count].map(|own| own.clamp(IVec2::ZERO, IVec2::splat(side as i32)));
        let mut sum = Vec4::ZERO;
        for row in low.y..end.y {
            for texel in
                &texels[(row * side as i32 + low.x) as usize..(row * side as i32 + end.x) as usize]
            {
                if texel[3] > 0 {
                    sum += (Vec4::from(texel.map(f32::from)) / 255.0).with_w(1.0);
                }
            }
        }
        (sum.w > 0.0).then(|| srgb::bytes(sum / sum.w))
    };
    let places = |side: u32| {
        (0..side as i32).flat_map(move |row| (0..side as i32).map(move |own| ivec2(own, row)))
    };
    let half = side.div_ceil(2);
    let smaller = places(half).map(|own| mean(2 * own, 2).unwrap_or_default()).collect();
    let smaller = Texture::square(half, dilated(smaller, half, blank));
    let filled = |(place, &[red, green, blue, alpha]): (IVec2, &[u8; 4])| match alpha {
        0 => mean(place - 1, 3).unwrap_or_else(|| {
            srgb::bytes(
                smaller.blended((place.as_vec2() + 0.5) / (2 * half) as f32, [Wrap::Clamp; 2]),
            )
        }),
        _ => [red, green, blue, 255],
    };
    places(side).zip(&texels).map(filled).collect()
}
