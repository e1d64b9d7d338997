//! Masks, transitions and flipbooks, from a material's record.

use std::sync::LazyLock;

use glam::{uvec2, vec4};
use limelight_api::Command;
use limelight_world::Slot;
use limelight_world::effect::{Effect, Flipbook, Mask, Transition, Transparency};

use super::items::add;
use super::model::{EffectKind, MaterialRecord};
use crate::assets::catalog::Catalog;
use crate::objects::single;

/// What the fields of effects are while they are unset.
pub static USUAL: LazyLock<MaterialRecord> = LazyLock::new(|| MaterialRecord {
    effect: Some(EffectKind::None),
    mask_map: Some(String::new()),
    columns: Some(1),
    rows: Some(1),
    mask_left: Some(0.0),
    mask_top: Some(0.0),
    mask_width: Some(1.0),
    mask_height: Some(1.0),
    mask_strength: Some(1.0),
    mask_color: Some([1.0, 0.72, 0.3]),
    mask_metallic: Some(0.0),
    mask_roughness: Some(0.4),
    mask_emission: Some(0.0),
    mask_depth: Some(0.0),
    second_map: Some(String::new()),
    progress: Some(0.0),
    softness: Some(0.1),
    edge_emission: Some(0.0),
    edge_color: Some([1.0, 0.4, 0.1]),
    frames: Some(0),
    lead_in: Some(0),
    rate: Some(24.0),
    start: Some(0.0),
    stagger: Some(0.0),
    fade: Some(0.0),
    ..MaterialRecord::default()
});

pub const COMMANDS: [Command; 4] = [
    Command::adding("Add glass material", |cx| {
        let glass = MaterialRecord {
            transparency: Some(Transparency::Glass),
            opacity: Some(0.1),
            roughness: Some(0.05),
            double_sided: Some(true),
            ..MaterialRecord::default()
        };
        add(cx, "glass", glass, Vec::new());
    }),
    Command::adding("Add mask material", |cx| add(cx, "mask", with(EffectKind::Mask), Vec::new())),
    Command::adding("Add transition material", |cx| {
        add(cx, "transition", with(EffectKind::Transition), Vec::new())
    }),
    Command::adding("Add flipbook material", |cx| {
        let sheet = MaterialRecord {
            columns: Some(8),
            rows: Some(8),
            transparency: Some(Transparency::Blend),
            ..with(EffectKind::Flipbook)
        };
        add(cx, "flipbook", sheet, Vec::new());
    }),
];

fn with(effect: EffectKind) -> MaterialRecord {
    MaterialRecord { effect: Some(effect), ..MaterialRecord::default() }
}

/// None while it lacks a texture that it needs.
pub fn effect(record: &MaterialRecord, catalog: &Catalog) -> Option<Effect> {
    macro_rules! get {
        ($field:ident) => {
            record.$field.or(USUAL.$field).unwrap_or_default()
        };
    }
    let map = |path: &Option<String>, slot| catalog.texture(path.as_ref()?, slot);
    let cells = uvec2(get!(columns), get!(rows));
    Some(match record.effect? {
        EffectKind::None => return None,
        EffectKind::Mask => Effect::Mask(Mask {
            sheet: map(&record.mask_map, Slot::Opacity)?,
            cells,
            area: vec4(
                get!(mask_left) as f32,
                get!(mask_top) as f32,
                get!(mask_width) as f32,
                get!(mask_height) as f32,
            ),
            strength: get!(mask_strength) as f32,
            color: single(get!(mask_color)),
            metallic: get!(mask_metallic) as f32,
            roughness: get!(mask_roughness) as f32,
            emission: get!(mask_emission) as f32,
            depth: get!(mask_depth) as f32,
        }),
        EffectKind::Transition => Effect::Transition(Transition {
            to: map(&record.second_map, Slot::Color)?,
            mask: map(&record.mask_map, Slot::Opacity),
            progress: get!(progress) as f32,
            softness: get!(softness) as f32,
            edge: single(get!(edge_color)) * get!(edge_emission) as f32,
        }),
        EffectKind::Flipbook => Effect::Flipbook(Flipbook {
            cells,
            frames: record
                .frames
                .filter(|own| (1..cells.element_product()).contains(own))
                .unwrap_or(cells.element_product()),
            lead_in: get!(lead_in),
            frames_per_s: get!(rate) as f32,
            start_s: get!(start) as f32,
            stagger_s: get!(stagger) as f32,
            fade: get!(fade) as f32,
        }),
    })
}

/// The field that must still name a texture, if there is one.
pub fn lacking(record: &MaterialRecord) -> Option<&'static str> {
    let (name, map) = match record.effect? {
        EffectKind::Mask => ("mask_map", &record.mask_map),
        EffectKind::Transition => ("second_map", &record.second_map),
        EffectKind::None | EffectKind::Flipbook => return None,
    };
    map.as_ref().is_none_or(String::is_empty).then_some(name)
}
