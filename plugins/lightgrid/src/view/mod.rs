//! The baked light in the picture, and its overlays.

mod loader;
mod overlays;
mod shelf;

use limelight_api::{ForExport, Scene, Snapshot};
use limelight_bake::grid::volume_at;
use limelight_derive::Keyed;
use limelight_viewport::{BakedLight, BakedVolume};
use limelight_world::Preset;

use crate::GridSettings;
pub use overlays::{Shown, color, tools};
pub use shelf::Shelf;

/// The finest samples are held round a point at most this far in front of the eye.
const AHEAD_M: f32 = 70.0;

/// With what does not depend on the camera, so that cube maps are not captured again as it moves.
pub fn paint(snapshot: Snapshot, scene: &mut Scene) {
    light(snapshot, scene, Shelf::steady);
}

pub fn finish(snapshot: Snapshot, scene: &mut Scene) {
    let camera = scene.camera;
    let focus =
        if camera.plan { camera.target } else { camera.eye.move_towards(camera.target, AHEAD_M) };
    light(snapshot, scene, |shelf, preset| {
        Some(shelf.resident(preset, Some(volume_at(focus)))?.near.clone())
    });
}

fn light(
    snapshot: Snapshot,
    scene: &mut Scene,
    volumes: impl Fn(&Shelf, Preset) -> Option<Keyed<Vec<BakedVolume>>>,
) {
    let is_used = snapshot.channel::<ForExport>().is_none()
        && snapshot.document.settings::<GridSettings>().used;
    let Some(shelf) = snapshot.bakes.filter(|_| is_used).map(Shelf::of) else { return };
    let shown = scene.presets.into_iter().filter(|(_, share)| *share > 0.0);
    let presets: Option<Vec<_>> =
        shown.map(|(preset, share)| Some((volumes(&shelf, preset)?, share))).collect();
    scene.baked = presets.map(|presets| BakedLight {
        presets,
        split: None,
        stale: None,
        marks_invalid: false,
    });
}
