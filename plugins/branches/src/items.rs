//! Branches and their parts as the Inspector, `get` and `do` show them.

use glam::{DVec3, Vec2};
use limelight_api::references::Reference;
use limelight_api::{Collection, Generated, Item, Operation, Snapshot, icons, object};
use limelight_document::{Edit, Record};
use limelight_geometry::rounded;
use limelight_world::Aabb;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::cards::{Cards, FITTED_SIDE};
use crate::model::{Branch, PartOverride};

pub const PARTS: Collection = Collection {
    section: PartOverride::SECTION,
    title: "Branch parts",
    icon: icons::ICON_PSYCHIATRY,
    generated: Some(Generated {
        draws: |_| true,
        ids: |world| Box::new(world.channels.all::<Cards>().flat_map(|own| own.parts.keys())),
        item,
        anchor: |snapshot, id, _| item(snapshot, id).is_some(),
    }),
};

pub const REFERENCE: Reference = Reference {
    kind: "branch",
    none: "Its own",
    options: |snapshot, path| {
        let cards = snapshot
            .document
            .records::<Branch>()
            .filter(|(id, own)| own.card.is_empty() && Branch::path(id) != path);
        cards.map(|own| own.0.to_string()).collect()
    },
    name_of: |path| path.strip_prefix("branches/").map(String::from),
};

fn item(snapshot: Snapshot, id: &str) -> Option<Item> {
    let part = snapshot.channel::<Cards>()?.parts.get(id)?;
    let mut values = object(json!(part.values));
    values.extend(object(json!({ "name": part.name, "triangles": part.triangle_count() })));
    let is_chosen =
        snapshot.document.record::<PartOverride>(id).is_some_and(|own| own.kind.is_some());
    let note = if is_chosen {
        "Its kind was set by hand".into()
    } else {
        format!("Taken for {}, from {}", part.kind_word(), part.reason)
    };
    Some(Item { values, note, bounds: Aabb::default() })
}

/// Moves and scales all the branches on a card together, until what shows of them fills its square.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fit {
    /// The id of any branch on the card.
    pub branch: String,
}

impl Operation for Fit {
    const NAME: &'static str = "fit-card";
    const DRAWS: bool = true;

    fn edits(&self, snapshot: Snapshot) -> Result<Vec<Edit>, String> {
        let id = self.branch.strip_prefix("branches/").unwrap_or(&self.branch);
        let missing = || format!("there is no {}; `get branches` lists them", Branch::path(id));
        let all = snapshot.channel::<Cards>().ok_or_else(missing)?;
        let card = &all.members.get(id).ok_or_else(missing)?.card;
        let extent = all.cards.get(card).and_then(|own| limelight_card::extent(&own.pieces));
        let [low, high] = extent.ok_or_else(|| format!("nothing on the card {card} is solid"))?;
        let (middle, scale) = (
            Vec2::midpoint(low, high).extend(0.0).as_dvec3(),
            f64::from(FITTED_SIDE / (high - low).max_element()),
        );
        let members = snapshot
            .document
            .records::<Branch>()
            .filter(|own| all.members.get(own.0).is_some_and(|own| own.card == *card));
        let moved = members.flat_map(|(id, own)| {
            let (path, offset) = (
                Branch::path(id),
                ((DVec3::from(own.offset) - middle) * scale).map(|own| rounded(own, 3)),
            );
            [
                Edit::set(format!("{path}/offset"), offset),
                Edit::set(format!("{path}/scale"), rounded(own.scale * scale, 3)),
            ]
        });
        Ok(moved.collect())
    }
}
