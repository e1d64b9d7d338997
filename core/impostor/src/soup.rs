//! Triangles that share their corners wherever those nearly meet.

use glam::{IVec3, Vec3, ivec3};
use limelight_world::Aabb;
use rustc_hash::FxHashMap;

/// Of a building's diagonal: 5 mm on a house. Nearer points are one.
const WELD_SHARE: f32 = 1.5e-4;

#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [u32; 3],
    /// From before the weld, which tilts a narrow triangle too much to tell its plane.
    pub normal: Vec3,
    pub shines: bool,
}

#[derive(Clone)]
pub struct Soup {
    pub points: Vec<Vec3>,
    pub triangles: Vec<Triangle>,
    pub weld_m: f32,
}

/// Numbers points, giving those that are near each other the same number.
pub struct Welder {
    pub points: Vec<Vec3>,
    cells: FxHashMap<IVec3, u32>,
    reach: f32,
}

impl Welder {
    pub fn new(reach: f32) -> Self {
        Self { points: Vec::new(), cells: FxHashMap::default(), reach }
    }

    pub fn number(&mut self, point: Vec3) -> u32 {
        let place = point / (2.0 * self.reach);
        let cell = place.round().as_ivec3();
        if let Some(&number) = self.cells.get(&cell) {
            return number;
        }
        let toward = (place - cell.as_vec3()).signum().as_ivec3();
        let beside = (1..8)
            .map(|bits| cell.wrapping_add(toward * ivec3(bits & 1, bits >> 1 & 1, bits >> 2)));
        let is_near = |&number: &u32| self.points[number as usize].abs_diff_eq(point, self.reach);
        beside.filter_map(|own| self.cells.get(&own).copied()).find(is_near).unwrap_or_else(|| {
            self.cells.insert(cell, self.points.len() as u32);
            self.points.push(point);
            self.points.len() as u32 - 1
        })
    }
}

/// Twice its area long.
pub fn normal_of([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

impl Soup {
    pub fn weld_for(bounds: Aabb) -> f32 {
        (bounds.size().length() * WELD_SHARE).max(1e-7)
    }

    /// Each triangle comes with whether it shines. Those that collapse are left out.
    pub fn new(weld_m: f32, triangles: impl Iterator<Item = ([Vec3; 3], bool)>) -> Self {
        let mut welder = Welder::new(weld_m);
        let weld = |(corners, shines): ([Vec3; 3], bool)| {
            let normal = normal_of(corners).try_normalize()?;
            let [a, b, c] = corners.map(|corner| welder.number(corner));
            (a != b && b != c && c != a).then_some(Triangle { corners: [a, b, c], normal, shines })
        };
        let triangles = triangles.filter_map(weld).collect();
        Self { points: welder.points, triangles, weld_m }
    }

    pub fn corners(&self, triangle: &Triangle) -> [Vec3; 3] {
        triangle.corners.map(|index| self.points[index as usize])
    }

    pub fn area(&self, triangle: &Triangle) -> f32 {
        normal_of(self.corners(triangle)).length() / 2.0
    }
}
