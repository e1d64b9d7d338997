use glam::{Vec2, Vec3};
use limelight_derive::Keyed;
use limelight_world::mow::Stripes;
use limelight_world::{
    Batch, Camera, Distribution, Light, Lut, Material, Metaballs, Preset, Shaded,
};

use crate::{BakedLight, GroundMap, Reflections, Sky};

/// Everything in one picture. Equal scenes give equal pictures, so a caller can skip a frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub camera: Camera,
    pub sky: Sky,
    /// The colour of the endless ground, if there is one.
    pub ground_srgb: Option<[u8; 3]>,
    /// Its height.
    pub ground_m: f32,
    /// In place of its plain colour.
    pub ground_material: Option<Keyed<Material>>,
    /// Of mow lines, for the painter of the ground.
    pub stripes: Stripes,
    pub batches: Vec<Batch>,
    /// No cube map shows them.
    pub metaballs: Vec<Metaballs>,
    pub lights: Vec<Light>,
    /// Those that the lights name.
    pub distributions: Vec<Keyed<Distribution>>,
    /// Lines this far apart, between two (x, z) corners, over everything that faces up.
    pub tile_grid: Option<(f32, [Vec2; 2])>,
    pub fog: Fog,
    pub bloom: Bloom,
    pub grade: Grade,
    /// Post effects, in order. They work on exposed linear light, before the grade.
    pub effects: Vec<Shaded>,
    /// Only users' shaders and flipbooks read it.
    pub time_s: f32,
    pub mode: ViewMode,
    /// What the Lux view mode shows.
    pub ground_map: Option<GroundMap>,
    /// Tints what this camera has in focus, and marks where its focus plane cuts the scene.
    pub focus_plane: Option<Camera>,
    pub reflections: Reflections,
    /// The preset that the sky is, and one that it is blended with, each with its share of the light.
    pub presets: [(Preset, f32); 2],
    pub baked: Option<BakedLight>,
    /// What is in it was chosen for its camera, so it is of no use to another.
    pub follows_camera: bool,
}

impl Scene {
    pub fn new(camera: Camera) -> Self {
        Self {
            camera,
            sky: Sky::NOON,
            ground_srgb: Some([104, 103, 88]),
            ground_m: 0.0,
            ground_material: None,
            stripes: Stripes::default(),
            batches: Vec::new(),
            metaballs: Vec::new(),
            lights: Vec::new(),
            distributions: Vec::new(),
            tile_grid: None,
            fog: Fog::default(),
            bloom: Bloom::default(),
            grade: Grade::default(),
            effects: Vec::new(),
            time_s: 0.0,
            mode: ViewMode::Lit,
            ground_map: None,
            focus_plane: None,
            reflections: Reflections::default(),
            presets: [(Preset::Noon, 1.0), (Preset::Noon, 0.0)],
            baked: None,
            follows_camera: false,
        }
    }
}

/// Even below `base_m`, and thinning exponentially above it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// The share of light that it replaces in each metre, at its base.
    pub density_per_m: f32,
    pub base_m: f32,
    /// The rise over which the density falls by a factor of e.
    pub falloff_m: f32,
    /// A linear albedo, lit by the sky.
    pub color: Vec3,
}

impl Default for Fog {
    fn default() -> Self {
        Self { density_per_m: 0.0, base_m: 0.0, falloff_m: 30.0, color: Vec3::ONE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bloom {
    /// The share of all light that is spread. None is added.
    pub strength: f32,
    /// From 0 for a tight glow to 1 for a veil over the whole picture.
    pub radius: f32,
}

impl Default for Bloom {
    fn default() -> Self {
        Self { strength: 0.0, radius: 0.5 }
    }
}

/// The default changes nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Grade {
    /// A power of the light, about middle grey.
    pub contrast: f32,
    pub saturation: f32,
    /// What black shows as.
    pub lift: Vec3,
    /// Above 1 brightens the middle tones.
    pub gamma: Vec3,
    /// What white shows as.
    pub gain: Vec3,
    /// Multiplies the light, as a filter on the lens would.
    pub tint: Vec3,
    /// Applied last, from sRGB values to sRGB values.
    pub lut: Option<Keyed<Lut>>,
    pub lut_amount: f32,
}

impl Default for Grade {
    fn default() -> Self {
        Self {
            contrast: 1.0,
            saturation: 1.0,
            lift: Vec3::ZERO,
            gamma: Vec3::ONE,
            gain: Vec3::ONE,
            tint: Vec3::ONE,
            lut: None,
            lut_amount: 1.0,
        }
    }
}

/// The shaders have the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ViewMode {
    #[default]
    Lit,
    Albedo,
    Normals,
    Wireframe,
    /// Every surface is the same matt grey.
    Lighting,
    /// The ground has the colours of the scene's [`GroundMap`], and all else is grey.
    Lux,
    /// Every surface has the colour of the probe or cube map marker that it reflects.
    Probes,
    /// Each transparent layer, and each metaball that a ray must consider, makes a pixel hotter.
    Layers,
}

impl ViewMode {
    pub const ALL: [Self; 8] = [
        Self::Lit,
        Self::Albedo,
        Self::Normals,
        Self::Wireframe,
        Self::Lighting,
        Self::Lux,
        Self::Probes,
        Self::Layers,
    ];

    /// The others show values that no exposure applies to.
    pub(crate) fn shows_light(self) -> bool {
        matches!(self, Self::Lit | Self::Lighting)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Lit => "Lit",
            Self::Albedo => "Albedo",
            Self::Normals => "Normals",
            Self::Wireframe => "Wireframe",
            Self::Lighting => "Lighting only",
            Self::Lux => "Heat map of lux",
            Self::Probes => "Probe in use",
            Self::Layers => "Depth complexity",
        }
    }
}
