//! Runs compute shaders over storage buffers, for work that is not a picture.

use bytemuck::Pod;
use wgpu::BufferUsages;

use crate::readback::Readback;
use crate::{Gpu, GpuError};

/// Workgroups are dispatched in rows of this many, and a kernel must ignore those past the last.
pub const GROUPS_PER_ROW: u32 = 1024;

pub struct Kernel(wgpu::ComputePipeline);

pub struct Storage(wgpu::Buffer);

impl Gpu {
    pub fn name(&self) -> String {
        self.device.adapter_info().name
    }

    pub fn kernel(&self, source: &str, entry_point: &str) -> Result<Kernel, GpuError> {
        let build = || {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry_point),
                layout: None,
                module: &self.module(source),
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                cache: None,
            })
        };
        self.attempt(build).map(Kernel).map_err(GpuError::Failed)
    }

    /// For at least one value, since a binding cannot be empty.
    pub fn empty_storage<T: Pod>(&self, count: usize) -> Result<Storage, GpuError> {
        let (bytes, most) = (
            (count.max(1) * size_of::<T>()) as u64,
            self.device.limits().max_storage_buffer_binding_size,
        );
        if bytes > most {
            return Err(GpuError::Failed(format!(
                "it binds {} MiB at most, and {} are needed",
                most >> 20,
                bytes >> 20
            )));
        }
        let buffer = self
            .attempt(|| self.empty_buffer(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC));
        buffer.map(Storage).map_err(GpuError::Failed)
    }

    pub fn storage<T: Pod>(&self, contents: &[T]) -> Result<Storage, GpuError> {
        let storage = self.empty_storage::<T>(contents.len())?;
        self.queue.write_buffer(&storage.0, 0, bytemuck::cast_slice(contents));
        Ok(storage)
    }

    /// Each buffer comes with its binding in group 0.
    pub fn run(
        &self,
        Kernel(pipeline): &Kernel,
        buffers: &[(u32, &Storage)],
        groups: u32,
    ) -> Result<(), GpuError> {
        let entries = buffers.iter().map(|&(binding, Storage(own))| wgpu::BindGroupEntry {
            binding,
            resource: own.as_entire_binding(),
        });
        let submit = || {
            let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries: &entries.collect::<Vec<_>>(),
            });
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.dispatch_workgroups(
                groups.min(GROUPS_PER_ROW),
                groups.div_ceil(GROUPS_PER_ROW),
                1,
            );
            drop(pass);
            self.queue.submit([encoder.finish()]);
        };
        self.attempt(submit).map_err(GpuError::Failed)
    }

    /// Fills `values` from its start, once all that was run is done.
    pub fn read<T: Pod>(&self, storage: &Storage, values: &mut [T]) -> Result<(), GpuError> {
        let readback =
            self.finished(|| Readback::of_buffer(self, &storage.0, size_of_val(values)))?;
        readback.copy_to(std::iter::once(bytemuck::cast_slice_mut(values)))
    }
}
