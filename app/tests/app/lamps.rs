use glam::{DVec2, DVec3, dvec2};
use limelight_document::Edit;
use serde_json::{Value, json};

use crate::support::*;

/// 600 m long, over five tiles, and in two ways that point at each other.
fn street() -> Map {
    Map::default()
        .road("residential", &[(-290.0, 50.0), (7.0, 50.0)])
        .road("residential", &[(310.0, 50.0), (7.0, 50.0)])
}

/// From west to east.
fn lamps(project: &Project) -> Vec<Value> {
    let mut lamps = project.all("lamps");
    lamps.sort_by(|a, b| place(a).x.total_cmp(&place(b).x).then(place(a).y.total_cmp(&place(b).y)));
    lamps
}

fn places(project: &Project) -> Vec<DVec2> {
    lamps(project).iter().map(place).collect()
}

#[test]
fn each_arrangement_keeps_its_spacing_across_tiles_and_ways() {
    let mut project = Project::new(street());
    for (arrangement, sides) in [
        ("one_side", [&[55.0][..], &[55.0]]),
        ("staggered", [&[55.0], &[45.0]]),
        ("opposite", [&[45.0, 55.0], &[45.0, 55.0]]),
    ] {
        // One slot falls exactly on the border at x = 0.
        project.set(
            "lamp_rules/street",
            json!({ "spacing": 20, "setback": 1, "arrangement": arrangement }),
        );
        let expected = (0..30).flat_map(|slot| {
            sides[slot % 2].iter().map(move |&z| dvec2(-280.0 + 20.0 * slot as f64, z))
        });
        assert_eq!(places(&project), expected.collect::<Vec<_>>(), "{arrangement}");
    }
    for lamp in lamps(&project) {
        assert_eq!(vector(&lamp["facing"]), DVec3::Z * (50.0 - place(&lamp).y).signum());
        assert_eq!((vector(&lamp["up"]), vector(&lamp["position"]).y), (DVec3::Y, 0.15));
    }
}

#[test]
fn lamps_keep_out_of_roads_water_tunnels_and_intersections() {
    let map = street()
        .road("primary", &[(22.0, -100.0), (22.0, 200.0)])
        .block(json!({ "natural": "water" }), (100.0, 0.0), (200.0, 100.0))
        .line(
            json!({ "highway": "residential", "tunnel": "yes" }),
            &[(-200.0, 150.0), (-20.0, 150.0)],
        );
    let mut project = Project::new(map);
    project.set("lamp_rules/street/clearance", 14);
    assert!(places(&project).len() > 30);
    for lamp in lamps(&project) {
        let at = place(&lamp);
        let (off_street, off_avenue) = ((at.y - 50.0).abs(), (at.x - 22.0).abs());
        assert!(
            (4.0..5.0).contains(&off_street.min(off_avenue)) && !(100.0..200.0).contains(&at.x),
            "{lamp}"
        );
        assert!(lamp["rule"] != "street" || at.distance(dvec2(22.0, 50.0)) >= 14.0, "{lamp}");
    }
}

#[test]
fn with_no_room_for_a_pole_the_lamp_is_on_the_wall() {
    let project = Project::new(
        street().building((-300.0, 54.6), (320.0, 80.0)).building((-300.0, 20.0), (320.0, 45.4)),
    );
    assert_eq!(lamps(&project).len(), 24);
    assert!(
        lamps(&project)
            .iter()
            .all(|lamp| lamp["mount"] == "wall"
                && (4.3..4.6).contains(&(place(lamp).y - 50.0).abs()))
    );
}

#[test]
fn no_two_lamps_are_nearer_than_the_minimum_distance() {
    let mut project = Project::sample("city");
    project.apply(
        &["avenue", "street", "lane", "path"]
            .map(|rule| Edit::set(format!("lamp_rules/{rule}/min_distance"), 30)),
    );
    let places = places(&project);
    assert!(places.len() > 200);
    assert!(
        places
            .iter()
            .enumerate()
            .all(|(index, a)| places[..index].iter().all(|b| a.distance(*b) >= 30.0))
    );
}

#[test]
fn kept_mapped_lamps_count_for_the_minimum_distance() {
    let mut project =
        Project::new(street().point(json!({ "highway": "street_lamp" }), (-276.0, 55.0)));
    let sources = |project: &Project| (lamps(project).len(), lamps(project)[0]["source"].clone());
    assert_eq!(sources(&project), (24, json!("import")));
    project.set("lamp_settings/keep_mapped", false);
    assert_eq!(sources(&project), (24, json!("rule")));
}

#[test]
fn an_earlier_rule_takes_its_tiles() {
    let mut project = Project::new(street());
    project.set("lamp_rules/dense", json!({ "tiles": ["e2s1"], "spacing": 8, "min_distance": 0 }));
    let inside: Vec<_> = lamps(&project)
        .into_iter()
        .filter(|lamp| (128.0..256.0).contains(&place(lamp).x))
        .collect();
    assert!(inside.len() == 16 && inside.iter().all(|lamp| lamp["rule"] == "dense"));
    assert_eq!(lamps(&project).iter().filter(|lamp| lamp["rule"] == "dense").count(), 16);
}

#[test]
fn footpaths_and_plaza_edges_are_lined() {
    let map = Map::default().block(
        json!({ "highway": "pedestrian", "area": "yes" }),
        (10.0, 10.0),
        (50.0, 50.0),
    );
    let project =
        Project::new(map.line(json!({ "highway": "footway" }), &[(100.0, 90.0), (200.0, 90.0)]));
    let (plaza, path): (Vec<_>, Vec<_>) = places(&project).into_iter().partition(|at| at.x < 60.0);
    assert!(
        plaza.len() == 8
            && plaza.iter().all(|at| (18.5..20.0).contains(&(at - 30.0).abs().max_element()))
    );
    assert_eq!(path.len(), 4);
}

#[test]
fn hand_edits_outlast_the_rule() {
    let mut project = Project::new(street());
    let (moved, removed) = (lamps(&project)[15].clone(), lamps(&project)[4].clone());
    project.set(&format!("{}/position", path_of("lamps", &moved)), [500.0, 0.0, 500.0]);
    project.set(&format!("{}/removed", path_of("lamps", &removed)), true);
    assert_eq!(lamps(&project).len(), 23);

    // Every slot shifts, and other lamps come to have the ids that the overrides hold.
    project.set("lamp_rules/street/spacing", 10);
    assert_eq!((lamps(&project).len(), project.world.problems.len()), (59, 0));
    assert_eq!(place(&project.get(&path_of("lamps", &moved))), dvec2(500.0, 500.0));
    assert!(
        places(&project)
            .iter()
            .all(|at| at.distance(place(&removed)) > 9.0 && at.distance(place(&moved)) > 9.0)
    );

    project.apply(&[
        Edit::unset(format!("{}/position", path_of("lamps", &moved))),
        Edit::unset(path_of("lamps", &removed)),
    ]);
    assert_eq!((lamps(&project).len(), project.document.get("lamps").unwrap()), (60, json!({})));
}

#[test]
fn an_orphan_stays_as_it_was_and_can_be_reattached_kept_or_discarded() {
    for (fix, count, source) in [
        ("Reattach", 1, json!("rule")),
        ("Keep as manual", 2, json!("manual")),
        ("Discard", 1, Value::Null),
    ] {
        let mut project = Project::new(street());
        let path = path_of("lamps", &lamps(&project)[1]);
        project.set(&format!("{path}/position"), [1.0, 0.0, 2.0]);
        project.apply(&[
            Edit::unset("lamp_rules/street"),
            Edit::set("lamp_rules/sparse", json!({ "spacing": 900, "lumens": 1 })),
        ]);
        let orphan = project.get(&path);
        assert_eq!(
            (project.world.problems.len(), place(&orphan), &orphan["lumens"]),
            (1, dvec2(1.0, 2.0), &json!(7000.0))
        );
        project.fix(fix);
        assert_eq!((project.world.problems.len(), lamps(&project).len()), (0, count), "{fix}");
        let there = lamps(&project).into_iter().find(|lamp| place(lamp) == dvec2(1.0, 2.0));
        assert_eq!(there.unwrap_or_default()["source"], source, "{fix}");
    }
}

#[test]
fn a_lamp_put_in_a_building_by_hand_stays_there_with_a_note() {
    let mut project = Project::new(street().building((0.0, 70.0), (20.0, 90.0)));
    project.set("lamps/mine", json!({ "position": [10, 0, 80] }));
    assert!(
        project.world.problems[0].message.contains("inside a building")
            && places(&project).contains(&dvec2(10.0, 80.0))
    );
}
