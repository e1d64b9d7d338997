//! Images, which glTF wants as PNG or JPEG.

use std::collections::HashMap;

use image::codecs::png::PngEncoder;
use image::imageops::{FilterType, resize};
use image::{Rgba, RgbaImage};
use limelight_world::model::Image;
use limelight_world::{Texels, Texture, srgb};
use serde_json::{Value, json};

use super::append;
use super::buffer::Buffer;
use crate::FormatError;
use crate::texture::{self, Kind, jpeg_markers};

/// What to make from the model's images.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub image: Option<usize>,
    /// How floats are turned into bytes.
    pub is_srgb: bool,
    /// A map to multiply into the alpha.
    pub opacity: Option<usize>,
}

pub struct Images<'a> {
    pub written: Vec<Value>,
    sources: &'a [Image],
    index_by_recipe: HashMap<Recipe, Option<usize>>,
}

impl<'a> Images<'a> {
    pub fn new(sources: &'a [Image]) -> Self {
        Self { written: Vec::new(), sources, index_by_recipe: HashMap::new() }
    }

    /// None if nothing in the recipe can be read.
    pub fn index(
        &mut self,
        mut recipe: Recipe,
        buffer: &mut Buffer,
    ) -> Result<Option<usize>, FormatError> {
        let as_is = self.embedded(recipe.image).and_then(|bytes| Some((bytes, mime_type(bytes)?)));
        // Such a file is the same in any slot.
        recipe.is_srgb |= as_is.is_some();
        if let Some(&index) = self.index_by_recipe.get(&recipe) {
            return Ok(index);
        }
        let picture = self.decoded(recipe.image, recipe.is_srgb);
        let file = match (picture, self.decoded(recipe.opacity, false), as_is) {
            (None, None, _) => None,
            (Some(_), None, Some((bytes, mime_type))) => Some((bytes.to_vec(), mime_type)),
            (Some(picture), None, None) => Some(png(&picture)?),
            (picture, Some(opacity), _) => Some(png(&with_opacity(picture, opacity))?),
        };
        let mut index = None;
        if let Some((bytes, mime_type)) = file {
            let image = json!({ "bufferView": buffer.view(&bytes, None)?, "mimeType": mime_type });
            index = Some(append(&mut self.written, image));
        }
        self.index_by_recipe.insert(recipe, index);
        Ok(index)
    }

    fn embedded(&self, image: Option<usize>) -> Option<&'a [u8]> {
        match self.sources.get(image?)? {
            Image::Embedded(bytes) => Some(bytes),
            Image::File(_) => None,
        }
    }

    fn decoded(&self, image: Option<usize>, is_srgb: bool) -> Option<RgbaImage> {
        let Texture { size: [width, height], texels } =
            texture::read("", self.embedded(image)?).ok()?;
        let encode = |linear: f32| if is_srgb { srgb::from_linear(linear) } else { linear };
        let bytes = |[red, green, blue, alpha]: [f32; 4]| {
            [encode(red), encode(green), encode(blue), alpha].map(|part| (part * 255.0 + 0.5) as u8)
        };
        let texels = match texels {
            Texels::Bytes(texels) => texels,
            Texels::Floats(texels) => texels.into_iter().map(bytes).collect(),
        };
        RgbaImage::from_raw(width, height, texels.into_flattened())
    }
}

/// None for a file that glTF cannot hold as it is.
fn mime_type(bytes: &[u8]) -> Option<&'static str> {
    match Kind::by_magic(bytes)? {
        Kind::Png => Some("image/png"),
        Kind::Jpeg if !jpeg_markers::is_cmyk(bytes) => Some("image/jpeg"),
        _ => None,
    }
}

fn png(picture: &RgbaImage) -> Result<(Vec<u8>, &'static str), FormatError> {
    let mut bytes = Vec::new();
    picture
        .write_with_encoder(PngEncoder::new(&mut bytes))
        .map_err(|error| FormatError::new(format!("a texture could not be written: {error}")))?;
    Ok((bytes, "image/png"))
}

/// At the larger size of the two, so that neither loses detail.
fn with_opacity(color: Option<RgbaImage>, opacity: RgbaImage) -> RgbaImage {
    let white = || RgbaImage::from_pixel(opacity.width(), opacity.height(), Rgba([255; 4]));
    let color = color.unwrap_or_else(white);
    let size = (color.width().max(opacity.width()), color.height().max(opacity.height()));
    let [mut color, opacity] = [color, opacity].map(|picture| {
        if picture.dimensions() == size {
            picture
        } else {
            resize(&picture, size.0, size.1, FilterType::Triangle)
        }
    });
    for (texel, Rgba([red, .., alpha])) in color.pixels_mut().zip(opacity.pixels()) {
        let share = f32::from(*red) * f32::from(*alpha) / (255.0 * 255.0);
        texel[3] = (f32::from(texel[3]) * share + 0.5) as u8;
    }
    color
}
