//! Passes light from patch to patch. What each sees is traced once, and serves every bounce and preset.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec3;
use rayon::prelude::*;

use super::patches::Patch;
use super::{Colors, Sum};
use crate::rays::{Bundle, RAYS};
use crate::tracer::{Geometry, Sweep, Tracer};

/// Returns the luminance of patch 0, of the other patches, and of the sky along each of `ways`, which
/// are by [`Patch::range`]. `first` is what the patches give off by themselves.
pub fn bounce(
    (patches, first): (&[Patch], &[Colors]),
    (ways, sky): (&[Vec<Vec3>; 3], &[Colors]),
    bounces: u32,
    geometry: &Geometry,
    tracer: &mut dyn Tracer,
) -> Result<Vec<Colors>, String> {
    let bundles = Bundle::each_of(patches, |patch| patch.point);
    let (mut sweeps, mut runs) = (Vec::new(), Vec::new());
    for (bundle, own) in patches.chunks(RAYS).enumerate() {
        let first_sky =
            1 + patches.len() + ways[..own[0].range].iter().map(Vec::len).sum::<usize>();
        let ahead = (first_sky..)
            .zip(&ways[own[0].range])
            .filter(|(_, way)| own.iter().any(|patch| patch.normal.dot(**way) > 0.0));
        let start = sweeps.len();
        sweeps.extend(ahead.map(|(sky, &way)| Sweep::new(bundle, way, sky)));
        runs.push(start..sweeps.len());
    }
    let seen = tracer.meet(geometry, &bundles, &sweeps)?;

    let mut light = [&[[0.0; 12]], first, sky].concat();
    // Direct light has had its first bounce already, so the first pass gives the sky's its own.
    let sky_alone = [&vec![[0.0; 12]; 1 + first.len()], sky].concat();
    let mut next = light.clone();
    for pass in 0..bounces {
        let arriving = if pass == 0 { &sky_alone } else { &light };
        next[1..][..patches.len()].par_chunks_mut(RAYS).enumerate().for_each(
            |(bundle, leaving)| {
                let (run, own) =
                    (runs[bundle].clone(), bundle * RAYS..bundle * RAYS + leaving.len());
                leaving.copy_from_slice(&first[own.clone()]);
                let (patches, sweeps, seen) = (&patches[own], &sweeps[run.clone()], &seen[run]);
                dispatch!(Level::new(), simd => {
                    reflect(simd, patches, sweeps, seen, arriving, leaving)
                });
            },
        );
        std::mem::swap(&mut light, &mut next);
    }
    Ok(light)
}

#[inline(always)]
fn reflect<S: Simd>(
    simd: S,
    patches: &[Patch],
    sweeps: &[Sweep],
    seen: &[[u32; RAYS]],
    light: &[Colors],
    leaving: &mut [Colors],
) {
    let mut sums = [(Sum::load(simd, &[0.0; 12]), 0.0); RAYS];
    let normals = Bundle::new(patches.iter().map(|patch| patch.normal));
    for (sweep, seen) in sweeps.iter().zip(seen) {
        let mut weights = [0.0; RAYS];
        for (first, weights) in weights.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            *weights =
                normals.eight(simd, 8 * first).heights(sweep.way.extend(0.0)).max(0.0).to_array();
        }
        for ((sum, total), (&patch, weight)) in sums.iter_mut().zip(seen.iter().zip(weights)) {
            sum.add(Sum::load(simd, &light[patch as usize]), weight);
            *total += weight;
        }
    }
    for ((patch, leaving), (sum, total)) in patches.iter().zip(leaving).zip(sums) {
        let albedo = patch.albedo / f32::max(total, 1e-9);
        for (lane, (leaving, sum)) in leaving.iter_mut().zip(sum.colors()).enumerate() {
            *leaving += sum * albedo[lane % 3];
        }
    }
}
