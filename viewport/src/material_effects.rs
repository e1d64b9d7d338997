//! What `material_effects.wgsl` is given.

use glam::{Vec4, vec4};
use limelight_derive::Keyed;
use limelight_world::effect::{Effect, Transparency};
use limelight_world::{Material, Slot, Texture};

use crate::wgsl::Switches;

pub fn numbers(material: &Material) -> [Vec4; 4] {
    match &material.effect {
        None => [Vec4::ZERO; 4],
        Some(Effect::Mask(own)) => [
            own.cells.as_vec2().extend(own.strength).extend(own.depth),
            own.area,
            own.color.extend(own.emission),
            vec4(own.metallic, own.roughness, 0.0, 0.0),
        ],
        Some(Effect::Transition(own)) => [
            vec4(own.progress, own.softness, own.mask.is_some().into(), 0.0),
            Vec4::ZERO,
            own.edge.extend(0.0),
            Vec4::ZERO,
        ],
        Some(Effect::Flipbook(own)) => [
            own.cells.extend(own.frames).extend(own.lead_in.min(own.frames)).as_vec4(),
            vec4(own.frames_per_s, own.start_s, own.stagger_s, own.fade),
            Vec4::ZERO,
            Vec4::ZERO,
        ],
    }
}

/// What the effect binds in a slot, if it takes that from the material.
pub fn borrowed(material: &Material, slot: Slot) -> Option<Option<&Keyed<Texture>>> {
    match (material.effect.as_ref()?, slot) {
        (Effect::Mask(own), Slot::Opacity) => Some(Some(&own.sheet)),
        (Effect::Transition(own), Slot::Opacity) => Some(own.mask.as_ref()),
        (Effect::Transition(own), Slot::Emissive) => Some(Some(&own.to)),
        _ => None,
    }
}

pub fn switches(material: &Material) -> Switches {
    let of_effect = match material.effect {
        None => Switches::NONE,
        Some(Effect::Mask(_)) => Switches::MASK,
        Some(Effect::Transition(_)) => Switches::TRANSITION,
        Some(Effect::Flipbook(_)) => Switches::FLIPBOOK,
    };
    let of_blending = match material.transparency {
        Transparency::Solid => Switches::NONE,
        Transparency::Blend => Switches::TRANSPARENT,
        Transparency::Glass => Switches::TRANSPARENT | Switches::GLASS,
        Transparency::Add => Switches::TRANSPARENT | Switches::ADDED,
    };
    of_effect | of_blending | Switches::BILLBOARD.when(material.billboard)
}
