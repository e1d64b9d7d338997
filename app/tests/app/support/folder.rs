use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Arc;

use limelight_app::editor::Editor;
use limelight_world::Texels;
use limelight_world::model::Model;
use serde_json::Value;

use super::{Map, Project, REGISTRY};

/// A folder in which to run the binary.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// With a new project `p`.
    pub fn project() -> Self {
        let folder = Self::new();
        folder.run("new p");
        folder
    }

    /// With that sample as its project `p`.
    pub fn sample(name: &str) -> Self {
        let folder = Self::new();
        folder.run(&format!("new p --sample {name}"));
        folder
    }

    /// With a project `p` of these curves, by id. A `|` ends a line.
    pub fn with_curves(curves: &[(&str, &str)]) -> Self {
        let folder = Self::project();
        for (id, text) in curves {
            folder.write(&format!("p/curves/{id}.curve"), text.replace('|', "\n"));
        }
        folder
    }

    /// With a project `p` of that map.
    pub fn mapped(map: Map) -> Self {
        let folder = Self::project();
        folder.write("map.geojson", map.bytes());
        folder.run("import p map.geojson --crs local");
        folder
    }

    /// The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_limelight"));
        command
            .current_dir(self.0.path())
            .args(arguments.split_whitespace())
            .env("LIMELIGHT_HOME", self.path("home"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    /// Returns standard output.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "{arguments}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    #[track_caller]
    pub fn ask(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(arguments)).unwrap()
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str, code: i32, words: &str) {
        let Output { status, stderr, .. } = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&stderr);
        assert!(
            status.code() == Some(code) && message.contains(words),
            "{arguments}: {status}: {message}"
        );
    }

    /// Applies a list of edits to `p`.
    #[track_caller]
    pub fn apply(&self, edits: Value) {
        self.write("edits.json", edits.to_string());
        self.run("apply p edits.json");
    }

    /// Opens `p` as the window does.
    pub fn editor(&self) -> Editor {
        Editor::open(Arc::new(limelight_app::registry()), &self.path("p"), Arc::new(|| {})).unwrap()
    }

    /// With all that a picture needs.
    pub fn open(&self, name: &str) -> Project {
        let store =
            limelight_document::storage::Store::open(&self.path(name), REGISTRY.schema().clone())
                .unwrap();
        Project::of(store.saved().clone()).drawn()
    }

    /// Every file under a folder, with its bytes.
    pub fn contents(&self, name: &str) -> Vec<(PathBuf, Vec<u8>)> {
        fn walk(root: &Path, folder: &Path, files: &mut Vec<(PathBuf, Vec<u8>)>) {
            for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    walk(root, &path, files)
                } else {
                    files.push((
                        path.strip_prefix(root).unwrap().into(),
                        std::fs::read(&path).unwrap(),
                    ))
                }
            }
        }
        let mut files = Vec::new();
        walk(&self.path(name), &self.path(name), &mut files);
        files.sort();
        files
    }

    /// One that needs no other file.
    pub fn model(&self, name: &str) -> Model {
        limelight_models::read(name, &self.bytes(name), &|_| None).unwrap()
    }

    /// An EXR's size, and its texels.
    pub fn exr(&self, name: &str) -> ([u32; 2], Vec<[f32; 4]>) {
        let texture = limelight_formats::texture::read(name, &self.bytes(name)).unwrap();
        let Texels::Floats(texels) = texture.texels else { panic!("{name} is not EXR") };
        (texture.size, texels)
    }

    /// A PNG's width, and its samples.
    pub fn image(&self, name: &str) -> (usize, Vec<u16>) {
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(self.bytes(name))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        let samples = bytes
            .chunks(frame.bit_depth as usize / 8)
            .map(|sample| sample.iter().fold(0, |sum, &byte| sum * 256 + u16::from(byte)));
        (frame.width as usize, samples.collect())
    }
}
