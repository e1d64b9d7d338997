//! One step of a flock.

use glam::{Vec3, Vec3A};
use limelight_geometry::Random;
use rayon::prelude::*;

use crate::grid::Grid;

pub const STEPS_PER_S: f64 = 120.0;
const STEP_S: f32 = (1.0 / STEPS_PER_S) as f32;
/// In a row of three cells that holds more, a boid heeds an even sample, so a crush costs no more.
const MOST_IN_ROW: usize = 12;
/// Fewer than this are not worth another thread.
const LEAST_SHARE: usize = 500;
/// A boid has a new whim after this many steps.
const WHIM_STEPS: u32 = 60;
/// All urges together are at most this many times the agility.
const MOST_URGE: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Boid {
    pub position: Vec3,
    pub velocity: Vec3,
}

/// They may change from step to step. Lengths are in metres, and the urges are weights of about 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rules {
    pub count: u32,
    pub seed: u32,
    /// New boids appear within `spread` of it.
    pub home: Vec3,
    pub spread: f32,
    pub target: Vec3,
    /// The least and the most, in m/s.
    pub speeds: [f32; 2],
    /// The acceleration that a weight of 1 gives, in m/s².
    pub agility: f32,
    pub sight: f32,
    /// Nearer than this, two push each other apart.
    pub spacing: f32,
    pub separation: f32,
    pub alignment: f32,
    pub cohesion: f32,
    pub chase: f32,
    pub wander: f32,
    /// A ball that they keep out of.
    pub obstacle: Vec3,
    pub obstacle_radius: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub step: u32,
    pub boids: Vec<Boid>,
}

/// Within the unit ball.
fn in_ball(random: &mut Random) -> Vec3 {
    std::iter::repeat_with(|| random.vector())
        .find(|own| own.length_squared() <= 1.0)
        .unwrap_or_default()
}

impl State {
    pub fn new(rules: &Rules) -> Self {
        let mut state = Self::default();
        state.keep_count(rules);
        state
    }

    fn keep_count(&mut self, rules: &Rules) {
        self.boids.truncate(rules.count as usize);
        self.boids.extend((self.boids.len() as u32..rules.count).map(|index| {
            let mut random = Random::numbered([rules.seed, index, u32::MAX]);
            let position = rules.home + in_ball(&mut random) * rules.spread;
            Boid { position, velocity: in_ball(&mut random) * rules.speeds[1] }
        }));
    }

    pub fn advance(&mut self, rules: &Rules) {
        let (grid, step) = (Grid::new(&self.boids, rules.sight.max(rules.spacing)), self.step);
        let steer = |(index, boid): (usize, &mut Boid)| {
            *boid = steered(*boid, index as u32, step, rules, &grid)
        };
        if self.boids.len() < 2 * LEAST_SHARE {
            self.boids.iter_mut().enumerate().for_each(steer);
        } else {
            self.boids.par_iter_mut().enumerate().with_min_len(LEAST_SHARE).for_each(steer);
        }
        self.step += 1;
        self.keep_count(rules);
    }

    /// That long after its step.
    pub fn drifted(&self, seconds: f32) -> impl Iterator<Item = Boid> {
        self.boids
            .iter()
            .map(move |own| Boid { position: own.position + own.velocity * seconds, ..*own })
    }
}

/// The sum of separation, alignment and cohesion.
pub(crate) fn social_urge(boid: Boid, turn: usize, rules: &Rules, grid: &Grid) -> Vec3 {
    let (position, sight_squared) = (Vec3A::from(boid.position), rules.sight * rules.sight);
    let ([mut push, mut offsets, mut velocities], mut count) = ([Vec3A::ZERO; 3], 0.0);
    grid.around(boid.position, |row| {
        let stride = row.len().div_ceil(MOST_IN_ROW).max(1);
        let (weight, first) = (stride as f32, if stride > 1 { turn % stride } else { 0 });
        for other in grid.sorted[row].iter().skip(first).step_by(stride) {
            let offset = Vec3A::from(other.position) - position;
            let distance_squared = offset.length_squared();
            let seen =
                weight * f32::from(distance_squared < sight_squared && distance_squared > 0.0);
            (count, offsets, velocities) = (
                count + seen,
                offsets + offset * seen,
                velocities + Vec3A::from(other.velocity) * seen,
            );
            if distance_squared < rules.spacing * rules.spacing && distance_squared > 0.0 {
                push -=
                    offset * (weight * (distance_squared.sqrt().recip() - rules.spacing.recip()));
            }
        }
    });
    let mut urge = Vec3::from(push) * (2.0 * rules.separation);
    if count > 0.0 {
        urge += (Vec3::from(velocities) / count - boid.velocity)
            * (rules.alignment / rules.speeds[1].max(1e-3));
        urge += Vec3::from(offsets) * (rules.cohesion / (count * rules.sight));
    }
    urge
}

fn steered(boid: Boid, index: u32, step: u32, rules: &Rules, grid: &Grid) -> Boid {
    let [slowest, fastest] = rules.speeds;
    let mut urge = social_urge(boid, (index + step) as usize, rules, grid);
    urge += ((rules.target - boid.position).normalize_or_zero()
        - boid.velocity / fastest.max(1e-3))
        * rules.chase;
    urge +=
        Random::numbered([rules.seed, index, (step + index) / WHIM_STEPS]).vector() * rules.wander;
    urge = urge.clamp_length_max(MOST_URGE);
    if rules.obstacle_radius > 0.0 {
        let (away, distance) = (boid.position - rules.obstacle).normalize_and_length();
        urge += away
            * (2.0
                * MOST_URGE
                * (3.0 - 2.0 * distance / rules.obstacle_radius).clamp(0.0, 1.0).powi(2));
    }
    let (heading, speed) = (boid.velocity + urge * (rules.agility * STEP_S)).normalize_and_length();
    // The position moves by the old velocity, so that a frame between two steps lies on the path.
    Boid {
        position: boid.position + boid.velocity * STEP_S,
        velocity: heading * speed.max(slowest).min(fastest),
    }
}
