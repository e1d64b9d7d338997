use glam::{DVec2, dvec2};
use serde_json::{Value, json};

use crate::support::*;

/// The probe of the cell from (0, 0) to (64, 64).
const FIRST: &str = "probes/E1S1-1.1of2";

#[track_caller]
fn check(map: Map, reason: &str, expected: (f64, f64)) -> Value {
    let probe = Project::new(map).get(FIRST);
    assert!(probe["reason"] == reason && place(&probe).distance(expected.into()) < 0.05, "{probe}");
    assert!(
        (vector(&probe["volume"]["center"]) + vector(&probe["offset"]))
            .distance(vector(&probe["position"]))
            < 1e-6
    );
    probe
}

fn crossroads() -> Map {
    let down = |x| [(x, 1.0), (x, 120.0)];
    Map::default()
        .road("primary", &[(1.0, 20.0), (120.0, 20.0)])
        .road("residential", &down(34.0))
        .road("tertiary", &down(5.0))
}

#[test]
fn the_best_place_in_the_cell_is_taken() {
    check(crossroads(), "major", (5.0, 20.0));
    let mut stricter = Project::new(crossroads());
    stricter.set("probe_rules/major_class", "secondary");
    assert_eq!(
        (place(&stricter.get(FIRST)), stricter.get(FIRST)["reason"].clone()),
        (dvec2(34.0, 20.0), json!("minor"))
    );
    check(Map::default().road("service", &[(24.0, 10.0), (100.0, 10.0)]), "road", (44.0, 10.0));
    check(Map::default().building((100.0, 100.0), (110.0, 110.0)), "center", (32.0, 32.0));
}

#[test]
fn a_probe_is_pushed_clear_of_all_the_buildings_together() {
    let house = || Map::default().building((20.0, 27.0), (34.0, 50.0));
    assert_eq!(check(house(), "center", (35.0, 32.0))["pushed"], true);
    // The nearest way out now leads into the neighbour, through a gap too narrow to stand in.
    check(house().building((35.5, 27.0), (60.0, 50.0)), "center", (32.0, 26.0));
    check(Map::default().building((32.4, 20.0), (50.0, 50.0)), "center", (31.4, 32.0));
    // The nearest open ground is in the next cell.
    check(Map::default().building((-2.0, -50.0), (90.0, 90.0)), "center", (32.0, 32.0));
    let canopy = Map::default().block(
        json!({ "building": "roof", "height": 8 }),
        (20.0, 20.0),
        (50.0, 50.0),
    );
    assert_eq!(check(canopy, "center", (32.0, 32.0))["pushed"], false);
}

#[test]
fn with_no_open_ground_a_probe_goes_above_the_roof_unless_there_is_a_courtyard() {
    let square = |center: f64, radius: f64| {
        limelight_geometry::Bounds::around(DVec2::splat(center), radius).corners().to_vec()
    };
    let tags = json!({ "building": "yes", "height": 50 });
    let probe =
        check(Map::default().area(tags.clone(), &[square(32.0, 40.0)]), "center", (32.0, 32.0));
    assert!(probe["position"][1] == 52.0 && vector(&probe["volume"]["size"]).y > 52.0);
    let probe = Project::new(Map::default().area(tags, &[square(32.0, 40.0), square(15.0, 5.0)]))
        .get(FIRST);
    assert_eq!(vector(&probe["position"]).round(), (19.0, 2.0, 19.0).into());
}

#[test]
fn a_locked_probe_ignores_the_rules_and_a_resized_one_follows_them() {
    let mut project = Project::new(crossroads());
    project.set(&format!("{FIRST}/locked"), true);
    project.set("probes/E1S1-2.2of2/size", [10, 10, 10]);
    project.set("probe_rules/height", 9);
    assert_eq!(project.get(&format!("{FIRST}/position")), json!([5.0, 2.0, 20.0]));
    let resized = project.get("probes/E1S1-2.2of2");
    assert_eq!((&resized["position"][1], &resized["size"][0]), (&json!(9.0), &json!(10.0)));

    project.set("probe_rules/subdivisions", 3);
    assert_eq!(
        (project.all("probes").len(), project.get(&format!("{FIRST}/position"))),
        (9, json!([5.0, 2.0, 20.0]))
    );
    project.set("probes/mine", json!({ "position": [-50, 3, -50] }));
    assert_eq!(
        (project.all("probes").len(), project.get("probes/mine/reason")),
        (10, json!("manual"))
    );
}
