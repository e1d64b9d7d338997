//! Stacks a tile's volumes, and says why each is kept or dropped.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2, IVec3, Vec3Swizzles, dvec2, ivec3};
use limelight_bake::Column;
use limelight_bake::grid::{SIDE, bounds_of};
use limelight_derive::Keyed;
use limelight_geometry::Bounds;
use limelight_world::city::{Building, Site};
use limelight_world::terrain::Terrain;
use serde::Serialize;

use super::{Census, Columns, Slot, id_of};
use crate::model::Force;

/// What a volume with walls or models in it costs, where one over open ground costs one.
const BUILT_UP_COST: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Sampled,
    Empty,
    Inside,
    Underground,
}

impl Reason {
    pub const ALL: [Self; 4] = [Self::Sampled, Self::Empty, Self::Inside, Self::Underground];

    pub fn label(self) -> &'static str {
        ["A surface samples it", "No surface would sample it", "Inside a building", "Underground"]
            [self as usize]
    }
}

#[derive(Serialize)]
pub struct Input {
    pub columns: Columns,
    /// Of the tile and its neighbours.
    pub censuses: Vec<Keyed<Census>>,
    /// With whether the tile is one of the city's.
    pub city: Option<(Site, bool)>,
    pub terrain: Option<Terrain>,
    /// Of the endless ground, if every preset has it.
    pub ground_m: Option<f32>,
    pub forced: Keyed<Vec<(IVec3, Force)>>,
}

/// `inputs` are by column.
pub fn slots(input: &Input, inputs: &[[u64; 4]]) -> Vec<Slot> {
    let mut reasons = stack(input);
    for (place, _) in input.forced.iter() {
        reasons.entry(place.to_array()).or_insert(Reason::Empty);
    }
    let slot = |(place, reason): ([i32; 3], Reason)| {
        let place = IVec3::from(place);
        let forced = input.forced.iter().find(|own| own.0 == place);
        let is_built_up = input.column(place.xz()).is_some_and(|own| own.has_caster);
        Slot {
            id: id_of(place),
            place,
            reason,
            force: forced.map_or(Force::Auto, |own| own.1),
            inputs: inputs[input.columns.index(place.xz())],
            cost: if is_built_up { BUILT_UP_COST } else { 1 },
        }
    };
    reasons.into_iter().map(slot).collect()
}

fn stack(input: &Input) -> BTreeMap<[i32; 3], Reason> {
    let is_city_tile = input.city.as_ref().map(|own| own.1);
    let has_caster =
        input.columns.iter().any(|own| input.column(own).is_some_and(|own| own.has_caster));
    // A city's water and parks run on far beyond its last tile.
    if is_city_tile == Some(false) && !has_caster {
        return BTreeMap::new();
    }
    let sampled = |column: IVec2| {
        let around = Columns { first: column - 1, last: column + 1 };
        let is_busy =
            is_city_tile == Some(true) || around.iter().any(|own| input.column(own).is_some());
        let ground = input.ground_m.filter(|_| is_busy && input.terrain.is_none());
        let layer = ground.map(|height_m| ((height_m + 0.5) / SIDE as f32).floor() as i32);
        input.column(column).into_iter().flat_map(|own| own.sampled.iter().copied()).chain(layer)
    };
    let layers = || input.columns.iter().flat_map(sampled);
    let Some((low, high)) = layers().min().zip(layers().max()) else { return BTreeMap::new() };
    let buildings = input.city.as_ref().map(|own| own.0.buildings()).unwrap_or_default();
    let mut reasons = BTreeMap::new();
    for column in input.columns.iter() {
        let ground = Bounds::of([column, column + 1].map(|own| (own * SIDE).as_dvec2()));
        let here = buildings
            .iter()
            .copied()
            .filter(|own| own.role.is_extruded() && own.footprint.bounds().touches(ground));
        let (here, lowest_m): (Vec<_>, _) = (here.collect(), input.lowest_ground_m(ground));
        let sampled: Vec<i32> = sampled(column).collect();
        for place in (low..=high).map(|layer| ivec3(column.x, layer, column.y)) {
            let bounds = bounds_of(place);
            let reason = if f64::from(bounds.max.y) <= lowest_m {
                Reason::Underground
            } else if is_filled(&here, ground, [bounds.min.y, bounds.max.y].map(f64::from)) {
                Reason::Inside
            } else if sampled.contains(&place.y) {
                Reason::Sampled
            } else {
                Reason::Empty
            };
            reasons.insert(place.to_array(), reason);
        }
    }
    reasons
}

impl Input {
    fn column(&self, column: IVec2) -> Option<&Column> {
        self.censuses.iter().find_map(|census| census.get(&column.to_array()))
    }

    fn lowest_ground_m(&self, ground: Bounds) -> f64 {
        match &self.terrain {
            Some(terrain) => {
                centers(ground).map(|own| terrain.height(own)).fold(f64::MAX, f64::min)
            }
            None => self.ground_m.map_or(f64::MIN, f64::from),
        }
    }
}

/// Of a volume's cells, in plan.
fn centers(ground: Bounds) -> impl Iterator<Item = DVec2> {
    (0..SIDE * SIDE)
        .map(move |index| ground.min + dvec2((index % SIDE).into(), (index / SIDE).into()) + 0.5)
}

/// Whether every sample is in one of the buildings.
fn is_filled(buildings: &[&Building], ground: Bounds, [low_m, high_m]: [f64; 2]) -> bool {
    let spans = |own: &&&Building| own.base_m <= low_m + 0.5 && own.top_m >= high_m + 0.5;
    centers(ground)
        .all(|point| buildings.iter().filter(spans).any(|own| own.footprint.contains(point)))
}
