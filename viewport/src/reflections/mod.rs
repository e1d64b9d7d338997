//! Cube maps: capturing those that a view needs, and handing them to its surfaces.

mod atlas;
mod choice;
mod faces;
mod lookup;
mod model;
mod prefilter;
mod read;
mod schedule;
mod unfold;

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use glam::{Affine3A, UVec2, Vec2, Vec3};
use limelight_derive::Keyed;
use limelight_world::{Batch, Finish, Instance, Mesh};
use wgpu::{BindingResource, TextureSampleType, TextureViewDimension};

use crate::resources::{SAMPLER, UNIFORM, layer_of, texture_binding};
use crate::view::View;
use crate::wgsl::Switches;
use crate::{Gpu, GpuError, Quality, Renderer, Scene, ViewMode};
use atlas::Atlas;
use choice::Allowance;
use faces::Faces;
use lookup::{InUse, Sheet};
pub use model::{CubeMap, GLOSS_LEVELS, Influence, MOST_MARKERS, Reflections, Seen};
use prefilter::{Prefilter, Texels};
pub use read::CubeLevels;
use schedule::{Schedule, Step};

/// In its own radii. From farther away a ball would be a speck.
const BALL_REACH: f32 = 300.0;

static BALL: LazyLock<Keyed<Mesh>> = LazyLock::new(|| {
    let mut mesh = Mesh::default();
    mesh.ellipsoid(Vec3::ZERO, Vec2::ONE, 32, Finish::default());
    Keyed::new(mesh)
});

/// What came of [`Renderer::refresh_cube_maps`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Refresh {
    /// A capture was finished, so the same scene now gives another picture.
    pub has_changed: bool,
    /// That of the map which the scene shows was.
    pub shown_has_changed: bool,
    /// How soon there is more to do. With none, there is nothing until the scene changes.
    pub again_in: Option<Duration>,
}

pub(crate) struct CubeMaps {
    pub layout: wgpu::BindGroupLayout,
    gpu: Gpu,
    sampler: wgpu::Sampler,
    atlas: Atlas,
    schedule: Schedule,
    /// The level that the maps are held for. A draft of the picture uses the same ones.
    quality: Quality,
    epoch: Instant,
    studio: Option<(Faces, Prefilter)>,
    unfolded: Option<unfold::Unfolded>,
}

/// Made when it is first needed, since many scenes have no cube map.
fn studio<'a>(own: &'a mut Option<(Faces, Prefilter)>, gpu: &Gpu) -> &'a mut (Faces, Prefilter) {
    own.get_or_insert_with(|| (Faces::new(gpu), Prefilter::new(gpu)))
}

impl CubeMaps {
    pub fn new(gpu: &Gpu) -> Self {
        let sheets = texture_binding(
            TextureSampleType::Float { filterable: true },
            TextureViewDimension::D2Array,
        );
        Self {
            layout: gpu.layout(wgpu::ShaderStages::FRAGMENT, &[UNIFORM, sheets, SAMPLER]),
            gpu: gpu.clone(),
            sampler: gpu.bilinear(None),
            atlas: Atlas::blank(gpu),
            schedule: Schedule::new(0),
            quality: Quality::Low,
            epoch: Instant::now(),
            studio: None,
            unfolded: None,
        }
    }

    /// What a picture's surfaces read, and the switch that makes them.
    pub fn bind(&self, scene: &Scene, whole: View) -> (wgpu::BindGroup, Switches) {
        let is_diagram = scene.mode == ViewMode::Probes;
        let mut indices = if is_diagram {
            choice::in_view(scene, whole, lookup::MOST_PROBES, f32::INFINITY)
        } else {
            Allowance::new(&self.gpu, self.quality).wanted(scene, whole)
        };
        // Which of two maps wins must not depend on where the camera is.
        indices.sort_unstable();
        let in_use = |index: usize| {
            let map = &scene.reflections.maps[index];
            let numbered = InUse { map, sheet: Sheet::numbered(index), position: map.position };
            if is_diagram { Some(numbered) } else { self.in_use(scene, map) }
        };
        let maps: Vec<_> = indices.into_iter().filter_map(in_use).collect();
        let mirrors = scene.mode == ViewMode::Lit && !maps.is_empty();
        (self.group(scene, &maps), Switches::REFLECTIONS.when(mirrors))
    }

    fn group(&self, scene: &Scene, maps: &[InUse]) -> wgpu::BindGroup {
        let uniform = self.gpu.buffer(&lookup::uniform(scene, maps), wgpu::BufferUsages::UNIFORM);
        let resources = [
            uniform.as_entire_binding(),
            BindingResource::TextureView(&self.atlas.view),
            BindingResource::Sampler(&self.sampler),
        ];
        self.gpu.bind(&self.layout, resources)
    }

    fn in_use<'a>(&self, scene: &Scene, map: &'a CubeMap) -> Option<InUse<'a>> {
        let (layer, held) = self.schedule.held(map)?;
        // One that is out of date keeps its brightness on screen, or day would blind the night.
        let gain = scene.sky.exposure / map.surroundings.sky.exposure;
        let sheet = Sheet { layer: layer as f32, side: held.side as f32, gain };
        Some(InUse { map, sheet, position: held.position })
    }

    /// Of the maps that are held, as `ball_fragment` reads them.
    pub fn balls(&self, scene: &Scene) -> Option<Batch> {
        let Reflections { maps, shown, .. } = &scene.reflections;
        let ball = |(index, map): (usize, &CubeMap)| {
            let sheet = match scene.mode {
                ViewMode::Lit => self.in_use(scene, map)?.sheet,
                ViewMode::Probes => Sheet::numbered(index),
                _ => return None,
            };
            let roughness = shown.filter(|shown| shown.0 == index).map_or(0.0, |shown| shown.1);
            let size = Affine3A::from_scale(Vec3::splat(map.ball_m));
            let mut instance = Instance::at(Affine3A::from_translation(map.position) * size);
            instance.stripes = [sheet.layer, sheet.side, sheet.gain, roughness];
            Some(instance)
        };
        let is_large = |map: &CubeMap| {
            let (camera, reach_m) = (&scene.camera, BALL_REACH * map.ball_m);
            let around = if camera.plan { camera.target } else { camera.eye };
            around.distance(map.position) < reach_m && camera.half_height_at(map.position) < reach_m
        };
        let with_balls = maps.iter().enumerate().filter(|(_, map)| is_large(map));
        let instances: Vec<_> = with_balls.filter_map(ball).collect();
        (!instances.is_empty()).then(|| Batch::new(BALL.clone(), instances))
    }

    /// The maps that a view needs, at the sides to hold them at. It makes room for them.
    fn reserve(&mut self, scene: &Scene, whole: View, quality: Quality) -> Vec<CubeMap> {
        let (allowance, maps) = (Allowance::new(&self.gpu, quality), &scene.reflections.maps);
        let (side, layers) = allowance.room(scene);
        let is_other_level = std::mem::replace(&mut self.quality, quality).max(Quality::Low)
            != quality.max(Quality::Low);
        if self.atlas.layers > 0 && (maps.is_empty() || is_other_level) {
            (self.atlas, self.schedule) = (Atlas::blank(&self.gpu), Schedule::new(0));
        }
        let wanted = allowance.wanted(scene, whole);
        if !wanted.is_empty() && (self.atlas.side < side || self.atlas.layers < layers) {
            (self.atlas, self.schedule) =
                (Atlas::new(&self.gpu, side, layers), Schedule::new(layers));
        }
        let sized = |index: usize| CubeMap {
            side: allowance.side(&scene.reflections, index),
            ..maps[index].clone()
        };
        wanted.into_iter().map(sized).collect()
    }
}

impl Renderer {
    /// Works for about `budget` on the cube maps that a picture of this size needs. Call it on each
    /// frame, before [`Self::render`], with the quality of the picture at rest.
    pub fn refresh_cube_maps(
        &mut self,
        scene: &Scene,
        size: UVec2,
        quality: Quality,
        seen: Seen,
        budget: Duration,
    ) -> Refresh {
        let (gpu, surfaces, own) = (&self.gpu, &mut self.surfaces, &mut self.cube_maps);
        let wanted = own.reserve(scene, View::whole(size.max(UVec2::ONE)), quality);
        let shown =
            scene.reflections.shown.and_then(|(index, _)| scene.reflections.maps.get(index));
        let (mut refresh, mut schedule) =
            (Refresh::default(), std::mem::replace(&mut own.schedule, Schedule::new(0)));
        if !schedule.is_done(&wanted) {
            // Earlier frames must not count against the budget.
            let _ = gpu.wait();
        }
        let epoch = own.epoch;
        let now_s = || epoch.elapsed().as_secs_f64();
        let mut take = |map: &CubeMap, step: Step| {
            match step {
                Step::Shadows => {
                    let no_maps = own.group(scene, &[]);
                    studio(&mut own.studio, gpu).0.begin(surfaces, map, seen, quality, no_maps);
                }
                Step::Face(face) => studio(&mut own.studio, gpu).0.draw(surfaces, face),
                Step::Filter { layer } => {
                    let (faces, prefilter) = studio(&mut own.studio, gpu);
                    let targets =
                        std::array::from_fn(|level| layer_of(&own.atlas.view, layer, level));
                    prefilter.run(faces.cube(), &targets, Texels::OnEdges);
                    refresh.has_changed = true;
                    refresh.shown_has_changed |= shown.is_some_and(|shown| shown.name == map.name);
                }
            }
            // Only then does the clock say what the step cost. A failure is left for `Gpu::failure`.
            let _ = gpu.wait();
        };
        let again_in_s = schedule.run(&wanted, budget.as_secs_f64(), &now_s, &mut take);
        own.schedule = schedule;
        Refresh { again_in: again_in_s.map(Duration::from_secs_f64), ..refresh }
    }

    /// Captures all that a picture of this size needs, so that it depends on nothing drawn before.
    pub fn finish_cube_maps(
        &mut self,
        scene: &Scene,
        size: UVec2,
        quality: Quality,
        seen: Seen,
    ) -> Result<(), GpuError> {
        self.cube_maps.schedule.hurry();
        self.gpu.clone().finished(|| {
            self.refresh_cube_maps(scene, size, quality, seen, Duration::MAX);
        })
    }
}
