//! Materials, with their textures and samplers.

use std::collections::BTreeSet;

use glam::{Affine2, Vec3};
use limelight_world::model::Model;
use limelight_world::{Material, Slot, Wrap};
use serde_json::{Value, json};

use super::buffer::Buffer;
use super::images::{Images, Recipe};
use super::{SharedList, object};
use crate::FormatError;

const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
const SPECULAR: &str = "KHR_materials_specular";
const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

/// What glTF's non-metals reflect head on.
const REFLECTANCE: f32 = 0.04;

/// What a material asks of the meshes that use it.
pub struct Needs {
    pub uv: bool,
    pub tangents: bool,
    /// A transform with shear, which glTF can only have in the coordinates themselves.
    pub map_from_uv: Option<Affine2>,
}

pub struct Materials<'a> {
    pub materials: Vec<Value>,
    pub textures: SharedList,
    pub samplers: SharedList,
    pub images: Images<'a>,
    pub extensions: BTreeSet<&'static str>,
    /// One for each material.
    pub needs: Vec<Needs>,
}

impl<'a> Materials<'a> {
    pub fn write(model: &'a Model, buffer: &mut Buffer) -> Result<Self, FormatError> {
        let mut all = Self {
            materials: Vec::new(),
            textures: SharedList::default(),
            samplers: SharedList::default(),
            images: Images::new(&model.images),
            extensions: BTreeSet::new(),
            needs: Vec::new(),
        };
        for (name, material) in &model.materials {
            all.add(name, material, buffer)?;
        }
        Ok(all)
    }

    fn add(
        &mut self,
        name: &str,
        material: &Material<usize>,
        buffer: &mut Buffer,
    ) -> Result<(), FormatError> {
        let mut map = |slot| self.map(material, slot, buffer);
        let [color, finish, emissive_map] =
            [map(Slot::Color)?, map(Slot::Finish)?, map(Slot::Emissive)?];
        let [mut normal, mut occlusion] = [map(Slot::Normal)?, map(Slot::Occlusion)?];
        let uv =
            [&color, &finish, &emissive_map, &normal, &occlusion].iter().any(|map| map.is_some());
        let is_sheared = uv && texture_transform(material.map_from_uv).is_none();
        let map_from_uv = is_sheared.then_some(material.map_from_uv);
        self.needs.push(Needs { uv, tangents: normal.is_some(), map_from_uv });
        if let Some(normal) = &mut normal {
            normal["scale"] = material.normal_strength.into();
        }
        if let Some(occlusion) = &mut occlusion {
            occlusion["strength"] = share(material.occlusion_strength);
        }

        let mut extensions = Vec::new();
        let (metallic, roughness, finish) = if material.blinn_phong {
            let tint = material.specular.max(Vec3::ZERO) / REFLECTANCE;
            if tint != Vec3::ONE || finish.is_some() {
                let members =
                    [("specularColorFactor", json!(tint)), ("specularColorTexture", finish.into())];
                extensions.push((SPECULAR, object(members)));
            }
            (0.0, roughness_of_exponent(material.shininess), None)
        } else {
            (material.metallic, material.roughness, finish)
        };
        let strength = material.emissive.max_element().max(1.0);
        if strength > 1.0 {
            extensions.push((EMISSIVE_STRENGTH, json!({ "emissiveStrength": strength })));
        }
        self.extensions.extend(extensions.iter().map(|(name, _)| name));

        let base = material.color.extend(material.opacity).to_array();
        let surface = object([
            ("baseColorFactor", base.into_iter().map(share).collect()),
            ("baseColorTexture", color.into()),
            ("metallicFactor", share(metallic)),
            ("roughnessFactor", share(roughness)),
            ("metallicRoughnessTexture", finish.into()),
        ]);
        let emissive = material.emissive.to_array().map(|part| share(part / strength));
        let is_blended = material.transparency != Default::default();
        let is_masked = material.cutoff > 0.0 && !is_blended;
        self.materials.push(object([
            ("name", name.into()),
            ("pbrMetallicRoughness", surface),
            ("normalTexture", normal.into()),
            ("occlusionTexture", occlusion.into()),
            ("emissiveFactor", (material.emissive != Vec3::ZERO).then_some(emissive).into()),
            ("emissiveTexture", emissive_map.into()),
            ("alphaMode", is_masked.then_some("MASK").or(is_blended.then_some("BLEND")).into()),
            ("alphaCutoff", is_masked.then_some(material.cutoff).into()),
            ("doubleSided", material.double_sided.then_some(true).into()),
            ("extensions", (!extensions.is_empty()).then(|| object(extensions)).into()),
        ]));
        Ok(())
    }

    fn map(
        &mut self,
        material: &Material<usize>,
        slot: Slot,
        buffer: &mut Buffer,
    ) -> Result<Option<Value>, FormatError> {
        let recipe = Recipe {
            image: material.maps[slot as usize],
            is_srgb: matches!(slot, Slot::Color | Slot::Emissive)
                || (slot == Slot::Finish && material.blinn_phong),
            opacity: material.maps[Slot::Opacity as usize].filter(|_| slot == Slot::Color),
        };
        let Some(image) = self.images.index(recipe, buffer)? else { return Ok(None) };
        let sampler = self.samplers.share(sampler(material));
        let texture = self.textures.share(json!({ "source": image, "sampler": sampler }));
        let mut map = json!({ "index": texture });
        if material.map_from_uv != Affine2::IDENTITY
            && let Some(transform) = texture_transform(material.map_from_uv)
        {
            self.extensions.insert(TEXTURE_TRANSFORM);
            map["extensions"] = object([(TEXTURE_TRANSFORM, transform)]);
        }
        Ok(Some(map))
    }
}

fn share(value: f32) -> Value {
    value.clamp(0.0, 1.0).into()
}

/// Walter and others (2007) match an exponent to a slope of √(2 / (n + 2)), which is roughness².
fn roughness_of_exponent(exponent: f32) -> f32 {
    (2.0 / (exponent.max(0.0) + 2.0)).sqrt().sqrt()
}

fn sampler(material: &Material<usize>) -> Value {
    const NEAREST: u32 = 9728;
    const LINEAR: u32 = 9729;
    const TRILINEAR: u32 = 9987;
    let [across, down] = material.wrap.map(|wrap| match wrap {
        Wrap::Repeat => 10497,
        Wrap::Clamp => 33071,
        Wrap::Mirror => 33648,
    });
    let magnify = if material.pixelated { NEAREST } else { LINEAR };
    json!({ "magFilter": magnify, "minFilter": TRILINEAR, "wrapS": across, "wrapT": down })
}

/// None if it is not a scale, a turn and a shift.
fn texture_transform(map_from_uv: Affine2) -> Option<Value> {
    let (scale, angle, offset) = map_from_uv.to_scale_angle_translation();
    let rebuilt = Affine2::from_scale_angle_translation(scale, angle, offset);
    // The extension turns the other way, since V points down.
    rebuilt
        .abs_diff_eq(map_from_uv, 1e-5 * scale.abs().max_element())
        .then(|| json!({ "offset": offset, "rotation": 0.0 - angle, "scale": scale }))
}
