//! One playhead for the editor and every demo.
//!
//! Paused, whoever moves it moves the others. Playing, the first demo to send rows leads, and the
//! others are sent a row only where they are not keeping time, since a row makes a demo seek its music.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use limelight_api::{Clock, Session};
use limelight_document::sections::Timeline;
use limelight_sync::protocol::ToDemo;
use limelight_sync::track::MAX_ROW;

/// How long a row that was sent may take to come back.
const ECHO: Duration = Duration::from_secs(2);
/// How long a demo may take to answer, or be between rows, on top of two rows' own time.
const GRACE: Duration = Duration::from_millis(500);
/// A demo this near the playhead is keeping time. It is also the least jump that is a seek.
const DRIFT_S: f64 = 0.25;

#[derive(Default)]
struct Demo {
    /// Rows that it was sent, and may yet send back.
    sent: VecDeque<(u32, Instant)>,
    /// The last row that it gave.
    said: Option<(u32, Instant)>,
}

pub struct Transport {
    demos: BTreeMap<u64, Demo>,
    /// What to send to whom.
    pub outbox: Vec<(u64, ToDemo)>,
    /// The last demo to move the playhead. It leads from the first frame of playing, so that our own
    /// sound does not start while it answers.
    leader: Option<u64>,
    is_playing: bool,
    row: u32,
    /// The playhead as it was left, and when.
    left: (f64, Instant),
    /// Where the leader was last known to be, and when.
    anchor: (f64, Instant),
    /// When playing last began or jumped.
    started_at: Instant,
}

fn row_at(timeline: &Timeline, seconds: f64) -> u32 {
    (timeline.row_at(seconds) as u32).min(MAX_ROW)
}

/// The length of one row.
fn row_s(timeline: &Timeline, row: u32) -> f64 {
    timeline.seconds_at_row(f64::from(row) + 1.0) - timeline.seconds_at_row(row.into())
}

/// [`DRIFT_S`] in rows. A tempo map can make a row as short as it likes.
fn drift_rows(timeline: &Timeline, row: u32) -> u32 {
    ((DRIFT_S / row_s(timeline, row)) as u32).min(MAX_ROW)
}

impl Transport {
    pub fn new(now: Instant) -> Self {
        Self {
            demos: BTreeMap::new(),
            outbox: Vec::new(),
            leader: None,
            is_playing: false,
            row: 0,
            left: (0.0, now),
            anchor: (0.0, now),
            started_at: now,
        }
    }

    /// The demo that is the clock.
    pub fn clock(&self) -> Option<u64> {
        self.leader.filter(|_| self.is_playing)
    }

    pub fn join(&mut self, id: u64, now: Instant) {
        self.demos.insert(id, Demo::default());
        self.outbox.push((id, ToDemo::Pause(!self.is_playing)));
        self.send_row(now, |own, _| own == id);
        self.started_at = now;
    }

    pub fn leave(&mut self, id: u64) {
        self.demos.remove(&id);
        self.leader.take_if(|leader| *leader == id);
    }

    /// Passes on what the artist, or a loop's end, did to the playhead since [`Self::finish`].
    pub fn begin(&mut self, session: &Session, timeline: &Timeline, now: Instant) {
        let (moved_s, row) = (session.time_s - self.left.0, row_at(timeline, session.time_s));
        let runs_here = self.is_playing && self.leader.is_none();
        let most_s = (now - self.left.1).as_secs_f64() + DRIFT_S;
        let has_jumped = if runs_here {
            // The sound's clock may start a little behind.
            !(-row_s(timeline, row)..=most_s).contains(&moved_s)
        } else {
            row != self.row
        };
        if has_jumped || moved_s != 0.0 && !runs_here {
            self.anchor = (session.time_s, now);
        }
        if has_jumped {
            (self.row, self.started_at) = (row, now);
            self.send_row(now, |_, _| true);
        } else if runs_here && session.playing {
            self.advance(row, timeline, now);
        }
        self.set_playing(session.playing, None, session, timeline, now);
    }

    pub fn hear_pause(
        &mut self,
        id: u64,
        is_paused: bool,
        session: &mut Session,
        timeline: &Timeline,
        now: Instant,
    ) {
        session.playing = !is_paused;
        self.set_playing(!is_paused, Some(id), session, timeline, now);
    }

    pub fn hear_row(
        &mut self,
        id: u64,
        row: u32,
        session: &mut Session,
        timeline: &Timeline,
        now: Instant,
    ) {
        let Some(demo) = self.demos.get_mut(&id) else { return };
        demo.sent.retain(|(_, at)| now - *at < ECHO);
        let before = demo.said.replace((row, now));
        // A row that went through a demo's own clock may come back one less.
        let echoed = |less: u32| {
            demo.sent
                .iter()
                .position(|(sent, at)| *sent == row + less && (less == 0 || now - *at < GRACE))
        };
        if let Some(index) = echoed(0).or_else(|| echoed(1)) {
            demo.sent.drain(..=index);
            return;
        }
        // It may have sent this before it heard of a jump.
        let just_sent = demo.sent.back().filter(|(_, at)| now - *at < GRACE);
        let reach = drift_rows(timeline, row) + 2;
        let follows = |earlier: u32| (earlier..=earlier.saturating_add(reach)).contains(&row);
        let runs_on =
            before.is_some_and(|(before, at)| now - at < GRACE && before != row && follows(before));
        if runs_on && self.is_playing && just_sent.is_some_and(|(sent, _)| !follows(*sent)) {
            return;
        }
        demo.sent.clear();
        let rival = self.clock().filter(|&leader| leader != id);
        let last_word = rival.and_then(|rival| self.demos.get(&rival)?.said);
        if last_word.is_some_and(|(_, at)| now - at < self.grace(timeline)) {
            return;
        }
        self.leader = Some(id);
        let is_elsewhere = row != self.row;
        if is_elsewhere || self.is_playing {
            session.time_s = timeline.seconds_at_row(row.into());
            self.anchor = (session.time_s, now);
        }
        if self.is_playing && follows(self.row) {
            self.advance(row, timeline, now);
        } else if is_elsewhere {
            self.row = row;
            self.send_row(now, |own, _| own != id);
        }
    }

    /// Sets the playhead from the leader, if there is one and it has not fallen silent.
    pub fn finish(&mut self, session: &mut Session, timeline: &Timeline, now: Instant) {
        if self.is_playing && now - self.anchor.1 > self.grace(timeline) {
            self.leader = None;
        }
        if self.clock().is_some() {
            // Rows are whole, so between them the playhead glides, as far as the next.
            let last_s = timeline.seconds_at_row(f64::from(self.row) + 0.999);
            session.time_s = (self.anchor.0 + (now - self.anchor.1).as_secs_f64())
                .min(last_s.max(self.anchor.0));
            session.clock = Clock::Demo;
        }
        self.left = (session.time_s, now);
    }

    fn grace(&self, timeline: &Timeline) -> Duration {
        GRACE + Duration::try_from_secs_f64(2.0 * row_s(timeline, self.row)).unwrap_or_default()
    }

    fn set_playing(
        &mut self,
        is_playing: bool,
        by: Option<u64>,
        session: &Session,
        timeline: &Timeline,
        now: Instant,
    ) {
        if self.is_playing == is_playing {
            return;
        }
        let others = self.demos.keys().filter(|&&id| Some(id) != by);
        self.outbox.extend(others.map(|&id| (id, ToDemo::Pause(!is_playing))));
        (self.is_playing, self.anchor, self.started_at) = (is_playing, (session.time_s, now), now);
        if !is_playing {
            // All stop on one row, however they have drifted.
            self.row = row_at(timeline, session.time_s);
            let leader = self.leader;
            self.send_row(now, |id, _| Some(id) != leader && Some(id) != by);
        }
    }

    /// Moves on in the course of playing.
    fn advance(&mut self, row: u32, timeline: &Timeline, now: Instant) {
        if std::mem::replace(&mut self.row, row) == row {
            return;
        }
        let (grace, leader) = (self.grace(timeline), self.leader);
        let is_early = now - self.started_at < grace;
        let reach = drift_rows(timeline, row) + 1;
        self.send_row(now, |id, demo| {
            let said = demo.said.filter(|(_, at)| now - *at < grace);
            let is_seeking = demo
                .sent
                .back()
                .is_some_and(|(sent, at)| now - *at < grace && sent.abs_diff(row) <= reach);
            let keeps_time =
                said.map_or(is_early, |(own, _)| own.abs_diff(row) <= reach || is_seeking);
            Some(id) != leader && !keeps_time
        });
    }

    fn send_row(&mut self, now: Instant, is_for: impl Fn(u64, &Demo) -> bool) {
        for (&id, demo) in self.demos.iter_mut().filter(|(id, demo)| is_for(**id, demo)) {
            demo.sent.retain(|(_, at)| now - *at < ECHO);
            demo.sent.push_back((self.row, now));
            self.outbox.push((id, ToDemo::SetRow(self.row)));
        }
    }
}
