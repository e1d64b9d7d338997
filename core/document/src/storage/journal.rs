//! A save that is all or nothing across files: stage, sync, journal, rename.
//!
//! Until the journal exists the project is untouched. Once it does, whoever next opens the project
//! finishes the renames.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use super::{Changes, Fault, FileError, PRIVATE_FOLDER, failed_at, parse_json, read_file};

/// For each path, the number of its staged file, or none to remove it.
type Plan = BTreeMap<String, Option<usize>>;

/// Holds off other writers of the project until it is dropped.
pub struct Journal {
    root: PathBuf,
    private: PathBuf,
    _lock: File,
}

impl Journal {
    /// Waits for other writers, and finishes a save that was cut short.
    pub fn lock(root: &Path) -> Result<Self, FileError> {
        let private = private_folder(root)?;
        let path = private.join("lock");
        refuse_link(&path)?;
        // Opening a named pipe would wait for ever.
        if path.exists() && !path.is_file() {
            return Err(Fault::new("this is not a file; remove it").in_file(&path));
        }
        let lock =
            File::options().append(true).create(true).open(&path).map_err(failed_at(&path))?;
        lock.lock().map_err(failed_at(&path))?;
        let journal = Self { root: root.to_owned(), private, _lock: lock };
        journal.finish()?;
        Ok(journal)
    }

    /// For readers: a project that nobody has written here, or that is read-only, needs no lock.
    pub fn lock_to_read(root: &Path) -> Result<Option<Self>, FileError> {
        let private = root.join(PRIVATE_FOLDER);
        if private.join("journal.json").exists() {
            return Self::lock(root).map(Some);
        }
        Ok(private.join("lock").exists().then(|| Self::lock(root).ok()).flatten())
    }

    /// Makes the changes durable without touching the project's files.
    pub fn stage(&self, changes: &Changes) -> Result<(), FileError> {
        let staged = self.private.join("staged");
        // Whatever is left there never reached a journal.
        let _ = fs::remove_dir_all(&staged);
        fs::create_dir(&staged).map_err(failed_at(&staged))?;
        // On a full disk, what was staged would take the last of the room.
        self.stage_in(&staged, changes).inspect_err(|_| {
            if !self.private.join("journal.json").exists() {
                let _ = fs::remove_dir_all(&staged);
            }
        })
    }

    fn stage_in(&self, staged: &Path, changes: &Changes) -> Result<(), FileError> {
        let mut plan = Plan::new();
        for (number, (path, bytes)) in changes.iter().enumerate() {
            let destination = self.destination(path)?;
            refuse_read_only(destination.parent().unwrap_or(&self.root))?;
            if let Some(bytes) = bytes {
                write_synced(&staged.join(number.to_string()), bytes)
                    .map_err(|error| error.fault.in_file(&destination))?;
            }
            plan.insert(path.clone(), bytes.as_ref().map(|_| number));
        }
        // One file's new folder may have taken another's name, and that journal could never be finished.
        plan.keys().try_for_each(|path| self.destination(path).map(drop))?;
        sync_folder(staged);
        write_atomically(
            &self.private.join("journal.json"),
            &serde_json::to_vec(&plan).unwrap_or_default(),
        )
    }

    /// Carries out the journal, if there is one. Each step can be repeated.
    pub fn finish(&self) -> Result<(), FileError> {
        let journal = self.private.join("journal.json");
        if !journal.exists() {
            return Ok(());
        }
        let plan: Plan =
            parse_json(&read_file(&journal)?).map_err(|fault| fault.in_file(&journal))?;
        let staged = self.private.join("staged");
        refuse_link(&staged)?;
        let mut folders = BTreeSet::new();
        for (path, number) in plan {
            let destination = self.destination(&path)?;
            let done = match number {
                Some(number) => fs::rename(staged.join(number.to_string()), &destination),
                None => fs::remove_file(&destination),
            };
            if let Err(error) = done
                && error.kind() != std::io::ErrorKind::NotFound
            {
                let mut error = failed_at(&destination)(error);
                error.fault.cause +=
                    ". The save is kept, and is finished when the project is next opened";
                return Err(error);
            }
            folders.extend(destination.parent().map(PathBuf::from));
        }
        folders.iter().for_each(|folder| sync_folder(folder));
        fs::remove_file(&journal).map_err(failed_at(&journal))
    }

    /// Makes the file's folder. A journal may come with someone else's project, so it is checked.
    fn destination(&self, path: &str) -> Result<PathBuf, FileError> {
        let mut destination = self.root.clone();
        for part in Path::new(path).components() {
            if !matches!(part, Component::Normal(name) if !is_git_folder(&name.to_string_lossy())) {
                return Err(Fault::new("this path leads out of the project").in_file(path));
            }
            if destination != self.root {
                refuse_link(&destination)?;
                fs::create_dir_all(&destination).map_err(failed_at(&destination))?;
            }
            destination.push(part);
        }
        if destination.is_dir() {
            return Err(Fault::new("a folder is in the way; move it").in_file(&destination));
        }
        Ok(destination)
    }
}

/// By any spelling that macOS or Windows takes for it. What is in it can make git run programs.
pub fn is_git_folder(name: &str) -> bool {
    let name = name.split(':').next().unwrap_or(name).trim_end_matches(['.', ' ']);
    [".git", "git~1"].iter().any(|own| own.eq_ignore_ascii_case(name))
}

/// Makes the folder, which git ignores.
pub fn private_folder(root: &Path) -> Result<PathBuf, FileError> {
    let private = root.join(PRIVATE_FOLDER);
    refuse_link(&private)?;
    let ignore = private.join(".gitignore");
    if ignore.symlink_metadata().is_err() {
        fs::create_dir_all(&private).map_err(failed_at(&private))?;
        fs::write(&ignore, "*\n").map_err(failed_at(&ignore))?;
    }
    Ok(private)
}

/// Found out only at the renames, it would leave a save half done. Windows marks folders so for other reasons.
fn refuse_read_only(folder: &Path) -> Result<(), FileError> {
    if cfg!(unix) && folder.metadata().is_ok_and(|own| own.permissions().readonly()) {
        return Err(Fault::new(super::NOT_ALLOWED).in_file(folder));
    }
    Ok(())
}

pub fn refuse_link(path: &Path) -> Result<(), FileError> {
    if path.is_symlink() {
        let cause =
            "this is a link, and Limelight writes only inside the project; replace it with a copy";
        return Err(Fault::new(cause).in_file(path));
    }
    Ok(())
}

pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let draft = path.with_added_extension("draft");
    let _ = fs::remove_file(&draft);
    let written = write_synced(&draft, bytes)
        .and_then(|()| fs::rename(&draft, path).map_err(failed_at(path)));
    written.map_err(|error| {
        let _ = fs::remove_file(&draft);
        error.fault.in_file(path)
    })?;
    sync_folder(path.parent().unwrap_or(path));
    Ok(())
}

fn write_synced(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let write = || {
        let mut file = File::create_new(path)?;
        file.write_all(bytes)?;
        file.sync_all()
    };
    write().map_err(failed_at(path))
}

/// Windows cannot open a folder to sync it, and some network disks refuse; both are let be.
fn sync_folder(path: &Path) {
    let _ = File::open(path).and_then(|folder| folder.sync_all());
}
