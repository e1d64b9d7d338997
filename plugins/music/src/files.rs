//! Finding the project's songs and MIDI files, and the times of their notes on the timeline.

use std::sync::{Arc, Mutex, PoisonError};

use limelight_api::references::Reference;
use limelight_document::sections::{Source, SourceFile, Timeline};
use limelight_document::{Document, Record};
use limelight_sound::Song;
use limelight_sound::midi::{Lane, MidiError, Score, When};

use crate::curves::Recipe;
use crate::model::{MidiFile, fingerprint};

/// More MIDI files than a project has, with a few earlier versions for undo.
const SCORES_KEPT: usize = 32;
/// A message names no more than this.
const LANES_NAMED: usize = 40;

pub const REFERENCES: [Reference; 3] = [
    Reference {
        kind: "song",
        none: "None",
        options: |snapshot, _| paths(snapshot.document, Song::is_one),
        name_of: |_| None,
    },
    Reference {
        kind: "midi",
        none: "None",
        options: |snapshot, _| paths(snapshot.document, Score::is_one),
        name_of: |_| None,
    },
    Reference {
        kind: "lane",
        none: "None",
        options: |snapshot, path| {
            let id = path.split_once('/').unwrap_or_default().1;
            let recipe = snapshot.document.record::<Recipe>(id);
            let midi = recipe.and_then(|recipe| Midi::at(snapshot.document, &recipe.file));
            let score = midi.and_then(|midi| midi.score().ok());
            score.iter().flat_map(|score| &score.lanes).map(|lane| lane.name.clone()).collect()
        },
        name_of: |_| None,
    },
];

fn paths(document: &Document, is_one: fn(&[u8]) -> bool) -> Vec<String> {
    let files = document.records::<SourceFile>().filter(|(_, file)| is_one(file.bytes()));
    files.map(|(id, _)| Source::file_of(id)).collect()
}

/// Of the source at a path. Scripts may leave out `sources/`.
pub fn source_id(path: &str) -> String {
    Source::id_of(path).unwrap_or_else(|| path.replace('/', ":"))
}

/// Followers run outside any stage and after every edit, so the latest results are kept here, by content.
pub fn score_of(file: &SourceFile) -> Result<Arc<Score>, MidiError> {
    type Kept = Vec<(String, Result<Arc<Score>, MidiError>)>;
    static KEPT: Mutex<Kept> = Mutex::new(Vec::new());
    let kept = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, score)) = kept().iter().find(|(hash, _)| hash == file.hash()) {
        return score.clone();
    }
    let score = Score::read(file.bytes()).map(Arc::new);
    let mut kept = kept();
    kept.insert(0, (file.hash().into(), score.clone()));
    kept.truncate(SCORES_KEPT);
    score
}

/// A MIDI file of the project.
pub struct Midi<'a> {
    pub id: String,
    pub file: &'a SourceFile,
    pub timeline: Timeline,
    on_grid: bool,
}

impl<'a> Midi<'a> {
    pub fn at(document: &'a Document, path: &str) -> Option<Self> {
        let id = source_id(path);
        Some(Self {
            file: document.record(&id)?,
            timeline: document.settings(),
            on_grid: document.record::<MidiFile>(&id).is_some_and(|own| own.on_grid),
            id,
        })
    }

    /// Each that has been imported and is still there.
    pub fn all(document: &'a Document) -> impl Iterator<Item = (Self, &'a MidiFile)> {
        document.records().filter_map(|(id, record)| Some((Self::at(document, id)?, record)))
    }

    /// For an operation, which may leave the path empty if the project has only one.
    pub fn asked_for(document: &'a Document, path: &str) -> Result<(Self, Arc<Score>), String> {
        let all = paths(document, Score::is_one);
        let path = if let ("", [only]) = (path, &all[..]) { only } else { path };
        let midi = Self::at(document, path).ok_or_else(|| match all.len() {
            0 => "the project has no MIDI file; import one".into(),
            _ => format!("`file` must be one of {}", all.join(", ")),
        })?;
        let score = midi.score().map_err(|error| format!("{}: {error}", midi.path()))?;
        Ok((midi, score))
    }

    pub fn path(&self) -> String {
        Source::file_of(&self.id)
    }

    pub fn record_path(&self) -> String {
        MidiFile::path(&self.id)
    }

    pub fn score(&self) -> Result<Arc<Score>, MidiError> {
        score_of(self.file)
    }

    /// On the timeline. It is rounded down to the microsecond, so that a jump there is never late.
    pub fn seconds(&self, when: When) -> f64 {
        let seconds = match self.on_grid {
            true => self.timeline.seconds_at_beat(when.beats),
            false => self.timeline.offset + when.seconds,
        };
        (seconds * 1e6 + 1e-3).floor() / 1e6
    }

    /// It changes when any of its notes might have moved.
    pub fn fingerprint(&self) -> String {
        let Timeline { offset, bpm, tempo_map, .. } = &self.timeline;
        fingerprint(&(self.file, offset, self.on_grid.then_some((bpm, tempo_map))))
    }
}

/// The lane of that name, or else the only one whose name has those words, in any letter case.
pub fn lane_asked_for<'a>(score: &'a Score, words: &str) -> Result<&'a Lane, String> {
    let is_like = |lane: &&Lane| lane.name.to_lowercase().contains(&words.to_lowercase());
    let alike: Vec<_> = score.lanes.iter().filter(is_like).collect();
    let exact = score
        .lane(words)
        .or_else(|| alike.iter().copied().find(|lane| lane.name.eq_ignore_ascii_case(words)));
    exact.or(alike.first().copied().filter(|_| alike.len() == 1)).ok_or_else(|| {
        let names = score.lanes.iter().take(LANES_NAMED).map(|lane| format!("\"{}\"", lane.name));
        match names.collect::<Vec<_>>().join(", ") {
            names if names.is_empty() => "the file has no notes".into(),
            names => format!("`lane` must be one of {names}"),
        }
    })
}
