//! A `<sampler>`: keys, and the way from each to the next.

use super::xml::{Element, Index};
use crate::Result;
use crate::draft::Draft;

#[derive(Clone, Copy, PartialEq)]
pub enum Segment {
    Step,
    Linear,
    Bezier,
    Hermite,
}

pub struct Curve {
    /// At least one, in order.
    pub times_s: Vec<f32>,
    /// What follows each key.
    pub segments: Vec<Segment>,
    /// How many values a key has.
    pub width: usize,
    pub values: Vec<f32>,
    /// In and out. Each value has a time and a value, or in old files only a value.
    tangents: [Vec<f32>; 2],
}

impl Curve {
    /// Gives nothing for a sampler with no keys.
    pub fn of(sampler: Element, index: &Index, draft: &Draft) -> Result<Option<Self>> {
        draft.budget.spend(sampler.size())?;
        let has = |semantic| {
            let url = sampler.inputs(semantic).next().and_then(|input| input.attribute("source"));
            url.is_some_and(|url| index.get("source", url).is_some())
        };
        let floats =
            |semantic| Ok(index.table(index.input(sampler, semantic)?, &draft.budget)?.values);
        let optional = |semantic| if has(semantic) { floats(semantic) } else { Ok(Vec::new()) };
        let (times_s, values) = (optional("INPUT")?, optional("OUTPUT")?);
        if times_s.is_empty() {
            draft.notes.one("animation [channel has|channels have] no keys.");
            return Ok(None);
        }
        if !times_s.is_sorted() || !times_s.iter().all(|time_s| time_s.is_finite()) {
            return Err(sampler.error("the keys' times are out of order"));
        }
        if values.is_empty() || !values.len().is_multiple_of(times_s.len()) {
            return Err(sampler.error("the keys' times and values differ in number"));
        }
        let tangents = [optional("IN_TANGENT")?, optional("OUT_TANGENT")?];
        let has_tangents =
            tangents.iter().all(|it| [1, 2].map(|n| n * values.len()).contains(&it.len()));
        let mut names = Vec::new();
        if has("INTERPOLATION") {
            names = index.input(sampler, "INTERPOLATION")?.names(&draft.budget)?;
        }
        let segment =
            |key: usize| match names.get(key).or(names.last()).copied().unwrap_or("LINEAR") {
                "STEP" => Some(Segment::Step),
                "LINEAR" => Some(Segment::Linear),
                "BEZIER" if has_tangents => Some(Segment::Bezier),
                "HERMITE" if has_tangents => Some(Segment::Hermite),
                _ => None,
            };
        if (0..times_s.len()).any(|key| segment(key).is_none()) {
            draft.notes.one(
                "animation [spline with no tangents is|splines with no tangents are] \
                     read as linear.",
            );
        }
        let segments =
            (0..times_s.len()).map(|key| segment(key).unwrap_or(Segment::Linear)).collect();
        Ok(Some(Self { width: values.len() / times_s.len(), times_s, segments, values, tangents }))
    }

    /// Fills `into`, which is as wide as a key. End values hold.
    pub fn sample(&self, time_s: f32, into: &mut [f32]) {
        let next = self.times_s.partition_point(|&key_s| key_s <= time_s);
        let key = next.saturating_sub(1);
        let is_held =
            next == 0 || next == self.times_s.len() || self.segments[key] == Segment::Step;
        for (column, value) in into.iter_mut().enumerate() {
            *value = self.values[key * self.width + column];
            if !is_held && time_s > self.times_s[key] {
                *value = self.between(key, column, time_s);
            }
        }
    }

    fn between(&self, key: usize, column: usize, time_s: f32) -> f32 {
        let (start_s, end_s) = (self.times_s[key], self.times_s[key + 1]);
        let (first, second) = (key * self.width + column, (key + 1) * self.width + column);
        let (from, to) = (self.values[first], self.values[second]);
        if self.segments[key] == Segment::Linear {
            return from + (to - from) * (time_s - start_s) / (end_s - start_s);
        }
        // The Bézier control point by a key, which is on the side that `sign` gives.
        let control = |tangents: &[f32], at: usize, key_s: f32, sign: f32| {
            let has_time = tangents.len() > self.values.len();
            let tangent = tangents[if has_time { at * 2 + 1 } else { at }];
            let own_s = has_time.then(|| tangents[at * 2]);
            let third = |span: f32| sign * span / 3.0;
            match self.segments[key] {
                Segment::Hermite => (
                    key_s + third(own_s.unwrap_or(end_s - start_s)),
                    self.values[at] + third(tangent),
                ),
                _ => (own_s.unwrap_or(key_s + third(end_s - start_s)), tangent),
            }
        };
        let leaving = control(&self.tangents[1], first, start_s, 1.0);
        let arriving = control(&self.tangents[0], second, end_s, -1.0);
        // Time is a cubic too. Each halving gives one more bit of the share at which it is reached.
        let mut share = 0.5;
        for bit in 2..=f32::MANTISSA_DIGITS {
            let is_early = bezier([start_s, leaving.0, arriving.0, end_s], share) < time_s;
            share += if is_early { 1.0 } else { -1.0 } / (1 << bit) as f32;
        }
        bezier([from, leaving.1, arriving.1, to], share)
    }
}

fn bezier([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    let s = 1.0 - t;
    s * s * (s * a + 3.0 * t * b) + t * t * (3.0 * s * c + t * d)
}
