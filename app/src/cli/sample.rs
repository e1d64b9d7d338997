//! `limelight sample`.

use anyhow::{Context, Result, anyhow};
use clap::ArgMatches;
use glam::Vec3;
use limelight_api::Emitters;
use limelight_curve::TimeUnit;
use limelight_derive::Keyed;
use limelight_document::animate;
use limelight_document::sections::Timeline;
use limelight_lightgrid::bake::Order;
use limelight_lightgrid::store::Catalog;
use limelight_lightgrid::{GridSettings, Status};
use limelight_trace::{Scenery, horizontal_lux};
use limelight_world::Preset;
use serde_json::{Value, json};

use super::arguments::Sampled;
use super::project::{Project, sound};
use super::{answer, bake, tell};

/// `matches` has the order in which the times were given.
pub fn sample(project: Project, what: Sampled, matches: &ArgMatches) -> Result<()> {
    match what {
        Sampled::Curve { name, at, row } => {
            let own = matches
                .subcommand_matches("sample")
                .and_then(|sample| sample.subcommand_matches("curve"));
            let places = |flag| own.and_then(|own| own.indices_of(flag)).into_iter().flatten();
            let mut times: Vec<_> =
                places("at").zip(at).map(|(place, at)| (place, at, false)).collect();
            times.extend(places("row").zip(row).map(|(place, row)| (place, row, true)));
            times.sort_by_key(|time| time.0);
            curve(&project, &name, times.into_iter().map(|(_, time, is_row)| (time, is_row)))
        }
        Sampled::Height { at } => height(project, &at),
        Sampled::Lux { at } => lux(project, &at),
        Sampled::Grid { preset, at, directions } => grid(project, preset, &at, directions),
    }
}

/// Each time says whether it is in rows.
fn curve(project: &Project, name: &str, times: impl Iterator<Item = (f64, bool)>) -> Result<()> {
    let found = animate::find_curve(&project.document, name);
    project.require(|section, file| {
        section == "timeline" || section == "curves" && (file == name || found.is_none())
    })?;
    let (id, curve) =
        found.ok_or_else(|| anyhow!("there is no curve `{name}`; `get curves` lists them"))?;
    let bindings = animate::bindings_by_curve(&project.document).remove(&id).unwrap_or_default();
    let curve = animate::as_played(&project.document, curve, &bindings);
    let timeline = project.document.settings::<Timeline>();
    let values = times.map(|(time, is_row)| {
        let values = curve.sample(match (is_row, curve.unit) {
            (true, TimeUnit::Rows) => time,
            (true, TimeUnit::Seconds) => timeline.seconds_at_row(time),
            (false, unit) => timeline.time_in(unit, time),
        });
        if curve.channels() == 1 { json!(values[0]) } else { json!(values[..curve.channels()]) }
    });
    answer(values.collect::<Value>())
}

fn height(mut project: Project, places: &[glam::DVec2]) -> Result<()> {
    project.require(|_, _| true)?;
    let world = sound(project.derive())?;
    let terrain = project
        .snapshot(&world)
        .terrain()
        .context("the project has no terrain; import a survey or a course")?;
    for place in
        places.iter().filter(|&&place| !terrain.bounds.grown(terrain.cell_m).contains(place))
    {
        tell(format!(
            "note: {},{} is beyond the terrain, and has the height of its edge",
            place.x, place.y
        ));
    }
    answer(serde_json::to_string(
        &places.iter().map(|&place| terrain.height(place) as f32).collect::<Vec<_>>(),
    )?)
}

/// Of the scene at rest, with the street lamps on.
fn lux(mut project: Project, points: &[Vec3]) -> Result<()> {
    project.require(|section, _| section != "curves")?;
    let world = sound(project.derive_all())?;
    let scenery = world.channels.get::<Keyed<Scenery>>().cloned().unwrap_or_default();
    let tiles = || world.channels.all().flat_map(|Emitters(tiles)| tiles.values());
    let lux =
        |&point: &Vec3| horizontal_lux(point, tiles().flat_map(|own| own.iter()), &scenery) as f32;
    answer(serde_json::to_string(&points.iter().map(lux).collect::<Vec<_>>())?)
}

fn grid(mut project: Project, preset: Preset, points: &[Vec3], directions: bool) -> Result<()> {
    let (plan, folder) = (bake::plan(&mut project)?, project.bakes.folder());
    let samples = limelight_lightgrid::sample(&plan, folder, preset, points)
        .map_err(|cause| anyhow!(cause))?;
    let stale = Status::of(&plan, &Catalog::read(folder), &Order::of(&GridSettings::default()))
        .staleness([preset]);
    stale
        .iter()
        .chain(samples.iter().flat_map(|own| &own.1))
        .for_each(|note| tell(format!("note: {note}")));
    let faces = samples.iter().map(|(own, _)| {
        [0, 1, 2, 3, 4, 5]
            .map(|face| if directions { own.direction(face) } else { own.0[face].lux })
    });
    answer(serde_json::to_string(&faces.collect::<Vec<_>>())?)
}
