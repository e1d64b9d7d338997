//! Traces a bake's bundles with the compute shaders of `bake.wgsl`.

use bytemuck::Zeroable;
use glam::Vec4;
use limelight_bake::grid::{Octants, Sample};
use limelight_bake::rays::{Bundle, RAYS};
use limelight_bake::{Geometry, Surroundings, Sweep, Tracer};
use limelight_viewport::{GROUPS_PER_ROW, Gpu, GpuError, Kernel, Storage};
use rayon::prelude::*;

const SHADER: &str = include_str!("../../../../assets/shaders/bake.wgsl");
/// Some eight million rays, which no driver takes for a hang.
const SWEEPS_AT_ONCE: usize = 1 << 17;

pub struct GpuTracer {
    gpu: Gpu,
    trace: Kernel,
    shade: Kernel,
    /// The patch that each ray of the last sweeps met.
    seen: Storage,
    /// Bindings 0 to 4, and the patches' light, of the block that is being baked.
    geometry: Vec<Storage>,
    light: Option<Storage>,
}

impl GpuTracer {
    pub fn new(gpu: Gpu) -> Result<Self, GpuError> {
        let source = format!("const GROUPS_PER_ROW = {GROUPS_PER_ROW}u;\n{SHADER}");
        Ok(Self {
            trace: gpu.kernel(&source, "trace")?,
            shade: gpu.kernel(&source, "shade")?,
            seen: gpu.empty_storage::<[u32; RAYS]>(SWEEPS_AT_ONCE)?,
            geometry: Vec::new(),
            light: None,
            gpu,
        })
    }

    pub fn name(&self) -> String {
        self.gpu.name()
    }

    fn trace(&self, bundles: &Storage, sweeps: &[Sweep]) -> Result<(), GpuError> {
        let own = self.gpu.storage(sweeps)?;
        let buffers: Vec<_> =
            (0..).zip(self.geometry.iter().chain([bundles, &own, &self.seen])).collect();
        self.gpu.run(&self.trace, &buffers, sweeps.len() as u32)
    }

    fn meet_all(
        &mut self,
        Geometry { soup, charts }: &Geometry,
        bundles: &[Bundle],
        sweeps: &[Sweep],
    ) -> Result<Vec<[u32; RAYS]>, GpuError> {
        let gpu = &self.gpu;
        self.light = None;
        self.geometry = vec![
            gpu.storage(&soup.nodes)?,
            gpu.storage(&soup.leaves)?,
            gpu.storage(&charts.sides)?,
            gpu.storage(&charts.cells)?,
            gpu.storage(&charts.cuts)?,
        ];
        let (bundles, mut seen) = (gpu.storage(bundles)?, vec![[0; RAYS]; sweeps.len()]);
        for (sweeps, seen) in sweeps.chunks(SWEEPS_AT_ONCE).zip(seen.chunks_mut(SWEEPS_AT_ONCE)) {
            self.trace(&bundles, sweeps)?;
            gpu.read(&self.seen, seen)?;
        }
        Ok(seen)
    }

    fn gather_all(
        &mut self,
        bundles: &[Bundle],
        Surroundings { light, directions, first_sky }: Surroundings,
    ) -> Result<Vec<[Sample; 4]>, GpuError> {
        let light = self.light.take().map_or_else(|| self.gpu.storage(light), Ok)?;
        let weights: Vec<Vec4> = directions.weights.iter().map(|own| own.extend(0.0)).collect();
        let octants = directions.octants.clone().map(|own| [own.start as u32, own.end as u32]);
        let (weights, octants) = (self.gpu.storage(&weights)?, self.gpu.storage(&octants)?);
        let mut samples = Vec::new();
        for some in bundles.chunks(SWEEPS_AT_ONCE / directions.ways.len()) {
            let sweeps = (0..some.len()).flat_map(|bundle| {
                (first_sky..)
                    .zip(&directions.ways)
                    .map(move |(sky, &way)| Sweep::new(bundle, way, sky))
            });
            self.trace(&self.gpu.storage(some)?, &sweeps.collect::<Vec<_>>())?;
            let mut sums = vec![Octants::zeroed(); some.len() * RAYS];
            let output = self.gpu.empty_storage::<Octants>(sums.len())?;
            let buffers: Vec<_> =
                (7..).zip([&self.seen, &light, &weights, &octants, &output]).collect();
            self.gpu.run(&self.shade, &buffers, 8 * some.len() as u32)?;
            self.gpu.read(&output, &mut sums)?;
            let used = some
                .par_iter()
                .zip(sums.par_chunks(RAYS))
                .flat_map_iter(|(bundle, own)| &own[..bundle.count()]);
            samples.par_extend(used.map(Sample::of_presets));
        }
        self.light = Some(light);
        Ok(samples)
    }
}

impl Tracer for GpuTracer {
    fn meet(
        &mut self,
        geometry: &Geometry,
        bundles: &[Bundle],
        sweeps: &[Sweep],
    ) -> Result<Vec<[u32; RAYS]>, String> {
        self.meet_all(geometry, bundles, sweeps).map_err(|error| error.to_string())
    }

    fn gather(
        &mut self,
        _: &Geometry,
        bundles: &[Bundle],
        surroundings: Surroundings,
    ) -> Result<Vec<[Sample; 4]>, String> {
        self.gather_all(bundles, surroundings).map_err(|error| error.to_string())
    }
}
