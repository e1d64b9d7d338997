//! Probes' draw lists, and the probes that face a near wall.

use egui::{Key, Modifiers, PointerButton};
use glam::{Vec3, vec3};
use limelight_derive::Keyed;
use limelight_derive::overrides::Corrected;
use limelight_document::Edit;
use limelight_document::sections::SourceFile;
use limelight_probes::{Probe, sight};
use limelight_trace::Scenery;
use serde_json::{Value, json};

use crate::brute_sight::Agreement;
use crate::fixtures::obj;
use crate::harness::Window;
use crate::support::*;

/// The probe of the cell from (0, 0) to (64, 64). With no road, it stands at `EYE`.
const PROBE: &str = "probes/E1S1-1.1of2";
const EYE: Vec3 = vec3(32.0, 2.0, 32.0);

/// Its height, by which the tests know it, and two corners.
type Block = (u32, (f64, f64), (f64, f64));

fn town(blocks: &[Block]) -> Folder {
    Folder::mapped(blocks.iter().fold(Map::default(), |map, &(height, from, to)| {
        map.block(json!({ "building": "yes", "height": height }), from, to)
    }))
}

fn heights(project: &Project, ids: &Value) -> Vec<u32> {
    let height = |id: &Value| project.get(&format!("buildings/{}/top", id.as_str().unwrap()));
    let mut heights: Vec<u32> =
        ids.as_array().unwrap().iter().map(|id| height(id).as_f64().unwrap() as u32).collect();
    heights.sort_unstable();
    heights
}

fn visible(project: &Project) -> Vec<u32> {
    heights(project, &project.get(&format!("{PROBE}/visible")))
}

#[test]
fn a_probe_lists_what_shows_over_a_wall_and_exports_what_does_not() {
    // The wall's top is 10 m up and 10 m off, so what is d metres off shows from d + 2 m up.
    let folder = town(&[
        (12, (42.0, -30.0), (46.0, 94.0)),
        (31, (62.0, 20.0), (70.0, 30.0)),
        (33, (62.0, 34.0), (70.0, 44.0)),
        (200, (332.0, 0.0), (340.0, 20.0)),
        (310, (332.0, 22.0), (340.0, 30.0)),
        (4, (-2000.0, 30.0), (-1990.0, 36.0)),
    ]);
    folder.run("export p probes --out out --tiles E1S1");
    let (exported, mut project) =
        (&folder.json("out/probes/E1S1.json")["probes"][0], folder.open("p"));
    assert_eq!(path_of("probes", exported), PROBE);
    assert_eq!(heights(&project, &exported["visible"]), [4, 12, 33, 310]);
    assert_eq!(heights(&project, &exported["occluded"]), [31], "the other is too far to list");
    assert_eq!(folder.ask(&format!("get p {PROBE}/visible")), exported["visible"]);

    project.set(&format!("{PROBE}/position/1"), 30);
    assert_eq!(visible(&project), [4, 12, 31, 33, 200, 310]);
}

#[test]
fn a_model_hides_what_is_behind_it_but_for_its_arch() {
    let mut project =
        town(&[(5, (80.0, 30.0), (90.0, 34.0)), (6, (80.0, 50.0), (90.0, 54.0))]).open("p");
    let mut build = |gap_m: f32, tags: &[&str]| {
        let model = obj(&[
            (vec3(50.0, 0.0, 0.0), vec3(54.0, 8.0, 32.0 - gap_m / 2.0)),
            (vec3(50.0, 0.0, 32.0 + gap_m / 2.0), vec3(54.0, 8.0, 64.0)),
            (vec3(50.0, 8.0, 0.0), vec3(54.0, 15.0, 64.0)),
        ]);
        project.apply(&[
            Edit::put("gate.obj", SourceFile::new(model.into_bytes().into())),
            Edit::set("instances/gate", json!({ "asset": "gate.obj", "tags": tags })),
        ]);
        visible(&project)
    };
    assert_eq!(build(0.0, &["building"]), [15]);
    assert_eq!(build(3.0, &["building"]), [5, 15]);
    assert_eq!(build(3.0, &[]), [5], "what is not a building still hides them");
}

#[test]
fn a_capture_leaves_out_only_the_batches_of_hidden_buildings() {
    let project = town(&[
        (40, (42.0, 2.0), (46.0, 94.0)),
        (10, (300.0, 20.0), (310.0, 40.0)),
        (11, (-310.0, 20.0), (-300.0, 40.0)),
    ])
    .open("p");
    let unseen = &sight::of(project.snapshot(), EYE).unwrap().unseen_batches;
    let batches = project.snapshot().channel::<Keyed<Scenery>>().unwrap().batches();
    let left_out = batches.filter(|batch| unseen.contains(&batch.key()));
    let middles: Vec<Vec3> = left_out.map(|batch| batch.bounds.center().round()).collect();
    assert_eq!(middles, [vec3(305.0, 5.0, 30.0)]);
}

#[test]
fn draw_lists_agree_with_a_ray_through_every_pixel() {
    let folder = Folder::sample("city");
    let (project, mut agreement) = (folder.open("p"), Agreement::default());
    let probes: Vec<_> = project.snapshot().channel::<Corrected<Probe>>().unwrap().iter().collect();
    for (probe, raised_m) in
        probes.iter().step_by(probes.len() / 6).zip([0.0, 0.0, 0.0, 0.0, 15.0, 80.0])
    {
        agreement.add(project.snapshot(), probe.position.as_vec3() + Vec3::Y * raised_m, 128);
    }
    let Agreement { listed, met, missed, met_pixels, missed_pixels } = agreement;
    assert!(
        met > 100 && missed * 200 <= met && missed_pixels * 20_000 <= met_pixels,
        "{agreement:?}"
    );
    assert!(listed < met * 3 / 2, "{agreement:?}");
}

/// Its face is that far east of `EYE`.
fn wall(distance_m: f64) -> Folder {
    town(&[(20, (32.0 + distance_m, 2.0), (60.0, 62.0))])
}

#[test]
fn a_probe_is_flagged_by_how_much_of_its_view_a_near_wall_fills() {
    // The cap of a 6 m sphere that a plane d metres off cuts is (1 - d / 6) / 2 of it.
    let flag = wall(1.2).ask(&format!("get p {PROBE}/near_wall"));
    assert!(
        (flag["share"].as_f64().unwrap() - 0.4).abs() < 0.02 && flag["distance"] == 1.2,
        "{flag}"
    );
    assert!(flag["building"].is_string() && vector(&flag["better_position"]).x < 29.0, "{flag}");
    assert_eq!(wall(2.5).ask(&format!("get p {PROBE}/near_wall")), Value::Null);
    let post = town(&[(20, (33.2, 31.5), (34.2, 32.5))]);
    assert_eq!(post.run("check p"), "No problems.\n");
}

#[test]
fn a_script_moves_flagged_probes_but_not_locked_ones() {
    let folder = wall(1.2);
    let note = &folder.ask("check p --json")["problems"][0];
    assert_eq!((&note["severity"], &note["path"]), (&json!("note"), &json!(PROBE)));
    folder.fails(r#"do p move-probes-off-walls {"probes":["nope"]}"#, 1, "no probe `nope`");

    folder.run(&format!("set p {PROBE}/locked true"));
    assert!(!folder.run("check p").contains("E1S1-1.1of2"));
    assert_eq!(folder.run(r#"do p move-probes-off-walls {"probes":["E1S1-1.1of2"]}"#), "");
    folder.run(&format!("unset p {PROBE}"));

    let better = folder.ask(&format!("get p {PROBE}/near_wall/better_position"));
    assert!(folder.run("do p move-probes-off-walls").contains(PROBE));
    assert_eq!(folder.ask(&format!("get p {PROBE}/position")), better);
    assert_eq!(folder.run("check p"), "No problems.\n");
}

#[test]
fn a_probe_in_a_light_well_is_offered_a_place_outside_it() {
    let square = |radius| {
        limelight_geometry::Bounds::around(glam::DVec2::splat(32.0), radius).corners().to_vec()
    };
    let well = |outside_m| {
        let tags = json!({ "building": "yes", "height": 20 });
        let mut project =
            Folder::mapped(Map::default().area(tags, &[square(outside_m), square(1.5)])).open("p");
        project.set(&format!("{PROBE}/position/0"), 33.3);
        vector(&project.get(&format!("{PROBE}/near_wall/better_position")))
    };
    let beside = well(8.0);
    assert!(
        beside.y == 2.0 && (beside.x - 32.0).abs().max((beside.z - 32.0).abs()) > 10.0,
        "{beside}"
    );
    assert_eq!(well(40.0).y, 22.0);
}

#[test]
fn the_inspector_lists_a_probes_buildings_and_moves_it_in_one_step() {
    let mut window = Window::open(wall(1.2), false);
    window.press(Modifiers::NONE, Key::T);
    window.click_at(window.on_screen(EYE), PointerButton::Primary);
    let building = window.get(&format!("{PROBE}/visible/0"));
    window.scroll_to("Visible buildings");
    window.click("Visible buildings");
    assert!(window.shows("sees mostly one wall") && window.shows(building.as_str().unwrap()));

    window.scroll_to("Move to a better place");
    window.click("Move to a better place");
    assert!(place(&window.get(PROBE)).x < 29.0 && window.steps() == 1);
    assert!(!window.shows("sees mostly one wall"));
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(place(&window.get(PROBE)).x == 32.0 && window.shows("sees mostly one wall"));
}
