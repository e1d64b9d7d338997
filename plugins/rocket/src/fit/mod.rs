//! A curve as Rocket's four types of key, on whole rows.
//!
//! Keys that are on whole rows stay, so that an edit changes the track only near itself.

mod stretch;
#[cfg(test)]
mod tests;

use limelight_curve::{Curve, Key, Outside, TimeUnit};
use limelight_document::Document;
use limelight_document::sections::Timeline;
use limelight_sync::track::{Blend, MAX_ROW, TrackKey, narrowed};

use crate::model::RocketSettings;
use stretch::Stretch;

/// Fitting takes time by the row, so it stops here.
pub const MAX_FITTED_ROW: u32 = 1_000_000;
/// A key this near a row is on it. Times in seconds are saved to six places.
const ON_ROW: f64 = 1e-4;

/// All that a fit depends on, besides the curve.
#[derive(Clone, PartialEq)]
pub struct Fitter {
    timeline: Timeline,
    tolerance: f64,
}

pub struct Fitted {
    pub keys: Vec<TrackKey>,
    /// The curve goes on past [`MAX_FITTED_ROW`], where these keys end.
    pub is_cut_short: bool,
}

impl Fitter {
    pub fn of(document: &Document) -> Self {
        let timeline = Timeline { loop_start: 0.0, loop_end: 0.0, ..document.settings() };
        Self { timeline, tolerance: document.settings::<RocketSettings>().tolerance }
    }

    pub fn fit(&self, curve: &Curve, channel: usize) -> Fitted {
        let curve = &self.settled(curve.unwound());
        if let Some(keys) = self.exact(curve, channel) {
            return Fitted { keys, is_cut_short: false };
        }
        let keys = curve.keys();
        let [first, last] = [0, keys.len() - 1].map(|index| self.row_of(curve, keys[index].time));
        let start = match curve.before {
            // A jump at the first key needs a row before it.
            Outside::Hold if keys.get(1).is_some_and(|next| next.time == keys[0].time) => {
                first - 1.0
            }
            Outside::Hold => first,
            _ => 0.0,
        };
        let end = match curve.after {
            Outside::Hold => last,
            _ => last.max(self.timeline.row_at(self.timeline.duration)),
        };
        let rows = [start.floor(), end.ceil()].map(|row| (row as u32).min(MAX_FITTED_ROW));
        let knots = self.knots(curve, rows);
        let value_at = |row: f64| curve.sample(self.time_of(curve, row))[channel];

        let mut keys = Vec::new();
        for pair in knots.windows(2) {
            Stretch::new(pair[0], pair[1], &value_at, self.tolerance).fit(&mut keys);
        }
        let value = narrowed(value_at(rows[1].into()));
        keys.push(TrackKey { row: rows[1], value, blend: Blend::Step });
        Fitted { keys, is_cut_short: end > f64::from(MAX_FITTED_ROW) }
    }

    /// With keys that are all but on a row exactly on it, so that a step there is not a row late.
    fn settled(&self, curve: Curve) -> Curve {
        let on_row = |time: f64| {
            self.whole_row(&curve, time).map_or(time, |row| self.time_of(&curve, row.into()))
        };
        if curve.keys().iter().all(|key| on_row(key.time) == key.time) {
            return curve;
        }
        let keys = curve.keys().iter().map(|key| Key { time: on_row(key.time), ..key.clone() });
        curve.with_keys(curve.channels(), keys.collect())
    }

    fn row_of(&self, curve: &Curve, time: f64) -> f64 {
        let row = if curve.unit == TimeUnit::Rows { time } else { self.timeline.row_at(time) };
        if (row - row.round()).abs() < ON_ROW { row.round() } else { row }
    }

    fn time_of(&self, curve: &Curve, row: f64) -> f64 {
        if curve.unit == TimeUnit::Rows { row } else { self.timeline.seconds_at_row(row) }
    }

    fn whole_row(&self, curve: &Curve, time: f64) -> Option<u32> {
        let row = self.row_of(curve, time);
        (row.fract() == 0.0 && (0.0..=MAX_ROW.into()).contains(&row)).then_some(row as u32)
    }

    /// The curve's own keys, if Rocket would play them as the curve does.
    fn exact(&self, curve: &Curve, channel: usize) -> Option<Vec<TrackKey>> {
        let is_steady = curve.unit == TimeUnit::Rows || self.timeline.tempo_map.is_empty();
        let holds = [curve.before, curve.after] == [Outside::Hold; 2];
        let is_plain = is_steady && holds && !curve.bspline && !curve.even_speed;
        if curve.keys().len() > 1 && !is_plain {
            return None;
        }
        let keys = curve.keys().iter().zip(1..).map(|(key, count)| {
            // The last key's type changes nothing.
            let resting = (count == curve.keys().len()).then_some(Blend::Step);
            Some(TrackKey {
                row: self.whole_row(curve, key.time)?,
                value: narrowed(key.values[channel]),
                blend: Blend::of(&key.interpolation).or(resting)?,
            })
        });
        let rises = |keys: &Vec<TrackKey>| keys.is_sorted_by(|a, b| a.row < b.row);
        keys.collect::<Option<_>>().filter(rises)
    }

    /// The rows that get a key for certain: the ends, and where a key or a repeat of one is.
    fn knots(&self, curve: &Curve, [start, end]: [u32; 2]) -> Vec<u32> {
        let keys = if curve.bspline || curve.even_speed { &[] } else { curve.keys() };
        let mut knots = vec![start, end];
        if let [first, .., last] = keys {
            let span = last.time - first.time;
            let lap_at = |row: u32| ((self.time_of(curve, row.into()) - first.time) / span).floor();
            let (from, to) = (lap_at(start), lap_at(end));
            let are_few = (to - from) * keys.len() as f64 <= 2.0 * f64::from(MAX_FITTED_ROW);
            for lap in if are_few { from as i64..=to as i64 } else { 0..=0 } {
                let is_mirrored = match if lap < 0 { curve.before } else { curve.after } {
                    Outside::PingPong => lap % 2 != 0,
                    Outside::Hold | Outside::Extend if lap != 0 => continue,
                    _ => false,
                };
                let rows = keys.iter().filter_map(|key| {
                    let within =
                        if is_mirrored { last.time - key.time } else { key.time - first.time };
                    self.whole_row(curve, first.time + within + lap as f64 * span)
                });
                knots.extend(rows.filter(|row| (start..end).contains(row)));
            }
        }
        knots.sort_unstable();
        knots.dedup();
        knots
    }
}
