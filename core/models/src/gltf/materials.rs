use glam::{Affine2, Vec2, Vec3, Vec4};
use limelight_world::effect::Transparency;
use limelight_world::model::Image;
use limelight_world::{Material, Wrap};

use super::schema::{self, Map};
use super::{Reader, item};
use crate::{Result, error, text};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

impl Reader<'_> {
    pub(super) fn material(&mut self, index: Option<usize>) -> Result<usize> {
        let Some(own) = index else { return Ok(self.draft.plain_material()) };
        if let Some(&known) = self.materials.get(&own) {
            return Ok(known);
        }
        let source = item(&self.root.materials, own, "material")?;
        let mut material = factors(source);
        self.add_maps(source, self.uv_set(index), &mut material)?;
        match source.alpha_mode.as_str() {
            "MASK" => material.cutoff = source.alpha_cutoff.unwrap_or(0.5),
            "BLEND" => material.transparency = Transparency::Blend,
            _ => {}
        }
        let notes = &self.draft.notes;
        for name in source.extensions.others.keys() {
            notes.one(&format!("[material uses|materials use] {name}, which is not read."));
        }
        if source
            .extensions
            .glossy
            .as_ref()
            .is_some_and(|it| it.specular_glossiness_texture.is_some())
        {
            notes.one("specular [map has its|maps have their] glossiness left out.");
        }
        let added = self.draft.add_material(&source.name, material);
        self.materials.insert(own, added);
        Ok(added)
    }

    /// A mesh keeps one UV set: the one that its material's first map uses.
    pub(super) fn uv_set(&self, material: Option<usize>) -> usize {
        let source = material.and_then(|index| self.root.materials.get(index));
        source.and_then(|source| maps(source).into_iter().flatten().next()).map_or(0, uv_set_of)
    }

    fn add_maps(
        &mut self,
        source: &schema::Material,
        uv_set: usize,
        material: &mut Material<usize>,
    ) -> Result<()> {
        let mut shared = None;
        for (slot, map) in maps(source).into_iter().enumerate() {
            let Some(map) = map else { continue };
            let texture = item(&self.root.textures, map.index, "texture")?;
            let Some(image) = texture.source else {
                self.draft
                    .notes
                    .one("[map has|maps have] no PNG or JPEG image, and cannot be read.");
                continue;
            };
            if uv_set_of(map) != uv_set {
                self.draft
                    .notes
                    .one("[map on a second UV set is|maps on a second UV set are] not read.");
                continue;
            }
            material.maps[slot] = Some(self.image(image)?);
            let sampler = texture.sampler.map(|index| item(&self.root.samplers, index, "sampler"));
            let sampler = sampler.transpose()?;
            let wrap = sampler.map_or_else(Default::default, |it| [it.wrap_s, it.wrap_t].map(wrap));
            let own = (map_from_uv(map), wrap);
            if shared.is_none() {
                (material.map_from_uv, material.wrap) = own;
                material.pixelated = sampler.is_some_and(|sampler| sampler.mag_filter == NEAREST);
            }
            if *shared.get_or_insert(own) != own {
                self.draft.notes.one(crate::notes::SHARED_TILING);
            }
        }
        Ok(())
    }

    fn image(&mut self, index: usize) -> Result<usize> {
        if let Some(&known) = self.images.get(&index) {
            return Ok(known);
        }
        let source = item(&self.root.images, index, "image")?;
        let image = match (source.buffer_view, &source.uri) {
            (Some(view), _) => Image::Embedded(self.data.view(view)?.into()),
            (_, Some(uri)) => match text::data_of_uri(uri) {
                Some(data) => Image::Embedded(data?.into()),
                None => Image::File(text::path_of_uri(uri)),
            },
            _ => return Err(error(format!("image {index} has neither a file nor data"))),
        };
        let added = self.draft.add_image(image)?;
        self.images.insert(index, added);
        Ok(added)
    }
}

fn factors(source: &schema::Material) -> Material<usize> {
    let (metal, glossy) = (&source.pbr_metallic_roughness, source.extensions.glossy.as_ref());
    let color = glossy.map_or(metal.base_color_factor, |glossy| glossy.diffuse_factor);
    let color = color.map_or(Vec4::ONE, Vec4::from);
    let strength = source.extensions.emission.emissive_strength.unwrap_or(1.0);
    let material = Material {
        color: color.truncate(),
        opacity: color.w,
        emissive: Vec3::from(source.emissive_factor) * strength,
        normal_strength: source.normal_texture.as_ref().and_then(|map| map.scale).unwrap_or(1.0),
        occlusion_strength: source
            .occlusion_texture
            .as_ref()
            .and_then(|map| map.strength)
            .unwrap_or(1.0),
        double_sided: source.double_sided,
        ..Material::default()
    };
    let Some(glossy) = glossy else {
        let [metallic, roughness] =
            [metal.metallic_factor, metal.roughness_factor].map(|factor| factor.unwrap_or(1.0));
        return Material { metallic, roughness, ..material };
    };
    // Walter and others (2007) match a Blinn-Phong exponent of 2 / α² - 2 to a width of α.
    let alpha = (1.0 - glossy.glossiness_factor.unwrap_or(1.0)).max(0.01).powi(2);
    Material {
        blinn_phong: true,
        specular: glossy.specular_factor.map_or(Vec3::ONE, Vec3::from),
        shininess: 2.0 / (alpha * alpha) - 2.0,
        ..material
    }
}

/// In the order of the slots.
fn maps(source: &schema::Material) -> [Option<&Map>; 5] {
    let metal = &source.pbr_metallic_roughness;
    let (color, finish) = match &source.extensions.glossy {
        Some(glossy) => (&glossy.diffuse_texture, &glossy.specular_glossiness_texture),
        None => (&metal.base_color_texture, &metal.metallic_roughness_texture),
    };
    [color, finish, &source.normal_texture, &source.occlusion_texture, &source.emissive_texture]
        .map(Option::as_ref)
}

fn uv_set_of(map: &Map) -> usize {
    map.extensions.transform.tex_coord.unwrap_or(map.tex_coord)
}

fn map_from_uv(map: &Map) -> Affine2 {
    let transform = &map.extensions.transform;
    let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
    // The angle is counter-clockwise as seen, and V runs down.
    Affine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into())
}

fn wrap(code: u32) -> Wrap {
    match code {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
