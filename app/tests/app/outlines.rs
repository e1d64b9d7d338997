use egui::{Key, Modifiers, PointerButton};
use glam::{DVec2, dvec2, vec3};
use limelight_api::{World, import};
use limelight_derive::Keyed;
use limelight_document::Edit;
use limelight_geometry::{Bounds, Polygon};
use limelight_world::course::{Course, Surface};
use limelight_world::terrain::Aerial;
use serde_json::{Value, json};

use crate::harness::Window;
use crate::support::*;

fn course(project: &Project) -> &Course {
    project.snapshot().channel::<Keyed<Course>>().unwrap()
}

fn from_file(name: &str, text: &str) -> Project {
    let edits = import::generated_source(name, text.into());
    Project::of(REGISTRY.new_document(None).apply(&edits).unwrap())
}

fn problems(world: &World, words: &str) -> usize {
    world.problems.iter().filter(|problem| problem.message.contains(words)).count()
}

fn perform(project: &mut Project, name: &str, arguments: Value) -> Result<(), String> {
    let kind = REGISTRY.operations.iter().find(|kind| kind.name == name).unwrap();
    (kind.edits)(project.snapshot(), arguments).map(|edits| project.apply(&edits))
}

fn bunker(map: Map, x: f64) -> Map {
    map.block(json!({ "golf": "bunker" }), (x, 0.0), (x + 20.0, 20.0))
}

const DRAWING: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="200mm" height="200mm" viewBox="-100 -100 200 200">
<g id="Hole03"><rect id="a" fill="#36B74D" width="9" height="9"/><rect id="b" fill="#BEBEBB" width="9" height="9"/>
<rect id="c" fill="#9534EB" x="20" width="30" height="20"/><rect id="greenSideBunker" width="9" height="9"/>
<path id="path8" d="M0 0 50 50"/><rect id="d" fill="#123456" width="9" height="9"/></g>
<g id="Walls"><path id="pond2" d="M0 0 5 0 5 9"/></g><g id="Fairways"><path id="hole4" d="M0 0 10 0 10 10"/></g>
<path id="hole5" d="M0 0 90 0"/></svg>"##;

#[test]
fn colours_names_and_groups_give_surfaces_holes_and_walls() {
    let project = from_file("course.svg", DRAWING);
    for (id, surface, hole) in [
        ("a", json!("first_cut"), 3),
        ("b", json!("path"), 3),
        ("c", json!("walled_water"), 3),
        ("greenSideBunker", json!("bunker"), 3),
        ("path8", Value::Null, 3),
        ("hole4", json!("fairway"), 4),
        ("hole5", json!("hole_line"), 5),
    ] {
        let outline = project.get(&format!("outlines/{id}"));
        assert_eq!((&outline["surface"], &outline["hole"]), (&surface, &json!(hole)), "{id}");
    }
    assert_eq!(project.get("outlines/hole4/area"), 50.0);
    let walls = course(&project).walls.iter().map(|own| (&*own.id, own.line.length().round()));
    assert_eq!(walls.collect::<Vec<_>>(), [("c-wall", 100.0), ("pond2", 14.0)]);
    assert_eq!(course(&project).outline_at(dvec2(30.0, 15.0)).unwrap().surface, Surface::Water);
}

#[test]
fn a_maps_walls_are_tagged_and_its_street_names_mean_nothing() {
    let line = [(0.0, 30.0), (40.0, 30.0)];
    let map = bunker(Map::default(), 0.0)
        .line(json!({ "barrier": "retaining_wall" }), &line)
        .line(json!({ "golf": "wall" }), &line)
        .line(json!({ "name": "Sea wall" }), &line)
        .line(json!({ "name": "Wall Street", "highway": "service" }), &line);
    let project = Project::new(map);
    let ids: Vec<_> = course(&project).walls.iter().map(|wall| &*wall.id).collect();
    assert_eq!(ids, ["f2", "f3", "f4"]);
}

#[test]
fn unknown_shapes_are_listed_until_a_rule_takes_them() {
    let mut project = from_file("course.svg", DRAWING);
    assert_eq!(problems(&project.world, "2 shapes: `#123456` (1), `hole` (1)"), 1);
    project.set("surface_rules/blue", json!({ "match": "#123456", "surface": "tee" }));
    project.set("surface_rules/rest", json!({ "match": "*", "surface": "path", "fallback": true }));
    let surfaces = |project: &Project| {
        ["a", "d", "path8"].map(|id| project.get(&format!("outlines/{id}/surface")))
    };
    assert_eq!(surfaces(&project), ["first_cut", "tee", "path"]);
    assert_eq!(problems(&project.world, "No surface"), 0);
    project.set("surface_rules/third", json!({ "match": "hole 3", "surface": "green" }));
    assert_eq!(surfaces(&project), ["green", "tee", "path"]);
}

#[test]
fn a_change_follows_its_outline_through_new_ids_and_then_is_an_orphan() {
    let mut project = Project::new(bunker(bunker(Map::default(), 0.0), 100.0));
    project.set("outlines/f1/points", json!([[0, 0], [20, 0], [0, 20]]));
    project.set("outlines/f2/surface", "green");
    // A new first feature moves the ids along.
    project.apply(&bunker(bunker(bunker(Map::default(), 200.0), 1.0), 101.0).edits());
    assert_eq!((project.all("outlines").len(), problems(&project.world, "Orphan")), (3, 0));
    assert_eq!(project.get("outlines/f1/area"), 200.0);
    let green = project.get("outlines/f2");
    assert!(green["surface"] == "green" && green["centroid"] == json!([111.0, 10.0]), "{green}");

    project.apply(&[Edit::unset("sources/map.geojson")]);
    assert_eq!((course(&project).outlines.len(), problems(&project.world, "Orphan")), (1, 2));
    project.fix("Keep");
    project.fix("Discard");
    assert_eq!(problems(&project.world, "Orphan"), 0);
    assert_eq!(project.get("outlines/f1/surface"), "bunker");
}

#[test]
fn moving_a_point_makes_only_its_own_outline_again() {
    let mut project = Project::sample("golf");
    let before = course(&project).outlines.clone();
    let moved = before.iter().find(|own| own.surface == Surface::Bunker).unwrap();
    let mut points = moved.polygons[0].rings()[0].clone();
    points[0].x += 0.5;
    project.set(&format!("outlines/{}/points", moved.id), points);
    let pairs = before.iter().zip(&course(&project).outlines);
    assert!(pairs.filter(|(old, new)| old != new).map(|(_, new)| &new.id).eq([&moved.id]));
    assert_eq!(
        ["Reading the course", "Making outlines"].map(|stage| project.computed(stage)),
        [0, 1]
    );
}

#[test]
fn smoothing_cuts_corners_and_splitting_loses_no_ground() {
    let mut project = Project::new(bunker(Map::default(), 0.0));
    perform(&mut project, "smooth-outlines", json!({ "outlines": ["f1"], "passes": 1 })).unwrap();
    assert_eq!(project.get("outlines/f1/area"), 400.0 - 4.0 * 12.5);

    // The cut crosses one arm of a U, and its line would go on through the other.
    let u = json!([[0, 0], [30, 0], [30, 40], [20, 40], [20, 10], [10, 10], [10, 40], [0, 40]]);
    project.set("outlines/f1/points", u);
    let cut = |id: &str, to: f64| json!({ "outline": id, "from": [-5, 25], "to": [to, 25] });
    assert!(perform(&mut project, "split-outline", cut("f1", 5.0)).unwrap_err().contains("across"));
    perform(&mut project, "split-outline", cut("f1", 15.0)).unwrap();
    let areas =
        course(&project).outlines.iter().map(|own| own.polygons.iter().map(Polygon::area).sum());
    assert_eq!(areas.collect::<Vec<f64>>(), [750.0, 150.0]);
    assert_eq!(project.get("outlines/drawn-bunker/surface"), "bunker");

    project.set("outlines/w", json!({ "surface": "wall", "points": [[0, 0], [0, 30], [2, 30]] }));
    perform(&mut project, "split-outline", cut("w", 15.0)).unwrap();
    assert_eq!(
        ["w", "drawn-wall"].map(|id| project.get(&format!("outlines/{id}/length"))),
        [25.0, 7.0]
    );
}

#[test]
fn a_sources_unit_and_nudge_survive_importing_it_again() {
    let scene = |unit: &str, side: u32| {
        format!(
            "currentUnit -l {unit};\ncreateNode transform -n \"tee\";\ncreateNode nurbsCurve -n \"s\" -p \"tee\";
            setAttr \".cc\" -type \"nurbsCurve\" 1 3 1 no 3 4 0 1 2 3 4 0 0 0 {side} 0 0 0 0 {side} 0 0 0;"
        )
    };
    let folder = Folder::project();
    let import = |text: String, options: &str| {
        folder.write("tee.ma", text);
        folder.run(&format!("import p tee.ma {options}"));
        folder.ask("get p outlines/tee/centroid")
    };
    assert_eq!(import(scene("cm", 600), ""), json!([2.0, 2.0]));
    assert_eq!(import(scene("m", 6), ""), json!([2.0, 2.0]));
    assert_eq!(import(scene("cm", 9), "--units ft"), json!([0.914, 0.914]));
    for edit in ["units \"m\"", "scale 2", "turn_deg 90", "north 100"] {
        folder.run(&format!("set p sources/tee.ma/{edit}"));
    }
    assert_eq!(import(scene("cm", 6), ""), json!([4.0, -104.0]));
}

#[test]
fn an_aerial_image_lies_where_its_world_file_says() {
    let (folder, mut bytes) = (Folder::project(), Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, 4, 2);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&[90; 24]).unwrap();
    folder.write("photo.png", bytes);
    folder.fails("import p photo.png --crs EPSG:32610", 1, "needs a world file");
    folder.write("photo.pgw", "10\n0\n0\n-10\n600005\n4000015\n");
    folder.fails("import p photo.png", 1, "--crs");
    folder.run("import p photo.png --crs EPSG:32610");
    assert_eq!(folder.ask("get p project/geo")["origin"], json!([600_020.0, 4_000_010.0]));
    let mut project = folder.open("p");
    let aerial = project.snapshot().channel::<Aerial>().unwrap();
    assert_eq!(aerial.texture.size, [4, 2]);
    assert!(
        aerial.uv_from_world.transform_point2(dvec2(10.0, -10.0)).distance(dvec2(0.75, 0.0)) < 1e-9
    );
    project.set("aerial/hidden", true);
    assert!(project.snapshot().channel::<Aerial>().is_none());
}

#[test]
fn outlines_are_reshaped_drawn_split_deleted_and_mapped_in_the_window() {
    let map = Map::default().block(json!({ "golf": "fairway" }), (0.0, 0.0), (200.0, 200.0));
    let map = map.block(json!({ "name": "Waste 1" }), (150.0, 20.0), (180.0, 40.0));
    let mut window = Window::open(Folder::mapped(map), false);
    let at = |window: &Window, x, z| window.on_screen(vec3(x, 0.0, z));
    let click =
        |window: &mut Window, x, z| window.click_at(at(window, x, z), PointerButton::Primary);
    let area =
        |window: &Window, id: &str| window.get(&format!("outlines/{id}/area")).as_f64().unwrap();
    window.command("Edit outlines");
    click(&mut window, 50.0, 70.0);
    window.check_drag(at(&window, 0.0, 0.0), at(&window, 20.0, 20.0), "outlines/f1/area");
    assert!((area(&window, "f1") - 36_000.0).abs() < 200.0);

    window.command("Draw outline");
    for (x, z) in [(60.0, 60.0), (140.0, 60.0), (140.0, 140.0), (60.0, 140.0), (60.0, 60.0)] {
        click(&mut window, x, z);
    }
    assert!(window.shows("Surface") && !window.shows("Reset surface"));
    window.command("Split outline");
    click(&mut window, 120.0, 40.0);
    click(&mut window, 120.0, 160.0);
    assert!(
        (area(&window, "drawn-fairway") - 4800.0).abs()
            + (area(&window, "drawn-fairway-2") - 1600.0).abs()
            < 100.0
    );
    window.press(Modifiers::NONE, Key::Delete);
    assert!(window.editor().document().get("outlines/drawn-fairway").is_err());

    window.click("Outlines");
    window.click("Map waste");
    window.click("Bunker");
    assert_eq!(window.get("outlines/f2/surface"), "bunker");
}

fn real(name: &str, options: import::Options) -> Project {
    Project::importing(&REGISTRY.new_document(None), &[corpus(name)], &options)
}

fn count(project: &Project, surface: Value) -> usize {
    project.all("outlines").iter().filter(|own| own["surface"] == surface).count()
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn real_drawings_have_the_surfaces_that_their_text_has() {
    // Counted with regular expressions: by name and else by tag, and by fill.
    let kml = real("courses/pebble_beach.kml", Default::default());
    let svg = real("shapes/opcd_course.svg", Default::default());
    for (surface, in_kml, in_svg) in [
        (json!("bunker"), 116 + 14, 23),
        (json!("fairway"), 21 + 3, 28),
        (json!("green"), 19 + 8, 30),
        (json!("tee"), 69 + 4, 86),
        (json!("water"), 9, 0),
        (json!("rough"), 3, 1),
        (json!("path"), 0, 46),
        (Value::Null, 4, 3 + 75 + 13 + 299),
    ] {
        assert_eq!(
            [count(&kml, surface.clone()), count(&svg, surface.clone())],
            [in_kml, in_svg],
            "{surface}"
        );
    }
    // Two mappings of Pebble Beach agree on where the seventh green is.
    let both = Project::importing(
        &kml.document,
        &[corpus("courses/pebble_beach.geojson")],
        &Default::default(),
    );
    let greens = course(&both)
        .outlines
        .iter()
        .filter(|own| own.surface == Surface::Green && own.hole == Some(7));
    let centres: Vec<_> = greens.map(|own| Polygon::centroid(&own.polygons)).collect();
    assert!(
        centres.len() >= 2 && centres.iter().all(|own| own.distance(centres[0]) < 5.0),
        "{centres:?}"
    );
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn real_maya_curves_have_their_known_shapes() {
    let in_metres = || import::Options {
        units: Some(limelight_document::sections::Units::M),
        ..Default::default()
    };
    let points =
        |outline: &Value| serde_json::from_value::<Vec<DVec2>>(outline["points"].clone()).unwrap();
    // Maya's circle of radius 4 is within 0.2% of round.
    let ring = points(&real("shapes/periodic_Ball_rig.ma", in_metres()).get("outlines/ball_ctrl"));
    assert!(ring.len() > 30 && ring.iter().all(|point| (point.length() - 4.0).abs() < 0.01));
    // A cubic whose two handles reach 5 gets three quarters of the way.
    let curves = real("shapes/curves_nurbs_bezier.ma", in_metres());
    let bounds = Bounds::of(points(&curves.get("outlines/curve_01")));
    assert_eq!(
        (curves.all("outlines").len(), bounds),
        (6, [dvec2(-3.75, 0.0), dvec2(0.0, 5.0)].into())
    );
    // The file has one curve of each form: open, closed and periodic.
    let forms = real("shapes/maya_nurbs_curve_form_7700_binary.fbx", in_metres()).all("outlines");
    assert_eq!(
        (forms.len(), forms.iter().filter(|own| own["area"] != 0.0).count()),
        (3, 2),
        "{forms:?}"
    );
}
