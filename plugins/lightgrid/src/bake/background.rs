//! The window's bake: a thread that takes the tile nearest the camera, from the newest plan, until
//! none is left.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use glam::DVec2;
use limelight_api::Bakes;
use limelight_bake::Quality;
use limelight_derive::{Key, Tile, key_of};

use super::{Choice, Device, Order, bake_tile};
use crate::plan::Plan;
use crate::status::Status;
use crate::store::{self, Catalog};
use crate::view::Shelf;

/// Drafts run this many tiles ahead of the ordered quality, so that there is soon something to see.
const DRAFT_LEAD: f64 = 5.0;

/// What the window wants now.
#[derive(Clone)]
pub struct Request {
    pub plan: Plan,
    pub bakes: Bakes,
    pub order: Order,
    pub focus: DVec2,
    /// With none, all.
    pub tiles: Vec<Tile>,
}

#[derive(Clone, Default)]
pub struct Progress {
    pub is_paused: bool,
    pub device: String,
    pub tile: Option<(Tile, Quality)>,
    /// As [`Order::estimate`] gives them.
    spent: Duration,
    pub left: Duration,
    /// What `spent` really took, without pauses.
    worked: Duration,
    /// What was done, or why it stopped.
    pub outcome: Option<Result<String, String>>,
}

impl Progress {
    pub fn share(&self) -> f32 {
        self.spent.div_duration_f32((self.spent + self.left).max(Duration::from_millis(1)))
    }

    /// Until its first tile's surfaces are lit, nothing says how long it will take.
    pub fn has_begun(&self) -> bool {
        !self.spent.is_zero()
    }

    /// An estimate, corrected by how fast this bake has really gone, once it has gone on long enough to tell.
    pub fn paced(&self, estimate: Duration) -> Duration {
        let is_known = self.has_begun() && self.spent.max(self.worked) > Duration::from_secs(2);
        estimate.mul_f64(if is_known { self.worked.div_duration_f64(self.spent) } else { 1.0 })
    }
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

    pub fn is_cancelled(&self) -> bool {
        self.0.state().is_cancelled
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
        // A forced tile is still due once it is baked, so its cost is taken off what is left.
        let (mut work, mut forced) = (Queue::default(), Duration::ZERO);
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
            let cost = order.estimate(status.tiles[&tile].due_cost);
            let left = status.time_left(&request.order, &request.tiles).saturating_sub(forced);
            forced = match request.order.forces {
                true if order == request.order => forced + cost,
                true => forced,
                false => Duration::ZERO,
            };
            let (spent, mut resumed) = (self.state().progress.spent, Instant::now());
            let mut report = |share: f32| {
                self.change(|State { progress, .. }| {
                    progress.tile = Some((tile, order.quality));
                    progress.spent = spent + cost.mul_f32(share);
                    progress.left = left.saturating_sub(cost.mul_f32(share));
                    progress.worked += resumed.elapsed();
                });
                let goes_on = self.proceed(|_| true).is_some();
                resumed = Instant::now();
                goes_on
            };
            self.change(|state| state.progress.device = device.name());
            report(0.0);
            let count = bake_tile(&request.plan, folder, tile, &order, &mut device, &mut report);
            shelf.look_again();
            traced += count? * usize::from(order == request.order);
            report(1.0);
        }
        Ok("Cancelled. What was baked is kept, and Bake goes on from there.".into())
    }
}

/// What each tile has been baked for, so that one whose file stays faulty is not baked for ever.
#[derive(Default)]
struct Queue(BTreeMap<Tile, Key>);

impl Queue {
    fn next(
        &mut self,
        Request { plan, order, focus, tiles, .. }: &Request,
        status: &Status,
    ) -> Option<(Tile, Order)> {
        let jobs = status
            .tiles
            .iter()
            .filter(|(tile, own)| own.has_work && (tiles.is_empty() || tiles.contains(tile)))
            .map(|(&tile, own)| {
                let order = if own.is_bare { order.drafting() } else { *order };
                let is_urgent = own.is_bare || own.stale.iter().any(|own| !own.is_empty());
                let distance = plan.grid.center(tile).distance(*focus) / plan.grid.tile_size_m;
                (
                    distance + if is_urgent { 0.0 } else { DRAFT_LEAD },
                    tile,
                    order,
                    key_of(&(plan.tiles.get(&tile), order)),
                )
            });
        let new = jobs.filter(|(_, tile, _, key)| self.0.get(tile) != Some(key));
        let (_, tile, order, key) = new.min_by(|a, b| a.0.total_cmp(&b.0))?;
        self.0.insert(tile, key);
        Some((tile, order))
    }
}
