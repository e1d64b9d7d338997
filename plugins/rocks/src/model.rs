use glam::{Affine3A, DVec2, DVec3, Vec3};
use limelight_api::pose::rotation;
use limelight_document::{Layout, Parts, Record};
use limelight_rock::{Baking, Coat, Form, Stone};
use limelight_world::library::Pictures;
use limelight_world::{Aabb, NormalY};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_POINTS: usize = 10_000;
const FARTHEST_M: f64 = 100_000.0;

/// The design of a rock. It stands in the scene itself, and is what placed and scattered rocks are copies of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Rock {
    /// Its longest side.
    #[schemars(range(min = 0.01, max = 500), extend("unit" = "m", "soft_max" = 10))]
    pub size: f64,
    #[serde(flatten)]
    pub form: Form,
    /// The built-in stone.
    #[schemars(extend("when" = "image="))]
    pub stone: Stone,
    /// Of the built-in stone.
    #[schemars(title = "Colour", inner(range(min = 0, max = 1)), extend("color" = true, "when" = "image="))]
    pub color: [f64; 3],
    /// A picture in place of the built-in stone. It need not tile.
    #[schemars(extend("refers" = "texture"))]
    pub image: String,
    /// Another for what faces up, such as moss or snow.
    #[schemars(extend("refers" = "texture"))]
    pub top_image: String,
    /// How many times a picture fits along the rock. Each repeat is mirrored.
    #[schemars(range(min = 0.1, max = 32), extend("soft_max" = 6))]
    pub repeats: f64,
    /// How widely the three projections fade into each other.
    #[schemars(range(min = 0, max = 1))]
    pub blend: f64,
    /// Darkens cracks and lightens edges.
    #[schemars(range(min = 0, max = 1))]
    pub weathering: f64,
    /// The side of each map.
    #[schemars(range(min = 64, max = 4096), extend("unit" = "px", "step" = 256))]
    pub map_size: u32,
    /// The level of detail that the maps are taken from.
    #[schemars(range(min = 0, max = 5))]
    pub source_level: u32,
    /// The level of detail that the normal map is made for. One finer than the source counts as the source.
    #[schemars(range(min = 1, max = 6))]
    pub game_level: u32,
    /// Of the normal map's PNG: y+ for Blender, Godot and Unity, and y- for Unreal. A GLB is always y+.
    #[schemars(title = "Normal green")]
    pub normal_y: NormalY,
    /// How many seeds, from its own on, are scattered and exported.
    #[schemars(range(min = 1, max = 64), extend("soft_max" = 12))]
    pub variations: u32,
    /// The share of its height that is under the ground.
    #[schemars(range(min = 0, max = 0.9))]
    pub sink: f64,
    /// The ground under it.
    #[schemars(extend("unit" = "m"))]
    pub position: [f64; 3],
    /// About Z, then X, then Y.
    #[schemars(title = "Rotation", extend("unit" = "°", "soft_max" = 360))]
    pub rotation_deg: [f64; 3],
    /// Only its copies are drawn.
    pub hidden: bool,
    /// It cannot be picked or moved in the viewport.
    pub locked: bool,
}

impl Default for Rock {
    fn default() -> Self {
        Self {
            size: 2.0,
            form: Form::default(),
            stone: Stone::Granite,
            color: [0.24, 0.23, 0.21],
            image: String::new(),
            top_image: String::new(),
            repeats: 1.0,
            blend: 0.4,
            weathering: 0.5,
            map_size: 1024,
            source_level: 0,
            game_level: 2,
            normal_y: NormalY::Up,
            variations: 1,
            sink: 0.1,
            position: [0.0; 3],
            rotation_deg: [0.0; 3],
            hidden: false,
            locked: false,
        }
    }
}

impl Record for Rock {
    const SECTION: &'static str = "rocks";
    const LAYOUT: Layout = Layout::Each;
}

impl Rock {
    /// Variation 0 is the rock itself.
    pub fn variation(&self, number: u32) -> Form {
        Form { seed: self.form.seed + number % self.variations, ..self.form.clone() }
    }

    pub fn coat(&self, pictures: Option<&Pictures>) -> Coat {
        let picture = |path: &String| pictures?.0.get(path).cloned();
        Coat {
            stone: self.stone,
            color: DVec3::from(self.color).as_vec3(),
            image: picture(&self.image),
            top_image: picture(&self.top_image),
            repeats: self.repeats as f32,
            blend: self.blend as f32,
            weathering: self.weathering as f32,
        }
    }

    pub fn baking(&self) -> Baking {
        let game_level = self.game_level.max(self.source_level);
        Baking { side: self.map_size, source_level: self.source_level, game_level }
    }

    pub fn build(&self) -> Build {
        let proportions = DVec3::from(self.form.proportions).as_vec3();
        Build {
            size_m: self.size as f32,
            proportions: proportions / proportions.max_element(),
            sink: self.sink as f32,
        }
    }

    pub fn world_from_mesh(&self) -> Affine3A {
        self.build().world_from_mesh(self.position.into(), self.rotation_deg.into(), DVec3::ONE)
    }

    /// In the world.
    pub fn bounds(&self) -> Aabb {
        self.build().bounds().placed(self.world_from_mesh())
    }
}

/// What it takes to stand a rock somewhere.
#[derive(Clone, Copy, Serialize)]
pub struct Build {
    pub size_m: f32,
    proportions: Vec3,
    sink: f32,
}

impl Build {
    /// Of its meshes, which are a metre long.
    pub fn bounds(self) -> Aabb {
        let half = self.proportions / 2.0;
        Aabb { min: -half.with_y(0.0), max: half.with_y(self.proportions.y) }
    }

    pub fn world_from_mesh(self, position: DVec3, rotation_deg: DVec3, scale: DVec3) -> Affine3A {
        let (scale, turn) = (scale.as_vec3() * self.size_m, rotation(rotation_deg.as_vec3()));
        Affine3A::from_scale_rotation_translation(scale, turn, position.as_vec3())
            * Affine3A::from_translation(Vec3::NEG_Y * self.sink * self.proportions.y)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Inside,
    Along,
}

/// A rule that scatters copies of a rock, clear of the playing surfaces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Scatter {
    /// The design. With none, the first.
    #[schemars(extend("refers" = "rock"))]
    pub rock: String,
    /// Over an area, or along its edge or a line.
    pub mode: Mode,
    /// An outline or a wall of the course, or a surface for all its outlines. With none, its own points.
    #[schemars(extend("refers" = "ground"))]
    pub outline: String,
    /// Between the places where a rock may be.
    #[schemars(range(min = 0.1, max = 1000), extend("unit" = "m", "soft_max" = 30))]
    pub spacing: f64,
    /// The share of those places that get one.
    #[schemars(range(min = 0, max = 1))]
    pub coverage: f64,
    /// How far a rock may stray to either side.
    #[schemars(range(min = 0, max = 100), extend("unit" = "m", "soft_max" = 10, "when" = "mode=along"))]
    pub spread: f64,
    /// Times the design's size. Most rocks are nearer this.
    #[schemars(range(min = 0.02, max = 20), extend("soft_max" = 2))]
    pub smallest: f64,
    /// Times the design's size.
    #[schemars(range(min = 0.02, max = 20), extend("soft_max" = 3))]
    pub largest: f64,
    /// The most that a rock leans from the slope.
    #[schemars(title = "Tilt", range(min = 0, max = 90), extend("unit" = "°"))]
    pub tilt_deg: f64,
    /// Between a rock and any fairway, green, tee, bunker or path.
    #[schemars(range(min = 0, max = 50), extend("unit" = "m", "soft_max" = 10))]
    pub clearance: f64,
    /// How far two rocks may reach into each other. Past that, the smaller is left out.
    #[schemars(range(min = 0, max = 1))]
    pub overlap: f64,
    /// Each gives another arrangement.
    #[schemars(range(min = 0, max = 4_000_000_000_u32), extend("soft_max" = 100))]
    pub seed: u32,
    /// As [x, z].
    #[schemars(extend("hidden" = true))]
    pub points: Vec<[f64; 2]>,
}

impl Default for Scatter {
    fn default() -> Self {
        Self {
            rock: String::new(),
            mode: Mode::Inside,
            outline: String::new(),
            spacing: 4.0,
            coverage: 0.7,
            spread: 1.0,
            smallest: 0.35,
            largest: 1.3,
            tilt_deg: 10.0,
            clearance: 1.0,
            overlap: 0.3,
            seed: 1,
            points: Vec::new(),
        }
    }
}

impl Record for Scatter {
    const SECTION: &'static str = "rock_scatters";

    fn check(&self) -> Result<(), String> {
        let is_near = self.points.iter().flatten().all(|part| part.abs() <= FARTHEST_M);
        let cause = || {
            format!(
                "points: a scatter has at most {MOST_POINTS} points, within 100 km of the origin"
            )
        };
        (is_near && self.points.len() <= MOST_POINTS).then_some(()).ok_or_else(cause)
    }
}

impl Scatter {
    pub fn corners(&self) -> Vec<DVec2> {
        self.points.iter().copied().map(DVec2::from).collect()
    }
}

/// A correction to one scattered rock, or a rock placed by hand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RockOverride {
    /// The design that it is a copy of.
    #[schemars(extend("refers" = "rock"))]
    pub rock: Option<String>,
    /// Which of the design's variations, counted round from 0.
    #[schemars(range(min = 0, max = 63), extend("soft_max" = 11))]
    pub variation: Option<u32>,
    /// The ground under it.
    #[schemars(extend("unit" = "m"))]
    pub position: Option<[f64; 3]>,
    /// About Z, then X, then Y.
    #[schemars(title = "Rotation", extend("unit" = "°", "soft_max" = 360))]
    pub rotation_deg: Option<[f64; 3]>,
    /// Times the design's size, along its own axes.
    #[schemars(inner(range(min = 0.001, max = 1000)))]
    pub scale: Option<[f64; 3]>,
    /// A locked rock stays as it is, whatever the scatter does, and cannot be dragged.
    pub locked: bool,
    /// A removed rock is neither drawn nor exported.
    pub removed: bool,
    /// Where the scattered rock stood.
    #[schemars(extend("hidden" = true))]
    pub anchor: Option<[f64; 3]>,
    /// How it looked, so that an orphan stays the same.
    #[schemars(extend("hidden" = true))]
    pub was: Option<Stance>,
    /// Names the file that holds this record.
    #[schemars(extend("hidden" = true))]
    pub tile: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Stance {
    pub rock: String,
    pub variation: u32,
    pub rotation_deg: [f64; 3],
    pub scale: [f64; 3],
}

impl Record for RockOverride {
    const SECTION: &'static str = "placed_rocks";
    const LAYOUT: Layout = Layout::Parts(Parts {
        folder: Self::SECTION,
        part_of: |document, id| Some(document.record::<Self>(id)?.tile.clone()),
    });
}
