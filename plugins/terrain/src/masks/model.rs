use limelight_document::{Document, Record};
use limelight_world::course::Surface;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Changes to how one surface is painted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MaskOverride {
    /// Where surfaces overlap, the higher one has the ground.
    #[schemars(range(min = -1000, max = 1000), extend("soft_max" = 150))]
    pub priority: Option<i32>,
    /// The width over which its edge fades. With none, the edge is one pixel wide.
    #[schemars(range(min = 0, max = 20), extend("unit" = "m", "soft_max" = 5))]
    pub feather: Option<f64>,
    /// The width of a band of this surface round every outline of another, as a fringe lies round a green.
    #[schemars(range(min = 0, max = 20), extend("unit" = "m", "soft_max" = 6))]
    pub band: Option<f64>,
    /// The surface that the band goes round.
    pub around: Option<Surface>,
}

impl Record for MaskOverride {
    const SECTION: &'static str = "masks";
    const IS_SPARSE: bool = true;
}

#[derive(Clone, Copy, Serialize)]
pub struct Mask {
    pub priority: i32,
    pub feather: f64,
    pub band: f64,
    pub around: Surface,
}

impl Mask {
    pub fn new(document: &Document, surface: Surface) -> Self {
        let own = document.record::<MaskOverride>(surface.name()).cloned().unwrap_or_default();
        let (band, around) = match surface {
            Surface::Fringe => (1.2, Surface::Green),
            Surface::FirstCut => (2.0, Surface::Fairway),
            _ => (0.0, surface),
        };
        Self {
            priority: own.priority.unwrap_or(10 * (surface as i32 + 1)),
            feather: own.feather.unwrap_or(if surface < Surface::Rough { 4.0 } else { 0.0 }),
            band: own.band.unwrap_or(band),
            around: own.around.unwrap_or(around),
        }
    }
}
