//! Draws what surrounds a point into the six faces of a cube.

use glam::{UVec2, Vec3};
use limelight_world::Camera;
use wgpu::{TextureUsages, TextureView};

use super::atlas::FACES;
use super::{CubeMap, Seen};
use crate::forward::{self, Forward};
use crate::frame::Frame;
use crate::ground::Ground;
use crate::lighting::Lighting;
use crate::resources::{DEPTH, HDR, cleared_color, cleared_depth, data_texture, extent};
use crate::shadow_maps::Casting;
use crate::surfaces::Surfaces;
use crate::view::View;
use crate::{Gpu, Quality, Scene, frustum};

/// Where each face looks, in the world. A level camera then has the orientation of `cube.wgsl`.
const WAYS: [Vec3; FACES] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::NEG_Z, Vec3::Z];
/// Coarser mip levels would be mostly edges, across which GL does not filter.
const COARSEST_SIDE: u32 = 8;
/// Exposed. A bulb's light is in the highlights already, so in a cube map it only has to look white.
const BRIGHTEST_BULB: f32 = 3.0;

/// It has lights and shadow maps of its own, so that the picture's stay as they are.
pub struct Faces {
    gpu: Gpu,
    lighting: Lighting,
    ground: Ground,
    targets: Targets,
    begun: Option<(Scene, Forward)>,
}

struct Targets {
    cube: TextureView,
    samples: TextureView,
    /// Copied into the cube, since lavapipe resolves only into a texture's first layer.
    resolved: TextureView,
    depth: TextureView,
}

impl Targets {
    fn new(gpu: &Gpu, side: u32) -> Self {
        let (size, samples) = (UVec2::splat(side), Quality::Low.budget().samples);
        let cube = gpu.device.create_texture(&wgpu::TextureDescriptor {
            size: extent(size.extend(FACES as u32)),
            mip_level_count: (side / COARSEST_SIDE).max(1).ilog2() + 1,
            usage: TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::TEXTURE_BINDING
                | TextureUsages::COPY_DST,
            ..data_texture(size, HDR)
        });
        Self {
            cube: cube.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::Cube),
                ..Default::default()
            }),
            samples: gpu.attachment(size, HDR, samples),
            resolved: gpu.attachment(size, HDR, 1),
            depth: gpu.attachment(size, DEPTH, samples),
        }
    }
}

impl Faces {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            lighting: Lighting::new(gpu),
            ground: Ground::default(),
            targets: Targets::new(gpu, COARSEST_SIDE),
            begun: None,
        }
    }

    /// Exposed light. Only its first mip level is drawn.
    pub fn cube(&self) -> &TextureView {
        &self.targets.cube
    }

    fn view(&self) -> View {
        View::whole(UVec2::splat(self.cube().texture().width()))
    }

    /// Draws the shadows that the faces share. `reflections` has no maps, so that a capture does
    /// not depend on earlier ones.
    pub fn begin(
        &mut self,
        surfaces: &mut Surfaces,
        map: &CubeMap,
        seen: Seen,
        quality: Quality,
        reflections: wgpu::BindGroup,
    ) {
        if self.view().size.x != map.side {
            self.targets = Targets::new(&self.gpu, map.side);
        }
        let mut scene =
            Scene { camera: camera(map.position, 0), ..Scene::clone(&map.surroundings) };
        let (view, budget, quality) =
            (self.view(), quality.cube_budget(map.side), quality.max(Quality::Low));
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let (frame, time_s) = (Frame::new(&scene, view), scene.time_s);
        let mut casting =
            Casting { encoder: &mut encoder, surfaces, frame, time_s, quality, budget };
        let (lighting, switches) = self.lighting.prepare(&scene, view, 0.0, &mut casting);
        self.gpu.queue.submit([encoder.finish()]);

        seen(map, &mut scene.batches);
        let variant = forward::variant(&self.gpu, &scene, budget, switches);
        let ground = self.ground.under(map.position, &scene);
        let forward = Forward {
            quality,
            variant,
            lighting,
            reflections,
            ground,
            balls: None,
            spheres: Vec::new(),
        };
        self.begun = Some((scene, forward));
    }

    pub fn draw(&mut self, surfaces: &mut Surfaces, face: usize) {
        let (view, Targets { cube, samples, resolved, depth }) = (self.view(), &self.targets);
        let Some((scene, forward)) = &mut self.begun else { return };
        scene.camera = camera(scene.camera.eye, face);
        let mut frame = Frame::new(scene, view);
        frame.brightest_bulb = BRIGHTEST_BULB;
        if self.gpu.is_gl() {
            let least_depth_m =
                frustum::nearest_m(scene, view) / view.corner_stretch(&scene.camera);
            frame = frame.with_nothing_within(least_depth_m);
        }
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());

        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[cleared_color(samples, Some(resolved))],
            depth_stencil_attachment: Some(cleared_depth(depth)),
            ..Default::default()
        });
        let transparent = forward.draw(&mut pass, surfaces, scene, view, &frame);
        forward.draw_sorted(&mut pass, surfaces, &transparent, &frame);
        drop(pass);
        let origin = wgpu::Origin3d { z: face as u32, ..wgpu::Origin3d::ZERO };
        let layer = wgpu::TexelCopyTextureInfo { origin, ..cube.texture().as_image_copy() };
        encoder.copy_texture_to_texture(
            resolved.texture().as_image_copy(),
            layer,
            resolved.texture().size(),
        );
        self.gpu.queue.submit([encoder.finish()]);
        self.begun.take_if(|_| face + 1 == FACES);
    }
}

fn camera(eye: Vec3, face: usize) -> Camera {
    Camera { fov_deg: 90.0, ..Camera::looking(eye, eye + WAYS[face]) }
}
