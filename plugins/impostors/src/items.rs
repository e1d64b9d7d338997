//! Impostors as the Outliner, the Inspector and `get` show them.

use limelight_api::{Collection, Details, Generated, Item, Snapshot, icons, object};
use limelight_document::{Object, Record};
use limelight_geometry::rounded;
use limelight_impostor::Impostor;
use limelight_impostor::picture::Likeness;
use limelight_world::detail::Origin;
use serde_json::json;

use crate::model::{ImpostorOverride, ImpostorSettings};
use crate::plan::{Building, Choices, Impostors, zone_of};

/// Of the pictures that silhouettes are compared in.
pub const MEASURING_SIDE: u32 = 256;

pub const COLLECTION: Collection = Collection {
    section: ImpostorOverride::SECTION,
    title: "Impostors",
    icon: icons::ICON_LOCATION_CITY,
    generated: Some(Generated {
        draws: |_| true,
        ids: |world| {
            let all = world.channels.all::<Impostors>().flat_map(|own| own.plan.buildings());
            Box::new(all.map(|own| &own.subject.id))
        },
        item,
        anchor: |snapshot, id, _| {
            item(snapshot, id).is_some()
                || snapshot.document.entry(ImpostorOverride::SECTION, id).is_some()
        },
    }),
};

pub const DETAILS: Details = Details {
    section: ImpostorOverride::SECTION,
    names: &[
        "source_triangles",
        "triangles",
        "distant_triangles",
        "pane_triangles",
        "error",
        "silhouette",
    ],
    draws: true,
    values: |snapshot, id| {
        let own = snapshot.channel::<Impostors>()?;
        let building = own.plan.find(id)?.1;
        let impostor = own.workshop.impostor(building);
        let bare = impostor.bare(&impostor.near);
        let likeness = Likeness::new(&building.faces(), &bare, MEASURING_SIDE, true);
        let mut values = figures(building, &impostor);
        values.insert("silhouette".into(), rounded(likeness.silhouette.into(), 4).into());
        Some(values)
    },
};

pub fn figures(building: &Building, impostor: &Impostor) -> Object {
    object(json!({
        "source_triangles": impostor.source_triangles,
        "triangles": impostor.near.triangle_count(),
        "pane_triangles": impostor.near.pane_triangle_count(),
        "distant_triangles": impostor.distant.triangle_count(),
        "error": rounded((impostor.error * building.scale()).into(), 3),
    }))
}

fn item(snapshot: Snapshot, id: &str) -> Option<Item> {
    let (tile, building) = snapshot.channel::<Impostors>()?.plan.find(id)?;
    let settings = snapshot.document.settings::<ImpostorSettings>();
    let mut values = object(json!(Choices::new(&settings, None)));
    values.extend(object(json!({ "tile": tile.to_string(), "zone": zone_of(tile).to_string() })));
    let note = match building.subject.origin {
        Origin::Kit => "Made from the kit's facades",
        Origin::Model => "Made from a placed model or prefab",
        Origin::Extrusion => "Made from a plain footprint, which the viewport draws as it is",
    };
    Some(Item { values, note: note.into(), bounds: building.subject.bounds })
}
