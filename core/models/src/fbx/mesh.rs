use glam::DVec4;
use ufbx::{Material, Mesh, Ref};

use super::{Reader, vector};
use crate::surface::{self, Corner, Face, Normal, Surface};
use crate::{Result, notes};

impl Reader<'_> {
    /// Gives its parts.
    pub(super) fn mesh(&mut self, mesh: &Mesh, materials: &[Ref<Material>]) -> Result<Vec<usize>> {
        let key =
            (mesh.element.element_id, materials.iter().map(|it| it.element.element_id).collect());
        if !self.meshes.contains_key(&key) {
            let parts = self.add_mesh(mesh, materials)?;
            self.meshes.insert(key.clone(), parts);
        }
        Ok(self.meshes[&key].clone())
    }

    fn add_mesh(&mut self, mesh: &Mesh, materials: &[Ref<Material>]) -> Result<Vec<usize>> {
        let notes = &self.draft.notes;
        notes.count(mesh.uv_sets.len().saturating_sub(1), notes::EXTRA_UVS);
        notes.count(mesh.color_sets.len().saturating_sub(1), notes::EXTRA_COLORS);
        let is_smoothed = mesh.subdivision_display_mode != ufbx::SubdivisionDisplayMode::Disabled
            && mesh.subdivision_display_mode != ufbx::SubdivisionDisplayMode::Hull;
        notes.count(is_smoothed.into(), notes::SUBDIVISION);
        if mesh.faces.is_empty() {
            notes.count(mesh.vertices.len(), notes::POINT);
        }
        self.draft.budget.spend(mesh.vertices.len())?;
        let (mut corners, mut faces) = (Vec::new(), Vec::new());
        for (order, face) in mesh.faces.iter().enumerate() {
            let own = mesh.face_material.get(order).map_or(0, |&own| own as usize);
            let material = match materials.get(own) {
                Some(material) => self.material(material)?,
                None => self.draft.plain_material(),
            };
            faces.push(Face { corners: face.num_indices as usize, material });
            let range = face.index_begin as usize..(face.index_begin + face.num_indices) as usize;
            corners.extend(range.map(|at| {
                // ufbx marks an index that is missing or out of range with the largest number.
                let index = |list: &[u32]| list.get(at).copied().filter(|&index| index != u32::MAX);
                Corner {
                    position: index(&mesh.vertex_indices).unwrap_or(u32::MAX),
                    normal: index(&mesh.vertex_normal.indices)
                        .map_or(Normal::Creased, Normal::Given),
                    uv: index(&mesh.vertex_uv.indices),
                    color: index(&mesh.vertex_color.indices),
                }
            }));
        }
        let vectors = |list: &[ufbx::Vec3]| list.iter().copied().map(vector).collect::<Vec<_>>();
        let uvs = mesh.vertex_uv.values.iter().map(|uv| surface::flipped(uv.x as f32, uv.y as f32));
        let colors = mesh.vertex_color.values.iter().map(|color| {
            surface::linear_of_srgb(DVec4::new(color.x, color.y, color.z, color.w).as_vec4())
        });
        self.draft.add_surface(&Surface {
            positions: &vectors(&mesh.vertices),
            normals: &vectors(&mesh.vertex_normal.values),
            uvs: &uvs.collect::<Vec<_>>(),
            colors: &colors.collect::<Vec<_>>(),
            corners,
            faces,
            ..Surface::default()
        })
    }
}
