//! Rocks as the Inspector, `get` and `do` show them.

use limelight_api::references::Reference;
use limelight_api::{Collection, Generated, Item, Operation, Snapshot, icons, object, placed};
use limelight_derive::Keyed;
use limelight_derive::overrides::Corrected;
use limelight_document::{Edit, Object, Record};
use limelight_rock::{Preset, Stone};
use limelight_world::Aabb;
use limelight_world::course::{Course, Surface};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::model::{Rock, RockOverride, Scatter};
use crate::placed::{PlacedRock, design};
use crate::scatter::Ground;

pub const COLLECTION: Collection = Collection {
    section: RockOverride::SECTION,
    title: "Placed rocks",
    icon: icons::ICON_LANDSLIDE,
    generated: Some(Generated { draws: |_| false, ids: placed::ids::<PlacedRock>, item, anchor }),
};

pub const REFERENCES: [Reference; 2] = [
    Reference {
        kind: "rock",
        none: "The first",
        options: |snapshot, _| snapshot.ids(Rock::SECTION).map(|id| id.to_string()).collect(),
        name_of: |path| path.strip_prefix("rocks/").map(String::from),
    },
    Reference { kind: "ground", none: "Its own points", options: grounds, name_of: |_| None },
];

fn grounds(snapshot: Snapshot, _: &str) -> Vec<String> {
    let Some(course) = snapshot.channel::<Keyed<Course>>() else { return Vec::new() };
    let surfaces =
        Surface::ALL.into_iter().filter(|&own| course.outlines.iter().any(|it| it.surface == own));
    let outlines =
        course.outlines.iter().map(|own| &*own.id).chain(course.walls.iter().map(|own| &*own.id));
    surfaces.map(|own| own.name()).chain(outlines).map(String::from).collect()
}

pub fn values(snapshot: Snapshot, own: &PlacedRock) -> Object {
    let mut values =
        object(json!({ "id": own.id, "position": own.position, "scatter": own.scatter }));
    values.extend(object(json!(own.stance)));
    if let Some((id, rock)) = design(snapshot.document, &own.stance.rock) {
        values.extend(object(
            json!({ "rock": id, "seed": rock.variation(own.stance.variation).seed }),
        ));
    }
    values
}

pub fn placed_bounds(snapshot: Snapshot, own: &PlacedRock) -> Aabb {
    let build = design(snapshot.document, &own.stance.rock)
        .map_or(Rock::default().build(), |own| own.1.build());
    build.bounds().placed(own.world_from_mesh(build))
}

fn item(snapshot: Snapshot, id: &str) -> Option<Item> {
    let own = snapshot.channel::<Corrected<PlacedRock>>()?.find(id)?;
    let mut values = values(snapshot, own);
    values.extend(object(json!({ "locked": own.locked, "removed": false })));
    let note =
        own.scatter.as_ref().map_or("Placed by hand".into(), |own| format!("Scattered by {own}"));
    Some(Item { values, note, bounds: placed_bounds(snapshot, own) })
}

/// Locking pins a rock by writing all of it down.
fn anchor(snapshot: Snapshot, id: &str, record: &mut Object) -> bool {
    let own = snapshot.channel::<Corrected<PlacedRock>>().and_then(|all| all.find(id));
    if let Some(own) = own.filter(|_| record["locked"] == true) {
        for (name, value) in
            object(json!(own.stance)).into_iter().chain([("position".into(), json!(own.position))])
        {
            record.entry(name).or_insert(value);
        }
    }
    placed::anchor(snapshot, id, record, |own: &PlacedRock| json!(own.stance))
}

pub fn bounds(snapshot: Snapshot, path: &str) -> Option<Aabb> {
    match path.split_once('/')? {
        (Rock::SECTION, id) => snapshot.document.record(id).map(Rock::bounds),
        (Scatter::SECTION, id) => {
            let ground =
                Ground::of(snapshot.document.record(id)?, snapshot.channel::<Keyed<Course>>()?)?;
            Some(ground.bounds()).filter(|own| !own.is_empty()).map(|own| snapshot.ground_box(own))
        }
        _ => None,
    }
}

/// Gives a rock the shape and the stone of a preset. Its seed, its size and its pictures stay.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UsePreset {
    /// Its id.
    pub rock: String,
    /// boulder, river_stone, crag, slab, sandstone or rubble.
    pub preset: Preset,
}

impl Operation for UsePreset {
    const NAME: &'static str = "rock-preset";

    fn edits(&self, snapshot: Snapshot) -> Result<Vec<Edit>, String> {
        let id = self.rock.strip_prefix("rocks/").unwrap_or(&self.rock);
        let rock = snapshot
            .document
            .record::<Rock>(id)
            .ok_or_else(|| format!("there is no {}; `get rocks` lists them", Rock::path(id)))?;
        let (stone, color) = match self.preset {
            Preset::Boulder | Preset::Rubble => (Stone::Granite, Rock::default().color),
            Preset::RiverStone => (Stone::Granite, [0.2, 0.2, 0.2]),
            Preset::Crag => (Stone::Limestone, [0.33, 0.31, 0.27]),
            Preset::Slab => (Stone::Limestone, [0.15, 0.16, 0.17]),
            Preset::Sandstone => (Stone::Sandstone, [0.4, 0.26, 0.15]),
        };
        Ok(vec![Edit::put(
            id,
            Rock { form: self.preset.form(rock.form.seed), stone, color, ..rock.clone() },
        )])
    }
}
