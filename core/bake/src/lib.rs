//! Bakes diffuse global illumination into light grids, and ambient occlusion into models.
//! `docs/light-grids.md` describes the method.
//!
//! It knows no document, no folder and no GPU.

mod block;
mod census;
pub mod grid;
mod occlusion;
mod quality;
pub mod rays;
mod ring;
mod surface;
mod tracer;

pub use block::{Block, LitBlock};
pub use census::{Column, StandIn, census};
pub use occlusion::Occlusion;
pub use quality::Quality;
pub use surface::{Charts, Colors, Source};
pub use tracer::{Cpu, Geometry, Surroundings, Sweep, Tracer};

#[cfg(test)]
mod tests;
