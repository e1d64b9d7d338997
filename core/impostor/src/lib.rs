//! Impostors: a building reduced to a few faces, with its looks projected into two atlases.
//! `docs/impostors.md` describes the method.
//!
//! It knows no document, no tile and no GPU.

mod atlas;
mod build;
mod charts;
mod faces;
mod hidden;
mod outlines;
pub mod picture;
mod planes;
mod project;
mod relief;
mod shell;
mod shelves;
mod simplify;
mod soup;

pub use atlas::{Atlas, Maps, Rect};
pub use build::{Impostor, Recipe};
pub use faces::Faces;
pub use project::{Patch, Tones};
pub use shell::Shell;

#[cfg(test)]
mod tests;
