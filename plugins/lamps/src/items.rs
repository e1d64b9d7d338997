//! Lamps as the Inspector, `get` and `export` show them.

use limelight_api::export::{Exporter, tile_files};
use limelight_api::{Collection, Generated, Item, Snapshot, icons, object, placed};
use limelight_derive::Keyed;
use limelight_derive::overrides::Corrected;
use limelight_document::{Document, Record};
use limelight_geometry::{lift, plan_direction, rounded};
use limelight_world::Aabb;
use limelight_world::city::City;
use serde_json::{Value, json};

use crate::model::{LampOverride, Was};
use crate::{Lamp, Mount, Source};

pub const COLLECTION: Collection = Collection {
    section: LampOverride::SECTION,
    title: "Lamps",
    icon: icons::ICON_LIGHT,
    generated: Some(Generated {
        ids: placed::ids::<Lamp>,
        item,
        anchor: |snapshot, id, record| {
            placed::anchor(snapshot, id, record, |lamp: &Lamp| {
                let (lumens, kelvin) = lamp.light(snapshot.document);
                json!(Was {
                    rule: lamp.rule.clone(),
                    mount: lamp.mount,
                    facing_deg: lamp.facing_deg,
                    height: lamp.height_m,
                    lumens,
                    kelvin
                })
            })
        },
    }),
};

pub const EXPORTER: Exporter = Exporter {
    name: "lamps",
    summary: "A JSON file of lamps for each tile",
    has_content: placed::has_tiles::<Lamp>,
    write: |snapshot, options| {
        Ok(tile_files("lamps", placed::tiles(snapshot), options, |lamp| {
            to_json(lamp, snapshot.document)
        }))
    },
};

fn to_json(lamp: &Lamp, document: &Document) -> Value {
    let (lumens, kelvin) = lamp.light(document);
    json!({
        "id": lamp.id,
        "rule": lamp.rule,
        "source": lamp.source,
        "position": lamp.position,
        "up": [0.0, 1.0, 0.0],
        "facing": lift(plan_direction(lamp.facing_deg).map(|part| rounded(part, 9)), 0.0),
        "light_position": lamp.light_position(),
        "lumens": lumens,
        "kelvin": kelvin,
        "ies": null,
        "prefab": null,
        "height": lamp.height_m,
        "mount": lamp.mount,
    })
}

fn item(snapshot: Snapshot, id: &str) -> Option<Item> {
    let lamp = snapshot.channel::<Corrected<Lamp>>()?.find(id)?;
    let mut values = object(to_json(lamp, snapshot.document));
    values.extend([
        ("facing_deg".to_owned(), lamp.facing_deg.into()),
        ("removed".to_owned(), false.into()),
    ]);
    Some(Item {
        values,
        note: explain(snapshot, lamp),
        bounds: Aabb::around(lamp.position.as_vec3(), 2.0 * lamp.height_m as f32),
    })
}

fn explain(snapshot: Snapshot, lamp: &Lamp) -> String {
    let road = snapshot
        .channel::<Keyed<City>>()
        .and_then(|city| city.whole.road(&lamp.lines))
        .filter(|road| !road.name.is_empty());
    let mut parts = vec![match (lamp.source, &lamp.rule) {
        (Source::Rule, Some(rule)) => format!(
            "Placed by the rule {rule}{}",
            road.map(|road| format!(" on {}", road.name)).unwrap_or_default()
        ),
        (Source::Import, _) => "From the map".to_owned(),
        (_, Some(rule)) => format!("Once placed by the rule {rule}, and now on its own"),
        _ => "Placed by hand".to_owned(),
    }];
    if lamp.moved {
        parts.push("then moved by hand".into());
    } else {
        parts.extend(
            (lamp.mount == Mount::Wall)
                .then(|| "on the wall, as there is no room for a pole".into()),
        );
        parts.extend(
            (lamp.slid_m > 0.0).then(|| format!("slid {:.1} m to a clear place", lamp.slid_m)),
        );
    }
    parts.join(", ")
}
