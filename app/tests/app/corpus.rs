//! Real files, from the folder that `LIMELIGHT_CORPUS` names.

use glam::DVec2;
use limelight_curve::Curve;
use limelight_derive::Keyed;
use limelight_geometry::{Bounds, Index};
use limelight_world::city::{City, Level, RoadClass};
use serde_json::Value;

use crate::support::*;

fn expected(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(corpus("expected").join(name)).unwrap()).unwrap()
}

fn imported(name: &str) -> Project {
    let project =
        Project::importing(&REGISTRY.new_document(None), &[corpus(name)], &Default::default());
    assert!(project.world.problems.is_empty(), "{name}");
    project
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn real_cities_are_lit_and_nothing_stands_in_a_building() {
    // The counts of mapped lamps are pyosmium's.
    for (name, mapped) in [
        ("nyc_west_village.osm.pbf", 0),
        ("nyc_financial_district.osm.pbf", 1490),
        ("helsinki.osm.pbf", 586),
        ("porto.osm.pbf", 94),
        ("berlin_neukoelln.osm", 52),
    ] {
        let project = imported(&format!("cities/{name}"));
        let (city, lamps) =
            (project.snapshot().channel::<Keyed<City>>().unwrap(), project.all("lamps"));
        assert_eq!(
            lamps.iter().filter(|lamp| lamp["source"] == "import").count(),
            mapped,
            "{name}"
        );
        let buildings = Index::new(
            city.whole.buildings.iter().map(|building| (building.footprint.bounds(), building)),
        );
        for item in
            lamps.iter().filter(|lamp| lamp["source"] == "rule").chain(&project.all("probes"))
        {
            let (at, low) = (place(item), vector(&item["position"]).y);
            let high = low + item["height"].as_f64().unwrap_or(0.0);
            let mut around = buildings
                .touching([at, at].into())
                .filter(|building| building.footprint.contains(at));
            assert!(
                !around.any(|building| building.base_m <= high && building.top_m > low),
                "{name}: {item}"
            );
        }

        let lit =
            Index::new(lamps.iter().map(|lamp| (Bounds::around(place(lamp), 35.0), place(lamp))));
        let streets = city.whole.roads.iter().filter(|road| {
            (RoadClass::Primary..=RoadClass::Residential).contains(&road.class)
                && road.level != Level::Tunnel
        });
        let points = streets.flat_map(|road| {
            (0..road.line.length() as u32 / 2).map(|step| road.line.at(f64::from(2 * step + 1)).0)
        });
        let built_up = |&at: &DVec2| {
            buildings
                .touching(Bounds::around(at, 40.0))
                .any(|building| building.footprint.is_within(at, 40.0))
        };
        let points: Vec<DVec2> = points.filter(built_up).collect();
        let near_lamp = points
            .iter()
            .filter(|&&at| lit.touching([at, at].into()).any(|lamp| lamp.distance(at) <= 35.0))
            .count();
        assert!(
            points.len() > 500 && near_lamp * 100 >= points.len() * 95,
            "{name}: {near_lamp} of {}",
            points.len()
        );
    }
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn real_courses_give_a_piece_for_each_fairway_green_and_tee() {
    for (name, pieces) in [
        ("cihelny.geojson", 90),
        ("hollow_brook.geojson", 121),
        ("muirfield_local.geojson", 146),
        ("pebble_beach.geojson", 96),
        ("rosa.geojson", 97),
        ("rosa_relations.osm", 97),
    ] {
        assert_eq!(imported(&format!("courses/{name}")).all("mow").len(), pieces, "{name}");
    }
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn mow_axes_match_shapely() {
    let (project, axes) = (imported("courses/rosa.geojson"), expected("rosa_mow_axes.json"));
    assert!(axes.as_array().unwrap().len() > 40);
    for axis in axes.as_array().unwrap() {
        let piece = project.get(&format!("mow/{}", axis["id"].as_str().unwrap().replace('/', "-")));
        let error = (piece["default_deg"].as_f64().unwrap() - axis["axis_deg"].as_f64().unwrap()
            + 90.0)
            .rem_euclid(180.0)
            - 90.0;
        assert!(error.abs() < 0.25 && piece["surface"] == axis["surface"], "{piece} is not {axis}");
    }
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn the_bspline_matches_scipy() {
    let spline = expected("bspline.json");
    let pairs =
        |name: &str| serde_json::from_value::<Vec<(f64, f64)>>(spline[name].clone()).unwrap();
    let lines: Vec<_> =
        pairs("points").iter().map(|(time, value)| format!("{time} {value}")).collect();
    let curve =
        Curve::parse(format!("interpolation bspline\n{}", lines.join("\n")).as_bytes()).unwrap();
    assert!(
        pairs("values").len() == 8
            && pairs("values")
                .iter()
                .all(|&(time, value)| (curve.sample(time)[0] - value).abs() < 1e-6)
    );
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn a_street_of_kit_prefabs_gets_lamps_and_probes_outside_its_buildings() {
    let folder = Folder::project();
    assert!(
        folder
            .command("import p --as prefab")
            .arg(corpus("models/kaykit"))
            .output()
            .unwrap()
            .status
            .success()
    );
    let mut project = folder.open("p");
    project.set("roads/high-street", serde_json::json!({ "points": [[4, 32], [124, 32]] }));
    project.set("lamp_rules/street/prefab", "prefabs/streetlight.json");
    let mut walls = Vec::new();
    for (index, letter) in "ABCDEFGH".chars().enumerate() {
        let (path, asset) =
            (format!("instances/{letter}"), format!("prefabs/building_{letter}_withoutBase.json"));
        let position = [32.0 + 21.0 * (index / 2) as f64, 0.0, [20.5, 43.5][index % 2]];
        project.set(&path, serde_json::json!({ "asset": asset, "position": position, "scale": [9, 9, 9], "tags": ["building"] }));
        // Every one of these has walls at least this far from its middle.
        walls.push(Bounds::around(DVec2::new(position[0], position[2]), 5.0));
    }
    let (lamps, probes) = (project.all("lamps"), project.all("probes"));
    assert!(lamps.len() >= 4 && probes.len() == 4 && project.world.problems.is_empty());
    assert!(
        project.all("buildings").len() >= 8
            && lamps
                .iter()
                .chain(&probes)
                .all(|item| walls.iter().all(|wall| !wall.contains(place(item))))
    );
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn the_fill_lights_the_west_village_with_its_spacing_tripled() {
    let mut project = imported("cities/nyc_west_village.osm.pbf");
    let usual = project.all("lamps").len();
    for (id, rule) in project.get("lamp_rules").as_object().unwrap() {
        project.set(&format!("lamp_rules/{id}/spacing"), rule["spacing"].as_f64().unwrap() * 3.0);
    }
    let project = project.drawn();
    let report = project.lighting_report();
    let [before, after] =
        ["underlit_m2_before", "underlit_m2_after"].map(|name| report[name].as_f64().unwrap());
    assert!(before > 50_000.0 && after < 0.05 * before, "{before} {after}");
    assert!(project.all("lamps").len() < usual);
}
