use glam::{Affine3A, Vec4, uvec2, vec3, vec4};
use limelight_world::effect::{Effect, Flipbook, Look, Mask, Transition};
use limelight_world::{Instance, Texels, Texture};

use super::*;

/// Linear values, in one row.
fn strip(values: impl IntoIterator<Item = f32>) -> Keyed<Texture> {
    let texels: Vec<_> = values.into_iter().map(|own| [own, own, own, 1.0]).collect();
    Keyed::new(Texture { size: [texels.len() as u32, 1], texels: Texels::Floats(texels) })
}

/// The albedo across the middle of a wall.
fn albedos(material: Material, look: Look, time_s: f32) -> Vec<f32> {
    let batch =
        Batch { instances: Keyed::new(vec![Instance::default().with_look(look)]), ..wall(2.0) };
    let batches = vec![made_of(batch, Material { pixelated: true, ..material })];
    luminance(&Scene { batches, time_s, mode: ViewMode::Albedo, ..void(ahead()) })[MIDDLE]
        .iter()
        .map(|own| own.x)
        .collect()
}

fn mapped(map: Keyed<Texture>, effect: Effect) -> Material {
    Material {
        color: Vec3::ONE,
        maps: [Some(map), None, None, None, None, None],
        effect: Some(effect),
        ..Material::default()
    }
}

#[test]
fn each_instance_shows_its_own_cell_of_a_mask_in_the_area() {
    let mask = Mask {
        sheet: strip([1.0, 0.0, 0.0, 1.0, 0.5, 0.5]),
        cells: uvec2(3, 1),
        area: vec4(0.5, 0.0, 0.5, 1.0),
        strength: 1.0,
        color: Vec3::ONE,
        metallic: 0.0,
        roughness: 1.0,
        emission: 0.0,
        depth: 0.0,
    };
    for (mask_cell, expected) in
        [(0, [0.2, 1.0, 0.2]), (1, [0.2, 0.2, 1.0]), (2, [0.2, 0.6, 0.6]), (4, [0.2, 0.2, 1.0])]
    {
        let row = albedos(
            mapped(strip([0.2]), Effect::Mask(mask.clone())),
            Look { mask_cell, ..Look::default() },
            0.0,
        );
        assert_near(vec3(row[24], row[60], row[84]), expected.into(), 0.01);
    }
}

#[test]
fn a_transition_goes_from_the_dark_of_its_mask_to_the_light() {
    let at = |progress, mask| {
        let own = Transition { to: strip([1.0]), mask, progress, softness: 0.01, edge: Vec3::ZERO };
        let row = albedos(mapped(strip([0.0]), Effect::Transition(own)), Look::default(), 0.0);
        vec3(row[16], row[48], row[80])
    };
    for (progress, expected) in
        [(0.0, Vec3::ZERO), (0.25, Vec3::Y), (0.75, vec3(1.0, 1.0, 0.0)), (1.0, Vec3::ONE)]
    {
        assert!(
            at(progress, Some(strip([0.5, 0.0, 1.0]))).abs_diff_eq(expected, 0.01),
            "{progress}"
        );
    }
    assert_near(at(0.3, None), Vec3::splat(0.3), 0.01);
}

#[test]
fn a_flipbook_plays_its_lead_in_once_and_then_loops() {
    let texels = (0..64).map(|own| Vec4::splat(own as f32 / 64.0).with_w(1.0).to_array()).collect();
    let sheet = Keyed::new(Texture { size: [8, 8], texels: Texels::Floats(texels) });
    let usual = Flipbook {
        cells: uvec2(8, 8),
        frames: 64,
        lead_in: 16,
        frames_per_s: 10.0,
        start_s: 1.0,
        stagger_s: 2.0,
        fade: 0.0,
    };
    let frame = |own: Flipbook, look, time_s| {
        (albedos(mapped(sheet.clone(), Effect::Flipbook(own)), look, time_s)[MIDDLE] * 640.0)
            .round()
            / 10.0
    };
    let plain = Look::default();
    assert_eq!(
        [0.0, 1.0, 1.3, 7.35, 7.4, 12.3].map(|time_s| frame(usual, plain, time_s)),
        [0.0, 0.0, 3.0, 63.0, 16.0, 17.0]
    );
    assert_eq!(frame(usual, Look { delay_s: 0.5, chance: 0.5, ..plain }, 3.0), 5.0);
    assert_eq!(frame(Flipbook { frames: 10, ..usual }, plain, 50.0), 9.0);
    assert_eq!(frame(Flipbook { fade: 1.0, ..usual }, plain, 1.25), 2.5);
}

#[test]
fn a_billboard_faces_the_eye_however_it_is_turned() {
    let area = |turn: f32, billboard| {
        let place = Affine3A::from_translation(Vec3::NEG_Z * 4.0) * Affine3A::from_rotation_y(turn);
        let batch =
            Batch::new(Keyed::new(sheet(Vec3::ZERO, Vec3::X, Vec3::Y)), vec![Instance::at(place)]);
        let batches = vec![made_of(
            batch,
            Material { emissive: Vec3::ONE, billboard, ..Material::default() },
        )];
        total(&luminance(&Scene { batches, ..void(ahead()) })).x.round()
    };
    assert_eq!([area(0.0, false), area(2.0, false), area(2.0, true)], [576.0, 0.0, 576.0]);
}
