//! The Music panel, which also owns the player.

mod lanes;
mod recipes;
mod tempo;

use std::sync::Arc;

use egui::Ui;
use limelight_api::widgets::{self, Properties, body, header, icon_button, properties};
use limelight_api::{Action, Clock, Cx, Icon, Panel, icons, theme};
use limelight_document::sections::{Source, SourceFile};
use limelight_document::{Document, Edit, Record};
use limelight_sound::{Song, minutes_and_seconds};

use crate::files::{Midi, source_id};
use crate::model::Music;
use crate::playback::Playback;
use crate::tempo::Taps;
pub use recipes::inspect_curve;

#[derive(Default)]
pub struct MusicPanel {
    playback: Playback,
    taps: Taps,
    lanes: lanes::Lanes,
}

impl Panel for MusicPanel {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx) {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if let Some(reason) = self.playback.failure.clone() {
                body(ui, |ui| self.no_device(ui, &reason));
            }
            let document = cx.document();
            if section(ui, "Song", |ui| song_buttons(ui, cx)) {
                body(ui, |ui| song(ui, cx));
            }
            if section(ui, "Tempo", |_| {}) {
                body(ui, |ui| tempo::ui(ui, cx, &mut self.taps));
            }
            for (midi, record) in Midi::all(document) {
                ui.push_id(&midi.id, |ui| self.lanes.ui(ui, cx, &midi, record));
            }
            if Midi::all(document).next().is_none() && section(ui, "Notes", |_| {}) {
                let words = "A MIDI file gives the tempo, markers, and notes to snap to and make curves from.";
                body(ui, |ui| invite(ui, cx, words, "Import MIDI…"));
            }
            recipes::ui(ui, cx);
        });
    }

    fn update(&mut self, ctx: &egui::Context, cx: &mut Cx) {
        self.playback.update(ctx, cx);
    }

    fn status(&self) -> Option<(Icon, String)> {
        self.playback.failure.as_ref().map(|_| (icons::ICON_VOLUME_OFF, "No sound device".into()))
    }
}

impl MusicPanel {
    fn no_device(&mut self, ui: &mut Ui, reason: &str) {
        ui.colored_label(theme::WARNING, format!("Playback is silent: {reason}."));
        let help = "Look for a sound device. Starting playback does so too";
        if widgets::button(ui, icons::ICON_REFRESH, "Try again", help, false).clicked() {
            self.playback.try_again();
            ui.ctx().request_repaint();
        }
    }
}

/// A header that folds what is under it. Returns whether that is to be shown.
fn section(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) -> bool {
    let id = ui.scope_id().with(("folded", title));
    let is_folded = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    header(ui, title, |ui| {
        let (icon, verb) = if is_folded {
            (icons::ICON_EXPAND_MORE, "Unfold")
        } else {
            (icons::ICON_EXPAND_LESS, "Fold")
        };
        if icon_button(ui, icon, &format!("{verb} {title}"), false).clicked() {
            ui.data_mut(|data| _ = data.insert_temp(id, !is_folded));
        }
        buttons(ui);
    });
    !is_folded
}

fn invite(ui: &mut Ui, cx: &mut Cx, words: &str, label: &str) {
    widgets::hint(ui, words);
    let help = "Or drop it on the window. It reloads whenever it is exported again";
    if widgets::button(ui, icons::ICON_FOLDER_OPEN, label, help, false).clicked() {
        cx.actions.push(Action::Import(None));
    }
}

/// The edit that takes a file out of the project, if it was imported.
fn removal(document: &Document, id: &str) -> Option<Edit> {
    document.record::<Source>(id).map(|_| Edit::unset(Source::path(id)))
}

fn song_buttons(ui: &mut Ui, cx: &mut Cx) {
    let music = cx.document().settings::<Music>();
    if music.song.is_empty() {
        return;
    }
    if icon_button(ui, icons::ICON_DELETE, "Remove the song from the project", false).clicked() {
        let file = removal(cx.document(), &source_id(&music.song));
        cx.edit("Remove the song", file.into_iter().chain([Edit::unset("music/song")]));
    }
    if icon_button(ui, icons::ICON_FOLDER_OPEN, "Import another song or MIDI file…", false)
        .clicked()
    {
        cx.actions.push(Action::Import(None));
    }
    let (icon, label) = match music.muted {
        true => (icons::ICON_VOLUME_OFF, "Unmute the song"),
        false => (icons::ICON_VOLUME_UP, "Mute the song"),
    };
    if icon_button(ui, icon, label, music.muted).clicked() {
        cx.edit(label, [Edit::set("music/muted", !music.muted)]);
    }
    if let Some(song) = cx.snapshot.channel::<Arc<Song>>() {
        ui.weak(minutes_and_seconds(song.length_s()));
    }
}

fn song(ui: &mut Ui, cx: &mut Cx) {
    let (document, paths) = (cx.document(), [Music::SECTION.to_owned()]);
    if document.settings::<Music>().song.is_empty() {
        if document.records::<SourceFile>().any(|(_, file)| Song::is_one(file.bytes())) {
            properties(ui, cx, &paths, Properties::Only(&["song"]));
        }
        let words =
            "A WAV, MP3, Ogg or FLAC file plays with the timeline, and shows behind the curves.";
        return invite(ui, cx, words, "Import a song…");
    }
    properties(ui, cx, &paths, Properties::Only(&["song", "start", "volume", "scrub"]));
    if cx.session.clock == Clock::Demo {
        widgets::hint(ui, "The connected demo plays the music, so the editor is silent.");
    }
}
