//! The shaders' text, and the switches that specialise it.
//!
//! A switch is a constant at the top of the text. A software renderer runs both sides of every
//! branch, so only what is compiled out is free.

macro_rules! files {
    ($($name:literal),*) => {
        concat!($(include_str!(concat!("../../assets/shaders/", $name, ".wgsl"))),*)
    };
}

pub const SCENE: &str = files!(
    "frame",
    "air",
    "vertex",
    "patterns",
    "material",
    "material_effects",
    "brdf",
    "lights",
    "baked",
    "ground_map",
    "cube",
    "reflections",
    "scene"
);
pub const LISTED: &str = files!("lists", "listed");
pub const METABALL_SURFACE: &str = files!("metaball_surface");
pub const COMPOSITE: &str = files!("frame", "lists", "composite");
pub const METABALLS: &str = files!("frame", "lists", "metaballs");
pub const LENS: &str = files!("frame", "screen", "lens");
pub const BLOOM: &str = files!("frame", "screen", "bloom");
pub const EFFECT: &str = files!("frame", "screen", "effect");
pub const FINISH: &str = files!("frame", "screen", "tone", "finish");
pub const PREFILTER: &str = files!("frame", "cube", "prefilter");
pub const UNFOLD: &str = files!("frame", "cube", "tone", "unfold");
pub const USER: &str = files!("user");
pub const MATERIAL_TEMPLATE: &str = files!("templates/material");
pub const EFFECT_TEMPLATE: &str = files!("templates/effect");

macro_rules! switches {
    ($($name:ident),* $(,)?) => {
        const NAMES: &[&str] = &[$(stringify!($name)),*];
        impl Switches {
            switches!(@bits 0; $($name)*);
        }
    };
    (@bits $bit:expr; $name:ident $($rest:ident)*) => {
        pub const $name: Self = Self(1 << ($bit));
        switches!(@bits $bit + 1; $($rest)*);
    };
    (@bits $bit:expr;) => {};
}

/// A set of switches that are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Switches(u64);

switches! {
    // Surfaces without a material.
    FACADES, MOTTLED, GLOSSY, SAMPLE_BALLS,
    // Materials.
    MATERIAL, BLINN_PHONG, CUTOUT, TRANSPARENT, GLASS, ADDED, BILLBOARD, MASK, TRANSITION, FLIPBOOK,
    COLOR_MAP, FINISH_MAP, NORMAL_MAP, OCCLUSION_MAP, EMISSIVE_MAP, OPACITY_MAP,
    // Light.
    KEY_LIGHT, FILL_LIGHTS, SUN_SHADOW, CASCADES, LAMPS, LAMP_SHADOWS, REFLECTIONS, BAKED, BAKED_BLEND,
    // The rest of the scene.
    FOG, TILE_GRID, FOCUS_PLANE, COARSE_DEPTH, DISSOLVES,
    // Passes over the picture.
    MULTISAMPLED, ROUGH, SPLINES, TILED, SMOOTH_EDGES, BLOOM, TONE, GRADE, LUT,
}

impl Switches {
    pub const NONE: Self = Self(0);

    pub fn when(self, on: bool) -> Self {
        if on { self } else { Self::NONE }
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn only(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn declarations(self) -> String {
        let declare = |(bit, name)| format!("const {name} = {};\n", self.has(Self(1_u64 << bit)));
        NAMES.iter().enumerate().map(declare).collect()
    }
}

impl std::ops::BitOr for Switches {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
