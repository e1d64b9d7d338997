//! The ground step: loads each survey, chooses the terrain's lattice and makes its patches.

use std::collections::BTreeMap;

use glam::DVec2;
use limelight_api::World;
use limelight_derive::{Keyed, Load, Pass, Tile, TileStage, unshared};
use limelight_document::sections::SourceFile;
use limelight_document::{Document, Id};
use limelight_geometry::{Bounds, Polygon};
use limelight_survey::{About, Ground, Heights, Kind, Repair};
use limelight_world::course::{Course, Outline, Surface};
use limelight_world::terrain::{Natural, Patch, Terrain};
use serde::Serialize;

use crate::model::{Gridding, surveys};
use crate::patch::{self, Input, Layer};
use crate::placement::Placement;
use crate::problems;

/// A coarse survey's cells are split until they are about this small, so that bunkers and ponds
/// keep their shapes, while the terrain has no more samples than the second.
const WANTED_CELL_M: f64 = 1.05;
const MOST_SPLIT_SAMPLES: f64 = 6e6;
const MOST_SAMPLES: f64 = 70e6;
/// A survey that is this many of its cells farther off than the nearest has no say in a patch.
const BLEND_CELLS: f64 = 48.0;

/// The channel of each survey that reads, with its corners in the world if it has a place there.
pub struct Surveys(pub BTreeMap<Id, (About, Option<[DVec2; 4]>)>);

const LOAD: Load<SourceFile, Ground, ()> = Load {
    name: "Filling surveys",
    version: 1,
    compute: |file| Heights::decode(file.bytes()).map(Ground::new).ok_or(()),
    crashed: drop,
    bytes: |ground| 11 * ground.about().lattice.count(),
    codec: None,
};

#[derive(Clone, PartialEq, Serialize)]
struct Site {
    layers: Vec<Keyed<Layer>>,
    bounds: Bounds,
    cell_m: f64,
    /// Rise over run. None if nothing is repaired.
    steep: Option<f64>,
    /// How far a break line matters.
    reach_m: f64,
}

type Source = (Site, Vec<(Keyed<Outline>, Bounds)>);

fn tiles(site: &Site, bounds: Bounds) -> impl Iterator<Item = Tile> + use<> {
    Terrain::grid_for(site.cell_m).tiles_in(bounds.min, bounds.max)
}

fn gather((site, outlines): &Source, tile: Tile) -> Input {
    let area = Bounds::from(Terrain::grid_for(site.cell_m).corners(tile));
    let distance = |layer: &Layer| {
        area.center().distance(area.center().clamp(layer.bounds.min, layer.bounds.max))
    };
    let nearest = site.layers.iter().map(|own| distance(own)).fold(f64::INFINITY, f64::min);
    let has_say = |own: &&Keyed<Layer>| {
        distance(own) <= nearest + area.size().length() + BLEND_CELLS * own.placement.cell_m.x
    };
    let reach = area.grown(site.reach_m);
    let near = outlines.iter().filter(|own| own.1.touches(reach));
    let edges = near.flat_map(|own| &own.0.polygons).flat_map(Polygon::edges);
    Input {
        tile,
        cell_m: site.cell_m,
        layers: site.layers.iter().filter(has_say).cloned().collect(),
        steep: site.steep,
        breaks: edges.filter(|own| own.bounds().touches(reach)).map(|own| [own.0, own.1]).collect(),
    }
}

const PATCHES: TileStage<Source, Input, Patch> = TileStage {
    name: "Joining surveys",
    version: 1,
    // An edge that lies on a patch's own needs no patch beyond it.
    tiles: |(site, _)| {
        let Bounds { min, max } = site.bounds;
        tiles(site, Bounds { min, max: (max - site.cell_m / 1000.0).max(min) }).collect()
    },
    gather,
    compute: patch::compute,
    touched: |old, new| {
        let changed = unshared([old, new].map(|own| own.1.iter().map(|own| &own.0)));
        let within = |bounds: Bounds| {
            let (bounds, site) = (
                bounds.grown(new.0.reach_m),
                new.0.bounds.grown(Terrain::grid_for(new.0.cell_m).tile_size_m),
            );
            tiles(&new.0, Bounds { min: bounds.min.max(site.min), max: bounds.max.min(site.max) })
        };
        (old.0 == new.0).then(|| changed.flat_map(|own| within(own.bounds())).collect())
    },
};

/// The finest survey's own, or that split or doubled, so that its nodes stay samples.
fn cell_m(layers: &[Keyed<Layer>], bounds: Bounds, chosen_m: f64) -> f64 {
    let samples = |cell_m: f64| (bounds.size() / cell_m + 64.0).element_product();
    let mut cell_m = chosen_m;
    if chosen_m <= 0.0 {
        cell_m = layers.iter().map(|own| own.placement.cell_m.x).fold(f64::INFINITY, f64::min);
        while cell_m > WANTED_CELL_M && samples(cell_m / 2.0) <= MOST_SPLIT_SAMPLES {
            cell_m /= 2.0;
        }
    }
    while samples(cell_m) > MOST_SAMPLES {
        cell_m *= 2.0;
    }
    cell_m
}

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let (mut listed, mut placed, mut files) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (id, kept) in surveys(document) {
        let Some((file, about)) = kept else {
            world.problems.push(problems::damaged(&id));
            continue;
        };
        let placement = Placement::new(document, &id, &about);
        world.problems.extend(problems::of_survey(document, &id, &about, &placement));
        let corners = placement.corners().filter(|_| problems::astray(&placement).is_none());
        if let Some(corners) = corners {
            placed.push((id.clone(), placement, Bounds::of(corners)));
            files.push(file.clone());
        }
        listed.insert(id, (about, corners));
    }
    world.channels.publish(Surveys(listed));
    let (mut layers, mut is_loading) = (Vec::new(), false);
    for (loaded, (id, placement, bounds)) in pass.load(&LOAD, files).into_iter().zip(placed) {
        match loaded {
            Some(Ok(ground)) => layers.push(Keyed::new(Layer { ground, placement, bounds })),
            Some(Err(())) => world.problems.push(problems::damaged(&id)),
            None => is_loading = true,
        }
    }
    // While a survey loads, the ground stays as it was.
    let site = (!is_loading).then(|| site(layers, &document.settings()));
    let Some(site) = pass.or_last_good("natural ground", site).flatten() else { return };

    let course = world.channels.get::<Keyed<Course>>().cloned().unwrap_or_default();
    let covered: Vec<_> = site.layers.iter().map(|own| own.bounds).collect();
    world.problems.extend(problems::overlap(document, &course, &covered));
    let breaks = course.outlines.iter().filter(|own| {
        site.reach_m > 0.0 && matches!(own.surface, Surface::Bunker | Surface::Water)
    });
    let breaks = breaks.map(|own| (own.clone(), own.bounds())).collect();
    let (cell_m, bounds) = (site.cell_m, site.bounds);
    let patches = pass.run_tiles_on(Terrain::grid_for(cell_m), &PATCHES, &(site, breaks));
    world.channels.publish(Natural(Keyed::new(Terrain::new(cell_m, bounds, patches))));
}

fn site(layers: Vec<Keyed<Layer>>, gridding: &Gridding) -> Option<Site> {
    let bounds = layers.iter().map(|own| own.bounds).reduce(Bounds::union)?;
    let cell_m = cell_m(&layers, bounds, gridding.cell);
    let [min, max] = [bounds.min, bounds.max].map(|own| (own / cell_m).round() * cell_m);
    // A survey of a single row still has an area.
    let bounds = Bounds { min, max: max.max(min + cell_m) };
    let scans = layers.iter().filter(|own| own.ground.about().kind == Kind::Scan);
    let coarsest_m = scans.map(|own| own.placement.cell_m.max_element()).fold(0.0, f64::max);
    Some(Site {
        reach_m: if gridding.repair && gridding.break_lines {
            coarsest_m * Repair::MARGIN
        } else {
            0.0
        },
        steep: gridding.repair.then(|| gridding.steep_from.to_radians().tan()),
        layers,
        bounds,
        cell_m,
    })
}
