use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::journal::{Journal, is_git_folder};
use super::{Changes, Fault, FileError, Files, PRIVATE_FOLDER, PROJECT_FILE, failed_at, read_file};
use crate::{Document, Merged, Schema, merge};

/// A file this young may change again without its time changing, so its time is not trusted.
const SETTLE: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(
        "{0}\nThat file does not read, so it is not overwritten. Fix or remove it, then try again."
    )]
    Broken(FileError),
    #[error("{0} was also changed on disk meanwhile, so nothing was saved; try again")]
    Conflict(String),
}

/// What changed on disk.
pub struct Refresh {
    /// What the folder held before.
    pub before: Document,
    pub paths: Vec<String>,
}

/// A project folder, and what it held when it was last read or written.
#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
    files: Files,
    saved: Document,
    /// Time and length of the files that need not be read again while these stay the same.
    settled: BTreeMap<String, (SystemTime, u64)>,
}

impl Store {
    /// A file that does not read is left out and listed in [`Files::broken`].
    pub fn open(root: &Path, schema: Arc<Schema>) -> Result<Self, FileError> {
        root.metadata().map_err(failed_at(root))?;
        let mut store = Self::unread(root, schema);
        let _lock = Journal::lock_to_read(root)?;
        if !root.join(PROJECT_FILE).exists() {
            let cause = format!(
                "this is not a project: it has no {PROJECT_FILE}; `limelight new` makes one"
            );
            return Err(Fault::new(cause).in_file(root));
        }
        store.read();
        Ok(store)
    }

    /// Writes a new project into a folder that holds none. From a `previous` project it also takes
    /// the comments, and the files that this build does not know.
    pub fn create(
        root: &Path,
        document: &Document,
        previous: Option<&Self>,
    ) -> Result<Self, FileError> {
        let mut store = Self::unread(root, document.schema().clone());
        let mut changes = Changes::new();
        if let Some(previous) = previous {
            changes.extend(previous.files.all());
            collect_files(&previous.root, "", root, &mut changes)?;
        }
        changes.extend(previous.unwrap_or(&store).changes(document));
        changes.retain(|_, bytes| bytes.is_some());
        if let Some(taken) = [PROJECT_FILE]
            .into_iter()
            .chain(changes.keys().map(String::as_str))
            .find(|path| root.join(path).exists())
        {
            return Err(Fault::new(format!(
                "it already has {taken}; choose a new or empty folder"
            ))
            .in_file(root));
        }
        fs::create_dir_all(root).map_err(failed_at(root))?;
        let journal = Journal::lock(root)?;
        journal.stage(&changes)?;
        journal.finish()?;
        store.read();
        Ok(store)
    }

    fn unread(root: &Path, schema: Arc<Schema>) -> Self {
        let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
        Self {
            root,
            saved: Document::new(schema.clone()),
            files: Files::new(schema),
            settled: BTreeMap::new(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    /// The document that the folder holds.
    pub fn saved(&self) -> &Document {
        &self.saved
    }

    /// What saving `document` would write.
    pub fn changes(&self, document: &Document) -> Changes {
        self.files.changes(&self.saved, document)
    }

    /// Reads what changed on disk. Our own writes, and edits to comments alone, give `None`.
    pub fn refresh(&mut self) -> Result<Option<Refresh>, FileError> {
        let _lock = Journal::lock_to_read(&self.root)?;
        let before = self.saved.clone();
        let paths = self.read();
        Ok((self.saved != before).then_some(Refresh { before, paths }))
    }

    /// Writes the files that changed, all or none. What others saved since the last read is merged
    /// in, so [`Self::saved`] may then hold more than `document`.
    pub fn save(&mut self, document: &Document) -> Result<(), SaveError> {
        let journal = Journal::lock(&self.root)?;
        let mut next = self.clone();
        next.read();
        let Merged { document, conflicts } = merge(&self.saved, document, &next.saved);
        if let Some(conflict) = conflicts.first() {
            return Err(SaveError::Conflict(conflict.path.clone()));
        }
        let changes = next.changes(&document);
        let in_the_way = |error: &&FileError| {
            changes.keys().any(|path| Path::new(path).starts_with(&error.file))
                || !self.root.join(PROJECT_FILE).exists()
        };
        if let Some(error) = next.files.broken().find(in_the_way) {
            return Err(SaveError::Broken(error.clone()));
        }
        if !changes.is_empty() {
            journal.stage(&changes)?;
            journal.finish()?;
            next.read();
        }
        *self = next;
        Ok(())
    }

    /// Returns the paths whose bytes changed.
    fn read(&mut self) -> Vec<String> {
        // A folder that is gone, or mid-move, must not read as an emptied project.
        if !self.root.join(PROJECT_FILE).exists() {
            self.settled.clear();
            self.files.mark_broken(
                PROJECT_FILE,
                Fault::new("the file is gone; restore it, or use Save as"),
            );
            return Vec::new();
        }
        let mut changes: Changes = self.files.paths().map(|path| (path.clone(), None)).collect();
        let settled = std::mem::take(&mut self.settled);
        let folders = [("", false)].into_iter().chain(self.files.folders());
        let mut folders: Vec<_> = folders.map(|(name, nested)| (name.to_owned(), nested)).collect();
        while let Some((folder, nested)) = folders.pop() {
            let entries = match fs::read_dir(self.root.join(&folder)) {
                Ok(entries) => entries,
                Err(error) if matches!(error.kind(), NotFound | NotADirectory) => continue,
                // Its files are not gone, so they keep their last values.
                Err(error) => {
                    let name = if folder.is_empty() { "." } else { &folder };
                    changes.retain(|path, bytes| {
                        bytes.is_some() || !Path::new(path).starts_with(&folder)
                    });
                    self.files.mark_broken(name, failed_at(&self.root)(error).fault);
                    continue;
                }
            };
            for entry in entries.flatten() {
                let path = join(&folder, &entry.file_name().to_string_lossy());
                // Links to folders are not followed, since they can make a loop.
                if nested
                    && entry.file_type().is_ok_and(|kind| kind.is_dir())
                    && !path.contains("/.")
                {
                    folders.push((path.clone(), true));
                }
                let Ok(metadata) = entry.path().metadata() else { continue };
                if self.files.owner(&path).is_none() || metadata.is_dir() {
                    continue;
                }
                changes.remove(&path);
                let stamp = (metadata.modified().unwrap_or(SystemTime::now()), metadata.len());
                if settled.get(&path) != Some(&stamp)
                    || self.files.broken().any(|error| error.file == path)
                {
                    match read_file(&entry.path()) {
                        Ok(bytes) => drop(changes.insert(path.clone(), Some(bytes))),
                        Err(error) => self.files.mark_broken(&path, error.fault),
                    }
                }
                if stamp.0.elapsed().is_ok_and(|age| age > SETTLE) {
                    self.settled.insert(path, stamp);
                }
            }
        }
        let known = self.files.all();
        self.files.update(&changes);
        self.saved = self.files.document();
        changes
            .into_iter()
            .filter(|(path, bytes)| known.get(path) != Some(bytes))
            .map(|(path, _)| path)
            .collect()
    }
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// Adds every file below `folder` that `changes` lacks, other than version control's and our own.
fn collect_files(
    root: &Path,
    folder: &str,
    destination: &Path,
    changes: &mut Changes,
) -> Result<(), FileError> {
    for entry in fs::read_dir(root.join(folder)).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = join(folder, &name);
        if name == PRIVATE_FOLDER || is_git_folder(&name) || entry.path() == destination {
            continue;
        }
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            collect_files(root, &path, destination, changes)?;
        } else if entry.path().is_file() && !changes.contains_key(&path) {
            changes.insert(path, Some(read_file(&entry.path())?));
        }
    }
    Ok(())
}
