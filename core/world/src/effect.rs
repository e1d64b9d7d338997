//! What a material does beyond its maps. Sheets are counted along their rows, from the top left.

use glam::{UVec2, Vec3, Vec4};
use limelight_derive::Keyed;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Texture;

/// How a surface is combined with what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Transparency {
    #[default]
    Solid,
    Blend,
    Glass,
    Add,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Effect {
    Mask(Mask),
    Transition(Transition),
    Flipbook(Flipbook),
}

/// Another finish, wherever the instance's cell of a sheet is white.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mask {
    pub sheet: Keyed<Texture>,
    pub cells: UVec2,
    /// Where the cell lies in the mesh's texture coordinates: left, top, width and height.
    pub area: Vec4,
    pub strength: f32,
    pub color: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    pub emission: f32,
    /// The slope of its edges. Below zero it is raised.
    pub depth: f32,
}

/// From the colour map to another, the mask's dark parts first.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Transition {
    pub to: Keyed<Texture>,
    /// Without one it is an even fade.
    pub mask: Option<Keyed<Texture>>,
    pub progress: f32,
    /// The share of the mask's greys that are changing at once.
    pub softness: f32,
    /// The luminance of what is half changed.
    pub edge: Vec3,
}

/// Every map is a sheet of frames.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Flipbook {
    pub cells: UVec2,
    pub frames: u32,
    /// How many of them play once, before the rest loop.
    pub lead_in: u32,
    pub frames_per_s: f32,
    pub start_s: f32,
    /// Each instance starts up to this much later, at random.
    pub stagger_s: f32,
    /// How much of each frame is spent fading to the next.
    pub fade: f32,
}

/// How one placing of a material differs from the others.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Look {
    pub tint: Vec3,
    pub mask_cell: u32,
    pub delay_s: f32,
    /// From 0 to 1: its share of a flipbook's stagger.
    pub chance: f32,
}

impl Default for Look {
    fn default() -> Self {
        Self { tint: Vec3::ONE, mask_cell: 0, delay_s: 0.0, chance: 0.0 }
    }
}

impl Look {
    /// With a chance that depends only on the name.
    pub fn named(name: &str, tint: [f64; 3], mask_cell: u32, delay_s: f64) -> Self {
        let chance = limelight_geometry::Random::named(name).between(0.0, 1.0) as f32;
        Self { tint: glam::DVec3::from(tint).as_vec3(), mask_cell, delay_s: delay_s as f32, chance }
    }

    /// For a thing inside another.
    pub fn within(self, outer: Self) -> Self {
        Self {
            tint: self.tint * outer.tint,
            mask_cell: self.mask_cell.saturating_add(outer.mask_cell),
            delay_s: self.delay_s + outer.delay_s,
            chance: (self.chance + outer.chance).fract(),
        }
    }
}
