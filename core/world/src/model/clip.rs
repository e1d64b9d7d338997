//! Keyed animation, sampled as the glTF specification's appendix C says.

use glam::Quat;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    /// Unique in its model, and not empty.
    pub name: String,
    pub tracks: Vec<Track>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Track {
    pub node: usize,
    pub channel: Channel,
    pub blend: Blend,
    /// At least one, rising.
    pub times_s: Vec<f32>,
    /// Each key's numbers in turn.
    pub values: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Channel {
    Translation,
    /// A quaternion, with w last.
    Rotation,
    Scale,
    Weights,
    /// Of the node's light: the largest of its red, green and blue.
    Intensity,
    /// Of the node's light, as a share of its intensity.
    Color,
    /// Of the node's camera, in degrees.
    Fov,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blend {
    Step,
    Linear,
    /// Each key has its slope in, its value and its slope out.
    Cubic,
}

impl Clip {
    pub fn duration_s(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.times_s.last().copied()).fold(0.0, f32::max)
    }
}

impl Track {
    /// End values hold.
    pub fn sample(&self, time_s: f32) -> Vec<f32> {
        let stride = self.values.len() / self.times_s.len();
        let (width, middle) =
            if self.blend == Blend::Cubic { (stride / 3, 1) } else { (stride, 0) };
        let row = |key: usize, row: usize| &self.values[key * stride + row * width..][..width];
        let next = self.times_s.partition_point(|&key_s| key_s <= time_s);
        let last = next.saturating_sub(1);
        if next == 0 || next == self.times_s.len() || self.blend == Blend::Step {
            return row(last, middle).to_vec();
        }
        let span_s = self.times_s[next] - self.times_s[last];
        let (t, from, to) =
            ((time_s - self.times_s[last]) / span_s, row(last, middle), row(next, middle));
        if self.blend == Blend::Cubic {
            let (leaving, arriving, eased) = (row(last, 2), row(next, 0), t * t * (3.0 - 2.0 * t));
            let slopes =
                |i: usize| t * (1.0 - t) * span_s * ((1.0 - t) * leaving[i] - t * arriving[i]);
            (0..width).map(|i| from[i] + (to[i] - from[i]) * eased + slopes(i)).collect()
        } else if self.channel == Channel::Rotation {
            rotation(from).slerp(rotation(to), t).to_array().to_vec()
        } else {
            from.iter().zip(to).map(|(from, to)| from + (to - from) * t).collect()
        }
    }
}

pub(super) fn rotation(values: &[f32]) -> Quat {
    Quat::from_vec4(glam::Vec4::from_slice(values).normalize_or(glam::Vec4::W))
}

#[test]
fn a_cubic_track_follows_the_polynomial_whose_slopes_it_has() {
    // t³, with slopes 3t², keyed at 1 and 3.
    let values = vec![3.0, 1.0, 3.0, 27.0, 27.0, 27.0];
    let track = Track {
        node: 0,
        channel: Channel::Weights,
        blend: Blend::Cubic,
        times_s: vec![1.0, 3.0],
        values,
    };
    for (time_s, expected) in [(0.0, 1.0), (1.5, 3.375), (2.0, 8.0), (9.0, 27.0)] {
        assert!((track.sample(time_s)[0] - expected).abs() < 1e-5);
    }
}
