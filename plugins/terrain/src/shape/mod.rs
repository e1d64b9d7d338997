//! Digs the course into the natural ground, patch by patch.

mod hollows;
pub mod items;
mod matching;
pub mod model;
mod pond;
mod profile;
mod resample;
mod walls;

use limelight_api::{Extent, Problem, Registry, Severity, Workspace, World};
use limelight_derive::{Keyed, Pass, Stage, TileMap, TileStage, differing};
use limelight_document::{Document, Record};
use limelight_geometry::{Bounds, Raster};
use limelight_world::Aabb;
use limelight_world::course::Course;
use limelight_world::terrain::{Natural, Patch, Ponds, Terrain};
use serde::Serialize;

pub use hollows::Hollows;

use crate::frame;
use crate::model::TerrainSettings;

/// A course needs heights about this close for its edges to be crisp.
const COURSE_CELL_M: f64 = 0.6;
/// With no cell set, and with one: the most samples that a finished ground has.
const MOST_SAMPLES: [f64; 2] = [20e6, 300e6];
/// Ground round a course, where there is no survey.
const MARGIN_M: f64 = 40.0;

pub fn register(registry: &mut Registry) {
    registry.section::<model::WaterOverride>();
    registry.section::<model::BunkerOverride>();
    registry.collections.extend([items::WATER, items::BUNKERS]);
    registry.ground_steps.push(derive);
}

/// Smooth from zero to one, and held beyond.
pub fn ease(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

#[derive(Clone, Serialize)]
struct Works {
    natural: Keyed<Terrain>,
    hollows: Keyed<Hollows>,
    cell_m: f64,
    bounds: Bounds,
}

const DIG: TileStage<Works, (Raster, Terrain, Hollows), Patch> = TileStage {
    name: "Shaping the terrain",
    version: 1,
    tiles: |works| {
        Terrain::grid_for(works.cell_m).tiles_in(works.bounds.min, works.bounds.max).collect()
    },
    gather: |works, patch| {
        let raster = Terrain::samples_of(works.cell_m, patch);
        (raster, works.natural.within(raster.bounds), works.hollows.within(raster.bounds))
    },
    compute: |(raster, natural, hollows)| {
        let mut heights = resample::resampled(natural, *raster);
        hollows.ponds.iter().for_each(|pond| pond.shape_bank(*raster, &mut heights));
        hollows.dig_bunkers(*raster, &mut heights);
        hollows.ponds.iter().for_each(|pond| pond.dig_bed(*raster, &mut heights));
        Patch::new(heights.into_iter().map(|height| height as f32).collect())
    },
    touched: |old, new| {
        let (natural, grid) = (&new.natural, Terrain::grid_for(new.cell_m));
        let lattice = |own: &Works| {
            let ends = [own.bounds.min, own.bounds.max].map(|corner| grid.tile_at(corner));
            (own.cell_m, ends, own.natural.cell_m, own.natural.bounds, own.natural.patches.len())
        };
        // A patch at the survey's edge also gives the heights of all that lies beyond it.
        let resurveyed =
            differing(&old.natural.patches, &natural.patches).into_iter().map(|patch| {
                let own = Bounds::from(natural.grid().corners(patch)).grown(3.0 * natural.cell_m);
                let min =
                    glam::DVec2::select(own.min.cmple(natural.bounds.min), new.bounds.min, own.min);
                Bounds {
                    min,
                    max: glam::DVec2::select(
                        own.max.cmpge(natural.bounds.max),
                        new.bounds.max,
                        own.max,
                    ),
                }
            });
        let changed = old
            .hollows
            .changes(&new.hollows)
            .into_iter()
            .chain(resurveyed)
            .map(|own| own.grown(new.cell_m));
        let patches = changed.flat_map(|own| {
            grid.tiles_in(own.min.max(new.bounds.min), own.max.min(new.bounds.max))
        });
        (lattice(old) == lattice(new)).then(|| patches.collect())
    },
};

const JOIN: Stage<(f64, Bounds, TileMap<Patch>), Terrain> = Stage {
    name: "Joining the terrain",
    version: 1,
    compute: |(cell_m, bounds, patches)| Terrain::new(*cell_m, *bounds, patches.clone()),
};

fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let course = world.channels.get::<Keyed<Course>>().cloned().unwrap_or_default();
    let natural = world.channels.get::<Natural>().map(|own| own.0.clone()).unwrap_or_default();
    let hollows = Keyed::new(Hollows::new(document, &course, &natural, &mut world.problems));
    let bounds = extent(&course, &natural);
    if bounds.is_empty() {
        return;
    }
    let cell_m = cell_m(document, &course, &natural, bounds, &mut world.problems);
    let terrain = if course.outlines.is_empty() && cell_m == natural.cell_m {
        natural
    } else {
        let works = Works { natural, hollows: hollows.clone(), cell_m, bounds };
        let patches = pass.run_tiles_on(Terrain::grid_for(cell_m), &DIG, &works);
        pass.run(&JOIN, &(cell_m, bounds, patches))
    };
    let played = Some(course.bounds()).filter(|own| !own.is_empty());
    let shown = played.map(|own| {
        Aabb::of(own.corners().map(|at| limelight_geometry::lift(at, terrain.height(at)).as_vec3()))
    });
    world.channels.publish(Extent(shown.unwrap_or(terrain.aabb()), Workspace::Course));
    world.channels.publish(Ponds(
        hollows.ponds.iter().map(|pond| (pond.outline.clone(), pond.level_m)).collect(),
    ));
    let frame = frame::over(document, bounds);
    world.problems.extend(frame::stray(frame, bounds));
    world.channels.publish(frame);
    world.channels.publish(hollows);
    world.channels.publish(terrain);
}

/// The survey and the course. A course that misses its survey is left out, as both could span a continent.
fn extent(course: &Course, natural: &Terrain) -> Bounds {
    let all = course.outlines.iter().map(|own| own.bounds()).fold(Bounds::default(), Bounds::union);
    let played = if course.bounds().is_empty() { all } else { course.bounds() };
    // On whole steps of the margin, so that nudging an outline at the edge seldom moves the frame.
    let stepped = |own: Bounds| Bounds {
        min: (own.min / MARGIN_M).floor() * MARGIN_M,
        max: (own.max / MARGIN_M).ceil() * MARGIN_M,
    };
    if natural.is_empty() {
        let near = played.grown(10.0 * MARGIN_M);
        stepped(Bounds { min: all.min.max(near.min), max: all.max.min(near.max) }.grown(MARGIN_M))
    } else if played.touches(natural.bounds) && natural.bounds.union(played) != natural.bounds {
        natural.bounds.union(stepped(played))
    } else {
        natural.bounds
    }
}

/// The survey's own, halved until a course's edges are crisp, so that its samples are kept as they are.
fn cell_m(
    document: &Document,
    course: &Course,
    natural: &Terrain,
    bounds: Bounds,
    problems: &mut Vec<Problem>,
) -> f64 {
    let wanted_m = document.settings::<TerrainSettings>().cell;
    let finest_m = |most: f64| {
        (bounds
            .size()
            .max(glam::DVec2::splat(bounds.size().max_element() / 100.0))
            .element_product()
            / most)
            .sqrt()
    };
    if wanted_m >= finest_m(MOST_SAMPLES[1]) {
        return wanted_m;
    } else if wanted_m > 0.0 {
        let message = format!(
            "A cell of {wanted_m} m is too fine for this much ground, and is ignored; the least is {:.2} m.",
            finest_m(MOST_SAMPLES[1]) + 0.005
        );
        problems
            .push(Problem::new(Severity::Warning, message).about(TerrainSettings::SECTION.into()));
    }
    let mut cell_m = natural.cell_m;
    if !course.outlines.is_empty() {
        while cell_m > COURSE_CELL_M && cell_m / 2.0 >= finest_m(MOST_SAMPLES[0]) {
            cell_m /= 2.0;
        }
        while cell_m < finest_m(MOST_SAMPLES[0]) && (natural.is_empty() || bounds != natural.bounds)
        {
            cell_m *= 2.0;
        }
    }
    cell_m
}
