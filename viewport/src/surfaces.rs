//! Draws batches, each with the pipeline that it needs.

use std::collections::{HashMap, HashSet};

use limelight_derive::{Key, Keyed};
use limelight_world::{Batch, Instance, Material, Shader};

use crate::frame::Frame;
use crate::materials::{Materials, shader_of};
use crate::meshes::{Meshes, Part, is_mirrored};
use crate::variant::{Purpose, Variant};
use crate::wgsl::Switches;
use crate::{Gpu, Quality};

/// All that a batch's shadow depends on.
#[derive(PartialEq)]
pub struct Silhouette {
    mesh: Key,
    instances: Key,
    has_material: bool,
    /// The material, and the time if that matters.
    cutout: Option<(Key, f32)>,
}

pub struct Surfaces {
    gpu: Gpu,
    frame_layout: wgpu::BindGroupLayout,
    meshes: Meshes,
    materials: Materials,
    pipelines: Pipelines,
}

struct Pipelines {
    /// Of the material, the lighting and the reflections.
    later_layouts: [wgpu::BindGroupLayout; 3],
    built: HashMap<Variant, wgpu::RenderPipeline>,
    /// The shaders that were asked for since the last sweep. The ground's, and that of a cube map's
    /// impostors, may be in no batch of the scene.
    used: HashSet<Key>,
}

impl Pipelines {
    /// A shader that the device refuses is reported once, and the plain material stands in for it.
    fn get(
        &mut self,
        gpu: &Gpu,
        variant: Variant,
        shader: Option<&Keyed<Shader>>,
    ) -> wgpu::RenderPipeline {
        let variant = Variant { shader: shader.map(Keyed::key), ..variant };
        self.used.extend(variant.shader);
        if let Some(pipeline) = self.built.get(&variant) {
            return pipeline.clone();
        }
        let [material, lighting, reflections] = &self.later_layouts;
        let groups = [&variant.frame_layout(gpu), material, lighting, reflections];
        let layout =
            &gpu.pipeline_layout(&groups[..if variant.purpose == Purpose::Shadow { 2 } else { 4 }]);
        let pipeline = match shader {
            None => variant.build(gpu, layout, None),
            Some(shader) => {
                gpu.attempt(|| variant.build(gpu, layout, Some(shader))).unwrap_or_else(|error| {
                    gpu.report(format!("a material shader was refused: {error}"));
                    self.get(gpu, variant, None)
                })
            }
        };
        self.built.insert(variant, pipeline.clone());
        pipeline
    }
}

impl Surfaces {
    pub fn new(gpu: &Gpu, [lighting, reflections]: [&wgpu::BindGroupLayout; 2]) -> Self {
        let frame_layout = Variant::default().frame_layout(gpu);
        let materials = Materials::new(gpu);
        let pipelines = Pipelines {
            later_layouts: [&materials.layout, lighting, reflections].map(Clone::clone),
            built: HashMap::new(),
            used: HashSet::new(),
        };
        Self { gpu: gpu.clone(), frame_layout, meshes: Meshes::default(), materials, pipelines }
    }

    /// Frees all that is not among the batches and was not drawn since the last call.
    pub fn keep_only(&mut self, batches: &[Batch]) {
        self.meshes.keep_only(batches);
        self.materials.keep_only(batches);
        let materials = batches.iter().filter_map(|batch| batch.material.as_deref());
        let mut shaders = std::mem::take(&mut self.pipelines.used);
        shaders.extend(materials.filter_map(shader_of).map(|shaded| shaded.shader.key()));
        self.pipelines
            .built
            .retain(|variant, _| variant.shader.is_none_or(|key| shaders.contains(&key)));
    }

    pub fn silhouette(&mut self, batch: &Batch, time_s: f32) -> Silhouette {
        let cutout = batch.material.as_ref().and_then(|material| {
            let bound = self.materials.get(&self.gpu, material);
            let moment = if bound.cuts_in_time { time_s } else { 0.0 };
            Variant { switches: bound.switches, ..Variant::default() }
                .shapes_its_shadow()
                .then_some((material.key(), moment))
        });
        Silhouette {
            mesh: batch.mesh.key(),
            instances: batch.instances.key(),
            has_material: batch.material.is_some(),
            cutout,
        }
    }

    pub fn begin(&self, pass: &mut wgpu::RenderPass, frame: &Frame) {
        let group =
            self.gpu.bind(&self.frame_layout, [self.gpu.uniform(frame).as_entire_binding()]);
        pass.set_bind_group(0, &group, &[]);
        pass.set_bind_group(1, &self.materials.none, &[]);
    }

    pub fn draw_sky(&mut self, pass: &mut wgpu::RenderPass, lit: Variant) {
        pass.set_pipeline(&self.pipelines.get(&self.gpu, lit.unlit(Purpose::Sky), None));
        pass.draw(0..3, 0..1);
    }

    /// Binds a material, and returns what it makes of a variant.
    fn wear<'a>(
        &mut self,
        pass: &mut wgpu::RenderPass,
        base: Variant,
        quality: Quality,
        material: &'a Keyed<Material>,
    ) -> (Variant, Option<&'a Keyed<Shader>>) {
        let is_shadow = base.purpose == Purpose::Shadow;
        // A model's wall is often one sheet, and must stop light from either side.
        let plain = Variant { double_sided: material.double_sided || is_shadow, ..base };
        let switches = base.switches | self.materials.get(&self.gpu, material).switches;
        let own = Variant { switches, ..plain };
        if matches!(base.purpose, Purpose::Wire | Purpose::Ball)
            || is_shadow && !own.shapes_its_shadow()
        {
            return (plain, None);
        }
        pass.set_bind_group(1, self.materials.group(&self.gpu, material, quality), &[]);
        (own, shader_of(material).map(|shaded| &shaded.shader))
    }

    /// Covers the target. The caller binds the first group.
    pub fn draw_metaballs(
        &mut self,
        pass: &mut wgpu::RenderPass,
        base: Variant,
        quality: Quality,
        material: &Keyed<Material>,
    ) {
        let (variant, shader) = self.wear(pass, base, quality, material);
        pass.set_pipeline(&self.pipelines.get(
            &self.gpu,
            Variant { double_sided: true, ..variant },
            shader,
        ));
        pass.draw(0..3, 0..1);
    }

    /// One instance at a time, in the order given. The back of a two-sided one is drawn first.
    pub fn draw_each(
        &mut self,
        pass: &mut wgpu::RenderPass,
        base: Variant,
        quality: Quality,
        all: &[(&Batch, Instance)],
    ) {
        if all.is_empty() {
            return;
        }
        let instances: Vec<_> = all.iter().map(|(_, instance)| *instance).collect();
        let instances = self.gpu.buffer(&instances, wgpu::BufferUsages::VERTEX);
        for (place, (batch, instance)) in (0..).step_by(size_of::<Instance>()).zip(all) {
            let Some(material) = &batch.material else { continue };
            let (variant, shader) = self.wear(pass, base, quality, material);
            let mirrored = is_mirrored(instance);
            pass.set_vertex_buffer(1, instances.slice(place..));
            for back_only in [true, false].into_iter().skip(usize::from(!variant.double_sided)) {
                let variant = Variant { mirrored, back_only, double_sided: false, ..variant };
                pass.set_pipeline(&self.pipelines.get(&self.gpu, variant, shader));
                draw_parts(pass, self.meshes.get(&self.gpu, batch, false).parts, 1);
            }
        }
    }

    /// `base` has what is the same for every batch.
    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        base: Variant,
        quality: Quality,
        batches: &[&Batch],
    ) {
        let mut current = None;
        for batch in batches {
            let (mut variant, shader) = match &batch.material {
                Some(material) => self.wear(pass, base, quality, material),
                None => (base, None),
            };
            let geometry = self.meshes.get(&self.gpu, batch, base.purpose == Purpose::Wire);
            if batch.material.is_none() && base.purpose == Purpose::Surface {
                variant.switches = base.switches | geometry.switches;
                // Matt paint keeps its pipeline when cube maps come into view.
                if !geometry.switches.has(Switches::GLOSSY) {
                    variant.switches = variant.switches.without(Switches::REFLECTIONS);
                }
            }
            for run in geometry.runs {
                let variant =
                    Variant { mirrored: run.mirrored, shader: shader.map(Keyed::key), ..variant };
                if current.replace(variant) != Some(variant) {
                    pass.set_pipeline(&self.pipelines.get(&self.gpu, variant, shader));
                }
                pass.set_vertex_buffer(1, run.instances.slice(..));
                draw_parts(pass, geometry.parts, run.count);
            }
        }
    }
}

fn draw_parts(pass: &mut wgpu::RenderPass, parts: &[Part], instances: u32) {
    for part in parts {
        pass.set_vertex_buffer(0, part.vertices.slice(..));
        pass.set_index_buffer(part.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..part.index_count, 0, 0..instances);
    }
}
