//! Materials as the Outliner, the Inspector and `get` show them, and what can be wrong with them.

use limelight_api::references::Reference;
use limelight_api::{
    Collection, Cx, Generated, Item, Problem, Severity, Snapshot, World, icons, object,
};
use limelight_derive::{Keyed, Pass};
use limelight_document::{Document, Edit, Record};
use limelight_world::library::Library;
use limelight_world::{Aabb, ShaderKind};
use serde_json::json;

use super::effects;
use super::model::{MaterialRecord, Shading, is_authored};
use super::retouch::emission;
use crate::assets::catalog::Catalog;
use crate::look::shaders;
use crate::objects::tidy;

pub const COLLECTION: Collection = Collection {
    section: MaterialRecord::SECTION,
    title: "Materials",
    icon: icons::ICON_TEXTURE,
    generated: Some(Generated {
        draws: |_| false,
        ids: |world| {
            Box::new(
                world.channels.all::<Keyed<Library>>().flat_map(|library| library.materials.keys()),
            )
        },
        item,
        anchor: |snapshot, id, record| {
            // The artist's own must say something, or it would be taken for no change and removed.
            if is_authored(id) {
                record.entry("shading").or_insert(json!(Shading::MetallicRoughness));
            }
            is_authored(id)
                || item(snapshot, id).is_some()
                || snapshot.document.entry(MaterialRecord::SECTION, id).is_some()
        },
    }),
};

pub const REFERENCE: Reference = Reference {
    kind: "material",
    none: "Its own",
    options: |snapshot, _| {
        let mut ids: Vec<String> =
            snapshot.ids(MaterialRecord::SECTION).map(|id| id.to_string()).collect();
        ids.sort_by_key(|id| !is_authored(id));
        ids
    },
    name_of: |path| path.strip_prefix("materials/").filter(|id| is_authored(id)).map(String::from),
};

/// Adds one, and gives it to the selected instances and props.
pub fn add(cx: &mut Cx, stem: &str, record: MaterialRecord, also: Vec<Edit>) {
    let id = cx.document().free_id(MaterialRecord::SECTION, stem);
    let wearers =
        [cx.session.selection.within("instances"), cx.session.selection.within("props")].concat();
    let worn = wearers.iter().map(|path| Edit::set(format!("{path}/material"), &id));
    let record = MaterialRecord { shading: Some(Shading::MetallicRoughness), ..record };
    cx.edit("Add material", also.into_iter().chain([Edit::put(id.clone(), record)]).chain(worn));
    cx.session.selection.set([format!("materials/{id}")]);
}

fn item(snapshot: Snapshot, id: &str) -> Option<Item> {
    let (base, catalog) =
        (snapshot.channel::<Keyed<Library>>()?.materials.get(id)?, snapshot.channel::<Catalog>()?);
    let number = |value: f32| limelight_geometry::rounded(value.into(), 5);
    let (strength, color) = emission(base);
    let shader =
        snapshot.document.record::<MaterialRecord>(id).and_then(|record| record.shader.as_deref());
    let mut values = object(json!({
        "shading": if base.blinn_phong { Shading::BlinnPhong } else { Shading::MetallicRoughness },
        "color": tidy(base.color), "opacity": number(base.opacity), "cutoff": number(base.cutoff),
        "metallic": number(base.metallic), "roughness": number(base.roughness),
        "specular": tidy(base.specular), "shininess": number(base.shininess),
        "emission": number(strength), "emission_color": tidy(color),
        "normal_strength": number(base.normal_strength), "occlusion_strength": number(base.occlusion_strength),
        "double_sided": base.double_sided, "tiling": 1.0,
        "transparency": base.transparency, "billboard": base.billboard,
        "shader": "", "parameters": shaders::defaults(catalog, shader.unwrap_or_default()),
    }));
    values.extend(
        object(json!(*effects::USUAL))
            .into_iter()
            .filter(|(_, own)| !(own.is_null() || own.is_object())),
    );
    for (field, map) in MaterialRecord::MAP_FIELDS.into_iter().zip(&base.maps) {
        let name = map
            .as_ref()
            .map(|map| catalog.origins.get(&map.key()).map_or("(missing)", |(name, _)| name));
        values.insert(field.into(), name.unwrap_or_default().into());
    }
    let note = match id.split_once('#') {
        Some((file, _)) => format!("From {file}. Your changes outlast a new version of that file."),
        None => "Your own. Choose it as the material of an instance or a prop.".into(),
    };
    Some(Item { values, note, bounds: Aabb::default() })
}

pub fn check(document: &Document, _: &mut Pass, world: &mut World) {
    let Some(library) = world.channels.get::<Keyed<Library>>().cloned() else { return };
    for (id, prefab) in document.records::<crate::assets::model::Prefab>() {
        let mut items = prefab.items.iter().filter(|(_, item)| !item.material.is_empty());
        if let Some((name, item)) =
            items.find(|(_, item)| !library.materials.contains_key(item.material.as_str()))
        {
            let message = format!(
                "prefabs/{id} gives {name} the material {}, which does not exist.",
                item.material
            );
            world
                .problems
                .push(Problem::new(Severity::Warning, message).about(format!("prefabs/{id}")));
        }
    }
    for (id, record) in document.records::<MaterialRecord>() {
        let path = format!("materials/{id}");
        if !library.materials.contains_key(id) {
            world.problems.push(orphan(document, &library, id, &path));
            continue;
        }
        if let Some(shader) = &record.shader {
            shaders::require(world, &path, shader, ShaderKind::Material, &record.parameters);
        }
        let catalog = world.channels.get::<Catalog>();
        if let Some(field) = effects::lacking(record) {
            let message = format!("{path} shows no effect until its {field} names a texture.");
            world.problems.push(Problem::new(Severity::Note, message).about(path.clone()));
        }
        for map in record.maps().into_iter().chain([&record.mask_map, &record.second_map]).flatten()
        {
            if !map.is_empty() && catalog.is_some_and(|catalog| !catalog.has_texture(map)) {
                let message = format!("{path} needs the texture {map}, which is missing.");
                world.problems.push(Problem::new(Severity::Warning, message).about(path.clone()));
            }
        }
    }
}

fn orphan(document: &Document, library: &Library, id: &str, path: &str) -> Problem {
    let (file, name) = id.split_once('#').unwrap_or_default();
    let message =
        format!("Orphan: {file} has no material {name} any more. Your changes do nothing for now.");
    let mut problem = Problem::new(Severity::Warning, message).about(path.into());
    let is_free = |other: &&limelight_world::Id| {
        other.starts_with(&format!("{file}#"))
            && document.entry(MaterialRecord::SECTION, other).is_none()
    };
    if let Some(other) = library.materials.keys().find(is_free) {
        problem.message += &format!(" Reattach would give them to {other}.");
        let moved = Edit::set(format!("materials/{other}"), document.get(path).unwrap_or_default());
        problem = problem.fix("Reattach", vec![Edit::unset(path), moved]);
    }
    problem.fix("Discard", vec![Edit::unset(path)])
}
