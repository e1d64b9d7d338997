//! Finds the files that a model needs on disk, and chooses where they all go in `sources/`.

use std::path::{Path, PathBuf};

use limelight_api::import::{Request, original_of, resolved};
use limelight_document::safe_name;
use limelight_document::sections::Source;

use super::kind;

/// In any letter case, since models are often made where case does not matter.
fn find_exactly(folder: &Path, relative: &str) -> Option<PathBuf> {
    let step = |folder: PathBuf, part: &str| match part {
        "" | "." => Some(folder),
        ".." => folder.parent().map(PathBuf::from),
        name if folder.join(name).exists() => Some(folder.join(name)),
        name => {
            let entries = std::fs::read_dir(&folder).ok()?.flatten().map(|entry| entry.path());
            entries
                .filter(|path| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)))
                .min()
        }
    };
    relative.split('/').try_fold(folder.to_owned(), step).filter(|path| path.is_file())
}

/// The file itself may be a link, whose neighbours are still those beside the link.
pub fn absolute(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    resolved(file.parent().unwrap_or(&file)).join(file.file_name().unwrap_or_default())
}

pub fn find(model: &Path, reference: &str) -> Option<PathBuf> {
    let folder = absolute(model).parent()?.to_owned();
    kind::candidates(reference).iter().find_map(|relative| find_exactly(&folder, relative))
}

/// A source id for each file. One alone goes at the top. Several keep their places below the folder
/// that holds them all, so that their references still hold.
pub fn ids(request: &Request, files: &[PathBuf]) -> Vec<String> {
    let id_below = |base: &Path, file: &PathBuf| {
        let parts = file.strip_prefix(base).unwrap_or(file).iter();
        parts.map(|part| safe_name(&part.to_string_lossy())).collect::<Vec<_>>().join(":")
    };
    let holds_all = |base: &&Path| files.iter().all(|file| file.starts_with(base));
    let own = request.root.map(|root| resolved(root).join("sources"));
    if let Some(own) = own.as_deref().filter(holds_all) {
        return files.iter().map(|file| id_below(own, file)).collect();
    }
    let base = files[0].ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    if let [file] = files {
        return vec![id_below(base, file)];
    }
    let name = safe_name(&base.file_name().unwrap_or_default().to_string_lossy());
    let is_anothers = |folder: &str| {
        let inside = request.document.records::<Source>().filter(|(id, _)| {
            id.to_lowercase().starts_with(&format!("{}:", folder.to_lowercase()))
        });
        let mut originals = inside
            .filter_map(|(_, source)| original_of(request.root, source))
            .filter(|file| file.exists())
            .peekable();
        originals.peek().is_some() && !originals.any(|file| resolved(&file).starts_with(base))
    };
    let mut names =
        [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
    let folder = names.find(|folder| !is_anothers(folder)).unwrap_or_default();
    files.iter().map(|file| format!("{folder}:{}", id_below(base, file))).collect()
}
