//! Probes and markers, as the renderer's cube maps.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use glam::Vec3;
use limelight_api::{Bakes, Reflector, Scene, Snapshot, World};
use limelight_derive::overrides::Corrected;
use limelight_derive::{Keyed, Pass};
use limelight_document::{Document, Id, Record, animate};
use limelight_viewport::{CubeMap, Influence, Reflections};
use limelight_world::Camera;

use super::active::Alive;
use super::model::{Capture, CubeMarker, ReflectionSettings};
use crate::model::ProbeOverride;
use crate::{Probe, sight};

pub const REFLECTOR: Reflector = Reflector {
    paint,
    // A draw list is of the scene at rest, which a marker's moment may be far from.
    unseen: |snapshot, map| {
        let sight =
            (map.name.0 == ProbeOverride::SECTION).then(|| sight::of(snapshot, map.position));
        Some(sight??.unseen_batches.clone())
    },
};

/// The channel of one document's scene at the capture times, so that playing poses none of them again.
#[derive(Default)]
struct Moments(Mutex<(Option<(Document, u64)>, ByTime)>);
/// By the bits of the seconds.
type ByTime = HashMap<u64, Keyed<Scene>>;

pub fn forget_moments(_: &Document, _: &mut Pass, world: &mut World) {
    world.channels.publish(Moments::default());
}

/// What surrounds a cube map at a time.
pub fn moment(snapshot: Snapshot, at_rest: &Document, time_s: f64) -> Keyed<Scene> {
    let pose = || {
        let document = &animate::pose(at_rest, time_s).0;
        let then = Snapshot { document, time_s, ..snapshot };
        then.scene(Camera::looking(Vec3::ZERO, Vec3::NEG_Z)).surroundings()
    };
    let Some(Moments(known)) = snapshot.channel() else { return pose() };
    let (document, scenes) = &mut *known.lock().unwrap_or_else(PoisonError::into_inner);
    let now = (at_rest.clone(), snapshot.bakes.map_or(0, Bakes::revision));
    if document.replace(now.clone()) != Some(now) {
        scenes.clear();
    }
    scenes.entry(time_s.to_bits()).or_insert_with(pose).clone()
}

pub fn of_probe(probe: &Probe, side: u32, surroundings: Keyed<Scene>) -> CubeMap {
    CubeMap {
        name: (ProbeOverride::SECTION, probe.id.clone()),
        position: probe.position.as_vec3(),
        side,
        influence: Influence::Volume(probe.volume()),
        surroundings,
        ball_m: 0.0,
    }
}

/// It serves nothing yet. `now` gives the surroundings of one that is live.
pub fn of_marker(
    snapshot: Snapshot,
    at_rest: &Document,
    (id, marker): (&Id, &CubeMarker),
    now: impl FnOnce() -> Keyed<Scene>,
) -> CubeMap {
    CubeMap {
        name: (CubeMarker::SECTION, id.clone()),
        position: marker.center(),
        side: marker.resolution,
        influence: Influence::None,
        surroundings: match marker.capture {
            Capture::Once => moment(snapshot, at_rest, marker.capture_time),
            Capture::Live => now(),
        },
        ball_m: 0.0,
    }
}

fn paint(snapshot: Snapshot, at_rest: &Document, scene: &mut Scene) {
    let settings = snapshot.document.settings::<ReflectionSettings>();
    let now = std::cell::LazyCell::new(|| scene.surroundings());
    let alive = Alive::at(snapshot.document, snapshot.time_s);
    let markers = alive.active().iter().enumerate().map(|(rank, &own)| CubeMap {
        influence: Influence::Sphere { radius_m: own.1.radius as f32, is_default: rank == 0 },
        ..of_marker(snapshot, at_rest, own, || Keyed::clone(&now))
    });
    let probes = snapshot.channel::<Corrected<Probe>>().filter(|_| settings.use_probes);
    let probes = probes.into_iter().flat_map(Corrected::iter);
    let probes = probes.map(|probe| of_probe(probe, settings.resolution, Keyed::clone(&now)));
    let maps = markers.chain(probes).collect();
    scene.reflections = Reflections {
        maps,
        quantises: settings.quantise_gloss,
        projects: settings.box_projection,
        blend_m: settings.blend as f32,
        shown: None,
    };
}
