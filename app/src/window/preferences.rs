use std::path::{Path, PathBuf};

use limelight_api::Workspace;
use limelight_document::Object;
use limelight_document::storage::{parse_json, read_file, write_atomically};
use serde::{Deserialize, Serialize};

use super::layout::Layout;

const FILE: &str = "preferences.json";
const MOST_RECENT: usize = 8;

/// What is remembered between runs. Whatever does not read falls back to its default.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub recent: Vec<PathBuf>,
    pub own_file_browser: bool,
    /// The title of the viewport's quality level, or empty to choose from the adapter.
    pub quality: String,
    /// Kept as JSON, so that one unreadable layout costs nothing else.
    layouts: Object,
}

impl Preferences {
    pub fn load(home: &Path) -> Self {
        read_file(&home.join(FILE))
            .ok()
            .and_then(|bytes| parse_json(&bytes).ok())
            .unwrap_or_default()
    }

    /// A failure is let be: no work is in here.
    pub fn save(&self, home: &Path) {
        if let Ok(bytes) = serde_json::to_vec(self) {
            let _ =
                std::fs::create_dir_all(home).map(|()| write_atomically(&home.join(FILE), &bytes));
        }
    }

    pub fn note_recent(&mut self, root: &Path) {
        self.recent.retain(|other| other != root);
        self.recent.insert(0, root.to_owned());
        self.recent.truncate(MOST_RECENT);
    }

    pub fn layout(&self, workspace: Workspace) -> Option<Layout> {
        Layout::deserialize(self.layouts.get(workspace.title())?).ok()
    }

    /// Returns whether that changed it.
    pub fn set_layout(&mut self, workspace: Workspace, layout: &Layout) -> bool {
        let json = serde_json::to_value(layout).unwrap_or_default();
        self.layouts.insert(workspace.title().into(), json.clone()) != Some(json)
    }
}
