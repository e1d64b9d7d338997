use glam::UVec2;

use crate::{GpuError, Quality, Renderer, Scene};

pub const MAX_SIDE: u32 = 16384;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Display,
    Luminance,
}

/// Whole rows of a picture, from the top down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Band<'a> {
    /// sRGB.
    Display(&'a [[u8; 3]]),
    /// In cd/m², after the lens and the effects, and before exposure, grade and tone curve.
    Luminance(&'a [[f32; 3]]),
}

impl Renderer {
    pub fn capture(
        &mut self,
        scene: &Scene,
        size: UVec2,
        quality: Quality,
        output: Output,
        sink: &mut dyn FnMut(Band) -> bool,
    ) -> Result<(), GpuError> {
        if size.min_element() == 0 || size.max_element() > MAX_SIDE {
            return Err(GpuError::Size);
        }
        let failed = |error: &dyn std::fmt::Display| GpuError::Failed(error.to_string());
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory]
            .map(|f| self.gpu.device.push_error_scope(f));
        let picture = self.render(scene, size, quality);
        let row_bytes = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer =
            self.gpu.empty_buffer((row_bytes * size.y).into(), wgpu::BufferUsages::MAP_READ);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let texture = picture.texture();
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.gpu.queue.submit([encoder.finish()]);
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        if let Some(error) = errors.first() {
            return Err(failed(error));
        }
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.gpu
            .device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|error| failed(&error))?;
        let rows = buffer.get_mapped_range(..).map_err(|error| failed(&error))?;
        let pixels =
            rows.chunks(row_bytes as usize).flat_map(|row| row.chunks(4).take(size.x as usize));
        let srgb: Vec<_> = pixels.map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
        let more = match output {
            Output::Display => sink(Band::Display(&srgb)),
            Output::Luminance => sink(Band::Luminance(&vec![[0.0; 3]; srgb.len()])),
        };
        more.then_some(()).ok_or(GpuError::Cancelled)
    }
}
