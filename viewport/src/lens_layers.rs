//! The layers into which the lens sorts pixels, and their places in its atlas.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, uvec2, vec2};

use crate::Quality;

/// Slices start on squares of this side, in which the largest radius is found.
pub const BLOCK: u32 = 8;

/// The `Slice` of `lens.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Slice {
    pub corner: Vec2,
    pub size: Vec2,
    pub offset: Vec2,
    pub texels_per_px: f32,
    radius: f32,
    pub blurs: Vec2,
    field: u32,
    padding: u32,
}

#[derive(Clone, Copy)]
enum Field {
    Far,
    Near,
    /// What may be hidden by the near field, and is too sharp to be in the layer's far field.
    Behind,
}

/// By [`Field`].
pub type Layer = [Slice; 3];

/// The sizes of the layers, in a view's pixels.
#[derive(Clone, Copy)]
pub struct Octaves {
    /// The first layer has blurs up to this, and each next one up to twice as much.
    pub first_px: u32,
    /// `lens.wgsl` has the same number.
    finest_texel_px: u32,
    /// In texels. A wider disc is drawn at a smaller scale.
    pub largest_radius: u32,
}

impl Octaves {
    pub fn new(quality: Quality) -> Self {
        let (first_px, finest_texel_px) = if quality == Quality::Draft { (16, 4) } else { (4, 2) };
        Self { first_px, finest_texel_px, largest_radius: quality.budget().bokeh_radius }
    }

    /// How many layers it takes to hold a blur.
    pub fn count_for(self, blur_px: f32) -> usize {
        (blur_px / self.first_px as f32).log2().ceil().max(0.0) as usize + 1
    }

    /// Lays the layers' slices out in rows, and returns them with the size of the atlas.
    pub fn pack(self, view_size: UVec2, count: usize, widest_atlas: u32) -> (Vec<Layer>, UVec2) {
        let size_at = |px_per_texel: u32| view_size.map(|side| side.div_ceil(px_per_texel));
        let room_for = |size: UVec2| size.map(|side| side.next_multiple_of(BLOCK));
        let column = room_for(size_at(2)).x;
        let mut atlas = uvec2(column * (widest_atlas / column).clamp(1, 3), 0);
        let mut cursor = UVec2::ZERO;
        let mut place = |px_per_texel: u32, blurs: Vec2, field: Field, radius_px: f32| {
            let size = size_at(px_per_texel);
            if cursor.x + size.x > atlas.x {
                cursor = uvec2(0, atlas.y);
            }
            let corner = cursor.as_vec2();
            atlas.y = atlas.y.max(cursor.y + room_for(size).y);
            cursor.x += room_for(size).x;
            Slice {
                corner,
                size: size.as_vec2(),
                texels_per_px: 1.0 / px_per_texel as f32,
                radius: radius_px / px_per_texel as f32,
                blurs,
                field: field as u32,
                ..Slice::zeroed()
            }
        };
        let layer = |index: usize| {
            let top_px = self.first_px << index;
            let (low, high) = (if index == 0 { 0.0 } else { top_px as f32 / 2.0 }, top_px as f32);
            let px_per_texel = (top_px / self.largest_radius).max(self.finest_texel_px);
            // What is hidden is only a guess, and needs no detail. Nearly sharp pixels count as behind.
            let behind_px = (top_px / 4).max(self.finest_texel_px);
            let typical_px = 0.7 * high;
            [
                place(px_per_texel, vec2(low, high), Field::Far, typical_px),
                place(px_per_texel, vec2(-high, -low), Field::Near, 0.0),
                place(behind_px, vec2(-1.0, 1.0) * low.max(1.0), Field::Behind, high),
            ]
        };
        ((0..count).map(layer).collect(), atlas)
    }
}
