use std::path::Path;

use anyhow::{Result, bail};
use limelight_api::{Registry, Snapshot, World};
use limelight_derive::Engine;
use limelight_document::storage::Store;
use limelight_document::{Document, Edit};

/// A project, opened for one command.
pub struct Project<'a> {
    pub registry: &'a Registry,
    pub store: Store,
    pub document: Document,
    engine: Engine,
}

impl<'a> Project<'a> {
    pub fn open(registry: &'a Registry, dir: &Path) -> Result<Self> {
        let store = Store::open(dir, registry.schema().clone())?;
        Ok(Self { registry, document: store.saved().clone(), store, engine: Engine::default() })
    }

    /// Fails if a file that matters does not read, since the result would be silently wrong.
    /// `matters` is given each such file's section, and its name without the suffix.
    pub fn require(&self, matters: impl Fn(&str, &str) -> bool) -> Result<()> {
        let files = self.store.files();
        for error in files.broken() {
            if files.owner(&error.file).is_none_or(|(section, name)| {
                section.name == "project" || matters(section.name, name)
            }) {
                bail!("{error}\nFix or remove that file, then try again.");
            }
            super::tell(format!("warning: {error}"));
        }
        Ok(())
    }

    /// The same, for the files that the values at some paths depend on.
    pub fn require_paths(&self, paths: &[&str]) -> Result<()> {
        self.require(|section, name| {
            paths.iter().any(|path| {
                let mut parts = path.trim_matches('/').split('/');
                let own = parts.next() == Some(section);
                if section == "curves" {
                    own && parts.next().is_none_or(|id| id == name)
                } else {
                    own || self.is_generated(path)
                }
            })
        })
    }

    pub fn is_generated(&self, path: &str) -> bool {
        self.registry.collection(path).is_some_and(|collection| collection.generated.is_some())
    }

    pub fn derive(&mut self) -> World {
        World::derive(self.registry, &self.document, &mut self.engine)
    }

    /// Derives only if the path needs it.
    pub fn world_for(&mut self, path: &str) -> World {
        if self.is_generated(path) { self.derive() } else { World::default() }
    }

    pub fn snapshot<'b>(&'b self, world: &'b World) -> Snapshot<'b> {
        Snapshot { registry: self.registry, document: &self.document, world }
    }

    /// Each edit sees what those before it generated.
    pub fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        let paths: Vec<String> = edits.iter().map(Edit::path).collect();
        self.require_paths(&paths.iter().map(String::as_str).collect::<Vec<_>>())?;
        for (edit, path) in edits.iter().zip(&paths) {
            let world = self.world_for(path);
            self.document = self.snapshot(&world).apply(std::slice::from_ref(edit))?;
        }
        Ok(self.store.save(&self.document)?)
    }
}
