//! `sample grid`.

use std::collections::HashMap;
use std::path::Path;

use glam::{IVec3, Vec3};
use limelight_bake::grid::{SIDE, Sample, Volume, trilinear, volume_at};
use limelight_world::Preset;

use crate::plan::{Plan, Reason, Slot, tile_of};
use crate::store;

/// The light at each point, with a note where that is not the grid's own.
pub fn sample(
    plan: &Plan,
    folder: &Path,
    preset: Preset,
    points: &[Vec3],
) -> Result<Vec<(Sample, Option<String>)>, String> {
    /// About 35 MB.
    const MOST_HELD: usize = 64;
    let mut volumes = HashMap::<IVec3, Option<Volume>>::new();
    let mut at = |&point: &Vec3| {
        if volumes.len() > MOST_HELD {
            volumes.clear();
        }
        let first = (point - 0.5).floor();
        for place in
            trilinear(point - 0.5 - first).map(|(corner, _)| volume_at(first + corner.as_vec3()))
        {
            if let std::collections::hash_map::Entry::Vacant(entry) = volumes.entry(place) {
                entry.insert(read(plan, folder, preset, place)?);
            }
        }
        let (name, slot) =
            (format!("{},{},{}", point.x, point.y, point.z), plan.slot(volume_at(point)));
        match Volume::sample_at(point, |place| volumes.get(&place)?.as_ref()) {
            Some(sample) => Ok((sample, None)),
            None if slot.is_some_and(Slot::is_kept) => Err(format!(
                "{name} is not baked for {0}; run `limelight bake --preset {0}` on the project",
                preset.name()
            )),
            None if slot
                .is_some_and(|own| matches!(own.reason, Reason::Inside | Reason::Underground)) =>
            {
                Ok((
                    Sample::default(),
                    Some(format!(
                        "{name} is in a building or underground, where there is no light"
                    )),
                ))
            }
            None => Ok((
                Sample::under(&plan.sky(preset)),
                Some(format!("{name} is in no volume, and has the open sky's light")),
            )),
        }
    };
    points.iter().map(&mut at).collect()
}

fn read(
    plan: &Plan,
    folder: &Path,
    preset: Preset,
    place: IVec3,
) -> Result<Option<Volume>, String> {
    let path = store::path(folder, preset, tile_of(plan.grid, place));
    let read = || {
        let (mut file, index) = store::open(&path)?;
        index.get(&place.to_array()).map(|entry| entry.volume(&mut file, SIDE)).transpose()
    };
    match read() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(store::fault(&path, &error).to_string()),
        Ok(volume) => Ok(volume.map(Volume::refilled)),
    }
}
