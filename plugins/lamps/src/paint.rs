//! The lamps' light and glow on each frame, so that dimmers and colours are live.

use glam::Vec3;
use limelight_api::{ForBake, Scene, Snapshot};
use limelight_derive::overrides::Corrected;
use limelight_derive::{Keyed, key_of};
use limelight_document::Document;
use limelight_geometry::plan_direction;
use limelight_world::{Light, Material, kelvin_to_rgb};

use crate::Lamp;
use crate::draw::{LANTERN, Rules, lantern_glow};
use crate::model::{AllLamps, LampRule, LampSettings};
use crate::styles::Styles;

/// The share of their light that a rule's lamps give, and their colour temperature.
fn level(document: &Document, rule: Option<&str>) -> (f32, f64) {
    let of_rule = rule.and_then(|id| document.record::<LampRule>(id));
    let (dimmer, kelvin) = of_rule.map(|rule| (rule.dimmer, rule.kelvin)).unwrap_or_else(|| {
        let settings = document.settings::<LampSettings>();
        (settings.dimmer, settings.kelvin)
    });
    ((dimmer * document.settings::<AllLamps>().dimmer) as f32, kelvin)
}

pub fn lights(snapshot: Snapshot, scene: &mut Scene) {
    let Some(lamps) = snapshot.channel::<Corrected<Lamp>>().filter(|_| scene.sky.night > 0.0)
    else {
        return;
    };
    let Some(styles) = snapshot.channel::<Keyed<Styles>>() else { return };
    let mut shares = std::collections::BTreeMap::new();
    for lamp in lamps.iter() {
        let rule = lamp.rule.as_deref();
        let share = *shares.entry(rule).or_insert_with(|| level(snapshot.document, rule).0);
        if share == 0.0 {
            continue;
        }
        let style = styles.of(lamp);
        let own = style.lights(lamp);
        if own.len() == 0 {
            let (lumens, kelvin) = lamp.light(snapshot.document);
            let position = lamp.light_position().as_vec3();
            let (lumens, color) = (lumens as f32 * share, kelvin_to_rgb(kelvin));
            scene.lights.push(match &style.luminaire {
                None => Light::street(position, lumens, color),
                Some((_, distribution)) => {
                    let known = scene.distributions.iter().position(|own| own == distribution);
                    let index = known.unwrap_or(scene.distributions.len());
                    scene.distributions.extend(known.is_none().then(|| distribution.clone()));
                    Light::luminaire(
                        position,
                        lumens,
                        color,
                        plan_direction(lamp.facing_deg).as_vec2(),
                        (index, distribution),
                    )
                }
            });
        }
        scene.lights.extend(own.map(|light| Light { candela: light.candela * share, ..light }));
    }
}

/// Plain lanterns, and the bulbs and glowing materials of prefabs.
pub fn glow(snapshot: Snapshot, scene: &mut Scene) {
    let Some(Rules(rules)) = snapshot.channel() else { return };
    // A lantern's glow would count its light twice, and its own post would blot the samples beside it.
    if snapshot.channel::<ForBake>().is_some() {
        return scene.batches.retain(|batch| !rules.contains_key(&batch.instances.key()));
    }
    for batch in &mut scene.batches {
        let Some(rule) = rules.get(&batch.instances.key()) else { continue };
        let (share, kelvin) = level(snapshot.document, rule.as_deref());
        if let Some(material) = &mut batch.material {
            let emissive = material.emissive * share;
            if emissive != material.emissive {
                *material = Keyed::new(Material { emissive, ..Material::clone(material) });
            }
            continue;
        }
        let lantern = (batch.mesh == *LANTERN).then(|| lantern_glow(kelvin));
        let dimmed = |glow: Vec3| lantern.unwrap_or(glow) * share;
        if batch.instances.iter().any(|own| dimmed(own.glow) != own.glow) {
            let mut instances = batch.instances.to_vec();
            instances.iter_mut().for_each(|own| own.glow = dimmed(own.glow));
            batch.instances = Keyed::known(key_of(&(&batch.instances, share, lantern)), instances);
        }
    }
}
