//! The vocabulary that plugins share, and the types of the channels through which they meet.
//!
//! It holds values and small queries on them. It knows no file format, document or renderer.

mod camera;
pub mod city;
pub mod course;
mod drawing;
mod light;
pub mod map;
mod mesh;

pub use camera::{Camera, Ray};
pub use drawing::{Aabb, Batch, Instance};
pub use light::{Light, kelvin_to_rgb};
pub use mesh::{Finish, Layer, Mesh, Pattern, Vertex};

pub type Id = std::sync::Arc<str>;
