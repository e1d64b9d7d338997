//! Normals for corners that have none, weighted by angle (Thürmer and Wüthrich, 1998).

use glam::Vec3;

use super::{Normal, Surface, Triangle};

/// The cosine of 50°: boxes and hexagonal prisms keep their edges, and octagonal ones look round.
const CREASE_COS: f32 = 0.643;
/// Of more faces than this round a vertex only a sample is used, which keeps the time linear.
const MOST_NEIGHBOURS: usize = 64;

/// A triangle where it meets a position.
struct Wedge {
    position: u32,
    corner: u32,
    normal: Vec3,
    angle: f32,
}

/// One for each of the surface's corners, or none if it has all that it needs.
pub fn generate<'a>(surface: &Surface, triangles: impl Iterator<Item = &'a Triangle>) -> Vec<Vec3> {
    if surface.corners.iter().all(|&corner| surface.given_normal(corner).is_some()) {
        return Vec::new();
    }
    let mut wedges = Vec::with_capacity(surface.corners.len());
    for triangle in triangles {
        let points = triangle.map(|corner| surface.position(corner));
        let edges =
            [0, 1, 2].map(|from| (points[(from + 1) % 3] - points[from]).normalize_or_zero());
        let normal = edges[0].cross(edges[1]).normalize_or_zero();
        wedges.extend(triangle.iter().enumerate().map(|(order, &corner)| Wedge {
            position: surface.corners[corner as usize].position,
            corner,
            normal,
            angle: (-edges[order].dot(edges[(order + 2) % 3])).clamp(-1.0, 1.0).acos(),
        }));
    }
    wedges.sort_unstable_by_key(|wedge| (wedge.position, wedge.corner));
    let mut normals = vec![Vec3::ZERO; surface.corners.len()];
    let kind = |wedge: &Wedge| surface.corners[wedge.corner as usize].normal;
    for around in wedges.chunk_by(|a, b| a.position == b.position) {
        for own in around {
            let is_joined = |other: &&Wedge| match kind(own) {
                Normal::Flat => other.corner == own.corner,
                Normal::Group(_) => kind(other) == kind(own),
                Normal::Creased | Normal::Given(_) => other.normal.dot(own.normal) > CREASE_COS,
            };
            let joined =
                around.iter().step_by(around.len().div_ceil(MOST_NEIGHBOURS)).filter(is_joined);
            let sum: Vec3 = joined.map(|wedge| wedge.normal * wedge.angle).sum();
            if own.normal != Vec3::ZERO {
                normals[own.corner as usize] = sum.normalize_or(own.normal);
            }
        }
    }
    normals
}
