use glam::DVec2;
use limelight_document::{Layout, Record};
use limelight_geometry::Polyline;
use limelight_world::city::RoadClass;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Past these a road is a mistake, and would make thousands of tiles.
const LONGEST_M: f64 = 50_000.0;
const FARTHEST_M: f64 = 1e6;
const MOST_POINTS: usize = 10_000;

/// A road drawn by hand, or a change to a mapped one. What it leaves unset follows the map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RoadOverride {
    /// What it is called.
    pub name: Option<String>,
    /// It decides the usual width, the sidewalks, and which lamp rule takes it.
    pub class: Option<RoadClass>,
    /// From kerb to kerb.
    #[schemars(range(min = 1, max = 40), extend("unit" = "m"))]
    pub width: Option<f64>,
    /// On each side.
    #[schemars(range(min = 0, max = 10), extend("unit" = "m"))]
    pub sidewalk: Option<f64>,
    /// A removed road is not drawn or lit.
    pub removed: bool,
    /// Its centre line, as [x, z] points. Roads meet where they cross or touch.
    #[schemars(extend("hidden" = true))]
    pub points: Option<Vec<[f64; 2]>>,
}

impl Record for RoadOverride {
    const SECTION: &'static str = "roads";

    fn check(&self) -> Result<(), String> {
        let Some(points) = &self.points else { return Ok(()) };
        let is_near = points.iter().flatten().all(|part| part.abs() <= FARTHEST_M);
        let is_short = self.line().is_none_or(|line| line.length() <= LONGEST_M);
        if (1..=MOST_POINTS).contains(&points.len()) && is_near && is_short {
            return Ok(());
        }
        Err(format!(
            "points: a road has 1 to {MOST_POINTS} points, within 1000 km of the origin, and is at most 50 km long"
        ))
    }
}

impl RoadOverride {
    /// None until it has two points.
    pub fn line(&self) -> Option<Polyline> {
        Polyline::new(self.points.as_ref()?.iter().map(|&point| DVec2::from(point)).collect())
    }
}

/// How the maps' buildings are made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CitySettings {
    /// Plain extrudes each footprint and paints windows on it. Kit models its windows, doors, cornices and roof.
    pub facades: Facades,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Facades {
    #[default]
    Plain,
    Kit,
}

impl Record for CitySettings {
    const SECTION: &'static str = "city";
    const LAYOUT: Layout = Layout::Single;
}
