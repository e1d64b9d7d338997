//! Pictures of any size, read back to the CPU.
//!
//! A large one is drawn in tiles with margins. What reaches farther than a margin (bloom, the widest
//! blurs, and effects that read far away) comes from an overview: the whole picture, drawn first
//! at a smaller scale.

use glam::{UVec2, uvec2};

use crate::post::Plan;
use crate::readback::Readback;
use crate::targets::Targets;
use crate::view::View;
use crate::{GpuError, Quality, Renderer, Scene};

pub const MAX_SIDE: u32 = 16384;
/// With every pass in use, a view of this side takes about 800 MB.
const VIEW_SIDE: u32 = 2048;
/// A band is handed over this many rows at a time, so that it is never all held as floats.
const BAND_ROWS: usize = 64;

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

/// How a picture is cut up.
#[derive(Clone, Copy)]
pub(crate) struct Tiling {
    /// The overview's. A picture whose scale is 1 is not cut at all.
    pub scale: u32,
    /// Of a tile with its margins.
    pub side: u32,
}

impl Tiling {
    fn new(size: UVec2, largest_texture: u32) -> Self {
        // The lens's atlas is up to twice as high as its view.
        let longest = (largest_texture / 2).min(2 * VIEW_SIDE);
        let fits = |&scale: &u32| {
            let shrunk = View::shrunk(size, scale).size;
            shrunk.element_product() <= VIEW_SIDE * VIEW_SIDE && shrunk.max_element() <= longest
        };
        Self {
            scale: (0..8).map(|power| 1 << power).find(fits).unwrap_or(1),
            side: VIEW_SIDE.min(longest),
        }
    }

    /// The margin, and the size of what is kept of each tile.
    fn cut(self, size: UVec2, plan: &Plan) -> (u32, UVec2) {
        if self.scale == 1 {
            return (0, size);
        }
        // The coarsest texels of a tile must line up with those of its neighbours.
        let grid = 4 * self.scale;
        let margin = plan.margin(self.scale).next_multiple_of(grid);
        let most = (self.side.saturating_sub(2 * margin) / grid * grid).max(margin).max(grid);
        (margin, size.map(|side| side.div_ceil(side.div_ceil(most)).next_multiple_of(grid)))
    }
}

impl Renderer {
    /// Hands `sink` the picture in bands of whole rows, from the top. It returns false to cancel.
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
        let tiling = Tiling::new(size, self.gpu.device.limits().max_texture_dimension_2d);
        self.capture_tiled(scene, size, quality, output, tiling, sink)
    }

    pub(crate) fn capture_tiled(
        &mut self,
        scene: &Scene,
        size: UVec2,
        quality: Quality,
        output: Output,
        tiling: Tiling,
        sink: &mut dyn FnMut(Band) -> bool,
    ) -> Result<(), GpuError> {
        let gpu = self.gpu.clone();
        let stage = gpu.finished(|| self.stage(scene, size, quality, output))?;
        let mut overview = None;
        if tiling.scale > 1 && stage.plan.needs_overview() {
            overview =
                Some(gpu.finished(|| self.draw(&stage, View::shrunk(size, tiling.scale), None).1)?);
            // The tiles must not draw over what the overview holds.
            self.screen.targets = Targets::default();
        }
        let (margin, step) = tiling.cut(size, &stage.plan);
        let exposure = if scene.mode.shows_light() { scene.sky.exposure } else { 1.0 };
        let pixel_bytes = if output == Output::Display { 4 } else { 8 };
        let row_bytes = size.x as usize * pixel_bytes;
        let mut rows = Vec::new();
        for top in (0..size.y).step_by(step.y as usize) {
            rows.resize(row_bytes * step.y.min(size.y - top) as usize, 0);
            for left in (0..size.x).step_by(step.x as usize) {
                let (first, end) = (uvec2(left, top), (uvec2(left, top) + step).min(size));
                let corner = first.saturating_sub(UVec2::splat(margin));
                let view = View {
                    picture_size: size,
                    corner,
                    size: (end + margin).min(size) - corner,
                    scale: 1,
                };
                let tile = gpu.finished(|| {
                    let picture = self.draw(&stage, view, overview.as_ref()).0;
                    Readback::start(&gpu, picture.texture(), first - corner, end - first)
                })?;
                tile.copy_to(
                    rows.chunks_mut(row_bytes).map(|row| &mut row[left as usize * pixel_bytes..]),
                )?;
            }
            if !rows
                .chunks(row_bytes * BAND_ROWS)
                .all(|band| hand_over(band, output, exposure, sink))
            {
                return Err(GpuError::Cancelled);
            }
        }
        Ok(())
    }
}

fn hand_over(
    bytes: &[u8],
    output: Output,
    exposure: f32,
    sink: &mut dyn FnMut(Band) -> bool,
) -> bool {
    match output {
        Output::Display => {
            let srgb: Vec<_> = bytes
                .as_chunks()
                .0
                .iter()
                .map(|&[red, green, blue, _]| [red, green, blue])
                .collect();
            sink(Band::Display(&srgb))
        }
        Output::Luminance => {
            let part = |low, high| half::f16::from_le_bytes([low, high]).to_f32() / exposure;
            let pixel = |p: &[u8; 8]| [part(p[0], p[1]), part(p[2], p[3]), part(p[4], p[5])];
            sink(Band::Luminance(&bytes.as_chunks().0.iter().map(pixel).collect::<Vec<_>>()))
        }
    }
}
