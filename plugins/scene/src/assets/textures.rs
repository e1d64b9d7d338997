//! Decodes the project's textures, and finds each model's.

use std::sync::{Arc, LazyLock};

use limelight_api::import::fault;
use limelight_api::{Action, Problem, Severity, World, assets};
use limelight_derive::{Key, Keyed, Load, Pass, key_of};
use limelight_document::sections::Source;
use limelight_document::storage::Fault;
use limelight_world::model::Image;
use limelight_world::{Texels, Texture};

use super::catalog::{Catalog, Files};
use super::flatten::ModelFile;
use super::kind::{self, Kind};
use super::load::{crashed, or_last_good, warn};

/// Pink and grey squares, which no one takes for art.
pub static PLACEHOLDER: LazyLock<Keyed<Texture>> = LazyLock::new(|| {
    let texel = |index: usize| {
        if (index / 8 + index / 512).is_multiple_of(2) {
            [255, 60, 220, 255]
        } else {
            [70, 70, 70, 255]
        }
    };
    Keyed::new(Texture { size: [64; 2], texels: Texels::Bytes((0..64 * 64).map(texel).collect()) })
});

#[derive(Clone, serde::Serialize)]
struct Encoded {
    key: Key,
    suffix: String,
    #[serde(skip)]
    bytes: Arc<[u8]>,
}

static TEXTURES: Load<Encoded, Texture, Fault> = Load {
    name: "Loading textures",
    version: 1,
    compute: |image| {
        limelight_formats::texture::read(&format!("image{}", image.suffix), &image.bytes)
            .map_err(fault)
    },
    crashed,
    bytes: |texture| match &texture.texels {
        Texels::Bytes(texels) => size_of_val(&**texels),
        Texels::Floats(texels) => size_of_val(&**texels),
    },
    codec: None,
};

fn embedded_name(model: &ModelFile, index: usize) -> String {
    format!("{} (image {})", model.path, index + 1)
}

pub fn attach(
    pass: &mut Pass,
    world: &mut World,
    files: &Files,
    models: &mut [ModelFile],
    catalog: &mut Catalog,
) {
    if world.draws {
        decode(pass, world, files, models, catalog);
    }
    for model in models {
        let Some(parsed) = model.parsed.clone() else { continue };
        for (index, image) in parsed.images.iter().enumerate() {
            let name = match image {
                Image::Embedded(_) => Ok(embedded_name(model, index)),
                Image::File(name) => {
                    files.find(&model.path, name).map(|(path, _)| path.clone()).ok_or(name)
                }
            };
            let texture = name.map(|name| {
                if world.draws {
                    catalog.textures.get(&name).cloned()
                } else {
                    Some(stand_in(catalog, name))
                }
            });
            model.images.push(texture.unwrap_or_else(|name| {
                world.problems.push(missing(&model.path, name));
                Some(PLACEHOLDER.clone())
            }));
        }
    }
}

/// A world that does not draw decodes nothing, but its materials must still name their maps.
fn stand_in(catalog: &mut Catalog, name: String) -> Keyed<Texture> {
    let texture =
        Keyed::known(key_of(&name), Texture { size: [0; 2], texels: Texels::Bytes(Vec::new()) });
    catalog.origins.insert(texture.key(), (name.clone(), [].into()));
    catalog.textures.insert(name, texture.clone());
    texture
}

fn missing(model: &str, name: &str) -> Problem {
    let home = kind::join(model, name.rsplit('/').next().unwrap_or(name));
    let message = format!(
        "{model} needs the texture {name}, which is missing, so a placeholder is shown. Put it at {home}."
    );
    let mut problem = Problem::new(Severity::Warning, message).about(assets::record_of(model));
    problem.fixes.extend(Source::id_of(&home).map(|id| ("Find it", Action::Relink(id.into()))));
    problem
}

fn decode(
    pass: &mut Pass,
    world: &mut World,
    files: &Files,
    models: &[ModelFile],
    catalog: &mut Catalog,
) {
    let mut images: Vec<(String, Encoded)> = Vec::new();
    for (path, file) in files.of_kind(Kind::Texture) {
        images.push((
            path.clone(),
            Encoded { key: key_of(file), suffix: kind::suffix(path), bytes: file.bytes().clone() },
        ));
    }
    for (model, parsed) in models.iter().filter_map(|model| Some((model, model.parsed.as_ref()?))) {
        for (index, image) in parsed.images.iter().enumerate() {
            if let Image::Embedded(bytes) = image {
                // Only TGA cannot be told by its content.
                let encoded = Encoded {
                    key: key_of(&(parsed, index)),
                    suffix: ".tga".into(),
                    bytes: bytes.clone(),
                };
                images.push((embedded_name(model, index), encoded));
            }
        }
    }
    let results = pass.load(&TEXTURES, images.iter().map(|(_, encoded)| encoded.clone()).collect());
    for ((name, encoded), loaded) in images.into_iter().zip(results) {
        let (texture, fault) = or_last_good(pass, &name, loaded);
        if let Some(texture) = &texture {
            catalog.origins.insert(texture.key(), (name.clone(), encoded.bytes));
        }
        let shown = texture.or_else(|| fault.as_ref().map(|_| PLACEHOLDER.clone()));
        fault.into_iter().for_each(|fault| warn(world, &name, fault));
        catalog.textures.extend(shown.map(|texture| (name, texture)));
    }
}
