use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Layout, Record};

/// The project's name and its place on Earth.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Project {
    /// Shown in the window's title.
    pub name: String,
    /// The side of a tile. Tiles lie on multiples of it from the origin.
    #[schemars(range(min = 32, max = 1024), extend("unit" = "m"))]
    pub tile_size: u32,
    /// Fixed by the first georeferenced import.
    #[schemars(extend("hidden" = true))]
    pub geo: Option<Geo>,
}

/// x = easting - `origin[0]`, and z = `origin[1]` - northing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Geo {
    /// `EPSG:n` or a PROJ string, always in metres.
    pub crs: String,
    pub origin: [f64; 2],
}

impl Default for Project {
    fn default() -> Self {
        Self { name: "Untitled".into(), tile_size: 128, geo: None }
    }
}

impl Record for Project {
    const SECTION: &'static str = "project";
    const LAYOUT: Layout = Layout::Single;
}
