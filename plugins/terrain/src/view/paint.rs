//! Adds the ground to each frame's scene, from what the store has or can make.

use limelight_api::{ForExport, Scene, Snapshot};
use limelight_derive::{Key, Keyed, key_of};
use limelight_world::course::Course;
use limelight_world::mow::{Stripes, Turf};
use limelight_world::terrain::Ponds;
use limelight_world::{Batch, Instance};
use rayon::prelude::*;

use super::land::Land;
use super::material::{BARE_SRGB, Look};
use super::model::CourseView;
use super::quadtree::{self, Node};
use super::store::Store;
use super::{baked, blades, cover, relief, sea};
use crate::masks::Masks;

pub struct Painter<'a> {
    pub store: &'a Store,
    pub land: Land<'a>,
    pub masks: &'a Masks,
    pub ponds: &'a Ponds,
    pub turf: &'a Turf,
    pub stripes: Stripes,
    /// Of all that meshes and textures depend on. While it stays the same, no node need look closer.
    pub key: Key,
}

pub fn paint(snapshot: Snapshot, scene: &mut Scene) {
    let terrain = snapshot.terrain().filter(|own| !own.is_empty() && !own.bounds.is_empty());
    let (Some(terrain), Some(store), Some(masks)) =
        (terrain, snapshot.channel::<Keyed<Store>>(), snapshot.channel::<Keyed<Masks>>())
    else {
        return;
    };
    let course = snapshot.channel::<Keyed<Course>>().map(|own| own.bounds()).unwrap_or_default();
    let (no_ponds, no_turf) = Default::default();
    let (ponds, turf) =
        (snapshot.channel().unwrap_or(&no_ponds), snapshot.channel().unwrap_or(&no_turf));
    let painter = Painter {
        store,
        land: Land::new(terrain, course),
        masks,
        ponds,
        turf,
        stripes: scene.stripes,
        key: key_of(&(terrain, course, masks, ponds, turf, scene.stripes.width_m)),
    };
    scene.ground_srgb = scene.ground_srgb.and(Some(BARE_SRGB));
    let settings = snapshot.document.settings::<CourseView>();
    let sea_m = sea::level_m(snapshot, &settings);
    let look = Look::new(&settings, snapshot.channel(), scene.stripes.contrast, sea_m);
    scene.ground_m = sea_m.unwrap_or(painter.land.floor_m);
    scene.ground_material = sea_m.map(|_| look.open_sea());
    if snapshot.channel::<ForExport>().is_some() {
        let batches = store.get("whole", (painter.key, scene.stripes.contrast), |_| {
            let batches = baked::batches(&painter);
            let bytes = batches.len() * SHARED_BYTES;
            (batches, bytes)
        });
        return scene.batches.extend_from_slice(&batches);
    }
    scene.follows_camera = true;
    let has_blades = settings.grass && !scene.camera.plan;
    let nodes = quadtree::seen(&painter.land, &scene.camera);
    let batches: Vec<_> =
        nodes.into_par_iter().map(|node| painter.batches(node, &look, scene, has_blades)).collect();
    scene.batches.extend(batches.into_iter().flatten());
    store.end_frame();
}

impl Painter<'_> {
    fn batches(&self, node: Node, look: &Look, scene: &Scene, has_blades: bool) -> Vec<Batch> {
        let parts = self.store.get("node", (self.key, node), |_| {
            let relief = relief::relief(self.store, &self.land, self.ponds, node);
            let cover = cover::cover(self.store, self.masks, node);
            let mow_map = cover::mow_map(self.store, self.turf, self.stripes.width_m, node);
            ((relief, cover, mow_map), SHARED_BYTES)
        });
        let (relief, cover, mow_map) = &*parts;
        let material = Some(look.material(node, relief, cover, mow_map.clone()));
        let batch = |mesh, bounds| Batch {
            material: material.clone(),
            ..Batch::bounded(mesh, bounds, vec![Instance::default()]).shadowless()
        };
        // Only ground that is steeper than the sun's rays can shade any other.
        let casts_shadow = relief.steepest > 0.8 * scene.sky.sun_elevation_deg.to_radians().tan();
        let ground = Batch { casts_shadow, ..batch(relief.mesh.clone(), relief.bounds) };
        let plots =
            if has_blades { blades::near(self, node, scene.camera.eye) } else { Vec::new() };
        [ground]
            .into_iter()
            .chain(plots.into_iter().map(|(mesh, bounds)| batch(mesh, bounds)))
            .collect()
    }
}

/// What a node is charged for keeping its parts alive, which are counted by themselves too.
const SHARED_BYTES: usize = 100_000;
