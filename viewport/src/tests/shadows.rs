use glam::{Affine3A, vec3};
use limelight_world::{Beam, Instance, Layer, Light, Texels, Texture};

use super::*;

/// Only the sun, from the west.
fn sunny(camera: Camera, sun_elevation_deg: f32) -> Scene {
    let sky = Sky {
        sun_lux: Vec3::splat(3.0),
        sun_direction_deg: 180.0,
        sun_elevation_deg,
        ..Sky::uniform(Vec3::ZERO)
    };
    Scene { sky, batches: vec![floor()], ..void(camera) }
}

fn dark_count<'a>(pixels: impl IntoIterator<Item = &'a Vec3>) -> usize {
    pixels.into_iter().filter(|pixel| pixel.x < 1e-3).count()
}

fn tower(height_m: f32) -> Batch {
    cuboid(vec3(-4.0, height_m / 2.0, 0.0), vec3(8.0, height_m, 8.0), white())
}

#[test]
fn a_shadow_is_as_long_as_the_sun_says_and_follows_its_caster() {
    for quality in [Quality::Draft, Quality::Low, Quality::High] {
        for height_m in [20.0, 19.0] {
            let mut scene = sunny(plan(), 45.0);
            scene.batches.push(tower(height_m));
            let picture = capture(&scene, SIZE, quality, Output::Luminance);
            assert_eq!(dark_count(&picture[MIDDLE]), height_m as usize, "{quality:?}");
        }
    }
}

#[test]
fn without_a_sun_the_strongest_directional_light_has_the_shadow() {
    let from = |x: f32, lux| Light {
        beam: Beam::Directional,
        direction: vec3(-x, -1.0, 0.0).normalize(),
        ..Light::point(Vec3::ZERO, lux)
    };
    let lights = vec![from(1.0, Vec3::Y), from(-1.0, Vec3::X * 2.0)];
    let row =
        &luminance(&Scene { batches: vec![floor(), tower(20.0)], lights, ..void(plan()) })[MIDDLE];
    assert_eq!(dark_count(&row[MIDDLE..]), 20);
    assert!(row.iter().all(|pixel| pixel.y > 0.2));
}

#[test]
fn shadows_hold_from_near_to_far_with_no_acne_or_seam() {
    let camera =
        Camera { fov_deg: 30.0, ..Camera::looking(vec3(0.0, 2.0, 0.0), vec3(0.0, 0.0, -9.0)) };
    let mut scene = sunny(camera, 20.0);
    // The ground casts too. A long wall, out of sight, shades all of it that is left of the middle.
    let wall_x = -30.0;
    let wall_height_m = -wall_x * 20_f32.to_radians().tan();
    scene.batches = vec![
        cuboid(Vec3::NEG_Y, vec3(900.0, 2.0, 900.0), white()),
        cuboid(vec3(wall_x - 0.5, 0.0, 0.0), vec3(1.0, 2.0 * wall_height_m, 900.0), white()),
    ];
    let lit = 3.0 * 20_f32.to_radians().sin() / std::f32::consts::PI;
    for quality in [Quality::Low, Quality::High] {
        let picture = capture(&scene, SIZE, quality, Output::Luminance);
        // From 4 m away to 70 m.
        for row in &picture[12..] {
            assert_eq!(dark_count(&row[..MIDDLE - 5]), MIDDLE - 5);
            row[MIDDLE + 3..].iter().for_each(|&pixel| assert_near(pixel, Vec3::splat(lit), 0.01));
        }
    }
}

#[test]
fn a_lamp_throws_a_shadow_as_similar_triangles_say() {
    let lamp = Light {
        direction: Vec3::NEG_Y,
        range_m: 500.0,
        ..Light::point(Vec3::Y * 40.0, Vec3::splat(1e4))
    };
    let spot = |outer_deg| Beam::Spot { inner_deg: outer_deg - 1.0, outer_deg };
    // Each is 6 m wide and half way up, so that its shadow is 12 m wide.
    let plates = |out_m: f32| {
        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .map(|side| cuboid(side * out_m + Vec3::Y * 20.0, vec3(6.0, 0.0, 6.0), white()))
    };
    for (beam, out_m) in
        [(Beam::Point, 20.0), (Beam::Lantern, 20.0), (spot(80.0), 20.0), (spot(52.0), 15.0)]
    {
        let mut scene =
            Scene { batches: vec![floor()], lights: vec![Light { beam, ..lamp }], ..void(plan()) };
        scene.batches.extend(plates(out_m));
        let picture = luminance(&scene);
        for (n, row) in picture.iter().enumerate() {
            let outside_m = (under(n, n).x.abs() - 2.0 * out_m).abs() - 6.0;
            // The pixel on either side of an edge may be in the filter's penumbra.
            if outside_m.abs() > 1.0 {
                assert_eq!(
                    [picture[MIDDLE][n].x < 1e-3, row[MIDDLE].x < 1e-3],
                    [outside_m < 0.0; 2],
                    "{beam:?} at {n}"
                );
            }
        }
        scene.lights[0].casts_shadow = false;
        assert_eq!(dark_count(&luminance(&scene)[MIDDLE]), 0);
    }
}

#[test]
fn a_bulb_does_not_shade_its_own_light() {
    let lamp = Light::point(Vec3::Y * 10.0, Vec3::splat(1e3));
    let dark_with = |radius_m| {
        let batches = vec![floor(), made_of(sphere(lamp.position, 0.5), Material::default())];
        dark_count(
            &luminance(&Scene {
                batches,
                lights: vec![Light { radius_m, ..lamp }],
                ..void(plan())
            })[40],
        )
    };
    assert_eq!([dark_with(0.5), dark_with(0.05)], [0, SIDE]);
}

#[test]
fn the_brightest_lamps_get_the_shadows() {
    let mut lights = vec![Light::point(vec3(0.0, 40.0, 0.0), Vec3::Y * 1e3); 20];
    lights[13].candela = Vec3::X * 1e4;
    let batches = vec![floor(), cuboid(vec3(10.0, 20.0, 0.0), vec3(4.0, 0.0, 4.0), white())];
    let picture = luminance(&Scene { batches, lights, ..void(plan()) });
    let [shade, open] = [MIDDLE + 20, MIDDLE - 21].map(|column| picture[MIDDLE][column]);
    let unshadowed = 20 - Quality::Low.budget().lamp_shadows;
    assert_near(shade, Vec3::Y * open.y * unshadowed as f32 / 19.0, 0.005);
}

#[test]
fn light_passes_through_a_cut_out() {
    let half = Texture { size: [2, 1], texels: Texels::Bytes(vec![[255; 4], [255, 255, 255, 0]]) };
    let mut by_map = Material { cutoff: 0.5, pixelated: true, ..Material::default() };
    by_map.maps[0] = Some(Keyed::new(half));
    let source = "fn material(s: Surface) -> Surface { var o = s; o.opacity = step(s.uv.x, time_s); return o; }";
    let by_shader = Material { shader: Some(shaded(source, &[])), ..Material::default() };
    for (material, time_s, dark_m) in
        [(&by_map, 0.0, 10), (&by_shader, 0.25, 5), (&by_shader, 0.75, 15)]
    {
        let mut scene = Scene { time_s, ..sunny(plan(), 45.0) };
        let roof = sheet(vec3(-20.0, 30.0, 0.0), Vec3::X * 10.0, Vec3::NEG_Z * 10.0);
        scene.batches.push(made_of(Batch::single(roof), material.clone()));
        assert_eq!(dark_count(&luminance(&scene)[MIDDLE]), dark_m);
    }
}

#[test]
fn a_mirrored_instance_looks_and_casts_like_any_other() {
    let mut scene = sunny(plan(), 45.0);
    let placed = |z: f32, flip: f32| {
        Instance::at(
            Affine3A::from_translation(Vec3::Z * z) * Affine3A::from_scale(vec3(1.0, 1.0, flip)),
        )
    };
    scene.batches.push(Batch::new(tower(20.0).mesh, vec![placed(-20.0, -1.0), placed(20.0, 1.0)]));
    let picture = luminance(&scene);
    assert_eq!(dark_count(&picture[MIDDLE - 20]), 20);
    for (mirrored, upright) in picture[MIDDLE - 20].iter().zip(&picture[MIDDLE + 20]) {
        assert!(mirrored.abs_diff_eq(*upright, 0.01));
    }
}

#[test]
fn depth_holds_from_ten_centimetres_to_ten_kilometres() {
    let (red, blue) = (Finish::new([255, 0, 0]), Finish::new([0, 0, 255]));
    let is_red = |scene: &Scene| {
        display(scene)[44..52].iter().flat_map(|row| &row[44..52]).all(|pixel| pixel.x > pixel.z)
    };
    for distance in [0.1, 30.0, 10_000.0] {
        let mut scene = Scene::new(Camera::looking(vec3(0.0, 0.6, 0.8) * distance, Vec3::ZERO));
        scene.sky.haze_per_m = 0.0;
        // Blue is drawn second, so it would win a tie.
        let slab =
            |height: f32, finish| cuboid(Vec3::Y * height, vec3(distance, 0.0, distance), finish);
        scene.batches = vec![slab(distance * 2e-4, red), slab(distance * 1e-4, blue)];
        assert!(is_red(&scene), "solids at {distance}");
        scene.batches =
            vec![slab(0.0, red.layer(Layer::COVER.above(1))), slab(0.0, blue.layer(Layer::COVER))];
        assert!(is_red(&scene), "layers at {distance}");
    }
}
