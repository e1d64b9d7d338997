//! Hashes all that is within reach of each stack of volumes, so that an edit marks only those stale.
//! Hashes are summed, so that no order matters.

use glam::{IVec2, Vec3Swizzles};
use limelight_bake::Column;
use limelight_bake::grid::{SIDE, volume_at};
use limelight_derive::{Grid, Keyed, TileMap, by_tile, key_of};
use limelight_world::Beam;
use serde::Serialize;

use super::subject::Lighting;
use super::{Census, Columns};

/// Raise it when the same scene bakes to different light.
const METHOD: u32 = 1;
/// Beyond its range, for the light that bounces on from there.
const LIGHT_MARGIN_M: f32 = 32.0;

/// Something in one column that matters some way round it.
#[derive(Clone, Copy, Serialize)]
pub struct Influence {
    column: IVec2,
    reach_m: f32,
    hashes: [u64; 4],
}

#[derive(Clone, Serialize)]
pub struct Lights {
    pub near: TileMap<Vec<Influence>>,
    /// The skies, the ground, the settings, and lights that reach far.
    pub everywhere: [u64; 4],
}

impl Lights {
    pub fn new(grid: Grid, lighting: &Lighting, bounces: u32, has_kit: bool) -> Self {
        let mut everywhere = std::array::from_fn(|preset| {
            let sky =
                limelight_world::Sky { exposure: 0.0, haze_per_m: 0.0, ..lighting.skies[preset] };
            // Without a sun, its place does nothing.
            let sun_deg = if sky.sun_lux == glam::Vec3::ZERO {
                [0.0; 2]
            } else {
                [sky.sun_direction_deg, sky.sun_elevation_deg]
            };
            let sky = limelight_world::Sky {
                sun_direction_deg: sun_deg[0],
                sun_elevation_deg: sun_deg[1],
                ..sky
            };
            key_of(&(METHOD, bounces, has_kit, sky, lighting.grounds[preset])) as u64
        });
        let near = lighting.sources.iter().filter_map(|source| {
            let (light, hash) =
                (&source.light, key_of(&(source.light, &source.distribution)) as u64);
            let (reach_m, hashes) = (
                light.range_m + LIGHT_MARGIN_M,
                source.presets.map(|is_on| hash * u64::from(is_on)),
            );
            if light.beam == Beam::Directional || reach_m > Column::REACHES_M[4] {
                add(&mut everywhere, hashes);
                return None;
            }
            let influence = Influence { column: volume_at(light.position).xz(), reach_m, hashes };
            Some((grid.tile_at(light.position.xz().as_dvec2()), influence))
        });
        Self { near: by_tile(near), everywhere }
    }
}

#[derive(Serialize)]
pub struct Input {
    pub columns: Columns,
    pub censuses: Vec<Keyed<Census>>,
    pub lights: Vec<Keyed<Vec<Influence>>>,
    pub everywhere: [u64; 4],
}

fn add(sums: &mut [u64; 4], hashes: [u64; 4]) {
    sums.iter_mut().zip(hashes).for_each(|(sum, hash)| *sum = sum.wrapping_add(hash));
}

/// For each of the columns, and each preset.
pub fn hashes(Input { columns, censuses, lights, everywhere }: &Input) -> Vec<[u64; 4]> {
    let mut sums = vec![*everywhere; columns.size().element_product() as usize];
    let faces = censuses.iter().flat_map(|census| census.iter()).flat_map(|(&column, own)| {
        let classes = own.hashes.into_iter().zip(Column::REACHES_M).filter(|(hash, _)| *hash != 0);
        classes.map(move |(hash, reach_m)| Influence {
            column: column.into(),
            reach_m,
            hashes: [hash; 4],
        })
    });
    for Influence { column, reach_m, hashes } in
        faces.chain(lights.iter().flat_map(|own| own.iter().copied()))
    {
        let reach = (reach_m / SIDE as f32).ceil() as i32;
        for own in columns.within(column - reach, column + reach).iter() {
            let gap = ((own - column).abs() - 1).max(IVec2::ZERO) * SIDE;
            if gap.as_vec2().length() < reach_m {
                add(&mut sums[columns.index(own)], hashes);
            }
        }
    }
    sums
}
