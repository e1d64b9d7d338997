//! Channels can move any number in a node's list of transforms, so the list is evaluated over time
//! and keyed again as translation, rotation and scale.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashSet};

use limelight_world::model::{Blend, Channel, Clip, Track};

use super::Reader;
use super::curve::{Curve, Segment};
use super::transform::{self, Step};
use super::xml::Element;
use crate::Result;
use crate::placement::Placement;

/// Where straight lines between the file's keys would be wrong.
const SAMPLES_PER_S: f32 = 60.0;
/// Between two of the file's keys.
const MOST_SAMPLES: f32 = 256.0;
const WHOLE: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

/// A `<node>`, or the `<source>` of morph weights, which is one step.
struct Subject<'a> {
    element: Element<'a>,
    steps: Vec<Step<'a>>,
    drivers: Vec<Driver>,
}

struct Driver {
    step: usize,
    member: Member,
    curve: Curve,
}

#[derive(Clone, Copy, PartialEq)]
enum Member {
    From(usize),
    /// Of a matrix.
    Cell(usize, usize),
}

impl<'a> Reader<'a> {
    pub(super) fn animations(&mut self, root: Element<'a>) -> Result<()> {
        let channels =
            |parent: Element<'a>| parent.descendants().filter(|it| it.tag() == "channel");
        let mut clipped = HashSet::new();
        for clip in root.all("library_animation_clips").flat_map(|it| it.all("animation_clip")) {
            let mut own = Vec::new();
            for instance in clip.all("instance_animation") {
                let animation = self.index.linked(instance, "url", "animation")?;
                self.draft.budget.spend(animation.size())?;
                own.extend(channels(animation));
            }
            clipped.extend(own.iter().map(|channel| channel.key()));
            let time_s =
                |name| clip.attribute(name)?.trim().parse().ok().filter(|it: &f32| it.is_finite());
            let start_s = time_s("start").unwrap_or(0.0);
            let end_s = time_s("end").filter(|&end_s| end_s > start_s).unwrap_or(f32::INFINITY);
            self.clip(clip.name(), &own, [start_s, end_s])?;
        }
        let all = root.all("library_animations").flat_map(channels);
        let rest: Vec<_> = all.filter(|channel| !clipped.contains(&channel.key())).collect();
        self.clip("Animation", &rest, WHOLE)
    }

    fn clip(&mut self, name: &str, channels: &[Element<'a>], span_s: [f32; 2]) -> Result<()> {
        let mut subjects = BTreeMap::new();
        let mut targets = HashSet::new();
        for &channel in channels {
            let target = channel.attribute("target").unwrap_or_default();
            if !targets.insert(target) {
                self.draft.notes.one(
                    "animation [channel repeats|channels repeat] a target, and cannot be read.",
                );
            } else if !self.drive(channel, target, &mut subjects)? {
                self.draft.notes.one(
                    "[animation of something other than a transform or a morph is|\
                     animations of things other than transforms and morphs are] not read.",
                );
            }
        }
        let mut tracks = Vec::new();
        for subject in subjects.into_values().filter(|subject| !subject.drivers.is_empty()) {
            let nodes = &self.placed[&subject.element.key()];
            let own = self.resample(subject, span_s)?;
            let size: usize = own.iter().map(|track| track.values.len()).sum();
            self.draft.budget.spend(size.saturating_mul(nodes.len() - 1))?;
            for &node in nodes {
                tracks.extend(own.iter().map(|track| Track { node, ..track.clone() }));
            }
        }
        self.draft.model.clips.push(Clip { name: name.into(), tracks });
        Ok(())
    }

    /// Gives whether the target is one that a model has.
    fn drive(
        &self,
        channel: Element,
        target: &str,
        subjects: &mut BTreeMap<u32, Subject<'a>>,
    ) -> Result<bool> {
        let (element, path) = match target.rsplit_once('/') {
            Some((nodes, path)) => (self.addressed(nodes)?, path),
            None => {
                let (id, path) = target.split_at(target.find('(').unwrap_or(target.len()));
                (self.index.get("source", id), path)
            }
        };
        let Some(element) = element.filter(|element| self.placed.contains_key(&element.key()))
        else {
            return Ok(false);
        };
        let subject = match subjects.entry(element.key().get()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(self.subject(element)?),
        };
        self.draft.budget.spend(subject.steps.len())?;
        let found =
            subject.steps.iter().enumerate().find_map(|(order, step)| {
                Some((order, Member::of(path.strip_prefix(step.sid?)?)?))
            });
        let Some((step, member)) = found else { return Ok(false) };
        let sampler = self.index.linked(channel, "source", "sampler")?;
        let Some(curve) = Curve::of(sampler, &self.index, self.draft)? else { return Ok(true) };
        let count = subject.steps[step].values.len();
        // Some exporters leave the member out when it is a rotation's angle.
        let is_angle =
            subject.steps[step].tag == "rotate" && curve.width == 1 && !path.contains(['.', '(']);
        let member = if is_angle { Member::From(3) } else { member };
        let fits = match member {
            Member::From(first) => first + curve.width <= count,
            Member::Cell(a, b) => a.max(b) < 4 && curve.width == 1 && count == 16,
        };
        if !fits {
            return Err(channel.error(format!("the keys do not fit their target \"{target}\"")));
        }
        subject.drivers.push(Driver { step, member, curve });
        Ok(true)
    }

    /// The node at a path of an id and then sids.
    fn addressed(&self, path: &str) -> Result<Option<Element<'a>>> {
        let mut names = path.split('/');
        let mut element = names.next().and_then(|id| self.index.get("node", id));
        for sid in names {
            let Some(scope) = element else { break };
            self.draft.budget.spend(scope.size())?;
            element = scope.descendants().find(|it| it.attribute("sid") == Some(sid));
        }
        Ok(element)
    }

    fn subject(&self, element: Element<'a>) -> Result<Subject<'a>> {
        let steps = match element.tag() {
            "node" => transform::steps(element, &self.draft.budget)?,
            tag => {
                let values = self.index.table(element, &self.draft.budget)?.values;
                vec![Step { tag, sid: Some(""), values }]
            }
        };
        Ok(Subject { element, steps, drivers: Vec::new() })
    }

    fn resample(&self, mut subject: Subject, span_s: [f32; 2]) -> Result<Vec<Track>> {
        let times_s = self.sample_times(&subject, span_s)?;
        let size: usize = subject.steps.iter().map(|step| step.values.len()).sum();
        self.draft.budget.spend(times_s.len().saturating_mul(subject.drivers.len() + size / 8))?;
        let is_node = subject.element.tag() == "node";
        let is_row_first = subject.drivers.iter().any(Driver::shows_row_first);
        let (mut values, mut lost_shear) = ([const { Vec::new() }; 4], false);
        for &time_s in &times_s {
            for Driver { step, member, curve } in &subject.drivers {
                let first = match *member {
                    Member::From(first) => first,
                    Member::Cell(row, column) if is_row_first => row * 4 + column,
                    Member::Cell(column, row) => row * 4 + column,
                };
                curve.sample(time_s, &mut subject.steps[*step].values[first..][..curve.width]);
            }
            if is_node {
                let placement = Placement::of(transform::product(&subject.steps));
                values[0].extend(placement.translation.to_array());
                values[1].extend(placement.rotation.to_array());
                values[2].extend(placement.scale.to_array());
                lost_shear |= placement.lost_shear;
            } else {
                values[3].extend(&subject.steps[0].values);
            }
        }
        self.draft.notes.count(
            lost_shear.into(),
            "[animation has|animations have] a shear, which is left out.",
        );
        let start_s = if span_s == WHOLE { 0.0 } else { span_s[0] };
        let times_s: Vec<_> = times_s.iter().map(|time_s| time_s - start_s).collect();
        let channels = [Channel::Translation, Channel::Rotation, Channel::Scale, Channel::Weights];
        let keyed = channels.into_iter().zip(values).filter(|(_, values)| !values.is_empty());
        let track = |(channel, values)| Track {
            node: 0,
            channel,
            blend: Blend::Linear,
            times_s: times_s.clone(),
            values,
        };
        Ok(keyed.map(track).collect())
    }

    fn sample_times(&self, subject: &Subject, span_s: [f32; 2]) -> Result<Vec<f32>> {
        let mut times_s: Vec<_> = span_s.into_iter().filter(|time_s| time_s.is_finite()).collect();
        for Driver { step, curve, .. } in &subject.drivers {
            let turns = ["rotate", "lookat"].contains(&subject.steps[*step].tag);
            times_s.extend(&curve.times_s);
            for (&[from_s, to_s], &segment) in curve.times_s.array_windows().zip(&curve.segments) {
                if segment == Segment::Step || from_s == to_s {
                    times_s.push(to_s.next_down());
                } else if turns || segment != Segment::Linear {
                    let pieces = ((to_s - from_s) * SAMPLES_PER_S).round().min(MOST_SAMPLES);
                    self.draft.budget.spend(pieces as usize)?;
                    let time_s = |piece| from_s + (to_s - from_s) * piece as f32 / pieces;
                    times_s.extend((1..pieces as usize).map(time_s));
                }
            }
        }
        times_s.retain(|time_s| (span_s[0]..=span_s[1]).contains(time_s));
        times_s.sort_by(f32::total_cmp);
        times_s.dedup();
        Ok(times_s)
    }
}

impl Member {
    /// From what follows the sid in a target.
    fn of(selector: &str) -> Option<Self> {
        let number = |text: &str| text.parse::<u16>().ok().map(usize::from);
        match selector {
            "" | ".X" => Some(Self::From(0)),
            ".Y" => Some(Self::From(1)),
            ".Z" => Some(Self::From(2)),
            ".ANGLE" => Some(Self::From(3)),
            _ => {
                let inside = selector.strip_prefix('(')?.strip_suffix(')')?;
                match inside.split_once(")(") {
                    Some((a, b)) => Some(Self::Cell(number(a)?, number(b)?)),
                    None => number(inside).map(Self::From),
                }
            }
        }
    }
}

impl Driver {
    /// Most exporters name a cell's column first. Read so, this one would be in the bottom row,
    /// which is always zero there.
    fn shows_row_first(&self) -> bool {
        matches!(self.member, Member::Cell(0..3, 3))
            && self.curve.values.iter().any(|&it| it != 0.0)
    }
}
