use std::borrow::Cow;

use glam::UVec2;
use limelight_world::Batch;
use wgpu::{BindingResource, TextureView};

use crate::forward::{self, Forward};
use crate::frame::Frame;
use crate::ground::Ground;
use crate::lighting::Lighting;
use crate::lists::Lists;
use crate::metaballs::{self, Caster};
use crate::post::{Overview, Plan, Post};
use crate::reflections::CubeMaps;
use crate::resources::{DEPTH, HDR, NEARNESS, cleared_color, cleared_depth};
use crate::screen::{Passes, Screen};
use crate::shadow_maps::Casting;
use crate::surfaces::Surfaces;
use crate::transparency::{Compositor, Solids};
use crate::variant::{Purpose, Variant};
use crate::view::View;
use crate::{Gpu, Output, Quality, Scene, frustum};

/// Keeps on the GPU what its last scene used, and every pipeline of its own that it has needed.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    pub(crate) screen: Screen,
    pub(crate) surfaces: Surfaces,
    pub(crate) cube_maps: CubeMaps,
    pub(crate) layers: Layers,
    lighting: Lighting,
    ground: Ground,
    post: Post,
}

/// Draws a view's light: metaballs, then solids, then what is transparent.
pub(crate) struct Layers {
    pub lists: Lists,
    caster: Caster,
    compositor: Compositor,
}

/// What all views of one picture share.
pub(crate) struct Stage<'a> {
    pub plan: Plan<'a>,
    scene: &'a Scene,
    forward: Forward,
    metaballs: Vec<metaballs::Seen>,
    least_depth_m: f32,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let (lighting, cube_maps) = (Lighting::new(&gpu), CubeMaps::new(&gpu));
        Self {
            screen: Screen::new(&gpu),
            surfaces: Surfaces::new(&gpu, [&lighting.layout, &cube_maps.layout]),
            cube_maps,
            layers: Layers {
                lists: Lists::new(&gpu),
                caster: Caster::default(),
                compositor: Compositor::default(),
            },
            lighting,
            ground: Ground::default(),
            post: Post::default(),
            gpu,
        }
    }

    /// Returns an `Rgba8Unorm` texture of sRGB values, which the next call may draw over.
    /// Surfaces reflect the cube maps that are held; see [`Self::refresh_cube_maps`].
    pub fn render(&mut self, scene: &Scene, size: UVec2, quality: Quality) -> TextureView {
        let size =
            size.clamp(UVec2::ONE, UVec2::splat(self.gpu.device.limits().max_texture_dimension_2d));
        let stage = self.stage(scene, size, quality, Output::Display);
        self.draw(&stage, View::whole(size), None).0
    }

    /// How many fragments of transparent surfaces and metaballs the last picture put in lists.
    pub fn listed_fragments(&self) -> u64 {
        self.layers.lists.used
    }

    /// Frees what has left the scene, and brings the lights and the shadow maps up to date.
    pub(crate) fn stage<'a>(
        &mut self,
        scene: &'a Scene,
        size: UVec2,
        quality: Quality,
        output: Output,
    ) -> Stage<'a> {
        let has_lists = self.gpu.has_lists();
        let spheres: Vec<_> =
            scene.metaballs.iter().map(|own| metaballs::spheres(own, !has_lists)).collect();
        let mut casters = Cow::Borrowed(scene);
        spheres.iter().for_each(|own| casters.to_mut().batches.push(own.clone()));
        self.layers.lists.used = 0;
        if spheres.is_empty() && !scene.batches.iter().any(Batch::is_transparent) {
            self.layers.lists.free();
        }
        self.surfaces.keep_only(&casters.batches);
        self.post.keep_only(scene);
        let whole = View::whole(size);
        let nearest_m = frustum::nearest_m(&casters, whole);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut casting = Casting {
            encoder: &mut encoder,
            surfaces: &mut self.surfaces,
            frame: Frame::new(scene, whole),
            time_s: scene.time_s,
            quality,
            budget: quality.budget(),
        };
        let (lighting, lights) = self.lighting.prepare(&casters, whole, nearest_m, &mut casting);
        self.gpu.queue.submit([encoder.finish()]);

        let (reflections, mirrors) = self.cube_maps.bind(scene, whole);
        let balls = self.cube_maps.balls(scene);
        let to_balls_m = balls.as_ref().map(|balls| balls.bounds.distance(scene.camera.origin()));
        let least_depth_m = nearest_m / whole.corner_stretch(&scene.camera);
        let plan = Plan::new(scene, size, least_depth_m, quality, output);
        let mut variant = forward::variant(&self.gpu, scene, quality.budget(), lights | mirrors);
        variant.writes_nearness = plan.needs_nearness();
        let ground = self.ground.under(scene.camera.origin(), scene);
        let spheres = if has_lists { Vec::new() } else { spheres };
        let forward = Forward { quality, variant, lighting, reflections, ground, balls, spheres };
        let cast = scene.metaballs.iter().filter(|_| has_lists);
        Stage {
            plan,
            scene,
            forward,
            metaballs: cast.filter_map(|own| metaballs::Seen::new(&self.gpu, own, scene)).collect(),
            least_depth_m: least_depth_m.min(to_balls_m.unwrap_or(f32::MAX)),
        }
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
        let lit = self.layers.light(&mut passes, &mut self.surfaces, stage, view, &frame);
        let result =
            self.post.run(&mut passes, &stage.plan, view, (lit.light, lit.nearness), overview);
        self.gpu.queue.submit([passes.encoder.finish()]);
        result
    }
}

impl Layers {
    fn light(
        &mut self,
        passes: &mut Passes,
        surfaces: &mut Surfaces,
        stage: &Stage,
        view: View,
        frame: &Frame,
    ) -> Solids {
        let (gpu, Stage { forward, scene, .. }) = (passes.screen.gpu.clone(), stage);
        let cast = |seen| self.caster.cast(passes, &mut self.lists, seen, view.size);
        let hits: Vec<_> = stage.metaballs.iter().map(cast).collect();
        let samples = forward.variant.samples();
        let depth = passes.target(view.size, DEPTH, samples);
        let mut target = |format| {
            (
                passes.target(view.size, format, 1),
                (samples > 1).then(|| passes.target(view.size, format, samples)),
            )
        };
        let (lit, nearness) =
            (target(HDR), forward.variant.writes_nearness.then(|| target(NEARNESS)));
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
        let variant = Variant { purpose: Purpose::Metaballs, ..forward.variant };
        for (seen, hits) in stage.metaballs.iter().zip(&hits) {
            let resources = [passes.frame.as_entire_binding(), BindingResource::TextureView(hits)];
            pass.set_bind_group(0, &gpu.bind(&variant.frame_layout(&gpu), resources), &[]);
            forward.bind_light(&mut pass);
            surfaces.draw_metaballs(&mut pass, variant, forward.quality, &seen.material);
        }
        let mut transparent = forward.draw(&mut pass, surfaces, scene, view, frame);
        if !gpu.has_lists() {
            forward.draw_sorted(&mut pass, surfaces, &std::mem::take(&mut transparent), frame);
        }
        drop(pass);
        let solids = Solids {
            light: lit.0,
            samples: lit.1,
            nearness: nearness.map(|(whole, _)| whole),
            depth,
        };
        if transparent.is_empty() {
            return solids;
        }
        self.compositor.blend(passes, (&mut self.lists, surfaces), forward, &transparent, solids)
    }
}
