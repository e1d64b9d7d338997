//! Each key lies on the curve, as far from the one before as some type can reach within the tolerance.

use limelight_sync::track::{Blend, TrackKey, narrowed};

/// Demos play between rows, so the fit is checked this often in each.
const PROBES: usize = 4;

/// The rows from one knot to the next, counted from the first.
pub struct Stretch<'a> {
    first_row: u32,
    /// [`PROBES`] a row.
    samples: Vec<f64>,
    value_at: &'a dyn Fn(f64) -> f64,
    tolerance: f64,
}

impl<'a> Stretch<'a> {
    pub fn new(
        first_row: u32,
        last_row: u32,
        value_at: &'a dyn Fn(f64) -> f64,
        tolerance: f64,
    ) -> Self {
        let probes = 0..=(last_row - first_row) as usize * PROBES;
        let sample = |probe| value_at(f64::from(first_row) + probe as f64 / PROBES as f64);
        Self { first_row, samples: probes.map(sample).collect(), value_at, tolerance }
    }

    /// Adds its keys, but for the one on its last row.
    pub fn fit(&self, keys: &mut Vec<TrackKey>) {
        let (mut from, end) = (0, self.samples.len() / PROBES);
        while from < end {
            let (to, blend) =
                self.reach(from, end).unwrap_or_else(|| (from + 1, self.nearest(from)));
            let value = narrowed(self.samples[from * PROBES]);
            let holds =
                |key: &TrackKey| (key.value, key.blend, blend) == (value, Blend::Step, Blend::Step);
            if from == 0 || !keys.last().is_some_and(holds) {
                keys.push(TrackKey { row: self.first_row + from as u32, value, blend });
            }
            from = to;
        }
    }

    /// A far row that one key reaches from this one, found by doubling and then halving.
    fn reach(&self, from: usize, end: usize) -> Option<(usize, Blend)> {
        let attempt = |to: usize| Some((to, self.best(from, to, self.tolerance)?));
        attempt(end).or_else(|| {
            let (mut reached, mut missed) = (attempt(from + 1)?, end);
            while reached.0 + 1 < missed {
                let to = (2 * reached.0 - from).min(reached.0.midpoint(missed));
                match attempt(to) {
                    Some(further) => reached = further,
                    None => missed = to,
                }
            }
            Some(reached)
        })
    }

    /// The type that strays least between two rows, if any stays within `allowed`.
    fn best(&self, from: usize, to: usize, mut allowed: f64) -> Option<Blend> {
        let samples = &self.samples[from * PROBES..=to * PROBES];
        let count = samples.len() - 1;
        let [left, right] = [0, count].map(|probe| f64::from(narrowed(samples[probe])));
        // No key can be nearer than its 32 bits let it.
        allowed = allowed.max(left.abs().max(right.abs()) * f64::from(f32::EPSILON));
        let mut best = None;
        for blend in Blend::ALL {
            let worst = (1..count).try_fold(0.0, |worst: f64, probe| {
                let played = left + (right - left) * blend.weight(probe as f64 / count as f64);
                Some(worst.max((played - samples[probe]).abs())).filter(|&miss| miss < allowed)
            });
            if let Some(worst) = worst {
                (best, allowed) = (Some(blend), worst);
            }
        }
        best
    }

    /// For one row that no type fits. A jump in it must stay a jump, though it comes late.
    fn nearest(&self, from: usize) -> Blend {
        /// After this many, all that is left of a steady change is a thousandth.
        const HALVINGS: usize = 10;
        let row = f64::from(self.first_row) + from as f64;
        let mut ends = [row, row + 1.0].map(|row| (row, (self.value_at)(row)));
        let change = (ends[1].1 - ends[0].1).abs();
        for _ in 0..HALVINGS {
            let row = ends[0].0.midpoint(ends[1].0);
            let value = (self.value_at)(row);
            let is_in_first_half = (value - ends[0].1).abs() > (ends[1].1 - value).abs();
            ends[usize::from(is_in_first_half)] = (row, value);
        }
        let jumps = (ends[1].1 - ends[0].1).abs() > change / 2.0;
        self.best(from, from + 1, f64::INFINITY).filter(|_| !jumps).unwrap_or(Blend::Step)
    }
}
