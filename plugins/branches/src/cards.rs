//! From the branches to their baked cards: a draft that follows a drag, and then the whole bake.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};
use limelight_api::{Problem, Severity, World, assets};
use limelight_card::{Card, Piece, Quality, Twig};
use limelight_derive::{Keyed, Load, Pass, Stage};
use limelight_document::{Document, Edit, Id, Record};
use limelight_world::Aabb;
use limelight_world::library::Pictures;

use crate::model::{Branch, PartOverride};
use crate::parts::{Group, Part};

/// Of the square's 2, which leaves a margin for filtering.
pub const FITTED_SIDE: f32 = 1.96;
const DRAFT_SIDE: u32 = 192;

/// The channel.
#[derive(Default)]
pub struct Cards {
    pub parts: BTreeMap<Id, Part>,
    /// By branch.
    pub members: BTreeMap<Id, Member>,
    /// By the branch whose card it is.
    pub cards: BTreeMap<Id, Baked>,
}

pub struct Member {
    pub card: Id,
    pub parts: Vec<Id>,
    /// In the card's space.
    pub pieces: Vec<Piece>,
}

pub struct Baked {
    pub pieces: Keyed<Vec<Piece>>,
    pub card: Keyed<Card>,
}

const GROW: Stage<Twig, Vec<Piece>> =
    Stage { name: "Growing twigs", version: 1, compute: |own| own.grow().into() };

type Sitting = (Keyed<Vec<Piece>>, Quality);

const DRAFT: Stage<Sitting, Card> =
    Stage { name: "Drafting cards", version: 1, compute: |own| Card::bake(&own.0, own.1) };

static BAKE: Load<Sitting, Card, String> = Load {
    name: "Baking cards",
    version: 1,
    compute: |own| Ok(Card::bake(&own.0, own.1)),
    crashed: |cause| cause,
    bytes: |card| 4 * size_of_val(card.diffuse.bytes()),
    codec: None,
};

/// Fits a model in the square. One that lies flat, or edge-on to the camera, is first turned to face it.
fn fitting(bounds: Aabb) -> Affine3A {
    let size = bounds.size();
    let turn = match size.min_position() {
        0 if size.x < size.z / 2.0 => Quat::from_rotation_y(FRAC_PI_2),
        1 if size.y < size.z / 2.0 => Quat::from_rotation_x(FRAC_PI_2),
        _ => Quat::IDENTITY,
    };
    let scale = FITTED_SIDE / (turn * size).xy().abs().max_element().max(1e-9);
    Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, Vec3::ZERO)
        * Affine3A::from_translation(-bounds.center())
}

/// The branch whose card one is on, if that can be.
fn host<'a>(document: &'a Document, id: &'a str, branch: &'a Branch) -> Option<&'a str> {
    let is_card = |id: &str| document.record::<Branch>(id).is_some_and(|own| own.card.is_empty());
    if branch.card.is_empty() { Some(id) } else { Some(&*branch.card).filter(|own| is_card(own)) }
}

fn member(
    document: &Document,
    pass: &mut Pass,
    world: &mut World,
    id: &Id,
    branch: &Branch,
) -> (Member, Vec<Part>) {
    let path = Branch::path(id);
    let groups = if branch.model.is_empty() {
        Group::of_twig(&pass.run(&GROW, &branch.twig), branch.twig.foliage)
    } else {
        assets::require(world, &path, &branch.model)
            .map(|own| Group::of_asset(&own))
            .unwrap_or_default()
    };
    let none = Pictures::default();
    let parts: Vec<Part> = groups
        .iter()
        .map(|own| own.part(document, world.channels.get().unwrap_or(&none)))
        .collect();
    // Skipping a part must not move the rest.
    let bounds =
        parts.iter().map(|own| Piece::bounds(&own.pieces)).fold(Aabb::default(), Aabb::union);
    let matrix = branch.arrangement() * fitting(bounds);
    let pieces = parts
        .iter()
        .filter(|own| !own.is_skipped())
        .flat_map(|own| &own.pieces)
        .map(|own| own.placed(matrix));
    let card = host(document, id, branch).unwrap_or_else(|| {
        let message = format!(
            "{path} has a card of its own for now, since `{}` is not a branch that has one.",
            branch.card
        );
        world.problems.push(
            Problem::new(Severity::Warning, message)
                .fix("Keep", vec![Edit::unset(format!("{path}/card"))])
                .about(path),
        );
        id
    });
    (
        Member {
            card: card.into(),
            parts: parts.iter().map(|own| own.id.clone()).collect(),
            pieces: pieces.collect(),
        },
        parts,
    )
}

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let mut all = Cards::default();
    for (id, branch) in document.records::<Branch>() {
        let (member, parts) = member(document, pass, world, id, branch);
        all.parts.extend(parts.into_iter().map(|own| (own.id.clone(), own)));
        all.members.insert(id.clone(), member);
    }
    for (id, own) in document.records::<PartOverride>() {
        let path = PartOverride::path(id);
        if all.parts.contains_key(id) {
            own.files()
                .into_iter()
                .flatten()
                .for_each(|file| drop(assets::require_picture(document, world, &path, file)));
        } else {
            let message = format!(
                "Orphan: no branch has the part {id} any more. Your change does nothing for now."
            );
            world.problems.push(
                Problem::new(Severity::Warning, message)
                    .fix("Discard", vec![Edit::unset(&path)])
                    .about(path),
            );
        }
    }
    let hosts = document.records::<Branch>().filter(|(id, _)| all.members[*id].card == **id);
    let sitting = |(id, branch): (&Id, &Branch)| {
        let pieces = all
            .members
            .values()
            .filter(|own| own.card == *id)
            .flat_map(|own| own.pieces.iter().cloned());
        (id.clone(), (Keyed::new(pieces.collect()), branch.quality()))
    };
    let (ids, sittings): (Vec<Id>, Vec<Sitting>) = hosts.map(sitting).unzip();
    let baked = pass.load_at_rest(&BAKE, sittings.clone());
    for ((id, (pieces, quality)), baked) in ids.into_iter().zip(sittings).zip(baked) {
        let baked = baked.and_then(|own| {
            own.map_err(|cause| {
                world.report.failures.push(format!("{} failed: {cause}", BAKE.name))
            })
            .ok()
        });
        if baked.as_ref().is_some_and(|own| own.coverage == 0.0) {
            let message = format!("The card {id} is empty: nothing solid is in its square.");
            world.problems.push(Problem::new(Severity::Warning, message).about(Branch::path(&id)));
        }
        let draft =
            (pieces.clone(), Quality { corners: quality.corners, ..Quality::draft(DRAFT_SIDE) });
        all.cards
            .insert(id, Baked { pieces, card: baked.unwrap_or_else(|| pass.run(&DRAFT, &draft)) });
    }
    world.channels.publish(all);
}
