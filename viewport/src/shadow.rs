//! Where the sun's one shadow map looks.

use glam::Mat4;
use glam::camera::rh::{proj::directx, view};

use crate::Scene;

pub const MAP_SIZE: u32 = 2048;
/// Casters this far toward the sun still count: a tower at sunset.
const CASTER_REACH_M: f32 = 4000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShadowView {
    pub clip_from_world: Mat4,
    pub texel_m: f32,
}

impl ShadowView {
    /// Covers what the camera looks at. Size and place move in coarse steps, so that shadows do
    /// not shimmer and the map can be kept while the view moves a little.
    pub fn fit(scene: &Scene) -> Option<Self> {
        if scene.sky.sun_lux.max_element() <= 0.0 {
            return None;
        }
        let camera = &scene.camera;
        let wanted_m = (1.25 * camera.eye.distance(camera.target) + 25.0).min(6000.0);
        let radius_m = ((wanted_m.log2() * 2.0).ceil() / 2.0).exp2();
        let ahead = camera.axes()[2].with_y(0.0) * radius_m * 0.3;
        let sun_from_world =
            view::look_to_mat4(glam::Vec3::ZERO, -scene.sky.toward_sun(), glam::Vec3::Y);
        let step_m = radius_m / 8.0;
        let center =
            (sun_from_world.transform_point3(camera.target + ahead) / step_m).round() * step_m;
        let (min, max) = (center - radius_m, center + radius_m);
        let depth_m = CASTER_REACH_M + radius_m;
        let clip_from_sun = directx::orthographic(
            min.x,
            max.x,
            min.y,
            max.y,
            -center.z - depth_m,
            -center.z + 8.0 * radius_m,
        );
        Some(Self {
            clip_from_world: clip_from_sun * sun_from_world,
            texel_m: 2.0 * radius_m / MAP_SIZE as f32,
        })
    }
}
