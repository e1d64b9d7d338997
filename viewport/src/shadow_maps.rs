//! An array of depth maps, each drawn again only when what it holds has changed.

use glam::{Mat4, UVec2, Vec3};
use limelight_world::Batch;
use wgpu::TextureUsages;

use crate::frame::Frame;
use crate::frustum::Frustum;
use crate::quality::Budget;
use crate::resources::{DEPTH, cleared_depth, data_texture, extent, layer_of};
use crate::surfaces::{Silhouette, Surfaces};
use crate::variant::Variant;
use crate::{Gpu, Quality};

/// What drawing a map needs.
pub struct Casting<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub surfaces: &'a mut Surfaces,
    pub frame: Frame,
    pub time_s: f32,
    pub quality: Quality,
    pub budget: Budget,
}

#[derive(PartialEq)]
struct Contents {
    origin: Vec3,
    clip_from_relative: Mat4,
    casters: Vec<Silhouette>,
}

pub struct ShadowMaps {
    pub view: wgpu::TextureView,
    layers: Vec<Option<Contents>>,
}

impl ShadowMaps {
    /// Too small to use, until [`Self::reserve`].
    pub fn new(gpu: &Gpu) -> Self {
        Self::sized(gpu, 1, 1)
    }

    fn sized(gpu: &Gpu, side: u32, count: usize) -> Self {
        // GL takes one layer for a plain texture, and a multiple of six for cubes.
        let count = count + usize::from(count == 1 || count.is_multiple_of(6));
        let view = gpu.texture(&wgpu::TextureDescriptor {
            size: extent(UVec2::splat(side).extend(count as u32)),
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            ..data_texture(UVec2::ONE, DEPTH)
        });
        Self { view, layers: std::iter::repeat_with(|| None).take(count).collect() }
    }

    pub fn reserve(&mut self, gpu: &Gpu, side: u32, count: usize) {
        if self.view.texture().width() != side || self.layers.len() < count {
            *self = Self::sized(gpu, side, count);
        }
    }

    pub fn draw<'a>(
        &mut self,
        casting: &mut Casting,
        layer: usize,
        origin: Vec3,
        clip_from_relative: Mat4,
        candidates: impl Iterator<Item = &'a Batch>,
    ) {
        let frustum = Frustum::new(clip_from_relative, origin);
        let batches: Vec<_> = candidates
            .filter(|batch| batch.casts_shadow && frustum.may_see(batch.bounds))
            .filter(|batch| batch.material.as_ref().is_none_or(|own| own.shadow_cutoff() <= 1.0))
            .collect();
        let casters = batches
            .iter()
            .map(|batch| casting.surfaces.silhouette(batch, casting.time_s))
            .collect();
        let contents = Some(Contents { origin, clip_from_relative, casters });
        if self.layers[layer] == contents {
            return;
        }
        self.layers[layer] = contents;
        let view = layer_of(&self.view, layer, 0);
        let mut pass = casting.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(cleared_depth(&view)),
            ..Default::default()
        });
        casting.surfaces.begin(&mut pass, &casting.frame.seen_from(origin, clip_from_relative));
        casting.surfaces.draw(&mut pass, Variant::default(), casting.quality, &batches);
    }
}
