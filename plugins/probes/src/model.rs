use limelight_document::{Layout, Parts, Record};
use limelight_world::city::RoadClass;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How probes are placed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProbeRules {
    /// Each tile is cut into this many cells each way, with one probe in each.
    #[schemars(range(min = 1, max = 16), extend("soft_max" = 8))]
    pub subdivisions: u32,
    /// An intersection is major where two or more roads of this class or above meet.
    #[schemars(title = "Major from")]
    pub major_class: RoadClass,
    /// Above the ground.
    #[schemars(range(min = 0, max = 200), extend("unit" = "m", "soft_max" = 12))]
    pub height: f64,
    /// A probe nearer a building than this is pushed away.
    #[schemars(range(min = 0, max = 30), extend("unit" = "m", "soft_max" = 8))]
    pub clearance: f64,
    /// Of each cell's volume. It grows where it must, to hold its probe.
    #[schemars(range(min = 1, max = 1000), extend("unit" = "m", "soft_max" = 120))]
    pub volume_height: f64,
}

impl Default for ProbeRules {
    fn default() -> Self {
        Self {
            subdivisions: 2,
            major_class: RoadClass::Tertiary,
            height: 2.0,
            clearance: 1.0,
            volume_height: 32.0,
        }
    }
}

impl Record for ProbeRules {
    const SECTION: &'static str = "probe_rules";
    const LAYOUT: Layout = Layout::Single;
}

/// A correction to one probe, or a probe added by hand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProbeOverride {
    /// Where it captures from.
    #[schemars(extend("unit" = "m"))]
    pub position: Option<[f64; 3]>,
    /// The middle of the volume that it serves.
    #[schemars(title = "Volume centre", extend("unit" = "m"))]
    pub center: Option<[f64; 3]>,
    /// Of the volume that it serves.
    #[schemars(title = "Volume size", inner(range(min = 0.1, max = 10000)), extend("unit" = "m"))]
    pub size: Option<[f64; 3]>,
    /// A locked probe stays where it is, whatever the rules do, and cannot be dragged.
    pub locked: bool,
    /// A removed probe is not exported.
    pub removed: bool,
    /// Where the generated probe stood.
    #[schemars(extend("hidden" = true))]
    pub anchor: Option<[f64; 3]>,
    /// The centre and size of its volume, so that an orphan keeps them.
    #[schemars(extend("hidden" = true))]
    pub was: Option<[[f64; 3]; 2]>,
    /// Names the file that holds this record.
    #[schemars(extend("hidden" = true))]
    pub tile: String,
}

impl Record for ProbeOverride {
    const SECTION: &'static str = "probes";
    const LAYOUT: Layout = Layout::Parts(Parts {
        folder: Self::SECTION,
        part_of: |document, id| Some(document.record::<Self>(id)?.tile.clone()),
    });
}
