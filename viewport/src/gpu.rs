use glam::UVec2;
use wgpu::util::DeviceExt;

use crate::{Quality, Renderer, Scene};

/// One picture is at most this wide or high, and has at most `MAX_PIXELS`.
const MAX_SIDE: u32 = 8192;
const MAX_PIXELS: u32 = 4096 * 4096;

#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error(
        "no graphics adapter can be used ({0}); install a Vulkan driver, such as the software one in \
         the package mesa-vulkan-drivers"
    )]
    NoAdapter(String),
    #[error("a picture is from 1 to {MAX_SIDE} pixels a side, and at most 4096 x 4096 in area")]
    Size,
    #[error("the graphics adapter failed: {0}")]
    Failed(String),
}

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

/// All that the adapter offers, since the defaults for GL leave out storage buffers.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() }
}

impl Gpu {
    /// Needs no display.
    pub fn headless() -> Result<Self, GpuError> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|e| GpuError::NoAdapter(e.to_string()))?;
        let device = pollster::block_on(adapter.request_device(&device_descriptor(&adapter)));
        let (device, queue) = device.map_err(|error| GpuError::NoAdapter(error.to_string()))?;
        Ok(Self { device, queue })
    }

    /// The scene at full quality, as sRGB bytes, three a pixel, from the top row down.
    pub fn capture(&self, scene: &Scene, size: UVec2) -> Result<Vec<u8>, GpuError> {
        if size.min_element() == 0
            || size.max_element() > MAX_SIDE
            || size.element_product() > MAX_PIXELS
        {
            return Err(GpuError::Size);
        }
        let failed = |error: &dyn std::fmt::Display| GpuError::Failed(error.to_string());
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory]
            .map(|f| self.device.push_error_scope(f));
        let picture = Renderer::new(self.clone()).render(scene, size, Quality::Full);
        let row_bytes = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.empty_buffer((row_bytes * size.y).into(), wgpu::BufferUsages::MAP_READ);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let texture = picture.texture();
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        if let Some(error) = errors.first() {
            return Err(failed(error));
        }
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| failed(&error))?;
        let rows = buffer.get_mapped_range(..).map_err(|error| failed(&error))?;
        let pixels =
            rows.chunks(row_bytes as usize).flat_map(|row| row.chunks(4).take(size.x as usize));
        Ok(pixels.flat_map(|pixel| &pixel[..3]).copied().collect())
    }

    pub(crate) fn buffer<T: bytemuck::Pod>(
        &self,
        contents: &[T],
        usage: wgpu::BufferUsages,
    ) -> wgpu::Buffer {
        // An empty buffer cannot be bound.
        let filler = [T::zeroed()];
        let contents = bytemuck::cast_slice(if contents.is_empty() { &filler } else { contents });
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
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

    pub(crate) fn attachment(
        &self,
        size: UVec2,
        format: wgpu::TextureFormat,
        sample_count: u32,
    ) -> wgpu::TextureView {
        let read = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                | if sample_count == 1 { read } else { wgpu::TextureUsages::empty() },
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Binds the resources in order, from 0.
    pub(crate) fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource: resource.clone() })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }
}
