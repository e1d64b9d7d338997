//! Using the library's assets from any plugin, and reporting what is wrong with them.

use limelight_derive::Keyed;
use limelight_document::Document;
use limelight_document::sections::{Source, SourceFile};
use limelight_document::storage::{self, FileError};
use limelight_world::Texture;
use limelight_world::library::{Asset, Fault, Library, Pictures, resolve};

use crate::{Action, Problem, Severity, World};

/// The kind of a field that names a model or a prefab.
pub const OBJECT: &str = "object";

/// The path of the record that holds a file of the library.
pub fn record_of(file: &str) -> String {
    Source::id_of(file).map_or_else(
        || {
            format!(
                "prefabs/{}",
                file.trim_start_matches("prefabs/").trim_end_matches(".json").replace('/', ":")
            )
        },
        |id| format!("assets/{id}"),
    )
}

/// Whether a reference, which may be a short one, can mean that file.
pub fn names(reference: &str, file: &str) -> bool {
    reference == file || resolve(&[(file.into(), ())].into(), reference).is_some()
}

fn file_error(fault: &Fault) -> FileError {
    storage::Fault { line: fault.line, cause: fault.cause.clone() }.in_file(&*fault.culprit)
}

/// Lists a fault once, with the longest chain that leads to it. It is an error only if the record
/// at some path uses the asset.
pub fn report(world: &mut World, user: Option<&str>, fault: &Fault) {
    let file = Some(file_error(fault));
    let chain: Vec<&str> = user.into_iter().chain(fault.chain.iter().map(|link| &**link)).collect();
    let line = fault.line.map(|line| format!(", line {line}")).unwrap_or_default();
    let severity = if user.is_some() { Severity::Error } else { Severity::Warning };
    let message = format!("{}{line}: {}", chain.join(" → "), fault.cause);
    if let Some(known) = world.problems.iter().position(|problem| problem.file == file) {
        let old = &world.problems[known];
        if old.severity == Severity::Error || user.is_none() && old.message.len() >= message.len() {
            return;
        }
        world.problems.remove(known);
    }
    let path = user.map_or_else(|| record_of(&fault.culprit), String::from);
    let mut problem = Problem { file, ..Problem::new(severity, message) }.about(path);
    problem
        .fixes
        .extend(Source::id_of(&fault.culprit).map(|id| ("Relink", Action::Relink(id.into()))));
    world.problems.push(problem);
}

/// The asset that the record at a path names, with an error for all of it that is missing.
pub fn require(world: &mut World, user: &str, reference: &str) -> Option<Keyed<Asset>> {
    let library = world.channels.get::<Keyed<Library>>().filter(|_| !reference.is_empty())?;
    let asset = library.find(reference).cloned();
    match &asset {
        Some(asset) => asset.faults.iter().for_each(|fault| report(world, Some(user), fault)),
        None => report(world, Some(user), &Fault::missing(reference)),
    }
    asset
}

/// The texture that the record at a path names, once it is decoded, with an error if the project lacks it.
pub fn require_picture(
    document: &Document,
    world: &mut World,
    user: &str,
    path: &str,
) -> Option<Keyed<Texture>> {
    let is_held =
        Source::id_of(path).is_some_and(|id| document.record::<SourceFile>(&id).is_some());
    if !(path.is_empty() || is_held && limelight_formats::texture::is_texture_name(path)) {
        let message = format!(
            "{user} → {path}: the project has no such texture; import it, or correct the path"
        );
        world.problems.push(Problem::new(Severity::Error, message).about(user.into()));
    }
    world.channels.get::<Pictures>()?.0.get(path).cloned()
}
