//! Users' post effects.

use bytemuck::{Pod, Zeroable};
use limelight_derive::Key;
use limelight_world::{Shaded, ShaderKind};
use wgpu::TextureView;

use crate::cache::Cache;
use crate::resources::{HDR, size_of_view};
use crate::screen::{Inputs, Passes, Screen};
use crate::user_shader::{self, Values};
use crate::wgsl::{self, Switches};

/// The `Job` of `effect.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    reach_px: f32,
    overview_texels_per_px: f32,
    padding: [f32; 2],
    values: Values,
}

/// What a tile's effects read where they look beyond its margin.
pub struct Beyond<'a> {
    /// What each effect was given in the overview.
    pub pictures: &'a [TextureView],
    pub nearness: &'a TextureView,
    pub scale: u32,
    /// How much of the tile's margin is for effects.
    pub margin_px: u32,
}

/// By the shader, and whether it is for tiles. One that the device refused has no pipeline.
#[derive(Default)]
pub struct Effects(Cache<(Key, bool), Option<wgpu::RenderPipeline>>);

pub fn prelude(tiled: bool) -> String {
    Switches::TILED.when(tiled).declarations() + wgsl::EFFECT
}

impl Effects {
    pub fn keep_only(&mut self, effects: &[Shaded]) {
        for effect in effects {
            for tiled in [false, true] {
                self.0.mark(&(effect.shader.key(), tiled));
            }
        }
        self.0.sweep();
    }

    /// Returns what each effect was given, and then the result.
    pub fn apply(
        &mut self,
        passes: &mut Passes,
        effects: &[Shaded],
        [picture, nearness]: [&TextureView; 2],
        beyond: Option<Beyond>,
    ) -> Vec<TextureView> {
        let mut pictures = vec![picture.clone()];
        // Only an overview's pictures are read again, so a tile's can take turns in two targets.
        let mut spare = None;
        let mut drawn = None;
        for (index, effect) in effects.iter().enumerate() {
            let input = pictures[index].clone();
            let Some(pipeline) = self.pipeline(passes.screen, effect, beyond.is_some()) else {
                pictures.push(input);
                continue;
            };
            let mut job = Job { values: user_shader::values(effect), ..Job::zeroed() };
            let mut inputs = vec![&input, nearness];
            if let Some(beyond) = &beyond {
                // Less a pixel, for the bilinear filter.
                job.reach_px = (beyond.margin_px / effects.len() as u32) as f32 - 1.0;
                job.overview_texels_per_px = 1.0 / beyond.scale as f32;
                inputs.extend([&beyond.pictures[index], beyond.nearness]);
            }
            let target =
                spare.take().unwrap_or_else(|| passes.target(size_of_view(picture), HDR, 1));
            passes.fill(&pipeline, &[&target], Inputs::of(&inputs), job);
            spare = drawn.replace(target.clone()).filter(|_| beyond.is_some());
            pictures.push(target);
        }
        pictures
    }

    fn pipeline(
        &mut self,
        screen: &Screen,
        Shaded { shader, .. }: &Shaded,
        tiled: bool,
    ) -> Option<wgpu::RenderPipeline> {
        if shader.kind != ShaderKind::PostEffect {
            return None;
        }
        let build = || {
            let source = user_shader::splice(&prelude(tiled), shader).text;
            let built = screen.gpu.attempt(|| screen.build(&source, "run_effect", &[HDR]));
            built
                .map_err(|error| screen.gpu.report(format!("a post effect was refused: {error}")))
                .ok()
        };
        self.0.get((shader.key(), tiled), build).clone()
    }
}
