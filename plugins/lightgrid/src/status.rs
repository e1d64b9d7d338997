//! How much of the plan has been baked.

use std::collections::BTreeMap;
use std::time::Duration;

use glam::IVec3;
use limelight_api::Snapshot;
use limelight_bake::Quality;
use limelight_bake::grid::file::Stamp;
use limelight_derive::{Key, Keyed, Tile, key_of};
use limelight_world::Preset;

use crate::bake::Order;
use crate::model::{Force, GridSettings};
use crate::plan::{Plan, Slot};
use crate::store::Catalog;

/// What `check` and an export say of a bake that is stale or damaged. The world has the plan, if anything is baked.
pub fn faults(snapshot: Snapshot) -> Vec<String> {
    let Some((plan, bakes)) = snapshot.channel::<Plan>().zip(snapshot.bakes) else {
        return Vec::new();
    };
    let (catalog, order) = (Catalog::read(bakes.folder()), Order::of(&GridSettings::default()));
    let stale = Status::of(plan, &catalog, &order).staleness(Preset::ALL);
    catalog.faults.values().map(ToString::to_string).chain(stale).collect()
}

/// Of one tile, or summed over them all.
#[derive(Clone, Default)]
pub struct Tally {
    /// By the rules' reasons, and then forced in and forced out.
    pub reasons: [usize; 6],
    pub kept: usize,
    /// By preset: volumes that are up to date, and those whose surroundings have changed.
    pub fresh: [usize; 4],
    pub stale: [Vec<IVec3>; 4],
    /// Volumes that a bake of the order would trace, and the cost of that.
    pub due: usize,
    pub due_cost: u64,
    /// Whether a bake would change any file, if only to remove volumes.
    pub has_work: bool,
    /// Whether some ordered preset has nothing at all to show.
    pub is_bare: bool,
    pub bytes: u64,
}

#[derive(Clone, Default)]
pub struct Status {
    pub all: Tally,
    pub tiles: BTreeMap<Tile, Keyed<Tally>>,
    key: Key,
}

impl Order {
    /// Whether a volume that has that stamp, or none, is to be traced for a preset.
    pub fn is_due(&self, slot: &Slot, preset: usize, stamp: Option<Stamp>) -> bool {
        let serves = |own: Stamp| own.input == slot.inputs[preset] && own.quality >= self.quality;
        self.presets[preset] && (self.forces || !stamp.is_some_and(serves))
    }
}

impl Status {
    pub fn of(plan: &Plan, catalog: &Catalog, order: &Order) -> Self {
        let mut status = Self::default();
        status.update(plan, catalog, order);
        status
    }

    /// Tiles that have not changed are not counted again. Returns whether any has.
    pub fn update(&mut self, plan: &Plan, catalog: &Catalog, order: &Order) -> bool {
        let files: Vec<_> = catalog.indices.values().collect();
        let key = key_of(&(&plan.tiles, files, catalog.faults.len(), order));
        if std::mem::replace(&mut self.key, key) == key {
            return false;
        }
        let mut known = std::mem::take(&mut self.tiles);
        for tile in plan.tiles.keys().chain(catalog.indices.keys().map(|own| &own.1)).copied() {
            self.tiles.entry(tile).or_insert_with(|| {
                let files = Preset::ALL.map(|own| {
                    (catalog.indices.get(&(own, tile)), catalog.faults.contains_key(&(own, tile)))
                });
                let key = key_of(&(plan.tiles.get(&tile), files, order));
                let same = known.remove(&tile).filter(|own| own.key() == key);
                same.unwrap_or_else(|| Keyed::known(key, tally(plan, catalog, order, tile)))
            });
        }
        self.all = Tally::default();
        self.tiles.values().for_each(|own| self.all.add(own));
        true
    }

    /// For the window's bake, which drafts bare tiles first. No tiles means all.
    pub(crate) fn time_left(&self, order: &Order, tiles: &[Tile]) -> Duration {
        let wanted = || {
            self.tiles
                .iter()
                .filter(|own| tiles.is_empty() || tiles.contains(own.0))
                .map(|own| own.1)
        };
        let bare = wanted().filter(|own| own.is_bare).map(|own| own.due_cost);
        order.estimate(wanted().map(|own| own.due_cost).sum())
            + order.drafting().estimate(bare.sum())
    }

    /// A warning for whatever uses the bake as it is.
    pub fn staleness(&self, presets: impl IntoIterator<Item = Preset>) -> Option<String> {
        let count = presets.into_iter().map(|own| self.all.stale[own as usize].len()).max()?;
        let volumes = limelight_api::counted(count, "volume");
        (count > 0).then(|| {
            format!("the light grid is stale in {volumes}; Bake, or `limelight bake`, brings it up to date")
        })
    }
}

impl Tally {
    fn add(&mut self, other: &Self) {
        self.reasons.iter_mut().zip(other.reasons).for_each(|(sum, own)| *sum += own);
        self.fresh.iter_mut().zip(other.fresh).for_each(|(sum, own)| *sum += own);
        self.stale.iter_mut().zip(&other.stale).for_each(|(all, own)| all.extend(own));
        self.kept += other.kept;
        self.due += other.due;
        self.due_cost += other.due_cost;
        self.has_work |= other.has_work;
        self.bytes += other.bytes;
    }
}

fn tally(plan: &Plan, catalog: &Catalog, order: &Order, tile: Tile) -> Tally {
    let (indices, mut tally) =
        (Preset::ALL.map(|own| catalog.indices.get(&(own, tile))), Tally::default());
    for slot in plan.slots(tile) {
        let forced = [Force::In, Force::Out].iter().position(|&own| own == slot.force);
        tally.reasons[forced.map_or(slot.reason as usize, |own| 4 + own)] += 1;
    }
    for slot in plan.kept(tile) {
        let stamps = indices.map(|own| Some(own?.get(&slot.place.to_array())?.stamp));
        for (preset, stamp) in stamps.iter().enumerate() {
            match stamp {
                Some(own) if own.input == slot.inputs[preset] => tally.fresh[preset] += 1,
                Some(_) => tally.stale[preset].push(slot.place),
                None => {}
            }
        }
        tally.kept += 1;
        if (0..4).any(|preset| order.is_due(slot, preset, stamps[preset])) {
            (tally.due, tally.due_cost) = (tally.due + 1, tally.due_cost + u64::from(slot.cost));
        }
    }
    tally.due_cost += if tally.due > 0 { crate::bake::TILE_COST } else { 0 };
    tally.has_work = tally.due > 0;
    for (preset, index) in Preset::ALL.into_iter().zip(indices) {
        let number = preset as usize;
        let (listed, used) =
            (index.map_or(0, |own| own.len()), tally.fresh[number] + tally.stale[number].len());
        tally.has_work |= order.presets[number]
            && (listed > used || catalog.faults.contains_key(&(preset, tile)));
        tally.is_bare |= order.presets[number]
            && order.quality > Quality::Draft
            && listed == 0
            && tally.kept > 0;
        tally.bytes +=
            index.iter().flat_map(|own| own.values()).map(|entry| entry.bytes()).sum::<u64>();
    }
    tally
}
