use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};
use limelight_world::Dissolve;

use crate::Scene;
use crate::view::View;

/// A blur of this radius, as a share of the picture's height, still looks sharp. It is the usual
/// circle of confusion, 0.03 mm across on a full-frame sensor.
const SHARP_BLUR: f32 = 0.015 / 24.0;

/// The uniforms of `frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Frame {
    pub clip_from_relative: Mat4,
    pub origin: Vec3,
    exposure: f32,
    right: Vec3,
    plan: f32,
    up: Vec3,
    time_s: f32,
    forward: Vec3,
    night: f32,
    to_sun: Vec3,
    tile_size_m: f32,
    sun_lux: Vec3,
    haze_per_m: f32,
    zenith: Vec3,
    land: f32,
    horizon: Vec3,
    picture_px_per_px: f32,
    picture_size: Vec2,
    corner: Vec2,
    fog_color: Vec3,
    fog_per_m: f32,
    fog_base_m: f32,
    fog_falloff_m: f32,
    focus_m: f32,
    focus_tolerance: f32,
    focus_depth_from_relative: Vec4,
    tiles: [Vec2; 2],
    pub brightest_bulb: f32,
    plan_distance_m: f32,
    size: UVec2,
    drawn_steps: UVec2,
    padding: UVec2,
}

impl Frame {
    pub fn new(scene: &Scene, view: View) -> Self {
        let Scene { camera, sky, fog, .. } = scene;
        let [right, up, forward] = camera.axes();
        let slope = (camera.fov_deg.to_radians() / 2.0).tan();
        let (tile_size_m, [tiles_min, tiles_max]) = scene.tile_grid.unwrap_or_default();
        let focuser = scene.focus_plane.unwrap_or(*camera);
        let focus_axis = focuser.axes()[2];
        Self {
            clip_from_relative: view.clip_from_relative(camera),
            origin: camera.origin(),
            exposure: sky.exposure,
            right: right * slope * view.aspect(),
            plan: camera.plan.into(),
            up: up * slope,
            time_s: scene.time_s,
            forward,
            night: sky.night,
            to_sun: sky.toward_sun(),
            tile_size_m,
            sun_lux: sky.sun_lux * sky.exposure,
            haze_per_m: if camera.plan { 0.0 } else { sky.haze_per_m },
            zenith: sky.zenith * sky.exposure,
            land: sky.land.into(),
            horizon: sky.horizon * sky.exposure,
            picture_px_per_px: view.scale as f32,
            picture_size: view.picture_size.as_vec2(),
            corner: view.corner.as_vec2(),
            fog_color: fog.color,
            fog_per_m: fog.density_per_m,
            fog_base_m: fog.base_m,
            fog_falloff_m: fog.falloff_m.max(0.01),
            focus_m: focuser.lens.map_or(0.0, |(focus_m, _)| focus_m),
            focus_tolerance: SHARP_BLUR / focuser.blur_at_infinity().max(1e-9),
            focus_depth_from_relative: focus_axis
                .extend(focus_axis.dot(camera.origin() - focuser.eye)),
            // Wide enough to hold the outermost lines.
            tiles: [tiles_min - tile_size_m / 100.0, tiles_max + tile_size_m / 100.0],
            brightest_bulb: f32::MAX,
            plan_distance_m: camera.half_height_at(camera.target) / slope,
            size: view.size,
            drawn_steps: UVec2::ZERO,
            padding: UVec2::ZERO,
        }
    }

    /// The same moment, seen from somewhere else.
    pub fn seen_from(self, origin: Vec3, clip_from_relative: Mat4) -> Self {
        Self { origin, clip_from_relative, ..self }
    }

    pub fn dissolving(self, Dissolve { from, until }: Dissolve) -> Self {
        Self { drawn_steps: UVec2::new(from.into(), until.into()), ..self }
    }

    /// Moves a perspective's near plane out, which makes depth finer where it has few bits.
    pub fn with_nothing_within(mut self, depth_m: f32) -> Self {
        if self.plan == 0.0 {
            let near_m = &mut self.clip_from_relative.w_axis.z;
            *near_m = near_m.max(depth_m / 2.0);
        }
        self
    }
}
