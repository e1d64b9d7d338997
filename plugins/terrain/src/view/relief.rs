//! A node's shape: its mesh with the water on it, and a finer texture of heights and normals.

use glam::{IVec2, Vec3, Vec3Swizzles, ivec2, vec3};
use limelight_derive::{Key, Keyed};
use limelight_geometry::{Polygon, boolean, lift};
use limelight_world::terrain::Ponds;
use limelight_world::{Aabb, Finish, Layer, Mesh, Texels, Texture};

use super::land::Land;
use super::quadtree::Node;
use super::store::Store;

const MESH_CELLS: i32 = 32;
const MAP_CELLS: i32 = 64;
/// The shader reads a vertex's red as its brightness and its green as whether it is water.
const WATER_SRGB: [u8; 3] = [210, 255, 0];
const LAND_SRGB: [u8; 3] = [210, 0, 0];

pub struct Relief {
    pub mesh: Keyed<Mesh>,
    pub bounds: Aabb,
    /// The normal's x and z, the height over `base_m`, and 0 on the apron, which has no overlays.
    pub map: Keyed<Texture>,
    pub base_m: f32,
    /// As rise over run.
    pub steepest: f32,
}

/// Heights and normals at evenly spaced samples of a node, row by row.
pub struct Lattice {
    /// Along a side.
    cells: i32,
    points: Vec<(Vec3, Vec3)>,
}

impl Lattice {
    pub fn new(land: &Land, node: Node) -> Self {
        let cells = node.cells.min(MAP_CELLS);
        let step = node.cells / cells;
        let heights: Vec<f32> =
            places(cells + 3).map(|own| land.sample(node.first + (own - 1) * step)).collect();
        let at = |place: IVec2| heights[((place.y + 1) * (cells + 3) + place.x + 1) as usize];
        let point = |place: IVec2| {
            let fall = |way: IVec2| at(place - way) - at(place + way);
            let run_m = 2.0 * step as f32 * node.cell_m as f32;
            let ground = (node.first + place * step).as_dvec2() * node.cell_m;
            let normal = vec3(fall(IVec2::X), run_m, fall(IVec2::Y)).normalize();
            (lift(ground, at(place).into()).as_vec3(), normal)
        };
        Self { cells, points: places(cells + 1).map(point).collect() }
    }

    /// Its vertices come row by row, and their `uv` runs across the node.
    pub fn mesh(&self) -> Mesh {
        let cells = self.cells.min(MESH_CELLS);
        let vertex = |place: IVec2| {
            let own = place * (self.cells / cells);
            let (position, normal) = self.points[(own.y * (self.cells + 1) + own.x) as usize];
            limelight_world::Vertex::new(position, normal, place.as_vec2() / cells as f32)
        };
        let vertices: Vec<_> = places(cells + 1).map(vertex).collect();
        let quad = |place: IVec2| {
            let [a, b, c, d] = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X]
                .map(|corner| (place + corner).dot(ivec2(1, cells + 1)) as u32);
            let rise = |from: u32, to: u32| {
                (vertices[from as usize].position.y - vertices[to as usize].position.y).abs()
            };
            // The more level diagonal follows a bank rather than cutting teeth in it.
            if rise(a, c) <= rise(b, d) { [a, b, c, a, c, d] } else { [a, b, d, b, c, d] }
        };
        Mesh { indices: places(cells).flat_map(quad).collect(), vertices }
    }
}

fn places(side: i32) -> impl Iterator<Item = IVec2> {
    (0..side * side).map(move |index| ivec2(index % side, index / side))
}

pub fn relief(store: &Store, land: &Land, ponds: &Ponds, node: Node) -> Keyed<Relief> {
    let near = node.bounds().grown(node.size_m() / f64::from(node.cells.min(MAP_CELLS)));
    let ponds: Vec<_> = ponds.0.iter().filter(|(own, _)| own.bounds().touches(near)).collect();
    store.get("relief", (node, land.key_within(near), &ponds), |key: Key| {
        let lattice = Lattice::new(land, node);
        let mut mesh = lattice.mesh();
        hang_skirt(&mut mesh, node);
        // Streets and whatever else is laid on the ground show over it.
        let [dry, wet] = [LAND_SRGB, WATER_SRGB].map(|own| Finish::new(own).layer(Layer::GROUND));
        mesh.vertices.iter_mut().for_each(|own| *own = own.finished(dry));
        // Nodes' waters overlap a little, so that rounding leaves no gap.
        let window = [Polygon::rectangle(node.bounds().grown(node.size_m() / 2000.0))];
        for (outline, level_m) in &ponds {
            for part in boolean::intersection(&outline.polygons, &window) {
                mesh.level(&part, *level_m, true, wet);
            }
        }

        let base_m = lattice.points[lattice.points.len() / 2].0.y;
        let is_real = |at: &Vec3| f32::from(land.bounds.contains(at.xz().as_dvec2()));
        let texels = lattice
            .points
            .iter()
            .map(|(at, normal)| [normal.x, normal.z, at.y - base_m, is_real(at)]);
        let map = Texture {
            size: [lattice.cells as u32 + 1; 2],
            texels: Texels::Floats(texels.collect()),
        };
        let slope = |(_, normal): &(Vec3, Vec3)| normal.xz().length() / normal.y;
        let bytes = mesh.bytes() + 16 * lattice.points.len();
        let relief = Relief {
            bounds: mesh.bounds(),
            mesh: Keyed::known(key, mesh),
            map: Keyed::known(key, map),
            base_m,
            steepest: lattice.points.iter().map(slope).fold(0.0, f32::max),
        };
        (relief, bytes)
    })
}

/// A wall down from each edge, which fills the gap to a neighbour of another size (Ulrich, 2002).
fn hang_skirt(mesh: &mut Mesh, node: Node) {
    let drop_m = mesh.bounds().size().y + node.size_m() as f32 / 16.0;
    let cells = mesh.vertices.len().isqrt() as u32 - 1;
    let last = cells * (cells + 2);
    let rim: Vec<u32> = (0..cells)
        .chain((0..cells).map(|step| cells + step * (cells + 1)))
        .chain((0..cells).map(|step| last - step))
        .chain((0..cells).map(|step| last - cells - step * (cells + 1)))
        .collect();
    let first = mesh.vertices.len() as u32;
    for (step, &top) in rim.iter().enumerate() {
        let mut foot = mesh.vertices[top as usize];
        foot.position.y -= drop_m;
        mesh.vertices.push(foot);
        let next = (step + 1) % rim.len();
        let [foot, next_foot] = [step, next].map(|own| first + own as u32);
        mesh.indices.extend([top, rim[next], next_foot, top, next_foot, foot]);
    }
}
