//! Making a prefab from what is selected, and taking one apart again.

use glam::Affine3A;
use limelight_api::{Action, Cx, references};
use limelight_derive::Keyed;
use limelight_document::sections::Binding;
use limelight_document::{Edit, FreeIds, Id, Record};
use limelight_world::library::{Library, resolve};

use super::model::{Item, Prefab};
use crate::objects::hierarchy::{Hierarchy, lineage};
use crate::objects::instance::Instance;
use crate::objects::light::Light;
use crate::objects::{split, tidy};

pub fn can_make(cx: &Cx) -> bool {
    cx.session
        .selection
        .iter()
        .any(|path| path.starts_with("instances/") || path.starts_with("lights/"))
}

/// The selected instances and lights, with their children, become one instance of a prefab. Its
/// origin is that of a selected group, or else that of the last thing picked, on the ground.
pub fn make(cx: &mut Cx, replaced: Option<&str>) {
    let (document, Some(tree)) = (cx.document(), Hierarchy::at_rest(cx.snapshot)) else { return };
    let picked = [
        cx.session.selection.within(Instance::SECTION),
        cx.session.selection.within(Light::SECTION),
    ]
    .concat();
    let Some((_, first)) = picked.first().and_then(|path| path.split_once('/')) else {
        return cx
            .actions
            .push(Action::Refuse("Select the instances and lights to make a prefab of.".into()));
    };
    let family = references::with_children(cx.snapshot, picked.clone());
    let is_bound = |path: &str| {
        document
            .records::<Binding>()
            .any(|(_, binding)| binding.path.starts_with(&format!("{path}/")))
    };
    if let Some(path) = family
        .iter()
        .find(|path| is_bound(path) || path.starts_with("props/") || path.starts_with("cameras/"))
    {
        let words = format!(
            "{path} cannot go in a prefab, which holds only models, prefabs and lights that follow no curve."
        );
        return cx.actions.push(Action::Refuse(words));
    }
    let is_special =
        |own: &Instance| own.hidden || own.parent.contains('/') || !own.plays_by_default();
    if let Some(path) = family.iter().find(|path| {
        path.strip_prefix("instances/").and_then(|id| document.record(id)).is_some_and(is_special)
    }) {
        let words = format!(
            "{path} is hidden, is attached to a node, or has its own animation settings, which a prefab cannot hold."
        );
        return cx.actions.push(Action::Refuse(words));
    }
    let is_instance = picked[0].starts_with("instances/");
    let group = document
        .record::<Instance>(first)
        .filter(|group| is_instance && picked.len() == 1 && group.asset.is_empty());
    let origin = cx.snapshot.world_from_parent(&picked[0]).transform_point3(
        cx.snapshot.vector(&format!("{}/position", picked[0])).unwrap_or_default(),
    );
    let world_from_prefab = if group.is_some() {
        tree.frame(first)
    } else {
        Affine3A::from_translation(origin.with_y(0.0))
    };
    let mut prefab =
        replaced.and_then(|id| document.record::<Prefab>(id)).cloned().unwrap_or_default();
    (prefab.items, prefab.lights) = Default::default();
    for (section, id) in family.iter().filter_map(|path| path.split_once('/')) {
        if let Some(light) = document.record::<Light>(id).filter(|_| section == Light::SECTION) {
            let placed =
                light.light().placed(world_from_prefab.inverse() * tree.frame(&light.parent));
            let moved = Light {
                position: tidy(placed.position),
                direction: tidy(placed.direction),
                parent: String::new(),
                locked: false,
                ..light.clone()
            };
            prefab.lights.insert(id.into(), moved);
        } else if let Some(Instance { asset, material, tint, mask_cell, delay, .. }) =
            document.record::<Instance>(id).filter(|own| !own.asset.is_empty()).cloned()
        {
            let [position, rotation_deg, scale] =
                split(world_from_prefab.inverse() * tree.frame(id));
            let holders =
                lineage(document, id).filter(|(name, _)| group.is_none() || *name != first);
            let tags: std::collections::BTreeSet<_> =
                holders.flat_map(|(_, own)| own.tags.clone()).collect();
            let tags = tags.into_iter().collect();
            prefab.items.insert(
                id.into(),
                Item {
                    asset,
                    position,
                    rotation_deg,
                    scale,
                    material,
                    tint,
                    mask_cell,
                    delay,
                    tags,
                },
            );
        }
    }
    let id: Id = replaced.map_or_else(
        || document.free_id(Prefab::SECTION, &limelight_document::safe_name(first)),
        Id::from,
    );
    if prefab.items.values().any(|item| item.asset == Prefab::file_of(&id)) {
        return cx.actions.push(Action::Refuse(format!(
            "The prefab {id} cannot hold itself. Unpack its instance first."
        )));
    }
    let [position, rotation_deg, scale] = split(world_from_prefab);
    let tags = group.map(|group| group.tags.clone()).unwrap_or_default();
    let instance = Instance {
        asset: Prefab::file_of(&id),
        position,
        rotation_deg,
        scale,
        tags,
        ..Instance::default()
    };
    let name = if is_instance { first.into() } else { document.free_id(Instance::SECTION, first) };
    let edits = family
        .iter()
        .map(Edit::unset)
        .chain([Edit::put(id, prefab), Edit::put(name.clone(), instance)]);
    cx.edit("Make prefab", edits);
    cx.session.selection.set([format!("instances/{name}")]);
}

/// Each selected instance of a prefab becomes a group of what the prefab holds.
pub fn unpack(cx: &mut Cx) {
    let [mut instance_ids, mut light_ids] =
        [Instance::SECTION, Light::SECTION].map(|section| FreeIds::of(cx.document(), section));
    let mut edits = Vec::new();
    let Some(library) = cx.snapshot.channel::<Keyed<Library>>() else { return };
    for (id, instance) in cx
        .document()
        .records::<Instance>()
        .filter(|(id, _)| cx.session.selection.contains(&format!("instances/{id}")))
    {
        let file = resolve(&library.assets, &instance.asset).map(|(file, _)| file);
        let Some(prefab) =
            file.and_then(|file| cx.document().record::<Prefab>(&Prefab::id_of(file)?))
        else {
            continue;
        };
        let Instance { position, rotation_deg, scale, parent, tags, hidden, locked, .. } =
            instance.clone();
        edits.push(Edit::put(
            id.clone(),
            Instance {
                position,
                rotation_deg,
                scale,
                parent,
                tags,
                hidden,
                locked,
                ..Instance::default()
            },
        ));
        let parent = id.to_string();
        for (
            name,
            Item { asset, position, rotation_deg, scale, material, tint, mask_cell, delay, tags },
        ) in prefab.items.clone()
        {
            let tags = [tags, prefab.tags.clone()].concat();
            let child = Instance {
                asset,
                position,
                rotation_deg,
                scale,
                material: if instance.material.is_empty() {
                    material
                } else {
                    instance.material.clone()
                },
                tint: [0, 1, 2].map(|part| tint[part] * instance.tint[part]),
                mask_cell: mask_cell.saturating_add(instance.mask_cell).min(u16::MAX.into()),
                delay: delay + instance.delay,
                tags,
                parent: parent.clone(),
                hidden: false,
                locked: false,
                ..instance.clone()
            };
            edits.push(Edit::put(instance_ids.take(&name), child));
        }
        for (name, light) in prefab.lights.clone() {
            edits.push(Edit::put(light_ids.take(&name), Light { parent: parent.clone(), ..light }));
        }
    }
    if edits.is_empty() {
        cx.actions.push(Action::Refuse("Select an instance of a prefab to unpack.".into()));
    }
    cx.edit("Unpack prefab", edits);
}
