//! What the artist decides about a rock's shape.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Form {
    /// Each gives another rock of the same kind.
    #[schemars(range(min = 0, max = 4_000_000_000_u32), extend("soft_max" = 100))]
    pub seed: u32,
    /// Its length, height and width, against each other.
    #[schemars(inner(range(min = 0.05, max = 20)), extend("step" = 0.1))]
    pub proportions: [f64; 3],
    /// From worn round to freshly broken.
    #[schemars(range(min = 0, max = 1))]
    pub sharpness: f64,
    /// Scales the chips, the ledges, the swell and the grain together.
    #[schemars(range(min = 0, max = 1))]
    pub roughness: f64,
    /// How many of the cracks are open.
    #[schemars(range(min = 0, max = 1))]
    pub cracks: f64,
    /// How much of its underside is cut flat.
    #[schemars(range(min = 0, max = 1))]
    pub flat_base: f64,
    /// The main shape: Worley facets, two octaves of Perlin noise, or a blend, by its sharpness.
    #[schemars(title = "Main shape")]
    pub main_layer: bool,
    /// About how many faces a sharp rock has.
    #[schemars(title = "  Facets", range(min = 8, max = 64), extend("when" = "main_layer=true"))]
    pub main_facets: u32,
    /// How far it departs from a ball.
    #[schemars(title = "  Strength", range(min = 0, max = 2), extend("when" = "main_layer=true"))]
    pub main_strength: f64,
    /// Finer, weaker Worley noise: pieces that have broken off.
    #[schemars(title = "Chips")]
    pub chip_layer: bool,
    /// Larger is finer.
    #[schemars(title = "  Scale", range(min = 0.1, max = 40), extend("soft_max" = 8, "when" = "chip_layer=true"))]
    pub chip_scale: f64,
    /// How far it moves the surface.
    #[schemars(title = "  Strength", range(min = 0, max = 4), extend("soft_max" = 2, "when" = "chip_layer=true"))]
    pub chip_strength: f64,
    /// Perlin noise, stretched level and clamped.
    #[schemars(title = "Ledges")]
    pub ledge_layer: bool,
    /// Larger is finer.
    #[schemars(title = "  Scale", range(min = 0.1, max = 40), extend("soft_max" = 10, "when" = "ledge_layer=true"))]
    pub ledge_scale: f64,
    /// How far it moves the surface.
    #[schemars(title = "  Strength", range(min = 0, max = 4), extend("soft_max" = 2, "when" = "ledge_layer=true"))]
    pub ledge_strength: f64,
    /// Broad Perlin noise.
    #[schemars(title = "Swell")]
    pub swell_layer: bool,
    /// Larger is finer.
    #[schemars(title = "  Scale", range(min = 0.1, max = 40), extend("soft_max" = 6, "when" = "swell_layer=true"))]
    pub swell_scale: f64,
    /// How far it moves the surface.
    #[schemars(title = "  Strength", range(min = 0, max = 4), extend("soft_max" = 2, "when" = "swell_layer=true"))]
    pub swell_strength: f64,
    /// Fine Perlin noise.
    #[schemars(title = "Grain")]
    pub grain_layer: bool,
    /// Larger is finer.
    #[schemars(title = "  Scale", range(min = 0.1, max = 40), extend("soft_max" = 30, "when" = "grain_layer=true"))]
    pub grain_scale: f64,
    /// How far it moves the surface.
    #[schemars(title = "  Strength", range(min = 0, max = 4), extend("soft_max" = 2, "when" = "grain_layer=true"))]
    pub grain_strength: f64,
    /// The edges of Voronoi cells, looked up through a Perlin warp.
    #[schemars(title = "Crack lines")]
    pub crack_layer: bool,
    /// Larger gives more, closer together.
    #[schemars(title = "  Scale", range(min = 0.1, max = 20), extend("soft_max" = 5, "when" = "crack_layer=true"))]
    pub crack_scale: f64,
    /// How deep they are.
    #[schemars(title = "  Depth", range(min = 0, max = 4), extend("soft_max" = 2, "when" = "crack_layer=true"))]
    pub crack_strength: f64,
    /// How wide they are.
    #[schemars(title = "  Width", range(min = 0.2, max = 4), extend("when" = "crack_layer=true"))]
    pub crack_width: f64,
    /// How much they wander.
    #[schemars(title = "  Warp", range(min = 0, max = 4), extend("soft_max" = 2, "when" = "crack_layer=true"))]
    pub crack_warp: f64,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            seed: 1,
            proportions: [1.0, 0.65, 0.8],
            sharpness: 0.85,
            roughness: 0.5,
            cracks: 0.35,
            flat_base: 0.4,
            main_layer: true,
            main_facets: 18,
            main_strength: 1.0,
            chip_layer: true,
            chip_scale: 2.0,
            chip_strength: 1.0,
            ledge_layer: true,
            ledge_scale: 2.5,
            ledge_strength: 0.6,
            swell_layer: true,
            swell_scale: 2.0,
            swell_strength: 1.0,
            grain_layer: true,
            grain_scale: 11.0,
            grain_strength: 1.0,
            crack_layer: true,
            crack_scale: 1.1,
            crack_strength: 1.0,
            crack_width: 1.0,
            crack_warp: 1.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    Boulder,
    RiverStone,
    Crag,
    Slab,
    Sandstone,
    Rubble,
}

impl Preset {
    pub const ALL: [Self; 6] =
        [Self::Boulder, Self::RiverStone, Self::Crag, Self::Slab, Self::Sandstone, Self::Rubble];

    pub fn title(self) -> &'static str {
        ["Boulder", "River stone", "Crag", "Slab", "Sandstone", "Rubble"][self as usize]
    }

    pub fn form(self, seed: u32) -> Form {
        let usual = Form { seed, ..Form::default() };
        match self {
            Self::Boulder => usual,
            Self::RiverStone => Form {
                proportions: [1.0, 0.5, 0.75],
                sharpness: 0.3,
                roughness: 0.15,
                cracks: 0.0,
                flat_base: 0.15,
                ledge_layer: false,
                ..usual
            },
            Self::Crag => Form {
                proportions: [0.7, 1.0, 0.6],
                sharpness: 1.0,
                roughness: 0.75,
                cracks: 0.55,
                flat_base: 0.7,
                main_facets: 14,
                ledge_strength: 0.3,
                ..usual
            },
            Self::Slab => Form {
                proportions: [1.0, 0.3, 0.75],
                sharpness: 1.0,
                main_facets: 14,
                ledge_scale: 6.0,
                ledge_strength: 1.2,
                ..usual
            },
            Self::Sandstone => Form {
                sharpness: 0.7,
                cracks: 0.2,
                flat_base: 0.65,
                chip_strength: 0.6,
                ledge_scale: 4.0,
                ledge_strength: 1.6,
                ..usual
            },
            Self::Rubble => Form {
                sharpness: 1.0,
                roughness: 0.3,
                cracks: 0.0,
                flat_base: 0.0,
                main_facets: 11,
                ledge_layer: false,
                ..usual
            },
        }
    }
}
