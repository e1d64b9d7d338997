use glam::vec3;
use limelight_world::{Light, Slot, Texels, Texture};

use super::*;

#[test]
fn a_lost_device_is_reported_and_nothing_panics() {
    let gpu = gpu_within(|limits| limits);
    let mut renderer = Renderer::new(gpu.clone());
    let mut scene = Scene { batches: vec![sphere(Vec3::NEG_Z * 3.0, 1.0)], ..Scene::new(ahead()) };
    scene.lights.push(Light::point(Vec3::ZERO, Vec3::ONE));
    scene.camera.lens = Some((0.1, 1.0));
    scene.effects.push(shaded(EFFECT_TEMPLATE, &[]));
    gpu.device.destroy();
    renderer.render(&scene, SIZE, Quality::Low);
    let result = Renderer::new(gpu.clone()).capture(
        &scene,
        SIZE,
        Quality::Low,
        Output::Display,
        &mut |_| true,
    );
    assert!(matches!(result, Err(GpuError::Failed(_))), "{result:?}");
    assert!(matches!(
        [gpu.failure(), gpu.failure()],
        [Some(GpuFailure::Lost(_)), Some(GpuFailure::Lost(_))]
    ));
}

#[test]
fn an_error_is_handed_over_once() {
    let renderer = renderer();
    renderer.gpu.module("not a shader");
    assert!(matches!(
        [renderer.gpu.failure(), renderer.gpu.failure()],
        [Some(GpuFailure::Error(_)), None]
    ));
}

#[test]
fn a_mesh_and_a_texture_beyond_the_limits_of_webgl_are_still_drawn() {
    let gpu = gpu_within(|_| wgpu::Limits {
        max_buffer_size: 1 << 20,
        ..wgpu::Limits::downlevel_webgl2_defaults()
    });
    let mut ball = Mesh::default();
    ball.ellipsoid(Vec3::NEG_Z * 2.0, Vec2::splat(1.9), 300, white());
    assert!(size_of_val(&ball.vertices[..]) > 1 << 20);
    let stripes = (0..5000).map(|x| [255, (x % 2 * 255) as u8, 0, 255]).collect();
    let mut material = Material { emissive: Vec3::ONE, ..Material::default() };
    material.maps[Slot::Emissive as usize] =
        Some(Keyed::new(Texture { size: [5000, 1], texels: Texels::Bytes(stripes) }));
    let scene = Scene { batches: vec![made_of(Batch::single(ball), material)], ..void(ahead()) };
    let picture = luminance_by(&mut Renderer::new(gpu), &scene, Quality::Draft);
    picture.iter().flatten().for_each(|&pixel| assert_near(pixel, vec3(1.0, 0.5, 0.0), 0.01));
}

#[test]
fn what_is_empty_or_out_of_range_is_left_out() {
    let mut material = Material { emissive: Vec3::ONE, ..Material::default() };
    material.maps[0] =
        Some(Keyed::new(Texture { size: [4, 4], texels: Texels::Bytes(vec![[0; 4]; 3]) }));
    let mut scene = void(Camera { lens: Some((0.0, 0.0)), ..ahead() });
    scene.batches = vec![
        made_of(wall(1.0), material),
        Batch::single(Mesh::default()),
        Batch::new(wall(1.0).mesh, Vec::new()),
    ];
    scene.lights = vec![
        Light::point(Vec3::NAN, Vec3::ONE),
        Light::point(Vec3::ZERO, Vec3::ZERO),
        Light::point(Vec3::splat(1e30), Vec3::INFINITY),
    ];
    assert_near(luminance(&scene)[MIDDLE][MIDDLE], Vec3::ONE, 0.003);
}

#[test]
fn a_software_adapter_is_given_low_quality() {
    let info = renderer().gpu.device.adapter_info();
    let quality = |device_type, backend| {
        Quality::for_adapter(&wgpu::AdapterInfo { device_type, backend, ..info.clone() })
    };
    assert_eq!(quality(wgpu::DeviceType::Cpu, wgpu::Backend::Vulkan), Quality::Low);
    assert_eq!(quality(wgpu::DeviceType::Other, wgpu::Backend::Gl), Quality::Medium);
    assert_eq!(quality(wgpu::DeviceType::DiscreteGpu, wgpu::Backend::Vulkan), Quality::High);
}

/// A key that lies about its contents shows whether they were read again.
fn glowing_green(shader_key: u128, level: f32) -> Material {
    let source = format!(
        "fn material(s: Surface) -> Surface {{ var o = s; o.emissive.g = {level:?}; return o; }}"
    );
    let shader = Keyed::known(shader_key, compile_shader(&source).unwrap());
    Material { shader: Some(Shaded { shader, values: Vec::new() }), ..Material::default() }
}

#[test]
fn what_has_a_key_is_kept_while_it_is_in_the_scene_and_no_longer() {
    let scene = |level: f32| {
        let mut material = Material { emissive: Vec3::X, ..glowing_green(1, level) };
        let texture = Texture { size: [1, 1], texels: Texels::Floats(vec![[level; 4]]) };
        material.maps[Slot::Emissive as usize] = Some(Keyed::known(2, texture));
        let mesh = Keyed::known(3, sheet(Vec3::NEG_Z * level, Vec3::X, Vec3::Y));
        Scene {
            batches: vec![made_of(Batch::new(mesh, vec![Default::default()]), material)],
            ..void(ahead())
        }
    };
    let mut renderer = renderer();
    let mut drawn = |scene: &Scene| luminance_by(&mut renderer, scene, Quality::Low);
    let first = drawn(&scene(1.0));
    assert!(drawn(&scene(2.0)) == first);
    drawn(&void(ahead()));
    drawn(&void(ahead()));
    // Twice as bright, over a quarter of the area.
    assert_near(total(&drawn(&scene(2.0))), total(&first) / 2.0, 0.003);
}

#[test]
fn the_grounds_shader_is_built_once_though_no_batch_has_it() {
    let scene = |level: f32| {
        let material = glowing_green(4, level);
        Scene {
            ground_srgb: Some([0; 3]),
            ground_material: Some(Keyed::new(material)),
            ..void(plan())
        }
    };
    let mut renderer = renderer();
    for level in [1.0, 2.0] {
        assert_near(
            luminance_by(&mut renderer, &scene(level), Quality::Low)[20][30],
            Vec3::Y,
            0.003,
        );
    }
}

#[test]
fn two_threads_can_capture_with_one_device() {
    let gpu = renderer().gpu.clone();
    std::thread::scope(|scope| {
        for light in [Vec3::X, Vec3::Y] {
            let mut renderer = Renderer::new(gpu.clone());
            scope.spawn(move || {
                for level in 1..30 {
                    let mut scene = void(ahead());
                    scene.sky = Sky::uniform(light * level as f32);
                    let picture = luminance_by(&mut renderer, &scene, Quality::Draft);
                    assert_near(picture[0][0], light * level as f32, 0.003);
                }
            });
        }
    });
}
