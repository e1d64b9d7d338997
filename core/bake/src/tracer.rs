//! The two jobs that take nearly all of a bake's rays, and how the CPU does them.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, Simd, dispatch};
use glam::Vec3;
use rayon::prelude::*;

use crate::grid::{Octants, Sample};
use crate::rays::{Bundle, Directions, RAYS, Soup};
use crate::surface::{Charts, Colors, Sum};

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
        let meet = |own: &Sweep| {
            let mut seen = [0; RAYS];
            dispatch!(Level::new(), simd => geometry.meet(simd, &bundles[own.bundle as usize], own.way, own.sky, &mut seen));
            seen
        };
        Ok(sweeps.par_iter().map(meet).collect())
    }

    fn gather(
        &mut self,
        geometry: &Geometry,
        bundles: &[Bundle],
        surroundings: Surroundings,
    ) -> Result<Vec<[Sample; 4]>, String> {
        let samples = |bundle: &Bundle| {
            let sums = dispatch!(Level::new(), simd => geometry.gather(simd, bundle, surroundings));
            sums[..bundle.count()].iter().map(Sample::of_presets).collect::<Vec<_>>()
        };
        Ok(bundles.par_iter().with_max_len(1).flat_map_iter(samples).collect())
    }
}

impl Geometry {
    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, bundle: &Bundle, way: Vec3, sky: u32, seen: &mut [u32; RAYS]) {
        let hits = self.soup.sweep_with(simd, bundle, way, Soup::ENDLESS_M);
        self.charts.patches(simd, bundle, way, &hits, sky, seen);
    }

    #[inline(always)]
    fn gather<S: Simd>(
        &self,
        simd: S,
        bundle: &Bundle,
        surroundings: Surroundings,
    ) -> Vec<Octants> {
        /// Few enough that their hits stay in the first cache.
        const AT_ONCE: usize = 48;
        let Surroundings { light, directions, first_sky } = surroundings;
        let (mut sums, mut seen) = (vec![Octants::zeroed(); bundle.count()], [[0; RAYS]; AT_ONCE]);
        for (octant, all) in directions.octants.iter().enumerate() {
            for some in
                all.clone().step_by(AT_ONCE).map(|first| first..all.end.min(first + AT_ONCE))
            {
                for (seen, index) in seen.iter_mut().zip(some.clone()) {
                    self.meet(
                        simd,
                        bundle,
                        directions.ways[index],
                        (first_sky + index) as u32,
                        seen,
                    );
                }
                for (ray, sums) in sums.iter_mut().enumerate() {
                    let [x, y, z] = &sums[octant];
                    let mut own = [Sum::load(simd, x), Sum::load(simd, y), Sum::load(simd, z)];
                    for (seen, weight) in seen.iter().zip(&directions.weights[some.clone()]) {
                        let arriving = Sum::load(simd, &light[seen[ray % RAYS] as usize]);
                        own[0].add(arriving, weight.x);
                        own[1].add(arriving, weight.y);
                        own[2].add(arriving, weight.z);
                    }
                    sums[octant] = [own[0].colors(), own[1].colors(), own[2].colors()];
                }
            }
        }
        sums
    }
}
