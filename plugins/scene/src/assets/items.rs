//! The library's files as the Outliner, the Inspector and `get` show them.

use limelight_api::references::Reference;
use limelight_api::{Collection, Generated, Item, Snapshot, assets, icons, object};
use limelight_derive::Keyed;
use limelight_document::Record;
use limelight_document::sections::{Source, SourceFile, Units};
use limelight_world::library::{Library, ReadyModel};
use limelight_world::{Aabb, ShaderKind};
use serde_json::json;

use super::catalog::Catalog;
use super::import::model::contents;
use super::kind::Kind;
use super::model::{AssetSettings, OcclusionTarget, Prefab};

pub const COLLECTION: Collection = Collection {
    section: AssetSettings::SECTION,
    title: "Assets",
    icon: icons::ICON_INVENTORY_2,
    generated: Some(Generated {
        draws: |_| false,
        ids: |world| Box::new(world.channels.all::<Catalog>().flat_map(|catalog| &catalog.ids)),
        item,
        anchor: |snapshot, id, _| snapshot.document.record::<SourceFile>(id).is_some(),
    }),
};

pub fn references() -> [Reference; 5] {
    fn shaders(snapshot: Snapshot, kind: ShaderKind) -> Vec<String> {
        let all = snapshot.channel::<Catalog>().into_iter().flat_map(|catalog| &catalog.shaders);
        all.filter(|(_, shader)| shader.kind == kind).map(|(path, _)| path.clone()).collect()
    }
    let of_files = |kind, options| Reference { kind, none: "None", options, name_of: |_| None };
    [
        Reference {
            kind: assets::OBJECT,
            none: "None",
            options: |snapshot, _| {
                [files(snapshot, Kind::Prefab), files(snapshot, Kind::Model)].concat()
            },
            name_of: |path| match path.split_once('/')? {
                (Prefab::SECTION, id) => Some(Prefab::file_of(id)),
                (Source::SECTION, id) => Some(Source::file_of(id)),
                _ => None,
            },
        },
        of_files("texture", |snapshot, _| files(snapshot, Kind::Texture)),
        of_files("lut", |snapshot, _| files(snapshot, Kind::Lut)),
        of_files("material_shader", |snapshot, _| shaders(snapshot, ShaderKind::Material)),
        of_files("effect_shader", |snapshot, _| shaders(snapshot, ShaderKind::PostEffect)),
    ]
}

/// The paths of the files of a kind.
pub fn files(snapshot: Snapshot, kind: Kind) -> Vec<String> {
    if kind == Kind::Prefab {
        return snapshot.ids(Prefab::SECTION).map(|id| Prefab::file_of(id)).collect();
    }
    snapshot
        .ids(AssetSettings::SECTION)
        .filter(|id| Kind::of_name(id) == Some(kind))
        .map(|id| Source::file_of(id))
        .collect()
}

pub fn model<'a>(snapshot: Snapshot<'a>, file: &str) -> Option<&'a ReadyModel> {
    Some(&snapshot.channel::<Keyed<Library>>()?.assets.get(file)?.pieces.first()?.model)
}

fn item(snapshot: Snapshot, id: &str) -> Option<Item> {
    let (kind, file) = (Kind::of_name(id)?, Source::file_of(id));
    let (catalog, bytes) =
        (snapshot.channel::<Catalog>()?, snapshot.document.record::<SourceFile>(id)?.bytes().len());
    let mut values =
        object(json!({ "file": file, "kind": kind.title().to_lowercase(), "bytes": bytes }));
    let mut note = format!(
        "A {} in {file}.",
        if kind == Kind::Lut { "LUT".into() } else { kind.title().to_lowercase() }
    );
    if let Some(model) = model(snapshot, &file) {
        let size = snapshot.channel::<Keyed<Library>>()?.assets[&*file].bounds.size();
        let size = size.as_dvec3().map(|side| limelight_geometry::rounded(side, 3));
        let is_own =
            |units: &Units| (units.metres() / model.parsed.metres_per_unit - 1.0).abs() < 1e-7;
        let units = [Units::M, Units::Ft, Units::UsFt, Units::Cm, Units::Mm, Units::In]
            .into_iter()
            .find(is_own);
        values.extend(object(json!({
            "units": units,
            "scale": 1.0,
            "tags": [],
            "occlusion": OcclusionTarget::Off,
            "occlusion_reach": AssetSettings::REACH_M,
            "occlusion_size": AssetSettings::MAP_SIDE,
            "size": size,
            "triangles": model.triangle_count(),
            "nodes": model.parsed.nodes.iter().map(|node| &node.name).collect::<Vec<_>>(),
            "clips": model.parsed.clips.iter().map(|clip| &clip.name).collect::<Vec<_>>(),
            "notes": model.parsed.notes,
        })));
        note = format!(
            "{}; {:.2} x {:.2} x {:.2} m.",
            contents(&model.parsed),
            size.x,
            size.y,
            size.z
        );
    } else if let Some([width, height]) =
        catalog.textures.get(&file).map(|texture| texture.size).filter(|size| size[0] > 0)
    {
        note = format!("A texture of {width} x {height} in {file}.");
    } else if let Some(shader) = catalog.shaders.get(&file) {
        values.insert(
            "parameters".into(),
            shader.parameters.iter().map(|parameter| parameter.name.as_str()).collect(),
        );
        note += " Edit it in any text editor; it reloads as you save.";
    }
    Some(Item { values, note, bounds: Aabb::default() })
}
