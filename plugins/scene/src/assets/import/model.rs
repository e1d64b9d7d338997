//! A model, with the files that it needs.

use glam::DVec2;
use limelight_api::import::copy::{Copied, absolute, copy, source_from};
use limelight_api::import::{Imported, Request};
use limelight_api::{Snapshot, World, counted, references};
use limelight_derive::{Engine, Grid, Keyed};
use limelight_document::sections::{Binding, Source, SourceFile};
use limelight_document::storage::{Fault, FileError, read_file};
use limelight_document::{Edit, Id, Record};
use limelight_formats::texture;
use limelight_models::Format;
use limelight_world::library::ReadyModel;
use limelight_world::model::{Image, Model};

use super::find;
use super::place::place;
use crate::assets::kind;
use crate::assets::load::MODELS;
use crate::assets::model::AssetSettings;
use crate::materials::model::MaterialRecord;

pub fn import(request: &Request) -> Result<Imported, FileError> {
    let (file, name) = (request.file, request.file.to_string_lossy());
    let format = Format::of(&name, &request.bytes).unwrap_or(Format::Gltf);
    let added_suffix = match Format::of_name(&name) {
        Some(_) => "",
        None => [".glb", ".dae", ".obj", ".fbx", ".abc"]
            .into_iter()
            .find(|suffix| Format::of_name(&format!("a{suffix}")) == Some(format))
            .unwrap_or_default(),
    };
    let mut files = vec![(absolute(file), SourceFile::new(request.bytes.clone()))];
    let mut companions = Vec::new();
    for reference in limelight_models::companions(&name, &request.bytes) {
        if let Some(path) = find::named_by(file, &reference) {
            let bytes = SourceFile::new(read_file(&path)?);
            companions.push((reference, bytes.clone()));
            files.push((path, bytes));
        }
    }
    let input = (kind::suffix(&format!("{name}{added_suffix}")), files[0].1.clone(), companions);
    let mut engine = request.options.cache.clone().map(Engine::with_disk).unwrap_or_default();
    let loaded =
        engine.pass(Grid::default(), DVec2::ZERO, None).load(&MODELS, vec![input]).remove(0);
    let parsed = loaded
        .unwrap_or_else(|| Err(Fault::new("it was not read")))
        .map_err(|fault| fault.in_file(file))?;

    let mut notes: Vec<String> = parsed.notes.iter().map(|note| format!("note: {note}")).collect();
    for image in &parsed.images {
        let Image::File(reference) = image else { continue };
        let found =
            find::named_by(file, reference).and_then(|path| Some((read_file(&path).ok()?, path)));
        match found.filter(|_| texture::is_texture_name(reference)) {
            Some((bytes, path)) => files.push((path, SourceFile::new(bytes))),
            None if texture::is_texture_name(reference) => notes.push(format!("warning: the texture {reference} is missing, so a placeholder is shown")),
            None => notes.push(format!("warning: the texture {reference} is not PNG, JPEG, TGA, DDS, EXR or HDR, so a placeholder is shown")),
        }
    }
    let Copied { id, mut edits, again, mut report } = copy(request, files, added_suffix);
    let replaced = request.options.replaces.as_ref().or(source_from(request, file));
    edits.extend(
        replaced
            .filter(|old| **old != id)
            .map(|old| take_place(request, old, &id))
            .unwrap_or_default(),
    );
    let so_far = request.document.apply(&edits).map_err(|error| Fault::new(error).in_file(file))?;
    let mut settings = so_far.record::<AssetSettings>(&id).cloned().unwrap_or_default();
    if request.options.units.is_some() {
        settings.units = request.options.units;
        edits.push(Edit::put(id.clone(), settings.clone()));
    }
    let scale = settings.stretch(&parsed);
    let ready = ReadyModel::new(Source::file_of(&id).into(), parsed.clone(), Vec::new());
    report.splice(
        0..0,
        [format!("{}: {}{again}", ready.path, format.title()), summary(&ready, scale as f32)],
    );
    let had_size = |old: &&Id| {
        request
            .document
            .record::<AssetSettings>(old)
            .is_some_and(|old| (old.units, old.scale) != (settings.units, settings.scale))
    };
    report.extend(replaced.filter(had_size).filter(|old| **old != id).map(|old| {
        format!("note: the units and scale set for {old} are not kept, as this is another format")
    }));
    report.extend(notes);
    report.extend(
        request
            .options
            .crs
            .as_ref()
            .map(|_| "ignored: --crs, since a model stands where its own numbers say".to_owned()),
    );
    if request.options.replaces.is_none() {
        edits.extend(place(&so_far, request.options, &ready.path, Some(&ready), &mut report));
    }
    Ok(Imported { path: format!("sources/{id}"), edits, report })
}

pub fn contents(model: &Keyed<Model>) -> String {
    let parts = model.nodes.iter().flat_map(|node| &node.parts).map(|&part| &model.parts[part]);
    let counts = [
        (parts.map(|part| part.mesh.indices.len() / 3).sum(), "triangle"),
        (model.materials.len(), "material"),
        (model.images.len(), "texture"),
        (model.nodes.iter().filter(|node| node.fov_deg.is_some()).count(), "camera"),
        (model.nodes.iter().filter(|node| node.light.is_some()).count(), "light"),
        (model.skins.len(), "skin"),
        (model.clips.len(), "clip"),
    ];
    let present =
        counts.into_iter().enumerate().filter(|&(index, (count, _))| index == 0 || count > 0);
    present.map(|(_, (count, noun))| counted(count, noun)).collect::<Vec<_>>().join(", ")
}

fn summary(model: &ReadyModel, scale: f32) -> String {
    let [x, y, z] = (model.bounds.size() * scale)
        .to_array()
        .map(|side| limelight_geometry::rounded(side.into(), 3));
    format!("read: {}; {x} x {y} x {z} m", contents(&model.parsed))
}

/// The edits that hand all that uses one model to another, and remove the first.
fn take_place(request: &Request, old: &str, new: &Id) -> Vec<Edit> {
    let (document, world) = (request.document, World::default());
    let snapshot = Snapshot::new(request.registry, document, &world);
    let mut edits =
        references::follow(snapshot, &format!("sources/{old}"), &format!("sources/{new}"));
    if let Some(settings) = document.record::<AssetSettings>(old) {
        // Units and scale describe the old file, but the tags are about the thing.
        let tags = AssetSettings { tags: settings.tags.clone(), ..AssetSettings::default() };
        let is_same_format = kind::suffix(old) == kind::suffix(new);
        edits.extend([
            Edit::unset(format!("assets/{old}")),
            Edit::put(new.clone(), if is_same_format { settings.clone() } else { tags }),
        ]);
    }
    for (id, record) in document.records::<MaterialRecord>() {
        if let Some(name) = id.strip_prefix(old).filter(|name| name.starts_with('#')) {
            edits.extend([
                Edit::unset(format!("materials/{id}")),
                Edit::put(format!("{new}{name}"), record.clone()),
            ]);
        }
    }
    for (id, binding) in document.records::<Binding>() {
        if let Some(rest) = binding.path.strip_prefix(&format!("materials/{old}#")) {
            edits.push(Edit::put(
                id.clone(),
                Binding { path: format!("materials/{new}#{rest}"), ..binding.clone() },
            ));
        }
    }
    let held = [Source::SECTION, SourceFile::SECTION]
        .into_iter()
        .find(|section| document.entry(section, old).is_some());
    edits.extend(held.map(|section| Edit::unset(format!("{section}/{old}"))));
    edits
}
