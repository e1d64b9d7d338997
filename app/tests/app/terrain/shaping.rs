//! Ponds, walls and bunkers.

use limelight_document::Edit;

use super::*;

fn only(project: &Project, section: &str) -> String {
    format!("{section}/{}", project.snapshot().ids(section).next().unwrap())
}

fn height(project: &Project, x: f64, z: f64) -> f64 {
    project.snapshot().ground_m(dvec2(x, z))
}

#[test]
fn a_round_pond_follows_its_profile_and_an_island_is_shore() {
    let mut project =
        Project::new(with_pond(&[circle(DVec2::ZERO, 40.0), circle(DVec2::ZERO, 6.0)]));
    let pond = only(&project, "water");
    let curve = limelight_curve::Curve::parse(b"0 0\n1 0.2\n2 1").unwrap();
    project.apply(&[
        Edit::put("shelf", limelight_document::sections::CurveFile(curve)),
        Edit::set(&pond, json!({ "max_depth": 3, "shore_width": 10, "profile": "shelf" })),
    ]);
    for (from_shore_m, depth_m) in [(2.0, 0.24), (4.0, 0.48), (7.5, 1.8), (14.0, 3.0)] {
        for (radius_m, angle) in
            [(40.0 - from_shore_m, 0.3), (40.0 - from_shore_m, 4.0), (6.0 + from_shore_m, 2.0)]
        {
            let point = DVec2::from_angle(angle) * radius_m;
            assert!((height(&project, point.x, point.y) + depth_m).abs() < 0.01, "{point}");
        }
    }
    assert_eq!([height(&project, 0.0, 3.0), height(&project, 0.0, 42.0)], [0.0; 2]);
    project.set(&format!("{pond}/smoothing"), 3);
    // A tent blur of radius r lowers a kink by the change in slope times about r / 6.
    assert!(
        (height(&project, 35.0, 0.0) + 0.6 + 0.36 * 3.5 / 6.0).abs() < 0.03,
        "{}",
        height(&project, 35.0, 0.0)
    );
    project.set(&format!("{pond}/profile"), "gone");
    assert!(project.world.problems[0].message.contains("`gone`"));
}

/// A pond with a pier of land 2 m wide, and a wall on the pier's east side.
fn pier(wall: Option<[(f64, f64); 3]>) -> Project {
    let ring = [(-30, -30), (-1, -30), (-1, 10), (1, 10), (1, -30), (30, -30), (30, 30), (-30, 30)];
    let map = with_pond(&[ring.map(|(x, z)| dvec2(x.into(), z.into())).to_vec()]);
    let mut project = Project::new(
        wall.into_iter().fold(map, |map, wall| map.line(json!({ "golf": "wall" }), &wall)),
    );
    project.set(
        &only(&project, "water"),
        json!({ "max_depth": 2, "wall_depth": 4, "wall_reach": 10 }),
    );
    project
}

#[test]
fn a_wall_deepens_only_the_water_that_it_faces_whichever_way_it_runs() {
    let wall = [(1.0, -25.0), (0.9, -7.3), (1.0, 5.0)];
    let [bare, walled, reversed] = [None, Some(wall), Some([wall[2], wall[1], wall[0]])].map(pier);
    assert!(walled.snapshot().terrain() == reversed.snapshot().terrain());
    assert!(height(&walled, 1.5, -10.0) < -3.9 && height(&bare, 1.5, -10.0) > -0.3);
    for (x, z) in
        (-60..=60).flat_map(|x| (-60..=60).map(move |z| (f64::from(x) / 2.0, f64::from(z) / 2.0)))
    {
        let (with, without) = (height(&walled, x, z), height(&bare, x, z));
        assert!(
            if (0.9..=11.0).contains(&x) { with <= without } else { with == without },
            "{x} {z}"
        );
    }
}

#[test]
fn a_pond_on_a_slope_takes_a_low_level_and_a_bunker_is_dug_inside_its_lip() {
    let map = with_pond(&[circle(DVec2::ZERO, 20.0)]).block(
        json!({ "golf": "bunker" }),
        (70.0, -5.0),
        (80.0, 5.0),
    );
    let mut project = on_slope(map).open("p");
    // A tenth of the shore lies below the cosine of 18°.
    let level_m = 50.0 - 20.0 * 0.1_f64.hypot(0.05) * (0.1 * PI).cos();
    assert!(
        (project.get(&only(&project, "water"))["level"].as_f64().unwrap() - level_m).abs() < 0.03
    );
    assert!(
        (height(&project, 20.0, 0.0) - level_m).abs() < 0.05
            && (height(&project, 0.0, 0.0) - level_m + 2.0).abs() < 0.03
    );
    project.set(&format!("{}/depth", only(&project, "bunkers")), 1);
    for (x, dug_m) in [(69.5, 0.0), (70.0, 0.0), (71.0, 0.75), (75.0, 1.0)] {
        assert!((plane(dvec2(x, 0.0)) - height(&project, x, 0.0) - dug_m).abs() < 1e-3, "{x}");
    }
}

#[test]
fn a_shaped_pond_is_found_again_and_an_edit_reshapes_only_the_ground_near_it() {
    let mut project = Project::new(with_pond(&[circle(DVec2::ZERO, 10.0)]));
    let (pond, all) =
        (only(&project, "water"), project.snapshot().terrain().unwrap().patches.len());
    project.set(&format!("{pond}/max_depth"), 5);
    let shaped = project.computed("Shaping the terrain");
    assert!(shaped == 4 && all > 20, "{shaped} {all}");
    project.apply(&with_pond(&[circle(DVec2::X, 11.0)]).edits());
    assert_eq!((only(&project, "water"), height(&project, 1.0, 0.0)), (pond, -5.0));
    assert!(
        project.snapshot().terrain() == Project::of(project.document.clone()).snapshot().terrain()
    );
    let elsewhere =
        Map::default().block(json!({ "golf": "fairway" }), (60.0, -20.0), (100.0, 20.0));
    project.apply(
        &elsewhere.area(json!({ "golf": "water" }), &[circle(dvec2(0.0, 90.0), 11.0)]).edits(),
    );
    project.fix("Reattach");
    assert_eq!(height(&project, 0.0, 90.0), -5.0);
}

#[test]
fn a_pond_or_a_bunker_that_the_map_has_twice_is_dug_once() {
    let twice = |map: Map, tag: &str, x: f64| {
        let ring = [circle(dvec2(x, 0.0), 15.0)];
        map.area(json!({ "golf": tag }), &ring).area(json!({ "golf": tag }), &ring)
    };
    let mut project =
        Project::new(twice(twice(Map::default(), "water_hazard", 0.0), "bunker", 80.0));
    project.set(&format!("{}/max_depth", only(&project, "water")), 0.5);
    project.set("terrain/bunker_depth", 1);
    assert_eq!([height(&project, 0.0, 0.0), height(&project, 80.0, 0.0)], [-0.5, -1.0]);
}

#[test]
fn a_tee_that_is_drawn_on_a_pond_is_an_island() {
    let map = with_pond(&[circle(DVec2::ZERO, 40.0)]);
    let project = Project::new(map.area(json!({ "golf": "tee" }), &[circle(DVec2::ZERO, 6.0)]));
    assert_eq!([height(&project, 0.0, 3.0), height(&project, 0.0, 20.0)], [0.0, -2.0]);
}

#[test]
fn moving_a_point_of_a_shore_reshapes_only_that_end_of_the_pond() {
    let mut ring = circle(DVec2::ZERO, 90.0);
    let mut project = on_slope(with_pond(&[ring.clone()])).open("p");
    let path = only(&project, "water").replace("water", "outlines") + "/points";
    project.set(&format!("{}/smoothing", only(&project, "water")), 2);
    project.set(&path, &ring);
    ring[0].x += 0.4;
    project.set(&path, &ring);
    // The pond and its bank of 30 m reach 64 patches.
    let shaped = project.computed("Shaping the terrain");
    assert!((1..=16).contains(&shaped), "{shaped}");
    assert!(
        project.snapshot().terrain() == Project::of(project.document.clone()).snapshot().terrain()
    );
}
