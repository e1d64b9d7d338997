//! The vocabulary that plugins share, and the types of the channels through which they meet.
//!
//! It holds values and small queries on them. It knows no file format, document or renderer.

mod camera;
pub mod city;
pub mod course;
pub mod detail;
mod distribution;
mod drawing;
pub mod effect;
pub mod library;
mod light;
pub mod map;
mod material;
mod mesh;
mod metaballs;
pub mod mips;
pub mod model;
pub mod mow;
pub mod music;
mod paint;
mod shader;
mod sky;
pub mod srgb;
pub mod terrain;
mod texture;

pub use camera::{Camera, Ray};
pub use distribution::Distribution;
pub use drawing::{Aabb, Batch, Dissolve, Instance};
pub use light::{Beam, LUMINANCE, Light, kelvin_to_rgb};
pub use material::{Material, Slot, Wrap};
pub use mesh::{Finish, Layer, Mesh, Pattern, Vertex};
pub use metaballs::Metaballs;
pub use paint::Paint;
pub use shader::{Parameter, ParameterKind, Shaded, Shader, ShaderKind};
pub use sky::{Preset, Sky};
pub use texture::{Lut, LutTable, NormalY, Texels, Texture};

pub type Id = std::sync::Arc<str>;
