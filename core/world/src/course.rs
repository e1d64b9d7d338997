//! A golf course's outlines.

use glam::DVec2;
use limelight_derive::{Key, Keyed};
use limelight_geometry::{Bounds, Polygon, Polyline};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Finish, Id, Layer, Pattern};

/// From the lowest to the one that lies on top.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    Wood,
    PineStraw,
    DeepRough,
    Rough,
    FirstCut,
    Fairway,
    Fringe,
    Tee,
    Green,
    Water,
    Path,
    Bunker,
}

impl Surface {
    pub const ALL: [Self; 12] = [
        Self::Wood,
        Self::PineStraw,
        Self::DeepRough,
        Self::Rough,
        Self::FirstCut,
        Self::Fairway,
        Self::Fringe,
        Self::Tee,
        Self::Green,
        Self::Water,
        Self::Path,
        Self::Bunker,
    ];

    pub fn name(self) -> &'static str {
        [
            "wood",
            "pine_straw",
            "deep_rough",
            "rough",
            "first_cut",
            "fairway",
            "fringe",
            "tee",
            "green",
            "water",
            "path",
            "bunker",
        ][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|own| own.name() == name)
    }

    pub fn is_mown(self) -> bool {
        matches!(self, Self::Fairway | Self::Green | Self::Tee)
    }

    /// Whether a ball or a cart is meant to be there, so that nothing may be scattered on it.
    pub fn is_played(self) -> bool {
        self >= Self::FirstCut && self != Self::Water
    }

    pub fn finish(self) -> Finish {
        let (color, pattern) = match self {
            Self::Wood => ([66, 82, 52], Pattern::Grass),
            Self::PineStraw => ([128, 96, 62], Pattern::Grass),
            Self::DeepRough => ([92, 104, 58], Pattern::Grass),
            Self::FirstCut => ([90, 124, 66], Pattern::Grass),
            Self::Fringe => ([108, 148, 78], Pattern::Grass),
            Self::Rough => ([80, 108, 60], Pattern::Grass),
            Self::Fairway => ([102, 138, 72], Pattern::Turf),
            Self::Tee => ([110, 150, 86], Pattern::Turf),
            Self::Green => ([124, 166, 94], Pattern::Turf),
            Self::Water => ([40, 70, 80], Pattern::Water),
            Self::Path => ([168, 162, 148], Pattern::Paving),
            Self::Bunker => ([226, 210, 166], Pattern::Paving),
        };
        Finish::new(color).pattern(pattern).layer(Layer::COURSE.above(self as u8))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Outline {
    pub id: Id,
    pub surface: Surface,
    pub polygons: Vec<Polygon>,
    /// The number of its hole.
    pub hole: Option<u32>,
    /// The way that the hole is played where it passes, as a unit vector.
    pub play: Option<DVec2>,
}

impl Outline {
    pub fn bounds(&self) -> Bounds {
        self.polygons.iter().map(Polygon::bounds).fold(Bounds::default(), Bounds::union)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Hole {
    pub id: Id,
    /// From the file, or else counted on from the last that has one.
    pub number: u32,
    /// Empty if it only repeats the number.
    pub name: String,
    /// The line of play, from tee to green.
    pub line: Polyline,
}

/// A retaining wall at a pond's shore. Its direction means nothing.
#[derive(Clone, Debug, Serialize)]
pub struct Wall {
    pub id: Id,
    pub line: Polyline,
}

/// The channel of the keys of the meshes that stand for a broadleaf and a conifer, each a metre tall.
pub struct PlainTrees(pub [Key; 2]);

/// Published as `Keyed<Course>`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Course {
    pub outlines: Vec<Keyed<Outline>>,
    pub walls: Vec<Wall>,
    /// By number.
    pub holes: Vec<Hole>,
    pub trees: Vec<DVec2>,
}

impl Course {
    /// The one on top at a point.
    pub fn outline_at(&self, point: DVec2) -> Option<&Outline> {
        let under = self
            .outlines
            .iter()
            .filter(|outline| outline.polygons.iter().any(|polygon| polygon.contains(point)));
        under.max_by_key(|outline| outline.surface).map(|outline| &**outline)
    }

    /// Of the playing surfaces and their hazards.
    pub fn bounds(&self) -> Bounds {
        let played = self.outlines.iter().filter(|outline| {
            !matches!(outline.surface, Surface::Wood | Surface::Path | Surface::Water)
        });
        played.map(|outline| outline.bounds()).fold(Bounds::default(), Bounds::union)
    }
}
