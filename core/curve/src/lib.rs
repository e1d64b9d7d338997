//! Animation curves and the `.curve` text format.
//!
//! Knows nothing of documents, windows or file systems, so that a demo engine can use it alone.
//! `examples/engine.rs` shows how.

mod bspline;
mod columns;
mod convert;
mod curve;
mod draft;
mod even;
mod header;
mod key;
mod parse;
mod sample;
mod segment;
mod simplify;
mod table;
mod text;
mod write;

pub use curve::{Curve, Outside, TimeUnit};
pub use draft::Drafts;
pub use key::{Handle, Handles, Interpolation, Key, MAX_CHANNELS, Values};
pub use parse::{MAX_KEYS, ParseError};
pub use text::{decode_text, text_lines};

#[cfg(test)]
mod tests;
