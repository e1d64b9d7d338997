//! What is drawn, reflected and baked from where.

use std::collections::BTreeSet;
use std::sync::Arc;

use limelight_api::{Bakes, Snapshot};
use limelight_impostors::stream::{Held, Viewpoint};
use limelight_world::{Batch, Camera};

use super::*;

fn picture(snapshot: Snapshot, eye: Vec3) -> Vec<Batch> {
    let mut scene = snapshot.scene(Camera::looking(eye, eye + Vec3::X));
    snapshot.reflect(snapshot.document, &mut scene);
    scene.batches
}

/// For each house of the row: `F` in full, `N` or `D` as a near or a distant impostor, or `P` plain.
fn levels(batches: &[Batch], count: u8) -> String {
    let level = |tile: u8| {
        let middle = vec3(128.0 * f32::from(tile) + 55.0, 8.0, 45.0);
        let own: Vec<_> = batches.iter().filter(|own| own.bounds.distance(middle) == 0.0).collect();
        match own[..] {
            [] => ' ',
            [one] if one.material.is_some() => {
                if one.mesh.indices.len() > 1000 {
                    'N'
                } else {
                    'D'
                }
            }
            [one] if one.instances.len() == 1 => 'P',
            _ if own.iter().all(|own| own.material.is_none() && own.instances.len() > 1) => 'F',
            _ => '?',
        }
    };
    (0..count).map(level).collect()
}

#[test]
fn only_the_cameras_tile_and_its_neighbours_are_in_full() {
    let mut project = with_kit(row(9)).open("p");
    let from = |project: &Project, x: f32, y: f32| {
        levels(&picture(project.snapshot(), vec3(x, y, 20.0)), 9)
    };
    assert_eq!(from(&project, 440.0, 2.0), "DNFFFNDDD");
    assert_eq!(from(&project, 1080.0, 2.0), "DDDDDDNFF");
    assert_eq!(impostors(&project).streamer.held().full.len(), 2, "those behind are evicted");
    assert_eq!(from(&project, 440.0, 900.0), "DDDDDDDDD");
    assert_eq!(from(&project, 90_000.0, 2.0), "DDDDDDDDD");
    project.set("impostor_settings/used", false);
    assert_eq!(from(&project, 440.0, 2.0), "PPFFFPPPP");
}

#[test]
fn a_house_fades_from_level_to_level_and_always_has_every_pixel_once() {
    let project = with_kit(row(1)).open("p");
    let steps_from = |x: u16| {
        let batches = picture(project.snapshot(), vec3(x.into(), 2.0, 45.0));
        let own = batches.iter().filter(|own| own.bounds.distance(vec3(55.0, 8.0, 45.0)) == 0.0);
        let parts: BTreeSet<_> = own.map(|own| (own.dissolve, own.casts_shadow)).collect();
        let mut end = 0;
        for (dissolve, casts_shadow) in &parts {
            assert!(dissolve.from == end && *casts_shadow == (end == 0), "at {x}: {parts:?}");
            end = dissolve.until;
        }
        assert_eq!(end, 16);
        parts.first().unwrap().0.until
    };
    // Its tile's neighbours end at 256 m, and its east wall is at 61.6 m.
    assert_eq!([255, 257, 264, 271, 273].map(steps_from), [16, 15, 8, 1, 16]);
    let leaving_near = [360, 366, 370, 374, 380].map(steps_from);
    assert!(leaving_near.iter().zip([16, 12, 8, 4, 16]).all(|(own, step)| own.abs_diff(step) <= 1));
}

#[test]
fn a_fast_camera_has_its_tiles_loaded_ahead_and_sharper_mips_nearer() {
    let project = with_kit(row(30)).open("p");
    let own = impostors(&project);
    let held = |velocity: Vec3| {
        own.wait_for(
            Viewpoint { eye: vec3(440.0, 2.0, 20.0), velocity, pixels: 1000.0, fades: true },
            true,
            false,
        )
    };
    let full = |held: Held| held.full.keys().map(|own| own.x).collect::<Vec<_>>();
    assert_eq!(full(held(Vec3::X * 1.5)), [2, 3, 4]);
    assert_eq!(full(held(Vec3::X * 60.0)), [2, 3, 4, 5]);
    assert_eq!(full(held(Vec3::X * -60.0)), [1, 2, 3, 4]);
    // At about 6 texels a metre, each level serves twice as far as the last, from 330 m. Zones are 384 m apart.
    assert_eq!(
        held(Vec3::ZERO).skins.values().map(|own| own.level).collect::<Vec<_>>(),
        [0, 0, 1, 2, 2]
    );
}

#[test]
fn the_window_draws_what_there_is_and_is_woken_for_the_rest() {
    let folder = with_kit(row(6));
    let (project, (waker, woken)) = (folder.open("p"), std::sync::mpsc::channel());
    let bakes = Bakes::waking(folder.path("p/baked"), Arc::new(move || _ = waker.send(())));
    let now = || levels(&picture(project.snapshot().with_bakes(&bakes), vec3(60.0, 2.0, 20.0)), 6);
    assert_eq!(now(), "PPPPPP");
    while now() != "FFNDDD" {
        woken.recv_timeout(std::time::Duration::from_secs(120)).unwrap();
    }
}

#[test]
fn what_hibernates_is_drawn_in_full_to_its_distance_and_what_is_skipped_is_not() {
    let mut project = estate().open("p");
    let roof = |project: &Project, x: f32| {
        let batches = picture(project.snapshot(), vec3(x, 2.0, 0.0));
        [34.0, 44.0]
            .map(|x| batches.iter().any(|own| own.bounds.distance(vec3(x, 32.0, 34.0)) == 0.0))
    };
    assert_eq!(
        [60.0, 1500.0, 2500.0].map(|x| roof(&project, x)),
        [[true, true], [true, false], [false, false]]
    );
    project.set("impostor_settings/hibernate_distance", 3000);
    assert_eq!(roof(&project, 2500.0), [true, false]);
}

#[test]
fn a_probe_has_its_own_block_in_full_wherever_the_camera_is() {
    let folder = with_kit(row(6));
    folder.run(r#"set p probes/own {"position":[700,2,10]}"#);
    let project = folder.open("p");
    let snapshot = project.snapshot();
    let mut scene = snapshot.scene(Camera::looking(vec3(60.0, 2.0, 20.0), Vec3::ZERO));
    snapshot.reflect(snapshot.document, &mut scene);
    let own = scene.reflections.maps.iter().find(|map| &*map.name.1 == "own").unwrap();
    let mut seen = own.surroundings.batches.clone();
    snapshot.seen_from(own, &mut seen);
    assert_eq!([levels(&scene.batches, 6), levels(&seen, 6)], ["FFNDDD", "DDDNFF"]);
    let count = |field: &str| project.get(&format!("probes/own/{field}")).as_array().unwrap().len();
    assert_eq!([count("visible"), count("impostors")], [6, 4]);
}

#[test]
fn an_impostor_is_as_bright_as_its_source_by_day_and_glows_as_much_at_night() {
    let folder = with_kit(row(1));
    folder.run(r#"set p cameras/lens {"position":[55.8,8,400],"target":[55.8,8,50],"fov_deg":1.8,"f_stop":32,"focus_distance":350}"#);
    let mean = |place: &str| {
        folder.run(&format!("render p --out a.exr --size 96x96 --quality low {place}"));
        folder.exr("a.exr").1.iter().map(|own| Vec3::from_slice(own)).sum::<Vec3>()
    };
    for sky in ["noon", "night"] {
        folder.run(&format!("set p environment/sky {sky}"));
        // With tiles this large, the house is in full from there.
        let [far, full] = [128, 512].map(|size| {
            folder.run(&format!("set p project/tile_size {size}"));
            mean("--camera lens")
        });
        assert!(
            far != full && (far / full - 1.0).abs().max_element() < 0.12,
            "{sky}: {far} and {full}"
        );
    }
}

#[test]
fn a_distant_tower_shades_a_bake_through_its_impostor() {
    let tower = json!({ "building": "yes", "height": 300 });
    let folder = Folder::mapped(row(1).block(tower, (400.0, -90.0), (450.0, 110.0)));
    folder.run(r#"set p sky/noon {"kind":"uniform","radiance":[1,1,1]}"#);
    let east = || {
        folder.run("bake p --device cpu --preset noon --tiles E1S1 --force");
        folder.ask("sample p grid --preset noon --at 100.5,1.5,10.5")[0][0][2].as_f64().unwrap()
    };
    let shaded = east();
    let all = folder.ask("get p impostors");
    let id = all.as_object().unwrap().iter().find(|own| own.1["tile"] == "E4S1").unwrap().0;
    folder.run(&format!("set p impostors/{id}/treatment skip"));
    // The form factor of a wall of 200 by 300 m from 300 m is 0.13, and it sends back little.
    let gain = (east() - shaded) / std::f64::consts::PI;
    assert!((0.09..0.14).contains(&gain), "{gain}");
}
