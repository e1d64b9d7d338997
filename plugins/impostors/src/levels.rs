//! The city as a bake sees it.

use limelight_api::Levels;
use limelight_world::detail::Part;
use limelight_world::{Aabb, Batch, Mesh};

use crate::plan::{Building, Impostors};

impl Levels for Impostors {
    fn replaces(&self, batch: &Batch) -> bool {
        self.plan.owners.contains_key(&batch.key())
    }

    fn has_kit(&self) -> bool {
        self.plan.plots.values().any(|plot| plot.has_kit)
    }

    fn around(&self, ground: Aabb, matters: &(dyn Fn(Aabb) -> bool + Sync)) -> Vec<Batch> {
        let column = Aabb { min: ground.min.with_y(f32::MIN), max: ground.max.with_y(f32::MAX) };
        let is_near = |own: &Building| own.subject.bounds.touches(column);
        let is_far = |own: &Building| !is_near(own) && matters(own.subject.bounds);
        let wanted: Vec<_> =
            self.plan.zones.values().filter(|own| own.buildings().any(is_far)).collect();
        let mut far = Mesh::default();
        for zone in self.workshop.all(&wanted) {
            for (index, building) in zone.plan.buildings().enumerate().filter(|own| is_far(own.1)) {
                zone.add_distant(&mut far, index, building, zone.tones[index].mean_albedo);
            }
        }
        let near = self.plan.buildings().filter(|own| is_near(own));
        let mut batches = Part::batches(near.flat_map(|own| own.subject.placed_parts()));
        batches.extend((!far.indices.is_empty()).then(|| Batch::single(far)));
        batches
    }
}
