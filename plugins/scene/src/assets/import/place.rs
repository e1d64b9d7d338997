//! What becomes of a model or a prefab once it is in the project.

use limelight_api::assets::names;
use limelight_api::import::{self, Options};
use limelight_document::sections::{Source, SourceKind};
use limelight_document::{Document, Edit, Record, safe_name};
use limelight_world::library::ReadyModel;

use crate::assets::kind;
use crate::assets::model::{Item, Prefab};
use crate::cameras;
use crate::objects::instance::Instance;

/// What `--as` asks for, unless an earlier import of the file has already done it.
pub fn place(
    document: &Document,
    options: &Options,
    asset: &str,
    model: Option<&ReadyModel>,
    report: &mut Vec<String>,
) -> Vec<Edit> {
    let stem = safe_name(kind::stem(asset));
    let is_wrapped = || {
        document.records::<Prefab>().any(|(_, prefab)| {
            prefab.items.len() == 1 && prefab.items.values().all(|item| names(&item.asset, asset))
        })
    };
    match options.kind.unwrap_or(if model.is_some() {
        import::Kind::Scene
    } else {
        import::Kind::Prefab
    }) {
        _ if model.is_some_and(|model| {
            model
                .parsed
                .nodes
                .iter()
                .all(|node| node.parts.is_empty() && node.light.is_none() && node.fov_deg.is_none())
        }) =>
        {
            report.push("not placed: it has no triangles, lights or cameras".into());
            Vec::new()
        }
        import::Kind::Scene
            if document
                .records::<Instance>()
                .all(|(_, instance)| !names(&instance.asset, asset)) =>
        {
            let id = document.free_id(Instance::SECTION, &stem);
            let spot = options.spot.filter(|_| model.is_some_and(is_loose_thing));
            let place = if spot.is_some() { ", in the middle of the view" } else { "" };
            report.push(format!("placed: instances/{id}{place}"));
            let mut others = model
                .map(|model| cameras::model::of_model(document, &id, model))
                .unwrap_or_default();
            if model.is_some_and(|model| would_be_buried(document, model)) {
                report.push("note: the endless ground is now off, as it would hide part of this; environment/ground turns it on".into());
                others.push(Edit::set("environment/ground", false));
            }
            let position = spot.unwrap_or_default().into();
            let instance = Instance { asset: asset.into(), position, ..Instance::default() };
            [vec![Edit::put(id, instance)], others].concat()
        }
        import::Kind::Prefab if model.is_some() && !is_wrapped() => {
            let id = document.free_id(Prefab::SECTION, &stem);
            report.push(format!("made: {}", Prefab::file_of(&id)));
            let items = [(stem.into(), Item { asset: asset.into(), ..Item::default() })].into();
            vec![Edit::put(id, Prefab { items, ..Prefab::default() })]
        }
        _ => Vec::new(),
    }
}

/// One that is large, or away from its origin, was modelled in its place.
fn is_loose_thing(model: &ReadyModel) -> bool {
    const LARGEST_M: f32 = 100.0;
    let size_m = model.bounds.size().length();
    size_m <= LARGEST_M && model.bounds.distance(glam::Vec3::ZERO) <= size_m
}

/// Only in a project that has nothing else to stand on the ground.
fn would_be_buried(document: &Document, model: &ReadyModel) -> bool {
    let has_map = document.records::<Source>().any(|(_, source)| source.kind == SourceKind::Map);
    let is_first = ["instances", "props", "roads"]
        .iter()
        .all(|section| document.entries(section).next().is_none());
    is_first
        && !has_map
        && !model.shapes.is_empty()
        && model.bounds.min.y < -0.05 * model.bounds.size().y
}
