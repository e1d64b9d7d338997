use glam::UVec2;
use wgpu::{TextureFormat, TextureView};

use crate::Gpu;
use crate::resources::size_of_view;

/// Textures to draw into, kept from one view to the next while its size stays the same.
#[derive(Default)]
pub struct Targets {
    view_size: UVec2,
    free: Vec<TextureView>,
    taken: Vec<TextureView>,
}

impl Targets {
    /// Starts a view. What the last one took may be drawn over, and what it did not is freed.
    pub fn recycle(&mut self, view_size: UVec2) {
        self.free = std::mem::take(&mut self.taken);
        // In the order of the last view, so that each pass gets the texture that it had.
        self.free.reverse();
        if std::mem::replace(&mut self.view_size, view_size) != view_size {
            self.free.clear();
        }
    }

    pub fn take(
        &mut self,
        gpu: &Gpu,
        size: UVec2,
        format: TextureFormat,
        samples: u32,
    ) -> TextureView {
        let fits = |view: &TextureView| {
            (size_of_view(view), view.texture().format(), view.texture().sample_count())
                == (size, format, samples)
        };
        let kept = self.free.iter().rposition(fits).map(|index| self.free.remove(index));
        let view = kept.unwrap_or_else(|| gpu.attachment(size, format, samples));
        self.taken.push(view.clone());
        view
    }
}
