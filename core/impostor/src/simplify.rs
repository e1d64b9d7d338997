//! Brings a surface within a budget with meshoptimizer, which needs its seams closed first.

use glam::{DVec2, Vec3, dvec2};
use limelight_geometry::{Bounds, Index};
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rustc_hash::FxHashSet;

use crate::soup::Soup;

/// Splits each triangle at the corners of others that lie on its edges, or the two sides of a
/// T-junction would be simplified apart.
pub fn sewn(soup: &Soup) -> Vec<[u32; 3]> {
    let sides = |[a, b, c]: [u32; 3]| [[a, b], [b, c], [c, a]];
    let edges: FxHashSet<[u32; 2]> =
        soup.triangles.iter().flat_map(|own| sides(own.corners)).collect();
    let is_open = |[from, to]: [u32; 2]| !edges.contains(&[to, from]);
    let open = soup.triangles.iter().flat_map(|own| sides(own.corners)).filter(|&own| is_open(own));
    let mut ends: Vec<u32> = open.flatten().collect();
    ends.sort_unstable();
    ends.dedup();
    let point = |index: u32| soup.points[index as usize];
    let index = Index::new(ends.iter().map(|&own| (Bounds::around(slanted(point(own)), 0.0), own)));
    let reach_m = 2.0 * soup.weld_m;
    let along = |edge: [u32; 2]| {
        let ([from, to], mut found) = (edge.map(point), Vec::new());
        let around = Bounds::of([from, to].map(slanted)).grown(2.0 * f64::from(reach_m));
        for &own in is_open(edge).then(|| index.touching(around)).into_iter().flatten() {
            let share = (point(own) - from).dot(to - from) / from.distance_squared(to);
            let is_on =
                share > 0.0 && share < 1.0 && from.lerp(to, share).distance(point(own)) < reach_m;
            found.extend((is_on && !edge.contains(&own)).then_some((share.to_bits(), own)));
        }
        found.sort_unstable();
        found.into_iter().map(|own| own.1).collect::<Vec<_>>()
    };
    let mut triangles = Vec::new();
    for triangle in &soup.triangles {
        let [first, second, third] = sides(triangle.corners).map(along);
        split(triangle.corners, [&first, &second, &third], &mut triangles);
    }
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    triangles
}

/// Seen from a slant, so that the points of an upright edge are not all in one place.
fn slanted(point: Vec3) -> DVec2 {
    dvec2((point.x + 0.41 * point.y).into(), (point.z + 0.73 * point.y).into())
}

fn split([a, b, c]: [u32; 3], [first, second, third]: [&[u32]; 3], into: &mut Vec<[u32; 3]>) {
    if let Some(&middle) = first.get(first.len() / 2) {
        split([a, middle, c], [&first[..first.len() / 2], &[], third], into);
        split([middle, b, c], [&first[first.len() / 2 + 1..], second, &[]], into);
    } else if second.is_empty() && third.is_empty() {
        into.push([a, b, c]);
    } else {
        split([b, c, a], [second, third, first], into);
    }
}

/// Several ways to at most `budget` triangles, each with about how far it is from the surface.
pub fn within(
    points: &[Vec3],
    triangles: &[[u32; 3]],
    budget: usize,
) -> Vec<(Vec<[Vec3; 3]>, f32)> {
    let Ok(vertices) = VertexDataAdapter::new(bytemuck::cast_slice(points), size_of::<Vec3>(), 0)
    else {
        return Vec::new();
    };
    let way = |options: SimplifyOptions| {
        let (all, mut error) = (triangles.as_flattened(), 0.0);
        let mut indices =
            meshopt::simplify(all, &vertices, 3 * budget, 1.0, options, Some(&mut error));
        // Tangled edges cannot collapse, and then only merging points on a grid gets there.
        if indices.len() > 3 * budget {
            indices = meshopt::simplify_sloppy(all, &vertices, 3 * budget, 1.0, Some(&mut error));
        }
        let kept = indices.as_chunks::<3>().0.iter().take(budget);
        let kept = kept.map(|corners| corners.map(|index| points[index as usize])).collect();
        (kept, error * meshopt::simplify_scale(&vertices))
    };
    let (loose, prune) = (SimplifyOptions::Permissive, SimplifyOptions::Prune);
    [SimplifyOptions::None, prune, loose, loose | prune].map(way).into()
}
