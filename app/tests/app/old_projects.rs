//! Every release must open the projects in `tests/projects`, whole. They are never edited: a release
//! that changes a format adds a migration, and a new project beside them.

use std::path::Path;

use limelight_document::storage::Store;
use serde_json::Value;

use crate::support::*;

/// Later versions may add fields, but every one that was there keeps its value.
#[track_caller]
fn assert_holds(path: &str, now: &Value, then: &Value) {
    match then {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, own)| assert_holds(&format!("{path}/{name}"), &now[name], own)),
        _ => assert_eq!(now, then, "{path}"),
    }
}

#[test]
fn each_opens_with_every_value_and_no_problem() {
    let all =
        std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/projects")).unwrap();
    // The sources are not among the values, but a problem would say if one were lost.
    let mut filled = std::collections::BTreeSet::from(["source_files".to_owned()]);
    for version in all.map(|own| own.unwrap().path()) {
        let store = Store::open(&version.join("project"), REGISTRY.schema().clone()).unwrap();
        assert_eq!(store.files().broken().next(), None);
        let values: Value =
            serde_json::from_slice(&std::fs::read(version.join("values.json")).unwrap()).unwrap();
        for (section, then) in values.as_object().unwrap() {
            assert_holds(section, &store.saved().get(section).unwrap(), then);
            filled.extend((*then != serde_json::json!({})).then(|| section.clone()));
        }
        let project = Project::of(store.saved().clone());
        let troubles = project.world.problems.iter().filter(|own| {
            own.severity != limelight_api::Severity::Note || own.message.contains("does not know")
        });
        assert_eq!(troubles.map(|own| &own.message).collect::<Vec<_>>(), [""; 0]);
    }
    let empty = REGISTRY.new_document(None);
    let missing = REGISTRY
        .schema()
        .sections()
        .map(|own| own.name)
        .filter(|own| empty.get(own).is_ok() && !filled.contains(*own));
    assert_eq!(missing.collect::<Vec<_>>(), [""; 0], "no old project has these sections");
}
