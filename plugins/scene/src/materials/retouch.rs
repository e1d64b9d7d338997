//! Lays the artist's changes over the library's materials. It runs on every frame, so they are live.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2, Vec3};
use limelight_api::{Snapshot, World};
use limelight_derive::{Key, Keyed};
use limelight_document::Document;
use limelight_world::library::Library;
use limelight_world::{Material, ShaderKind, Slot};

use super::model::{MaterialRecord, Shading};
use crate::assets::catalog::Catalog;
use crate::look::shaders;
use crate::objects::single;

/// The changed materials, by the keys of the library's.
pub type Retouched = BTreeMap<Key, Keyed<Material>>;

pub fn changed(document: &Document, world: &World) -> Retouched {
    let Some((library, catalog)) =
        world.channels.get::<Keyed<Library>>().zip(world.channels.get::<Catalog>())
    else {
        return Retouched::new();
    };
    let records = document.records::<MaterialRecord>();
    let pairs = records.filter_map(|(id, record)| Some((library.materials.get(id)?, record)));
    pairs.map(|(base, record)| (base.key(), Keyed::new(retouched(base, record, catalog)))).collect()
}

pub fn one(snapshot: Snapshot, base: &Keyed<Material>) -> Option<Keyed<Material>> {
    let library = snapshot.channel::<Keyed<Library>>()?;
    let (_, record) = snapshot
        .document
        .records::<MaterialRecord>()
        .find(|(id, _)| library.materials.get(*id) == Some(base))?;
    Some(Keyed::new(retouched(base, record, snapshot.channel()?)))
}

/// Its luminance and its colour.
pub fn emission(material: &Material) -> (f32, Vec3) {
    let strength = material.emissive.max_element();
    (strength, if strength > 0.0 { material.emissive / strength } else { Vec3::ONE })
}

fn retouched(base: &Material, record: &MaterialRecord, catalog: &Catalog) -> Material {
    let number = |own: Option<f64>, base: f32| own.map_or(base, |own| own as f32);
    let (strength, color) = emission(base);
    let map = |slot: Slot| match record.maps()[slot as usize] {
        Some(path) => catalog.texture(path, slot),
        None => base.maps[slot as usize].clone(),
    };
    Material {
        blinn_phong: record
            .shading
            .map_or(base.blinn_phong, |shading| shading == Shading::BlinnPhong),
        color: record.color.map_or(base.color, single),
        opacity: number(record.opacity, base.opacity),
        metallic: number(record.metallic, base.metallic),
        roughness: number(record.roughness, base.roughness),
        specular: record.specular.map_or(base.specular, single),
        shininess: number(record.shininess, base.shininess),
        emissive: record.emission_color.map_or(color, single) * number(record.emission, strength),
        normal_strength: number(record.normal_strength, base.normal_strength),
        occlusion_strength: number(record.occlusion_strength, base.occlusion_strength),
        cutoff: number(record.cutoff, base.cutoff),
        double_sided: record.double_sided.unwrap_or(base.double_sided),
        transparency: record.transparency.unwrap_or(base.transparency),
        billboard: record.billboard.unwrap_or(base.billboard),
        effect: super::effects::effect(record, catalog),
        maps: Slot::ALL.map(map),
        map_from_uv: Affine2::from_scale(Vec2::splat(number(record.tiling, 1.0)))
            * base.map_from_uv,
        shader: record.shader.as_ref().and_then(|path| {
            shaders::shaded(catalog, path, ShaderKind::Material, &record.parameters)
        }),
        ..base.clone()
    }
}
