//! Pictures of the ground that say where they lie: by a world file, or as a GeoTIFF.

use std::io::Cursor;

use glam::{DAffine2, DVec2, dvec2};
use limelight_curve::{decode_text, text_lines};
use limelight_world::{Texels, Texture};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use crate::{FormatError, texture};

const RASTER_TYPE_KEY: u16 = 1025;
const PIXEL_IS_POINT: u16 = 2;
const CRS_KEYS: [u16; 2] = [3072, 2048];
const USER_DEFINED: u16 = 32767;

/// From pixels, counted from the picture's top left corner, to east and north.
pub fn read_world_file(bytes: &[u8]) -> Result<DAffine2, FormatError> {
    let text = decode_text(bytes).replace(',', ".");
    let is_title = |line: &str| !line.trim_start().starts_with(|own| "+-.0123456789".contains(own));
    let mut numbers = Vec::new();
    for (index, line) in text_lines(&text).enumerate().skip_while(|own| is_title(own.1)) {
        for word in line.split_whitespace().take(7) {
            numbers.push(word.parse().map_err(|_| FormatError {
                line: Some(index + 1),
                cause: format!("`{word:.40}` is not a number, and a world file is six of them"),
            })?);
        }
    }
    let matrix = (numbers.len() == 6).then(|| DAffine2::from_cols_slice(&numbers));
    let matrix =
        matrix.filter(|own| own.is_finite() && own.matrix2.determinant() != 0.0).ok_or_else(
            || FormatError::new("a world file is six numbers, and its pixels have a size"),
        )?;
    // It gives the middle of the first pixel.
    Ok(matrix * DAffine2::from_translation(DVec2::splat(-0.5)))
}

fn tiff(bytes: &[u8]) -> Option<Decoder<Cursor<&[u8]>>> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = texture::MAX_BYTES;
    limits.intermediate_buffer_size = texture::MAX_BYTES;
    Decoder::new(Cursor::new(bytes)).ok().map(|own| own.with_limits(limits))
}

/// A grey picture is more likely to be heights.
pub fn is_in_color(bytes: &[u8]) -> bool {
    match texture::Kind::by_magic(bytes) {
        Some(texture::Kind::Png) => bytes.get(25).is_some_and(|color_type| color_type & 2 != 0),
        Some(kind) => kind == texture::Kind::Jpeg,
        None => tiff(bytes)
            .and_then(|mut own| own.colortype().ok())
            .is_some_and(|own| !matches!(own, ColorType::Gray(_))),
    }
}

/// As [`read_world_file`], with the CRS if it has an EPSG code.
pub fn geotiff_place(bytes: &[u8]) -> Option<(DAffine2, Option<String>)> {
    let mut decoder = tiff(bytes)?;
    let keys = decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    let key = |id| {
        keys.as_chunks::<4>()
            .0
            .iter()
            .skip(1)
            .find(|own| own[0] == id && own[1] == 0)
            .map(|own| own[3])
    };
    let mut numbers = |tag| decoder.get_tag_f64_vec(tag).unwrap_or_default();
    let tags = [Tag::ModelTransformationTag, Tag::ModelTiepointTag, Tag::ModelPixelScaleTag]
        .map(&mut numbers);
    let matrix = match tags.each_ref().map(Vec::as_slice) {
        [&[a, b, _, east, c, d, _, north, ..], _, _] => {
            DAffine2::from_cols_array(&[a, c, b, d, east, north])
        }
        [_, &[column, row, _, east, north, ..], &[width, height, ..]] => {
            DAffine2::from_scale_angle_translation(dvec2(width, -height), 0.0, dvec2(east, north))
                * DAffine2::from_translation(-dvec2(column, row))
        }
        _ => return None,
    };
    let inset = if key(RASTER_TYPE_KEY) == Some(PIXEL_IS_POINT) { -0.5 } else { 0.0 };
    let code = CRS_KEYS.into_iter().find_map(key).filter(|&code| code != USER_DEFINED);
    Some((
        matrix * DAffine2::from_translation(DVec2::splat(inset)),
        code.map(|code| format!("EPSG:{code}")),
    ))
}

/// PNG, JPEG or TIFF.
pub fn read(bytes: &[u8]) -> Result<Texture, FormatError> {
    let Some(mut decoder) = tiff(bytes) else { return texture::read("", bytes) };
    let remedy = "save it as 8-bit RGB with LZW or Deflate, or as JPEG with a world file";
    let fault = |error| FormatError::new(format!("the TIFF does not read ({error}); {remedy}"));
    let unsupported = || FormatError::new(format!("this kind of TIFF is not supported; {remedy}"));
    let (width, height) = decoder.dimensions().map_err(fault)?;
    let size = texture::checked_size([width as usize, height as usize], 4)?;
    // A fourth band is often infrared, so it is not taken for alpha.
    let bands = match decoder.colortype().map_err(fault)? {
        ColorType::RGB(8) => 3,
        ColorType::RGBA(8) | ColorType::Multiband { bit_depth: 8, num_samples: 4 } => 4,
        _ => return Err(unsupported()),
    };
    match decoder.read_image().map_err(fault)? {
        DecodingResult::U8(samples)
            if samples.len() == width as usize * height as usize * bands =>
        {
            let texels = samples.chunks(bands).map(|own| [own[0], own[1], own[2], 255]);
            Ok(Texture { size, texels: Texels::Bytes(texels.collect()) })
        }
        _ => Err(unsupported()),
    }
}

#[test]
fn a_world_file_may_have_a_title_and_a_stray_word_has_its_line() {
    let clean = read_world_file(b"0.5\n0\n0\n-0.5\n100.25\n199.75\n").unwrap();
    assert_eq!(clean.translation, DVec2::new(100.0, 200.0));
    let typed = b"Course photo 2024\r\n\r\n0,5\r\n0\r\n0\r\n-0,5\r\n100,25\r\n199,75";
    assert_eq!(read_world_file(typed).unwrap(), clean);
    assert_eq!(read_world_file(b"0.5\n0\nnil\n-0.5\n1\n2").unwrap_err().line, Some(3));
}
