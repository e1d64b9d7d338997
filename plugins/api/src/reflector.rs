//! How cube maps get into a picture.

use limelight_derive::{Key, Keyed};
use limelight_document::Document;
use limelight_viewport::CubeMap;

use crate::{Scene, Snapshot};

/// A source of cube maps. They are pictures of the scene, so it runs after every painter.
pub struct Reflector {
    /// It is also given the document at rest, from which to pose other moments.
    pub paint: fn(Snapshot, &Document, &mut Scene),
    /// For one of its own maps, the sorted keys of the batches that a capture can leave out.
    pub unseen: fn(Snapshot, &CubeMap) -> Option<Keyed<Vec<Key>>>,
}

impl Snapshot<'_> {
    /// Adds the cube maps, and then the last touches, to what [`Self::scene`] gave.
    pub fn reflect(self, at_rest: &Document, scene: &mut Scene) {
        self.registry.reflectors.iter().for_each(|own| (own.paint)(self, at_rest, scene));
        self.registry.finishers.iter().for_each(|finish| finish(self, scene));
    }

    pub fn unseen_from(self, map: &CubeMap) -> Keyed<Vec<Key>> {
        self.registry.reflectors.iter().find_map(|own| (own.unseen)(self, map)).unwrap_or_default()
    }
}
