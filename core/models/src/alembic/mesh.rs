//! Polygon meshes and subdivision cages.

use glam::{Vec2, Vec3, Vec4};
use limelight_world::Material;

use super::archive::{Object, Properties, Property};
use super::{Reader, kind};
use crate::surface::{self, Corner, Face, Normal, Surface};
use crate::{Result, error, notes};

/// Values over a mesh, such as its normals.
#[derive(Default)]
struct Parameter<'a> {
    values: Vec<f64>,
    extent: usize,
    /// With none, the values are in the order of what they belong to.
    indices: Vec<f64>,
    /// Alembic's name for what each value belongs to.
    scope: &'a str,
}

impl<'a> Reader<'a> {
    /// Gives its parts.
    pub(super) fn mesh(
        &mut self,
        object: Object<'a>,
        schema: &Properties<'a>,
    ) -> Result<Vec<usize>> {
        let address = object.entry.address;
        if !self.meshes.contains_key(&address) {
            let parts = self.add_mesh(object, schema)?;
            self.meshes.insert(address, parts);
        }
        Ok(self.meshes[&address].clone())
    }

    fn add_mesh(&mut self, object: Object<'a>, schema: &Properties<'a>) -> Result<Vec<usize>> {
        let is_cage = kind(object) == "SubD";
        self.draft.notes.count(is_cage.into(), notes::SUBDIVISION);
        let faces = self.faces(object, schema)?;
        let indices = schema.numbers(".faceIndices", &self.draft.budget)?;
        let [positions, normals, uvs] =
            ["P", "N", "uv"].map(|name| self.parameter(schema.get(name)));
        let (positions, normals, uvs, colors) = (positions?, normals?, uvs?, self.colors(schema)?);
        let mut corners = Vec::with_capacity(indices.len());
        for (order, face) in faces.iter().enumerate() {
            let range = corners.len()..corners.len().saturating_add(face.corners);
            if range.end > indices.len() {
                return Err(error(format!(
                    "the mesh \"{}\" lacks some faces' corners",
                    object.name
                )));
            }
            // Alembic's faces are clockwise.
            corners.extend(range.rev().map(|corner| {
                let position = indices[corner] as i64 as u32;
                let index = |parameter: &Parameter| parameter.index(order, corner, position);
                let generated = if is_cage { Normal::Group(0) } else { Normal::Creased };
                let normal = index(&normals).map_or(generated, Normal::Given);
                Corner { position, normal, uv: index(&uvs), color: index(&colors) }
            }));
        }
        // Blender writes colours as they look on screen, and other programs write linear ones.
        let is_srgb = self.archive.application.starts_with("Blender");
        let linear = |color: Vec4| if is_srgb { surface::linear_of_srgb(color) } else { color };
        self.draft.add_surface(&Surface {
            positions: &positions.rows(Vec3::from),
            normals: &normals.rows(Vec3::from),
            uvs: &uvs.rows::<2, Vec2>(|[u, v]| surface::flipped(u, v)),
            colors: &colors.rows(|color: [f32; 4]| linear(color.into())),
            corners,
            faces,
            ..Surface::default()
        })
    }

    /// Each face set is a material, since that is how exporters record where materials go.
    fn faces(&mut self, object: Object<'a>, schema: &Properties) -> Result<Vec<Face>> {
        let sizes = schema.numbers(".faceCounts", &self.draft.budget)?;
        let mut materials = vec![None; sizes.len()];
        for set in self.archive.children(object, &self.draft.budget)? {
            let budget = &self.draft.budget;
            let own = self
                .archive
                .inside(self.archive.properties(set, budget)?.get(".faceset"), budget)?;
            let faces = own.numbers(".faces", budget)?;
            if faces.is_empty() {
                continue;
            }
            let material = *(self.materials.entry(set.name))
                .or_insert_with(|| self.draft.add_material(set.name, Material::default()));
            for face in faces {
                let missing = || error(format!("the face set \"{}\" has no face {face}", set.name));
                *materials.get_mut(face as i64 as usize).ok_or_else(missing)? = Some(material);
            }
        }
        let faces = sizes.into_iter().zip(materials).map(|(size, material)| Face {
            corners: size as usize,
            material: material.unwrap_or_else(|| self.draft.plain_material()),
        });
        Ok(faces.collect())
    }

    /// The first of its further parameters that is a colour. The others are noted.
    fn colors(&self, schema: &Properties<'a>) -> Result<Parameter<'a>> {
        let mut further = self.archive.inside(schema.get(".arbGeomParams"), &self.draft.budget)?.0;
        let is_color =
            |it: &Property| matches!(it.metadata.get("interpretation"), Some("rgb" | "rgba"));
        let color = further.iter().position(is_color).map(|order| further.remove(order));
        let sentence =
            "extra [UV set or vertex attribute is|UV sets or vertex attributes are] not read.";
        self.draft.notes.count(further.len(), sentence);
        self.parameter(color)
    }

    fn parameter(&self, property: Option<Property<'a>>) -> Result<Parameter<'a>> {
        let budget = &self.draft.budget;
        let indexed = self.archive.inside(property, budget)?;
        let values = indexed.get(".vals").or(property.filter(|it| !it.is_compound));
        let Some((property, values)) = property.zip(values) else {
            return Ok(Parameter::default());
        };
        Ok(Parameter {
            values: values.numbers(budget)?,
            extent: values.extent,
            indices: indexed.numbers(".indices", budget)?,
            scope: property.metadata.get("geoScope").unwrap_or_default(),
        })
    }
}

impl Parameter<'_> {
    fn index(&self, face: usize, corner: usize, position: u32) -> Option<u32> {
        let owner = match self.scope {
            "con" => 0,
            "uni" => face,
            "vtx" | "var" => position as usize,
            _ => corner,
        };
        let index = match self.indices[..] {
            [] => owner as u32,
            _ => self.indices.get(owner).map_or(u32::MAX, |&index| index as u32),
        };
        (!self.values.is_empty()).then_some(index)
    }

    /// Short rows end in ones, as a colour with no alpha should.
    fn rows<const N: usize, T>(&self, make: impl Fn([f32; N]) -> T) -> Vec<T> {
        let rows = self.values.chunks_exact(self.extent.max(1));
        rows.map(|row| make(std::array::from_fn(|at| row.get(at).map_or(1.0, |&it| it as f32))))
            .collect()
    }
}
