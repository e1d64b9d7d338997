//! The glow round bright things: a sum of blurs whose widths are shares of the picture, so that it
//! is the same at any size.

use glam::Vec4;
use wgpu::TextureView;

use crate::resources::{HDR, size_of_view};
use crate::screen::{Inputs, Passes, Program};
use crate::view::View;
use crate::wgsl::{self, Switches};

/// A level counts if its texel is between these powers of two of the picture's longer side.
/// A large picture's overview must be fine enough to hold the first.
const OCTAVES: [f32; 2] = [-9.0, -1.5];
/// The widest levels fade out over this many octaves, so that the glow has no rim.
const WIDEST_FADE: f32 = 3.0;
/// Each level has this power of two times the weight of the one before, at a radius of 0 and of 1.
const SLOPES: [f32; 2] = [-1.3, 0.7];

/// The spread light of the whole picture.
#[derive(Clone)]
pub struct Glow {
    pub texture: TextureView,
    /// In the picture's pixels.
    pub texel_px: u32,
}

/// `view` must hold the whole picture.
pub fn spread(passes: &mut Passes, view: View, picture: &TextureView, radius: f32) -> Glow {
    let program =
        |entry| Program { source: wgsl::BLOOM, entry, switches: Switches::NONE, formats: &[HDR] };
    let weights = weights(view, radius);
    let mut levels: Vec<TextureView> = Vec::new();
    for _ in &weights {
        let finer = levels.last().unwrap_or(picture);
        levels.push(passes.run(
            program("halve"),
            (size_of_view(finer) + 1) / 2,
            Inputs::of(&[finer]),
            Vec4::ZERO,
        ));
    }
    let first = weights.iter().position(|&weight| weight > 0.0).unwrap_or(0);
    let last = levels.len() - 1;
    let (mut texture, mut wider_weight) = (levels[last].clone(), weights[last]);
    for level in (first..last).rev() {
        let job = Vec4::new(weights[level], wider_weight, 0.0, 0.0);
        texture = passes.run(
            program("widen"),
            size_of_view(&levels[level]),
            Inputs::of(&[&levels[level], &texture]),
            job,
        );
        wider_weight = 1.0;
    }
    Glow { texture, texel_px: view.scale << (first + 1) }
}

/// From half of the view's size downward. They sum to 1, and a small picture's first level also
/// takes the weight of the finer ones that it lacks.
fn weights(view: View, radius: f32) -> Vec<f32> {
    let slope = SLOPES[0] + (SLOPES[1] - SLOPES[0]) * radius.clamp(0.0, 1.0);
    let first_octave = (2.0 * view.scale as f32 / view.picture_size.max_element() as f32).log2();
    let mut weights = vec![0.0; ((OCTAVES[1] - first_octave).ceil() as usize).max(1)];
    for level in (OCTAVES[0] - first_octave).floor() as i32..weights.len() as i32 {
        let octave = first_octave + level as f32;
        // Levels fade in and out, so that nothing jumps as a window is resized.
        let fade = (octave - OCTAVES[0]).min((OCTAVES[1] - octave) / WIDEST_FADE).clamp(0.0, 1.0);
        weights[level.max(0) as usize] += fade * (slope * octave).exp2();
    }
    let total: f32 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}
