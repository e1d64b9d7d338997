//! Ambient occlusion, from the height of the horizon round each point (Bavoil and others, 2008).

use std::f32::consts::TAU;

use glam::Vec2;

use crate::Lattice;

const DIRECTIONS: usize = 6;
/// As shares of the rock's length.
const STEPS: [f32; 5] = [0.006, 0.016, 0.04, 0.09, 0.2];

/// For each point, the share of an even sky's light that reaches it.
pub fn openness(lattice: &Lattice) -> Vec<f32> {
    let ways: [Vec2; DIRECTIONS] =
        std::array::from_fn(|own| Vec2::from_angle(own as f32 * TAU / DIRECTIONS as f32));
    // Nearer than half a cell there is only the point's own triangles.
    let first = STEPS.partition_point(|own| *own < 0.4 / lattice.grid.cells as f32);
    lattice.grid.map(|index| {
        let (point, normal) = (lattice.positions[index], lattice.normals[index]);
        let (across, along) = normal.any_orthonormal_pair();
        let hidden = |way: &Vec2| {
            let way = across * way.x + along * way.y;
            let sine_squared = |step: &f32| {
                let offset = lattice.under(point + way * *step) - point;
                offset.dot(normal).max(0.0).powi(2) / (offset.length_squared() + 1e-7)
            };
            STEPS[first..].iter().map(sine_squared).fold(0.0, f32::max)
        };
        1.0 - ways.iter().map(hidden).sum::<f32>() / DIRECTIONS as f32
    })
}
