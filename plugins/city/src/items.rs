//! The city's things, for the Outliner, the Inspector and `get`.

use limelight_api::{Collection, Generated, Item, Snapshot, World, counted, icons, object};
use limelight_derive::{Keyed, Tile};
use limelight_document::label_of;
use limelight_geometry::{Bounds, lift, millimetres, rounded};
use limelight_world::Aabb;
use limelight_world::city::{City, RoadClass};
use serde_json::json;

/// The channel of roads that the artist removed. They stay listed, so that they can be restored.
pub struct RemovedRoads(pub Vec<limelight_world::Id>);

pub fn collections() -> [Collection; 4] {
    let tiles =
        Generated::read_only(|world| Box::new(city(world).flat_map(|city| &city.tile_names)), tile);
    let roads = Generated {
        draws: |_| false,
        ids: |world| {
            let removed = world.channels.all::<RemovedRoads>().flat_map(|removed| &removed.0);
            Box::new(
                city(world).flat_map(|city| &city.whole.roads).map(|road| &road.id).chain(removed),
            )
        },
        item: road,
        anchor: |snapshot, id, record| {
            let road = snapshot.channel::<Keyed<City>>().and_then(|city| city.whole.road(id));
            // With a line of its own it must outlive its map, so it keeps its class too.
            if record.contains_key("points") {
                record
                    .entry("class")
                    .or_insert(json!(road.map_or(RoadClass::Residential, |road| road.class)));
            }
            record.contains_key("points")
                || road.is_some()
                || snapshot.document.entry("roads", id).is_some()
        },
    };
    let junctions = Generated::read_only(
        |world| {
            Box::new(
                city(world).flat_map(|city| &city.whole.junctions).map(|junction| &junction.id),
            )
        },
        junction,
    );
    let buildings = Generated::read_only(
        |world| {
            Box::new(
                city(world).flat_map(|city| &city.whole.buildings).map(|building| &building.id),
            )
        },
        building,
    );
    [
        Collection::generated("tiles", "Tiles", icons::ICON_GRID_ON, tiles),
        Collection::generated("roads", "Roads", icons::ICON_ROAD, roads),
        Collection::generated("intersections", "Intersections", icons::ICON_TRAFFIC, junctions),
        Collection::generated("buildings", "Buildings", icons::ICON_APARTMENT, buildings),
    ]
}

fn city(world: &World) -> impl Iterator<Item = &Keyed<City>> {
    world.channels.all()
}

fn tile(snapshot: Snapshot, id: &str) -> Option<Item> {
    let (city, tile) = (snapshot.channel::<Keyed<City>>()?, id.parse::<Tile>().ok()?);
    let district = city.districts.get(&tile).filter(|_| city.tiles.binary_search(&tile).is_ok())?;
    let bounds = Bounds::from(city.grid.corners(tile));
    Some(Item {
        values: object(json!({ "min": bounds.min, "max": bounds.max })),
        note: format!(
            "{} and {}",
            counted(district.roads.len(), "road"),
            counted(district.buildings.len(), "building")
        ),
        bounds: snapshot.ground_box(bounds),
    })
}

fn road(snapshot: Snapshot, id: &str) -> Option<Item> {
    let road = snapshot.channel::<Keyed<City>>()?.whole.road(id)?;
    let widest_m = road.half_widths_m.iter().copied().fold(0.0, f64::max) * 2.0;
    let points: Vec<_> =
        road.line.points().iter().map(|point| point.map(|part| rounded(part, 3))).collect();
    let values = json!({
        "name": road.name, "class": road.class, "level": road.level,
        "width": rounded(widest_m, 2), "length": rounded(road.line.length(), 2), "points": points,
        "sidewalk": road.sidewalk_m, "removed": false,
    });
    let class = label_of(values["class"].as_str().unwrap_or_default());
    Some(Item {
        note: format!("{class} road, {:.0} m long", road.line.length()),
        values: object(values),
        bounds: snapshot.ground_box(Bounds::of(points)),
    })
}

fn junction(snapshot: Snapshot, id: &str) -> Option<Item> {
    let junction = snapshot
        .channel::<Keyed<City>>()?
        .whole
        .junctions
        .iter()
        .find(|junction| *junction.id == *id)?;
    let threshold = snapshot
        .document
        .get("probe_rules/major_class")
        .ok()
        .and_then(|class| serde_json::from_value(class).ok());
    let rank =
        if threshold.is_some_and(|class| junction.is_major(class)) { "major" } else { "minor" };
    let position = millimetres(lift(junction.position, snapshot.ground_m(junction.position)));
    Some(Item {
        values: object(
            json!({ "position": position, "rank": rank, "second_class": junction.second_class }),
        ),
        note: format!(
            "{} intersection of {}",
            label_of(rank),
            counted(junction.nodes.len(), "node")
        ),
        bounds: Aabb::around(position.as_vec3(), 20.0),
    })
}

fn building(snapshot: Snapshot, id: &str) -> Option<Item> {
    let building = snapshot.channel::<Keyed<City>>()?.whole.building(id)?;
    let rings: Vec<Vec<_>> = building
        .footprint
        .rings()
        .iter()
        .map(|ring| ring.iter().map(|p| p.map(|part| rounded(part, 3))).collect())
        .collect();
    Some(Item {
        values: object(
            json!({ "base": rounded(building.base_m, 2), "top": rounded(building.top_m, 2), "role": building.role, "footprint": rings }),
        ),
        note: format!("{:.0} m tall, on {:.0} m²", building.height_m(), building.footprint.area()),
        bounds: crate::mesh_buildings::bounds(building),
    })
}
