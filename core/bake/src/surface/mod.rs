//! The light that leaves every surface, worked out once so that a ray only has to look it up.

mod bounce;
mod charts;
mod colors;
mod direct;
mod enclosure;
mod faces;
mod patches;

pub(crate) use bounce::bounce;
pub use charts::Charts;
pub use colors::Colors;
pub(crate) use colors::Sum;
pub use direct::Source;
pub(crate) use direct::direct;
pub(crate) use enclosure::{Enclosure, Sight};
pub(crate) use faces::{Face, Faces, faces_of};
pub(crate) use patches::Patches;

/// Rays start this far off a surface.
const LIFT_M: f32 = 0.01;
