//! The files that sources came from.

use std::path::{Path, PathBuf};

use limelight_document::sections::{Source, SourceFile, SourceKind};
use limelight_document::storage::read_file;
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
        let unfollow = vec![Edit::unset(format!("{path}/original"))];
        Some(
            problem
                .action("Relink", Action::Relink(id.clone()))
                .fix("Stop following", unfollow)
                .about(path),
        )
    });
    problems.collect()
}
