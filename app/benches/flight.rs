//! Flies the real window along the island at 60 m/s, and along 25 tiles cut from its middle.
//!
//! A frame is the processor time of the interface's thread, which on a software driver leaves out
//! the drawing itself. A folder may be given, to keep the projects and their caches in.

mod memory;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use eframe::egui_wgpu::WgpuSetupCreateNew;
use egui_kittest::Harness;
use glam::{DVec2, Vec3, dvec2, vec3};
use limelight_api::{Registry, import};
use limelight_app::window::{Options, Shell};
use limelight_derive::Keyed;
use limelight_document::Document;
use limelight_document::sections::SourceFile;
use limelight_document::storage::Store;
use limelight_impostors::plan::Impostors;
use limelight_impostors::stream::{Level, Viewpoint};
use limelight_world::Camera;
use limelight_world::city::City;
use serde_json::{Value, json};

/// As the program has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SPEED_M_PER_S: f32 = 60.0;
/// Northward, over an avenue.
const LINE: Vec3 = vec3(22.0, 40.0, 0.0);
const ISLAND_Z: [f32; 2] = [2800.0, -2800.0];
/// The cut's corners, as x and z.
const CUT: [DVec2; 2] = [dvec2(-255.9, 0.1), dvec2(383.9, 639.9)];

fn thread_ms() -> f64 {
    let text = std::fs::read_to_string("/proc/thread-self/schedstat").expect("it needs Linux");
    text.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e6
}

/// The buildings that are wholly in the cut, and the parts of the grid's streets that are.
fn cut(registry: &Registry, island: &Document) -> Document {
    let mut map: Value =
        serde_json::from_slice(island.record::<SourceFile>("manhattan.geojson").unwrap().bytes())
            .unwrap();
    let place = |point: &Value| dvec2(point[0].as_f64().unwrap(), -point[1].as_f64().unwrap());
    map["features"].as_array_mut().unwrap().retain_mut(|feature| {
        let points = feature["geometry"]["coordinates"].as_array_mut().unwrap();
        if let Some(ring) = points[0].as_array().filter(|own| own[0].is_array()) {
            return ring.iter().map(place).all(|own| own.clamp(CUT[0], CUT[1]) == own);
        }
        let ends = [&points[0], &points[1]].map(place);
        let [from, to] = ends.map(|own| own.clamp(CUT[0], CUT[1]));
        let is_kept = points.len() == 2
            && from != to
            && (0..2).any(|axis| [ends[0][axis], ends[1][axis]] == [from[axis]; 2]);
        *points = [from, to].map(|own| json!([own.x, -own.y])).into();
        is_kept
    });
    let mut edits = import::generated_source("cut.geojson", map.to_string().into_bytes());
    edits.push(limelight_document::Edit::set("city/facades", "kit"));
    registry.new_document(None).apply(&edits).unwrap()
}

struct Frame {
    z: f32,
    ms: f64,
    /// Whether a tile that should be in full was not there yet.
    is_late: bool,
}

struct Window(Harness<'static, Shell>);

impl Window {
    fn open(root: &Path, document: &Document) -> Self {
        if !root.exists() {
            Store::create(root, document, None).unwrap();
        }
        let options = Options {
            dir: Some(root.into()),
            home: root.with_extension("home"),
            rescue: Default::default(),
        };
        let mut setup = WgpuSetupCreateNew::without_display_handle();
        setup.device_descriptor = Arc::new(limelight_viewport::device_descriptor);
        let builder = Harness::builder().with_size([1600.0, 900.0]).wgpu_setup(setup.into());
        Self(
            builder
                .build_eframe(|creation| Shell::new(creation, limelight_app::registry(), options)),
        )
    }

    fn channel<T: Clone + 'static>(&self) -> Option<T> {
        self.0.state().app().editor()?.snapshot().channel().cloned()
    }

    fn frame(&mut self, z: f32) -> Frame {
        let camera = Camera::looking(LINE.with_z(z), LINE.with_z(z - 100.0) - Vec3::Y * 8.0);
        self.0.state().view_from(camera);
        let before_ms = thread_ms();
        self.0.step();
        let ms = thread_ms() - before_ms;
        // As a screen would, so that frames do not pile up in the driver.
        self.0.render().unwrap();
        let is_late =
            self.channel::<Impostors>().is_none_or(|Impostors { plan, streamer, .. }| {
                let (held, view) = (streamer.held(), Viewpoint::of(&camera));
                let mut needed = plan.plots.iter().filter(|(tile, plot)| {
                    view.blend(plan.grid, **tile, plot.bounds).level() == Level::Full
                });
                needed.any(|(tile, _)| !held.full.contains_key(tile))
            });
        Frame { z, ms, is_late }
    }

    fn fly(&mut self, [from, to]: [f32; 2]) -> Vec<Frame> {
        let is_ready = |own: &Self| {
            own.0.state().app().is_settled()
                && own.channel::<Impostors>().is_some_and(|own| own.streamer.is_idle())
        };
        while self.frame(from).is_late || !is_ready(self) {
            std::thread::sleep(std::time::Duration::from_millis(500));
        }
        let begun = Instant::now();
        let places =
            std::iter::repeat_with(|| from - SPEED_M_PER_S * begun.elapsed().as_secs_f32());
        places.take_while(|&z| z > to).map(|z| self.frame(z)).collect()
    }
}

/// Prints some frames' figures, and returns their median.
fn summary<'a>(title: &str, frames: impl Iterator<Item = &'a Frame> + Clone) -> f64 {
    let mut times: Vec<f64> = frames.clone().map(|own| own.ms).collect();
    times.sort_by(f64::total_cmp);
    let (count, late) = (times.len(), frames.filter(|own| own.is_late).count());
    let (median, mean) = (times[count / 2], times.iter().sum::<f64>() / count as f64);
    println!(
        "{title:<28}{count:5} frames: median {median:.2} ms, mean {mean:.2}, worst {:.1}; {late} lacked a tile",
        times[count - 1]
    );
    median
}

fn main() {
    let (registry, scratch) = (limelight_app::registry(), tempfile::tempdir().unwrap());
    let given = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let folder = given.map_or(scratch.path().into(), PathBuf::from);
    let island = registry.new_document(registry.samples.iter().find(|own| own.name == "manhattan"));
    let stretch = [CUT[1].y as f32, CUT[0].y as f32];

    // The island comes first, so that the peak is its own.
    let flown = Window::open(&folder.join("island"), &island).fly(ISLAND_Z);
    memory::print_peak_memory();

    let mut window = Window::open(&folder.join("cut"), &cut(&registry, &island));
    let frames: Vec<_> = (0..3).flat_map(|_| window.fly(stretch)).collect();
    let tiles = window.channel::<Keyed<City>>().unwrap().tiles.len();
    let small = summary(&format!("{tiles} tiles"), frames.iter());
    let same = summary(
        "island, the same stretch",
        flown.iter().filter(|own| (stretch[1]..stretch[0]).contains(&own.z)),
    );
    let whole = summary("island, end to end", flown.iter());
    println!("ratios of medians: {:.2} and {:.2}", same / small, whole / small);
}
