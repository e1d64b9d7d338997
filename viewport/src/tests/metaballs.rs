use glam::{Vec4, vec3};
use limelight_geometry::Random;
use limelight_world::{Light, Metaballs};

use super::*;

const RADIUS_M: f32 = 0.3;

fn cluster(count: usize, center: Vec3, size: Vec3) -> Metaballs {
    let mut random = Random::named("cluster");
    let balls = (0..count)
        .map(|_| {
            (center + random.vector() * size).extend(RADIUS_M * random.between(1.0, 1.4) as f32)
        })
        .collect();
    Metaballs {
        balls: Keyed::new(balls),
        reach: 2.0,
        material: Keyed::new(Material::default()),
        casts_shadow: false,
    }
}

/// By the definition, with none of the product's code.
fn field(balls: &[Vec4], point: Vec3) -> f32 {
    let share = |ball: &Vec4| ball.truncate().distance(point) / (2.0 * ball.w);
    balls
        .iter()
        .map(share)
        .filter(|&own| own < 1.0)
        .map(|own| (1.0 - own * own).powi(3))
        .sum::<f32>()
        - 0.75_f32.powi(3)
}

/// In steps of a thousandth of a radius near the surface.
fn marched(balls: &[Vec4], ray: Ray) -> Option<Vec3> {
    let passed =
        |ball: &Vec4| (ball.truncate() - ray.origin).cross(ray.direction).length() < 2.0 * ball.w;
    let near: Vec<_> = balls.iter().copied().filter(passed).collect();
    let (side, mut along) = (field(&near, ray.origin).signum(), 0.0);
    while along < 8.0 && !near.is_empty() {
        let value = field(&near, ray.origin + ray.direction * along);
        if value.signum() != side {
            return Some(ray.origin + ray.direction * along);
        }
        along += RADIUS_M * if value.abs() > 0.1 { 0.01 } else { 0.001 };
    }
    None
}

/// Checks every ninth pixel's depth and normal, and returns the share of them that meet the surface.
#[track_caller]
fn assert_matches_marching(own: Metaballs) -> f32 {
    let scene = Scene { metaballs: vec![own.clone()], ..void(ahead()) };
    let depth = shaded(
        "fn effect(pixel: Pixel) -> vec3f { return vec3f(min(pixel.depth_m, 100.0)); }",
        &[],
    );
    let depths = capture(
        &Scene { effects: vec![depth], ..scene.clone() },
        SIZE,
        Quality::Draft,
        Output::Luminance,
    );
    let normals =
        capture(&Scene { mode: ViewMode::Normals, ..scene }, SIZE, Quality::Draft, Output::Display);
    let (mut met, mut grazing) = (0, 0);
    for (row, column) in (0..SIDE * SIDE / 9).map(|own| (own / 32 * 3, own % 32 * 3)) {
        let ray = ray_ahead(row, column);
        let (truth, found) = (marched(&own.balls, ray), depths[row][column].x);
        if (truth.map_or(100.0, |point| -point.z) - found).abs() > 0.01 * RADIUS_M {
            grazing += 1;
        } else if let Some(point) = truth {
            let slope = Vec3::AXES.map(|axis| {
                field(&own.balls, point - axis * 1e-3) - field(&own.balls, point + axis * 1e-3)
            });
            let outward = Vec3::from(slope) * -field(&own.balls, ray.origin).signum();
            assert!(
                outward.angle_between(normals[row][column] / 127.5 - 1.0) < 0.03,
                "{row} {column}"
            );
            met += 1;
        }
    }
    assert!(grazing <= 1, "{grazing} of {met} are off by over 1% of a radius");
    met as f32 / 1024.0
}

#[test]
fn depth_and_normals_match_ray_marching() {
    if has_lists() {
        let share = assert_matches_marching(cluster(40, Vec3::NEG_Z * 2.6, vec3(2.0, 2.0, 0.6)));
        assert!((0.4..0.95).contains(&share), "{share}");
    }
}

#[test]
fn they_match_from_among_the_balls_and_from_inside_the_surface() {
    if has_lists() {
        let round = cluster(30, Vec3::ZERO, Vec3::splat(1.5));
        let with = |first: Vec4| {
            let others = round.balls.iter().copied().filter(|own| own.truncate().length() > 0.7);
            Metaballs { balls: Keyed::new(others.chain([first]).collect()), ..round.clone() }
        };
        assert!(assert_matches_marching(with(Vec4::new(0.45, 0.0, 0.0, RADIUS_M))) > 0.2);
        assert!(assert_matches_marching(with(Vec4::new(0.0, 0.1, -0.2, 0.5))) > 0.99);
    }
}

#[test]
fn a_ray_that_grazes_more_balls_than_are_held_goes_on_to_the_one_that_it_meets() {
    if has_lists() {
        // A tunnel whose wall's field stays under the threshold along its axis.
        let wall = (0..90).map(|own| {
            (Vec2::from_angle(own as f32 * 2.4) * 0.56)
                .extend(-1.0 - 0.02 * own as f32)
                .extend(RADIUS_M)
        });
        let balls = Keyed::new(wall.chain([Vec4::new(0.0, 0.0, -3.6, 0.4)]).collect());
        assert!(
            assert_matches_marching(Metaballs { balls, ..cluster(0, Vec3::ZERO, Vec3::ZERO) })
                > 0.3
        );
    }
}

#[test]
fn a_lone_ball_is_lit_as_a_sphere_is_and_meets_solids_by_depth() {
    let (center, material) =
        (vec3(0.0, 0.0, -3.0), Material { color: vec3(0.9, 0.5, 0.2), ..Material::default() });
    let mut scene = void(ahead());
    scene.lights.push(Light::point(vec3(2.0, 2.0, 0.0), Vec3::splat(300.0)));
    scene.batches.push(
        glowing(cuboid(vec3(-1.0, 0.0, -2.6), vec3(2.0, 4.0, 1.0), white()), Vec3::Z).shadowless(),
    );
    let mut meshed = scene.clone();
    meshed.batches.push(made_of(sphere(center, 1.2), material.clone()));
    scene.metaballs.push(Metaballs {
        balls: Keyed::new(vec![center.extend(1.2)]),
        reach: 3.0,
        material: Keyed::new(material),
        casts_shadow: true,
    });
    let truth = total(&luminance(&meshed));
    if has_lists() {
        assert_near(total(&luminance(&scene)), truth, 0.03);
    }
    // The faces of the 16-sided sphere that stands in for it lie up to 4% of a radius inside it.
    assert_near(total(&luminance_without_lists(&scene)), truth, 0.05);
}

#[test]
fn a_plan_shows_a_ball_at_its_size() {
    let material = Keyed::new(Material { emissive: Vec3::ONE, ..Material::default() });
    let own = Metaballs {
        balls: Keyed::new(vec![Vec4::new(12.0, 5.0, -7.0, 30.0)]),
        reach: 1.5,
        material,
        casts_shadow: false,
    };
    let picture = capture(
        &Scene { metaballs: vec![own], ..void(plan()) },
        SIZE,
        Quality::Draft,
        Output::Luminance,
    );
    assert_near(total(&picture), Vec3::splat(std::f32::consts::PI * 900.0), 0.03);
    assert!(picture[MIDDLE - 7][MIDDLE + 40].x > 0.9 && picture[MIDDLE - 7][MIDDLE - 20].x == 0.0);
}
