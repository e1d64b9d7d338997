//! Which volumes there are, and what each is baked from.

mod block;
mod columns;
mod inputs;
mod place;
mod subject;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{IVec3, Vec3Swizzles};
use limelight_api::{Levels, Snapshot, grouped};
use limelight_bake::grid::{SIDE, bounds_of};
use limelight_bake::{Column, census};
use limelight_derive::{
    Channels, Grid, Keyed, Pass, Tile, TileMap, TileStage, by_tile, differing, key_of,
};
use limelight_document::Id;
use limelight_geometry::Bounds;
use limelight_world::city::City;
use limelight_world::terrain::Terrain;
use limelight_world::{Aabb, Batch, Preset, Sky};
use serde::Serialize;

use crate::model::{Force, GridSettings, VolumeOverride};
use columns::Flagged;
pub use columns::{Census, Columns};
pub use place::Reason;
use subject::{Lighting, Subject};

/// Over twenty times a large city.
const MOST_TILES: usize = 16_384;

/// One capture volume, kept or not.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Slot {
    pub id: Id,
    pub place: IVec3,
    /// What the rules say.
    pub reason: Reason,
    pub force: Force,
    /// For each preset, a hash of all that is within its reach.
    pub inputs: [u64; 4],
    /// Relative to open ground's.
    pub cost: u32,
}

impl Slot {
    /// Beyond every tile's stacks.
    pub fn empty(place: IVec3) -> Self {
        Self {
            id: id_of(place),
            place,
            reason: Reason::Empty,
            force: Force::Auto,
            inputs: [0; 4],
            cost: 0,
        }
    }

    pub fn is_kept(&self) -> bool {
        self.force == Force::In || self.force == Force::Auto && self.reason == Reason::Sampled
    }

    pub fn explanation(&self) -> &'static str {
        match self.force {
            Force::Auto => self.reason.label(),
            Force::In => "Forced in",
            Force::Out => "Forced out",
        }
    }
}

pub fn id_of(place: IVec3) -> Id {
    let corner = place * SIDE;
    format!("{}_{}_{}", corner.x, corner.y, corner.z).into()
}

pub fn place_of(id: &str) -> Option<IVec3> {
    let parts: Vec<i32> = id.split('_').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let place = IVec3::from(<[i32; 3]>::try_from(parts).ok()?) / SIDE;
    let is_in_world = place.abs().cmple(IVec3::new(1 << 16, 1 << 9, 1 << 16)).all();
    (is_in_world && *id_of(place) == *id).then_some(place)
}

/// The tile that its middle is in.
pub fn tile_of(grid: Grid, place: IVec3) -> Tile {
    grid.tile_at(bounds_of(place).center().xz().as_dvec2())
}

/// The channel of the baking step.
#[derive(Clone, Default)]
pub struct Plan {
    pub grid: Grid,
    /// A tile may have none. Each is in the order of X, then Y, then Z.
    pub tiles: TileMap<Vec<Slot>>,
    /// Why nothing is placed.
    pub refusal: Option<String>,
    /// Whether every stage has finished.
    pub is_complete: bool,
    batches: TileMap<Vec<Flagged>>,
    levels: Option<Arc<dyn Levels>>,
    censuses: TileMap<Census>,
    lighting: Keyed<Lighting>,
    bounces: u32,
}

impl Plan {
    pub fn sky(&self, preset: Preset) -> Sky {
        self.lighting.skies[preset as usize]
    }

    pub fn slots(&self, tile: Tile) -> &[Slot] {
        self.tiles.get(&tile).map_or(&[], |own| own)
    }

    pub fn kept(&self, tile: Tile) -> impl Iterator<Item = &Slot> {
        self.slots(tile).iter().filter(|slot| slot.is_kept())
    }

    /// Those with a volume to bake.
    pub fn kept_tiles(&self) -> impl Iterator<Item = Tile> {
        self.tiles.keys().copied().filter(|&tile| self.kept(tile).next().is_some())
    }

    pub fn slot(&self, place: IVec3) -> Option<&Slot> {
        let slots = self.slots(tile_of(self.grid, place));
        slots.get(slots.binary_search_by_key(&place.to_array(), |own| own.place.to_array()).ok()?)
    }
}

type Tiled = (Grid, TileMap<Vec<Flagged>>);

const CENSUS: TileStage<Tiled, (Columns, Keyed<Vec<Flagged>>), Census> = TileStage {
    name: "Surveying for the light grid",
    version: 1,
    tiles: |(_, batches)| batches.keys().copied().collect(),
    gather: |(grid, batches), tile| (Columns::of(*grid, tile), batches[&tile].clone()),
    compute: |(columns, batches)| census(batches, columns.first, columns.last),
    touched: |old, new| (old.0 == new.0).then(|| differing(&old.1, &new.1)),
};

#[derive(Clone, Serialize)]
struct Sources {
    grid: Grid,
    censuses: TileMap<Census>,
    lights: inputs::Lights,
    city: Option<Keyed<City>>,
    terrain: Option<Keyed<Terrain>>,
    ground_m: Option<f32>,
    forced: TileMap<Vec<(IVec3, Force)>>,
}

const PLACE: TileStage<Sources, (place::Input, inputs::Input), Vec<Slot>> = TileStage {
    name: "Placing the light grid",
    version: 1,
    tiles: |sources| {
        let of_city = sources.city.iter().flat_map(|city| &city.tiles);
        let all: BTreeSet<_> =
            sources.censuses.keys().chain(sources.forced.keys()).chain(of_city).collect();
        all.into_iter().copied().collect()
    },
    gather: |Sources { grid, censuses, lights, city, terrain, ground_m, forced }, tile| {
        let columns = Columns::of(*grid, tile);
        let place = place::Input {
            columns,
            censuses: grid.gather(censuses, tile, SIDE.into()),
            city: city.as_ref().map(|city| {
                (city.site(tile, SIDE.into()), city.tiles.binary_search(&tile).is_ok())
            }),
            terrain: terrain
                .as_ref()
                .map(|own| own.within(Bounds::from(grid.corners(tile)).grown(SIDE.into()))),
            ground_m: *ground_m,
            forced: forced.get(&tile).cloned().unwrap_or_default(),
        };
        let reach_m = f64::from(Column::REACHES_M[4] + SIDE as f32);
        let inputs = inputs::Input {
            columns,
            censuses: grid.gather(censuses, tile, reach_m),
            lights: grid.gather(&lights.near, tile, reach_m),
            everywhere: lights.everywhere,
        };
        (place, inputs)
    },
    compute: |(place, inputs)| place::slots(place, &inputs::hashes(inputs)),
    touched: |_, _| None,
};

pub(crate) fn derive(snapshot: Snapshot, pass: &mut Pass) -> Channels {
    // Half a world would give volumes that come and go, and mark all of a bake as stale.
    let fresh = pass.is_up_to_date().then(|| plan(snapshot, pass));
    let is_complete = fresh.as_ref().is_some_and(|plan| plan.is_complete);
    let complete = pass.or_last_good("light grid", fresh.clone().filter(|_| is_complete));
    let mut channels = snapshot.world.channels.clone();
    channels.publish(Plan { is_complete, ..complete.or(fresh).unwrap_or_default() });
    channels
}

fn plan(snapshot: Snapshot, pass: &mut Pass) -> Plan {
    let (grid, bounces) = (pass.grid, snapshot.document.settings::<GridSettings>().bounces);
    let Subject { mut batches, lighting } = Subject::of(snapshot);
    let city = snapshot.channel::<Keyed<City>>().filter(|city| !city.tiles.is_empty()).cloned();
    if let Some(city) = &city {
        // Its sea runs on to the horizon.
        let casters = batches.iter().filter(|own| own.casts_shadow).map(|own| own.bounds);
        let land =
            casters.fold(Aabb::flat(city.bounds), Aabb::union).grown(grid.tile_size_m as f32);
        for Batch { bounds, .. } in &mut batches {
            *bounds = Aabb {
                min: bounds.min.clamp(land.min, land.max),
                max: bounds.max.clamp(land.min, land.max),
            };
        }
    }
    let levels = snapshot.channel::<Arc<dyn Levels>>().cloned();
    let flagged = |batch: Batch| {
        let is_loose = !levels.as_ref().is_some_and(|own| own.replaces(&batch));
        (batch, is_loose)
    };
    let Some(batches) =
        columns::sorted(grid, batches.into_iter().map(flagged).collect(), MOST_TILES)
    else {
        let refusal = format!(
            "the scene covers more than {} tiles, which is too many for a light grid; make its largest models smaller, or its tiles larger",
            grouped(MOST_TILES)
        );
        return Plan { grid, refusal: Some(refusal), is_complete: true, ..Plan::default() };
    };
    let censuses = pass.run_tiles(&CENSUS, &(grid, batches.clone()));
    let forced = snapshot.document.records::<VolumeOverride>().filter_map(|(id, own)| {
        let place = place_of(id)?;
        Some((tile_of(grid, place), (place, own.force.filter(|&force| force != Force::Auto)?)))
    });
    let grounds = lighting.grounds.iter().map(|ground| Some(ground.as_ref()?.0));
    let sources = Sources {
        grid,
        censuses: censuses.clone(),
        lights: inputs::Lights::new(
            grid,
            &lighting,
            bounces,
            levels.as_ref().is_some_and(|own| own.has_kit()),
        ),
        city,
        terrain: snapshot.terrain().filter(|own| !own.is_empty()).cloned(),
        ground_m: grounds.reduce(Option::and).flatten(),
        forced: by_tile(forced),
    };
    let tiles = pass.run_tiles_when_ready(&PLACE, &sources);
    let lighting = Keyed::known(key_of(&sources.lights), lighting);
    Plan {
        grid,
        tiles,
        refusal: None,
        is_complete: pass.is_up_to_date(),
        batches,
        levels,
        censuses,
        lighting,
        bounces,
    }
}
