use serde_json::{Value, json};

use crate::support::*;

const ACROSS: [(f64, f64); 2] = [(10.0, 50.0), (110.0, 50.0)];
const DOWN: [(f64, f64); 2] = [(50.0, 10.0), (50.0, 110.0)];

#[track_caller]
fn check(map: Map, ranks: &[&str]) {
    let found: Vec<Value> = Project::new(map)
        .all("intersections")
        .iter()
        .map(|junction| junction["rank"].clone())
        .collect();
    assert_eq!(found, ranks);
}

#[test]
fn intersections_are_found_and_ranked() {
    let primary = || Map::default().road("primary", &ACROSS);
    check(primary().road("tertiary", &DOWN), &["major"]);
    check(primary().road("residential", &DOWN), &["minor"]);
    check(primary().road("secondary", &[(50.0, 50.0), (50.0, 110.0)]), &["major"]);
    check(primary().road("footway", &DOWN), &[]);
    check(
        primary().line(
            json!({ "highway": "primary", "bridge": "yes" }),
            &[DOWN[0], (50.0, 50.0), DOWN[1]],
        ),
        &[],
    );
    check(primary().line(json!({ "highway": "primary", "tunnel": "yes" }), &DOWN), &[]);
    check(primary().road("secondary", &[ACROSS[1], (110.0, 110.0)]), &[]);
    // A road that changes class where a side street joins is still one road.
    check(
        primary()
            .road("secondary", &[ACROSS[1], (200.0, 50.0)])
            .road("residential", &[ACROSS[1], (110.0, 110.0)]),
        &["minor"],
    );
}

#[test]
fn the_four_nodes_of_two_dual_carriageways_are_one() {
    let half = |name: &str| json!({ "highway": "primary", "oneway": "yes", "name": name });
    let dual =
        || Map::default().line(half("A"), &ACROSS).line(half("A"), &[(110.0, 74.0), (10.0, 74.0)]);
    let project =
        Project::new(dual().line(half("B"), &DOWN).line(half("B"), &[(74.0, 110.0), (74.0, 10.0)]));
    assert_eq!(
        project.all("intersections").iter().map(place).collect::<Vec<_>>(),
        [(62.0, 62.0).into()]
    );
    check(dual().road("residential", &DOWN), &["minor"]);
}

#[test]
fn parts_replace_their_outline_and_roofs_leave_the_street_open() {
    let map = Map::default()
        .block(json!({ "building": "yes", "height": "100 m" }), (0.0, 0.0), (40.0, 40.0))
        .block(json!({ "building:part": "yes", "building:levels": 5 }), (0.0, 0.0), (20.0, 40.0))
        .block(json!({ "building:part": "yes" }), (20.0, 0.0), (40.0, 40.0))
        .block(json!({ "building": "roof", "height": 6 }), (60.0, 0.0), (70.0, 10.0))
        .block(json!({ "building": "yes", "location": "underground" }), (80.0, 0.0), (90.0, 10.0));
    let buildings: Vec<_> = Project::new(map)
        .all("buildings")
        .iter()
        .map(|b| json!([b["role"], b["base"], b["top"]]))
        .collect();
    assert_eq!(
        json!(buildings),
        json!([
            ["replaced", 0.0, 16.0],
            ["part", 0.0, 16.0],
            ["part", 0.0, 100.0],
            ["whole", 5.6, 6.0]
        ])
    );
}

#[test]
fn kerbs_come_from_the_lanes_and_the_building_line() {
    let width = |map: Map| Project::new(map).all("roads")[0]["width"].as_f64().unwrap();
    let four_lanes = || Map::default().line(json!({ "highway": "primary", "lanes": 4 }), &ACROSS);
    assert!(width(four_lanes()) > 4.0 * 3.0);
    assert!(width(four_lanes().building((0.0, 55.0), (120.0, 70.0))) < 8.0);
}

#[test]
fn every_sample_opens_with_no_problem_and_manhattan_has_726_tiles() {
    for sample in &REGISTRY.samples {
        let project = Project::sample(sample.name);
        assert!(
            project.world.problems.is_empty() && !project.world.bounds().is_empty(),
            "{}",
            sample.name
        );
        assert!(
            sample.picture.is_empty()
                || limelight_formats::image::decode_rgb_png(sample.picture).is_some()
        );
        if sample.name == "manhattan" {
            assert_eq!(
                ["tiles", "probes"].map(|section| project.snapshot().ids(section).count()),
                [726, 4 * 726]
            );
        }
    }
}

#[test]
fn a_knot_of_roads_is_refused_with_its_place() {
    let spoke = |map: Map, number: i32| {
        let (sin, cos) = (f64::from(number) * 0.003).sin_cos();
        let ends =
            [(300.0 - 40.0 * cos, -40.0 * sin - 70.0), (300.0 + 40.0 * cos, 40.0 * sin - 70.0)];
        map.line(json!({ "highway": "residential", "name": format!("{number}") }), &ends)
    };
    let project = Project::new((0..1001).fold(Map::default(), spoke));
    let message = &project.world.first_error().unwrap().message;
    assert!(message.contains("its roads meet too often around"), "{message}");
}
