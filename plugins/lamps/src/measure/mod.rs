//! Measures the light on every square metre of street, fills the dark, and sums up what is left.

pub mod block;
pub mod fittings;
pub mod ground;
pub mod heat;
pub mod problems;
pub mod regions;
pub mod settings;
pub mod shine;
pub mod sources;
mod totals;

use std::collections::BTreeSet;

use glam::Vec3Swizzles;
use limelight_api::{Emitters, World};
use limelight_derive::overrides::Corrected;
use limelight_derive::{Grid, Keyed, Pass, Stage, TileMap, TileStage, by_tile, differing};
use limelight_document::Document;
use limelight_geometry::{Bounds, Polygon};
use limelight_trace::{Emitter, Scenery};
use limelight_world::city::{City, District, Site};
use serde::Serialize;

pub use settings::Lighting;
pub use totals::Totals;

use crate::fill::{self, Filling};
use crate::stages::Rulebook;
use crate::styles::Styles;
use crate::{Lamp, Source};
use block::{Block, Lit};
use fittings::{Fitting, Fittings};
use ground::{BLOCKS, Ground};
use settings::Minima;
use shine::Shining;

/// Each square metre that is measured is kept in memory, at some 25 bytes.
const MOST_PAVED_KM2: f64 = 50.0;
/// After a change to a wider dark area, every block is looked at rather than those under it listed.
const WIDEST_LISTED_M: f64 = 2000.0;

const PAVED: Stage<Keyed<District>, f64> =
    Stage { name: "Sizing the streets", version: 1, compute: ground::paved_km2 };

/// The city, and the outlines that are dark on purpose.
type Paving = (Keyed<City>, Vec<Keyed<Polygon>>);

const GROUND: TileStage<Paving, (Site, Vec<Keyed<Polygon>>), Ground> = TileStage {
    name: "Finding the streets",
    version: 1,
    tiles: |(city, _)| {
        let tiles = city.tiles.iter().map(|&tile| city.grid.corners(tile).into());
        shine::blocks_near(tiles, ground::MARGIN_M).collect::<BTreeSet<_>>().into_iter().collect()
    },
    gather: |(city, dark), block| {
        let site = city.site_in(BLOCKS, block, ground::MARGIN_M);
        let dark = dark.iter().filter(|own| own.bounds().touches(site.bounds())).cloned().collect();
        (site, dark)
    },
    compute: ground::survey,
    touched: |old, new| {
        let changed =
            old.1.iter().chain(&new.1).filter(|own| !old.1.contains(own) || !new.1.contains(own));
        let paved = new.0.bounds.grown(2.0 * ground::MARGIN_M);
        let clipped = changed.map(|own| Bounds {
            min: own.bounds().min.max(paved.min),
            max: own.bounds().max.min(paved.max),
        });
        let is_small = clipped.clone().all(|own| own.size().max_element() < WIDEST_LISTED_M);
        (old.0 == new.0 && is_small).then(|| shine::blocks_near(clipped, 0.0).collect())
    },
};

type Fitted = (TileMap<Vec<Lamp>>, Keyed<Fittings>);
type FittedTile = (Keyed<Vec<Lamp>>, Vec<Fitting>);

/// The light of every lamp that is not the fill's.
const EMITTERS: TileStage<Fitted, FittedTile, Vec<Emitter>> = TileStage {
    name: "Lighting lamps",
    version: 1,
    tiles: |(lamps, _)| lamps.keys().copied().collect(),
    gather: |(lamps, fittings), tile| {
        (lamps[&tile].clone(), lamps[&tile].iter().map(|lamp| fittings.of(lamp)).collect())
    },
    compute: |(lamps, fittings)| {
        let own = lamps.iter().zip(fittings).filter(|(lamp, _)| lamp.source != Source::Fill);
        own.flat_map(|(lamp, fitting)| fitting.emitters(lamp)).collect()
    },
    touched: |old, new| (old.1 == new.1).then(|| differing(&old.0, &new.0)),
};

#[derive(Clone, Serialize)]
struct Summing {
    before: fill::Before,
    added_lux: TileMap<Vec<f32>>,
    grid: Grid,
    /// One for each phase, or none if the fill is off.
    fillings: Vec<TileMap<Filling>>,
}

const SUM: TileStage<Summing, (Lit, Grid, Option<Keyed<Filling>>), Block> = TileStage {
    name: "Summing the light",
    version: 1,
    tiles: |source| source.before.lux.keys().copied().collect(),
    gather: |source, block| {
        let lit =
            Lit { added_lux: source.added_lux.get(&block).cloned(), ..source.before.lit(block) };
        let filling = source.fillings.get(fill::phase(block));
        (lit, source.grid, filling.map(|own| own.get(&block).cloned().unwrap_or_default()))
    },
    compute: block::sum,
    touched: |old, new| {
        let mut blocks = old.before.differing(&new.before)?;
        blocks.extend(differing(&old.added_lux, &new.added_lux));
        blocks.extend(
            old.fillings.iter().zip(&new.fillings).flat_map(|(old, new)| differing(old, new)),
        );
        ((old.grid, old.fillings.len()) == (new.grid, new.fillings.len())).then_some(blocks)
    },
};

const TOTALS: Stage<TileMap<Block>, Totals> =
    Stage { name: "Listing dark ground", version: 1, compute: Totals::new };

/// Adds the fill's lamps to the `Corrected<Lamp>` channel.
pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let channels = world.channels.clone();
    let (Some(lamps), Some(styles), Some(book)) = (
        channels.get::<Corrected<Lamp>>(),
        channels.get::<Keyed<Styles>>(),
        channels.get::<Keyed<Rulebook>>(),
    ) else {
        return;
    };
    let (grid, settings) = (pass.grid, document.settings::<Lighting>());
    let fittings = Keyed::new(Fittings::new(document, styles));
    world.channels.publish(sources::OtherLights(
        channels.all().map(|Emitters(tiles)| tiles.clone()).collect(),
    ));
    world
        .channels
        .publish(Emitters(pass.run_tiles(&EMITTERS, &(lamps.tiles.clone(), fittings.clone()))));
    let city =
        channels.get::<Keyed<City>>().filter(|city| settings.measure && !city.tiles.is_empty());
    let paved_km2 = city.map_or(0.0, |city| *pass.run(&PAVED, &city.whole));
    if paved_km2 > MOST_PAVED_KM2 {
        world.problems.push(problems::too_much_street(paved_km2, MOST_PAVED_KM2));
    }
    let Some(city) = city.filter(|_| paved_km2 <= MOST_PAVED_KM2) else {
        let kept = fill::kept(lamps).flat_map(|lamp| fittings.emitters(lamp)).collect();
        world.channels.publish(Emitters(in_tiles(grid, kept)));
        return problems::list(document, world);
    };

    pass.grid = BLOCKS;
    let scenery = channels.get::<Keyed<Scenery>>().cloned().unwrap_or_default();
    let ground = pass.run_tiles(&GROUND, &(city.clone(), book.zones.dark().cloned().collect()));
    let emitters = world.channels.all().map(|Emitters(tiles)| tiles.clone()).collect();
    let shining = Shining { grid, ground: ground.clone(), emitters, scenery: scenery.clone() };
    let lux = pass.run_tiles(&shine::stage("Measuring the light"), &shining);
    let before = fill::Before { ground, lux, minima: Minima::new(document) };

    let town = fill::Town::new(city, book, &fittings, lamps, scenery, settings.smallest_fill);
    let fillings = if settings.fill { fill::run(pass, &before, town) } else { Vec::new() };
    let (added, emitters) = fill::outcome(pass, grid, &fillings, lamps, &fittings);
    let shining = Shining { emitters: vec![emitters.clone()], ..shining };
    let added_lux = pass.run_tiles(&shine::stage("Measuring the fill"), &shining);
    let blocks = pass.run_tiles(&SUM, &Summing { before, added_lux, grid, fillings });
    let totals = pass.run(&TOTALS, &blocks);
    pass.grid = grid;

    world.channels = world.channels.without::<Corrected<Lamp>>();
    world.channels.publish(lamps.joined(pass, "Adding fill lamps", added));
    world.channels.publish(Emitters(emitters));
    if !totals.blocks.is_empty() {
        world.channels.publish(totals);
    }
    problems::list(document, world);
}

pub fn in_tiles(grid: Grid, mut emitters: Vec<Emitter>) -> TileMap<Vec<Emitter>> {
    shine::in_order(&mut emitters);
    by_tile(emitters.into_iter().map(|own| (grid.tile_at(own.light.position.xz().as_dvec2()), own)))
}
