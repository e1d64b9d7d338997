use std::collections::BTreeMap;

use glam::{DVec2, IVec2, Vec3Swizzles, ivec2};
use limelight_bake::Column;
use limelight_bake::grid::SIDE;
use limelight_derive::{Grid, Tile, TileMap, by_tile};
use limelight_world::{Aabb, Batch};
use serde::Serialize;

/// By X and Z, in multiples of a volume's side.
pub type Census = BTreeMap<[i32; 2], Column>;

/// With whether it is loose: no building's, which `Levels` would give.
pub type Flagged = (Batch, bool);

/// The stacks of volumes whose middles are in a tile. Volumes lie on multiples of their own side,
/// whatever the tile size is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Columns {
    pub first: IVec2,
    pub last: IVec2,
}

impl Columns {
    pub fn of(grid: Grid, tile: Tile) -> Self {
        let [first, next] =
            grid.corners(tile).map(|own| (own / f64::from(SIDE) - 0.5).ceil().as_ivec2());
        Self { first, last: next - 1 }
    }

    pub fn size(self) -> IVec2 {
        self.last - self.first + 1
    }

    /// Row by row.
    pub fn iter(self) -> impl Iterator<Item = IVec2> {
        (self.first.y..=self.last.y)
            .flat_map(move |z| (self.first.x..=self.last.x).map(move |x| ivec2(x, z)))
    }

    pub fn index(self, column: IVec2) -> usize {
        (column - self.first).dot(ivec2(1, self.size().x)) as usize
    }

    /// Those that are also in another rectangle.
    pub fn within(self, first: IVec2, last: IVec2) -> Self {
        Self { first: self.first.max(first), last: self.last.min(last) }
    }

    /// At height zero.
    pub fn bounds(self) -> Aabb {
        Aabb::of([self.first, self.last + 1].map(|own| (own * SIDE).as_vec2().extend(0.0).xzy()))
    }
}

/// Each batch under every tile whose volumes it can touch, unless they cover more than `most` tiles.
pub fn sorted(grid: Grid, batches: Vec<Flagged>, most: usize) -> Option<TileMap<Vec<Flagged>>> {
    let span = |bounds: Aabb| {
        let middle = |corner: DVec2| ((corner / f64::from(SIDE)).floor() + 0.5) * f64::from(SIDE);
        let [min, max] =
            [bounds.min - 1.0, bounds.max + 1.0].map(|own| middle(own.xz().as_dvec2()));
        (((max - min) / grid.tile_size_m + 1.0).element_product(), min, max)
    };
    let mut pairs = Vec::new();
    for (batch, is_loose) in batches {
        // Instances that are far apart leave most of their bounds empty.
        let own =
            (batch.instances.len() > 1 && span(batch.bounds).0 > 16.0).then(|| batch.mesh.bounds());
        let boxes: Vec<Aabb> = own.map_or(vec![batch.bounds], |own| {
            batch.instances.iter().map(|instance| own.placed(instance.world_from_model())).collect()
        });
        let mut tiles = std::collections::BTreeSet::new();
        for (count, min, max) in boxes.into_iter().map(span).filter(|own| !own.0.is_nan()) {
            if count > most as f64 || tiles.len() > most {
                return None;
            }
            tiles.extend(grid.tiles_in(min, max));
        }
        pairs.extend(tiles.into_iter().map(|tile| (tile, (batch.clone(), is_loose))));
    }
    Some(by_tile(pairs)).filter(|tiles| tiles.len() <= most)
}
