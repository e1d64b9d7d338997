//! Materials and their textures on the GPU, by content.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec3, Vec4, vec3};
use limelight_derive::{Key, Keyed};
use limelight_world::mips::{CUTOFF_STEPS, Reading};
use limelight_world::{Batch, Material, Shaded, ShaderKind, Slot, Texture, Wrap};
use wgpu::{AddressMode, BindingResource, FilterMode};

use crate::cache::Cache;
use crate::material_effects::{self, borrowed};
use crate::mipmaps;
use crate::resources::{DISPLAY, FILTERED, SAMPLER, UNIFORM, data_texture};
use crate::user_shader::{self, Values};
use crate::wgsl::Switches;
use crate::{Gpu, Quality};

/// By [`Slot`].
const MAP_SWITCHES: [Switches; 6] = [
    Switches::COLOR_MAP,
    Switches::FINISH_MAP,
    Switches::NORMAL_MAP,
    Switches::OCCLUSION_MAP,
    Switches::EMISSIVE_MAP,
    Switches::OPACITY_MAP,
];
/// What glTF gives everything that is not metal.
const DIELECTRIC_REFLECTANCE: f32 = 0.04;

/// The `Material` of `material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    color: Vec4,
    emissive: Vec3,
    cutoff: f32,
    specular: Vec3,
    metallic: f32,
    map_u: Vec3,
    roughness: f32,
    map_v: Vec3,
    normal_strength: f32,
    occlusion_strength: Vec4,
    effect: [Vec4; 4],
    values: Values,
}

impl Uniform {
    fn new(material: &Material) -> Self {
        let [by_u, by_v, shift] = material.map_from_uv.to_cols_array_2d();
        let (specular, metallic) = if material.blinn_phong {
            (material.specular, 0.0)
        } else {
            (Vec3::splat(DIELECTRIC_REFLECTANCE), material.metallic)
        };
        Self {
            color: material.color.extend(material.opacity),
            emissive: material.emissive,
            cutoff: material.cutoff,
            specular,
            metallic,
            map_u: vec3(by_u[0], by_v[0], shift[0]),
            // The shader turns a Blinn-Phong one back into the exponent.
            roughness: material.lobe_roughness(),
            map_v: vec3(by_u[1], by_v[1], shift[1]),
            normal_strength: material.normal_strength,
            occlusion_strength: Vec4::X * material.occlusion_strength,
            effect: material_effects::numbers(material),
            values: shader_of(material).map(user_shader::values).unwrap_or_default(),
        }
    }
}

pub fn shader_of(material: &Material) -> Option<&Shaded> {
    material.shader.as_ref().filter(|shaded| shaded.shader.kind == ShaderKind::Material)
}

pub struct Bound {
    pub switches: Switches,
    /// Whether its cut-out may change with the time.
    pub cuts_in_time: bool,
    uniform: wgpu::Buffer,
    maps: [Option<wgpu::TextureView>; 6],
    /// By quality, which decides the filter.
    groups: [Option<wgpu::BindGroup>; 4],
}

pub struct Materials {
    pub layout: wgpu::BindGroupLayout,
    /// For what is drawn without a material.
    pub none: wgpu::BindGroup,
    blank: wgpu::TextureView,
    bound: Cache<Key, Bound>,
    textures: Cache<(Key, Reading), Option<wgpu::TextureView>>,
    /// Shared, since some drivers allow only a few thousand.
    samplers: std::collections::HashMap<([Wrap; 2], bool, Quality), wgpu::Sampler>,
}

impl Materials {
    pub fn new(gpu: &Gpu) -> Self {
        let types = [[UNIFORM, SAMPLER].as_slice(), &[FILTERED; 6]].concat();
        let layout = gpu.layout(wgpu::ShaderStages::FRAGMENT, &types);
        let blank = gpu.texture(&data_texture(UVec2::ONE, DISPLAY));
        let none =
            bind(gpu, &layout, &gpu.uniform(&Uniform::zeroed()), &gpu.bilinear(None), [&blank; 6]);
        Self {
            layout,
            none,
            blank,
            bound: Cache::default(),
            textures: Cache::default(),
            samplers: Default::default(),
        }
    }

    /// Frees all that the batches do not use.
    pub fn keep_only(&mut self, batches: &[Batch]) {
        let mut last = None;
        for material in batches.iter().filter_map(|batch| batch.material.as_ref()) {
            // Neighbours often share one.
            if last.replace(material.key()) == Some(material.key()) {
                continue;
            }
            self.bound.mark(&material.key());
            for slot in Slot::ALL {
                if let Some(map) = map_in(material, slot) {
                    self.textures.mark(&(map.key(), reading(material, slot)));
                }
            }
        }
        self.bound.sweep();
        self.textures.sweep();
    }

    pub fn get(&mut self, gpu: &Gpu, material: &Keyed<Material>) -> &Bound {
        self.bound.get(material.key(), || Bound::new(gpu, material, &mut self.textures))
    }

    pub fn group(
        &mut self,
        gpu: &Gpu,
        material: &Keyed<Material>,
        quality: Quality,
    ) -> &wgpu::BindGroup {
        let bound =
            self.bound.get(material.key(), || Bound::new(gpu, material, &mut self.textures));
        bound.groups[quality as usize].get_or_insert_with(|| {
            let sampler = self
                .samplers
                .entry((material.wrap, material.pixelated, quality))
                .or_insert_with(|| sampler(gpu, material, quality));
            let maps = bound.maps.each_ref().map(|map| map.as_ref().unwrap_or(&self.blank));
            bind(gpu, &self.layout, &bound.uniform, sampler, maps)
        })
    }
}

impl Bound {
    fn new(
        gpu: &Gpu,
        material: &Material,
        textures: &mut Cache<(Key, Reading), Option<wgpu::TextureView>>,
    ) -> Self {
        let maps = Slot::ALL.map(|slot| {
            let (map, reading) = (map_in(material, slot)?, reading(material, slot));
            textures.get((map.key(), reading), || mipmaps::upload(gpu, map, reading)).clone()
        });
        let mentions = |name| {
            shader_of(material).is_some_and(|shaded| user_shader::mentions(&shaded.shader, name))
        };
        let is_built_in = shader_of(material).is_some_and(|shaded| shaded.shader.is_built_in);
        let shader_cuts = !is_built_in && (mentions("opacity") || mentions("discard"));
        let switches = Switches::MATERIAL
            | Switches::BLINN_PHONG.when(material.blinn_phong)
            | Switches::CUTOUT.when(material.shadow_cutoff() > 0.0 || shader_cuts)
            | material_effects::switches(material);
        Self {
            switches: Slot::ALL.into_iter().fold(switches, |all, slot| {
                let is_own = maps[slot as usize].is_some() && borrowed(material, slot).is_none();
                all | MAP_SWITCHES[slot as usize].when(is_own && !is_built_in)
            }),
            cuts_in_time: shader_cuts && mentions("time_s") || switches.has(Switches::FLIPBOOK),
            uniform: gpu.uniform(&Uniform::new(material)),
            maps,
            groups: Default::default(),
        }
    }
}

fn map_in(material: &Material, slot: Slot) -> Option<&Keyed<Texture>> {
    borrowed(material, slot).unwrap_or(material.maps[slot as usize].as_ref())
}

fn reading(material: &Material, slot: Slot) -> Reading {
    let cuts = material.cutoff > 0.0
        && matches!(slot, Slot::Color | Slot::Opacity)
        && borrowed(material, slot).is_none();
    let steps =
        (material.cutoff / material.opacity * CUTOFF_STEPS).round().clamp(1.0, CUTOFF_STEPS);
    Reading {
        srgb: matches!(slot, Slot::Color | Slot::Emissive)
            || (slot == Slot::Finish && material.blinn_phong),
        mask: slot == Slot::Opacity,
        cutoff: if cuts { steps as u8 } else { 0 },
    }
}

fn sampler(gpu: &Gpu, material: &Material, quality: Quality) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = material.wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
        Wrap::Mirror => AddressMode::MirrorRepeat,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if material.pixelated { FilterMode::Nearest } else { FilterMode::Linear },
        min_filter: FilterMode::Linear,
        mipmap_filter: if quality == Quality::Draft {
            wgpu::MipmapFilterMode::Nearest
        } else {
            wgpu::MipmapFilterMode::Linear
        },
        anisotropy_clamp: if material.pixelated || gpu.is_software() {
            1
        } else {
            quality.budget().anisotropy
        },
        ..Default::default()
    })
}

fn bind(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    uniform: &wgpu::Buffer,
    sampler: &wgpu::Sampler,
    maps: [&wgpu::TextureView; 6],
) -> wgpu::BindGroup {
    let first = [uniform.as_entire_binding(), BindingResource::Sampler(sampler)];
    gpu.bind(layout, first.into_iter().chain(maps.map(BindingResource::TextureView)))
}
