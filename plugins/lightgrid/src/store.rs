//! The files under `baked/lightgrid/`: one for each preset and tile.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use limelight_bake::grid::Packed;
use limelight_bake::grid::file::{self, Index, Stamp};
use limelight_derive::{Keyed, Tile, key_of};
use limelight_document::storage::{Fault, FileError, failed_at};
use limelight_world::Preset;

/// A draft this old was left by a bake that was killed.
const ABANDONED: Duration = Duration::from_secs(600);

pub type Volumes = BTreeMap<[i32; 3], (Stamp, Packed)>;

pub fn path(folder: &Path, preset: Preset, tile: Tile) -> PathBuf {
    folder.join("lightgrid").join(preset.name()).join(format!("{tile}.grid"))
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

pub fn files(folder: &Path) -> Vec<(Preset, Tile)> {
    let of_preset = |preset: Preset| {
        entries(&folder.join("lightgrid").join(preset.name())).filter_map(move |entry| {
            let name = entry.file_name();
            let stem = name.to_str()?.strip_suffix(".grid")?;
            Some((preset, stem.parse::<Tile>().ok().filter(|tile| tile.to_string() == stem)?))
        })
    };
    let mut files: Vec<_> = Preset::ALL.into_iter().flat_map(of_preset).collect();
    files.sort_unstable();
    files
}

/// For a file that does not read.
pub fn fault(path: &Path, error: &io::Error) -> FileError {
    let remedy =
        if error.kind() == io::ErrorKind::InvalidData { "; bake again to replace it" } else { "" };
    Fault::new(format!("{error}{remedy}")).in_file(path)
}

pub fn open(path: &Path) -> io::Result<(File, Index)> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut file = File::open(path)?;
    file::read_index(&mut file).map(|index| (file, index))
}

/// The volumes that can be read, and whether those are all of the file. One that cannot be replaced
/// without loss, such as a later version's, is an error.
pub fn salvage(path: &Path) -> Result<(Volumes, bool), FileError> {
    match open(path) {
        Ok((mut file, index)) => {
            let read = index.iter().filter_map(|(&place, entry)| {
                Some((place, (entry.stamp, entry.read(&mut file).ok()?)))
            });
            let volumes: Volumes = read.collect();
            let is_whole = volumes.len() == index.len();
            Ok((volumes, is_whole))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok((Volumes::new(), true)),
        Err(error) if error.kind() == io::ErrorKind::InvalidData => Ok((Volumes::new(), false)),
        Err(error) => Err(fault(path, &error)),
    }
}

/// Whole or not at all, even while another machine writes the same file. With no volumes, it is removed.
pub fn write(path: &Path, volumes: &Volumes) -> Result<(), FileError> {
    let folder = path.parent().unwrap_or(path);
    if volumes.is_empty() {
        let absent = |error: io::Error| {
            if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) }
        };
        return fs::remove_file(path).or_else(absent).map_err(failed_at(path));
    }
    // The standard hasher is seeded at random, and process ids repeat between machines.
    let unique =
        std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), std::process::id());
    let draft = path.with_extension(format!("{unique:016x}.draft"));
    let write = || {
        fs::create_dir_all(folder)?;
        let mut file = File::create_new(&draft)?;
        file.write_all(&file::write(volumes))?;
        file.sync_all()?;
        fs::rename(&draft, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&draft))).map_err(failed_at(path))
}

pub fn remove_abandoned_drafts(folder: &Path) {
    for entry in
        Preset::ALL.into_iter().flat_map(|own| entries(&folder.join("lightgrid").join(own.name())))
    {
        let age =
            entry.metadata().and_then(|own| own.modified()).ok().and_then(|own| own.elapsed().ok());
        if entry.path().extension().is_some_and(|own| own == "draft") && age > Some(ABANDONED) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// What every file lists.
#[derive(Clone, Default, PartialEq)]
pub struct Catalog {
    /// Each has the key of its file's time and length.
    pub indices: BTreeMap<(Preset, Tile), Keyed<Index>>,
    pub faults: BTreeMap<(Preset, Tile), FileError>,
}

impl Catalog {
    pub fn read(folder: &Path) -> Self {
        Self::default().refreshed(folder)
    }

    /// Only files that have changed are read again.
    pub fn refreshed(&self, folder: &Path) -> Self {
        let mut fresh = Self::default();
        for name @ (preset, tile) in files(folder) {
            let path = path(folder, preset, tile);
            let Ok(metadata) = fs::metadata(&path) else { continue };
            let time = metadata
                .modified()
                .ok()
                .and_then(|own| own.duration_since(SystemTime::UNIX_EPOCH).ok());
            let key = key_of(&(name, time, metadata.len()));
            let known = self.indices.get(&name).filter(|own| own.key() == key);
            fresh.faults.extend(known.and(self.faults.get(&name)).map(|own| (name, own.clone())));
            let index = known.cloned().unwrap_or_else(|| {
                let index = open(&path)
                    .inspect_err(|error| drop(fresh.faults.insert(name, fault(&path, error))));
                Keyed::known(key, index.map(|own| own.1).unwrap_or_default())
            });
            fresh.indices.insert(name, index);
        }
        fresh
    }

    pub fn has(&self, preset: Preset) -> bool {
        self.indices.keys().any(|own| own.0 == preset)
    }
}
