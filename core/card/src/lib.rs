//! Branch cards: bakes what stands in the square from -1 to 1 into maps, looking along -Z, and makes
//! twigs to bake and trees of the result.
//!
//! It knows no document.

mod bake;
mod dilate;
pub mod guess;
mod leaf;
mod occlusion;
pub mod preview;
mod subject;
mod tree;
mod trim;
mod tube;
mod twig;

pub use bake::{CUTOFF, Card, Quality};
pub use subject::{Piece, extent};
pub use tree::Tree;
pub use twig::{Foliage, Twig};

#[cfg(test)]
mod tests;
