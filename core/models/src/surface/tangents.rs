//! MikkTSpace tangents, which are what normal maps are baked against.

use bevy_mikktspace::{Geometry, TangentSpace};
use glam::Vec4;
use limelight_world::Vertex;

struct Triangles {
    corners: Vec<Vertex>,
    tangents: Vec<Vec4>,
}

/// One for each corner of the triangles.
pub fn generate(corners: impl Iterator<Item = Vertex>) -> Vec<Vec4> {
    let corners: Vec<_> = corners.collect();
    let mut triangles = Triangles { tangents: vec![Vec4::X + Vec4::W; corners.len()], corners };
    bevy_mikktspace::generate_tangents(&mut triangles).map_or(Vec::new(), |()| triangles.tangents)
}

impl Geometry for Triangles {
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
