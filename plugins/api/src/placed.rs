//! What lamps, probes and other placed things share: their overrides have a `position` and the
//! hidden fields `anchor`, `was` and `tile`.

use glam::{DVec3, Vec3Swizzles};
use limelight_derive::overrides::{Corrected, Placed};
use limelight_document::{Edit, Id, Object};
use limelight_geometry::millimetres;
use serde_json::{Value, json};

use crate::{Problem, Severity, Snapshot, World};

pub fn ids<T: Placed>(world: &World) -> Vec<Id> {
    world
        .channels
        .get::<Corrected<T>>()
        .into_iter()
        .flat_map(Corrected::iter)
        .map(|item| item.id().clone())
        .collect()
}

/// For [`crate::Generated::anchor`]. `was` gives what an orphan needs in order to look the same.
pub fn anchor<T: Placed>(
    snapshot: Snapshot,
    id: &str,
    record: &mut Object,
    was: fn(&T) -> Value,
) -> bool {
    let items = snapshot.channel::<Corrected<T>>();
    let original = items.and_then(|items| match items.matches.originals.get(id) {
        None if items.matches.corrected().all(|item| **item.id() != *id) => items.find(id),
        original => original,
    });
    if let Some(original) = original {
        record.extend([
            ("anchor".to_owned(), json!(original.position())),
            ("was".to_owned(), was(original)),
        ]);
    }
    let point = |name: &str| serde_json::from_value::<DVec3>(record.get(name)?.clone()).ok();
    let Some(place) = point("anchor").or(point("position")) else { return false };
    record.insert("tile".into(), snapshot.world.grid.tile_at(place.xz()).to_string().into());
    true
}

/// The path and the edit of a new thing, named after its tile so that two artists' names differ.
pub fn add(snapshot: Snapshot, section: &str, position: DVec3) -> (String, Vec<Edit>) {
    let stem = format!("manual-{}", snapshot.world.grid.tile_at(position.xz()));
    let path = format!("{section}/{}", snapshot.document.free_id(section, &stem));
    (path.clone(), vec![Edit::set(path, json!({ "position": millimetres(position) }))])
}

pub fn orphan_problems<T: Placed>(items: &Corrected<T>, section: &str, noun: &str) -> Vec<Problem> {
    let problems = items.matches.orphans.iter().map(|orphan| {
        let path = format!("{section}/{}", orphan.id);
        let is_removal = items.matches.removed.iter().any(|item| *item.id() == orphan.id);
        let item = items.find(&orphan.id).filter(|_| !is_removal);
        let outcome = if item.is_some() {
            "It stays where you put it."
        } else {
            "Your change does nothing for now."
        };
        let message =
            format!("Orphan: no generated {noun} is near {} any more. {outcome}", orphan.id);
        let mut problem =
            Problem::new(Severity::Warning, message).at(item.map_or(orphan.anchor, T::position));
        if let Some(nearest) = orphan.nearest {
            problem = problem.fix("Reattach", vec![Edit::set(format!("{path}/anchor"), nearest)]);
        }
        if !is_removal {
            let position =
                Edit::set(format!("{path}/position"), item.map_or(orphan.anchor, T::position));
            problem = problem
                .fix("Keep as manual", vec![position, Edit::unset(format!("{path}/anchor"))]);
        }
        problem.fix("Discard", vec![Edit::unset(&path)]).about(path)
    });
    problems.collect()
}
