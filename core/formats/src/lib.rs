//! File formats: bytes to `world` values, and back.
//!
//! It touches no disk and knows no document. Errors give the place and the cause, and the caller
//! adds the file's name.

pub mod aerial;
pub mod crs;
mod drawing;
mod geojson;
pub mod glb;
pub mod ies;
pub mod image;
pub mod ktx2;
pub mod lut;
mod map_file;
mod osm;
pub mod picture;
pub mod table;
pub mod texture;

pub use geojson::GeoJsonWriter;
pub use map_file::MapFile;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct FormatError {
    pub line: Option<usize>,
    pub cause: String,
}

impl FormatError {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }
}

/// The cause given for a file that ends too soon.
pub const CUT_OFF: &str = "the file is cut off; download or export it again";

impl From<serde_json::Error> for FormatError {
    fn from(error: serde_json::Error) -> Self {
        let cause = if error.is_eof() {
            CUT_OFF.into()
        } else {
            error.to_string().replace(&format!("line {} ", error.line()), "")
        };
        Self { line: Some(error.line()), cause }
    }
}

#[cfg(test)]
mod mutation;
#[cfg(test)]
mod tests;
