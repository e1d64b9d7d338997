//! Baked light against closed forms and Mitsuba.

use std::f32::consts::PI;

use super::*;

#[test]
fn an_open_unit_sky_gives_pi_and_a_plate_hides_its_form_factor() {
    let folder = with_props([
        json!({ "position": [8.5, -0.5, 8.5], "size": [8, 1, 8], "color": [0, 0, 0] }),
    ]);
    folder.run(UNIT_SKY);
    folder.run(&format!("{BAKE} --preset noon"));
    // The third is interpolated, and the last is in no volume.
    let found = grid(
        &folder,
        "noon",
        &[vec3(8.5, 0.5, 8.5), vec3(8.5, 3.5, 8.5), vec3(8.5, 11.5, 8.5), Vec3::splat(500.0)],
    );
    for (faces, height) in found.iter().zip([0.5_f32, 3.5, 11.5, 1e9]) {
        let slope = 4.0 / 4_f32.hypot(height);
        let expected = PI - 4.0 * slope * slope.atan();
        assert!(faces[2].abs_diff_eq(Vec3::splat(PI), 0.005 * PI), "{faces:?}");
        assert!(
            (faces[3].x - expected).abs() < 0.02 * PI,
            "{height}: {faces:?} against {expected}"
        );
    }
}

#[test]
fn a_glowing_room_holds_the_sum_of_its_bounces() {
    let look = json!({ "color": [0.5, 0.5, 0.5], "glow": 10 });
    let mut props = room(vec3(8.0, 0.0, 8.0), 0.0, look.clone());
    props.push(json!({ "position": [8, -0.05, 8], "size": [4.4, 0.2, 4.4], "color": look["color"], "glow": 10 }));
    let folder = with_props(props);
    let mut first = None;
    for (bounces, sum) in [(1, 1.0), (2, 1.5), (6, 1.968_75)] {
        folder.run(&format!("set p light_grid/bounces {bounces}"));
        folder.run(&format!("{DRAFT} --preset night"));
        let faces = grid(&folder, "night", &[vec3(7.5, 1.5, 8.5)])[0];
        let glow = *first.get_or_insert(faces[0].x / PI);
        assert!([5.0, 10.0].contains(&glow.round()), "{glow}");
        assert!(
            worst(&[faces], &[[Vec3::splat(PI * glow * sum); 6]]) < 0.01,
            "{bounces}: {faces:?}"
        );
    }
}

#[test]
fn a_lights_first_bounce_off_a_floor_is_its_integral_and_leans_toward_it() {
    let folder = with_props([
        json!({ "position": [24, -0.5, 24], "size": [46, 1, 46], "color": [0.8, 0.4, 0.2] }),
    ]);
    folder.run(r#"set p sky/noon {"kind":"uniform","radiance":[0,0,0]}"#);
    folder.run(r#"set p lights/a {"position":[24.5,4,24.5],"candela":1000,"bulb":0.3}"#);
    folder.run(&format!("{BAKE} --preset noon"));
    let ring = |step: i32| {
        let radius = (step as f32 + 0.5) / 100.0;
        let lux = 1000.0 * 4.0 / 4_f32.hypot(radius).powi(3);
        lux * 2.5_f32.powi(2) / 2.5_f32.hypot(radius).powi(4) * 2.0 * radius / 100.0
    };
    let expected = vec3(0.8, 0.4, 0.2) * (0..2300).map(ring).sum::<f32>();
    let faces = grid(&folder, "noon", &[vec3(24.5, 2.5, 24.5)])[0];
    assert!((faces[3] / expected - 1.0).abs().max_element() < 0.03, "{faces:?} against {expected}");
    assert_eq!(faces[2], Vec3::ZERO, "neither the light nor its bulb is in the grid");
    let ways = folder.ask("sample p grid --preset noon --directions --at 29.5,2.5,24.5");
    let down = vector(&ways[0][3]);
    assert!(
        down.x < -0.2 && down.y < -0.5 && down.z.abs() < 0.05 && (down.length() - 1.0).abs() < 1e-3,
        "{down}"
    );
}

#[test]
fn no_sunlight_gets_into_a_sealed_room_wherever_its_walls_fall() {
    // Walls through samples, between them, across volumes and across tiles.
    let rooms =
        [(vec3(8.4, 0.0, 8.6), 0.0), (vec3(31.2, 0.0, 15.9), 31.0), (vec3(0.3, 0.0, 40.0), 45.0)];
    let white = json!({ "color": [0.8, 0.8, 0.8] });
    let folder = with_props(
        rooms.into_iter().flat_map(|(floor, turn_deg)| room(floor, turn_deg, white.clone())),
    );
    folder.run(&format!("{BAKE} --preset noon"));
    for (floor, turn_deg) in rooms {
        let steps = [-1.99, -1.5, -0.4, 1.2, 1.99];
        let own = steps.into_iter().flat_map(|x| {
            steps.into_iter().flat_map(move |z| [0.01, 1.4, 2.99].map(|y| vec3(x, y, z)))
        });
        let place = |point: Vec3| floor + Quat::from_rotation_y(f32::to_radians(turn_deg)) * point;
        let inside = grid(&folder, "noon", &own.map(place).collect::<Vec<_>>());
        let brightest =
            inside.as_flattened().iter().map(|own| own.max_element()).fold(0.0, f32::max);
        // Nor does the dark get out, a hand's width from the wall.
        let outside =
            grid(&folder, "noon", &[place(vec3(2.3, 1.5, 0.0)), place(vec3(0.0, 3.3, 0.0))]);
        let dimmest = outside.iter().map(|own| own[2].min_element()).fold(f32::MAX, f32::min);
        assert!(
            dimmest > 3000.0 && brightest < 0.01 * dimmest,
            "{floor}: {brightest} and {dimmest}"
        );
    }

    let brightest = |name: &str| {
        folder.run(&format!("render p --out {name} --size 48x32 --quality low --eye 31.2,1.5,15.9 --target 33,0.6,16.5"));
        folder.exr(name).1.iter().map(|own| own[2]).fold(0.0, f32::max)
    };
    // The shadow map has leaks of its own.
    folder.run("set p sky/noon/sun_lux 0");
    let baked = brightest("a.exr");
    folder.run("set p light_grid/used false");
    assert!(baked < 0.01 * brightest("b.exr"), "{baked}");
}

#[test]
fn the_picture_is_lit_by_the_grid_and_blends_its_presets() {
    let folder = with_props([
        json!({ "position": [8, 2, 8], "size": [12, 4, 12], "color": [0.5, 0.5, 0.5], "gloss": 0 }),
    ]);
    folder.run(r#"set p sky/noon {"kind":"uniform","radiance":[4,0,0]}"#);
    folder.run(r#"set p sky/sunset {"kind":"uniform","radiance":[0,4,0]}"#);
    folder.run(&format!("{DRAFT} --preset noon --preset sunset"));
    // The skies change, and the bake stays in use.
    folder.run("set p sky/noon/radiance [0,0,4]");
    folder.run("set p sky/sunset/radiance [0,0,4]");
    for (blend, expected) in
        [(0.0, vec3(2.0, 0.0, 0.0)), (0.25, vec3(1.5, 0.5, 0.0)), (1.0, vec3(0.0, 2.0, 0.0))]
    {
        folder.run(&format!("set p environment/blend {blend}"));
        folder.run("render p --out a.exr --size 8x8 --quality low --eye 8,6,8.5 --target 8,4,8");
        let found = Vec3::from_slice(&folder.exr("a.exr").1[36]);
        assert!(found.abs_diff_eq(expected, 0.03), "{blend}: {found}");
    }
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn corpus_canyon_matches_mitsuba() {
    let (folder, expected) = (Folder::project(), corpus("expected"));
    std::fs::copy(expected.join("canyon.glb"), folder.path("canyon.glb")).unwrap();
    folder.run("import p canyon.glb");
    folder.run(UNIT_SKY);
    let rows: Vec<Value> =
        serde_json::from_slice(&std::fs::read(expected.join("canyon_irradiance.json")).unwrap())
            .unwrap();
    let points: Vec<_> = rows.iter().map(|row| vector(&row["at"]).as_vec3()).collect();
    let truth: Vec<_> =
        rows.iter().map(|row| serde_json::from_value(row["irradiance"].clone()).unwrap()).collect();
    for (quality, most) in [("default", 0.05), ("final", 0.02)] {
        folder.run(&format!("{BAKE} --preset noon --quality {quality} --tiles E1S1"));
        let error = worst(&grid(&folder, "noon", &points), &truth);
        assert!(error < most, "{quality}: {error}");
    }
}
