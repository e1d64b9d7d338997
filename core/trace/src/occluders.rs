//! The instances of one tile, in a tree over their meshes' trees.

use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3A};
use limelight_world::{Aabb, Batch};
use obvhs::ray::Ray;
use serde::{Serialize, Serializer};

use crate::shape::Shape;
use crate::tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub distance_m: f32,
    /// A unit vector, on the side that the ray came from.
    pub normal: Vec3,
}

/// All that casts a shadow. Every face is opaque, from both sides.
pub struct Occluders {
    pub(crate) batches: Vec<Batch>,
    pub(crate) bounds: Aabb,
    /// One for each batch.
    shapes: Vec<Arc<Shape>>,
    /// Each with its batch, and the matrix from the world to its mesh.
    instances: Tree<(usize, Affine3A)>,
}

impl Occluders {
    pub fn new(batches: &[Batch]) -> Self {
        let batches: Vec<_> = batches.iter().filter(|batch| batch.casts_shadow).cloned().collect();
        let shapes: Vec<_> = batches.iter().map(|batch| Shape::of(&batch.mesh)).collect();
        let mut instances = Vec::new();
        for (index, (batch, shape)) in batches.iter().zip(&shapes).enumerate() {
            let matrices = batch.instances.iter().map(|instance| instance.world_from_model());
            let placed =
                matrices.map(|matrix| ((index, matrix.inverse()), shape.bounds.placed(matrix)));
            // One that is scaled flat has no space of its own.
            instances.extend(
                placed
                    .filter(|((_, inverse), own)| inverse.is_finite() && own.center().is_finite()),
            );
        }
        let bounds = instances.iter().map(|(_, own)| *own).fold(Aabb::default(), Aabb::union);
        Self { batches, bounds, shapes, instances: Tree::new(instances) }
    }

    pub(crate) fn blocks(&self, ray: Ray) -> bool {
        self.instances.any(ray, |(batch, model_from_world)| {
            self.shapes[*batch].blocks(in_model(&ray, model_from_world).0)
        })
    }

    pub(crate) fn first_hit(&self, ray: Ray) -> Option<Hit> {
        let (distance_m, normal) =
            self.instances.nearest(ray, |ray, (batch, model_from_world)| {
                let (own, stretch) = in_model(ray, model_from_world);
                let (distance, normal) = self.shapes[*batch].first_hit(own)?;
                Some((distance / stretch, model_from_world.matrix3.transpose() * normal))
            })?;
        let normal = normal.normalize_or(Vec3::Y) * -normal.dot(ray.direction.into()).signum();
        Some(Hit { distance_m, normal })
    }
}

/// With the model's units in each metre along it.
fn in_model(ray: &Ray, model_from_world: &Affine3A) -> (Ray, f32) {
    let way = model_from_world.transform_vector3a(ray.direction);
    let (origin, stretch) = (model_from_world.transform_point3a(ray.origin), way.length());
    (Ray::new(origin, way.normalize_or(Vec3A::Y), 0.0, ray.tmax * stretch), stretch)
}

impl Default for Occluders {
    fn default() -> Self {
        Self::new(&[])
    }
}

/// The instances are there so that the cache learns how large it is.
impl Serialize for Occluders {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let keys: Vec<_> = self.batches.iter().map(Batch::key).collect();
        (keys, &self.instances.leaves).serialize(serializer)
    }
}
