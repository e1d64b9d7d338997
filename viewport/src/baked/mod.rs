//! Keeps a light grid on the GPU, as `baked.wgsl` reads it.

mod atlas;
mod model;

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, UVec3, Vec4, uvec2, vec2};
use limelight_derive::{Key, key_of};
use wgpu::{TextureFormat, TextureView};

use crate::resources::data_texture;
use crate::view::View;
use crate::wgsl::Switches;
use crate::{Gpu, Scene};
use atlas::Atlas;
pub use model::{BakedLight, BakedSample, BakedVolume};

const TABLE_WIDTH: usize = 1024;
/// From the first volume that is given. What lies farther is left out.
const FARTHEST: IVec3 = IVec3::new(90, 30, 90);
const STALE: u32 = 1 << 31;

/// The `Baked` of `baked.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Uniform {
    first: IVec3,
    marks_stale: u32,
    size: UVec3,
    marks_invalid: u32,
    gains: Vec4,
    split: Vec4,
}

pub struct Volumes {
    pub table: TextureView,
    pub atlas: Atlas,
    /// What the table was made from, its first volume and its size.
    listed: Option<(Key, IVec3, IVec3)>,
}

impl Volumes {
    pub fn new(gpu: &Gpu) -> Self {
        Self { table: table(gpu, 1), atlas: Atlas::new(gpu), listed: None }
    }

    pub fn update(&mut self, gpu: &Gpu, scene: &Scene, whole: View) -> (Uniform, Switches) {
        let shown =
            scene.baked.as_ref().filter(|own| scene.mode.shows_light() && !own.presets.is_empty());
        let Some(baked) = shown else {
            if scene.baked.is_none() && self.listed.is_some() {
                *self = Self::new(gpu);
            }
            return (Uniform::zeroed(), Switches::NONE);
        };
        let key =
            key_of(&(baked.presets.iter().map(|own| &own.0).collect::<Vec<_>>(), &baked.stale));
        let listed =
            self.listed.filter(|own| own.0 == key).unwrap_or_else(|| self.list(gpu, key, baked));
        let (_, first, size) = *self.listed.insert(listed);
        let gain = |preset: usize| {
            baked.presets.get(preset).map_or(0.0, |own| own.1) * scene.sky.exposure / PI
        };
        let split = baked.split.map_or(Vec4::W, |share| {
            let [low, high] =
                [-1.0, 1.0].map(|y| scene.camera.ray(vec2(2.0 * share - 1.0, y), whole.aspect()));
            let normal =
                low.direction.cross(high.origin - low.origin + high.direction).normalize_or_zero();
            normal.extend(normal.dot(scene.camera.origin() - low.origin))
        });
        let uniform = Uniform {
            first,
            marks_stale: baked.stale.is_some().into(),
            size: size.as_uvec3(),
            marks_invalid: baked.marks_invalid.into(),
            gains: Vec4::new(gain(0), gain(1), 0.0, 0.0),
            split,
        };
        (uniform, Switches::BAKED | Switches::BAKED_BLEND.when(baked.presets.len() > 1))
    }

    fn list(&mut self, gpu: &Gpu, key: Key, baked: &BakedLight) -> (Key, IVec3, IVec3) {
        let presets = || baked.presets.iter().take(2).map(|own| &own.0);
        let center = presets().find_map(|own| own.first()).map_or(IVec3::ZERO, |own| own.place);
        let is_near = |place: IVec3| (place - center).abs().cmple(FARTHEST).all();
        let volumes = || presets().flat_map(|own| own.iter()).filter(|own| is_near(own.place));
        let first = volumes().map(|own| own.place).fold(center, IVec3::min);
        let size = volumes().map(|own| own.place).fold(center, IVec3::max) - first + 1;
        self.atlas.hold(gpu, volumes());

        let rows = (size.element_product() as usize).div_ceil(TABLE_WIDTH);
        let mut entries = vec![[0; 4]; rows * TABLE_WIDTH];
        let index =
            |place: IVec3| (place - first).dot(IVec3::new(1, size.x * size.z, size.x)) as usize;
        for (preset, volumes) in presets().enumerate() {
            for volume in volumes.iter().filter(|own| is_near(own.place)) {
                entries[index(volume.place)][2 * preset..][..2]
                    .copy_from_slice(&self.atlas.addresses(volume));
            }
        }
        let is_listed =
            |place: &&IVec3| place.cmpge(first).all() && place.cmplt(first + size).all();
        for &place in baked.stale.iter().flat_map(|own| own.iter()).filter(is_listed) {
            let coarse = &mut entries[index(place)][0];
            *coarse |= if *coarse == 0 { 0 } else { STALE };
        }
        self.table = table(gpu, rows);
        gpu.write_rows(&self.table, 0, 0, &entries);
        (key, first, size)
    }
}

fn table(gpu: &Gpu, rows: usize) -> TextureView {
    gpu.texture(&data_texture(uvec2(TABLE_WIDTH as u32, rows as u32), TextureFormat::Rgba32Uint))
}
