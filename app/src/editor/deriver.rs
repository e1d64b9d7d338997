use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;
use limelight_api::{Depth, Problem, Registry, World};
use limelight_derive::{Engine, Scheduler};
use limelight_document::Document;

use super::Wake;

/// What each stage may spend before its results so far are shown.
const SLICE: Duration = Duration::from_millis(12);

type Request = (Document, Depth);

/// Keeps a world up to date with the document, in the background.
pub struct Deriver {
    scheduler: Scheduler<(Request, DVec2), (Request, World)>,
    world: World,
    /// Of the last complete world, since a partial one makes orphans of what it has not reached.
    problems: Vec<Problem>,
    requested: Option<Request>,
    /// What the world is complete for.
    reached: Option<Request>,
    cancelled: bool,
}

impl Deriver {
    pub fn new(registry: Arc<Registry>, mut engine: Engine, wake: Wake) -> Self {
        let pass = move |((document, depth), focus): &(Request, DVec2)| {
            let world =
                World::derive_near(*depth, &registry, document, &mut engine, *focus, Some(SLICE));
            let complete = world.is_complete();
            (((document.clone(), *depth), world), complete)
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

    pub fn request(&mut self, document: &Document, depth: Depth, focus: DVec2) {
        let request = (document.clone(), depth);
        if self.requested.as_ref() != Some(&request) {
            (self.requested, self.cancelled) = (Some(request.clone()), false);
            self.scheduler.request((request, focus));
        }
    }

    /// Takes the newest result. Returns whether there was one, and the work is now done.
    pub fn receive(&mut self) -> bool {
        let Some((request, world)) = self.scheduler.take() else { return false };
        self.reached = world.is_complete().then_some(request);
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
