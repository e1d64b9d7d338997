use glam::{Affine3A, DVec3, Vec3};
use limelight_api::pose::rotation;
use limelight_card::{Quality, Twig};
use limelight_document::{Layout, Record};
use limelight_world::NormalY;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// From which a finished card's ambient light comes.
const DIRECTIONS: u32 = 96;

/// A branch, and the card that is baked from it and from those that join it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Branch {
    /// With none, it is the built-in twig.
    #[schemars(extend("refers" = "object"))]
    pub model: String,
    #[serde(flatten)]
    pub twig: Twig,
    /// Another branch, on whose card this one goes.
    #[schemars(title = "On the card of", extend("refers" = "branch"))]
    pub card: String,
    /// Of its middle, in the square from -1 to 1. Z is toward the camera.
    #[schemars(inner(range(min = -100, max = 100)), extend("step" = 0.1))]
    pub offset: [f64; 3],
    /// About Z, then X, then Y.
    #[schemars(title = "Turn", extend("unit" = "°", "soft_max" = 360))]
    pub turn_deg: [f64; 3],
    /// At 1 it just fits the square.
    #[schemars(range(min = 0.01, max = 100), extend("soft_max" = 2))]
    pub scale: f64,
    /// The side of each map.
    #[schemars(range(min = 64, max = 4096), extend("unit" = "px", "step" = 256, "when" = "card="))]
    pub map_size: u32,
    /// Each way, in each texel.
    #[schemars(title = "Supersampling", range(min = 1, max = 8), extend("when" = "card="))]
    pub samples: u32,
    /// The most that the card's mesh has. More leave fewer clear pixels to draw.
    #[schemars(range(min = 4, max = 16), extend("when" = "card="))]
    pub corners: u32,
    /// Of the normal map's PNG: y+ for Blender, Godot and Unity, and y- for Unreal. A GLB is always y+.
    #[schemars(title = "Normal green", extend("when" = "card="))]
    pub normal_y: NormalY,
    /// Which of the course's trees are made of this card.
    #[schemars(extend("when" = "card="))]
    pub trees: Trees,
    /// The side of the square, in the scene and in the exported mesh.
    #[schemars(range(min = 0.01, max = 100), extend("unit" = "m", "soft_max" = 5, "when" = "card="))]
    pub size: f64,
    /// Where the card stands in the scene, with its source beside it.
    #[schemars(extend("unit" = "m", "when" = "card="))]
    pub position: [f64; 3],
    /// It is not shown in the scene. Its trees are.
    #[schemars(extend("when" = "card="))]
    pub hidden: bool,
    /// It cannot be picked or moved in the viewport.
    #[schemars(extend("when" = "card="))]
    pub locked: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trees {
    #[default]
    None,
    Broadleaf,
    Conifer,
    All,
}

impl Default for Branch {
    fn default() -> Self {
        Self {
            model: String::new(),
            twig: Twig::default(),
            card: String::new(),
            offset: [0.0; 3],
            turn_deg: [0.0; 3],
            scale: 1.0,
            map_size: 1024,
            samples: 3,
            corners: 8,
            normal_y: NormalY::Up,
            trees: Trees::None,
            size: 2.0,
            position: [0.0; 3],
            hidden: false,
            locked: false,
        }
    }
}

impl Record for Branch {
    const SECTION: &'static str = "branches";
    const LAYOUT: Layout = Layout::Each;
}

impl Branch {
    pub fn quality(&self) -> Quality {
        Quality {
            side: self.map_size,
            samples: self.samples,
            directions: DIRECTIONS,
            corners: self.corners,
        }
    }

    /// From where it just fits the square.
    pub fn arrangement(&self) -> Affine3A {
        let [offset, turn_deg] = [self.offset, self.turn_deg].map(|own| DVec3::from(own).as_vec3());
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.scale as f32),
            rotation(turn_deg),
            offset,
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Bark,
    Leaves,
    Skipped,
}

/// Corrections to what was guessed about one part of a branch's model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PartOverride {
    /// Leaves are cut out by their alpha, and let light through. A skipped part is not baked.
    pub kind: Option<Kind>,
    /// Its colour, and its alpha if it has any.
    #[schemars(extend("refers" = "texture"))]
    pub diffuse: Option<String>,
    /// In tangent space.
    #[schemars(extend("refers" = "texture"))]
    pub normal: Option<String>,
    /// Which way the green of that normal map points.
    #[schemars(title = "Normal green")]
    pub normal_y: Option<NormalY>,
    /// A grey mask, or a picture with alpha.
    #[schemars(extend("refers" = "texture"))]
    pub opacity: Option<String>,
    /// Specular, roughness and subsurface in red, green and blue.
    #[schemars(title = "SRS", extend("refers" = "texture"))]
    pub srs: Option<String>,
    /// 0.5 is a reflectance of 4%.
    #[schemars(range(min = 0, max = 1), extend("when" = "srs="))]
    pub specular: Option<f64>,
    /// From polished to matt.
    #[schemars(range(min = 0, max = 1), extend("when" = "srs="))]
    pub roughness: Option<f64>,
    /// Multiplies the blue of its SRS map, or else of its diffuse map.
    #[schemars(range(min = 0, max = 16), extend("soft_max" = 8, "when" = "kind=leaves"))]
    pub subsurface: Option<f64>,
}

impl Record for PartOverride {
    const SECTION: &'static str = "branch_parts";
}

impl PartOverride {
    /// In the order of [`limelight_card::guess::Role`].
    pub fn files(&self) -> [&Option<String>; 4] {
        [&self.diffuse, &self.normal, &self.opacity, &self.srs]
    }
}
