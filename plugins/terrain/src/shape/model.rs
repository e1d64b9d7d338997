//! What the artist sets for each pond and bunker.

use limelight_document::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The shape of one pond. What it leaves unset is worked out from its shore.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WaterOverride {
    /// The height of the water. At first it is near the lowest of its shore.
    #[schemars(range(min = -12_000, max = 12_000), extend("unit" = "m", "step" = 0.1))]
    pub level: Option<f64>,
    /// Below the level, where the profile is one.
    #[schemars(range(min = 0, max = 200), extend("unit" = "m", "soft_max" = 6))]
    pub max_depth: Option<f64>,
    /// From the shore, or an island, to where the profile ends.
    #[schemars(range(min = 0.01, max = 1000), extend("unit" = "m", "soft_max" = 30))]
    pub shore_width: Option<f64>,
    /// A curve of the share of the depth, from the shore at its first key to the shore width at its last.
    #[schemars(extend("refers" = "curve"))]
    pub profile: Option<String>,
    /// The width of land that slopes to the water. With none, the land stays as it was surveyed.
    #[schemars(range(min = 0, max = 100), extend("unit" = "m", "soft_max" = 30))]
    pub bank: Option<f64>,
    /// At the foot of its walls.
    #[schemars(range(min = 0, max = 200), extend("unit" = "m", "soft_max" = 6))]
    pub wall_depth: Option<f64>,
    /// How far from a wall its depth has faded.
    #[schemars(range(min = 0.01, max = 200), extend("unit" = "m", "soft_max" = 30))]
    pub wall_reach: Option<f64>,
    /// The radius over which the bed is evened out.
    #[schemars(range(min = 0, max = 10), extend("unit" = "m"))]
    pub smoothing: Option<f64>,
    /// The bounds of its outline, by which it is found again.
    #[schemars(extend("hidden" = true))]
    pub was: Option<[[f64; 2]; 2]>,
}

impl Record for WaterOverride {
    const SECTION: &'static str = "water";
    const IS_SPARSE: bool = true;
}

/// How one bunker is dug.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BunkerOverride {
    /// Below the ground, where the profile is one.
    #[schemars(range(min = 0, max = 10), extend("unit" = "m", "soft_max" = 2))]
    pub depth: Option<f64>,
    /// From the lip to where the profile ends.
    #[schemars(range(min = 0.01, max = 100), extend("unit" = "m", "soft_max" = 8))]
    pub face_width: Option<f64>,
    /// A curve of the share of the depth, from the lip at its first key to the face width at its last.
    #[schemars(extend("refers" = "curve"))]
    pub profile: Option<String>,
    /// The bounds of its outline, by which it is found again.
    #[schemars(extend("hidden" = true))]
    pub was: Option<[[f64; 2]; 2]>,
}

impl Record for BunkerOverride {
    const SECTION: &'static str = "bunkers";
    const IS_SPARSE: bool = true;
}
