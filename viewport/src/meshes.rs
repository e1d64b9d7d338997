//! Meshes and instances on the GPU, by content. Each is sent when it is first drawn.

use limelight_derive::Key;
use limelight_world::{Batch, Instance, Mesh, Pattern, Vertex};
use wgpu::BufferUsages;

use crate::Gpu;
use crate::cache::Cache;
use crate::wgsl::Switches;

/// All of a mesh, unless that is more than a buffer holds.
pub struct Part {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
}

/// Instances that all turn triangles the same way round.
pub struct Run {
    pub instances: wgpu::Buffer,
    pub count: u32,
    pub mirrored: bool,
}

pub struct Geometry<'a> {
    pub parts: &'a [Part],
    pub runs: &'a [Run],
    /// What it needs when it has no material.
    pub switches: Switches,
}

#[derive(Default)]
pub struct Meshes {
    /// By the mesh, and whether it is drawn as lines.
    parts: Cache<(Key, bool), (Vec<Part>, Switches)>,
    runs: Cache<Key, (Vec<Run>, Switches)>,
}

impl Meshes {
    /// Frees all that is not among the batches and was not drawn since the last call.
    pub fn keep_only(&mut self, batches: &[Batch]) {
        for batch in batches {
            self.parts.mark(&(batch.mesh.key(), false));
            self.runs.mark(&batch.instances.key());
        }
        self.parts.sweep();
        self.runs.sweep();
    }

    pub fn get(
        &mut self,
        gpu: &Gpu,
        Batch { mesh, instances, .. }: &Batch,
        as_lines: bool,
    ) -> Geometry<'_> {
        let (parts, patterns) =
            self.parts.get((mesh.key(), as_lines), || (parts(gpu, mesh, as_lines), patterns(mesh)));
        let (runs, gloss) = self.runs.get(instances.key(), || {
            let shines = instances.iter().any(|instance| instance.gloss + instance.metal > 0.0);
            let are_samples = instances.first().is_some_and(|own| own.stripes == Instance::SAMPLE);
            (
                runs(gpu, instances),
                Switches::GLOSSY.when(shines) | Switches::SAMPLE_BALLS.when(are_samples),
            )
        });
        Geometry { parts, runs, switches: *patterns | *gloss }
    }
}

fn patterns(mesh: &Mesh) -> Switches {
    let needs = |vertex: &Vertex| match vertex.finish[0] {
        number if number == Pattern::Plain as u8 => Switches::NONE,
        number if number == Pattern::Facade as u8 => Switches::FACADES | Switches::GLOSSY,
        number if number == Pattern::Pane as u8 => Switches::GLOSSY,
        number => Switches::MOTTLED | Switches::GLOSSY.when(number == Pattern::Water as u8),
    };
    mesh.vertices.iter().fold(Switches::NONE, |all, vertex| all | needs(vertex))
}

/// How many of something fit in a buffer. Drivers fail well before the largest sizes that they state.
fn capacity<T>(gpu: &Gpu) -> usize {
    gpu.device.limits().max_buffer_size.min(1 << 30) as usize / size_of::<T>()
}

fn parts(gpu: &Gpu, mesh: &Mesh, as_lines: bool) -> Vec<Part> {
    let send = |vertices: &[Vertex], triangles: &[u32]| {
        let indices = if as_lines { &edges(triangles) } else { triangles };
        (!vertices.is_empty() && !indices.is_empty()).then(|| Part {
            vertices: gpu.buffer(vertices, BufferUsages::VERTEX),
            indices: gpu.buffer(indices, BufferUsages::INDEX),
            index_count: indices.len() as u32,
        })
    };
    // Lines need up to two indices for each of the triangles'.
    if mesh.vertices.len() <= capacity::<Vertex>(gpu)
        && mesh.indices.len() <= capacity::<[u32; 2]>(gpu)
    {
        return send(&mesh.vertices, &mesh.indices).into_iter().collect();
    }
    let piece = |indices: &[u32]| {
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        let vertices = used.iter().map(|&index| mesh.vertices.get(index as usize).copied());
        let renumbered: Vec<_> = indices
            .iter()
            .map(|index| used.partition_point(|other| other < index) as u32)
            .collect();
        send(&vertices.collect::<Option<Vec<_>>>()?, &renumbered)
    };
    mesh.indices.chunks(capacity::<[Vertex; 3]>(gpu) * 3).filter_map(piece).collect()
}

fn edges(triangles: &[u32]) -> Vec<u32> {
    let sides = triangles.as_chunks().0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let mut edges: Vec<_> = sides.map(|[from, to]| [from.min(to), from.max(to)]).collect();
    edges.sort_unstable();
    edges.dedup();
    edges.into_flattened()
}

pub fn is_mirrored(instance: &Instance) -> bool {
    instance.world_from_model().matrix3.determinant() < 0.0
}

fn runs(gpu: &Gpu, instances: &[Instance]) -> Vec<Run> {
    let (mirrored, upright): (Vec<Instance>, Vec<Instance>) =
        instances.iter().partition(|instance| is_mirrored(instance));
    let mut runs = Vec::new();
    for (mirrored, instances) in [(false, upright), (true, mirrored)] {
        runs.extend(instances.chunks(capacity::<Instance>(gpu)).map(|run| Run {
            instances: gpu.buffer(run, BufferUsages::VERTEX),
            count: run.len() as u32,
            mirrored,
        }));
    }
    runs
}
