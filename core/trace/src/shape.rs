//! A mesh's triangles, in its own space.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use glam::{Vec3, Vec3A};
use limelight_derive::{Key, Keyed};
use limelight_world::{Aabb, Mesh};
use obvhs::ray::Ray;

use crate::tree::{OVERLAP, Tree};

/// Those in use, so that every tile with an instance of a mesh shares one tree.
static SHAPES: Mutex<BTreeMap<Key, Weak<Shape>>> = Mutex::new(BTreeMap::new());

pub struct Shape {
    mesh: Keyed<Mesh>,
    pub bounds: Aabb,
    /// Built when a ray first reaches an instance.
    triangles: OnceLock<Triangles>,
}

/// Opaque from both sides.
pub struct Triangles(Tree<[Vec3; 3]>);

impl Triangles {
    pub fn new(all: impl Iterator<Item = [Vec3; 3]>) -> Self {
        Self(Tree::new(all.map(|own| (own, Aabb::of(own))).collect()))
    }

    /// Whether one lies within a distance along a unit vector.
    pub fn blocks(&self, origin: Vec3, direction: Vec3, distance: f32) -> bool {
        self.stop(Ray::new(origin.into(), direction.into(), 0.0, distance))
    }

    fn stop(&self, ray: Ray) -> bool {
        self.0.any(ray, |triangle| meet(&ray, *triangle).is_some())
    }
}

impl Shape {
    pub fn of(mesh: &Keyed<Mesh>) -> Arc<Self> {
        let mut shapes = SHAPES.lock().unwrap_or_else(PoisonError::into_inner);
        shapes.get(&mesh.key()).and_then(Weak::upgrade).unwrap_or_else(|| {
            if shapes.len().is_multiple_of(256) {
                shapes.retain(|_, shape| shape.strong_count() > 0);
            }
            let shape = Arc::new(Self {
                mesh: mesh.clone(),
                bounds: mesh.bounds(),
                triangles: OnceLock::new(),
            });
            shapes.insert(mesh.key(), Arc::downgrade(&shape));
            shape
        })
    }

    fn triangles(&self) -> &Triangles {
        self.triangles.get_or_init(|| Triangles::new(self.mesh.triangles()))
    }

    pub fn blocks(&self, ray: Ray) -> bool {
        self.triangles().stop(ray)
    }

    /// The distance, and a normal of any length and on either side.
    pub fn first_hit(&self, ray: Ray) -> Option<(f32, Vec3)> {
        self.triangles()
            .0
            .nearest(ray, |ray, &[a, b, c]| Some((meet(ray, [a, b, c])?, (b - a).cross(c - a))))
    }
}

/// Möller and Trumbore (1997). obvhs's own leaks along edges.
fn meet(ray: &Ray, triangle: [Vec3; 3]) -> Option<f32> {
    let [a, b, c] = triangle.map(Vec3A::from);
    let (across, from_a) = (ray.direction.cross(c - a), ray.origin - a);
    let (scale, lever) = ((b - a).dot(across).recip(), from_a.cross(b - a));
    let (u, v) = (from_a.dot(across) * scale, ray.direction.dot(lever) * scale);
    let distance = (c - a).dot(lever) * scale;
    let is_inside = u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP;
    (is_inside && distance > 0.0 && distance < ray.tmax).then_some(distance)
}
