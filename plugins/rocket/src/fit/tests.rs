use limelight_curve::Curve;
use limelight_document::sections::Timeline;
use limelight_sync::track::Blend::{self, Linear, Ramp, Smooth, Step};
use limelight_sync::track::TrackKey;

use super::{Fitter, MAX_FITTED_ROW};

/// At 16 rows a second, for 320 rows.
fn fitter(tolerance: f64) -> Fitter {
    Fitter { timeline: Timeline::default(), tolerance }
}

fn curve(text: &str) -> Curve {
    Curve::parse(text.replace('|', "\n").as_bytes()).unwrap()
}

#[track_caller]
fn check(text: &str, expected: &[(u32, f32, Blend)]) {
    let keys = fitter(0.001).fit(&curve(text), 0).keys;
    assert_eq!(Vec::from_iter(keys.iter().map(|key| (key.row, key.value, key.blend))), expected);
}

fn played(keys: &[TrackKey]) -> Curve {
    assert!(keys.is_sorted_by(|a, b| a.row < b.row));
    Curve::new(1, keys.iter().map(|key| key.to_key()).collect())
}

#[test]
fn what_rocket_can_say_goes_out_as_it_is() {
    check("time rows", &[]);
    check(
        "time rows|0 0.1 smooth|9 0.1 ramp|2000000000 3",
        &[(0, 0.1, Smooth), (9, 0.1, Ramp), (2_000_000_000, 3.0, Linear)],
    );
    check("0.5 1|2 5 auto", &[(8, 1.0, Linear), (32, 5.0, Step)]);
    check("-3.01 7 auto", &[(0, 7.0, Step)]);
    // Between two keys, `auto` is flat at both, as `smooth` is.
    check("time rows|4 0 auto|100 9 auto", &[(4, 0.0, Smooth), (100, 9.0, Step)]);
    check("time rows|-10 0|10 2", &[(0, 1.0, Linear), (10, 2.0, Step)]);
    check(
        "time rows|after extend|0 0|10 1",
        &[(0, 0.0, Linear), (10, 1.0, Linear), (320, 32.0, Step)],
    );
    check(
        "time rows|after pingpong|0 0 smooth|160 1",
        &[(0, 0.0, Smooth), (160, 1.0, Smooth), (320, 0.0, Step)],
    );
    check(
        "time rows|angles short|0 350|8 10|16 730",
        &[(0, 350.0, Linear), (8, 370.0, Linear), (16, 1090.0, Linear)],
    );
}

#[test]
fn jumps_stay_jumps() {
    check(
        "time rows|0 1 step|4.3 2 step|8.9 5 step",
        &[(0, 1.0, Step), (5, 2.0, Step), (9, 5.0, Step)],
    );
    check(
        "time rows|0 0|8 8|8 0|12 4",
        &[(0, 0.0, Linear), (7, 7.0, Step), (8, 0.0, Linear), (12, 4.0, Step)],
    );
    check("time rows|8 1|8 2", &[(7, 1.0, Step), (8, 2.0, Step)]);
    check("0 0 step|1.000001 1 auto|2 0", &[(0, 0.0, Step), (16, 1.0, Smooth), (32, 0.0, Step)]);
}

#[test]
fn splines_stay_within_the_tolerance_on_few_keys() {
    let slowing = Timeline {
        tempo_map: [[4.0, 8.0], [6.0, 11.0]].into(),
        offset: 0.3,
        ..Timeline::default()
    };
    for text in [
        "interpolation bspline|0 4.5|5.1 7.25|11 3|19 3",
        "interpolation auto|0.03 0 1|6.21 2 5|12.4 3 -1|19.9 0 0",
        "speed even|interpolation auto|0 0 0|2 1 0|19 1 3",
        "outside cycle|interpolation smooth|1 0|4.01 1|7.02 0",
        "time rows|0 0 bezier -9 0 90 2|300 1 bezier -120 0.5 9 0",
    ] {
        let curve = curve(text);
        for timeline in [Timeline::default(), slowing.clone()] {
            let channel = curve.channels() - 1;
            let counts = [0.1, 0.01, 0.001].map(|tolerance| {
                let fitter = Fitter { timeline: timeline.clone(), tolerance };
                let keys = fitter.fit(&curve, channel).keys;
                let track = played(&keys);
                for row in
                    (0..=timeline.row_at(20.0) as u32 * 10).map(|tenth| f64::from(tenth) / 10.0)
                {
                    let time = timeline.time_in(curve.unit, timeline.seconds_at_row(row));
                    let miss = (track.value(row) - curve.sample(time)[channel]).abs();
                    let [before, after] = [row.floor(), row.ceil()]
                        .map(|row| keys.iter().any(|key| f64::from(key.row) == row));
                    // With a key on the rows at both sides, nothing more can be done between them.
                    let is_as_near_as_can_be = before && after && row.fract() != 0.0;
                    let allowed = if row.fract() == 0.0 { 1.001 } else { 1.2 } * tolerance;
                    assert!(miss <= allowed || is_as_near_as_can_be, "{text}: {miss} at {row}");
                }
                keys.len()
            });
            assert!(counts.is_sorted() && counts[0] < 25 && counts[1] < 70, "{text}: {counts:?}");
        }
    }
}

#[test]
fn fitting_ends_at_its_limit() {
    let fitted = fitter(0.1).fit(&curve("time rows|999990.5 0|1e15 1"), 0);
    assert!(fitted.is_cut_short && fitted.keys.last().unwrap().row == MAX_FITTED_ROW);
    assert!(fitter(0.1).fit(&curve("outside cycle|0 0|1e-9 1"), 0).keys.len() <= 321);
}
