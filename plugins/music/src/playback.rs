//! Plays the project's song, and makes it the session's clock.

use std::sync::Arc;

use limelight_api::{Clock, Cx};
use limelight_document::sections::Timeline;
use limelight_sound::{Device, Player, Program, Song, Transport};

use crate::model::Music;

/// It holds the sound device only while there is a song.
#[derive(Default)]
pub struct Playback {
    player: Option<Player>,
    /// Why the last try for a device failed.
    pub failure: Option<String>,
    was_playing: bool,
}

impl Playback {
    pub fn update(&mut self, ctx: &egui::Context, cx: &mut Cx) {
        let was_playing = std::mem::replace(&mut self.was_playing, cx.session.playing);
        let Some(song) = cx.snapshot.channel::<Arc<Song>>().cloned() else {
            (self.player, self.failure) = (None, None);
            return;
        };
        if cx.session.playing && !was_playing {
            self.try_again();
        }
        let music = cx.document().settings::<Music>();
        let repeated = cx.document().settings::<Timeline>().repeated();
        let program = Program { song, start_s: music.start, gain: music.gain(), repeated };
        let player = self.player.get_or_insert_with(|| {
            let ctx = ctx.clone();
            Player::open(program.clone(), move || ctx.request_repaint())
        });
        match player.device() {
            Device::Opening => {}
            Device::Ready => self.failure = None,
            Device::Missing(reason) => self.failure = Some(reason),
        }
        let transport = match cx.session.time_s {
            _ if cx.session.clock == Clock::Demo => Transport::Silent,
            time_s if cx.session.playing => Transport::Playing(time_s),
            time_s if music.scrub => Transport::Paused(time_s),
            _ => Transport::Silent,
        };
        if let Some(time_s) = player.follow(program, transport) {
            (cx.session.time_s, cx.session.clock) = (time_s, Clock::Sound);
        }
    }

    /// If there was no device, the next update looks for one.
    pub fn try_again(&mut self) {
        self.player.take_if(|player| matches!(player.device(), Device::Missing(_)));
    }
}
