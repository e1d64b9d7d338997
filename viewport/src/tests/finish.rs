use glam::{uvec2, vec3};
use limelight_world::{Lut, LutTable};

use super::*;

/// A square in the middle, a twelfth of the picture across.
fn lamp(bloom: Bloom) -> Scene {
    let lamp = Batch::single(sheet(Vec3::NEG_Z * 12.0, Vec3::X, Vec3::Y));
    Scene { batches: vec![glowing(lamp, Vec3::splat(5000.0))], bloom, ..void(ahead()) }
}

#[test]
fn bloom_moves_its_share_of_the_light_and_makes_none() {
    let plain = total(&luminance(&lamp(Bloom::default())));
    assert_near(plain, Vec3::splat(5000.0 * 64.0), 0.002);
    let [tight, wide] = [0.0, 1.0].map(|radius| luminance(&lamp(Bloom { strength: 0.3, radius })));
    for picture in [&tight, &wide] {
        assert_near(total(picture), plain, 0.01);
        assert!((0.7..1.0).contains(&(picture[MIDDLE][MIDDLE].x / 5000.0)));
    }
    assert!(wide[MIDDLE][30].x > 5.0 * tight[MIDDLE][30].x);
}

#[test]
fn bloom_is_the_same_at_any_size() {
    let scene = lamp(Bloom { strength: 0.3, radius: 0.6 });
    let [small, large] =
        [120, 600].map(|side| capture(&scene, UVec2::splat(side), Quality::Low, Output::Luminance));
    for column in [38, 44, 50] {
        assert_near(small[60][column], large[302][5 * column + 2], 0.15);
    }
}

#[test]
fn an_edge_beside_a_bright_light_is_true_in_luminance_and_smooth_on_the_display() {
    // The card ends half way across a column of pixels.
    let card = sheet(vec3(0.5 / MIDDLE as f32 - 1.0, 0.0, -1.0), Vec3::X, Vec3::Y);
    let scene =
        Scene { batches: vec![glowing(Batch::single(card), Vec3::splat(1000.0))], ..void(ahead()) };
    assert_near(luminance(&scene)[MIDDLE][MIDDLE], Vec3::splat(500.0), 0.005);
    let shown = &display(&scene)[MIDDLE][MIDDLE - 1..];
    // Half of white is 188 in sRGB.
    assert!(
        shown[0].x >= 254.0 && (170.0..215.0).contains(&shown[1].x) && shown[2].x <= 1.0,
        "{:?}",
        &shown[..3]
    );
}

/// From 0 to 1, and averaged so that the dither cancels.
fn graded(light: Vec3, exposure: f32, grade: Grade) -> Vec3 {
    let scene = Scene { sky: Sky { exposure, ..Sky::uniform(light) }, grade, ..void(ahead()) };
    total(&capture(&scene, uvec2(16, 16), Quality::Low, Output::Display)) / (256.0 * 255.0)
}

const LIGHT: Vec3 = vec3(0.24, 0.12, 0.06);

#[test]
fn each_control_of_the_grade_does_what_it_says() {
    let neutral = Grade::default;
    let plain = |light| graded(light, 1.0, neutral());
    let check = |grade, expected| assert_near(graded(LIGHT, 1.0, grade), expected, 0.006);
    assert_near(graded(LIGHT / 8.0, 8.0, neutral()), plain(LIGHT), 0.003);
    check(Grade { tint: vec3(0.5, 1.0, 2.0), ..neutral() }, plain(Vec3::splat(0.12)));
    check(Grade { contrast: 2.0, ..neutral() }, plain(vec3(0.48, 0.12, 0.03)));
    check(
        Grade { saturation: 0.0, ..neutral() },
        plain(Vec3::splat(LIGHT.dot(vec3(0.2126, 0.7152, 0.0722)))),
    );
    check(Grade { lift: Vec3::splat(0.2), ..neutral() }, 0.2 + 0.8 * plain(LIGHT));
    check(Grade { gamma: Vec3::splat(2.0), ..neutral() }, plain(LIGHT).powf(0.5));
    check(Grade { gain: vec3(0.5, 1.0, 1.5), ..neutral() }, plain(LIGHT) * vec3(0.5, 1.0, 1.5));
}

#[test]
fn a_lut_applies_its_curves_and_then_its_cube() {
    let plain = graded(LIGHT, 1.0, Grade::default());
    let check = |curves: Option<&LutTable>, cube: Option<&LutTable>, lut_amount, expected| {
        let lut = Some(Keyed::new(Lut { curves: curves.cloned(), cube: cube.cloned() }));
        assert_near(
            graded(LIGHT, 1.0, Grade { lut, lut_amount, ..Grade::default() }),
            expected,
            0.008,
        );
    };
    let turned = |color: Vec3| vec3(color.y, color.z, color.x);
    let corners = (0..8).map(|n| turned(glam::ivec3(n & 1, n >> 1 & 1, n >> 2).as_vec3()));
    let cube = LutTable { size: 2, domain: [Vec3::ZERO, Vec3::ONE], entries: corners.collect() };
    let curves = LutTable {
        size: 2,
        domain: [Vec3::ZERO, Vec3::splat(2.0)],
        entries: vec![Vec3::X, Vec3::ONE],
    };
    let curved = (plain / 2.0).with_x(1.0);
    check(None, Some(&cube), 1.0, turned(plain));
    check(None, Some(&cube), 0.25, plain.lerp(turned(plain), 0.25));
    check(Some(&curves), None, 1.0, curved);
    check(Some(&curves), Some(&cube), 1.0, turned(curved));
    check(None, Some(&LutTable { size: 3, ..cube.clone() }), 1.0, plain);
}
