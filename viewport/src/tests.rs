use std::sync::LazyLock;

use glam::{UVec2, Vec3, vec3};
use limelight_world::{Batch, Camera, Finish, Layer, Light, Mesh};

use crate::*;

const SIZE: usize = 96;
static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

/// The picture's pixels, by row and column.
fn draw(scene: &Scene) -> Vec<Vec<[u8; 3]>> {
    let mut rows = Vec::new();
    let mut sink = |band: Band| {
        if let Band::Display(pixels) = band {
            rows.extend(pixels.chunks(SIZE).map(<[_]>::to_vec));
        }
        true
    };
    Renderer::new(GPU.clone())
        .capture(scene, UVec2::splat(SIZE as u32), Quality::Low, Output::Display, &mut sink)
        .unwrap();
    rows
}

fn cuboid(center: Vec3, size: Vec3, finish: Finish) -> Batch {
    let mut mesh = Mesh::default();
    mesh.cuboid(center, size, finish);
    Batch::single(mesh)
}

/// From straight above, with a metre to a pixel.
fn plan() -> Scene {
    Scene::new(Camera {
        plan: true,
        fov_deg: 90.0,
        ..Camera::looking(Vec3::Y * SIZE as f32 / 2.0, Vec3::ZERO)
    })
}

#[test]
fn a_shadow_is_as_long_as_the_sun_says() {
    let mut scene = plan();
    scene.sky = Sky { sun_direction_deg: 180.0, sun_elevation_deg: 45.0, ..Sky::NOON };
    scene.batches.push(cuboid(vec3(-4.0, 10.0, 0.0), vec3(8.0, 20.0, 8.0), Finish::new([200; 3])));
    let row = &draw(&scene)[SIZE / 2][SIZE / 2 + 1..];
    let shaded = row.iter().filter(|pixel| pixel[0] < row[40][0] - 30).count();
    assert!((18..=20).contains(&shaded), "{shaded}");
}

#[test]
fn a_lamp_lights_the_ground_under_it() {
    let mut scene = Scene { sky: Sky::NIGHT, ..plan() };
    scene.lights.push(Light::street(vec3(20.0, 4.0, -20.0), 3000.0, Vec3::ONE));
    let picture = draw(&scene);
    assert!(picture[28][68][0] > 150 && picture[68][28][0] < 40);
}

#[test]
fn depth_holds_from_ten_centimetres_to_ten_kilometres() {
    let (red, blue) = (Finish::new([255, 0, 0]), Finish::new([0, 0, 255]));
    let is_red = |scene: &Scene| {
        draw(scene)[44..52].iter().flat_map(|row| &row[44..52]).all(|pixel| pixel[0] > pixel[2])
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

#[test]
fn an_edge_is_sharp_only_in_focus() {
    let steepest = |focus_m| {
        let camera = Camera::looking(vec3(0.0, 5.0, 2.0), vec3(0.0, 5.0, 0.0));
        let mut scene = Scene::new(Camera { lens: Some((focus_m, 0.1)), fov_deg: 20.0, ..camera });
        scene.batches = [(-1.0, [0; 3]), (1.0, [160; 3])]
            .map(|(x, srgb)| cuboid(vec3(x, 5.0, 0.0), vec3(2.0, 2.0, 0.0), Finish::new(srgb)))
            .into();
        draw(&scene)[SIZE / 2].windows(2).map(|pair| pair[0][1].abs_diff(pair[1][1])).max().unwrap()
    };
    assert!(steepest(2.0) / 3 * 2 > steepest(0.5));
}

#[test]
fn only_what_is_in_view_and_large_enough_is_drawn() {
    let mut scene = Scene::new(Camera::looking(Vec3::ZERO, Vec3::NEG_Z));
    let cube = |center| cuboid(center, Vec3::ONE, Finish::default());
    scene.batches = vec![
        cube(Vec3::Z * 9.0),
        cube(vec3(30.0, 0.0, -9.0)),
        cube(Vec3::NEG_Z * 900.0).detail(0.1),
        cube(Vec3::NEG_Z * 9.0),
    ];
    assert_eq!(renderer::visible(&scene, UVec2::splat(500)), [&scene.batches[3]]);
}
