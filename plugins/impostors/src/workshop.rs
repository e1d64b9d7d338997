//! Builds impostors and zones, or reads them from the cache, and keeps each zone's newest.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use limelight_derive::{DiskCache, Key, Keyed, Tile, key_of};
use limelight_impostor::Impostor;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Zone;
use crate::plan::{Building, Plan, ZonePlan};
use crate::zone::Painted;

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What was in no cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Built {
    pub prefabs: usize,
    pub zones: usize,
}

/// Any thread may call it. None of its locks is held for long, but for a zone's own.
#[derive(Default)]
pub struct Workshop {
    disk: Option<DiskCache>,
    /// They last as long as a zone has them.
    prefabs: Mutex<FxHashMap<Key, Weak<Impostor>>>,
    zones: Mutex<Arc<BTreeMap<Tile, Arc<Zone>>>>,
    /// So that two threads do not build one zone.
    turns: Mutex<BTreeMap<Tile, Arc<Mutex<()>>>>,
    built: Mutex<Built>,
    faults: Mutex<BTreeMap<Key, String>>,
}

impl Workshop {
    pub(crate) fn new(disk: Option<DiskCache>) -> Self {
        Self { disk, ..Self::default() }
    }

    pub fn built(&self) -> Built {
        *lock(&self.built)
    }

    /// Why a building has an empty impostor, if that is a bug of ours.
    pub fn fault(&self, building: &Building) -> Option<String> {
        let faults = lock(&self.faults);
        if faults.is_empty() { None } else { faults.get(&building.prefab()).cloned() }
    }

    /// Some may be of earlier plans.
    pub fn zones(&self) -> Arc<BTreeMap<Tile, Arc<Zone>>> {
        lock(&self.zones).clone()
    }

    /// Frees the zones that a plan no longer has.
    pub(crate) fn keep_only(&self, plan: &Plan) {
        let mut zones = lock(&self.zones);
        if zones.keys().any(|place| !plan.zones.contains_key(place)) {
            Arc::make_mut(&mut zones).retain(|place, _| plan.zones.contains_key(place));
        }
    }

    fn read<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        self.disk.as_ref()?.get(key, |bytes| postcard::from_bytes(bytes).ok())
    }

    fn write(&self, key: Key, value: &impl Serialize) {
        if let Some((disk, bytes)) = self.disk.as_ref().zip(postcard::to_stdvec(value).ok()) {
            disk.put(key, &bytes);
        }
    }

    pub fn impostor(&self, building: &Building) -> Arc<Impostor> {
        let key = building.prefab();
        if let Some(known) = lock(&self.prefabs).get(&key).and_then(Weak::upgrade) {
            return known;
        }
        let made = Arc::new(self.read(key).unwrap_or_else(|| self.build(key, building)));
        let mut prefabs = lock(&self.prefabs);
        if prefabs.len().is_multiple_of(1024) {
            prefabs.retain(|_, own| own.strong_count() > 0);
        }
        // Another thread may have been quicker.
        prefabs.get(&key).and_then(Weak::upgrade).unwrap_or_else(|| {
            prefabs.insert(key, Arc::downgrade(&made));
            made
        })
    }

    fn build(&self, key: Key, building: &Building) -> Impostor {
        lock(&self.built).prefabs += 1;
        let made =
            catch_unwind(AssertUnwindSafe(|| Impostor::new(&building.faces(), building.recipe)));
        made.inspect(|own| self.write(key, own)).unwrap_or_else(|_| {
            let id = &building.subject.id;
            let fault = format!("the impostor of {id} failed. This is a bug in Limelight; please report it, and set `impostors/{id}/treatment` to hibernate");
            lock(&self.faults).insert(key, fault);
            Impostor::default()
        })
    }

    /// Several, on all cores.
    pub fn all(&self, plans: &[&Keyed<ZonePlan>]) -> Vec<Arc<Zone>> {
        plans.par_iter().with_max_len(1).map(|own| self.zone(own)).collect()
    }

    /// It waits for it.
    pub fn zone(&self, plan: &Keyed<ZonePlan>) -> Arc<Zone> {
        let turn = lock(&self.turns).entry(plan.place).or_default().clone();
        let _turn = lock(&turn);
        if let Some(known) = self.zones().get(&plan.place).filter(|own| own.plan == *plan) {
            return known.clone();
        }
        let impostors: Vec<_> = plan.buildings().map(|own| self.impostor(own)).collect();
        let key = key_of(&("impostor zone", Impostor::VERSION, plan));
        let painted = self.read(key).unwrap_or_else(|| {
            lock(&self.built).zones += 1;
            let painted = Painted::new(plan, &impostors);
            self.write(key, &painted);
            painted
        });
        let zone = Arc::new(Zone::new(plan.clone(), impostors, painted));
        Arc::make_mut(&mut lock(&self.zones)).insert(plan.place, zone.clone());
        zone
    }
}
