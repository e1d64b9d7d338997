use limelight_api::{Scene, Snapshot, World};
use limelight_derive::Pass;
use limelight_document::{Document, Record};
use limelight_viewport::{Bloom, Fog};
use limelight_world::ShaderKind;

use super::model::{Environment, Grade, PostEffect};
use super::{shaders, sky};
use crate::assets::catalog::Catalog;
use crate::objects::single;

pub fn paint(snapshot: Snapshot, scene: &mut Scene) {
    let (document, catalog) = (snapshot.document, snapshot.channel::<Catalog>());
    let environment = document.settings::<Environment>();
    let (sky, is_uniform) = sky::sky(document, environment.sky);
    let (blended, share) =
        sky.blended(&sky::sky(document, environment.blend_to).0, environment.blend as f32);
    scene.sky = blended;
    scene.presets = [(environment.sky, 1.0 - share), (environment.blend_to, share)];
    scene.sky.sun_direction_deg = environment.sun_direction_deg as f32;
    scene.sky.exposure *= environment.exposure.exp2() as f32;
    scene.ground_srgb = scene.ground_srgb.filter(|_| environment.ground && !is_uniform);
    scene.fog = Fog {
        density_per_m: environment.fog as f32 / 1000.0,
        base_m: environment.fog_base as f32,
        falloff_m: environment.fog_falloff as f32,
        color: single(environment.fog_color),
    };
    scene.bloom =
        Bloom { strength: environment.bloom as f32, radius: environment.bloom_radius as f32 };

    let grade = document.settings::<Grade>();
    scene.grade = limelight_viewport::Grade {
        contrast: grade.contrast as f32,
        saturation: grade.saturation as f32,
        lift: single(grade.lift),
        gamma: single(grade.gamma),
        gain: single(grade.gain),
        tint: single(grade.tint),
        lut: catalog.and_then(|catalog| catalog.luts.get(&grade.lut)).cloned(),
        lut_amount: grade.lut_amount as f32,
    };

    let mut effects: Vec<_> = document
        .records::<PostEffect>()
        .map(|(_, effect)| effect)
        .filter(|effect| effect.enabled)
        .collect();
    effects.sort_by_key(|effect| effect.order);
    let shaded = |effect: &PostEffect| {
        shaders::shaded(catalog?, &effect.shader, ShaderKind::PostEffect, &effect.parameters)
    };
    scene.effects = effects.into_iter().filter_map(shaded).collect();
    if !scene.effects.is_empty() {
        scene.time_s = snapshot.time_s as f32;
    }
}

pub fn check(document: &Document, _: &mut Pass, world: &mut World) {
    for (id, effect) in document.records::<PostEffect>().filter(|(_, effect)| effect.enabled) {
        let path = PostEffect::path(id);
        shaders::require(world, &path, &effect.shader, ShaderKind::PostEffect, &effect.parameters);
    }
    shaders::require_file(
        world,
        Grade::SECTION,
        &document.settings::<Grade>().lut,
        crate::assets::kind::Kind::Lut,
    );
}
