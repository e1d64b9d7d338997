use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use limelight_derive::Keyed;
use limelight_world::{Batch, Beam, Distribution, Finish, Instance, Light, Mesh, Ray};

use crate::*;

fn cubes(places: impl IntoIterator<Item = Affine3A>) -> Batch {
    let mut mesh = Mesh::default();
    mesh.cuboid(Vec3::ZERO, Vec3::ONE, Finish::new([0; 3]));
    Batch::new(Keyed::new(mesh), places.into_iter().map(Instance::at).collect())
}

#[track_caller]
fn check(light: Light, batches: &[Batch], point: Vec3, expected: f64) {
    let found = horizontal_lux(point, &[Emitter::new(light, None)], &Scenery::of(batches));
    assert!((found - expected).abs() <= 1e-4 * expected, "{found}, expected {expected}");
}

#[test]
fn light_falls_by_the_inverse_square_and_the_cosine() {
    let bulb = Light::point(vec3(0.0, 4.0, 0.0), Vec3::splat(1000.0));
    check(bulb, &[], Vec3::ZERO, 62.5);
    check(bulb, &[], vec3(3.0, 0.0, 0.0), 32.0);
    check(bulb, &[], vec3(0.0, -396.0, 0.0), 1000.0 / 160_000.0);
    check(bulb, &[], vec3(1.0, 5.0, 0.0), 0.0);
    let spot = Light {
        beam: Beam::Spot { inner_deg: 20.0, outer_deg: 30.0 },
        direction: Vec3::NEG_Y,
        ..bulb
    };
    check(spot, &[], Vec3::ZERO, 62.5);
    check(spot, &[], vec3(3.0, 0.0, 0.0), 0.0);
    check(
        Light { beam: Beam::Directional, direction: vec3(0.6, -0.8, 0.0), ..bulb },
        &[],
        Vec3::X,
        800.0,
    );
}

#[test]
fn a_box_shadows_what_is_under_it_but_not_its_own_top() {
    let (bulb, cube) = (
        Light::point(vec3(0.0, 4.5, 0.0), Vec3::splat(64.0)),
        [cubes([Affine3A::from_translation(Vec3::Y * 2.0)])],
    );
    // Straight through the diagonals of its faces.
    check(bulb, &cube, Vec3::ZERO, 0.0);
    check(bulb, &cube, Vec3::Y * 2.5, 16.0);
    check(bulb, &cube, vec3(6.0, 0.0, 0.0), 64.0 * 0.6 / 56.25);
    check(Light { casts_shadow: false, ..bulb }, &cube, Vec3::Y * 0.5, 4.0);
}

#[test]
fn all_of_a_street_lamps_lumens_land_on_the_ground_and_most_in_front() {
    for name in Distribution::built_in_names() {
        let distribution = Keyed::new(Distribution::built_in(name).unwrap());
        let lamp = Light::luminaire(Vec3::Y * 2.0, 1000.0, Vec3::ONE, Vec2::Y, (0, &distribution));
        let (lamp, mut halves) = (Emitter::new(lamp, Some(distribution)), [0.0; 2]);
        for (x, z) in (-200..200).flat_map(|x| (-200..200).map(move |z| (x, z))) {
            let point = (vec3(x as f32, 0.0, z as f32) + vec3(0.5, 0.0, 0.5)) * 0.25;
            let lux = lamp.open_lux(point);
            assert_eq!(lamp.ground_lux(point).is_some(), lux >= 0.01, "{name} at {point}");
            halves[usize::from(z >= 0)] += f64::from(lux) / 16.0;
        }
        assert!(
            (halves[0] + halves[1] - 1000.0).abs() < 5.0
                && halves[1] > halves[0] * if name == "plaza" { 0.99 } else { 1.5 },
            "{name}: {halves:?}"
        );
    }
}

#[test]
fn the_trees_agree_with_trying_every_triangle() {
    let noise = |seed: u32| limelight_geometry::Random::named(&seed.to_string()).vector() / 2.0;
    let place = |n: u32| {
        Affine3A::from_scale_rotation_translation(
            noise(n) * 8.0,
            Quat::from_scaled_axis(noise(n + 500) * 6.0),
            noise(n + 1000) * 30.0,
        )
    };
    let batches = [0, 1, 2, 3].map(|part| cubes((0..200).skip(part).step_by(4).map(place)));
    let parts = batches.chunks(1).map(|own| Keyed::new(Occluders::new(own)));
    let (scenery, mut hits) = (Scenery::new(parts), 0);
    for n in 2000..3000 {
        let ray = Ray { origin: noise(n) * 30.0, direction: noise(n + 5000).normalize() };
        let distances = batches.iter().flat_map(|batch| {
            let to = move |own: &Instance| {
                ray.placed(own.world_from_model().inverse()).hit_mesh(&batch.mesh)
            };
            batch.instances.iter().filter_map(to)
        });
        let expected = distances.filter(|&distance| distance < 10.0).min_by(f32::total_cmp);
        assert_eq!(scenery.blocks(ray.origin, ray.direction, 10.0), expected.is_some(), "ray {n}");
        let found = scenery.first_hit(ray.origin, ray.direction, 10.0);
        assert_eq!(found.is_some(), expected.is_some(), "ray {n}");
        assert!(found.zip(expected).is_none_or(|(hit, own)| (hit.distance_m - own).abs() < 0.01));
        hits += usize::from(expected.is_some());
    }
    assert!((100..900).contains(&hits), "{hits}");
}

#[test]
fn a_hit_has_the_normal_of_a_turned_and_stretched_face() {
    let turn = Quat::from_rotation_y(0.5);
    let place =
        Affine3A::from_scale_rotation_translation(vec3(2.0, 9.0, 7.0), turn, Vec3::X * 10.0);
    let hit = Scenery::of(&[cubes([place])]).first_hit(Vec3::ZERO, Vec3::X, 99.0).unwrap();
    assert!((hit.distance_m - (10.0 - 1.0 / 0.5_f32.cos())).abs() < 1e-4);
    assert!(hit.normal.abs_diff_eq(turn * Vec3::NEG_X, 1e-5));
}
