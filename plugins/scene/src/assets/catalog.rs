use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use limelight_derive::{Key, Keyed};
use limelight_document::Document;
use limelight_document::sections::{Source, SourceFile};
use limelight_world::{Id, Lut, Shader, Slot, Texture};

use super::kind::{self, Kind};
use super::textures::PLACEHOLDER;

/// The channel of the files that are not placed, each by its path in the project.
#[derive(Default)]
pub struct Catalog {
    /// The id of every file of a known kind, models included.
    pub ids: Vec<Id>,
    /// With those inside models. They are decoded only in a world that draws.
    pub textures: BTreeMap<String, Keyed<Texture>>,
    pub shaders: BTreeMap<String, Keyed<Shader>>,
    pub luts: BTreeMap<String, Keyed<Lut>>,
    /// Each texture's name and the bytes that it was decoded from.
    pub origins: HashMap<Key, (String, Arc<[u8]>)>,
}

/// The files in `sources/`.
pub struct Files<'a> {
    /// By path in lower case, since models are often made where case does not matter.
    by_path: BTreeMap<String, Vec<(String, &'a SourceFile)>>,
}

impl<'a> Files<'a> {
    pub fn of(document: &'a Document) -> Self {
        let files = document.records::<SourceFile>().map(|(id, file)| (Source::file_of(id), file));
        let mut by_path = BTreeMap::<_, Vec<_>>::new();
        files.for_each(|file| by_path.entry(file.0.to_lowercase()).or_default().push(file));
        Self { by_path }
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &(String, &'a SourceFile)> {
        self.by_path.values().flatten().filter(move |(path, _)| Kind::of_name(path) == Some(kind))
    }

    /// The file that a model names.
    pub fn find(&self, model: &str, reference: &str) -> Option<&(String, &'a SourceFile)> {
        let mut paths = kind::candidates(reference).into_iter();
        paths.find_map(|relative| {
            let path = kind::join(model, &relative);
            self.by_path.get(&path.to_lowercase())?.iter().min_by_key(|(own, _)| *own != path)
        })
    }
}

impl Catalog {
    pub fn has_file(&self, path: &str) -> bool {
        Source::id_of(path).is_some_and(|id| self.ids.iter().any(|own| **own == id))
    }

    pub fn has_texture(&self, path: &str) -> bool {
        self.textures.contains_key(path)
            || Kind::of_name(path) == Some(Kind::Texture) && self.has_file(path)
    }

    /// A colour map that is missing shows as the placeholder.
    pub fn texture(&self, path: &str, slot: Slot) -> Option<Keyed<Texture>> {
        let is_missing = !path.is_empty() && !self.has_texture(path);
        let texture =
            self.textures.get(path).cloned().or_else(|| is_missing.then(|| PLACEHOLDER.clone()));
        texture.filter(|texture| slot == Slot::Color || *texture != *PLACEHOLDER)
    }
}
