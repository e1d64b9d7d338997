//! Unsaved work, kept on disk so that it can be offered after a crash.
//!
//! Each editor writes to a folder of its own and holds a lock there. A folder whose lock is free
//! was left by an editor that did not close properly.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::journal::{private_folder, refuse_link, write_atomically};
use super::{Changes, FileError, Files, PRIVATE_FOLDER, failed_at, parse_json, read_file};
use crate::Document;

const FOLDER: &str = "autosave";
const INDEX: &str = "index.json";
const LOCK: &str = "lock";

/// For each path, the hash that names its bytes, or none if it is to be removed.
type Index = BTreeMap<String, Option<u64>>;

pub struct Autosave {
    folder: PathBuf,
    lock: File,
}

impl Autosave {
    /// `root` is the project, or for work that has no folder yet, a folder of the user's.
    pub fn start(root: &Path) -> Result<Self, FileError> {
        let parent = private_folder(root)?.join(FOLDER);
        refuse_link(&parent)?;
        let nanos = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let folder = parent.join(format!("{nanos}-{}", std::process::id()));
        let lock = || {
            fs::create_dir_all(&folder)?;
            let lock = File::create_new(folder.join(LOCK))?;
            lock.lock().map(|()| lock)
        };
        Ok(Self { lock: lock().map_err(failed_at(&folder))?, folder })
    }

    /// Replaces the autosave. Bytes that it already holds are not written again.
    pub fn write(&self, changes: &Changes) -> Result<(), FileError> {
        let mut index = Index::new();
        let mut kept = vec![INDEX.to_owned(), LOCK.to_owned()];
        for (path, bytes) in changes {
            let hash = bytes.as_deref().map(xxhash_rust::xxh3::xxh3_64);
            if let Some((bytes, name)) = bytes.as_ref().zip(hash.map(|hash| hash.to_string())) {
                if !self.folder.join(&name).exists() {
                    write_atomically(&self.folder.join(&name), bytes)?;
                }
                kept.push(name);
            }
            index.insert(path.clone(), hash);
        }
        write_atomically(
            &self.folder.join(INDEX),
            &serde_json::to_vec(&index).unwrap_or_default(),
        )?;
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if !kept.iter().any(|name| entry.file_name() == name.as_str()) {
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }

    /// Removes it. Dropping it instead leaves it to be recovered.
    pub fn discard(self) {
        drop(self.lock);
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// Work that an editor left unsaved.
pub struct Recovery {
    autosave: Autosave,
    pub changes: Changes,
}

impl Recovery {
    /// The newest one under `root`.
    pub fn find(root: &Path) -> Option<Self> {
        let private = root.join(PRIVATE_FOLDER);
        let parent = private.join(FOLDER);
        refuse_link(&private).and(refuse_link(&parent)).ok()?;
        // Autosaving clears out its folder, so that must not be a link to another.
        let entries = fs::read_dir(parent).ok()?.flatten();
        let mut folders: Vec<_> = entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .map(|entry| entry.path())
            .collect();
        folders.sort();
        folders.into_iter().rev().find_map(Self::read)
    }

    fn read(folder: PathBuf) -> Option<Self> {
        let index: Index = parse_json(&read_file(&folder.join(INDEX)).ok()?).ok()?;
        // Opening a named pipe would wait for ever.
        let lock = File::open(Some(folder.join(LOCK)).filter(|path| path.is_file())?).ok()?;
        lock.try_lock().ok()?;
        let bytes = |hash: Option<u64>| {
            hash.map(|hash| read_file(&folder.join(hash.to_string()))).transpose()
        };
        let changes: Changes = index
            .into_iter()
            .map(|(path, hash)| Some((path, bytes(hash).ok()?)))
            .collect::<Option<_>>()?;
        (!changes.is_empty()).then_some(Self { autosave: Autosave { folder, lock }, changes })
    }

    /// The work, laid over the project's files as they are now.
    pub fn document(&self, mut files: Files) -> Document {
        files.update(&self.changes);
        files.document()
    }

    /// Carries on autosaving into the same folder, so that there is no moment without a copy.
    pub fn into_autosave(self) -> Autosave {
        self.autosave
    }
}
