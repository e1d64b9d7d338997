use glam::{DVec2, dvec2};
use limelight_geometry::{Rectangle, plan_direction, turn_deg};
use serde_json::{Value, json};

use crate::support::*;

fn piece(map: Map, surface: &str, center: DVec2, axis_deg: f64, [length, width]: [f64; 2]) -> Map {
    map.area(
        json!({ "golf": surface }),
        &[Rectangle { center, axis: plan_direction(axis_deg), length, width }.corners().to_vec()],
    )
}

fn fairway(map: Map, axis_deg: f64, size: [f64; 2]) -> Map {
    piece(map, "fairway", DVec2::ZERO, axis_deg, size)
}

#[track_caller]
fn assert_angle(found: &Value, expected: f64) {
    assert!(turn_deg(found.as_f64().unwrap(), expected).abs() < 0.1, "{found} is not {expected}");
}

#[test]
fn the_default_follows_the_long_side_and_the_line_of_play() {
    let westward =
        || Map::default().line(json!({ "golf": "hole", "ref": 7 }), &[(200.0, 0.0), (-200.0, 0.0)]);
    for (map, expected, hole) in [
        (fairway(Map::default(), 210.0, [200.0, 30.0]), 30.0, Value::Null),
        (fairway(westward(), 30.0, [200.0, 30.0]), 210.0, json!(7)),
        (fairway(westward(), 30.0, [35.0, 30.0]), 180.0, json!(7)),
    ] {
        let piece = &Project::new(map).all("mow")[0];
        assert_angle(&piece["default_deg"], expected);
        assert_eq!(piece["hole"], hole);
    }
}

#[test]
fn an_offset_survives_a_new_id_and_holds_when_the_default_jumps() {
    let mut project = Project::new(fairway(Map::default(), 10.0, [60.0, 40.0]));
    project.set("mow/f1/offset_deg", 25);
    // Another piece now comes first in the file, and so takes the id.
    let with_tee = || piece(Map::default(), "tee", dvec2(200.0, 0.0), 0.0, [9.0, 5.0]);
    for (axis_deg, angle_deg) in [(13.0, 38.0), (100.0, 35.0)] {
        project.apply(&fairway(with_tee(), axis_deg, [62.0, 40.0]).edits());
        let turned = project.get("mow/f1");
        assert!(
            turned["surface"] == "fairway"
                && turned["offset_deg"] == 25.0
                && project.all("mow").len() == 2,
            "{turned}"
        );
        assert_angle(&turned["angle_deg"], angle_deg);
    }
    project.apply(&piece(with_tee(), "fairway", dvec2(900.0, 0.0), 0.0, [60.0, 40.0]).edits());
    assert!(project.world.problems[0].message.contains("Orphan"));
    project.fix("Reattach");
    assert_angle(&project.get("mow/f2/angle_deg"), 25.0);
}

#[test]
fn the_image_holds_unblended_angles_with_greens_on_top_and_padding() {
    let folder = Folder::project();
    let green = piece(Map::default(), "green", dvec2(50.0, -5.0), 90.0, [20.0, 10.0]);
    folder.write("course.geojson", fairway(green, 0.0, [200.0, 60.0]).bytes());
    folder.run("import p course.geojson");
    folder.run("set p mow/f2/offset_deg -1");
    for (bits, full) in [(8, 255.0), (16, 65535.0_f64)] {
        folder.run(&format!("export p mow --out out --size 256 --bits {bits}"));
        let (description, (size, angles), (_, coverage)) = (
            folder.json("out/mow.json"),
            folder.image("out/mow.png"),
            folder.image("out/mow_coverage.png"),
        );
        let [min, max]: [DVec2; 2] = ["min", "max"]
            .map(|corner| serde_json::from_value(description["bounds"][corner].clone()).unwrap());
        let at = |x, z| {
            let cell = (dvec2(x, z) - min) / (max - min) * size as f64;
            let index = cell.y as usize * size + cell.x as usize;
            (angles[index], coverage[index])
        };
        let [fairway, green] = [359.0, 90.0].map(|angle| (angle / 360.0 * full).round() as u16);
        assert_eq!(
            [at(0.0, 0.0), at(50.0, -13.0), at(50.0, 13.0)],
            [(fairway, 255), (green, 255), (fairway, 255)]
        );
        assert_eq!([at(0.0, 33.0), at(0.0, 60.0)], [(fairway, 0), (0, 0)]);
        assert!(angles.iter().all(|angle| [0, fairway, green].contains(angle)));
    }
}

/// East for 200 m and then north, 40 m wide.
fn dogleg() -> Map {
    let ring = [(20, -20), (180, -20), (180, -200), (220, -200), (220, 20), (20, 20)];
    Map::default()
        .area(
            json!({ "golf": "fairway" }),
            &[ring.map(|(x, z)| dvec2(x.into(), z.into())).to_vec()],
        )
        .line(json!({ "golf": "hole", "ref": 1 }), &[(0.0, 0.0), (200.0, 0.0), (200.0, -220.0)])
}

/// A pixel of each place, from one of the export's images.
fn exported(folder: &Folder, name: &str, places: &[(f64, f64)]) -> Vec<u16> {
    folder.run("export p mow --out out --size 512");
    let (bounds, (size, pixels)) = (&folder.json("out/mow.json")["bounds"], folder.image(name));
    let [min, max]: [DVec2; 2] =
        ["min", "max"].map(|own| serde_json::from_value(bounds[own].clone()).unwrap());
    let cells = places.iter().map(|&place| (DVec2::from(place) - min) / (max - min) * size as f64);
    cells.map(|cell| pixels[cell.y as usize * size + cell.x as usize]).collect()
}

#[test]
fn a_dogleg_follows_its_hole_line_or_is_split_at_its_bend() {
    let folder = Folder::mapped(dogleg());
    let check = |places: &[(f64, f64)], expected: &[f64]| {
        for (pixel, expected) in exported(&folder, "out/mow.png", places).into_iter().zip(expected)
        {
            let found = f64::from(pixel) / 65535.0 * 360.0;
            assert!(turn_deg(found, *expected).abs() < 1.5, "{found} is not {expected}");
        }
    };
    folder.run("set p mow/f1/follows_hole true");
    check(&[(60.0, 10.0), (190.0, -10.0), (210.0, -170.0)], &[0.0, 45.0, 90.0]);
    folder.run("unset p mow/f1");

    folder.run(r#"do p split-mow {"piece":"f1"}"#);
    folder.run("set p mow/f1-part-2/offset_deg 10");
    check(&[(60.0, 10.0), (190.0, 5.0), (210.0, -5.0)], &[0.0, 0.0, 100.0]);
    folder.fails(r#"do p split-mow {"piece":"f9"}"#, 1, "no fairway `f9`");
    folder.run(r#"set p mow_cuts/stray {"ends":[[0,90],[9,90]]}"#);
    assert!(folder.open("p").world.problems.iter().any(|own| own.message.contains("stray")));
}

#[test]
fn each_pattern_lays_the_grass_its_own_way_in_the_export() {
    let folder = Folder::mapped(fairway(Map::default(), 0.0, [200.0, 60.0]));
    folder.run("set p mow_settings/stripe_width 10");
    let places = [(5.0, 5.0), (15.0, 5.0), (15.0, 15.0), (5.0, -5.0), (5.0, -15.0)];
    for (pattern, expected) in [
        ("stripes", [255, 255, 0, 0, 255]),
        ("cross_cut", [255, 128, 0, 128, 255]),
        ("half_and_half", [255, 255, 255, 0, 0]),
    ] {
        folder.run(&format!("set p mow/f1/pattern {pattern}"));
        assert_eq!(exported(&folder, "out/mow_stripes.png", &places), expected, "{pattern}");
    }
}
