//! Projects to test on: in memory, or in a folder behind the real binary.

mod folder;
mod map;
mod project;

use std::path::PathBuf;
use std::sync::LazyLock;

use glam::{DVec2, DVec3, Vec3Swizzles};
use limelight_api::Registry;
use limelight_app::editor::Editor;
use serde_json::Value;

pub use folder::Folder;
pub use map::Map;
pub use project::Project;

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(limelight_app::registry);

pub fn corpus(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("LIMELIGHT_CORPUS").expect("LIMELIGHT_CORPUS names the folder"))
        .join(name)
}

pub fn vector(value: &Value) -> DVec3 {
    serde_json::from_value(value.clone()).unwrap()
}

/// Where a lamp or a probe is on the ground.
pub fn place(item: &Value) -> DVec2 {
    vector(&item["position"]).xz()
}

pub fn path_of(section: &str, item: &Value) -> String {
    format!("{section}/{}", item["id"].as_str().unwrap())
}

/// Calls `step` until it returns true. The limit only stops a hang; it measures nothing.
#[track_caller]
pub fn eventually(mut step: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !step() {
        assert!(start.elapsed().as_secs() < 120, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

#[track_caller]
pub fn reload_until(editor: &mut Editor, done: impl Fn(&Editor) -> bool) {
    eventually(|| {
        editor.reload_if_changed();
        done(editor)
    });
}
