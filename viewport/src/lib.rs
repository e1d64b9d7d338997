//! The renderer: draws a plain [`Scene`] into a texture.
//!
//! It knows no document and no user interface.

mod capture;
mod frame;
mod frustum;
mod gpu;
mod light_grid;
mod meshes;
mod pipelines;
mod quality;
mod renderer;
mod scene;
mod shadow;
mod sky;
mod targets;
mod user_shader;

pub use capture::{Band, MAX_SIDE, Output};
pub use gpu::{Gpu, GpuError, GpuFailure, device_descriptor};
pub use quality::Quality;
pub use renderer::Renderer;
pub use scene::{Bloom, Fog, Grade, Scene, ViewMode};
pub use sky::Sky;
pub use user_shader::{EFFECT_TEMPLATE, MATERIAL_TEMPLATE, ShaderError, compile_shader};

#[cfg(test)]
mod tests;
