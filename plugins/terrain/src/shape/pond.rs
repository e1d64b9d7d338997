//! A pond's level, its bed, and the bank that leads down to it.

use std::collections::HashMap;

use limelight_derive::Keyed;
use limelight_geometry::{Bounds, Polygon, Raster, Segment, rounded};
use limelight_world::course::Outline;
use limelight_world::terrain::Terrain;
use serde::Serialize;

use super::ease;
use super::profile::Profile;
use super::walls::Facing;

/// The shore's height is read at about this many places.
const SHORE_SAMPLES: f64 = 200.0;
/// The level is one that this share of the shore is below, since the very lowest is often a stray.
const LOW_SHARE: f64 = 0.1;
/// A bank is this many times as wide as the shore is high, within the limits after it.
const BANK_RUN: f64 = 4.0;
const BANKS_M: [f64; 2] = [2.0, 30.0];
/// Past a wall's end, the bank returns over this distance.
const WALL_END_M: f64 = 3.0;

#[derive(Clone, PartialEq, Serialize)]
pub struct Pond {
    pub id: limelight_document::Id,
    pub outline: Keyed<Outline>,
    pub level_m: f64,
    pub profile: Profile,
    pub bank_m: f64,
    pub walls: Vec<Facing>,
    pub wall_depth_m: f64,
    pub wall_reach_m: f64,
    pub smoothing_m: f64,
}

/// The natural heights round a pond, lowest first, each with the length of shore that it stands for. Islands count.
pub fn shore_heights(outline: &Outline, natural: &Terrain) -> Vec<[f64; 2]> {
    let edges = || outline.polygons.iter().flat_map(Polygon::edges);
    // Each edge has samples of its own, so that moving a point leaves the others, and mostly the level.
    let step_m = (edges().map(|edge| edge.length()).sum::<f64>() / SHORE_SAMPLES)
        .max(1e-3)
        .log2()
        .floor()
        .exp2();
    let (mut heights, mut height) = (Vec::new(), natural.reader());
    for edge in edges() {
        let count = (edge.length() / step_m).ceil();
        let shares = (0..count as u32).map(|step| (f64::from(step) + 0.5) / count);
        heights.extend(shares.map(|share| [height(edge.at(share)), edge.length() / count]));
    }
    heights.sort_by(|a, b| a[0].total_cmp(&b[0]));
    heights
}

pub fn usual_level_m(shore: &[[f64; 2]]) -> f64 {
    let mut left_m = LOW_SHARE * shore.iter().map(|own| own[1]).sum::<f64>();
    let found = shore.iter().find(|[_, length_m]| {
        left_m -= length_m;
        left_m < 0.0
    });
    found.map_or(0.0, |own| rounded(own[0], 2))
}

/// In whole metres, so that nudging the shore seldom changes it.
pub fn usual_bank_m(shore: &[[f64; 2]], level_m: f64) -> f64 {
    let highest_m = shore.iter().map(|[height, _]| (height - level_m).abs()).fold(0.0, f64::max);
    (BANK_RUN * highest_m).ceil().clamp(BANKS_M[0], BANKS_M[1])
}

impl Pond {
    pub fn reach(&self) -> Bounds {
        self.outline.bounds().grown(self.bank_m)
    }

    /// The ground that may differ from what an earlier self of it made.
    pub fn changes_from(&self, before: Option<&Self>) -> Bounds {
        let is_alike =
            |own: &&Self| Self { outline: self.outline.clone(), ..Self::clone(own) } == *self;
        let Some(before) = before.filter(is_alike) else { return self.reach() };
        let [old, new] =
            [before, self].map(|own| own.outline.polygons.iter().flat_map(Polygon::edges));
        let bits = |edge: &Segment| [edge.0.x, edge.0.y, edge.1.x, edge.1.y].map(f64::to_bits);
        let [old, new] =
            [old, new].map(|edges| edges.map(|own| (bits(&own), own)).collect::<HashMap<_, _>>());
        let moved = old
            .iter()
            .chain(&new)
            .filter(|(key, _)| !old.contains_key(*key) || !new.contains_key(*key));
        let moved = Bounds::of(moved.flat_map(|(_, own)| [own.0, own.1]));
        moved.grown(self.bank_m.max(self.profile.width_m) + 2.0 * self.smoothing_m)
    }

    /// Eases the land toward the level at the shore, but for where a wall holds it above that.
    pub fn shape_bank(&self, raster: Raster, heights: &mut [f64]) {
        let inside = raster.depths(&self.outline.polygons, self.bank_m);
        let walls = self.walls.iter().flat_map(|wall| wall.line.segments());
        let to_wall = raster.distances(walls, self.bank_m + 2.0 * WALL_END_M);
        for ((height, inside_m), to_wall_m) in heights.iter_mut().zip(inside).zip(to_wall) {
            if inside_m <= 0.0 && -inside_m < self.bank_m {
                let is_low = *height < self.level_m;
                let unwalled =
                    if is_low { 1.0 } else { ease((to_wall_m + inside_m - 1.0) / WALL_END_M) };
                *height += (self.level_m - *height)
                    * (1.0 - super::profile::bowl(-inside_m / self.bank_m))
                    * unwalled;
            }
        }
    }

    pub fn dig_bed(&self, raster: Raster, heights: &mut [f64]) {
        let margin = (self.smoothing_m / raster.cell().x).round() as usize;
        let wide = Raster {
            bounds: raster.bounds.grown(margin as f64 * raster.cell().x),
            size: raster.size + 2 * margin,
        };
        let inside = wide.depths(&self.outline.polygons, self.profile.width_m);
        let mut depths: Vec<f64> =
            inside.iter().map(|&distance_m| self.profile.depth_at(distance_m)).collect();
        for wall in &self.walls {
            for (depth_m, share) in depths.iter_mut().zip(wall.influence(wide, self.wall_reach_m)) {
                *depth_m =
                    if share > 0.0 { depth_m.max(share * self.wall_depth_m) } else { *depth_m };
            }
        }
        if margin > 0 {
            // Only water is averaged, so the bed stays sheer at a wall.
            let wet: Vec<f64> =
                inside.iter().map(|&distance_m| f64::from(u8::from(distance_m > 0.0))).collect();
            depths.iter_mut().zip(&wet).for_each(|(depth_m, wet)| *depth_m *= wet);
            let [sums, weights] = [&depths, &wet].map(|own| blurred(own, wide.size, margin));
            depths = sums.into_iter().zip(weights).map(|(sum, weight)| sum / weight).collect();
        }
        for (index, (height, depth_m)) in heights.iter_mut().zip(depths).enumerate() {
            let index = (index / raster.size + margin) * wide.size + index % raster.size + margin;
            if inside[index] > 0.0 {
                *height = self.level_m - depth_m;
            }
        }
    }
}

/// With a tent of that radius each way, not normalised. The square loses a margin of that radius.
fn blurred(cells: &[f64], size: usize, radius: usize) -> Vec<f64> {
    let across_and_turn = |cells: &[f64]| {
        let weighed =
            |(step, value): (usize, &f64)| value * (radius + 1 - step.abs_diff(radius)) as f64;
        let mut turned = Vec::new();
        for column in 0..size - 2 * radius {
            let runs = cells.chunks(size).map(|row| &row[column..=column + 2 * radius]);
            turned.extend(runs.map(|run| run.iter().enumerate().map(weighed).sum::<f64>()));
        }
        turned
    };
    across_and_turn(&across_and_turn(cells))
}

#[test]
fn a_blur_keeps_a_plane() {
    let plane = |x: u32, z: u32| f64::from(x + 10 * z);
    let cells: Vec<_> = (0..36).map(|own| plane(own % 6, own / 6)).collect();
    // The weights along each axis are 1, 2, 3, 2 and 1.
    assert_eq!(
        blurred(&cells, 6, 2),
        [(2, 2), (3, 2), (2, 3), (3, 3)].map(|(x, z)| 81.0 * plane(x, z))
    );
}
