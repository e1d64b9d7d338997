//! Gathers what one tile is baked against.

use std::collections::BTreeSet;

use glam::Vec3Swizzles;
use limelight_bake::{Block, Column};
use limelight_derive::Tile;
use limelight_world::{Aabb, Beam};

use super::{Columns, Plan};

/// Stand-ins are looked for this far away.
const FARTHEST_M: f64 = 2_000.0;
/// One that rises by less than this slope over the tile hides only the horizon's haze.
const LEAST_SLOPE: f32 = 0.06;

impl Plan {
    /// One for each set of the presets that share their ground, and so their visibility.
    pub fn blocks(&self, tile: Tile, mut presets: [bool; 4]) -> Vec<Block> {
        let near: Vec<Tile> = self.grid.around(tile, 1.0).collect();
        let bounds_of = |&tile: &Tile| Columns::of(self.grid, tile).bounds();
        let (own, detailed) =
            (bounds_of(&tile), near.iter().map(bounds_of).fold(Aabb::default(), Aabb::union));

        let mut seen = BTreeSet::new();
        let batches =
            near.iter().filter_map(|own| self.batches.get(own)).flat_map(|own| own.iter());
        let batches: Vec<_> = batches
            .filter_map(|(own, is_loose)| is_loose.then_some(own))
            .filter(|own| seen.insert((own.key(), own.material.as_ref().map(|own| own.key()))))
            .cloned()
            .collect();

        let lowest =
            self.kept(tile).map(|slot| slot.place).min_by_key(|place| place.y).unwrap_or_default();
        let floor_m = limelight_bake::grid::bounds_of(lowest).min.y;
        let far = self.grid.around(tile, FARTHEST_M).filter(|own| !near.contains(own));
        let columns =
            far.filter_map(|own| self.censuses.get(&own)).flat_map(|census| census.values());
        let matters = |other: Aabb| {
            let distance_m = own.distance(other.center().with_y(0.0));
            other.max.y - floor_m > LEAST_SLOPE * distance_m && f64::from(distance_m) < FARTHEST_M
        };
        let stand_ins: Vec<_> =
            columns.filter_map(Column::stand_in).filter(|other| matters(other.bounds)).collect();
        let buildings =
            self.levels.as_ref().map(|own| own.around(detailed, &matters)).unwrap_or_default();

        let sources = self.lighting.sources.iter().filter(|source| {
            let place = source.light.position.xz().extend(0.0).xzy();
            source.light.beam == Beam::Directional
                || detailed.distance(place) < source.light.range_m
        });
        let (sources, grounds): (Vec<_>, _) = (sources.cloned().collect(), self.lighting.grounds);
        let mut blocks = Vec::new();
        while let Some(first) = presets.iter().position(|&own| own) {
            let skies = std::array::from_fn(|preset| {
                let joins =
                    grounds[preset] == grounds[first] && std::mem::take(&mut presets[preset]);
                joins.then_some(self.lighting.skies[preset])
            });
            blocks.push(Block {
                tile: own,
                detailed,
                batches: batches.clone(),
                buildings: buildings.clone(),
                stand_ins: stand_ins.clone(),
                ground: grounds[first],
                skies,
                sources: sources.clone(),
                bounces: self.bounces,
            });
        }
        blocks
    }
}
