use glam::{IVec3, Vec2, Vec3};
use limelight_derive::Keyed;
use serde::Serialize;

/// `baked.wgsl` has the same numbers.
const STEEPEST_LEAN: f32 = 3.2;
const BURIED_WALLS: u32 = 0x8100_0000;

/// A light grid, which takes the place of the sky's even light wherever it has samples.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BakedLight {
    /// One preset's volumes, or two, each with its share of the light.
    pub presets: Vec<(Keyed<Vec<BakedVolume>>, f32)>,
    /// Left of this share of its width, the picture is drawn without the grid.
    pub split: Option<f32>,
    /// Volumes to tint.
    pub stale: Option<Keyed<Vec<IVec3>>>,
    /// Tints the surfaces that no sample can see.
    pub marks_invalid: bool,
}

/// A cube of 16 m. Its samples run along X, then Z, then Y.
#[derive(Clone, Debug)]
pub struct BakedVolume {
    /// In multiples of its side.
    pub place: IVec3,
    /// Four a side.
    pub coarse: Keyed<Vec<BakedSample>>,
    /// Sixteen a side.
    pub fine: Option<Keyed<Vec<BakedSample>>>,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct BakedSample {
    walls: [u32; 4],
    faces: [[u32; 2]; 6],
}

impl BakedSample {
    /// It lights nothing.
    pub const BURIED: Self = Self { walls: [BURIED_WALLS, 0, 0, 0], faces: [[0; 2]; 6] };

    /// Each wall is a normal in 127ths and a distance in 127ths of 2 m. Each of +X, -X, +Y, -Y, +Z and
    /// -Z has its lux, and its dominant direction's parts along the next two axes.
    pub fn new(walls: [[i8; 4]; 4], faces: [(Vec3, Vec2); 6]) -> Self {
        let pack = |(lux, lean): (Vec3, Vec2)| {
            let [red, green, blue] = lux.to_array().map(|own| (own.to_bits() + 0x8000) >> 16);
            let along = (1.0 - lean.length_squared()).max(STEEPEST_LEAN.powi(-2)).sqrt();
            let [u, v] = (lean * (127.0 / STEEPEST_LEAN / along))
                .to_array()
                .map(|own| (own + 0.5_f32.copysign(own)) as i8 as u8);
            [red | green << 16, blue | u32::from_le_bytes([0, 0, u, v])]
        };
        Self { walls: bytemuck::cast(walls), faces: faces.map(pack) }
    }
}
