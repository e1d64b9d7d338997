use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use glam::DVec2;
use limelight_derive::{Channels, Engine, Grid, Keyed, Report, TileMap};
use limelight_document::sections::{Binding, Project};
use limelight_document::{Document, Edit, Record, animate};
use limelight_world::{Aabb, Batch};

use crate::{Problem, Registry, Severity, Snapshot, Workspace};

/// Everything that is derived from a document.
#[derive(Default)]
pub struct World {
    pub grid: Grid,
    /// Whether it has all that a picture needs.
    pub draws: bool,
    pub channels: Channels,
    pub problems: Vec<Problem>,
    pub report: Report,
    /// Tells it from every other that was derived.
    pub serial: u64,
}

/// How many of the steps are run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Values,
    /// The drawing and tracing steps too.
    Drawing,
    Baking,
}

/// The channel of what is drawn as it is, whatever the time.
pub enum Drawing {
    Whole(Keyed<Vec<Batch>>),
    Tiles(TileMap<Vec<Batch>>),
}

/// The channel that tells painters that their scene is for a file. It must then not depend on the
/// camera, and shaders will be lost.
pub struct ForExport;

/// The channel of a section's ids as the Outliner lists them: each with its depth, after its parent.
pub struct Nesting(pub &'static str, pub Vec<(limelight_document::Id, u8)>);

/// The channel of what there is to see, and the workspace that suits it.
pub struct Extent(pub Aabb, pub Workspace);

impl World {
    /// Runs every stage to its end, apart from those that draw, trace rays or bake.
    pub fn derive(registry: &Registry, document: &Document, engine: &mut Engine) -> Self {
        Self::derive_to(Depth::Values, registry, document, engine)
    }

    /// Runs every stage that a picture needs to its end.
    pub fn derive_all(registry: &Registry, document: &Document, engine: &mut Engine) -> Self {
        Self::derive_to(Depth::Drawing, registry, document, engine)
    }

    pub fn derive_to(
        depth: Depth,
        registry: &Registry,
        document: &Document,
        engine: &mut Engine,
    ) -> Self {
        Self::derive_near(depth, registry, document, engine, DVec2::ZERO, None)
    }

    /// Each stage starts near the focus, and stops when its slice is up.
    pub fn derive_near(
        depth: Depth,
        registry: &Registry,
        document: &Document,
        engine: &mut Engine,
        focus: DVec2,
        slice: Option<Duration>,
    ) -> Self {
        let grid = Grid { tile_size_m: document.settings::<Project>().tile_size.into() };
        let draws = depth >= Depth::Drawing;
        static SERIALS: AtomicU64 = AtomicU64::new(1);
        let serial = SERIALS.fetch_add(1, Ordering::Relaxed);
        let mut world =
            Self { grid, draws, serial, problems: document_problems(document), ..Self::default() };
        let mut pass = engine.pass(grid, focus, slice);
        let later = registry.drawing_steps.iter().chain(&registry.tracing_steps).filter(|_| draws);
        let steps = registry.ground_steps.iter().chain(&registry.steps).chain(later);
        steps.for_each(|step| step(document, &mut pass, &mut world));
        for step in registry.baking_steps.iter().filter(|_| depth == Depth::Baking) {
            world.channels = (step.run)(Snapshot::new(registry, document, &world), &mut pass);
        }
        let own_failures = std::mem::take(&mut world.report.failures);
        world.report = pass.finish();
        world.report.failures.extend(own_failures);
        let failed = |failure| {
            Problem::new(
                Severity::Error,
                format!("{failure}. This is a bug in Limelight; please report it."),
            )
        };
        world.problems.extend(world.report.failures.iter().map(failed));
        for review in &registry.reviews {
            world.problems.extend(review(Snapshot::new(registry, document, &world)));
        }
        world
    }

    pub fn is_complete(&self) -> bool {
        self.report.pending.is_empty()
    }

    /// With one, results are missing or wrong.
    pub fn first_error(&self) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.severity == Severity::Error)
    }

    /// The one that suits the largest of what there is to see.
    pub fn workspace(&self) -> Option<Workspace> {
        let largest = self.channels.all::<Extent>().max_by_key(|own| own.0.size().length() as u32);
        largest.map(|extent| extent.1)
    }

    pub fn bounds(&self) -> Aabb {
        self.channels.all::<Extent>().map(|extent| extent.0).fold(Aabb::default(), Aabb::union)
    }
}

fn document_problems(document: &Document) -> Vec<Problem> {
    let mut problems = Vec::new();
    for section in document.schema().sections() {
        problems.extend(
            document.read_only(section.name).map(|reason| Problem::new(Severity::Warning, reason)),
        );
        let mut entries = document.entries(section.name);
        if let Some((id, (field, _))) = entries.find_map(|(id, entry)| {
            Some((id, entry.unknown_fields().find(|(name, _)| *name != "$schema")?))
        }) {
            let message = format!(
                "{} has a field `{field}` that this version does not know. It is kept, and does nothing.",
                section.path(id)
            );
            problems.push(Problem::new(Severity::Note, message).about(section.path(id)));
        }
    }
    for (id, error) in animate::pose(document, 0.0).1 {
        let path = format!("{}/{id}", Binding::SECTION);
        let problem = Problem::new(Severity::Warning, format!("A curve cannot drive {error}"));
        problems.push(problem.fix("Remove binding", vec![Edit::unset(&path)]).about(path));
    }
    problems
}
