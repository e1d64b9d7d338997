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
    let folder = Folder::new();
    let green = piece(Map::default(), "green", dvec2(50.0, -5.0), 90.0, [20.0, 10.0]);
    folder.write("course.geojson", fairway(green, 0.0, [200.0, 60.0]).bytes());
    folder.run("new p");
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
