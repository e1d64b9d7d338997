//! What every part of the editor is given each frame.

use std::collections::BTreeSet;

use egui::Color32;
use limelight_api::{Action, Cx, theme};
use limelight_curve::Curve;
use limelight_document::sections::{CurveFile, Timeline};
use limelight_document::{Edit, Id};

use crate::axis::{self, Axis};
use crate::edit::keys::{self, Picked};
use crate::listing::Listed;
use crate::timeline::snap::Snapping;

const PALETTE: [Color32; 6] =
    [theme::ACCENT, theme::ORANGE, theme::PINK, theme::YELLOW, theme::GREEN, theme::SKY];

/// Which way keys may be dragged.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Freedom {
    #[default]
    Both,
    Time,
    Value,
}

/// What the curve editor and the dope sheet have in common. None of it is saved.
#[derive(Clone, Default)]
pub struct Shared {
    /// The seconds in view. None frames the whole piece.
    pub times: Option<[f64; 2]>,
    pub search: String,
    pub solo: BTreeSet<Id>,
    pub folded: BTreeSet<String>,
    /// The curves of the last selection that had any.
    pub concerned: BTreeSet<Id>,
    /// The curve that gets added and pasted keys.
    pub active: Option<Id>,
    pub snapping: Snapping,
    pub freedom: Freedom,
    /// A bit for each channel of vector curves that the graph leaves out.
    pub hidden_channels: u8,
}

impl Shared {
    /// It is kept by egui, through which two panels can share it.
    pub fn load(ctx: &egui::Context) -> Self {
        ctx.data(|data| data.get_temp(egui::Id::unique("curves"))).unwrap_or_default()
    }

    pub fn store(self, ctx: &egui::Context) {
        ctx.data_mut(|data| _ = data.insert_temp(egui::Id::unique("curves"), self));
    }

    /// The solo curves; or else what a search finds; or else the selection's; or else all. A curve with
    /// selected keys is always among them.
    pub fn in_graph<'a, 'b>(
        &self,
        all: &'a [Listed<'b>],
        matching: &[&Listed],
        cx: &Cx,
    ) -> Vec<&'a Listed<'b>> {
        let is_picked = |own: &&Listed| cx.session.selection.contains(&own.path());
        let is_searching = matching.len() < all.len() && !matching.iter().any(is_picked);
        let found: BTreeSet<Id> =
            matching.iter().filter(|_| is_searching).map(|own| own.id.clone()).collect();
        let wanted = [&self.solo, &found, &self.concerned].into_iter().find(|ids| !ids.is_empty());
        let is_shown = |id: &Id| wanted.is_none_or(|ids| ids.contains(id));
        all.iter().filter(|own| is_shown(own.id) || cx.session.keys.contains_key(own.id)).collect()
    }
}

/// Curves as they are to be, each with its keys to select.
pub type Changed = Vec<(Id, (Curve, Picked))>;

pub struct Work<'a, 'b> {
    pub cx: &'a mut Cx<'b>,
    pub shared: &'a mut Shared,
    pub timeline: Timeline,
    pub all: &'a [Listed<'b>],
    /// Those in the graph, or those that the dope sheet lists.
    pub shown: Vec<&'a Listed<'b>>,
    pub time: Axis,
}

impl<'a, 'b> Work<'a, 'b> {
    pub fn active(&self) -> Option<&'a Listed<'b>> {
        let shown = || self.shown.iter().copied();
        shown().find(|own| self.shared.active.as_ref() == Some(own.id)).or_else(|| shown().next())
    }

    pub fn seconds(&self, curve: &Curve, time: f64) -> f64 {
        self.timeline.seconds_of(curve.unit, time)
    }

    /// The channels of a curve that the graph shows.
    pub fn channel_bits(&self, curve: &Curve) -> u8 {
        keys::all_channels(curve)
            & if curve.channels() > 1 { !self.shared.hidden_channels } else { 1 }
    }

    /// The curves that have selected keys.
    pub fn selected(&self) -> impl Iterator<Item = (&'a Listed<'b>, &Picked)> {
        self.all.iter().filter_map(|own| {
            let picked = self.cx.session.keys.get(own.id)?;
            // A key added this frame is not in the document yet.
            picked
                .last_key_value()
                .filter(|(last, _)| **last < own.curve.keys().len())
                .map(|_| (own, picked))
        })
    }

    /// The selected keys, or with none, all of the active curve's.
    pub fn selected_or_active(&self) -> Vec<(&'a Listed<'b>, Picked)> {
        let selected: Vec<_> = self.selected().map(|(own, picked)| (own, picked.clone())).collect();
        let active = self.active().filter(|own| selected.is_empty() && !own.curve.locked);
        active.map_or(selected, |own| vec![(own, keys::all(own.curve))])
    }

    /// The seconds of the first selected key and of the last.
    pub fn selected_times(&self) -> Option<[f64; 2]> {
        axis::extent(self.selected().flat_map(|(own, picked)| {
            let ends = picked.keys().next().into_iter().chain(picked.keys().next_back());
            ends.map(|&index| self.seconds(own.curve, own.curve.keys()[index].time))
        }))
    }

    pub fn put(&mut self, label: &str, changed: Changed) {
        let mut touched = changed.iter().flat_map(|(_, (curve, picked))| {
            picked.keys().filter_map(|&index| curve.keys().get(index))
        });
        if let Err(cause) = touched.try_for_each(keys::check_finite) {
            return self.cx.actions.push(Action::Refuse(format!("{label}: {cause}")));
        }
        let mut edits = Vec::new();
        for (id, (mut curve, picked)) in changed {
            // It may have been made from the curve as it is played.
            curve.short_way =
                self.cx.document().record(&id).and_then(|CurveFile(own)| own.short_way);
            edits.push(Edit::put(id.clone(), CurveFile(curve)));
            self.cx.session.keys.insert(id, picked);
        }
        self.cx.session.keys.retain(|_, picked| !picked.is_empty());
        self.cx.edit(label, edits);
    }

    pub fn change_selected(
        &mut self,
        label: &str,
        change: impl Fn(&Listed, &Picked, &Timeline) -> (Curve, Picked),
    ) {
        let changed = self
            .selected()
            .map(|(own, picked)| (own.id.clone(), change(own, picked, &self.timeline)));
        self.put(label, changed.collect());
    }

    /// Changes what curves are like, apart from their keys.
    pub fn configure(&mut self, label: &str, curves: &[&Listed], change: impl Fn(&mut Curve)) {
        let edit = |own: &&Listed| {
            let mut curve = own.curve.clone();
            change(&mut curve);
            Edit::put(own.id.clone(), CurveFile(curve))
        };
        self.cx.edit(label, curves.iter().map(edit));
    }
}

/// A curve's own colour. Without one, a curve of one value gets one from its name, which therefore
/// never changes.
pub fn color(own: &Listed) -> Color32 {
    if own.curve.channels() > 1 && own.curve.color.is_none() {
        return theme::TEXT;
    }
    let by_name = own
        .id
        .bytes()
        .fold(0_usize, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()) % 1009);
    own.curve.color.map_or(PALETTE[by_name % PALETTE.len()], |[r, g, b]| Color32::from_rgb(r, g, b))
}

pub fn channel_color(own: &Listed, channel: usize) -> Color32 {
    match (own.curve.channels(), own.curve.color) {
        (1, _) => color(own),
        (_, None) => theme::AXES[channel],
        (_, Some(_)) => theme::AXES[channel].lerp_to_gamma(color(own), 0.5),
    }
}

pub fn channel_name(own: &Listed, channel: usize) -> &'static str {
    match own.curve.channels() {
        1 => "",
        _ if own.is_color => ["R", "G", "B"][channel],
        _ => ["X", "Y", "Z", "W"][channel],
    }
}
