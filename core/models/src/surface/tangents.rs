//! MikkTSpace tangents, which are what normal maps are baked against.

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::Vec4;
use limelight_world::{Mesh, Vertex};

use crate::notes::Notes;

/// MikkTSpace compares each pair of triangles round a vertex. This many are allowed, besides those
/// of an ordinary mesh.
const FREE_PAIRS: usize = 1 << 25;
const PAIRS_PER_CORNER: usize = 64;

struct Triangles<'a> {
    corners: &'a [Vertex],
    tangents: &'a mut [Vec4],
}

/// One for each corner of the triangles.
pub fn generate(corners: impl Iterator<Item = Vertex>, notes: &Notes) -> Vec<Vec4> {
    let corners: Vec<_> = corners.collect();
    let mut tangents = vec![Vec4::X + Vec4::W; corners.len()];
    let is_crowded = pairs(&corners) > FREE_PAIRS + corners.len() * PAIRS_PER_CORNER;
    notes.count(
        is_crowded.into(),
        "[mesh has|meshes have] thousands of faces at one vertex, and approximate tangents.",
    );
    let piece = if is_crowded { 3 * PAIRS_PER_CORNER } else { corners.len().max(1) };
    for (corners, tangents) in corners.chunks(piece).zip(tangents.chunks_mut(piece)) {
        // Its error type has no values.
        _ = bevy_mikktspace::generate_tangents(&mut Triangles { corners, tangents });
    }
    tangents
}

fn pairs(corners: &[Vertex]) -> usize {
    let mut places: Vec<_> =
        corners.iter().map(|it| it.position.to_array().map(f32::to_bits)).collect();
    places.sort_unstable();
    places.chunk_by(|a, b| a == b).map(|shared| shared.len().pow(2)).sum()
}

impl Geometry for Triangles<'_> {
    fn num_faces(&self) -> usize {
        self.corners.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.corners[face * 3 + corner].position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.corners[face * 3 + corner].normal().into()
    }

    /// Green is up in a normal map, and V runs down.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.corners[face * 3 + corner].uv;
        [uv.x, 1.0 - uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[face * 3 + corner] = space.unwrap_or_default().tangent_encoded().into();
    }
}

/// Gives a mesh its tangents. Its vertices must already be split wherever its UVs are cut or mirrored.
pub fn add_tangents(mesh: &mut Mesh) {
    let corners = mesh.indices.iter().map(|&index| mesh.vertices[index as usize]);
    for (&index, tangent) in mesh.indices.iter().zip(generate(corners, &Notes::default())) {
        mesh.vertices[index as usize].set_tangent(tangent);
    }
}
