//! `import --as branch`: the model, the textures beside it that seem to be its own, and a card.

use std::path::{Path, PathBuf};

use limelight_api::import::{self, Imported, Importer, Kind, Options, Request};
use limelight_api::{World, assets, counted};
use limelight_derive::{Engine, Keyed};
use limelight_document::sections::Source;
use limelight_document::storage::{Fault, FileError};
use limelight_document::{Document, Edit, Record, safe_name};
use limelight_formats::texture::is_texture_name;
use limelight_world::library::{Library, Pictures};

use crate::model::{Branch, PartOverride};
use crate::parts::Group;

/// Of the files beside a model, and in the folders beside it, no more are looked at.
const MOST_NEIGHBOURS: usize = 2000;

pub const IMPORTER: Importer = Importer {
    import: |request| (request.options.kind == Some(Kind::Branch)).then(|| import(request)),
    takes_from_folder: |_| false,
};

/// Imports files into one document, and gathers their edits.
struct Bringer<'a> {
    request: &'a Request<'a>,
    document: Document,
    edits: Vec<Edit>,
}

impl<'a> Bringer<'a> {
    fn new(request: &'a Request, document: Document) -> Self {
        Self { request, document, edits: Vec::new() }
    }

    /// Returns its path in the project, and its report.
    fn bring(
        &mut self,
        file: &Path,
        options: &Options,
    ) -> Result<(String, Vec<String>), FileError> {
        let (Request { registry, root, .. }, options) =
            (self.request, Options { kind: Some(Kind::Asset), ..options.clone() });
        let own = import::import(registry, &self.document, *root, file, &options)?;
        self.document =
            self.document.apply(&own.edits).map_err(|error| Fault::new(error).in_file(file))?;
        self.edits.extend(own.edits);
        Ok((Source::file_of(own.path.trim_start_matches("sources/")), own.report))
    }

    /// With its textures decoded.
    fn world(&self) -> World {
        let mut engine =
            self.request.options.cache.clone().map(Engine::with_disk).unwrap_or_default();
        World::derive_all(self.request.registry, &self.document, &mut engine)
    }
}

fn neighbours(model: &Path) -> Vec<String> {
    let list = |folder: &Path| {
        std::fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .take(MOST_NEIGHBOURS)
            .map(|own| own.path())
    };
    let model = import::copy::absolute(model);
    let beside: Vec<PathBuf> = model.parent().into_iter().flat_map(list).collect();
    let all =
        beside.iter().cloned().chain(beside.iter().flat_map(|own| list(own))).take(MOST_NEIGHBOURS);
    all.filter_map(|own| own.into_os_string().into_string().ok())
        .filter(|own| is_texture_name(own))
        .collect()
}

fn groups(world: &World, model: &str) -> Vec<Group> {
    let asset = world.channels.get::<Keyed<Library>>().and_then(|own| own.find(model));
    asset.map(|own| Group::of_asset(own)).unwrap_or_default()
}

fn import(request: &Request) -> Result<Imported, FileError> {
    // It is looked at in a project of its own, so that the artist's need not be derived.
    let mut trial = Bringer::new(request, request.registry.new_document(None));
    let (tried, _) =
        trial.bring(request.file, &Options { replaces: None, ..request.options.clone() })?;
    let (world, on_disk, none) = (trial.world(), neighbours(request.file), Pictures::default());
    let found = groups(&world, &tried);
    if found.is_empty() {
        return Err(Fault::new(
            "a branch must be a model with triangles: OBJ, glTF, FBX, Alembic or COLLADA",
        )
        .in_file(request.file));
    }
    let pictures = world.channels.get().unwrap_or(&none);
    let guessed = found
        .iter()
        .flat_map(|own| own.guess_files(pictures, on_disk.iter().map(String::as_str), None));
    let mut extra: Vec<&str> =
        guessed.flatten().filter(|own| !pictures.0.contains_key(*own)).collect();
    extra.sort_unstable();
    extra.dedup();

    let mut real = Bringer::new(request, request.document.clone());
    let (model, mut report) = real.bring(request.file, request.options)?;
    for file in extra.into_iter().map(Path::new) {
        report.push(match real.bring(file, &Options::default()) {
            Ok((path, _)) => format!("guessed: {path} is one of its textures"),
            Err(error) => format!("skipped: {error}"),
        });
        // A file that does not read has just been reported.
        let _ = trial.bring(file, &Options::default());
    }
    let world = trial.world();
    for group in groups(&world, &tried) {
        let part = group.part(&trial.document, world.channels.get().unwrap_or(&none));
        let triangles = counted(part.triangle_count(), "triangle");
        report.push(format!(
            "part: {} is {}, from {} ({triangles})",
            part.name,
            part.kind_word(),
            part.reason
        ));
    }
    report.push(format!(
        "note: `get {}` lists the parts, and `set` corrects them",
        PartOverride::SECTION
    ));

    let (document, mut edits) = (real.document, real.edits);
    let earlier = document.records::<Branch>().find(|own| assets::names(&own.1.model, &model));
    let id = earlier.map(|own| own.0.clone()).unwrap_or_else(|| {
        let id = document.free_id(
            Branch::SECTION,
            &safe_name(&request.file.file_stem().unwrap_or_default().to_string_lossy()),
        );
        let shown = document
            .records::<Branch>()
            .map(|own| own.1)
            .filter(|own| own.card.is_empty() && !own.hidden);
        let east_m = shown.map(|own| own.position[0] + 2.0 * own.size + 1.0).fold(0.0, f64::max);
        report.push(format!("made: {}", Branch::path(&id)));
        edits.push(Edit::put(
            id.clone(),
            Branch { model, position: [east_m, 0.0, 0.0], ..Branch::default() },
        ));
        id
    });
    Ok(Imported { path: Branch::path(&id), edits, report })
}
