//! Squares of the terrain's lattice, each drawn with as many triangles and texels as any other.

use glam::{DVec2, IVec2, Vec3Swizzles, ivec2};
use limelight_derive::Grid;
use limelight_geometry::{Bounds, Raster, lift};
use limelight_world::{Aabb, Camera};
use serde::Serialize;

use super::land::Land;

/// A node is split while the picture's height spans fewer than this many of it.
const NODES_IN_HEIGHT: f32 = 1.9;
/// The same for what is out of view, which only shadows and reflections need.
const NODES_OUT_OF_VIEW: f32 = 0.4;
/// A painter does not know the picture's shape, so it allows for this width over height.
const WIDEST_ASPECT: f32 = 2.6;
const SMALLEST_M: f64 = 12.0;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Node {
    /// Its north-west sample.
    pub first: IVec2,
    /// Along a side: a power of two.
    pub cells: i32,
    pub cell_m: f64,
}

impl Node {
    pub fn size_m(self) -> f64 {
        f64::from(self.cells) * self.cell_m
    }

    pub fn bounds(self) -> Bounds {
        [self.first, self.first + self.cells].map(|own| own.as_dvec2() * self.cell_m).into()
    }

    /// The first and last of its centres are on the node's edges, so that neighbours agree there.
    pub fn raster(self, size: usize) -> Raster {
        Raster { bounds: self.bounds().grown(self.size_m() / (size - 1) as f64 / 2.0), size }
    }

    fn children(self) -> [Self; 4] {
        let cells = self.cells / 2;
        [0, 1, 2, 3].map(|own| Self {
            first: self.first + ivec2(own % 2, own / 2) * cells,
            cells,
            ..self
        })
    }
}

/// Nodes of one size, with about `across` of them along the longer side of some bounds.
pub fn level(cell_m: f64, bounds: Bounds, across: f64) -> Vec<Node> {
    let cells = (bounds.size().max_element() / across / cell_m).log2().ceil().clamp(0.0, 28.0);
    let cells = 1 << cells as u32;
    let tiles = Grid { tile_size_m: f64::from(cells) * cell_m }.tiles_in(bounds.min, bounds.max);
    tiles.map(|tile| Node { first: ivec2(tile.x, tile.z) * cells, cells, cell_m }).collect()
}

/// They cover the land once, and are finer the larger they are in the picture.
pub fn seen(land: &Land, camera: &Camera) -> Vec<Node> {
    let (mut open, mut leaves) = (level(land.terrain.cell_m, land.reach(), 2.0), Vec::new());
    while let Some(node) = open.pop() {
        if node.cells > 1 && node.size_m() >= 2.0 * SMALLEST_M && is_coarse(node, land, camera) {
            open.extend(
                node.children().into_iter().filter(|own| own.bounds().touches(land.reach())),
            );
        } else {
            leaves.push(node);
        }
    }
    leaves
}

fn is_coarse(node: Node, land: &Land, camera: &Camera) -> bool {
    let (bounds, size_m) = (node.bounds(), node.size_m() as f32);
    let on_ground = |point: DVec2| lift(point, land.terrain.height(point)).as_vec3();
    let [right, up, forward] = camera.axes();
    let nearest = on_ground(camera.origin().xz().as_dvec2().clamp(bounds.min, bounds.max));
    let half_height_m = camera.half_height_near(Aabb::of([nearest]));

    let center = on_ground(bounds.center());
    let (offset, radius_m) = (center - camera.origin(), 0.8 * size_m);
    let reach_m = camera.half_height_at(center + forward * radius_m);
    let is_in_view = offset.dot(forward) > -radius_m
        && offset.dot(up).abs() < reach_m + radius_m
        && offset.dot(right).abs() < reach_m * WIDEST_ASPECT + radius_m;
    let is_wanted = is_in_view && bounds.touches(land.bounds);
    2.0 * half_height_m < size_m * if is_wanted { NODES_IN_HEIGHT } else { NODES_OUT_OF_VIEW }
}

#[test]
fn a_close_plan_view_is_fine_only_where_it_looks() {
    let bounds = Bounds::around(DVec2::ZERO, 2000.0);
    let terrain = limelight_world::terrain::Terrain::new(1.0, bounds, Default::default());
    let terrain = limelight_derive::Keyed::new(terrain);
    let above = Camera::looking(glam::vec3(0.0, 20.0, 20.0), glam::Vec3::ZERO);
    let nodes = seen(&Land::new(&terrain, bounds), &Camera { plan: true, ..above });
    assert!(nodes.iter().any(|own| own.cells == 16 && own.bounds().contains(DVec2::ZERO)));
    // At the size of those round the view, the whole would take 6,400.
    assert!(nodes.len() < 300, "{}", nodes.len());
}
