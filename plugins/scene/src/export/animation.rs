//! The timeline as one glTF animation. Curves and repeating clips have no exact form there, so all
//! is sampled at a fixed rate.

use std::collections::BTreeMap;

use limelight_api::grouped;
use limelight_world::model::{Blend, Channel, Node, Track};

const RATE: f64 = 60.0;
/// A longer timeline is sampled more thinly.
const MOST_FRAMES: f64 = 36_000.0;
/// Of one channel at one time. They would make a file of about 1 GB.
const MOST_SAMPLES: usize = 50_000_000;
/// A camera crosses a cut in this long, which no frame will land in.
const CUT_S: f32 = 0.001;

pub fn times_s(duration_s: f64) -> Vec<f32> {
    let count = (duration_s * RATE).ceil().min(MOST_FRAMES);
    (0..=count as usize).map(|frame| (frame as f64 / count * duration_s) as f32).collect()
}

pub fn check_size(channels: usize, times_s: &[f32]) -> Result<(), String> {
    if channels.saturating_mul(times_s.len()) <= MOST_SAMPLES {
        return Ok(());
    }
    let [channels, times, most] = [channels, times_s.len(), MOST_SAMPLES].map(grouped);
    Err(format!(
        "{channels} animated channels at {times} times are past the limit of {most} samples; shorten the timeline, or hide some of what moves"
    ))
}

/// With a time on each cut that falls among them, and one just before it.
pub fn with_cuts(times_s: &[f32], cuts_s: &[f32]) -> Vec<f32> {
    let end_s = times_s.last().copied().unwrap_or_default();
    let around = cuts_s.iter().flat_map(|&cut_s| [(cut_s - CUT_S).min(cut_s.next_down()), cut_s]);
    let mut all: Vec<f32> = around.filter(|time_s| (0.0..=end_s).contains(time_s)).collect();
    all.extend(times_s);
    all.sort_by(f32::total_cmp);
    all.dedup();
    all
}

/// The values of nodes' channels, at one time after another.
#[derive(Default)]
pub struct Frames(BTreeMap<(usize, Channel), Vec<f32>>);

impl Frames {
    pub fn push(&mut self, index: usize, node: &Node) {
        for (channel, values) in channels(node) {
            self.0.entry((index, channel)).or_default().extend(values);
        }
    }

    /// For the channels that change.
    pub fn tracks(self, times_s: &[f32]) -> impl Iterator<Item = Track> {
        // Splitting a matrix leaves noise in the channels that do not really change.
        let differs = |a: &[f32], b: &[f32]| {
            a.iter().zip(b).any(|(a, b)| (a - b).abs() > 1e-5 * a.abs().max(1.0))
        };
        self.0.into_iter().filter_map(move |((node, channel), values)| {
            let frames = || values.chunks(values.len() / times_s.len());
            frames().any(|frame| differs(frame, &values)).then(|| {
                track(node, channel, Blend::Linear, times_s, frames().map(Vec::from).collect())
            })
        })
    }
}

/// What can be animated in a node, with its numbers.
fn channels(node: &Node) -> Vec<(Channel, Vec<f32>)> {
    let mut channels = vec![
        (Channel::Translation, node.translation.to_array().to_vec()),
        (Channel::Rotation, node.rotation.to_array().to_vec()),
        (Channel::Scale, node.scale.to_array().to_vec()),
    ];
    channels.extend(node.fov_deg.map(|fov_deg| (Channel::Fov, vec![fov_deg])));
    if let Some(light) = node.light {
        let intensity = light.candela.max_element();
        let color = if intensity > 0.0 { light.candela / intensity } else { glam::Vec3::ONE };
        channels.extend([
            (Channel::Intensity, vec![intensity]),
            (Channel::Color, color.to_array().to_vec()),
        ]);
    }
    channels
}

/// A track through a value for each time, without the keys inside runs of equal values.
pub fn track(
    node: usize,
    channel: Channel,
    blend: Blend,
    times_s: &[f32],
    mut frames: Vec<Vec<f32>>,
) -> Track {
    if channel == Channel::Rotation {
        // Of a quaternion's two signs, the one nearer the last turns the short way.
        let mut last = glam::Vec4::W;
        for frame in &mut frames {
            let own = glam::Vec4::from_slice(frame).normalize_or(glam::Vec4::W);
            last = if own.dot(last) < 0.0 { -own } else { own };
            *frame = last.to_array().to_vec();
        }
    }
    let is_needed = |&index: &usize| {
        index == 0
            || frames[index - 1] != frames[index]
            || frames.get(index + 1) != Some(&frames[index])
    };
    let kept: Vec<usize> = (0..frames.len()).filter(is_needed).collect();
    let values = kept.iter().flat_map(|&index| frames[index].iter().copied()).collect();
    Track {
        node,
        channel,
        blend,
        times_s: kept.iter().map(|&index| times_s[index]).collect(),
        values,
    }
}

#[test]
fn too_many_samples_are_refused() {
    let times_s = [0.0; 10_000];
    assert_eq!(check_size(5_000, &times_s), Ok(()));
    assert!(check_size(5_001, &times_s).unwrap_err().contains("limit of 50,000,000 samples"));
}
