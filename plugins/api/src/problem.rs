use glam::DVec3;
use limelight_document::storage::FileError;
use limelight_document::{Address, Document, Edit};
use serde_json::{Value, json};

use crate::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Results are missing or wrong, so nothing is exported.
    Error,
    /// The artist must decide something.
    Warning,
    Note,
}

impl Severity {
    pub fn word(self) -> &'static str {
        ["error", "warning", "note"][self as usize]
    }
}

/// A line of the Problems panel, and of `check`.
#[derive(Clone, Debug)]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    pub file: Option<FileError>,
    /// What to select.
    pub path: Option<String>,
    /// What to frame.
    pub place: Option<DVec3>,
    pub fixes: Vec<(&'static str, Action)>,
}

impl Problem {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self {
            severity,
            message: message.into(),
            file: None,
            path: None,
            place: None,
            fixes: Vec::new(),
        }
    }

    pub fn in_file(error: &FileError) -> Self {
        Self { file: Some(error.clone()), ..Self::new(Severity::Error, error.to_string()) }
    }

    pub fn about(self, path: String) -> Self {
        Self { path: Some(path), ..self }
    }

    pub fn at(self, place: DVec3) -> Self {
        Self { place: Some(place), ..self }
    }

    pub fn fix(self, label: &'static str, edits: Vec<Edit>) -> Self {
        self.action(label, Action::Edit { label: label.into(), edits })
    }

    /// Offers to hand an orphaned override to another thing of its section, and says which.
    pub fn reattach(mut self, document: &Document, path: &str, to: &str, distance_m: f64) -> Self {
        let Ok(Address { section, .. }) = document.schema().locate(path) else { return self };
        let mut record = crate::object(document.get(path).unwrap_or_default());
        record.retain(|name, _| section.field(name).is_some_and(|field| !field.hidden));
        self.message +=
            &format!(" Reattach would give the change to {to}, {distance_m:.0} m away.");
        self.fix("Reattach", vec![Edit::unset(path), Edit::set(section.path(to), record)])
    }

    pub fn action(mut self, label: &'static str, action: Action) -> Self {
        self.fixes.push((label, action));
        self
    }

    /// Each fix is a list that `apply` takes.
    pub fn to_json(&self) -> Value {
        let fixes = self.fixes.iter().filter_map(|(label, action)| match action {
            Action::Edit { edits, .. } => {
                Some((*label, edits.iter().map(Edit::to_json).collect::<Value>()))
            }
            _ => None,
        });
        json!({
            "severity": self.severity.word(),
            "message": self.message,
            "file": self.file.as_ref().map(|error| &error.file),
            "line": self.file.as_ref().and_then(|error| error.fault.line),
            "path": self.path,
            "position": self.place,
            "fixes": fixes.collect::<Value>(),
        })
    }
}
