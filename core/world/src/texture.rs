use glam::Vec3;
use serde::Serialize;

/// A picture, from the top row down.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Texture {
    pub size: [u32; 2],
    pub texels: Texels,
}

/// Red, green, blue and straight alpha.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Texels {
    /// sRGB or linear, as the [`crate::Slot`] that uses them says.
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
