//! Where the open project's bakes are.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use limelight_api::Bakes;
use limelight_document::storage::{FileError, cache_folder, failed_at};

use super::Editor;

/// What a crash left behind is removed once it has been untouched for this long.
const ABANDONED: Duration = Duration::from_secs(7 * 24 * 3600);

/// A folder for the bakes of a project that has none. It is removed when dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new(home: &Path) -> Self {
        let all = cache_folder(home).with_file_name("unsaved-bakes");
        for entry in fs::read_dir(&all).into_iter().flatten().flatten() {
            let age = entry
                .metadata()
                .and_then(|own| own.modified())
                .ok()
                .and_then(|own| own.elapsed().ok());
            if age > Some(ABANDONED) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self(all.join(format!("{}-{}", std::process::id(), now.as_nanos())))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

impl Editor {
    pub(super) fn bake_into(&mut self, root: &Path) {
        (self.bakes, self.scratch) =
            (Bakes::waking(root.join(Bakes::FOLDER), self.wake.clone()), None);
    }

    /// For a job, which waits for what it reads.
    pub fn new_bakes(&self) -> Bakes {
        Bakes::new(self.bakes.folder().to_owned())
    }
}

/// Bakes are replaced and never changed in place, so a link serves as a copy where the disk allows one.
pub fn copy(from: &Path, to: &Path) -> Result<(), FileError> {
    for entry in fs::read_dir(from).into_iter().flatten().flatten() {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        let kind = entry.file_type().map_err(failed_at(&from))?;
        if kind.is_dir() {
            copy(&from, &to)?;
        } else if kind.is_file()
            && !to.exists()
            && from.extension().is_none_or(|own| own != "draft")
        {
            to.parent().map(fs::create_dir_all).transpose().map_err(failed_at(&to))?;
            fs::hard_link(&from, &to)
                .or_else(|_| fs::copy(&from, &to).map(drop))
                .map_err(failed_at(&to))?;
        }
    }
    Ok(())
}
