//! What each patch gives off before any bounce: its glow, and the sun, lamps and lights on it.

use std::f32::consts::PI;

use glam::Vec3;
use limelight_derive::Keyed;
use limelight_world::{Beam, Distribution, Light};
use rayon::prelude::*;
use serde::Serialize;

use super::Colors;
use super::patches::Patch;
use crate::rays::{Bundle, MISS, RAYS, Soup};

/// Less than this from a lamp is not worth a shadow ray. The night sky gives ten times as much.
const FAINTEST_LUX: f32 = 0.02;

/// A light, and which presets it is on in.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Source {
    /// A luminaire's index among distributions is zero.
    pub light: Light,
    pub distribution: Option<Keyed<Distribution>>,
    pub presets: [bool; 4],
}

/// Luminances. `nights` are each preset's share of the glow of windows.
pub fn direct(patches: &[Patch], soup: &Soup, sources: &[Source], nights: [f32; 4]) -> Vec<Colors> {
    let light = |patches: &[Patch]| {
        let bundle = Bundle::new(patches.iter().map(|patch| patch.point));
        let mut lux = [[Vec3::ZERO; 4]; RAYS];
        for source in sources {
            let shares = if source.light.beam == Beam::Directional {
                distant(patches, soup, &source.light)
            } else if bundle.bounds().distance(source.light.position) < source.light.range_m {
                std::array::from_fn(|ray| {
                    patches.get(ray).map_or(0.0, |own| near(own, soup, source))
                })
            } else {
                continue;
            };
            for preset in (0..4).filter(|&preset| source.presets[preset]) {
                lux.iter_mut()
                    .zip(shares)
                    .for_each(|(lux, share)| lux[preset] += source.light.candela * share);
            }
        }
        let leaving = |(patch, lux): (&Patch, [Vec3; 4])| {
            bytemuck::cast([0, 1, 2, 3].map(|preset| {
                patch.albedo * lux[preset] / PI + patch.glow[0] + patch.glow[1] * nights[preset]
            }))
        };
        patches.iter().zip(lux).map(leaving).collect::<Vec<Colors>>()
    };
    patches.par_chunks(RAYS).flat_map_iter(light).collect()
}

/// The share of its illuminance that each patch gets.
fn distant(patches: &[Patch], soup: &Soup, light: &Light) -> [f32; RAYS] {
    let (way, mut shares) = (-light.direction, [0.0; RAYS]);
    if patches.iter().any(|patch| patch.normal.dot(way) > 0.0) {
        for tap in 0..4 {
            let bundle = Bundle::new(patches.iter().map(|patch| patch.taps[tap]));
            let hits =
                soup.sweep(&bundle, way, if light.casts_shadow { Soup::ENDLESS_M } else { 0.0 });
            for (ray, patch) in
                patches.iter().enumerate().filter(|(ray, _)| hits.sides[*ray] == MISS)
            {
                shares[ray] += patch.normal.dot(way).max(0.0) / 4.0;
            }
        }
    }
    shares
}

/// Lux for each candela of its peak. It fades out by its range, as it does in the viewport.
fn near(patch: &Patch, soup: &Soup, Source { light, distribution, .. }: &Source) -> f32 {
    let peak = light.peak_candela();
    let at = |point: Vec3, softness_m2: f32| {
        let (way, distance_m) = (light.position - point).normalize_and_length();
        let window = 1.0 - (distance_m / light.range_m).powi(4);
        let falloff = patch.normal.dot(way).max(0.0) * window / (distance_m.powi(2) + softness_m2);
        if falloff * peak < FAINTEST_LUX.min(peak * 1e-4) || falloff.is_nan() {
            return 0.0;
        }
        let lux = light.candela_toward(-way, distribution.as_slice()) * falloff;
        let clear_m = distance_m - light.radius_m;
        let is_dark = lux <= FAINTEST_LUX.min(peak * 1e-4)
            || light.casts_shadow && clear_m > 0.0 && soup.blocks(point, way, clear_m);
        if is_dark { 0.0 } else { lux / peak }
    };
    // Close to the light, its middle would stand for far more than the whole patch gets.
    let spread_m2 = patch.taps[0].distance_squared(patch.point);
    if patch.point.distance_squared(light.position) > 64.0 * spread_m2 {
        at(patch.point, 0.0)
    } else {
        patch.taps.iter().map(|&tap| at(tap, spread_m2 / 4.0)).sum::<f32>() / 4.0
    }
}
