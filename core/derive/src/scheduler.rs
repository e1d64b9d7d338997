use std::sync::mpsc;

enum Message<S> {
    Work(S),
    Cancel,
}

/// Runs passes on a thread of its own, always over the newest snapshot. Stops when dropped.
pub struct Scheduler<S, R> {
    requests: mpsc::Sender<Message<S>>,
    results: mpsc::Receiver<R>,
}

impl<S: Send + 'static, R: Send + 'static> Scheduler<S, R> {
    /// `pass` returns a result and whether it is complete. It is called again until it is.
    pub fn spawn(
        mut pass: impl FnMut(&S) -> (R, bool) + Send + 'static,
        on_result: impl Fn() + Send + 'static,
    ) -> Self {
        let (requests, inbox) = mpsc::channel();
        let (outbox, results) = mpsc::channel();
        std::thread::spawn(move || {
            let mut unfinished = None;
            while let Some(first) =
                unfinished.take().map(Message::Work).or_else(|| inbox.recv().ok())
            {
                let Message::Work(snapshot) = inbox.try_iter().last().unwrap_or(first) else {
                    continue;
                };
                let (result, complete) = pass(&snapshot);
                if outbox.send(result).is_err() {
                    return;
                }
                on_result();
                unfinished = (!complete).then_some(snapshot);
            }
        });
        Self { requests, results }
    }

    /// Replaces whatever was asked before.
    pub fn request(&self, snapshot: S) {
        let _ = self.requests.send(Message::Work(snapshot));
    }

    /// Stops after the current pass, until the next request.
    pub fn cancel(&self) {
        let _ = self.requests.send(Message::Cancel);
    }

    /// The newest result that has not been taken.
    pub fn take(&self) -> Option<R> {
        self.results.try_iter().last()
    }
}
