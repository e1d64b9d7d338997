//! Follows the files that sources came from.
//!
//! They are polled, not watched: they lie in folders such as Downloads or on network disks, which
//! are busy, may not exist yet, and may send no events.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, SystemTime};

use limelight_api::{Problem, import};
use limelight_document::sections::{Source, SourceFile};
use limelight_document::{Document, Id};

use super::Wake;

const POLL: Duration = Duration::from_millis(400);

type Followed = (Document, Option<PathBuf>);
type Stamps = BTreeMap<(Id, PathBuf), Option<(SystemTime, u64)>>;
/// All that the thread's answer depends on.
type Sent = (Vec<(Id, Source)>, Vec<(Id, SourceFile)>, Option<PathBuf>);

pub struct Originals {
    sender: mpsc::Sender<Followed>,
    results: mpsc::Receiver<(Vec<Problem>, Vec<Id>)>,
    sent: Sent,
    problems: Vec<Problem>,
}

impl Originals {
    pub fn new(wake: Wake) -> Self {
        let (sender, inbox) = mpsc::channel::<Followed>();
        let (outbox, results) = mpsc::channel();
        std::thread::spawn(move || {
            let Ok(mut followed) = inbox.recv() else { return };
            let (mut reported, mut last_poll, mut is_new) = (Stamps::new(), Stamps::new(), true);
            loop {
                let now = stamps(&followed);
                // A file counts once it has held still for a poll, so that it is not read half written.
                if is_new || now == last_poll && now != reported {
                    let changed = now.iter().filter(|(key, stamp)| {
                        stamp.is_some() && reported.get(key).is_some_and(|old| old != *stamp)
                    });
                    let _ = outbox.send((
                        import::original_problems(&followed.0, followed.1.as_deref()),
                        changed.map(|((id, _), _)| id.clone()).collect(),
                    ));
                    reported = now.clone();
                    wake();
                }
                last_poll = now;
                is_new = match inbox.recv_timeout(POLL) {
                    Ok(newer) => {
                        followed = newer;
                        true
                    }
                    Err(RecvTimeoutError::Timeout) => false,
                    Err(RecvTimeoutError::Disconnected) => return,
                };
            }
        });
        Self { sender, results, sent: Sent::default(), problems: Vec::new() }
    }

    pub fn follow(&mut self, document: &Document, root: Option<PathBuf>) {
        let now = (document.table(), document.table(), root.clone());
        if now != self.sent {
            self.sent = now;
            let _ = self.sender.send((document.clone(), root));
        }
    }

    /// Those that have changed and still read. A broken one is only a problem.
    pub fn take_changed(&mut self) -> Vec<Id> {
        let mut due = Vec::new();
        for (problems, changed) in self.results.try_iter() {
            let offered = |id: &Id| {
                problems.iter().flat_map(|problem| &problem.fixes).any(
                    |(_, fix)| matches!(fix, limelight_api::Action::Reimport(own) if own == id),
                )
            };
            due.extend(changed.into_iter().filter(offered));
            self.problems = problems;
        }
        due
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}

fn stamps((document, root): &Followed) -> Stamps {
    let files = document.records::<Source>().filter_map(|(id, source)| {
        Some((id.clone(), import::original_of(root.as_deref(), source)?))
    });
    let stamp = |file: &PathBuf| {
        file.metadata().ok().and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())))
    };
    files.map(|key| (key.clone(), stamp(&key.1))).collect()
}
