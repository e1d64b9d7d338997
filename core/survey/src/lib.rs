//! Surveys to ground heights: scans, height rasters and terrain meshes.
//!
//! [`read`] streams a file into [`Heights`], a grid in the file's own coordinates which a project
//! keeps. [`Ground`] is that grid made whole, and [`Repair`] rebuilds its steep parts. This crate
//! knows no document, and nothing of where a survey lies in the world.

mod codec;
mod fill;
mod fit;
mod format;
mod frame;
mod ground;
mod heights;
mod mesh;
mod raster;
mod repair;
mod scan;
mod text;

use std::path::Path;

pub use format::Format;
pub use frame::{Frame, unit_name};
pub use ground::Ground;
pub use heights::{About, Heights, Kind, Lattice};
use limelight_formats::{CUT_OFF, FormatError};
pub use repair::Repair;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

type Result<T, E = FormatError> = std::result::Result<T, E>;

/// Files mark gaps with huge heights that they do not always declare.
const GAP_FROM: f32 = 1e7;
/// Of a file that is read whole, and of a line of one that is streamed.
const MOST_HELD_BYTES: usize = 512 << 20;

/// Which points of a scan are the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Returns {
    /// Those classified as ground, or with none, those that the filter finds.
    #[default]
    Classified,
    /// Those that the filter finds, whatever their classes.
    Filtered,
    /// Every one that is not noise.
    All,
}

/// What the artist has said about a file, in place of what it says itself.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub frame: Frame,
    pub cell_m: Option<f64>,
    pub returns: Returns,
}

/// None for a mesh that is all water.
pub fn read(path: &Path, format: Format, choices: &Choices) -> Result<Option<Heights>> {
    let read = || {
        let scan = match format {
            Format::Mesh => return mesh::read(path, choices),
            Format::GeoTiff => return raster::geotiff::read(path).map(Some),
            Format::Esri => return raster::esri::read(path).map(Some),
            Format::Png => return raster::picture::png(path).map(Some),
            Format::Raw => return raster::picture::raw(path).map(Some),
            Format::Las => scan::las::open(path)?,
            Format::E57 => scan::e57::open(path)?,
            Format::Ply => scan::ply::open(path),
            Format::Ptx => scan::columns::ptx(path),
            Format::Columns => scan::columns::open(path),
        };
        scan::grid(&scan, choices).map(Some)
    };
    // The decoders trust the counts and offsets in a file.
    std::panic::catch_unwind(read).unwrap_or_else(|_| Err(damaged("its data does not decode")))
}

fn damaged(cause: impl std::fmt::Display) -> FormatError {
    FormatError::new(format!("the file is damaged: {cause}"))
}

fn unreadable(error: std::io::Error) -> FormatError {
    match error.kind() {
        std::io::ErrorKind::UnexpectedEof => FormatError::new(CUT_OFF),
        _ => FormatError::new(error.to_string()),
    }
}

fn open(path: &Path) -> Result<std::io::BufReader<std::fs::File>> {
    std::fs::File::open(path).map(std::io::BufReader::new).map_err(unreadable)
}

fn read_whole(path: &Path) -> Result<Vec<u8>> {
    let metadata = path.metadata().map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(FormatError::new("it is not a file"));
    } else if metadata.len() > MOST_HELD_BYTES as u64 {
        let most = MOST_HELD_BYTES >> 20;
        return Err(FormatError::new(format!("it is larger than the limit of {most} MiB")));
    }
    std::fs::read(path).map_err(unreadable)
}

#[cfg(test)]
mod tests;
