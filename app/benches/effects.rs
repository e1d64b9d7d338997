//! The cost of a frame of metaballs against the fragments that it draws, and of a step of a flock.

mod timing;

use std::time::Instant;

use glam::{UVec2, Vec3, vec3};
use limelight_derive::Keyed;
use limelight_flock::{Flight, Rules, STEPS_PER_S};
use limelight_geometry::Random;
use limelight_viewport::{Gpu, Output, Quality, Renderer, Scene};
use limelight_world::{Camera, Material, Metaballs};

use timing::median_ms;

const SIZE: UVec2 = UVec2::new(960, 540);
const REACH: f32 = 2.0;

/// A slab that fills the view. Its balls have that radius.
fn cloud(count: usize, radius_m: f32) -> (Scene, f64) {
    let mut random = Random::named("cloud");
    let balls: Vec<_> =
        (0..count).map(|_| (random.vector() * vec3(6.0, 3.2, 2.0)).extend(radius_m)).collect();
    let mut scene =
        Scene { ground_srgb: None, ..Scene::new(Camera::looking(Vec3::Z * 11.0, Vec3::ZERO)) };
    let side_px = |own: &glam::Vec4| {
        own.w * REACH / scene.camera.half_height_at(own.truncate()) * SIZE.y as f32
    };
    let drawn = balls.iter().map(|own| f64::from(side_px(own).powi(2))).sum();
    scene.metaballs.push(Metaballs {
        balls: Keyed::new(balls),
        reach: REACH,
        material: Keyed::new(Material::default()),
        casts_shadow: false,
    });
    (scene, drawn)
}

fn metaballs() {
    let mut renderer = Renderer::new(Gpu::headless().unwrap());
    for (title, shrinking) in [("the same volume", 1.0 / 3.0), ("the same radius", 0.0)] {
        println!("Metaballs, with {title}");
        let mut first = None;
        for count in [1_000, 10_000, 100_000] {
            let (scene, drawn) = cloud(
                count,
                if shrinking > 0.0 { 0.13 } else { 0.04 } * (1000.0 / count as f32).powf(shrinking),
            );
            let ms = median_ms(7, |_| {
                renderer
                    .capture(&scene, SIZE, Quality::Low, Output::Display, &mut |_| true)
                    .unwrap()
            });
            let (first_ms, first_drawn) = *first.get_or_insert((ms, drawn));
            println!(
                "{count:7} balls: {ms:5.0} ms ({:.1} times), {:5.1} M fragments drawn ({:.1} times), {:.1} M listed",
                ms / first_ms,
                drawn / 1e6,
                drawn / first_drawn,
                renderer.listed_fragments() as f64 / 1e6
            );
        }
    }
}

fn flock(title: &str, spacing: f32) {
    let flight = Flight::new(128 << 20, move |step| {
        let (sin, cos) = (step as f32 / 600.0).sin_cos();
        Rules {
            count: 10_000,
            spread: 8.0,
            target: vec3(cos, 0.0, sin) * 10.0,
            speeds: [1.2, 3.0],
            agility: 6.0,
            sight: 1.0,
            spacing,
            separation: 1.0,
            alignment: 1.0,
            cohesion: 0.5,
            chase: 1.0,
            wander: 0.3,
            ..Rules::default()
        }
    });
    let (steps, begun) = (20 * STEPS_PER_S as u32, Instant::now());
    flight.at(steps);
    let seconds = begun.elapsed().as_secs_f64();
    let seek_ms = median_ms(41, |round| drop(flight.at(steps - 1 - 53 * round as u32)));
    println!(
        "10,000 boids, {title}: {:.2} ms a step, {:.1} times real time; a seek backward takes {seek_ms:.1} ms",
        seconds * 1e3 / f64::from(steps),
        20.0 / seconds
    );
}

fn main() {
    metaballs();
    flock("as they come", 0.5);
    flock("in a crush", 0.05);
}
