//! Trees and flags, standing on the terrain, a tile at a time.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use glam::{Affine3A, DVec2, Quat, Vec3, dvec2, vec2, vec3};
use limelight_api::{Drawing, World};
use limelight_derive::{Grid, Keyed, Pass, Tile, TileStage, differing, unshared};
use limelight_document::Document;
use limelight_geometry::{Bounds, Polygon, Random, Raster, lift};
use limelight_world::course::{Course, Outline, PlainTrees, Surface};
use limelight_world::terrain::Terrain;
use limelight_world::{Batch, Finish, Instance, Mesh};
use serde::Serialize;

const TREE_SPACING_M: f64 = 11.0;
/// Woods are planted only this far beyond the course, and thinned to about this many trees.
const PLANTED_MARGIN_M: f64 = 250.0;
const MOST_TREES: f64 = 8000.0;
/// From any other surface.
const CLEARANCE_M: f64 = 3.0;
const TILES: Grid = Grid { tile_size_m: 128.0 };

static MESHES: LazyLock<[Keyed<Mesh>; 3]> = LazyLock::new(|| {
    let [broadleaf, conifer] = tree_meshes();
    [broadleaf, conifer, Keyed::new(flag())]
});

#[derive(Clone, Serialize)]
struct Planting {
    outlines: Vec<Keyed<Outline>>,
    terrain: Keyed<Terrain>,
    plan: Plan,
}

#[derive(Clone, PartialEq, Serialize)]
struct Plan {
    /// What is off the land is left out, as the ground is drawn falling away there.
    land: Bounds,
    spacing_m: f64,
    trees: Vec<DVec2>,
    flags: Vec<DVec2>,
}

const PLANT: TileStage<Planting, (Tile, Planting), Vec<Batch>> = TileStage {
    name: "Planting the course",
    version: 2,
    tiles: Planting::tiles,
    gather: |Planting { outlines, terrain, plan }, tile| {
        let area = Bounds::from(TILES.corners(tile));
        let near = outlines.iter().filter(|own| own.bounds().touches(area.grown(CLEARANCE_M)));
        let [trees, flags] = [&plan.trees, &plan.flags]
            .map(|all| all.iter().copied().filter(|&at| TILES.tile_at(at) == tile).collect());
        let (terrain, plan) = (Keyed::new(terrain.within(area)), Plan { trees, flags, ..*plan });
        (tile, Planting { outlines: near.cloned().collect(), terrain, plan })
    },
    compute: |(tile, planting)| planting.batches(*tile),
    touched: |old, new| {
        let reshaped = unshared([old, new].map(|own| own.outlines.iter()));
        let dug = differing(&old.terrain.patches, &new.terrain.patches).into_iter();
        let dug = dug.map(|patch| Bounds::from(new.terrain.grid().corners(patch)));
        let changed = reshaped.map(|own| own.bounds()).chain(dug);
        (old.plan == new.plan && old.terrain.cell_m == new.terrain.cell_m)
            .then(|| changed.flat_map(|own| new.tiles_in(own.grown(CLEARANCE_M))).collect())
    },
};

pub fn derive(_: &Document, pass: &mut Pass, world: &mut World) {
    let course = world.channels.get::<Keyed<Course>>().cloned().unwrap_or_default();
    let terrain = world.channels.get::<Keyed<Terrain>>().cloned().unwrap_or_default();
    let woods = course.outlines.iter().filter(|own| own.surface == Surface::Wood);
    let wooded_m2: f64 = woods.flat_map(|own| &own.polygons).map(Polygon::area).sum();
    // These go in steps, so that an edit seldom changes them.
    let spacing_m = TREE_SPACING_M.max((wooded_m2 / MOST_TREES).sqrt().round());
    let flags: Vec<_> =
        course.holes.iter().map(|hole| hole.line.at(hole.line.length()).0).collect();
    let near = course.bounds().union(Bounds::of(flags.iter().copied())).grown(PLANTED_MARGIN_M);
    let [min, max] =
        [near.min, near.max].map(|own| (own / TILES.tile_size_m).round() * TILES.tile_size_m);
    let ground = if terrain.is_empty() { near } else { terrain.bounds };
    let land = Bounds { min: min.max(ground.min), max: max.min(ground.max) };
    let plan = Plan { land, spacing_m, trees: course.trees.clone(), flags };
    let planting = Planting { outlines: course.outlines.clone(), terrain, plan };
    let tiles = pass.run_tiles_on(TILES, &PLANT, &planting);
    world.channels.publish(Drawing::Tiles(tiles));
    world.channels.publish(PlainTrees([0, 1].map(|kind| MESHES[kind].key())));
}

impl Planting {
    /// Only those where something may stand, since one stray outline makes the land vast.
    fn tiles(&self) -> Vec<Tile> {
        let woods = self.outlines.iter().filter(|own| own.surface == Surface::Wood);
        let points = self.plan.trees.iter().chain(&self.plan.flags);
        let areas = woods
            .map(|own| own.bounds().grown(CLEARANCE_M))
            .chain(points.map(|&point| Bounds::around(point, 0.0)));
        Vec::from_iter(areas.flat_map(|own| self.tiles_in(own)).collect::<BTreeSet<_>>())
    }

    fn tiles_in(&self, bounds: Bounds) -> impl Iterator<Item = Tile> + use<> {
        let land = self.plan.land;
        let shared =
            bounds.touches(land).then(|| (bounds.min.max(land.min), bounds.max.min(land.max)));
        shared
            .filter(|_| !land.is_empty())
            .into_iter()
            .flat_map(|(min, max)| TILES.tiles_in(min, max))
    }

    fn batches(&self, tile: Tile) -> Vec<Batch> {
        let foot = |point: DVec2| lift(point, self.terrain.height(point)).as_vec3();
        let flags =
            self.plan.flags.iter().map(|&at| Instance::at(Affine3A::from_translation(foot(at))));
        let mut kinds = [Vec::new(), Vec::new(), flags.collect()];
        let trees = self.plan.trees.iter().copied().chain(self.in_woods(tile));
        for point in trees.filter(|&point| self.plan.land.contains(point)) {
            let mut random = Random::named(&format!("{point:.1}"));
            let mut between = |low, high| random.between(low, high) as f32;
            let scale = vec3(1.0, between(0.85, 1.2), 1.0) * between(9.0, 16.0);
            let turn = Quat::from_rotation_y(between(0.0, 6.0));
            let mut tree =
                Instance::at(Affine3A::from_scale_rotation_translation(scale, turn, foot(point)));
            tree.tint = vec3(between(0.7, 1.5), between(0.8, 1.2), 1.0);
            kinds[usize::from(random.chance(0.3))].push(tree);
        }
        let kinds = MESHES.iter().zip(kinds).filter(|(_, own)| !own.is_empty());
        kinds.map(|(mesh, own)| Batch::new(mesh.clone(), own)).collect()
    }

    /// On a jittered grid.
    fn in_woods(&self, tile: Tile) -> Vec<DVec2> {
        let polygons = |is_wood: bool| {
            let own =
                self.outlines.iter().filter(move |own| (own.surface == Surface::Wood) == is_wood);
            own.flat_map(|own| &own.polygons)
        };
        // A wood may have thousands of edges, too many to ask about each tree.
        let raster = Raster { bounds: TILES.corners(tile).into(), size: 64 };
        let mut is_wooded = vec![false; raster.size.pow(2)];
        polygons(true).for_each(|wood| raster.fill(wood, |span| is_wooded[span].fill(true)));
        let cells = Grid { tile_size_m: self.plan.spacing_m };
        let spots = cells.tiles_in(raster.bounds.min, raster.bounds.max).map(|cell| {
            let mut random = Random::named(&cell.to_string());
            let jitter = dvec2(random.between(-0.45, 0.45), random.between(-0.45, 0.45));
            cells.center(cell) + jitter * self.plan.spacing_m
        });
        let is_planted = |&point: &DVec2| {
            let place = ((point - raster.bounds.min) / raster.cell())
                .as_usizevec2()
                .min(glam::USizeVec2::splat(raster.size - 1));
            let is_open = |own: &Polygon| {
                own.bounds().grown(CLEARANCE_M).contains(point) && own.is_within(point, CLEARANCE_M)
            };
            TILES.tile_at(point) == tile
                && is_wooded[place.y * raster.size + place.x]
                && !polygons(false).any(is_open)
        };
        spots.filter(is_planted).collect()
    }
}

fn flag() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.lathe(Vec3::ZERO, &[vec2(0.03, 0.0), vec2(0.03, 2.4)], 5, Finish::new([240, 240, 232]));
    mesh.cuboid(vec3(0.35, 2.15, 0.0), vec3(0.7, 0.45, 0.02), Finish::new([222, 48, 36]));
    mesh
}

/// A broadleaf and a conifer, each one metre tall.
fn tree_meshes() -> [Keyed<Mesh>; 2] {
    let mut trunk = Mesh::default();
    // It goes into the ground, so that it stands on a slope too.
    trunk.lathe(Vec3::ZERO, &[vec2(0.03, -0.06), vec2(0.02, 0.45)], 4, Finish::new([84, 66, 50]));
    let (mut broadleaf, mut conifer) = (trunk.clone(), trunk);
    for (center, radius) in [
        (vec3(0.0, 0.72, 0.0), 0.28),
        (vec3(0.17, 0.5, 0.08), 0.24),
        (vec3(-0.15, 0.53, -0.1), 0.25),
    ] {
        broadleaf.ellipsoid(center, vec2(radius * 1.1, radius), 8, Finish::new([78, 104, 56]));
    }
    for (base, radius) in [(0.15, 0.26), (0.38, 0.2), (0.6, 0.13)] {
        conifer.lathe(
            Vec3::Y * base,
            &[vec2(0.0, 0.05), vec2(radius, 0.0), vec2(radius, 0.0), vec2(0.0, 0.42)],
            7,
            Finish::new([56, 84, 60]),
        );
    }
    [broadleaf, conifer].map(Keyed::new)
}

#[test]
fn bare_land_has_no_tiles() {
    let wood = Outline {
        id: "wood".into(),
        surface: Surface::Wood,
        polygons: vec![Polygon::rectangle(Bounds::around(dvec2(128.0, 64.0), 20.0))],
        hole: None,
        play: None,
    };
    let (land, flags) = (Bounds::around(DVec2::ZERO, 1e5), vec![dvec2(-1.0, 1290.0)]);
    let plan = Plan { land, spacing_m: TREE_SPACING_M, trees: Vec::new(), flags };
    let planting = Planting { outlines: vec![Keyed::new(wood)], terrain: Keyed::default(), plan };
    assert_eq!(planting.tiles(), [(-1, 10), (0, 0), (1, 0)].map(|(x, z)| Tile { x, z }));
}
