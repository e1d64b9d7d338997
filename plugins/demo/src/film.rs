//! The shots, and every curve. Cuts fall on bars, which last 2.5 s.

use std::f64::consts::TAU;

use limelight_curve::{Curve, Interpolation, Key, Outside};
use limelight_document::Edit;
use limelight_document::sections::{Binding, CurveFile};
use limelight_geometry::{Random, rounded};
use serde_json::json;

use crate::at;
use crate::cast::{DESK_BAY, SWARMS};
use crate::music::{BEATS_PER_BAR, BPM, LENGTH_S};

struct Shot {
    name: &'static str,
    from_s: f64,
    /// The frame of its points.
    bay: u32,
    /// Control points, evenly spaced in time.
    eyes: &'static [[f32; 3]],
    targets: &'static [[f32; 3]],
    fov_deg: f64,
    f_stop: f64,
    /// Seconds into the shot, and metres.
    focus: &'static [(f64, f64)],
}

#[rustfmt::skip]
const SHOTS: [Shot; 8] = [
    Shot { name: "candle", from_s: 0.0, bay: DESK_BAY, eyes: &[[0.52, 1.06, -3.6], [0.3, 1.02, -3.66]], targets: &[[0.2, 0.99, -4.6], [0.17, 0.98, -4.6]],
        fov_deg: 27.0, f_stop: 2.8, focus: &[(0.0, 0.94), (4.0, 0.9), (6.2, 1.18)] },
    Shot { name: "shelves", from_s: 7.5, bay: 2, eyes: &[[-0.15, 1.86, -5.68], [0.55, 1.83, -5.7]], targets: &[[0.55, 1.82, -6.4], [1.2, 1.84, -6.4]],
        fov_deg: 32.0, f_stop: 2.8, focus: &[(0.0, 0.9), (3.5, 0.92), (6.0, 1.1)] },
    Shot { name: "glass", from_s: 15.0, bay: DESK_BAY, eyes: &[[-0.42, 0.93, -5.6], [-0.2, 0.96, -5.58]], targets: &[[-0.25, 1.06, -4.6], [-0.2, 1.15, -4.6]],
        fov_deg: 36.0, f_stop: 2.0, focus: &[(0.0, 0.92), (3.2, 0.88), (5.4, 5.4)] },
    Shot { name: "portrait", from_s: 22.5, bay: 0, eyes: &[[-1.1, 1.7, -2.7], [-0.3, 1.9, -3.2], [0.3, 2.0, -3.7]], targets: &[[0.0, 1.98, -6.4], [0.0, 2.05, -6.4]],
        fov_deg: 36.0, f_stop: 1.4, focus: &[(0.0, 3.85), (10.0, 2.7)] },
    Shot { name: "rising", from_s: 32.5, bay: 0, eyes: &[[-2.6, 0.6, 4.6], [-0.4, 0.7, 5.6], [2.0, 1.0, 4.9]], targets: &[[0.0, 2.2, 0.0], [0.0, 2.4, 0.0]],
        fov_deg: 52.0, f_stop: 1.0, focus: &[(0.0, 5.2)] },
    Shot { name: "orb", from_s: 40.0, bay: 0, eyes: &[[3.3, 2.5, 2.3], [3.9, 2.7, 0.9], [3.9, 3.0, -0.6]], targets: &[[0.0, 2.6, 0.0]],
        fov_deg: 30.0, f_stop: 0.9, focus: &[(0.0, 2.6), (1.2, 2.6), (3.0, 3.85)] },
    Shot { name: "gallery", from_s: 47.5, bay: 5, eyes: &[[-0.9, 5.9, -4.9], [0.7, 6.1, -4.8]], targets: &[[0.0, 2.0, 0.0]],
        fov_deg: 48.0, f_stop: 1.0, focus: &[(0.0, 6.0)] },
    Shot { name: "dome", from_s: 52.5, bay: 0, eyes: &[[-0.9, 1.7, 4.4], [-0.4, 1.2, 5.4], [0.0, 1.0, 5.9]], targets: &[[0.0, 2.9, 0.0], [0.0, 3.5, 0.0], [0.0, 4.0, 0.0]],
        fov_deg: 66.0, f_stop: 1.4, focus: &[(0.0, 4.6), (7.5, 6.0)] },
];

fn keyed<const N: usize>(keys: impl IntoIterator<Item = (f64, [f64; N])>) -> Curve {
    let key = |(time_s, values): (f64, [f64; N])| {
        Key::new(rounded(time_s, 3), &values.map(|own| rounded(own, 3)), Interpolation::Auto)
    };
    Curve::new(N, keys.into_iter().map(key).collect())
}

fn numbers(keys: &[(f64, f64)]) -> Curve {
    keyed(keys.iter().map(|&(time_s, value)| (time_s, [value])))
}

fn spline(mut curve: Curve) -> Curve {
    curve.bspline = true;
    curve
}

fn cycled(mut curve: Curve) -> Curve {
    (curve.before, curve.after) = (Outside::Cycle, Outside::Cycle);
    curve
}

fn drive(name: &str, path: &str, mut curve: Curve) -> [Edit; 2] {
    curve.group = name.split_once('.').map(|own| own.0.into());
    [
        Edit::put(name, CurveFile(curve)),
        Edit::put(name, Binding { path: path.into(), curve: name.into() }),
    ]
}

pub fn edits() -> Vec<Edit> {
    let ends_s = SHOTS.iter().skip(1).map(|own| own.from_s).chain([LENGTH_S]);
    let cameras = SHOTS.iter().zip(ends_s).flat_map(|(shot, until_s)| camera(shot, until_s));
    let settings = [
        (
            "timeline",
            json!({"duration": LENGTH_S, "bpm": BPM, "beats_per_bar": BEATS_PER_BAR, "fps": 30}),
        ),
        ("music/song", json!("sources/waltz.wav")),
        ("midi_files/waltz.mid", json!({"shown": ["Music box", "Bell"]})),
        (
            "note_curves/orb.light",
            json!({"curve": "orb.light", "file": "sources/waltz.mid", "lane": "Bell", "attack": 0.08, "decay": 2.0, "low": 2.5, "high": 13, "velocity": true}),
        ),
        ("bindings/orb.light", json!({"path": "lights/heart/candela", "curve": "orb.light"})),
        (
            "environment",
            json!({"sky": "night", "exposure": 1.2, "ground": false, "fog": 3, "fog_falloff": 6, "fog_color": [0.5, 0.75, 1], "bloom": 0.07, "bloom_radius": 0.6}),
        ),
        ("grade", json!({"contrast": 1.12, "saturation": 1.02, "lift": [0.0, 0.004, 0.012]})),
    ];
    settings
        .map(|(path, value)| Edit::set(path, value))
        .into_iter()
        .chain([Edit::put("orb.light", CurveFile::default())])
        .chain(cameras)
        .chain(motion().concat())
        .collect()
}

fn camera(shot: &Shot, until_s: f64) -> Vec<Edit> {
    let Shot { name, from_s, bay, eyes, targets, fov_deg, f_stop, focus } = *shot;
    let record = json!({"position": at(bay, eyes[0]), "target": at(bay, targets[0]), "fov_deg": fov_deg, "f_stop": f_stop, "focus_distance": focus[0].1});
    let mut edits = vec![
        Edit::set(format!("cameras/{name}"), record),
        Edit::set(format!("shots/{name}"), json!({"camera": name, "time": from_s})),
    ];
    for (field, points) in
        [("position", eyes), ("target", targets)].into_iter().filter(|own| own.1.len() > 1)
    {
        let step_s = (until_s - from_s) / (points.len() - 1) as f64;
        let keys = points
            .iter()
            .enumerate()
            .map(|(index, &point)| (from_s + step_s * index as f64, at(bay, point)));
        edits.extend(drive(
            &format!("{name}.{field}"),
            &format!("cameras/{name}/{field}"),
            spline(keyed(keys)),
        ));
    }
    if focus.len() > 1 {
        let keys = focus.iter().map(|&(time_s, metres)| (from_s + time_s, [metres]));
        edits.extend(drive(
            &format!("{name}.focus"),
            &format!("cameras/{name}/focus_distance"),
            keyed(keys),
        ));
    }
    edits
}

/// About a level, and the same at both ends so that it can repeat.
fn flicker(
    name: &str,
    candela: f64,
    from_s: f64,
    until_s: f64,
) -> impl Iterator<Item = (f64, [f64; 1])> + use<> {
    let (mut random, count) = (Random::named(name), ((until_s - from_s) * 6.0) as u32);
    (0..=count).map(move |step| {
        let level = if step % count == 0 { 1.0 } else { random.between(0.86, 1.12) };
        (from_s + f64::from(step) / 6.0, [candela * level])
    })
}

fn motion() -> Vec<[Edit; 2]> {
    let spin = |from: [f64; 3], rates: [f64; 3]| {
        let mut curve = spline(keyed([
            (0.0, from),
            (LENGTH_S, [0, 1, 2].map(|axis| from[axis] + rates[axis] * LENGTH_S)),
        ]));
        curve.short_way = Some(false);
        curve
    };
    let catching = [(0.8, [0.0])].into_iter().chain(flicker("late", 0.8, 1.8, 22.8));
    let mut all = vec![
        drive("swarm.scale", "metaballs/ink/scale", numbers(&[(30.0, 0.75), (36.0, 1.0)])),
        drive(
            "platform.position",
            "instances/platform/position",
            cycled(keyed(
                [(0.0, 1.64), (5.0, 1.76), (10.0, 1.64)].map(|(time_s, y)| (time_s, [0.0, y, 0.0])),
            )),
        ),
        drive(
            "platform.rotation",
            "instances/platform/rotation_deg",
            spin([0.0; 3], [0.0, -4.0, 0.0]),
        ),
        drive(
            "orb.ring-inner",
            "props/ring-inner/rotation_deg",
            spin([20.0, 0.0, 0.0], [31.0, 12.0, 0.0]),
        ),
        drive(
            "orb.ring-middle",
            "props/ring-middle/rotation_deg",
            spin([62.0, 35.0, 0.0], [0.0, 26.0, 0.0]),
        ),
        drive(
            "orb.ring-outer",
            "props/ring-outer/rotation_deg",
            spin([-28.0, 0.0, 0.0], [0.0, -17.0, 0.0]),
        ),
        drive(
            "portrait.progress",
            "materials/library.glb#portrait/progress",
            spline(numbers(&[(24.2, 0.0), (31.0, 1.0)])),
        ),
        drive("light.late-candle", "lights/late-candle/candela", keyed(catching)),
        drive("light.moon", "lights/moon/candela", numbers(&[(30.0, 110.0), (36.0, 190.0)])),
        drive(
            "light.moonbeam",
            "materials/beam.glb#air/emission",
            numbers(&[(30.0, 0.07), (36.0, 0.115)]),
        ),
    ];
    for (name, candela) in
        [("shaded-candle", 0.6), ("far-candle", 0.7), ("mantel-left", 1.6), ("mantel-right", 1.6)]
    {
        all.push(drive(
            &format!("light.{name}"),
            &format!("lights/{name}/candela"),
            cycled(keyed(flicker(name, candela, 0.0, 4.0))),
        ));
    }
    all.extend((0..SWARMS).map(|number| {
        drive(
            &format!("swarm.target-{number}"),
            &format!("flocks/swarm-{number}/target"),
            laps(number),
        )
    }));
    all
}

/// Round the platform every eight seconds. Each swarm's ring is tilted its own way, so they meet and part.
fn laps(number: u32) -> Curve {
    let ahead = f64::from(number) / f64::from(SWARMS) * TAU;
    cycled(keyed((0..=8).map(f64::from).map(|time_s| {
        let own = time_s / 8.0 * TAU;
        let turn = own + ahead + 0.3 * (own + 2.0 * ahead).sin();
        let height_m = 2.75 + 0.5 * (turn + 0.6).sin() + 0.25 * (own - ahead).cos();
        (time_s, [2.3 * turn.cos(), height_m, -2.3 * turn.sin()])
    })))
}
