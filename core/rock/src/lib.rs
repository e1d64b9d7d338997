//! Rocks: a sphere displaced by layers of noise, at seven levels of detail, with maps baked to its UVs.
//!
//! A rock here is a metre long, and stands on the origin. It knows no document.

mod bake;
mod cube;
mod field;
mod form;
mod lattice;
mod noise;
mod occlusion;
mod portrait;
mod stone;

pub use bake::{Baking, Maps};
pub use form::{Form, Preset};
pub use lattice::{LEVELS, Lattice};
pub use portrait::{portrait, sheet};
pub use stone::{Coat, Stone};

#[cfg(test)]
mod tests;
