use std::collections::{HashMap, HashSet};

use limelight_derive::Key;
use limelight_world::{Batch, Instance};
use wgpu::BufferUsages;

use crate::Gpu;

/// Meshes on the GPU, by content. Each is sent when it is first seen.
#[derive(Default)]
pub struct Meshes(HashMap<Key, [wgpu::Buffer; 2]>);

impl Meshes {
    /// Frees those that have left the scene.
    pub fn keep_only<'a>(&mut self, batches: impl Iterator<Item = &'a Batch>) {
        let used: HashSet<Key> = batches.map(|batch| batch.mesh.key()).collect();
        self.0.retain(|key, _| used.contains(key));
    }

    pub fn draw(&mut self, gpu: &Gpu, pass: &mut wgpu::RenderPass, batches: &[&Batch]) {
        let instances: Vec<Instance> =
            batches.iter().flat_map(|batch| batch.instances.iter()).copied().collect();
        pass.set_vertex_buffer(1, gpu.buffer(&instances, BufferUsages::VERTEX).slice(..));
        let mut first = 0;
        for Batch { mesh, instances, .. } in batches {
            let send = || {
                [
                    gpu.buffer(&mesh.vertices, BufferUsages::VERTEX),
                    gpu.buffer(&mesh.indices, BufferUsages::INDEX),
                ]
            };
            let [vertices, indices] = self.0.entry(mesh.key()).or_insert_with(send);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            let end = first + instances.len() as u32;
            pass.draw_indexed(0..mesh.indices.len() as u32, 0, first..end);
            first = end;
        }
    }
}
