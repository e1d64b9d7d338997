//! Importing: a file is checked, copied into the document, and from then on derived.

pub mod copy;
mod map_file;
mod maps;
mod originals;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use limelight_curve::Curve;
use limelight_document::sections::{CurveFile, Project, Source, Units};
use limelight_document::storage::{Fault, FileError, failed_at, read_file};
use limelight_document::{Document, Edit, Id, safe_name};
use limelight_formats::FormatError;

use crate::{Collection, Registry, counted, icons};
pub use map_file::generated_source;
use map_file::import_map;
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
    /// Where to stand a small model that is built round its own origin.
    pub spot: Option<glam::DVec3>,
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
