//! A whole model, written as one binary glTF 2.0 file.

mod buffer;
mod clips;
mod images;
mod lights;
mod materials;
mod meshes;
mod nodes;
mod skins;

use std::collections::HashMap;

use limelight_world::model::Model;
use serde_json::{Value, json};

use crate::FormatError;
use buffer::Buffer;
use materials::Materials;
use nodes::Nodes;

/// The header gives the file's length in 32 bits.
const MAX_FILE_BYTES: usize = u32::MAX as usize;

/// The same model gives the same bytes. A map whose image is not embedded and readable is left out.
pub fn write(model: &Model, copyright: &str) -> Result<Vec<u8>, FormatError> {
    write_within(model, copyright, MAX_FILE_BYTES)
}

fn write_within(model: &Model, copyright: &str, max_bytes: usize) -> Result<Vec<u8>, FormatError> {
    let mut buffer = Buffer::new(max_bytes);
    let materials = Materials::write(model, &mut buffer)?;
    let nodes = Nodes::write(model, &materials.needs, &mut buffer)?;
    let animations = clips::write(model, &nodes.targets, &mut buffer)?;

    let has_lights = !nodes.lights.items.is_empty();
    let mut extensions = materials.extensions;
    extensions.extend(has_lights.then_some(lights::EXTENSION));
    extensions.extend(clips::use_pointers(&animations).then_some(clips::POINTER_EXTENSION));
    let asset = object([
        ("version", "2.0".into()),
        ("generator", "Limelight".into()),
        ("copyright", (!copyright.is_empty()).then_some(copyright).into()),
    ]);
    let lights = object([("lights", nodes.lights.items.into())]);
    let buffers = (!buffer.bytes.is_empty()).then(|| json!([{ "byteLength": buffer.bytes.len() }]));
    let root = object([
        ("asset", asset),
        ("extensionsUsed", Value::from_iter(extensions)),
        ("extensions", has_lights.then(|| object([(lights::EXTENSION, lights)])).into()),
        ("scene", 0.into()),
        ("scenes", json!([object([("nodes", nodes.roots.into())])])),
        ("nodes", nodes.nodes.into()),
        ("cameras", nodes.cameras.into()),
        ("meshes", nodes.meshes.into()),
        ("skins", nodes.skins.into()),
        ("animations", animations.into()),
        ("materials", materials.materials.into()),
        ("textures", materials.textures.items.into()),
        ("samplers", materials.samplers.items.into()),
        ("images", materials.images.written.into()),
        ("accessors", buffer.accessors.into()),
        ("bufferViews", buffer.views.into()),
        ("buffers", buffers.into()),
    ]);
    container(root.to_string().into_bytes(), buffer.bytes, max_bytes)
}

/// `binary` is already a multiple of four bytes long.
fn container(
    mut json: Vec<u8>,
    mut binary: Vec<u8>,
    max_bytes: usize,
) -> Result<Vec<u8>, FormatError> {
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let binary_header = [word(binary.len()), *b"BIN\0"];
    let binary_header = if binary.is_empty() { &[] } else { binary_header.as_flattened() };
    let length = 20 + json.len() + binary_header.len() + binary.len();
    if length > max_bytes {
        return Err(too_large());
    }
    let header = [*b"glTF", word(2), word(length), word(json.len()), *b"JSON"];
    // In place, as a second copy could take gigabytes.
    binary.reserve_exact(length - binary.len());
    binary.splice(..0, [header.as_flattened(), &json, binary_header].concat());
    Ok(binary)
}

fn too_large() -> FormatError {
    FormatError::new("a GLB file cannot be larger than 4 GiB; export less at a time")
}

/// Leaves out nulls and empty lists, which glTF forbids.
fn object<'a>(members: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let is_absent = |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
    members.into_iter().filter(|(_, value)| !is_absent(value)).collect()
}

/// Adds an item to a list, and gives its index.
fn append(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}

/// A list in which equal items can share an index.
#[derive(Default)]
struct SharedList {
    items: Vec<Value>,
    index_by_text: HashMap<String, usize>,
}

impl SharedList {
    fn share(&mut self, item: Value) -> usize {
        *self.index_by_text.entry(item.to_string()).or_insert_with(|| append(&mut self.items, item))
    }
}

#[cfg(test)]
mod tests;
