use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

fn curve(text: &str) -> Curve {
    Curve::parse(text.as_bytes()).unwrap()
}

#[track_caller]
fn check(text: &str, expected: &[(f64, f64)]) {
    for &(time, value) in expected {
        let found = curve(text).sample(time)[0];
        assert!((curve(text).value(time) - found).abs() < 1e-12);
        assert!((found - value).abs() < 1e-9, "at {time}: {found}, expected {value}");
    }
}

#[test]
fn each_interpolation_follows_its_formula() {
    check("", &[(3.0, 0.0)]);
    check("0 2\n4 10", &[(-1.0, 2.0), (1.0, 4.0), (9.0, 10.0)]);
    check("0 2 step\n4 10", &[(3.99, 2.0), (4.0, 10.0)]);
    check("0 0 smooth\n4 32", &[(1.0, 5.0)]);
    check("0 0 ramp\n4 32", &[(1.0, 2.0)]);
    check("interpolation ramp\n0 0\n4 32", &[(1.0, 2.0)]);
    check("0 0\n1 1\n1 5\n2 6", &[(0.5, 0.5), (1.0, 5.0)]);
    // Handles at a third of the span make time linear, so this is the cubic 27 (t / 3)^3.
    check("0 0 bezier 0 0 1 0\n3 27 bezier -1 -27 0 0", &[(1.0, 1.0), (2.0, 8.0)]);
}

#[test]
fn bsplines_match_closed_forms() {
    check("interpolation bspline\n0 0\n2 4", &[(0.5, 1.0)]);
    // Three points are a quadratic Bézier: time is 2u + 2u², value 8u(1 - u).
    check("interpolation bspline\n0 0\n1 4\n4 0", &[(1.5, 2.0), (0.625, 1.5)]);
    // At an inner knot a uniform cubic weighs three points 1 : 4 : 1.
    check("interpolation bspline\n0 0\n1 0\n2 0\n3 0\n4 6\n5 0\n6 0\n7 0\n8 0", &[(4.0, 4.0)]);
}

#[test]
fn outside_its_keys_a_curve_holds_extends_cycles_or_turns_back() {
    check("outside extend\n1 2\n3 6\n4 5", &[(0.0, 0.0), (6.0, 3.0)]);
    check("after extend\n0 0 ramp\n2 4", &[(-1.0, 0.0), (3.0, 8.0)]);
    check("after extend\n0 0 auto\n2 4 auto", &[(3.0, 6.0)]);
    check("extend\nbspline\n0 0\n1 4\n4 0", &[(-1.0, -4.0), (7.0, -4.0)]);
    check("Outside: Cycle\n1 0\n3 8", &[(3.0, 8.0), (3.5, 2.0), (0.5, 6.0), (101.5, 2.0)]);
    check("before hold\nafter ping-pong\n1 0\n3 8", &[(0.0, 0.0), (3.5, 6.0), (5.5, 2.0)]);
    check("outside cycle\n1 3\n1 5", &[(0.0, 3.0), (2.0, 5.0)]);
}

#[test]
fn angles_turn_the_short_way_unless_they_spin() {
    check("angles short\n0 350\n2 10", &[(0.5, 355.0), (1.5, 365.0), (2.0, 10.0)]);
    check("angles short\n0 -170 auto\n2 170", &[(1.0, -180.0)]);
    check("angles short\nbspline\n0 350\n2 10", &[(0.5, 355.0)]);
    check("angles short\n0 0\n2 720", &[(0.5, 180.0)]);
    check("angles exact\n0 350\n2 10", &[(1.0, 180.0)]);
}

#[test]
fn even_speed_covers_equal_distances_in_equal_times() {
    // Sides of 3 and 4, in the wrong times and with easing.
    let path = curve("speed even\n0 0 0 smooth\n6 3 0 ramp\n7 3 4");
    for (time, place) in
        [(1.0, [1.0, 0.0]), (3.0, [3.0, 0.0]), (5.5, [3.0, 2.5]), (7.0, [3.0, 4.0])]
    {
        let [x, y, ..] = path.sample(time);
        assert!((x - place[0]).hypot(y - place[1]) < 1e-4, "at {time}: {x}, {y}");
    }
}

#[test]
fn each_channel_can_have_its_own_handles() {
    let text = "0       0  0  bezier  0  0  0  1  0  1  broken\n3       27  3  bezier  -1  -27  -1  0  0  0\n";
    let [cube, line, ..] = curve(text).sample(2.0);
    assert!((cube - 8.0).abs() < 1e-9 && (line - 2.0).abs() < 1e-9);
    assert_eq!(curve(text).rewrite(b""), text);
}

fn largest_gap(a: &Curve, b: &Curve) -> f64 {
    let times = (0..=1000).map(|step| f64::from(step) / 100.0 + 1e-4);
    times.map(|time| (a.value(time) - b.value(time)).abs()).fold(0.0, f64::max)
}

#[test]
fn conversions_keep_the_shape() {
    let mixed = curve("0 1 ramp\n2 7 auto\n3 9 linear\n6 3 smooth\n9 5");
    let spline = curve("bspline\n0 1\n2 7\n3 9\n6 3\n7 4\n9 5");
    for original in [&mixed, &spline, &curve("bspline\n0 0\n1 4\n4 0")] {
        let bezier = original.to_bezier();
        assert!(!bezier.bspline && bezier.keys().iter().all(|key| key.handles().is_some()));
        assert!(largest_gap(original, &bezier) < 1e-4);
    }
    for (from, to) in [(&mixed, mixed.to_bspline()), (&spline, spline.through_keys())] {
        assert_ne!(from.bspline, to.bspline);
        assert!(
            from.keys().iter().all(|key| (from.value(key.time) - to.value(key.time)).abs() < 1e-4)
        );
    }
}

#[test]
fn rotations_keep_their_way_round_through_edits() {
    let turn = curve("angles short\n0 350\n1 10\n2 30\n3 50");
    for converted in [turn.to_bezier(), turn.to_bspline(), turn.to_bspline().to_bezier()] {
        assert!((converted.value(0.5) - 360.0).abs() < 2.0, "{}", converted.to_text());
    }
    let round = curve("angles short\n0 0\n1 90\n2 180\n3 270");
    assert_eq!(round.simplified(0.01, |_| true).value(1.5), 135.0);
    let mut spline = curve("angles short\nbspline\n0 350\n1 350\n2 10\n3 10");
    spline.key(1.5, &[5.0]);
    assert!((spline.value(1.5).rem_euclid(360.0) - 5.0).abs() < 1e-4);
}

#[test]
fn drafts_are_the_original_spliced_whether_or_not_earlier_ones_are_held() {
    let original = curve("0 0\n1 1\n2 2\n3 3\n4 4");
    let (mut drafts, mut held) = (Drafts::of(original.clone()), Vec::new());
    for step in 0..30 {
        let (index, time) = (step % 5, if step % 7 == 0 { 9.0 } else { (step % 5) as f64 });
        let keys = vec![Key::new(time, &[step as f64], Interpolation::Step)];
        let pair = (
            drafts.spliced(index..index + 1, keys.clone()),
            original.spliced(index..index + 1, keys),
        );
        assert_eq!(pair.0.value(2.5), pair.1.value(2.5));
        held.extend((step % 4 == 0).then_some(pair));
    }
    assert!(held.iter().all(|(draft, expected)| draft == expected));
}

#[test]
fn simplifying_keeps_corners_jumps_and_the_tolerance() {
    let sharp = curve("0 0\n1 1\n2 2\n3 1\n4 0\n4 5\n5 5\n6 5");
    assert_eq!(sharp.simplified(1e-9, |_| true), curve("0 0\n2 2\n4 0\n4 5\n6 5"));
    assert_eq!(sharp.simplified(1e-9, |index| index != 1).keys().len(), 6);
    for kind in Interpolation::PLAIN {
        let key = |step| {
            Key::new(f64::from(step) / 50.0, &[(f64::from(step) / 50.0).sin()], kind.clone())
        };
        let dense = Curve::new(1, (0..=500).map(key).collect());
        let sparse = dense.simplified(0.05, |_| true);
        assert!(largest_gap(&dense, &sparse) <= 0.051 && sparse.keys().len() < 300, "{kind:?}");
    }
}

#[test]
fn simplifying_noise_keeps_the_tolerance_where_keys_bend_their_neighbours() {
    let key = |step: u32| {
        let (time, noise) = (f64::from(step) / 30.0, f64::from(step.pow(2) * 7919 % 101) / 1000.0);
        Key::new(time, &[time.sin() + noise], Interpolation::Auto)
    };
    for bspline in [false, true] {
        let dense = Curve { bspline, ..Curve::new(1, (0..=300).map(key).collect()) };
        let sparse = dense.simplified(0.05, |_| true);
        assert!(largest_gap(&dense, &sparse) <= 0.052 && sparse.keys().len() < 250, "{bspline}");
    }
}

#[test]
fn keying_a_bspline_hits_the_value() {
    let mut spline = curve("interpolation bspline\n0 1\n2 7\n6 3\n9 3");
    for time in [2.0, 4.5, 12.0] {
        spline.key(time, &[-5.0]);
        assert!((spline.sample(time)[0] + 5.0).abs() < 1e-6);
    }
}

#[test]
fn typed_forms_read_as_the_clean_file() {
    let clean = "0.5 4.5\n2.5 -7.25 smooth\n";
    for typed in [
        "0.5\t4.5\r\n\r\n2.5\t-7.25\tSMOOTH\r\n",
        "0.5 4.5\r2.5 -7.25 smooth",
        "\u{feff}0.5,4.5\n2.5,-7.25,smooth",
        "0.5f, 4.5F, // near\n2.5f, -7.25f, Smooth # far",
        "Time;Value;Kind\n0,5;4,5;\n;;\n2,5;-7,25;smooth",
        "Focus pull 2\ntime value\n2,5 \u{2212}7,25 smooth\n0,5\u{a0}4,5",
        "\"0,5\",\"4,5\"\n\"2,5\",\"-7,25\",\"smooth\"",
    ] {
        assert_eq!(curve(typed), curve(clean), "{typed:?}");
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Curve::parse(&utf16).unwrap(), curve(clean));
    assert_eq!(curve("Colour #FF8000\n0 1"), curve("color ff8000\n0 1"));
    assert_eq!(curve("Speed over time\ncolor value\n0 1"), curve("0 1"));
    assert_eq!(curve("name \"fx#glow\" # a folder").name.as_deref(), Some("fx#glow"));
    assert_eq!(curve("NAME cam:pos.x\nTime Rows").name.as_deref(), Some("cam:pos.x"));
}

#[test]
fn mistakes_name_their_line_and_cause() {
    for (text, line, cause) in [
        ("0 1\n2 x", 2, "`x` is not a number"),
        ("O.5 1\n2 3", 1, "`O.5` is not a number"),
        ("0 1\n2", 2, "one to four values"),
        ("0 1\n2 3 4", 2, "the first has 1"),
        ("0 1 smoth", 1, "`smoth`"),
        ("0 1\n#REF!,2", 2, "spreadsheet"),
        ("0 nan", 1, "not a number"),
        ("after cylce\n0 1", 1, "hold, extend"),
        ("outsde cycle\n0 1", 1, "did you mean"),
        ("0 1 bezier 1 2", 1, "four numbers"),
        ("interpolaton bspline\n0 1", 1, "did you mean"),
        ("0.5 1\n2 1,250", 2, "ambiguous"),
        ("0 1\n<<<<<<< ours", 2, "conflict"),
        ("\u{feff}#\0a\0\n0 1", 1, "binary data"),
        ("shopping list", 1, "expected a time"),
    ] {
        let error = Curve::parse(text.as_bytes()).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn an_edit_keeps_comments_and_other_lines() {
    let before = "# Focus\n0.0f;1\n\n2.0   3  // rack\n4,5 5\n";
    let mut edited = curve(before);
    edited.key(2.0, &[9.0]);
    edited.key(6.0, &[1.0]);
    edited.bspline = true;
    assert_eq!(
        edited.rewrite(before.as_bytes()),
        "# Focus\ninterpolation bspline\n0.0f;1\n\n2       9  // rack\n4,5 5\n6       1\n"
    );
}

#[test]
fn an_order_that_could_not_be_read_is_not_written() {
    let mut edited = curve("0 1\n");
    edited.order = Some(f64::INFINITY);
    assert_eq!(curve(&edited.to_text()), curve("0 1"));
}

fn any_curve() -> impl Strategy<Value = Curve> {
    let key = (0..12, -3..3, 0..5usize);
    (
        prop::collection::vec(key, 0..8),
        1..3usize,
        any::<[bool; 4]>(),
        0..16usize,
        prop::option::of("[a#/\" ;\\\\\n:é]{0,4}"),
    )
        .prop_map(|(keys, channels, flags, outside, name)| {
            let key = |(time, value, kind): (i32, i32, usize)| {
                let values = vec![f64::from(value) / 3.0; channels];
                Key::new(f64::from(time) / 2.0, &values, Interpolation::PLAIN[kind].clone())
            };
            let mut curve = Curve::new(channels, keys.into_iter().map(key).collect());
            [curve.bspline, curve.muted, curve.even_speed] = [flags[0], flags[1], flags[2]];
            (curve.before, curve.after) = (Outside::ALL[outside % 4], Outside::ALL[outside / 4]);
            (curve.color, curve.name) = (flags[3].then_some([0, 0xe5, 9]), name);
            curve
        })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn rewriting_any_file_gives_the_new_curve(old in any_curve(), new in any_curve()) {
        let text = new.rewrite(format!("# kept\n{}", old.to_text()).as_bytes());
        prop_assert!(text.starts_with("# kept\n"));
        prop_assert_eq!(curve(&text), new);
    }

    #[test]
    fn the_table_agrees_with_sampling(curve in any_curve(), crowd in 0..40) {
        let extra = (0..crowd).map(|n| Key::new(2.0 + f64::from(n) / 1000.0, &[n.into()], Interpolation::Ramp));
        let curve = curve.with_keys(curve.channels(), curve.keys().iter().cloned().chain(extra).collect());
        for time in curve.keys().iter().flat_map(|key| [key.time.next_down(), key.time, key.time + 3e-4, key.time + 0.2]) {
            prop_assert!((curve.value(time) - curve.sample(time)[0]).abs() < 1e-9);
        }
    }

    #[test]
    fn auto_never_overshoots(values in prop::collection::vec((0.01..5.0, -9.0..9.0), 2..8), t in 0.0..1.0) {
        let mut time = 0.0;
        let keys = values.iter().map(|&(gap, value)| { time += gap; Key::new(time, &[value], Interpolation::Auto) });
        let curve = Curve::new(1, keys.collect());
        for pair in curve.keys().windows(2) {
            let value = curve.sample(pair[0].time + t * (pair[1].time - pair[0].time))[0];
            prop_assert!((value - pair[0].values[0]) * (value - pair[1].values[0]) <= 1e-9);
        }
    }

    #[test]
    fn no_text_panics(text in "(name|\"|time|[0-9.,; #é=İK\n-]|bezier){0,30}") {
        if let Ok(parsed) = Curve::parse(text.as_bytes()) {
            prop_assert!(parsed.sample(1.0)[0].is_finite());
        }
    }
}
