use std::io::Read;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// LAZ and COPC too.
    Las,
    E57,
    Ply,
    Ptx,
    /// PTS, XYZ and CSV.
    Columns,
    GeoTiff,
    Esri,
    Png,
    Raw,
    Mesh,
}

fn suffix(name: &str) -> String {
    name.rsplit_once('.').map(|(_, own)| own.to_ascii_lowercase()).unwrap_or_default()
}

impl Format {
    /// By a suffix that only a survey has.
    pub fn of_name(name: &str) -> Option<Self> {
        Some(match suffix(name).as_str() {
            "las" | "laz" => Self::Las,
            "e57" => Self::E57,
            "ply" => Self::Ply,
            "ptx" => Self::Ptx,
            "pts" | "xyz" | "asc" => Self::Columns,
            "tif" | "tiff" => Self::GeoTiff,
            "raw" | "r16" | "r32" => Self::Raw,
            _ => return None,
        })
    }

    /// By the start of the file, and failing that by its name. What could be something else, such
    /// as a mesh or a picture, counts only if it `is_terrain`.
    pub fn of_file(path: &Path, is_terrain: bool) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        let mut start = Vec::new();
        let file = path.is_file().then(|| crate::open(path).ok())??;
        file.take(4096).read_to_end(&mut start).ok()?;
        let counts_cells = |line: &[u8]| {
            let letters = line.iter().filter(|own| own.is_ascii_graphic()).take(5);
            matches!(
                &letters.map(u8::to_ascii_lowercase).collect::<Vec<_>>()[..],
                b"ncols" | b"nrows"
            )
        };
        let format = match start[..] {
            [b'L', b'A', b'S', b'F', ..] => Self::Las,
            [b'p', b'l', b'y', b'\r' | b'\n', ..] => Self::Ply,
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::GeoTiff,
            [0x89, b'P', b'N', b'G', ..] if is_terrain => Self::Png,
            _ if start.starts_with(b"ASTM-E57") => Self::E57,
            _ if start.split(|own| b"\r\n".contains(own)).any(counts_cells) => Self::Esri,
            _ if !is_terrain => Self::of_name(&name)?,
            _ if limelight_models::Format::of(&name, &start).is_some() => Self::Mesh,
            _ if ["txt", "csv", "tsv"].contains(&suffix(&name).as_str()) => Self::Columns,
            _ => Self::of_name(&name)?,
        };
        let is_photograph =
            format == Self::GeoTiff && !is_terrain && crate::raster::geotiff::is_photograph(path);
        (!is_photograph).then_some(format)
    }
}
