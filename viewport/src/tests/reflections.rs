use std::f32::consts::PI;

use glam::vec3;
use limelight_world::{Aabb, Instance};

use super::*;

const ROOM_M: f32 = 10.0;

fn map(id: &str, position: Vec3, influence: Influence, scene: &Scene) -> CubeMap {
    let (name, surroundings) = (("maps", id.into()), scene.surroundings());
    CubeMap { name, position, side: 64, influence, surroundings, ball_m: 0.0 }
}

fn under_sky(radiance: Vec3) -> Scene {
    Scene { sky: Sky::uniform(radiance), ..void(ahead()) }
}

fn read(scene: &Scene, unseen: &[limelight_derive::Key]) -> CubeLevels {
    let seen = |_: &_, batches: &mut Vec<Batch>| batches.retain(|own| !unseen.contains(&own.key()));
    renderer().read_cube_map(&map("a", Vec3::ZERO, Influence::None, scene), &seen).unwrap()
}

fn reflected(scene: &Scene) -> Picture {
    let mut renderer = renderer();
    renderer.finish_cube_maps(scene, SIZE, Quality::Low, &|_, _| {}).unwrap();
    luminance_by(&mut renderer, scene, Quality::Low)
}

fn metal(batch: Batch, roughness: f32) -> Batch {
    made_of(batch, Material { color: Vec3::ONE, metallic: 1.0, roughness, ..Material::default() })
}

/// It glows, and mirrors nothing.
fn light_box(center: Vec3, size: Vec3, luminance: Vec3) -> Batch {
    glowing(cuboid(center, size, white()), luminance)
}

/// The face and the place on it, from 0 to 1, by the table in the Vulkan specification.
fn texel_toward(level: &[[f32; 3]], world: Vec3) -> Vec3 {
    let (Vec3 { x, y, z }, longest) = (world * vec3(1.0, 1.0, -1.0), world.abs().max_element());
    let faces = [(x, -z, -y), (-x, z, -y), (y, x, z), (-y, x, -z), (z, x, -y), (-z, -x, -y)];
    let face = faces.iter().position(|own| own.0 == longest).unwrap();
    let side = (level.len() / 6).isqrt();
    let [column, row] = [faces[face].1, faces[face].2]
        .map(|part| ((part / longest + 1.0) / 2.0 * side as f32) as usize);
    level[(face * side + row) * side + column].into()
}

#[test]
fn even_light_stays_even_at_every_gloss_level() {
    let radiance = vec3(200.0, 50.0, 8.0);
    for (number, level) in read(&under_sky(radiance), &[]).iter().enumerate() {
        assert_eq!(level.len(), 6 * (64_usize >> number).pow(2));
        level.iter().for_each(|&texel| assert_near(texel.into(), radiance, 0.005));
    }
}

#[test]
fn each_face_lies_as_vulkan_has_it_and_unseen_batches_are_left_out() {
    let mut scene = void(ahead());
    // Off each face's diagonals, so that no turn or mirroring of it would pass.
    let places = [vec3(10.0, 6.0, 2.0), vec3(6.0, 10.0, 2.0), vec3(2.0, 6.0, 10.0)];
    let places: Vec<Vec3> = places.into_iter().flat_map(|place| [place, -place]).collect();
    let luminance = |index: usize| Vec3::splat(index as f32 + 1.0);
    scene.batches = places
        .iter()
        .enumerate()
        .map(|(index, &at)| light_box(at, Vec3::ONE, luminance(index)))
        .collect();
    let sharp = &read(&scene, &[scene.batches[5].key()])[0];
    for (index, &place) in places.iter().enumerate().take(5) {
        assert_near(texel_toward(sharp, place), luminance(index), 0.01);
    }
    assert_eq!(texel_toward(sharp, places[5]), Vec3::ZERO);
}

/// The share of a GGX lobe, seen head on and weighted by the cosine, that lies within an angle.
fn lobe_share(roughness: f32, within: f32) -> f32 {
    let weight = |step: u32| {
        let (angle, alpha_squared) = ((step as f32 + 0.5) / 2000.0 * PI / 2.0, roughness.powi(4));
        let facets = ((angle / 2.0).cos().powi(2) * (alpha_squared - 1.0) + 1.0).powi(-2);
        (angle, facets * angle.cos() * angle.sin())
    };
    let sum = |limit: f32| {
        (0..2000).map(weight).filter(|own| own.0 < limit).map(|own| own.1).sum::<f32>()
    };
    sum(within) / sum(PI)
}

#[test]
fn each_level_gathers_a_disc_of_light_as_its_ggx_lobe_does() {
    // Toward the centre of a texel of the smallest level, which has four a side.
    let (way, half_angle) = (vec3(0.25, 0.25, -1.0).normalize(), 40_f32.to_radians());
    let mut scene = void(ahead());
    scene.batches = vec![glowing(sphere(way * 10.0, 10.0 * half_angle.sin()), Vec3::ONE)];
    for (number, level) in read(&scene, &[]).iter().enumerate().skip(1) {
        let (got, expected) =
            (texel_toward(level, way).x, lobe_share(number as f32 / 4.0, half_angle));
        assert!((got - expected).abs() < 0.04, "level {number}: {got} is not {expected}");
    }
}

/// A mirror on the floor of a room, whose north wall is red below 4 m and green above.
fn room(projects: bool) -> Scene {
    let mut scene = void(Camera {
        fov_deg: 90.0,
        ..Camera::looking(vec3(0.0, 2.0, 0.0), vec3(0.0, 2.0, -1.0))
    });
    let band = |height_m: f32, size_m: f32, color| {
        light_box(vec3(0.0, height_m, -ROOM_M), vec3(2.0 * ROOM_M, size_m, 0.01), color)
    };
    scene.batches = vec![band(2.0, 4.0, Vec3::X), band(12.0, 16.0, Vec3::Y), metal(floor(), 0.0)];
    let volume = Aabb { min: vec3(-ROOM_M, 0.0, -ROOM_M), max: vec3(ROOM_M, 20.0, ROOM_M) };
    let maps = vec![map("room", vec3(3.0, 6.0, 0.0), Influence::Volume(volume), &scene)];
    Scene { reflections: Reflections { maps, projects, ..Default::default() }, ..scene }
}

#[test]
fn box_projection_mirrors_a_wall_where_a_true_mirror_does() {
    // The bands meet 4 m under the floor in the mirror: 6 m down from the eye, and 10 m away.
    let border = MIDDLE + (0.6 * MIDDLE as f32) as usize;
    let picture = reflected(&room(true));
    assert_near(picture[border - 3][MIDDLE], Vec3::X, 0.06);
    assert_near(picture[border + 4][MIDDLE], Vec3::Y, 0.06);
    // Without it, every ray that rises is taken from the probe's height, above the red.
    assert_near(reflected(&room(false))[border - 3][MIDDLE], Vec3::Y, 0.06);
}

/// A metal floor, and maps that each saw a sky of one colour.
fn floor_with(maps: &[(Vec3, Influence, Vec3)]) -> Scene {
    let own = |(index, &(position, influence, color)): (usize, &(Vec3, Influence, Vec3))| {
        map(&index.to_string(), position, influence, &under_sky(color))
    };
    let reflections =
        Reflections { maps: maps.iter().enumerate().map(own).collect(), ..Default::default() };
    Scene { batches: vec![metal(floor(), 0.4)], reflections, ..void(plan()) }
}

#[test]
fn a_point_takes_the_nearest_sphere_that_covers_it_then_the_smallest_volume_then_the_default() {
    let sphere = |radius_m, is_default| Influence::Sphere { radius_m, is_default };
    let volume = |half_m| Influence::Volume(Aabb::around(under(20, 20), half_m));
    let (red, green, blue, yellow, cyan) =
        (Vec3::X, Vec3::Y, Vec3::Z, vec3(1.0, 1.0, 0.0), vec3(0.0, 2.0, 2.0));
    let mut scene = floor_with(&[
        (under(90, 90), sphere(1.0, true), blue),
        (under(48, 40), sphere(30.0, false), red),
        (under(48, 60), sphere(6.0, false), green),
        (under(20, 20), volume(16.0), yellow),
        (under(20, 20), volume(4.0), cyan),
    ]);
    // At the third, green is nearer but does not reach.
    let expected = [
        (48, 30, red),
        (48, 56, green),
        (48, 52, red),
        (33, 33, red),
        (8, 8, yellow),
        (18, 18, cyan),
        (5, 90, blue),
    ];
    let picture = reflected(&scene);
    expected
        .iter()
        .for_each(|&(row, column, color)| assert_near(picture[row][column], color, 0.02));

    scene.mode = ViewMode::Probes;
    let diagram = display(&scene);
    for (a, b) in expected.iter().flat_map(|a| expected.iter().map(move |b| (a, b))) {
        assert_eq!(diagram[a.0][a.1].distance(diagram[b.0][b.1]) < 8.0, a.2 == b.2, "{a:?} {b:?}");
    }
}

#[test]
fn quantised_gloss_takes_the_nearest_level_and_otherwise_two_are_mixed() {
    let mut seen = void(ahead());
    seen.batches = vec![glowing(sphere(Vec3::Y * 10.0, 4.0), Vec3::ONE)];
    let everywhere = Influence::Sphere { radius_m: 1.0, is_default: true };
    let light = |roughness: f32, quantises: bool| {
        let reflections = Reflections {
            maps: vec![map("a", Vec3::ZERO, everywhere, &seen)],
            quantises,
            ..Default::default()
        };
        reflected(&Scene { batches: vec![metal(floor(), roughness)], reflections, ..void(plan()) })
            [MIDDLE][MIDDLE]
    };
    let (second, third) = (light(0.25, false), light(0.5, false));
    assert!(second.x > 1.5 * third.x, "{second} {third}");
    assert_near(light(0.3, true), second, 0.01);
    assert_near(light(0.4, true), third, 0.01);
    assert_near(light(0.4, false), second.lerp(third, 0.6), 0.02);
}

#[test]
fn a_bulb_is_dimmed_to_white_and_other_glows_are_kept() {
    let lamp = |center: Vec3, stripes| {
        let mut mesh = Mesh::default();
        mesh.cuboid(center, Vec3::splat(4.0), Finish { glows: true, ..Finish::new([0; 3]) });
        let mut instance = Instance::default();
        (instance.glow, instance.stripes) = (vec3(900.0, 300.0, 0.0), stripes);
        Batch::new(Keyed::new(mesh), vec![instance])
    };
    let batches = vec![lamp(Vec3::X * 9.0, Instance::BULB), lamp(Vec3::Z * 9.0, [0.0; 4])];
    let sharp = &read(&Scene { batches, ..void(ahead()) }, &[])[0];
    assert_near(texel_toward(sharp, Vec3::X), vec3(3.0, 1.0, 0.0), 0.01);
    assert_near(texel_toward(sharp, Vec3::Z), vec3(900.0, 300.0, 0.0), 0.01);
}
