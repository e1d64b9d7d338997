use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::UVec2;
use wgpu::util::DeviceExt;

use crate::MAX_SIDE;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GpuError {
    #[error(
        "no graphics adapter can be used ({0}); install a Vulkan driver, such as the software one in \
         the package mesa-vulkan-drivers"
    )]
    NoAdapter(String),
    #[error("a picture is from 1 to {MAX_SIDE} pixels a side")]
    Size,
    #[error("the graphics adapter failed: {0}")]
    Failed(String),
    #[error("the picture was cancelled")]
    Cancelled,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GpuFailure {
    /// Nothing more can be drawn with this device.
    Lost(String),
    Error(String),
}

#[derive(Debug, Default)]
struct Failures {
    loss: Option<String>,
    /// The first since the last was handed over, since later ones tend to follow from it.
    error: Option<String>,
}

fn lock(failures: &Mutex<Failures>) -> MutexGuard<'_, Failures> {
    failures.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Debug)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    failures: Arc<Mutex<Failures>>,
}

/// All that the adapter offers, since the defaults for GL leave out storage buffers.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() }
}

impl Gpu {
    /// Takes over the device's errors, which would otherwise panic. See [`Self::failure`].
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let failures = Arc::<Mutex<Failures>>::default();
        let (losses, errors) = (failures.clone(), failures.clone());
        device.set_device_lost_callback(move |reason, message| {
            lock(&losses).loss =
                Some(if message.is_empty() { format!("{reason:?}") } else { message });
        });
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            lock(&errors).error.get_or_insert_with(|| error.to_string());
        }));
        Self { device, queue, failures }
    }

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
        Ok(Self::new(device, queue))
    }

    /// A loss stays, and any other error is handed over once.
    pub fn failure(&self) -> Option<GpuFailure> {
        self.loss()
            .map(GpuFailure::Lost)
            .or_else(|| self.failures().error.take().map(GpuFailure::Error))
    }

    pub(crate) fn loss(&self) -> Option<String> {
        self.failures().loss.clone()
    }

    fn failures(&self) -> MutexGuard<'_, Failures> {
        lock(&self.failures)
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
