use std::path::Path;

use anyhow::{Result, bail};
use limelight_api::{Bakes, Depth, Registry, Snapshot, World};
use limelight_derive::{DiskCache, Engine};
use limelight_document::storage::{Store, cache_folder};
use limelight_document::{Document, Edit, animate};

/// A project, opened for one command.
pub struct Project<'a> {
    pub registry: &'a Registry,
    pub store: Store,
    pub document: Document,
    pub engine: Engine,
    pub bakes: Bakes,
}

/// The world, unless an error has left its results missing or wrong.
pub fn sound(world: World) -> Result<World> {
    match world.first_error() {
        Some(problem) => bail!("{}", problem.message),
        None => Ok(world),
    }
}

impl<'a> Project<'a> {
    pub fn open(registry: &'a Registry, dir: &Path) -> Result<Self> {
        let store = Store::open(dir, registry.schema().clone())?;
        let engine = Engine::with_disk(DiskCache::new(cache_folder(store.root())));
        let bakes = Bakes::new(store.root().join(Bakes::FOLDER));
        Ok(Self {
            registry,
            document: registry.followed(store.saved().clone()),
            store,
            engine,
            bakes,
        })
    }

    pub fn cache(&self) -> DiskCache {
        DiskCache::new(cache_folder(self.store.root()))
    }

    /// Fails if a file that matters does not read, since the result would be silently wrong.
    /// `matters` is given each such file's section, and its name without the suffix.
    pub fn require(&self, matters: impl Fn(&str, &str) -> bool) -> Result<()> {
        let files = self.store.files();
        for error in files.broken() {
            if files.owner(&error.file).is_none_or(|(section, name)| {
                section.name == "project" || matters(section.name, name)
            }) {
                bail!("{error}; fix or remove that file, then try again");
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

    pub fn derive_all(&mut self) -> World {
        World::derive_all(self.registry, &self.document, &mut self.engine)
    }

    /// Derives only if the path needs it.
    pub fn world_for(&mut self, path: &str) -> World {
        let collection = self.registry.collection(path);
        let serves = |step: &limelight_api::BakingStep| {
            collection.is_some_and(|own| own.section == step.section)
        };
        match collection.and_then(|collection| collection.generated) {
            _ if self.registry.baking_steps.iter().any(serves) => {
                World::derive_to(Depth::Baking, self.registry, &self.document, &mut self.engine)
            }
            _ if let Some(details) = self.registry.details(path) => {
                if details.draws {
                    self.derive_all()
                } else {
                    self.derive()
                }
            }
            Some(generated) if (generated.draws)(&self.document) => self.derive_all(),
            Some(_) => self.derive(),
            None => World::default(),
        }
    }

    pub fn snapshot<'b>(&'b self, world: &'b World) -> Snapshot<'b> {
        Snapshot::new(self.registry, &self.document, world).with_bakes(&self.bakes)
    }

    /// Each edit sees what those before it generated.
    pub fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        let paths: Vec<String> = edits.iter().map(Edit::path).collect();
        self.require_paths(&paths.iter().map(String::as_str).collect::<Vec<_>>())?;
        let mut derived = None;
        for (edit, path) in edits.iter().zip(&paths) {
            // An override changes nothing that is generated, so a run of them shares one world.
            let section =
                self.registry.collection(path).and_then(|collection| collection.generated);
            let serves = |world: &World| {
                section.is_some_and(|own| world.draws || !(own.draws)(&self.document))
            };
            let world = derived.take().filter(serves).unwrap_or_else(|| self.world_for(path));
            self.document = self.snapshot(&world).apply(std::slice::from_ref(edit))?;
            derived = self.is_generated(path).then_some(world);
        }
        self.document = self.registry.followed(self.document.clone());
        let known = animate::pose(self.store.saved(), 0.0).1;
        self.store.save(&self.document)?;
        for (_, error) in
            animate::pose(&self.document, 0.0).1.iter().filter(|failure| !known.contains(failure))
        {
            super::tell(format!("warning: a curve cannot drive {error}"));
        }
        for (_, binding) in
            paths.iter().filter_map(|path| animate::binding_of(&self.document, path))
        {
            super::tell(format!(
                "note: {} follows the curve `{}`, so this sets only its value at rest",
                binding.path, binding.curve
            ));
        }
        Ok(())
    }
}
