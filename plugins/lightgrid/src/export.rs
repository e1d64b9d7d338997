//! `export lightgrid`: each tile's volumes, its baked files, and Bevy's irradiance volumes.

use std::collections::BTreeSet;
use std::f32::consts::PI;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use glam::{IVec3, ivec3};
use limelight_api::Snapshot;
use limelight_api::export::{Bulk, ExportError, Exporter, Files, Options, Sink, tiles_in};
use limelight_bake::grid::file::Index;
use limelight_bake::grid::{SAMPLES, SIDE, Sample, State, cell_of, refill};
use limelight_derive::Tile;
use limelight_formats::ktx2;
use limelight_world::Preset;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use crate::items::to_json;
use crate::plan::Plan;
use crate::store::{self, Catalog};

const NAME: &str = "lightgrid";
/// Of one irradiance volume, which is then 400 MB.
const MOST_SAMPLES: i64 = 1 << 24;

pub const EXPORTER: Exporter = Exporter {
    name: NAME,
    summary: "Each tile's capture volumes, its bake, and for Bevy a KTX2 of 6 to 80 MB a sky",
    plays_curves: false,
    draws: |_| false,
    has_content: |snapshot| {
        snapshot
            .channel::<Plan>()
            .is_some_and(|plan| plan.refusal.is_some() || plan.kept_tiles().next().is_some())
    },
    has_tile: |snapshot, tile| {
        snapshot.channel::<Plan>().is_some_and(|plan| !plan.slots(tile).is_empty())
    },
    earlier: |out| {
        let of_tile = |tile| {
            Preset::ALL
                .map(|preset| names(preset, tile))
                .concat()
                .into_iter()
                .chain([format!("{tile}.json")])
        };
        tiles_in(&out.join(NAME))
            .into_iter()
            .flat_map(of_tile)
            .map(|name| format!("{NAME}/{name}"))
            .collect()
    },
    write: |snapshot, options| Ok(lists(snapshot, options)),
};

pub const BULK: Bulk = Bulk { name: NAME, is_slow: false, write: bakes };

fn names(preset: Preset, tile: Tile) -> [String; 2] {
    ["grid", "ktx2"].map(|suffix| format!("{tile}_{}.{suffix}", preset.name()))
}

fn tiles(plan: &Plan, options: &Options) -> BTreeSet<Tile> {
    let is_wanted = |tile: &Tile| {
        !plan.slots(*tile).is_empty() && (options.tiles.is_empty() || options.tiles.contains(tile))
    };
    plan.tiles.keys().copied().filter(is_wanted).collect()
}

/// The first volume of the box round those of a file, and how many it spans.
fn extent(index: &Index) -> Option<(IVec3, IVec3)> {
    let places = || index.keys().copied().map(IVec3::from);
    let first = places().reduce(IVec3::min)?;
    Some((first, places().reduce(IVec3::max)? - first + 1))
}

fn lists(snapshot: Snapshot, options: &Options) -> Files {
    let Some(plan) = snapshot.channel::<Plan>() else { return Files::new() };
    let catalog = snapshot.bakes.map(|own| Catalog::read(own.folder())).unwrap_or_default();
    let file = |tile: Tile| {
        let list = |is_kept: bool| {
            let slots = plan.slots(tile).iter().filter(|slot| slot.is_kept() == is_kept);
            slots.map(|slot| format!("\n  {}", to_json(slot))).collect::<Vec<_>>().join(",")
        };
        let baked = Preset::ALL.into_iter().filter_map(|preset| {
            let (index, [grid, ktx2]) = (catalog.indices.get(&(preset, tile))?, names(preset, tile));
            let (first, size) = extent(index)?;
            let input = |place: IVec3| Some(index.get(&place.to_array())?.stamp.input);
            let stale = plan.kept(tile).filter(|slot| input(slot.place) != Some(slot.inputs[preset as usize])).count();
            let own = json!({ "grid": grid, "ktx2": ktx2, "min": first * SIDE, "size": size * SIDE, "stale": stale });
            Some((preset.name().to_owned(), own))
        });
        let baked = Value::from(baked.collect::<Map<_, _>>());
        let text = format!(
            "{{\"volumes\": [{}\n], \"dropped\": [{}\n], \"baked\": {baked}}}\n",
            list(true),
            list(false)
        );
        (format!("{NAME}/{tile}.json"), text.into_bytes())
    };
    tiles(plan, options).into_iter().map(file).collect()
}

fn bakes(snapshot: Snapshot, options: &Options, sink: Sink) -> Result<(), ExportError> {
    let Some((plan, bakes)) = snapshot.channel::<Plan>().zip(snapshot.bakes) else { return Ok(()) };
    plan.refusal.clone().map_or(Ok(()), |cause| Err(ExportError::Refused(cause)))?;
    let (tiles, mut files) = (tiles(plan, options), store::files(bakes.folder()));
    files.retain(|(_, tile)| tiles.contains(tile));
    // Two at a time, since a tower's tile takes hundreds of megabytes.
    for (number, some) in files.chunks(2).enumerate() {
        let convert = |&(preset, tile): &(Preset, Tile)| {
            let path = store::path(bakes.folder(), preset, tile);
            let contents = converted(&path).map_err(|error| store::fault(&path, &error))?;
            Ok(names(preset, tile)
                .map(|name| format!("{NAME}/{name}"))
                .into_iter()
                .zip(contents)
                .collect())
        };
        let made: Vec<Files> = some.par_iter().map(convert).collect::<Result<_, ExportError>>()?;
        sink(
            made.into_iter().flatten().collect(),
            (2 * number + some.len()) as f32 / files.len() as f32,
        )?;
    }
    Ok(())
}

/// The file itself, and its irradiance volume.
fn converted(path: &Path) -> io::Result<Vec<Vec<u8>>> {
    let (mut file, index) = store::open(path)?;
    let Some((first, volumes)) = extent(&index) else { return Ok(Vec::new()) };
    let size = volumes * SIDE;
    if size.as_dvec3().element_product() > MOST_SAMPLES as f64 {
        return Err(io::Error::other(
            "its volumes span too much for one irradiance volume; make the tiles smaller, or force the highest volumes out",
        ));
    }
    let mut texels = vec![0; 6 * size.element_product() as usize];
    let (row, mut below) = ((size.x * size.z) as usize, None::<Slab>);
    let mut slab = Slab::read(&mut file, &index, first, volumes)?;
    for layer in 0..volumes.y {
        let above = Slab::read(&mut file, &index, first + IVec3::Y * (layer + 1), volumes)?;
        // With a row from each side, so that a roof at the top of a layer takes its light from above.
        let under = below.unwrap_or_else(|| Slab {
            samples: vec![Sample::default(); row],
            known: vec![false; row],
        });
        let mut samples = [&under.samples[..], &slab.samples, &above.samples[..row]].concat();
        let mut known = [&under.known[..], &slab.known, &above.known[..row]].concat();
        let top = SIDE as usize * row..(SIDE as usize + 1) * row;
        let is_bare = !known.contains(&true);
        known[..row].iter_mut().for_each(|own| *own |= is_bare);
        refill(size.with_y(SIDE + 2), &mut samples, &mut known);
        for (number, sample) in samples[row..top.end].iter().enumerate() {
            let number = number as i32;
            let cell = ivec3(
                number % size.x,
                layer * SIDE + number / row as i32,
                number / size.x % size.z,
            );
            for (face, own) in (0..).zip(sample.0) {
                let texel = cell + ivec3(0, face % 2, face / 2) * size;
                texels[((texel.z * 2 * size.y + texel.y) * size.x + texel.x) as usize] =
                    ktx2::rgb9e5((own.lux / PI).into());
            }
        }
        below = Some(Slab {
            samples: samples[top].to_vec(),
            known: slab.known[slab.known.len() - row..].to_vec(),
        });
        slab = above;
    }
    Ok(vec![
        fs::read(path)?,
        ktx2::write_volume((size * ivec3(1, 2, 3)).as_uvec3().into(), &texels),
    ])
}

/// One layer of volumes, as one box of samples.
struct Slab {
    samples: Vec<Sample>,
    known: Vec<bool>,
}

impl Slab {
    fn read(file: &mut File, index: &Index, first: IVec3, volumes: IVec3) -> io::Result<Self> {
        let count = (volumes.x * volumes.z) as usize * SAMPLES;
        let mut slab = Self { samples: vec![Sample::default(); count], known: vec![false; count] };
        for (&place, entry) in index.iter().filter(|(place, _)| place[1] == first.y) {
            let volume = entry.volume(file, SIDE)?;
            for (number, (state, sample)) in
                volume.states.into_iter().zip(volume.samples).enumerate()
            {
                let cell = (IVec3::from(place) - first) * SIDE + cell_of(number, SIDE);
                let own =
                    ((cell.y * volumes.z * SIDE + cell.z) * volumes.x * SIDE + cell.x) as usize;
                (slab.samples[own], slab.known[own]) = (sample, state != State::Buried);
            }
        }
        Ok(slab)
    }
}
