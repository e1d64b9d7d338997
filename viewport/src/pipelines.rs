use limelight_world::{Instance, Vertex};
use wgpu::{BindingType, BufferBindingType, CompareFunction, TextureFormat, TextureSampleType};

use crate::Quality;

pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const DISPLAY: TextureFormat = TextureFormat::Rgba8Unorm;

const SCENE_SHADER: &str = concat!(
    include_str!("../../assets/shaders/frame.wgsl"),
    include_str!("../../assets/shaders/patterns.wgsl"),
    include_str!("../../assets/shaders/scene.wgsl"),
);
const FINISH_SHADER: &str = concat!(
    include_str!("../../assets/shaders/frame.wgsl"),
    include_str!("../../assets/shaders/finish.wgsl")
);

const MESH_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm16x4, 11 => Snorm8x4, 2 => Unorm8x4, 3 => Uint8x4, 4 => Float32x2],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4, 10 => Float32x4],
    }),
];

pub struct Pipelines {
    pub frame_layout: wgpu::BindGroupLayout,
    pub lighting_layout: wgpu::BindGroupLayout,
    pub lit_layout: wgpu::BindGroupLayout,
    pub shadow: wgpu::RenderPipeline,
    /// By quality.
    pub surface: [wgpu::RenderPipeline; 2],
    pub sky: [wgpu::RenderPipeline; 2],
    pub finish: wgpu::RenderPipeline,
}

struct Recipe<'a> {
    module: &'a wgpu::ShaderModule,
    groups: &'a [Option<&'a wgpu::BindGroupLayout>],
    vertex: &'a str,
    fragment: Option<(&'a str, TextureFormat)>,
    depth: Option<CompareFunction>,
    samples: u32,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let buffer =
            |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let storage = buffer(BufferBindingType::Storage { read_only: true });
        let comparison = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let fragment = wgpu::ShaderStages::FRAGMENT;
        let frame_layout = layout(
            device,
            wgpu::ShaderStages::VERTEX_FRAGMENT,
            &[buffer(BufferBindingType::Uniform)],
        );
        let lighting_layout = layout(
            device,
            fragment,
            &[texture(TextureSampleType::Depth), comparison, storage, storage],
        );
        let lit_layout =
            layout(device, fragment, &[texture(TextureSampleType::Float { filterable: false })]);

        let [scene, finish] = [SCENE_SHADER, FINISH_SHADER].map(|source| {
            device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            })
        });
        let lit_pass = |vertex, fragment| {
            [Quality::Draft, Quality::Low].map(|quality| {
                let groups = &[Some(&frame_layout), Some(&lighting_layout)];
                let depth = Some(CompareFunction::GreaterEqual);
                build(
                    device,
                    Recipe {
                        module: &scene,
                        groups,
                        vertex,
                        fragment: Some((fragment, HDR)),
                        depth,
                        samples: quality.samples(),
                    },
                )
            })
        };
        let shadow = Recipe {
            module: &scene,
            groups: &[Some(&frame_layout)],
            vertex: "shadow_vertex",
            fragment: None,
            depth: Some(CompareFunction::Less),
            samples: 1,
        };
        let finish = Recipe {
            module: &finish,
            groups: &[Some(&frame_layout), Some(&lit_layout)],
            vertex: "screen_vertex",
            fragment: Some(("finish_fragment", DISPLAY)),
            depth: None,
            samples: 1,
        };
        Self {
            shadow: build(device, shadow),
            surface: lit_pass("surface_vertex", "surface_fragment"),
            sky: lit_pass("screen_vertex", "sky_fragment"),
            finish: build(device, finish),
            frame_layout,
            lighting_layout,
            lit_layout,
        }
    }
}

fn layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    types: &[BindingType],
) -> wgpu::BindGroupLayout {
    let entries: Vec<_> = (0..)
        .zip(types)
        .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

fn build(
    device: &wgpu::Device,
    Recipe { module, groups, vertex, fragment, depth, samples }: Recipe,
) -> wgpu::RenderPipeline {
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: groups,
        ..Default::default()
    });
    let targets = [fragment.map(|(_, format)| format.into())];
    // The shadow pass leans its depth away, so that a surface does not shade itself.
    let bias = wgpu::DepthBiasState {
        slope_scale: if fragment.is_none() { 1.5 } else { 0.0 },
        ..Default::default()
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(vertex),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex),
            compilation_options: Default::default(),
            buffers: if vertex == "screen_vertex" { &[] } else { &MESH_BUFFERS },
        },
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: depth.map(|compare| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias,
        }),
        multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
        fragment: fragment.map(|(entry, _)| wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}
