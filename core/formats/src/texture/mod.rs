//! Textures: PNG, JPEG, TGA, DDS, OpenEXR and Radiance HDR.

mod dds;
mod dds_header;
pub(crate) mod jpeg_markers;
mod openexr;
mod raster;

use std::path::Path;

use limelight_world::{Texels, Texture};

use crate::{CUT_OFF, FormatError};

const MAX_SIDE: usize = 16384;
/// Decoded. It holds 16384 x 16384 texels of bytes, or 8192 x 8192 of floats.
pub(crate) const MAX_BYTES: usize = 1 << 30;
/// What infinity becomes. In a half-float file it is a value that overflowed this.
const LARGEST_HALF: f32 = 65504.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Png,
    Jpeg,
    Tga,
    Dds,
    Exr,
    Hdr,
}

impl Kind {
    pub(crate) fn by_magic(bytes: &[u8]) -> Option<Self> {
        let magics: [(&[u8], Self); 6] = [
            (b"\x89PNG\r\n\x1a\n", Self::Png),
            (b"\xff\xd8\xff", Self::Jpeg),
            (b"DDS ", Self::Dds),
            (b"v/1\x01", Self::Exr),
            (b"#?RADIANCE", Self::Hdr),
            (b"#?RGBE", Self::Hdr),
        ];
        magics.into_iter().find(|(magic, _)| bytes.starts_with(magic)).map(|(_, kind)| kind)
    }

    fn by_name(file_name: &str) -> Option<Self> {
        match Path::new(file_name).extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(Self::Png),
            "jpg" | "jpeg" => Some(Self::Jpeg),
            "tga" => Some(Self::Tga),
            "dds" => Some(Self::Dds),
            "exr" => Some(Self::Exr),
            "hdr" => Some(Self::Hdr),
            _ => None,
        }
    }

    fn label(self) -> &'static str {
        match self {
            Self::Png => "PNG",
            Self::Jpeg => "JPEG",
            Self::Tga => "TGA",
            Self::Dds => "DDS",
            Self::Exr => "EXR",
            Self::Hdr => "Radiance HDR",
        }
    }

    fn damaged(self, detail: impl std::fmt::Display) -> FormatError {
        FormatError::new(format!("the {} file is damaged: {detail}", self.label()))
    }

    fn unsupported(self, what: impl std::fmt::Display) -> FormatError {
        FormatError::new(format!("this kind of {} file is not supported: {what}", self.label()))
    }
}

pub fn is_texture_name(file_name: &str) -> bool {
    Kind::by_name(file_name).is_some()
}

/// The contents decide the format, so the name may be wrong or empty.
pub fn read(file_name: &str, bytes: &[u8]) -> Result<Texture, FormatError> {
    let kind = Kind::by_magic(bytes).or(raster::has_tga_header(bytes).then_some(Kind::Tga));
    let mut texture = match kind.ok_or_else(|| not_a_texture(file_name, bytes))? {
        Kind::Png => raster::png(bytes),
        Kind::Jpeg => raster::jpeg(bytes),
        Kind::Tga => raster::tga(bytes),
        Kind::Hdr => raster::hdr(bytes),
        Kind::Dds => dds::read(bytes),
        Kind::Exr => openexr::read(bytes),
    }?;
    if let Texels::Floats(texels) = &mut texture.texels {
        for texel in texels {
            *texel = texel.map(made_safe);
            texel[3] = texel[3].min(1.0);
        }
    }
    Ok(texture)
}

/// One bad texel would spread through every mip level and every blur.
fn made_safe(value: f32) -> f32 {
    match value {
        f32::INFINITY => LARGEST_HALF,
        _ if value > 0.0 => value,
        _ => 0.0,
    }
}

fn not_a_texture(file_name: &str, bytes: &[u8]) -> FormatError {
    const WANTED: &str = "PNG, JPEG, TGA, DDS, EXR or HDR";
    const LFS_POINTER: &[u8] = b"version https://git-lfs";
    const SHORTEST_HEADER: usize = 18;
    let others: [(usize, &[u8], &str); 16] = [
        (8, b"WEBP", "WebP"),
        (0, b"\xabKTX 20", "KTX2"),
        (0, b"\xabKTX 11", "KTX"),
        (0, b"BM", "BMP"),
        (0, b"II*\0", "TIFF"),
        (0, b"MM\0*", "TIFF"),
        (0, b"II+\0", "TIFF"),
        (0, b"8BPS", "Photoshop PSD"),
        (0, b"GIF8", "GIF"),
        (0, b"gimp xcf", "GIMP XCF"),
        (4, b"ftypavif", "AVIF"),
        (4, b"ftyphei", "HEIC"),
        (0, b"\xff\x0a", "JPEG XL"),
        (4, b"JXL ", "JPEG XL"),
        (4, b"jP  ", "JPEG 2000"),
        (0, b"qoif", "QOI"),
    ];
    let other = others
        .iter()
        .find(|(at, magic, _)| bytes.get(*at..).is_some_and(|rest| rest.starts_with(magic)));
    FormatError::new(match (other, Kind::by_name(file_name)) {
        _ if bytes.is_empty() => "the file is empty".into(),
        _ if bytes.starts_with(LFS_POINTER) => {
            "the file is a Git LFS pointer, not the picture; run `git lfs pull`".into()
        }
        (Some((.., format)), _) => format!("{format} is not supported; save it as {WANTED}"),
        (None, Some(_)) if bytes.len() < SHORTEST_HEADER => CUT_OFF.into(),
        (None, Some(kind)) => {
            format!("the file's name says {}, but it does not hold a picture", kind.label())
        }
        (None, None) => format!("the file is not a {WANTED} picture"),
    })
}

/// Every reader calls it with the header's size, before it allocates.
pub(crate) fn checked_size(
    [width, height]: [usize; 2],
    bytes_per_texel: usize,
) -> Result<[u32; 2], FormatError> {
    let problem = if width == 0 || height == 0 {
        "so it is empty".into()
    } else if width.max(height) > MAX_SIDE {
        format!("and the limit is {MAX_SIDE} a side; scale it down")
    } else if (width * height).saturating_mul(bytes_per_texel) > MAX_BYTES {
        format!("which is over the limit of {} MiB when decoded; scale it down", MAX_BYTES >> 20)
    } else {
        return Ok([width as u32, height as u32]);
    };
    Err(FormatError::new(format!("the picture is {width} x {height}, {problem}")))
}

/// From premultiplied alpha. A texel with no alpha keeps its colour.
fn straightened([red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
    let cover = if alpha > 0.0 { alpha.min(1.0) } else { 1.0 };
    [red / cover, green / cover, blue / cover, alpha]
}

#[cfg(test)]
mod tests;
