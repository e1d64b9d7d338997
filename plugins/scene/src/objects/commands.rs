//! Adding things to the scene, and arranging those that are selected.

use egui::{Key, Modifiers};
use glam::{Affine3A, DVec3};
use limelight_api::pose::Pose;
use limelight_api::{Action, Command, Cx};
use limelight_document::{Edit, Record, safe_name};
use limelight_geometry::millimetres;

use super::hierarchy::{Hierarchy, lineage_ids, parent_of};
use super::instance::Instance;
use super::light::{Light, LightKind};
use super::prop::Prop;
use super::tidy;
use crate::assets::{kind, prefab_edits};
use crate::cameras::model::{self, Camera};

pub const ADD_CAMERA: Command = Command::adding("Add camera", add_camera);
pub const ADD_LIGHT: Command =
    Command::adding("Add light", |cx| add_light(cx, "light", LightKind::Point));
pub const ADD_PROP: Command = Command::adding("Add prop", |cx| {
    cx.add(
        "Add prop",
        Prop::SECTION,
        "prop",
        Prop { position: cx.ahead(0.5).into(), ..Prop::default() },
    )
});

pub const COMMANDS: [Command; 14] = [
    ADD_CAMERA,
    ADD_LIGHT,
    Command::adding("Add spot light", |cx| add_light(cx, "spot", LightKind::Spot)),
    Command::adding("Add directional light", |cx| add_light(cx, "moon", LightKind::Directional)),
    ADD_PROP,
    Command::editing(
        "Parent to the last selected",
        Some((Modifiers::COMMAND, Key::P)),
        parent_to_active,
    ),
    Command::editing("Clear parent", Some((Modifiers::ALT, Key::P)), |cx| {
        attach(cx, "Clear parent", "", Affine3A::IDENTITY, Vec::new())
    }),
    Command::editing("Group", Some((Modifiers::COMMAND, Key::G)), group),
    Command::editing("Hide or show", Some((Modifiers::NONE, Key::H)), |cx| {
        switch(cx, "hidden", ["Hide", "Show"])
    }),
    Command::editing("Lock or unlock", Some((Modifiers::NONE, Key::L)), |cx| {
        switch(cx, "locked", ["Lock", "Unlock"])
    }),
    Command::editing("Tag as building, or untag", None, tag_as_building),
    Command::editing("Make prefab", None, |cx| prefab_edits::make(cx, None)),
    Command::editing("Unpack prefab", None, prefab_edits::unpack),
    Command::adding("Add material", |cx| {
        crate::materials::items::add(cx, "material", Default::default(), Vec::new())
    }),
];

fn add_light(cx: &mut Cx, stem: &str, kind: LightKind) {
    let (direction, candela) =
        [([0.0, -1.0, 0.0], 100.0), ([0.0, -1.0, 0.0], 600.0), ([0.5, -0.7, -0.5], 100.0)]
            [kind as usize];
    let selected = cx
        .session
        .selection
        .active()
        .filter(|path| path.starts_with("instances/") || path.starts_with("props/"));
    let above = selected
        .and_then(|path| cx.now().bounds(path))
        .map(|bounds| tidy(bounds.center().with_y(bounds.max.y + 0.5)));
    let position =
        above.unwrap_or_else(|| cx.ahead(if kind == LightKind::Point { 2.0 } else { 4.0 }).into());
    cx.add(
        "Add light",
        Light::SECTION,
        stem,
        Light { kind, position, direction, candela, bulb: 0.1, ..Light::default() },
    );
}

fn add_camera(cx: &mut Cx) {
    cx.add(
        "Add camera",
        Camera::SECTION,
        &model::free_id(cx.snapshot),
        Camera::of_view(cx.camera()),
    );
}

pub fn place(cx: &mut Cx, asset: &str, point: DVec3) {
    let stem = safe_name(kind::stem(asset));
    let instance = Instance {
        asset: asset.into(),
        position: millimetres(point).into(),
        ..Instance::default()
    };
    cx.add(&format!("Place {stem}"), Instance::SECTION, &stem, instance);
}

/// The selected things that can have a parent, and are not attached to another of them.
fn outermost(cx: &Cx) -> Vec<String> {
    let is_selected = |id: &str| cx.session.selection.contains(&format!("instances/{id}"));
    let is_outermost = |path: &&str| {
        parent_of(cx.document(), path)
            .is_some_and(|parent| !lineage_ids(cx.document(), parent).any(is_selected))
    };
    cx.session.selection.iter().filter(is_outermost).map(String::from).collect()
}

/// Gives the selected things a parent, leaving them where they are in the world.
fn attach(
    cx: &mut Cx,
    label: &str,
    parent: &str,
    world_from_parent: Affine3A,
    mut edits: Vec<Edit>,
) {
    let own = format!("instances/{parent}");
    for path in outermost(cx).iter().filter(|path| **path != own) {
        edits.extend(
            Pose::of(cx.now(), path)
                .map(|pose| pose.rehomed(world_from_parent))
                .unwrap_or_default(),
        );
        edits.push(Edit::set(format!("{path}/parent"), parent));
    }
    cx.edit(label, edits);
}

fn parent_to_active(cx: &mut Cx) {
    let selection = cx.session.selection.clone();
    let parent = selection
        .active()
        .and_then(|path| path.strip_prefix("instances/"))
        .filter(|_| selection.iter().count() > 1);
    let (Some(parent), Some(tree)) = (parent, Hierarchy::of(cx.now())) else {
        return cx.actions.push(Action::Refuse(
            "Select the children, and last the instance that is to be their parent.".into(),
        ));
    };
    // The parent's own parents cannot become its children.
    let above: Vec<String> =
        lineage_ids(cx.document(), parent).map(|id| format!("instances/{id}")).collect();
    cx.session.selection.retain(|path| !above.iter().any(|own| own == path));
    attach(cx, "Set parent", parent, tree.frame(parent), Vec::new());
    cx.session.selection = selection;
}

fn group(cx: &mut Cx) {
    let first = outermost(cx).into_iter().next();
    let Some(origin) = first.and_then(|path| Pose::of(cx.now(), &path)?.point("position")) else {
        return cx.actions.push(Action::Refuse(
            "Only instances, props, lights and cameras can be grouped.".into(),
        ));
    };
    let group = Instance { position: tidy(origin.with_y(0.0)), ..Instance::default() };
    let id = cx.document().free_id(Instance::SECTION, "group");
    attach(cx, "Group", &id, group.parent_from_own(), vec![Edit::put(id.clone(), group)]);
    cx.session.selection.set([format!("instances/{id}")]);
}

/// Turns a field on for all the selected things that have it, or off if it is on for them all.
fn switch(cx: &mut Cx, field: &str, labels: [&str; 2]) {
    let paths = cx.session.selection.iter().map(|path| format!("{path}/{field}"));
    let paths: Vec<String> =
        paths.filter(|path| cx.document().schema().locate(path).is_ok()).collect();
    let is_on = paths.iter().all(|path| cx.snapshot.get(path).is_ok_and(|value| value == true));
    cx.edit(labels[usize::from(is_on)], paths.into_iter().map(|path| Edit::set(path, !is_on)));
}

fn tag_as_building(cx: &mut Cx) {
    let paths = cx.session.selection.iter().map(|path| format!("{path}/tags"));
    let mut lists: Vec<(Vec<String>, String)> = paths
        .filter_map(|path| Some((serde_json::from_value(cx.snapshot.get(&path).ok()?).ok()?, path)))
        .collect();
    let is_tagged = lists.iter().all(|(tags, _)| tags.iter().any(|tag| tag == "building"));
    for (tags, _) in &mut lists {
        tags.retain(|tag| tag != "building");
        tags.extend((!is_tagged).then(|| "building".to_owned()));
    }
    cx.edit(
        if is_tagged { "Untag" } else { "Tag as building" },
        lists.into_iter().map(|(tags, path)| Edit::set(path, tags)),
    );
}
