//! The renderer: draws a plain [`Scene`] into a texture. `docs/renderer.md` describes its passes.
//!
//! It knows no document and no user interface.

mod baked;
mod bloom;
mod cache;
mod capture;
mod cascades;
mod compute;
mod distributions;
mod effects;
mod forward;
mod frame;
mod frustum;
mod gpu;
mod ground;
mod ground_map;
mod lamp_grid;
mod lamp_shadows;
mod lamps;
mod lens;
mod lens_layers;
mod lighting;
mod lists;
mod lut;
mod material_effects;
mod materials;
mod meshes;
mod metaballs;
mod mipmaps;
mod post;
mod quality;
mod readback;
mod reflectance;
mod reflections;
mod renderer;
mod resources;
mod scene;
mod screen;
mod shadow_maps;
mod surfaces;
mod targets;
mod transparency;
mod user_shader;
mod variant;
mod view;
mod wgsl;

pub use baked::{BakedLight, BakedSample, BakedVolume};
pub use capture::{Band, MAX_SIDE, Output};
pub use compute::{GROUPS_PER_ROW, Kernel, Storage};
pub use gpu::{Gpu, GpuError, GpuFailure, device_descriptor};
pub use ground_map::GroundMap;
pub use limelight_world::Sky;
pub use quality::Quality;
pub use reflections::{
    CubeLevels, CubeMap, GLOSS_LEVELS, Influence, MOST_MARKERS, Reflections, Refresh, Seen,
};
pub use renderer::Renderer;
pub use scene::{Bloom, Fog, Grade, Scene, ViewMode};
pub use user_shader::{ShaderError, compile_shader};
pub use wgsl::{EFFECT_TEMPLATE, MATERIAL_TEMPLATE};

#[cfg(test)]
mod tests;
