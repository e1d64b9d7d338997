//! Edits to several keys of a curve at once.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use limelight_curve::{Curve, Drafts, Handle, Handles, Key, TimeUnit};
use limelight_document::sections::Timeline;

/// Some keys of one curve: each one's index, and a bit for each channel.
pub type Picked = BTreeMap<usize, u8>;
/// Files hold times and values to this, unless the zoom calls for fewer digits.
pub const FINEST: f64 = 1e-6;

pub fn all_channels(curve: &Curve) -> u8 {
    (1 << curve.channels()) - 1
}

pub fn channels(bits: u8) -> impl Iterator<Item = usize> {
    (0..limelight_curve::MAX_CHANNELS).filter(move |channel| bits & (1 << channel) != 0)
}

pub fn all(curve: &Curve) -> Picked {
    (0..curve.keys().len()).map(|index| (index, all_channels(curve))).collect()
}

/// Fails for a key that a curve file could not hold.
pub fn check_finite(key: &Key) -> Result<(), String> {
    let handles = key.handles().into_iter().flat_map(|own| [own.incoming, own.outgoing]);
    let mut points = handles.map(|own| (own.time, own.values)).chain([(key.time, key.values)]);
    let is_finite =
        points.all(|(time, values)| time.is_finite() && values.into_iter().all(f64::is_finite));
    is_finite.then_some(()).ok_or_else(|| "the result is too large to be a number".into())
}

/// The indices of the keys within some seconds.
pub fn between(
    curve: &Curve,
    timeline: &Timeline,
    seconds: RangeInclusive<f64>,
) -> std::ops::Range<usize> {
    let [from, to] = [seconds.start(), seconds.end()].map(|&s| timeline.time_in(curve.unit, s));
    let first = curve.keys().partition_point(|key| key.time < from);
    first..first + curve.keys()[first..].partition_point(|key| key.time <= to)
}

/// Changes each picked key, given its channels. Keys may pass each other, so they are returned
/// renumbered. Only the keys that they reach are looked at.
pub fn change(
    curve: &Curve,
    picked: &Picked,
    change: impl Fn(usize, &Key, u8) -> Key,
) -> (Curve, Picked) {
    redraft(&mut Drafts::of(curve.clone()), picked, change)
}

/// The same, for one of many changes to one original.
pub fn redraft(
    drafts: &mut Drafts,
    picked: &Picked,
    change: impl Fn(usize, &Key, u8) -> Key,
) -> (Curve, Picked) {
    let keys = drafts.original().keys();
    let changed =
        picked.iter().map(|(&index, &bits)| (index, change(index, &keys[index], bits), bits));
    let changed: Vec<_> = changed.collect();
    let (Some(first), Some(last)) = (changed.first(), changed.last()) else {
        return (drafts.original().clone(), Picked::new());
    };
    let times = || changed.iter().map(|(_, key, _)| key.time);
    let (earliest, latest) = (times().fold(f64::MAX, f64::min), times().fold(f64::MIN, f64::max));
    let reached = first.0.min(keys.partition_point(|key| key.time <= earliest))
        ..(last.0 + 1).max(keys.partition_point(|key| key.time < latest));
    let mut part: Vec<_> = keys[reached.clone()].iter().map(|key| (key.clone(), 0)).collect();
    for (index, key, bits) in changed {
        part[index - reached.start] = (key, bits);
    }
    part.sort_by(|a, b| a.0.time.total_cmp(&b.0.time));
    let places = part.iter().zip(reached.clone()).filter(|((_, bits), _)| *bits != 0);
    let picked = places.map(|((_, bits), index)| (index, *bits)).collect();
    (drafts.spliced(reached, part.into_iter().map(|(key, _)| key).collect()), picked)
}

/// The same keys after an edit from elsewhere, such as an undo or a reload. One that has changed is
/// known by its place among those that have, or else by its time.
pub fn found_again(old: &Curve, new: &Curve, picked: &Picked) -> Picked {
    if old.shares_keys(new) {
        return picked.clone();
    }
    let (before, after) = (old.keys(), new.keys());
    let (mut places, mut gone, mut come) = (vec![None; before.len()], Vec::new(), Vec::new());
    let (mut from, mut to) = (0, 0);
    while from < before.len() || to < after.len() {
        match (before.get(from), after.get(to)) {
            (Some(a), Some(b)) if (a.time, a.values) == (b.time, b.values) => {
                places[from] = Some(to);
                (from, to) = (from + 1, to + 1);
            }
            (Some(a), b) if b.is_none_or(|b| a.time <= b.time) => {
                gone.push(from);
                from += 1;
            }
            _ => {
                come.push(to);
                to += 1;
            }
        }
    }
    for (rank, &index) in gone.iter().enumerate() {
        places[index] = if gone.len() == come.len() {
            Some(come[rank])
        } else {
            new.key_at(before[index].time)
        };
    }
    picked.iter().filter_map(|(&index, &bits)| Some(((*places.get(index)?)?, bits))).collect()
}

pub fn remove(curve: &Curve, picked: &Picked) -> Curve {
    let kept = curve.keys().iter().enumerate().filter(|(index, _)| !picked.contains_key(index));
    curve.with_keys(curve.channels(), kept.map(|(_, key)| key.clone()).collect())
}

/// Doubles each key and picks the second, so that moving it makes the curve jump.
pub fn doubled(curve: &Curve, picked: &Picked) -> (Curve, Picked) {
    let copies =
        |(index, key)| std::iter::repeat_n(key, 1 + usize::from(picked.contains_key(&index)));
    let keys = curve.keys().iter().cloned().enumerate().flat_map(copies).collect();
    let seconds = picked.iter().zip(1..).map(|((index, bits), added)| (index + added, *bits));
    (curve.with_keys(curve.channels(), keys), seconds.collect())
}

/// A scaling about a pivot, and then a shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    pub pivot: f64,
    pub factor: f64,
    pub shift: f64,
    /// What results are rounded to.
    pub resolution: f64,
}

impl Affine {
    pub const NONE: Self = Self { pivot: 0.0, factor: 1.0, shift: 0.0, resolution: FINEST };

    pub fn shift(shift: f64) -> Self {
        Self { shift, ..Self::NONE }
    }

    fn exactly(self, value: f64) -> f64 {
        value + (value - self.pivot) * (self.factor - 1.0) + self.shift
    }

    /// What does not move keeps all its digits.
    fn rounded(self, value: f64) -> f64 {
        let new = self.exactly(value);
        if (new - value).abs() < self.resolution * 1e-3 {
            value
        } else {
            tidy(new, self.resolution)
        }
    }
}

/// A change to keys' times, in seconds, and to each channel's values.
#[derive(Clone, Copy)]
pub struct Transform {
    pub time: Affine,
    pub values: [Affine; limelight_curve::MAX_CHANNELS],
    /// Keys on whole rows stay on whole rows, as Rocket needs.
    pub keeps_rows: bool,
}

impl Transform {
    pub fn of(time: Affine, value: Affine) -> Self {
        Self { time, values: [value; 4], keeps_rows: false }
    }

    pub fn apply(self, curve: &Curve, picked: &Picked, timeline: &Timeline) -> (Curve, Picked) {
        self.redraft(&mut Drafts::of(curve.clone()), picked, timeline)
    }

    pub fn redraft(
        self,
        drafts: &mut Drafts,
        picked: &Picked,
        timeline: &Timeline,
    ) -> (Curve, Picked) {
        let original = drafts.original().clone();
        let whole_rows = self.whole_rows(&original, picked, timeline);
        redraft(drafts, picked, |index, old, bits| {
            let key = if self.time.factor < 0.0 {
                mirrored(&original, picked, index)
            } else {
                old.clone()
            };
            let mut key = key.map_handles(|Handle { time, mut values }| {
                channels(bits)
                    .for_each(|at| values[at] = tidy(values[at] * self.values[at].factor, FINEST));
                Handle { time: tidy(time * self.time.factor, FINEST), values }
            });
            key.time = match (original.unit, whole_rows.get(&index)) {
                (TimeUnit::Seconds, _) => self.time.rounded(old.time),
                (TimeUnit::Rows, Some(&row)) => row,
                (TimeUnit::Rows, None) => tidy(self.moved_row(old.time, timeline), FINEST),
            };
            channels(bits).for_each(|at| key.values[at] = self.values[at].rounded(old.values[at]));
            key
        })
    }

    fn moved_row(self, row: f64, timeline: &Timeline) -> f64 {
        timeline.row_at(self.time.exactly(timeline.seconds_at_row(row)))
    }

    /// Where the keys that must stay on whole rows go. Squeezed ones stop a row apart, counting
    /// outward from the pivot, since Rocket holds one key on a row.
    fn whole_rows(
        self,
        curve: &Curve,
        picked: &Picked,
        timeline: &Timeline,
    ) -> BTreeMap<usize, f64> {
        if !self.keeps_rows || curve.unit != TimeUnit::Rows {
            return BTreeMap::new();
        }
        let rows = picked.keys().map(|&index| (index, curve.keys()[index].time));
        let (indices, old): (Vec<usize>, Vec<f64>) =
            rows.filter(|(_, row)| row.fract() == 0.0).unzip();
        let mut new: Vec<f64> =
            old.iter().map(|&row| self.moved_row(row, timeline).round() + 0.0).collect();
        let pivot = timeline.row_at(self.time.pivot);
        let anchor = old.partition_point(|&row| row < pivot).min(old.len().saturating_sub(1));
        let later = (anchor + 1..old.len()).map(|at| (at, at - 1));
        for (at, inner) in later.chain((0..anchor).rev().map(|at| (at, at + 1))) {
            // The two keys of a jump stay together.
            let way = (old[at] - old[inner]).clamp(-1.0, 1.0) * self.time.factor.signum();
            if (new[at] - new[inner]) * way < 1.0 {
                new[at] = new[inner] + way + 0.0;
            }
        }
        indices.into_iter().zip(new).collect()
    }
}

/// A key as it is once time runs backwards, when it leads to the one that led to it.
fn mirrored(curve: &Curve, picked: &Picked, index: usize) -> Key {
    let (key, before) = (&curve.keys()[index], picked.range(..index).next_back());
    let interpolation = match (key.handles(), before.map(|(&at, _)| &curve.keys()[at])) {
        (Some(own), _) => Handles { incoming: own.outgoing, outgoing: own.incoming, ..*own }.into(),
        (_, Some(before)) if before.handles().is_none() => before.interpolation.clone(),
        _ => key.interpolation.clone(),
    };
    Key { interpolation, ..key.clone() }
}

/// Rounds to the power of ten below `resolution`, so that files hold no more digits than were seen.
pub fn tidy(value: f64, resolution: f64) -> f64 {
    let scale = 10_f64.powi((-resolution.abs().log10() - 1e-9).ceil().clamp(0.0, 9.0) as i32);
    Some((value * scale).round() / scale + 0.0).filter(|tidy| tidy.is_finite()).unwrap_or(value)
}

#[cfg(test)]
pub fn curve(text: &str) -> Curve {
    Curve::parse(text.as_bytes()).unwrap()
}

#[test]
fn a_key_dragged_past_others_stays_selected() {
    let (start, timeline) = (curve("0 5\n1 6\n2 7\n3 8"), Timeline::default());
    let later = Transform::of(Affine::shift(2.5), Affine::NONE);
    let (moved, picked) = later.apply(&start, &[(0, 1)].into(), &timeline);
    assert_eq!(moved, curve("1 6\n2 7\n2.5 5\n3 8"));
    assert_eq!(remove(&moved, &picked), curve("1 6\n2 7\n3 8"));
}

#[test]
fn scaling_takes_handles_along_and_leaves_other_channels() {
    let start = curve("time rows\n16 1 1 bezier -2 -1 2 1\n21 3 3");
    let about_one = Affine { pivot: 1.0, factor: 1.5, ..Affine::NONE };
    let transform = Transform { keeps_rows: true, ..Transform::of(about_one, about_one) };
    let scaled = transform.apply(&start, &[(0, 2), (1, 2)].into(), &Timeline::default()).0;
    assert_eq!(scaled, curve("time rows\n16 1 1 bezier -3 -1 -1.5 3 1 1.5\n24 3 4"));
}

#[test]
fn squeezed_keys_stop_a_row_apart() {
    let (start, timeline) = (curve("time rows\n0 0\n1 1\n2 2\n2 3\n80 4"), Timeline::default());
    let rows = |pivot, factor| {
        let squeeze = Transform::of(Affine { pivot, factor, ..Affine::NONE }, Affine::NONE);
        let squeezed =
            Transform { keeps_rows: true, ..squeeze }.apply(&start, &all(&start), &timeline).0;
        squeezed.keys().iter().map(|key| key.time).collect::<Vec<_>>()
    };
    assert_eq!(rows(0.0, 0.1), [0.0, 1.0, 2.0, 2.0, 8.0]);
    assert_eq!(rows(5.0, 0.1), [70.0, 71.0, 72.0, 72.0, 80.0]);
    assert_eq!(rows(0.0, -0.1), [-8.0, -2.0, -2.0, -1.0, 0.0]);
}

#[test]
fn a_row_that_overflows_is_no_key_for_a_file() {
    let start = curve("time rows\n0 1");
    let is_fit = |seconds| {
        let later = Transform::of(Affine::shift(seconds), Affine::NONE);
        check_finite(&later.apply(&start, &all(&start), &Timeline::default()).0.keys()[0]).is_ok()
    };
    assert_eq!([1e9, 1e308].map(is_fit), [true, false]);
}

#[test]
fn keys_scaled_past_their_pivot_are_mirrored() {
    let start = curve("0 0 smooth\n1 4\n3 5 bezier -1 -1 2 2");
    let backwards =
        Transform::of(Affine { pivot: 2.0, factor: -1.0, ..Affine::NONE }, Affine::NONE);
    let mirrored = backwards.apply(&start, &all(&start), &Timeline::default()).0;
    assert_eq!(mirrored, curve("1 5 bezier -2 2 1 -1\n3 4 smooth\n4 0 smooth"));
}

#[test]
fn a_selection_follows_its_keys_through_an_undo_or_a_reload() {
    let again = |old, new, index| {
        found_again(&curve(old), &curve(new), &[(index, 1)].into()).into_keys().next()
    };
    assert_eq!(again("0 0\n1 7\n2 2\n3 3", "0 0\n2 2\n3 3\n4 7", 1), Some(3));
    assert_eq!(again("2 2\n3 3", "0 0\n1 1\n2 2\n3 9", 1), Some(3));
    assert_eq!(again("2 2\n3 3\n4 4", "2 2\n4 4", 1), None);
}
