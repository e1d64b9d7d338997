use egui::{Key, Modifiers, PointerButton};
use glam::{Vec3, dvec2, vec3};
use limelight_document::Edit;
use limelight_world::Camera;
use serde_json::{Value, json};

use crate::fixtures::png;
use crate::harness::Window;
use crate::support::*;

/// A rough of 100 x 40 m, which a fairway 20 m wide crosses, and a pond beside it.
fn course() -> Project {
    let map = Map::default()
        .block(json!({ "golf": "rough" }), (0.0, 0.0), (100.0, 40.0))
        .block(json!({ "golf": "fairway" }), (40.0, -20.0), (60.0, 60.0))
        .block(json!({ "golf": "water_hazard" }), (0.0, 70.0), (20.0, 90.0));
    let mut project = Project::new(map);
    project.set(
        "rocks/stone",
        json!({ "size": 1, "variations": 2, "map_size": 64, "source_level": 4, "hidden": true }),
    );
    project.set(
        "rock_scatters/field",
        json!({ "outline": "rough", "coverage": 1, "smallest": 1, "largest": 1, "clearance": 3.5 }),
    );
    project
}

#[test]
fn a_seed_is_a_whole_rock_with_seven_levels_and_three_maps() {
    let folder = Folder::project();
    folder.run(r#"set p rocks/r {"seed":7}"#);
    folder.run("export p rocks --out o");
    let model = folder.model("o/rocks/r.glb");
    for (level, node) in model.nodes.iter().enumerate() {
        let part = &model.parts[node.parts[0]];
        assert_eq!(
            (node.name.clone(), part.mesh.indices.len() / 3),
            (format!("LOD{level}"), 192 << (2 * (6 - level)))
        );
        assert!((part.bounds.size().x - 2.0).abs() < 0.25);
        assert_eq!(
            model.materials[part.material].1.maps[limelight_world::Slot::Normal as usize].is_some(),
            level >= 2
        );
    }
    assert_eq!(model.nodes.len(), 7);
    let maps = ["diffuse", "normal", "ao"].map(|own| folder.image(&format!("o/rocks/r_{own}.png")));
    assert_eq!(
        maps.each_ref().map(|own| (own.0, own.1.len() >> 20)),
        [(1024, 3), (1024, 3), (1024, 1)]
    );
}

#[test]
fn scattered_rocks_reach_no_farther_into_each_other_than_is_allowed() {
    let mut project = course();
    project.set("rock_scatters/field/largest", 5);
    let mut deepest = |overlap: f64| {
        project.set("rock_scatters/field/overlap", overlap);
        let all = project.all("placed_rocks");
        let pairs = (0..all.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
        let depth = |pair: [usize; 2]| {
            let radii: f64 = pair.iter().map(|&own| vector(&all[own]["scale"]).x / 2.0).sum();
            1.0 - place(&all[pair[0]]).distance(place(&all[pair[1]])) / radii
        };
        pairs.map(depth).fold(f64::MIN, f64::max)
    };
    let [none, some, any] = [0.0, 0.3, 1.0].map(&mut deepest);
    assert!(none < 0.001 && (0.1..0.301).contains(&some) && any > 0.4, "{none} {some} {any}");
}

#[test]
fn a_batch_of_seeds_follows_the_settings_and_leaves_nothing_stale() {
    let folder = Folder::project();
    folder.write("red.png", png([200, 0, 0]));
    folder.run(r#"set p rocks/r {"seed":7,"map_size":64,"variations":2,"source_level":3}"#);
    folder.run("export p rocks --out o");
    let normal = folder.image("o/rocks/r_normal.png").1;
    assert_ne!(normal, folder.image("o/rocks/r/8_normal.png").1);
    assert_eq!(folder.image("o/rocks/r/sheet.png").0, 512);

    folder.run("set p rocks/r/image sources/red.png");
    folder.fails(
        "export p rocks --out o",
        1,
        "rocks/r → sources/red.png: the project has no such texture",
    );
    for change in [
        "import p red.png",
        "set p rocks/r/variations 1",
        "set p rocks/r/normal_y y-",
        "export p rocks --out o",
    ] {
        folder.run(change);
    }
    let flipped: Vec<u16> =
        normal.chunks(3).flat_map(|own| [own[0], 255 - own[1], own[2]]).collect();
    assert_eq!(folder.image("o/rocks/r_normal.png").1, flipped);
    assert!(
        folder.image("o/rocks/r_diffuse.png").1.chunks(3).all(|own| own[0] > 100 && own[1] == 0)
    );
    assert!(folder.contents("o/rocks/r").is_empty());
}

#[test]
fn a_scatter_fills_its_outline_and_keeps_off_the_fairway() {
    let mut project = course();
    let rocks = project.all("placed_rocks");
    // Of 25 x 10 cells, the fairway with the clearance and the rocks' radius takes 7 columns.
    assert_eq!(rocks.len(), 18 * 10);
    for point in rocks.iter().map(place) {
        assert!(
            point.clamp(dvec2(0.0, 0.0), dvec2(100.0, 40.0)) == point
                && (point.x - 50.0).abs() >= 14.0
        );
    }
    assert!([0, 1].iter().all(|variation| rocks.iter().any(|own| own["variation"] == *variation)));

    project.set(
        "rock_scatters/field",
        json!({ "outline": "water", "mode": "along", "coverage": 1, "spread": 0.5 }),
    );
    let shore = project.all("placed_rocks");
    assert_eq!(shore.len(), 20);
    assert!(shore.iter().all(|own| ((place(own) - dvec2(10.0, 80.0)).abs().max_element() - 10.0).abs() <= 0.501));
}

#[test]
fn hand_edits_outlast_the_scatter() {
    let mut project = course();
    let rocks = project.all("placed_rocks");
    let [moved, removed] = [0, 1].map(|own| path_of("placed_rocks", &rocks[own]));
    project.set(&format!("{moved}/position"), [50, 0, 20]);
    project.set(&format!("{removed}/removed"), true);
    project.set("rock_scatters/field/largest", 1.2);
    assert_eq!(
        (project.get(&format!("{moved}/position")), project.get(&format!("{removed}/removed"))),
        (json!([50.0, 0.0, 20.0]), json!(true))
    );
    assert!(project.world.problems.is_empty());

    project.apply(&[Edit::unset("rock_scatters/field")]);
    let left = project.all("placed_rocks");
    assert_eq!((left.len(), &left[0]["rotation_deg"]), (1, &rocks[0]["rotation_deg"]));
    assert!(
        project.world.problems.iter().filter(|own| own.message.starts_with("Orphan")).count() == 2
    );
}

#[test]
fn a_scatter_that_cannot_work_says_why() {
    for (field, value, words) in [
        ("spacing", json!(0.1), "at most 20,000 rocks"),
        ("outline", json!("moor"), "no outline, wall or surface `moor`"),
        ("rock", json!("flint"), "there is no `rocks/flint`"),
    ] {
        let mut project = course();
        project.set(&format!("rock_scatters/field/{field}"), value);
        assert!(
            project.world.problems[0].message.contains(words)
                && project.all("placed_rocks").is_empty()
        );
    }
}

#[test]
fn copies_are_finer_near_the_camera_and_a_slider_shows_before_its_bake() {
    let mut project = course().drawn();
    let levels = |project: &Project, eye: Vec3| {
        let mut scene = project.snapshot().scene(Camera::looking(eye, vec3(20.0, 0.0, 20.0)));
        project.snapshot().finish(&mut scene);
        let own = scene
            .batches
            .iter()
            .filter(|own| own.material.as_ref().is_some_and(|own| own.roughness == 0.9));
        own.flat_map(|own| vec![own.mesh.indices.len() / 3; own.instances.len()])
            .collect::<Vec<_>>()
    };
    let (near, far) =
        (levels(&project, vec3(-12.0, 1.0, 10.0)), levels(&project, Vec3::splat(400.0)));
    assert_eq!(far, [192; 180]);
    assert!(near.len() == 180 && near.contains(&3072) && near.contains(&192), "{near:?}");

    project.document = project.document.apply([&Edit::set("rocks/shown", json!({}))]).unwrap();
    project.world = project.hurried(&mut Default::default());
    assert!(!project.world.is_complete() && levels(&project, Vec3::splat(400.0)).contains(&49_152));
}

#[test]
fn rocks_are_made_picked_placed_and_scattered_in_the_window() {
    let folder = Folder::project();
    folder.run(r#"set p rocks/rock {"map_size":64,"source_level":3}"#);
    let mut window = Window::open(folder, false);
    window.click("Rocks");
    window.click("Presets");
    window.click("Sandstone");
    window.scroll_to("Use seed 5");
    window.click("Use seed 5");
    assert_eq!(
        (window.get("rocks/rock/stone"), window.get("rocks/rock/seed"), window.steps()),
        (json!("sandstone"), json!(5), 2)
    );

    window.click("Place rocks");
    window.click_at(window.on_screen(vec3(-1.2, 0.0, 0.8)), PointerButton::Primary);
    window.press(Modifiers::NONE, Key::Escape);
    let placed = |window: &Window| -> Vec<Value> {
        window.get("placed_rocks").as_object().unwrap().values().cloned().collect()
    };
    assert!(place(&placed(&window)[0]).distance(dvec2(-1.2, 0.8)) < 0.05);
    window.click_at(window.on_screen(vec3(0.6, 0.8, -0.3)), PointerButton::Primary);
    assert_eq!(window.editor().session.selection.active(), Some("rocks/rock"));

    window.command("Scatter rocks along a line");
    for x in [-1.0, 1.0] {
        window.click_at(window.on_screen(vec3(x, 0.0, -0.5)), PointerButton::Primary);
    }
    assert_eq!(window.get("rock_scatters/scatter/points").as_array().unwrap().len(), 2);
    window.press(Modifiers::COMMAND, Key::Z);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!((window.get("rock_scatters"), placed(&window).len()), (json!({}), 1));
}
