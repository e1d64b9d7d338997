use glam::{Vec3, vec3};

use crate::grid::Grid;
use crate::step::social_urge;
use crate::*;

fn usual() -> Rules {
    Rules {
        count: 120,
        seed: 1,
        spread: 3.0,
        speeds: [0.5, 3.0],
        agility: 6.0,
        sight: 1.0,
        spacing: 0.4,
        separation: 1.0,
        alignment: 1.0,
        cohesion: 1.0,
        chase: 1.0,
        wander: 0.2,
        ..Rules::default()
    }
}

fn circling(step: u32) -> Rules {
    let (sin, cos) = (step as f32 / 200.0).sin_cos();
    Rules { target: vec3(cos, 0.0, sin) * 4.0, count: 60 + step / 10, ..usual() }
}

fn after(steps: u32, rules: Rules) -> Vec<Boid> {
    Flight::new(usize::MAX, move |_| rules).at(steps).boids.clone()
}

#[test]
fn any_order_of_seeks_gives_what_plain_steps_do() {
    let mut state = State::new(&circling(0));
    let truth: Vec<_> = (0..600)
        .map(|step| {
            let before = state.clone();
            state.advance(&circling(step));
            before
        })
        .collect();
    let flight = Flight::new(50_000, circling);
    for step in [599, 3, 400, 401, 399, 0, 77, 598, 64] {
        assert_eq!(*flight.at(step), truth[step as usize]);
    }
    assert!((4..30).contains(&flight.checkpoints(0, 600).len()), "they were thinned");
    assert!((0..600).all(|step| flight.steps_to(step) < 64));
}

#[test]
fn the_grid_finds_what_a_search_of_all_does() {
    let rules =
        Rules { count: 300, spread: 4.0, home: vec3(-1.0, 700.0, 2.0), sight: 0.8, ..usual() };
    let boids = State::new(&rules).boids;
    let (grid, mut social) = (Grid::new(&boids, rules.sight), 0);
    for boid in &boids {
        let within = |range: f32| {
            boids
                .iter()
                .filter(move |own| *own != boid && own.position.distance(boid.position) < range)
        };
        let away = |own: &Boid| (boid.position - own.position).normalize_and_length();
        let mut urge: Vec3 =
            within(0.4).map(away).map(|(way, distance)| way * 2.0 * (1.0 - distance / 0.4)).sum();
        let count = within(0.8).count() as f32;
        urge += within(0.8)
            .map(|own| {
                ((own.velocity - boid.velocity) / 3.0 + (own.position - boid.position) / 0.8)
                    / count
            })
            .sum::<Vec3>();
        social += usize::from(count > 0.0);
        assert!(social_urge(*boid, 0, &rules, &grid).abs_diff_eq(urge, 1e-3));
    }
    assert!(social > 200);
}

#[test]
fn each_urge_does_what_it_says() {
    let none = Rules {
        separation: 0.0,
        alignment: 0.0,
        cohesion: 0.0,
        chase: 0.0,
        wander: 0.0,
        spread: 0.8,
        sight: 3.0,
        speeds: [0.3, 0.3],
        ..usual()
    };
    let mean = |boids: &[Boid], part: fn(&Boid) -> Vec3| {
        boids.iter().map(part).sum::<Vec3>() / boids.len() as f32
    };
    let width = |boids: Vec<Boid>| {
        boids.iter().map(|own| own.position.distance(mean(&boids, |own| own.position))).sum::<f32>()
    };
    let crowded = |boids: Vec<Boid>| {
        boids
            .iter()
            .flat_map(|a| {
                boids.iter().filter(|b| (1e-9..0.15).contains(&a.position.distance(b.position)))
            })
            .count()
    };
    assert!(mean(&after(240, none), |own| own.velocity).length() < 0.1);
    assert!(
        mean(&after(240, Rules { alignment: 1.0, ..none }), |own| own.velocity).length() > 0.28
    );
    assert!(width(after(240, Rules { cohesion: 1.0, ..none })) < 0.5 * width(after(240, none)));
    assert!(4 * crowded(after(100, Rules { separation: 1.0, ..none })) < crowded(after(100, none)));
    let chasing = Rules { target: Vec3::X * 10.0, ..usual() };
    assert!(mean(&after(900, chasing), |own| own.position).distance(chasing.target) < 1.0);
    let kept_out = Rules { obstacle: chasing.target, obstacle_radius: 1.5, ..chasing };
    assert!(after(900, kept_out).iter().all(|own| own.position.distance(chasing.target) > 1.5));
}

#[test]
fn threads_change_nothing_and_a_crush_stays_finite() {
    let rules = Rules { count: 2000, spread: 0.0, ..usual() };
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| after(10, rules))
    };
    assert_eq!(on(1), on(3));
    assert!(
        on(2)
            .iter()
            .all(|own| own.position.is_finite() && (0.499..3.001).contains(&own.velocity.length()))
    );
}
