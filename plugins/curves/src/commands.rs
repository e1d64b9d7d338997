//! Moving about the timeline, and marking it, from anywhere in the window.

use egui::{Key, Modifiers};
use limelight_api::{Command, Cx};
use limelight_document::sections::{CurveFile, Marker, Moment, Shot, Timeline};
use limelight_document::{Edit, Record};

use crate::edit::LATEST_S;
use crate::edit::keys::{self, FINEST, tidy};
use crate::listing::{self, Listed};

const fn on(label: &'static str, modifiers: Modifiers, key: Key, run: fn(&mut Cx)) -> Command {
    Command { menu: "Animate", label, keys: Some((modifiers, key)), run }
}

const fn plain(label: &'static str, run: fn(&mut Cx)) -> Command {
    Command { menu: "Animate", label, keys: None, run }
}

pub const COMMANDS: [Command; 17] = [
    Command::adding("Add curve", add_curve),
    on("Go to the start", Modifiers::NONE, Key::B, go_to_start),
    on("Previous frame", Modifiers::NONE, Key::ArrowLeft, |cx| step(cx, None, -1.0)),
    on("Next frame", Modifiers::NONE, Key::ArrowRight, |cx| step(cx, None, 1.0)),
    on("Previous beat", Modifiers::SHIFT, Key::ArrowLeft, |cx| step(cx, Some(1), -1.0)),
    on("Next beat", Modifiers::SHIFT, Key::ArrowRight, |cx| step(cx, Some(1), 1.0)),
    on("Previous row", Modifiers::ALT, Key::ArrowLeft, |cx| step(cx, rows_per_beat(cx), -1.0)),
    on("Next row", Modifiers::ALT, Key::ArrowRight, |cx| step(cx, rows_per_beat(cx), 1.0)),
    on("Previous key", Modifiers::NONE, Key::Comma, |cx| jump_to_key(cx, false)),
    on("Next key", Modifiers::NONE, Key::Period, |cx| jump_to_key(cx, true)),
    on("Previous marker or cut", Modifiers::NONE, Key::PageUp, |cx| jump_to_moment(cx, false)),
    on("Next marker or cut", Modifiers::NONE, Key::PageDown, |cx| jump_to_moment(cx, true)),
    on("Add marker", Modifiers::NONE, Key::M, add_marker),
    on("Loop from here", Modifiers::NONE, Key::I, |cx| set_loop_end(cx, 0)),
    on("Loop to here", Modifiers::NONE, Key::O, |cx| set_loop_end(cx, 1)),
    plain("Loop on or off", toggle_loop),
    plain("Auto-key on or off", |cx| cx.session.auto_key ^= true),
];

pub fn add_curve(cx: &mut Cx) {
    cx.add("Add curve", CurveFile::SECTION, "curve", CurveFile::default());
}

/// Of the loop, or from there, of the piece.
pub fn go_to_start(cx: &mut Cx) {
    let start = cx.document().settings::<Timeline>().repeated().start;
    cx.session.time_s = if cx.session.time_s > start { start } else { 0.0 };
}

fn rows_per_beat(cx: &Cx) -> Option<u32> {
    cx.document().settings::<Timeline>().rows_per_beat.into()
}

/// To the next such part of a beat that way, or without one, the next frame.
fn step(cx: &mut Cx, parts: Option<u32>, way: f64) {
    let (timeline, now) = (cx.document().settings::<Timeline>(), cx.session.time_s);
    let next = |count: f64| (count * way + 1e-3).floor().mul_add(way, way);
    let then = if let Some(parts) = parts.map(f64::from) {
        timeline.seconds_at_beat(next(timeline.beat_at(now) * parts) / parts)
    } else {
        next(now * timeline.fps) / timeline.fps
    };
    cx.session.time_s = then.max(0.0);
}

/// To the nearest of some times that way, if there is one.
fn jump(cx: &mut Cx, times: impl Iterator<Item = f64>, forwards: bool) {
    let (now, way) = (cx.session.time_s, if forwards { 1.0 } else { -1.0 });
    let ahead = times.filter(|time| (time - now) * way > 2.0 * FINEST);
    cx.session.time_s = ahead.min_by(|a, b| (a * way).total_cmp(&(b * way))).unwrap_or(now);
}

pub fn jump_among(cx: &mut Cx, curves: &[&Listed], forwards: bool) {
    let (timeline, now) = (cx.document().settings::<Timeline>(), cx.session.time_s);
    let beside = curves.iter().flat_map(|Listed { curve, .. }| {
        let here = keys::between(curve, &timeline, now - 2.0 * FINEST..=now + 2.0 * FINEST);
        let keys = [here.start.wrapping_sub(1), here.end].map(|index| curve.keys().get(index));
        keys.into_iter().flatten().map(|key| timeline.seconds_of(curve.unit, key.time))
    });
    jump(cx, beside, forwards);
}

/// Among the selection's curves, or if it has none, all.
fn jump_to_key(cx: &mut Cx, forwards: bool) {
    let all = listing::list(cx.document());
    let concerned = listing::concerned(&all, &cx.session.selection);
    let curves: Vec<_> =
        all.iter().filter(|own| concerned.is_empty() || concerned.contains(own.id)).collect();
    jump_among(cx, &curves, forwards);
}

fn jump_to_moment(cx: &mut Cx, forwards: bool) {
    let markers = Marker::in_order(cx.document()).into_iter().map(|own| own.0);
    let cuts = Shot::in_order(cx.document()).into_iter().map(|own| own.0);
    jump(cx, markers.chain(cuts), forwards);
}

pub fn add_marker(cx: &mut Cx) {
    let marker = Marker { time: tidy(cx.session.time_s, FINEST), rows: false };
    cx.edit("Add marker", [Edit::put(cx.document().free_id(Marker::SECTION, "marker"), marker)]);
}

/// The other end goes to that end of the piece if it would be on the wrong side.
fn set_loop_end(cx: &mut Cx, end: usize) {
    let (timeline, now) =
        (cx.document().settings::<Timeline>(), tidy(cx.session.time_s.max(0.0), FINEST));
    let ends = match end {
        0 => [now, if timeline.loop_end > now { timeline.loop_end } else { timeline.duration }],
        _ => [if timeline.loop_start < now { timeline.loop_start } else { 0.0 }, now],
    };
    cx.edit("Set loop range", loop_edits(ends, true));
}

/// With no range yet, it takes two bars from the playhead's.
pub fn toggle_loop(cx: &mut Cx) {
    let timeline = cx.document().settings::<Timeline>();
    let beats = f64::from(timeline.beats_per_bar);
    let bar = (timeline.beat_at(cx.session.time_s) / beats).floor();
    let ends = Some([timeline.loop_start, timeline.loop_end]).filter(|ends| ends[0] < ends[1]);
    let ends = ends.unwrap_or([bar, bar + 2.0].map(|bar| timeline.seconds_at_beat(bar * beats)));
    cx.edit("Loop on or off", loop_edits(ends, !timeline.looping));
}

/// The ends may come in either order.
pub fn loop_edits([a, b]: [f64; 2], looping: bool) -> [Edit; 3] {
    let end = |field: &str, seconds: f64| {
        Edit::set(format!("timeline/{field}"), tidy(seconds, FINEST).clamp(0.0, LATEST_S))
    };
    [end("loop_start", a.min(b)), end("loop_end", a.max(b)), Edit::set("timeline/looping", looping)]
}
