use glam::UVec2;
use limelight_world::Batch;
use wgpu::TextureView;

use crate::frame::Frame;
use crate::ground::Ground;
use crate::lighting::Lighting;
use crate::post::{Overview, Plan, Post};
use crate::resources::{DEPTH, HDR, NEARNESS};
use crate::screen::{Passes, Screen, cleared_color};
use crate::shadow_maps::{Casting, cleared_depth};
use crate::surfaces::Surfaces;
use crate::variant::{Purpose, Variant};
use crate::view::View;
use crate::wgsl::Switches;
use crate::{Gpu, Output, Quality, Scene, ViewMode, frustum};

/// Keeps on the GPU what its last scene used, and every pipeline of its own that it has needed.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    pub(crate) screen: Screen,
    surfaces: Surfaces,
    lighting: Lighting,
    ground: Ground,
    post: Post,
}

/// What all views of one picture share.
pub(crate) struct Stage<'a> {
    pub plan: Plan<'a>,
    scene: &'a Scene,
    quality: Quality,
    ground: Option<Batch>,
    lighting: wgpu::BindGroup,
    variant: Variant,
    least_depth_m: f32,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let lighting = Lighting::new(&gpu);
        Self {
            screen: Screen::new(&gpu),
            surfaces: Surfaces::new(&gpu, &lighting.layout),
            lighting,
            ground: Ground::default(),
            post: Post::default(),
            gpu,
        }
    }

    /// Returns an `Rgba8Unorm` texture of sRGB values, which the next call may draw over.
    pub fn render(&mut self, scene: &Scene, size: UVec2, quality: Quality) -> TextureView {
        let size =
            size.clamp(UVec2::ONE, UVec2::splat(self.gpu.device.limits().max_texture_dimension_2d));
        let stage = self.stage(scene, size, quality, Output::Display);
        self.draw(&stage, View::whole(size), None).0
    }

    /// Frees what has left the scene, and brings the lights and the shadow maps up to date.
    pub(crate) fn stage<'a>(
        &mut self,
        scene: &'a Scene,
        size: UVec2,
        quality: Quality,
        output: Output,
    ) -> Stage<'a> {
        self.surfaces.keep_only(&scene.batches);
        self.post.keep_only(scene);
        let whole = View::whole(size);
        let nearest_m = frustum::nearest_m(scene, whole);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut casting = Casting {
            encoder: &mut encoder,
            surfaces: &mut self.surfaces,
            frame: Frame::new(scene, whole),
            time_s: scene.time_s,
            quality,
        };
        let (lighting, lights) = self.lighting.prepare(scene, whole, nearest_m, &mut casting);
        self.gpu.queue.submit([encoder.finish()]);

        let least_depth_m = nearest_m / whole.corner_stretch(&scene.camera);
        let plan = Plan::new(scene, size, least_depth_m, quality, output);
        let is_foggy =
            scene.fog.density_per_m > 0.0 && scene.mode == ViewMode::Lit && !scene.camera.plan;
        let switches = lights
            | Switches::FOG.when(is_foggy)
            | Switches::TILE_GRID.when(scene.tile_grid.is_some_and(|(size_m, _)| size_m > 0.0))
            | Switches::FOCUS_PLANE
                .when(scene.focus_plane.is_some_and(|camera| camera.lens.is_some()))
            | Switches::COARSE_DEPTH.when(self.gpu.is_gl())
            | Switches::MULTISAMPLED.when(quality.budget().samples > 1);
        let variant = Variant {
            purpose: Purpose::Surface,
            switches,
            mode: scene.mode,
            shadow_taps: quality.budget().shadow_taps,
            writes_nearness: plan.needs_nearness(),
            ..Variant::default()
        };
        let ground = scene.ground_srgb.map(|srgb| self.ground.under(scene.camera.origin(), srgb));
        Stage { plan, scene, quality, ground, lighting, variant, least_depth_m }
    }

    pub(crate) fn draw(
        &mut self,
        stage: &Stage,
        view: View,
        overview: Option<&Overview>,
    ) -> (TextureView, Overview) {
        self.screen.targets.recycle(view.size);
        let mut frame = Frame::new(stage.scene, view);
        if self.gpu.is_gl() {
            frame = frame.with_nothing_within(stage.least_depth_m);
        }
        let encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut passes =
            Passes { screen: &mut self.screen, encoder, frame: self.gpu.uniform(&frame) };
        let lit = light(&mut passes, &mut self.surfaces, stage, view, &frame);
        let result = self.post.run(&mut passes, &stage.plan, view, lit, overview);
        self.gpu.queue.submit([passes.encoder.finish()]);
        result
    }
}

/// The one forward pass. Returns the view's light, and its nearness if that is needed.
fn light(
    passes: &mut Passes,
    surfaces: &mut Surfaces,
    stage: &Stage,
    view: View,
    frame: &Frame,
) -> (TextureView, Option<TextureView>) {
    let samples = stage.variant.samples();
    let depth = passes.target(view.size, DEPTH, samples);
    let mut target = |format| {
        (
            passes.target(view.size, format, 1),
            (samples > 1).then(|| passes.target(view.size, format, samples)),
        )
    };
    let (lit, nearness) = (target(HDR), stage.variant.writes_nearness.then(|| target(NEARNESS)));
    let attachments: Vec<_> = std::iter::once(&lit)
        .chain(&nearness)
        .map(|(whole, samples)| {
            cleared_color(samples.as_ref().unwrap_or(whole), samples.as_ref().map(|_| whole))
        })
        .collect();
    let mut pass = passes.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &attachments,
        depth_stencil_attachment: Some(cleared_depth(&depth)),
        ..Default::default()
    });
    surfaces.begin(&mut pass, frame);
    pass.set_bind_group(2, &stage.lighting, &[]);
    let batches = frustum::visible(stage.scene, view);
    surfaces.draw(&mut pass, stage.variant, stage.quality, &batches);
    surfaces.draw(&mut pass, stage.variant, stage.quality, stage.ground.as_ref().as_slice());
    if stage.scene.mode == ViewMode::Wireframe {
        surfaces.draw(&mut pass, stage.variant.unlit(Purpose::Wire), stage.quality, &batches);
    }
    surfaces.draw_sky(&mut pass, stage.variant);
    (lit.0, nearness.map(|(whole, _)| whole))
}
