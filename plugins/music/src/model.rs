use std::collections::BTreeMap;

use limelight_document::sections::SourceFile;
use limelight_document::{Document, Layout, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The song, and how it is played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Music {
    /// A WAV, MP3, Ogg Vorbis or FLAC file in sources/.
    #[schemars(extend("refers" = "song"))]
    pub song: String,
    /// When on the timeline the song begins. Below 0, its beginning is cut.
    #[schemars(extend("unit" = "s", "soft_max" = 0.3))]
    pub start: f64,
    /// At 100 the song is as loud as its file.
    #[schemars(range(min = 0, max = 100), extend("unit" = "%"))]
    pub volume: f64,
    /// Nothing is heard, and the waveform stays.
    pub muted: bool,
    /// Moving the playhead while paused plays a moment of the song.
    #[schemars(title = "Scrub")]
    pub scrub: bool,
    /// The duration that an import last gave the timeline. Any other is the artist's.
    #[schemars(extend("hidden" = true))]
    pub given_duration: Option<f64>,
}

impl Default for Music {
    fn default() -> Self {
        Self {
            song: String::new(),
            start: 0.0,
            volume: 100.0,
            muted: false,
            scrub: true,
            given_duration: None,
        }
    }
}

impl Music {
    pub fn gain(&self) -> f32 {
        // Squared, so that the slider's steps sound about even.
        if self.muted { 0.0 } else { (self.volume / 100.0).powi(2) as f32 }
    }

    pub fn file<'a>(&self, document: &'a Document) -> Option<&'a SourceFile> {
        document.record(&crate::files::source_id(&self.song))
    }
}

impl Record for Music {
    const SECTION: &'static str = "music";
    const LAYOUT: Layout = Layout::Single;
}

/// How a MIDI file is used. Its id is that of its source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MidiFile {
    /// The lanes that the timeline shows and snaps to.
    pub shown: Vec<String>,
    /// The lanes that have a marker on each note.
    pub marked: Vec<String>,
    /// Its notes keep their beats at the timeline's tempo, rather than their seconds at the file's own.
    #[schemars(title = "On the grid")]
    pub on_grid: bool,
    /// What it last said of the tempo, if the timeline's is taken from it.
    #[schemars(extend("hidden" = true))]
    pub given_tempo: Option<GivenTempo>,
    /// The id and the time that each of its markers was given, by the event or note that it stands for.
    #[schemars(extend("hidden" = true))]
    pub given_markers: BTreeMap<String, (String, f64)>,
    /// A hash of all that those were made from.
    #[schemars(extend("hidden" = true))]
    pub markers_from: String,
}

impl Record for MidiFile {
    const SECTION: &'static str = "midi_files";
}

/// Where the timeline has something else, the artist has changed it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GivenTempo {
    /// The hash of the file.
    pub from: String,
    /// A hash of the tempo and its map.
    pub tempo: String,
    pub beats_per_bar: u32,
}

/// Short enough to keep in a record.
pub fn fingerprint(value: &impl Serialize) -> String {
    format!("{:016x}", limelight_derive::key_of(value) as u64)
}
