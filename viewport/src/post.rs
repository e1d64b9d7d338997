//! From the lit view to the picture: the lens, bloom, users' effects, then the grade and tone curve.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3, Vec4};
use limelight_derive::Key;
use limelight_world::Shaded;
use wgpu::TextureView;

use crate::bloom::{self, Glow};
use crate::cache::Cache;
use crate::effects::{Beyond, Effects};
use crate::lens::{Blurred, Lens};
use crate::resources::{DISPLAY, HDR};
use crate::screen::{Inputs, Passes, Program};
use crate::view::View;
use crate::wgsl::{self, Switches};
use crate::{Grade, Output, Quality, Scene, ViewMode, lut};

/// In a tile, effects read sharply this many of the overview's pixels away, between them all.
const EFFECTS_REACH: u32 = 16;
/// Bloom that is magnified this much would show its texels under a bilinear filter.
const SPLINE_FROM_PX: u32 = 4;

/// The `Job` of `finish.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    tint: Vec3,
    contrast: f32,
    lift: Vec3,
    saturation: f32,
    gamma: Vec3,
    lut_amount: f32,
    gain: Vec3,
    bloom_strength: f32,
    bloom_texels_per_px: Vec4,
}

/// What is done to a picture after it is lit. Only the lit view mode has any of it.
pub struct Plan<'a> {
    scene: &'a Scene,
    quality: Quality,
    output: Output,
    lens: Option<Lens>,
    bloom_strength: f32,
    effects: &'a [Shaded],
}

/// What a view of the whole picture knows, and a tile cannot.
pub struct Overview {
    scale: u32,
    blurred: Option<Blurred>,
    glow: Option<Glow>,
    effect_inputs: Vec<TextureView>,
    nearness: Option<TextureView>,
}

impl<'a> Plan<'a> {
    pub fn new(
        scene: &'a Scene,
        size: UVec2,
        least_depth_m: f32,
        quality: Quality,
        output: Output,
    ) -> Self {
        let is_lit = scene.mode == ViewMode::Lit;
        Self {
            scene,
            quality,
            output,
            lens: Lens::new(&scene.camera, size, least_depth_m, quality).filter(|_| is_lit),
            bloom_strength: if is_lit { scene.bloom.strength.clamp(0.0, 1.0) } else { 0.0 },
            effects: if is_lit { &scene.effects } else { &[] },
        }
    }

    pub fn needs_nearness(&self) -> bool {
        self.lens.is_some() || !self.effects.is_empty()
    }

    pub fn needs_overview(&self) -> bool {
        self.needs_nearness() || self.bloom_strength > 0.0
    }

    /// How far beyond a tile its pixels depend on others, for an overview of this scale.
    pub fn margin(&self, scale: u32) -> u32 {
        self.lens.map_or(0, |lens| lens.margin(scale))
            + if self.effects.is_empty() { 0 } else { EFFECTS_REACH * scale }
    }
}

#[derive(Default)]
pub struct Post {
    effects: Effects,
    luts: Cache<Key, TextureView>,
}

impl Post {
    /// Frees what has left the scene.
    pub fn keep_only(&mut self, scene: &Scene) {
        self.effects.keep_only(&scene.effects);
        if let Some(lut) = &scene.grade.lut {
            self.luts.mark(&lut.key());
        }
        self.luts.sweep();
    }

    /// A tile must be given an overview if the plan needs one. The overview that comes back holds
    /// only for a view of the whole picture.
    pub fn run(
        &mut self,
        passes: &mut Passes,
        plan: &Plan,
        view: View,
        (mut picture, nearness): (TextureView, Option<TextureView>),
        overview: Option<&Overview>,
    ) -> (TextureView, Overview) {
        let mut own = Overview {
            scale: view.scale,
            blurred: None,
            glow: None,
            effect_inputs: Vec::new(),
            nearness,
        };
        if let Some((lens, nearness)) = plan.lens.zip(own.nearness.as_ref()) {
            let borrowed = overview.and_then(|overview| overview.blurred.as_ref());
            let (defocused, blurred) = lens.defocus(passes, view, [&picture, nearness], borrowed);
            (picture, own.blurred) = (defocused, Some(blurred));
        }
        own.glow = match overview {
            Some(overview) => overview.glow.clone(),
            None => (plan.bloom_strength > 0.0)
                .then(|| bloom::spread(passes, view, &picture, plan.scene.bloom.radius)),
        };
        let job = Job::new(&plan.scene.grade, plan.bloom_strength, own.glow.as_ref());
        let glow = own.glow.as_ref().map_or(&picture, |glow| &glow.texture).clone();
        let smooths = plan.output == Output::Display && plan.quality.budget().samples > 1;
        let splines = own.glow.as_ref().is_some_and(|glow| glow.texel_px >= SPLINE_FROM_PX);
        let mut switches = Switches::SMOOTH_EDGES.when(smooths)
            | Switches::BLOOM.when(own.glow.is_some())
            | Switches::SPLINES.when(splines);

        if plan.output == Output::Luminance || !plan.effects.is_empty() {
            let program =
                Program { source: wgsl::FINISH, entry: "to_light", switches, formats: &[HDR] };
            picture = passes.run(program, view.size, Inputs::of(&[&picture, &glow]), job);
            switches = Switches::NONE;
        }
        if let Some(nearness) = &own.nearness {
            let beyond = overview.and_then(Overview::beyond);
            own.effect_inputs =
                self.effects.apply(passes, plan.effects, [&picture, nearness], beyond);
            picture = own.effect_inputs.pop().unwrap_or(picture);
        }
        if plan.output == Output::Display {
            picture = self.display(passes, plan.scene, view, [&picture, &glow], switches, job);
        }
        (picture, own)
    }

    fn display(
        &mut self,
        passes: &mut Passes,
        scene: &Scene,
        view: View,
        inputs: [&TextureView; 2],
        switches: Switches,
        job: Job,
    ) -> TextureView {
        let is_lit = scene.mode == ViewMode::Lit;
        let grade = &scene.grade;
        let is_neutral = Grade { lut: None, lut_amount: 1.0, ..grade.clone() } == Grade::default();
        let lut = grade.lut.as_ref().filter(|_| is_lit);
        let lut =
            lut.map(|lut| &*self.luts.get(lut.key(), || lut::upload(&passes.screen.gpu, lut)));
        let switches = switches
            | Switches::TONE.when(scene.mode.shows_light())
            | Switches::GRADE.when(is_lit && !is_neutral)
            | Switches::LUT.when(lut.is_some());
        let program =
            Program { source: wgsl::FINISH, entry: "to_display", switches, formats: &[DISPLAY] };
        passes.run(program, view.size, Inputs { lut, ..Inputs::of(&inputs) }, job)
    }
}

impl Overview {
    fn beyond(&self) -> Option<Beyond<'_>> {
        Some(Beyond {
            pictures: &self.effect_inputs,
            nearness: self.nearness.as_ref()?,
            scale: self.scale,
            margin_px: EFFECTS_REACH * self.scale,
        })
    }
}

impl Job {
    fn new(grade: &Grade, bloom_strength: f32, glow: Option<&Glow>) -> Self {
        Self {
            tint: grade.tint,
            contrast: grade.contrast.clamp(0.0, 5.0),
            lift: grade.lift,
            saturation: grade.saturation,
            gamma: grade.gamma.max(Vec3::splat(0.01)),
            lut_amount: grade.lut_amount,
            gain: grade.gain,
            bloom_strength,
            bloom_texels_per_px: Vec4::X * glow.map_or(0.0, |glow| 1.0 / glow.texel_px as f32),
        }
    }
}
