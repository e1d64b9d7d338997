//! Files that are too large to hold together.

use std::fs;
use std::path::Path;

use limelight_document::storage::{failed_at, write_atomically};

use super::{ExportError, Files, Options};
use crate::{Registry, Snapshot};

/// Takes some files, and the share of the work that is done.
pub type Sink<'a> = &'a mut dyn FnMut(Files, f32) -> Result<(), ExportError>;

/// The bulk of the exporter of the same name.
pub struct Bulk {
    pub name: &'static str,
    /// The exporter then runs only when it is named.
    pub is_slow: bool,
    pub write: fn(Snapshot, &Options, Sink) -> Result<(), ExportError>,
}

impl Registry {
    pub fn is_slow_export(&self, name: &str) -> bool {
        self.bulk_exports.iter().any(|bulk| bulk.is_slow && bulk.name == name)
    }
}

/// Writes each file as it is made. Returns their paths.
pub(super) fn write(
    snapshot: Snapshot,
    names: &[String],
    options: &Options,
    out: &Path,
    progress: &mut dyn FnMut(f32) -> bool,
) -> Result<Vec<String>, ExportError> {
    let mut written = Vec::new();
    let mut sink = |files: Files, share: f32| {
        for (name, bytes) in files {
            let path = out.join(&name);
            path.parent().map(fs::create_dir_all).transpose().map_err(failed_at(&path))?;
            write_atomically(&path, &bytes)?;
            written.push(name);
        }
        progress(share).then_some(()).ok_or_else(|| ExportError::Refused("it was cancelled".into()))
    };
    for bulk in &snapshot.registry.bulk_exports {
        if super::chosen(snapshot.registry, names).any(|own| own.name == bulk.name) {
            (bulk.write)(snapshot, options, &mut sink)?;
        }
    }
    Ok(written)
}
