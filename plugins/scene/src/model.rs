use limelight_document::{Layout, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The sky, and how bright the picture is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Environment {
    /// The time of day. Lamps are lit at night.
    pub sky: TimeOfDay,
    /// Where the sun is, counter-clockwise from east.
    #[schemars(title = "Sun direction", range(min = 0, max = 360), extend("unit" = "°", "live" = true))]
    pub sun_direction_deg: f64,
    /// Each step up doubles the brightness.
    #[schemars(range(min = -8, max = 8), extend("unit" = "EV", "live" = true))]
    pub exposure: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TimeOfDay {
    Noon,
    Sunset,
    Night,
}

impl Default for Environment {
    fn default() -> Self {
        Self { sky: TimeOfDay::Noon, sun_direction_deg: 235.0, exposure: 0.0 }
    }
}

impl Record for Environment {
    const SECTION: &'static str = "environment";
    const LAYOUT: Layout = Layout::Single;
}

/// A full-frame camera with a thin lens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Camera {
    /// Where it stands.
    #[schemars(extend("unit" = "m", "live" = true))]
    pub position: [f64; 3],
    /// The point that it looks at.
    #[schemars(extend("unit" = "m", "live" = true))]
    pub target: [f64; 3],
    /// From the bottom of the picture to its top.
    #[schemars(title = "Field of view", range(min = 1, max = 170), extend("unit" = "°", "soft_max" = 100, "live" = true))]
    pub fov_deg: f64,
    /// Things this far ahead are sharp.
    #[schemars(range(min = 0.05, max = 100_000), extend("unit" = "m", "soft_max" = 40, "live" = true))]
    pub focus_distance: f64,
    /// A lower number blurs more of what is out of focus.
    #[schemars(title = "F-stop", range(min = 0.05, max = 128), extend("soft_max" = 8, "live" = true))]
    pub f_stop: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            position: [0.0, 2.0, 10.0],
            target: [0.0, 1.0, 0.0],
            fov_deg: 40.0,
            focus_distance: 10.0,
            f_stop: 2.8,
        }
    }
}

impl Record for Camera {
    const SECTION: &'static str = "cameras";
}

/// A source of light.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Light {
    #[schemars(extend("hidden" = true))]
    pub kind: LightKind,
    /// Where it is.
    #[schemars(extend("unit" = "m", "live" = true))]
    pub position: [f64; 3],
    /// Its intensity. A household bulb is about 100 cd, which shows only at night.
    #[schemars(title = "Intensity", range(min = 0, max = 1e9), extend("unit" = "cd", "soft_max" = 1000, "live" = true))]
    pub candela: f64,
    /// Multiplies the intensity.
    #[schemars(title = "Colour", inner(range(min = 0, max = 1)), extend("color" = true, "live" = true))]
    pub color: [f64; 3],
    /// The radius of a glowing ball drawn at the light. Zero draws none.
    #[schemars(range(min = 0, max = 100), extend("unit" = "m", "soft_max" = 1, "live" = true))]
    pub bulb: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LightKind {
    Point,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightKind::Point,
            position: [0.0, 3.0, 0.0],
            candela: 100.0,
            color: [1.0; 3],
            bulb: 0.0,
        }
    }
}

impl Record for Light {
    const SECTION: &'static str = "lights";
}

/// A simple solid, for blocking out a shot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Prop {
    /// The kind of solid.
    pub shape: Shape,
    /// Of its centre.
    #[schemars(extend("unit" = "m", "live" = true))]
    pub position: [f64; 3],
    /// About Z, then X, then Y.
    #[schemars(title = "Rotation", extend("unit" = "°", "live" = true))]
    pub rotation_deg: [f64; 3],
    /// Along its own axes.
    #[schemars(inner(range(min = 0.001)), extend("unit" = "m", "live" = true))]
    pub size: [f64; 3],
    /// Of its surface.
    #[schemars(title = "Colour", inner(range(min = 0, max = 1)), extend("color" = true, "live" = true))]
    pub color: [f64; 3],
    /// From matt to polished.
    #[schemars(range(min = 0, max = 1), extend("live" = true))]
    pub gloss: f64,
    /// From paint to bare metal.
    #[schemars(range(min = 0, max = 1), extend("live" = true))]
    pub metal: f64,
    /// The light that its surface gives off. It lights nothing else.
    #[schemars(range(min = 0, max = 1e6), extend("unit" = "cd/m²", "soft_max" = 30, "live" = true))]
    pub glow: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    Box,
    Sphere,
    Cylinder,
    Ring,
}

impl Default for Prop {
    fn default() -> Self {
        let (position, color) = ([0.0, 0.5, 0.0], [0.6; 3]);
        Self {
            shape: Shape::Box,
            position,
            rotation_deg: [0.0; 3],
            size: [1.0; 3],
            color,
            gloss: 0.3,
            metal: 0.0,
            glow: 0.0,
        }
    }
}

impl Prop {
    /// From a shape that fills a unit cube.
    pub fn world_from_model(&self) -> glam::Affine3A {
        let [x, y, z] = self.rotation_deg.map(|angle| angle.to_radians() as f32);
        let rotation = glam::Quat::from_euler(glam::EulerRot::YXZ, y, x, z);
        glam::Affine3A::from_scale_rotation_translation(
            single(self.size),
            rotation,
            single(self.position),
        )
    }
}

impl Record for Prop {
    const SECTION: &'static str = "props";
}

pub fn single(vector: [f64; 3]) -> glam::Vec3 {
    glam::DVec3::from(vector).as_vec3()
}
