//! Buildings that are held in full only near the camera, and stood in for from afar.

use std::sync::Arc;

use glam::Affine3A;
use limelight_derive::{Key, TileMap};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::library::Shape;
use crate::{Aabb, Batch, Id};

/// Sills and glazing bars are about this thick.
const TRIM_M: f32 = 0.12;

/// What becomes of something beyond the tiles that are held in full.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Treatment {
    #[default]
    Include,
    Skip,
    Hibernate,
}

impl Treatment {
    /// The one that a list of lower-case tags asks for. The first of these wins.
    pub fn tagged(has: impl Fn(&str) -> bool) -> Option<Self> {
        let tags =
            [("skip", Self::Skip), ("hibernate", Self::Hibernate), ("include", Self::Include)];
        tags.into_iter().find(|(tag, _)| has(tag)).map(|(_, treatment)| treatment)
    }
}

/// A piece of a building, in the building's own space.
#[derive(Clone)]
pub struct Part {
    pub shape: Shape,
    pub treatment: Treatment,
    /// It is thin, and leaves no hole when it is too small to draw.
    pub is_trim: bool,
}

impl Part {
    pub fn placed(self, matrix: Affine3A) -> Self {
        Self { shape: Shape { instance: self.shape.instance.placed(matrix), ..self.shape }, ..self }
    }

    pub fn batches(parts: impl IntoIterator<Item = Self>) -> Vec<Batch> {
        let (trim, rest): (Vec<_>, Vec<_>) = parts.into_iter().partition(|part| part.is_trim);
        let [trim, rest] =
            [trim, rest].map(|parts| Shape::batches(parts.into_iter().map(|part| part.shape)));
        rest.into_iter().chain(trim.into_iter().map(|batch| batch.detail(TRIM_M))).collect()
    }
}

/// How a building's parts compare with the batches that its plugin draws for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Origin {
    /// They are the same.
    Model,
    /// They are the same, and cheaper to draw than an impostor.
    Extrusion,
    /// The batches are only its outline, extruded.
    Kit,
}

/// A building, or any other model that stands still.
#[derive(Clone, Serialize)]
pub struct Subject {
    pub id: Id,
    pub origin: Origin,
    pub world_from_own: Affine3A,
    /// In the world.
    pub bounds: Aabb,
    /// Nothing shows its underside.
    pub is_grounded: bool,
    /// The same for all whose included parts have the same faces, whatever their colours.
    pub form: Key,
    /// The same for all whose parts are the same in every way.
    pub look: Key,
    /// It is called off the interface's thread, and what it makes is not kept.
    #[serde(skip)]
    pub parts: Arc<dyn Fn() -> Vec<Part> + Send + Sync>,
}

impl Subject {
    pub fn placed_parts(&self) -> impl Iterator<Item = Part> + use<> {
        let matrix = self.world_from_own;
        (self.parts)().into_iter().map(move |part| part.placed(matrix))
    }
}

#[derive(Default, Serialize)]
pub struct Lot {
    pub subjects: Vec<Subject>,
    /// The [`Batch::key`] of each batch that draws them and nothing else.
    pub batches: Vec<Key>,
}

/// The channel of one plugin's subjects.
#[derive(Clone, Serialize)]
pub struct Lots(pub TileMap<Lot>);
