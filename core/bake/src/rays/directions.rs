use std::f64::consts::{PI, TAU};
use std::ops::Range;

use glam::{DVec3, Vec3, dvec3};

/// Keeps the rays toward a cube from running along walls.
const TURN: Vec3 = Vec3::new(0.013, 0.021, 0.017);

/// Unit vectors spread evenly over the sphere, as a Fibonacci lattice, and sorted by octant.
pub struct Directions {
    pub ways: Vec<Vec3>,
    /// What each adds to the irradiance of the three axes that it leans to. Each axis sums to pi.
    pub weights: Vec<Vec3>,
    /// Bits 0, 1 and 2 of an octant's number are set where X, Y and Z are negative.
    pub octants: [Range<usize>; 8],
}

impl Directions {
    pub fn new(count: usize) -> Self {
        let turn = (5_f64.sqrt() - 1.0) / 2.0;
        let way = |index: usize| {
            let height = 1.0 - (2 * index + 1) as f64 / count as f64;
            let (sin, cos) = (((index as f64 + 0.3) * turn).fract() * TAU).sin_cos();
            let radius = (1.0 - height * height).sqrt();
            dvec3(radius * cos, height, radius * sin)
        };
        let mut ways: Vec<DVec3> = (0..count).map(way).collect();
        ways.sort_by_key(|way| way.is_negative_bitmask());
        let [ahead, behind] = [1.0, -1.0]
            .map(|sign| ways.iter().map(|&way| (way * sign).max(DVec3::ZERO)).sum::<DVec3>());
        let weight =
            |way: &DVec3| way.abs() * PI / DVec3::select(way.cmplt(DVec3::ZERO), behind, ahead);
        let start =
            |octant| ways.partition_point(|way| (way.is_negative_bitmask() as usize) < octant);
        Self {
            octants: std::array::from_fn(|octant| start(octant)..start(octant + 1)),
            weights: ways.iter().map(|way| weight(way).as_vec3()).collect(),
            ways: ways.into_iter().map(DVec3::as_vec3).collect(),
        }
    }

    /// To the faces, edges and corners of a cube.
    pub fn of_cube() -> Vec<Vec3> {
        let turn = glam::Quat::from_scaled_axis(TURN);
        let offset = |index: i32| glam::ivec3(index % 3, index / 3 % 3, index / 9) - 1;
        (0..27).filter_map(|index| (turn * offset(index).as_vec3()).try_normalize()).collect()
    }

    /// Toward the points of that cube that lie halfway between those.
    pub fn between_those_of_cube() -> Vec<Vec3> {
        let offset = |index: i32| glam::ivec3(index % 5, index / 5 % 5, index / 25) - 2;
        let is_new =
            |own: &glam::IVec3| own.abs().max_element() == 2 && own % 2 != glam::IVec3::ZERO;
        let turn = glam::Quat::from_scaled_axis(TURN);
        (0..125).map(offset).filter(is_new).map(|own| turn * own.as_vec3().normalize()).collect()
    }
}
