//! Songs, MIDI files, and what follows them.

use egui::{Key, Modifiers};
use limelight_api::Clock;
use limelight_document::Edit;
use limelight_document::sections::Timeline;
use limelight_world::music::{NoteLanes, Waveform};
use serde_json::{Value, json};

use crate::harness::Window;
use crate::support::*;

/// Half a second, with a tone from 0.2 to 0.3 s.
const SONG: &[u8] = include_bytes!("../../../core/sound/fixtures/tone.mp3");

/// One track, with four ticks a beat. A note is a tick, a length and a velocity.
fn midi(bpm: u32, track: &str, notes: &[(u8, u8, u8)], markers: &[(u8, &str)]) -> Vec<u8> {
    let meta = |kind: u8, data: &[u8]| [&[0xff, kind, data.len() as u8], data].concat();
    let mut events = vec![
        (0, meta(0x03, track.as_bytes())),
        (0, meta(0x51, &(60_000_000 / bpm).to_be_bytes()[1..])),
        (0, meta(0x58, &[3, 2, 24, 8])),
    ];
    events.extend(markers.iter().map(|(tick, name)| (*tick, meta(0x06, name.as_bytes()))));
    for (pitch, &(tick, length, velocity)) in (60..).zip(notes) {
        events.extend([(tick, vec![0x90, pitch, velocity]), (tick + length, vec![0x80, pitch, 0])]);
    }
    events.sort_by_key(|event| event.0);
    let mut last = 0;
    let timed = |(tick, bytes)| [vec![tick - std::mem::replace(&mut last, tick)], bytes].concat();
    let body: Vec<u8> = events.into_iter().flat_map(timed).collect();
    [b"MThd\0\0\0\x06\0\0\0\x01\0\x04MTrk", &(body.len() as u32).to_be_bytes()[..], &body].concat()
}

/// At 60 bpm a tick is a quarter of a second.
fn kicks(bpm: u32, ticks: &[u8]) -> Vec<u8> {
    midi(bpm, "Kick", &ticks.iter().map(|&tick| (tick, 1, 127)).collect::<Vec<_>>(), &[])
}

fn project_with(bytes: Vec<u8>) -> Folder {
    let folder = Folder::project();
    folder.write("tune.mid", bytes);
    folder.run("import p tune.mid");
    folder
}

#[track_caller]
fn assert_curve(folder: &Folder, points: &[(f64, f64)]) {
    let times: String = points.iter().map(|(time, _)| format!(" --at {time}")).collect();
    let values = folder.ask(&format!("sample p curve kick{times}"));
    for (&(time, wanted), value) in points.iter().zip(values.as_array().unwrap()) {
        assert!((value.as_f64().unwrap() - wanted).abs() < 1e-4, "{value} at {time}, not {wanted}");
    }
}

fn edit_keys(folder: &Folder, change: impl FnOnce(&mut Vec<Value>)) {
    let mut keys = folder.ask("get p curves/kick/keys");
    change(keys.as_array_mut().unwrap());
    folder.run(&format!("set p curves/kick/keys {keys}"));
}

#[test]
fn a_song_is_told_by_its_content_and_sets_the_duration_unless_the_artist_has() {
    let folder = project_with(kicks(60, &[4]));
    folder.write("song.dat", SONG);
    assert!(folder.run("import p song.dat").contains("a song of 0:00.5 at 44100 Hz"));
    assert_eq!(folder.ask("get p timeline/duration"), 0.5);
    folder.run("set p timeline/duration 9");
    folder.run("set p music/start 2");
    folder.run("import p song.dat");
    assert_eq!(folder.ask("get p timeline/duration"), 9.0);

    let mut project = folder.open("p");
    let waveform = project.snapshot().channel::<Waveform>().unwrap();
    assert!(waveform.start_s == 2.0 && waveform.peaks.within(0.24..0.26)[1] > 0.4);
    let broken = limelight_document::sections::SourceFile::new(SONG[..3000].into());
    project.apply(&[Edit::put("song.dat", broken)]);
    assert!(project.snapshot().channel::<Waveform>().is_some(), "the last good one stays");
    assert!(project.world.problems[0].message.contains("sources/song.dat: it is cut short"));
    std::fs::remove_file(folder.path("p/sources/song.dat")).unwrap();
    folder.fails("check p", 1, "The song sources/song.dat is missing");
}

#[test]
fn files_that_cannot_be_played_are_refused_and_change_nothing() {
    let folder = project_with(kicks(60, &[4]));
    let before = folder.contents("p");
    for (name, bytes, words) in [
        ("cut.mp3", &SONG[..3000], "cut.mp3: it is cut short"),
        ("tune.xm", b"Extended Module: ", "not WAV, MP3, Ogg Vorbis or FLAC"),
        ("tune.mid", &kicks(60, &[4])[..30], "tune.mid: it is cut short in track 1"),
    ] {
        folder.write(name, bytes);
        folder.fails(&format!("import p {name}"), 1, words);
    }
    folder.fails(r#"do p curve-from-notes {"lane":"snare"}"#, 1, r#"one of "Kick""#);
    folder.fails(r#"do p curve-from-notes {"decay":-1}"#, 1, "from 0 to 60");
    folder.fails(r#"do p curve-from-notes {"lowest_pitch":61}"#, 1, "no note with a pitch");
    assert_eq!(folder.contents("p"), before);
}

#[test]
fn the_tempo_and_markers_follow_the_file_until_the_artist_changes_them() {
    let notes = [(4, 2, 90)];
    let folder = project_with(midi(
        60,
        "Kick",
        &notes,
        &[(4, "A/B"), (8, "Drop"), (12, "Drop"), (16, "Out")],
    ));
    let timeline =
        || ["bpm", "beats_per_bar"].map(|field| folder.ask(&format!("get p timeline/{field}")));
    let markers = || {
        let all = folder.ask("get p markers");
        all.as_object()
            .unwrap()
            .iter()
            .map(|(id, own)| (id.clone(), own["time"].clone()))
            .collect::<Value>()
    };
    assert_eq!(timeline(), [json!(60.0), json!(3)]);
    assert_eq!(markers(), json!({ "A-B": 1.0, "Drop": 2.0, "Drop 2": 3.0, "Out": 4.0 }));

    for edit in [
        "set p markers/Drop/time 2.5",
        "unset p markers/A-B",
        "set p timeline/beats_per_bar 6",
        "set p timeline/offset 0.25",
    ] {
        folder.run(edit);
    }
    folder.write(
        "tune.mid",
        midi(120, "Kick", &notes, &[(4, "A/B"), (8, "Drop"), (12, "Drop"), (20, "End")]),
    );
    folder.run("import p tune.mid");
    assert_eq!(timeline(), [json!(120.0), json!(6)]);
    assert_eq!(markers(), json!({ "Drop": 2.5, "Drop 2": 1.75, "End": 2.75 }));

    folder.run("set p timeline/bpm 100");
    folder.write("p/sources/tune.mid", midi(150, "Kick", &notes, &[]));
    folder.run(r#"do p markers-from-notes {"lane":"kick"}"#);
    assert_eq!(
        (timeline(), markers()),
        ([json!(100.0), json!(6)], json!({ "Drop": 2.5, "Kick 1": 0.65 }))
    );
    folder.run("set p midi_files/tune.mid/on_grid true");
    let project = folder.open("p");
    let note = project.snapshot().channel::<NoteLanes>().unwrap().0[0].notes[0];
    assert_eq!((note.start_s, note.end_s, note.velocity), (0.85, 1.15, 90));
    folder.run("do p tempo-from-midi {}");
    assert_eq!(timeline(), [json!(150.0), json!(3)]);
}

#[test]
fn a_recipe_shapes_its_curve() {
    let folder = project_with(midi(60, "Kick", &[(4, 8, 127), (8, 12, 64)], &[]));
    folder.run(r#"do p curve-from-notes {"decay":2}"#);
    assert_curve(
        &folder,
        &[(0.999, 0.0), (1.0, 1.0), (1.5, 0.75), (2.0, 1.0), (3.0, 0.5), (5.0, 0.0)],
    );
    let shape = r#""attack":0.5,"decay":1,"hold":true,"velocity":true,"low":10,"high":137"#;
    folder.run(&format!(
        r#"set p note_curves/kick {{"curve":"kick","file":"tune.mid","lane":"Kick",{shape}}}"#
    ));
    assert_curve(
        &folder,
        &[(1.25, 73.5), (2.9, 137.0), (3.25, 105.25), (3.75, 74.0), (5.5, 42.0), (7.0, 10.0)],
    );
    folder.run("set p note_curves/kick/early true");
    folder.run("set p note_curves/kick/highest_pitch 60");
    assert_curve(&folder, &[(0.75, 73.5), (1.0, 137.0), (4.5, 10.0)]);
}

#[test]
fn a_curve_follows_its_notes_and_hand_edits_survive() {
    let folder = project_with(kicks(60, &[4, 8, 12, 16, 20]));
    folder.run(r#"do p curve-from-notes {"attack":0.1,"decay":0.2}"#);
    // Each note has three keys.
    edit_keys(&folder, |keys| {
        keys[1]["value"] = 3.into();
        keys[8]["time"] = 3.9.into();
        keys.drain(3..6);
        keys.push(json!({ "time": 30, "value": 7 }));
    });
    folder.run(r#"set p curves/kick/group "beat""#);
    folder.write("p/sources/tune.mid", kicks(60, &[4, 8, 12, 20, 24]));
    let edits = [(1.1, 3.0), (2.1, 0.0), (3.5, 0.5), (30.0, 7.0)];
    assert_curve(&folder, &[&edits[..], &[(4.1, 0.0), (5.1, 1.0), (6.1, 1.0)]].concat());

    // They outlast their notes, and nothing doubles when those come back.
    let count = || folder.ask("get p curves/kick/keys").as_array().unwrap().len();
    folder.run("set p note_curves/kick/lowest_pitch 64");
    assert_curve(&folder, &[&edits[..], &[(1.5, 0.0), (5.1, 0.0)]].concat());
    folder.run("unset p note_curves/kick/lowest_pitch");
    folder.run("set p note_curves/kick/high 2");
    folder.run("set p timeline/offset 0.05");
    assert_curve(&folder, &[(1.15, 3.0), (2.15, 0.0), (3.15, 2.0), (6.15, 2.0), (30.0, 7.0)]);
    assert_eq!((count(), folder.ask("get p curves/kick/group")), (13, json!("beat")));

    folder.run(r#"do p reset-note-curve {"curve":"kick"}"#);
    assert_curve(&folder, &[(1.15, 2.0), (2.15, 2.0), (30.0, 0.0)]);
}

#[test]
fn notes_under_deleted_keys_stay_silent() {
    let folder = project_with(midi(60, "Kick", &[(4, 12, 127), (8, 1, 127), (24, 1, 127)], &[]));
    folder.run(r#"do p curve-from-notes {"hold":true}"#);
    edit_keys(&folder, |keys| keys.retain(|key| key["time"].as_f64() > Some(5.0)));
    folder.run("set p note_curves/kick/high 2");
    assert_curve(&folder, &[(1.1, 0.0), (2.1, 0.0), (6.1, 2.0)]);
}

#[test]
fn a_lost_lane_is_a_problem_and_a_deleted_curve_is_not() {
    let folder = project_with(kicks(60, &[4]));
    folder.run("do p curve-from-notes {}");
    folder.write("tune.mid", midi(60, "Bass", &[(8, 1, 127)], &[]));
    folder.run("import p tune.mid");
    folder.fails("check p", 1, r#"has no lane "Kick""#);
    assert_curve(&folder, &[(1.0, 1.0)]);

    folder.run("unset p curves/kick");
    folder.run(r#"set p note_curves/kick/lane "Bass""#);
    assert_eq!(
        (folder.run("check p").trim(), folder.ask("get p curves")),
        ("No problems.", json!({}))
    );
    // Another curve of that name is left alone.
    folder.write("p/curves/kick.curve", "0 5\n");
    assert_curve(&folder, &[(2.0, 5.0)]);
    assert_eq!(folder.ask("get p note_curves"), json!({}));
}

#[test]
fn the_panel_makes_a_curve_that_follows_the_original_in_one_undo_step() {
    let mut window = Window::open(project_with(kicks(60, &[4])), false);
    assert!(!window.editor().has_unsaved_work());
    window.command("Music");
    window.click("Fold Song");
    window.click("Fold Tempo");
    window.click("Hide Kick on the timeline");
    assert!(window.editor().snapshot().channel::<NoteLanes>().unwrap().0.is_empty());
    window.click("Make a curve from these notes");
    assert_eq!(
        (window.get("curves/kick/keys")[1]["time"].clone(), window.steps()),
        (json!(1.0), 2)
    );

    let first = window.get("curves/kick/keys");
    window.folder.write("tune.mid", kicks(120, &[4, 8]));
    window.settle_until(|window| window.get("timeline/bpm") == 120.0);
    assert_eq!(window.get("curves/kick/keys")[4]["time"], 1.0);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!((window.get("curves/kick/keys"), window.get("timeline/bpm")), (first, json!(60.0)));
}

#[test]
fn a_curve_still_follows_once_it_counts_rows_and_waits_while_it_is_locked() {
    let folder = project_with(kicks(60, &[4, 8]));
    folder.run("do p curve-from-notes {}");
    let mut curve = folder.ask("get p curves/kick");
    for key in curve["keys"].as_array_mut().unwrap() {
        key["time"] = (key["time"].as_f64().unwrap() * 8.0).into();
    }
    (curve["rows"], curve["locked"]) = (true.into(), true.into());
    folder.run(&format!("set p curves/kick {curve}"));
    folder.write("p/sources/tune.mid", kicks(60, &[4, 12]));
    assert_curve(&folder, &[(2.0, 1.0), (3.0, 0.0)]);
    folder.run("set p curves/kick/locked false");
    assert_curve(&folder, &[(1.125, 0.5), (2.0, 0.0), (3.0, 1.0)]);
}

#[test]
fn sound_is_the_clock_or_the_window_says_why_not() {
    let folder = Folder::new();
    folder.write("song.mp3", SONG);
    for command in ["new p", "import p song.mp3", "set p music/muted true"] {
        folder.run(command);
    }
    let mut window = Window::open(folder, false);
    window.press(Modifiers::NONE, Key::Space);
    window.step_until(|window| {
        let session = &window.editor().session;
        (session.clock == Clock::Sound || window.shows("No sound device")) && session.time_s > 0.25
    });
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn real_midi_files_are_timed_as_mido_times_them() {
    // The count of the notes, and the sum of their starts, by mido 1.3.
    for (name, count, sum_s) in
        [("bach_846.mid", 1284, 155_501.609_088), ("tonejs-beat.mid", 390, 7612.9)]
    {
        let folder = project_with(std::fs::read(corpus("midi").join(name)).unwrap());
        let mut project = folder.open("p");
        let lanes =
            (project.snapshot().registry.reference("lane").unwrap().options, "note_curves/any");
        project.set(lanes.1, json!({ "file": "tune.mid" }));
        project.set("midi_files/tune.mid/shown", lanes.0(project.snapshot(), lanes.1));
        let timeline = project.document.settings::<Timeline>();
        let NoteLanes(lanes) = project.snapshot().channel().unwrap();
        let starts: Vec<f64> =
            lanes.iter().flat_map(|lane| &*lane.notes).map(|note| note.start_s).collect();
        assert_eq!(starts.len(), count);
        assert!((starts.iter().sum::<f64>() - sum_s).abs() < count as f64 * 1e-6, "{name}");
        let ticks = starts.iter().map(|&start_s| timeline.beat_at(start_s) * 480.0);
        assert!(ticks.into_iter().all(|tick| (tick - tick.round()).abs() < 0.01), "{name}");
    }
}
