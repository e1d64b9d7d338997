//! What each probe sees. A city has thousands of probes, so a draw list is made when it is asked for.

mod columns;
mod culling;
mod fields;
mod flags;
mod horizon;
mod inspect;
mod near_wall;
mod solid;
mod survey;
mod tool;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::{Vec3, Vec3Swizzles};
use limelight_api::{Registry, Snapshot, World};
use limelight_derive::{Grid, Key, Keyed, Pass};
use limelight_document::{Document, Record};
use limelight_trace::Scenery;
use limelight_world::city::{Building, City};

use crate::Probe;
use crate::model::ProbeOverride;
use culling::BuildingBatches;
pub(crate) use fields::fields;
pub use survey::DrawList;
use survey::Survey;

/// At some 20 kB each in a large city. When there are this many, all are forgotten.
const MOST_REMEMBERED: usize = 512;

pub struct Sight {
    pub buildings: DrawList,
    /// The sorted keys of the batches that draw only buildings which it does not see.
    pub unseen_batches: Keyed<Vec<Key>>,
}

/// Published in an `Arc`, which is the same one until the city or the scenery changes.
struct Lookout {
    city: Keyed<City>,
    scenery: Keyed<Scenery>,
    survey: OnceLock<Survey>,
    batches: OnceLock<BuildingBatches>,
    sights: Mutex<HashMap<[u32; 3], Arc<Sight>>>,
}

impl Lookout {
    fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| Survey::new(self.city.clone(), self.scenery.clone()))
    }
}

pub(crate) fn register(registry: &mut Registry) {
    registry.tracing_steps.extend([derive, flags::derive]);
    registry.details.push(fields::DETAILS);
    registry.operation::<flags::MoveProbes>();
    registry.inspectors.push((ProbeOverride::SECTION, inspect::ui));
    registry.tools.push(tool::tool());
}

fn derive(_: &Document, pass: &mut Pass, world: &mut World) {
    const NAME: &str = "what probes see";
    let city = world.channels.get::<Keyed<City>>().cloned().unwrap_or_default();
    let Some(scenery) = world.channels.get::<Keyed<Scenery>>().cloned() else { return };
    let known = pass.or_last_good::<Arc<Lookout>>(NAME, None);
    let lookout =
        known.filter(|own| own.city == city && own.scenery == scenery).unwrap_or_else(|| {
            let (survey, batches, sights) = Default::default();
            Arc::new(Lookout { city, scenery, survey, batches, sights })
        });
    pass.or_last_good(NAME, Some(lookout.clone()));
    world.channels.publish(lookout);
}

/// What is seen from a point, of the scene at rest. None if the tracing steps have not run.
pub fn of(snapshot: Snapshot, position: Vec3) -> Option<Arc<Sight>> {
    let lookout = snapshot.channel::<Arc<Lookout>>()?;
    let sights = || lookout.sights.lock().unwrap_or_else(PoisonError::into_inner);
    let place = position.to_array().map(f32::to_bits);
    if let Some(known) = sights().get(&place) {
        return Some(known.clone());
    }
    let buildings = lookout.survey().draw_list(position);
    let batches =
        lookout.batches.get_or_init(|| BuildingBatches::new(&lookout.city, &lookout.scenery));
    let unseen_batches = Keyed::new(batches.without(&buildings.visible));
    let sight = Arc::new(Sight { buildings, unseen_batches });
    let mut sights = sights();
    if sights.len() >= MOST_REMEMBERED {
        sights.clear();
    }
    sights.insert(place, sight.clone());
    Some(sight)
}

/// Whether a building is beyond a probe's own nine tiles.
fn is_impostor(grid: Grid, probe: &Probe, building: &Building) -> bool {
    let [own, other] =
        [probe.position.xz(), building.footprint.interior_point()].map(|point| grid.tile_at(point));
    own.x.abs_diff(other.x).max(own.z.abs_diff(other.z)) > 1
}
