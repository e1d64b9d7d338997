//! Packs the buildings of a zone into one pair of atlases.

use std::sync::LazyLock;

use glam::{UVec2, Vec2, Vec3, Vec4, uvec2};
use limelight_world::{Texels, Texture, srgb};
use serde::{Deserialize, Serialize};

use crate::{Faces, Impostor, Patch, shelves};

/// More would not show from beyond the next tile.
const MOST_TEXELS_PER_M: f32 = 5.0;
/// But the largest of some small models may have this many across.
const SMALL_MODEL_TEXELS: f32 = 320.0;
const SHRINK: f32 = 0.95;

/// In texels of the albedo's first level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub min: UVec2,
    pub size: UVec2,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Atlas {
    pub size: UVec2,
    pub rects: Vec<Rect>,
    pub texels_per_m: f32,
}

/// One level of both atlases, in rows from the top.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Maps {
    pub size: UVec2,
    /// sRGB.
    pub albedo: Vec<[u8; 4]>,
    /// Specular, gloss and emission: linear, and half the size.
    pub finish: Vec<[u8; 4]>,
}

impl Atlas {
    /// The level that is always in memory.
    pub const LOWEST: u32 = 3;
    /// Rectangles lie on multiples of this, so that down to that level no texel of either atlas
    /// mixes two buildings.
    const STEP: f32 = (2 << Self::LOWEST) as f32;

    /// Each impostor comes with the metres in its unit. Only with more buildings than steps is the
    /// atlas taller than `side`.
    pub fn new(buildings: &[(&Impostor, f32)], side: u32) -> Self {
        let sizes_m: Vec<Vec2> =
            buildings.iter().map(|(own, scale)| own.charts.size * *scale).collect();
        let largest_m = sizes_m.iter().map(|own| own.max_element()).fold(1e-6, f32::max);
        let area_m2 = sizes_m.iter().map(|own| own.element_product()).sum::<f32>();
        let mut texels_per_m = MOST_TEXELS_PER_M
            .max(SMALL_MODEL_TEXELS / largest_m)
            .min(side as f32 / largest_m.max(area_m2.sqrt()));
        loop {
            let steps = |own: &Vec2| (own * texels_per_m / Self::STEP).round().max(Vec2::ONE);
            let sizes: Vec<Vec2> = sizes_m.iter().map(|own| steps(own) * Self::STEP).collect();
            let square = sizes.iter().map(|own| own.element_product()).sum::<f32>().sqrt();
            let (corners, whole) = shelves::pack(&sizes, (1.2 * square).min(side as f32));
            if whole.max_element() <= side as f32 || texels_per_m * largest_m <= Self::STEP {
                let rect =
                    |(min, size): (Vec2, Vec2)| Rect { min: min.as_uvec2(), size: size.as_uvec2() };
                let rects = corners.into_iter().zip(sizes).map(rect).collect();
                return Self {
                    size: whole.max(Vec2::splat(Self::STEP)).as_uvec2(),
                    rects,
                    texels_per_m,
                };
            }
            texels_per_m *= SHRINK;
        }
    }

    /// What a building's texture coordinates are multiplied by, and what is then added.
    pub fn transform(&self, building: usize) -> [Vec2; 2] {
        let Rect { min, size } = self.rects[building];
        [size, min].map(|own| own.as_vec2() / self.size.as_vec2())
    }

    /// A building's texels at one level, each from at least four points.
    pub fn patch(&self, building: usize, source: &Faces, impostor: &Impostor, level: u32) -> Patch {
        Patch::new(source, impostor, self.rects[building].size >> level, 1 << level.max(1))
    }
}

/// Fine enough that the darkest sRGB steps are all reached.
static SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    (0..=4095_u16).map(|own| byte(srgb::from_linear(f32::from(own) / 4095.0))).collect()
});

fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

fn encoded(linear: Vec3, is_srgb: bool) -> [u8; 4] {
    let table = &**SRGB;
    let one = |own: f32| {
        if is_srgb { table[((own * 4095.0 + 0.5) as usize).min(4095)] } else { byte(own) }
    };
    [one(linear.x), one(linear.y), one(linear.z), 255]
}

/// The mean of the four texels under one of the next level.
fn quartered<T: std::iter::Sum + std::ops::Div<f32, Output = T>>(
    size: UVec2,
    at: UVec2,
    texel: impl Fn(usize) -> T,
) -> T {
    let corners = [uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)];
    let index = |step: UVec2| (2 * at + step).min(size - 1).dot(uvec2(1, size.x)) as usize;
    corners.into_iter().map(|step| texel(index(step))).sum::<T>() / 4.0
}

fn places(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
}

impl Maps {
    pub fn blank(atlas: &Atlas, level: u32) -> Self {
        let size = atlas.size >> level;
        let count = size.element_product() as usize;
        Self {
            size,
            albedo: vec![[96, 96, 96, 255]; count],
            finish: vec![[0, 0, 0, 255]; count / 4],
        }
    }

    pub fn paste(&mut self, atlas: &Atlas, building: usize, patch: &Patch) {
        let min = atlas.rects[building].min / (atlas.size.x / self.size.x);
        for (at, texel) in places(patch.size).zip(&patch.texels) {
            self.albedo[(min + at).dot(uvec2(1, self.size.x)) as usize] = encoded(texel[0], true);
        }
        for at in places(patch.size / 2) {
            let mean = quartered(patch.size, at, |index| patch.texels[index][1]);
            self.finish[(min / 2 + at).dot(uvec2(1, self.size.x / 2)) as usize] =
                encoded(mean, false);
        }
    }

    /// The albedo and the finish, each with all its smaller levels.
    pub fn textures(self) -> [Texture; 2] {
        [with_levels(self.size, self.albedo, true), with_levels(self.size / 2, self.finish, false)]
    }
}

fn with_levels(whole: UVec2, mut texels: Vec<[u8; 4]>, is_srgb: bool) -> Texture {
    let (mut size, mut first) = (whole, 0);
    let linear = |own: u8| if is_srgb { srgb::byte_to_linear(own) } else { f32::from(own) / 255.0 };
    texels.reserve_exact(texels.len() / 3 + whole.element_sum() as usize);
    while size.max_element() > 1 {
        let (next, end) = ((size / 2).max(UVec2::ONE), texels.len());
        for at in places(next) {
            let mean = quartered(size, at, |index| Vec4::from(texels[first + index].map(linear)));
            texels.push(encoded(mean.truncate(), is_srgb));
        }
        (size, first) = (next, end);
    }
    Texture { size: whole.into(), texels: Texels::Bytes(texels) }
}
