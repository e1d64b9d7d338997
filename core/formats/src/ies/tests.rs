use super::*;

/// Planes of three values: straight down, at 45° and level.
fn file(arounds: &str, planes: &str) -> String {
    let count = arounds.split(' ').count();
    format!(
        "IESNA:LM-63-2002\n[TEST] a=b\nTILT=NONE\n1 -1 2.0 3 {count} 1 2 0 0 0\n1.0 1.0 50\n0 45 90\n{arounds}\n{planes}\n"
    )
}

fn candela(text: &str, around_deg: f32, up_deg: f32) -> f32 {
    let own = read(text.as_bytes()).unwrap().distribution;
    (own.share(around_deg, up_deg) * own.peak).round()
}

#[test]
fn an_even_half_sphere_gives_two_pi_lumens_a_candela() {
    let lumens = read(file("0", "50 50 50").as_bytes()).unwrap().lumens();
    // The table's next step, past the horizon, is dark, which adds half a degree.
    assert!((lumens / (200.0 * std::f32::consts::PI) - 1.0).abs() < 0.01, "{lumens}");
}

#[test]
fn every_symmetry_is_unfolded_and_turned_to_the_street() {
    let (street, side, house) = ("10 40 0", "10 30 0", "10 5 0");
    for text in [
        file("0 90 180", &[street, side, house].join("\n")),
        file("0 90 180", &[house, side, street].join("\n")),
        file("90 180 270", &[street, side, house].join("\n")),
        file("0 90 180 270 360", &[side, house, side, street, side].join("\n")),
        file("0 90 180 270", &[side, street, side, house].join("\n")),
    ] {
        assert_eq!(
            [0.0, 45.0, 90.0, 180.0, 270.0].map(|around| candela(&text, around, 45.0)),
            [80.0, 70.0, 60.0, 10.0, 60.0]
        );
    }
    let long = file("0 90", "10 40 0\n10 5 0");
    assert_eq!(
        [0.0, 90.0, 180.0, 270.0].map(|around| candela(&long, around, 45.0)),
        [10.0, 80.0, 10.0, 80.0]
    );
    let to_the_left = file("0 90 180 270", "10 90 0\n10 30 0\n10 5 0\n10 20 0");
    assert_eq!(candela(&to_the_left, 90.0, 45.0), 60.0);
}

#[test]
fn other_spellings_read_the_same() {
    let clean = file("0", "50.5 40.5 0");
    for text in [
        clean.replace('\n', "\r"),
        clean.replace(' ', ", "),
        clean.replace(' ', ","),
        clean.replace('.', ","),
        clean.replace('.', ",").replace(' ', ";"),
        clean.replace("TILT=NONE", "tilt = Include\n1 2\n0 90\n1 0.9"),
        format!("\u{feff}{clean}END\n\u{1a}"),
    ] {
        assert_eq!(
            read(text.as_bytes()).unwrap().distribution,
            read(clean.as_bytes()).unwrap().distribution,
            "{text}"
        );
    }
}

#[test]
fn mistakes_name_their_line() {
    for (text, line, cause) in [
        (file("0", "50 50"), Some(8), "cut off"),
        (file("0", "50 50 50 50"), Some(8), "more values"),
        (file("0", "50 x 50"), Some(8), "`x` is not"),
        (file("90 0", "1 1 1 1 1 1"), Some(7), "must rise"),
        (file("0", "1 1 1").replace("3 1 1", "3 1 2"), Some(5), "type A or B"),
        (file("0", "1 1 1").replace("2.0 3", "2.0 9e9"), Some(5), "no count"),
        (file("0", "0 0 0"), None, "no light"),
        ("hello".into(), None, "not an IES"),
    ] {
        let error = read(text.as_bytes()).err().unwrap();
        assert!(error.line == line && error.cause.contains(cause), "{text}: {error:?}");
    }
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn corpus_luminaires_integrate_to_their_known_flux() {
    let folder =
        std::path::PathBuf::from(std::env::var_os("LIMELIGHT_CORPUS").unwrap()).join("ies");
    for (name, lumens) in [("aec_italo1.ies", 10_579.0), ("roadway_60w_4000k.ies", 9_155.0)] {
        let luminaire = read(&std::fs::read(folder.join(name)).unwrap()).unwrap();
        assert!((luminaire.lumens() / lumens - 1.0).abs() < 0.01, "{name}: {}", luminaire.lumens());
        let [ahead, along, behind] = [(0.0, 30.0), (75.0, 60.0), (180.0, 30.0)]
            .map(|(around, up)| luminaire.distribution.share(around, up));
        assert!(along > ahead.min(0.5) && ahead > behind, "{name}: {ahead} {along} {behind}");
    }
}
