//! Keeps what a moving camera needs, on threads of its own. The window only ever takes a lock
//! that no job holds.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use glam::Vec3;
use limelight_api::Wake;
use rayon::prelude::*;

use super::held::{Held, Job, JobName};
use super::needs::Viewpoint;
use crate::Workshop;
use crate::plan::Impostors;
use crate::workshop::lock;

/// The camera's speed is a mean over about this long.
const SMOOTHING_S: f32 = 0.3;
/// Any faster, it has jumped.
const FASTEST_M_PER_S: f32 = 1000.0;

#[derive(Default)]
pub struct Streamer {
    state: Mutex<State>,
    /// For cube maps that are waited for, which must not evict the picture's tiles.
    of_cubes: Mutex<Held>,
}

#[derive(Default)]
struct State {
    held: Held,
    last: Option<(Instant, Viewpoint)>,
    /// What the view needs, and then the zones that a panel wants to count.
    queues: [Vec<Job>; 2],
    running: BTreeSet<JobName>,
    failed: BTreeSet<JobName>,
    /// For slow jobs, and for quick ones.
    threads: [usize; 2],
}

impl State {
    fn next(&mut self, is_quick: bool) -> Option<Job> {
        let is_free = |job: &Job| {
            job.is_quick() == is_quick
                && !self.running.contains(&job.name())
                && !self.failed.contains(&job.name())
        };
        let job = self.queues.iter().flatten().find(|own| is_free(own))?.clone();
        self.running.insert(job.name());
        Some(job)
    }

    fn with_velocity(&mut self, view: Viewpoint) -> Viewpoint {
        let now = Instant::now();
        let velocity = self.last.map_or(Vec3::ZERO, |(then, last)| {
            let elapsed_s = (now - then).as_secs_f32().max(1e-4);
            let own = (view.eye - last.eye) / elapsed_s;
            let own = if own.length() < FASTEST_M_PER_S { own } else { Vec3::ZERO };
            last.velocity.lerp(own, (elapsed_s / SMOOTHING_S).min(1.0))
        });
        self.last.insert((now, Viewpoint { velocity, ..view })).1
    }
}

impl Streamer {
    /// What the window last asked for and has.
    pub fn held(&self) -> Held {
        lock(&self.state).held.clone()
    }

    pub fn viewpoint(&self) -> Option<Viewpoint> {
        lock(&self.state).last.map(|own| own.1)
    }

    pub fn is_idle(&self) -> bool {
        lock(&self.state).threads == [0; 2]
    }

    /// Whether a job has panicked.
    pub fn has_failed(&self) -> bool {
        !lock(&self.state).failed.is_empty()
    }

    fn work(own: &Weak<Self>, workshop: &Workshop, mut job: Job, wake: &Wake) {
        loop {
            let loaded = catch_unwind(AssertUnwindSafe(|| job.run(workshop)));
            let Some(own) = own.upgrade() else { return };
            let (mut state, name) = (lock(&own.state), job.name());
            state.running.remove(&name);
            state.queues.iter_mut().for_each(|queue| queue.retain(|own| own.name() != name));
            match loaded {
                Ok(loaded) => state.held.take(loaded),
                Err(_) => drop(state.failed.insert(name)),
            }
            let next = state.next(job.is_quick());
            state.threads[usize::from(job.is_quick())] -= usize::from(next.is_none());
            drop(state);
            wake();
            let Some(next) = next else { return };
            job = next;
        }
    }
}

impl Impostors {
    fn start(&self, state: &mut State, wake: &Wake) {
        // One core is left for the window.
        let most = [rayon::current_num_threads().saturating_sub(1).clamp(1, 8), 1];
        for (lane, most) in most.into_iter().enumerate() {
            while state.threads[lane] < most
                && let Some(job) = state.next(lane == 1)
            {
                state.threads[lane] += 1;
                let (own, workshop, wake) =
                    (Arc::downgrade(&self.streamer), self.workshop.clone(), wake.clone());
                std::thread::spawn(move || Streamer::work(&own, &workshop, job, &wake));
            }
        }
    }

    /// Returns what there is now, and asks for the rest.
    pub fn follow(&self, view: Viewpoint, uses_impostors: bool, wake: &Wake) -> Held {
        self.workshop.keep_only(&self.plan);
        let (zones, mut state) = (self.workshop.zones(), lock(&self.streamer.state));
        let view = state.with_velocity(view);
        state.queues[0] = state.held.follow(&self.plan, uses_impostors.then_some(&zones), view);
        self.start(&mut state, wake);
        state.held.clone()
    }

    /// Has every zone built, whether or not the picture needs it.
    pub fn build_all(&self, wake: &Wake) {
        let (zones, mut state) = (self.workshop.zones(), lock(&self.streamer.state));
        let missing = self
            .plan
            .zones
            .values()
            .filter(|own| zones.get(&own.place).is_none_or(|zone| zone.plan != **own));
        state.queues[1] = missing.cloned().map(Job::Zone).collect();
        self.start(&mut state, wake);
    }

    /// Returns all that the viewpoint needs.
    pub fn wait_for(&self, view: Viewpoint, uses_impostors: bool, is_cube: bool) -> Held {
        let swap = |held: Held| {
            if is_cube {
                std::mem::replace(&mut *lock(&self.streamer.of_cubes), held)
            } else {
                std::mem::replace(&mut lock(&self.streamer.state).held, held)
            }
        };
        let mut held = swap(Held::default());
        loop {
            let zones = self.workshop.zones();
            let mut jobs = held.follow(&self.plan, uses_impostors.then_some(&zones), view);
            if jobs.is_empty() {
                swap(held.clone());
                return held;
            }
            // Each zone's level depends on all the others.
            if jobs.iter().any(|job| matches!(job, Job::Zone(_))) {
                jobs.retain(|job| matches!(job, Job::Zone(_)));
            }
            let loaded: Vec<_> =
                jobs.iter().par_bridge().map(|job| job.run(&self.workshop)).collect();
            loaded.into_iter().for_each(|own| held.take(own));
        }
    }
}
