//! A ray tracer for bundles of parallel rays.

mod bundle;
mod directions;
mod lanes;
mod soup;
mod sweep;

pub use bundle::{Bundle, RAYS, bundle_order};
pub use directions::Directions;
pub(crate) use lanes::{Vectors, take_lane};
pub use soup::{Soup, Triangle};
pub use sweep::{Hits, MISS};
