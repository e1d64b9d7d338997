//! The lux on each cell, with a shadow ray to every light that reaches it.

use std::collections::BTreeSet;

use glam::Vec3Swizzles;
use limelight_derive::{Grid, Keyed, Tile, TileMap, TileStage, differing};
use limelight_geometry::Bounds;
use limelight_trace::{Emitter, LONGEST_REACH_M, Scenery};
use rayon::prelude::*;
use serde::Serialize;

use super::ground::{BLOCKS, Ground};

const CELLS_PER_JOB: usize = 256;

#[derive(Clone, Serialize)]
pub struct Shining {
    /// That of the emitters' tiles.
    pub grid: Grid,
    pub ground: TileMap<Ground>,
    pub emitters: Vec<TileMap<Vec<Emitter>>>,
    pub scenery: Keyed<Scenery>,
}

type Input = (Keyed<Ground>, Vec<Emitter>, Scenery);

/// Gives the lux of new lamps, in the order of a block's cells.
pub const fn stage(name: &'static str) -> TileStage<Shining, Input, Vec<f32>> {
    TileStage { name, version: 1, tiles: |source| paved(&source.ground), gather, compute, touched }
}

/// The blocks that have any ground.
fn paved(ground: &TileMap<Ground>) -> Vec<Tile> {
    ground.iter().filter(|(_, own)| !own.cells.is_empty()).map(|(&block, _)| block).collect()
}

/// The blocks within a margin of some ground.
pub fn blocks_near(
    places: impl IntoIterator<Item = Bounds>,
    margin_m: f64,
) -> impl Iterator<Item = Tile> {
    places.into_iter().flat_map(move |own| BLOCKS.tiles_in(own.min - margin_m, own.max + margin_m))
}

/// The part of the scenery that can stand between some ground and its lights.
pub fn scenery_between<'a>(
    scenery: &Scenery,
    ground: Bounds,
    emitters: impl Iterator<Item = &'a Emitter>,
) -> Scenery {
    scenery.within(ground.union(Bounds::of(emitters.map(|own| own.light.position.xz().as_dvec2()))))
}

/// The blocks whose shadows a change of scenery can move, unless that is most of them.
pub fn reshadowed(old: &Keyed<Scenery>, new: &Keyed<Scenery>) -> Option<BTreeSet<Tile>> {
    let changes = if old == new { Vec::new() } else { old.changes(new) };
    let is_small =
        changes.len() < 200 && changes.iter().all(|own| own.size().max_element() < 2000.0);
    is_small.then(|| blocks_near(changes, LONGEST_REACH_M.into()).collect())
}

fn gather(source: &Shining, block: Tile) -> Input {
    let bounds = Bounds::from(BLOCKS.corners(block));
    let reach = bounds.grown(LONGEST_REACH_M.into());
    let near = source.emitters.iter().flat_map(|map| {
        source.grid.tiles_in(reach.min, reach.max).filter_map(|tile| map.get(&tile))
    });
    let mut emitters: Vec<_> =
        near.flat_map(|own| own.iter()).filter(|own| own.reaches(bounds)).cloned().collect();
    in_order(&mut emitters);
    let scenery = match emitters[..] {
        [] => Scenery::default(),
        _ => scenery_between(&source.scenery, bounds, emitters.iter()),
    };
    (source.ground[&block].clone(), emitters, scenery)
}

/// So that sums round alike, whatever tiles the lights are in.
pub fn in_order(emitters: &mut [Emitter]) {
    emitters.sort_by_key(|own| own.light.position.to_array().map(f32::to_bits));
}

fn compute((ground, emitters, scenery): &Input) -> Vec<f32> {
    let points: Vec<_> = ground.cells.iter().map(|&cell| ground.point(cell)).collect();
    let mut lux = vec![0.0; points.len()];
    // An edit touches few blocks, so each is shared out too.
    lux.par_chunks_mut(CELLS_PER_JOB).zip(points.par_chunks(CELLS_PER_JOB)).for_each(
        |(lux, points)| {
            let bounds = Bounds::of(points.iter().map(|point| point.xz().as_dvec2()));
            for emitter in emitters.iter().filter(|emitter| emitter.reaches(bounds.grown(0.5))) {
                lux.iter_mut()
                    .zip(points)
                    .for_each(|(lux, &point)| *lux += emitter.shadowed_lux(point, scenery));
            }
        },
    );
    lux
}

fn touched(old: &Shining, new: &Shining) -> Option<BTreeSet<Tile>> {
    if (old.grid, old.emitters.len()) != (new.grid, new.emitters.len()) {
        return None;
    }
    let tiles = old.emitters.iter().zip(&new.emitters).flat_map(|(old, new)| differing(old, new));
    let mut blocks = reshadowed(&old.scenery, &new.scenery)?;
    blocks.extend(blocks_near(
        tiles.map(|tile| new.grid.corners(tile).into()),
        LONGEST_REACH_M.into(),
    ));
    blocks.extend(differing(&old.ground, &new.ground));
    Some(blocks)
}
