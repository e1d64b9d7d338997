//! The renderer: draws a plain [`Scene`] into a texture.
//!
//! It knows no document and no user interface.

mod frame;
mod frustum;
mod gpu;
mod light_grid;
mod meshes;
mod pipelines;
mod renderer;
mod scene;
mod shadow;
mod targets;

pub use gpu::{Gpu, GpuError, device_descriptor};
pub use renderer::{Quality, Renderer};
pub use scene::{Scene, Sky};

#[cfg(test)]
mod tests;
