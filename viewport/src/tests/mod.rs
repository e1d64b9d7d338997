//! Tests on rendered pixels. They share one renderer, since building pipelines takes most of the time.

mod device;
mod finish;
mod lens;
mod light;
mod material_effects;
mod materials;
mod metaballs;
mod reflections;
mod shaders;
mod shadows;
mod tiles;
mod transparency;

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use glam::{UVec2, Vec2, Vec3, vec2};
use limelight_derive::Keyed;
use limelight_world::{Batch, Camera, Finish, Material, Mesh, Ray, Shaded};

use crate::*;

const SIDE: usize = 96;
const MIDDLE: usize = SIDE / 2;
const SIZE: UVec2 = UVec2::splat(SIDE as u32);

fn renderer() -> MutexGuard<'static, Renderer> {
    static RENDERER: LazyLock<Mutex<Renderer>> =
        LazyLock::new(|| Mutex::new(Renderer::new(Gpu::headless().unwrap())));
    RENDERER.lock().unwrap_or_else(PoisonError::into_inner)
}

fn gpu_within(limits: impl FnOnce(wgpu::Limits) -> wgpu::Limits) -> Gpu {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let descriptor =
        wgpu::DeviceDescriptor { required_limits: limits(adapter.limits()), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    Gpu::new(device, queue)
}

/// Of an adapter with no storage buffers.
fn luminance_without_lists(scene: &Scene) -> Picture {
    let gpu =
        gpu_within(|limits| wgpu::Limits { max_storage_buffers_per_shader_stage: 0, ..limits });
    luminance_by(&mut Renderer::new(gpu), scene, Quality::Low)
}

/// GL has none.
fn has_lists() -> bool {
    renderer().gpu.has_lists()
}

/// By row and column: cd/m², or sRGB from 0 to 255.
type Picture = Vec<Vec<Vec3>>;

fn collect(
    width: u32,
    capture: impl FnOnce(&mut dyn FnMut(Band) -> bool) -> Result<(), GpuError>,
) -> Picture {
    let mut pixels = Vec::new();
    capture(&mut |band| {
        match band {
            Band::Display(band) => {
                pixels.extend(band.iter().map(|srgb| Vec3::from(srgb.map(f32::from))))
            }
            Band::Luminance(band) => pixels.extend(band.iter().copied().map(Vec3::from)),
        }
        true
    })
    .unwrap();
    pixels.chunks(width as usize).map(<[_]>::to_vec).collect()
}

fn capture(scene: &Scene, size: UVec2, quality: Quality, output: Output) -> Picture {
    collect(size.x, |sink| renderer().capture(scene, size, quality, output, sink))
}

fn luminance_by(renderer: &mut Renderer, scene: &Scene, quality: Quality) -> Picture {
    collect(SIZE.x, |sink| renderer.capture(scene, SIZE, quality, Output::Luminance, sink))
}

fn luminance(scene: &Scene) -> Picture {
    capture(scene, SIZE, Quality::Low, Output::Luminance)
}

fn display(scene: &Scene) -> Picture {
    capture(scene, SIZE, Quality::Low, Output::Display)
}

fn total(picture: &Picture) -> Vec3 {
    picture.iter().flatten().sum()
}

#[track_caller]
fn assert_near(got: Vec3, expected: Vec3, share: f32) {
    assert!(got.abs_diff_eq(expected, share * expected.max_element()), "{got} is not {expected}");
}

/// No ground, and no light. Its exposure is 1.
fn void(camera: Camera) -> Scene {
    Scene { sky: Sky::uniform(Vec3::ZERO), ground_srgb: None, ..Scene::new(camera) }
}

/// From straight above, with a metre to a pixel.
fn plan() -> Camera {
    Camera { plan: true, fov_deg: 90.0, ..Camera::looking(Vec3::Y * MIDDLE as f32, Vec3::ZERO) }
}

/// Where the centre of a pixel of the [`plan`] is.
fn under(row: usize, column: usize) -> Vec3 {
    Vec3::new(column as f32 + 0.5 - MIDDLE as f32, 0.0, row as f32 + 0.5 - MIDDLE as f32)
}

/// At the origin, looking along -z. The picture spans -1 to 1 at a depth of 1.
fn ahead() -> Camera {
    Camera { fov_deg: 90.0, ..Camera::looking(Vec3::ZERO, Vec3::NEG_Z) }
}

/// Through the centre of a pixel of the view [`ahead`].
fn ray_ahead(row: usize, column: usize) -> Ray {
    let place = vec2(column as f32, row as f32) + 0.5 - MIDDLE as f32;
    ahead().ray(place / vec2(1.0, -1.0) / MIDDLE as f32, 1.0)
}

fn white() -> Finish {
    Finish::new([255; 3])
}

fn cuboid(center: Vec3, size: Vec3, finish: Finish) -> Batch {
    let mut mesh = Mesh::default();
    mesh.cuboid(center, size, finish);
    Batch::single(mesh)
}

fn sphere(center: Vec3, radius_m: f32) -> Batch {
    let mut mesh = Mesh::default();
    mesh.ellipsoid(center, Vec2::splat(radius_m), 48, white());
    Batch::single(mesh)
}

/// White and perfectly matt, under all of the [`plan`].
fn floor() -> Batch {
    cuboid(Vec3::ZERO, Vec3::new(200.0, 0.0, 200.0), white()).shadowless()
}

/// Faces `right` crossed with `up`, which reach its edges. A map lies on it upright.
fn sheet(center: Vec3, right: Vec3, up: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    let corners = [-right - up, right - up, right + up, up - right].map(|corner| center + corner);
    mesh.quad(corners, [vec2(0.0, 1.0), vec2(1.0, 0.0)], white());
    mesh
}

/// Fills the view [`ahead`].
fn wall(depth_m: f32) -> Batch {
    Batch::single(sheet(Vec3::NEG_Z * depth_m, Vec3::X * depth_m, Vec3::Y * depth_m))
}

fn made_of(batch: Batch, material: Material) -> Batch {
    Batch { material: Some(Keyed::new(material)), ..batch }
}

fn glowing(batch: Batch, emissive: Vec3) -> Batch {
    made_of(batch, Material { color: Vec3::ZERO, metallic: 1.0, emissive, ..Material::default() })
}

fn shaded(source: &str, values: &[Vec3]) -> Shaded {
    Shaded { shader: Keyed::new(compile_shader(source).unwrap()), values: values.into() }
}
