//! The files that sources came from.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use limelight_document::sections::{Source, SourceFile, SourceKind};
use limelight_document::storage::{FileError, failed_at, read_file};
use limelight_document::{Document, Edit, Record};
use limelight_formats::MapFile;

use crate::{Action, Problem, Severity};

/// A path as the project keeps it: from its folder if it has one, with forward slashes.
pub fn relative_to(root: Option<&Path>, file: &Path) -> String {
    let file = resolved(file);
    let path = root.and_then(|root| pathdiff::diff_paths(&file, resolved(root))).unwrap_or(file);
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Absolute and free of links, even where its last parts do not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let from_parent = || Some(resolved(path.parent()?).join(path.file_name()?));
    path.canonicalize().ok().or_else(from_parent).unwrap_or(path)
}

/// Where a source came from, if it is followed.
pub fn original_of(root: Option<&Path>, source: &Source) -> Option<PathBuf> {
    (!source.original.is_empty()).then(|| root.unwrap_or(Path::new("")).join(&source.original))
}

/// The hash of a file's length and contents. Past 16 MiB it takes blocks from all along the file,
/// so that a scan of any size is checked at once.
pub fn fingerprint(path: &Path) -> Result<String, FileError> {
    const BLOCKS: u64 = 256;
    const BLOCK_BYTES: u64 = 64 << 10;
    let read = || {
        // Opening a named pipe would wait for ever.
        if !path.metadata()?.is_file() {
            return Err(std::io::Error::other("this is not a file"));
        }
        let mut file = std::fs::File::open(path)?;
        let length = file.metadata()?.len();
        let mut bytes = length.to_le_bytes().to_vec();
        for block in 0..BLOCKS {
            file.seek(SeekFrom::Start(block * (length / BLOCKS).max(BLOCK_BYTES)))?;
            let mut own = Vec::with_capacity(BLOCK_BYTES as usize);
            file.by_ref().take(BLOCK_BYTES).read_to_end(&mut own)?;
            bytes.extend(SourceFile::new(own.into()).hash().bytes());
        }
        Ok(SourceFile::new(bytes.into()).hash().to_owned())
    };
    read().map_err(failed_at(path))
}

/// Notes on originals that are gone, or that differ from the project's copies. This reads them.
pub fn original_problems(document: &Document, root: Option<&Path>) -> Vec<Problem> {
    let problems = document.records::<Source>().filter_map(|(id, source)| {
        let (file, path) = (original_of(root, source)?, format!("{}/{id}", Source::SECTION));
        let note = |what: String| {
            Problem::new(
                Severity::Note,
                format!(
                    "The original of {id}, {}, {what}. The project's copy is in use.",
                    source.original
                ),
            )
        };
        let unfollow = vec![Edit::unset(format!("{path}/original"))];
        let offer = |problem: Problem| {
            let problem = problem.action("Relink", Action::Relink(id.clone()));
            problem.fix("Stop following", unfollow).about(path)
        };
        if source.kind == SourceKind::Survey {
            return Some(offer(match fingerprint(&file) {
                Ok(hash) if hash == source.imported => return None,
                Ok(_) => {
                    note("has changed".into()).action("Import again", Action::Reimport(id.clone()))
                }
                Err(error) => note(format!("cannot be read: {}", error.fault.cause)),
            }));
        }
        let problem = match read_file(&file) {
            Ok(bytes)
                if document.record::<SourceFile>(id).is_some_and(|copy| *copy.bytes() == bytes) =>
            {
                return None;
            }
            Ok(bytes) if SourceFile::new(bytes.clone()).hash() == source.imported => return None,
            // It is not imported again unasked, since that would lose the edits to the copy.
            Ok(_)
                if source.kind == SourceKind::Asset
                    && document
                        .record::<SourceFile>(id)
                        .is_some_and(|copy| copy.hash() != source.imported) =>
            {
                note("has changed, and so has the copy".into())
            }
            Ok(bytes) => {
                match (source.kind == SourceKind::Map).then(|| MapFile::read(&bytes)).transpose() {
                    Ok(_) => note("has changed".into())
                        .action("Import again", Action::Reimport(id.clone())),
                    Err(error) => note(format!("does not read: {error}")),
                }
            }
            Err(error) => note(format!("cannot be read: {}", error.fault.cause)),
        };
        Some(offer(problem))
    });
    problems.collect()
}
