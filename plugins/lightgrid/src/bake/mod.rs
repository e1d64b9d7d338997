//! Brings one tile's files up to date, for the window and for the command line alike.

pub(crate) mod background;
mod device;
mod gpu;
mod shard;

use std::path::Path;
use std::time::{Duration, Instant};

use limelight_bake::grid::file::Stamp;
use limelight_bake::{Quality, Tracer};
use limelight_derive::Tile;
use limelight_world::Preset;
use serde::Serialize;

use crate::GridSettings;
use crate::plan::{Plan, Slot};
use crate::store::{self, Volumes};
pub use device::{Choice, Device};
pub use shard::Shard;

/// What lighting a tile's surfaces costs, in the units of [`Slot::cost`].
pub(crate) const TILE_COST: u64 = 160;
/// Enough to keep many cores busy, and few enough to stop soon when asked.
const VOLUMES_AT_ONCE: usize = 8;
/// The most work that a bake loses when it is killed.
const SAVED_EVERY: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Order {
    pub presets: [bool; 4],
    pub quality: Quality,
    /// Bakes what is up to date too.
    pub forces: bool,
}

impl Order {
    pub fn of(settings: &GridSettings) -> Self {
        Self { presets: settings.presets(), quality: settings.quality, forces: false }
    }

    pub(crate) fn drafting(self) -> Self {
        Self { quality: Quality::Draft, ..self }
    }

    /// For some cost, on this machine's processor. It was fitted to city tiles.
    pub fn estimate(&self, cost: u64) -> Duration {
        let core_ms = [3.0, 12.5, 55.0][self.quality as usize];
        Duration::from_secs_f64(
            cost as f64 * core_ms / 1000.0 / rayon::current_num_threads() as f64,
        )
    }
}

/// One preset's file, as it is being changed.
struct Draft {
    preset: Preset,
    volumes: Volumes,
    is_saved: bool,
}

/// Returns how many volumes were traced. `progress` is given the share that is done, and returns
/// false to stop. What was done by then is kept.
pub fn bake_tile(
    plan: &Plan,
    folder: &Path,
    tile: Tile,
    order: &Order,
    device: &mut Device,
    progress: &mut dyn FnMut(f32) -> bool,
) -> Result<usize, String> {
    let mut drafts = Vec::new();
    for preset in Preset::ALL.into_iter().filter(|&own| order.presets[own as usize]) {
        let (mut volumes, is_whole) = store::salvage(&store::path(folder, preset, tile))
            .map_err(|error| error.to_string())?;
        let count = volumes.len();
        let is_kept = |place| {
            plan.slot(place).is_some_and(Slot::is_kept)
                && crate::plan::tile_of(plan.grid, place) == tile
        };
        volumes.retain(|&place, _| is_kept(place.into()));
        drafts.push(Draft { preset, is_saved: is_whole && volumes.len() == count, volumes });
    }
    let presets_due = |slot: &Slot| {
        let mut due = [false; 4];
        for Draft { preset, volumes, .. } in &drafts {
            let stamp = volumes.get(&slot.place.to_array()).map(|own| own.0);
            due[*preset as usize] = order.is_due(slot, *preset as usize, stamp);
        }
        due
    };
    let due: Vec<_> = plan
        .kept(tile)
        .map(|slot| (slot, presets_due(slot)))
        .filter(|own| own.1.contains(&true))
        .collect();
    let mut work = Work { folder, tile, quality: order.quality, drafts, saved_at: Instant::now() };
    let traced = if due.is_empty() {
        Ok(0)
    } else {
        device.attempt(|tracer| work.trace(plan, &due, tracer, progress))
    };
    work.save().and(traced.map_err(|cause| format!("{tile} cannot be baked: {cause}")))
}

struct Work<'a> {
    folder: &'a Path,
    tile: Tile,
    quality: Quality,
    drafts: Vec<Draft>,
    saved_at: Instant,
}

impl Work<'_> {
    fn trace(
        &mut self,
        plan: &Plan,
        due: &[(&Slot, [bool; 4])],
        tracer: &mut dyn Tracer,
        progress: &mut dyn FnMut(f32) -> bool,
    ) -> Result<usize, String> {
        let blocks = plan
            .blocks(self.tile, std::array::from_fn(|preset| due.iter().any(|own| own.1[preset])));
        let cost = |some: &[(&Slot, _)]| some.iter().map(|own| u64::from(own.0.cost)).sum::<u64>();
        let (whole, mut spent, mut count) = ((TILE_COST + cost(due)) * blocks.len() as u64, 0, 0);
        for block in &blocks {
            let goes_on = &mut || progress(spent as f32 / whole as f32);
            let Some(lit) = block.light(self.quality, tracer, goes_on)? else { return Ok(count) };
            (spent, count) = (spent + TILE_COST, 0);
            for some in due.chunks(VOLUMES_AT_ONCE.max(rayon::current_num_threads()).min(64)) {
                if !progress(spent as f32 / whole as f32) {
                    return Ok(count);
                }
                let places: Vec<_> = some.iter().map(|own| own.0.place).collect();
                for ((slot, is_due), mut packed) in some.iter().zip(lit.bake(&places, tracer)?) {
                    for draft in self.drafts.iter_mut().filter(|own| is_due[own.preset as usize]) {
                        let preset = draft.preset as usize;
                        let stamp = Stamp { input: slot.inputs[preset], quality: self.quality };
                        let own =
                            packed[preset].take().map(|own| (slot.place.to_array(), (stamp, own)));
                        draft.is_saved &= own.is_none();
                        draft.volumes.extend(own);
                    }
                }
                (spent, count) = (spent + cost(some), count + some.len());
                if self.saved_at.elapsed() > SAVED_EVERY {
                    self.save()?;
                }
            }
        }
        Ok(count)
    }

    fn save(&mut self) -> Result<(), String> {
        for draft in self.drafts.iter_mut().filter(|own| !own.is_saved) {
            store::write(&store::path(self.folder, draft.preset, self.tile), &draft.volumes)
                .map_err(|error| error.to_string())?;
            draft.is_saved = true;
        }
        self.saved_at = Instant::now();
        Ok(())
    }
}
