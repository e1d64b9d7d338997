use glam::{uvec2, vec3};

use super::*;

const FOCAL_M: f32 = 0.1;
const SENSOR_HEIGHT_M: f32 = 0.024;
const FOCUS_M: f32 = 2.0;
const ROWS: u32 = 600;
const COLUMNS: u32 = 128;

fn camera(f_stop: f32) -> Camera {
    let fov_deg = 2.0 * (SENSOR_HEIGHT_M / 2.0 / FOCAL_M).atan().to_degrees();
    Camera { fov_deg, lens: Some((FOCUS_M, f_stop)), ..ahead() }
}

/// The radius of the circle of confusion.
fn thin_lens_px(f_stop: f32, depth_m: f32) -> f32 {
    let across_m =
        FOCAL_M / f_stop * (depth_m - FOCUS_M).abs() / depth_m * FOCAL_M / (FOCUS_M - FOCAL_M);
    across_m / 2.0 / SENSOR_HEIGHT_M * ROWS as f32
}

/// Its centre, from the picture's, and its half size are in pixels.
fn card(center: Vec2, half: Vec2, depth_m: f32, light: Vec3) -> Batch {
    let pixel_m = depth_m * SENSOR_HEIGHT_M / FOCAL_M / ROWS as f32;
    let mesh = sheet(
        (center * pixel_m).extend(-depth_m),
        Vec3::X * half.x * pixel_m,
        Vec3::Y * half.y * pixel_m,
    );
    glowing(Batch::single(mesh), light)
}

fn seen(batches: Vec<Batch>, f_stop: f32, quality: Quality) -> Picture {
    capture(
        &Scene { batches, ..void(camera(f_stop)) },
        uvec2(COLUMNS, ROWS),
        quality,
        Output::Luminance,
    )
}

/// Each pixel's squared distance from the centre, and its light.
fn by_distance(picture: &Picture) -> impl Iterator<Item = (f32, f32)> {
    let center = uvec2(COLUMNS, ROWS).as_vec2() / 2.0 - 0.5;
    (0..).zip(picture.iter().flatten()).map(move |(n, pixel)| {
        (uvec2(n % COLUMNS, n / COLUMNS).as_vec2().distance_squared(center), pixel.x)
    })
}

#[test]
fn a_point_spreads_into_the_thin_lens_disc_and_keeps_its_light() {
    for quality in [Quality::Low, Quality::High] {
        for (f_stop, depth_m) in
            [(2.0, 2.0), (2.0, 2.25), (2.0, 3.0), (2.0, 40.0), (5.6, 40.0), (2.0, 1.7), (2.0, 1.05)]
        {
            let picture = seen(
                vec![card(Vec2::ZERO, Vec2::splat(2.0), depth_m, Vec3::splat(1000.0))],
                f_stop,
                quality,
            );
            let light = total(&picture).x;
            assert!((light / 16_000.0 - 1.0).abs() < 0.06, "{light} at {depth_m} m");
            // A disc's mean squared distance is half its squared radius. The card's own is 2.5.
            let mean =
                by_distance(&picture).map(|(squared, light)| squared * light).sum::<f32>() / light;
            let (radius, expected) =
                ((2.0 * (mean - 2.5)).max(0.0).sqrt(), thin_lens_px(f_stop, depth_m));
            assert!(
                (radius - expected).abs() < 0.2 + 0.04 * expected,
                "{radius} px is not {expected} at {depth_m} m"
            );
        }
    }
}

#[test]
fn a_disc_is_even_inside_and_dark_outside() {
    let radius = thin_lens_px(2.0, 40.0);
    let picture = seen(
        vec![card(Vec2::ZERO, Vec2::splat(2.0), 40.0, Vec3::splat(1000.0))],
        2.0,
        Quality::Low,
    );
    let even = 16_000.0 / (std::f32::consts::PI * radius * radius);
    for (squared, light) in by_distance(&picture) {
        match squared.sqrt() / radius {
            ..0.7 => assert!((light / even - 1.0).abs() < 0.06, "{light} is not {even}"),
            1.3.. => assert!(light < 0.01 * even),
            _ => {}
        }
    }
}

/// The middle row, with a red card over the left half and a bright green one behind it.
fn edge(front_m: f32, back_m: f32) -> Vec<Vec3> {
    let half = Vec2::splat(500.0);
    let batches = vec![
        card(vec2(-500.0, 0.0), half, front_m, Vec3::X),
        card(Vec2::ZERO, half, back_m, Vec3::Y * 10.0),
    ];
    seen(batches, 2.0, Quality::Low).swap_remove(ROWS as usize / 2)
}

#[test]
fn a_sharp_edge_has_no_halo_on_either_side() {
    let row = edge(FOCUS_M, 40.0);
    let (left, right) = row.split_at(COLUMNS as usize / 2);
    left.iter().for_each(|&pixel| assert_near(pixel, Vec3::X, 0.01));
    right.iter().for_each(|&pixel| assert_near(pixel, Vec3::Y * 10.0, 0.003));
}

#[test]
fn a_blurred_background_does_not_spill_over_a_less_blurred_thing() {
    let clear_px = (thin_lens_px(2.0, 2.2) + 4.0) as usize;
    edge(2.2, 40.0)[..COLUMNS as usize / 2 - clear_px]
        .iter()
        .for_each(|&pixel| assert_near(pixel, Vec3::X, 0.02));
}

#[test]
fn the_near_field_covers_what_is_sharp_by_the_share_of_its_disc() {
    let radius = thin_lens_px(2.0, 1.2);
    for (column, pixel) in edge(1.2, FOCUS_M).into_iter().enumerate() {
        let x = ((column as f32 + 0.5 - COLUMNS as f32 / 2.0) / radius).clamp(-1.0, 1.0);
        let cover = (x.acos() - x * (1.0 - x * x).sqrt()) / std::f32::consts::PI;
        assert!(
            (pixel / vec3(1.0, 10.0, 1.0)).abs_diff_eq(vec3(cover, 1.0 - cover, 0.0), 0.09),
            "{pixel} at {column}, for {cover}"
        );
    }
}

#[test]
fn the_overlay_tints_the_depth_of_field_and_marks_the_plane() {
    // It looks north from the south edge of the plan, so the depth is the distance from there.
    let eye = Vec3::Z * MIDDLE as f32;
    let (focus_m, f_stop, confusion_m) = (40.0, 2.0, 0.03e-3);
    let focuser =
        Camera { eye, target: Vec3::ZERO, lens: Some((focus_m, f_stop)), ..camera(f_stop) };
    let scene = Scene {
        sky: Sky::uniform(Vec3::ONE),
        batches: vec![floor()],
        focus_plane: Some(focuser),
        ..void(plan())
    };
    let share = confusion_m * f_stop * (focus_m - FOCAL_M) / (FOCAL_M * FOCAL_M);
    let sharp_m = focus_m / (1.0 + share)..focus_m / (1.0 - share);
    for (row, pixels) in luminance(&scene).iter().enumerate() {
        let (depth_m, green) = (eye.z - under(row, 0).z, pixels[0].y / pixels[0].x);
        if (depth_m - sharp_m.start).abs().min((depth_m - sharp_m.end).abs()) > 1.0 {
            assert_eq!(
                [green < 0.9, green < 0.2],
                [sharp_m.contains(&depth_m), (depth_m - focus_m).abs() < 1.0],
                "at {depth_m} m"
            );
        }
    }
}
