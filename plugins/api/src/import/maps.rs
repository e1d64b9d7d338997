//! Derives the `Maps` channel from the project's copies of its sources.

use limelight_derive::{Keyed, Pass, Stage};
use limelight_document::sections::{Geo, Project, Source, SourceFile, SourceKind, Units};
use limelight_document::storage::Fault;
use limelight_document::{Document, Record};
use limelight_formats::crs::{self, Projection};
use limelight_formats::{FormatError, MapFile};
use limelight_world::map::{Map, Maps};

use crate::{Action, Problem, World};

pub fn projection(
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

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let geo = document.settings::<Project>().geo;
    let mut maps = Maps::default();
    for (id, source) in
        document.records::<Source>().filter(|(_, source)| source.kind == SourceKind::Map)
    {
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
