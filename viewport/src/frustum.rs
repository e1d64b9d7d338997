//! Culling by the planes of a projection (Gribb and Hartmann, 2001).

use glam::{Mat4, Vec3, Vec4};
use limelight_world::{Aabb, Batch, Camera};

use crate::view::View;
use crate::{CubeMap, Influence, Scene, ViewMode};

/// Farther than any is captured, or shown as a ball.
const PROBES_WITHIN_M: f32 = 450.0;

pub struct Frustum {
    /// The four sides. In perspective they meet at the eye, and so shut out what is behind it too.
    planes: [Vec4; 4],
    origin: Vec3,
}

impl Frustum {
    pub fn new(clip_from_relative: Mat4, origin: Vec3) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_relative.row(row));
        Self { planes: [w + x, w - x, w + y, w - y], origin }
    }

    pub fn may_see(&self, bounds: Aabb) -> bool {
        let reaches = |plane: &Vec4| {
            let farthest = Vec3::select(plane.truncate().cmpgt(Vec3::ZERO), bounds.max, bounds.min);
            plane.dot((farthest - self.origin).extend(1.0)) >= 0.0
        };
        !bounds.is_empty() && self.planes.iter().all(reaches)
    }
}

/// Whether a batch's detail would cover half a pixel, in a picture of that height.
fn is_large_enough(camera: &Camera, height: f32) -> impl Fn(&Batch) -> bool + use<> {
    let (origin, at) = (camera.origin(), |distance_m: f32| {
        camera.half_height_at(camera.eye + camera.axes()[2] * distance_m) / height
    });
    let (least_m, per_m) = (at(0.0), if camera.plan { 0.0 } else { at(1.0) });
    move |batch| batch.detail_m > least_m.max(per_m * batch.bounds.distance(origin))
}

impl Scene {
    /// A copy for a camera, without the detail that is too far to show in a picture of that height,
    /// or the probes that are too far to be captured. A cube map that `is_kept` stays in any case.
    pub fn within_reach(
        &mut self,
        camera: Camera,
        height: f32,
        is_kept: impl Fn(&CubeMap) -> bool,
    ) -> Self {
        let (batches, maps) =
            (std::mem::take(&mut self.batches), std::mem::take(&mut self.reflections.maps));
        let (mut own, is_large) =
            (Self { camera, ..self.clone() }, is_large_enough(&camera, height));
        own.batches = batches.iter().filter(|batch| is_large(batch)).cloned().collect();
        let around = if camera.plan { camera.target } else { camera.eye };
        let is_near = |map: &&CubeMap| match map.influence {
            Influence::Volume(bounds) if self.mode != ViewMode::Probes => {
                bounds.distance(around) < PROBES_WITHIN_M || is_kept(map)
            }
            _ => true,
        };
        own.reflections.maps = maps.iter().filter(is_near).cloned().collect();
        (self.batches, self.reflections.maps) = (batches, maps);
        own
    }
}

/// Solids nearest first, and then what lies on the ground, so that hidden pixels are not shaded.
pub fn visible(scene: &Scene, view: View) -> Vec<&Batch> {
    let camera = &scene.camera;
    let frustum = Frustum::new(view.clip_from_relative(camera), camera.origin());
    let distance = |batch: &Batch| batch.bounds.distance(camera.origin());
    let is_large = is_large_enough(camera, view.picture_size.y as f32);
    let mut batches: Vec<_> =
        scene.batches.iter().filter(|b| frustum.may_see(b.bounds) && is_large(b)).collect();
    batches.sort_by_cached_key(|batch| (!batch.casts_shadow, distance(batch).to_bits()));
    batches
}

/// Nothing in the picture is closer to the eye than this.
pub fn nearest_m(scene: &Scene, view: View) -> f32 {
    let origin = scene.camera.origin();
    let frustum = Frustum::new(view.clip_from_relative(&scene.camera), origin);
    let to_ground_m =
        scene.ground_srgb.map_or(f32::INFINITY, |_| (origin.y - scene.ground_m).abs());
    let seen = scene.batches.iter().filter(|batch| frustum.may_see(batch.bounds));
    let nearest_m = seen.map(|batch| batch.bounds.distance(origin)).fold(to_ground_m, f32::min);
    if nearest_m.is_finite() { nearest_m } else { 0.0 }
}

#[test]
fn only_what_is_in_view_and_large_enough_is_drawn() {
    let mut scene = Scene::new(Camera::looking(Vec3::ZERO, Vec3::NEG_Z));
    let cube = |center| {
        let mut mesh = limelight_world::Mesh::default();
        mesh.cuboid(center, Vec3::ONE, Default::default());
        Batch::single(mesh)
    };
    scene.batches = vec![
        cube(Vec3::Z * 9.0),
        cube(Vec3::new(30.0, 0.0, -9.0)),
        cube(Vec3::NEG_Z * 900.0).detail(0.1),
        cube(Vec3::NEG_Z * 9.0),
    ];
    assert_eq!(visible(&scene, View::whole(glam::UVec2::splat(500))), [&scene.batches[3]]);
}
