use glam::{DVec3, Vec3};
use limelight_document::{Document, Edit, Id};
use limelight_world::{Aabb, Camera};

use crate::{Selection, Snapshot};

/// What a panel asks the window to do. Nothing happens until the frame ends.
#[derive(Clone, Debug)]
pub enum Action {
    /// Edits made while a mouse button is down are one gesture, and so one undo step.
    Edit {
        label: String,
        edits: Vec<Edit>,
    },
    Frame(Aabb),
    Import,
    Export,
    Reimport(Id),
    Relink(Id),
}

/// The next click in the viewport adds something.
#[derive(Clone, Copy)]
pub struct Placing {
    pub label: &'static str,
    /// Given the point on the ground, returns the new thing's path and its edits.
    pub add: fn(Snapshot, DVec3) -> (String, Vec<Edit>),
}

/// How the artist is looking at the project. None of it is saved or undone.
#[derive(Clone)]
pub struct Session {
    pub selection: Selection,
    pub time_s: f64,
    pub playing: bool,
    /// Editing an animated field sets a key, rather than previewing until the playhead moves.
    pub auto_key: bool,
    /// Those previews.
    pub previews: Vec<Edit>,
    pub night_view: bool,
    /// The viewport's own camera.
    pub camera: Camera,
    /// A camera of the project that the viewport shows instead.
    pub look_through: Option<Id>,
    pub placing: Option<Placing>,
}

impl Default for Session {
    fn default() -> Self {
        Self {
            selection: Selection::default(),
            time_s: 0.0,
            playing: false,
            auto_key: true,
            previews: Vec::new(),
            night_view: false,
            camera: Camera::looking(Vec3::new(0.0, 12.0, 24.0), Vec3::ZERO),
            look_through: None,
            placing: None,
        }
    }
}

/// What a panel is given each frame.
pub struct Cx<'a> {
    pub snapshot: Snapshot<'a>,
    /// The document at the playhead.
    pub animated: &'a Document,
    pub session: &'a mut Session,
    pub actions: &'a mut Vec<Action>,
}

impl<'a> Cx<'a> {
    pub fn document(&self) -> &'a Document {
        self.snapshot.document
    }

    /// The snapshot at the playhead.
    pub fn now(&self) -> Snapshot<'a> {
        Snapshot { document: self.animated, ..self.snapshot }
    }

    /// The camera that the viewport shows.
    pub fn camera(&self) -> Camera {
        self.session
            .look_through
            .as_ref()
            .and_then(|id| self.now().camera(id))
            .unwrap_or(self.session.camera)
    }

    /// `label` names the undo step.
    pub fn edit(&mut self, label: impl Into<String>, edits: impl IntoIterator<Item = Edit>) {
        self.actions.push(Action::Edit { label: label.into(), edits: edits.into_iter().collect() });
    }

    /// Adds a record with an unused id, and selects it.
    pub fn add(&mut self, label: &str, section: &str, stem: &str, record: impl serde::Serialize) {
        let path = format!("{section}/{}", self.document().free_id(section, stem));
        self.edit(label, [Edit::set(&path, record)]);
        self.session.selection.set([path]);
    }

    pub fn frame_selection(&mut self) {
        let bounds = self
            .session
            .selection
            .iter()
            .filter_map(|path| self.now().bounds(path))
            .reduce(Aabb::union);
        self.actions.push(Action::Frame(bounds.unwrap_or_else(|| self.snapshot.world.bounds())));
    }
}
