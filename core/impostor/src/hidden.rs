//! Removes the facets from which no ray gets out.

use std::sync::LazyLock;

use glam::{Vec3, Vec3Swizzles, vec3};
use limelight_trace::Triangles;
use limelight_world::Aabb;

use crate::outlines::{Facet, Kind};
use crate::soup::normal_of;

/// The steps of Roberts' R2 sequence, any start of which covers a square evenly.
const R2: [f32; 2] = [0.754_877_7, 0.569_840_3];
/// For a triangle: this many, and as many again for each square of this share of the diagonal.
const LEAST_RAYS: f32 = 48.0;
const SQUARE_SHARE: f32 = 0.05;
const MOST_RAYS: f32 = 1024.0;
/// In welds. A ray starts this far out, past any face that lies against this one.
const START: f32 = 2.0;

/// Spread over the sphere in any order. Their number is prime, so they keep no step with the points.
static WAYS: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    let way = |index: u16| {
        let (height, turn) = (2.0 * (f32::from(index) * 0.618_034).fract() - 1.0, f32::from(index));
        let (sin, cos) = (turn * 2.602_58).sin_cos();
        vec3(cos, 0.0, sin) * (1.0 - height * height).sqrt() + Vec3::Y * height
    };
    (0..251).map(way).collect()
});

/// What stands on the ground is not seen through it.
pub fn remove(facets: &mut Vec<Facet>, bounds: Aabb, weld_m: f32, is_grounded: bool) {
    let solid = facets.iter().filter(|facet| facet.kind != Kind::Overlay);
    let tree = Triangles::new(solid.flat_map(|facet| facet.triangles.iter().copied()));
    let diagonal_m = bounds.size().length();
    let gets_out = |origin: Vec3, way: Vec3| {
        let at_floor = (origin + way * ((bounds.min.y - origin.y) / way.y).max(0.0)).xz();
        let is_under =
            at_floor.cmpge(bounds.min.xz()).all() && at_floor.cmple(bounds.max.xz()).all();
        !(is_grounded && way.y < 0.0 && is_under || tree.blocks(origin, way, 2.0 * diagonal_m))
    };
    let shows = |normal: Vec3, &[a, b, c]: &[Vec3; 3]| {
        let squares = normal_of([a, b, c]).length() / 2.0 / (SQUARE_SHARE * diagonal_m).powi(2);
        (0..(LEAST_RAYS * (1.0 + squares)).min(MOST_RAYS) as usize).any(|step| {
            let [u, v] = R2.map(|stride| (1.0 / 3.0 + stride * step as f32).fract());
            let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
            let way = WAYS[step % WAYS.len()];
            let way = if step % 8 == 0 { normal } else { way * way.dot(normal).signum() };
            gets_out(a + (b - a) * u + (c - a) * v + normal * (START * weld_m), way)
        })
    };
    facets.retain(|facet| facet.triangles.iter().any(|own| shows(facet.normal, own)));
}
