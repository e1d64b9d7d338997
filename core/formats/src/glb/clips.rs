//! Clips as animations. Lights and lenses are reached through `KHR_animation_pointer`.

use std::collections::BTreeMap;
use std::collections::hash_map::{Entry, HashMap};

use glam::Vec4;
use limelight_world::model::{Blend, Channel, Model, Track};
use serde_json::{Value, json};

use super::buffer::Buffer;
use super::nodes::{Targets, fov_radians};
use super::{append, lights};
use crate::FormatError;

pub const POINTER_EXTENSION: &str = "KHR_animation_pointer";

/// Leaves out a track with nothing to move, and a clip with no other tracks.
pub fn write(
    model: &Model,
    targets: &[Targets],
    buffer: &mut Buffer,
) -> Result<Vec<Value>, FormatError> {
    let mut animations = Vec::new();
    let mut inputs: HashMap<Vec<u32>, usize> = HashMap::new();
    let mut outputs: HashMap<(usize, Vec<u32>), usize> = HashMap::new();
    for clip in &model.clips {
        // Of two tracks for one thing the last wins, as it does in a pose.
        let tracks: BTreeMap<_, _> =
            clip.tracks.iter().map(|track| ((track.node, track.channel), track)).collect();
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for track in tracks.into_values() {
            for (target, width) in aims(track, &targets[track.node]) {
                let Some(track) = conformed(track, width) else { continue };
                let input = match inputs.entry(bytemuck::cast_slice(&track.times_s).to_vec()) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => *new.insert(buffer.times(&track.times_s)?),
                };
                let element = if track.channel == Channel::Weights { 1 } else { width };
                // Instances of one model have the same keys.
                let output =
                    match outputs.entry((element, bytemuck::cast_slice(&track.values).to_vec())) {
                        Entry::Occupied(known) => *known.get(),
                        Entry::Vacant(new) => {
                            *new.insert(buffer.floats(&track.values, element, None)?)
                        }
                    };
                let blend = match track.blend {
                    Blend::Step => "STEP",
                    Blend::Linear => "LINEAR",
                    Blend::Cubic => "CUBICSPLINE",
                };
                let sampler = json!({ "input": input, "output": output, "interpolation": blend });
                channels
                    .push(json!({ "sampler": append(&mut samplers, sampler), "target": target }));
            }
        }
        if !channels.is_empty() {
            animations
                .push(json!({ "name": clip.name, "samplers": samplers, "channels": channels }));
        }
    }
    Ok(animations)
}

pub fn use_pointers(animations: &[Value]) -> bool {
    let channels = animations.iter().filter_map(|animation| animation["channels"].as_array());
    channels.flatten().any(|channel| channel["target"]["path"] == "pointer")
}

/// What the track moves in the file, and the numbers in a value of each.
fn aims(track: &Track, targets: &Targets) -> Vec<(Value, usize)> {
    let path = |node: usize, path: &str| json!({ "node": node, "path": path });
    let pointer = |to: String| {
        let extensions = json!({ POINTER_EXTENSION: { "pointer": to } });
        json!({ "path": "pointer", "extensions": extensions })
    };
    let light = |field: &str, width| {
        let to = |light| format!("/extensions/{}/lights/{light}/{field}", lights::EXTENSION);
        Vec::from_iter(targets.light.map(|light| (pointer(to(light)), width)))
    };
    match track.channel {
        Channel::Translation => vec![(path(track.node, "translation"), 3)],
        Channel::Rotation => vec![(path(track.node, "rotation"), 4)],
        Channel::Scale => vec![(path(track.node, "scale"), 3)],
        Channel::Weights => {
            targets.morphed.iter().map(|&(node, count)| (path(node, "weights"), count)).collect()
        }
        Channel::Intensity => light("intensity", 1),
        Channel::Color => light("color", 3),
        Channel::Fov => {
            let to = |camera| format!("/cameras/{camera}/perspective/yfov");
            Vec::from_iter(targets.camera.map(|camera| (pointer(to(camera)), 1)))
        }
    }
}

/// The same motion in glTF's units and within its rules, with `width` numbers in a value.
fn conformed(source: &Track, width: usize) -> Option<Track> {
    let rows_per_key = if source.blend == Blend::Cubic { 3 } else { 1 };
    let row_count = source.times_s.len() * rows_per_key;
    let source_width = source.values.len().checked_div(row_count).filter(|&width| width > 0)?;
    let mut track = Track { times_s: source.times_s.clone(), values: Vec::new(), ..*source };
    for row in source.values.chunks_exact(source_width).take(row_count) {
        track.values.extend(row.iter().copied().chain(std::iter::repeat(0.0)).take(width));
    }
    start_at_zero(&mut track, width * rows_per_key);
    // Two keys at one time make a jump, but glTF's times must strictly rise.
    for key in 1..track.times_s.len() {
        track.times_s[key] = track.times_s[key].max(track.times_s[key - 1].next_up());
    }
    for (index, row) in track.values.chunks_exact_mut(width).enumerate() {
        let is_slope = index % rows_per_key != rows_per_key / 2;
        match track.channel {
            Channel::Fov if is_slope => row[0] = row[0].to_radians(),
            _ if is_slope => {}
            Channel::Fov => row[0] = fov_radians(row[0]),
            Channel::Rotation => Vec4::from_slice(row).normalize_or(Vec4::W).write_to_slice(row),
            Channel::Intensity => row[0] = row[0].max(0.0),
            Channel::Color => row.iter_mut().for_each(|part| *part = part.clamp(0.0, 1.0)),
            Channel::Translation | Channel::Scale | Channel::Weights => {}
        }
    }
    // A spline needs two keys.
    if track.blend == Blend::Cubic && track.times_s.len() == 1 {
        (track.values, track.blend) = (track.values[width..2 * width].to_vec(), Blend::Step);
    }
    Some(track)
}

/// glTF has no negative times, so one key at zero replaces those up to it.
fn start_at_zero(track: &mut Track, numbers_per_key: usize) {
    if track.times_s[0] >= 0.0 {
        return;
    }
    let replaced = track.times_s.partition_point(|&time_s| time_s <= 0.0);
    let mut key = track.sample(0.0);
    if track.blend == Blend::Cubic {
        let span_s = track.times_s.get(replaced).copied().unwrap_or(1.0);
        let [a, b, c] = [1.0 / 3.0, 2.0 / 3.0, 1.0].map(|share| track.sample(span_s * share));
        // The four-point forward difference, which is exact for a cubic.
        let slope = |i: usize| {
            (18.0 * (a[i] - key[i]) - 9.0 * (b[i] - key[i]) + 2.0 * (c[i] - key[i]))
                / (2.0 * span_s)
        };
        let slopes: Vec<f32> = (0..key.len()).map(slope).collect();
        key = [&slopes[..], &key, &slopes].concat();
    }
    track.times_s.splice(..replaced, [0.0]);
    track.values.splice(..replaced * numbers_per_key, key);
}
