use glam::{uvec2, vec3};
use limelight_world::Light;

use super::*;
use crate::capture::Tiling;

/// Odd, so that no tile or level divides it evenly.
const PICTURE: UVec2 = uvec2(1051, 587);

/// Balls from the near field to the far, in the sun, with a lamp and some bright points.
fn everything() -> Scene {
    let camera = Camera {
        fov_deg: 20.0,
        roll_deg: 5.0,
        lens: Some((1.2, 1.6)),
        ..Camera::looking(vec3(0.0, 0.3, 1.2), vec3(0.0, 0.12, 0.0))
    };
    let mut scene = Scene {
        sky: Sky::SUNSET,
        bloom: Bloom { strength: 0.1, radius: 0.6 },
        ..Scene::new(camera)
    };
    for n in 0..9 {
        let place = vec3(0.09 * n as f32 - 0.2, 0.08, 0.5 - 0.25 * n as f32);
        scene.batches.push(made_of(sphere(place, 0.08), Material::default()));
        scene
            .batches
            .push(glowing(sphere(place * vec3(-1.0, 3.0, 1.0), 0.008), Vec3::splat(4000.0)));
    }
    scene.lights.push(Light::point(vec3(0.2, 0.5, 0.2), Vec3::splat(200.0)));
    scene
}

fn tiled(scene: &Scene, output: Output) -> Picture {
    let tiling = Tiling { scale: 2, side: 400 };
    collect(PICTURE.x, |sink| {
        renderer().capture_tiled(scene, PICTURE, Quality::Low, output, tiling, sink)
    })
}

/// In steps of sRGB: the mean difference, the 99.9th percentile, and the worst mean of any row or
/// column, which is where a seam would show.
fn differences(scene: &Scene) -> [f32; 3] {
    let (whole, tiled) =
        (capture(scene, PICTURE, Quality::Low, Output::Display), tiled(scene, Output::Display));
    assert_eq!(tiled.len(), whole.len());
    let mut all: Vec<f32> = whole
        .iter()
        .flatten()
        .zip(tiled.iter().flatten())
        .map(|(a, b)| (a - b).abs().max_element())
        .collect();
    let [width, height] = PICTURE.to_array().map(|side| side as usize);
    let rows = all.chunks(width).map(|row| row.iter().sum::<f32>() / width as f32);
    let columns =
        (0..width).map(|column| all[column..].iter().step_by(width).sum::<f32>() / height as f32);
    let worst_line = rows.chain(columns).fold(0.0, f32::max);
    let mean = all.iter().sum::<f32>() / all.len() as f32;
    [mean, *all.select_nth_unstable_by(width * height * 999 / 1000, f32::total_cmp).1, worst_line]
}

#[track_caller]
fn assert_within(scene: &Scene, most: [f32; 3]) {
    let found = differences(scene);
    assert!(found.iter().zip(most).all(|(found, most)| *found <= most), "{found:?}");
}

#[test]
fn tiles_match_one_view_with_lens_bloom_and_shadows() {
    // The widest blurs come from the overview, whose outlines differ by a part of its pixel.
    assert_within(&everything(), [0.25, 6.0, 1.0]);
}

#[test]
fn tiles_are_exact_where_nothing_comes_from_the_overview() {
    let mut scene = Scene { bloom: Bloom::default(), ..everything() };
    scene.camera.lens = Some((1.2, 8.0));
    scene.effects = vec![shaded(EFFECT_TEMPLATE, &[]); 3];
    assert_within(&scene, [0.01, 1.0, 0.1]);
}

#[test]
fn an_effect_can_read_the_far_side_of_a_tiled_picture() {
    let mut scene = everything();
    let turn = "fn effect(p: Pixel) -> vec3f { return color_at(1.0 - p.uv) * min(depth_at(1.0 - p.uv), 1.0); }";
    scene.effects = vec![shaded(EFFECT_TEMPLATE, &[]), shaded(turn, &[])];
    // Such far reads come from the overview, so sharp edges are softer.
    assert_within(&scene, [1.0, 64.0, 4.0]);
}

#[test]
fn the_widest_picture_comes_out_whole_and_a_wider_one_is_refused() {
    let scene = Scene {
        sky: Sky::uniform(Vec3::splat(7.0)),
        bloom: Bloom { strength: 0.5, radius: 1.0 },
        ..void(plan())
    };
    for size in [uvec2(MAX_SIDE, 3), uvec2(3, MAX_SIDE), UVec2::ONE] {
        let picture = capture(&scene, size, Quality::Low, Output::Luminance);
        assert_eq!(picture.len() as u32, size.y);
        picture.iter().flatten().for_each(|&pixel| assert_near(pixel, Vec3::splat(7.0), 0.01));
    }
    for size in [uvec2(MAX_SIDE + 1, 3), uvec2(3, 0)] {
        assert_eq!(
            renderer().capture(&scene, size, Quality::Low, Output::Display, &mut |_| true),
            Err(GpuError::Size)
        );
    }
}

#[test]
fn a_sink_can_cancel() {
    let mut bands = 0;
    let mut sink = |_: Band| {
        bands += 1;
        false
    };
    let result = renderer().capture(
        &void(ahead()),
        uvec2(8, 5000),
        Quality::Low,
        Output::Display,
        &mut sink,
    );
    assert_eq!((result, bands), (Err(GpuError::Cancelled), 1));
}

#[test]
fn glass_and_metaballs_match_in_tiles_with_fog_and_a_lens() {
    let mut scene = everything();
    scene.fog.density_per_m = 0.2;
    let glass = Material {
        transparency: limelight_world::effect::Transparency::Glass,
        opacity: 0.3,
        double_sided: true,
        ..Material::default()
    };
    scene.batches.push(made_of(sphere(vec3(-0.1, 0.15, 0.1), 0.14), glass));
    let balls = (0..9)
        .map(|own| glam::vec4(0.08 * own as f32 - 0.3, 0.2 + 0.02 * (own % 3) as f32, -0.1, 0.035));
    let (balls, material) = (Keyed::new(balls.collect()), Keyed::new(Material::default()));
    scene.metaballs.push(limelight_world::Metaballs {
        balls,
        reach: 2.0,
        material,
        casts_shadow: true,
    });
    assert_within(&scene, [0.25, 6.0, 1.0]);
}
