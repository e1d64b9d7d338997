//! Finer meshes for the instances that are large in the picture.

use limelight_derive::{Key, Keyed};
use limelight_world::{Aabb, Batch, Instance, Mesh};

use crate::{Scene, Snapshot};

/// A channel. Stages and painters draw the coarse mesh, which rays, cube maps and exports then see.
pub struct Ladder {
    pub coarse: Key,
    pub bounds: Aabb,
    /// The coarsest first, each with the share of the picture's height from which it is used.
    pub finer: Vec<(f32, Keyed<Mesh>)>,
}

pub(crate) fn finish(snapshot: Snapshot, scene: &mut Scene) {
    let (camera, mut added) = (scene.camera, Vec::new());
    let ladders: Vec<&Ladder> = snapshot.world.channels.all().collect();
    if ladders.is_empty() {
        return;
    }
    scene.batches.retain(|batch| {
        let Some(ladder) = ladders.iter().find(|own| own.coarse == batch.mesh.key()) else {
            return true;
        };
        let rung = |size_m: f32, place: Aabb| {
            let share = size_m / 2.0 / camera.half_height_near(place);
            ladder.finer.partition_point(|own| own.0 <= share)
        };
        let largest_m = batch.detail_m.min(batch.bounds.size().length());
        if rung(largest_m, batch.bounds) == 0 {
            return true;
        }
        let mut rungs = vec![Vec::<Instance>::new(); ladder.finer.len() + 1];
        for instance in batch.instances.iter() {
            let bounds = ladder.bounds.placed(instance.world_from_model());
            let size_m = bounds.size().length().min(largest_m);
            rungs[rung(size_m, Aabb::of([bounds.center()]))].push(*instance);
        }
        let meshes = [&batch.mesh].into_iter().chain(ladder.finer.iter().map(|own| &own.1));
        added.extend(meshes.zip(rungs).filter(|own| !own.1.is_empty()).map(|(mesh, instances)| {
            let Batch { mesh, instances, bounds, .. } =
                Batch::bounded(mesh.clone(), ladder.bounds, instances);
            Batch { mesh, instances, bounds, ..batch.clone() }
        }));
        false
    });
    scene.batches.append(&mut added);
}
