//! Passes that run a fragment shader over a target. `screen.wgsl` has their bindings.

use std::collections::HashMap;

use glam::UVec2;
use wgpu::{BindingResource, TextureFormat, TextureView};

use crate::Gpu;
use crate::resources::{
    FILTERED, HDR, INTEGERS, SAMPLER, UNIFORM, cleared_color, data_texture, size_of_view,
    texture_binding, volume_texture,
};
use crate::targets::Targets;
use crate::wgsl::Switches;

/// One of the renderer's own. No two have the same entry point.
#[derive(Clone, Copy)]
pub struct Program {
    pub source: &'static str,
    pub entry: &'static str,
    pub switches: Switches,
    pub formats: &'static [TextureFormat],
}

#[derive(Clone, Copy, Default)]
pub struct Inputs<'a> {
    /// Up to four.
    pub filtered: &'a [&'a TextureView],
    /// Up to two, of integers.
    pub packed: &'a [&'a TextureView],
    pub lut: Option<&'a TextureView>,
}

impl<'a> Inputs<'a> {
    pub fn of(filtered: &'a [&'a TextureView]) -> Self {
        Self { filtered, ..Self::default() }
    }
}

/// A rectangle of the target, as its corner and size, and the shader's `job` there.
pub type Region<T> = ([UVec2; 2], T);

pub struct Screen {
    pub gpu: Gpu,
    pub targets: Targets,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    blank: TextureView,
    blank_packed: TextureView,
    blank_lut: TextureView,
    pipelines: HashMap<(&'static str, Switches), wgpu::RenderPipeline>,
}

impl Screen {
    pub fn new(gpu: &Gpu) -> Self {
        let lut = texture_binding(
            wgpu::TextureSampleType::Float { filterable: true },
            wgpu::TextureViewDimension::D3,
        );
        let types =
            [[UNIFORM, UNIFORM, SAMPLER].as_slice(), &[FILTERED; 4], &[INTEGERS; 2], &[lut]]
                .concat();
        Self {
            gpu: gpu.clone(),
            targets: Targets::default(),
            layout: gpu.layout(wgpu::ShaderStages::FRAGMENT, &types),
            sampler: gpu.bilinear(None),
            blank: gpu.texture(&data_texture(UVec2::ONE, HDR)),
            blank_packed: gpu.texture(&data_texture(UVec2::ONE, TextureFormat::R32Uint)),
            blank_lut: volume_texture(gpu, 1),
            pipelines: HashMap::new(),
        }
    }

    pub fn build(
        &self,
        source: &str,
        entry: &str,
        formats: &[TextureFormat],
    ) -> wgpu::RenderPipeline {
        self.gpu.screen_pipeline(&self.layout, source, entry, formats)
    }

    pub fn pipeline(
        &mut self,
        Program { source, entry, switches, formats }: Program,
    ) -> wgpu::RenderPipeline {
        if !self.pipelines.contains_key(&(entry, switches)) {
            let pipeline = self.build(&(switches.declarations() + source), entry, formats);
            self.pipelines.insert((entry, switches), pipeline);
        }
        self.pipelines[&(entry, switches)].clone()
    }
}

impl Gpu {
    pub(crate) fn screen_pipeline(
        &self,
        layout: &wgpu::BindGroupLayout,
        source: &str,
        entry: &str,
        formats: &[TextureFormat],
    ) -> wgpu::RenderPipeline {
        let module = &self.module(source);
        let targets: Vec<_> = formats.iter().map(|&format| Some(format.into())).collect();
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry),
            layout: Some(&self.pipeline_layout(&[layout])),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("screen_vertex"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Clears a target, and runs a pipeline over that much of it, from its top left.
pub fn cover(
    encoder: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::RenderPipeline,
    group: &wgpu::BindGroup,
    target: &TextureView,
    size: UVec2,
) {
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[cleared_color(target, None)],
        ..Default::default()
    });
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, group, &[]);
    pass.set_scissor_rect(0, 0, size.x, size.y);
    pass.draw(0..3, 0..1);
}

/// Records the passes of one view.
pub struct Passes<'a> {
    pub screen: &'a mut Screen,
    pub encoder: wgpu::CommandEncoder,
    pub frame: wgpu::Buffer,
}

impl Passes<'_> {
    pub fn target(&mut self, size: UVec2, format: TextureFormat, samples: u32) -> TextureView {
        self.screen.targets.take(&self.screen.gpu, size, format, samples)
    }

    /// Fills a new target with a program that has one output.
    pub fn run<T: bytemuck::Pod>(
        &mut self,
        program: Program,
        size: UVec2,
        inputs: Inputs,
        job: T,
    ) -> TextureView {
        let (pipeline, target) =
            (self.screen.pipeline(program), self.target(size, program.formats[0], 1));
        self.fill(&pipeline, &[&target], inputs, job);
        target
    }

    pub fn fill<T: bytemuck::Pod>(
        &mut self,
        pipeline: &wgpu::RenderPipeline,
        targets: &[&TextureView],
        inputs: Inputs,
        job: T,
    ) {
        self.fill_regions(
            pipeline,
            targets,
            inputs,
            &[([UVec2::ZERO, size_of_view(targets[0])], job)],
        );
    }

    /// What no region covers is zero.
    pub fn fill_regions<T: bytemuck::Pod>(
        &mut self,
        pipeline: &wgpu::RenderPipeline,
        targets: &[&TextureView],
        inputs: Inputs,
        regions: &[Region<T>],
    ) {
        let Screen { gpu, layout, sampler, blank, blank_packed, blank_lut, .. } = &*self.screen;
        let attachments: Vec<_> =
            targets.iter().map(|target| cleared_color(target, None)).collect();
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &attachments,
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        for ([corner, size], job) in regions {
            let job = gpu.uniform(job);
            let filtered = (0..4).map(|index| inputs.filtered.get(index).copied().unwrap_or(blank));
            let packed =
                (0..2).map(|index| inputs.packed.get(index).copied().unwrap_or(blank_packed));
            let views = filtered.chain(packed).chain([inputs.lut.unwrap_or(blank_lut)]);
            let first = [
                self.frame.as_entire_binding(),
                job.as_entire_binding(),
                BindingResource::Sampler(sampler),
            ];
            pass.set_bind_group(
                0,
                &gpu.bind(layout, first.into_iter().chain(views.map(BindingResource::TextureView))),
                &[],
            );
            pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
            pass.draw(0..3, 0..1);
        }
    }
}
