//! The two jobs that take nearly all of a bake's rays, and how the CPU does them.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rayon::prelude::*;

use crate::grid::{Octants, Sample};
use crate::rays::{Bundle, Directions, RAYS, Soup, simd};
use crate::surface::{Charts, Colors};

pub struct Geometry {
    pub soup: Soup,
    pub charts: Charts,
}

/// One bundle along one direction.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Sweep {
    pub way: Vec3,
    pub bundle: u32,
    /// What a ray that meets nothing gets in place of a patch's number.
    pub sky: u32,
    padding: [u32; 3],
}

impl Sweep {
    pub fn new(bundle: usize, way: Vec3, sky: usize) -> Self {
        Self { way, bundle: bundle as u32, sky: sky as u32, padding: [0; 3] }
    }
}

/// What samples see: the light of every patch, and after those, from `first_sky`, the sky's along
/// each of the directions.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub light: &'a [Colors],
    pub directions: &'a Directions,
    pub first_sky: usize,
}

/// A bake calls `meet` once, and then `gather` many times with the same geometry and light.
pub trait Tracer {
    /// The patch that each ray of each sweep meets.
    fn meet(
        &mut self,
        geometry: &Geometry,
        bundles: &[Bundle],
        sweeps: &[Sweep],
    ) -> Result<Vec<[u32; RAYS]>, String>;

    /// For each point of each bundle, its sample in each preset.
    fn gather(
        &mut self,
        geometry: &Geometry,
        bundles: &[Bundle],
        surroundings: Surroundings,
    ) -> Result<Vec<[Sample; 4]>, String>;
}

/// Gives the same bits at any number of threads.
pub struct Cpu;

impl Tracer for Cpu {
    fn meet(
        &mut self,
        geometry: &Geometry,
        bundles: &[Bundle],
        sweeps: &[Sweep],
    ) -> Result<Vec<[u32; RAYS]>, String> {
        let meet = |own: &Sweep| meet(geometry, &bundles[own.bundle as usize], own.way, own.sky);
        Ok(sweeps.par_iter().map(meet).collect())
    }

    fn gather(
        &mut self,
        geometry: &Geometry,
        bundles: &[Bundle],
        surroundings: Surroundings,
    ) -> Result<Vec<[Sample; 4]>, String> {
        let samples = |bundle: &Bundle| {
            let sums = gather(geometry, bundle, surroundings);
            sums[..bundle.count()].iter().map(Sample::of_presets).collect::<Vec<_>>()
        };
        Ok(bundles.par_iter().with_max_len(1).flat_map_iter(samples).collect())
    }
}

simd! {
    fn meet(geometry: &Geometry, bundle: &Bundle, way: Vec3, sky: u32) -> [u32; RAYS] {
        geometry.charts.patches(bundle, way, &geometry.soup.sweep(bundle, way, Soup::ENDLESS_M), sky)
    }
}

simd! {
    fn gather(geometry: &Geometry, bundle: &Bundle, surroundings: Surroundings) -> Vec<Octants> {
        /// Few enough that their hits stay in the first cache.
        const AT_ONCE: usize = 64;
        let Surroundings { light, directions, first_sky } = surroundings;
        let (mut sums, mut seen) = (vec![Octants::zeroed(); RAYS], [[0; RAYS]; AT_ONCE]);
        for (octant, all) in directions.octants.iter().enumerate() {
            for some in all.clone().step_by(AT_ONCE).map(|first| first..all.end.min(first + AT_ONCE)) {
                for (seen, index) in seen.iter_mut().zip(some.clone()) {
                    *seen = meet(geometry, bundle, directions.ways[index], (first_sky + index) as u32);
                }
                for (ray, sums) in sums.iter_mut().enumerate().take(bundle.count().min(RAYS)) {
                    let mut own = sums[octant];
                    for (seen, weight) in seen.iter().zip(&directions.weights[some.clone()]) {
                        let arriving = &light[seen[ray] as usize];
                        for axis in 0..3 {
                            own[axis] = std::array::from_fn(|lane| arriving[lane].mul_add(weight[axis], own[axis][lane]));
                        }
                    }
                    sums[octant] = own;
                }
            }
        }
        sums
    }
}
