use std::f32::consts::PI;

use glam::{Affine2, Affine3A, Vec4, vec3};
use limelight_world::{Beam, Instance, Light, Slot, Texels, Texture, Wrap};

use super::*;

/// What the sRGB byte 128 stands for.
const GREY_128: f32 = 0.215_86;

fn mapped(
    mut material: Material,
    slot: Slot,
    side: u32,
    texel: impl Fn(u32, u32) -> [u8; 4],
) -> Material {
    let texels = Texels::Bytes((0..side * side).map(|n| texel(n % side, n / side)).collect());
    material.maps[slot as usize] = Some(Keyed::new(Texture { size: [side; 2], texels }));
    material
}

/// Reflects its colour exactly.
fn matt() -> Material {
    Material { color: Vec3::ONE, blinn_phong: true, specular: Vec3::ZERO, ..Material::default() }
}

fn under_white_sky(batch: Batch) -> Scene {
    Scene { sky: Sky::uniform(Vec3::ONE), batches: vec![batch], ..void(ahead()) }
}

#[test]
fn a_colour_is_the_product_of_material_map_vertex_and_tint() {
    let mut mesh = (*wall(1.0).mesh).clone();
    mesh.vertices.iter_mut().for_each(|vertex| vertex.srgb = [255, 128, 255, 255]);
    let mut instance = Instance::default();
    instance.tint = vec3(1.0, 1.0, 0.5);
    let material =
        mapped(Material { color: Vec3::splat(0.5), ..matt() }, Slot::Color, 1, |_, _| {
            [128, 255, 255, 255]
        });
    let picture = luminance(&under_white_sky(made_of(
        Batch::new(Keyed::new(mesh), vec![instance]),
        material,
    )));
    assert_near(picture[MIDDLE][MIDDLE], 0.5 * vec3(GREY_128, GREY_128, 0.5), 0.01);
}

#[test]
fn a_map_starts_at_the_top_left_and_is_moved_and_wrapped() {
    let corner =
        |material| mapped(material, Slot::Color, 2, |x, y| [if x + y == 0 { 255 } else { 0 }; 4]);
    let top_row = |map_from_uv, wrap| {
        let material = corner(Material { map_from_uv, wrap: [wrap; 2], pixelated: true, ..matt() });
        let picture = luminance(&under_white_sky(made_of(wall(1.0), material)));
        [12, 36, 60, 84].map(|column| picture[5][column].x.round() as u8)
    };
    let twice = Affine2::from_scale(vec2(2.0, 1.0));
    assert_eq!(top_row(Affine2::IDENTITY, Wrap::Repeat), [1, 1, 0, 0]);
    assert_eq!(top_row(Affine2::from_translation(vec2(0.25, 0.0)), Wrap::Repeat), [1, 0, 0, 1]);
    assert_eq!(top_row(twice, Wrap::Repeat), [1, 0, 1, 0]);
    assert_eq!(top_row(twice, Wrap::Mirror), [1, 0, 0, 1]);
    assert_eq!(top_row(twice, Wrap::Clamp), [1, 0, 0, 0]);
}

#[test]
fn a_fine_checker_averages_to_half_its_light() {
    let material = mapped(matt(), Slot::Color, 512, |x, y| [((x + y) % 2 * 255) as u8; 4]);
    assert_near(
        luminance(&under_white_sky(made_of(wall(1.0), material)))[MIDDLE][MIDDLE],
        Vec3::splat(0.5),
        0.02,
    );
}

#[test]
fn a_cut_out_keeps_its_cover_when_its_holes_are_finer_than_a_pixel() {
    // Scattered so that a quarter is solid, and almost no block of 8 by 8 is half solid.
    let is_solid = |x: u32, y: u32| limelight_derive::key_of(&(x, y)).is_multiple_of(4);
    let black = Material { color: Vec3::ZERO, cutoff: 0.5, ..matt() };
    let material =
        mapped(black, Slot::Opacity, 768, |x, y| [if is_solid(x, y) { 255 } else { 0 }, 0, 0, 255]);
    let open =
        total(&luminance(&under_white_sky(made_of(wall(1.0), material)))).x / (SIDE * SIDE) as f32;
    assert!((open - 0.75).abs() < 0.1, "{open}");
}

#[test]
fn occlusion_dims_the_sky_but_not_lamps_or_glow() {
    let material = Material { emissive: Vec3::Y * 4.0, occlusion_strength: 0.5, ..matt() };
    let mut material = mapped(material, Slot::Occlusion, 1, |_, _| [51, 0, 0, 0]);
    let beyond_white = Texture { size: [1, 1], texels: Texels::Floats(vec![[2.0; 4]]) };
    material.maps[Slot::Emissive as usize] = Some(Keyed::new(beyond_white));
    let mut scene = under_white_sky(made_of(wall(1.0), material).shadowless());
    scene.lights.push(Light { beam: Beam::Directional, ..Light::point(Vec3::ZERO, Vec3::X * PI) });
    assert_near(luminance(&scene)[MIDDLE][MIDDLE], 0.6 + vec3(1.0, 8.0, 0.0), 0.003);
}

#[test]
fn a_highlight_is_as_bright_as_its_distribution_says() {
    let peak = |material| {
        let lights = vec![Light { beam: Beam::Directional, ..Light::point(Vec3::ZERO, Vec3::ONE) }];
        let batches = vec![made_of(wall(1.0), material).shadowless()];
        luminance(&Scene { batches, lights, ..void(Camera { fov_deg: 1.0, ..ahead() }) })[MIDDLE]
            [MIDDLE]
    };
    let metal = Material { color: Vec3::ONE, metallic: 1.0, roughness: 1.0, ..Material::default() };
    let alpha = 0.2 * 0.2;
    assert_near(
        peak(mapped(metal, Slot::Finish, 1, |_, _| [0, 51, 255, 0])),
        Vec3::splat(1.0 / (4.0 * PI * alpha * alpha)),
        0.02,
    );
    let shiny = Material { color: Vec3::ZERO, specular: Vec3::ONE, shininess: 400.0, ..matt() };
    let shiny = mapped(shiny, Slot::Finish, 1, |_, _| [255, 128, 0, 0]);
    assert_near(peak(shiny), vec3(1.0, GREY_128, 0.0) * 401.0 / (8.0 * PI), 0.02);
}

fn shown_normal(batch: Batch) -> Vec3 {
    display(&Scene { mode: ViewMode::Normals, ..under_white_sky(batch) })[MIDDLE][MIDDLE] / 127.5
        - 1.0
}

#[test]
fn a_normal_map_bends_the_same_way_with_tangents_or_without() {
    let bent = vec3(0.48, 0.6, 0.64);
    let [red, green, blue] = ((bent + 1.0) * 127.5).round().as_u8vec3().to_array();
    let material = mapped(Material { double_sided: true, ..matt() }, Slot::Normal, 1, |_, _| {
        [red, green, blue, 255]
    });
    for has_tangents in [true, false] {
        let mut mesh = sheet(Vec3::ZERO, Vec3::X, Vec3::Y);
        mesh.vertices
            .iter_mut()
            .filter(|_| has_tangents)
            .for_each(|vertex| vertex.set_tangent(Vec4::X + Vec4::W));
        // As it is, mirrored, and seen from behind, where the bumps are dents.
        for (scale, expected) in [
            (Vec3::ONE, bent),
            (vec3(-1.0, 1.0, 1.0), bent * vec3(-1.0, 1.0, 1.0)),
            (vec3(-1.0, 1.0, -1.0), bent * vec3(1.0, -1.0, 1.0)),
        ] {
            let placed =
                Instance::at(Affine3A::from_translation(Vec3::NEG_Z) * Affine3A::from_scale(scale));
            let batch =
                made_of(Batch::new(Keyed::new(mesh.clone()), vec![placed]), material.clone());
            assert_near(shown_normal(batch), expected, 0.03);
        }
    }
}

#[test]
fn a_bump_catches_no_light_from_behind_its_surface() {
    let leaning = mapped(matt(), Slot::Normal, 1, |_, _| [230, 128, 204, 255]);
    let lit_from = |z: f32| {
        let direction = -vec3(0.96, 0.0, z);
        let lights = vec![Light {
            beam: Beam::Directional,
            direction,
            ..Light::point(Vec3::ZERO, Vec3::splat(PI))
        }];
        let batches = vec![made_of(wall(1.0), leaning.clone()).shadowless()];
        luminance(&Scene { batches, lights, ..void(ahead()) })[MIDDLE][MIDDLE]
    };
    assert_near(lit_from(0.28), Vec3::splat(0.8 * 0.96 + 0.6 * 0.28), 0.01);
    assert_eq!(lit_from(-0.28), Vec3::ZERO);
}

#[test]
fn only_a_double_sided_sheet_shows_from_behind() {
    let seen = |double_sided| {
        let turned = Batch::single(sheet(Vec3::NEG_Z, Vec3::NEG_X, Vec3::Y));
        let material = Material { color: Vec3::splat(0.25), double_sided, ..matt() };
        luminance(&under_white_sky(made_of(turned, material)))[MIDDLE][MIDDLE]
    };
    assert_near(seen(true), Vec3::splat(0.25), 0.005);
    assert_near(seen(false), Vec3::ONE, 0.005);
}

#[test]
fn view_modes_show_one_thing_each() {
    let shown = |mode, srgb| {
        let mut scene =
            under_white_sky(cuboid(vec3(0.0, 0.0, -3.0), Vec3::splat(2.0), Finish::new(srgb)));
        // None of these may touch the values that a mode shows.
        (scene.mode, scene.fog.density_per_m, scene.grade.gain, scene.bloom.strength) =
            (mode, 1.0, Vec3::ZERO, 1.0);
        display(&scene)
    };
    let orange = [200, 120, 40];
    assert_near(shown(ViewMode::Albedo, orange)[40][40], vec3(200.0, 120.0, 40.0), 0.006);
    assert_near(shown(ViewMode::Normals, orange)[40][40], vec3(127.5, 127.5, 255.0), 0.006);
    let lighting = shown(ViewMode::Lighting, orange);
    assert!(lighting == shown(ViewMode::Lighting, [0; 3]) && lighting[40][40].x > 50.0);
    // A row through the near face crosses its two sides and its diagonal, and no hidden edge.
    let is_wire: Vec<_> =
        shown(ViewMode::Wireframe, orange)[40].iter().map(|pixel| pixel.y > 100.0).collect();
    assert_eq!(is_wire.windows(2).filter(|pair| pair == &[false, true]).count(), 3);
}

#[test]
fn levels_that_dissolve_share_out_the_pixels_whichever_is_nearer() {
    let level = |depth_m, color, [from, until]: [u8; 2]| {
        let dissolve = limelight_world::Dissolve { from, until };
        glowing(wall(depth_m), color).dissolved(dissolve).unwrap()
    };
    let batches = vec![
        level(3.0, Vec3::X, [0, 3]),
        level(1.0, Vec3::Y, [3, 11]),
        level(2.0, Vec3::Z, [11, 16]),
    ];
    let picture = luminance(&Scene { batches, ..void(ahead()) });
    assert_near(total(&picture) / (SIDE * SIDE) as f32, Vec3::new(3.0, 8.0, 5.0) / 16.0, 0.01);
}
