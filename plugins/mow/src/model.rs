use limelight_document::{Layout, Parts, Record};
use limelight_world::mow::MowPattern;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// No map reaches this far, and much larger numbers overflow when shapes are cut.
const FARTHEST_M: f64 = 1e7;

fn check_near(field: &str, points: &[[f64; 2]]) -> Result<(), String> {
    let is_near = points.as_flattened().iter().all(|part| part.abs() <= FARTHEST_M);
    let cause = || format!("{field}: its points must be within 10,000 km of the origin");
    is_near.then_some(()).ok_or_else(cause)
}

/// The direction that the artist gave one piece.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MowOverride {
    /// From the default direction, counter-clockwise as seen from above.
    #[schemars(title = "Offset", range(min = -90, max = 90), extend("unit" = "°"))]
    pub offset_deg: Option<f64>,
    /// Stripes, stripes cut both ways, or one half mown each way.
    pub pattern: Option<MowPattern>,
    /// Bends the lines to follow the hole's line of play. The offset turns them from it.
    #[schemars(title = "Follow hole")]
    pub follows_hole: Option<bool>,
    #[schemars(extend("hidden" = true))]
    pub was: Option<Was>,
    /// Names the file that holds this record.
    #[schemars(extend("hidden" = true))]
    pub hole: String,
}

/// The piece as it was when it was turned, by which it is found again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Was {
    pub surface: String,
    pub default_deg: f64,
    /// The corners of its smallest bounding rectangle, as (x, z).
    pub corners: [[f64; 2]; 4],
}

impl Record for MowOverride {
    const SECTION: &'static str = "mow";
    const LAYOUT: Layout = Layout::Parts(Parts {
        folder: Self::SECTION,
        part_of: |document, id| Some(document.record::<Self>(id)?.hole.clone()),
    });

    fn check(&self) -> Result<(), String> {
        self.was.iter().try_for_each(|was| check_near("was", &was.corners))
    }
}

/// A line that splits every fairway that it crosses from side to side.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MowCut {
    /// Its two ends, as (x, z).
    #[schemars(extend("hidden" = true))]
    pub ends: [[f64; 2]; 2],
}

impl Record for MowCut {
    const SECTION: &'static str = "mow_cuts";

    fn check(&self) -> Result<(), String> {
        check_near("ends", &self.ends)
    }
}

/// How stripes are shown and exported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MowSettings {
    /// Of one pass of the mower on a fairway. Greens and tees have stripes a third as wide.
    #[schemars(range(min = 0.1, max = 50), extend("unit" = "m", "soft_max" = 12, "live" = true))]
    pub stripe_width: f64,
    /// Between light and dark stripes in the viewport.
    #[schemars(range(min = 0, max = 1), extend("live" = true))]
    pub contrast: f64,
    /// The side of the exported image.
    #[schemars(title = "Image size", range(min = 16, max = 16384), extend("unit" = "px", "soft_max" = 8192))]
    pub size: u32,
    /// Export 16 bits a pixel rather than 8, which resolve only 1.4°.
    #[schemars(title = "16 bits")]
    pub sixteen_bits: bool,
    /// How far each direction is carried past its edge, so that filtering never reads an empty pixel.
    #[schemars(range(min = 0, max = 256), extend("unit" = "px", "soft_max" = 32))]
    pub padding: u32,
}

impl Default for MowSettings {
    fn default() -> Self {
        Self { stripe_width: 4.5, contrast: 0.5, size: 2048, sixteen_bits: true, padding: 8 }
    }
}

impl Record for MowSettings {
    const SECTION: &'static str = "mow_settings";
    const LAYOUT: Layout = Layout::Single;
}
