//! Depth of field.
//!
//! Pixels are sorted into layers by the octave of their blur, near and far apart, which also sorts
//! them by depth. Each layer is shrunk until its discs are a few texels wide, and every texel of it
//! is then spread over its disc, as a gather. The layers are stacked in order of depth, so that
//! nothing spills over what is in front of it, and what the near field hides is guessed from the
//! pixels round it (after Kraus and Strengert, 2007, and Jimenez, 2014).

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, UVec2, Vec2, uvec2, vec2};
use limelight_world::Camera;
use wgpu::{TextureFormat, TextureView};

use crate::Quality;
use crate::resources::HDR;
use crate::screen::{Inputs, Passes, Program};
use crate::view::View;
use crate::wgsl::{self, Switches};

/// Blur stops growing at this share of the picture's height,
const LARGEST_BLUR: f32 = 0.06;
/// or at this many times the blur of infinity, which things have at a ninth of the focus distance.
const LARGEST_BLUR_PER_INFINITY: f32 = 8.0;
/// The first layer has blurs up to this many pixels, and each next one up to twice as many.
const FIRST_LAYER_PX: u32 = 4;
const MOST_LAYERS: usize = 12;
/// A tile draws the blurs of this many of the overview's layers itself, and borrows the others.
const FINE_OVERVIEW_LAYERS: usize = 2;
/// The side of the squares in which the largest radius is found.
const BLOCK: u32 = 8;
/// A source needs more bits than a half float has, since its alpha holds two numbers.
const SOURCES: TextureFormat = TextureFormat::Rgba32Float;

/// This and [`Job`] are described in `lens.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Slice {
    corner: Vec2,
    size: Vec2,
    offset: Vec2,
    texels_per_px: f32,
    fixed_radius: f32,
    blurs: Vec2,
    padding: Vec2,
}

/// The far field, the near field, and what is behind the near field.
type Layer = [Slice; 3];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    blur_at_infinity: f32,
    largest_blur: f32,
    focus_m: f32,
    own_layers: u32,
    layer_count: u32,
    /// The side, the step and the margin.
    block: IVec3,
    slice: Slice,
    layers: [Layer; MOST_LAYERS],
}

/// A view's blurred layers.
pub struct Blurred {
    atlas: TextureView,
    layers: Vec<Layer>,
    scale: u32,
}

#[derive(Clone, Copy)]
pub struct Lens {
    focus_m: f32,
    /// In the picture's pixels.
    blur_at_infinity: f32,
    largest_blur: f32,
    quality: Quality,
}

impl Lens {
    /// Nothing, if no blur would show.
    pub fn new(camera: &Camera, picture_size: UVec2, quality: Quality) -> Option<Self> {
        let (focus_m, _) = camera.lens.filter(|_| !camera.plan)?;
        let height = picture_size.y as f32;
        let blur_at_infinity = camera.blur_at_infinity() * height;
        let largest_blur =
            (LARGEST_BLUR_PER_INFINITY * blur_at_infinity).min(LARGEST_BLUR * height);
        (blur_at_infinity.is_finite() && largest_blur > 0.5).then_some(Self {
            focus_m,
            blur_at_infinity,
            largest_blur,
            quality,
        })
    }

    /// How far a tile's own layers reach, in pixels, for an overview of this scale.
    pub fn margin(&self, scale: u32) -> u32 {
        let own = self.layer_count(1).min(FINE_OVERVIEW_LAYERS + scale.ilog2() as usize);
        // Twice the widest disc, which leaves room for shrinking and magnifying. The rest is for `merge`.
        (FIRST_LAYER_PX << own) + 8
    }

    fn layer_count(&self, scale: u32) -> usize {
        let reaches =
            |layer: &usize| ((FIRST_LAYER_PX * scale) << layer) as f32 >= self.largest_blur;
        (0..MOST_LAYERS).find(reaches).map_or(MOST_LAYERS, |last| last + 1)
    }

    /// Takes the lit view and its nearness. A tile is given the overview's layers.
    pub fn defocus(
        &self,
        passes: &mut Passes,
        view: View,
        [lit, nearness]: [&TextureView; 2],
        overview: Option<&Blurred>,
    ) -> (TextureView, Blurred) {
        let budget = self.quality.budget();
        let borrowed: Vec<Layer> =
            overview.iter().flat_map(|overview| overview.wide_layers(view)).collect();
        let own_count = self.layer_count(view.scale) - borrowed.len();
        let (layers, atlas_size) = pack(
            view.size,
            own_count,
            budget.bokeh_radius,
            passes.screen.gpu.device.limits().max_texture_dimension_2d,
        );
        let mut job = Job {
            blur_at_infinity: self.blur_at_infinity / view.scale as f32,
            largest_blur: self.largest_blur / view.scale as f32,
            focus_m: self.focus_m,
            own_layers: own_count as u32,
            layer_count: (own_count + borrowed.len()) as u32,
            ..Job::zeroed()
        };
        job.layers
            .iter_mut()
            .zip(layers.iter().chain(&borrowed))
            .for_each(|(slot, layer)| *slot = *layer);

        let splines = Switches::SPLINES.when(self.quality > Quality::Low);
        let multisampled = Switches::MULTISAMPLED.when(budget.samples > 1);
        let measured = passes.run(
            program("measure", multisampled, &[HDR]),
            view.size,
            Inputs::of(&[lit, nearness]),
            job,
        );
        let mut regions = Vec::new();
        for &slice in layers.as_flattened() {
            let job = Job { slice, block: IVec3::splat(BLOCK as i32), ..Job::zeroed() };
            regions.push(([slice.corner.as_uvec2(), slice.size.as_uvec2()], job));
        }
        let sources = passes.target(atlas_size, SOURCES, 1);
        let split = passes.screen.pipeline(program("split", splines, &[SOURCES]));
        passes.fill_regions(&split, &[&sources], Inputs::of(&[&measured]), &regions);
        let reaches = reaches(passes, &sources, atlas_size / BLOCK, budget.bokeh_radius);
        let atlas = passes.target(atlas_size, HDR, 1);
        let spread = passes.screen.pipeline(program("spread", Switches::NONE, &[HDR]));
        passes.fill_regions(
            &spread,
            &[&atlas],
            Inputs { exact: &[&sources, &reaches], ..Inputs::default() },
            &regions,
        );

        let [back, near] = [(); 2].map(|()| passes.target((view.size + 1) / 2, HDR, 1));
        let merge = passes.screen.pipeline(program(
            "merge",
            splines | Switches::TILED.when(!borrowed.is_empty()),
            &[HDR, HDR],
        ));
        let wide = overview.map_or(&atlas, |overview| &overview.atlas);
        passes.fill(&merge, &[&back, &near], Inputs::of(&[&measured, &atlas, wide]), job);
        let picture = passes.run(
            program("combine", Switches::NONE, &[HDR]),
            view.size,
            Inputs::of(&[lit, &measured, &back, &near]),
            job,
        );
        (picture, Blurred { atlas, layers, scale: view.scale })
    }
}

impl Blurred {
    /// The layers that are too wide for a tile's margin, as the tile sees them.
    fn wide_layers(&self, tile: View) -> impl Iterator<Item = Layer> {
        let seen = move |slice: Slice| {
            let texels_per_px = slice.texels_per_px / self.scale as f32;
            Slice { texels_per_px, offset: tile.corner.as_vec2() * texels_per_px, ..slice }
        };
        self.layers.iter().skip(FINE_OVERVIEW_LAYERS).map(move |layer| layer.map(seen))
    }
}

fn program(entry: &'static str, switches: Switches, formats: &'static [TextureFormat]) -> Program {
    Program { source: wgsl::LENS, entry, switches, formats }
}

/// For each block of the atlas, the largest radius of any source that could reach it.
fn reaches(
    passes: &mut Passes,
    sources: &TextureView,
    blocks: UVec2,
    largest_radius: u32,
) -> TextureView {
    let mut widest = |of: &TextureView, block: IVec3| {
        passes.run(
            program("widest", Switches::NONE, &[SOURCES]),
            blocks,
            Inputs { exact: &[of], ..Inputs::default() },
            Job { block, ..Job::zeroed() },
        )
    };
    let within = widest(sources, IVec3::new(BLOCK as i32, BLOCK as i32, 0));
    let margin = largest_radius.div_ceil(BLOCK) as i32;
    widest(&within, IVec3::new(2 * margin + 1, 1, margin))
}

/// Lays the layers' slices out in rows, and returns them with the size of the atlas.
fn pack(
    view_size: UVec2,
    count: usize,
    bokeh_radius: u32,
    widest_atlas: u32,
) -> (Vec<Layer>, UVec2) {
    let size_at = |px_per_texel: u32| view_size.map(|side| side.div_ceil(px_per_texel));
    let room_for = |size: UVec2| size.map(|side| side.next_multiple_of(BLOCK));
    let column = room_for(size_at(2)).x;
    let mut atlas = uvec2(column * (widest_atlas / column).clamp(1, 3), 0);
    let mut cursor = UVec2::ZERO;
    let mut place = |px_per_texel: u32, blurs: Vec2, fixed_radius: f32| {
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
            fixed_radius,
            blurs,
            ..Slice::zeroed()
        }
    };
    let layer = |index: usize| {
        let top_px = FIRST_LAYER_PX << index;
        let (low, high) = (if index == 0 { 0.0 } else { top_px as f32 / 2.0 }, top_px as f32);
        let px_per_texel = (top_px / bokeh_radius).max(2);
        // What is hidden is only a guess, and needs no detail. Nearly sharp pixels count as behind.
        let behind_px = (top_px / 4).max(2);
        [
            place(px_per_texel, vec2(low, high), 0.0),
            place(px_per_texel, vec2(-high, -low), 0.0),
            place(behind_px, vec2(-low.max(1.0), f32::MAX), high / behind_px as f32),
        ]
    };
    ((0..count).map(layer).collect(), atlas)
}
