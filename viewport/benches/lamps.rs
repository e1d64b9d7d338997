//! Whether a frame with 10,000 lamps takes at most twice as long as one with 100.
//!
//! Both have the same city, camera path and spacing of lamps. The 100 are those nearest the camera,
//! and the 10,000 light every street. Their frames take turns, so both meet the same load.

use std::process::ExitCode;
use std::time::Instant;

use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, vec2, vec3};
use limelight_derive::Keyed;
use limelight_viewport::{Gpu, Quality, Renderer, Scene, Sky};
use limelight_world::{Batch, Camera, Finish, Instance, Light, Mesh, Pattern};

/// Each block has four lamps, 30 m apart along its two streets.
const BLOCKS_ACROSS: i32 = 50;
const BLOCK_M: f32 = 60.0;
const BLOCKS_ACROSS_BATCH: i32 = 5;
const FRAMES: usize = 15;
const MOST_RATIO: f64 = 2.0;

fn block_corners(first: i32, count: i32) -> impl Iterator<Item = Vec3> + Clone {
    (0..count * count)
        .map(move |n| vec3((first + n % count) as f32, 0.0, (first + n / count) as f32) * BLOCK_M)
}

fn buildings() -> Vec<Batch> {
    let mut mesh = Mesh::default();
    let wall = Finish::new([190, 180, 165]).pattern(Pattern::Facade);
    for quarter in 0..4 {
        let turn = Quat::from_rotation_y(quarter as f32 * std::f32::consts::FRAC_PI_2);
        let corners = [vec2(-1.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
        mesh.quad(
            corners.map(|corner| turn * corner.extend(1.0)),
            [Vec2::ZERO, vec2(12.0, 5.0)],
            wall,
        );
    }
    mesh.cuboid(Vec3::Y, vec3(2.0, 0.01, 2.0), Finish::new([90; 3]));
    let mesh = Keyed::new(mesh);
    let building = |corner: Vec3| {
        let height_m = 10.0 + (corner.x * 0.37 + corner.z * 0.11).rem_euclid(12.0);
        let center = corner + vec3(0.5, 0.0, 0.5) * BLOCK_M;
        Instance::at(Affine3A::from_scale_rotation_translation(
            vec3(20.0, height_m, 20.0),
            Quat::IDENTITY,
            center,
        ))
    };
    let batches_across = BLOCKS_ACROSS / BLOCKS_ACROSS_BATCH;
    let batch = |place: Vec3| {
        let corners = block_corners(0, BLOCKS_ACROSS_BATCH)
            .map(|corner| corner + place * BLOCKS_ACROSS_BATCH as f32);
        Batch::new(mesh.clone(), corners.map(building).collect())
    };
    block_corners(-batches_across / 2, batches_across).map(batch).collect()
}

/// Nearest the camera's target first.
fn lamps() -> Vec<Light> {
    let places =
        [vec3(15.0, 7.0, 6.0), vec3(45.0, 7.0, -6.0), vec3(6.0, 7.0, 15.0), vec3(-6.0, 7.0, 45.0)];
    let lamp = |position| Light::street(position, 6000.0, vec3(1.0, 0.8, 0.55));
    let corners = block_corners(-BLOCKS_ACROSS / 2, BLOCKS_ACROSS);
    let mut lamps: Vec<_> =
        corners.flat_map(|corner| places.map(|place| lamp(corner + place))).collect();
    lamps.sort_by(|a, b| a.position.length().total_cmp(&b.position.length()));
    lamps
}

fn in_view(scene: &Scene, size: UVec2) -> usize {
    let clip_from_relative = scene.camera.clip_from_relative(size.x as f32 / size.y as f32);
    let is_seen = |light: &&Light| {
        let clip = clip_from_relative * (light.position - scene.camera.eye).extend(1.0);
        clip.x.abs().max(clip.y.abs()) < clip.w
    };
    scene.lights.iter().filter(is_seen).count()
}

/// The median time of a frame in milliseconds, from the call until the GPU is done, for each scene.
fn measure(
    gpu: &Gpu,
    runs: &mut [(Renderer, Scene); 2],
    size: UVec2,
    quality: Quality,
    step: impl Fn(&mut Scene),
) -> [f64; 2] {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..FRAMES {
        for ((renderer, scene), times) in runs.iter_mut().zip(&mut times) {
            step(scene);
            let start = Instant::now();
            renderer.render(scene, size, quality);
            gpu.device.poll(wgpu::PollType::wait_indefinitely()).expect("the frame is drawn");
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    times.map(|mut times| *times.select_nth_unstable_by(FRAMES / 2, f64::total_cmp).1)
}

fn main() -> ExitCode {
    let gpu = Gpu::headless().expect("a graphics adapter");
    let info = gpu.device.adapter_info();
    println!("{} ({:?}), the median of {FRAMES} frames", info.name, info.backend);
    let (batches, lamps) = (buildings(), lamps());
    let mut runs = [(); 2]
        .map(|()| (Renderer::new(gpu.clone()), Scene::new(Camera::looking(Vec3::Y, Vec3::ZERO))));
    let views = [
        ("street", Camera::looking(vec3(0.0, 1.7, 30.0), vec3(0.0, 1.7, 0.0))),
        ("rooftops", Camera::looking(vec3(60.0, 90.0, 200.0), Vec3::ZERO)),
        ("aerial", Camera::looking(vec3(200.0, 700.0, 1100.0), Vec3::ZERO)),
    ];
    let move_camera: fn(&mut Scene) = |scene| {
        scene.camera.eye.z -= 0.5;
        scene.camera.target.z -= 0.5;
    };
    let change_light: fn(&mut Scene) = |scene| {
        scene.lights[0].position.x += 0.2;
        scene.lights[0].candela *= 1.01;
    };
    let mut worst: f64 = 0.0;
    for (quality, size) in [
        (Quality::Draft, UVec2::new(520, 300)),
        (Quality::for_adapter(&info), UVec2::new(960, 540)),
    ] {
        for (view, camera) in views {
            for (case, step) in
                [("moving camera", move_camera), ("one light changing", change_light)]
            {
                for ((_, scene), count) in runs.iter_mut().zip([100, 10_000]) {
                    *scene = Scene {
                        sky: Sky::NIGHT,
                        batches: batches.clone(),
                        lights: lamps[..count].to_vec(),
                        ..Scene::new(camera)
                    };
                }
                let [few_ms, many_ms] = measure(&gpu, &mut runs, size, quality, step);
                let [few, many] = runs.each_ref().map(|(_, scene)| in_view(scene, size));
                worst = worst.max(many_ms / few_ms);
                println!(
                    "{:6} {}x{} {view:8} {case:18} 100: {few_ms:6.1} ms ({few:3} in view)  10,000: {many_ms:6.1} ms ({many:4} in view)  ratio {:.2}",
                    quality.title(),
                    size.x,
                    size.y,
                    many_ms / few_ms,
                );
            }
        }
    }
    assert_eq!(gpu.failure(), None);
    println!("worst ratio {worst:.2}, against at most {MOST_RATIO}");
    if worst <= MOST_RATIO { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
