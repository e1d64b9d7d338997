//! The XML of Rocket's editors, and the `.track` files of its players. No document is known here.

pub mod read_xml;
pub mod track_file;
pub mod write_xml;

use std::collections::{BTreeMap, BTreeSet};

use crate::track::TrackKey;

/// What an editor's file holds. What is None, the file does not say.
#[derive(Debug, Default, PartialEq)]
pub struct SyncFile {
    pub tracks: Vec<SyncTrack>,
    pub start_row: u32,
    pub end_row: Option<u32>,
    pub bpm: Option<f64>,
    pub rows_per_beat: Option<u32>,
    pub music_file: Option<String>,
    /// By row. Only files that Limelight wrote have names for them.
    pub bookmarks: BTreeMap<u32, Option<String>>,
    pub loop_marks: BTreeSet<u32>,
    pub folded_groups: Vec<String>,
}

#[derive(Debug, Default, PartialEq)]
pub struct SyncTrack {
    pub name: String,
    pub keys: Vec<TrackKey>,
    pub color: Option<[u8; 3]>,
    pub folded: bool,
    pub muted: bool,
}
