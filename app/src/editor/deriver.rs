use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;
use limelight_api::{Problem, Registry, World};
use limelight_derive::{Engine, Scheduler};
use limelight_document::Document;

use super::Wake;

/// What each stage may spend before its results so far are shown.
const SLICE: Duration = Duration::from_millis(12);

/// Keeps a world up to date with the document, in the background.
pub struct Deriver {
    scheduler: Scheduler<(Document, DVec2), (Document, World)>,
    world: World,
    /// Of the last complete world, since a partial one makes orphans of what it has not reached.
    problems: Vec<Problem>,
    requested: Option<Document>,
    /// The document that the world is complete for.
    reached: Option<Document>,
    cancelled: bool,
}

impl Deriver {
    pub fn new(registry: Arc<Registry>, mut engine: Engine, wake: Wake) -> Self {
        let pass = move |(document, focus): &(Document, DVec2)| {
            let world =
                World::derive_to_draw(&registry, document, &mut engine, *focus, Some(SLICE));
            let complete = world.is_complete();
            ((document.clone(), world), complete)
        };
        let scheduler = Scheduler::spawn(pass, move || wake());
        Self {
            scheduler,
            world: World::default(),
            problems: Vec::new(),
            requested: None,
            reached: None,
            cancelled: false,
        }
    }

    pub fn request(&mut self, document: &Document, focus: DVec2) {
        if self.requested.as_ref() != Some(document) {
            (self.requested, self.cancelled) = (Some(document.clone()), false);
            self.scheduler.request((document.clone(), focus));
        }
    }

    /// Takes the newest result. Returns whether there was one, and the work is now done.
    pub fn receive(&mut self) -> bool {
        let Some((document, world)) = self.scheduler.take() else { return false };
        self.reached = world.is_complete().then_some(document);
        if world.is_complete() {
            self.problems = world.problems.clone();
        }
        self.world = world;
        self.is_current()
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn is_current(&self) -> bool {
        self.requested.is_some() && self.reached == self.requested
    }

    /// Stops until the next edit, or until [`Self::resume`].
    pub fn cancel(&mut self) {
        self.cancelled = true;
        self.scheduler.cancel();
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled && !self.is_current()
    }

    pub fn resume(&mut self) {
        self.requested = None;
    }
}
