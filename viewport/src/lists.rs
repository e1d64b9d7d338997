//! The buffers of `lists.wgsl`: a linked list for each pixel, from one pool of nodes.
//!
//! How many nodes a pass asked for is read back before its lists are used. If the pool was too small
//! it grows, or at its limit the view is halved, and the pass runs again. So no picture lacks a node.

use glam::UVec2;
use wgpu::{BindingResource, BufferUsages, CommandEncoder};

use crate::Gpu;
use crate::readback::Readback;
use crate::screen::Passes;

const NODE_BYTES: u64 = 16;
const FIRST_NODES: u64 = 1 << 18;
const MOST_NODES: u64 = 1 << 24;

/// A corner and a size.
pub type Area = [UVec2; 2];

pub struct Lists {
    gpu: Gpu,
    pub most_nodes: u64,
    /// The heads and the nodes.
    buffers: Option<[wgpu::Buffer; 2]>,
    /// How many nodes have been used since this was last reset.
    pub used: u64,
}

/// The frame, the heads and the nodes, with which every such pass's first group begins.
pub type Bound<'a> = [BindingResource<'a>; 3];

/// What [`Lists::run`] asks for.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Fill,
    Use,
}

impl Lists {
    pub fn new(gpu: &Gpu) -> Self {
        let limits = gpu.device.limits();
        let most_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        Self {
            gpu: gpu.clone(),
            most_nodes: MOST_NODES.min(most_bytes / NODE_BYTES),
            buffers: None,
            used: 0,
        }
    }

    pub fn free(&mut self) {
        self.buffers = None;
    }

    fn reserve(&mut self, size: UVec2, nodes: u64) -> [wgpu::Buffer; 2] {
        let wanted =
            [4 + 8 * u64::from(size.element_product()), nodes.min(self.most_nodes) * NODE_BYTES];
        let buffers = [0, 1].map(|index| {
            let kept = self.buffers.as_ref().map(|own| own[index].clone());
            kept.filter(|own| own.size() >= wanted[index]).unwrap_or_else(|| {
                self.gpu.empty_buffer(wanted[index], BufferUsages::STORAGE | BufferUsages::COPY_SRC)
            })
        });
        self.buffers.insert(buffers).clone()
    }

    /// Has each part of a view filled and then used. `record` must draw only in the area that it is given.
    pub fn run(
        &mut self,
        passes: &mut Passes,
        size: UVec2,
        mut record: impl FnMut(Step, &mut CommandEncoder, Bound, Area),
    ) {
        let (gpu, mut areas, mut wanted) =
            (self.gpu.clone(), vec![[UVec2::ZERO, size]], FIRST_NODES);
        while let Some(area @ [corner, extent]) = areas.pop() {
            let [heads, nodes] = &self.reserve(size, wanted);
            let bound = || [&passes.frame, heads, nodes].map(|own| own.as_entire_binding());
            passes.encoder.clear_buffer(heads, 0, None);
            record(Step::Fill, &mut passes.encoder, bound(), area);
            let next = gpu.device.create_command_encoder(&Default::default());
            gpu.queue.submit([std::mem::replace(&mut passes.encoder, next).finish()]);
            let Some(asked) = asked_for(&gpu, heads) else { return };
            // The first node stands for none.
            let room = nodes.size() / NODE_BYTES - 1;
            if asked <= room || extent == UVec2::ONE && room + 1 >= self.most_nodes {
                self.used += asked;
                record(Step::Use, &mut passes.encoder, bound(), area);
            } else if asked < self.most_nodes || extent == UVec2::ONE {
                wanted = asked + asked / 2;
                areas.push(area);
            } else {
                let axis = if extent.x > extent.y { UVec2::X } else { UVec2::Y };
                let first = extent / (UVec2::ONE + axis);
                areas.extend([[corner, first], [corner + first * axis, extent - first * axis]]);
            }
        }
    }
}

/// None if the device has failed, which it reports itself.
fn asked_for(gpu: &Gpu, heads: &wgpu::Buffer) -> Option<u64> {
    let (readback, mut count) = (Readback::of_buffer(gpu, heads, 4), [0; 4]);
    gpu.wait().ok()?;
    readback.copy_to([&mut count[..]].into_iter()).ok()?;
    Some(u32::from_le_bytes(count).into())
}

/// Begins a pass that keeps what its targets hold outside an area.
pub fn pass_over<'a>(
    encoder: &'a mut CommandEncoder,
    targets: &[&wgpu::TextureView],
    read_only_depth: Option<&wgpu::TextureView>,
    [corner, size]: Area,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let kept = |&view| {
        Some(wgpu::RenderPassColorAttachment { view, resolve_target: None, depth_slice: None, ops })
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &targets.iter().map(kept).collect::<Vec<_>>(),
        depth_stencil_attachment: read_only_depth.map(|view| {
            wgpu::RenderPassDepthStencilAttachment { view, depth_ops: None, stencil_ops: None }
        }),
        ..Default::default()
    });
    pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
    pass
}
