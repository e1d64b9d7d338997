//! A model as bytes that load at the speed of copying: the version, a small header, then each
//! part's arrays as they lie in memory, then the embedded images.

use std::borrow::Cow;

use bytemuck::Pod;
use limelight_derive::{Key, Keyed};
use limelight_world::model::{Clip, Image, Model, Morph, Node, Part, Skin};
use limelight_world::{Aabb, Material, Mesh};
use serde::{Deserialize, Serialize};

use crate::VERSION;

/// Of every element of the arrays.
const ALIGNMENT: usize = 4;

#[derive(Serialize, Deserialize)]
struct Header<'a> {
    nodes: Cow<'a, [Node]>,
    parts: Vec<PartHeader>,
    materials: Cow<'a, [(String, Material<usize>)]>,
    images: Vec<ImageHeader>,
    skins: Cow<'a, [Skin]>,
    clips: Cow<'a, [Clip]>,
    metres_per_unit: f64,
    notes: Cow<'a, [String]>,
}

/// It has the lengths of the arrays in place of the arrays.
#[derive(Serialize, Deserialize)]
struct PartHeader {
    key: Key,
    bounds: Aabb,
    material: usize,
    vertices: usize,
    indices: usize,
    influences: usize,
    morphs: Vec<[usize; 2]>,
}

#[derive(Serialize, Deserialize)]
enum ImageHeader {
    File(String),
    Embedded(usize),
}

pub fn encode(model: &Model) -> Vec<u8> {
    let mut arrays = Vec::new();
    let parts = model.parts.iter().map(|part| PartHeader {
        key: part.mesh.key(),
        bounds: part.bounds,
        material: part.material,
        vertices: put(&mut arrays, &part.mesh.vertices),
        indices: put(&mut arrays, &part.mesh.indices),
        influences: put(&mut arrays, &part.influences),
        morphs: (part.morphs.iter())
            .map(|morph| [&morph.positions, &morph.normals].map(|array| put(&mut arrays, array)))
            .collect(),
    });
    let parts = parts.collect();
    let images = model.images.iter().map(|image| match image {
        Image::File(path) => ImageHeader::File(path.clone()),
        Image::Embedded(bytes) => ImageHeader::Embedded(put(&mut arrays, bytes)),
    });
    let header = Header {
        nodes: Cow::from(&model.nodes),
        parts,
        materials: Cow::from(&model.materials),
        images: images.collect(),
        skins: Cow::from(&model.skins),
        clips: Cow::from(&model.clips),
        metres_per_unit: model.metres_per_unit,
        notes: Cow::from(&model.notes),
    };
    let mut start = postcard::to_extend(&header, VERSION.to_ne_bytes().to_vec())
        .expect("a header's lists have known lengths");
    start.resize(start.len().next_multiple_of(ALIGNMENT), 0);
    arrays.insert(0, &start);
    arrays.concat()
}

/// It is fastest when `bytes` starts at a multiple of four. It gives nothing for another version or
/// a wrong length, but the caller's checksum has to catch changed values.
pub fn decode(bytes: &[u8]) -> Option<Model> {
    let (header, rest): (Header, _) =
        postcard::take_from_bytes(bytes.strip_prefix(&VERSION.to_ne_bytes())?).ok()?;
    let rest = &mut bytes.get((bytes.len() - rest.len()).next_multiple_of(ALIGNMENT)..)?;
    let parts = header.parts.iter().map(|part| take_part(rest, part)).collect::<Option<_>>()?;
    let images = header.images.into_iter().map(|image| match image {
        ImageHeader::File(path) => Some(Image::File(path)),
        ImageHeader::Embedded(length) => take::<u8, _>(rest, length).map(Image::Embedded),
    });
    let model = Model {
        nodes: header.nodes.into(),
        parts,
        materials: header.materials.into(),
        images: images.collect::<Option<_>>()?,
        skins: header.skins.into(),
        clips: header.clips.into(),
        metres_per_unit: header.metres_per_unit,
        notes: header.notes.into(),
    };
    rest.is_empty().then_some(model)
}

fn take_part(rest: &mut &[u8], part: &PartHeader) -> Option<Part> {
    let mesh = Mesh { vertices: take(rest, part.vertices)?, indices: take(rest, part.indices)? };
    let influences = take(rest, part.influences)?;
    let morphs = part.morphs.iter().map(|&[positions, normals]| {
        Some(Morph { positions: take(rest, positions)?, normals: take(rest, normals)? })
    });
    Some(Part {
        mesh: Keyed::known(part.key, mesh),
        bounds: part.bounds,
        material: part.material,
        influences,
        morphs: morphs.collect::<Option<_>>()?,
    })
}

fn put<'a, T: Pod>(arrays: &mut Vec<&'a [u8]>, array: &'a [T]) -> usize {
    arrays.push(bytemuck::cast_slice(array));
    array.len()
}

fn take<'a, T: Pod, List>(rest: &mut &'a [u8], length: usize) -> Option<List>
where
    List: From<&'a [T]> + FromIterator<T>,
{
    let bytes = rest.split_off(..length.checked_mul(size_of::<T>())?)?;
    Some(match bytemuck::try_cast_slice(bytes) {
        Ok(aligned) => List::from(aligned),
        Err(_) => bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect(),
    })
}
