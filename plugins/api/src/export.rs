//! Exporting: each exporter makes bytes, and one place writes them.

mod bulk;
mod frame;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use limelight_derive::{Keyed, Tile};
use limelight_document::Document;
use limelight_document::sections::{Project, Source};
use limelight_document::storage::{FileError, failed_at, write_atomically};
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use serde_json::{Value, json};

use crate::{Bakes, BakingStep, Depth, Registry, Snapshot, World};
pub use bulk::{Bulk, Sink};
pub use frame::Frame;

/// Bytes by path under the output folder.
pub type Files = Vec<(String, Vec<u8>)>;

pub struct Exporter {
    /// As `export` takes it.
    pub name: &'static str,
    pub summary: &'static str,
    /// Whether it needs the drawing and tracing steps.
    pub draws: fn(&Document) -> bool,
    pub has_content: fn(Snapshot) -> bool,
    /// Whether `--tiles` can pick that tile from it.
    pub has_tile: fn(Snapshot, Tile) -> bool,
    /// Whether a curve that does not read would leave it wrong.
    pub plays_curves: bool,
    /// The paths that it may have written under a folder before. They go unless it writes them again.
    pub earlier: fn(&Path) -> Vec<String>,
    pub write: fn(Snapshot, &Options) -> std::io::Result<Files>,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// None means all.
    pub tiles: Vec<Tile>,
    /// These two take the place of the project's image settings.
    pub size: Option<u32>,
    pub bits: Option<u8>,
    pub engine: Option<Engine>,
}

/// A program that an export can be made ready for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Godot,
    Unity,
    Unreal,
    Blender,
}

impl Engine {
    pub const ALL: [Self; 4] = [Self::Godot, Self::Unity, Self::Unreal, Self::Blender];

    pub fn title(self) -> &'static str {
        ["Godot", "Unity", "Unreal", "Blender"][self as usize]
    }

    /// Under the output folder, for what only it reads.
    pub fn folder(self) -> String {
        self.title().to_lowercase()
    }
}

/// Makes an engine's own files from the output folder, once the exporters have written to it. So they
/// also hold what earlier exports left there, such as other tiles.
pub type EngineWriter = fn(Engine, &Path) -> Result<Files, FileError>;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    File(#[from] FileError),
}

/// The exporters of those names, or with no names all but the slow ones.
pub fn chosen<'a>(
    registry: &'a Registry,
    names: &'a [String],
) -> impl Iterator<Item = &'a Exporter> {
    let is_named = |exporter: &&Exporter| {
        names.is_empty() && !registry.is_slow_export(exporter.name)
            || names.iter().any(|name| name == exporter.name)
    };
    registry.exporters.iter().filter(is_named)
}

/// The world that those exports need.
pub fn derive(
    registry: &Registry,
    document: &Document,
    engine: &mut limelight_derive::Engine,
    names: &[String],
    bakes: &Bakes,
) -> World {
    let is_due = |step: &BakingStep| {
        names.iter().any(|name| name == step.export) || names.is_empty() && (step.has_baked)(bakes)
    };
    let depth = if registry.baking_steps.iter().any(is_due) {
        Depth::Baking
    } else if chosen(registry, names).any(|exporter| (exporter.draws)(document)) {
        Depth::Drawing
    } else {
        Depth::Values
    };
    World::derive_to(depth, registry, document, engine)
}

/// Writes the named exports, or with no names all that the project has. Returns their paths.
/// `progress` is given the share of a [`Bulk`] that is done, and returns false to stop.
pub fn export(
    snapshot: Snapshot,
    names: &[String],
    options: &Options,
    out: &Path,
    progress: &mut dyn FnMut(f32) -> bool,
) -> Result<Vec<String>, ExportError> {
    let refuse = |cause: String| Err(ExportError::Refused(cause));
    if let Some(problem) = snapshot.world.first_error() {
        return refuse(problem.message.clone());
    }
    let mut files = vec![("manifest.json".to_owned(), manifest(snapshot))];
    for exporter in chosen(snapshot.registry, names) {
        match ((exporter.has_content)(snapshot), names.iter().any(|name| name == exporter.name)) {
            (false, true) => {
                return refuse(format!("the project has no {} to export", exporter.name));
            }
            (true, _) => files.extend((exporter.write)(snapshot, options).map_err(failed_at(out))?),
            _ => {}
        }
    }
    let written = |tile: &Tile| {
        snapshot.registry.exporters.iter().any(|exporter| (exporter.has_tile)(snapshot, *tile))
    };
    if let Some(tile) = options.tiles.iter().find(|tile| !written(tile)) {
        return refuse(format!("the project has nothing in {tile}; `get tiles` lists its tiles"));
    }

    let bulk = bulk::write(snapshot, names, options, out, progress)?;
    let was_ours = out.join("manifest.json").exists() && options.tiles.is_empty();
    let earlier = chosen(snapshot.registry, names)
        .filter(|_| was_ours)
        .flat_map(|exporter| (exporter.earlier)(out));
    let current: BTreeSet<&String> = files.iter().map(|(path, _)| path).chain(&bulk).collect();
    for stale in earlier
        .filter(|name| !current.contains(name))
        .map(|name| out.join(name))
        .filter(|path| path.is_file())
    {
        fs::remove_file(&stale).map_err(failed_at(&stale))?;
    }
    write(out, &files)?;
    if let Some((engine, writer)) = options.engine.zip(snapshot.registry.engine_writer) {
        let own = writer(engine, out)?;
        write(out, &own)?;
        files.extend(own);
    }
    Ok(files.into_iter().map(|(path, _)| path).chain(bulk).collect())
}

/// Where an engine was asked for, and the files that were written have none for it.
pub fn engine_note(options: &Options, written: &[String]) -> Option<String> {
    let engine = options.engine?;
    let is_served = written.iter().any(|path| Path::new(path).starts_with(engine.folder()));
    (!is_served).then(|| {
        format!("there are no lamps, probes or heights in the export for {}", engine.title())
    })
}

fn write(out: &Path, files: &Files) -> Result<(), FileError> {
    let folders: BTreeSet<&str> = files
        .iter()
        .map(|(path, _)| path.rsplit_once('/').map_or("", |(folder, _)| folder))
        .collect();
    for folder in &folders {
        fs::create_dir_all(out.join(folder)).map_err(failed_at(&out.join(folder)))?;
    }
    // Together, since most of the time is spent waiting for the disk.
    files.into_par_iter().try_for_each(|(path, bytes)| {
        // An untouched file keeps its time, so that an engine does not import it again.
        let is_same = fs::read(out.join(path)).is_ok_and(|own| own == *bytes);
        if is_same { Ok(()) } else { write_atomically(&out.join(path), bytes) }
    })
}

/// The tiles that have a file in a folder of [`tile_files`], in order.
pub fn tiles_in(folder: &Path) -> Vec<Tile> {
    let tile = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let stem = name.to_str()?.strip_suffix(".json")?;
        stem.parse::<Tile>().ok().filter(|tile| tile.to_string() == stem)
    };
    let mut tiles: Vec<Tile> =
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(tile).collect();
    tiles.sort_unstable();
    tiles
}

/// What [`tile_files`] wrote before. A tile that has left the project must not live on in the engine.
pub fn earlier_tiles(out: &Path, name: &str) -> Vec<String> {
    tiles_in(&out.join(name)).iter().map(|tile| format!("{name}/{tile}.json")).collect()
}

/// What an exporter wrote before in a folder, if each of its things has a file for each suffix.
pub fn earlier_sets(out: &Path, folder: &str, suffixes: &[&str]) -> Vec<String> {
    let names = fs::read_dir(out.join(folder)).into_iter().flatten().flatten();
    let set = |entry: fs::DirEntry| {
        let name = entry.file_name();
        let stem = name.to_str()?.strip_suffix(suffixes.first()?)?;
        let paths: Vec<_> = suffixes.iter().map(|own| format!("{folder}/{stem}{own}")).collect();
        paths.iter().all(|path| out.join(path).is_file()).then_some(paths)
    };
    names.filter_map(set).flatten().collect()
}

/// On one line, for a GLB file.
pub fn copyright(document: &Document) -> String {
    Vec::from_iter(credits(document)).join("; ")
}

pub fn credits(document: &Document) -> BTreeSet<&str> {
    let credits = document.records::<Source>().map(|(_, source)| source.credit.as_str());
    credits.filter(|credit| !credit.is_empty()).collect()
}

fn manifest(snapshot: Snapshot) -> Vec<u8> {
    let project = snapshot.document.settings::<Project>();
    let credits = credits(snapshot.document);
    format!("{:#}\n", json!({ "format": 1, "geo": project.geo, "tile_size": project.tile_size, "credits": credits })).into_bytes()
}

/// `<name>/<tile>.json` for each tile, holding `{"<name>": [...]}` with an item on each line.
pub fn tile_files<'a, T: Send + Sync + 'a>(
    name: &str,
    tiles: impl Iterator<Item = (&'a Tile, &'a Keyed<Vec<T>>)>,
    options: &Options,
    to_json: impl Fn(&T) -> Value + Sync,
) -> Files {
    let wanted = tiles.filter(|(tile, _)| options.tiles.is_empty() || options.tiles.contains(tile));
    let file = |items: &[T]| {
        let lines: Vec<String> =
            items.iter().map(|item| format!("\n  {}", to_json(item))).collect();
        format!("{{\"{name}\": [{}\n]}}\n", lines.join(",")).into_bytes()
    };
    wanted
        .collect::<Vec<_>>()
        .into_par_iter()
        .map(|(tile, items)| (format!("{name}/{tile}.json"), file(items)))
        .collect()
}
