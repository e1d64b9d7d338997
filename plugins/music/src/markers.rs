//! Markers from a MIDI file's own, and from its notes. One that the artist moves, renames or deletes is theirs.

use std::collections::{BTreeMap, HashMap, HashSet};

use limelight_api::{Operation, Snapshot, grouped};
use limelight_document::sections::Marker;
use limelight_document::{Document, Edit, Record};
use limelight_sound::midi::{Lane, MAX_MARKERS, Score, When};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::files::{Midi, lane_asked_for};
use crate::model::{MidiFile, fingerprint};

/// Puts a marker on each note of a MIDI lane. They follow the file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FromNotes {
    /// Its path in sources/. It may be left out if there is only one.
    #[serde(default)]
    pub file: String,
    /// Its name, or a part that no other lane's has.
    pub lane: String,
    /// Takes them away again, but for those that were moved.
    #[serde(default)]
    pub remove: bool,
}

impl Operation for FromNotes {
    const NAME: &'static str = "markers-from-notes";

    fn edits(&self, snapshot: Snapshot) -> Result<Vec<Edit>, String> {
        let (midi, score) = Midi::asked_for(snapshot.document, &self.file)?;
        let lane = lane_asked_for(&score, &self.lane)?;
        if !self.remove && onsets(lane).count() > MAX_MARKERS {
            let (name, most) = (&lane.name, grouped(MAX_MARKERS));
            return Err(format!(
                "{name} would need more than {most} markers; show the lane to snap to it"
            ));
        }
        let mut record: MidiFile = snapshot.document.record(&midi.id).cloned().unwrap_or_default();
        record.marked.retain(|name| *name != lane.name);
        record.marked.extend((!self.remove).then(|| lane.name.clone()));
        Ok(vec![Edit::put(midi.id, record)])
    }
}

/// A chord has one.
fn onsets(lane: &Lane) -> impl Iterator<Item = When> {
    lane.notes.chunk_by(|a, b| a.start == b.start).map(|chord| chord[0].start)
}

/// Each has a name of its own, which stays when others come and go.
fn wanted(score: &Score, marked: &[String]) -> Vec<(String, When)> {
    let own = score
        .markers
        .iter()
        .map(|(when, text)| (if text.is_empty() { "Marker".into() } else { text.clone() }, *when));
    let of_notes = marked.iter().filter_map(|name| score.lane(name)).flat_map(|lane| {
        let beat = |when: When| (when.beats * 1e3).round() / 1e3;
        onsets(lane)
            .take(MAX_MARKERS)
            .map(move |when| (format!("{} {}", lane.name, beat(when)), when))
    });
    let mut uses = HashMap::new();
    let numbered = |(mut name, when): (String, When)| {
        while let count @ 2.. = *uses.entry(name.clone()).and_modify(|n| *n += 1).or_insert(1) {
            name = format!("{name} {count}");
        }
        (name, when)
    };
    own.chain(of_notes).map(numbered).collect()
}

pub fn follow(document: &Document) -> Vec<Edit> {
    let (mut edits, mut added) = (Vec::new(), HashSet::new());
    for (midi, record) in Midi::all(document) {
        let markers_from = fingerprint(&(midi.fingerprint(), &record.marked));
        let is_due = markers_from != record.markers_from;
        let Some(Ok(score)) = is_due.then(|| midi.score()) else { continue };
        let (mut earlier, mut given_markers) = (record.given_markers.clone(), BTreeMap::new());
        for (name, when) in wanted(&score, &record.marked) {
            let time = midi.seconds(when);
            let id = match earlier.remove(&name) {
                Some(given) if is_untouched(document, &given) => given.0,
                Some(given) => {
                    given_markers.insert(name, given);
                    continue;
                }
                None => unused_id(document, &name, &mut added),
            };
            edits.push(Edit::put(&*id, Marker { time, rows: false }));
            given_markers.insert(name, (id, time));
        }
        edits.extend(removals(document, &earlier));
        edits.push(Edit::put(midi.id, MidiFile { given_markers, markers_from, ..record.clone() }));
    }
    edits
}

/// Of those that are as they were given.
pub fn removals(document: &Document, given: &BTreeMap<String, (String, f64)>) -> Vec<Edit> {
    let untouched = given.values().filter(|given| is_untouched(document, given));
    untouched.map(|(id, _)| Edit::unset(Marker::path(id))).collect()
}

fn is_untouched(document: &Document, (id, time): &(String, f64)) -> bool {
    document.record(id) == Some(&Marker { time: *time, rows: false })
}

fn unused_id(document: &Document, name: &str, added: &mut HashSet<String>) -> String {
    let stem = name[..name.floor_char_boundary(180)].replace('/', "-");
    let mut ids = std::iter::once(stem.clone()).chain((2..).map(|n| format!("{stem}-{n}")));
    ids.find(|id| document.record::<Marker>(id).is_none() && added.insert(id.clone()))
        .unwrap_or(stem)
}
