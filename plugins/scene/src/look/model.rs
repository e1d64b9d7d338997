use limelight_document::{Layout, Object, Record};
use limelight_world::Preset;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The sky, the air, and how bright the picture is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Environment {
    /// Which of the four skies to use. Lamps are lit at night.
    pub sky: Preset,
    /// A second sky, which Blend fades to.
    #[schemars(title = "Blend to")]
    pub blend_to: Preset,
    /// From 0 for the first sky to 1 for the second. Baked light is blended with them.
    #[schemars(range(min = 0, max = 1), extend("live" = true))]
    pub blend: f64,
    /// Where the sun is, counter-clockwise from east.
    #[schemars(title = "Sun direction", range(min = 0, max = 360), extend("unit" = "°", "live" = true))]
    pub sun_direction_deg: f64,
    /// Each step up doubles the brightness.
    #[schemars(range(min = -24, max = 24), extend("unit" = "EV", "live" = true))]
    pub exposure: f64,
    /// Draws endless level ground at height zero.
    pub ground: bool,
    /// How thick the fog is at its base. At 3 a kilometre, things fade out within one.
    #[schemars(range(min = 0, max = 10_000), extend("unit" = "/km", "soft_max" = 60, "live" = true))]
    pub fog: f64,
    /// The height at which the fog has that thickness.
    #[schemars(extend("unit" = "m", "live" = true))]
    pub fog_base: f64,
    /// Over this height above its base the fog thins to about a third.
    #[schemars(range(min = 0.1, max = 100_000), extend("unit" = "m", "soft_max" = 200, "live" = true))]
    pub fog_falloff: f64,
    /// The sky lights it.
    #[schemars(title = "Fog colour", inner(range(min = 0, max = 1)), extend("color" = true, "live" = true))]
    pub fog_color: [f64; 3],
    /// The share of light that the lens spreads into a glow.
    #[schemars(range(min = 0, max = 1), extend("soft_max" = 0.3, "live" = true))]
    pub bloom: f64,
    /// How far that glow reaches.
    #[schemars(range(min = 0, max = 1), extend("live" = true))]
    pub bloom_radius: f64,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            sky: Preset::Noon,
            blend_to: Preset::Sunset,
            blend: 0.0,
            sun_direction_deg: 235.0,
            exposure: 0.0,
            ground: true,
            fog: 0.0,
            fog_base: 0.0,
            fog_falloff: 30.0,
            fog_color: [0.9; 3],
            bloom: 0.0,
            bloom_radius: 0.5,
        }
    }
}

impl Record for Environment {
    const SECTION: &'static str = "environment";
    const LAYOUT: Layout = Layout::Single;
}

/// Colour grading, after the exposure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Grade {
    /// About middle grey. 1 changes nothing.
    #[schemars(range(min = 0, max = 4), extend("soft_max" = 2, "live" = true))]
    pub contrast: f64,
    /// Zero is black and white.
    #[schemars(range(min = 0, max = 4), extend("soft_max" = 2, "live" = true))]
    pub saturation: f64,
    /// A filter over the lens.
    #[schemars(inner(range(min = 0, max = 1)), extend("color" = true, "live" = true))]
    pub tint: [f64; 3],
    /// Raises the blacks in red, green and blue.
    #[schemars(inner(range(min = -1, max = 1)), extend("live" = true))]
    pub lift: [f64; 3],
    /// Above 1, brightens the middle tones in red, green and blue.
    #[schemars(inner(range(min = 0.1, max = 5)), extend("live" = true))]
    pub gamma: [f64; 3],
    /// Multiplies the whites in red, green and blue.
    #[schemars(inner(range(min = 0, max = 5)), extend("live" = true))]
    pub gain: [f64; 3],
    /// A .cube file, applied last, to sRGB values.
    #[schemars(title = "LUT", extend("refers" = "lut"))]
    pub lut: String,
    /// How much of the LUT's change to take.
    #[schemars(title = "LUT amount", range(min = 0, max = 1), extend("live" = true))]
    pub lut_amount: f64,
}

impl Default for Grade {
    fn default() -> Self {
        let (lift, one) = ([0.0; 3], [1.0; 3]);
        Self {
            contrast: 1.0,
            saturation: 1.0,
            tint: one,
            lift,
            gamma: one,
            gain: one,
            lut: String::new(),
            lut_amount: 1.0,
        }
    }
}

impl Record for Grade {
    const SECTION: &'static str = "grade";
    const LAYOUT: Layout = Layout::Single;
}

/// A shader that runs over the whole picture, before grading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PostEffect {
    /// An effect that is off is skipped.
    #[schemars(extend("live" = true))]
    pub enabled: bool,
    /// Lower runs first.
    #[schemars(range(min = -1000, max = 1000))]
    pub order: i32,
    /// Its WGSL file.
    #[schemars(extend("refers" = "effect_shader"))]
    pub shader: String,
    /// The shader's parameters, by name.
    #[schemars(extend("named" = true, "live" = true))]
    pub parameters: Object,
}

impl Default for PostEffect {
    fn default() -> Self {
        Self { enabled: true, order: 0, shader: String::new(), parameters: Object::new() }
    }
}

impl Record for PostEffect {
    const SECTION: &'static str = "post_effects";
}
