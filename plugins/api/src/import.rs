//! Importing: a file is checked, copied into the document, and from then on derived.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use limelight_curve::Curve;
use limelight_derive::{Keyed, Pass, Stage};
use limelight_document::sections::{CurveFile, Geo, Project, Source, SourceFile, Units};
use limelight_document::storage::{Fault, FileError, read_file};
use limelight_document::{Document, Edit, Id, Record, safe_name};
use limelight_formats::crs::{self, Projection};
use limelight_formats::{FormatError, MapFile};
use limelight_world::map::{Map, Maps, Tally};

use crate::{Action, Collection, Problem, Registry, Severity, World, counted, grouped, icons};

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub crs: Option<String>,
    pub units: Option<Units>,
    /// The source to replace, if it is not the one of the file's name.
    pub replaces: Option<Id>,
}

pub struct Imported {
    pub edits: Vec<Edit>,
    /// What was read, assumed and skipped, a line each. The first names the file.
    pub report: Vec<String>,
}

pub(crate) fn register(registry: &mut Registry) {
    registry.steps.push(derive);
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
    let (mut all, mut document) =
        (Imported { edits: Vec::new(), report: Vec::new() }, document.clone());
    for (index, file) in files.iter().enumerate() {
        if let Some(twin) = files[..index]
            .iter()
            .find(|other| other.file_name() == file.file_name() && *other != file)
        {
            return Err(Fault::new(format!(
                "it would replace {}, which has the same name; rename one",
                twin.display()
            ))
            .in_file(file));
        }
        let Imported { edits, report } = import(registry, &document, root, file, options)?;
        document = document.apply(&edits).map_err(|error| Fault::new(error).in_file(file))?;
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

fn import(
    registry: &Registry,
    document: &Document,
    root: Option<&Path>,
    file: &Path,
    options: &Options,
) -> Result<Imported, FileError> {
    let bytes = read_file(file)?;
    let name = safe_name(&file.file_name().unwrap_or_default().to_string_lossy());
    let imported = match name.rsplit_once('.') {
        Some((stem, suffix)) if suffix.eq_ignore_ascii_case("curve") => import_curve(stem, &bytes),
        _ => import_map(registry, document, &name, bytes, relative_to(root, file), options)
            .map_err(fault),
    };
    imported.map_err(|fault| fault.in_file(file))
}

fn fault(error: FormatError) -> Fault {
    Fault { line: error.line, cause: error.cause }
}

fn import_curve(name: &str, bytes: &[u8]) -> Result<Imported, Fault> {
    let curve = Curve::parse(bytes)
        .map_err(|error| Fault { line: Some(error.line), cause: error.cause })?;
    let report = vec![format!("{name}: a curve of {}", counted(curve.keys().len(), "key"))];
    Ok(Imported { edits: vec![Edit::put(name, CurveFile(curve))], report })
}

fn import_map(
    registry: &Registry,
    document: &Document,
    name: &str,
    bytes: Arc<[u8]>,
    original: String,
    options: &Options,
) -> Result<Imported, FormatError> {
    let file = MapFile::read(&bytes)?;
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

    let stated = options.crs.as_ref().or(file.crs.as_ref()).or(previous.map(|source| &source.crs));
    let crs = crs::clean_name(stated.map_or_else(|| file.guess_crs(), String::as_str))?;
    let units = options.units.or(previous.map(|source| source.units)).unwrap_or_default();
    if stated.is_none() && crs == crs::LOCAL {
        let unit = if units == Units::M { "metres" } else { "distances" };
        report.push(format!("assumed: local {unit}, east and north, as the coordinates are not degrees; --crs and --units change that"));
    } else if options.units.is_some() && crs != crs::LOCAL {
        report.push(format!("ignored: --units, since {crs} has its own; add --crs local if these are plain distances"));
    }
    if document
        .records::<Source>()
        .any(|(other, source)| *other != id && (source.crs == crs::LOCAL) != (crs == crs::LOCAL))
    {
        report.push("note: the project now has both local and georeferenced sources, which share only the origin and may not line up".into());
    }
    let source = Source { original, crs, units, credit: file.credit.clone() };
    let mut project = document.settings::<Project>();
    if project.geo.is_none() && source.crs != crs::LOCAL {
        let (crs, origin) = crs::world_around(&source.crs, file.center())?;
        project.geo = Some(Geo { crs, origin: origin.into() });
    }

    let (map, format_tally) =
        file.into_map(&projection(&source.crs, units, project.geo.as_ref())?)?;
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
            "there is nothing to import: no feature is tagged highway, building or golf ({found})"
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
        Edit::put(id, SourceFile::new(bytes)),
    ];
    Ok(Imported { edits, report })
}

/// The edits that add a map in local metres which was made in memory, as a sample's is.
pub fn generated_source(name: &str, bytes: Vec<u8>) -> Vec<Edit> {
    let source = Source { crs: crs::LOCAL.into(), ..Source::default() };
    vec![Edit::put(name, source), Edit::put(name, SourceFile::new(bytes.into()))]
}

/// A path as the project keeps it: from its folder if it has one, with forward slashes.
pub fn relative_to(root: Option<&Path>, file: &Path) -> String {
    let file = resolved(file);
    let path = root.and_then(|root| pathdiff::diff_paths(&file, resolved(root))).unwrap_or(file);
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Absolute and free of links, even where its last parts do not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let from_parent = || Some(resolved(path.parent()?).join(path.file_name()?));
    path.canonicalize().ok().or_else(from_parent).unwrap_or(path)
}

/// Where a source came from, if it is followed.
pub fn original_of(root: Option<&Path>, source: &Source) -> Option<PathBuf> {
    (!source.original.is_empty()).then(|| root.unwrap_or(Path::new("")).join(&source.original))
}

/// Notes on originals that are gone, or that differ from the project's copies. This reads them.
pub fn original_problems(document: &Document, root: Option<&Path>) -> Vec<Problem> {
    let problems = document.records::<Source>().filter_map(|(id, source)| {
        let (file, path) = (original_of(root, source)?, format!("{}/{id}", Source::SECTION));
        let note = |what: String| {
            Problem::new(
                Severity::Note,
                format!(
                    "The original of {id}, {}, {what}. The project's copy is in use.",
                    source.original
                ),
            )
        };
        let problem = match read_file(&file) {
            Ok(bytes)
                if document
                    .record::<SourceFile>(id)
                    .is_some_and(|copy| *copy.bytes() == *bytes) =>
            {
                return None;
            }
            Ok(bytes) => match MapFile::read(&bytes) {
                Ok(_) => {
                    note("has changed".into()).action("Import again", Action::Reimport(id.clone()))
                }
                Err(error) => note(format!("does not read: {error}")),
            },
            Err(error) => note(format!("cannot be read: {}", error.fault.cause)),
        };
        let unfollow = vec![Edit::unset(format!("{path}/original"))];
        Some(
            problem
                .action("Relink", Action::Relink(id.clone()))
                .fix("Stop following", unfollow)
                .about(path),
        )
    });
    problems.collect()
}

fn projection(
    source_crs: &str,
    units: Units,
    geo: Option<&Geo>,
) -> Result<Projection, FormatError> {
    match (crs::clean_name(source_crs)?.as_str(), geo) {
        (crs::LOCAL, _) => Ok(Projection::local(units.metres())),
        (source_crs, Some(geo)) => Projection::between(source_crs, &geo.crs, geo.origin.into()),
        (_, None) => Err(FormatError {
            line: None,
            cause: "the project has no georeference; import the file again".into(),
        }),
    }
}

#[derive(Default, serde::Serialize)]
struct Parsed {
    map: Keyed<Map>,
    error: Option<(Option<usize>, String)>,
}

const READ_MAP: Stage<(SourceFile, String, Units, Option<Geo>), Parsed> = Stage {
    name: "Reading maps",
    version: 1,
    compute: |(file, crs, units, geo)| match MapFile::read(file.bytes())
        .and_then(|file| file.into_map(&projection(crs, *units, geo.as_ref())?))
    {
        Ok((map, _)) => Parsed { map: Keyed::new(map), error: None },
        Err(error) => Parsed { error: Some((error.line, error.cause)), ..Parsed::default() },
    },
};

fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let geo = document.settings::<Project>().geo;
    let mut maps = Maps::default();
    for (id, source) in document.records::<Source>() {
        let parsed = document.record::<SourceFile>(id).map(|file| {
            pass.run(&READ_MAP, &(file.clone(), source.crs.clone(), source.units, geo.clone()))
        });
        let missing = (
            None,
            "the project's copy is missing; restore it, or import the file again".to_owned(),
        );
        let map = parsed.as_deref().map_or(Err(missing), |parsed| {
            parsed.error.clone().map_or(Ok(parsed.map.clone()), Err)
        });
        let path = format!("{}/{id}", Source::SECTION);
        maps.0.extend(pass.or_last_good(&path, map.clone().ok()));
        if let Err((line, cause)) = map {
            let problem = Problem::in_file(&Fault { line, cause }.in_file(&path));
            world.problems.push(problem.about(path).action("Relink", Action::Relink(id.clone())));
        }
    }
    world.channels.publish(maps);
}
