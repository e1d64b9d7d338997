//! A MIDI file's lanes, and what can be made from them.

use egui::{Ui, vec2};
use limelight_api::theme::{self, ROW};
use limelight_api::widgets::{self, Properties, Row, body, icon_button, list_row, properties};
use limelight_api::{Cx, counted, icons};
use limelight_document::{Edit, Record};
use limelight_sound::midi::{Lane, Note};

use super::{removal, section};
use crate::curves::{self, Recipe};
use crate::files::Midi;
use crate::model::MidiFile;
use crate::{markers, tempo};

/// A longer list scrolls, and shows half a row to say so.
const ROWS_SHOWN: f32 = 6.5;

#[derive(Default)]
pub struct Lanes {
    /// The id of a file, and the name of the lane in it that was last clicked.
    picked: (String, String),
}

impl Lanes {
    pub fn ui(&mut self, ui: &mut Ui, cx: &mut Cx, midi: &Midi, record: &MidiFile) {
        if !section(ui, &midi.id, |ui| file_buttons(ui, cx, midi, record)) {
            return;
        }
        let score = match midi.score() {
            Ok(score) => score,
            Err(error) => {
                return body(ui, |ui| {
                    _ = ui.colored_label(theme::WARNING, format!("It does not read: {error}."))
                });
            }
        };
        let picked = score.lane(&self.picked.1).filter(|_| self.picked.0 == midi.id);
        let Some(picked) = picked.or(score.lanes.first()) else {
            return body(ui, |ui| widgets::hint(ui, "It has no notes."));
        };
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
            let height = ROWS_SHOWN * ROW;
            let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            area.auto_shrink([false, true]).show_rows(ui, ROW, score.lanes.len(), |ui, rows| {
                for lane in &score.lanes[rows] {
                    if lane_row(ui, cx, midi, record, lane, lane.name == picked.name) {
                        self.picked = (midi.id.clone(), lane.name.clone());
                    }
                }
            });
        });
        body(ui, |ui| widgets::hint(ui, &summary(midi, picked)));
        widgets::toolbar(ui, |ui| lane_buttons(ui, cx, midi, record, &picked.name));
        body(ui, |ui| properties(ui, cx, &[midi.record_path()], Properties::Only(&["on_grid"])));
    }
}

/// Says which lane the buttons act on, as its row may be scrolled out of view.
fn summary(midi: &Midi, lane: &Lane) -> String {
    let widen = |(low, high): (u8, u8), note: &Note| (low.min(note.pitch), high.max(note.pitch));
    let pitches = match lane.notes.iter().fold((u8::MAX, 0), widen) {
        (low, high) if low == high => format!("pitch {low}"),
        (low, high) => format!("pitches {low} to {high}"),
    };
    format!("{}: {pitches}, from {:.2} s", lane.name, midi.seconds(lane.notes[0].start))
}

fn file_buttons(ui: &mut Ui, cx: &mut Cx, midi: &Midi, record: &MidiFile) {
    let label = "Remove this file and its markers. Its curves stay";
    if icon_button(ui, icons::ICON_DELETE, label, false).clicked() {
        let document = cx.document();
        let made = curves::in_use(document)
            .filter(|own| crate::files::source_id(&own.recipe.file) == midi.id);
        let records = made.map(|own| Recipe::path(own.id)).chain([midi.record_path()]);
        let edits =
            records.map(Edit::unset).chain(markers::removals(document, &record.given_markers));
        cx.edit(format!("Remove {}", midi.id), edits.chain(removal(document, &midi.id)));
    }
    let is_in_use = tempo::is_in_use(midi, record);
    let label =
        if is_in_use { "The timeline follows this file's tempo" } else { "Use this file's tempo" };
    if midi.score().is_ok_and(|score| score.tempo.is_some())
        && icon_button(ui, icons::ICON_AV_TIMER, label, is_in_use).clicked()
    {
        cx.perform("Use the MIDI file's tempo", &tempo::FromMidi { file: midi.path() });
    }
}

/// Returns whether it was picked.
fn lane_row(
    ui: &mut Ui,
    cx: &mut Cx,
    midi: &Midi,
    record: &MidiFile,
    lane: &Lane,
    is_picked: bool,
) -> bool {
    let is_shown = record.shown.contains(&lane.name);
    let detail = counted(lane.notes.len(), "note");
    let row =
        Row { label: lane.name.clone(), detail, dimmed: !is_shown, indent: 2, ..Row::default() };
    let response = list_row(ui, &row, is_picked);
    let (icon, verb) = if is_shown {
        (icons::ICON_VISIBILITY, "Hide")
    } else {
        (icons::ICON_VISIBILITY_OFF, "Show")
    };
    let place =
        egui::UiBuilder::new().id_salt(&lane.name).max_rect(response.rect.shrink2(vec2(6.0, 1.0)));
    let (mut eye, label) = (ui.new_child(place), format!("{verb} {} on the timeline", lane.name));
    if !is_shown {
        eye.multiply_opacity(0.45);
    }
    if icon_button(&mut eye, icon, &label, false).clicked() {
        let others = record.shown.iter().filter(|name| **name != lane.name);
        let shown: Vec<_> = others.chain((!is_shown).then_some(&lane.name)).collect();
        cx.edit(label, [Edit::set(midi.record_path() + "/shown", shown)]);
    }
    response.clicked()
}

fn lane_buttons(ui: &mut Ui, cx: &mut Cx, midi: &Midi, record: &MidiFile, lane: &String) {
    let (label, help) = (
        "Make a curve from these notes",
        format!("A curve that rises and falls with each note of {lane}, and follows the file"),
    );
    if widgets::button(ui, icons::ICON_SHOW_CHART, label, &help, false).clicked() {
        let curve = curves::name_for(cx.document(), lane).to_string();
        let recipe = Recipe { curve, file: midi.path(), lane: lane.clone(), ..Recipe::default() };
        if cx.perform("Make a curve from notes", &recipe) {
            cx.session.selection.set([format!("curves/{}", recipe.curve)]);
            super::recipes::bring_into_view(ui.ctx());
        }
    }
    let (remove, help) = (record.marked.contains(lane), format!("A marker on each note of {lane}"));
    if widgets::button(ui, icons::ICON_FLAG, "Mark its notes", &help, remove).clicked() {
        let label = if remove { "Remove markers from notes" } else { "Make markers from notes" };
        cx.perform(label, &markers::FromNotes { file: midi.path(), lane: lane.clone(), remove });
    }
}
