//! Polygons as files hold them, and the way from there to parts.

mod influence;
mod normals;
mod polygon;
pub mod tangents;
mod weld;

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec4};
use limelight_derive::Keyed;
use limelight_world::model::{Influence, Morph, Part};
use limelight_world::{Material, Mesh, Slot, Vertex, srgb};
use xxhash_rust::xxh3::Xxh3;

use crate::notes::{self, Notes};
use crate::{Result, error, limits};
pub use influence::strongest;
pub use polygon::{fan, strip};

#[derive(Default)]
pub struct Surface<'a> {
    pub positions: &'a [Vec3],
    pub normals: &'a [Vec3],
    /// From the top left.
    pub uvs: &'a [Vec2],
    /// Linear, with alpha.
    pub colors: &'a [Vec4],
    /// These three go by position, and may be empty.
    pub tangents: &'a [Vec4],
    pub influences: &'a [Influence],
    pub morphs: &'a [Morph],
    /// Those of each face in turn, counter-clockwise.
    pub corners: Vec<Corner>,
    pub faces: Vec<Face>,
}

/// Indices into a surface's lists.
#[derive(Clone, Copy)]
pub struct Corner {
    pub position: u32,
    pub normal: Normal,
    pub uv: Option<u32>,
    pub color: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Normal {
    Given(u32),
    Flat,
    /// Smooth, except across sharp edges.
    Creased,
    /// Smooth with the faces of the same group.
    Group(u32),
}

#[derive(Clone, Copy)]
pub struct Face {
    pub corners: usize,
    pub material: usize,
}

/// Indices into a surface's corners.
type Triangle = [u32; 3];

/// For a format whose texture coordinates start at the bottom left.
pub fn flipped(u: f32, v: f32) -> Vec2 {
    Vec2::new(u, 1.0 - v)
}

impl Surface<'_> {
    pub fn triangle_count(&self) -> usize {
        self.faces.iter().map(|face| face.corners.saturating_sub(2)).fold(0, usize::saturating_add)
    }

    pub fn parts(
        &self,
        materials: &[(String, Material<usize>)],
        notes: &Notes,
    ) -> Result<Vec<Part>> {
        self.check_indices()?;
        let by_material = self.triangulate(notes)?;
        let generated = normals::generate(self, by_material.values().flatten());
        let parts = by_material.iter().map(|(&material, triangles)| {
            let is_bumpy = materials[material].1.maps[Slot::Normal as usize].is_some();
            let vertex = |corner: u32| self.vertex(corner, &generated);
            let tangents = if is_bumpy && self.tangents.is_empty() {
                tangents::generate(
                    triangles.as_flattened().iter().map(|&corner| vertex(corner)),
                    notes,
                )
            } else {
                Vec::new()
            };
            let corners = triangles.as_flattened().iter().enumerate().map(|(order, &corner)| {
                let (position, mut vertex) =
                    (self.corners[corner as usize].position, vertex(corner));
                if let Some(&tangent) = tangents.get(order).or(self.tangents.get(position as usize))
                {
                    vertex.set_tangent(tangent);
                }
                (position, vertex)
            });
            let (mesh, sources) = weld::weld(corners);
            self.part(mesh, &sources, material, notes)
        });
        parts.collect()
    }

    fn position(&self, corner: u32) -> Vec3 {
        self.positions[self.corners[corner as usize].position as usize]
    }

    fn check_indices(&self) -> Result<()> {
        let check = |index: Option<u32>, count: usize, what: &str| match index {
            Some(index) if index as usize >= count => {
                Err(error(format!("a face uses {what} {index}, but the mesh has {count}")))
            }
            _ => Ok(()),
        };
        for corner in &self.corners {
            check(Some(corner.position), self.positions.len(), "vertex")?;
            check(corner.uv, self.uvs.len(), "texture coordinate")?;
            check(corner.color, self.colors.len(), "colour")?;
            if let Normal::Given(normal) = corner.normal {
                check(Some(normal), self.normals.len(), "normal")?;
            }
        }
        let corners = self.faces.iter().map(|face| face.corners).fold(0, usize::saturating_add);
        if corners != self.corners.len() {
            let listed = self.corners.len();
            return Err(error(format!(
                "a mesh's faces have {corners} corners, but it lists {listed}"
            )));
        }
        let count = self.positions.len();
        let fits = |length: usize| length == 0 || length == count;
        let morph_fits =
            |morph: &Morph| morph.positions.len() == count && fits(morph.normals.len());
        if fits(self.tangents.len())
            && fits(self.influences.len())
            && self.morphs.iter().all(morph_fits)
        {
            Ok(())
        } else {
            Err(error("a mesh's tangents, weights or morph targets do not match its vertices"))
        }
    }

    fn triangulate(&self, notes: &Notes) -> Result<BTreeMap<usize, Vec<Triangle>>> {
        let is_usable = |corner: u32| {
            let uv =
                self.corners[corner as usize].uv.map_or(Vec2::ZERO, |uv| self.uvs[uv as usize]);
            self.position(corner).abs().cmplt(Vec3::splat(limits::COORDINATE)).all()
                && uv.abs().cmplt(Vec2::splat(limits::COORDINATE)).all()
        };
        let mut by_material = BTreeMap::<_, Vec<_>>::new();
        let mut end = 0;
        for face in &self.faces {
            limits::check(face.corners, limits::POLYGON_CORNERS, "corners in one polygon")?;
            let corners = end..end + face.corners as u32;
            end = corners.end;
            match face.corners {
                0 => {}
                1 => notes.one(notes::POINT),
                2 => notes.one(notes::LINE),
                _ if !corners.clone().all(is_usable) => {
                    notes.one(
                        "[face has|faces have] a coordinate out of range, and cannot be read.",
                    );
                }
                _ => polygon::triangulate(
                    corners,
                    |corner| self.position(corner),
                    by_material.entry(face.material).or_default(),
                ),
            }
        }
        Ok(by_material)
    }

    fn vertex(&self, index: u32, generated_normals: &[Vec3]) -> Vertex {
        let corner = self.corners[index as usize];
        let normal = self.given_normal(corner).unwrap_or_else(|| generated_normals[index as usize]);
        let uv = corner.uv.map_or(Vec2::ZERO, |uv| self.uvs[uv as usize]);
        let mut vertex = Vertex::new(self.position(index), normal, uv);
        if let Some(color) = corner.color.map(|color| self.colors[color as usize]) {
            let encoded = color.truncate().map(srgb::from_linear).extend(color.w);
            vertex.srgb = encoded.to_array().map(|part| (part * 255.0).round() as u8);
        }
        vertex
    }

    /// A normal of no length is as good as missing.
    fn given_normal(&self, corner: Corner) -> Option<Vec3> {
        let Normal::Given(index) = corner.normal else { return None };
        Some(self.normals[index as usize]).filter(|normal| normal.length_squared().is_normal())
    }

    /// `sources` has the position that each vertex came from.
    fn part(&self, mesh: Mesh, sources: &[u32], material: usize, notes: &Notes) -> Result<Part> {
        fn picked<T: Copy>(values: &[T], sources: &[u32]) -> impl Iterator<Item = T> {
            let sources = if values.is_empty() { &[] } else { sources };
            sources.iter().map(|&source| values[source as usize])
        }
        let morphs = self.morphs.iter().map(|morph| Morph {
            positions: picked(&morph.positions, sources).collect(),
            normals: picked(&morph.normals, sources).collect(),
        });
        let morphs: Vec<_> = morphs.collect();
        let mut changes = morphs.iter().flat_map(|one| one.positions.iter().chain(&*one.normals));
        if !changes.all(|change| change.is_finite()) {
            return Err(error("a morph target has a number that is not finite"));
        }
        let influences: std::sync::Arc<[_]> =
            picked(self.influences, sources).map(|one| influence::normalised(one, notes)).collect();
        // A posed mesh is keyed by this key and the pose, so it covers what deforms the mesh too.
        let mut hash = Xxh3::new();
        hash.update(&mesh.vertices.len().to_le_bytes());
        hash.update(bytemuck::cast_slice(&mesh.vertices));
        hash.update(bytemuck::cast_slice(&mesh.indices));
        hash.update(bytemuck::cast_slice(&influences));
        for changes in morphs.iter().flat_map(|morph| [&morph.positions, &morph.normals]) {
            hash.update(bytemuck::cast_slice(changes));
        }
        Ok(Part {
            bounds: mesh.bounds(),
            mesh: Keyed::known(hash.digest128(), mesh),
            material,
            influences,
            morphs,
        })
    }
}

/// For vertex colours that a format stores as they look on screen.
pub fn linear_of_srgb(color: Vec4) -> Vec4 {
    color.truncate().map(srgb::to_linear).extend(color.w)
}
