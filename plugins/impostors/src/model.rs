use limelight_document::{Layout, Record};
use limelight_world::detail::Treatment;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How impostors are built, and whether they are drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ImpostorSettings {
    /// The most triangles that a building's impostor may have.
    #[schemars(range(min = 12, max = 20_000))]
    pub budget: u32,
    /// Relief that is shallower than this is only painted.
    #[schemars(range(min = 0, max = 2), extend("unit" = "m", "soft_max" = 0.5))]
    pub relief: f64,
    /// Faces that glow or mirror stay as polygons of their own, while the budget allows.
    pub panes: bool,
    /// The longest side of a zone's albedo atlas.
    #[schemars(title = "Atlas", range(min = 256, max = 4096), extend("unit" = "px"))]
    pub atlas_size: u32,
    /// What is tagged `hibernate` is drawn in full out to this distance.
    #[schemars(title = "Hibernate to", range(min = 0, max = 100_000), extend("unit" = "m", "soft_max" = 5000))]
    pub hibernate_distance: f64,
    /// What all that is always in memory should come to.
    #[schemars(title = "Memory", range(min = 1, max = 100_000), extend("unit" = "MB", "soft_max" = 1000))]
    pub memory_budget: u32,
    /// In a city, draw impostors beyond the camera's nine tiles. Off, models are drawn in full there, and the map's buildings plain.
    #[schemars(title = "Draw them")]
    pub used: bool,
}

impl Default for ImpostorSettings {
    fn default() -> Self {
        Self {
            budget: 5000,
            relief: 0.1,
            panes: true,
            atlas_size: 2048,
            hibernate_distance: 2000.0,
            memory_budget: 220,
            used: true,
        }
    }
}

impl ImpostorSettings {
    pub fn budget_bytes(&self) -> usize {
        self.memory_budget as usize * 1_000_000
    }
}

impl Record for ImpostorSettings {
    const SECTION: &'static str = "impostor_settings";
    const LAYOUT: Layout = Layout::Single;
}

/// A change to one building's impostor. Its id is the building's, or the instance's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ImpostorOverride {
    /// Skip draws nothing from afar, and Hibernate draws all of it in full.
    pub treatment: Option<Treatment>,
    /// The most triangles that it may have.
    #[schemars(range(min = 12, max = 20_000))]
    pub budget: Option<u32>,
    /// Relief that is shallower than this is only painted.
    #[schemars(range(min = 0, max = 2), extend("unit" = "m", "soft_max" = 0.5))]
    pub relief: Option<f64>,
    /// Faces that glow or mirror stay as polygons of their own, while the budget allows.
    pub panes: Option<bool>,
    /// Multiplies its texels to the metre, at its neighbours' cost.
    #[schemars(range(min = 0.1, max = 8), extend("soft_max" = 4))]
    pub sharpness: Option<f64>,
}

impl Record for ImpostorOverride {
    const SECTION: &'static str = "impostors";
    const IS_SPARSE: bool = true;
}
