//! The buildings that a point sees. The horizon says where each may show, and rays are aimed there
//! until one meets it, so a distant tower is found as surely as the house next door.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use glam::{DVec3, Vec3, Vec3Swizzles};
use limelight_derive::Keyed;
use limelight_geometry::{Bounds, lift};
use limelight_trace::Scenery;
use limelight_world::city::{Building, City, Role};

use super::columns;
use super::horizon::{Horizon, Opening, distance_m};
use super::solid::{Core, holds};

/// Hidden buildings are listed this far from a probe. All of a city would be too many.
pub const OCCLUDED_WITHIN_M: f64 = 150.0;
/// For one building, which is given a ray for each column of its width and of its height.
const MOST_RAYS: f64 = 1024.0;
/// The steps of Roberts' R2 sequence, any start of which covers a square evenly.
const R2: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];

/// A probe's buildings, each list in id order.
#[derive(Default)]
pub struct DrawList {
    pub visible: Vec<Keyed<Building>>,
    /// The others within [`OCCLUDED_WITHIN_M`].
    pub occluded: Vec<Keyed<Building>>,
}

/// Neighbours, which are passed over together when they are hidden.
#[derive(Default)]
struct Block {
    bounds: Bounds,
    top_m: f64,
    /// Indices among the city's buildings.
    members: Vec<usize>,
}

pub struct Survey {
    city: Keyed<City>,
    scenery: Keyed<Scenery>,
    blocks: Vec<Block>,
    /// Of models, by index, each measured when it is first in view.
    cores: BTreeMap<usize, OnceLock<Core>>,
}

impl Survey {
    pub fn new(city: Keyed<City>, scenery: Keyed<Scenery>) -> Self {
        let (mut blocks, mut cores) = (BTreeMap::<_, Block>::new(), BTreeMap::new());
        let drawn = city.whole.buildings.iter().enumerate();
        for (index, building) in drawn.filter(|(_, building)| building.role != Role::Replaced) {
            let bounds = building.footprint.bounds();
            let block = blocks.entry(city.grid.tile_at(bounds.center())).or_default();
            (block.bounds, block.top_m) =
                (block.bounds.union(bounds), block.top_m.max(building.top_m));
            block.members.push(index);
            cores.extend((building.role == Role::Model).then(|| (index, OnceLock::new())));
        }
        Self { city, scenery, blocks: blocks.into_values().collect(), cores }
    }

    pub fn draw_list(&self, eye: Vec3) -> DrawList {
        let (eye, buildings) = (eye.as_dvec3(), &self.city.whole.buildings);
        let (horizon, candidates) = self.sweep(eye);
        let (mut visible, mut openings) = (Vec::new(), Vec::new());
        for (index, crossings) in candidates {
            openings.clear();
            openings.extend(horizon.openings(crossings));
            if self.is_met(&buildings[index], eye, &openings) {
                visible.push(index);
            }
        }
        visible.sort_unstable();
        let is_near = |bounds| distance_m(bounds, eye.xz()) < OCCLUDED_WITHIN_M;
        let near = self.blocks.iter().filter(|block| is_near(block.bounds));
        let mut occluded: Vec<usize> = near.flat_map(|block| &block.members).copied().collect();
        occluded.retain(|index| {
            visible.binary_search(index).is_err()
                && buildings[*index].footprint.is_within(eye.xz(), OCCLUDED_WITHIN_M)
        });
        occluded.sort_unstable();
        let [visible, occluded] = [visible, occluded]
            .map(|list| list.into_iter().map(|index| buildings[index].clone()).collect());
        DrawList { visible, occluded }
    }

    /// Outward from the eye. Returns each building that may show, with its crossings.
    fn sweep(&self, eye: DVec3) -> (Horizon, Vec<(usize, Range<usize>)>) {
        let buildings = &self.city.whole.buildings;
        let (mut horizon, mut candidates) = (Horizon::new(eye), Vec::new());
        // The bits of positive floats sort as the floats do.
        let remoteness = |bounds| distance_m(bounds, eye.xz()).to_bits();
        let mut blocks: Vec<&Block> = self.blocks.iter().collect();
        blocks.sort_by_cached_key(|block| remoteness(block.bounds));
        for block in blocks {
            if horizon.hides(block.bounds, block.top_m) {
                continue;
            }
            let mut members = block.members.clone();
            members.sort_by_cached_key(|&index| remoteness(buildings[index].footprint.bounds()));
            for index in members {
                let building = &*buildings[index];
                let Building { ref footprint, base_m, top_m, .. } = *building;
                if horizon.hides(footprint.bounds(), top_m) {
                    continue;
                }
                let crossings = horizon.add(footprint, [base_m, top_m]);
                candidates.push((index, crossings.clone()));
                match self.cores.get(&index) {
                    _ if building.clearance_m() > 0.0 || crossings.is_empty() => {}
                    None => horizon.screen(crossings),
                    // A model's rooms may have windows.
                    Some(_) if footprint.contains(eye.xz()) => {}
                    Some(core) => {
                        let core = core.get_or_init(|| Core::of(building, &self.scenery));
                        for plan in &core.plans {
                            let crossings = horizon.add(plan, [0.0, core.top_m]);
                            horizon.screen(crossings);
                        }
                    }
                }
            }
        }
        (horizon, candidates)
    }

    fn is_met(&self, building: &Building, eye: DVec3, openings: &[Opening]) -> bool {
        let Some(middle) = openings.get(openings.len() / 2) else { return false };
        let angles = |opening: &Opening| [opening.low, opening.high].map(f64::atan);
        let height = angles(middle)[1] - angles(middle)[0];
        let count = (openings.len() as f64 + height / columns::WIDTH).min(MOST_RAYS);
        let bounds = building.footprint.bounds();
        let size = lift(bounds.size(), building.top_m - building.base_m);
        let beyond_m = eye.distance(lift(bounds.center(), building.top_m)) + size.length() + 1.0;
        (0..=count as usize).any(|step| {
            let [along, down] = R2.map(|stride| (0.5 + stride * step as f64).fract());
            let opening = &openings[(along * openings.len() as f64) as usize];
            // More go near the top, which is the likeliest part to show.
            let [low, high] = angles(opening);
            let (rise, run) = (high - (high - low) * down * down).sin_cos();
            let way = lift(opening.direction * run, rise);
            let hit = self.scenery.first_hit(eye.as_vec3(), way.as_vec3(), beyond_m as f32);
            hit.is_some_and(|hit| holds(building, eye + way * f64::from(hit.distance_m)))
        })
    }
}
