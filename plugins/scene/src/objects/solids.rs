//! The boxes of instances and props, and which of them a ray meets.

use glam::Affine3A;
use limelight_api::{Cx, Snapshot};
use limelight_world::library::Shape;
use limelight_world::{Aabb, Ray};

use super::hierarchy::{Hierarchy, lineage_ids};
use super::instance::Instance;
use super::prop::Prop;
use super::zones::{Placement, Zones};

/// The section, id and box of each instance and prop that can be seen.
pub fn boxes<'a>(
    snapshot: Snapshot<'a>,
    tree: Hierarchy<'a>,
) -> impl Iterator<Item = (&'static str, &'a str, Aabb)> {
    let instances = shown_placements(snapshot, tree)
        .map(move |placement| ("instances", &*placement.id, world_box(tree, placement)));
    instances.chain(tree.shown_props().map(move |(id, prop)| {
        ("props", &**id, prop.drawn(tree.library).bounds().placed(tree.frame(&prop.parent)))
    }))
}

fn shown_placements<'a>(
    snapshot: Snapshot<'a>,
    tree: Hierarchy<'a>,
) -> impl Iterator<Item = &'a Placement> {
    snapshot
        .channel::<Zones>()
        .into_iter()
        .flat_map(Zones::iter)
        .filter(move |placement| placement.is_shown(tree))
}

/// One that moves is posed and skinned for this.
fn world_box(tree: Hierarchy, placement: &Placement) -> Aabb {
    let now = placement.moves.then(|| own_box(tree, "instances", &placement.id)).flatten();
    let (bounds, frame) = now.unwrap_or((placement.asset.bounds, placement.world_from_asset));
    bounds.placed(frame)
}

/// Its meshes as they are now, and the matrix from them to the world.
fn shapes(tree: Hierarchy, section: &str, id: &str) -> Option<(Vec<Shape>, Affine3A)> {
    if section == "props" {
        let prop = tree.document.record::<Prop>(id)?;
        let shape = prop.drawn(tree.library);
        let frame = tree.frame(&prop.parent) * shape.instance.world_from_model();
        return Some((vec![Shape { instance: Default::default(), ..shape }], frame));
    }
    let instance = tree.document.record::<Instance>(id).filter(|_| section == "instances")?;
    Some((
        tree.asset(instance)?.contents(tree.time_s.map(|time_s| instance.playback(time_s))).0,
        tree.frame(id),
    ))
}

pub fn own_box(tree: Hierarchy, section: &str, id: &str) -> Option<(Aabb, Affine3A)> {
    let (shapes, frame) = shapes(tree, section, id)?;
    Some((shapes.iter().map(Shape::bounds).reduce(Aabb::union)?, frame))
}

/// An instance's box takes in those of its children.
pub fn bounds(snapshot: Snapshot, path: &str) -> Option<Aabb> {
    let (tree, (section, id)) = (Hierarchy::of(snapshot)?, path.split_once('/')?);
    if section != "instances" {
        return own_box(tree, section, id).map(|(bounds, frame)| bounds.placed(frame));
    }
    let family = shown_placements(snapshot, tree)
        .filter(|placement| lineage_ids(tree.document, &placement.id).any(|above| above == id));
    family
        .map(|placement| world_box(tree, placement))
        .reduce(Aabb::union)
        .filter(|bounds| !bounds.is_empty())
}

/// Boxes are tried nearest first, so that most meshes are never looked at.
pub fn pick(cx: &Cx, ray: Ray) -> Option<(f32, String)> {
    let tree = Hierarchy::of(cx.now())?;
    let mut entered: Vec<_> = boxes(cx.now(), tree)
        .filter_map(|(section, id, bounds)| Some((ray.hit_box(bounds)?, section, id)))
        .collect();
    entered.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut nearest: Option<(f32, String)> = None;
    for (enter, section, id) in entered {
        let limit = nearest.as_ref().map_or(f32::MAX, |(distance, _)| *distance);
        let Some((shapes, frame)) = (enter < limit).then(|| shapes(tree, section, id)).flatten()
        else {
            continue;
        };
        let hits = shapes.iter().filter_map(|shape| {
            let ray = ray.placed((frame * shape.instance.world_from_model()).inverse());
            ray.hit_box(shape.mesh_bounds).and_then(|_| ray.hit_mesh(&shape.mesh))
        });
        if let Some(distance) = hits.filter(|distance| *distance < limit).min_by(f32::total_cmp) {
            nearest = Some((distance, format!("{section}/{id}")));
        }
    }
    nearest
}
