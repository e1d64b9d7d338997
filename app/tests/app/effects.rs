//! Flocks, metaballs and material effects, from the document to the scene.

use egui::{Key, Modifiers, PointerButton};
use glam::{Vec3, Vec4};
use limelight_api::{Scene, Snapshot};
use limelight_document::{Edit, animate};
use limelight_world::Camera;
use limelight_world::effect::{Effect, Transparency};
use serde_json::json;

use crate::fixtures::{png, with_crate};
use crate::harness::Window;
use crate::support::*;

fn scene_at(project: &Project, time_s: f64) -> Scene {
    let now = Snapshot {
        document: &animate::pose(&project.document, time_s).0,
        time_s,
        ..project.snapshot()
    };
    let mut scene = now.scene(Camera::looking(Vec3::Z * 9.0, Vec3::ZERO));
    now.reflect(&project.document, &mut scene);
    scene
}

fn balls_at(project: &Project, time_s: f64) -> Vec<Vec4> {
    scene_at(project, time_s).metaballs.iter().flat_map(|own| own.balls.to_vec()).collect()
}

fn flock() -> Folder {
    let folder = with_crate();
    folder.write(
        "p/curves/lead.curve",
        "interpolation bspline\n0 0 3 0\n1 4 3 0\n2 8 5 3\n3 9 3 0\n",
    );
    folder.write("p/curves/many.curve", "0 20\n2 61\n");
    folder.run("set p metaballs/ink {}");
    folder.run(r#"set p flocks/f {"metaballs":"ink"}"#);
    folder.run(r#"set p bindings/a {"path":"flocks/f/target","curve":"lead"}"#);
    folder.run(r#"set p bindings/b {"path":"flocks/f/count","curve":"many"}"#);
    folder
}

#[test]
fn a_flock_is_the_same_at_any_frame_rate_and_after_any_seek() {
    let folder = flock();
    let played = |rate: u32| {
        let project = folder.open("p").drawn();
        let frames =
            (0..=4 * rate).map(|frame| balls_at(&project, f64::from(frame) / f64::from(rate)));
        frames.step_by(rate as usize / 15).collect::<Vec<_>>()
    };
    let (slow, project) = (played(15), folder.open("p").drawn());
    assert!(slow == played(240));
    for frame in [60, 7, 59, 0, 31, 30] {
        assert!(balls_at(&project, frame as f64 / 15.0) == slow[frame]);
    }
    assert_eq!([0, 15, 60].map(|frame| slow[frame].len()), [20, 40, 61]);
    let middle = balls_at(&project, 8.0).iter().map(|own| own.truncate()).sum::<Vec3>() / 61.0;
    assert!(middle.distance(Vec3::new(9.0, 3.0, 0.0)) < 1.5, "{middle}");
}

#[test]
fn the_window_catches_up_with_what_a_command_gives() {
    let mut project = flock().open("p").drawn();
    let truth = balls_at(&project, 9.0);
    project.world = project.hurried(&mut Default::default());
    eventually(|| balls_at(&project, 9.0) == truth);
}

#[test]
fn a_flock_drives_a_model_in_one_batch_between_its_start_and_its_end() {
    let folder = flock();
    folder.run("import p art/models/crate.obj --as asset");
    let mut project = folder.open("p");
    let asset = project
        .get("assets")
        .as_object()
        .unwrap()
        .keys()
        .find(|own| own.ends_with(".obj"))
        .unwrap()
        .replace(':', "/");
    project.apply(&[
        Edit::set("flocks/f/asset", asset),
        Edit::set("flocks/f/start", 2),
        Edit::set("flocks/f/end", 3),
    ]);
    let project = project.drawn();
    let copies = |time_s| {
        scene_at(&project, time_s).batches.iter().map(|own| own.instances.len()).collect::<Vec<_>>()
    };
    assert_eq!([1.9, 2.5, 3.0].map(copies), [vec![], vec![61], vec![]]);
    assert!(scene_at(&project, 2.5).metaballs.is_empty());
}

#[test]
fn balls_with_no_metaballs_are_reported_and_mended() {
    let mut project = flock().open("p");
    project.set("balls/b", json!({"metaballs": "gone"}));
    project.fix("Add them");
    assert_eq!(
        scene_at(&project.drawn(), 0.0)
            .metaballs
            .iter()
            .map(|own| own.balls.len())
            .collect::<Vec<_>>(),
        [1, 20]
    );
}

#[test]
fn a_keyed_switch_changes_on_its_keys_and_hides_what_is_attached() {
    let folder = flock();
    folder.run("import p art/models/crate.obj");
    folder.run(r#"set p lights/lamp {"parent":"crate"}"#);
    folder.run("set p instances/crate/hidden true");
    for path in ["instances/crate/hidden", "flocks/f/hidden"] {
        for (time, value) in [(0, true), (2, false), (4, true)] {
            folder.run(&format!(r#"do p key {{"path":"{path}","time":{time},"value":{value}}}"#));
        }
    }
    let project = folder.open("p");
    let shown = |time_s| {
        let scene = scene_at(&project, time_s);
        let has_crate = scene.batches.iter().any(|own| own.material.is_some());
        [has_crate, !scene.lights.is_empty(), !scene.metaballs.is_empty()]
    };
    assert_eq!([1.9, 2.0, 3.9, 4.0].map(shown), [false, true, true, false].map(|own| [own; 3]));
}

#[test]
fn flocks_past_the_limit_are_left_out_with_an_error() {
    let mut project = Project::empty();
    project.set("metaballs/ink", json!({}));
    let flock = |number| Edit::set(format!("flocks/f{number:03}"), json!({"count": 1}));
    project.apply(&(0..101).map(flock).collect::<Vec<_>>());
    let project = project.drawn();
    assert!(project.world.first_error().unwrap().message.starts_with("flocks/f100 takes"));
    assert_eq!(balls_at(&project, 0.0).len(), 100);
}

#[test]
fn a_new_flocks_target_goes_round_at_one_speed() {
    let mut window = Window::open(Folder::project(), false);
    window.command("Add flock");
    let editor = window.editor();
    let (_, curve) = animate::curve_of(editor.document(), "flocks/flock/target").unwrap();
    for step in 0..40 {
        let [from, to] = [-0.005, 0.005].map(|own| curve.sample(f64::from(step) * 0.2 + own));
        let speed = (to[0] - from[0]).hypot(to[2] - from[2]) / 0.01;
        // A circle of 3 m in 8 s.
        assert!(
            (speed / (std::f64::consts::TAU * 3.0 / 8.0) - 1.0).abs() < 0.02,
            "{step}: {speed}"
        );
    }
}

#[test]
fn every_number_of_an_effect_can_be_keyed() {
    let times = ["flocks/start", "flocks/end", "flocks/head_start"];
    for section in ["metaballs", "balls", "flocks", "materials"] {
        for field in &REGISTRY.schema().section(section).unwrap().fields {
            use limelight_document::Kind::*;
            let is_number = matches!(field.kind, Number | Integer | Vector | Color);
            assert!(
                !is_number || field.live || times.contains(&&*format!("{section}/{}", field.name)),
                "{section}/{}",
                field.name
            );
        }
    }
}

#[test]
fn a_materials_effect_follows_its_curves_and_says_what_it_lacks() {
    let folder = with_crate();
    folder.write("b.png", png([9; 3]));
    folder.write("p/curves/fade.curve", "0 0\n4 1\n");
    folder.run(r#"set p materials/m {"effect":"transition","transparency":"glass"}"#);
    folder.run(r#"set p props/a {"shape":"sheet","material":"m"}"#);
    folder.run(r#"set p bindings/a {"path":"materials/m/progress","curve":"fade"}"#);
    assert!(folder.run("check p").contains("until its second_map names a texture"));
    folder.run("import p b.png");
    folder.run("set p materials/m/second_map sources/b.png");
    let material = scene_at(&folder.open("p").drawn(), 1.0).batches[0].material.clone().unwrap();
    assert!(matches!(&material.effect, Some(Effect::Transition(own)) if own.progress == 0.25));
    assert_eq!(material.transparency, Transparency::Glass);
}

#[test]
fn effects_are_added_picked_and_undone_in_the_window() {
    let mut window = Window::open(Folder::project(), false);
    window.command("Add metaballs");
    let place = vector(&window.get("balls/ball/position")).as_vec3();
    window.click_at(window.on_screen(place), PointerButton::Primary);
    assert_eq!(window.editor().session.selection.active(), Some("balls/ball"));
    window.command("Add flock");
    assert_eq!((window.get("flocks/flock/metaballs"), window.steps()), (json!("metaballs"), 2));
    assert!(
        animate::is_driven(window.editor().document(), "flocks/flock/target")
            && window.shows("Separation")
    );
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!((window.get("flocks"), window.get("curves")), (json!({}), json!({})));
}
