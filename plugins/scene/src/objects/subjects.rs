//! The instances that an impostor can stand in for.

use std::sync::Arc;

use glam::Vec3Swizzles;
use limelight_derive::{Keyed, key_of};
use limelight_world::detail::{Origin, Part, Subject, Treatment};
use limelight_world::effect::Look;
use limelight_world::library::{Asset, Piece, Shape};

use super::zones::Placement;
use crate::materials::retouch::Retouched;

/// A wider model is a district or the ground, which a few thousand triangles would ruin.
const WIDEST_M: f32 = 256.0;
/// Lower than this, a model stands on the ground.
const GROUNDED_M: f32 = 0.5;

fn tagged(placement: &Placement, piece: &Piece) -> Option<Treatment> {
    let tags = placement.tags_of(piece);
    Treatment::tagged(|tag| tags.contains(tag))
}

/// Only a tag makes one of a very wide model.
pub fn is_subject(placement: &Placement) -> bool {
    let mut looks = placement.asset.pieces.iter().map(|piece| piece.look.within(placement.look));
    if placement.hidden
        || placement.moves
        || looks.any(|own| Look { chance: 0.0, ..own } != Look::default())
    {
        return false;
    }
    let size = placement.asset.bounds.placed(placement.world_from_asset).size();
    let mut pieces = placement.asset.pieces.iter().filter(|piece| !piece.model.shapes.is_empty());
    pieces.any(|piece| size.xz().max_element() <= WIDEST_M || tagged(placement, piece).is_some())
        && size.is_finite()
}

fn parts(placement: &Placement, retouched: &Retouched) -> Vec<Part> {
    let Asset { pieces, .. } = &*placement.asset;
    let of_piece = |piece: &Piece| {
        let tagged = tagged(placement, piece);
        let part = |shape: &Shape| {
            let own = piece.material.as_ref().or(shape.material.as_ref());
            let material = own.map(|own| placement.material.as_ref().unwrap_or(own));
            let material = material.map(|own| retouched.get(&own.key()).unwrap_or(own).clone());
            // An atlas holds only what is solid and never changes.
            let is_unfit = material.as_ref().is_some_and(|own| {
                own.shadow_cutoff() > 0.0
                    || own.shader.is_some()
                    || own.effect.is_some()
                    || own.billboard
            });
            let usual = if is_unfit { Treatment::Hibernate } else { Treatment::Include };
            let shape = Shape { material, ..shape.placed(piece.asset_from_model) };
            Part { shape, treatment: tagged.unwrap_or(usual), is_trim: false }
        };
        piece.model.shapes.iter().map(part).collect::<Vec<_>>()
    };
    pieces.iter().flat_map(of_piece).collect()
}

pub fn subject(placement: &Placement, retouched: &Keyed<Retouched>) -> Subject {
    let all = parts(placement, retouched);
    let face_of = |Part { shape, treatment, .. }: &Part| {
        let finish = shape.material.as_ref().map(|own| (own.double_sided, own.shines()));
        (shape.mesh.key(), shape.instance, finish, *treatment)
    };
    let form = key_of(&all.iter().map(face_of).collect::<Vec<_>>());
    let materials: Vec<_> = all.iter().map(|part| &part.shape.material).collect();
    let bounds = placement.asset.bounds.placed(placement.world_from_asset);
    let (own, retouched) = (placement.clone(), retouched.clone());
    Subject {
        id: placement.id.clone(),
        origin: Origin::Model,
        world_from_own: placement.world_from_asset,
        bounds,
        is_grounded: bounds.min.y < GROUNDED_M
            && placement.world_from_asset.y_axis.normalize().y > 0.99,
        form,
        look: key_of(&(form, materials)),
        parts: Arc::new(move || parts(&own, &retouched)),
    }
}
