//! Importing a map: where it lies, and the report of what was read.

use std::sync::Arc;

use limelight_derive::Keyed;
use limelight_document::sections::{Geo, Project, Source, SourceFile, SourceKind, Units};
use limelight_document::{Document, Edit};
use limelight_formats::{FormatError, MapFile, crs};
use limelight_world::map::{Maps, Tally};

use super::{Imported, Kind, Options, maps, projection};
use crate::{Registry, counted, grouped};

pub fn import_map(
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
            .push(format!("assumed: a unit is {metres} m, as the file says; the source's Units, or --units, changes that"));
    } else if is_silent && file.assumed.is_empty() && file.metres_per_unit.is_none() {
        let unit = if units == Units::M { "metres" } else { "distances" };
        report.push(format!("assumed: local {unit}, east and north, as the coordinates are not degrees; the source's CRS and Units, or --crs and --units, change that"));
    } else if options.crs.is_none() && file.crs.is_none() && crs != file.guess_crs() {
        report
            .push(format!("assumed: the CRS {crs}, as in the earlier import; the source's CRS, or --crs, changes that"));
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
