use limelight_api::{Drawing, Extent, Problem, Severity, Workspace, World};
use limelight_derive::{Keyed, Pass, Stage, TileMap, TileStage};
use limelight_document::{Document, Edit};
use limelight_geometry::{Bounds, lift};
use limelight_world::city::{City, District, Site};
use limelight_world::detail::{Lot, Lots};
use limelight_world::map::Maps;
use limelight_world::terrain::Terrain;
use limelight_world::{Aabb, Batch};

use crate::model::{CitySettings, Facades, RoadOverride};
use crate::{build, hills, kit, mesh_buildings, mesh_streets};

const CITY: Stage<build::Input, build::Outcome> =
    Stage { name: "Reading the city", version: 1, compute: build::city };

const SETTLE: Stage<(Keyed<City>, Keyed<Terrain>), City> =
    Stage { name: "Standing the city on the terrain", version: 1, compute: hills::settle };

type Covered = (Keyed<District>, Option<Keyed<Terrain>>);

const COVER: Stage<Covered, Vec<Batch>> = Stage {
    name: "Drawing parks and water",
    version: 1,
    compute: |(whole, terrain)| mesh_streets::cover(whole, terrain.as_deref()),
};

const STREETS: TileStage<Keyed<City>, Site, Vec<Batch>> = TileStage {
    name: "Drawing streets",
    version: 1,
    touched: |_, _| None,
    tiles: |city| city.districts.keys().copied().collect(),
    gather: |city, tile| city.site(tile, mesh_streets::MARGIN_M),
    compute: mesh_streets::streets,
};

const BUILDINGS: TileStage<Keyed<City>, (Bounds, Keyed<District>), Vec<Batch>> = TileStage {
    name: "Drawing buildings",
    version: 1,
    touched: |_, _| None,
    tiles: |city| city.tiles.clone(),
    gather: |city, tile| (city.grid.corners(tile).into(), city.districts[&tile].clone()),
    compute: |(tile, district)| mesh_buildings::buildings(*tile, district),
};

type Extruded = (Keyed<City>, TileMap<Vec<Batch>>, Facades);

const LOTS: TileStage<Extruded, (Site, Keyed<Vec<Batch>>, Facades), Lot> = TileStage {
    name: "Designing facades",
    version: 1,
    touched: |_, _| None,
    tiles: |(_, extruded, _)| extruded.keys().copied().collect(),
    gather: |(city, extruded, facades), tile| {
        (city.site(tile, kit::MARGIN_M), extruded[&tile].clone(), *facades)
    },
    compute: kit::lot,
};

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let maps = world.channels.get::<Maps>().cloned().unwrap_or_default();
    let models = world.channels.all().cloned().collect();
    let (mut city, refusal) =
        build::Outcome::clone(&pass.run(&CITY, &(maps, pass.grid, models, document.table())));
    if let Some(terrain) = world.channels.get::<Keyed<Terrain>>().filter(|_| !city.tiles.is_empty())
    {
        city = pass.run(&SETTLE, &(city, terrain.clone()));
    }
    match refusal {
        Some(cause) => {
            let message = format!("The city is too large, and is left out: {cause}.");
            world.problems.push(Problem::new(Severity::Error, message).about("project".into()));
        }
        None => world.problems.extend(idle_roads(document, &city)),
    }
    if !city.tiles.is_empty() {
        let on_ground = |corner| {
            lift(corner, city.terrain.as_ref().map_or(0.0, |own| own.height(corner))).as_vec3()
        };
        world
            .channels
            .publish(Extent(Aabb::of(city.bounds.corners().map(on_ground)), Workspace::Lighting));
    }
    world.channels.publish(crate::items::RemovedRoads(
        document
            .records::<RoadOverride>()
            .filter(|(_, own)| own.removed)
            .map(|(id, _)| id.clone())
            .collect(),
    ));
    world.channels.publish(city);
}

/// The overrides that give no road, though they remove none.
fn idle_roads(document: &Document, city: &City) -> impl Iterator<Item = Problem> {
    let roads = document.records::<RoadOverride>();
    roads.filter(|(id, own)| !own.removed && city.whole.road(id).is_none()).map(|(id, own)| {
        let (severity, message) = match own.points {
            Some(_) => (Severity::Note, format!("The road {id} has only one point so far.")),
            None => (
                Severity::Warning,
                format!(
                    "Orphan: the map has no road {id} any more. Your change does nothing for now."
                ),
            ),
        };
        let path = format!("roads/{id}");
        Problem::new(severity, message).fix("Discard", vec![Edit::unset(&path)]).about(path)
    })
}

pub fn draw(document: &Document, pass: &mut Pass, world: &mut World) {
    let Some(city) = world.channels.get::<Keyed<City>>().cloned() else { return };
    let (extruded, facades) =
        (pass.run_tiles(&BUILDINGS, &city), document.settings::<CitySettings>().facades);
    world.channels.publish(Lots(pass.run_tiles(&LOTS, &(city.clone(), extruded.clone(), facades))));
    world.channels.publish(Drawing::Tiles(extruded));
    world.channels.publish(Drawing::Tiles(pass.run_tiles(&STREETS, &city)));
    world
        .channels
        .publish(Drawing::Whole(pass.run(&COVER, &(city.whole.clone(), city.terrain.clone()))));
}
