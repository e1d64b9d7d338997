//! Clamped uniform B-splines over (time, value) control points, by de Boor's algorithm.

use crate::segment::solve_increasing;
use crate::{Key, Values};

/// Needs two keys or more.
pub fn sample(keys: &[Key], time: f64) -> Values {
    let spans = keys.len() - degree(keys);
    let u = solve_increasing(|u| de_boor(keys, u, |key| key.time), time, spans as f64);
    std::array::from_fn(|channel| de_boor(keys, u, |key| key.values[channel]))
}

fn degree(keys: &[Key]) -> usize {
    (keys.len() - 1).min(3)
}

/// `u` runs from 0 to the number of spans, with a knot at each whole number.
fn de_boor(keys: &[Key], u: f64, coordinate: impl Fn(&Key) -> f64) -> f64 {
    let degree = degree(keys);
    let spans = keys.len() - degree;
    let knot = |index: usize| index.saturating_sub(degree).min(spans) as f64;
    let span = (u as usize).min(spans - 1);
    let mut points = [0.0; 4];
    for (point, key) in points.iter_mut().zip(&keys[span..=span + degree]) {
        *point = coordinate(key);
    }
    for level in 1..=degree {
        for j in (level..=degree).rev() {
            let (from, to) = (knot(span + j), knot(span + j + 1 + degree - level));
            points[j] = points[j - 1] + (points[j] - points[j - 1]) * (u - from) / (to - from);
        }
    }
    points[degree]
}
