//! What the artist decides about outlines and the aerial image.

use glam::DVec2;
use limelight_document::sections::Units;
use limelight_document::{Layout, Record, label_of};
use limelight_world::course::Surface;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Past these an outline is a mistake, and would make a vast terrain.
const FARTHEST_M: f64 = 100_000.0;
const MOST_POINTS: usize = 100_000;

/// What a shape is on the course. The surfaces come first, in their own order.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Wood,
    PineStraw,
    DeepRough,
    Rough,
    FirstCut,
    #[default]
    Fairway,
    Fringe,
    Tee,
    Green,
    Water,
    Path,
    Bunker,
    WalledWater,
    Wall,
    HoleLine,
    Ignored,
}

impl Role {
    /// As menus list them.
    pub const ALL: [Self; 16] = [
        Self::Fairway,
        Self::Green,
        Self::Tee,
        Self::Bunker,
        Self::Water,
        Self::WalledWater,
        Self::Wall,
        Self::Path,
        Self::HoleLine,
        Self::Fringe,
        Self::FirstCut,
        Self::Rough,
        Self::DeepRough,
        Self::PineStraw,
        Self::Wood,
        Self::Ignored,
    ];

    pub fn surface(self) -> Option<Surface> {
        Surface::ALL
            .get(self as usize)
            .copied()
            .or((self == Self::WalledWater).then_some(Surface::Water))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::WalledWater => "walled_water",
            Self::Wall => "wall",
            Self::HoleLine => "hole_line",
            _ => self.surface().map_or("ignored", Surface::name),
        }
    }

    pub fn label(self) -> String {
        label_of(self.name())
    }

    /// A path with a width is given by its centre line.
    pub fn is_line(self, width_m: Option<f64>) -> bool {
        matches!(self, Self::Wall | Self::HoleLine) || self == Self::Path && width_m.is_some()
    }
}

/// An outline drawn by hand, or a change to an imported one. What it leaves unset follows the source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct OutlineOverride {
    /// What it is. Walls and hole lines are open, and the rest are closed.
    pub surface: Option<Role>,
    /// The number of its hole. Without one it goes by the nearest hole line.
    #[schemars(range(min = 1, max = 999), extend("soft_max" = 18, "zero" = "None"))]
    pub hole: Option<u32>,
    /// With a width, a path's points are its centre line.
    #[schemars(range(min = 0.1, max = 50), extend("unit" = "m", "soft_max" = 8, "when" = "surface=path"))]
    pub width: Option<f64>,
    /// A removed outline is no part of the course.
    pub removed: bool,
    /// As [x, z].
    #[schemars(extend("hidden" = true))]
    pub points: Option<Vec<[f64; 2]>>,
    /// More such lists: islands, and other parts.
    #[schemars(extend("hidden" = true))]
    pub parts: Vec<Vec<[f64; 2]>>,
    #[schemars(extend("hidden" = true))]
    pub anchor: Option<Anchor>,
}

/// The imported shape as it was when it was changed, by which it is found again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Anchor {
    pub surface: Option<Role>,
    /// Its least and greatest (x, z).
    pub corners: [[f64; 2]; 2],
}

impl Record for OutlineOverride {
    const SECTION: &'static str = "outlines";

    fn check(&self) -> Result<(), String> {
        let all = || self.points.iter().chain(&self.parts).flatten();
        let is_near = all().flatten().all(|part| part.abs() <= FARTHEST_M);
        if is_near
            && all().count() <= MOST_POINTS
            && self.points.as_ref().is_none_or(|own| !own.is_empty())
        {
            return Ok(());
        }
        Err(format!(
            "points: an outline has 1 to {MOST_POINTS} points, within 100 km of the origin"
        ))
    }
}

impl OutlineOverride {
    /// Its points, and then its parts.
    pub fn curves(&self) -> Option<Vec<Vec<DVec2>>> {
        let all = std::iter::once(self.points.as_ref()?).chain(&self.parts);
        Some(all.map(|curve| curve.iter().copied().map(DVec2::from).collect()).collect())
    }

    pub fn with_curves(self, curves: &[Vec<DVec2>]) -> Self {
        let to_millimetres =
            |point: &DVec2| point.map(|part| limelight_geometry::rounded(part, 3)).to_array();
        let mut all = curves.iter().map(|curve| curve.iter().map(to_millimetres).collect());
        Self { points: all.next(), parts: all.collect(), ..self }
    }
}

/// Says what some imported shapes are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SurfaceRule {
    /// Words of a name or a group, a colour such as #43e561, a tag such as landuse=grass, or * for any shape.
    #[serde(rename = "match")]
    pub pattern: String,
    /// What those shapes are.
    pub surface: Role,
    /// It takes only shapes that nothing else names. Otherwise it comes before the built-in rules.
    pub fallback: bool,
}

impl Record for SurfaceRule {
    const SECTION: &'static str = "surface_rules";
}

/// The picture of the ground that outlines are drawn over.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AerialSettings {
    /// The id of its source.
    #[schemars(extend("hidden" = true))]
    pub source: String,
    /// Shows the course without it.
    pub hidden: bool,
    /// The system of its coordinates: EPSG:n, or local for plain distances from the origin.
    #[schemars(title = "CRS")]
    pub crs: String,
    /// The unit of local coordinates.
    #[schemars(extend("when" = "crs=local"))]
    pub units: Units,
    /// Moves it east.
    #[schemars(extend("unit" = "m"))]
    pub east: f64,
    /// Moves it north.
    #[schemars(extend("unit" = "m"))]
    pub north: f64,
    /// Its top left, top right and bottom left corners, in its CRS.
    #[schemars(extend("hidden" = true))]
    pub corners: [[f64; 2]; 3],
}

impl Record for AerialSettings {
    const SECTION: &'static str = "aerial";
    const LAYOUT: Layout = Layout::Single;
}

#[test]
fn every_surface_has_the_role_of_its_name() {
    for role in Role::ALL {
        assert_eq!(serde_json::json!(role), role.name());
    }
    assert!(Surface::ALL.iter().all(|own| Role::ALL.iter().any(|role| role.name() == own.name())));
}
