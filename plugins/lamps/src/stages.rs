use std::collections::BTreeMap;

use limelight_api::{World, placed};
use limelight_derive::{Grid, Keyed, Pass, Stage, Tile, TileMap, TileStage, overrides};
use limelight_document::{Document, Id, Record};
use limelight_world::city::{City, MAX_HALF_WIDTH_M};

use crate::model::{LampOverride, LampRule, LampSettings, rules_in_order};
use crate::place::{self, DRIFT_M, Placement, Proposal};
use crate::{Lamp, settle};

/// What a lamp keeps clear of lies within this of it: a junction's clearance, or half a road.
const OBSTACLE_REACH_M: f64 = 2.5 * MAX_HALF_WIDTH_M;

/// Each rule with the tiles that it is limited to, and the height of mapped lamps if they are kept.
type Rules = (Keyed<City>, Vec<(Placement, Vec<Tile>)>, Option<f64>);
/// With the margin that settling needs.
type Proposals = (Grid, TileMap<Vec<Proposal>>, f64);

const PROPOSE: TileStage<Rules, place::Input, Vec<Proposal>> = TileStage {
    name: "Placing lamps",
    version: 1,
    tiles: |(city, ..)| city.districts.keys().copied().collect(),
    gather: |(city, rules, mapped_height_m), tile| {
        let applying = rules.iter().filter(|(_, tiles)| tiles.is_empty() || tiles.contains(&tile));
        (
            city.site(tile, DRIFT_M + OBSTACLE_REACH_M),
            applying.map(|(rule, _)| rule.clone()).collect(),
            *mapped_height_m,
        )
    },
    compute: place::propose,
};

const SETTLE: TileStage<Proposals, settle::Input, Vec<Lamp>> = TileStage {
    name: "Spacing lamps",
    version: 1,
    tiles: |(_, proposals, _)| proposals.keys().copied().collect(),
    gather: |(grid, proposals, margin_m), tile| {
        (*grid, tile, grid.gather(proposals, tile, *margin_m))
    },
    compute: settle::settle,
};

/// The channel of how many lamps each rule placed, before any override. Mapped lamps have no rule.
#[derive(Default, serde::Serialize)]
pub struct Counts(pub BTreeMap<Option<Id>, usize>);

const COUNT: Stage<TileMap<Vec<Lamp>>, Counts> = Stage {
    name: "Counting lamps",
    version: 1,
    compute: |tiles| {
        let mut counts = Counts::default();
        tiles
            .values()
            .flat_map(|lamps| lamps.iter())
            .for_each(|lamp| *counts.0.entry(lamp.rule.clone()).or_default() += 1);
        counts
    },
};

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let city = world.channels.get::<Keyed<City>>().cloned().unwrap_or_default();
    let rules: Vec<_> = rules_in_order(document)
        .into_iter()
        .filter(|(_, rule)| rule.enabled)
        .map(placement)
        .collect();
    let margin_m = DRIFT_M
        + settle::reach_m(rules.iter().map(|(rule, _)| rule.min_distance_m).fold(0.0, f64::max));
    let settings = document.settings::<LampSettings>();

    let proposals =
        pass.run_tiles(&PROPOSE, &(city, rules, settings.keep_mapped.then_some(settings.height)));
    let generated = pass.run_tiles(&SETTLE, &(pass.grid, proposals, margin_m));
    world.channels.publish(pass.run(&COUNT, &generated));

    let mut corrections = document.table::<LampOverride>();
    for (_, correction) in &mut corrections {
        (correction.lumens, correction.kelvin) = (None, None);
        if correction.anchor.is_none() && correction.was.is_none() {
            correction.height.get_or_insert(settings.height);
        }
    }
    let lamps = overrides::apply::<Lamp>(pass, generated, corrections);
    world.problems.extend(placed::orphan_problems(&lamps, LampOverride::SECTION, "lamp"));
    world.channels.publish(lamps);
}

fn placement((id, rule): (&Id, &LampRule)) -> (Placement, Vec<Tile>) {
    let placement = Placement {
        id: id.clone(),
        order: rule.order,
        classes: rule.classes.clone(),
        plazas: rule.plazas,
        confined: !rule.tiles.is_empty(),
        arrangement: rule.arrangement,
        spacing_m: rule.spacing,
        setback_m: rule.setback,
        min_distance_m: rule.min_distance,
        clearance_m: rule.clearance,
        height_m: rule.height,
    };
    (placement, rule.tiles.iter().filter_map(|name| name.parse().ok()).collect())
}
