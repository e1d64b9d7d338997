use std::time::{Duration, Instant};

use limelight_api::{Clock, Session};
use limelight_document::sections::Timeline;
use limelight_sync::protocol::{FromDemo, Parser, ToDemo};
use limelight_sync::track::{Blend, TrackKey};

use super::requests::Requests;
use super::transport::Transport;
use super::{origin, parse_origin};

#[test]
fn messages_read_the_same_in_pieces_of_any_size() {
    let bytes = b"hello, synctracker!\x02\0\0\0\x03a:b\0\0\0\0\0\0\0\x01\0\x3f\xc0\0\0\x02\x03\xff\xff\xff\xfe\x04\x01";
    let key = TrackKey { row: 256, value: 1.5, blend: Blend::Smooth };
    for size in 1..=bytes.len() {
        let (mut parser, mut messages) = (Parser::default(), Vec::new());
        for piece in bytes.chunks(size) {
            parser.push(piece);
            messages.extend(std::iter::from_fn(|| parser.next_message().unwrap()));
        }
        use FromDemo::*;
        assert_eq!(
            messages,
            [Greeting, GetTrack("a:b".into()), SetKey(0, key), SetRow(0), Pause(true)]
        );
        assert!(parser.is_at_rest());
    }
}

#[test]
fn only_local_and_listed_pages_are_allowed() {
    let listed = [parse_origin("https://Demo.example/").unwrap()];
    for page in [
        "http://localhost:8000",
        "https://127.0.0.1",
        "http://[::1]:5173",
        "file://",
        "https://demo.example",
    ] {
        assert!(origin::is_allowed(page, &listed), "{page}");
    }
    for page in [
        "null",
        "",
        "http://localhost.example",
        "http://127.0.0.1.example",
        "http://localhost@site.example",
        "http://demo.example",
        "https://demo.example:8443",
    ] {
        assert!(!origin::is_allowed(page, &listed), "{page}");
    }
    assert!(
        ["*", "demo.example", "https://demo.example/page"]
            .iter()
            .all(|text| parse_origin(text).is_err())
    );
}

/// An editor at 16 rows a second with demos 1 and 2, on a clock of its own.
struct Stage {
    transport: Transport,
    session: Session,
    now: Instant,
}

impl Stage {
    fn new() -> Self {
        let now = Instant::now();
        let mut stage = Self { transport: Transport::new(now), session: Session::default(), now };
        [1, 2].into_iter().for_each(|id| stage.transport.join(id, now));
        stage.check(3000, &[], "1 pause, 1 row 0, 2 pause, 2 row 0");
        stage
    }

    /// One frame, that long after the last, in which demos give those rows.
    #[track_caller]
    fn check(&mut self, later_ms: u64, rows: &[(u64, u32)], expected: &str) {
        let (timeline, session) = (Timeline::default(), &mut self.session);
        self.now += Duration::from_millis(later_ms);
        session.clock = Clock::Wall;
        self.transport.begin(session, &timeline, self.now);
        for &(id, row) in rows {
            self.transport.hear_row(id, row, session, &timeline, self.now);
        }
        self.transport.finish(session, &timeline, self.now);
        if session.playing && session.clock == Clock::Wall {
            session.time_s += later_ms as f64 / 1000.0;
        }
        let sent = self.transport.outbox.drain(..).map(|(id, message)| match message {
            ToDemo::SetRow(row) => format!("{id} row {row}"),
            ToDemo::Pause(true) => format!("{id} pause"),
            _ => format!("{id} play"),
        });
        assert_eq!(sent.collect::<Vec<_>>().join(", "), expected);
    }
}

#[test]
fn late_echoes_do_not_pull_a_scrubbed_playhead_back() {
    let mut stage = Stage::new();
    stage.session.time_s = 1.0;
    stage.check(16, &[], "1 row 16, 2 row 16");
    stage.session.time_s = 2.01;
    stage.check(16, &[(1, 16), (2, 15)], "1 row 32, 2 row 32");
    stage.check(16, &[(1, 32), (2, 31)], "");
    assert_eq!(stage.session.time_s, 2.01);
    stage.check(16, &[(2, 16)], "1 row 16");
    stage.check(16, &[(1, 16)], "");
    assert_eq!((stage.session.time_s, stage.session.clock), (1.0, Clock::Wall));
}

#[test]
fn a_playing_demo_is_the_clock_until_it_falls_silent() {
    let mut stage = Stage::new();
    stage.session.playing = true;
    stage.check(16, &[], "1 play, 2 play");
    for row in 1..=20 {
        stage.check(62, &[(1, row), (2, row + 1)], "");
    }
    assert_eq!((stage.session.time_s, stage.session.clock), (1.25, Clock::Demo));
    stage.check(30, &[], "");
    assert!((stage.session.time_s - 1.28).abs() < 1e-9, "it glides between rows");
    stage.check(30, &[(2, 40), (1, 21)], "2 row 21");

    // As at the end of a loop, with a row from before it still on its way.
    stage.session.time_s = 0.5;
    stage.check(16, &[(1, 22)], "1 row 8, 2 row 8");
    stage.check(16, &[(1, 23), (1, 8), (2, 8)], "");
    stage.check(46, &[(1, 9)], "");
    assert_eq!((stage.session.time_s, stage.session.clock), (0.5625, Clock::Demo));
    stage.check(16, &[(1, 200)], "2 row 200");

    stage.check(700, &[], "");
    assert_eq!(stage.session.clock, Clock::Wall);
    stage.check(700, &[], "1 row 211, 2 row 211");
    stage.check(16, &[], "1 row 222, 2 row 222");
    stage.check(16, &[(2, 230)], "1 row 230");
    stage.session.playing = false;
    stage.check(16, &[], "1 pause, 2 pause, 1 row 230");
    // The last clock is only presumed to lead again.
    stage.check(3000, &[], "");
    stage.session.playing = true;
    stage.check(16, &[], "1 play, 2 play");
    assert_eq!(stage.session.clock, Clock::Demo);
    stage.check(16, &[(1, 300)], "2 row 300");
}

#[test]
fn a_demo_is_followed_at_any_tempo() {
    let Stage { mut transport, mut session, now } = Stage::new();
    let timeline = Timeline { tempo_map: [[1e-6, 1e6]].into(), ..Timeline::default() };
    transport.hear_row(1, 8_000_000, &mut session, &timeline, now);
    assert!((session.time_s - 1e-6).abs() < 1e-12);
}

#[test]
fn a_full_step_is_due_at_once() {
    let (mut requests, now) = (Requests::default(), Instant::now());
    for track in 0..255 {
        requests.add(&track.to_string(), None, now);
    }
    assert_eq!(requests.due_at(), Some(now + Duration::from_millis(100)));
    requests.add("last", None, now);
    assert_eq!(requests.due_at(), Some(now));
}
