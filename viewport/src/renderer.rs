use glam::{Affine3A, UVec2, Vec3, vec2};
use limelight_derive::{Key, Keyed, key_of};
use limelight_world::{Batch, Finish, Instance, Layer, Light, Mesh, Pattern};
use wgpu::{BindingResource, BufferUsages, LoadOp, StoreOp};

use crate::frame::Frame;
use crate::frustum::Frustum;
use crate::light_grid::{self, Cells};
use crate::meshes::Meshes;
use crate::pipelines::{DEPTH, Pipelines};
use crate::shadow::{self, ShadowView};
use crate::targets::Targets;
use crate::{Gpu, Quality, Scene};

struct Lighting {
    lights: Vec<Light>,
    cells: Cells,
    group: wgpu::BindGroup,
}

pub struct Renderer {
    pub(crate) gpu: Gpu,
    pipelines: Pipelines,
    meshes: Meshes,
    frame_buffer: wgpu::Buffer,
    frame_group: wgpu::BindGroup,
    shadow_map: wgpu::TextureView,
    /// What the shadow map holds.
    shadow_contents: Option<(ShadowView, Key)>,
    lighting: Option<Lighting>,
    /// By quality.
    targets: [Option<Targets>; 2],
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let pipelines = Pipelines::new(&gpu.device);
        let frame_buffer = gpu.empty_buffer(size_of::<Frame>() as u64, BufferUsages::UNIFORM);
        Self {
            frame_group: gpu.bind(&pipelines.frame_layout, &[frame_buffer.as_entire_binding()]),
            shadow_map: gpu.attachment(UVec2::splat(shadow::MAP_SIZE), DEPTH, 1),
            meshes: Meshes::default(),
            shadow_contents: None,
            lighting: None,
            targets: [None, None],
            frame_buffer,
            pipelines,
            gpu,
        }
    }

    /// Returns an `Rgba8Unorm` texture of sRGB values, which the next call may draw over.
    pub fn render(&mut self, scene: &Scene, size: UVec2, quality: Quality) -> wgpu::TextureView {
        let size =
            size.clamp(UVec2::ONE, UVec2::splat(self.gpu.device.limits().max_texture_dimension_2d));
        let targets = self.targets[usize::from(quality > Quality::Draft)]
            .take()
            .filter(|targets| targets.size == size);
        let targets =
            targets.unwrap_or_else(|| Targets::new(&self.gpu, &self.pipelines, size, quality));
        let lighting = self.lighting.take().filter(|lighting| lighting.lights == scene.lights);
        let lighting = lighting.unwrap_or_else(|| self.sort_lights(&scene.lights));
        let shadow = ShadowView::fit(scene);
        let frame = Frame::new(scene, size, quality, shadow.as_ref(), lighting.cells);
        self.gpu.queue.write_buffer(&self.frame_buffer, 0, bytemuck::bytes_of(&frame));
        let ground = ground(scene);
        self.meshes.keep_only(scene.batches.iter().chain([&ground]));

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if let Some(shadow) = shadow {
            self.draw_shadows(&mut encoder, scene, shadow);
        }
        let mut batches = visible(scene, size);
        batches.extend(scene.ground_srgb.map(|_| &ground));
        let color = targets
            .multisampled
            .as_ref()
            .map_or((&targets.lit, None), |samples| (samples, Some(&targets.lit)));
        let mut pass = self.begin(&mut encoder, Some(color), Some((&targets.depth, 0.0)));
        pass.set_bind_group(1, &lighting.group, &[]);
        pass.set_pipeline(&self.pipelines.surface[usize::from(quality > Quality::Draft)]);
        self.meshes.draw(&self.gpu, &mut pass, &batches);
        pass.set_pipeline(&self.pipelines.sky[usize::from(quality > Quality::Draft)]);
        pass.draw(0..3, 0..1);
        drop(pass);

        let mut pass = self.begin(&mut encoder, Some((&targets.display, None)), None);
        pass.set_bind_group(1, &targets.lit_group, &[]);
        pass.set_pipeline(&self.pipelines.finish);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);

        self.lighting = Some(lighting);
        self.targets[usize::from(quality > Quality::Draft)].insert(targets).display.clone()
    }

    fn sort_lights(&self, lights: &[Light]) -> Lighting {
        let (cells, table) = light_grid::build(lights);
        let sampler = self.gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let buffers = [
            self.gpu.buffer(
                &lights
                    .iter()
                    .map(|light| {
                        [
                            light.position.extend(light.range_m),
                            light
                                .candela
                                .extend((light.beam == limelight_world::Beam::Lantern).into()),
                        ]
                    })
                    .collect::<Vec<_>>(),
                BufferUsages::STORAGE,
            ),
            self.gpu.buffer(&table, BufferUsages::STORAGE),
        ];
        let resources = [
            BindingResource::TextureView(&self.shadow_map),
            BindingResource::Sampler(&sampler),
            buffers[0].as_entire_binding(),
            buffers[1].as_entire_binding(),
        ];
        Lighting {
            lights: lights.to_vec(),
            cells,
            group: self.gpu.bind(&self.pipelines.lighting_layout, &resources),
        }
    }

    fn draw_shadows(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        scene: &Scene,
        view: ShadowView,
    ) {
        let frustum = Frustum::new(view.clip_from_world, Vec3::ZERO);
        let casts = |batch: &&Batch| {
            batch.casts_shadow && batch.detail_m > view.texel_m && frustum.may_see(batch.bounds)
        };
        let casters: Vec<&Batch> = scene.batches.iter().filter(casts).collect();
        let contents = Some((view, key_of(&casters)));
        if self.shadow_contents != contents {
            self.shadow_contents = contents;
            let mut pass = self.begin(encoder, None, Some((&self.shadow_map, 1.0)));
            pass.set_pipeline(&self.pipelines.shadow);
            self.meshes.draw(&self.gpu, &mut pass, &casters);
        }
    }

    /// `color` is a target and where to resolve it; `depth` is a target and what to clear it to.
    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        color: Option<(&wgpu::TextureView, Option<&wgpu::TextureView>)>,
        depth: Option<(&wgpu::TextureView, f32)>,
    ) -> wgpu::RenderPass<'a> {
        let color = color.map(|(view, resolve_target)| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                resolve_target,
                depth_slice: None,
                ops: Default::default(),
            })
        });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: color.as_slice(),
            depth_stencil_attachment: depth.map(|(view, clear)| {
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: Some(wgpu::Operations {
                        load: LoadOp::Clear(clear),
                        store: StoreOp::Store,
                    }),
                    stencil_ops: None,
                }
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.frame_group, &[]);
        pass
    }
}

/// Solids nearest first, and then what lies on the ground, so that hidden pixels are not shaded.
pub(crate) fn visible(scene: &Scene, size: UVec2) -> Vec<&Batch> {
    let camera = &scene.camera;
    let frustum =
        Frustum::new(camera.clip_from_relative(size.x as f32 / size.y as f32), camera.origin());
    let distance = |batch: &Batch| batch.bounds.distance(camera.origin());
    let pixel_m = |batch: &Batch| {
        2.0 * camera.half_height_at(camera.eye + camera.axes()[2] * distance(batch)) / size.y as f32
    };
    let mut batches: Vec<_> = scene
        .batches
        .iter()
        .filter(|b| frustum.may_see(b.bounds) && b.detail_m > pixel_m(b) / 2.0)
        .collect();
    batches.sort_by_cached_key(|batch| (!batch.casts_shadow, distance(batch).to_bits()));
    batches
}

/// A disc under the camera. Its rings grow outward, since huge triangles near the eye lose depth.
fn ground(scene: &Scene) -> Batch {
    let radii = (0..10).rev().map(|ring| 4_f32.powi(ring)).chain([0.0]);
    let [red, green, _] = scene.ground_srgb.unwrap_or_default();
    let pattern = if green > red { Pattern::Grass } else { Pattern::Paving };
    let mut mesh = Mesh::default();
    let profile: Vec<_> = radii.map(|radius| vec2(radius, 0.0)).collect();
    mesh.lathe(
        Vec3::ZERO,
        &profile,
        12,
        Finish::new(scene.ground_srgb.unwrap_or_default()).pattern(pattern).layer(Layer::GROUND),
    );
    Batch::new(
        Keyed::new(mesh),
        vec![Instance::at(Affine3A::from_translation(scene.camera.origin().with_y(0.0)))],
    )
}
