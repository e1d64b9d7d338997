//! The project folder: reading it, saving it all or nothing, autosaving and watching it.

mod autosave;
mod files;
pub(crate) mod journal;
mod json;
mod store;
mod watch;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

pub use autosave::{Autosave, Recovery};
pub use files::Files;
pub use journal::write_atomically;
pub use store::{Refresh, SaveError, Store};
pub use watch::Watcher;

/// Cache, autosaves and the save journal. It ignores itself in git.
pub const PRIVATE_FOLDER: &str = ".limelight";
pub const PROJECT_FILE: &str = "project.json";
/// No file that is read whole may be larger.
pub const MAX_FILE_BYTES: u64 = 512 << 20;

const NOT_ALLOWED: &str =
    "it is read-only, or not yours to use; change its permissions, or work on a copy";

/// Where slow results are kept for a project, or for the user's unsaved ones.
pub fn cache_folder(root: &Path) -> std::path::PathBuf {
    root.join(PRIVATE_FOLDER).join("cache")
}

/// New bytes, or `None` to remove the file, by path within the project.
pub type Changes = BTreeMap<String, Option<Arc<[u8]>>>;

/// What is wrong in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub line: Option<usize>,
    pub cause: String,
}

impl Fault {
    pub fn new(cause: impl ToString) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    pub fn in_file(self, file: impl AsRef<Path>) -> FileError {
        FileError { file: file.as_ref().display().to_string(), fault: self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {}", fault.line.map(|line| format!(", line {line}")).unwrap_or_default(), fault.cause)]
pub struct FileError {
    pub file: String,
    pub fault: Fault,
}

/// For `map_err` on a file operation.
pub fn failed_at(path: &Path) -> impl Fn(std::io::Error) -> FileError + '_ {
    move |error| {
        use std::io::ErrorKind::*;
        match error.kind() {
            NotFound => Fault::new("there is no such file or folder"),
            StorageFull | QuotaExceeded => {
                Fault::new("the disk is full; free some space, then try again")
            }
            PermissionDenied | ReadOnlyFilesystem => Fault::new(NOT_ALLOWED),
            _ => Fault::new(error),
        }
        .in_file(path)
    }
}

/// Reads a whole file, refusing folders, devices and anything past [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> Result<Arc<[u8]>, FileError> {
    let metadata = path.metadata().map_err(failed_at(path))?;
    if !metadata.is_file() {
        return Err(Fault::new("this is not a file").in_file(path));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(Fault::new(format!(
            "it is larger than the limit of {} MiB",
            MAX_FILE_BYTES >> 20
        ))
        .in_file(path));
    }
    let read = || {
        let mut file = std::fs::File::open(path)?.take(MAX_FILE_BYTES);
        // Straight into its final place, since copying a large model takes as long as reading it.
        let mut bytes: Arc<[u8]> = std::iter::repeat_n(0, metadata.len() as usize).collect();
        let (room, mut filled) = (Arc::get_mut(&mut bytes).unwrap_or_default(), 0);
        while let count @ 1.. = file.read(&mut room[filled..])? {
            filled += count;
        }
        // It may have grown or shrunk since it was measured.
        let mut rest = Vec::new();
        file.read_to_end(&mut rest)?;
        Ok(if filled == bytes.len() && rest.is_empty() {
            bytes
        } else {
            [&bytes[..filled], &rest].concat().into()
        })
    };
    read().map_err(failed_at(path))
}

/// Reads a file that holds one record, as it would be read in a project.
pub fn decode_record<R: crate::Record>(id: &str, bytes: &[u8]) -> Result<crate::Entry, Fault> {
    let contents = json::decode(&crate::SectionType::of::<R>(), id, bytes)?;
    let entry = contents.records.get(id).filter(|_| contents.newer.is_none());
    entry.cloned().ok_or_else(|| Fault::new("it is from a newer Limelight; upgrade to read it"))
}

/// Parses JSON in any encoding that editors save.
pub fn parse_json<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    let text = limelight_curve::decode_text(bytes);
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        let cause = "this is a merge conflict marker; keep one side and remove the markers".into();
        return Err(Fault { line: Some(index + 1), cause });
    }
    if text.trim().is_empty() {
        return Err(Fault::new("the file is empty"));
    }
    serde_json::from_str(&text).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let cause = if error.is_eof() { "the file is cut off before its JSON ends" } else { cause };
        Fault { line: Some(error.line()), cause: cause.to_owned() }
    })
}
