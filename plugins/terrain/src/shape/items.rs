//! Ponds and bunkers as the Inspector and `get` show them.

use glam::DVec2;
use limelight_api::{Collection, Generated, Ids, Item, Snapshot, World, counted, icons, object};
use limelight_derive::Keyed;
use limelight_document::{Object, Record};
use limelight_world::course::Outline;
use serde_json::json;

use super::hollows::{Bunker, Hollows};
use super::model::{BunkerOverride, WaterOverride};
use super::pond::Pond;

fn hollows(world: &World) -> impl Iterator<Item = &Keyed<Hollows>> {
    world.channels.all()
}

fn pond_ids(world: &World) -> Ids<'_> {
    Box::new(hollows(world).flat_map(|own| &own.ponds).map(|pond| &pond.id))
}

fn bunker_ids(world: &World) -> Ids<'_> {
    Box::new(hollows(world).flat_map(|own| &own.bunkers).map(|bunker| &bunker.id))
}

pub fn find_pond<'a>(snapshot: Snapshot<'a>, id: &str) -> Option<&'a Keyed<Pond>> {
    hollows(snapshot.world).flat_map(|own| &own.ponds).find(|own| *own.id == *id)
}

pub fn find_bunker<'a>(snapshot: Snapshot<'a>, id: &str) -> Option<&'a Keyed<Bunker>> {
    hollows(snapshot.world).flat_map(|own| &own.bunkers).find(|own| *own.id == *id)
}

fn anchor(outline: Option<&Outline>, record: &mut Object) -> bool {
    let bounds = outline.map(|own| [own.bounds().min, own.bounds().max].map(DVec2::round));
    record.extend(bounds.map(|bounds| ("was".to_owned(), json!(bounds))));
    record.get("was").is_some_and(|was| !was.is_null())
}

pub const WATER: Collection = Collection {
    section: WaterOverride::SECTION,
    title: "Ponds",
    icon: icons::ICON_WATER,
    generated: Some(Generated {
        draws: |_| false,
        ids: pond_ids,
        item: |snapshot, id| {
            let pond = find_pond(snapshot, id)?;
            let values = json!({
                "level": pond.level_m, "max_depth": pond.profile.depth_m, "shore_width": pond.profile.width_m, "profile": "",
                "bank": pond.bank_m, "wall_depth": pond.wall_depth_m, "wall_reach": pond.wall_reach_m, "smoothing": pond.smoothing_m,
                "centroid": limelight_geometry::Polygon::centroid(&pond.outline.polygons).map(|part| limelight_geometry::rounded(part, 3)),
                "walls": pond.walls.iter().map(|wall| &wall.id).collect::<Vec<_>>(),
            });
            let area_m2: f64 = pond.outline.polygons.iter().map(|own| own.area()).sum();
            let note =
                format!("A pond of {area_m2:.0} m², with {}", counted(pond.walls.len(), "wall"));
            Some(Item {
                values: object(values),
                note,
                bounds: snapshot.ground_box(pond.outline.bounds()),
            })
        },
        anchor: |snapshot, id, record| {
            anchor(find_pond(snapshot, id).map(|own| &*own.outline), record)
        },
    }),
};

pub const BUNKERS: Collection = Collection {
    section: BunkerOverride::SECTION,
    title: "Bunkers",
    icon: icons::ICON_BEACH_ACCESS,
    generated: Some(Generated {
        draws: |_| false,
        ids: bunker_ids,
        item: |snapshot, id| {
            let bunker = find_bunker(snapshot, id)?;
            let values = json!({ "depth": bunker.profile.depth_m, "face_width": bunker.profile.width_m, "profile": "" });
            let note = "It is dug from its outline inward, so its lip stays crisp.".into();
            Some(Item {
                values: object(values),
                note,
                bounds: snapshot.ground_box(bunker.outline.bounds()),
            })
        },
        anchor: |snapshot, id, record| {
            anchor(find_bunker(snapshot, id).map(|own| &*own.outline), record)
        },
    }),
};
