use limelight_bake::{Cpu, Tracer};
use limelight_viewport::Gpu;

use super::gpu::GpuTracer;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    /// The GPU, if there is a hardware adapter.
    #[default]
    Auto,
    Cpu,
    Gpu,
}

impl Choice {
    pub const ALL: [Self; 3] = [Self::Auto, Self::Cpu, Self::Gpu];
}

/// What traces a bake's rays.
pub struct Device {
    gpu: Option<GpuTracer>,
    choice: Choice,
    /// Why the GPU was given up for the CPU.
    pub fallback: Option<String>,
}

impl Device {
    pub fn open(choice: Choice) -> Result<Self, String> {
        let gpu = match choice {
            Choice::Cpu => None,
            Choice::Auto => Gpu::headless()
                .ok()
                .filter(|gpu| !gpu.is_software())
                .and_then(|gpu| GpuTracer::new(gpu).ok()),
            Choice::Gpu => {
                Some(Gpu::headless().and_then(GpuTracer::new).map_err(|error| error.to_string())?)
            }
        };
        Ok(Self { gpu, choice, fallback: None })
    }

    pub fn name(&self) -> String {
        let threads = || limelight_api::counted(rayon::current_num_threads(), "CPU thread");
        self.gpu.as_ref().map_or_else(threads, GpuTracer::name)
    }

    /// Work that fails on a GPU which was not asked for by name is done again on the CPU.
    pub(super) fn attempt<T>(
        &mut self,
        mut work: impl FnMut(&mut dyn Tracer) -> Result<T, String>,
    ) -> Result<T, String> {
        match self.gpu.as_mut().map(|gpu| work(gpu)) {
            Some(Err(cause)) if self.choice == Choice::Auto => {
                let done = work(&mut Cpu)?;
                (self.gpu, self.fallback) = (None, Some(cause));
                Ok(done)
            }
            outcome => outcome.unwrap_or_else(|| work(&mut Cpu)),
        }
    }
}
