use std::ops::Range;
use std::sync::Arc;

use glam::Affine3A;
use limelight_derive::{Keyed, Pass};
use limelight_document::{Document, Edit, Id, Object, Record, Schema};
use limelight_viewport::CubeMap;
use limelight_world::map::{Maps, Tally};
use limelight_world::{Aabb, Batch, Camera, Material};

use crate::export::{EngineWriter, Exporter};
use crate::import::Importer;
use crate::references::Reference;
use crate::{Cx, Icon, Scene, Snapshot, Tool, World};

/// Adds to the Inspector, below the fields of the selected things.
pub type Inspect = fn(&mut egui::Ui, &mut Cx, &[String]);
/// Answers a question about the thing with that id or path, if it is one of the plugin's.
pub type Lookup<T> = fn(Snapshot, &str) -> Option<T>;
pub type Retoucher = fn(Snapshot, &Keyed<Material>) -> Option<Keyed<Material>>;
pub type Step = fn(&Document, &mut Pass, &mut World);

/// Everything that the plugins offer. Each list is in the order that the plugins registered.
#[derive(Default)]
pub struct Registry {
    schema: Arc<Schema>,
    shares: Vec<Share>,
    /// What a new project starts with.
    pub starter: Vec<Edit>,
    /// These come first, and make the ground that all else stands on.
    pub ground_steps: Vec<Step>,
    /// Each runs its stages and publishes to the world, and can read what earlier ones published.
    pub steps: Vec<Step>,
    /// The same, for what only a picture needs. They run after the others, or not at all.
    pub drawing_steps: Vec<Step>,
    /// These follow the drawing steps, and can trace rays through the `Scenery` that those made.
    pub tracing_steps: Vec<Step>,
    pub baking_steps: Vec<crate::BakingStep>,
    /// Each finds problems in the finished world. It must be quick when there are none.
    pub reviews: Vec<fn(Snapshot) -> Option<crate::Problem>>,
    /// Each adds to the picture, every frame, from the animated document. It must be quick.
    pub painters: Vec<fn(Snapshot, &mut Scene)>,
    /// Each gives a material of the library as the artist has changed it, if they have.
    pub retouchers: Vec<Retoucher>,
    pub bulk_exports: Vec<crate::export::Bulk>,
    pub reflectors: Vec<crate::Reflector>,
    /// These follow the reflectors, and add what only the picture's own camera needs.
    pub finishers: Vec<fn(Snapshot, &mut Scene)>,
    /// The same for the batches of one cube map, when it is captured.
    pub cube_finishers: Vec<fn(Snapshot, &CubeMap, &mut Vec<Batch>)>,
    pub tile_layers: Vec<crate::TileLayer>,
    pub tile_commands: Vec<crate::TileCommand>,
    pub lifetimes: Vec<crate::Lifetimes>,
    /// Each says what it would take from a map, for the report of an import.
    pub map_readers: Vec<fn(&Maps) -> Tally>,
    /// For files that are neither maps nor curves.
    pub importers: Vec<Importer>,
    pub batch_importers: Vec<crate::import::BatchImporter>,
    pub collections: Vec<Collection>,
    pub details: Vec<Details>,
    /// By section, or by the name of a field whose entries they describe.
    pub inspectors: Vec<(&'static str, Inspect)>,
    pub references: Vec<Reference>,
    /// By id, in world space.
    pub cameras: Vec<Lookup<Camera>>,
    /// By path: the frame that its position is in, and its box in the world.
    pub parent_frames: Vec<Lookup<Affine3A>>,
    pub boxes: Vec<Lookup<Aabb>>,
    /// By path: whether a parent hides it, and whether one locks it.
    pub inherited: Vec<Lookup<[bool; 2]>>,
    pub exporters: Vec<Exporter>,
    pub engine_writer: Option<EngineWriter>,
    pub panels: Vec<PanelKind>,
    pub tools: Vec<Tool>,
    pub commands: Vec<Command>,
    pub operations: Vec<crate::OperationKind>,
    /// Each gives the edits that bring records which are made from others up to date. They join the
    /// undo step that made them due. It must be quick when there are none.
    pub followers: Vec<fn(&Document) -> Vec<Edit>>,
    pub samples: Vec<Sample>,
}

/// The entries that one plugin added.
struct Share {
    commands: Range<usize>,
    collections: Range<usize>,
    panels: Range<usize>,
}

impl Registry {
    pub fn new(plugins: &[fn(&mut Self)]) -> Self {
        let mut registry = Self::default();
        crate::import::register(&mut registry);
        registry.operation::<crate::rename::Rename>();
        registry.tracing_steps.push(crate::scenery::derive);
        registry.finishers.push(crate::ladder::finish);
        let counts = |own: &Self| [own.commands.len(), own.collections.len(), own.panels.len()];
        for register in plugins {
            let before = counts(&registry);
            register(&mut registry);
            let [commands, collections, panels] =
                [0, 1, 2].map(|own| before[own]..counts(&registry)[own]);
            registry.shares.push(Share { commands, collections, panels });
        }
        registry
    }

    /// Each plugin's.
    pub fn command_groups(&self) -> impl Iterator<Item = &[Command]> {
        self.shares.iter().map(|share| &self.commands[share.commands.clone()])
    }

    /// Whether a collection's plugin has panels, and all of them are for other work.
    pub fn is_foreign(&self, section: &str, workspace: Workspace) -> bool {
        self.shares.iter().any(|share| {
            let panels = &self.panels[share.panels.clone()];
            self.collections[share.collections.clone()].iter().any(|own| own.section == section)
                && !panels.is_empty()
                && panels.iter().all(|panel| !panel.workspaces.contains(&workspace))
        })
    }

    pub fn section<R: Record>(&mut self) {
        Arc::get_mut(&mut self.schema)
            .expect("sections are added before any document is made")
            .add::<R>();
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// A new project, empty or made from a sample.
    pub fn new_document(&self, sample: Option<&Sample>) -> Document {
        let edits = sample.map(|sample| {
            [(sample.edits)(), vec![Edit::set("project/name", sample.title)]].concat()
        });
        let document = Document::new(self.schema.clone())
            .apply(self.starter.iter().chain(edits.iter().flatten()));
        self.followed(document.expect("a test opens every sample"))
    }

    /// With what the [`Self::followers`] ask for. Edits that a read-only section refuses stay due.
    pub fn followed(&self, document: Document) -> Document {
        self.followers.iter().fold(document, |document, follow| {
            document.apply(&follow(&document)).unwrap_or(document)
        })
    }

    pub fn reference(&self, kind: &str) -> Option<&Reference> {
        self.references.iter().find(|reference| reference.kind == kind)
    }

    /// Those that have the field which a path names.
    pub fn details(&self, path: &str) -> Option<&Details> {
        let mut parts = path.trim_matches('/').split('/');
        let (section, field) = (parts.next()?, parts.nth(1)?);
        self.details.iter().find(|own| own.section == section && own.names.contains(&field))
    }

    /// The collection that a path is in.
    pub fn collection(&self, path: &str) -> Option<&Collection> {
        let section = path.trim_matches('/').split('/').next()?;
        self.collections.iter().find(|collection| collection.section == section)
    }
}

/// Things that the Outliner lists and the Inspector shows.
#[derive(Clone, Copy)]
pub struct Collection {
    /// The first part of their paths.
    pub section: &'static str,
    pub title: &'static str,
    pub icon: Icon,
    /// Without this, the things are the section's records. With it, the section's records, if it
    /// has any, are their overrides.
    pub generated: Option<Generated>,
}

impl Collection {
    pub fn of<R: Record>(title: &'static str, icon: Icon) -> Self {
        Self { section: R::SECTION, title, icon, generated: None }
    }

    pub fn generated(
        section: &'static str,
        title: &'static str,
        icon: Icon,
        generated: Generated,
    ) -> Self {
        Self { section, title, icon, generated: Some(generated) }
    }
}

/// Lazy, so that a large collection can be counted on every frame.
pub type Ids<'a> = Box<dyn Iterator<Item = &'a Id> + 'a>;

#[derive(Clone, Copy)]
pub struct Generated {
    pub ids: fn(&World) -> Ids<'_>,
    pub item: fn(Snapshot, &str) -> Option<Item>,
    /// Called with an override that was just edited, to fill in what it must remember, such as where
    /// its item was. Returns false if there is no such item and the override cannot stand alone.
    pub anchor: fn(Snapshot, &str, &mut Object) -> bool,
    /// Whether it needs the drawing and tracing steps.
    pub draws: fn(&Document) -> bool,
}

impl Generated {
    pub fn read_only(ids: fn(&World) -> Ids<'_>, item: fn(Snapshot, &str) -> Option<Item>) -> Self {
        Self { ids, item, anchor: |_, _, _| false, draws: |_| false }
    }
}

/// Fields that take working out, so `get` gives one only when it is named.
pub struct Details {
    pub section: &'static str,
    pub names: &'static [&'static str],
    /// Whether they need the drawing and tracing steps.
    pub draws: bool,
    pub values: Lookup<Object>,
}

/// A generated thing as it stands, overrides included.
pub struct Item {
    pub values: Object,
    /// Why it is as it is, in a sentence.
    pub note: String,
    pub bounds: Aabb,
}

/// One of each kind lives as long as the project is open, so it can own a server or a sound device.
pub trait Panel {
    fn ui(&mut self, ui: &mut egui::Ui, cx: &mut Cx);

    /// Called before each frame, in the order that panels were registered, whether or not the panel
    /// or even the window can be seen. A thread asks for a call through [`egui::Context::request_repaint`].
    fn update(&mut self, _: &egui::Context, _: &mut Cx) {}

    /// A few words for the status bar, where a click on them shows the panel.
    fn status(&self) -> Option<(Icon, String)> {
        None
    }
}

/// A panel with no state of its own is just a function.
impl<F: FnMut(&mut egui::Ui, &mut Cx)> Panel for F {
    fn ui(&mut self, ui: &mut egui::Ui, cx: &mut Cx) {
        self(ui, cx);
    }
}

#[derive(Clone, Copy)]
pub struct PanelKind {
    /// Saved layouts know a panel by its title.
    pub title: &'static str,
    /// Stands for the title where tabs are crowded.
    pub icon: Icon,
    /// Those whose default layouts have it.
    pub workspaces: &'static [Workspace],
    pub place: Place,
    pub create: fn() -> Box<dyn Panel>,
}

/// Where a panel is, from the viewport, in a default layout.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// A tab beside the Outliner.
    TopLeft,
    Left,
    Right,
    /// As wide as the viewport, and short.
    Under,
    /// As wide as the viewport and the panels to its right.
    Below,
}

/// A dock layout. Every panel is open to every project.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Workspace {
    #[default]
    Lighting,
    Animation,
    Course,
}

impl Workspace {
    pub const ALL: [Self; 3] = [Self::Lighting, Self::Animation, Self::Course];

    pub fn title(self) -> &'static str {
        ["Lighting", "Animation", "Course"][self as usize]
    }
}

/// An entry in a menu and the command palette.
#[derive(Clone, Copy)]
pub struct Command {
    /// `Add`, `Animate`, `Camera`, `View` or `Edit`. Those in `Edit` act on the selection.
    pub menu: &'static str,
    pub label: &'static str,
    pub keys: Option<(egui::Modifiers, egui::Key)>,
    pub run: fn(&mut Cx),
}

impl Command {
    pub const fn adding(label: &'static str, run: fn(&mut Cx)) -> Self {
        Self { menu: "Add", label, keys: None, run }
    }

    pub const fn editing(
        label: &'static str,
        keys: Option<(egui::Modifiers, egui::Key)>,
        run: fn(&mut Cx),
    ) -> Self {
        Self { menu: "Edit", label, keys, run }
    }
}

pub struct Sample {
    /// As `new --sample` takes it.
    pub name: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    /// An RGB PNG for the start screen. Without one the sample is offered by name alone.
    pub picture: &'static [u8],
    pub edits: fn() -> Vec<Edit>,
}
