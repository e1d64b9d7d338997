use limelight_document::{Layout, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the ground is finished and exported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TerrainSettings {
    /// The spacing of the finished ground's heights. With none, it is the survey's, or about half a metre on a course.
    #[schemars(range(min = 0, max = 100), extend("unit" = "m", "soft_max" = 2, "zero" = "Auto"))]
    pub cell: f64,
    /// How far every bunker is dug, unless it has a depth of its own. A fine survey has them already.
    #[schemars(range(min = 0, max = 10), extend("unit" = "m", "soft_max" = 2))]
    pub bunker_depth: f64,
    /// The side of the exported heightmap and masks. An engine gets its nearest size.
    #[schemars(title = "Image size", range(min = 16, max = 16384), extend("unit" = "px", "soft_max" = 8193))]
    pub size: u32,
    /// Give bare ground to the rough, so that the masks sum to one everywhere.
    #[schemars(title = "Normalise")]
    pub normalise_masks: bool,
    /// Also export the masks four to an image, as red, green, blue and alpha.
    #[schemars(title = "Pack as RGBA")]
    pub pack_masks: bool,
}

impl Default for TerrainSettings {
    fn default() -> Self {
        Self { cell: 0.0, bunker_depth: 0.0, size: 2049, normalise_masks: false, pack_masks: false }
    }
}

impl Record for TerrainSettings {
    const SECTION: &'static str = "terrain";
    const LAYOUT: Layout = Layout::Single;
}

/// The square of ground that is exported.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct FrameSettings {
    /// With none, it fits the terrain.
    #[schemars(range(min = 0, max = 200_000), extend("unit" = "m", "soft_max" = 4000, "zero" = "Fitted"))]
    pub side: f64,
    /// Of its centre, to the east. With none, it is the terrain's.
    #[schemars(range(min = -1e6, max = 1e6), extend("unit" = "m", "hidden" = true))]
    pub x: Option<f64>,
    /// The same, to the south.
    #[schemars(range(min = -1e6, max = 1e6), extend("unit" = "m", "hidden" = true))]
    pub z: Option<f64>,
    /// Counter-clockwise, as seen from above.
    #[schemars(title = "Turn", range(min = -180, max = 180), extend("unit" = "°"))]
    pub angle_deg: f64,
}

impl Record for FrameSettings {
    const SECTION: &'static str = "export_frame";
    const LAYOUT: Layout = Layout::Single;
}
