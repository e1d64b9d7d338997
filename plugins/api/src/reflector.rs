//! How cube maps get into a picture.

use limelight_derive::{Key, Keyed};
use limelight_document::Document;
use limelight_viewport::CubeMap;
use limelight_world::Batch;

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
        self.add_cube_maps(at_rest, scene);
        self.finish(scene);
    }

    pub fn add_cube_maps(self, at_rest: &Document, scene: &mut Scene) {
        self.registry.reflectors.iter().for_each(|own| (own.paint)(self, at_rest, scene));
    }

    /// Adds what only the scene's own camera needs.
    pub fn finish(self, scene: &mut Scene) {
        self.registry.finishers.iter().for_each(|finish| finish(self, scene));
    }

    /// Turns a map's surroundings into what it shows: less what it cannot see, at its own levels of detail.
    pub fn seen_from(self, map: &CubeMap, batches: &mut Vec<Batch>) {
        if let Some(unseen) =
            self.registry.reflectors.iter().find_map(|own| (own.unseen)(self, map))
        {
            batches.retain(|batch| unseen.binary_search(&batch.key()).is_err());
        }
        self.registry.cube_finishers.iter().for_each(|finish| finish(self, map, batches));
    }
}
