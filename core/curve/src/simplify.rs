//! Removing keys within a tolerance, after Ramer, Douglas and Peucker. The error is measured on the
//! curve that results, since a key's slope may depend on its neighbours.

use crate::{Curve, Values};

/// Places in each original segment where the error is measured. The last is just before its end.
const PROBES: usize = 9;
/// After this many rounds a gap is split in its middle, which bounds the time that noise can take.
const PATIENT_ROUNDS: usize = 24;
/// A key changes the curve over no more than this many gaps on each side.
const REACH: usize = 3;

impl Curve {
    /// Without those of the `removable` keys that no value needs to stay within `tolerance`. The ends stay.
    pub fn simplified(&self, tolerance: f64, removable: impl Fn(usize) -> bool) -> Self {
        let (keys, original) = (self.keys(), Self { even_speed: false, ..self.clone() });
        let mut is_kept: Vec<bool> = (0..keys.len())
            .map(|index| index == 0 || index + 1 == keys.len() || !removable(index))
            .collect();
        // For the gap that each kept key begins.
        let mut is_checked = vec![false; keys.len()];
        for round in 0.. {
            let kept: Vec<usize> = (0..keys.len()).filter(|&index| is_kept[index]).collect();
            let kept_keys = kept.iter().map(|&index| keys[index].clone()).collect();
            let candidate = original.with_keys(self.channels(), kept_keys);
            let mut restored = Vec::new();
            for gap in kept.windows(2) {
                if std::mem::replace(&mut is_checked[gap[0]], true) {
                    continue;
                }
                let errors = (gap[0]..gap[1]).map(|index| error(&original, &candidate, index));
                let worst = errors.max_by(|a, b| a.0.total_cmp(&b.0));
                if let Some((_, index)) = worst.filter(|(error, _)| *error > tolerance) {
                    let index = if round < PATIENT_ROUNDS { index } else { (gap[0] + gap[1]) / 2 };
                    restored.extend(nearest_removed(&is_kept, index, gap[0]..gap[1]));
                    is_checked[gap[0]] = false;
                }
            }
            if restored.is_empty() {
                return Self { even_speed: self.even_speed, ..candidate };
            }
            for index in restored {
                let after = kept.partition_point(|&own| own < index);
                let near = &kept[after.saturating_sub(REACH + 1)..kept.len().min(after + REACH)];
                near.iter().for_each(|&own| is_checked[own] = false);
                is_kept[index] = true;
            }
        }
        self.clone()
    }
}

/// The largest in the original's segment from `index`, and the key nearest it.
fn error(original: &Curve, candidate: &Curve, index: usize) -> (f64, usize) {
    let (start, end) = (original.keys()[index].time, original.keys()[index + 1].time);
    let apart =
        |a: Values, b: Values| (0..a.len()).map(|at| (a[at] - b[at]).abs()).fold(0.0, f64::max);
    let probe = |step: usize| {
        let time = start + (end - start) * step as f64 / (PROBES - 1) as f64;
        let time = time.min(end.next_down()).max(start);
        (
            apart(original.by_keys(time), candidate.by_keys(time)),
            index + usize::from(2 * step >= PROBES),
        )
    };
    (0..PROBES).map(probe).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}

/// Within the gap if it has one. A gap with none is wrong because of its neighbours.
fn nearest_removed(is_kept: &[bool], index: usize, gap: std::ops::Range<usize>) -> Option<usize> {
    if gap.len() > 1 {
        return Some(index.clamp(gap.start + 1, gap.end - 1));
    }
    let mut around = (1..is_kept.len()).flat_map(|step| [index.wrapping_sub(step), index + step]);
    around.find(|&other| is_kept.get(other) == Some(&false))
}
