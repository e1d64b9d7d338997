//! The pipelines that draw meshes and the sky.

use limelight_derive::Key;
use limelight_world::{Instance, Shader, Vertex};

use crate::resources::{DEPTH, HDR, NEARNESS, UNFILTERED, UNIFORM, storage};
use crate::wgsl::{self, Switches};
use crate::{Gpu, ViewMode, user_shader};

/// In depth's change across a pixel. It keeps a surface from shading itself or hiding its own edges.
const SLOPE_BIAS: f32 = -1.5;

const MESH_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Snorm16x4, 2 => Snorm8x4, 3 => Unorm8x4, 4 => Uint8x4, 5 => Float32x2],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4, 10 => Float32x4, 11 => Float32x4],
    }),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Purpose {
    #[default]
    Shadow,
    Surface,
    Wire,
    Ball,
    Sky,
    /// A transparent surface, added to its pixels' lists.
    Listed,
    /// The same, blended straight into the picture.
    Sorted,
    Metaballs,
}

/// All that tells one pipeline from another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Variant {
    pub purpose: Purpose,
    pub switches: Switches,
    pub mode: ViewMode,
    pub shadow_taps: u32,
    pub writes_nearness: bool,
    pub double_sided: bool,
    pub back_only: bool,
    pub mirrored: bool,
    pub shader: Option<Key>,
}

impl Variant {
    pub fn samples(&self) -> u32 {
        if self.switches.has(Switches::MULTISAMPLED) { 4 } else { 1 }
    }

    /// For the same targets, without the switches that only lit surfaces read.
    pub fn unlit(self, purpose: Purpose) -> Self {
        let kept = Switches::MULTISAMPLED | Switches::FOG | Switches::COARSE_DEPTH;
        Self { purpose, switches: self.switches.only(kept), shadow_taps: 0, ..self }
    }

    /// The shader, up to where a user's code goes.
    pub fn prelude(&self) -> String {
        let numbers = format!(
            "const MODE = {};\nconst SHADOW_TAPS = {};\n",
            self.mode as u32,
            self.shadow_taps.max(1)
        );
        let own = match self.purpose {
            Purpose::Listed if self.samples() > 1 => {
                ["alias Depths = texture_depth_multisampled_2d;\n", wgsl::LISTED]
            }
            Purpose::Listed => ["alias Depths = texture_depth_2d;\n", wgsl::LISTED],
            Purpose::Metaballs => ["", wgsl::METABALL_SURFACE],
            _ => [""; 2],
        };
        [&self.switches.declarations(), &numbers, wgsl::SCENE, own[0], own[1]].concat()
    }

    /// Of the first bind group, which begins with the frame.
    pub fn frame_layout(&self, gpu: &Gpu) -> wgpu::BindGroupLayout {
        let depths = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: self.samples() > 1,
        };
        let types: &[_] = match self.purpose {
            Purpose::Listed => &[UNIFORM, storage(false), storage(false), depths],
            Purpose::Metaballs => &[UNIFORM, UNFILTERED],
            _ => &[UNIFORM],
        };
        gpu.layout(wgpu::ShaderStages::VERTEX_FRAGMENT, types)
    }

    fn targets(&self) -> Vec<Option<wgpu::ColorTargetState>> {
        let [mut light, mut nearness] = [HDR, NEARNESS].map(wgpu::ColorTargetState::from);
        match self.purpose {
            Purpose::Shadow | Purpose::Listed => return Vec::new(),
            Purpose::Sorted => {
                // An alpha of zero turns off the dimming of edges, which is for the solid alone.
                let zero = wgpu::BlendFactor::Zero;
                let alpha = wgpu::BlendComponent {
                    src_factor: zero,
                    dst_factor: zero,
                    ..Default::default()
                };
                light.blend = Some(wgpu::BlendState { color: wgpu::BlendComponent::OVER, alpha });
                nearness.write_mask = wgpu::ColorWrites::empty();
            }
            _ => {}
        }
        [light, nearness]
            .into_iter()
            .take(1 + usize::from(self.writes_nearness))
            .map(Some)
            .collect()
    }

    pub fn shapes_its_shadow(&self) -> bool {
        self.switches.has(Switches::CUTOUT) || self.switches.has(Switches::BILLBOARD)
    }

    fn entry_points(&self, gpu: &Gpu) -> (&'static str, Option<&'static str>) {
        let cutout = self.switches.has(Switches::CUTOUT);
        match self.purpose {
            Purpose::Shadow if self.shapes_its_shadow() => {
                ("material_vertex", Some("cutout_shadow_fragment"))
            }
            Purpose::Shadow => ("shadow_vertex", None),
            // GL may have no sample mask.
            Purpose::Surface if cutout && self.samples() > 1 && !gpu.is_gl() => {
                ("material_vertex", Some("multisampled_cutout_fragment"))
            }
            Purpose::Surface if self.switches.has(Switches::MATERIAL) => {
                ("material_vertex", Some("material_fragment"))
            }
            Purpose::Surface => ("paint_vertex", Some("paint_fragment")),
            Purpose::Wire => ("wire_vertex", Some("wire_fragment")),
            Purpose::Ball => ("paint_vertex", Some("ball_fragment")),
            Purpose::Sky => ("screen_vertex", Some("sky_fragment")),
            Purpose::Listed => ("material_vertex", Some("listed_fragment")),
            Purpose::Sorted => ("material_vertex", Some("sorted_fragment")),
            Purpose::Metaballs => ("screen_vertex", Some("metaball_fragment")),
        }
    }

    pub fn build(
        &self,
        gpu: &Gpu,
        layout: &wgpu::PipelineLayout,
        shader: Option<&Shader>,
    ) -> wgpu::RenderPipeline {
        let plain =
            || self.prelude() + "fn customised(surface: Surface) -> Surface { return surface; }";
        let module = &gpu.module(
            &shader.map_or_else(plain, |shader| user_shader::splice(&self.prelude(), shader).text),
        );
        let (vertex, fragment) = self.entry_points(gpu);
        let (is_shadow, is_wire) = (self.purpose == Purpose::Shadow, self.purpose == Purpose::Wire);
        let targets = &self.targets();
        let leans_away =
            is_shadow || (self.purpose == Purpose::Surface && self.mode == ViewMode::Wireframe);
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment.unwrap_or(vertex)),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: if vertex == "screen_vertex" { &[] } else { &MESH_BUFFERS },
            },
            primitive: wgpu::PrimitiveState {
                topology: if is_wire {
                    wgpu::PrimitiveTopology::LineList
                } else {
                    wgpu::PrimitiveTopology::TriangleList
                },
                front_face: if self.mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                cull_mode: (!self.double_sided).then_some(if self.back_only {
                    wgpu::Face::Front
                } else {
                    wgpu::Face::Back
                }),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(!matches!(
                    self.purpose,
                    Purpose::Listed | Purpose::Sorted
                )),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState {
                    slope_scale: if leans_away { SLOPE_BIAS } else { 0.0 },
                    ..Default::default()
                },
            }),
            multisample: wgpu::MultisampleState { count: self.samples(), ..Default::default() },
            fragment: fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
