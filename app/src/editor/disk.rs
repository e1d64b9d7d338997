//! Saving, reloading and recovering.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};
use limelight_api::{Bakes, Problem, import};
use limelight_document::sections::{Project, Source};
use limelight_document::storage::{FileError, Files, Store, Watcher};
use limelight_document::{Document, Edit, merge};

use super::autosaver::Autosaver;
use super::{Editor, Wake};

pub struct Folder {
    pub store: Store,
    changed: Arc<AtomicBool>,
    watcher: Result<Watcher, FileError>,
    refresh_failure: Option<FileError>,
}

impl Folder {
    pub fn watch(store: Store, wake: &Wake) -> Self {
        // Set at first, for whatever changed before the watch began.
        let changed = Arc::new(AtomicBool::new(true));
        let (flag, wake) = (changed.clone(), wake.clone());
        let watcher = Watcher::new(store.root(), move || {
            flag.store(true, Ordering::Release);
            wake();
        });
        Self { store, changed, watcher, refresh_failure: None }
    }

    pub fn problems(&self) -> impl Iterator<Item = Problem> {
        self.store
            .files()
            .broken()
            .chain(self.watcher.as_ref().err())
            .chain(&self.refresh_failure)
            .map(Problem::in_file)
    }
}

/// The document as it should be in another folder: named, and with its originals still found.
pub fn moved_to(document: &Document, from: Option<&Path>, to: &Path) -> Document {
    let relink = document.records::<Source>().filter_map(|(id, source)| {
        Some(Edit::set(
            format!("sources/{id}/original"),
            import::relative_to(Some(to), &import::original_of(from, source)?),
        ))
    });
    let is_unnamed = document.settings::<Project>().name == Project::default().name;
    let name = std::path::absolute(to)
        .ok()
        .and_then(|to| Some(to.file_name()?.to_string_lossy().into_owned()));
    let edits =
        relink.chain(name.filter(|_| is_unnamed).map(|name| Edit::set("project/name", name)));
    // A read-only section stays as it is.
    edits.fold(document.clone(), |document, edit| document.apply([&edit]).unwrap_or(document))
}

impl Editor {
    /// Takes in what the watcher has seen. It waits for a drag to end.
    pub fn reload_if_changed(&mut self) {
        let is_free = !self.history.in_gesture() && self.conflicts.is_empty();
        if is_free
            && self
                .folder
                .as_ref()
                .is_some_and(|folder| folder.changed.swap(false, Ordering::Acquire))
        {
            self.reload();
        }
        let mut broken = self.folder.iter().flat_map(|folder| folder.store.files().broken());
        self.session.has_broken_curve = broken.any(|error| error.file.starts_with("curves/"));
    }

    fn reload(&mut self) {
        let Some(folder) = &mut self.folder else { return };
        let refresh = folder.store.refresh();
        folder.refresh_failure = refresh.as_ref().err().cloned();
        let Ok(Some(refresh)) = refresh else { return };
        let merged = merge(&refresh.before, self.history.document(), folder.store.saved());
        let label = match &refresh.paths[..] {
            [path] => format!("Reload {path}"),
            paths => format!("Reload {} files", paths.len()),
        };
        self.drop_outdated_previews(&merged.document);
        self.history.push(&label, self.registry.followed(merged.document));
        self.conflicts.extend(merged.conflicts);
    }

    /// Settles the first few conflicts, the disk's way or the artist's.
    pub fn settle(&mut self, count: usize, use_disk: bool) {
        let edits: Vec<Edit> = self
            .conflicts
            .drain(..count)
            .map(|conflict| conflict.take_theirs)
            .filter(|_| use_disk)
            .collect();
        if let Ok(document) = self.document().apply(&edits) {
            self.history.push("Use the file's version", document);
        }
    }

    /// Returns false if it stopped to ask about a conflict.
    pub fn save(&mut self) -> Result<bool> {
        self.history.commit();
        self.reload();
        if !self.conflicts.is_empty() {
            return Ok(false);
        }
        let store = &mut self.folder.as_mut().context("the project has no folder yet")?.store;
        let document = self.history.document();
        store.save(document)?;
        // A newer format may have arrived after the artist's edits.
        for name in document.schema().sections().map(|section| section.name) {
            if let Some(reason) = document.read_only(name)
                && !document.entries(name).eq(store.saved().entries(name))
            {
                bail!("your changes to {name}, though all else is. {reason}");
            }
        }
        self.history.push("Reload", store.saved().clone());
        Ok(true)
    }

    pub fn save_as(&mut self, root: &Path) -> Result<()> {
        let document = moved_to(self.document(), self.root(), root);
        let store =
            Store::create(root, &document, self.folder.as_ref().map(|folder| &folder.store))?;
        self.history.push("Save as", store.saved().clone());
        std::mem::replace(&mut self.autosaver, Autosaver::new(store.root().to_owned(), None))
            .discard();
        let copied = super::baked::copy(self.bakes.folder(), &store.root().join(Bakes::FOLDER));
        if copied.is_ok() {
            self.bake_into(store.root());
        }
        self.folder = Some(Folder::watch(store, &self.wake));
        copied.context("the project is saved, but not its bakes")
    }

    /// Takes the recovered work as one undo step, or throws it away.
    pub fn recover(&mut self, take: bool) {
        let Some(recovery) = self.recovery.take() else { return };
        if !take {
            return recovery.into_autosave().discard();
        }
        let files = self.folder.as_ref().map_or_else(
            || Files::new(self.registry.schema().clone()),
            |folder| folder.store.files().clone(),
        );
        self.history.push("Recover unsaved work", recovery.document(files));
        let adopted = Autosaver::new(self.autosaver.root.clone(), Some(recovery.into_autosave()));
        std::mem::replace(&mut self.autosaver, adopted).discard();
    }
}
