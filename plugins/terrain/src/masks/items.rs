//! Masks as the Inspector and `get` show them.

use std::sync::LazyLock;

use limelight_api::{Collection, Generated, Ids, Item, icons, object};
use limelight_derive::Keyed;
use limelight_document::{Id, Record};
use limelight_world::course::{Course, Surface};
use serde_json::json;

use super::model::{Mask, MaskOverride};

static IDS: LazyLock<[Id; Surface::ALL.len()]> =
    LazyLock::new(|| Surface::ALL.map(|own| own.name().into()));

fn ids(world: &limelight_api::World) -> Ids<'_> {
    let has_course =
        world.channels.get::<Keyed<Course>>().is_some_and(|own| !own.outlines.is_empty());
    Box::new(IDS.iter().filter(move |_| has_course))
}

pub const COLLECTION: Collection = Collection {
    section: MaskOverride::SECTION,
    title: "Masks",
    icon: icons::ICON_TEXTURE,
    generated: Some(Generated {
        draws: |_| false,
        ids,
        item: |snapshot, id| {
            Some(Item {
                values: object(json!(Mask::new(snapshot.document, Surface::named(id)?))),
                note: "How this surface is painted, in the viewport and in its exported mask."
                    .into(),
                bounds: Default::default(),
            })
        },
        anchor: |_, id, _| Surface::named(id).is_some(),
    }),
};
