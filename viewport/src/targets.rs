use glam::UVec2;

use crate::pipelines::{DEPTH, DISPLAY, HDR, Pipelines};
use crate::{Gpu, Quality};

/// The textures of one picture size.
pub struct Targets {
    pub size: UVec2,
    pub multisampled: Option<wgpu::TextureView>,
    pub lit: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    pub display: wgpu::TextureView,
    /// `lit`, for the finishing pass.
    pub lit_group: wgpu::BindGroup,
}

impl Targets {
    pub fn new(gpu: &Gpu, pipelines: &Pipelines, size: UVec2, quality: Quality) -> Self {
        let samples = quality.samples();
        let lit = gpu.attachment(size, HDR, 1);
        Self {
            size,
            multisampled: (samples > 1).then(|| gpu.attachment(size, HDR, samples)),
            depth: gpu.attachment(size, DEPTH, samples),
            display: gpu.attachment(size, DISPLAY, 1),
            lit_group: gpu.bind(&pipelines.lit_layout, &[wgpu::BindingResource::TextureView(&lit)]),
            lit,
        }
    }
}
