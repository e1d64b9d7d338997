//! From the project's files to the `Catalog` and `Library` channels. A file that stops reading keeps
//! its last good contents.

use std::collections::BTreeMap;

use limelight_api::import::fault;
use limelight_api::{Problem, Severity, World, assets};
use limelight_derive::{Codec, Keyed, Load, Loaded, Pass, Stage};
use limelight_document::sections::SourceFile;
use limelight_document::storage::Fault;
use limelight_document::{Document, Id};
use limelight_world::library::Pictures;
use limelight_world::model::Model;
use limelight_world::{Lut, Shader};

use super::catalog::{Catalog, Files};
use super::flatten::{self, ModelFile};
use super::kind::{self, Kind};
use super::model::AssetSettings;
use super::textures;
use crate::materials::model::{MaterialRecord, is_authored};

/// A model's suffix, its file, and the other files that it needs by the names that it gives them.
pub type ModelInput = (String, SourceFile, Vec<(String, SourceFile)>);

pub static MODELS: Load<ModelInput, Model, Fault> = Load {
    name: "Loading models",
    version: limelight_models::VERSION,
    compute: |(suffix, file, companions)| {
        let companion =
            |name: &str| Some(companions.iter().find(|(own, _)| own == name)?.1.bytes().clone());
        limelight_models::read(&format!("model{suffix}"), file.bytes(), &companion)
            .map_err(|error| Fault { line: error.line, cause: error.cause })
    },
    crashed,
    bytes: |model| model.parts.iter().map(|part| part.mesh.bytes()).sum(),
    codec: Some(Codec { encode: limelight_models::encode, decode: limelight_models::decode }),
};

static SHADERS: Load<SourceFile, Shader, Fault> = Load {
    name: "Compiling shaders",
    version: 1,
    compute: read_shader,
    crashed,
    bytes: |shader| shader.source.len(),
    codec: None,
};

static LUTS: Load<SourceFile, Lut, Fault> = Load {
    name: "Loading LUTs",
    version: 1,
    compute: |file| limelight_formats::lut::read(file.bytes()).map_err(fault),
    crashed,
    bytes: |lut| lut.cube.iter().chain(&lut.curves).map(|table| size_of_val(&*table.entries)).sum(),
    codec: None,
};

const COMPANIONS: Stage<(String, SourceFile), Vec<String>> = Stage {
    name: "Finding a model's files",
    version: 1,
    compute: |(suffix, file)| limelight_models::companions(&format!("model{suffix}"), file.bytes()),
};

pub fn crashed(message: String) -> Fault {
    Fault::new(format!(
        "reading it failed ({message}). This is a bug in Limelight; please report it"
    ))
}

pub fn read_shader(file: &SourceFile) -> Result<Shader, Fault> {
    limelight_viewport::compile_shader(&limelight_curve::decode_text(file.bytes()))
        .map_err(|error| Fault { line: error.line, cause: error.cause })
}

/// The result if there is one, or else the last good one; and what is wrong with the file now.
pub fn or_last_good<T: Send + Sync + 'static>(
    pass: &mut Pass,
    name: &str,
    loaded: Loaded<T, Fault>,
) -> (Option<Keyed<T>>, Option<Fault>) {
    (pass.or_last_good(name, loaded.clone().and_then(Result::ok)), loaded.and_then(Result::err))
}

/// A warning, which becomes an error if a picture turns out to need the file.
pub fn warn(world: &mut World, path: &str, fault: Fault) {
    let problem = Problem { severity: Severity::Warning, ..Problem::in_file(&fault.in_file(path)) };
    world.problems.push(problem.about(assets::record_of(path)));
}

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let files = Files::of(document);
    let ids = document.records::<SourceFile>().map(|(id, _)| id.clone());
    let mut catalog = Catalog {
        ids: ids.filter(|id| Kind::of_name(id).is_some()).collect(),
        shaders: each(pass, world, &files, Kind::Shader, &SHADERS),
        luts: each(pass, world, &files, Kind::Lut, &LUTS),
        ..Catalog::default()
    };
    let mut models = models(document, pass, &files);
    textures::attach(pass, world, &files, &mut models, &mut catalog);
    super::occlusion::bake(pass, world, &mut models);
    let materials = document.records::<MaterialRecord>().map(|(id, _)| id.clone());
    let authored: Vec<Id> = materials.filter(|id| is_authored(id)).collect();
    let library = pass.run(&flatten::STAGE, &(models, document.table(), authored));
    for fault in library.assets.values().flat_map(|asset| &asset.faults) {
        assets::report(world, None, fault);
    }
    world.channels.publish(library);
    world.channels.publish(Pictures(catalog.textures.clone()));
    world.channels.publish(catalog);
}

fn each<T: Send + Sync + 'static>(
    pass: &mut Pass,
    world: &mut World,
    files: &Files,
    kind: Kind,
    stage: &'static Load<SourceFile, T, Fault>,
) -> BTreeMap<String, Keyed<T>> {
    let results = pass.load(stage, files.of_kind(kind).map(|&(_, file)| file.clone()).collect());
    let mut all = BTreeMap::new();
    for ((path, _), loaded) in files.of_kind(kind).zip(results) {
        let (value, fault) = or_last_good(pass, path, loaded);
        all.extend(value.map(|value| (path.clone(), value)));
        fault.into_iter().for_each(|fault| warn(world, path, fault));
    }
    all
}

fn models(document: &Document, pass: &mut Pass, files: &Files) -> Vec<ModelFile> {
    let input = |(path, file): &(String, &SourceFile)| {
        let own = (kind::suffix(path), SourceFile::clone(file));
        let names = pass.run(&COMPANIONS, &own);
        let companions =
            names.iter().filter_map(|name| Some((name.clone(), files.find(path, name)?.1.clone())));
        (own.0, own.1, companions.collect())
    };
    let inputs = files.of_kind(Kind::Model).map(input).collect();
    let results = pass.load(&MODELS, inputs);
    let model = |((path, _), loaded): (&(String, &SourceFile), _)| {
        let (parsed, fault) = or_last_good(pass, path, loaded);
        let id = limelight_document::sections::Source::id_of(path).unwrap_or_default();
        ModelFile {
            path: path.as_str().into(),
            parsed,
            fault: fault.map(|fault| (fault.line, fault.cause)),
            settings: document.record::<AssetSettings>(&id).cloned().unwrap_or_default(),
            images: Vec::new(),
        }
    };
    files.of_kind(Kind::Model).zip(results).map(model).collect()
}
