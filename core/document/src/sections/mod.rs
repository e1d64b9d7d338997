//! The sections that every project has, whatever its plugins.

mod curves;
mod project;
mod sources;

pub use curves::{Binding, CurveFile, Timeline};
pub use project::{Geo, Project};
pub use sources::{Source, SourceFile, SourceKind, Units};
