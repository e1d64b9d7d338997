//! glTF 2.0, as JSON or as GLB.

mod animation;
mod data;
mod materials;
mod meshes;
mod nodes;
mod schema;

use std::collections::HashMap;

use limelight_curve::decode_text;
use serde::de::DeserializeOwned;

use crate::draft::Draft;
use crate::{CUT_OFF, Companion, ModelError, Result, error, text};
use data::Data;
use schema::{Outline, Root};

const READ_EXTENSIONS: [&str; 4] = [
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

const TOP_LEVEL_KEYS: &str = "accessors animations asset buffers bufferViews cameras extensions \
    extensionsRequired extensionsUsed extras images materials meshes nodes samplers scene scenes \
    skins textures";

/// Its maps go from the file's indices to the model's, for what has been read so far.
struct Reader<'a> {
    root: &'a Root,
    data: Data<'a>,
    draft: &'a mut Draft,
    nodes: HashMap<usize, usize>,
    meshes: HashMap<usize, Vec<usize>>,
    materials: HashMap<usize, usize>,
    images: HashMap<usize, usize>,
    vertices: Option<meshes::Vertices<'a>>,
}

pub fn is_json_form(start: &str, bytes: &[u8]) -> bool {
    let first_key = start.strip_prefix('{').and_then(|rest| rest.split('"').nth(1));
    first_key.is_some_and(|first| TOP_LEVEL_KEYS.split(' ').any(|key| key == first))
        && parse::<Outline>(bytes).is_ok_and(|outline| outline.asset.version.starts_with("2."))
}

pub fn companions(bytes: &[u8]) -> Vec<String> {
    let outline: Outline = chunks(bytes).and_then(|(json, _)| parse(json)).unwrap_or_default();
    let uris = outline.buffers.into_iter().filter_map(|buffer| buffer.uri);
    uris.filter(|uri| !uri.starts_with("data:")).map(|uri| text::path_of_uri(&uri)).collect()
}

pub fn read(bytes: &[u8], companion: Companion, draft: &mut Draft) -> Result<()> {
    let (json, binary) = chunks(bytes)?;
    let root: Root = parse(json).map_err(|fault| {
        let is_old = decode_text(json).contains("\"techniques\"");
        if is_old { unread_version("1") } else { fault }
    })?;
    match root.asset.version.as_str() {
        "" => return Err(error("this JSON is not glTF: it has no asset version")),
        version if !version.starts_with('2') => return Err(unread_version(version)),
        _ => check_extensions(&root, draft)?,
    }
    let mut reader = Reader {
        data: Data::load(&root, binary, companion, &draft.budget)?,
        root: &root,
        draft,
        nodes: HashMap::new(),
        meshes: HashMap::new(),
        materials: HashMap::new(),
        images: HashMap::new(),
        vertices: None,
    };
    reader.scene()?;
    reader.animations()
}

fn unread_version(version: &str) -> ModelError {
    error(format!("glTF {version} is not read; export it as glTF 2.0"))
}

fn check_extensions(root: &Root, draft: &Draft) -> Result<()> {
    // Those of materials change only the look, and are counted where they are used.
    let is_unread = |name: &&String| {
        !READ_EXTENSIONS.contains(&name.as_str())
            && (!name.starts_with("KHR_materials_") || *name == "KHR_materials_variants")
    };
    if let Some(name) = root.extensions_required.iter().find(is_unread) {
        return Err(error(format!("the file needs {name}, which is not read; export it without")));
    }
    for name in root.extensions_used.iter().filter(is_unread) {
        draft.notes.say(&format!("The extension {name} is not read."));
    }
    Ok(())
}

/// The JSON, and a GLB's own buffer.
fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None));
    }
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(|| error(CUT_OFF))?;
        Ok(u32::from_le_bytes(*word) as usize)
    };
    let chunk = |at: usize| bytes.get(at + 8..at + 8 + word(at)?).ok_or_else(|| error(CUT_OFF));
    if word(4)? != 2 {
        return Err(unread_version(&word(4)?.to_string()));
    }
    if word(8)? > bytes.len() {
        return Err(error(CUT_OFF));
    }
    let json = chunk(12)?;
    let next = 20 + json.len();
    let has_buffer = bytes.get(next + 4..next + 8) == Some(b"BIN\0");
    Ok((json, has_buffer.then(|| chunk(next)).transpose()?))
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    serde_json::from_str(decode_text(json).trim_end_matches('\0')).map_err(|fault| {
        let cause = fault.to_string().replace(&format!("line {} ", fault.line()), "");
        let cause = if fault.is_eof() { CUT_OFF.into() } else { cause };
        ModelError { line: Some(fault.line()), cause }
    })
}

fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| error(format!("{what} {index} is used, but is not in the file")))
}
