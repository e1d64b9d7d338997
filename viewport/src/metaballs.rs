//! Casts rays at metaballs, before the forward pass that shades them. See `metaballs.wgsl`.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, Vec4};
use limelight_derive::Keyed;
use limelight_world::{Batch, Dissolve, Finish, Instance, Material, Mesh, Metaballs};
use wgpu::{BufferUsages, TextureFormat, TextureView};

use crate::lists::{Lists, Step, pass_over};
use crate::resources::{UNIFORM, storage};
use crate::screen::Passes;
use crate::{Gpu, Scene, ViewMode, wgsl};

const HITS: TextureFormat = TextureFormat::Rgba32Float;
/// With more balls than this, the spheres that stand in for them are coarse.
const FEW: usize = 2000;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    threshold: f32,
    reach: f32,
    is_inside: u32,
    counts: u32,
}

/// Some metaballs, as one camera sees them.
pub struct Seen {
    job: wgpu::Buffer,
    balls: wgpu::Buffer,
    count: u32,
    pub material: Keyed<Material>,
}

impl Seen {
    pub fn new(gpu: &Gpu, own: &Metaballs, scene: &Scene) -> Option<Self> {
        let (origin, forward) = (scene.camera.origin(), scene.camera.axes()[2]);
        let spheres =
            own.balls.iter().map(|ball| (ball.truncate() - origin).extend(ball.w * own.reach));
        let mut balls: Vec<Vec4> = spheres
            .filter(|own| own.w > 0.0 && own.truncate().dot(forward) + own.w > 0.0)
            .collect();
        balls.first()?;
        // The nearest first, so that those which they hide are never listed.
        balls.sort_unstable_by_key(|own| own.truncate().length_squared().to_bits());
        let job = Job {
            threshold: own.threshold(),
            reach: own.reach,
            is_inside: (own.field_at(origin) >= own.threshold()).into(),
            counts: (scene.mode == ViewMode::Layers).into(),
        };
        Some(Self {
            job: gpu.uniform(&job),
            balls: gpu.buffer(&balls, BufferUsages::VERTEX | BufferUsages::STORAGE),
            count: balls.len() as u32,
            material: own.material.clone(),
        })
    }
}

/// Each ball as it is alone, which lies inside the surface. These cast the shadows, and are drawn
/// where there are no lists. If neither is wanted it has only the bounds and the material.
pub fn spheres(own: &Metaballs, is_drawn: bool) -> Batch {
    static MESHES: LazyLock<[Keyed<Mesh>; 2]> = LazyLock::new(|| {
        [16, 6].map(|sides| {
            let mut mesh = Mesh::default();
            mesh.ellipsoid(Vec3::ZERO, Vec2::ONE, sides, Finish::new([255; 3]));
            Keyed::new(mesh)
        })
    });
    let is_wanted = is_drawn || own.casts_shadow;
    let placed = |ball: &Vec4| {
        Instance::at(Affine3A::from_scale_rotation_translation(
            Vec3::splat(ball.w),
            Quat::IDENTITY,
            ball.truncate(),
        ))
    };
    let instances = own.balls.iter().filter(|ball| is_wanted && ball.w > 0.0).map(placed).collect();
    Batch {
        mesh: MESHES[usize::from(own.balls.len() > FEW)].clone(),
        material: Some(own.material.clone()),
        instances: Keyed::known(own.balls.key() ^ u128::from(is_wanted), instances),
        bounds: own.bounds(),
        detail_m: f32::INFINITY,
        casts_shadow: own.casts_shadow,
        dissolve: Dissolve::WHOLE,
    }
}

struct Pipelines {
    layout: wgpu::BindGroupLayout,
    list: wgpu::RenderPipeline,
    cast: wgpu::RenderPipeline,
}

impl Pipelines {
    fn new(gpu: &Gpu) -> Self {
        let types = [UNIFORM, storage(false), storage(false), UNIFORM, storage(true)];
        let (layout, module) =
            (gpu.layout(wgpu::ShaderStages::VERTEX_FRAGMENT, &types), &gpu.module(wgsl::METABALLS));
        let list = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("list_ball"),
            layout: Some(&gpu.pipeline_layout(&[&layout])),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("ball_vertex"),
                compilation_options: Default::default(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: size_of::<Vec4>() as u64,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &wgpu::vertex_attr_array![0 => Float32x4],
                })],
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some("list_ball"),
                compilation_options: Default::default(),
                // A pass needs a target, though this one writes none.
                targets: &[Some(wgpu::ColorTargetState {
                    write_mask: wgpu::ColorWrites::empty(),
                    ..HITS.into()
                })],
            }),
            multiview_mask: None,
            cache: None,
        });
        Self {
            cast: gpu.screen_pipeline(&layout, wgsl::METABALLS, "cast_ray", &[HITS]),
            list,
            layout,
        }
    }
}

#[derive(Default)]
pub struct Caster(Option<Pipelines>);

impl Caster {
    /// For each pixel, the normal and the length of its ray.
    pub fn cast(
        &mut self,
        passes: &mut Passes,
        lists: &mut Lists,
        seen: &Seen,
        size: UVec2,
    ) -> TextureView {
        let (gpu, hits) = (passes.screen.gpu.clone(), passes.target(size, HITS, 1));
        let Pipelines { layout, list, cast } = self.0.get_or_insert_with(|| Pipelines::new(&gpu));
        lists.run(passes, size, |step, encoder, bound, area| {
            let own = [&seen.job, &seen.balls].map(|own| own.as_entire_binding());
            let mut pass = pass_over(encoder, &[&hits], None, area);
            pass.set_bind_group(0, &gpu.bind(layout, bound.into_iter().chain(own)), &[]);
            if step == Step::Fill {
                pass.set_pipeline(list);
                pass.set_vertex_buffer(0, seen.balls.slice(..));
                pass.draw(0..4, 0..seen.count);
            } else {
                pass.set_pipeline(cast);
                pass.draw(0..3, 0..1);
            }
        });
        hits
    }
}
