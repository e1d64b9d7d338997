use std::collections::VecDeque;

use crate::Document;

/// The oldest steps are forgotten past this many.
const MAX_STEPS: usize = 10_000;

/// Undo, as a list of documents. A gesture is any number of [`Self::preview`] calls, and then
/// [`Self::commit`] or [`Self::cancel`].
#[derive(Clone, Debug)]
pub struct History {
    steps: VecDeque<(String, Document)>,
    cursor: usize,
    gesture: Option<(String, Document)>,
}

impl History {
    pub fn new(label: &str, document: Document) -> Self {
        Self { steps: [(label.to_owned(), document)].into(), cursor: 0, gesture: None }
    }

    /// What every panel shows, the open gesture included.
    pub fn document(&self) -> &Document {
        &self.gesture.as_ref().unwrap_or(&self.steps[self.cursor]).1
    }

    /// Begins or updates a gesture. Its first label names the step.
    pub fn preview(&mut self, label: &str, document: Document) {
        let label = self.gesture.take().map_or_else(|| label.to_owned(), |(first, _)| first);
        self.gesture = Some((label, document));
    }

    /// Makes the open gesture one step, unless it changed nothing.
    pub fn commit(&mut self) {
        let Some(step) = self.gesture.take() else { return };
        if step.1 != self.steps[self.cursor].1 {
            self.steps.truncate(self.cursor + 1);
            self.steps.push_back(step);
            if self.steps.len() > MAX_STEPS {
                self.steps.pop_front();
            }
            self.cursor = self.steps.len() - 1;
        }
    }

    pub fn cancel(&mut self) {
        self.gesture = None;
    }

    pub fn in_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    /// A whole step at once.
    pub fn push(&mut self, label: &str, document: Document) {
        self.commit();
        self.preview(label, document);
        self.commit();
    }

    pub fn undo(&mut self) {
        self.commit();
        self.go_to(self.cursor.saturating_sub(1));
    }

    pub fn redo(&mut self) {
        self.go_to(self.cursor + 1);
    }

    pub fn go_to(&mut self, step: usize) {
        self.cancel();
        self.cursor = step.min(self.steps.len() - 1);
    }

    /// The index of the current step.
    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn label(&self, step: usize) -> Option<&str> {
        self.steps.get(step).map(|(label, _)| label.as_str())
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }
}
