use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ArgMatches;
use glam::Vec3;
use limelight_api::{
    Depth, Emitters, Problem, Registry, Severity, Snapshot, World, counted, export, import,
};
use limelight_curve::TimeUnit;
use limelight_derive::Keyed;
use limelight_document::sections::{Source, SourceFile, Timeline};
use limelight_document::storage::{Fault, MAX_FILE_BYTES, Store, parse_json, read_file};
use limelight_document::{Edit, Id, Record, animate};
use limelight_trace::{Scenery, horizontal_lux};
use limelight_world::Camera;
use serde_json::{Value, json};

use super::arguments::{Command, Play, Render, Sampled};
use super::project::Project;
use super::{answer, bake, tell, with_bar};
use crate::pictures::{Shoot, Viewpoint, frame_count};
use crate::player;

pub fn run(registry: &Registry, command: Command, matches: &ArgMatches) -> Result<()> {
    let open = |dir: &Path| Project::open(registry, dir);
    match command {
        Command::New { dir, sample } => new(registry, &dir, sample.as_deref()),
        Command::Import { dir, files, crs, units, cell, kind, replace } => {
            let project = open(&dir)?;
            let replaces = replace.map(|name| {
                Id::from(Source::id_of(&name).unwrap_or_else(|| name.replace('/', ":")))
            });
            if let Some(id) = &replaces {
                ensure!(files.len() == 1 && !files[0].is_dir(), "--replace takes one file");
                ensure!(
                    project.document.record::<SourceFile>(id).is_some(),
                    "the project has no {}; `get assets` lists its files",
                    Source::file_of(id)
                );
            }
            let cache = Some(project.cache());
            import(
                project,
                &files,
                &import::Options { kind, cache, crs, units, cell_m: cell, replaces },
            )
        }
        Command::Get { dir, path } => {
            get(open(&dir)?, path.as_deref().filter(|path| !path.trim_matches('/').is_empty()))
        }
        Command::Set { dir, path, json } => {
            open(&dir)?.edit(&[Edit::set(&path, value_of(&json).context(path.clone())?)])
        }
        Command::Unset { dir, path } => open(&dir)?.edit(&[Edit::unset(path)]),
        Command::Apply { dir, edits } => open(&dir)?
            .edit(&read_edits(&edits)?)
            .with_context(|| format!("nothing in {} was applied", edits.display())),
        Command::Do { dir, operation, json } => match dir.zip(operation) {
            Some((dir, name)) => super::operations::perform(open(&dir)?, &name, &json),
            None => answer(super::operations::help(registry)),
        },
        Command::Check { dir, json, max_dark } => check(open(&dir)?, json, max_dark),
        Command::Export { dir, what, out, tiles, size, bits, engine } => export(
            open(&dir)?,
            &what,
            &export::Options { tiles, size, bits: bits.and_then(|bits| bits.parse().ok()), engine },
            &out,
        ),
        Command::Bake(arguments) => bake::bake(open(&arguments.order.dir)?, &arguments),
        Command::Farm(arguments) => super::farm::farm(open(&arguments.order.dir)?, &arguments),
        Command::Sample { dir, what: Sampled::Grid { preset, at, directions } } => {
            bake::sample_grid(open(&dir)?, preset, &at, directions)
        }
        Command::Render(arguments) => render(open(&arguments.dir)?, &arguments),
        Command::Sample { dir, what: Sampled::Curve { name, at, row } } => {
            let curve = matches
                .subcommand_matches("sample")
                .and_then(|sample| sample.subcommand_matches("curve"));
            let places =
                |flag| curve.and_then(|curve| curve.indices_of(flag)).into_iter().flatten();
            let mut times: Vec<_> =
                places("at").zip(at).map(|(place, at)| (place, at, false)).collect();
            times.extend(places("row").zip(row).map(|(place, row)| (place, row, true)));
            times.sort_by_key(|time| time.0);
            sample_curve(
                &open(&dir)?,
                &name,
                times.into_iter().map(|(_, time, is_row)| (time, is_row)),
            )
        }
        Command::Play(arguments) => play(open(&arguments.dir)?, &arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut super::interface(registry),
                "limelight",
                &mut script,
            );
            answer(String::from_utf8(script)?)
        }
        Command::Serve(arguments) => super::serve::serve(arguments),
        Command::Sample { dir, what: Sampled::Height { at } } => sample_height(open(&dir)?, &at),
        Command::Sample { dir, what: Sampled::Lux { at } } => sample_lux(open(&dir)?, &at),
        Command::Schema { section: Some(name) } => {
            let schema = registry.schema().locate(&name)?.section.file_schema();
            answer(format!(
                "{:#}",
                schema.ok_or_else(|| anyhow!("the files of {name} are not JSON"))?
            ))
        }
        Command::Schema { section: None } => answer(format!(
            "{:#}",
            registry
                .schema()
                .sections()
                .map(|s| (s.name, s.json_schema.clone()))
                .collect::<Value>()
        )),
    }
}

fn new(registry: &Registry, dir: &Path, sample: Option<&str>) -> Result<()> {
    let document =
        registry.new_document(registry.samples.iter().find(|own| Some(own.name) == sample));
    let store = Store::create(dir, &crate::editor::moved_to(&document, None, dir), None)?;
    tell(format!("Made {}", store.root().display()));
    Ok(())
}

fn import(mut project: Project, files: &[PathBuf], options: &import::Options) -> Result<()> {
    project.require(|section, _| section == "sources")?;
    let imported = import::import_all(
        project.registry,
        &project.document,
        Some(project.store.root()),
        files,
        options,
    )?;
    project.store.save(&project.registry.followed(project.document.apply(&imported.edits)?))?;
    answer(imported.report.join("\n"))
}

fn get(mut project: Project, path: Option<&str>) -> Result<()> {
    let Some(path) = path else {
        project.require(|_, _| true)?;
        let sections = project
            .registry
            .schema()
            .sections()
            .filter(|section| section.name != SourceFile::SECTION);
        let values =
            sections.map(|section| Ok((section.name, project.document.get(section.name)?)));
        return answer(format!("{:#}", values.collect::<Result<Value>>()?));
    };
    project.require_paths(&[path])?;
    let world = project.world_for(path);
    if let Some(problem) = world.first_error() {
        bail!("{}", problem.message);
    }
    answer(layout(&project.snapshot(&world).get(path)?))
}

/// An object has a line for each of its members.
fn layout(value: &Value) -> String {
    let Some(object) = value.as_object().filter(|object| !object.is_empty()) else {
        return value.to_string();
    };
    let lines: Vec<_> =
        object.iter().map(|(name, value)| format!("  {}: {value}", json!(name))).collect();
    format!("{{\n{}\n}}", lines.join(",\n"))
}

/// A bare word is taken as text, since shells eat quotes.
fn value_of(text: &str) -> Result<Value> {
    match parse_json(text.as_bytes()) {
        Err(fault) if text.trim_start().starts_with(['{', '[', '"']) => {
            bail!("the value is not JSON: {}", fault.cause)
        }
        parsed => Ok(parsed.unwrap_or_else(|_| text.into())),
    }
}

fn read_edits(file: &Path) -> Result<Vec<Edit>> {
    let mut bytes = Vec::new();
    if file == Path::new("-") {
        std::io::stdin().take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    } else {
        bytes = read_file(file)?.to_vec();
    }
    let list: Vec<Value> = parse_json(&bytes).map_err(|fault| fault.in_file(file))?;
    let misfit = |index: usize| {
        Fault::new(format!(
            r#"edit {} is neither {{"set": PATH, "value": JSON}} nor {{"unset": PATH}}"#,
            index + 1
        ))
    };
    Ok(list
        .iter()
        .enumerate()
        .map(|(index, json)| Edit::from_json(json).ok_or_else(|| misfit(index).in_file(file)))
        .collect::<Result<_, _>>()?)
}

fn check(mut project: Project, as_json: bool, max_dark_m2: Option<u32>) -> Result<()> {
    if let Some(max_dark_m2) = max_dark_m2 {
        let settings = project.document.get("lighting")?;
        let is_on = |field: &&str| settings[field] != false;
        project.document = project.document.apply(&[
            // A project that does not measure is exported without the fill, so it is checked without.
            Edit::set("lighting/fill", ["fill", "measure"].iter().all(is_on)),
            Edit::set("lighting/measure", true),
            Edit::set("lighting/limit_dark", true),
            Edit::set("lighting/max_dark", max_dark_m2),
        ])?;
    }
    let mut problems: Vec<Problem> = project.store.files().broken().map(Problem::in_file).collect();
    let has_baked =
        project.registry.baking_steps.iter().any(|step| (step.has_baked)(&project.bakes));
    let depth = if has_baked { Depth::Baking } else { Depth::Drawing };
    let world = World::derive_to(depth, project.registry, &project.document, &mut project.engine);
    problems.extend(
        bake::faults(&project, &world).into_iter().map(|fault| Problem::new(Severity::Note, fault)),
    );
    problems.extend(world.problems);
    problems.extend(import::original_problems(&project.document, Some(project.store.root())));
    problems.sort_by_key(|problem| problem.severity);
    if as_json {
        answer(format!(
            "{:#}",
            json!({ "problems": problems.iter().map(Problem::to_json).collect::<Value>() })
        ))?;
    } else if problems.is_empty() {
        answer("No problems.")?;
    } else {
        problems.iter().try_for_each(|problem| {
            answer(format!("{}: {}", problem.severity.word(), problem.message))
        })?;
    }
    let serious: Vec<_> =
        problems.iter().filter(|problem| problem.severity < Severity::Note).collect();
    match serious.first() {
        Some(first) => bail!(
            "{} to see to, beginning with: {}",
            counted(serious.len(), "problem"),
            first.message
        ),
        None => Ok(()),
    }
}

fn export(
    mut project: Project,
    names: &[String],
    options: &export::Options,
    out: &Path,
) -> Result<()> {
    let needs_curves =
        export::chosen(project.registry, names).any(|exporter| exporter.plays_curves);
    project.require(|section, _| section != "curves" || needs_curves)?;
    let world = export::derive(
        project.registry,
        &project.document,
        &mut project.engine,
        names,
        &project.bakes,
    );
    let written = with_bar(|progress| {
        export::export(project.snapshot(&world), names, options, out, progress)
    })?;
    world
        .problems
        .iter()
        .for_each(|problem| tell(format!("{}: {}", problem.severity.word(), problem.message)));
    bake::faults(&project, &world).iter().for_each(|fault| tell(format!("warning: {fault}")));
    if let [manifest] = &written[..] {
        tell(format!("note: the project has nothing to export, so there is only {manifest}"));
    }
    export::engine_note(options, &written)
        .into_iter()
        .for_each(|note| tell(format!("note: {note}")));
    answer(format!("Wrote {} to {}", counted(written.len(), "file"), out.display()))
}

fn render(mut project: Project, arguments: &Render) -> Result<()> {
    project.require(|_, _| true)?;
    let viewpoint = match (arguments.eye.zip(arguments.target), &arguments.camera) {
        (Some((eye, target)), _) if eye == target => {
            bail!("--eye and --target are the same point, so there is no direction to look in")
        }
        (Some((eye, target)), _) => Viewpoint::Fixed(Camera::looking(eye, target)),
        (None, Some(id)) => Viewpoint::Named(id.as_str().into()),
        (None, None) => Viewpoint::Opening,
    };
    let to_the_end =
        |rate| frame_count(arguments.time, project.document.settings::<Timeline>().duration, rate);
    let shoot = Shoot {
        out: arguments.out.clone(),
        size: arguments.size,
        viewpoint,
        time_s: arguments.time,
        frames: arguments
            .fps
            .or(crate::video::suffix_of(&arguments.out)
                .map(|_| project.document.settings::<Timeline>().fps))
            .map(|rate| (rate, arguments.frames.unwrap_or_else(|| to_the_end(rate)))),
        edits: arguments.sky.iter().flat_map(|sky| limelight_api::sky_edits(sky)).collect(),
        mode: arguments.mode,
        quality: arguments.quality,
    };
    let world = project.derive_all();
    for problem in world.problems.iter().filter(|problem| problem.severity == Severity::Warning) {
        tell(format!("warning: {}", problem.message));
    }
    with_bar(|progress| shoot.take(project.snapshot(&world), progress))
}

fn play(mut project: Project, arguments: &Play) -> Result<()> {
    project.require(|_, _| true)?;
    let world = project.derive_all();
    if let Some(problem) = world.first_error() {
        bail!("{}", problem.message);
    }
    let document = project
        .document
        .apply([&Edit::set("timeline/looping", false)])
        .unwrap_or_else(|_| project.document.clone());
    let &Play { time: from_s, repeat: repeats, window: is_windowed, quality, .. } = arguments;
    let snapshot = Snapshot { document: &document, ..project.snapshot(&world) };
    player::run(snapshot, player::Options { from_s, repeats, is_windowed, quality })
}

/// Each time says whether it is in rows.
fn sample_curve(
    project: &Project,
    name: &str,
    times: impl Iterator<Item = (f64, bool)>,
) -> Result<()> {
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

fn sample_height(mut project: Project, places: &[glam::DVec2]) -> Result<()> {
    project.require(|_, _| true)?;
    let world = project.derive();
    if let Some(problem) = world.first_error() {
        bail!("{}", problem.message);
    }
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
fn sample_lux(mut project: Project, points: &[Vec3]) -> Result<()> {
    project.require(|section, _| section != "curves")?;
    let world = project.derive_all();
    if let Some(problem) = world.first_error() {
        bail!("{}", problem.message);
    }
    let scenery = world.channels.get::<Keyed<Scenery>>().cloned().unwrap_or_default();
    let tiles = || world.channels.all().flat_map(|Emitters(tiles)| tiles.values());
    let lux =
        |&point: &Vec3| horizontal_lux(point, tiles().flat_map(|own| own.iter()), &scenery) as f32;
    answer(serde_json::to_string(&points.iter().map(lux).collect::<Vec<_>>())?)
}
