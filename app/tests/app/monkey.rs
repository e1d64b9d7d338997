//! Random work in the real window. `LIMELIGHT_SEED` gives another sequence.

use egui::{Key, Modifiers, PointerButton, pos2};
use limelight_document::storage::Store;
use limelight_geometry::Random;
use serde_json::json;

use crate::harness::Window;
use crate::support::*;

const STEPS: usize = 120;

fn project() -> Folder {
    let map = Map::default()
        .road("residential", &[(-60.0, -30.0), (60.0, -30.0)])
        .building((-20.0, -60.0), (10.0, -40.0));
    let map = map.block(json!({"golf": "green"}), (20.0, 10.0), (45.0, 30.0));
    let folder = Folder::sample("lanterns");
    folder.write("map.geojson", map.bytes());
    folder.run("import p map.geojson --crs local");
    folder
}

/// Returns what it did.
fn step(window: &mut Window, random: &mut Random) -> String {
    let mut place =
        || pos2(random.between(250.0, 1270.0) as f32, random.between(70.0, 700.0) as f32);
    let (from, to) = (place(), place());
    match random.bits() % 12 {
        0..=3 => {
            let quick: Vec<_> = REGISTRY
                .commands
                .iter()
                .filter(|own| !own.label.to_lowercase().contains("bake"))
                .collect();
            let label = quick[random.bits() as usize % quick.len()].label;
            window.press(Modifiers::NONE, Key::Escape);
            window.command(label);
            label.into()
        }
        4 | 5 => {
            window.drag(from, from.lerp(to, 0.2));
            format!("drag {from} toward {to}")
        }
        6 => {
            let at = window.rect("3D view").center().lerp(from, 0.15);
            window.click_at(at, PointerButton::Primary);
            format!("click {at}")
        }
        7..=10 => {
            let (plain, control) = (Modifiers::NONE, Modifiers::COMMAND);
            let (modifiers, key) = random.pick([
                (control, Key::Z),
                (control, Key::Z),
                (control | Modifiers::SHIFT, Key::Z),
                (control, Key::D),
                (plain, Key::Delete),
                (control, Key::S),
                (control, Key::Num1),
                (control, Key::Num2),
                (control, Key::Num3),
            ]);
            window.press(modifiers, key);
            format!("{modifiers:?} {key:?}")
        }
        _ => {
            let id = format!("outside-{}", random.bits());
            window.folder.run(&format!("set p markers/{id} {{}}"));
            window.step_until(|window| window.editor().document().entry("markers", &id).is_some());
            format!("reload {id}")
        }
    }
}

#[test]
fn random_edits_undos_and_reloads_break_nothing_and_can_all_be_undone() {
    let mut random = Random::named(&std::env::var("LIMELIGHT_SEED").unwrap_or_default());
    let mut window = Window::open(project(), false);
    let first = window.editor().document().clone();
    for _ in 0..STEPS {
        println!("{}", step(&mut window, &mut random));
        assert_eq!(window.editor().world().report.failures, [""; 0]);
    }
    for _ in 0..2 {
        window.press(Modifiers::NONE, Key::Escape);
    }
    window.press(Modifiers::COMMAND, Key::S);
    let saved = Store::open(&window.folder.path("p"), REGISTRY.schema().clone()).unwrap();
    assert!(saved.files().broken().next().is_none() && saved.saved() == window.editor().document());
    assert!(window.steps() >= 10, "only {} steps changed anything", window.steps());
    for _ in 0..window.steps() {
        window.press(Modifiers::COMMAND, Key::Z);
    }
    assert!(*window.editor().document() == first);
}
