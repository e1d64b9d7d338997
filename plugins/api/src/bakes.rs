//! The folder of bakes, which are outputs rather than part of the document.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use limelight_derive::{Channels, Pass};

use crate::Snapshot;

/// Asks the window for a frame, from any thread.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// A project's `baked/`. Clones share all that has been read from it.
#[derive(Clone)]
pub struct Bakes(Arc<Shared>);

struct Shared {
    folder: PathBuf,
    /// Only a window has one.
    wake: Option<Wake>,
    revision: Arc<AtomicU64>,
    kept: Mutex<Channels>,
}

impl Bakes {
    pub const FOLDER: &str = "baked";

    /// For a command or a job, which waits for whatever it reads.
    pub fn new(folder: PathBuf) -> Self {
        Self::with(folder, None)
    }

    /// For a window, which is woken when something has been read in the background.
    pub fn waking(folder: PathBuf, wake: Wake) -> Self {
        Self::with(folder, Some(wake))
    }

    fn with(folder: PathBuf, wake: Option<Wake>) -> Self {
        Self(Arc::new(Shared { folder, wake, revision: Arc::default(), kept: Mutex::default() }))
    }

    pub fn folder(&self) -> &Path {
        &self.0.folder
    }

    /// In a window, what a background thread calls when it has something new to show.
    pub fn announcer(&self) -> Option<impl Fn() + Send + Sync + use<>> {
        let (wake, revision) = (self.0.wake.clone()?, self.0.revision.clone());
        Some(move || {
            revision.fetch_add(1, Ordering::Relaxed);
            wake();
        })
    }

    /// How often that has been called.
    pub fn revision(&self) -> u64 {
        self.0.revision.load(Ordering::Relaxed)
    }

    /// A plugin's own reader of the folder, made when first asked for.
    pub fn kept<T: Any + Clone + Send + Sync>(&self, make: impl FnOnce(&Self) -> T) -> T {
        let mut kept = self.0.kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.get().cloned().unwrap_or_else(|| {
            let made = make(self);
            kept.publish(made.clone());
            made
        })
    }
}

impl<'a> Snapshot<'a> {
    /// Only a window's has one. Without it, whatever a picture needs is waited for.
    pub fn wake(self) -> Option<&'a Wake> {
        self.bakes?.0.wake.as_ref()
    }
}

/// A step that only baking needs. It follows all others, sees the world that they made, and runs only
/// for what it serves.
#[derive(Clone, Copy)]
pub struct BakingStep {
    /// The collection and the export that need it.
    pub section: &'static str,
    pub export: &'static str,
    /// Whether the folder has any of its bakes.
    pub has_baked: fn(&Bakes) -> bool,
    /// Returns the world's channels, with its own added.
    pub run: fn(Snapshot, &mut Pass) -> Channels,
}

/// The channel that tells painters that their scene is what light is baked against. It comes with
/// [`crate::ForExport`].
pub struct ForBake;
