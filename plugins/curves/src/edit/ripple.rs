//! Inserting and deleting time.

use limelight_api::{Lifetimes, Operation, Snapshot};
use limelight_curve::{Curve, Interpolation, Key, TimeUnit};
use limelight_document::sections::{CurveFile, Marker, Moment, Shot, Timeline};
use limelight_document::{Document, Edit, animate};
use schemars::JsonSchema;
use serde::Deserialize;

use super::LATEST_S;
use super::keys::{FINEST, tidy};

/// Inserts or deletes time. Keys, markers, shots, lifetimes, the loop range and the end move; locked curves and the song stay.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ripple {
    /// Where, in seconds.
    pub at: f64,
    /// How much to insert, or if negative, to delete from there on.
    pub seconds: f64,
}

/// The ripple in one unit of time.
#[derive(Clone, Copy)]
struct Gap {
    at: f64,
    length: f64,
}

impl Gap {
    /// What stands at either end of a deleted stretch stays.
    fn swallows(self, time: f64) -> bool {
        self.at + FINEST < time && time < self.at - self.length - FINEST
    }

    /// Where keys are deleted, new ones at both ends of the gap keep the values on either side.
    fn keys_of(self, curve: &Curve) -> Vec<Key> {
        let mut cut = curve.clone();
        if !curve.bspline && curve.keys().iter().any(|key| self.swallows(key.time)) {
            for time in [self.at, self.at - self.length]
                .into_iter()
                .filter(|&time| curve.key_at(time).is_none())
            {
                let before = curve.keys().iter().rfind(|key| key.time < time);
                if time > self.at
                    || before.is_none_or(|key| key.interpolation != Interpolation::Step)
                {
                    cut.insert(
                        tidy(time, FINEST),
                        &curve.sample(time).map(|value| tidy(value, FINEST)),
                    );
                }
            }
        }
        let kept = cut.keys().iter().filter(|key| !self.swallows(key.time));
        let mut keys: Vec<Key> =
            kept.map(|key| Key { time: self.moved(key.time), ..key.clone() }).collect();
        keys.dedup_by(|later, earlier| later == earlier && later.time == tidy(self.at, FINEST));
        keys
    }

    /// What is there from the beginning stays so, and what has no end gets none.
    fn lifetimes(self, document: &Document, kind: &Lifetimes) -> Vec<Edit> {
        let edit = |id: &str, field: &str| {
            let path = format!("{}/{id}/{field}", kind.section);
            let time = document.get(&path).ok()?.as_f64()?;
            let least = if field == "end" { Lifetimes::LEAST_END_S } else { 0.0 };
            let moved = self.moved(time).clamp(least, LATEST_S);
            (moved != time && (time > 0.0 || kind.moments.contains(&field)))
                .then(|| Edit::set(path, moved))
        };
        let fields = || ["start", "end"].iter().chain(kind.moments);
        let ids = document.entries(kind.section).map(|(id, _)| id);
        ids.flat_map(|id| fields().filter_map(|field| edit(id, field))).collect()
    }

    fn moved(self, time: f64) -> f64 {
        if time < self.at - FINEST {
            return time;
        }
        tidy((time + self.length).max(self.at), FINEST)
    }
}

impl Ripple {
    fn gap(&self, timeline: &Timeline, unit: TimeUnit) -> Gap {
        let [at, end] = [self.at, self.at + self.seconds.abs()].map(|s| timeline.time_in(unit, s));
        Gap { at, length: (end - at).copysign(self.seconds) }
    }

    /// With `last_stays`, the last of those deleted still holds after the gap, as a shot does.
    fn moments<M: Moment>(
        &self,
        document: &Document,
        timeline: &Timeline,
        last_stays: bool,
    ) -> Vec<Edit> {
        let (all, gap) = (M::in_order(document), self.gap(timeline, TimeUnit::Seconds));
        let edit =
            |(index, &(seconds, id, moment)): (usize, &(f64, &limelight_document::Id, &M))| {
                let is_replaced = all.get(index + 1).is_some_and(|next| {
                    gap.moved(next.0) == gap.moved(seconds) && next.0 > seconds
                });
                let is_deleted = if last_stays { is_replaced } else { gap.swallows(seconds) };
                if is_deleted {
                    return Some(Edit::unset(M::path(id)));
                }
                let (time, unit) = moment.when();
                let moved = self.gap(timeline, unit).moved(time);
                (moved != time).then(|| Edit::put(id.clone(), moment.at(moved)))
            };
        all.iter().enumerate().filter_map(edit).collect()
    }
}

impl Operation for Ripple {
    const NAME: &'static str = "ripple";

    fn edits(&self, snapshot: Snapshot) -> Result<Vec<Edit>, String> {
        let (document, timeline) = (snapshot.document, snapshot.document.settings::<Timeline>());
        if self.at.abs().max(self.seconds.abs()) > LATEST_S {
            return Err("a timeline is at most 36,000 seconds long".into());
        }
        let (mut edits, bindings) = (Vec::new(), animate::bindings_by_curve(document));
        for (id, CurveFile(curve)) in
            document.records().filter(|(_, CurveFile(curve))| !curve.locked)
        {
            let bindings = bindings.get(id).map_or(&[][..], Vec::as_slice);
            let keys = self
                .gap(&timeline, curve.unit)
                .keys_of(&animate::as_played(document, curve, bindings));
            if keys != curve.keys() {
                edits.push(Edit::put(
                    id.clone(),
                    CurveFile(curve.with_keys(curve.channels(), keys)),
                ));
            }
        }
        edits.extend(self.moments::<Marker>(document, &timeline, false));
        edits.extend(self.moments::<Shot>(document, &timeline, true));
        let gap = self.gap(&timeline, TimeUnit::Seconds);
        edits.extend(
            snapshot.registry.lifetimes.iter().flat_map(|kind| gap.lifetimes(document, kind)),
        );
        let mut ends = vec![("duration", timeline.duration, 0.1)];
        if timeline.loop_start < timeline.loop_end {
            ends.extend([
                ("loop_start", timeline.loop_start, 0.0),
                ("loop_end", timeline.loop_end, 0.0),
            ]);
        }
        let moved = ends.into_iter().filter(|&(_, time, _)| gap.moved(time) != time);
        edits.extend(moved.map(|(field, time, least)| {
            Edit::set(format!("timeline/{field}"), gap.moved(time).max(least))
        }));
        Ok(edits)
    }
}

#[test]
fn deleting_keys_keeps_the_values_on_both_sides() {
    use super::keys::curve;
    let after = |text, at, length| Curve::new(1, Gap { at, length }.keys_of(&curve(text)));
    assert_eq!(after("0 0 step\n5 1 step\n15 0", 4.0, -2.0), curve("0 0 step\n4 1 step\n13 0"));
    assert_eq!(after("0 0\n10 10\n20 0", 2.0, -10.0), curve("0 0\n2 2\n2 8\n10 0"));
}
