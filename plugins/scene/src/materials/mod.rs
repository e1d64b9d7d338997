//! Materials: changes to those in models, and the artist's own.

pub mod effects;
pub mod items;
pub mod model;
pub mod retouch;
