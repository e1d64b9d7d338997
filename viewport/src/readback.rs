use std::sync::mpsc;

use glam::UVec2;

use crate::resources::extent;
use crate::{Gpu, GpuError};

/// A part of a texture or a buffer, on its way to the CPU.
pub struct Readback {
    buffer: wgpu::Buffer,
    row_bytes: usize,
    stride: usize,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Readback {
    pub fn start(gpu: &Gpu, texture: &wgpu::Texture, corner: UVec2, size: UVec2) -> Self {
        let row_bytes = size.x * texture.format().block_copy_size(None).unwrap_or(1);
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.empty_buffer((stride * size.y).into(), wgpu::BufferUsages::MAP_READ);
        let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            extent(size.extend(1)),
        );
        Self::submit(gpu, encoder, buffer, [row_bytes as usize, stride as usize])
    }

    /// The start of a buffer, as one row.
    pub fn of_buffer(gpu: &Gpu, source: &wgpu::Buffer, bytes: usize) -> Self {
        let buffer = gpu.empty_buffer(bytes as u64, wgpu::BufferUsages::MAP_READ);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(source, 0, &buffer, 0, bytes as u64);
        Self::submit(gpu, encoder, buffer, [bytes; 2])
    }

    fn submit(
        gpu: &Gpu,
        encoder: wgpu::CommandEncoder,
        buffer: wgpu::Buffer,
        [row_bytes, stride]: [usize; 2],
    ) -> Self {
        gpu.queue.submit([encoder.finish()]);
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        Self { buffer, row_bytes, stride, mapped }
    }

    /// Fills the start of each row. Call it after [`Gpu::wait`].
    pub fn copy_to<'a>(self, rows: impl Iterator<Item = &'a mut [u8]>) -> Result<(), GpuError> {
        let failed = |error: &dyn std::fmt::Display| GpuError::Failed(error.to_string());
        // Another thread that uses the device may be the one that maps it, a moment after the wait.
        self.mapped.recv().map_err(|error| failed(&error))?.map_err(|error| failed(&error))?;
        let bytes = self.buffer.get_mapped_range(..).map_err(|error| failed(&error))?;
        for (row, own) in rows.zip(bytes.chunks(self.stride)) {
            row[..self.row_bytes].copy_from_slice(&own[..self.row_bytes]);
        }
        Ok(())
    }
}
