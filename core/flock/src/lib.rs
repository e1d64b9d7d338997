//! Boids (Reynolds, 1987), at a fixed rate, so that a flock depends only on its rules and the time.
//!
//! It knows no document.

mod flight;
mod grid;
mod step;

pub use flight::Flight;
pub use step::{Boid, Rules, STEPS_PER_S, State};

#[cfg(test)]
mod tests;
