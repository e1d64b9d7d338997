//! What has been read of the bake. A window's shelf reads in the background, and notices what other
//! machines write.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use glam::IVec3;
use limelight_api::Bakes;
use limelight_derive::Keyed;
use limelight_viewport::BakedVolume;
use limelight_world::Preset;

use super::loader::{Loader, Resident};
use crate::store::Catalog;

/// A shared disk sends no word of changes.
const LOOKS_EVERY: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Shelf {
    shared: Arc<Shared>,
    /// To the background thread, which ends when the last of these is dropped.
    nudge: Option<mpsc::Sender<()>>,
}

struct Shared {
    loader: Mutex<Loader>,
    held: Mutex<Held>,
}

#[derive(Default)]
struct Held {
    catalog: Option<Arc<Catalog>>,
    focus: Option<IVec3>,
    /// While a bake runs: what cube maps go on seeing, so that they do not take its time.
    frozen: Option<[Option<Keyed<Vec<BakedVolume>>>; 4]>,
    /// Whether each preset has been asked for since it was last brought up to date.
    is_wanted: [bool; 4],
    residents: [Option<Loaded>; 4],
}

/// With the catalog and the focus that it was read for.
type Loaded = (Arc<Catalog>, Option<IVec3>, Arc<Resident>);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Shelf {
    pub fn of(bakes: &Bakes) -> Self {
        bakes.kept(|bakes| {
            let loader = Mutex::new(Loader::new(bakes.folder().to_owned()));
            let shared = Arc::new(Shared { loader, held: Mutex::default() });
            let nudge = bakes.announcer().map(|announce| {
                let ((nudge, nudges), own) = (mpsc::channel(), shared.clone());
                std::thread::spawn(move || {
                    loop {
                        if own.read_catalog() | own.read_wanted() {
                            announce();
                        }
                        if nudges.recv_timeout(LOOKS_EVERY) == Err(RecvTimeoutError::Disconnected) {
                            return;
                        }
                        nudges.try_iter().count();
                    }
                });
                nudge
            });
            if nudge.is_none() {
                shared.read_catalog();
            }
            Self { shared, nudge }
        })
    }

    pub fn catalog(&self) -> Arc<Catalog> {
        lock(&self.shared.held).catalog.clone().unwrap_or_default()
    }

    /// Has the background thread look at the folder now.
    pub fn look_again(&self) {
        self.nudge.iter().for_each(|nudge| nudge.send(()).unwrap_or_default());
    }

    pub fn freeze(&self, is_frozen: bool) {
        let held = &mut *lock(&self.shared.held);
        let now = || held.residents.each_ref().map(|own| Some(own.as_ref()?.2.steady.clone()));
        held.frozen = is_frozen.then(|| held.frozen.take().unwrap_or_else(now));
    }

    /// What cube maps are lit by.
    pub fn steady(&self, preset: Preset) -> Option<Keyed<Vec<BakedVolume>>> {
        let frozen =
            lock(&self.shared.held).frozen.as_ref().map(|own| own[preset as usize].clone());
        frozen.unwrap_or_else(|| Some(self.resident(preset, None)?.steady.clone()))
    }

    /// A preset's volumes round a focus, or round the last one. In a window they may be a moment behind.
    pub fn resident(&self, preset: Preset, focus: Option<IVec3>) -> Option<Arc<Resident>> {
        let mut held = lock(&self.shared.held);
        let catalog = held.catalog.clone().filter(|own| own.has(preset))?;
        held.focus = focus.or(held.focus);
        let is_current = |(of, at, _): &Loaded| Arc::ptr_eq(of, &catalog) && *at == held.focus;
        if !held.residents[preset as usize].as_ref().is_some_and(is_current) {
            held.is_wanted[preset as usize] = true;
            self.look_again();
            if self.nudge.is_none() {
                drop(held);
                self.shared.read_wanted();
                held = lock(&self.shared.held);
            }
        }
        held.residents[preset as usize].as_ref().map(|own| own.2.clone())
    }
}

impl Shared {
    /// These two return whether there is anything new.
    fn read_catalog(&self) -> bool {
        let catalog = lock(&self.loader).catalog();
        let held = &mut lock(&self.held).catalog;
        let is_new = held.as_deref() != Some(&catalog);
        if is_new {
            *held = Some(Arc::new(catalog));
        }
        is_new
    }

    fn read_wanted(&self) -> bool {
        let (wanted, catalog, focus) = {
            let mut held = lock(&self.held);
            (
                std::mem::take(&mut held.is_wanted),
                held.catalog.clone().unwrap_or_default(),
                held.focus,
            )
        };
        for preset in Preset::ALL.into_iter().filter(|&own| wanted[own as usize]) {
            let resident = Arc::new(lock(&self.loader).resident(preset, focus));
            lock(&self.held).residents[preset as usize] = Some((catalog.clone(), focus, resident));
        }
        wanted.contains(&true)
    }
}
