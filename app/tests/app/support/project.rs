use std::path::PathBuf;

use glam::DVec2;
use limelight_api::{Action, Registry, Snapshot, World, import};
use limelight_derive::Engine;
use limelight_document::{Document, Edit};
use serde_json::Value;

use super::{Map, REGISTRY};

/// A document whose world is kept up to date.
pub struct Project {
    pub document: Document,
    pub world: World,
    engine: Engine,
    derive: fn(&Registry, &Document, &mut Engine) -> World,
}

impl Project {
    pub fn of(document: Document) -> Self {
        let mut engine = Engine::default();
        Self {
            world: World::derive(&REGISTRY, &document, &mut engine),
            document,
            engine,
            derive: World::derive,
        }
    }

    pub fn empty() -> Self {
        Self::of(REGISTRY.new_document(None))
    }

    /// A document with some files imported into it.
    pub fn importing(document: &Document, files: &[PathBuf], options: &import::Options) -> Self {
        let imported = import::import_all(&REGISTRY, document, None, files, options).unwrap();
        Self::of(document.apply(&imported.edits).unwrap())
    }

    pub fn new(map: Map) -> Self {
        Self::of(REGISTRY.new_document(None).apply(&map.edits()).unwrap())
    }

    pub fn sample(name: &str) -> Self {
        Self::of(REGISTRY.new_document(REGISTRY.samples.iter().find(|sample| sample.name == name)))
    }

    /// With the drawing and tracing steps, from now on.
    pub fn drawn(mut self) -> Self {
        self.derive = World::derive_all;
        self.go_to(self.document.clone());
        self
    }

    /// One pass as the window makes them, with the shortest slice of time.
    pub fn hurried(&self, engine: &mut Engine) -> World {
        World::derive_near(
            limelight_api::Depth::Drawing,
            &REGISTRY,
            &self.document,
            engine,
            DVec2::ZERO,
            Some(Default::default()),
        )
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot::new(&REGISTRY, &self.document, &self.world)
    }

    pub fn go_to(&mut self, document: Document) {
        self.world = (self.derive)(&REGISTRY, &document, &mut self.engine);
        self.document = document;
    }

    pub fn apply(&mut self, edits: &[Edit]) {
        self.go_to(self.snapshot().apply(edits).unwrap());
    }

    pub fn set(&mut self, path: &str, value: impl serde::Serialize) {
        self.apply(&[Edit::set(path, value)]);
    }

    pub fn get(&self, path: &str) -> Value {
        self.snapshot().get(path).unwrap()
    }

    pub fn all(&self, section: &str) -> Vec<Value> {
        self.get(section).as_object().unwrap().values().cloned().collect()
    }

    /// How many times the last pass computed a stage.
    pub fn computed(&self, stage: &str) -> usize {
        self.world.report.computed.iter().filter(|(own, _)| *own == stage).count()
    }

    pub fn lighting_report(&self) -> Value {
        let exporter = REGISTRY.exporters.iter().find(|own| own.name == "lighting-report").unwrap();
        let files = (exporter.write)(self.snapshot(), &Default::default()).unwrap();
        serde_json::from_slice(&files[0].1).unwrap()
    }

    /// Clicks a button of the first problem.
    pub fn fix(&mut self, label: &str) {
        let fix =
            self.world.problems[0].fixes.iter().find(|(own, _)| *own == label).unwrap().1.clone();
        let Action::Edit { edits, .. } = fix else { panic!("{label} is not an edit") };
        self.apply(&edits);
    }
}
