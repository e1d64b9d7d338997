//! Gathers a scene's lights and shadows into what `lights.wgsl` reads.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec4, Vec3, Vec4};
use limelight_world::{Batch, Beam, Light};
use wgpu::{BindingResource, BindingType, TextureSampleType, TextureViewDimension};

use crate::baked::Volumes;
use crate::cascades::{Cascade, Cascades};
use crate::ground_map::Pages;
use crate::lamp_grid::Grid;
use crate::lamp_shadows::{self, FACES, LampShadow};
use crate::lamps::{self, Lamps};
use crate::resources::{FILTERED, INTEGERS, SAMPLER, UNFILTERED, UNIFORM, texture_binding};
use crate::shadow_maps::{Casting, ShadowMaps};
use crate::view::View;
use crate::wgsl::Switches;
use crate::{Gpu, Quality, Scene, reflectance};

const MOST_DISTANT: usize = 8;

/// The `Lighting` of `lights.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    grids: [Grid; 2],
    distant: [[Vec4; 2]; MOST_DISTANT],
    sun_from_relative: [Vec4; 3],
    cascades: [Cascade; 4],
    lamp_shadows: [LampShadow; 8],
    /// Of distant lights, and of cascades.
    counts: UVec4,
}

pub struct Lighting {
    pub layout: wgpu::BindGroupLayout,
    gpu: Gpu,
    lobe_albedos: wgpu::TextureView,
    samplers: [wgpu::Sampler; 2],
    lamps: Lamps,
    ground_map: Pages,
    baked: Volumes,
    shadowed: Vec<usize>,
    lamp_maps: ShadowMaps,
    /// Draft has its own, since a slow adapter goes back and forth between it and another level.
    sun_maps: [ShadowMaps; 2],
}

impl Lighting {
    pub fn new(gpu: &Gpu) -> Self {
        let maps = texture_binding(TextureSampleType::Depth, TextureViewDimension::D2Array);

        let comparison = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        Self {
            layout: gpu.layout(
                wgpu::ShaderStages::FRAGMENT,
                &[
                    UNIFORM, FILTERED, SAMPLER, UNFILTERED, INTEGERS, maps, maps, comparison,
                    INTEGERS, UNIFORM, INTEGERS, INTEGERS,
                ],
            ),
            gpu: gpu.clone(),
            lobe_albedos: reflectance::table(gpu),
            samplers: [None, Some(wgpu::CompareFunction::GreaterEqual)]
                .map(|test| gpu.bilinear(test)),
            lamps: Lamps::new(gpu),
            ground_map: Pages::new(gpu),
            baked: Volumes::new(gpu),
            shadowed: Vec::new(),
            lamp_maps: ShadowMaps::new(gpu),
            sun_maps: [ShadowMaps::new(gpu), ShadowMaps::new(gpu)],
        }
    }

    /// Draws the shadow maps that are stale. What it returns serves every tile of the picture.
    pub fn prepare(
        &mut self,
        scene: &Scene,
        whole: View,
        nearest_m: f32,
        casting: &mut Casting,
    ) -> (wgpu::BindGroup, Switches) {
        let mut uniform = Uniform::zeroed();
        let mut switches = Switches::NONE;
        if scene.mode.shows_light() {
            switches = self.add_distant(scene, whole, nearest_m, casting, &mut uniform)
                | self.add_lamps(scene, whole, casting, &mut uniform);
        }
        if scene.mode == crate::ViewMode::Lux {
            self.ground_map.update(&self.gpu, scene);
        }
        let (baked, of_grid) = self.baked.update(&self.gpu, scene, whole);
        let (uniform, baked) = (self.gpu.uniform(&uniform), self.gpu.uniform(&baked));
        let resources = [
            uniform.as_entire_binding(),
            BindingResource::TextureView(&self.lobe_albedos),
            BindingResource::Sampler(&self.samplers[0]),
            BindingResource::TextureView(&self.lamps.records),
            BindingResource::TextureView(&self.lamps.lists),
            BindingResource::TextureView(
                &self.sun_maps[usize::from(casting.quality > Quality::Draft)].view,
            ),
            BindingResource::TextureView(&self.lamp_maps.view),
            BindingResource::Sampler(&self.samplers[1]),
            BindingResource::TextureView(&self.ground_map.texture),
            baked.as_entire_binding(),
            BindingResource::TextureView(&self.baked.table),
            BindingResource::TextureView(&self.baked.atlas.texture),
        ];
        (self.gpu.bind(&self.layout, resources), switches | of_grid)
    }

    fn add_distant(
        &mut self,
        scene: &Scene,
        whole: View,
        nearest_m: f32,
        casting: &mut Casting,
        uniform: &mut Uniform,
    ) -> Switches {
        let lights = distant_lights(scene);
        for (slot, light) in uniform.distant.iter_mut().zip(&lights) {
            *slot = [-light.direction, light.candela * scene.sky.exposure]
                .map(|vector| vector.extend(0.0));
        }
        uniform.counts.x = lights.len() as u32;
        let switches = Switches::KEY_LIGHT.when(!lights.is_empty())
            | Switches::FILL_LIGHTS.when(lights.len() > 1);

        let mut budget = casting.budget;
        budget.cascade_side =
            budget.cascade_side.min(self.gpu.device.limits().max_texture_dimension_2d);
        let key = lights.first().filter(|light| light.casts_shadow);
        let Some(cascades) = key.and_then(|key| {
            Cascades::fit(scene, whole.aspect(), nearest_m, -key.direction, budget)
        }) else {
            return switches;
        };
        let maps = &mut self.sun_maps[usize::from(casting.quality > Quality::Draft)];
        maps.reserve(&self.gpu, budget.cascade_side, cascades.maps.len());
        for (layer, cascade) in cascades.maps.iter().enumerate() {
            let large_enough =
                scene.batches.iter().filter(|batch| batch.detail_m > cascade.texel_m);
            maps.draw(casting, layer, Vec3::ZERO, cascades.clip_from_world(cascade), large_enough);
        }
        let sun_from_relative =
            cascades.sun_from_world * Mat4::from_translation(scene.camera.origin());
        uniform.sun_from_relative = [0, 1, 2].map(|row| sun_from_relative.row(row));
        uniform.cascades =
            std::array::from_fn(|index| cascades.maps[index.min(cascades.maps.len() - 1)]);
        uniform.counts.y = cascades.maps.len() as u32;
        switches | Switches::SUN_SHADOW | Switches::CASCADES.when(budget.cascades > 1)
    }

    fn add_lamps(
        &mut self,
        scene: &Scene,
        whole: View,
        casting: &mut Casting,
        uniform: &mut Uniform,
    ) -> Switches {
        let budget = casting.budget;
        let chosen = lamp_shadows::choose(scene, whole, budget, &self.shadowed);
        self.lamps.update(&self.gpu, &scene.lights, &scene.distributions, &chosen);
        uniform.grids = self.lamps.grids;
        if chosen.is_empty() {
            return Switches::LAMPS
                .when(scene.lights.iter().any(|light| lamps::reach(light).is_some()));
        }
        let side = budget.lamp_shadow_side;
        self.lamp_maps.reserve(&self.gpu, side, chosen.len() * FACES);
        for (slot, &number) in chosen.iter().enumerate() {
            let light = &scene.lights[number];
            let shadow = LampShadow::new(number, light, side);
            let matters = |batch: &&Batch| {
                let distance_m = batch.bounds.distance(light.position);
                distance_m < light.range_m
                    && batch.detail_m > 2.0 * shadow.slope * distance_m / side as f32
            };
            let in_reach: Vec<_> = scene.batches.iter().filter(matters).collect();
            for (face, clip_from_relative) in shadow.faces(light.beam) {
                self.lamp_maps.draw(
                    casting,
                    slot * FACES + face,
                    light.position,
                    clip_from_relative,
                    in_reach.iter().copied(),
                );
            }
            uniform.lamp_shadows[slot] = shadow;
        }
        self.shadowed = chosen;
        Switches::LAMPS | Switches::LAMP_SHADOWS
    }
}

/// The sun and the strongest directional lights, with the one that gets the shadow first.
fn distant_lights(scene: &Scene) -> Vec<Light> {
    let directional = scene.lights.iter().filter(|light| light.beam == Beam::Directional);
    let mut lights: Vec<Light> = directional
        .map(|light| Light { direction: light.direction.normalize_or(Vec3::NEG_Y), ..*light })
        .collect();
    lights.sort_by(|a, b| b.candela.element_sum().total_cmp(&a.candela.element_sum()));
    if let Some(strongest_caster) = lights.iter().position(|light| light.casts_shadow) {
        lights[..=strongest_caster].rotate_right(1);
    }
    let all = std::iter::once(Light::sun(&scene.sky)).chain(lights);
    all.filter(|light| light.candela.max_element() > 0.0).take(MOST_DISTANT).collect()
}
