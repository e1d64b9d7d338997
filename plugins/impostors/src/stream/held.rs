//! What has been streamed in for one viewpoint, and the jobs that would bring the rest.

use std::collections::BTreeMap;
use std::sync::Arc;

use limelight_derive::{Key, Keyed, Tile};
use limelight_world::Batch;
use limelight_world::detail::{Origin, Part};

use super::needs::Viewpoint;
use crate::memory::{batch_bytes, instance_bytes};
use crate::plan::{Plan, Plot, ZonePlan, zone_of};
use crate::skin::Skin;
use crate::zone::Bare;
use crate::{Workshop, Zone};

#[derive(Clone, Default)]
pub struct Held {
    /// The kit's buildings in full, with the key of their plot.
    pub full: BTreeMap<Tile, Keyed<Vec<Batch>>>,
    /// With the key of their zone's plan.
    pub near: BTreeMap<Tile, Keyed<Vec<Bare>>>,
    pub skins: BTreeMap<Tile, Arc<Skin>>,
}

#[derive(Clone)]
pub enum Job {
    Full(Tile, Keyed<Plot>),
    Near(Tile, Arc<Zone>),
    Zone(Keyed<ZonePlan>),
    Skin(Arc<Zone>, u32),
    /// Drops a zone's finest mips.
    Shed(Tile, Arc<Skin>, u32),
}

pub enum Loaded {
    Full(Tile, Keyed<Vec<Batch>>),
    Near(Tile, Keyed<Vec<Bare>>),
    Zone,
    Skin(Tile, Skin),
}

/// Tells one job from another.
pub type JobName = (u8, Tile, Key, u32);

impl Job {
    pub fn name(&self) -> JobName {
        match self {
            Self::Full(tile, plot) => (0, *tile, plot.key(), 0),
            Self::Near(tile, zone) => (1, *tile, zone.plan.key(), 0),
            Self::Zone(plan) => (2, plan.place, plan.key(), 0),
            Self::Skin(zone, level) => (3, zone.plan.place, zone.plan.key(), *level),
            Self::Shed(place, skin, level) => (4, *place, skin.zone, *level),
        }
    }

    /// It takes milliseconds, and must not queue behind one that takes seconds.
    pub fn is_quick(&self) -> bool {
        matches!(self, Self::Full(..) | Self::Near(..) | Self::Shed(..))
    }

    pub fn run(&self, workshop: &Workshop) -> Loaded {
        match self {
            Self::Full(tile, plot) => {
                let own = plot
                    .buildings
                    .iter()
                    .filter(|own| own.is_streamed && own.subject.origin != Origin::Model);
                let batches = Part::batches(own.flat_map(|own| own.subject.placed_parts()));
                Loaded::Full(*tile, Keyed::known(plot.key(), batches))
            }
            Self::Near(tile, zone) => {
                Loaded::Near(*tile, Keyed::known(zone.plan.key(), zone.near(*tile)))
            }
            Self::Zone(plan) => {
                workshop.zone(plan);
                Loaded::Zone
            }
            Self::Skin(zone, level) => Loaded::Skin(zone.plan.place, zone.skin(*level)),
            Self::Shed(place, skin, level) => Loaded::Skin(*place, skin.coarsened(*level)),
        }
    }
}

impl Held {
    pub fn take(&mut self, loaded: Loaded) {
        match loaded {
            Loaded::Full(tile, own) => drop(self.full.insert(tile, own)),
            Loaded::Near(tile, own) => drop(self.near.insert(tile, own)),
            Loaded::Zone => {}
            Loaded::Skin(place, own) => drop(self.skins.insert(place, Arc::new(own))),
        }
    }

    /// Evicts what is not needed from here or from a little ahead. Returns what is missing, the
    /// most needed first. Without `zones`, no impostor is wanted.
    pub fn follow(
        &mut self,
        plan: &Plan,
        zones: Option<&BTreeMap<Tile, Arc<Zone>>>,
        view: Viewpoint,
    ) -> Vec<Job> {
        let (mut old, mut jobs) = (std::mem::take(self), Vec::new());
        let skins = zones.map(|own| view.skins(plan, own)).unwrap_or_default();
        for (&place, wanted) in plan.zones.iter().filter(|own| own.1.is_streamed) {
            let (zone, distance_m) =
                (zones.and_then(|own| own.get(&place)), view.distance_m(wanted.bounds));
            if zones.is_some() && zone.is_none_or(|own| own.plan != *wanted) {
                jobs.push((distance_m, Job::Zone(wanted.clone())));
            }
            if let Some((zone, &level)) = zone.zip(skins.get(&place)) {
                let skin = old.skins.remove(&place).filter(|own| own.zone == zone.plan.key());
                match skin.as_ref().filter(|own| own.level <= level) {
                    Some(own) if own.level < level => {
                        jobs.push((distance_m, Job::Shed(place, own.clone(), level)))
                    }
                    None if zone.plan == *wanted => {
                        jobs.push((distance_m, Job::Skin(zone.clone(), level)))
                    }
                    _ => {}
                }
                self.skins.extend(skin.map(|own| (place, own)));
            }
            if distance_m >= Viewpoint::distant_from_m(plan.grid) {
                continue;
            }
            for (tile, plot) in wanted.plots.iter().filter(|own| own.1.is_streamed) {
                let blends =
                    [view, view.ahead()].map(|own| own.blend(plan.grid, *tile, plot.bounds));
                let distance_m = || plot.bounds.distance(view.eye);
                if plot.has_kit && blends.iter().any(|own| own.full > 0) {
                    match old.full.remove(tile).filter(|own| own.key() == plot.key()) {
                        Some(own) => drop(self.full.insert(*tile, own)),
                        None => jobs.push((distance_m(), Job::Full(*tile, plot.clone()))),
                    }
                }
                // A tile that is in full keeps its near impostors, for when the camera leaves.
                if let Some(zone) = zone.filter(|_| blends.iter().any(|own| own.near > 0)) {
                    match old.near.remove(tile).filter(|own| own.key() == zone.plan.key()) {
                        Some(own) => drop(self.near.insert(*tile, own)),
                        None => jobs.push((
                            distance_m() + plan.grid.tile_size_m as f32,
                            Job::Near(*tile, zone.clone()),
                        )),
                    }
                }
            }
        }
        jobs.sort_by(|a, b| a.0.total_cmp(&b.0));
        jobs.into_iter().map(|own| own.1).collect()
    }

    pub fn skin<'a>(&'a self, zone: &'a Zone) -> &'a Skin {
        let streamed = self.skins.get(&zone.plan.place).filter(|own| own.zone == zone.plan.key());
        streamed.map_or(&zone.lowest, |own| own)
    }

    pub fn bytes(&self) -> usize {
        let tiles =
            self.full.keys().chain(self.near.keys().filter(|own| !self.full.contains_key(own)));
        tiles.map(|&own| self.mesh_bytes(own)).chain(self.skins.values().map(|own| own.bytes)).sum()
    }

    fn mesh_bytes(&self, tile: Tile) -> usize {
        let full = self.full.get(&tile).into_iter().flat_map(|own| own.iter().map(instance_bytes));
        let near = self.near.get(&tile).into_iter().flat_map(|own| own.iter());
        full.chain(near.map(|own| batch_bytes(&own.0))).sum()
    }

    /// With an even share of its zone's streamed mips.
    pub fn tile_bytes(&self, tile: Tile, tiles_in_zone: usize) -> usize {
        self.mesh_bytes(tile)
            + self.skins.get(&zone_of(tile)).map_or(0, |own| own.bytes / tiles_in_zone)
    }
}
