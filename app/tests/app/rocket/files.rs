use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;

use crate::support::*;

type Keys = Vec<(u32, f32, u8)>;

const EDITOR_XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<bookmark row="64" /><loopmark row="14" /><loopmark row="28" /><loopmark row="99" /><group name="cam:" />
<tracks rows="10000" startRow="2" endRow="700" rowsPerBeat="4" beatsPerMin="105" musicFilename="a &amp; b.ogg">
  <track name="zoom" folded="1" muteKeyCount="2" color="ff0080c0">
    <key row="8" value="-3e-7" interpolation="3" /><key row="0" value="0.100000" interpolation="2" />
  </track>
  <track name="cam:pos.x"><key row="3" value="16777216" interpolation="1" /></track>
  <track name="empty &lt;one&gt;" />
</tracks>"#;

fn track_bytes(keys: &[(u32, f32, u8)], count_bytes: usize) -> Vec<u8> {
    let count = (keys.len() as u64).to_le_bytes();
    let body =
        keys.iter().map(|key| [&key.0.to_le_bytes()[..], &key.1.to_le_bytes(), &[key.2]].concat());
    count[..count_bytes].iter().copied().chain(body.flatten()).collect()
}

fn keys_in(bytes: &[u8]) -> Keys {
    let word = |key: &[u8], at: usize| key[at..at + 4].try_into().unwrap();
    assert_eq!(bytes.len(), 4 + 9 * u32::from_le_bytes(word(bytes, 0)) as usize);
    let key =
        |key: &[u8]| (u32::from_le_bytes(word(key, 0)), f32::from_le_bytes(word(key, 4)), key[8]);
    bytes[4..].chunks(9).map(key).collect()
}

/// The exported tracks, by path without the base and the suffix.
fn tracks(folder: &Folder, out: &str) -> BTreeMap<String, Keys> {
    let files = folder.contents(&format!("{out}/rocket")).into_iter();
    let track = |(path, bytes): (PathBuf, Vec<u8>)| {
        let path = path.to_str()?.replace('\\', "/");
        Some((path.strip_prefix("sync_")?.strip_suffix(".track")?.to_owned(), keys_in(&bytes)))
    };
    files.filter_map(track).collect()
}

/// Exports `p` to `out`, and checks that its XML gives a new project that exports the same.
#[track_caller]
fn check_round_trip(folder: &Folder) {
    for command in [
        "export p rocket --out out",
        "new q",
        "import q out/rocket/sync.rocket",
        "export q rocket --out again",
    ] {
        folder.run(command);
    }
    assert!(folder.contents("out/rocket") == folder.contents("again/rocket"));
}

#[test]
fn an_editors_file_comes_across_and_goes_back_out() {
    let folder = Folder::project();
    folder.write("no-suffix", EDITOR_XML);
    assert!(
        folder.run("import p no-suffix").contains("3 tracks, 3 keys, 1 bookmark, 3 loop marks")
    );
    assert_eq!(
        folder.read("p/curves/zoom.curve"),
        "time rows\nmuted\ncolor c08000\norder 1\n0       0.1  smooth\n8       -0.0000003  ramp\n"
    );
    let timeline = folder.ask("get p timeline");
    let times = ["bpm", "rows_per_beat", "duration", "loop_start", "loop_end"]
        .map(|name| timeline[name].as_f64().unwrap());
    assert_eq!(times, [105.0, 4.0, 100.0, 2.0, 4.0]);
    assert_eq!(folder.ask("get p markers"), json!({ "row-64": { "time": 64.0, "rows": true } }));
    let before = folder.contents("p/curves");
    assert!(folder.run("import p no-suffix").contains("replaced: 3 curves"));
    assert!(folder.contents("p/curves") == before);

    folder.run(r#"set p markers/drop {"time":10}"#);
    check_round_trip(&folder);
    let expected = [
        ("cam-3Apos.x", vec![(3, 16777216.0, 1)]),
        ("empty-20-3Cone-3E", vec![]),
        ("zoom", vec![(0, 0.1, 2), (8, -3e-7, 3)]),
    ];
    assert_eq!(tracks(&folder, "out"), expected.map(|(name, keys)| (name.to_owned(), keys)).into());
    let xml = folder.read("out/rocket/sync.rocket");
    let parts = [
        r#"<tracks rows="700" startRow="2" endRow="700" rowsPerBeat="4" beatsPerMin="105" musicFilename="a &amp; b.ogg">"#,
        r#"<track name="zoom" folded="1" muteKeyCount="2" muteValue="0.1" color="ff0080c0">"#,
        "cam:pos.x",
        r#"<bookmark row="64"/>"#,
        r#"<bookmark row="70" name="drop"/>"#,
        r#"<loopmark row="14"/>"#,
        r#"<loopmark row="99"/>"#,
        r#"<group name="cam:"/>"#,
    ];
    assert!(parts.map(|part| xml.find(part).expect(part)).is_sorted());
}

#[test]
fn a_folder_of_tracks_from_any_player_imports() {
    let (folder, keys) = (
        Folder::with_curves(&[("held", "locked|0 1"), ("fade", "0 1")]),
        [(0, 0.5, 1), (300, f32::MAX, 0)],
    );
    folder.write("in/sync_cam-3Apos_x.track", track_bytes(&keys, 4));
    folder.write("in/_old.TRACK", track_bytes(&keys, 8));
    folder.write("in/my_demo_fade.track", track_bytes(&keys, 4));
    folder.write("in/sync_none.track", track_bytes(&[], 8));
    folder.write("in/sync_held.track", track_bytes(&keys, 4));
    folder.write("in/py#size.track", [0, 0, 0, 1, 0, 0, 0, 7, 0x40, 0, 0, 0, 2]);
    let report = folder.run("import p in");
    assert!(
        report.contains("`fade`, of 2 keys, replacing") && report.contains("skipped: `held`"),
        "{report}"
    );
    check_round_trip(&folder);
    let mut expected =
        BTreeMap::from(["cam-3Apos_x", "old", "fade"].map(|name| (name, keys.to_vec())));
    expected.extend([
        ("none", vec![]),
        ("held", vec![(0, 1.0, 1)]),
        ("py-3Asize", vec![(7, 2.0, 2)]),
    ]);
    assert!(
        tracks(&folder, "out")
            .iter()
            .map(|(name, keys)| (name.as_str(), keys.clone()))
            .eq(expected)
    );
}

#[test]
fn broken_files_are_refused_with_their_place_and_cause() {
    let folder = Folder::project();
    let many: String = (0..4097).map(|index| format!("<track name='{index}'/>")).collect();
    for (xml, words) in [
        (EDITOR_XML.replace("16777216", "1e39"), "line 7: the value at row 3 is not a finite"),
        (EDITOR_XML.replace(r#"row="3""#, r#"row="-3""#), "line 7: row -3 is not from 0"),
        (EDITOR_XML.replace(r#"row="3""#, r#"row="3.5""#), "line 7: `row` is `3.5`"),
        (EDITOR_XML.replace(r#"interpolation="1""#, r#"interpolation="4""#), "has type 4"),
        (EDITOR_XML.replace("zoom", "cam:pos.x"), "line 7: a second track is named"),
        (EDITOR_XML.replace("zoom", &"z".repeat(256)), "line 4: a track's name has 1 to 255"),
        (EDITOR_XML.replace("</tracks>", ""), "cut off"),
        (EDITOR_XML[..400].to_owned(), "cut off"),
        (format!("<tracks>{many}</tracks>"), "limit is 4,096 tracks"),
        (String::new(), "not a Rocket file"),
    ] {
        folder.write("bad.rocket", xml);
        folder.fails("import p bad.rocket", 1, words);
    }
    folder.write("sync_a.track", &track_bytes(&[(0, 1.0, 0), (1, 1.0, 0)], 4)[..13]);
    folder.fails("import p sync_a.track", 1, "sync_a.track: its 13 bytes do not match");
    assert_eq!(folder.ask("get p curves"), json!({}));
}

#[test]
fn no_name_leaves_its_folder_or_collides_with_another() {
    let (long, longer) = ("é".repeat(100), "é".repeat(101));
    let names = [
        "Foo",
        "foo",
        "FOO",
        "a:b",
        "a-b",
        "/../../x",
        "..",
        "fx/glow",
        "a/nul",
        "Foo.track/x",
        "c:\\x",
        "a.~",
        &long,
        &longer,
    ];
    let track =
        |(index, name)| format!("<track name='{name}'><key row='0' value='{index}'/></track>");
    let folder = Folder::project();
    folder.write(
        "in.xml",
        format!("<sync>{}</sync>", names.iter().enumerate().map(track).collect::<String>()),
    );
    folder.run("import p in.xml");
    check_round_trip(&folder);
    let written = tracks(&folder, "out");
    let folded: std::collections::BTreeSet<_> =
        written.keys().map(|path| path.to_lowercase()).collect();
    assert_eq!(
        [folded.len(), folder.contents("p/curves").len(), folder.contents("out").len() - 2],
        [names.len(); 3]
    );
    for (path, index) in
        [("Foo", 0.0), ("-66oo", 1.0), ("-2F..-2F..-2Fx", 5.0), ("fx/glow", 7.0), ("a-2Fnul", 8.0)]
    {
        assert_eq!(written[path][0].1, index);
    }
    assert!(folder.run("check p").contains("`foo` exports as sync_-66oo.track"));
}

#[test]
fn exports_fit_to_the_tolerance_drop_stale_tracks_and_refuse_broken_curves() {
    let folder =
        Folder::with_curves(&[("arc", "interpolation bspline|0 0 1|1 2 1|2 0 1"), ("gone", "0 1")]);
    folder.run("set p rocket/tolerance 0.02");
    folder.run("export p --out out");
    // The arc is 2t - t², so a chord of n rows misses it by (n / 32)² and may be 4 rows long.
    let arc = &tracks(&folder, "out")["arc.x"];
    assert!((5..=9).contains(&arc.len()), "{arc:?}");
    assert!(
        arc.iter().all(|key| (key.1 - (1.0 - (key.0 as f32 / 16.0 - 1.0).powi(2))).abs() < 1e-6)
    );

    folder.write("out/rocket/sync_theirs.track", [0; 4]);
    folder.write("p/curves/gone.curve", "0 1 wobbly");
    folder.fails("export p rocket --out out", 1, "gone.curve, line 1");
    std::fs::remove_file(folder.path("p/curves/gone.curve")).unwrap();
    folder.run("export p rocket --out out");
    assert_eq!(Vec::from_iter(tracks(&folder, "out").into_keys()), ["arc.x", "arc.y", "theirs"]);
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn real_projects_import_and_give_the_tracks_that_their_demo_shipped_with() {
    let corpus = corpus("rocket");
    let exported = |name: &str| {
        let folder = Folder::project();
        assert!(
            folder.command("import p").arg(corpus.join(name)).output().unwrap().status.success()
        );
        check_round_trip(&folder);
        tracks(&folder, "out")
    };
    for name in [
        "cgull.xml",
        "pyrocket-example.xml",
        "rocket-example_bass.rocket",
        "jsrocket-cube.rocket",
        "cookiedough-directors-cut.rocket",
    ] {
        let (text, tracks) = (std::fs::read_to_string(corpus.join(name)).unwrap(), exported(name));
        let counts = [tracks.len(), tracks.values().map(Vec::len).sum()];
        assert_eq!(counts, ["<track ", "<key "].map(|tag| text.matches(tag).count()), "{name}");
    }
    let (from_xml, from_tracks) =
        (exported("cookiedough-directors-cut.rocket"), exported("cookiedough-tracks"));
    assert_eq!(from_tracks.len(), 128);
    for (name, keys) in from_tracks {
        let shipped = keys_in(
            &std::fs::read(corpus.join(format!("cookiedough-tracks/_{name}.track"))).unwrap(),
        );
        assert_eq!(keys, shipped);
        assert_eq!(from_xml[&name].len(), shipped.len(), "{name}");
        for (own, theirs) in from_xml[&name].iter().zip(shipped) {
            assert!(
                (own.0, own.2) == (theirs.0, theirs.2) && (own.1 - theirs.1).abs() <= 1e-4,
                "{name}"
            );
        }
    }
}
