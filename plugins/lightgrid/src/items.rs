//! Capture volumes as the Outliner, the Inspector and `get` show them.

use limelight_api::{Collection, Generated, Item, Snapshot, icons, object};
use limelight_bake::grid::bounds_of;
use limelight_document::Record;
use serde_json::{Value, json};

use crate::model::VolumeOverride;
use crate::plan::{Plan, Slot, place_of, tile_of};

pub const COLLECTION: Collection = Collection {
    section: VolumeOverride::SECTION,
    title: "Capture volumes",
    icon: icons::ICON_GRID_VIEW,
    generated: Some(Generated {
        draws: |_| true,
        ids: |world| {
            let tiles =
                world.channels.get::<Plan>().into_iter().flat_map(|plan| plan.tiles.values());
            Box::new(tiles.flat_map(|slots| slots.iter().map(|slot| &slot.id)))
        },
        item,
        anchor: |_, id, _| place_of(id).is_some(),
    }),
};

pub fn to_json(slot: &Slot) -> Value {
    let bounds = bounds_of(slot.place);
    let [min, size] = [bounds.min, bounds.size()].map(|own| own.as_ivec3());
    json!({ "id": slot.id, "min": min, "size": size, "kept": slot.is_kept(), "reason": slot.reason, "force": slot.force })
}

/// There is one at every place, so that any can be forced in.
fn item(snapshot: Snapshot, id: &str) -> Option<Item> {
    let place = place_of(id)?;
    let empty = Slot::empty(place);
    let slot = snapshot.channel::<Plan>().and_then(|plan| plan.slot(place)).unwrap_or(&empty);
    let mut values = object(to_json(slot));
    values.insert("tile".into(), tile_of(snapshot.world.grid, place).to_string().into());
    let note = format!(
        "{}: {}",
        if slot.is_kept() { "Kept" } else { "Dropped" },
        slot.explanation().to_lowercase()
    );
    Some(Item { values, note, bounds: bounds_of(place) })
}
