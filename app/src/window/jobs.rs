use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, TryRecvError};

use super::App;
use crate::editor::Wake;

/// What a job does to the window once it has finished.
pub type Finish = Box<dyn FnOnce(&mut App) + Send>;

struct Job {
    label: String,
    result: mpsc::Receiver<Finish>,
    cancelled: Arc<AtomicBool>,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

/// One-off work on other threads, such as an import or an export.
#[derive(Default)]
pub struct Jobs(Vec<Job>);

impl Jobs {
    /// `work` is given a way to ask whether it has been cancelled.
    pub fn start(
        &mut self,
        label: String,
        wake: Wake,
        work: impl FnOnce(&dyn Fn() -> bool) -> Finish + Send + 'static,
    ) {
        let (sender, result) = mpsc::channel();
        let cancelled = Arc::new(AtomicBool::new(false));
        let flag = cancelled.clone();
        std::thread::spawn(move || {
            let _ = sender.send(work(&|| flag.load(Ordering::Relaxed)));
            wake();
        });
        self.0.push(Job { label, result, cancelled });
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

    /// Cancels those for which `keep` is false.
    pub fn retain(&mut self, mut keep: impl FnMut(&str) -> bool) {
        self.0.retain(|job| keep(&job.label));
    }

    pub fn is_idle(&self) -> bool {
        self.0.is_empty()
    }
}
