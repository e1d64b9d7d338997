//! What the materials and lights of COLLADA, OBJ and FBX have in common.

use glam::{Affine2, Vec2, Vec3};
use limelight_world::model::Image;
use limelight_world::{Beam, Light, Material, Slot, Wrap};

use crate::draft::Draft;
use crate::{Result, notes};

/// What an intensity of 1 means in a format with no unit: about a household bulb.
const UNIT_CANDELA: f32 = 100.0;
/// The same for a directional light: what that bulb gives a metre away.
const UNIT_LUX: f32 = 100.0;

#[derive(Clone, PartialEq)]
pub struct Map {
    pub image: Image,
    /// As the file has it, with V up.
    pub map_from_uv: Affine2,
    pub wrap: [Wrap; 2],
}

impl Map {
    /// Exporters put normal maps where bump maps belong, and only the name tells them apart.
    pub fn is_named_as_heights(&self) -> bool {
        let Image::File(path) = &self.image else { return false };
        let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
        ["bump", "height", "disp"].iter().any(|word| name.contains(word)) && !name.contains("norm")
    }
}

/// Blinn-Phong with no highlight.
pub fn matt() -> Material<Map> {
    Material { blinn_phong: true, specular: Vec3::ZERO, ..Material::default() }
}

/// The finish map has roughness in green and metal in blue, so a grey roughness map serves only
/// where there is no metal. Gives how many maps were left out.
pub fn set_finish(material: &mut Material<Map>, rough: Option<Map>, metal: Option<Map>) -> usize {
    let is_packed = rough.is_some() && rough == metal;
    if is_packed {
        material.metallic = 1.0;
    } else if rough.is_none() || material.metallic > 0.0 {
        return rough.iter().chain(&metal).count();
    }
    (material.roughness, material.maps[Slot::Finish as usize]) = (1.0, rough);
    usize::from(metal.is_some() && !is_packed)
}

pub fn add_material(draft: &mut Draft, name: &str, mut source: Material<Map>) -> Result<usize> {
    let image = |slot: Slot| source.maps[slot as usize].as_ref().map(|map| &map.image);
    // The colour map's alpha is used anyway, and its red is not an opacity.
    if image(Slot::Opacity) == image(Slot::Color) {
        source.maps[Slot::Opacity as usize] = None;
    }
    let mut material = source.with_maps(|_, _| None);
    for (slot, map) in source.maps.iter().enumerate() {
        material.maps[slot] =
            map.as_ref().map(|map| draft.add_image(map.image.clone())).transpose()?;
    }
    let mut tilings = source.maps.iter().flatten().map(|map| (map.map_from_uv, map.wrap));
    if let Some(first) = tilings.next() {
        let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
        (material.map_from_uv, material.wrap) = (flip * first.0 * flip, first.1);
        draft.notes.count(tilings.filter(|&other| other != first).count(), notes::SHARED_TILING);
    }
    draft.guess_transparency(&mut material);
    Ok(draft.add_material(name, material))
}

pub fn light(beam: Beam, color: Vec3) -> Light {
    let unit = if beam == Beam::Directional { UNIT_LUX } else { UNIT_CANDELA };
    Light { beam, ..Light::point(Vec3::ZERO, color.max(Vec3::ZERO) * unit) }
}
