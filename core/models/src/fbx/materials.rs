use glam::{Affine2, DVec3, Vec3};
use limelight_world::model::Image;
use limelight_world::{Material, Slot, Wrap};
use ufbx::MaterialMap;

use super::Reader;
use crate::Result;
use crate::classic::{self, Map};
use crate::notes::{self, Notes};

impl Reader<'_> {
    pub(super) fn material(&mut self, source: &ufbx::Material) -> Result<usize> {
        if let Some(&known) = self.materials.get(&source.element.element_id) {
            return Ok(known);
        }
        let material = material(source, &self.draft.notes);
        let added = classic::add_material(self.draft, &source.element.name, material)?;
        self.materials.insert(source.element.element_id, added);
        Ok(added)
    }
}

fn material(source: &ufbx::Material, notes: &Notes) -> Material<Map> {
    let (pbr, fbx) = (&source.pbr, &source.fbx);
    let mut material = classic::matt();
    let map = |setting: &MaterialMap| map(setting, notes);
    let mut paint = |setting: &MaterialMap, factor: &MaterialMap, slot: Slot| {
        let own = map(setting);
        // A texture replaces its colour, and does not multiply it.
        let color = if own.is_some() { Some(Vec3::ONE) } else { color(setting) };
        material.maps[slot as usize] = own;
        color.map(|color| color * number(factor).unwrap_or(1.0))
    };
    let base = paint(&pbr.base_color, &pbr.base_factor, Slot::Color);
    let emissive = paint(&pbr.emission_color, &pbr.emission_factor, Slot::Emissive);
    let is_pbr =
        source.features.pbr.enabled || source.shader_type == ufbx::ShaderType::BlenderPhong;
    if is_pbr {
        material.blinn_phong = false;
        material.roughness = number(&pbr.roughness).unwrap_or(material.roughness);
        material.metallic = number(&pbr.metalness).unwrap_or(0.0);
        let left_out = classic::set_finish(&mut material, map(&pbr.roughness), map(&pbr.metalness));
        notes.count(left_out + pbr.glossiness.texture.iter().count(), notes::SEPARATE_FINISH);
    } else {
        material.specular =
            paint(&fbx.specular_color, &fbx.specular_factor, Slot::Finish).unwrap_or_default();
        material.shininess = number(&fbx.specular_exponent).unwrap_or(material.shininess);
        notes.count(fbx.specular_exponent.texture.iter().count(), notes::SEPARATE_FINISH);
    }
    (material.color, material.emissive) =
        (base.unwrap_or(material.color), emissive.unwrap_or_default());
    material.opacity = opacity(source);
    material.double_sided = source.features.double_sided.enabled;
    let masks = [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor];
    material.maps[Slot::Opacity as usize] = masks.into_iter().find_map(map);
    material.maps[Slot::Occlusion as usize] = map(&pbr.ambient_occlusion);
    material.maps[Slot::Normal as usize] = map(&pbr.normal_map);
    let heights = [&fbx.bump, &pbr.displacement_map].map(|it| it.texture.iter().count());
    notes.count(heights.iter().sum(), notes::HEIGHT_MAP);
    let others = [
        &fbx.ambient_color,
        &fbx.reflection_color,
        &pbr.specular_factor,
        &pbr.coat_factor,
        &pbr.sheen_color,
        &pbr.subsurface_color,
    ];
    notes.count(others.iter().filter(|it| it.texture.is_some()).count(), notes::OTHER_MAP);
    let layers = [&pbr.coat_factor, &pbr.sheen_factor, &pbr.subsurface_factor];
    if layers.iter().any(|factor| number(factor).is_some_and(|factor| factor > 0.0)) {
        notes.one(
            "[material has|materials have] a coat, sheen or subsurface layer, which is not read.",
        );
    }
    material
}

fn opacity(source: &ufbx::Material) -> f32 {
    let legacy = ufbx::find_prop(&source.element.props, "Opacity").map(|it| it.value_vec4.x as f32);
    let filter = color(&source.fbx.transparency_color).map_or(1.0, |it| it.element_sum() / 3.0);
    let clear = filter * number(&source.fbx.transparency_factor).unwrap_or(0.0);
    number(&source.pbr.opacity).or(legacy).unwrap_or(1.0 - clear)
}

fn number(setting: &MaterialMap) -> Option<f32> {
    setting.has_value.then_some(setting.value_vec4.x as f32)
}

fn color(setting: &MaterialMap) -> Option<Vec3> {
    let ufbx::Vec4 { x, y, z, .. } = setting.value_vec4;
    let color = if setting.value_components == 1 { DVec3::splat(x) } else { DVec3::new(x, y, z) };
    setting.has_value.then(|| color.as_vec3())
}

fn map(setting: &MaterialMap, notes: &Notes) -> Option<Map> {
    let texture = setting.texture.as_ref().filter(|_| setting.texture_enabled)?;
    let has_image = |file: &&ufbx::Ref<ufbx::Texture>| file.has_file || !file.content.is_empty();
    let Some(file) = texture.file_textures.iter().find(has_image) else {
        notes.one("[map has|maps have] no image, and cannot be read.");
        return None;
    };
    let sentence = "[layer of a layered map is|layers of layered maps are] not read.";
    notes.count(texture.file_textures.len() - 1, sentence);
    let image = if file.content.is_empty() {
        let names = [&file.relative_filename, &file.absolute_filename];
        Image::File(names.into_iter().find(|name| !name.is_empty())?.replace('\\', "/"))
    } else {
        Image::Embedded(file.content[..].into())
    };
    // In FBX the texture's scale is how often it repeats.
    let ufbx::Matrix { m00, m10, m01, m11, m03, m13, .. } = file.texture_to_uv;
    let map_from_uv = Affine2::from_cols_array(&[m00, m10, m01, m11, m03, m13].map(|it| it as f32));
    let wrap = [file.wrap_u, file.wrap_v].map(|mode| match mode {
        ufbx::WrapMode::Repeat => Wrap::Repeat,
        ufbx::WrapMode::Clamp => Wrap::Clamp,
    });
    let map_from_uv = if file.has_uv_transform { map_from_uv } else { Affine2::IDENTITY };
    Some(Map { image, map_from_uv, wrap })
}
