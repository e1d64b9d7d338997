//! Ray tracing and photometry, over the same batches and lights that the viewport draws.
//!
//! It knows no document and no GPU.

mod emitter;
mod occluders;
pub mod raster;
mod scenery;
mod shape;
mod tree;

pub use emitter::{Emitter, LONGEST_REACH_M, horizontal_lux};
pub use occluders::{Hit, Occluders};
pub use scenery::Scenery;
pub use shape::Triangles;

#[cfg(test)]
mod tests;
