//! Adding metaballs, balls and flocks.

use std::f64::consts::TAU;

use glam::DVec3;
use limelight_api::{Action, Command, Cx};
use limelight_curve::{Curve, Handle, Handles, Interpolation, Key, Outside};
use limelight_document::sections::CurveFile;
use limelight_document::{Edit, Record, animate};
use limelight_geometry::{millimetres, rounded};

use crate::model::{Ball, Flock, Metaballs};
use crate::panel;

/// A new flock's target goes once round a circle of this radius in that time.
const LAP_M: f64 = 3.0;
const LAP_S: f64 = 8.0;

pub const ADD_METABALLS: Command = Command::adding("Add metaballs", |cx| {
    let (id, center) =
        (cx.document().free_id(Metaballs::SECTION, Metaballs::SECTION), cx.ahead(1.0));
    let mut document = cx.document().clone();
    let mut edits = vec![Edit::put(id.clone(), Metaballs::default())];
    for offset in [[-0.5, 0.0, 0.0], [0.5, 0.0, 0.0], [0.0, 0.85, 0.0]] {
        let position = millimetres(center + DVec3::from(offset)).into();
        edits.push(Edit::put(
            document.free_id(Ball::SECTION, "ball"),
            Ball { metaballs: id.to_string(), position, ..Ball::default() },
        ));
        document = document.apply(edits.last()).unwrap_or(document);
    }
    cx.edit("Add metaballs", edits);
    show(cx, Metaballs::path(&id));
});

pub const ADD_BALL: Command = Command::adding("Add ball", |cx| {
    let ((metaballs, mut edits), id) =
        (current_metaballs(cx), cx.document().free_id(Ball::SECTION, "ball"));
    edits.push(Edit::put(
        id.clone(),
        Ball { metaballs, position: cx.ahead(0.5).into(), ..Ball::default() },
    ));
    cx.edit("Add ball", edits);
    show(cx, Ball::path(&id));
});

pub const ADD_FLOCK: Command = Command::adding("Add flock", |cx| {
    let ((metaballs, mut edits), id) =
        (current_metaballs(cx), cx.document().free_id(Flock::SECTION, "flock"));
    let (center, path) = (cx.ahead(2.0), format!("{}/target", Flock::path(&id)));
    let flock = Flock {
        metaballs,
        position: center.into(),
        target: center.into(),
        head_start: 2.0,
        ..Flock::default()
    };
    edits.push(Edit::put(id.clone(), flock));
    edits.extend(lap(cx, &path, &format!("{id}.target"), center));
    cx.edit("Add flock", edits);
    show(cx, Flock::path(&id));
});

pub const COMMANDS: [Command; 3] = [ADD_METABALLS, ADD_BALL, ADD_FLOCK];

/// A curve that repeats, and its binding.
fn lap(cx: &Cx, path: &str, name: &str, center: DVec3) -> [Edit; 2] {
    let key = |step: u8| {
        let (sin, cos) = (f64::from(step) * TAU / 8.0).sin_cos();
        // Automatic slopes are flat at the ends, where the target would stop on every lap.
        let tangent = DVec3::new(-sin, 0.2 * (cos * cos - sin * sin), -cos) * LAP_M * TAU;
        let [incoming, outgoing] = [-1.0 / 24.0, 1.0 / 24.0].map(|share| Handle {
            time: rounded(share * LAP_S, 4),
            values: millimetres(tangent * share).extend(0.0).into(),
        });
        let handles = Handles { incoming, outgoing, broken: false };
        let place = millimetres(center + DVec3::new(cos, 0.2 * sin * cos, -sin) * LAP_M);
        Key::new(
            f64::from(step) * LAP_S / 8.0,
            &place.to_array(),
            Interpolation::Bezier(handles.into()),
        )
    };
    let mut curve = Curve::new(3, (0..=8).map(key).collect());
    (curve.before, curve.after) = (Outside::Cycle, Outside::Cycle);
    let id = cx.document().free_id(CurveFile::SECTION, name);
    [animate::bind(cx.document(), path, &id), Edit::put(id, CurveFile(curve))]
}

fn show(cx: &mut Cx, path: String) {
    cx.session.selection.set([path]);
    cx.actions.push(Action::Reveal(panel::TITLE));
}

/// The selection's, or else the first, with the edit that adds them if there are none.
fn current_metaballs(cx: &Cx) -> (String, Vec<Edit>) {
    let named = cx.session.selection.active().and_then(|path| match path.split_once('/')? {
        (Metaballs::SECTION, id) => Some(id),
        (Ball::SECTION, id) => Some(cx.document().record::<Ball>(id)?.metaballs.as_str()),
        _ => None,
    });
    match Metaballs::named(cx.document(), named.unwrap_or_default()) {
        Some((id, _)) => (id.to_string(), Vec::new()),
        None => {
            (Metaballs::SECTION.into(), vec![Edit::put(Metaballs::SECTION, Metaballs::default())])
        }
    }
}
