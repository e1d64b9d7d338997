//! What a viewpoint needs: the level of each tile, and how sharp each zone's atlases are.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use limelight_derive::{Grid, Tile};
use limelight_impostor::Atlas;
use limelight_world::{Aabb, Camera, Dissolve};

use crate::Zone;
use crate::plan::Plan;

/// Whatever the tiles' size, a building is in full within the first distance, and has its relief
/// within the second. From higher than that, the tiles below need no more.
const FULL_M: f32 = 100.0;
const NEAR_M: f32 = 300.0;
/// A level fades out over this distance beyond where it is needed.
const FADE_M: f32 = 16.0;
/// What the camera will need this soon is loaded now.
const AHEAD_S: f32 = 2.0;
const FARTHEST_AHEAD_M: f32 = 400.0;
/// The height of the picture that atlases are streamed for.
const PICTURE_PIXELS: f32 = 900.0;
/// The most zones that are held at each level above the lowest, which bounds their memory.
const MOST_AT_LEVEL: [usize; Atlas::LOWEST as usize] = [2, 6, 14];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Full,
    Near,
    Distant,
}

/// How a tile's levels share its pixels: the steps of [`Dissolve`] at which the first two end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blend {
    pub full: u8,
    pub near: u8,
}

impl Blend {
    pub fn dissolve(self, level: Level) -> Dissolve {
        let ends = [0, self.full, self.near, Dissolve::STEPS];
        Dissolve { from: ends[level as usize], until: ends[level as usize + 1] }
    }

    /// The coarsest that has any pixels.
    pub fn level(self) -> Level {
        match (self.full, self.near) {
            (Dissolve::STEPS, _) => Level::Full,
            (_, Dissolve::STEPS) => Level::Near,
            _ => Level::Distant,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    pub eye: Vec3,
    /// In metres a second.
    pub velocity: Vec3,
    /// For a metre at a distance of one.
    pub pixels: f32,
    /// A cube map stands still, and needs no fade.
    pub fades: bool,
}

impl Viewpoint {
    pub fn of(camera: &Camera) -> Self {
        let above = camera.target + Vec3::Y * camera.eye.distance(camera.target);
        let pixels = PICTURE_PIXELS / 2.0 / (camera.fov_deg.to_radians() / 2.0).tan();
        let eye = if camera.plan { above } else { camera.eye };
        Self { eye, velocity: Vec3::ZERO, pixels, fades: true }
    }

    pub fn ahead(self) -> Self {
        Self {
            eye: self.eye + (self.velocity * AHEAD_S).clamp_length_max(FARTHEST_AHEAD_M),
            ..self
        }
    }

    /// Of a tile whose buildings have those bounds.
    pub fn blend(self, grid: Grid, tile: Tile, bounds: Aabb) -> Blend {
        let (offset, distance_m) =
            (self.eye.xz().as_dvec2() - grid.center(tile), bounds.distance(self.eye));
        let beyond_neighbours_m = (offset.abs().max_element() - 1.5 * grid.tile_size_m) as f32;
        let beyond_full_m = beyond_neighbours_m
            .max(distance_m - Self::farthest_neighbour_m(grid))
            .min(distance_m - FULL_M);
        let steps = |beyond_m: f32| {
            let share = if self.fades { 1.0 - beyond_m / FADE_M } else { (beyond_m <= 0.0).into() };
            (share.clamp(0.0, 1.0) * f32::from(Dissolve::STEPS)).round() as u8
        };
        Blend { full: steps(beyond_full_m), near: steps(beyond_full_m.min(distance_m - NEAR_M)) }
    }

    fn farthest_neighbour_m(grid: Grid) -> f32 {
        NEAR_M.max(2.0 * grid.tile_size_m as f32)
    }

    /// Every tile that is farther is distant.
    pub fn distant_from_m(grid: Grid) -> f32 {
        Self::farthest_neighbour_m(grid) + FADE_M
    }

    /// From here or from a little ahead.
    pub fn distance_m(self, bounds: Aabb) -> f32 {
        bounds.distance(self.eye).min(bounds.distance(self.ahead().eye))
    }

    /// The zones that need more than their lowest mips, each with its level.
    pub fn skins(self, plan: &Plan, zones: &BTreeMap<Tile, Arc<Zone>>) -> BTreeMap<Tile, u32> {
        let current = zones
            .values()
            .filter(|own| own.plan.is_streamed && plan.zones.contains_key(&own.plan.place));
        let mut nearest: Vec<_> =
            current.map(|own| (self.distance_m(own.plan.bounds), own)).collect();
        nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut room = MOST_AT_LEVEL;
        let level = |(distance_m, zone): (f32, &Arc<Zone>)| {
            let wanted = (zone.atlas.texels_per_m * distance_m / self.pixels).log2() as u32;
            let level = (wanted..Atlas::LOWEST).find(|&own| room[own as usize] > 0)?;
            room[level as usize] -= 1;
            Some((zone.plan.place, level))
        };
        nearest.into_iter().filter_map(level).collect()
    }
}
