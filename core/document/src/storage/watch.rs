use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecursiveMode, Watcher as _};

use super::{Fault, FileError, PRIVATE_FOLDER};

/// An editor's save is several events; this much quiet ends it.
const QUIET: Duration = Duration::from_millis(20);
/// A folder that never falls quiet is still reported this often.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

/// Watches a folder rather than its files, because editors save by renaming. Stops when dropped.
pub struct Watcher {
    _watcher: notify::RecommendedWatcher,
}

impl Watcher {
    pub fn new(root: &Path, on_change: impl Fn() + Send + 'static) -> Result<Self, FileError> {
        let (sender, receiver) = mpsc::channel();
        let ignored = [PRIVATE_FOLDER, ".git"].map(|name| root.join(name));
        let handler = move |event: notify::Result<Event>| {
            let matters = |event: Event| {
                let only_read = matches!(event.kind, EventKind::Access(kind) if kind != AccessKind::Close(AccessMode::Write));
                let private = |path: &std::path::PathBuf| {
                    ignored.iter().any(|folder| path.starts_with(folder))
                };
                event.need_rescan() || !only_read && !event.paths.iter().all(private)
            };
            if event.map_or(true, matters) {
                let _ = sender.send(());
            }
        };
        let fail = |error| Fault::new(format!("changes cannot be watched: {error}")).in_file(root);
        let mut watcher = notify::recommended_watcher(handler).map_err(fail)?;
        watcher.watch(root, RecursiveMode::Recursive).map_err(fail)?;
        std::thread::spawn(move || {
            while receiver.recv().is_ok() {
                let start = Instant::now();
                while start.elapsed() < LONGEST_WAIT && receiver.recv_timeout(QUIET).is_ok() {}
                on_change();
            }
        });
        Ok(Self { _watcher: watcher })
    }
}
