use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, TryRecvError};
use std::sync::{Arc, Mutex};

use super::App;
use crate::editor::Wake;

/// What a job does to the window once it has finished.
pub type Finish = Box<dyn FnOnce(&mut App) + Send>;

struct Job {
    label: String,
    result: mpsc::Receiver<Finish>,
    progress: Arc<Progress>,
}

/// What a job and the window tell each other.
pub struct Progress {
    cancelled: AtomicBool,
    share: Mutex<Option<f32>>,
}

impl Progress {
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Returns whether the job is still wanted.
    pub fn report(&self, share: f32) -> bool {
        self.share.lock().into_iter().for_each(|mut own| *own = Some(share));
        !self.is_cancelled()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
    }
}

/// One-off work on other threads, such as an import or an export.
#[derive(Default)]
pub struct Jobs(Vec<Job>);

impl Jobs {
    pub fn start(
        &mut self,
        label: String,
        wake: Wake,
        work: impl FnOnce(&Progress) -> Finish + Send + 'static,
    ) {
        let (sender, result) = mpsc::channel();
        let progress =
            Arc::new(Progress { cancelled: AtomicBool::new(false), share: Mutex::new(None) });
        let shared = progress.clone();
        std::thread::spawn(move || {
            let _ = sender.send(work(&shared));
            wake();
        });
        self.0.push(Job { label, result, progress });
    }

    pub fn finished(&mut self) -> Vec<Finish> {
        let mut finished: Vec<Finish> = Vec::new();
        self.0.retain(|job| {
            let failure =
                format!("{} failed. This is a bug in Limelight; please report it.", job.label);
            finished.push(match job.result.try_recv() {
                Err(TryRecvError::Empty) => return true,
                Err(TryRecvError::Disconnected) => Box::new(|app| app.notices.error(failure)),
                Ok(finish) => finish,
            });
            false
        });
        finished
    }

    /// Cancels those for which `keep` is false. It is given the share that is done, if that is known.
    pub fn retain(&mut self, mut keep: impl FnMut(&str, Option<f32>) -> bool) {
        self.0.retain(|job| {
            keep(&job.label, job.progress.share.lock().ok().and_then(|share| *share))
        });
    }

    pub fn is_idle(&self) -> bool {
        self.0.is_empty()
    }
}
