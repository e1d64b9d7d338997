//! Times lamps and probes on the 726-tile sample, from cold and after edits, and a curve's reload.

mod memory;
mod timing;

use std::sync::{Arc, mpsc};

use limelight_api::{Snapshot, World};
use limelight_app::editor::Editor;
use limelight_derive::Engine;
use limelight_document::storage::Store;
use limelight_document::{Document, Edit};

use memory::print_peak_memory;
use timing::median_ms;

/// Overrides that are already there when the edits are timed.
const HAND_EDITS: usize = 200;

fn main() {
    let registry = Arc::new(limelight_app::registry());
    let sample = |name: &str| {
        registry.new_document(registry.samples.iter().find(|sample| sample.name == name))
    };
    let draw =
        |document: &Document, engine: &mut Engine| World::derive_all(&registry, document, engine);
    // The analysis has a benchmark of its own.
    let mut document = sample("manhattan").apply(&[Edit::set("lighting/measure", false)]).unwrap();

    let cold_ms =
        median_ms(7, |_| drop(World::derive(&registry, &document, &mut Engine::default())));
    let drawn_ms = median_ms(3, |_| drop(draw(&document, &mut Engine::default())));
    let mut engine = Engine::default();
    let mut world = draw(&document, &mut engine);
    let ids = |section: &str| {
        Snapshot::new(&registry, &document, &world).ids(section).cloned().collect::<Vec<_>>()
    };
    let (lamps, probes, tiles) = (ids("lamps"), ids("probes"), ids("tiles"));
    println!(
        "{} tiles, {} buildings, {} lamps, {} probes",
        tiles.len(),
        ids("buildings").len(),
        lamps.len(),
        probes.len()
    );
    println!("{:<44}{cold_ms:8.2} ms", "cold, from the source's bytes");
    println!("{:<44}{drawn_ms:8.2} ms", "cold, with every mesh");

    // As in the window: the edit, and then every stage, the drawing ones too.
    let mut edit = |edit: Edit| {
        document = Snapshot::new(&registry, &document, &world).apply(&[edit]).unwrap();
        world = draw(&document, &mut engine);
        assert!(!world.report.computed.is_empty());
    };
    let height = |section: &str, ids: &[limelight_document::Id], run: usize| {
        Edit::set(format!("{section}/{}/position/1", ids[run * 997 % ids.len()]), 3)
    };
    for run in 0..HAND_EDITS / 2 {
        edit(height("lamps", &lamps, run));
        edit(height("probes", &probes, run));
    }
    edit(Edit::set("lamp_rules/local", serde_json::json!({ "tiles": ["E1N1"], "spacing": 9 })));
    let edits: [(&str, &dyn Fn(usize) -> Edit); 4] = [
        ("move a lamp", &|run| height("lamps", &lamps, HAND_EDITS + run)),
        ("move a probe", &|run| height("probes", &probes, HAND_EDITS + run)),
        ("change the spacing in one tile", &|run| {
            Edit::set("lamp_rules/local/spacing", 10.0 + run as f64 / 2.0)
        }),
        ("change the spacing everywhere", &|run| {
            Edit::set("lamp_rules/street/spacing", 20.1 + run as f64 / 4.0)
        }),
    ];
    for (name, make) in edits {
        let ms = median_ms(31, |run| edit(make(run)));
        println!("{name:<44}{ms:8.2} ms   1/{:.0} of cold", cold_ms / ms);
    }

    let folder = tempfile::tempdir().unwrap();
    Store::create(folder.path(), &sample("lanterns"), None).unwrap();
    let (wake, woken) = mpsc::channel();
    let mut editor = Editor::open(
        registry.clone(),
        folder.path(),
        Arc::new(move || wake.send(()).unwrap_or(())),
    )
    .unwrap();
    editor.reload_if_changed();
    let reload_ms = median_ms(31, |run| {
        std::fs::write(folder.path().join("curves/focus.curve"), format!("0 {}", run + 1)).unwrap();
        while editor.animated().get("cameras/main/focus_distance").unwrap() != (run + 1) as f64 {
            woken.recv().unwrap();
            editor.reload_if_changed();
        }
    });
    println!("{:<44}{reload_ms:8.2} ms", "from saving a curve to the camera changing");

    print_peak_memory();
}
