//! What a probe sees, as `get` and `export` give it.

use std::sync::Arc;

use limelight_api::{Details, Snapshot, object};
use limelight_derive::Keyed;
use limelight_derive::overrides::Corrected;
use limelight_document::{Object, Record};
use limelight_world::city::Building;
use serde_json::{Value, json};

use super::Lookout;
use super::flags::Flag;
use crate::Probe;
use crate::model::ProbeOverride;

pub const DETAILS: Details = Details {
    section: ProbeOverride::SECTION,
    names: &["near_wall", "visible", "impostors", "occluded"],
    draws: true,
    values: |snapshot, id| fields(snapshot, snapshot.channel::<Corrected<Probe>>()?.find(id)?),
};

/// None if the tracing steps have not run.
pub fn fields(snapshot: Snapshot, probe: &Probe) -> Option<Object> {
    let list = snapshot.channel::<Arc<Lookout>>()?.survey().draw_list(probe.position.as_vec3());
    let grid = snapshot.world.grid;
    let far: Vec<_> =
        list.visible.iter().filter(|own| super::is_impostor(grid, probe, own)).cloned().collect();
    let ids =
        |buildings: &[Keyed<Building>]| buildings.iter().map(|own| &*own.id).collect::<Value>();
    Some(object(json!({
        "near_wall": Flag::of(snapshot, probe).map(|flag| &flag.wall),
        "visible": ids(&list.visible),
        "impostors": ids(&far),
        "occluded": ids(&list.occluded),
    })))
}
