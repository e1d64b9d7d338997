//! Meshes. Nodes with the same parts share one, and parts with the same triangles share their data.

use std::collections::hash_map::{Entry, HashMap};

use glam::{Affine2, Vec2, Vec3};
use limelight_derive::Key;
use limelight_world::model::{Model, Part};
use limelight_world::{Mesh, Vertex};
use serde_json::{Value, json};

use super::buffer::{Buffer, Written};
use super::materials::Needs;
use super::{append, object, skins};
use crate::FormatError;

/// What one glTF mesh is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Group {
    /// At least one, and each has a triangle.
    pub parts: Vec<usize>,
    /// Of the skin that moves them all.
    pub joint_count: Option<usize>,
}

/// An array that is written once, however many meshes use it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Array {
    Indices(Key),
    Positions(Key),
    Normals(Key),
    Colors(Key),
    Tangents(Key),
    Uv { mesh: Key, is_mapped: bool, sheared_by_material: Option<usize> },
    Joints { part: usize, joint_count: usize },
    Weights { part: usize, joint_count: usize },
    MorphPositions { part: usize, morph: usize },
    MorphNormals { part: usize, morph: usize },
}

pub struct Meshes<'a> {
    pub written: Vec<Value>,
    model: &'a Model,
    needs: &'a [Needs],
    index_by_group: HashMap<Group, usize>,
    /// None for an array that is not worth writing.
    accessors: HashMap<Array, Option<usize>>,
}

impl Group {
    pub fn morph_count(&self, model: &Model) -> usize {
        self.parts.iter().map(|&part| model.parts[part].morphs.len()).max().unwrap_or(0)
    }
}

impl<'a> Meshes<'a> {
    pub fn new(model: &'a Model, needs: &'a [Needs]) -> Self {
        let (index_by_group, accessors) = Default::default();
        Self { written: Vec::new(), model, needs, index_by_group, accessors }
    }

    /// A mesh is named after the first node that uses it.
    pub fn index(&mut self, group: Group, name: &str, buffer: &mut Buffer) -> Written {
        if let Some(&index) = self.index_by_group.get(&group) {
            return Ok(index);
        }
        let morph_count = group.morph_count(self.model);
        let mut primitives = Vec::new();
        for &part in &group.parts {
            primitives.push(self.primitive(part, group.joint_count, morph_count, buffer)?);
        }
        let mesh = object([("name", name.into()), ("primitives", primitives.into())]);
        let index = append(&mut self.written, mesh);
        self.index_by_group.insert(group, index);
        Ok(index)
    }

    fn primitive(
        &mut self,
        part: usize,
        joint_count: Option<usize>,
        morph_count: usize,
        buffer: &mut Buffer,
    ) -> Result<Value, FormatError> {
        let source = &self.model.parts[part];
        let (mesh, needs) = (source.mesh.key(), &self.needs[source.material]);
        let mut accessor = |array: Array| -> Result<Value, FormatError> {
            Ok(Value::from(match self.accessors.entry(array) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    *new.insert(write_array(array, source, needs, buffer).transpose()?)
                }
            }))
        };
        let sheared_by_material = needs.map_from_uv.map(|_| source.material);
        let mut attributes = vec![
            ("POSITION", accessor(Array::Positions(mesh))?),
            ("NORMAL", accessor(Array::Normals(mesh))?),
            ("TEXCOORD_0", accessor(Array::Uv { mesh, is_mapped: needs.uv, sheared_by_material })?),
            ("COLOR_0", accessor(Array::Colors(mesh))?),
        ];
        if needs.tangents {
            attributes.push(("TANGENT", accessor(Array::Tangents(mesh))?));
        }
        if let Some(joint_count) = joint_count {
            attributes.push(("JOINTS_0", accessor(Array::Joints { part, joint_count })?));
            attributes.push(("WEIGHTS_0", accessor(Array::Weights { part, joint_count })?));
        }
        let mut targets = Vec::new();
        // Every primitive must have as many as the others, so the missing ones share a blank.
        for morph in (0..morph_count).map(|morph| morph.min(source.morphs.len())) {
            targets.push(object([
                ("POSITION", accessor(Array::MorphPositions { part, morph })?),
                ("NORMAL", accessor(Array::MorphNormals { part, morph })?),
            ]));
        }
        Ok(object([
            ("attributes", object(attributes)),
            ("indices", accessor(Array::Indices(mesh))?),
            ("material", json!(source.material)),
            ("targets", targets.into()),
        ]))
    }
}

fn write_array(array: Array, part: &Part, needs: &Needs, buffer: &mut Buffer) -> Option<Written> {
    let Mesh { vertices, indices } = &*part.mesh;
    let influences =
        |joint_count| part.influences.iter().map(move |it| skins::tidied(it, joint_count));
    Some(match array {
        Array::Indices(_) => buffer.indices(indices.as_chunks::<3>().0.as_flattened()),
        Array::Positions(_) => buffer.positions(vertices.iter().map(|vertex| vertex.position)),
        Array::Normals(_) => buffer.attribute(
            vertices.iter().map(|vertex| vertex.normal().normalize_or(Vec3::Y).to_array()),
        ),
        Array::Colors(_) => buffer.colors(&linear_colors(vertices)?),
        Array::Tangents(_) => {
            let tangents: Option<Vec<_>> = vertices.iter().map(unit_tangent).collect();
            buffer.attribute(tangents?.into_iter())
        }
        Array::Uv { is_mapped, .. } => {
            if !is_mapped && vertices.iter().all(|vertex| vertex.uv == Vec2::ZERO) {
                return None;
            }
            let shear = needs.map_from_uv.unwrap_or(Affine2::IDENTITY);
            buffer.attribute(
                vertices.iter().map(|vertex| shear.transform_point2(vertex.uv).to_array()),
            )
        }
        Array::Joints { joint_count, .. } => {
            buffer.shorts(&influences(joint_count).map(|it| it.joints).collect::<Vec<_>>())
        }
        Array::Weights { joint_count, .. } => {
            buffer.attribute(influences(joint_count).map(|it| it.weights))
        }
        Array::MorphPositions { morph, .. } => {
            let offsets = part.morphs.get(morph).map_or(&[][..], |morph| &morph.positions);
            buffer.positions(padded(offsets, vertices.len()))
        }
        Array::MorphNormals { morph, .. } => {
            let offsets = part.morphs.get(morph).map(|morph| &morph.normals);
            let offsets = offsets.filter(|offsets| !offsets.is_empty())?;
            buffer.attribute(padded(offsets, vertices.len()).map(|offset| offset.to_array()))
        }
    })
}

fn padded(offsets: &[Vec3], count: usize) -> impl Iterator<Item = Vec3> + Clone {
    offsets.iter().copied().chain(std::iter::repeat(Vec3::ZERO)).take(count)
}

fn unit_tangent(vertex: &Vertex) -> Option<[f32; 4]> {
    let tangent = vertex.tangent()?;
    Some(tangent.truncate().normalize_or(Vec3::X).extend(tangent.w.signum()).into())
}

/// None if they are all white.
fn linear_colors(vertices: &[Vertex]) -> Option<Vec<[u16; 4]>> {
    if vertices.iter().all(|vertex| vertex.srgb == [255; 4]) {
        return None;
    }
    let table: [u16; 256] = std::array::from_fn(|byte| {
        let srgb = byte as f64 / 255.0;
        let linear =
            if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) };
        (linear * 65535.0).round() as u16
    });
    let linear = |byte: u8| table[usize::from(byte)];
    let color = |[red, green, blue, alpha]: [u8; 4]| {
        [linear(red), linear(green), linear(blue), u16::from(alpha) * 257]
    };
    Some(vertices.iter().map(|vertex| color(vertex.srgb)).collect())
}
