//! Covers the faces with patches, each of which holds one colour of light.

use std::collections::HashMap;

use bytemuck::Zeroable;
use glam::{Vec3, Vec4};
use limelight_world::{Aabb, Slot};
use rayon::prelude::*;

use super::LIFT_M;
use super::charts::{CUT, Chart, Charts, Cut};
use super::enclosure::Enclosure;
use super::faces::{Face, Faces};
use crate::rays::{Bundle, Directions, RAYS, Soup, bundle_order};
use crate::ring::{Ring, height};

/// Patches double in size over this distance from the tile, and go on growing in step with it.
const GROWTH_M: f32 = 12.0;
/// Beyond each of these distances from the tile, a patch matters less and gets fewer rays.
const RANGES_M: [f32; 2] = [24.0, 72.0];
/// Larger ones are too far away for a leak in them to matter.
const LARGEST_CUT_M: f32 = 4.0;
const MOST_CUTS_DEEP: u32 = 6;
const THINNEST_M: f32 = 0.005;
/// Tiny faces share a patch within this share of a patch's side, which near the tile is less than a
/// wall is thick.
const GRAIN: f32 = 1.0 / 9.0;
/// No surface gives back more, so that bounces die out.
const WHITEST: f32 = 0.95;

#[derive(Clone, Copy, Default)]
pub struct Patch {
    /// Just off its centroid.
    pub point: Vec3,
    pub normal: Vec3,
    /// Spread over it, so that a shadow can cover a part.
    pub taps: [Vec3; 4],
    pub albedo: Vec3,
    pub glow: [Vec3; 2],
    /// How many of [`RANGES_M`] it lies beyond.
    pub range: usize,
    /// For one that is a whole face: its longest edge, and the grain of sharing where it is.
    whole_m: Option<[f32; 2]>,
}

pub struct Patches {
    pub charts: Charts,
    /// From patch 1 on, with each run of [`RAYS`] close together, in one range and facing much the same way.
    pub all: Vec<Patch>,
}

impl Patches {
    /// They are made larger if there would be more than `most`.
    pub fn new(faces: &Faces, soup: &Soup, side_m: f32, most: usize) -> Self {
        let growth = |face: &Face| 1_f32.max(faces.distance_m(face) / GROWTH_M);
        let area = |face: &Face| face.triangle.normal().length() / 2.0 / growth(face).powi(2);
        let area_m2: f64 = faces.all.iter().map(|face| f64::from(area(face))).sum();
        let side_m = side_m.max((2.0 * area_m2 / most as f64).sqrt() as f32);
        let parts = faces.all.par_chunks(256).map(|own| {
            let mut part = Self { charts: Charts::default(), all: Vec::new() };
            for face in own {
                let (side_m, first) = (side_m * growth(face), part.all.len());
                part.cover(face, 1.0, side_m, faces, soup);
                if face.is_double_sided() {
                    part.cover(face, -1.0, side_m, faces, soup);
                } else {
                    part.charts.sides.push(Chart::zeroed());
                }
                let range = RANGES_M.partition_point(|&own| own < faces.distance_m(face));
                part.all[first..].iter_mut().for_each(|patch| patch.range = range);
            }
            part
        });
        let mut patches =
            Self { charts: Charts { cells: vec![0], ..Charts::default() }, all: Vec::new() };
        parts.collect::<Vec<_>>().into_iter().for_each(|part| patches.append(part));
        patches.share(most);
        patches.sort(|_| Vec::new());
        patches
    }

    /// Makes black the near ones that are inside something, as the ground under a building is.
    pub fn drop_buried(&mut self, faces: &Faces, soup: &Soup) {
        let test = |own: &[Patch]| {
            if own[0].range == 0 { buried(own, faces, soup) } else { vec![false; own.len()] }
        };
        self.sort(|all| all.par_chunks(RAYS).flat_map_iter(test).collect());
    }

    fn append(&mut self, mut part: Self) {
        let Charts { sides, cells, cuts } = &mut self.charts;
        for chart in part.charts.sides.iter_mut().filter(|chart| chart.columns > 0) {
            chart.first_cell += cells.len() as u32;
        }
        for entry in part.charts.entries().filter(|entry| **entry != 0) {
            *entry += if *entry & CUT != 0 { cuts.len() } else { self.all.len() } as u32;
        }
        sides.append(&mut part.charts.sides);
        cells.append(&mut part.charts.cells);
        cuts.append(&mut part.charts.cuts);
        self.all.append(&mut part.all);
    }

    fn cover(&mut self, face: &Face, sign: f32, side_m: f32, faces: &Faces, soup: &Soup) {
        let (corners, (from, edge)) = (face.triangle.corners, face.longest_edge());
        let (start, normal) = (corners[from], face.triangle.normal().normalize());
        let (along, length_m) = edge.normalize_and_length();
        let across = normal.cross(along);
        let extents = [(along, length_m), (across, across.dot(corners[(from + 2) % 3] - start))];
        let counts = extents.map(|(_, extent_m)| (extent_m / side_m).round().max(1.0));
        let axes = [0, 1].map(|axis| {
            let (way, extent_m) = extents[axis];
            way.extend(-way.dot(start)) * counts[axis] / extent_m.max(1e-6)
        });
        self.charts.sides.push(Chart {
            axes,
            last: counts.map(|count| count - 1.0),
            columns: counts[0] as u32,
            first_cell: self.charts.cells.len() as u32,
        });
        let normal = normal * sign;
        let walls =
            if side_m <= LARGEST_CUT_M { walls(face, normal, faces, soup) } else { Vec::new() };
        let whole = Ring::new(corners);
        if counts == [1.0; 2] {
            let entry = self.divide(face, normal, &whole, &walls, 0);
            self.charts.cells.push(entry);
            let grain_m = side_m * if side_m > 2.0 { 0.5 } else { GRAIN };
            let patch = self.all.last_mut().filter(|_| entry != 0 && entry & CUT == 0);
            return patch.into_iter().for_each(|own| own.whole_m = Some([length_m, grain_m]));
        }
        let crossing = |walls: &[[Vec3; 2]], axis: Vec4, low: f32| -> Vec<[Vec3; 2]> {
            let crosses = |ends: &&[Vec3; 2]| {
                let [a, b] = ends.map(|end| height(axis, end));
                a.max(b) >= low && a.min(b) <= low + 1.0
            };
            walls.iter().filter(crosses).copied().collect()
        };
        for row in (0..counts[1] as u32).map(|row| row as f32) {
            let (strip, walls) =
                (whole.between(axes[1], row, row + 1.0), crossing(&walls, axes[1], row));
            for column in (0..counts[0] as u32).map(|column| column as f32) {
                let cell = strip.between(axes[0], column, column + 1.0);
                let entry = self.divide(face, normal, &cell, &crossing(&walls, axes[0], column), 0);
                self.charts.cells.push(entry);
            }
        }
    }

    /// Cuts a cell along the wall that crosses most of it, and so on. Returns its entry.
    fn divide(
        &mut self,
        face: &Face,
        normal: Vec3,
        cell: &Ring,
        walls: &[[Vec3; 2]],
        depth: u32,
    ) -> u32 {
        let Some((_, center)) = cell.measure() else { return 0 };
        let turn = face.triangle.normal();
        let cuts = walls.iter().filter(|_| depth < MOST_CUTS_DEEP).filter_map(|&[a, b]| {
            let side = normal.cross(b - a).try_normalize()?;
            let plane = side.extend(-side.dot(a));
            let reaches = |sign: f32| {
                cell.corners().iter().any(|&own| height(plane, own) * sign > THINNEST_M)
            };
            let length_m =
                if reaches(1.0) && reaches(-1.0) { length_within(cell, turn, a, b) } else { 0.0 };
            (length_m > THINNEST_M).then_some((length_m, plane))
        });
        if let Some((_, plane)) = cuts.max_by(|a, b| a.0.total_cmp(&b.0)) {
            let entries = [-plane, plane]
                .map(|side| self.divide(face, normal, &cell.above(side), walls, depth + 1));
            self.charts.cuts.push(Cut { plane, entries, padding: [0; 2] });
            return CUT | (self.charts.cuts.len() - 1) as u32;
        }
        let corners = cell.corners();
        let tap = |index: usize| match corners.len() {
            3 if index == 3 => center,
            3 => center.midpoint(corners[index]),
            count => center.midpoint(corners[index * count / 4]),
        };
        let taps = [0, 1, 2, 3].map(tap);
        self.all.push(Patch {
            point: center + normal * LIFT_M,
            normal,
            taps: taps.map(|tap| tap + normal * LIFT_M),
            albedo: (face.color * face.mapped(Slot::Color, &taps))
                .clamp(Vec3::ZERO, Vec3::splat(WHITEST)),
            glow: [face.glow[0] * face.mapped(Slot::Emissive, &taps), face.glow[1]],
            range: 0,
            whole_m: None,
        });
        self.all.len() as u32
    }

    /// Has tiny faces that lie together and face one way use one patch.
    fn share(&mut self, most: usize) {
        for coarseness in [1.0, 2.0, 4.0, 8.0, 16.0] {
            let (mut firsts, mut numbers, mut count) = (HashMap::new(), vec![0], 0);
            self.all.retain(|patch| {
                let key = patch.whole_m.and_then(|[edge_m, grain_m]| {
                    let level = (grain_m * coarseness).log2().round();
                    let cell = (patch.point / level.exp2()).floor().as_ivec3();
                    let look =
                        ((patch.normal * 1.5).round().as_ivec3(), patch.glow[0] == Vec3::ZERO);
                    (edge_m < 2.0 * level.exp2()).then_some((level as i32, cell, look))
                });
                let number = key.map_or(count + 1, |key| *firsts.entry(key).or_insert(count + 1));
                numbers.push(number);
                let is_first = number > count;
                count = count.max(number);
                is_first
            });
            self.charts.renumber(&numbers);
            if self.all.len() <= most {
                return;
            }
        }
    }

    /// Puts them in bundles' order, and makes black those that `dropped` gives true for.
    fn sort(&mut self, dropped: impl Fn(&[Patch]) -> Vec<bool>) {
        let (dropped, mut groups) = (dropped(&self.all), [const { Vec::new() }; 18]);
        for (index, patch) in self.all.iter().enumerate() {
            let axis = patch.normal.abs().max_position();
            if dropped.get(index) != Some(&true) {
                groups[6 * patch.range + 2 * axis + usize::from(patch.normal[axis] < 0.0)]
                    .push((patch.point, index));
            }
        }
        groups.par_iter_mut().for_each(|group| bundle_order(group));
        let (mut numbers, mut all) = (vec![0; self.all.len() + 1], Vec::new());
        for group in groups {
            for (_, index) in group {
                all.push(self.all[index]);
                numbers[index + 1] = all.len() as u32;
            }
            all.resize(all.len().next_multiple_of(RAYS), all.last().copied().unwrap_or_default());
        }
        self.all = all;
        self.charts.renumber(&numbers);
    }
}

/// Where other faces pass through the plane that a face's rays start in.
fn walls(face: &Face, normal: Vec3, faces: &Faces, soup: &Soup) -> Vec<[Vec3; 2]> {
    let plane = normal.extend(-normal.dot(face.triangle.corners[0]) - LIFT_M);
    let mut walls = Vec::new();
    soup.any_near(Aabb::of(face.triangle.corners).grown(2.0 * LIFT_M), |number, other| {
        let heights = other.corners.map(|corner| height(plane, corner));
        let mut ends = [(0, 1), (1, 2), (2, 0)]
            .into_iter()
            .filter(|&(a, b)| (heights[a] > 0.0) != (heights[b] > 0.0))
            .map(|(a, b)| {
                other.corners[a].lerp(other.corners[b], heights[a] / (heights[a] - heights[b]))
            });
        let ends = ends.next().zip(ends.next()).filter(|_| !faces.all[number].lies_on_ground);
        walls.extend(ends.map(|(a, b)| [a, b]));
        false
    });
    walls
}

/// How much of a line lies over a polygon that winds round `turn`.
fn length_within(ring: &Ring, turn: Vec3, a: Vec3, b: Vec3) -> f32 {
    let (corners, mut from, mut to) = (ring.corners(), 0_f32, 1_f32);
    for (&corner, &next) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        if corner.distance_squared(next) < 1e-8 {
            continue;
        }
        let inward = turn.cross(next - corner);
        let (start, end) = (inward.dot(a - corner), inward.dot(b - corner));
        match (start < 0.0, end < 0.0) {
            (true, true) => return 0.0,
            (true, false) => from = from.max(start / (start - end)),
            (false, true) => to = to.min(start / (start - end)),
            (false, false) => {}
        }
    }
    (to - from) * a.distance(b)
}

fn buried(patches: &[Patch], faces: &Faces, soup: &Soup) -> Vec<bool> {
    let bundle = Bundle::new(patches.iter().map(|patch| patch.point));
    let mut views = [Enclosure::default(); RAYS];
    for way in Directions::of_cube() {
        let is_ahead = |patch: &Patch| patch.normal.dot(way) > 0.1;
        if patches.iter().any(is_ahead) {
            let hits = soup.sweep(&bundle, way, Soup::ENDLESS_M);
            for (ray, _) in patches.iter().enumerate().filter(|(_, patch)| is_ahead(patch)) {
                views[ray].add(faces.sight(hits.sides[ray]));
            }
        }
    }
    views[..patches.len()].iter().map(|view| view.is_sealed_inside()).collect()
}
