//! Each card beside its source in the scene, and the course's trees made of cards.

use egui::Stroke;
use glam::{Affine3A, DVec3, Vec2, Vec3, vec3};
use limelight_api::{Cx, Drawing, Extent, Ladder, Scene, Snapshot, Tool, Workspace, World, theme};
use limelight_card::{Piece, Tree};
use limelight_derive::{Key, Keyed, Pass, Stage};
use limelight_document::{Document, Record};
use limelight_world::course::PlainTrees;
use limelight_world::library::Shape;
use limelight_world::{Aabb, Batch, Material, Mesh, Ray, Slot};

use crate::cards::Cards;
use crate::model::{Branch, Trees};

/// The source stands this many sides of the square to the card's right.
const BESIDE: f32 = 1.1;
/// The share of the picture's height from which a tree has its many small cards.
const FINE_FROM: f32 = 0.22;
/// A crown of cards may reach this far beyond the plain tree's bounds.
const OVERHANG_M: f32 = 3.0;

/// The channel of what takes the place of one plain tree.
struct Species {
    plain: Key,
    trunk: Keyed<Mesh>,
    crown: Keyed<Mesh>,
    material: Keyed<Material>,
}

/// Its trunk, its distant crown and its near one.
const GROW: Stage<(Tree, Vec<Vec2>), [Keyed<Mesh>; 3]> = Stage {
    name: "Growing trees",
    version: 1,
    compute: |(tree, outline)| {
        [tree.trunk(), tree.crown(None), tree.crown(Some(outline))].map(Keyed::new)
    },
};

/// From a square that is a metre high and stands on the origin.
fn world_from_card(branch: &Branch) -> Affine3A {
    Affine3A::from_translation(DVec3::from(branch.position).as_vec3())
        * Affine3A::from_scale(Vec3::splat(branch.size as f32))
}

pub fn shown_bounds(branch: &Branch) -> Aabb {
    Aabb { min: vec3(-0.5, 0.0, -0.05), max: vec3(BESIDE + 0.5, 1.0, 0.05) }
        .placed(world_from_card(branch))
}

pub fn bounds(snapshot: Snapshot, path: &str) -> Option<Aabb> {
    let own = snapshot.document.record::<Branch>(path.strip_prefix("branches/")?)?;
    Some(shown_bounds(snapshot.document.record(&own.card).unwrap_or(own)))
}

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let Some(all) = world.channels.get::<Cards>() else { return };
    let cards =
        || all.cards.iter().filter_map(|(id, own)| Some((document.record::<Branch>(id)?, own)));
    let (mut shapes, mut extents) = (Vec::new(), Vec::new());
    for (branch, own) in cards().filter(|own| !own.0.hidden) {
        let card = Piece::new(Keyed::new(own.card.mesh()), own.card.material());
        let beside = Affine3A::from_translation(vec3(BESIDE, 0.5, 0.0))
            * Affine3A::from_scale(Vec3::splat(0.5));
        let pieces = own.pieces.iter().map(|own| own.placed(beside)).chain([card]);
        shapes.extend(pieces.map(|own| own.shape().placed(world_from_card(branch))));
        extents.push(Extent(shown_bounds(branch), Workspace::Course));
    }
    let mut planted = Vec::new();
    let kinds = [(Tree::Broadleaf, Trees::Broadleaf), (Tree::Conifer, Trees::Conifer)];
    for ((tree, name), &plain) in
        kinds.into_iter().zip(world.channels.all().flat_map(|PlainTrees(keys)| keys))
    {
        let find = |name: Trees| cards().find(|own| own.0.trees == name);
        let Some((_, own)) = find(name).or_else(|| find(Trees::All)) else { continue };
        let [trunk, crown, near] =
            Clone::clone(&*pass.run(&GROW, &(tree, own.card.outline.clone())));
        let mut material = Material {
            double_sided: false,
            roughness: 1.0,
            specular: Vec3::ZERO,
            ..own.card.material()
        };
        material.maps[Slot::Normal as usize] = None;
        let ladder = Ladder {
            coarse: crown.key(),
            bounds: crown.bounds().union(near.bounds()),
            finer: vec![(FINE_FROM, near)],
        };
        planted.push((ladder, Species { plain, trunk, crown, material: Keyed::new(material) }));
    }
    for (ladder, species) in planted {
        world.channels.publish(ladder);
        world.channels.publish(species);
    }
    extents.into_iter().for_each(|own| world.channels.publish(own));
    world.channels.publish(Drawing::Whole(Keyed::new(Shape::batches(shapes))));
}

pub fn plant(snapshot: Snapshot, scene: &mut Scene) {
    for own in snapshot.world.channels.all::<Species>() {
        let mut crowns = Vec::new();
        for batch in scene.batches.iter_mut().filter(|batch| batch.mesh.key() == own.plain) {
            let (material, bounds) = (Some(own.material.clone()), batch.bounds.grown(OVERHANG_M));
            crowns.push(Batch { mesh: own.crown.clone(), material, bounds, ..batch.clone() });
            batch.mesh = own.trunk.clone();
        }
        scene.batches.append(&mut crowns);
    }
}

pub fn tool() -> Tool {
    Tool {
        pick,
        overlay: |ui, cx, view| {
            let shown = cx
                .document()
                .records::<Branch>()
                .filter(|own| own.1.card.is_empty() && !own.1.hidden);
            for (_, own) in shown.filter(|own| cx.session.selection.contains(&Branch::path(own.0)))
            {
                let square = [(-0.5, 0.0), (0.5, 0.0), (0.5, 1.0), (-0.5, 1.0)];
                let corners =
                    square.map(|(x, y)| world_from_card(own).transform_point3(vec3(x, y, 0.0)));
                view.ring(ui.painter(), &corners, Stroke::new(1.0, theme::ACCENT));
            }
        },
        ..Tool::named("Branch cards")
    }
}

fn pick(cx: &Cx, ray: Ray) -> Option<(f32, String)> {
    let open = cx
        .document()
        .records::<Branch>()
        .filter(|(_, own)| own.card.is_empty() && !own.hidden && !own.locked);
    let hits =
        open.filter_map(|(id, own)| Some((ray.hit_box(shown_bounds(own))?, Branch::path(id))));
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}
