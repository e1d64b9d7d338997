//! Importing models with the files that they need, prefabs, textures, shaders and LUTs.

use std::path::{Path, PathBuf};

use glam::DVec2;
use limelight_api::import::{
    self, Imported, Importer, Options, Request, fault, original_of, relative_to,
};
use limelight_api::{Snapshot, World, counted, references};
use limelight_derive::{Engine, Grid, Keyed};
use limelight_document::sections::{Binding, Source, SourceFile, SourceKind};
use limelight_document::storage::{Fault, FileError, decode_record, parse_json, read_file};
use limelight_document::{Document, Edit, Id, Object, Record, safe_name};
use limelight_formats::{lut, texture};
use limelight_models::Format;
use limelight_world::library::ReadyModel;
use limelight_world::model::{Image, Model};

use super::import_layout;
use super::kind::{self, Kind};
use super::load::{MODELS, read_shader};
use super::model::{AssetSettings, Item, Prefab};
use crate::materials::model::MaterialRecord;
use crate::objects::camera;
use crate::objects::instance::Instance;

/// A prefab that is imported brings at most this many others with it, which bounds the recursion.
const MOST_PREFABS: usize = 256;

pub const IMPORTER: Importer = Importer {
    import: |request| import(request, &mut Vec::new()),
    takes_from_folder: |name| Kind::of_name(name) == Some(Kind::Model),
};

/// `seen` holds the prefabs already met on the way here.
fn import(request: &Request, seen: &mut Vec<PathBuf>) -> Option<Result<Imported, FileError>> {
    let (name, bytes) = (request.file.file_name()?.to_string_lossy(), &request.bytes);
    let replaced = request.options.replaces.as_deref();
    let kind = match Kind::of_name(&name) {
        _ if Format::of_content(bytes).is_some() => Some(Kind::Model),
        None if is_prefab(request) => Some(Kind::Prefab),
        kind => kind,
    };
    let is_companion = |id: &str| {
        request.document.record::<Source>(id).is_some_and(|source| source.kind == SourceKind::Asset)
    };
    let imported = match (kind, replaced.and_then(Kind::of_name)) {
        (_, Some(wanted)) if kind != Some(wanted) => Err(Fault::new(format!(
            "it must be a {} to take the place of one",
            wanted.title().to_lowercase()
        ))),
        (Some(Kind::Model), _) => return Some(model(request)),
        (Some(Kind::Prefab), _) => return Some(prefab(request, seen)),
        (None, _) if !replaced.is_some_and(is_companion) => return None,
        (kind, _) => plain_file(request, kind),
    };
    Some(imported.map_err(|fault| fault.in_file(request.file)))
}

fn is_prefab(request: &Request) -> bool {
    let has_its_fields = || {
        parse_json::<std::collections::BTreeMap<String, serde::de::IgnoredAny>>(&request.bytes)
            .is_ok_and(|top| {
                !top.contains_key("type")
                    && (top.contains_key("items") || top.contains_key("lights"))
            })
    };
    kind::suffix(&request.file.to_string_lossy()) == ".json"
        && (request.options.kind == Some(import::Kind::Prefab) || has_its_fields())
}

/// The edits that copy a file into the project, under an id in the letter case that it already has.
fn copy(request: &Request, id: &str, file: &Path, bytes: SourceFile) -> (Id, [Edit; 2]) {
    let mut ids = request.document.records::<SourceFile>().map(|(id, _)| id);
    let id = ids
        .find(|own| own.to_lowercase() == id.to_lowercase())
        .cloned()
        .unwrap_or_else(|| id.into());
    let original =
        Some(relative_to(request.root, file)).filter(|original| *original != Source::file_of(&id));
    let earlier = request.document.record::<Source>(&id).cloned().unwrap_or_default();
    let source =
        Source { original: original.unwrap_or_default(), kind: SourceKind::Asset, ..earlier };
    (id.clone(), [Edit::put(id.clone(), source), Edit::put(id, bytes)])
}

fn heading(request: &Request, id: &str, what: &str) -> String {
    let again = if request.document.record::<SourceFile>(id).is_some() {
        ", replacing the earlier import"
    } else {
        ""
    };
    format!("{}: {what}{again}", Source::file_of(id))
}

fn plain_file(request: &Request, kind: Option<Kind>) -> Result<Imported, Fault> {
    let (file, replaced) =
        (SourceFile::new(request.bytes.clone()), request.options.replaces.as_deref());
    let what = match kind {
        Some(Kind::Texture) => {
            let [width, height] =
                texture::read(&request.file.to_string_lossy(), &request.bytes).map_err(fault)?.size;
            format!("a texture of {width} x {height}")
        }
        Some(Kind::Lut) => {
            lut::read(&request.bytes).map(|_| "a LUT; choose it under Grade").map_err(fault)?.into()
        }
        // A shader that is being worked on comes in even when broken, so that its error is listed.
        Some(_) if replaced.is_some() => "a shader".into(),
        Some(_) => {
            format!("a shader with {}", counted(read_shader(&file)?.parameters.len(), "parameter"))
        }
        None => "a file that a model needs".into(),
    };
    let own_id = import_layout::ids(request, &[import_layout::absolute(request.file)]).remove(0);
    let (id, edits) = copy(request, replaced.unwrap_or(&own_id), request.file, file);
    Ok(Imported {
        path: format!("sources/{id}"),
        report: vec![heading(request, &id, &what)],
        edits: edits.into(),
    })
}

fn model(request: &Request) -> Result<Imported, FileError> {
    let (file, name) = (request.file, request.file.to_string_lossy());
    let format =
        Format::of_content(&request.bytes).or(Format::of_name(&name)).unwrap_or(Format::Gltf);
    let added_suffix = match Format::of_name(&name) {
        Some(_) => "",
        None => [".glb", ".dae", ".obj", ".fbx", ".abc"]
            .into_iter()
            .find(|suffix| Format::of_name(&format!("a{suffix}")) == Some(format))
            .unwrap_or_default(),
    };
    let mut files = vec![(import_layout::absolute(file), SourceFile::new(request.bytes.clone()))];
    let mut companions = Vec::new();
    for reference in limelight_models::companions(&name, &request.bytes) {
        if let Some(path) = import_layout::find(file, &reference) {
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
        let found = import_layout::find(file, reference)
            .and_then(|path| Some((read_file(&path).ok()?, path)));
        match found.filter(|_| texture::is_texture_name(reference)) {
            Some((bytes, path)) => files.push((path, SourceFile::new(bytes))),
            None if texture::is_texture_name(reference) => notes.push(format!("warning: the texture {reference} is missing, so a placeholder is shown")),
            None => notes.push(format!("warning: the texture {reference} is not PNG, JPEG, TGA, DDS, EXR or HDR, so a placeholder is shown")),
        }
    }
    let mut ids = import_layout::ids(
        request,
        &files.iter().map(|(path, _)| path.clone()).collect::<Vec<_>>(),
    );
    ids[0] += added_suffix;
    let copies: Vec<_> = files
        .into_iter()
        .zip(&ids)
        .map(|((path, bytes), id)| copy(request, id, &path, bytes))
        .collect();
    let id = copies[0].0.clone();
    let mut edits: Vec<Edit> = copies.into_iter().flat_map(|(_, edits)| edits).collect();

    let is_same_file = |source: &Source| {
        original_of(request.root, source)
            .is_some_and(|own| import::resolved(&own) == import::resolved(file))
    };
    let same_original = request
        .document
        .records::<Source>()
        .find(|(_, source)| is_same_file(source))
        .map(|(id, _)| id);
    let replaced = request.options.replaces.as_ref().or(same_original);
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
    let scale = settings.units.map_or(1.0, |units| units.metres() / parsed.metres_per_unit)
        * settings.scale.unwrap_or(1.0);
    let ready = ReadyModel::new(Source::file_of(&id).into(), parsed.clone(), Vec::new());
    let mut report = vec![heading(request, &id, format.title()), summary(&ready, scale as f32)];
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

/// What `--as` asks for, unless an earlier import of the file has already done it.
fn place(
    document: &Document,
    options: &Options,
    asset: &str,
    model: Option<&ReadyModel>,
    report: &mut Vec<String>,
) -> Vec<Edit> {
    let stem = safe_name(kind::stem(asset));
    let is_wrapped = || {
        document.records::<Prefab>().any(|(_, prefab)| {
            prefab.items.len() == 1 && prefab.items.values().all(|item| item.asset == asset)
        })
    };
    match options.kind.unwrap_or(if model.is_some() {
        import::Kind::Scene
    } else {
        import::Kind::Prefab
    }) {
        _ if model.is_some_and(|model| {
            model
                .parsed
                .nodes
                .iter()
                .all(|node| node.parts.is_empty() && node.light.is_none() && node.fov_deg.is_none())
        }) =>
        {
            report.push("not placed: it has no triangles, lights or cameras".into());
            Vec::new()
        }
        import::Kind::Scene
            if document.records::<Instance>().all(|(_, instance)| instance.asset != asset) =>
        {
            let id = document.free_id(Instance::SECTION, &stem);
            report.push(format!("placed: instances/{id}"));
            let mut others =
                model.map(|model| camera::of_model(document, &id, model)).unwrap_or_default();
            if model.is_some_and(|model| would_be_buried(document, model)) {
                report.push("note: the endless ground is now off, as it would hide part of this; environment/ground turns it on".into());
                others.push(Edit::set("environment/ground", false));
            }
            [vec![Edit::put(id, Instance { asset: asset.into(), ..Instance::default() })], others]
                .concat()
        }
        import::Kind::Prefab if model.is_some() && !is_wrapped() => {
            let id = document.free_id(Prefab::SECTION, &stem);
            report.push(format!("made: {}", Prefab::file_of(&id)));
            let items = [(stem.into(), Item { asset: asset.into(), ..Item::default() })].into();
            vec![Edit::put(id, Prefab { items, ..Prefab::default() })]
        }
        _ => Vec::new(),
    }
}

/// Only in a project that has nothing else to stand on the ground.
fn would_be_buried(document: &Document, model: &ReadyModel) -> bool {
    let has_map = document.records::<Source>().any(|(_, source)| source.kind == SourceKind::Map);
    let is_first = ["instances", "props", "roads"]
        .iter()
        .all(|section| document.entries(section).next().is_none());
    is_first
        && !has_map
        && !model.shapes.is_empty()
        && model.bounds.min.y < -0.05 * model.bounds.size().y
}

/// What it names comes with it, from beside it or from the project that it is in.
fn prefab(request: &Request, seen: &mut Vec<PathBuf>) -> Result<Imported, FileError> {
    let (file, id) = (
        request.file,
        safe_name(kind::stem(&request.file.file_name().unwrap_or_default().to_string_lossy())),
    );
    let mut prefab: Prefab =
        decode_record(&id, &request.bytes).map_err(|fault| fault.in_file(file))?;
    seen.push(import_layout::absolute(file));
    let heading = format!(
        "{}: a prefab of {} and {}",
        Prefab::file_of(&id),
        counted(prefab.items.len(), "item"),
        counted(prefab.lights.len(), "light")
    );
    let mut all =
        Imported { path: format!("prefabs/{id}"), report: vec![heading], edits: Vec::new() };
    let (mut document, mut homes) = (request.document.clone(), Object::new());
    let options =
        Options { kind: Some(import::Kind::Asset), replaces: None, ..request.options.clone() };
    for item in prefab.items.values_mut() {
        let reference = item.asset.replace('\\', "/");
        let found = [format!("../{reference}"), reference.clone()]
            .into_iter()
            .rev()
            .find_map(|path| import_layout::find(file, &path));
        let Some(path) = found.filter(|_| !homes.contains_key(&reference)) else {
            item.asset = homes
                .get(&reference)
                .and_then(|home| home.as_str())
                .map_or(reference, String::from);
            continue;
        };
        item.asset = Prefab::file_of(&safe_name(kind::stem(&path.to_string_lossy())));
        if !seen.contains(&path) && seen.len() < MOST_PREFABS {
            let inner = Request {
                document: &document,
                file: &path,
                bytes: read_file(&path)?,
                options: &options,
                ..*request
            };
            let unknown = || {
                Err(Fault::new(format!(
                    "{} names it, but it is neither a model nor a prefab",
                    file.display()
                ))
                .in_file(&path))
            };
            let imported = import(&inner, seen).unwrap_or_else(unknown)?;
            document = document
                .apply(&imported.edits)
                .map_err(|error| Fault::new(error).in_file(&path))?;
            item.asset =
                imported.path.strip_prefix("sources/").map_or(item.asset.clone(), Source::file_of);
            all.edits.extend(imported.edits);
            all.report.extend(imported.report);
        }
        homes.insert(reference, item.asset.clone().into());
    }
    all.edits.push(Edit::put(id.as_str(), prefab));
    let placed = place(&document, request.options, &Prefab::file_of(&id), None, &mut all.report);
    all.edits.extend(placed);
    Ok(all)
}
