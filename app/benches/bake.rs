//! Bakes one tile of a city: `cargo bench --bench bake -- [MAP [TILE [OUT]]]`. Without a map, it uses
//! the city sample, and without a tile the dearest. `scripts/bench_bake.py` reads what it writes to OUT.

use std::path::Path;
use std::time::Instant;

use glam::{IVec3, Vec3};
use limelight_api::{Depth, World, import};
use limelight_bake::grid::{SAMPLES, SIDE, Sample, State, Volume, bounds_of, cell_of};
use limelight_bake::rays::{Bundle, MISS, RAYS, Soup};
use limelight_bake::{Cpu, Geometry, Quality, Surroundings, Sweep, Tracer};
use limelight_derive::{Engine, Tile};
use limelight_geometry::Random;
use limelight_lightgrid::bake::{Choice, Device, Order, bake_tile};
use limelight_lightgrid::plan::Plan;
use limelight_lightgrid::store;
use limelight_world::Preset;
use serde_json::json;

const NOON: [bool; 4] = [true, false, false, false];
/// One sweep in this many is kept for the peer. It is prime, so that every direction is among them.
const KEPT_SWEEPS: usize = 37;
const COMPARED_SAMPLES: usize = 1000;

/// The CPU path, keeping a share of its sweeps.
#[derive(Default)]
struct Recorder {
    sweeps: Vec<(Bundle, Vec3)>,
    count: usize,
    rays: usize,
}

impl Recorder {
    fn note(&mut self, bundle: &Bundle, way: Vec3) {
        (self.count, self.rays) = (self.count + 1, self.rays + bundle.count());
        self.sweeps.extend(self.count.is_multiple_of(KEPT_SWEEPS).then_some((*bundle, way)));
    }
}

impl Tracer for Recorder {
    fn meet(
        &mut self,
        geometry: &Geometry,
        bundles: &[Bundle],
        sweeps: &[Sweep],
    ) -> Result<Vec<[u32; RAYS]>, String> {
        sweeps.iter().for_each(|own| self.note(&bundles[own.bundle as usize], own.way));
        Cpu.meet(geometry, bundles, sweeps)
    }

    fn gather(
        &mut self,
        geometry: &Geometry,
        bundles: &[Bundle],
        around: Surroundings,
    ) -> Result<Vec<[Sample; 4]>, String> {
        bundles.iter().for_each(|bundle| {
            around.directions.ways.iter().for_each(|&way| self.note(bundle, way))
        });
        Cpu.gather(geometry, bundles, around)
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|own| own != "--bench").collect();
    let registry = limelight_app::registry();
    let city = registry.samples.iter().find(|own| own.name == "city" && arguments.is_empty());
    let mut document = registry.new_document(city);
    if let Some(map) = arguments.first() {
        let imported =
            import::import_all(&registry, &document, None, &[map.into()], &Default::default());
        document = document.apply(&imported.unwrap().edits).unwrap();
    }
    let world = World::derive_to(Depth::Baking, &registry, &document, &mut Engine::default());
    let plan: &Plan = world.channels.get().unwrap();
    let dearest =
        plan.kept_tiles().max_by_key(|&tile| plan.kept(tile).map(|slot| slot.cost).sum::<u32>());
    let tile = arguments.get(1).and_then(|name| name.parse().ok()).or(dearest).unwrap();
    let volumes = plan.kept(tile).count();
    println!("{tile}: {volumes} volumes, on {} threads", rayon::current_num_threads());

    let mut seconds = Vec::new();
    for (quality, runs) in [(Quality::Draft, 5), (Quality::Default, 5), (Quality::Final, 1)] {
        // By turns, so that a busy moment falls on both.
        let pairs: Vec<_> = (0..runs)
            .map(|_| [NOON, [true; 4]].map(|own| whole_bake(plan, tile, own, quality)))
            .collect();
        let [one, four] =
            [0, 1].map(|kind| pairs.iter().map(|pair| pair[kind].0).fold(f64::MAX, f64::min));
        let bytes = pairs[0][1].1 as f64 / (4 * volumes * SAMPLES) as f64;
        println!(
            "{}: noon {one:.2} s, four presets {four:.2} s, ratio {:.2}; {bytes:.1} bytes a sample and preset",
            quality.name(),
            four / one
        );
        seconds.push(one);
    }
    trace(plan, tile, seconds[1], arguments.get(2).map(Path::new));
}

/// From the plan to the files on disk. Returns the seconds, and the files' bytes.
fn whole_bake(plan: &Plan, tile: Tile, presets: [bool; 4], quality: Quality) -> (f64, u64) {
    let (folder, mut device) = (tempfile::tempdir().unwrap(), Device::open(Choice::Cpu).unwrap());
    let (order, begun) = (Order { presets, quality, forces: false }, Instant::now());
    bake_tile(plan, folder.path(), tile, &order, &mut device, &mut |_| true).unwrap();
    let seconds = begun.elapsed().as_secs_f64();
    let files = Preset::ALL
        .map(|own| store::path(folder.path(), own, tile).metadata().map_or(0, |own| own.len()));
    (seconds, files.iter().sum())
}

/// Times the tracer alone on one thread, and writes the scene, the rays and some samples for the peers.
fn trace(plan: &Plan, tile: Tile, bake_s: f64, out: Option<&Path>) {
    let (block, mut recorder) = (&plan.blocks(tile, NOON)[0], Recorder::default());
    let lit = block.light(Quality::Default, &mut recorder, &mut || true).unwrap().unwrap();
    let places: Vec<IVec3> = plan.kept(tile).map(|slot| slot.place).collect();
    let packed = lit.bake(&places, &mut recorder).unwrap();
    let (soup, sweeps) = (&lit.geometry.soup, &recorder.sweeps);
    let run = |_| {
        let begun = Instant::now();
        sweeps.iter().for_each(|(bundle, way)| {
            _ = std::hint::black_box(soup.sweep(bundle, *way, Soup::ENDLESS_M))
        });
        begun.elapsed().as_secs_f64()
    };
    let rate = sweeps.iter().map(|own| own.0.count()).sum::<usize>() as f64
        / (0..5).map(run).fold(f64::MAX, f64::min);
    println!(
        "{} triangles and {} million rays; {:.1} million rays a second on one thread",
        soup.triangles.len(),
        recorder.rays / 1_000_000,
        rate / 1e6
    );
    let Some(out) = out else { return };

    let write = |name: &str, values: Vec<Vec3>| {
        std::fs::write(out.join(name), bytemuck::cast_slice(&values)).unwrap()
    };
    // A peer has no delays, so each triangle is moved back by its own.
    let moved = soup.triangles.iter().flat_map(|own| {
        own.corners.map(|corner| corner - own.normal().normalize() * own.delay_m.max(0.0))
    });
    write("triangles.f32", moved.collect());
    write("colors.f32", lit.colors().collect());
    let rays = sweeps.iter().flat_map(|(bundle, way)| {
        let hits = soup.sweep(bundle, *way, Soup::ENDLESS_M);
        let distance_m =
            move |ray: usize| if hits.sides[ray] == MISS { -1.0 } else { hits.distances_m[ray] };
        (0..bundle.count())
            .flat_map(move |ray| [bundle.point(ray), *way, Vec3::splat(distance_m(ray))])
    });
    write("rays.f32", rays.collect());

    let mut valid = Vec::new();
    for (&place, [noon, ..]) in places.iter().zip(packed) {
        let volume = Volume::decode(&noon.unwrap().fine, SIDE).unwrap();
        let own = (0..SAMPLES)
            .filter(|&index| matches!(volume.states[index], State::Traced | State::Between));
        let point =
            |index| bounds_of(place).min - lit.origin + cell_of(index, SIDE).as_vec3() + 0.5;
        valid.extend(own.map(|index| (point(index), volume.samples[index])));
    }
    let mut random = Random::named("bake");
    let chosen = (0..COMPARED_SAMPLES).map(|_| valid[random.bits() as usize % valid.len()]);
    write(
        "samples.f32",
        chosen
            .flat_map(|(point, own)| [point].into_iter().chain(own.0.map(|face| face.lux)))
            .collect(),
    );
    let sky = plan.sky(Preset::Noon);
    let facts = json!({
        "rays_per_s": rate, "bake_s": bake_s, "samples": valid.len(), "bounces": block.bounces,
        "threads": rayon::current_num_threads(), "sky": sky, "to_sun": sky.toward_sun(),
    });
    std::fs::write(out.join("facts.json"), facts.to_string()).unwrap();
}
