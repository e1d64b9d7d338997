//! An open project: its history, its folder, and the work that runs behind it. No drawing is here.

mod autosaver;
mod baked;
mod deriver;
mod disk;
mod originals;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use glam::Vec3Swizzles;
use limelight_api::{
    Bakes, Clock, Depth, Problem, Registry, Session, Severity, Snapshot, World, export,
};
use limelight_derive::{DiskCache, Engine};
use limelight_document::sections::Timeline;
use limelight_document::storage::{FileError, Recovery, Store, cache_folder};
use limelight_document::{Conflict, Document, Edit, EditError, History, animate};

use autosaver::Autosaver;
pub use deriver::Deriver;
use disk::Folder;
pub use disk::moved_to;
pub use limelight_api::Wake;
use originals::Originals;

pub struct Editor {
    pub registry: Arc<Registry>,
    pub history: History,
    pub session: Session,
    pub deriver: Deriver,
    pub bakes: Bakes,
    /// Where they are until the project has a folder.
    scratch: Option<baked::Scratch>,
    /// Records that both the artist and the disk changed. The document holds the artist's.
    pub conflicts: Vec<Conflict>,
    /// Work that an earlier run left unsaved.
    pub recovery: Option<Recovery>,
    folder: Option<Folder>,
    /// What a project with no folder began as.
    pristine: Document,
    /// Where the playhead was when the session's previews were made.
    previewed_at_s: f64,
    /// A document, a time, and the one at the other. Each frame asks several times.
    posed: RefCell<Option<(Document, f64, Document)>>,
    poser: RefCell<animate::Poser>,
    autosaver: Autosaver,
    originals: Originals,
    /// Why each source could not be imported again, by its path.
    broken_originals: std::collections::BTreeMap<String, FileError>,
    wake: Wake,
    /// What `wake` calls, which changes when the window is opened again.
    window: Arc<Mutex<Wake>>,
}

impl Editor {
    /// A project with no folder yet. It autosaves under `home`.
    pub fn new(registry: Arc<Registry>, document: Document, home: &Path, wake: Wake) -> Self {
        let window = Arc::new(Mutex::new(wake));
        let (current, cache) = (window.clone(), DiskCache::new(cache_folder(home)));
        let wake: Wake = Arc::new(move || current.lock().into_iter().for_each(|wake| wake()));
        let scratch = baked::Scratch::new(home);
        Self {
            bakes: Bakes::waking(scratch.folder().to_owned(), wake.clone()),
            scratch: Some(scratch),
            history: History::new("Open", document.clone()),
            session: Session::default(),
            deriver: Deriver::new(registry.clone(), Engine::with_disk(cache), wake.clone()),
            conflicts: Vec::new(),
            recovery: None,
            folder: None,
            pristine: document,
            previewed_at_s: 0.0,
            posed: RefCell::default(),
            poser: RefCell::default(),
            autosaver: Autosaver::new(home.to_owned(), None),
            broken_originals: Default::default(),
            originals: Originals::new(wake.clone()),
            registry,
            wake,
            window,
        }
    }

    pub fn open(registry: Arc<Registry>, root: &Path, wake: Wake) -> Result<Self, FileError> {
        let store = Store::open(root, registry.schema().clone())?;
        let mut editor = Self::new(registry, store.saved().clone(), store.root(), wake);
        editor.recovery = Recovery::find(store.root());
        editor.bake_into(store.root());
        editor.folder = Some(Folder::watch(store, &editor.wake));
        let followed = editor.registry.followed(editor.document().clone());
        editor.history.push("Follow changed sources", followed);
        Ok(editor)
    }

    pub fn document(&self) -> &Document {
        self.history.document()
    }

    pub fn world(&self) -> &World {
        self.deriver.world()
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot {
            registry: &self.registry,
            document: self.document(),
            world: self.world(),
            time_s: self.session.time_s,
            bakes: Some(&self.bakes),
        }
    }

    pub fn root(&self) -> Option<&Path> {
        self.folder.as_ref().map(|folder| folder.store.root())
    }

    pub fn cache(&self) -> DiskCache {
        DiskCache::new(cache_folder(&self.autosaver.root))
    }

    /// For a job that derives on its own, and shares only what is cached on disk.
    pub fn new_engine(&self) -> Engine {
        Engine::with_disk(self.cache())
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.document()
            != self.folder.as_ref().map_or(&self.pristine, |folder| folder.store.saved())
    }

    /// The document at the playhead.
    pub fn animated(&self) -> Document {
        let (mut kept, time_s) = (self.posed.borrow_mut(), self.session.time_s);
        kept.take_if(|(document, at_s, _)| (&*document, *at_s) != (self.document(), time_s));
        let pose = || {
            (
                self.document().clone(),
                time_s,
                self.poser.borrow_mut().pose(self.document(), time_s).0,
            )
        };
        let posed = kept.get_or_insert_with(pose).2.clone();
        posed.apply(&self.session.previews).unwrap_or(posed)
    }

    /// Adds edits to the open gesture, or begins one. This is the one place where they are applied.
    pub fn edit(&mut self, label: &str, edits: Vec<Edit>) -> Result<(), EditError> {
        let (mut document, time_s) = (self.document().clone(), self.session.time_s);
        for edit in edits {
            let edits = match &edit {
                Edit::Set { path, value } if animate::is_driven(&document, path) => {
                    document.apply([&edit])?;
                    if !self.session.auto_key {
                        self.session.previews.retain(|preview| preview.path() != *path);
                        self.session.previews.push(edit);
                        continue;
                    }
                    animate::key(&document, path, value, time_s)
                }
                _ => vec![edit],
            };
            edits.iter().try_for_each(|edit| animate::respect_lock(&document, edit))?;
            document = Snapshot { document: &document, ..self.snapshot() }.apply(&edits)?;
        }
        let document = self.registry.followed(document);
        self.drop_outdated_previews(&document);
        self.history.preview(label, document);
        Ok(())
    }

    /// A preview gives way once its own curve changes.
    fn drop_outdated_previews(&mut self, next: &Document) {
        self.session.previews.retain(|preview| {
            let path = preview.path();
            animate::curve_of(self.history.document(), &path) == animate::curve_of(next, &path)
        });
    }

    /// Takes in the background's results, and deselects what is no longer there.
    pub fn receive(&mut self) {
        if self.deriver.receive() && !self.history.in_gesture() {
            let snapshot =
                Snapshot::new(&self.registry, self.history.document(), self.deriver.world());
            self.session.selection.retain(|path| snapshot.glance(path).is_ok());
        }
    }

    /// Moves the playhead on, unless a panel has. Only a demo may run past the end.
    pub fn play(&mut self, elapsed_s: f64) {
        let timeline = self.document().settings::<Timeline>();
        let (session, repeated) = (&mut self.session, timeline.repeated());
        if session.clock == Clock::Wall {
            session.time_s += elapsed_s;
        }
        if session.time_s >= repeated.end && (session.clock != Clock::Demo || timeline.looping) {
            let over_s = session.time_s - repeated.end;
            // From well past the end, as after a jump there, it starts afresh.
            let over_s = if over_s <= elapsed_s { over_s } else { 0.0 };
            session.time_s = repeated.start + over_s % (repeated.end - repeated.start);
        }
    }

    /// The viewport's, at rest.
    pub fn camera(&self) -> limelight_world::Camera {
        self.session.camera_in(self.snapshot())
    }

    /// Hands the document to the background work. Call it once a frame's edits are in.
    pub fn publish(&mut self) {
        if std::mem::replace(&mut self.previewed_at_s, self.session.time_s) != self.session.time_s {
            self.session.previews.clear();
        }
        let document = self.document().clone();
        let depth = if self.session.is_baking { Depth::Baking } else { Depth::Drawing };
        self.deriver.request(&document, depth, self.camera().target.xz().as_dvec2());
        if !self.history.in_gesture() {
            let unsaved = self.has_unsaved_work().then_some(&document);
            self.autosaver.keep(unsaved, self.folder.as_ref().map(|folder| &folder.store));
            self.originals.follow(&document, self.root().map(PathBuf::from));
        }
    }

    /// The sources whose originals have just changed, and so are due to be imported again.
    pub fn changed_originals(&mut self) -> Vec<limelight_document::Id> {
        self.originals.take_changed()
    }

    /// Records how importing a source again went.
    pub fn note_original(
        &mut self,
        source: Option<limelight_document::Id>,
        failure: Option<FileError>,
    ) {
        let Some(path) = source.map(|id| format!("sources/{id}")) else { return };
        self.broken_originals.remove(&path);
        self.broken_originals.extend(failure.map(|failure| (path, failure)));
    }

    /// A file that does not read, of those on which the named exports depend.
    pub fn broken_file(&self, exports: &[String]) -> Option<&FileError> {
        let needs_curves = export::chosen(&self.registry, exports).any(|own| own.plays_curves);
        self.folder
            .as_ref()?
            .store
            .files()
            .broken()
            .find(|error| needs_curves || !error.file.starts_with("curves/"))
    }

    /// The worst come first.
    pub fn problems(&self) -> Vec<Problem> {
        let folder = self.folder.iter().flat_map(Folder::problems);
        let autosave = self
            .autosaver
            .failure()
            .map(|error| Problem::new(Severity::Warning, format!("Autosave is failing: {error}")));
        let originals = self.originals.problems().iter().map(|problem| {
            match problem.path.as_ref().and_then(|path| self.broken_originals.get(path)) {
                Some(error) => Problem {
                    severity: Severity::Warning,
                    message: format!("{error}. The project's copy is in use."),
                    ..problem.clone()
                },
                None => problem.clone(),
            }
        });
        let mut problems: Vec<Problem> = folder
            .chain(autosave)
            .chain(self.deriver.problems().iter().cloned())
            .chain(originals)
            .collect();
        problems.sort_by_key(|problem| problem.severity);
        problems
    }

    /// A drag that the old window never finished is kept as far as it got.
    pub fn move_to_window(&mut self, wake: Wake) {
        self.history.commit();
        self.window.lock().into_iter().for_each(|mut window| *window = wake.clone());
    }

    /// Closes against its will, once all unsaved work is on disk to be recovered.
    pub fn abandon(mut self) {
        self.history.commit();
        self.publish();
        self.autosaver.leave();
    }

    /// Closes on purpose, so that nothing is left to recover.
    pub fn close(self) {
        self.autosaver.discard();
    }
}
