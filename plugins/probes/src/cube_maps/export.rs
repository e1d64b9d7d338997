//! Cube maps as files, with JSON that says which is whose.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;
use std::path::Path;

use limelight_api::export::{
    Bulk, ExportError, Exporter, Files, Options, Sink, earlier_tiles, tile_files,
};
use limelight_api::{Snapshot, placed};
use limelight_document::{Id, safe_name};
use limelight_formats::ktx2;
use limelight_formats::picture::write_exr;
use limelight_viewport::{CubeLevels, CubeMap, Gpu, GpuError, Renderer};
use serde_json::{Value, json};

use super::model::{Capture, CubeMarker, Format, ReflectionSettings};
use super::paint;
use crate::Probe;

const NAME: &str = "cubemaps";
const PROBES: &str = "cubemaps/probes";
const MARKERS: &str = "cubemaps/markers";
const MARKER_LIST: &str = "cubemaps/markers.json";

pub const EXPORTER: Exporter = Exporter {
    name: NAME,
    summary: "KTX2 and EXR: slow, and some 25 MB a probe",
    plays_curves: true,
    earlier,
    draws: |_| true,
    has_content: |snapshot| {
        probes(snapshot, &Options::default()).next().is_some()
            || markers(snapshot, &Options::default()).next().is_some()
    },
    has_tile: placed::has_tile::<Probe>,
    write: |snapshot, options| Ok(lists(snapshot, options)),
};

pub const BULK: Bulk = Bulk { name: NAME, is_slow: true, write: capture };

fn probes<'a>(snapshot: Snapshot<'a>, options: &Options) -> impl Iterator<Item = &'a Probe> {
    let tiles = placed::tiles::<Probe>(snapshot);
    let wanted = tiles.filter(|(tile, _)| options.tiles.is_empty() || options.tiles.contains(tile));
    wanted.flat_map(|(_, probes)| probes.iter())
}

/// They belong to no tile.
fn markers<'a>(
    snapshot: Snapshot<'a>,
    options: &Options,
) -> impl Iterator<Item = (&'a Id, &'a CubeMarker)> {
    snapshot.document.records::<CubeMarker>().filter(|_| options.tiles.is_empty())
}

/// The files of one kind of cube map.
struct Names<'a> {
    stems: HashMap<&'a Id, String>,
    format: Format,
}

impl<'a> Names<'a> {
    /// Ids that some file system would take for one name get numbers.
    fn new(folder: &str, ids: impl Iterator<Item = &'a Id>, format: Format) -> Self {
        let mut taken = HashSet::new();
        let stem = |id: &'a Id| {
            let (safe, mut number) = (safe_name(id), 1);
            let mut name = safe.clone();
            while !taken.insert(name.to_lowercase()) {
                number += 1;
                name = format!("{safe}-{number}");
            }
            (id, format!("{folder}/{name}"))
        };
        Self { stems: ids.map(stem).collect(), format }
    }

    /// Of probes and of markers, whichever tiles are exported.
    fn all(snapshot: Snapshot<'a>) -> [Self; 2] {
        let (all, format) =
            (Options::default(), snapshot.document.settings::<ReflectionSettings>().export_as);
        [
            Self::new(PROBES, probes(snapshot, &all).map(|probe| &probe.id), format),
            Self::new(MARKERS, markers(snapshot, &all).map(|(id, _)| id), format),
        ]
    }

    fn ktx2(&self, id: &Id) -> Option<String> {
        (self.format != Format::Exr).then(|| format!("{}.ktx2", self.stems[id]))
    }

    fn exr(&self, id: &Id) -> Option<String> {
        (self.format != Format::Ktx2).then(|| format!("{}.exr", self.stems[id]))
    }

    fn encode(&self, map: &CubeMap, levels: CubeLevels) -> std::io::Result<Files> {
        let id = &map.name.1;
        let mut files =
            Files::from_iter(self.ktx2(id).map(|path| (path, ktx2::write_cube(map.side, &levels))));
        if let Some(path) = self.exr(id) {
            let mut bytes = Cursor::new(Vec::new());
            write_exr(&mut bytes, [map.side, 6 * map.side], levels.into_iter().take(1))?;
            files.push((path, bytes.into_inner()));
        }
        Ok(files)
    }
}

fn probe_side(snapshot: Snapshot, options: &Options) -> u32 {
    options.size.unwrap_or(snapshot.document.settings::<ReflectionSettings>().resolution)
}

/// One that is live is exported as it is when it starts.
fn captured_at_s(marker: &CubeMarker) -> f64 {
    if marker.capture == Capture::Once { marker.capture_time } else { marker.start }
}

fn lists(snapshot: Snapshot, options: &Options) -> Files {
    let ([of_probes, of_markers], side) = (Names::all(snapshot), probe_side(snapshot, options));
    let mut files = tile_files(
        NAME,
        placed::tiles(snapshot),
        options,
        |Probe { id, position, .. }: &Probe| json!({ "id": id, "position": position, "resolution": side, "ktx2": of_probes.ktx2(id), "exr": of_probes.exr(id) }),
    );
    let entry = |(id, own): (&Id, &CubeMarker)| {
        json!({
            "id": id,
            "position": own.position,
            "radius": own.radius,
            "default": own.default,
            "start": own.start,
            "end": (own.end > 0.0).then_some(own.end),
            "capture_time": captured_at_s(own),
            "resolution": options.size.unwrap_or(own.resolution),
            "ktx2": of_markers.ktx2(id),
            "exr": of_markers.exr(id),
        })
    };
    let entries: Vec<Value> = markers(snapshot, options).map(entry).collect();
    if !entries.is_empty() {
        files.push((MARKER_LIST.into(), format!("{:#}\n", json!({ NAME: entries })).into_bytes()));
    }
    files
}

fn capture(snapshot: Snapshot, options: &Options, sink: Sink) -> Result<(), ExportError> {
    let refuse = |error: GpuError| ExportError::Refused(error.to_string());
    if options.size.is_some_and(|side| !CubeMap::SIDES.contains(&side)) {
        return Err(refuse(GpuError::CubeSide));
    }
    let ([of_probes, of_markers], at_rest) = (Names::all(snapshot), snapshot.document);
    let moment = |time_s| paint::moment(snapshot, at_rest, time_s);
    let count = markers(snapshot, options).count() + probes(snapshot, options).count();
    let markers = markers(snapshot, options).map(|own| {
        let map = paint::of_marker(snapshot, at_rest, own, || moment(captured_at_s(own.1)));
        (&of_markers, CubeMap { side: options.size.unwrap_or(map.side), ..map })
    });
    let side = probe_side(snapshot, options);
    let probes = probes(snapshot, options)
        .map(|probe| (&of_probes, paint::of_probe(probe, side, moment(0.0))));
    let mut renderer = Renderer::new(Gpu::headless().map_err(refuse)?);
    for (done, (names, map)) in markers.chain(probes).enumerate() {
        let seen = |map: &_, batches: &mut _| snapshot.seen_from(map, batches);
        let levels = renderer.read_cube_map(&map, &seen).map_err(refuse)?;
        let files =
            names.encode(&map, levels).map_err(|error| ExportError::Refused(error.to_string()))?;
        sink(files, (done + 1) as f32 / count as f32)?;
    }
    Ok(())
}

fn earlier(out: &Path) -> Vec<String> {
    let in_folder = |folder: &'static str| {
        let entries = std::fs::read_dir(out.join(folder)).into_iter().flatten().flatten();
        entries.filter_map(move |entry| Some(format!("{folder}/{}", entry.file_name().to_str()?)))
    };
    let maps = [PROBES, MARKERS].into_iter().flat_map(in_folder);
    maps.filter(|path| path.ends_with(".ktx2") || path.ends_with(".exr"))
        .chain([MARKER_LIST.into()])
        .chain(earlier_tiles(out, NAME))
        .collect()
}
