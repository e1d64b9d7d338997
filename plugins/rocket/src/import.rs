//! Rocket's files become curves, markers and the tempo.

use std::collections::HashSet;

use limelight_api::counted;
use limelight_api::import::{Imported, Importer, Request};
use limelight_curve::{Curve, Outside, TimeUnit};
use limelight_document::sections::{CurveFile, Marker, Moment, Timeline};
use limelight_document::storage::Fault;
use limelight_document::{Document, Edit, Id, Record, safe_name};
use limelight_sync::files::{SyncFile, read_xml, track_file};
use limelight_sync::track::{TrackKey, check_name};

use crate::catalog::{Catalog, NewCurves};
use crate::export::bookmark_id;
use crate::model::RocketSettings;

pub const IMPORTER: Importer = Importer {
    import: |request| {
        let name = request.file.file_name()?.to_string_lossy();
        let imported = if request.options.replaces.is_some() {
            return None;
        } else if read_xml::is_rocket_xml(&request.bytes) || stem(&name, ".rocket").is_some() {
            import_xml(request, &name)
        } else {
            import_track(request, stem(&name, track_file::SUFFIX)?, &name).map_err(Fault::new)
        };
        Some(imported.map_err(|fault| fault.in_file(request.file)))
    },
    takes_from_folder: |name| stem(name, track_file::SUFFIX).is_some(),
};

/// The file's name without the suffix, if it has that in any letter case.
fn stem<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    name.to_ascii_lowercase().ends_with(suffix).then(|| &name[..name.len() - suffix.len()])
}

/// Turns tracks into curves, and keeps count of what that does to those already there.
struct Arrivals<'a> {
    catalog: Catalog<'a>,
    new: NewCurves,
    replaced: usize,
    notes: Vec<String>,
}

impl<'a> Arrivals<'a> {
    fn at(document: &'a Document) -> Self {
        let new = NewCurves::in_document(document);
        Self { catalog: Catalog::of(document), new, replaced: 0, notes: Vec::new() }
    }

    /// None if the curve of that name is locked.
    fn curve(&mut self, name: &str, keys: &[TrackKey]) -> Option<(Id, Curve)> {
        let (id, mut curve) = match self.catalog.named(name) {
            Some(old) if old.curve.locked => {
                self.notes
                    .push(format!("skipped: `{name}`, since the curve of that name is locked"));
                return None;
            }
            Some(old) => {
                self.replaced += 1;
                (old.id.clone(), old.curve.clone())
            }
            None => {
                self.notes.extend(self.catalog.find(name).map(|whole| {
                    format!(
                        "note: demos now get `{name}` from a curve of its own, not from `{}`",
                        whole.id
                    )
                }));
                self.new.make(name)
            }
        };
        (curve.unit, curve.before, curve.after) = (TimeUnit::Rows, Outside::Hold, Outside::Hold);
        (curve.bspline, curve.even_speed) = (false, false);
        Some((id, curve.with_keys(1, keys.iter().map(|key| key.to_key()).collect())))
    }
}

fn import_track(request: &Request, stem: &str, file_name: &str) -> Result<Imported, String> {
    let file = track_file::read(&request.bytes)?;
    let mut arrivals = Arrivals::at(request.document);
    let name = if file.is_big_endian || stem.contains('#') {
        stem.replace('#', ":")
    } else {
        // A base may have underscores too, which only a curve that is already there can show.
        let after = |(place, _)| track_file::decode_name(&stem[place + 1..]);
        let mut names = stem.match_indices('_').map(after);
        let has_usual_base = stem.starts_with('_') || stem.starts_with("sync_");
        let known =
            names.clone().find(|name| !has_usual_base && arrivals.catalog.named(name).is_some());
        known.or_else(|| names.next()).unwrap_or_else(|| track_file::decode_name(stem))
    };
    check_name(&name)?;
    let curve = arrivals.curve(&name, &file.keys);
    let again = if arrivals.replaced > 0 { ", replacing the curve of that name" } else { "" };
    let keys = counted(file.keys.len(), "key");
    arrivals.notes.insert(0, format!("{file_name}: the Rocket track `{name}`, of {keys}{again}"));
    let edit = curve.map(|(id, curve)| Edit::put(id, CurveFile(curve)));
    Ok(Imported {
        path: edit.as_ref().map_or_else(|| request.file.display().to_string(), Edit::path),
        edits: Vec::from_iter(edit),
        report: arrivals.notes,
    })
}

fn import_xml(request: &Request, file_name: &str) -> Result<Imported, Fault> {
    let (file, doubled) = read_xml::read(&request.bytes)?;
    let (document, mut edits) = (request.document, Vec::new());
    let mut arrivals = Arrivals::at(document);
    let curves: Vec<_> = file
        .tracks
        .iter()
        .filter_map(|track| Some((track, arrivals.curve(&track.name, &track.keys)?)))
        .collect();
    let arriving: HashSet<_> = curves.iter().map(|(_, (id, _))| id.clone()).collect();
    let staying = document.records::<CurveFile>().filter(|(id, _)| !arriving.contains(*id));
    let last_order = staying.filter_map(|(_, file)| file.0.order).fold(0.0, f64::max);
    for ((track, (id, mut curve)), place) in curves.into_iter().zip(1..) {
        curve.order = Some(last_order + f64::from(place));
        (curve.color, curve.muted) = (track.color.or(curve.color), track.muted);
        edits.push(Edit::put(id, CurveFile(curve)));
    }

    let keys = file.tracks.iter().map(|track| track.keys.len()).sum();
    let counts = [
        (file.tracks.len(), "track"),
        (keys, "key"),
        (file.bookmarks.len(), "bookmark"),
        (file.loop_marks.len(), "loop mark"),
    ];
    let read = counts.iter().filter(|(count, noun)| *count > 0 || *noun == "track");
    let read: Vec<_> = read.map(|(count, noun)| counted(*count, noun)).collect();
    let mut report = vec![format!("{file_name}: Rocket XML"), format!("read: {}", read.join(", "))];
    if arrivals.replaced > 0 {
        report.push(format!("replaced: {} of the same name", counted(arrivals.replaced, "curve")));
    }
    if doubled > 0 {
        report
            .push(format!("skipped: {} with a later one on the same row", counted(doubled, "key")));
    }
    report.append(&mut arrivals.notes);

    let timeline = timeline(document, &file, &mut report);
    edits.extend(markers(document, &file, &timeline));
    edits.extend([Edit::put("", timeline), Edit::put("", settings(document, file))]);
    Ok(Imported { path: request.file.display().to_string(), edits, report })
}

fn timeline(document: &Document, file: &SyncFile, report: &mut Vec<String>) -> Timeline {
    let mut timeline = document.settings::<Timeline>();
    let range = |name: &str| {
        let field = document.schema().section(Timeline::SECTION).and_then(|kind| kind.field(name));
        field.map_or(0.0..=0.0, |field| field.min..=field.max)
    };
    let within = |name: &str, value: f64| value.clamp(*range(name).start(), *range(name).end());
    let bpm = file.bpm.filter(|bpm| range("bpm").contains(bpm));
    let per_beat = file.rows_per_beat.filter(|&rows| range("rows_per_beat").contains(&rows.into()));
    timeline.bpm = bpm.unwrap_or(timeline.bpm);
    timeline.rows_per_beat = per_beat.unwrap_or(timeline.rows_per_beat);
    let tempo = format!("{} bpm and {} rows a beat", timeline.bpm, timeline.rows_per_beat);
    report.push(match bpm.and(per_beat) {
        _ if !timeline.tempo_map.is_empty() => "note: the project's tempo map stays in use".into(),
        Some(_) => format!("tempo: {tempo}"),
        None => format!(
            "assumed: {tempo}, as the file does not give both; set the demo's in `timeline`"
        ),
    });

    let seconds = |row: &u32| timeline.seconds_at_row((*row).into());
    let duration = file.end_row.iter().filter(|&&row| row > 0).map(seconds).next();
    let marks: Vec<_> = file.loop_marks.iter().map(seconds).collect();
    // In a project that has begun, it only ever makes the piece longer.
    let is_begun = document.entries("curves").next().is_some()
        || timeline.duration != Timeline::default().duration;
    let least = if is_begun { timeline.duration } else { 0.0 };
    timeline.duration =
        duration.map_or(timeline.duration, |end| within("duration", end).max(least));
    if let [start, end, ..] = marks[..] {
        (timeline.loop_start, timeline.loop_end) =
            (within("loop_start", start), within("loop_end", end));
    }
    timeline
}

/// For the bookmarks on rows that have no marker yet.
fn markers(document: &Document, file: &SyncFile, timeline: &Timeline) -> Vec<Edit> {
    let mut unmarked = file.bookmarks.clone();
    let mut taken = HashSet::new();
    for (id, marker) in document.records::<Marker>() {
        unmarked.remove(&(timeline.row_at(marker.seconds(timeline)).round() as u32));
        taken.insert(id.to_string());
    }
    let marker = |(row, name): (u32, Option<String>)| {
        let is_id = |name: &str| document.apply([&Edit::put(name, Marker::default())]).is_ok();
        let name = name.map(|name| if is_id(&name) { name } else { safe_name(&name) });
        let mut id = name.unwrap_or_else(|| bookmark_id(row));
        while !taken.insert(id.clone()) {
            id += &format!("-{row}");
        }
        Edit::put(id, Marker { time: row.into(), rows: true })
    };
    unmarked.into_iter().map(marker).collect()
}

fn settings(document: &Document, file: SyncFile) -> RocketSettings {
    let old = document.settings::<RocketSettings>();
    let in_loop_range = if file.loop_marks.len() < 2 { 0 } else { 2 };
    let folded = file.tracks.into_iter().filter(|track| track.folded);
    RocketSettings {
        tolerance: old.tolerance,
        music_file: file.music_file.unwrap_or(old.music_file),
        start_row: file.start_row.min(crate::fit::MAX_FITTED_ROW),
        other_loop_marks: file.loop_marks.into_iter().skip(in_loop_range).collect(),
        folded_tracks: folded.map(|track| track.name).collect(),
        folded_groups: file.folded_groups,
    }
}
