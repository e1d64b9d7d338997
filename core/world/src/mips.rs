//! A texture's smaller levels, averaged as light is.

use glam::{UVec2, Vec3, Vec4, uvec2};

use crate::{Texels, Texture, srgb};

/// Cutoffs are rounded to steps this fine, so that a fade does not remake the levels on each frame.
pub const CUTOFF_STEPS: f32 = 64.0;

/// How a texture's texels are to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reading {
    pub srgb: bool,
    /// Only red times alpha matters.
    pub mask: bool,
    /// Where alpha cuts the surface, in [`CUTOFF_STEPS`], or zero if it does not.
    pub cutoff: u8,
}

/// Linear.
pub struct Level {
    pub size: UVec2,
    pub texels: Vec<Vec4>,
}

impl Level {
    pub fn bytes(&self, is_srgb: bool) -> Vec<[u8; 4]> {
        self.texels.iter().map(|&texel| encoded(texel, is_srgb)).collect()
    }

    pub fn texture(&self, is_srgb: bool) -> Texture {
        Texture { size: self.size.into(), texels: Texels::Bytes(self.bytes(is_srgb)) }
    }
}

impl Texture {
    /// From half its size down to one texel. With a cutoff, each is as much solid as the first.
    pub fn smaller_levels(&self, reading: Reading) -> impl Iterator<Item = Level> {
        let (size, decoded) = (UVec2::from(self.size), decoder(self, reading));
        let (cutoff, count) =
            (f32::from(reading.cutoff) / CUTOFF_STEPS, size.x as usize * size.y as usize);
        let solid_share = (cutoff > 0.0).then(|| {
            (0..count).filter(|&index| decoded(index).w >= cutoff).count() as f32 / count as f32
        });
        let mut next = (count > 1).then(|| halved(size, decoded, cutoff > 0.0));
        std::iter::from_fn(move || {
            let mut level = next.take()?;
            next = (level.texels.len() > 1)
                .then(|| halved(level.size, |index| level.texels[index], cutoff > 0.0));
            let gain = solid_share.map_or(1.0, |share| alpha_gain(&level.texels, cutoff, share));
            level.texels.iter_mut().for_each(|texel| texel.w = (texel.w * gain).min(1.0));
            Some(level)
        })
    }
}

fn decoder(texture: &Texture, reading: Reading) -> impl Fn(usize) -> Vec4 {
    move |index| {
        let texel = match &texture.texels {
            Texels::Bytes(texels) => {
                let [red, green, blue, alpha] = texels[index];
                let linear = |byte| {
                    if reading.srgb { srgb::byte_to_linear(byte) } else { f32::from(byte) / 255.0 }
                };
                Vec4::new(linear(red), linear(green), linear(blue), f32::from(alpha) / 255.0)
            }
            Texels::Floats(texels) => Vec4::from(texels[index]),
        };
        if reading.mask { Vec3::ONE.extend(texel.x * texel.w) } else { texel }
    }
}

fn encoded(texel: Vec4, is_srgb: bool) -> [u8; 4] {
    let curve = |linear: f32| if is_srgb { srgb::from_linear(linear) } else { linear };
    srgb::bytes(texel.truncate().map(curve).extend(texel.w))
}

/// With `by_alpha`, what is cut away gives almost no colour, so that it leaves no fringe.
fn halved(from: UVec2, texel: impl Fn(usize) -> Vec4, by_alpha: bool) -> Level {
    let size = (from / 2).max(UVec2::ONE);
    let mut texels = Vec::with_capacity(size.x as usize * size.y as usize);
    for y in 0..size.y {
        for x in 0..size.x {
            // The last of an odd row or column takes in three.
            let first = uvec2(x, y) * 2;
            let end = UVec2::select((uvec2(x, y) + 1).cmpeq(size), from, first + 2);
            let (mut color, mut alpha) = (Vec4::ZERO, 0.0);
            for row in first.y..end.y {
                for column in first.x..end.x {
                    let one = texel(row as usize * from.x as usize + column as usize);
                    color += one.with_w(1.0) * if by_alpha { one.w.max(1e-3) } else { 1.0 };
                    alpha += one.w;
                }
            }
            texels.push((color / color.w).with_w(alpha / (end - first).element_product() as f32));
        }
    }
    Level { size, texels }
}

/// The factor on alpha that leaves the same share of a level solid, so that leaves do not thin out
/// with distance (Castaño, 2010).
fn alpha_gain(texels: &[Vec4], cutoff: f32, solid_share: f32) -> f32 {
    let solid = (solid_share * texels.len() as f32).ceil() as usize;
    if solid == 0 {
        return 1.0;
    }
    let mut alphas: Vec<f32> = texels.iter().map(|texel| texel.w).collect();
    let rank = alphas.len().saturating_sub(solid);
    let faintest_solid = *alphas.select_nth_unstable_by(rank, f32::total_cmp).1;
    // Half a step more, since the true cutoff was rounded. Alpha is never lowered.
    ((cutoff + 0.5 / CUTOFF_STEPS) / faintest_solid.max(1e-3)).max(1.0)
}
