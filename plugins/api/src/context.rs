use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec3, Vec3, Vec3Swizzles};
use limelight_document::sections::Binding;
use limelight_document::{Document, Edit, Id};
use limelight_world::{Aabb, Camera};

use crate::pose::Track;
use crate::{KeySelection, Selection, Snapshot, ViewMode};

/// What a panel asks the window to do. Nothing happens until the frame ends.
#[derive(Clone, Debug)]
pub enum Action {
    /// Edits made while a mouse button is down are one gesture, and so one undo step.
    Edit {
        label: String,
        edits: Vec<Edit>,
    },
    Frame(Aabb),
    /// Frames a place from above, where no building hides it.
    Visit(Aabb),
    /// What to import the files as, if not what they seem to be.
    Import(Option<crate::import::Kind>),
    /// Says what was done, where that may be out of sight.
    Report(String),
    /// Says why nothing was done.
    Refuse(String),
    /// Asks where to, with only the exporter of that name ticked.
    Export(&'static str),
    /// The same, for the selected tiles.
    ExportTiles,
    Reimport(Id),
    Relink(Id),
    /// Brings the panel with that title to the front.
    Reveal(&'static str),
}

/// Clicks in the viewport go to this, until Escape.
#[derive(Clone, Copy)]
pub struct Placing {
    pub label: &'static str,
    /// Whether it wants the first surface under the pointer, rather than the ground.
    pub on_surfaces: bool,
    pub click: fn(&mut Cx, DVec3),
}

/// What is being dragged from a panel, and what dropping it on a surface in the viewport does.
pub struct Carried {
    pub name: String,
    /// Its size, about the point where it lands.
    pub bounds: Aabb,
    pub drop: fn(&mut Cx, &str, DVec3),
}

/// What moves the playhead while playing. Each frame begins with the wall clock, and a panel that sets
/// the time itself says so in [`crate::Panel::update`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clock {
    #[default]
    Wall,
    Sound,
    /// A connected demo, which plays its own music.
    Demo,
}

/// How the artist is looking at the project. None of it is saved or undone.
#[derive(Clone)]
pub struct Session {
    pub selection: Selection,
    pub keys: KeySelection,
    pub time_s: f64,
    pub playing: bool,
    pub clock: Clock,
    /// A curve file does not read, so the document may lack a curve that the folder has.
    pub has_broken_curve: bool,
    /// Editing an animated field sets a key, rather than previewing until the playhead moves.
    pub auto_key: bool,
    /// Those previews.
    pub previews: Vec<Edit>,
    pub night_view: bool,
    pub view_mode: ViewMode,
    /// Marks what the selected or viewed camera has in focus.
    pub shows_focus: bool,
    /// The viewport's own camera.
    pub camera: Camera,
    /// A camera of the project that the viewport shows instead.
    pub look_through: Option<Id>,
    /// While set, `look_through` is kept at the camera of the shot under the playhead.
    pub follows_shots: bool,
    /// Moving the view moves the camera that it looks through, rather than leaving it.
    pub flies_camera: bool,
    /// The width of a camera's picture over its height. With none it fills the viewport.
    pub picture_aspect: Option<f32>,
    pub placing: Option<Placing>,
    /// The baking steps run too. A panel sets it once it needs them.
    pub is_baking: bool,
    /// The camera that was looked through on purpose before the free view.
    left_camera: Option<Id>,
    drafts: BTreeMap<TypeId, Arc<dyn Any + Send + Sync>>,
}

impl Session {
    /// The one that is looked through, as it is in that snapshot, or else the viewport's own.
    pub fn camera_in(&self, snapshot: Snapshot) -> Camera {
        self.look_through.as_ref().and_then(|id| snapshot.camera(id)).unwrap_or(self.camera)
    }

    /// A plugin's own settings or half-made thing, which its panel, commands and tools share.
    pub fn draft<T: Any + Clone + Default>(&self) -> T {
        let draft = self.drafts.get(&TypeId::of::<T>());
        draft.and_then(|draft| draft.downcast_ref()).cloned().unwrap_or_default()
    }

    pub fn set_draft<T: Any + Send + Sync>(&mut self, draft: T) {
        self.drafts.insert(TypeId::of::<T>(), Arc::new(draft));
    }

    /// Stays with one camera, whatever the shots say, or with none returns to the free view.
    pub fn look(&mut self, camera: Option<Id>) {
        self.flies_camera &= camera.is_some();
        if let Some(left) = self.look_through.take() {
            self.left_camera = Some(left).filter(|_| !self.follows_shots);
        }
        (self.look_through, self.follows_shots) = (camera, false);
    }

    pub fn selected_camera(&self) -> Option<Id> {
        self.selection.active()?.strip_prefix("cameras/").map(Id::from)
    }

    /// Starts placing, or stops if it had started.
    pub fn toggle_placing(&mut self, placing: Placing) {
        self.placing = (!self.is_placing(placing)).then_some(placing);
    }

    pub fn is_placing(&self, placing: Placing) -> bool {
        self.placing.is_some_and(|current| current.label == placing.label)
    }

    pub fn toggle_heat_map(&mut self) {
        self.view_mode =
            if self.view_mode == ViewMode::Lux { ViewMode::Lit } else { ViewMode::Lux };
    }

    /// What the night view changes in a picture, while it is on.
    pub fn night_edits(&self) -> Vec<Edit> {
        if self.night_view { sky_edits("night").into() } else { Vec::new() }
    }

    /// The viewport's own camera has no lens and stays level.
    pub fn view_from(&mut self, camera: Camera) {
        self.camera = Camera { lens: None, roll_deg: 0.0, ..camera };
    }
}

/// The edits that show one sky, unblended.
pub fn sky_edits(preset: &str) -> [Edit; 2] {
    [Edit::set("environment/sky", preset), Edit::set("environment/blend", 0)]
}

/// A draft of the session: the curve editor is to fill its graph with the curves that it shows.
#[derive(Clone, Copy, Default)]
pub struct FramesCurves(pub bool);

impl Default for Session {
    fn default() -> Self {
        Self {
            selection: Selection::default(),
            keys: KeySelection::new(),
            time_s: 0.0,
            clock: Clock::Wall,
            has_broken_curve: false,
            playing: false,
            auto_key: true,
            previews: Vec::new(),
            night_view: false,
            view_mode: ViewMode::Lit,
            shows_focus: false,
            camera: Camera::looking(Vec3::new(0.0, 12.0, 24.0), Vec3::ZERO),
            look_through: None,
            follows_shots: false,
            flies_camera: false,
            picture_aspect: Some(16.0 / 9.0),
            placing: None,
            is_baking: false,
            left_camera: None,
            drafts: BTreeMap::new(),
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

    /// A document as the viewport lights it.
    pub fn lit(&self, document: &Document) -> Document {
        document.apply(&self.session.night_edits()).unwrap_or_else(|_| document.clone())
    }

    /// The camera that the viewport shows.
    pub fn camera(&self) -> Camera {
        self.session.camera_in(self.now())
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

    /// What the viewport looks at, at least some way above the ground, to the centimetre.
    pub fn ahead(&self, height_m: f64) -> DVec3 {
        let target = self.camera().target.as_dvec3();
        let least_m = self.snapshot.ground_m(target.xz()) + height_m;
        target.with_y(target.y.max(least_m)).map(|part| limelight_geometry::rounded(part, 2))
    }

    /// Where a new thing of that width goes: on the ground in the middle of the view, and clear of those places.
    pub fn free_ground(&self, width_m: f64, taken: &[DVec3]) -> DVec3 {
        let middle = self.snapshot.ground_in_view(self.camera()).xz();
        let place = |step: u32| {
            let point = (middle + glam::DVec2::X * width_m * f64::from(step)).round();
            limelight_geometry::millimetres(self.snapshot.on_ground(point).as_dvec3())
        };
        let is_free = |own: &DVec3| taken.iter().all(|other| other.distance(*own) >= width_m);
        (0..100).map(place).find(is_free).unwrap_or(place(0))
    }

    /// The camera looked through, or else the selected one, the one last left or the one on air.
    pub fn current_camera(&self) -> Option<Id> {
        let chosen = [
            self.session.look_through.clone(),
            self.session.selected_camera(),
            self.session.left_camera.clone(),
        ];
        let exists = |id: &Id| self.document().entry("cameras", id).is_some();
        chosen.into_iter().flatten().find(exists).or_else(|| self.snapshot.camera_on_air())
    }

    /// Call it once the frame's time is known, and before the view is used.
    pub fn follow_shots(&mut self) {
        if self.session.follows_shots {
            self.session.look_through = self.snapshot.camera_on_air();
        }
    }

    /// The paths that the viewport shows: those of the selected things, but for a camera that it
    /// looks through.
    pub fn shown_tracks(&self) -> Vec<Track> {
        let viewed = self.session.look_through.as_ref().map(|id| format!("cameras/{id}"));
        let bindings = self.document().records::<Binding>().map(|(_, binding)| &binding.path);
        let bound = bindings.filter_map(|path| Some(&path[..path.match_indices('/').nth(1)?.0]));
        let is_shown =
            |path: &&str| self.session.selection.contains(path) && viewed.as_deref() != Some(path);
        let paths: BTreeSet<&str> = bound.filter(is_shown).collect();
        paths.into_iter().flat_map(|path| Track::all_of(self.snapshot, path)).collect()
    }

    /// A camera is framed with all of its path.
    pub fn frame_selection(&mut self) {
        let is_of_camera =
            |track: &Track| track.field == "position" && track.path.starts_with("cameras/");
        let paths = self.shown_tracks().into_iter().filter(is_of_camera).map(|track| {
            Aabb::of(track.points().map(|point| point.place))
                .placed(self.now().world_from_parent(&track.path))
        });
        let bounds = self
            .session
            .selection
            .iter()
            .filter_map(|path| self.now().bounds(path))
            .chain(paths)
            .reduce(Aabb::union);
        self.actions.push(Action::Frame(bounds.unwrap_or_else(|| self.snapshot.world.bounds())));
    }
}
