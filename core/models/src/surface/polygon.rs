//! Polygons, strips and fans as triangles.

use std::ops::Range;

use glam::Vec3;

use super::Triangle;

pub fn strip<T: Copy>(corners: &[T]) -> impl Iterator<Item = T> {
    let triangles = corners.array_windows().enumerate();
    triangles.flat_map(|(order, &[a, b, c])| if order % 2 == 0 { [a, b, c] } else { [b, a, c] })
}

pub fn fan<T: Copy>(corners: &[T]) -> impl Iterator<Item = T> {
    corners.array_windows().skip(1).flat_map(|&[b, c]| [corners[0], b, c])
}

/// The polygon has at least three corners, and may be concave.
pub(super) fn triangulate(
    corners: Range<u32>,
    position: impl Fn(u32) -> Vec3,
    triangles: &mut Vec<Triangle>,
) {
    let (first, count) = (corners.start, corners.len() as u32);
    let fan = (first + 1..corners.end - 1).map(|corner| [first, corner, corner + 1]);
    if count == 3 {
        return triangles.extend(fan);
    }
    let origin = position(first);
    let point = |corner: u32| (position(corner) - origin).as_dvec3();
    let area = |[_, b, c]: Triangle| point(b).cross(point(c));
    let normal = fan.clone().map(area).sum::<glam::DVec3>().normalize_or_zero();
    // A fan covers the polygon exactly when none of its triangles is turned over.
    if normal == glam::DVec3::ZERO || fan.clone().all(|triangle| area(triangle).dot(normal) > 0.0) {
        return triangles.extend(fan);
    }
    let (across, up) = normal.any_orthonormal_pair();
    let flat = corners.map(|corner| [point(corner).dot(across), point(corner).dot(up)]);
    let mut ears: Vec<u32> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut ears);
    if ears.is_empty() {
        return triangles.extend(fan);
    }
    for ear in ears.as_chunks::<3>().0 {
        let [a, b, c] = ear.map(|corner| first + corner);
        let is_upright = (point(b) - point(a)).cross(point(c) - point(a)).dot(normal) >= 0.0;
        triangles.push(if is_upright { [a, b, c] } else { [a, c, b] });
    }
}
