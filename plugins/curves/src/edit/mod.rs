//! What can be done to keys and curves, apart from how it is asked for.

pub mod clipboard;
pub mod handles;
pub mod keys;
pub mod kinds;
pub mod operations;
pub mod ripple;

/// The end of the longest timeline.
pub const LATEST_S: f64 = 36_000.0;
