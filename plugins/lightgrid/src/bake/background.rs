//! The window's bake: a thread that takes the tile nearest the camera, from the newest plan, until
//! none is left.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use glam::DVec2;
use limelight_api::Bakes;
use limelight_bake::Quality;
use limelight_derive::{Key, Tile};

use super::{Choice, Device, Order, bake_tile};
use crate::plan::Plan;
use crate::status::Status;
use crate::store::{self, Catalog};
use crate::view::Shelf;

/// This many of the nearest bare tiles get a draft first, so that there is soon something to see.
const DRAFTED_TILES: usize = 16;

/// What the window wants now.
#[derive(Clone)]
pub struct Request {
    pub plan: Plan,
    pub bakes: Bakes,
    pub order: Order,
    pub focus: DVec2,
}

#[derive(Clone, Default)]
pub struct Progress {
    pub is_paused: bool,
    pub device: String,
    pub tile: Option<(Tile, Quality)>,
    /// In the units of cost, at the ordered quality.
    pub spent: f64,
    pub left: f64,
    /// Spent on that, without drafts and pauses.
    pub worked: Duration,
    /// What was done, or why it stopped.
    pub outcome: Option<Result<String, String>>,
}

struct State {
    request: Request,
    progress: Progress,
    is_cancelled: bool,
}

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

/// Stops when dropped, keeping what it has done.
pub struct Baker(Arc<Shared>);

impl Baker {
    pub fn start(
        request: Request,
        choice: Choice,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let state =
            Mutex::new(State { request, progress: Progress::default(), is_cancelled: false });
        let shared = Arc::new(Shared { state, changed: Condvar::new() });
        let own = shared.clone();
        std::thread::spawn(move || {
            // The shared pool must stay free for the stages and the painters.
            let pool = rayon::ThreadPoolBuilder::new().build().map_err(|error| error.to_string());
            let outcome = catch_unwind(AssertUnwindSafe(|| pool?.install(|| own.run(choice))));
            let bug = |_| {
                Err("The bake failed. This is a bug in Limelight; please report it.".to_owned())
            };
            own.state().progress.outcome = Some(outcome.unwrap_or_else(bug));
            wake();
        });
        Self(shared)
    }

    pub fn follow(&self, request: Request) {
        self.0.change(|state| state.request = request);
    }

    pub fn pause(&self, is_paused: bool) {
        self.0.change(|state| state.progress.is_paused = is_paused);
    }

    pub fn cancel(&self) {
        self.0.change(|state| state.is_cancelled = true);
    }

    pub fn progress(&self) -> Progress {
        self.0.state().progress.clone()
    }
}

impl Drop for Baker {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state());
        self.changed.notify_all();
    }

    /// Waits out a pause, and for whatever else is asked. None if it is cancelled.
    fn proceed(&self, is_ready: impl Fn(&Request) -> bool) -> Option<MutexGuard<'_, State>> {
        let waits = |state: &mut State| {
            !state.is_cancelled && (state.progress.is_paused || !is_ready(&state.request))
        };
        let state =
            self.changed.wait_while(self.state(), waits).unwrap_or_else(PoisonError::into_inner);
        (!state.is_cancelled).then_some(state)
    }

    fn run(&self, choice: Choice) -> Result<String, String> {
        let (mut device, begun) = (Device::open(choice)?, Instant::now());
        let (mut status, mut catalog, mut traced) = (Status::default(), Catalog::default(), 0);
        let mut work = Queue::default();
        while let Some(request) =
            self.proceed(|own| own.plan.is_complete).map(|own| own.request.clone())
        {
            let (folder, shelf) = (request.bakes.folder(), Shelf::of(&request.bakes));
            request.plan.refusal.clone().map_or(Ok(()), Err)?;
            catalog =
                Catalog { faults: shelf.catalog().faults.clone(), ..catalog }.refreshed(folder);
            status.update(&request.plan, &catalog, &request.order);
            let Some((tile, order)) = work.next(&request, &status) else {
                store::remove_abandoned_drafts(folder);
                let volumes = limelight_api::counted(traced, "volume");
                let instead =
                    device.fallback.iter().map(|cause| format!(" The GPU was given up: {cause}."));
                return Ok(format!(
                    "Baked {volumes} in {}.{}",
                    crate::panel::span(begun.elapsed()),
                    instead.collect::<String>()
                ));
            };
            let counts = order.quality == request.order.quality;
            let cost = if counts { status.tiles[&tile].due_cost as f64 } else { 0.0 };
            let (spent, mut resumed) = (self.state().progress.spent, Instant::now());
            let mut report = |share: f32| {
                self.change(|State { progress, .. }| {
                    (progress.tile, progress.spent) =
                        (Some((tile, order.quality)), spent + cost * f64::from(share));
                    progress.left = status.all.due_cost as f64 - cost * f64::from(share);
                    progress.worked += if counts { resumed.elapsed() } else { Duration::ZERO };
                });
                let goes_on = self.proceed(|_| true).is_some();
                resumed = Instant::now();
                goes_on
            };
            self.change(|state| state.progress.device = device.name());
            report(0.0);
            let count = bake_tile(&request.plan, folder, tile, &order, &mut device, &mut report);
            shelf.look_again();
            traced += count? * usize::from(counts);
            report(1.0);
        }
        Ok("Cancelled. What was baked is kept, and Bake goes on from there.".into())
    }
}

#[derive(Default)]
struct Queue {
    drafted: usize,
    /// What each tile was last baked for, so that one whose file stays faulty is not baked for ever.
    done: BTreeMap<Tile, Key>,
}

impl Queue {
    fn next(
        &mut self,
        Request { plan, order, focus, .. }: &Request,
        status: &Status,
    ) -> Option<(Tile, Order)> {
        let key = |tile: &Tile| limelight_derive::key_of(&(plan.tiles.get(tile), order));
        let distance = |tile: &Tile| plan.grid.center(*tile).distance_squared(*focus);
        let nearest = |only_bare: bool| {
            let tiles =
                status.tiles.iter().filter(|(_, own)| own.has_work && (own.is_bare || !only_bare));
            let tiles =
                tiles.map(|own| *own.0).filter(|tile| self.done.get(tile) != Some(&key(tile)));
            tiles.min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        if let Some(tile) = nearest(true).filter(|_| self.drafted < DRAFTED_TILES) {
            self.drafted += 1;
            return Some((tile, Order { quality: Quality::Draft, ..*order }));
        }
        let tile = nearest(false)?;
        self.done.insert(tile, key(&tile));
        Some((tile, *order))
    }
}
