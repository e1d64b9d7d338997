use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ArgMatches;
use limelight_api::{Registry, counted, export, import};
use limelight_document::sections::{Source, SourceFile};
use limelight_document::storage::{Fault, MAX_FILE_BYTES, Store, parse_json, read_file};
use limelight_document::{Edit, Id, Record};
use serde_json::{Value, json};

use super::arguments::Command;
use super::check::check;
use super::pictures::{play, render};
use super::project::{Project, sound};
use super::{answer, bake, tell, with_bar};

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
                &import::Options { kind, cache, crs, units, cell_m: cell, replaces, spot: None },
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
        Command::Render(arguments) => render(open(&arguments.dir)?, &arguments),
        Command::Sample { dir, what } => super::sample::sample(open(&dir)?, what, matches),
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
    let world = sound(project.world_for(path))?;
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
    limelight_lightgrid::faults(project.snapshot(&world))
        .iter()
        .for_each(|fault| tell(format!("warning: {fault}")));
    if let [manifest] = &written[..] {
        tell(format!("note: the project has nothing to export, so there is only {manifest}"));
    }
    export::engine_note(options, &written)
        .into_iter()
        .for_each(|note| tell(format!("note: {note}")));
    answer(format!("Wrote {} to {}", counted(written.len(), "file"), out.display()))
}
