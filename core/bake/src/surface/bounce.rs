//! Passes light from patch to patch. What each sees is traced once, and serves every bounce and preset.

use glam::Vec3;
use rayon::prelude::*;

use super::Colors;
use super::patches::Patch;
use crate::rays::{Bundle, RAYS, simd};
use crate::tracer::{Geometry, Sweep, Tracer};

/// Returns the luminance of patch 0, of the other patches, and of the sky along each of `ways`.
/// `first` is what the patches give off by themselves. Sky light counts as bounced once it leaves one.
pub fn bounce(
    (patches, first): (&[Patch], &[Colors]),
    (ways, sky): (&[Vec3], &[Colors]),
    bounces: u32,
    geometry: &Geometry,
    tracer: &mut dyn Tracer,
) -> Result<Vec<Colors>, String> {
    let bundles = Bundle::each_of(patches, |patch| patch.point);
    let (mut sweeps, mut runs) = (Vec::new(), Vec::new());
    for (bundle, own) in patches.chunks(RAYS).enumerate() {
        let ahead = (1 + patches.len()..)
            .zip(ways)
            .filter(|(_, way)| own.iter().any(|patch| patch.normal.dot(**way) > 0.0));
        let start = sweeps.len();
        sweeps.extend(ahead.map(|(sky, &way)| Sweep::new(bundle, way, sky)));
        runs.push(start..sweeps.len());
    }
    let seen = tracer.meet(geometry, &bundles, &sweeps)?;

    let mut light = [&[[0.0; 12]], first, sky].concat();
    // The sky's first bounce comes in with the sun's second, so it is given one pass on its own.
    let sky_alone = [&vec![[0.0; 12]; 1 + first.len()], sky].concat();
    let mut next = light.clone();
    for pass in 0..bounces {
        let arriving = if pass == 0 { &sky_alone } else { &light };
        next[1..][..patches.len()].par_chunks_mut(RAYS).enumerate().for_each(
            |(bundle, leaving)| {
                let (run, own) =
                    (runs[bundle].clone(), bundle * RAYS..bundle * RAYS + leaving.len());
                leaving.copy_from_slice(&first[own.clone()]);
                reflect(&patches[own], &sweeps[run.clone()], &seen[run], arriving, leaving);
            },
        );
        std::mem::swap(&mut light, &mut next);
    }
    Ok(light)
}

simd! {
    fn reflect(patches: &[Patch], sweeps: &[Sweep], seen: &[[u32; RAYS]], light: &[Colors], leaving: &mut [Colors]) {
        for (ray, (patch, leaving)) in patches.iter().zip(leaving).enumerate().take(RAYS) {
            let (mut sum, mut total) = ([0.0; 12], 0.0);
            for (sweep, seen) in sweeps.iter().zip(seen) {
                let weight = patch.normal.dot(sweep.way);
                let (weight, arriving) = (if weight > 0.0 { weight } else { 0.0 }, &light[seen[ray] as usize]);
                sum = std::array::from_fn(|lane| arriving[lane].mul_add(weight, sum[lane]));
                total += weight;
            }
            let albedo = patch.albedo / total.max(1e-9);
            (0..12).for_each(|lane| leaving[lane] += sum[lane] * albedo[lane % 3]);
        }
    }
}
