//! Short ways to make buffers, textures, attachments and bind groups.

use glam::{UVec2, UVec3};
use wgpu::{
    BindingResource, BindingType, TextureFormat, TextureSampleType, TextureUsages, TextureView,
    TextureViewDimension,
};

use crate::Gpu;

pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub const NEARNESS: TextureFormat = TextureFormat::R16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const DISPLAY: TextureFormat = TextureFormat::Rgba8Unorm;

pub const UNIFORM: BindingType = BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};
pub const fn storage(read_only: bool) -> BindingType {
    let ty = wgpu::BufferBindingType::Storage { read_only };
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}
pub const SAMPLER: BindingType = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
pub const FILTERED: BindingType =
    texture_binding(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2);
pub const UNFILTERED: BindingType =
    texture_binding(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2);

pub const INTEGERS: BindingType =
    texture_binding(TextureSampleType::Uint, TextureViewDimension::D2);

pub const fn texture_binding(
    sample_type: TextureSampleType,
    view_dimension: TextureViewDimension,
) -> BindingType {
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

/// The bits of an `Rgba16Float` texel.
pub fn halves(texel: glam::Vec4) -> [u16; 4] {
    texel.to_array().map(|part| half::f16::from_f32(part.min(half::f16::MAX.to_f32())).to_bits())
}

/// A flat texture that is filled from the CPU.
pub fn data_texture(size: UVec2, format: TextureFormat) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: extent(size.extend(1)),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        view_formats: &[],
    }
}

pub fn extent(size: UVec3) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z }
}

/// One mip level of one layer, to draw into.
pub fn layer_of(view: &TextureView, layer: usize, mip_level: usize) -> TextureView {
    view.texture().create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(TextureViewDimension::D2),
        base_array_layer: layer as u32,
        array_layer_count: Some(1),
        base_mip_level: mip_level as u32,
        mip_level_count: Some(1),
        ..Default::default()
    })
}

pub fn volume_texture(gpu: &Gpu, side: u32) -> TextureView {
    gpu.texture(&wgpu::TextureDescriptor {
        size: extent(UVec3::splat(side)),
        dimension: wgpu::TextureDimension::D3,
        ..data_texture(UVec2::ONE, HDR)
    })
}

pub fn cleared_color<'a>(
    view: &'a TextureView,
    resolve_target: Option<&'a TextureView>,
) -> Option<wgpu::RenderPassColorAttachment<'a>> {
    Some(wgpu::RenderPassColorAttachment {
        view,
        resolve_target,
        depth_slice: None,
        ops: Default::default(),
    })
}

/// Depth is reversed everywhere, so zero is the farthest.
pub fn cleared_depth(view: &TextureView) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops =
        Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}

pub fn size_of_view(view: &TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}

impl Gpu {
    pub(crate) fn buffer<T: bytemuck::Pod>(
        &self,
        contents: &[T],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        // Not mapped at creation, which would panic on a lost device.
        let buffer = self.empty_buffer(size_of_val(contents) as u64, usage);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(contents));
        buffer
    }

    pub(crate) fn uniform<T: bytemuck::Pod>(&self, value: &T) -> wgpu::Buffer {
        self.buffer(bytemuck::bytes_of(value), wgpu::BufferUsages::UNIFORM)
    }

    pub(crate) fn empty_buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn texture(&self, descriptor: &wgpu::TextureDescriptor) -> TextureView {
        self.device.create_texture(descriptor).create_view(&Default::default())
    }

    pub(crate) fn attachment(
        &self,
        size: UVec2,
        format: TextureFormat,
        sample_count: u32,
    ) -> TextureView {
        let read = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        let usage = TextureUsages::RENDER_ATTACHMENT
            | match sample_count {
                1 => read,
                _ if self.has_lists() => TextureUsages::TEXTURE_BINDING,
                _ => TextureUsages::empty(),
            };
        self.texture(&wgpu::TextureDescriptor { sample_count, usage, ..data_texture(size, format) })
    }

    /// Writes whole rows of one mip level.
    pub(crate) fn write_rows<T: bytemuck::Pod>(
        &self,
        view: &TextureView,
        mip_level: u32,
        first_row: u32,
        texels: &[T],
    ) {
        let texture = view.texture();
        let level = texture.size().mip_level_size(mip_level, texture.dimension());
        let row_bytes = level.width * texture.format().block_copy_size(None).unwrap_or(1);
        let height =
            (size_of_val(texels) / row_bytes as usize) as u32 / level.depth_or_array_layers;
        let origin = wgpu::Origin3d { x: 0, y: first_row, z: 0 };
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(row_bytes),
                rows_per_image: Some(height),
            },
            wgpu::Extent3d { height, ..level },
        );
    }

    /// Clamps at the edges.
    pub(crate) fn bilinear(&self, compare: Option<wgpu::CompareFunction>) -> wgpu::Sampler {
        let linear = wgpu::FilterMode::Linear;
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            compare,
            ..Default::default()
        })
    }

    /// Numbers the bindings in order, from 0.
    pub(crate) fn layout(
        &self,
        visibility: wgpu::ShaderStages,
        types: &[BindingType],
    ) -> wgpu::BindGroupLayout {
        let entries: Vec<_> = (0..)
            .zip(types)
            .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry {
                binding,
                // No vertex shader reads storage, which not every adapter allows.
                visibility: if ty == storage(true) || ty == storage(false) {
                    visibility - wgpu::ShaderStages::VERTEX
                } else {
                    visibility
                },
                ty,
                count: None,
            })
            .collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        })
    }

    /// Binds the resources in order, from 0.
    pub(crate) fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    pub(crate) fn pipeline_layout(
        &self,
        groups: &[&wgpu::BindGroupLayout],
    ) -> wgpu::PipelineLayout {
        let groups: Vec<_> = groups.iter().copied().map(Some).collect();
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups,
            ..Default::default()
        })
    }

    pub(crate) fn module(&self, source: &str) -> wgpu::ShaderModule {
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        })
    }
}
