//! The document: everything that the artist decided, as one immutable value.
//!
//! This crate holds paths, edits, history, merging and the project folder. It knows no feature:
//! plugins describe their sections with [`Record`]. It knows nothing of generated results either.

pub mod animate;
mod document;
mod edit;
mod field;
mod free_ids;
mod history;
mod merge;
pub mod nested;
mod path;
mod record;
pub mod sections;
pub mod storage;
pub mod words;

pub use document::Document;
pub use edit::{Edit, EditError};
pub use field::{Field, Kind, label_of};
pub use free_ids::FreeIds;
pub use history::History;
pub use merge::{Conflict, Merged, merge};
pub use path::{Address, Id, safe_name};
pub use record::{Entry, FileCodec, Layout, Parts, Record, Schema, SectionType};

/// A JSON object.
pub type Object = serde_json::Map<String, serde_json::Value>;

#[cfg(test)]
mod tests;
