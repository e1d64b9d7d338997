//! Animation curves and the `.curve` text format.
//!
//! Knows nothing of documents, windows or file systems, so that a demo engine can use it alone.

mod bspline;
mod columns;
mod curve;
mod key;
mod parse;
mod segment;
mod text;
mod write;

pub use curve::{Curve, TimeUnit};
pub use key::{Handle, Interpolation, Key, MAX_CHANNELS, Values};
pub use parse::{MAX_KEYS, ParseError};
pub use text::decode_text;

#[cfg(test)]
mod tests;
