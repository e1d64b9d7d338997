use glam::{Vec2, Vec3, Vec4};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Wrap, srgb};

/// A picture, from the top row down.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Texture {
    pub size: [u32; 2],
    pub texels: Texels,
}

/// Which way a normal map's green points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum NormalY {
    #[default]
    #[serde(rename = "y+")]
    Up,
    #[serde(rename = "y-")]
    Down,
}

impl Texture {
    pub fn square(side: u32, texels: Vec<[u8; 4]>) -> Self {
        Self { size: [side; 2], texels: Texels::Bytes(texels) }
    }

    /// Empty for a picture of floats.
    pub fn bytes(&self) -> &[[u8; 4]] {
        if let Texels::Bytes(texels) = &self.texels { texels } else { &[] }
    }

    /// Between the four nearest texels, as they are stored.
    #[inline]
    pub fn blended(&self, uv: Vec2, wrap: [Wrap; 2]) -> Vec4 {
        let [(left, right, across), (top, bottom, down)] = [0, 1].map(|axis| {
            let (size, mut share) = (self.size[axis], uv[axis]);
            if !(0.0..=1.0).contains(&share) {
                share = wrap[axis].applied(share);
            }
            // One more, so that the cast rounds down.
            let place = share * size as f32 + 0.5;
            let (after, last) = (place as u32, size.saturating_sub(1));
            let [before_first, after_last] =
                if wrap[axis] == Wrap::Repeat { [last, 0] } else { [0, last] };
            let before = after.checked_sub(1).unwrap_or(before_first);
            (before, if after > last { after_last } else { after }, place - after as f32)
        });
        let row = |y| self.stored(left, y).lerp(self.stored(right, y), across);
        row(top).lerp(row(bottom), down)
    }

    #[inline]
    fn stored(&self, x: u32, y: u32) -> Vec4 {
        let index = y as usize * self.size[0] as usize + x as usize;
        let texel = match &self.texels {
            Texels::Bytes(all) => all.get(index).map(|own| Vec4::from(own.map(f32::from)) / 255.0),
            Texels::Floats(all) => all.get(index).copied().map(Vec4::from),
        };
        texel.unwrap_or(Vec4::ONE)
    }

    /// The same for a picture of colours, which is then always sRGB.
    #[inline]
    pub fn blended_srgb(&self, uv: Vec2, wrap: [Wrap; 2]) -> Vec4 {
        let texel = self.blended(uv, wrap);
        match self.texels {
            Texels::Bytes(_) => texel,
            Texels::Floats(_) => texel.truncate().map(srgb::from_linear).extend(texel.w),
        }
    }

    /// A normal map with green up, turned to that convention.
    pub fn with_normal_y(&self, direction: NormalY) -> Self {
        let flip = if direction == NormalY::Down { 255 } else { 0 };
        let texels = self.bytes().iter().map(|&[x, y, z, alpha]| [x, y ^ flip, z, alpha]);
        Self { size: self.size, texels: Texels::Bytes(texels.collect()) }
    }

    /// The nearest texel, as it is stored.
    pub fn texel(&self, uv: Vec2, wrap: [Wrap; 2]) -> Vec4 {
        let [x, y] = [0, 1].map(|axis| {
            let share = wrap[axis].applied(uv[axis]);
            ((share * self.size[axis] as f32) as u32).min(self.size[axis].saturating_sub(1))
        });
        self.stored(x, y)
    }

    /// The same for a picture of colours, made linear.
    pub fn color(&self, uv: Vec2, wrap: [Wrap; 2]) -> Vec3 {
        let texel = self.texel(uv, wrap).truncate();
        if matches!(self.texels, Texels::Bytes(_)) { texel.map(srgb::to_linear) } else { texel }
    }
}

/// Red, green, blue and straight alpha.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Texels {
    /// sRGB or linear, as the [`crate::Slot`] that uses them says. Every smaller level may follow the
    /// first, which spares the renderer making them.
    Bytes(Vec<[u8; 4]>),
    /// Always linear.
    Floats(Vec<[f32; 4]>),
}

/// A colour lookup, as a `.cube` file has it: per-channel curves, a cube, or one after the other.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Lut {
    pub curves: Option<LutTable>,
    /// Red changes fastest.
    pub cube: Option<LutTable>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LutTable {
    /// Entries along one axis, at least two.
    pub size: u32,
    /// The inputs of the first entry and of the last.
    pub domain: [Vec3; 2],
    pub entries: Vec<Vec3>,
}

#[test]
fn blending_follows_the_wrap_at_an_edge() {
    let texture = Texture { size: [2, 1], texels: Texels::Bytes(vec![[0; 4], [255; 4]]) };
    let red = |u, wrap| texture.blended(Vec2::new(u, 0.5), [wrap; 2]).x;
    assert_eq!([0.25, 0.375, 0.75].map(|u| red(u, Wrap::Clamp)), [0.0, 0.25, 1.0]);
    assert_eq!([Wrap::Repeat, Wrap::Clamp, Wrap::Mirror].map(|own| red(1.0, own)), [0.5, 1.0, 1.0]);
    assert_eq!(
        [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror].map(|own| red(-0.25, own)),
        [1.0, 0.0, 0.0]
    );
}
