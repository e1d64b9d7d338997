use std::f32::consts::TAU;

use glam::{Vec3, vec2};
use limelight_world::{Finish, Mesh, Vertex};

/// A limb with open ends, through two or more points that each have a radius.
pub fn tube(mesh: &mut Mesh, path: &[(Vec3, f32)], sides: u32, finish: Finish) {
    let mut across = (path[1].0 - path[0].0).normalize_or(Vec3::Y).any_orthonormal_vector();
    for (ring, &(center, radius)) in path.iter().enumerate() {
        let (before, after) =
            (path[ring.saturating_sub(1)].0, path[(ring + 1).min(path.len() - 1)].0);
        let ahead = (after - before).normalize_or(Vec3::Y);
        across = across.reject_from_normalized(ahead).normalize_or(ahead.any_orthonormal_vector());
        let first = mesh.vertices.len() as u32;
        for side in 0..sides {
            let (sin, cos) = (side as f32 / sides as f32 * TAU).sin_cos();
            let (out, uv) =
                (across * cos + ahead.cross(across) * sin, vec2(side as f32, ring as f32));
            mesh.vertices.push(Vertex::new(center + out * radius, out, uv).finished(finish));
            if ring > 0 {
                let [own, next] = [side, (side + 1) % sides].map(|own| first + own);
                mesh.indices.extend([own - sides, next - sides, next, own - sides, next, own]);
            }
        }
    }
}
