//! Reads the volumes nearest a focus, within a budget, and keeps them while they stay near.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::PathBuf;

use glam::IVec3;
use limelight_bake::grid::file::Entry;
use limelight_bake::grid::{COARSE_SIDE, SIDE, State, Volume};
use limelight_derive::{Key, Keyed, Tile, key_of};
use limelight_viewport::{BakedSample, BakedVolume};
use limelight_world::Preset;

use crate::store::{self, Catalog};

/// For each preset, at 4 KiB and 256 KiB each.
const MOST_COARSE: usize = 16_000;
const MOST_FINE: usize = 256;
/// The coarse volumes are chosen round a point on a lattice this many volumes wide, so they seldom change.
const COARSE_STEP: i32 = 16;

pub struct Resident {
    /// Nearest first.
    pub near: Keyed<Vec<BakedVolume>>,
    /// The same, with fine samples only if all have them.
    pub steady: Keyed<Vec<BakedVolume>>,
    /// Of the fine ones.
    pub states: HashMap<IVec3, Keyed<Vec<State>>>,
}

#[derive(Clone)]
struct Level {
    samples: Keyed<Vec<BakedSample>>,
    states: Keyed<Vec<State>>,
}

pub struct Loader {
    folder: PathBuf,
    catalog: Catalog,
    levels: [HashMap<Key, Level>; 4],
}

impl Loader {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, catalog: Catalog::default(), levels: Default::default() }
    }

    pub fn catalog(&mut self) -> Catalog {
        self.catalog = self.catalog.refreshed(&self.folder);
        self.catalog.clone()
    }

    /// With no focus, there are fine samples only if all can have them.
    pub fn resident(&mut self, preset: Preset, focus: Option<IVec3>) -> Resident {
        let files = self.catalog.indices.iter().filter(|((own, _), _)| *own == preset);
        let all = files.flat_map(|((_, tile), index)| {
            index.iter().map(|(&place, &entry)| (IVec3::from(place), *tile, entry))
        });
        let mut all: Vec<(IVec3, Tile, Entry)> = all.collect();
        let fine = if focus.is_some() || all.len() <= MOST_FINE { MOST_FINE } else { 0 };
        let focus = focus.unwrap_or_default();
        let distance = |place: IVec3, to: IVec3| {
            ((place - to).as_i64vec3().length_squared(), place.to_array())
        };
        if all.len() > MOST_COARSE {
            let center =
                (focus + COARSE_STEP / 2).div_euclid(IVec3::splat(COARSE_STEP)) * COARSE_STEP;
            all.select_nth_unstable_by_key(MOST_COARSE, |own| distance(own.0, center));
            all.truncate(MOST_COARSE);
        }
        all.sort_unstable_by_key(|own| distance(own.0, focus));

        let key = |place: IVec3, entry: &Entry, side: i32| {
            key_of(&(preset, place, entry.checksum(), side))
        };
        let mut known = std::mem::take(&mut self.levels[preset as usize]);
        let mut missing = BTreeMap::<Tile, Vec<_>>::new();
        for (rank, (place, tile, entry)) in all.iter().enumerate() {
            for side in [COARSE_SIDE, SIDE].into_iter().take(1 + usize::from(rank < fine)) {
                let key = key(*place, entry, side);
                match known.remove(&key) {
                    Some(level) => drop(self.levels[preset as usize].insert(key, level)),
                    None => missing.entry(*tile).or_default().push((key, *place, *entry, side)),
                }
            }
        }
        for (tile, wanted) in missing {
            if let Err(error) = self.read(preset, tile, &wanted) {
                self.catalog.faults.insert(
                    (preset, tile),
                    store::fault(&store::path(&self.folder, preset, tile), &error),
                );
            }
        }

        let (levels, mut states) = (&self.levels[preset as usize], HashMap::new());
        let volume = |(place, _, entry): &(IVec3, Tile, Entry)| {
            let (coarse, fine) = (
                levels.get(&key(*place, entry, COARSE_SIDE))?,
                levels.get(&key(*place, entry, SIDE)),
            );
            states.extend(fine.map(|own| (*place, own.states.clone())));
            Some(BakedVolume {
                place: *place,
                coarse: coarse.samples.clone(),
                fine: fine.map(|own| own.samples.clone()),
            })
        };
        let near: Vec<_> = all.iter().filter_map(volume).collect();
        let fits = near.len() <= MOST_FINE;
        let steady = near
            .iter()
            .map(|own| BakedVolume { fine: own.fine.clone().filter(|_| fits), ..own.clone() });
        Resident { steady: keyed(steady.collect()), near: keyed(near), states }
    }

    fn read(
        &mut self,
        preset: Preset,
        tile: Tile,
        wanted: &[(Key, IVec3, Entry, i32)],
    ) -> io::Result<()> {
        // A file that has been replaced or removed since it was listed is read when it is next listed.
        let Ok((mut file, index)) = store::open(&store::path(&self.folder, preset, tile)) else {
            return Ok(());
        };
        for &(key, place, entry, side) in wanted {
            let Some(entry) =
                index.get(&place.to_array()).filter(|own| own.checksum() == entry.checksum())
            else {
                continue;
            };
            let volume = entry.volume(&mut file, side)?;
            let level = Level {
                samples: Keyed::known(key, for_gpu(&volume)),
                states: Keyed::known(key, volume.states),
            };
            self.levels[preset as usize].insert(key, level);
        }
        Ok(())
    }
}

/// With a key that does not depend on their order.
fn keyed(volumes: Vec<BakedVolume>) -> Keyed<Vec<BakedVolume>> {
    let levels = volumes.iter().flat_map(|own| own.fine.iter().chain([&own.coarse]));
    Keyed::known(levels.fold(0, |all, level| all ^ level.key()), volumes)
}

fn for_gpu(volume: &Volume) -> Vec<BakedSample> {
    let samples = volume.states.iter().zip(&volume.walls).zip(&volume.samples);
    let pack = samples.map(|((state, walls), sample)| match state {
        State::Buried => BakedSample::BURIED,
        _ => BakedSample::new(walls.0, sample.0.map(|face| (face.lux, face.lean))),
    });
    pack.collect()
}
