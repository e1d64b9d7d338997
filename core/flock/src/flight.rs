//! A flock at any step, from the nearest checkpoint before it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Boid, Rules, State};

const FIRST_INTERVAL: u32 = 8;

pub struct Flight {
    /// The rules at each step.
    script: Box<dyn Fn(u32) -> Rules + Send + Sync>,
    /// Past this, every other checkpoint is dropped.
    most_bytes: usize,
    known: Mutex<Known>,
}

struct Known {
    interval: u32,
    checkpoints: Vec<Arc<State>>,
    bytes: usize,
    /// The last that was asked for, from which playing goes on.
    last: Arc<State>,
}

fn bytes(state: &State) -> usize {
    size_of::<State>() + state.boids.len() * size_of::<Boid>()
}

impl Known {
    fn nearest(&self, step: u32) -> &Arc<State> {
        let checkpoint =
            &self.checkpoints[((step / self.interval) as usize).min(self.checkpoints.len() - 1)];
        if (checkpoint.step..=step).contains(&self.last.step) { &self.last } else { checkpoint }
    }

    fn next_step(&self) -> u32 {
        self.checkpoints.len() as u32 * self.interval
    }
}

impl Flight {
    pub fn new(most_bytes: usize, script: impl Fn(u32) -> Rules + Send + Sync + 'static) -> Self {
        let first = Arc::new(State::new(&script(0)));
        let known = Known {
            interval: FIRST_INTERVAL,
            checkpoints: vec![first.clone()],
            bytes: 0,
            last: first,
        };
        Self { script: Box::new(script), most_bytes, known: known.into() }
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// It takes no lock while it steps, so one thread can work ahead while another draws.
    fn advanced(&self, step: u32) -> Arc<State> {
        let mut state = self.known().nearest(step).clone();
        while state.step < step {
            let rules = (self.script)(state.step);
            Arc::make_mut(&mut state).advance(&rules);
            let mut known = self.known();
            if state.step == known.next_step() {
                known.bytes += bytes(&state);
                known.checkpoints.push(state.clone());
            }
            if known.bytes > self.most_bytes {
                known.interval *= 2;
                known.checkpoints = known.checkpoints.iter().step_by(2).cloned().collect();
                known.bytes = known.checkpoints[1..].iter().map(|own| bytes(own)).sum();
            }
        }
        state
    }

    pub fn at(&self, step: u32) -> Arc<State> {
        let state = self.advanced(step);
        self.known().last = state.clone();
        state
    }

    /// How many steps [`Self::at`] would take.
    pub fn steps_to(&self, step: u32) -> u32 {
        step - self.known().nearest(step).step
    }

    /// Steps before this are near a checkpoint.
    pub fn prepared_until(&self) -> u32 {
        self.known().next_step()
    }

    /// Makes one more checkpoint.
    pub fn prepare(&self) {
        self.advanced(self.prepared_until());
    }

    /// Those that it has between two steps.
    pub fn checkpoints(&self, from: u32, until: u32) -> Vec<Arc<State>> {
        let known = self.known();
        let later = known.checkpoints.iter().skip(from.div_ceil(known.interval) as usize);
        later.take_while(|own| own.step <= until).cloned().collect()
    }
}
