//! Resolves prefabs, through any depth of references, into flat lists of models and lights.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};
use limelight_derive::{Keyed, Stage, key_of};
use limelight_world::effect::Look;
use limelight_world::library::{Asset, Fault, Library, Piece, ReadyModel, resolve};
use limelight_world::model::Model;
use limelight_world::{Aabb, Id, Material, Slot, Texture};

use super::model::{AssetSettings, Item, Prefab};
use super::textures::PLACEHOLDER;
use crate::materials::model::material_id;
use crate::objects::{single, transform};

const DEEPEST: usize = 64;
/// Ten prefabs that each hold the next ten times would hold ten billion things.
const MOST_PIECES: usize = 100_000;
/// Each prefab is flattened on its own, so many small files that name a large one would fill the memory.
const MOST_PIECES_IN_ALL: usize = 2_000_000;
/// More than these in one asset only bury the first.
const MOST_FAULTS: usize = 20;

#[derive(serde::Serialize)]
pub struct ModelFile {
    pub path: Id,
    /// None while it loads, or if it has never read.
    pub parsed: Option<Keyed<Model>>,
    pub fault: Option<(Option<usize>, String)>,
    pub settings: AssetSettings,
    pub images: Vec<Option<Keyed<Texture>>>,
}

/// The last are the ids of the artist's own materials.
type Input = (Vec<ModelFile>, Vec<(Id, Prefab)>, Vec<Id>);

pub const STAGE: Stage<Input, Library> =
    Stage { name: "Resolving prefabs", version: 1, compute: library };

/// Its key holds its id, by which the artist's changes find it in a picture.
fn named(id: &Id, material: Material) -> Keyed<Material> {
    Keyed::known(key_of(&(id, &material)), material)
}

/// One step of a chain of names, in which a colon always parts two names.
pub fn link(name: &str) -> String {
    name.replace('%', "%25").replace(':', "%3A")
}

fn library((models, prefabs, authored): &Input) -> Library {
    let mut library = Library::default();
    library
        .materials
        .extend(authored.iter().map(|id| (id.clone(), named(id, Material::default()))));
    for file in models {
        let asset = model_asset(file, &mut library.materials);
        library.assets.insert(file.path.clone(), Keyed::new(asset));
    }
    let mut sources: BTreeMap<Id, Option<&Prefab>> =
        models.iter().map(|file| (file.path.clone(), None)).collect();
    sources.extend(prefabs.iter().map(|(id, prefab)| (Prefab::file_of(id).into(), Some(prefab))));
    let mut resolver =
        Resolver { library, sources: &sources, open: Vec::new(), room: MOST_PIECES_IN_ALL };
    for path in sources.keys() {
        resolver.asset(path);
    }
    resolver.library
}

fn model_asset(file: &ModelFile, all_materials: &mut BTreeMap<Id, Keyed<Material>>) -> Asset {
    let fault = |(line, cause)| Fault {
        chain: vec![file.path.clone()],
        culprit: file.path.clone(),
        line,
        cause,
    };
    let faults = file.fault.clone().map(fault).into_iter().collect();
    let Some(parsed) = &file.parsed else { return Asset { faults, ..Asset::default() } };
    let mut materials = Vec::new();
    for (name, material) in &parsed.materials {
        let id = material_id(&file.path, name);
        let map = |slot, &image: &usize| {
            file.images
                .get(image)?
                .clone()
                .filter(|map| slot == Slot::Color || *map != *PLACEHOLDER)
        };
        let material = named(&id, material.with_maps(map));
        materials.push(material.clone());
        all_materials.insert(id, material);
    }
    let asset_from_model = Affine3A::from_scale(Vec3::splat(file.settings.stretch(parsed) as f32));
    let model = Keyed::new(ReadyModel::new(file.path.clone(), parsed.clone(), materials));
    Asset {
        bounds: model.bounds.placed(asset_from_model),
        pieces: vec![Piece {
            suffix: String::new(),
            model,
            asset_from_model,
            levels: vec![(
                asset_from_model.transform_vector3(Vec3::ONE),
                glam::Quat::IDENTITY,
                Vec3::ZERO,
            )],
            tags: file.settings.tags.clone(),
            material: None,
            look: Look::default(),
        }],
        faults,
        ..Asset::default()
    }
}

struct Resolver<'a> {
    library: Library,
    sources: &'a BTreeMap<Id, Option<&'a Prefab>>,
    /// The prefabs being resolved, the outermost first.
    open: Vec<Id>,
    /// How many more models and lights the prefabs may take from what they name.
    room: usize,
}

impl Resolver<'_> {
    fn asset(&mut self, path: &Id) -> Keyed<Asset> {
        if let Some(done) = self.library.assets.get(path) {
            return done.clone();
        }
        self.open.push(path.clone());
        let mut asset = self.sources[path].map(|prefab| self.prefab(prefab)).unwrap_or_default();
        self.open.pop();
        asset.faults.iter_mut().for_each(|fault| fault.chain.insert(0, path.clone()));
        let asset = Keyed::new(asset);
        self.library.assets.insert(path.clone(), asset.clone());
        asset
    }

    fn prefab(&mut self, prefab: &Prefab) -> Asset {
        let mut asset = Asset::default();
        for (name, record) in prefab.lights.iter().filter(|(_, light)| !light.hidden) {
            asset.lights.push((format!(":{}", link(name)), record.light()));
            asset.bulbs.extend(record.bulb());
            asset.bounds = asset.bounds.union(Aabb::around(record.light().position, 0.1));
        }
        for (name, item) in &prefab.items {
            let faults = match self.inner(&item.asset, asset.pieces.len() + asset.lights.len()) {
                Ok(inner) => {
                    self.add(&mut asset, name, item, &prefab.tags, &inner);
                    inner.faults.clone()
                }
                Err(fault) => vec![fault],
            };
            for fault in faults {
                if asset.faults.len() < MOST_FAULTS
                    && asset.faults.iter().all(|known| known.culprit != fault.culprit)
                {
                    asset.faults.push(fault);
                }
            }
        }
        asset
    }

    fn inner(&mut self, reference: &str, held: usize) -> Result<Keyed<Asset>, Fault> {
        let (path, _) =
            resolve(self.sources, reference).ok_or_else(|| Fault::missing(reference))?;
        let fault = |cause: String| Fault {
            chain: vec![path.clone()],
            culprit: path.clone(),
            line: None,
            cause,
        };
        if let Some(start) = self.open.iter().position(|open| open == path) {
            let cycle = self.open[start..].join(" → ");
            return Err(fault(format!(
                "this is a cycle ({cycle} → {path}); remove one of those references"
            )));
        } else if self.open.len() > DEEPEST || self.asset(path).depth >= DEEPEST {
            return Err(fault(format!("prefabs may nest at most {DEEPEST} deep")));
        }
        let inner = self.asset(path);
        let count = inner.pieces.len() + inner.lights.len();
        if held + count > MOST_PIECES {
            return Err(fault(format!(
                "a prefab may hold at most {MOST_PIECES} models and lights in all"
            )));
        }
        self.room = self.room.checked_sub(count).ok_or_else(|| {
            fault(format!(
                "the prefabs together may hold at most {MOST_PIECES_IN_ALL} models and lights"
            ))
        })?;
        Ok(inner)
    }

    fn add(&self, asset: &mut Asset, name: &str, item: &Item, tags: &[String], inner: &Asset) {
        let (matrix, link) = (transform(item.position, item.rotation_deg, item.scale), link(name));
        let level = (
            single(item.scale),
            limelight_api::pose::rotation(single(item.rotation_deg)),
            single(item.position),
        );
        asset.depth = asset.depth.max(inner.depth + 1);
        asset.pieces.extend(inner.pieces.iter().map(|piece| {
            Piece {
                suffix: format!(":{link}{}", piece.suffix),
                model: piece.model.clone(),
                asset_from_model: matrix * piece.asset_from_model,
                levels: [&[level], &piece.levels[..]].concat(),
                look: piece.look.within(Look::named(name, item.tint, item.mask_cell, item.delay)),
                tags: [tags, &item.tags, &piece.tags].concat(),
                material: self
                    .library
                    .materials
                    .get(item.material.as_str())
                    .or(piece.material.as_ref())
                    .cloned(),
            }
        }));
        asset.lights.extend(
            inner
                .lights
                .iter()
                .map(|(suffix, light)| (format!(":{link}{suffix}"), light.placed(matrix))),
        );
        asset.bulbs.extend(inner.bulbs.iter().map(|bulb| bulb.placed(matrix)));
        asset.bounds = asset.bounds.union(inner.bounds.placed(matrix));
    }
}

#[test]
fn all_prefabs_share_one_limit() {
    let lights = ["a", "b"].map(|name| (Id::from(name), Default::default())).into();
    let item = Item { asset: "pair".into(), ..Item::default() };
    let pair = Prefab { lights, ..Prefab::default() };
    let holder = Prefab { items: [("pair".into(), item)].into(), ..Prefab::default() };
    let sources = [("pair", &pair), ("first", &holder), ("second", &holder)];
    let sources = sources.map(|(path, prefab)| (Id::from(path), Some(prefab))).into();
    let mut resolver =
        Resolver { library: Library::default(), sources: &sources, open: Vec::new(), room: 3 };
    let assets = ["first", "second"].map(|path| resolver.asset(&path.into()));
    assert_eq!(assets.map(|asset| (asset.lights.len(), asset.faults.len())), [(2, 0), (0, 1)]);
}
