//! Importing: a file is checked, copied into the document, and from then on derived.

pub mod copy;
mod maps;
mod originals;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use limelight_curve::Curve;
use limelight_derive::Keyed;
use limelight_document::sections::{
    CurveFile, Geo, Project, Source, SourceFile, SourceKind, Units,
};
use limelight_document::storage::{Fault, FileError, failed_at, read_file};
use limelight_document::{Document, Edit, Id, safe_name};
use limelight_formats::crs;
use limelight_formats::{FormatError, MapFile};
use limelight_world::map::{Maps, Tally};

use crate::{Collection, Registry, counted, grouped, icons};
pub use maps::projection;
pub use originals::{fingerprint, original_of, original_problems, relative_to, resolved};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub kind: Option<Kind>,
    /// Where to keep what was parsed, so that it need not be parsed again.
    pub cache: Option<limelight_derive::DiskCache>,
    pub crs: Option<String>,
    pub units: Option<Units>,
    /// The size of the grid that a scan or a terrain mesh goes into.
    pub cell_m: Option<f64>,
    /// The source to replace, if it is not the one of the file's name.
    pub replaces: Option<Id>,
}

/// What to import a file as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A model or a prefab, placed where it stands.
    Scene,
    /// The same, kept as a prefab and not placed.
    Prefab,
    /// Only added to the assets.
    Asset,
    Shapes,
    /// The height of the ground.
    Terrain,
    /// A model to bake into a branch card.
    Branch,
}

pub struct Request<'a> {
    pub registry: &'a Registry,
    pub document: &'a Document,
    /// The project's folder, if it has one yet.
    pub root: Option<&'a Path>,
    pub file: &'a Path,
    pub bytes: Arc<[u8]>,
    pub options: &'a Options,
}

#[derive(Clone, Copy)]
pub struct Importer {
    /// None if the file is not of its kinds.
    pub import: fn(&Request) -> Option<Result<Imported, FileError>>,
    /// Whether importing a folder takes the file of that name.
    pub takes_from_folder: fn(&str) -> bool,
}

/// Files that are imported together, and that may be too large to read whole.
pub struct Batch<'a> {
    pub document: &'a Document,
    pub root: Option<&'a Path>,
    pub files: &'a [(PathBuf, Options)],
}

#[derive(Clone, Copy)]
pub struct BatchImporter {
    /// It looks at no more than the start of the file.
    pub takes: fn(&Document, &Path, &Options) -> bool,
    pub takes_from_folder: fn(&str) -> bool,
    /// Its report is laid out already.
    pub import: fn(&Batch) -> Result<Imported, FileError>,
}

#[derive(Default)]
pub struct Imported {
    /// Of the record that holds the file.
    pub path: String,
    pub edits: Vec<Edit>,
    /// What was read, assumed and skipped, a line each. The first names the file.
    pub report: Vec<String>,
}

pub(crate) fn register(registry: &mut Registry) {
    registry.ground_steps.push(maps::derive);
    registry.collections.push(Collection::of::<Project>("Project", icons::ICON_FOLDER));
    registry.collections.push(Collection::of::<Source>("Sources", icons::ICON_DESCRIPTION));
}

/// Imports all the files or none. `root` is the project's folder, if it has one yet.
pub fn import_all(
    registry: &Registry,
    document: &Document,
    root: Option<&Path>,
    files: &[PathBuf],
    options: &Options,
) -> Result<Imported, FileError> {
    let (mut all, mut document) = (Imported::default(), document.clone());
    let mut taken = std::collections::BTreeMap::new();
    let files: Vec<_> =
        files.iter().map(|path| expand(registry, path, options)).collect::<Result<_, _>>()?;
    let mut files: Vec<_> = files.into_iter().flatten().collect();
    // These come first, so that the project's origin lies on a survey's own grid.
    for importer in &registry.batch_importers {
        let is_taken =
            |(file, options): &mut (PathBuf, _)| (importer.takes)(&document, file, options);
        let own: Vec<_> = files.extract_if(.., is_taken).collect();
        let Some((first, _)) = own.first() else { continue };
        let Imported { path, edits, report } =
            (importer.import)(&Batch { document: &document, root, files: &own })?;
        document = document.apply(&edits).map_err(|error| Fault::new(error).in_file(first))?;
        all.path = path;
        all.edits.extend(edits);
        all.report.extend(report);
    }
    for (file, options) in &files {
        let Imported { path, edits, report } = import(registry, &document, root, file, options)?;
        if let Some(twin) =
            taken.insert(path.to_lowercase(), file.clone()).filter(|twin| twin != file)
        {
            let cause =
                format!("it would replace {}, which has the same name; rename one", twin.display());
            return Err(Fault::new(cause).in_file(file));
        }
        document = document.apply(&edits).map_err(|error| Fault::new(error).in_file(file))?;
        all.path = path;
        all.edits.extend(edits);
        all.report.extend(
            report
                .into_iter()
                .enumerate()
                .map(|(line, text)| if line == 0 { text } else { format!("  {text}") }),
        );
    }
    Ok(all)
}

/// A folder stands for the files in it, which are not placed unless that is asked for.
fn expand(
    registry: &Registry,
    path: &Path,
    options: &Options,
) -> Result<Vec<(PathBuf, Options)>, FileError> {
    if !path.is_dir() {
        return Ok(vec![(path.to_owned(), options.clone())]);
    }
    let is_taken = |name: &str| {
        let alone = registry.importers.iter().map(|own| own.takes_from_folder);
        let mut all = alone.chain(registry.batch_importers.iter().map(|own| own.takes_from_folder));
        !name.starts_with('.') && all.any(|takes| takes(name))
    };
    let entries = std::fs::read_dir(path).map_err(failed_at(path))?.flatten();
    let mut files: Vec<_> = entries
        .filter(|entry| is_taken(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .collect();
    files.sort();
    if files.is_empty() {
        return Err(Fault::new(
            "this is not a file, and no model, survey or Rocket track is directly in it",
        )
        .in_file(path));
    }
    let options = Options { kind: options.kind.or(Some(Kind::Asset)), ..options.clone() };
    Ok(files.into_iter().map(|file| (file, options.clone())).collect())
}

/// One file, by whichever importer takes it.
pub fn import(
    registry: &Registry,
    document: &Document,
    root: Option<&Path>,
    file: &Path,
    options: &Options,
) -> Result<Imported, FileError> {
    let bytes = read_file(file)?;
    let request = Request { registry, document, root, file, bytes: bytes.clone(), options };
    let is_map = maps::is_map(&request);
    let mut importers = registry.importers.iter().filter(|_| !is_map);
    if let Some(imported) = importers.find_map(|importer| (importer.import)(&request)) {
        return imported;
    }
    let name = safe_name(&file.file_name().unwrap_or_default().to_string_lossy());
    let imported = match name.rsplit_once('.') {
        Some((stem, suffix)) if suffix.eq_ignore_ascii_case("curve") => import_curve(stem, &bytes),
        _ => import_map(registry, document, &name, bytes, relative_to(root, file), options)
            .map_err(fault),
    };
    imported.map_err(|fault| fault.in_file(file))
}

pub fn fault(error: FormatError) -> Fault {
    Fault { line: error.line, cause: error.cause }
}

fn import_curve(name: &str, bytes: &[u8]) -> Result<Imported, Fault> {
    let curve = Curve::parse(bytes)
        .map_err(|error| Fault { line: Some(error.line), cause: error.cause })?;
    let report = vec![format!("{name}: a curve of {}", counted(curve.keys().len(), "key"))];
    Ok(Imported {
        path: format!("curves/{name}"),
        edits: vec![Edit::put(name, CurveFile(curve))],
        report,
    })
}

fn import_map(
    registry: &Registry,
    document: &Document,
    name: &str,
    bytes: Arc<[u8]>,
    original: String,
    options: &Options,
) -> Result<Imported, FormatError> {
    let mut file = MapFile::read(&bytes).map_err(|mut error| {
if error.cause == MapFile::UNKNOWN && options.kind != Some(Kind::Shapes) {
error.cause += ", nor a model (glTF, COLLADA, OBJ, FBX, Alembic), prefab, texture (PNG, JPEG, TGA, DDS, EXR, HDR), shader (.wgsl), LUT (.cube), luminaire (.ies), curve, Rocket file, song (WAV, MP3, Ogg, FLAC) or MIDI file";
}
error
})?;
    let same_name = document
        .records::<Source>()
        .map(|(id, _)| id)
        .find(|id| id.to_lowercase() == name.to_lowercase());
    let id = options.replaces.as_ref().or(same_name).cloned().unwrap_or_else(|| name.into());
    let previous = document.record::<Source>(&id);
    let mut report = vec![format!(
        "{name}: {}{}",
        file.format,
        if previous.is_some() { ", replacing the earlier import" } else { "" }
    )];

    let stated = options.crs.clone().or(file.crs.clone()).or(previous.map(|own| own.crs.clone()));
    let crs = crs::clean_name(stated.as_deref().unwrap_or_else(|| file.guess_crs()))?;
    let (units, scale) = maps::measured(&file, document, &id, options);
    report.extend(file.assumed.iter().map(|words| format!("assumed: {words}")));
    let is_silent = stated.is_none() && crs == crs::LOCAL;
    if let Some(metres) = file.metres_per_unit.filter(|_| is_silent && options.units.is_none()) {
        report
            .push(format!("assumed: a unit is {metres} m, as the file says; --units changes that"));
    } else if is_silent && file.assumed.is_empty() && file.metres_per_unit.is_none() {
        let unit = if units == Units::M { "metres" } else { "distances" };
        report.push(format!("assumed: local {unit}, east and north, as the coordinates are not degrees; --crs and --units change that"));
    } else if options.crs.is_none() && file.crs.is_none() && crs != file.guess_crs() {
        report
            .push(format!("assumed: the CRS {crs}, as in the earlier import; --crs changes that"));
    } else if options.units.is_some() && crs != crs::LOCAL {
        report.push(format!("ignored: --units, since {crs} has its own; add --crs local if these are plain distances"));
    }
    if document
        .records::<Source>()
        .any(|(other, source)| *other != id && (source.crs == crs::LOCAL) != (crs == crs::LOCAL))
    {
        report.push("note: the project now has both local and georeferenced sources, which share only the origin and may not line up".into());
    }
    let kept = previous.filter(|own| own.kind == SourceKind::Map).cloned().unwrap_or_default();
    let source = Source { original, crs, units, scale, credit: file.credit.clone(), ..kept };
    file.nudge = maps::nudge(&source);
    let mut project = document.settings::<Project>();
    if project.geo.is_none() && source.crs != crs::LOCAL {
        let (crs, origin) = crs::world_around(&source.crs, file.center())?;
        project.geo = Some(Geo { crs, origin: origin.into() });
    }

    let (map, format_tally) =
        file.named(&id).into_map(&projection(&source.crs, units, project.geo.as_ref())?)?;
    let feature_count = map.features.len();
    let maps = Maps(vec![Keyed::new(map)]);
    let tallies: Vec<Tally> =
        registry.map_readers.iter().map(|read| read(&maps)).chain([format_tally]).collect();
    let read: Vec<_> = tallies.iter().flat_map(|tally| &tally.read).collect();
    let notes = tallies
        .iter()
        .flat_map(|tally| &tally.notes)
        .map(|(note, count)| format!("{note} ({})", grouped(*count)));
    if read.is_empty() {
        let found = [format!("it has {}", counted(feature_count, "usable feature"))]
            .into_iter()
            .chain(notes)
            .collect::<Vec<_>>()
            .join("; ");
        let cause = format!(
            "there is nothing to import: no feature is an outline, or is tagged highway, building or golf ({found})"
        );
        return Err(FormatError { line: None, cause });
    }
    report.push(format!(
        "read: {}",
        read.iter().map(|(noun, count)| counted(*count, noun)).collect::<Vec<_>>().join(", ")
    ));
    report.extend(notes);
    let unused = feature_count.saturating_sub(tallies.iter().map(|tally| tally.features).sum());
    report.extend((unused > 0).then(|| {
        format!("skipped: not part of a street, a building or a course ({})", grouped(unused))
    }));
    let edits = vec![
        Edit::set("project/geo", project.geo),
        Edit::put(id.clone(), source),
        Edit::put(id.clone(), SourceFile::new(bytes)),
    ];
    Ok(Imported { path: format!("sources/{id}"), edits, report })
}

/// The edits that add a map in local metres which was made in memory, as a sample's is.
pub fn generated_source(name: &str, bytes: Vec<u8>) -> Vec<Edit> {
    let source = Source { crs: crs::LOCAL.into(), ..Source::default() };
    vec![Edit::put(name, source), Edit::put(name, SourceFile::new(bytes.into()))]
}
