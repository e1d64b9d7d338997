//! `rocket/sync.rocket` for editors, and a `.track` file for each track for players.

use std::io;
use std::path::Path;

use limelight_api::export::{Exporter, Files};
use limelight_api::{Problem, Severity, World, grouped};
use limelight_derive::Pass;
use limelight_document::sections::{CurveFile, Marker, Moment, Timeline};
use limelight_document::storage::read_file;
use limelight_document::{Document, Id};
use limelight_sync::files::{SyncFile, SyncTrack, read_xml, track_file, write_xml};
use limelight_sync::track::MAX_ROW;

use crate::catalog::{Catalog, Player};
use crate::fit::{Fitter, MAX_FITTED_ROW};
use crate::model::RocketSettings;

const XML_FILE: &str = "rocket/sync.rocket";

pub const EXPORTER: Exporter = Exporter {
    name: "rocket",
    summary: "The curves as Rocket XML and .track files",
    plays_curves: true,
    earlier: earlier_files,
    draws: |_| false,
    has_content: |snapshot| snapshot.document.records::<CurveFile>().next().is_some(),
    has_tile: |_, _| false,
    write: |snapshot, _| Ok(files(&gather(snapshot.document)?)),
};

/// Of the marker that a bookmark with no name becomes.
pub fn bookmark_id(row: u32) -> String {
    format!("row-{row}")
}

fn gather(document: &Document) -> io::Result<SyncFile> {
    let (timeline, settings) =
        (document.settings::<Timeline>(), document.settings::<RocketSettings>());
    let (fitter, player) = (Fitter::of(document), Player::of(document));
    let mut tracks = Vec::new();
    for (name, track) in Catalog::of(document).listed().0 {
        let fitted = fitter.fit(&player.curve(track), track.channel);
        if fitted.is_cut_short {
            let limit = grouped(MAX_FITTED_ROW as usize);
            return Err(io::Error::other(format!(
                "the curve `{}` goes on past row {limit}, where fitting to Rocket's keys stops; shorten it or the timeline, or use fewer rows a beat",
                track.id
            )));
        }
        let (color, muted) = (track.curve.color, track.curve.muted);
        let folded = settings.folded_tracks.contains(&name);
        tracks.push(SyncTrack { name, keys: fitted.keys, color, folded, muted });
    }
    let row_at = |seconds: f64| (timeline.row_at(seconds).round() as u32).min(MAX_ROW);
    let bookmark = |(seconds, id, _): (f64, &Id, _)| {
        let row = row_at(seconds);
        (row, Some(id.to_string()).filter(|id| *id != bookmark_id(row)))
    };
    let loop_range = [timeline.loop_start, timeline.loop_end];
    let loop_range = loop_range.into_iter().filter(|_| loop_range[0] < loop_range[1]);
    Ok(SyncFile {
        tracks,
        start_row: settings.start_row,
        end_row: Some(row_at(timeline.duration)),
        bpm: Some(timeline.bpm),
        rows_per_beat: Some(timeline.rows_per_beat),
        music_file: Some(settings.music_file).filter(|file| !file.is_empty()),
        bookmarks: Marker::in_order(document).into_iter().map(bookmark).collect(),
        loop_marks: loop_range.map(row_at).chain(settings.other_loop_marks).collect(),
        folded_groups: settings.folded_groups,
    })
}

fn track_paths(file: &SyncFile) -> impl Iterator<Item = String> + use<> {
    let places = track_file::places(file.tracks.iter().map(|track| track.name.as_str()));
    places.into_iter().map(|place| format!("rocket/{}", place.path))
}

fn files(file: &SyncFile) -> Files {
    let tracks = file.tracks.iter().map(|track| track_file::write(&track.keys));
    let xml = (XML_FILE.to_owned(), write_xml::write(file).into_bytes());
    [xml].into_iter().chain(track_paths(file).zip(tracks)).collect()
}

/// What the last export to that folder wrote, by its own account.
fn earlier_files(out: &Path) -> Vec<String> {
    let earlier = read_file(&out.join(XML_FILE)).ok().and_then(|bytes| read_xml::read(&bytes).ok());
    earlier.iter().flat_map(|(file, _)| track_paths(file).chain([XML_FILE.to_owned()])).collect()
}

/// Says which tracks a demo would not find under their names.
pub fn note_odd_names(document: &Document, _: &mut Pass, world: &mut World) {
    let (tracks, hidden) = Catalog::of(document).listed();
    let places = track_file::places(tracks.iter().map(|(name, _)| name.as_str()));
    let misplaced = tracks.iter().zip(places).filter_map(|((name, track), place)| {
        let (path, oddity) = (place.path, place.oddity?);
        Some((track, format!("The Rocket track `{name}` exports as {path}, where a player does not look, since {oddity}. Rename it.")))
    });
    let hidden = hidden.iter().map(|(name, track)| {
        (
            track,
            format!(
                "The Rocket track `{name}` comes from another curve of that name, not from `{}`.",
                track.id
            ),
        )
    });
    world.problems.extend(misplaced.chain(hidden).map(|(track, message)| {
        Problem::new(Severity::Note, message).about(format!("curves/{}", track.id))
    }));
}
