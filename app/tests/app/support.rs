//! Projects to test on: in memory, or in a folder behind the real binary.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use glam::{DVec2, DVec3, Vec3Swizzles};
use limelight_api::{Action, Registry, Snapshot, World, import};
use limelight_derive::Engine;
use limelight_document::{Document, Edit};
use limelight_formats::GeoJsonWriter;
use limelight_geometry::Bounds;
use serde_json::{Value, json};

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(limelight_app::registry);

/// A map in world (x, z) metres.
#[derive(Default)]
pub struct Map(GeoJsonWriter);

impl Map {
    pub fn line(mut self, tags: Value, points: &[(f64, f64)]) -> Self {
        self.0.line(tags, &points.iter().map(|&point| point.into()).collect::<Vec<_>>());
        self
    }

    /// A road 8 m wide.
    pub fn road(self, class: &str, points: &[(f64, f64)]) -> Self {
        self.line(json!({ "highway": class, "width": 8 }), points)
    }

    pub fn area(mut self, tags: Value, rings: &[Vec<DVec2>]) -> Self {
        self.0.area(tags, rings);
        self
    }

    pub fn block(self, tags: Value, from: (f64, f64), to: (f64, f64)) -> Self {
        self.area(tags, &[Bounds::of([from.into(), to.into()]).corners().to_vec()])
    }

    pub fn building(self, from: (f64, f64), to: (f64, f64)) -> Self {
        self.block(json!({ "building": "yes", "height": 20 }), from, to)
    }

    pub fn point(mut self, tags: Value, point: (f64, f64)) -> Self {
        self.0.point(tags, point.into());
        self
    }

    pub fn bytes(self) -> Vec<u8> {
        self.0.finish()
    }

    pub fn edits(self) -> Vec<Edit> {
        import::generated_source("map.geojson", self.bytes())
    }
}

/// A document whose world is kept up to date.
pub struct Project {
    pub document: Document,
    pub world: World,
    engine: Engine,
    derive: fn(&Registry, &Document, &mut Engine) -> World,
}

impl Project {
    pub fn of(document: Document) -> Self {
        let mut engine = Engine::default();
        Self {
            world: World::derive(&REGISTRY, &document, &mut engine),
            document,
            engine,
            derive: World::derive,
        }
    }

    pub fn new(map: Map) -> Self {
        Self::of(REGISTRY.new_document(None).apply(&map.edits()).unwrap())
    }

    pub fn sample(name: &str) -> Self {
        Self::of(REGISTRY.new_document(REGISTRY.samples.iter().find(|sample| sample.name == name)))
    }

    /// With the drawing and tracing steps, from now on.
    pub fn drawn(mut self) -> Self {
        self.derive = World::derive_all;
        self.go_to(self.document.clone());
        self
    }

    /// One pass as the window makes them, with the shortest slice of time.
    pub fn hurried(&self, engine: &mut Engine) -> World {
        World::derive_near(
            limelight_api::Depth::Drawing,
            &REGISTRY,
            &self.document,
            engine,
            DVec2::ZERO,
            Some(Default::default()),
        )
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot::new(&REGISTRY, &self.document, &self.world)
    }

    pub fn go_to(&mut self, document: Document) {
        self.world = (self.derive)(&REGISTRY, &document, &mut self.engine);
        self.document = document;
    }

    pub fn apply(&mut self, edits: &[Edit]) {
        self.go_to(self.snapshot().apply(edits).unwrap());
    }

    pub fn set(&mut self, path: &str, value: impl serde::Serialize) {
        self.apply(&[Edit::set(path, value)]);
    }

    pub fn get(&self, path: &str) -> Value {
        self.snapshot().get(path).unwrap()
    }

    pub fn all(&self, section: &str) -> Vec<Value> {
        self.get(section).as_object().unwrap().values().cloned().collect()
    }

    /// Clicks a button of the first problem.
    pub fn fix(&mut self, label: &str) {
        let fix =
            self.world.problems[0].fixes.iter().find(|(own, _)| *own == label).unwrap().1.clone();
        let Action::Edit { edits, .. } = fix else { panic!("{label} is not an edit") };
        self.apply(&edits);
    }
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

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// With a project `p` of that map.
    pub fn mapped(map: Map) -> Self {
        let folder = Self::new();
        folder.write("map.geojson", map.bytes());
        folder.run("new p");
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

    /// A PNG's width, and its samples.
    pub fn image(&self, name: &str) -> (usize, Vec<u16>) {
        let mut reader =
            png::Decoder::new(std::io::Cursor::new(std::fs::read(self.path(name)).unwrap()))
                .read_info()
                .unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        let samples = bytes
            .chunks(frame.bit_depth as usize / 8)
            .map(|sample| sample.iter().fold(0, |sum, &byte| sum * 256 + u16::from(byte)));
        (frame.width as usize, samples.collect())
    }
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
