//! Depth of field.
//!
//! Pixels are sorted into layers by the octave of their blur, near and far apart, which also sorts
//! them by depth. Each layer is shrunk until its discs are a few texels wide, and every texel of it
//! is then spread over its disc, as a gather. The layers are stacked in order of depth, so that
//! nothing spills over what is in front of it, and what the near field hides is guessed from the
//! pixels round it (after Kraus and Strengert, 2007, and Jimenez, 2014).

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, UVec2};
use limelight_world::Camera;
use wgpu::{TextureFormat, TextureView};

use crate::Quality;
use crate::lens_layers::{BLOCK, Layer, Octaves, Slice};
use crate::resources::HDR;
use crate::screen::{Inputs, Passes, Program};
use crate::view::View;
use crate::wgsl::{self, Switches};

/// Blur stops growing at this share of the picture's height,
const LARGEST_BLUR: f32 = 0.06;
/// or at this many times the blur of infinity, which things have at a ninth of the focus distance.
const LARGEST_BLUR_PER_INFINITY: f32 = 8.0;
const MOST_LAYERS: usize = 12;
/// A tile draws blurs of up to this many of the overview's pixels itself, and borrows the others.
const TILES_OWN_BLUR: f32 = 8.0;
/// Holds the bits of floats, since GL may not draw into 32-bit floats.
const SOURCES: TextureFormat = TextureFormat::Rgba32Uint;

/// The `Job` of `lens.wgsl`.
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
    nearest_blur: f32,
    largest_blur: f32,
    quality: Quality,
    octaves: Octaves,
}

impl Lens {
    /// Nothing, if no blur would show. Nothing in the picture is at less than `least_depth_m`.
    pub fn new(
        camera: &Camera,
        picture_size: UVec2,
        least_depth_m: f32,
        quality: Quality,
    ) -> Option<Self> {
        let (focus_m, _) = camera.lens.filter(|_| !camera.plan)?;
        let height = picture_size.y as f32;
        let blur_at_infinity = camera.blur_at_infinity() * height;
        let nearest_blur =
            blur_at_infinity * (focus_m / least_depth_m - 1.0).min(LARGEST_BLUR_PER_INFINITY);
        let largest_blur = nearest_blur.max(blur_at_infinity).min(LARGEST_BLUR * height);
        (blur_at_infinity.is_finite() && largest_blur > 0.5).then_some(Self {
            focus_m,
            blur_at_infinity,
            nearest_blur,
            largest_blur,
            quality,
            octaves: Octaves::new(quality),
        })
    }

    /// How far a tile's own layers reach, in pixels, for an overview of this scale.
    pub fn margin(&self, scale: u32) -> u32 {
        let own = self
            .layer_count(1)
            .min(self.octaves.count_for(TILES_OWN_BLUR) + scale.ilog2() as usize);
        // Twice the widest disc, which leaves room for shrinking and magnifying. The rest is for `merge`.
        (self.octaves.first_px << own) + 8
    }

    fn layer_count(&self, scale: u32) -> usize {
        self.octaves.count_for(self.largest_blur / scale as f32).min(MOST_LAYERS)
    }

    /// Leaves out the slices that nothing can be in.
    fn in_use(&self, &[far, near, behind]: &Layer, view: View) -> impl Iterator<Item = Slice> {
        let least_px = far.blurs.x * view.scale as f32;
        let has_near = least_px < self.nearest_blur;
        [
            (least_px < self.blur_at_infinity).then_some(far),
            has_near.then_some(near),
            has_near.then_some(behind),
        ]
        .into_iter()
        .flatten()
    }

    /// Takes the lit view and its nearness. A tile is given the overview's layers.
    pub fn defocus(
        &self,
        passes: &mut Passes,
        view: View,
        [lit, nearness]: [&TextureView; 2],
        overview: Option<&Blurred>,
    ) -> (TextureView, Blurred) {
        let fine_layers = self.octaves.count_for(TILES_OWN_BLUR);
        let borrowed: Vec<Layer> = overview
            .iter()
            .flat_map(|overview| overview.seen_from(view).skip(fine_layers))
            .collect();
        let own_count = self.layer_count(view.scale) - borrowed.len();
        let (layers, atlas_size) = self.octaves.pack(
            view.size,
            own_count,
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

        let rough = Switches::ROUGH.when(self.quality == Quality::Draft);
        let filters = Switches::SPLINES.when(self.quality > Quality::Low) | rough;
        let multisampled = Switches::MULTISAMPLED.when(self.quality.budget().samples > 1);
        let measured = passes.run(
            program("measure", multisampled, &[HDR]),
            view.size,
            Inputs::of(&[lit, nearness]),
            job,
        );
        let mut regions = Vec::new();
        for slice in layers.iter().flat_map(|layer| self.in_use(layer, view)) {
            let job = Job { slice, block: IVec3::splat(BLOCK as i32), ..Job::zeroed() };
            regions.push(([slice.corner.as_uvec2(), slice.size.as_uvec2()], job));
        }
        let sources = passes.target(atlas_size, SOURCES, 1);
        let split = passes.screen.pipeline(program("split", filters, &[SOURCES]));
        passes.fill_regions(&split, &[&sources], Inputs::of(&[&measured]), &regions);
        let reaches = reaches(passes, &sources, atlas_size / BLOCK, self.octaves.largest_radius);
        let atlas = passes.target(atlas_size, HDR, 1);
        let spread = passes.screen.pipeline(program("spread", Switches::NONE, &[HDR]));
        passes.fill_regions(
            &spread,
            &[&atlas],
            Inputs { packed: &[&sources, &reaches], ..Inputs::default() },
            &regions,
        );

        let [back, near] = [(); 2].map(|()| passes.target((view.size + 1) / 2, HDR, 1));
        let merge = passes.screen.pipeline(program(
            "merge",
            filters | Switches::TILED.when(!borrowed.is_empty()),
            &[HDR, HDR],
        ));
        let wide = overview.map_or(&atlas, |overview| &overview.atlas);
        passes.fill(&merge, &[&back, &near], Inputs::of(&[&measured, &atlas, wide]), job);
        let picture = passes.run(
            program("combine", rough, &[HDR]),
            view.size,
            Inputs::of(&[lit, &measured, &back, &near]),
            job,
        );
        (picture, Blurred { atlas, layers, scale: view.scale })
    }
}

impl Blurred {
    /// The layers, in a tile's pixels.
    fn seen_from(&self, tile: View) -> impl Iterator<Item = Layer> {
        let seen = move |mut slice: Slice| {
            slice.texels_per_px /= self.scale as f32;
            slice.offset = tile.corner.as_vec2() * slice.texels_per_px;
            slice
        };
        self.layers.iter().map(move |layer| layer.map(seen))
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
            Inputs { packed: &[of], ..Inputs::default() },
            Job { block, ..Job::zeroed() },
        )
    };
    let within = widest(sources, IVec3::new(BLOCK as i32, BLOCK as i32, 0));
    let margin = largest_radius.div_ceil(BLOCK) as i32;
    widest(&within, IVec3::new(2 * margin + 1, 1, margin))
}
