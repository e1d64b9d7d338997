use limelight_bake::Quality;
use limelight_document::{Layout, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the light grid is baked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GridSettings {
    /// Draft is for a first look, and final takes about five times as long as default.
    pub quality: Quality,
    /// How often light is passed on from surface to surface.
    #[schemars(range(min = 1, max = 32))]
    pub bounces: u32,
    /// Bake under the noon sky.
    pub noon: bool,
    /// Bake under the sunset sky.
    pub sunset: bool,
    /// Bake under the overcast sky.
    pub overcast: bool,
    /// Bake under the night sky, with the street lamps on.
    pub night: bool,
    /// Light the viewport, renders and cube maps from what has been baked.
    #[schemars(title = "Use the grid")]
    pub used: bool,
}

impl Default for GridSettings {
    fn default() -> Self {
        Self {
            quality: Quality::Default,
            bounces: 6,
            noon: true,
            sunset: true,
            overcast: true,
            night: true,
            used: true,
        }
    }
}

impl GridSettings {
    pub fn presets(&self) -> [bool; 4] {
        [self.noon, self.sunset, self.overcast, self.night]
    }
}

impl Record for GridSettings {
    const SECTION: &'static str = "light_grid";
    const LAYOUT: Layout = Layout::Single;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Force {
    Auto,
    In,
    Out,
}

/// A change to one capture volume, whose id is its least corner in metres, such as `32_0_-48`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct VolumeOverride {
    /// In keeps it and Out drops it, whatever is there.
    pub force: Option<Force>,
}

impl Record for VolumeOverride {
    const SECTION: &'static str = "light_volumes";
    const IS_SPARSE: bool = true;
}
