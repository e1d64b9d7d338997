//! Results derived from the document: per tile, cached by content, in the background.
//!
//! This crate knows neither the document nor any feature. A stage is a pure function from a
//! serialisable input to a serialisable output.

mod cache;
mod channels;
mod disk;
mod keyed;
mod load;
pub mod overrides;
mod pass;
mod scheduler;
mod tile;

pub use cache::Cache;
pub use channels::Channels;
pub use disk::DiskCache;
pub use keyed::{Key, Keyed, key_of, unshared};
pub use load::{Codec, Load, Loaded};
pub use pass::{Engine, Pass, Report, Stage, TileStage};
pub use scheduler::Scheduler;
pub use tile::{Grid, Tile, TileMap, by_tile, differing};

#[cfg(test)]
mod tests;
