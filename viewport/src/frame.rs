use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec4};

use crate::light_grid::Cells;
use crate::shadow::ShadowView;
use crate::{Quality, Scene};

/// Blur stops growing at this share of the picture's height, past which the samples would show.
const LARGEST_BLUR: f32 = 0.02;

/// The uniforms of `frame.wgsl`, which names the fourth numbers.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Frame {
    clip_from_relative: Mat4,
    shadow_from_world: Mat4,
    origin: Vec4,
    right: Vec4,
    up: Vec4,
    forward: Vec4,
    to_sun: Vec4,
    sun_lux: Vec4,
    zenith: Vec4,
    horizon: Vec4,
    cells: Vec4,
    cell_counts: UVec2,
    largest_blur_px: Vec2,
    tiles: [Vec2; 2],
}

impl Frame {
    pub fn new(
        scene: &Scene,
        size: UVec2,
        quality: Quality,
        shadow: Option<&ShadowView>,
        cells: Cells,
    ) -> Self {
        let Scene { camera, sky, .. } = scene;
        let (height, aspect) = (size.y as f32, size.x as f32 / size.y as f32);
        let [right, up, forward] = camera.axes();
        let slope = (camera.fov_deg.to_radians() / 2.0).tan();
        let (tile_size_m, [tiles_min, tiles_max]) = scene.tile_grid.unwrap_or_default();
        let blur_px = camera.blur_at_infinity() * height;
        let blur_samples = if quality > Quality::Draft { 96.0 } else { 16.0 };
        Self {
            clip_from_relative: camera.clip_from_relative(aspect),
            shadow_from_world: shadow.map_or(Mat4::IDENTITY, |shadow| shadow.clip_from_world),
            origin: camera.origin().extend(sky.exposure),
            right: (right * slope * aspect).extend(camera.plan.into()),
            up: (up * slope).extend(shadow.map_or(0.0, |shadow| shadow.texel_m)),
            forward: forward.extend(sky.night),
            to_sun: sky.toward_sun().extend(tile_size_m),
            sun_lux: (sky.sun_lux * sky.exposure).extend(if camera.plan {
                0.0
            } else {
                sky.haze_per_m
            }),
            zenith: (sky.zenith * sky.exposure)
                .extend(camera.lens.map_or(1.0, |(focus_m, _)| focus_m)),
            horizon: (sky.horizon * sky.exposure).extend(blur_px),
            cells: cells.min.extend(cells.size_m).extend(blur_samples),
            cell_counts: cells.counts,
            // Things at a quarter of the focus distance blur three times as much as infinity does.
            largest_blur_px: Vec2::X * (3.0 * blur_px).min(LARGEST_BLUR * height),
            // Wide enough to hold the outermost lines.
            tiles: [tiles_min - tile_size_m / 100.0, tiles_max + tile_size_m / 100.0],
        }
    }
}
