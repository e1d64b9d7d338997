//! The plugin that `docs/plugins.md` explains.

use limelight_api::{Registry, Snapshot, World};
use limelight_derive::Engine;
use limelight_document::{Edit, animate};
use serde_json::{Value, json};

#[test]
fn the_example_plugin_checks_spaces_draws_keys_and_exports() {
    let (registry, mut engine) = (Registry::new(&[limelight_example::register]), Engine::default());
    let empty = registry.new_document(None);
    assert!(empty.apply([&Edit::set("fences/a", json!({"spacing": 0}))]).is_err());
    let document =
        empty.apply([&Edit::set("fences/a", json!({"run": [0, 0, 6], "spacing": 4}))]).unwrap();
    World::derive(&registry, &document, &mut engine);
    let document =
        document.apply(&animate::key(&document, "fences/a/height", &json!(5), 0.0)).unwrap();
    let world = World::derive(&registry, &document, &mut engine);
    assert!(world.report.computed.is_empty(), "a live field recomputes nothing");

    let posed = animate::pose(&document, 0.0).0;
    let snapshot = Snapshot::new(&registry, &posed, &world);
    assert_eq!(snapshot.scene(snapshot.opening_camera(1.0)).batches[0].bounds.max.y, 5.0);
    let files = (registry.exporters.last().unwrap().write)(snapshot, &Default::default()).unwrap();
    let posts: Value = serde_json::from_slice(&files[0].1).unwrap();
    assert_eq!(posts, json!({"a": [[0.0, 0.0, 0.0], [0.0, 0.0, 3.0], [0.0, 0.0, 6.0]]}));
}
