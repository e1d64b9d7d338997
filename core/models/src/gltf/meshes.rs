use glam::{Vec2, Vec3, Vec4};
use limelight_world::model::{Influence, Morph};

use super::schema::{Attributes, Primitive};
use super::{Reader, item};
use crate::surface::{self, Corner, Face, Normal, Surface};
use crate::{Result, error, notes};

/// A primitive's attributes. The latest are kept, since some files give all primitives the same.
pub struct Vertices<'a> {
    /// The attributes, the morph targets and the UV set that these were read from.
    source: (&'a Attributes, &'a [Attributes], usize),
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
    tangents: Vec<Vec4>,
    influences: Vec<Influence>,
    morphs: Vec<Morph>,
}

impl<'a> Reader<'a> {
    /// Gives its parts.
    pub(super) fn mesh(&mut self, index: usize) -> Result<Vec<usize>> {
        if !self.meshes.contains_key(&index) {
            let mut parts = Vec::new();
            for primitive in &item(&self.root.meshes, index, "mesh")?.primitives {
                parts.extend(self.primitive(primitive)?);
            }
            self.meshes.insert(index, parts);
        }
        Ok(self.meshes[&index].clone())
    }

    fn primitive(&mut self, primitive: &'a Primitive) -> Result<Vec<usize>> {
        if !primitive.attributes.contains_key("POSITION") {
            self.draft.notes.one("[primitive has|primitives have] no positions to draw.");
            return Ok(Vec::new());
        }
        let source =
            (&primitive.attributes, &primitive.targets[..], self.uv_set(primitive.material));
        let latest = self.vertices.take().filter(|latest| latest.source == source);
        let vertices = latest.map_or_else(|| self.vertices(source), Ok)?;
        let indices = self.triangles(primitive, vertices.positions.len())?;
        if indices.is_empty() {
            return Ok(Vec::new());
        }
        let material = self.material(primitive.material)?;
        let Vertices { positions, normals, uvs, colors, tangents, influences, morphs, .. } =
            self.vertices.insert(vertices);
        let corners = indices.iter().map(|&index| Corner {
            position: index,
            normal: if normals.is_empty() { Normal::Flat } else { Normal::Given(index) },
            uv: (!uvs.is_empty()).then_some(index),
            color: (!colors.is_empty()).then_some(index),
        });
        let (corners, faces) =
            (corners.collect(), vec![Face { corners: 3, material }; indices.len() / 3]);
        self.draft.add_surface(&Surface {
            positions,
            normals,
            uvs,
            colors,
            tangents,
            influences,
            morphs,
            corners,
            faces,
        })
    }

    fn vertices(&self, source: (&'a Attributes, &'a [Attributes], usize)) -> Result<Vertices<'a>> {
        let (attributes, targets, uv_set) = source;
        let uv_name = format!("TEXCOORD_{uv_set}");
        self.note_unread(attributes, &uv_name);
        let positions = self.attribute::<3, _>(attributes, "POSITION")?;
        let normals = self.attribute::<3, _>(attributes, "NORMAL")?;
        let morphs = targets.iter().map(|target| self.morph(target, positions.len()));
        Ok(Vertices {
            source,
            uvs: self.attribute::<2, _>(attributes, &uv_name)?,
            colors: self.colors(attributes)?,
            // The specification has tangents ignored where there are no normals.
            tangents: if normals.is_empty() {
                Vec::new()
            } else {
                self.attribute::<4, _>(attributes, "TANGENT")?
            },
            influences: self.influences(attributes)?,
            morphs: morphs.collect::<Result<_>>()?,
            positions,
            normals,
        })
    }

    fn triangles(&self, primitive: &Primitive, vertices: usize) -> Result<Vec<u32>> {
        let indices = match primitive.indices {
            Some(accessor) => self.data.integers(accessor, &self.draft.budget)?,
            None => (0..vertices as u32).collect(),
        };
        let (count, sentence) = match primitive.mode.unwrap_or(4) {
            0 => (indices.len(), notes::POINT),
            1 => (indices.len() / 2, notes::LINE),
            2 | 3 => (1, notes::LINE),
            4 => return Ok(indices),
            5 => return Ok(surface::strip(&indices).collect()),
            6 => return Ok(surface::fan(&indices).collect()),
            mode => return Err(error(format!("a primitive has the unknown mode {mode}"))),
        };
        self.draft.notes.count(count, sentence);
        Ok(Vec::new())
    }

    fn note_unread(&self, attributes: &Attributes, uv_name: &str) {
        for name in attributes.keys().filter(|&name| name != uv_name && name != "COLOR_0") {
            match name.split('_').next().unwrap_or_default() {
                "POSITION" | "NORMAL" | "TANGENT" | "JOINTS" | "WEIGHTS" => {}
                "TEXCOORD" => self.draft.notes.one(notes::EXTRA_UVS),
                "COLOR" => self.draft.notes.one(notes::EXTRA_COLORS),
                _ => self.draft.notes.one("custom vertex [attribute is|attributes are] not read."),
            }
        }
    }

    /// It is empty where there is none.
    fn attribute<const N: usize, T: From<[f32; N]>>(
        &self,
        attributes: &Attributes,
        name: &str,
    ) -> Result<Vec<T>> {
        let read = |&accessor| self.data.vectors(accessor, &self.draft.budget);
        attributes.get(name).map_or(Ok(Vec::new()), read)
    }

    fn colors(&self, attributes: &Attributes) -> Result<Vec<Vec4>> {
        match attributes.get("COLOR_0") {
            Some(&accessor) if self.data.width(accessor)? == 3 => {
                let colors = self.attribute::<3, Vec3>(attributes, "COLOR_0")?;
                Ok(colors.iter().map(|color| color.extend(1.0)).collect())
            }
            _ => self.attribute::<4, _>(attributes, "COLOR_0"),
        }
    }

    fn influences(&self, attributes: &Attributes) -> Result<Vec<Influence>> {
        let mut sets: Vec<[Vec<[f32; 4]>; 2]> = Vec::new();
        while attributes.contains_key(&format!("JOINTS_{}", sets.len())) {
            let read = |name| self.attribute::<4, _>(attributes, &format!("{name}_{}", sets.len()));
            sets.push([read("JOINTS")?, read("WEIGHTS")?]);
        }
        let count = sets.first().map_or(0, |[joints, _]| joints.len());
        if sets.iter().flatten().any(|list| list.len() != count) {
            return Err(error("a mesh's joints and weights differ in number"));
        }
        let mut shares = Vec::new();
        let influence = |vertex: usize| {
            shares.clear();
            for [joints, weights] in &sets {
                shares.extend(joints[vertex].map(|at| at as u16).into_iter().zip(weights[vertex]));
            }
            surface::strongest(&mut shares, &self.draft.notes)
        };
        Ok((0..count).map(influence).collect())
    }

    fn morph(&self, target: &Attributes, vertices: usize) -> Result<Morph> {
        let mut positions = self.attribute::<3, _>(target, "POSITION")?;
        if positions.is_empty() {
            self.draft.budget.spend(vertices * 3)?;
            positions.resize(vertices, Vec3::ZERO);
        }
        if target.keys().any(|name| name.starts_with("TEXCOORD") || name.starts_with("COLOR")) {
            self.draft
                .notes
                .one("[morph of UVs or colours is|morphs of UVs or colours are] not read.");
        }
        let normals = self.attribute::<3, Vec3>(target, "NORMAL")?;
        Ok(Morph { positions: positions.into(), normals: normals.into() })
    }
}
