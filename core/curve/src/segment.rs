//! The value between two keys. `auto` is the monotone cubic of Fritsch and Butland (1984).

use crate::{Handle, Interpolation, Key, Values};

/// `keys[index].time <= time < keys[index + 1].time`.
pub fn sample(keys: &[Key], index: usize, channels: usize, time: f64) -> Values {
    let (left, right) = (&keys[index], &keys[index + 1]);
    let span = right.time - left.time;
    let t = (time - left.time) / span;
    let mut values = Values::default();
    for (channel, value) in values.iter_mut().enumerate().take(channels) {
        let (from, to) = (left.values[channel], right.values[channel]);
        let blend = |weight: f64| from + (to - from) * weight;
        *value = match left.interpolation {
            Interpolation::Step => from,
            Interpolation::Linear => blend(t),
            Interpolation::Smooth => blend(t * t * (3.0 - 2.0 * t)),
            Interpolation::Ramp => blend(t * t),
            Interpolation::Auto => {
                let reach = |key| monotone_slope(keys, key, channel) * span / 3.0;
                cubic([from, from + reach(index), to - reach(index + 1), to], t)
            }
            Interpolation::Bezier { outgoing, .. } => {
                let incoming = match right.interpolation {
                    Interpolation::Bezier { incoming, .. } => incoming,
                    _ => Handle { time: -span / 3.0, value: 0.0 },
                };
                // Handles are kept within the segment so that time never runs backwards.
                let inner = [outgoing.time / span, 1.0 + incoming.time / span];
                let times = [0.0, inner[0].clamp(0.0, 1.0), inner[1].clamp(0.0, 1.0), 1.0];
                let u = solve_increasing(|u| cubic(times, u), t, 1.0);
                cubic([from, from + outgoing.value, to + incoming.value, to], u)
            }
        };
    }
    values
}

/// Flat at the ends, at peaks and at jumps; elsewhere a weighted harmonic mean of the two chords.
fn monotone_slope(keys: &[Key], index: usize, channel: usize) -> f64 {
    let Some([before, key, after]) = index.checked_sub(1).and_then(|i| keys.get(i..i + 3)) else {
        return 0.0;
    };
    let (span_in, span_out) = (key.time - before.time, after.time - key.time);
    let rise_in = key.values[channel] - before.values[channel];
    let rise_out = after.values[channel] - key.values[channel];
    if rise_in * rise_out <= 0.0 || span_in <= 0.0 || span_out <= 0.0 {
        return 0.0;
    }
    let (weight_in, weight_out) = (2.0 * span_out + span_in, span_out + 2.0 * span_in);
    (weight_in + weight_out) / (weight_in * span_in / rise_in + weight_out * span_out / rise_out)
}

fn cubic([a, b, c, d]: [f64; 4], t: f64) -> f64 {
    let s = 1.0 - t;
    s * s * (s * a + 3.0 * t * b) + t * t * (3.0 * s * c + t * d)
}

/// The `u` in `0..=end` at which `function` reaches `target`, by bisection to full precision.
pub fn solve_increasing(function: impl Fn(f64) -> f64, target: f64, end: f64) -> f64 {
    let (mut low, mut high) = (0.0, end);
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = 0.5 * (low + high);
        if function(middle) <= target { low = middle } else { high = middle }
    }
    low
}
