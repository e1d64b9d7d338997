//! Surveys, from their files to the natural ground.

use glam::{DVec2, dvec2};
use limelight_api::import;
use limelight_derive::Keyed;
use limelight_world::terrain::{Natural, Terrain};
use serde_json::json;

use crate::support::*;

fn natural(project: &Project) -> Keyed<Terrain> {
    project.snapshot().channel::<Natural>().unwrap().0.clone()
}

/// An ESRI grid of 41 x 41 from its south-west sample, with heights from its own coordinates.
fn grid(corner: DVec2, cell: f64, height: impl Fn(DVec2) -> f64) -> String {
    let node = |index: i32| corner + cell * dvec2((index % 41).into(), (40 - index / 41).into());
    let heights: Vec<_> = (0..41 * 41).map(|index| height(node(index)).to_string()).collect();
    let DVec2 { x, y } = corner;
    format!(
        "ncols 41\nnrows 41\nxllcenter {x}\nyllcenter {y}\ncellsize {cell}\n{}",
        heights.join(" ")
    )
}

#[track_caller]
fn check(project: &Project, [x, z, expected]: [f64; 3]) {
    let found = natural(project).height(dvec2(x, z));
    assert!((found - expected).abs() < 2e-3, "{found} at {x}, {z}, not {expected}");
}

#[test]
fn tiles_join_on_their_own_grid_and_outlive_their_originals() {
    let (folder, corner) = (Folder::project(), dvec2(500_000.25, 4_000_000.25));
    // A chequerboard would be grey if it were resampled.
    let height = |own: DVec2| 10.0 + (own - corner).element_sum() % 2.0;
    folder.write("tiles/west.asc", grid(corner, 1.0, height));
    folder.write("tiles/east.asc", grid(corner + dvec2(40.0, 0.0), 1.0, height));
    assert!(folder.run("import p tiles --crs EPSG:32610").contains("1,681 of 1,681 samples"));
    assert_eq!(folder.ask("get p project/geo")["origin"], json!([500_040.25, 4_000_020.25]));
    std::fs::remove_file(folder.path("tiles/west.asc")).unwrap();
    folder.write("tiles/east.asc", grid(corner, 1.0, |_| 0.0));
    let problems = folder.run("check p");
    assert!(problems.contains("cannot be read") && problems.contains("has changed"), "{problems}");
    let project = folder.open("p");
    for sample in [[0.0, 0.0, 10.0], [-31.0, 4.0, 11.0], [30.0, -7.0, 11.0]] {
        check(&project, sample);
    }
}

#[test]
fn units_a_nudge_and_a_crs_can_be_changed_afterwards() {
    let folder = Folder::project();
    folder.write("a.asc", grid(DVec2::ZERO, 1.0, |own| 100.0 + own.x));
    assert!(folder.run("import p a.asc").contains("assumed: metres"));
    folder.run("set p surveys/a.asc/units \"ft\"");
    let mut project = folder.open("p");
    check(&project, [3.048, -3.0, 110.0 * 0.3048]);
    project.set("surveys/a.asc/height_units", "m");
    project.set("surveys/a.asc/nudge", [1.0, 5.0, 0.0]);
    check(&project, [4.048, -3.0, 115.0]);
    folder.fails("set p surveys/a.asc/crs \"EPSG:1\"", 1, "not a known CRS");
    folder.run("set p surveys/a.asc/crs \"EPSG:32610\"");
    check(&folder.open("p"), [0.0, 0.0, 120.0 * 0.3048]);
}

#[test]
fn a_finer_survey_in_another_crs_lines_up_and_wins() {
    let folder = Folder::project();
    // On the equator, zone 10's central meridian is at 123° W.
    let (middle, in_degrees) = (dvec2(500_000.0, 0.0), dvec2(-123.0, 0.0));
    folder.write("coarse.asc", grid(middle - 160.0, 8.0, |_| 5.0));
    folder.write("fine.asc", grid(in_degrees - 2e-4, 1e-5, |own| 9.0 + own.y * 1e4));
    folder.run("import p coarse.asc --crs EPSG:32610");
    folder.run("import p fine.asc --crs EPSG:4326");
    let project = folder.open("p");
    // A degree of latitude is 110,574 m there, and UTM's scale 0.9996.
    check(&project, [3.0, -1e-4 * 110_574.0 * 0.9996, 10.0]);
    check(&project, [100.0, 100.0, 5.0]);
}

#[test]
fn meshes_are_gathered_and_recentred_and_outlines_that_miss_them_are_reported() {
    let folder = Folder::project();
    let square = |west: f64, height: f64| {
        let east = west + 20.0;
        format!(
            "v {west} {height} 0\nv {west} {height} 20\nv {east} {height} 20\nv {east} {height} 0\nf 1 2 3 4\n"
        )
    };
    for (name, west, height) in [("hole1", 500.0, 2.0), ("hole2", 520.0, 4.0), ("pond", 510.0, 9.0)]
    {
        folder.write(&format!("holes/{name}.obj"), square(west, height));
    }
    assert!(folder.run("import p holes --as terrain").contains("pond.obj: kept apart"));
    let mut project = folder.open("p");
    check(&project, [-5.0, 0.0, 2.0]);
    check(&project, [5.0, 0.0, 4.0]);
    project.apply(
        &Map::default().block(json!({ "golf": "green" }), (505.0, 5.0), (515.0, 15.0)).edits(),
    );
    assert!(project.world.problems[0].message.contains("do not overlap"));
    project.fix("Undo recentring");
    check(&project, [510.0, 10.0, 2.0]);
    assert!(project.world.problems.is_empty());
}

#[test]
fn moving_an_outline_point_remakes_only_the_patches_near_it() {
    let folder = Folder::project();
    let point = |index: i32| {
        let (x, y) = (f64::from(index % 260), f64::from(index / 260));
        format!("{x} {y} {}\n", (x / 3.0).sin() * (y / 4.0).cos())
    };
    folder.write("a.xyz", (0..260 * 260).map(point).collect::<String>());
    folder.run("import p a.xyz");
    let map = |tip: f64| {
        let ring = vec![dvec2(90.0, -90.0), dvec2(tip, -95.0), dvec2(92.0, -103.0)];
        let far = Map::default().block(json!({ "golf": "bunker" }), (20.0, -30.0), (30.0, -20.0));
        far.area(json!({ "golf": "bunker" }), &[ring]).edits()
    };
    let mut project = folder.open("p");
    project.apply(&map(100.0));
    let before = natural(&project);
    project.apply(&map(104.0));
    assert_eq!((project.computed("Joining surveys"), before.patches.len()), (1, 25));
    assert!(natural(&project) != before);
    assert!(natural(&project) == natural(&Project::of(project.document.clone())));
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn corpus_elevation_imports_with_its_extents_and_heights() {
    // Ground points, size and heights, by laspy.
    let expected = [
        ("autzen_trim.laz", 26_107, [358.9, 171.3, 123.83, 132.30]),
        ("4_6_crop.las", 9003, [61.0, 61.0, 2157.35, 2162.21]),
        ("mvk-thin.las", 1693, [1518.5, 1522.3, 29.28, 43.43]),
        ("simple.copc.laz", 276, [3290.4, 4635.7, 124.12, 144.91]),
    ];
    let options = import::Options { kind: Some(import::Kind::Terrain), ..Default::default() };
    let mut compared = 0;
    for file in std::fs::read_dir(corpus("elevation")).unwrap().flatten() {
        let (name, document) = (file.file_name(), REGISTRY.new_document(None));
        let project = Project::importing(&document, &[file.path()], &options);
        assert!(project.world.problems.is_empty(), "{name:?}: {:?}", project.world.problems);
        let (survey, terrain) = (project.all("surveys").remove(0), natural(&project));
        assert!(terrain.patches.values().flat_map(|own| own.heights()).all(|own| own.is_finite()));
        let Some(&(_, count, numbers)) = expected.iter().find(|own| name == own.0) else {
            continue;
        };
        assert_eq!(survey["used"], count);
        let number = |name: &str, index: usize| survey[name][index].as_f64().unwrap();
        for index in 0..2 {
            assert!((number("size", index) - numbers[index]).abs() < 0.051, "{survey}");
            assert!((number("heights", index) - numbers[2 + index]).abs() < 0.0051, "{survey}");
            assert!(
                (terrain.bounds.size()[index] - numbers[index]).abs() <= terrain.cell_m,
                "{survey}"
            );
            // The terrain's samples lie between the extreme points.
            let off = f64::from(terrain.range_m[index]) - numbers[2 + index];
            assert!(
                off.abs() < 0.02 * (numbers[3] - numbers[2]),
                "{name:?}: {:?}",
                terrain.range_m
            );
        }
        compared += 1;
    }
    assert_eq!(compared, expected.len());
}
