use glam::{Vec2, Vec3, Vec4};
use serde::Serialize;

use crate::{Wrap, srgb};

/// A picture, from the top row down.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Texture {
    pub size: [u32; 2],
    pub texels: Texels,
}

impl Texture {
    /// The nearest texel, as it is stored.
    pub fn texel(&self, uv: Vec2, wrap: [Wrap; 2]) -> Vec4 {
        let [x, y] = [0, 1].map(|axis| {
            let share = match wrap[axis] {
                Wrap::Repeat => uv[axis].rem_euclid(1.0),
                Wrap::Clamp => uv[axis],
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            };
            ((share * self.size[axis] as f32) as u32).min(self.size[axis].saturating_sub(1))
                as usize
        });
        let index = y * self.size[0] as usize + x;
        let texel = match &self.texels {
            Texels::Bytes(all) => all.get(index).map(|own| own.map(|part| f32::from(part) / 255.0)),
            Texels::Floats(all) => all.get(index).copied(),
        };
        texel.map_or(Vec4::ONE, Vec4::from)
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
