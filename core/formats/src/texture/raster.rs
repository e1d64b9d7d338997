//! The formats that the `image` crate decodes, and the checks that it leaves out.

use std::io::{Cursor, ErrorKind};

use image::codecs::{hdr::HdrDecoder, jpeg::JpegDecoder, png::PngDecoder, tga::TgaDecoder};
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageResult, Limits};
use limelight_world::{Texels, Texture};

use super::{Kind, checked_size, jpeg_markers};
use crate::{CUT_OFF, FormatError};

pub fn png(bytes: &[u8]) -> Result<Texture, FormatError> {
    // The limits bound compressed profiles and text, not the texels.
    decode(Kind::Png, PngDecoder::with_limits(Cursor::new(bytes), Limits::default()))
}

pub fn jpeg(bytes: &[u8]) -> Result<Texture, FormatError> {
    // The decoder would fill in the missing rows and report nothing.
    if jpeg_markers::is_cut_off(bytes) {
        return Err(FormatError::new(CUT_OFF));
    }
    decode(Kind::Jpeg, JpegDecoder::new(Cursor::new(bytes)))
}

pub fn tga(bytes: &[u8]) -> Result<Texture, FormatError> {
    let mut texture = decode(Kind::Tga, TgaDecoder::new(bytes))?;
    // With no alpha bits declared, the fourth byte is alpha from some programs and zero from others.
    if let Texels::Bytes(texels) = &mut texture.texels
        && bytes.get(17).is_some_and(|descriptor| descriptor & 0xF == 0)
        && texels.iter().all(|texel| texel[3] == 0)
    {
        texels.iter_mut().for_each(|texel| texel[3] = 255);
    }
    Ok(texture)
}

pub fn hdr(bytes: &[u8]) -> Result<Texture, FormatError> {
    // Strictness would refuse the signature `#?RGBE`.
    decode(Kind::Hdr, HdrDecoder::new_nonstrict(bytes))
}

/// Whether the palette flag, the image type and the depth are ones that go together.
pub fn has_tga_header(bytes: &[u8]) -> bool {
    matches!(bytes.get(1..3), Some([1, 1 | 9] | [0 | 1, 2 | 3 | 10 | 11]))
        && matches!(bytes.get(16), Some(8 | 15 | 16 | 24 | 32))
}

fn decode(kind: Kind, decoder: ImageResult<impl ImageDecoder>) -> Result<Texture, FormatError> {
    let decoder = decoder.map_err(|error| explain(kind, error))?;
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    let is_float = color == ColorType::Rgb32F;
    let bytes_per_texel = if is_float { 16 } else { color.bytes_per_pixel().max(4) };
    let size = checked_size([width as usize, height as usize], bytes_per_texel.into())?;
    let image = DynamicImage::from_decoder(decoder).map_err(|error| explain(kind, error))?;
    let texels = if is_float {
        Texels::Floats(in_fours(image.into_rgba32f().into_raw()))
    } else {
        Texels::Bytes(in_fours(image.into_rgba8().into_raw()))
    };
    Ok(Texture { size, texels })
}

/// Copies only if the vector's spare capacity is not whole texels.
fn in_fours<T: bytemuck::Pod>(samples: Vec<T>) -> Vec<[T; 4]> {
    bytemuck::allocation::try_cast_vec(samples)
        .unwrap_or_else(|(_, samples)| samples.as_chunks().0.to_vec())
}

fn explain(kind: Kind, error: ImageError) -> FormatError {
    match error {
        ImageError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            FormatError::new(CUT_OFF)
        }
        ImageError::Unsupported(error) => kind.unsupported(error),
        error => match std::error::Error::source(&error) {
            Some(source) => kind.damaged(source),
            None => kind.damaged(error),
        },
    }
}
