use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use limelight_document::Document;
use limelight_document::storage::{Autosave, Changes, FileError, Files, Store};

/// The most work that a crash can cost.
const INTERVAL: Duration = Duration::from_secs(1);

/// Unsaved work and the folder that it differs from, or none once all is saved.
type Work = Option<(Document, Option<Store>)>;

/// Writes autosaves on a thread of its own. Dropped without [`Self::discard`], it leaves the last.
pub struct Autosaver {
    pub root: PathBuf,
    sender: mpsc::Sender<Work>,
    thread: JoinHandle<Option<Autosave>>,
    failure: Arc<Mutex<Option<FileError>>>,
    sent: Option<Document>,
}

impl Autosaver {
    pub fn new(root: PathBuf, mut autosave: Option<Autosave>) -> Self {
        let (sender, inbox) = mpsc::channel::<Work>();
        let failure = Arc::new(Mutex::new(None));
        let (folder, outcome) = (root.clone(), Arc::clone(&failure));
        let thread = std::thread::spawn(move || {
            while let Ok(mut work) = inbox.recv() {
                let due = Instant::now() + INTERVAL;
                // Once all is saved the old autosave goes at once, so that it is never offered.
                while work.is_some()
                    && let Ok(newer) =
                        inbox.recv_timeout(due.saturating_duration_since(Instant::now()))
                {
                    work = newer;
                }
                let mut write = || {
                    let autosave = match autosave.take() {
                        Some(started) => autosave.insert(started),
                        None => autosave.insert(Autosave::start(&folder)?),
                    };
                    autosave.write(&work.as_ref().map(changes).unwrap_or_default())
                };
                let error = write().err();
                outcome.lock().into_iter().for_each(|mut outcome| outcome.clone_from(&error));
            }
            autosave
        });
        Self { root, sender, thread, failure, sent: None }
    }

    pub fn keep(&mut self, unsaved: Option<&Document>, store: Option<&Store>) {
        if self.sent.as_ref() != unsaved {
            self.sent = unsaved.cloned();
            let _ = self.sender.send(unsaved.map(|document| (document.clone(), store.cloned())));
        }
    }

    pub fn failure(&self) -> Option<FileError> {
        self.failure.lock().ok()?.clone()
    }

    /// Returns once the last work that it was given is written.
    pub fn leave(self) {
        drop(self.sender);
        let _ = self.thread.join();
    }

    pub fn discard(mut self) {
        self.keep(None, None);
        drop(self.sender);
        self.thread.join().into_iter().flatten().for_each(Autosave::discard);
    }
}

fn changes((document, store): &(Document, Option<Store>)) -> Changes {
    let schema = document.schema();
    store.as_ref().map_or_else(
        || Files::new(schema.clone()).changes(&Document::new(schema.clone()), document),
        |store| store.changes(document),
    )
}
