use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{CubeMap, MAX_SIDE};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GpuError {
    #[error(
        "no graphics adapter can be used ({0}); install a Vulkan driver, such as the software one in \
         the package mesa-vulkan-drivers"
    )]
    NoAdapter(String),
    #[error("a picture is from 1 to {MAX_SIDE} pixels a side")]
    Size,
    #[error("a cube map's face is from {} to {} pixels a side", CubeMap::SIDES.start(), CubeMap::SIDES.end())]
    CubeSide,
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
    backend: wgpu::Backend,
    kind: wgpu::DeviceType,
    failures: Arc<Mutex<Failures>>,
}

/// All that the adapter offers, since the defaults allow only small textures and buffers.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    // Streaming leaves the default's blocks, of 256 MB, mostly empty.
    let memory_hints = wgpu::MemoryHints::MemoryUsage;
    wgpu::DeviceDescriptor { required_limits: adapter.limits(), memory_hints, ..Default::default() }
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
        let info = device.adapter_info();
        Self { backend: info.backend, kind: info.device_type, device, queue, failures }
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

    pub(crate) fn report(&self, error: String) {
        self.failures().error.get_or_insert(error);
    }

    pub(crate) fn is_gl(&self) -> bool {
        self.backend == wgpu::Backend::Gl
    }

    /// Whether fragment shaders can keep a list for each pixel. GL cannot read the depth that they need.
    pub(crate) fn has_lists(&self) -> bool {
        !self.is_gl() && self.device.limits().max_storage_buffers_per_shader_stage >= 3
    }

    pub fn is_software(&self) -> bool {
        self.kind == wgpu::DeviceType::Cpu
    }

    /// Does some work, and returns its error instead of leaving that for [`Self::failure`].
    pub(crate) fn attempt<T>(&self, work: impl FnOnce() -> T) -> Result<T, String> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Validation, Internal, OutOfMemory].map(|f| self.device.push_error_scope(f));
        let result = work();
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        errors.first().map_or(Ok(result), |error| Err(error.to_string()))
    }

    /// Does some work, and waits until the GPU has done it too.
    pub(crate) fn finished<T>(&self, work: impl FnOnce() -> T) -> Result<T, GpuError> {
        let result = self.attempt(work);
        self.wait().and(result).map_err(GpuError::Failed)
    }

    /// Returns once all that was submitted is done.
    pub(crate) fn wait(&self) -> Result<(), String> {
        self.loss().map_or(Ok(()), Err)?;
        // wgpu panics if the device is lost during the wait.
        let poll = AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely()));
        let polled = catch_unwind(poll).map_err(|_| {
            self.failures().loss.get_or_insert("the device stopped answering".into()).clone()
        })?;
        polled.map_err(|error| error.to_string())?;
        self.loss().map_or(Ok(()), Err)
    }
}
