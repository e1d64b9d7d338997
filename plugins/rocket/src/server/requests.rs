//! What demos have asked to change in the project, gathered so that a burst is one undo step.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use limelight_api::{counted, grouped};
use limelight_curve::{Curve, Interpolation, Key, MAX_KEYS, TimeUnit};
use limelight_document::sections::{CurveFile, Timeline};
use limelight_document::{Document, Edit, Id};
use limelight_sync::track::{MAX_TRACKS, TrackKey, tidied};

use crate::catalog::{Catalog, NewCurves};

/// This much quiet ends a burst.
const QUIET: Duration = Duration::from_millis(100);
/// A demo that never stops keying still gets an undo step this often.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// With this many tracks or keys in one step, demos wait, so that applying it stays quick.
const MOST_TRACKS: usize = 256;
const MOST_KEYS: usize = 20_000;
/// Each of these is solved for on the whole curve.
const MOST_SPLINE_KEYS: usize = 100;

/// One undo step.
pub struct Step {
    pub label: String,
    pub edits: Vec<Edit>,
}

#[derive(Default)]
pub struct Requests {
    /// Every track that was asked for or keyed, with its new keys.
    tracks: BTreeMap<String, Vec<TrackKey>>,
    key_count: usize,
    /// When the first request came, and when the last.
    times: Option<[Instant; 2]>,
}

impl Requests {
    pub fn add(&mut self, name: &str, key: Option<TrackKey>, now: Instant) {
        let keys = self.tracks.entry(name.to_owned()).or_default();
        keys.extend(key);
        self.key_count += usize::from(key.is_some());
        self.times = Some([self.times.map_or(now, |[first, _]| first), now]);
    }

    pub fn is_full(&self) -> bool {
        self.tracks.len() >= MOST_TRACKS || self.key_count >= MOST_KEYS
    }

    /// When it is full nothing more is heard, so there is no quiet to wait for.
    pub fn due_at(&self) -> Option<Instant> {
        let [first, last] = self.times?;
        Some(if self.is_full() { last } else { (last + QUIET).min(first + LONGEST_WAIT) })
    }

    /// What they change, and why any were refused.
    pub fn settle(
        self,
        document: &Document,
        has_broken_curve: bool,
    ) -> (Option<Step>, BTreeSet<String>) {
        let (catalog, timeline) = (Catalog::of(document), document.settings::<Timeline>());
        let (mut new, mut changed) =
            (NewCurves::in_document(document), BTreeMap::<Id, Curve>::new());
        let (mut key_count, mut refusals) = (0, BTreeSet::new());
        for (name, keys) in self.tracks {
            let (id, curve, channel) = match catalog.find(&name) {
                Some(_) if keys.is_empty() => continue,
                Some(track) => (
                    track.id.clone(),
                    changed.get(track.id).unwrap_or(track.curve).clone(),
                    track.channel,
                ),
                // That file may be the very track, and an empty twin would hide it for good.
                None if has_broken_curve => {
                    refusals.insert("Demos add no tracks while a curve file does not read".into());
                    continue;
                }
                None if new.total() >= MAX_TRACKS => {
                    let limit = grouped(MAX_TRACKS);
                    refusals.insert(format!("Demos add no tracks to a project of {limit} curves, so their new ones stay empty"));
                    continue;
                }
                None => {
                    let (id, curve) = new.make(&name);
                    (id, curve, 0)
                }
            };
            let keys = tidied(keys);
            if curve.locked || curve.keys().len() + keys.len() > MAX_KEYS {
                let why = if curve.locked { "locked" } else { "full" };
                refusals.insert(format!("A demo's keys were refused, since `{name}` is {why}"));
            } else if curve.bspline && keys.len() > MOST_SPLINE_KEYS {
                refusals.insert(format!("A demo's keys were refused, since `{name}` is a B-spline, which takes {MOST_SPLINE_KEYS} at a time"));
            } else {
                key_count += keys.len();
                changed.insert(id, keyed(curve, channel, &keys, &timeline));
            }
        }
        let label = match key_count {
            0 => format!("Add {} for a demo", counted(changed.len(), "track")),
            _ => format!("Set {} from a demo", counted(key_count, "key")),
        };
        let edits: Vec<_> =
            changed.into_iter().map(|(id, curve)| Edit::put(id, CurveFile(curve))).collect();
        ((!edits.is_empty()).then_some(Step { label, edits }), refusals)
    }
}

/// The other channels keep the values that they have at those times.
fn keyed(mut curve: Curve, channel: usize, keys: &[TrackKey], timeline: &Timeline) -> Curve {
    let mut list = curve.keys().to_vec();
    for key in keys {
        let row = f64::from(key.row);
        let time = if curve.unit == TimeUnit::Rows { row } else { timeline.seconds_at_row(row) };
        let own = curve.key_at(time).filter(|_| !curve.bspline);
        let mut values = own.map_or_else(|| curve.sample(time), |index| list[index].values);
        values[channel] = key.decimal();
        let interpolation = key.blend.interpolation();
        match own {
            _ if curve.bspline => drop(curve.key(time, &values[..curve.channels()])),
            // Channels share one type, and the others were not asked to change.
            Some(index) if curve.channels() > 1 => list[index].values = values,
            Some(index) => list[index] = Key { time: list[index].time, values, interpolation },
            None if curve.channels() > 1 => {
                let before =
                    curve.keys()[..curve.keys().partition_point(|own| own.time < time)].last();
                let plain = before
                    .map(|own| own.interpolation.clone())
                    .filter(|own| Interpolation::PLAIN.contains(own));
                list.push(Key {
                    time,
                    values,
                    interpolation: plain.unwrap_or(Interpolation::Auto),
                });
            }
            None => list.push(Key { time, values, interpolation }),
        }
    }
    if curve.bspline { curve } else { curve.with_keys(curve.channels(), list) }
}
