//! Transparent surfaces: sorted for each pixel by lists, or else for each instance.

use limelight_world::{Batch, Instance};
use wgpu::{BindingResource, TextureView};

use crate::forward::Forward;
use crate::lists::{Lists, Step, pass_over};
use crate::resources::{HDR, NEARNESS, UNFILTERED, UNIFORM, size_of_view, storage};
use crate::screen::Passes;
use crate::surfaces::Surfaces;
use crate::variant::{Purpose, Variant};
use crate::{Gpu, wgsl};

/// What the forward pass leaves.
pub struct Solids {
    pub light: TextureView,
    pub nearness: Option<TextureView>,
    /// The light, before its samples were averaged.
    pub samples: Option<TextureView>,
    pub depth: TextureView,
}

#[derive(Default)]
pub struct Compositor([Option<(wgpu::BindGroupLayout, wgpu::RenderPipeline)>; 2]);

impl Compositor {
    fn build(gpu: &Gpu, multisampled: bool) -> (wgpu::BindGroupLayout, wgpu::RenderPipeline) {
        let samples = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled,
        };
        let types = [UNIFORM, storage(false), storage(false), UNFILTERED, UNFILTERED, samples];
        let layout = gpu.layout(wgpu::ShaderStages::FRAGMENT, &types);
        let kind = if multisampled { "texture_multisampled_2d" } else { "texture_2d" };
        let source = format!("alias Samples = {kind}<f32>;\n{}", wgsl::COMPOSITE);
        let pipeline = gpu.screen_pipeline(&layout, &source, "composite", &[HDR, NEARNESS]);
        (layout, pipeline)
    }

    /// Lays the batches over the solids.
    pub fn blend(
        &mut self,
        passes: &mut Passes,
        (lists, surfaces): (&mut Lists, &mut Surfaces),
        forward: &Forward,
        batches: &[&Batch],
        solids: Solids,
    ) -> Solids {
        let (gpu, size) = (passes.screen.gpu.clone(), size_of_view(&solids.light));
        let multisampled = solids.samples.is_some();
        let (layout, pipeline) = self.0[usize::from(multisampled)]
            .get_or_insert_with(|| Self::build(&gpu, multisampled));
        let [light, nearness] = [HDR, NEARNESS].map(|format| passes.target(size, format, 1));
        let variant =
            Variant { purpose: Purpose::Listed, writes_nearness: false, ..forward.variant };
        lists.run(passes, size, |step, encoder, bound, area| {
            if step == Step::Fill {
                let resources =
                    bound.into_iter().chain([BindingResource::TextureView(&solids.depth)]);
                let mut pass = pass_over(encoder, &[], Some(&solids.depth), area);
                pass.set_bind_group(0, &gpu.bind(&variant.frame_layout(&gpu), resources), &[]);
                forward.bind_light(&mut pass);
                surfaces.draw(&mut pass, variant, forward.quality, batches);
            } else {
                let inputs = [&None, &solids.nearness, &solids.samples]
                    .map(|own| own.as_ref().unwrap_or(&solids.light));
                let resources = bound.into_iter().chain(inputs.map(BindingResource::TextureView));
                let mut pass = pass_over(encoder, &[&light, &nearness], None, area);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &gpu.bind(layout, resources), &[]);
                pass.draw(0..3, 0..1);
            }
        });
        Solids { light, nearness: solids.nearness.map(|_| nearness), ..solids }
    }
}

/// Every instance, by the distance of its mesh's middle, the farthest first.
pub fn back_to_front<'a>(batches: &[&'a Batch], eye: glam::Vec3) -> Vec<(&'a Batch, Instance)> {
    let mut all = Vec::new();
    for &batch in batches {
        let middle = batch.mesh.bounds().center();
        let distance =
            |own: &Instance| own.world_from_model().transform_point3(middle).distance(eye);
        all.extend(batch.instances.iter().map(|own| (distance(own), (batch, *own))));
    }
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    all.into_iter().map(|(_, own)| own).collect()
}
