//! Keeps every demo's keys equal to the document's, on a thread of its own, since fitting takes time.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, mpsc};

use limelight_curve::Curve;
use limelight_document::Document;
use limelight_sync::protocol::ToDemo;
use limelight_sync::track::{Blend, TrackKey, narrowed, tidied};

use super::link::Link;
use crate::catalog::{Catalog, Player};
use crate::fit::Fitter;

pub enum Order {
    Document(Document),
    Join(u64, Link),
    Leave(u64),
    /// A demo's next track.
    Track(u64, String),
    /// Keys that a demo set, by track. It may or may not have kept them itself.
    Keyed(u64, usize, Vec<TrackKey>),
    SaveTracks,
}

type Keys = Arc<[TrackKey]>;

struct Demo {
    link: Link,
    /// Each name, and the keys that the demo holds for it.
    tracks: Vec<(String, Keys)>,
}

/// A track's keys, and what they were made from.
struct Fit {
    curve: Curve,
    channel: usize,
    keys: Keys,
}

#[derive(Default)]
struct Feeder {
    demos: BTreeMap<u64, Demo>,
    fitter: Option<Fitter>,
    /// By track name.
    fits: HashMap<String, Fit>,
}

/// The thread ends when the sender is dropped.
pub fn spawn() -> mpsc::Sender<Order> {
    let (sender, orders) = mpsc::channel();
    std::thread::spawn(move || {
        let (mut feeder, mut document) = (Feeder::default(), None);
        while let Ok(first) = orders.recv() {
            let mut saves = false;
            // Of all the documents of a drag that came during one fit, only the last is fitted.
            for order in [first].into_iter().chain(orders.try_iter()) {
                match order {
                    Order::Document(newer) => document = Some(newer),
                    Order::Join(id, link) => {
                        drop(feeder.demos.insert(id, Demo { link, tracks: Vec::new() }))
                    }
                    Order::Leave(id) => drop(feeder.demos.remove(&id)),
                    Order::Track(id, name) => feeder
                        .demos
                        .get_mut(&id)
                        .into_iter()
                        .for_each(|demo| demo.tracks.push((name.clone(), Keys::default()))),
                    Order::Keyed(id, track, keys) => feeder
                        .demos
                        .get_mut(&id)
                        .into_iter()
                        .for_each(|demo| demo.confirm(track, &keys)),
                    Order::SaveTracks => saves = true,
                }
            }
            let Some(document) = &document else { continue };
            if saves {
                // What a demo saves is what ships, so muted tracks are whole for that moment.
                feeder.feed(document, false);
                feeder.demos.values().for_each(|demo| demo.link.send([ToDemo::SaveTracks]));
            }
            feeder.feed(document, true);
        }
    });
    sender
}

impl Demo {
    /// Makes sure that it holds those keys, since the C client aborts if told to delete one that it lacks.
    fn confirm(&mut self, track: usize, keys: &[TrackKey]) {
        self.link.send(keys.iter().map(|&key| ToDemo::SetKey(track, key)));
        let held = &mut self.tracks[track].1;
        *held = tidied([held, keys].concat()).into();
    }
}

impl Feeder {
    fn feed(&mut self, document: &Document, obeys_mute: bool) {
        let (catalog, player, fitter) =
            (Catalog::of(document), Player::of(document), Fitter::of(document));
        let mut earlier = std::mem::take(&mut self.fits);
        if self.fitter.as_ref() != Some(&fitter) {
            earlier.clear();
        }
        for Demo { link, tracks } in self.demos.values_mut() {
            for (number, (name, held)) in tracks.iter_mut().enumerate() {
                let fit = self.fits.entry(name.clone()).or_insert_with(|| {
                    let (mut curve, channel) = catalog
                        .find(name)
                        .map(|track| (player.curve(track), track.channel))
                        .unwrap_or_default();
                    curve.muted &= obeys_mute;
                    let is_same = |fit: &Fit| {
                        fit.channel == channel
                            && fit.curve.shares_keys(&curve)
                            && fit.curve == curve
                    };
                    let kept = earlier.remove(name).filter(is_same);
                    kept.unwrap_or_else(|| Fit {
                        keys: live_keys(&fitter, &curve, channel),
                        curve,
                        channel,
                    })
                });
                if !Arc::ptr_eq(held, &fit.keys) {
                    link.send(changes(number, held, &fit.keys));
                    *held = fit.keys.clone();
                }
            }
        }
        self.fitter = Some(fitter);
    }
}

fn live_keys(fitter: &Fitter, curve: &Curve, channel: usize) -> Keys {
    match curve.keys().first().filter(|_| curve.muted) {
        Some(first) => {
            [TrackKey { row: 0, value: narrowed(first.values[channel]), blend: Blend::Step }].into()
        }
        None => fitter.fit(curve, channel).keys.into(),
    }
}

/// New keys go first, so that a track whose only key moves is never empty.
fn changes(track: usize, mut held: &[TrackKey], mut wanted: &[TrackKey]) -> Vec<ToDemo> {
    let (mut sets, mut deletions) = (Vec::new(), Vec::new());
    let next_row = |keys: &[TrackKey]| keys.first().map_or(u32::MAX, |key| key.row);
    while !held.is_empty() || !wanted.is_empty() {
        let order = next_row(held).cmp(&next_row(wanted));
        if order == Ordering::Less {
            deletions.push(ToDemo::DeleteKey(track, held[0].row));
        } else if held.first() != wanted.first() {
            sets.push(ToDemo::SetKey(track, wanted[0]));
        }
        held = &held[usize::from(order.is_le())..];
        wanted = &wanted[usize::from(order.is_ge())..];
    }
    [sets, deletions].concat()
}
