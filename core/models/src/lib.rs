//! 3D model files to a [`Model`], and the form in which a model is cached.
//!
//! It touches no disk and decodes no image. Errors give the place and the cause, and the caller
//! adds the file's name.

mod alembic;
mod cache;
mod classic;
mod collada;
mod draft;
mod fbx;
mod finish;
mod format;
mod gltf;
mod limits;
mod notes;
mod obj;
mod placement;
mod surface;
mod text;

use std::sync::Arc;

use limelight_world::model::Model;

pub use cache::{decode, encode};
use draft::Draft;
pub use format::Format;
pub use surface::tangents::add_tangents;

/// Goes into cache keys. Raise it when the cache form changes, or a file reads differently.
pub const VERSION: u32 = 3;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct ModelError {
    pub line: Option<usize>,
    pub cause: String,
}

type Result<T, E = ModelError> = std::result::Result<T, E>;
type Companion<'a> = &'a dyn Fn(&str) -> Option<Arc<[u8]>>;

const CUT_OFF: &str = "the file is cut off; download or export it again";

fn error(cause: impl Into<String>) -> ModelError {
    ModelError { line: None, cause: cause.into() }
}

/// The other files that [`read`] will ask for: glTF buffers and OBJ material libraries, but not
/// images. They are as the model names them, with forward slashes and no URL escapes.
pub fn companions(file_name: &str, bytes: &[u8]) -> Vec<String> {
    let mut names = match Format::of(file_name, bytes) {
        Some(Format::Gltf) => gltf::companions(bytes),
        Some(Format::Obj) => obj::companions(bytes),
        _ => Vec::new(),
    };
    let mut seen = std::collections::HashSet::new();
    names.retain(|name| seen.insert(name.clone()));
    names
}

/// The content decides the format, and failing that the name.
pub fn read(
    file_name: &str,
    bytes: &[u8],
    companion: &dyn Fn(&str) -> Option<Arc<[u8]>>,
) -> Result<Model, ModelError> {
    if bytes.is_empty() {
        return Err(error("the file is empty"));
    }
    let mut draft = Draft::new(bytes.len());
    match Format::of(file_name, bytes) {
        Some(Format::Gltf) => gltf::read(bytes, companion, &mut draft),
        Some(Format::Collada) => collada::read(bytes, &mut draft),
        Some(Format::Obj) => obj::read(bytes, companion, &mut draft),
        Some(Format::Fbx) => fbx::read(bytes, &mut draft),
        Some(Format::Alembic) => alembic::read(bytes, &mut draft),
        None => Err(error("this is not a glTF, COLLADA, OBJ, FBX or Alembic file")),
    }?;
    finish::finish(draft)
}

#[cfg(test)]
mod tests;
