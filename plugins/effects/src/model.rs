use std::ops::Range;

use glam::{DVec3, Vec3, Vec4};
use limelight_api::Lifetimes;
use limelight_document::{Document, Id, Record};
use limelight_flock::Rules;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub fn single(vector: [f64; 3]) -> Vec3 {
    DVec3::from(vector).as_vec3()
}

/// One smooth surface round the balls and the flocks that name it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Metaballs {
    /// How far a ball pulls on others, in its own radii. More is smoother, and slower.
    #[schemars(range(min = 1.1, max = 4), extend("live" = true))]
    pub reach: f64,
    /// Multiplies the radius of every ball.
    #[schemars(range(min = 0, max = 100), extend("soft_max" = 3, "live" = true))]
    pub scale: f64,
    /// Of its surface.
    #[schemars(title = "Colour", inner(range(min = 0, max = 1)), extend("color" = true, "live" = true, "when" = "material="))]
    pub color: [f64; 3],
    /// From paint to bare metal.
    #[schemars(range(min = 0, max = 1), extend("when" = "material=", "live" = true))]
    pub metallic: f64,
    /// From polished to matt.
    #[schemars(range(min = 0, max = 1), extend("when" = "material=", "live" = true))]
    pub roughness: f64,
    /// The light that it gives off, in its own colour.
    #[schemars(range(min = 0, max = 1e7), extend("unit" = "cd/m²", "soft_max" = 30, "when" = "material=", "live" = true))]
    pub emission: f64,
    /// A material to use in place of its own colour and finish. It is drawn solid.
    #[schemars(extend("refers" = "material"))]
    pub material: String,
    /// Each ball casts the shadow that it would alone.
    #[schemars(extend("live" = true))]
    pub shadow: bool,
    /// It is not drawn.
    #[schemars(extend("live" = true))]
    pub hidden: bool,
}

impl Default for Metaballs {
    fn default() -> Self {
        Self {
            reach: 2.0,
            scale: 1.0,
            color: [0.8, 0.8, 0.85],
            metallic: 1.0,
            roughness: 0.15,
            emission: 0.0,
            material: String::new(),
            shadow: true,
            hidden: false,
        }
    }
}

impl Metaballs {
    /// Those that a field names.
    pub fn named<'a>(document: &'a Document, name: &str) -> Option<(&'a Id, &'a Self)> {
        document.records().find(|(id, _)| name.is_empty() || ***id == *name)
    }
}

impl Record for Metaballs {
    const SECTION: &'static str = "metaballs";
}

/// One ball of some metaballs, placed by hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Ball {
    /// Those that it merges with.
    #[schemars(extend("refers" = "metaballs"))]
    pub metaballs: String,
    /// Of its centre.
    #[schemars(extend("unit" = "m", "live" = true))]
    pub position: [f64; 3],
    /// When it is alone.
    #[schemars(range(min = 0, max = 1000), extend("unit" = "m", "soft_max" = 2, "live" = true))]
    pub radius: f64,
    /// It is not drawn.
    #[schemars(extend("live" = true))]
    pub hidden: bool,
    /// It cannot be picked or moved in the viewport.
    pub locked: bool,
}

impl Default for Ball {
    fn default() -> Self {
        Self {
            metaballs: String::new(),
            position: [0.0, 1.0, 0.0],
            radius: 0.4,
            hidden: false,
            locked: false,
        }
    }
}

impl Ball {
    /// Its centre and its radius.
    pub fn sphere(&self) -> Vec4 {
        single(self.position).extend(self.radius as f32)
    }
}

impl Record for Ball {
    const SECTION: &'static str = "balls";
}

/// Boids that chase a target. Each is a ball of some metaballs, or a copy of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Flock {
    /// A model or a prefab, which flies toward its +Z. With none, each boid is a ball.
    #[schemars(title = "Model", extend("refers" = "object"))]
    pub asset: String,
    /// Those that it adds its balls to.
    #[schemars(extend("refers" = "metaballs", "when" = "asset="))]
    pub metaballs: String,
    /// Those that are added appear at its position.
    #[schemars(range(min = 0, max = 100_000), extend("soft_max" = 1000, "live" = true))]
    pub count: u32,
    /// A ball's radius in metres, or a model's scale.
    #[schemars(range(min = 0, max = 1000), extend("soft_max" = 1, "live" = true))]
    pub size: f64,
    /// How much smaller the smallest boid is.
    #[schemars(range(min = 0, max = 1), extend("live" = true))]
    pub variety: f64,
    /// Where boids appear.
    #[schemars(extend("unit" = "m", "live" = true))]
    pub position: [f64; 3],
    /// They appear within this distance of it.
    #[schemars(range(min = 0, max = 10_000), extend("unit" = "m", "soft_max" = 10, "live" = true))]
    pub spread: f64,
    /// What they chase. Key it, and they follow its path.
    #[schemars(extend("unit" = "m", "live" = true))]
    pub target: [f64; 3],
    /// The fastest that one flies.
    #[schemars(range(min = 0, max = 1000), extend("unit" = "m/s", "soft_max" = 20, "live" = true))]
    pub speed: f64,
    /// The slowest, as a share of that.
    #[schemars(range(min = 0, max = 1), extend("live" = true))]
    pub slowest: f64,
    /// How hard they can turn.
    #[schemars(range(min = 0, max = 10_000), extend("unit" = "m/s²", "soft_max" = 40, "live" = true))]
    pub agility: f64,
    /// They heed the others that are this near.
    #[schemars(range(min = 0.01, max = 1000), extend("unit" = "m", "soft_max" = 5, "live" = true))]
    pub sight: f64,
    /// Nearer than this, they push each other apart.
    #[schemars(range(min = 0.01, max = 1000), extend("unit" = "m", "soft_max" = 2, "live" = true))]
    pub spacing: f64,
    /// How hard they push.
    #[schemars(range(min = 0, max = 100), extend("soft_max" = 4, "live" = true))]
    pub separation: f64,
    /// How much they match their neighbours' heading.
    #[schemars(range(min = 0, max = 100), extend("soft_max" = 4, "live" = true))]
    pub alignment: f64,
    /// How much they are drawn to their neighbours.
    #[schemars(range(min = 0, max = 100), extend("soft_max" = 4, "live" = true))]
    pub cohesion: f64,
    /// How much they are drawn to the target. Below zero they flee it.
    #[schemars(range(min = -100, max = 100), extend("soft_max" = 4, "live" = true))]
    pub chase: f64,
    /// How much each follows its own whim.
    #[schemars(range(min = 0, max = 100), extend("soft_max" = 4, "live" = true))]
    pub wander: f64,
    /// The centre of a ball that they keep out of.
    #[schemars(extend("unit" = "m", "live" = true))]
    pub obstacle: [f64; 3],
    /// Of that ball.
    #[schemars(range(min = 0, max = 10_000), extend("unit" = "m", "soft_max" = 10, "zero" = "None", "live" = true))]
    pub obstacle_radius: f64,
    /// Each gives another flight of the same kind.
    #[schemars(range(min = 0, max = 1_000_000), extend("soft_max" = 100, "live" = true))]
    pub seed: u32,
    /// When it appears.
    #[schemars(range(min = 0, max = 36_000), extend("unit" = "s", "soft_max" = 300))]
    pub start: f64,
    /// When it goes. With zero it stays.
    #[schemars(range(min = 0, max = 36_000), extend("unit" = "s", "soft_max" = 300))]
    pub end: f64,
    /// It has flown for this long when it appears.
    #[schemars(range(min = 0, max = 60), extend("unit" = "s", "soft_max" = 10))]
    pub head_start: f64,
    /// While it is selected, the viewport shows where some boids have been for this long.
    #[schemars(range(min = 0, max = 10), extend("unit" = "s", "soft_max" = 3, "live" = true))]
    pub trails: f64,
    /// It is not drawn.
    #[schemars(extend("live" = true))]
    pub hidden: bool,
    /// It cannot be picked or moved in the viewport.
    pub locked: bool,
}

impl Default for Flock {
    fn default() -> Self {
        Self {
            asset: String::new(),
            metaballs: String::new(),
            count: 200,
            size: 0.14,
            variety: 0.5,
            position: [0.0, 3.0, 0.0],
            spread: 1.5,
            target: [0.0, 3.0, 0.0],
            speed: 3.0,
            slowest: 0.4,
            agility: 6.0,
            sight: 1.0,
            spacing: 0.4,
            separation: 1.0,
            alignment: 1.0,
            cohesion: 0.5,
            chase: 1.0,
            wander: 0.3,
            obstacle: [0.0; 3],
            obstacle_radius: 0.0,
            seed: 1,
            start: 0.0,
            end: 0.0,
            head_start: 0.0,
            trails: 1.5,
            hidden: false,
            locked: false,
        }
    }
}

impl Flock {
    /// The live fields that do not change how it flies.
    pub const SHOWING: [&str; 4] = ["size", "variety", "trails", "hidden"];

    /// Without what does not change how it flies.
    pub fn flying(&self) -> Self {
        let Self { asset, metaballs, size, variety, trails, end, hidden, locked, .. } =
            Self::default();
        Self { asset, metaballs, size, variety, trails, end, hidden, locked, ..self.clone() }
    }

    pub fn lifetime(&self) -> Range<f64> {
        Lifetimes::between(self.start, self.end)
    }

    pub fn rules(&self) -> Rules {
        Rules {
            count: self.count,
            seed: self.seed,
            home: single(self.position),
            spread: self.spread as f32,
            target: single(self.target),
            speeds: [(self.speed * self.slowest) as f32, self.speed as f32],
            agility: self.agility as f32,
            sight: self.sight as f32,
            spacing: self.spacing as f32,
            separation: self.separation as f32,
            alignment: self.alignment as f32,
            cohesion: self.cohesion as f32,
            chase: self.chase as f32,
            wander: self.wander as f32,
            obstacle_radius: self.obstacle_radius as f32,
            obstacle: single(self.obstacle),
        }
    }
}

impl Record for Flock {
    const SECTION: &'static str = "flocks";
}
