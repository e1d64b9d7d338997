use std::fs;
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::storage::journal::Journal;
use crate::storage::*;
use crate::*;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Post {
    /// How tall.
    #[schemars(range(min = 0, max = 10), extend("unit" = "m", "live" = true))]
    height: f64,
    width: f64,
    tile: String,
}

impl Record for Post {
    const SECTION: &'static str = "posts";
    const LAYOUT: Layout = Layout::Parts(Parts {
        folder: Self::SECTION,
        part_of: |document, id| Some(document.record::<Self>(id)?.tile.clone()),
    });
    const MIGRATIONS: &'static [fn(&mut Object)] = &[|post| {
        let centimetres = post.remove("height_cm").and_then(|cm| cm.as_f64());
        post.extend(centimetres.map(|cm| ("height".to_owned(), json!(cm / 100.0))));
    }];
}

fn empty() -> Document {
    let mut schema = Schema::default();
    schema.add::<Post>();
    Document::new(Arc::new(schema))
}

fn set(document: &Document, path: &str, value: serde_json::Value) -> Document {
    document.apply([&Edit::set(path, value)]).unwrap()
}

fn project(files: &[(&str, &str)]) -> (tempfile::TempDir, Store) {
    let folder = tempfile::tempdir().unwrap();
    Store::create(folder.path(), &empty(), None).unwrap();
    for (path, text) in files {
        write(folder.path(), path, text);
    }
    let store = reopen(folder.path());
    (folder, store)
}

fn write(root: &Path, path: &str, text: &str) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), text).unwrap();
}

fn reopen(root: &Path) -> Store {
    Store::open(root, empty().schema().clone()).unwrap()
}

#[test]
fn refused_edits_say_why() {
    let document = set(&empty(), "posts/a", json!({}));
    for (path, value, cause) in [
        ("posts/a/height", json!(11), "from 0 to 10 m"),
        ("posts/a/height", json!("tall"), "expected a number"),
        ("posts/a", json!({"hieght": 1}), "no field `hieght`"),
        ("posts/b/height", json!(1), "no `b`"),
        ("poles/a", json!({}), "no section `poles`"),
        ("curves/..", json!({}), "cannot be a file name"),
        ("bindings/w", json!({"path": "posts/a/width", "curve": "c"}), "only a live field"),
    ] {
        let error = document.apply([&Edit::set(path, value)]).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn a_gesture_is_one_step_and_can_be_cancelled() {
    let start = set(&empty(), "posts/a", json!({}));
    let mut history = History::new("Open", start.clone());
    let drag = |history: &mut History, heights: &[f64]| {
        for height in heights {
            history.preview("Drag", set(history.document(), "posts/a/height", json!(height)));
        }
    };
    drag(&mut history, &[1.0, 2.0]);
    history.cancel();
    assert_eq!(*history.document(), start);
    drag(&mut history, &[1.0, 0.0]);
    history.commit();
    assert_eq!(history.step_count(), 1);
    drag(&mut history, &[1.0, 2.0]);
    history.commit();
    assert_eq!((history.step_count(), history.label(1)), (2, Some("Drag")));
}

#[test]
fn keys_drive_a_field_within_its_range() {
    let mut document = set(&empty(), "posts/a", json!({"height": 1}));
    for (time, value) in [(0.0, 2), (2.0, 6), (4.0, 50)] {
        document = document
            .apply(&animate::key(&document, "posts/a/height", &json!(value), time))
            .unwrap();
    }
    let height = |time| animate::pose(&document, time).0.get("posts/a/height").unwrap();
    assert_eq!([height(0.0), height(2.0), height(4.0)], [2.0, 6.0, 10.0]);
    assert_eq!(document.get("posts/a/height").unwrap(), 1.0);
}

#[test]
fn old_files_migrate_and_unknown_things_survive() {
    let old = r#"{"format":1,"note":"hi","records":{"a":{"height_cm":250,"tile":"T","paint":{"rgb":[1]}}}}"#;
    let (folder, mut store) = project(&[("posts/T.json", old), ("future.json", "[1]")]);
    assert_eq!(store.saved().get("posts/a/height").unwrap(), 2.5);
    store.save(&store.saved().clone()).unwrap();
    assert_eq!(fs::read_to_string(folder.path().join("posts/T.json")).unwrap(), old);

    let copy = tempfile::tempdir().unwrap();
    let edited = set(store.saved(), "posts/a", json!({"width": 3, "tile": "T"}));
    Store::create(copy.path(), &edited, Some(&store)).unwrap();
    let text = fs::read_to_string(copy.path().join("posts/T.json")).unwrap();
    assert!(text.contains(r#""note": "hi""#) && text.contains(r#""paint":{"rgb":[1]}"#), "{text}");
    assert_eq!(fs::read_to_string(copy.path().join("future.json")).unwrap(), "[1]");
}

#[test]
fn a_newer_section_is_read_only() {
    let (_folder, store) =
        project(&[("posts/T.json", r#"{"format":9,"records":{"a":{"height":2}}}"#)]);
    assert_eq!(store.saved().get("posts/a/height").unwrap(), 2.0);
    let error = store.saved().apply([&Edit::unset("posts/a")]).unwrap_err();
    assert!(error.cause.contains("newer Limelight"));
}

#[test]
fn a_broken_file_keeps_its_last_value_and_is_not_overwritten() {
    let (folder, mut store) =
        project(&[("posts/other.json", r#"{"format":2,"records":{"a":{"height":2}}}"#)]);
    for (text, line, cause) in [
        ("{\"format\":2,\n\"records\":{\n\"a\":{\"height\":99}}}", 3, "from 0 to 10"),
        ("{\"records\":{\"a\":{},\n\"a\":{}}}", 2, "twice"),
        ("{\n\"records\":{", 2, "cut off"),
        ("{\n<<<<<<< ours", 2, "conflict"),
    ] {
        write(folder.path(), "posts/other.json", text);
        assert!(store.refresh().unwrap().is_none());
        let fault = &store.files().broken().next().unwrap().fault;
        assert!(fault.line == Some(line) && fault.cause.contains(cause), "{fault:?}");
        assert_eq!(store.saved().get("posts/a/height").unwrap(), 2.0);
        let edited = set(store.saved(), "posts/a/height", json!(3));
        assert!(matches!(store.save(&edited), Err(SaveError::Broken(_))));
        assert_eq!(fs::read_to_string(folder.path().join("posts/other.json")).unwrap(), text);
    }
}

#[test]
fn two_writers_merge_by_field_and_stop_at_a_conflict() {
    let (folder, mut first) =
        project(&[("posts/other.json", r#"{"format":2,"records":{"a":{}}}"#)]);
    let (mut second, mut third) = (first.clone(), first.clone());
    first.save(&set(first.saved(), "posts/a/height", json!(1))).unwrap();
    second.save(&set(second.saved(), "posts/a/width", json!(2))).unwrap();
    let refused = third.save(&set(third.saved(), "posts/a/width", json!(3)));
    assert!(matches!(refused, Err(SaveError::Conflict(path)) if path == "posts/a"));
    let saved = reopen(folder.path()).saved().get("posts/a").unwrap();
    assert_eq!(saved, json!({"height": 1.0, "width": 2.0, "tile": ""}));
}

#[test]
fn a_save_cut_short_at_any_step_is_all_or_nothing() {
    for renames in [None, Some(0), Some(1), Some(2)] {
        let (folder, store) = project(&[]);
        let edited = set(&set(store.saved(), "posts/a", json!({})), "project/name", json!("New"));
        let changes = store.changes(&edited);
        Journal::lock(folder.path()).unwrap().stage(&changes).unwrap();
        let private = folder.path().join(PRIVATE_FOLDER);
        if renames.is_none() {
            fs::remove_file(private.join("journal.json")).unwrap();
        }
        for (number, path) in changes.keys().enumerate().take(renames.unwrap_or(0)) {
            fs::rename(private.join(format!("staged/{number}")), folder.path().join(path)).unwrap();
        }
        let expected = if renames.is_some() { &edited } else { store.saved() };
        assert_eq!(reopen(folder.path()).saved(), expected);
    }
}

#[test]
fn a_journal_cannot_reach_outside_the_project() {
    let outer = tempfile::tempdir().unwrap();
    let root = outer.path().join("project");
    Store::create(&root, &empty(), None).unwrap();
    write(outer.path(), "precious", "kept");
    write(&root, ".limelight/journal.json", r#"{"../precious":null}"#);
    assert!(Store::open(&root, empty().schema().clone()).is_err());
    assert!(outer.path().join("precious").exists());
    for git in [".git", ".GIT", ".git. ", "GIT~1"] {
        write(&root, ".limelight/staged/0", "hook");
        write(&root, ".limelight/journal.json", &format!(r#"{{"{git}/config":0}}"#));
        assert!(Store::open(&root, empty().schema().clone()).is_err());
        assert!(!root.join(git).exists());
    }
}

#[test]
fn a_save_whose_file_is_also_a_folder_is_refused_and_the_project_still_opens() {
    let (folder, mut store) = project(&[]);
    let edits = ["a", "a:b"].map(|id| Edit::put(id, sections::SourceFile::new([1].into())));
    assert!(store.save(&store.saved().apply(&edits).unwrap()).is_err());
    assert_eq!(reopen(folder.path()).saved(), store.saved());
}

#[test]
fn a_safe_name_is_its_own_safe_name() {
    assert_eq!(["a ~", "a.~", " .a~. ", "~"].map(safe_name), ["a", "a", "a", "_"]);
}

#[cfg(unix)]
#[test]
fn no_source_has_an_id_that_leads_out_of_its_folder() {
    let (_folder, store) = project(&[("sources/a:..:..:..:x", "")]);
    assert_eq!(
        (store.saved().entries("source_files").count(), store.files().broken().count()),
        (0, 1)
    );
}

#[cfg(unix)]
#[test]
fn a_folder_that_does_not_list_is_reported_and_keeps_its_last_values() {
    let (folder, mut store) = project(&[("curves/c.curve", "0 1")]);
    let [curves, away] = ["curves", "away"].map(|name| folder.path().join(name));
    fs::rename(&curves, &away).unwrap();
    std::os::unix::fs::symlink("curves", &curves).unwrap();
    for _ in 0..2 {
        assert!(store.refresh().unwrap().is_none());
        assert_eq!(store.files().broken().next().unwrap().file, "curves");
    }
    fs::remove_file(&curves).and_then(|()| fs::rename(&away, &curves)).unwrap();
    assert!(store.refresh().unwrap().is_none() && store.files().broken().next().is_none());
}

#[cfg(unix)]
#[test]
fn an_autosave_that_is_a_link_is_not_offered() {
    let ((folder, _), outside) = (project(&[]), tempfile::tempdir().unwrap());
    write(outside.path(), "index.json", r#"{"posts/a.json":null}"#);
    write(outside.path(), "lock", "");
    let parent = folder.path().join(".limelight/autosave");
    fs::create_dir(&parent).unwrap();
    std::os::unix::fs::symlink(outside.path(), parent.join("1")).unwrap();
    assert!(Recovery::find(folder.path()).is_none());
}

#[test]
fn only_an_abandoned_autosave_is_offered() {
    let (folder, store) = project(&[]);
    let edited = set(store.saved(), "posts/a", json!({"height": 4}));
    let autosave = Autosave::start(folder.path()).unwrap();
    autosave.write(&store.changes(&edited)).unwrap();
    assert!(Recovery::find(folder.path()).is_none());
    drop(autosave);
    let recovery = Recovery::find(folder.path()).unwrap();
    assert_eq!(recovery.document(store.files().clone()), edited);
    recovery.into_autosave().discard();
    assert!(Recovery::find(folder.path()).is_none());
}

#[test]
fn saving_in_place_and_by_rename_both_reload() {
    let (folder, mut store) = project(&[("curves/c.curve", "0 1")]);
    let (sender, changed) = mpsc::channel();
    let _watcher = Watcher::new(folder.path(), move || sender.send(()).unwrap_or(())).unwrap();
    let mut wait_for = |value: f64| {
        while store.saved().get("curves/c/keys").unwrap()[0]["value"] != value {
            changed.recv_timeout(Duration::from_secs(30)).unwrap();
            store.refresh().unwrap();
        }
    };
    write(folder.path(), "curves/c.curve", "0 2");
    wait_for(2.0);
    write(folder.path(), "curves/.c.swp", "0 3");
    fs::rename(folder.path().join("curves/.c.swp"), folder.path().join("curves/c.curve")).unwrap();
    wait_for(3.0);
}

fn any_edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        ("[abc]", 0.0..10.0, "[TU]").prop_map(|(id, height, tile)| Edit::set(
            format!("posts/{id}"),
            json!({"height": height, "tile": tile})
        )),
        ("[abc]", -1e6..1e6).prop_map(|(id, width)| Edit::set(format!("posts/{id}/width"), width)),
        "(posts|curves)/[abc]".prop_map(Edit::unset),
        ("[abc]", -9.0..9.0).prop_map(|(id, n)| Edit::set(
            format!("curves/{id}"),
            json!({"keys": [{"time": n, "value": [n, 1]}]})
        )),
        "\\PC{0,12}".prop_map(|name| Edit::set("project/name", name)),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn undo_and_redo_retrace_every_state(edits in prop::collection::vec(any_edit(), 0..30)) {
        let mut history = History::new("New", empty());
        let dump = |history: &History| ["posts", "curves", "project"].map(|path| history.document().get(path).unwrap());
        let mut states = vec![dump(&history)];
        for edit in &edits {
            if let Ok(next) = history.document().apply([edit]) {
                history.push("Edit", next);
                states.push(dump(&history));
            }
        }
        states.dedup();
        for state in states.iter().rev() {
            prop_assert_eq!(&dump(&history), state);
            history.undo();
        }
        for state in &states {
            prop_assert_eq!(&dump(&history), state);
            history.redo();
        }
    }

    #[test]
    fn what_is_saved_loads_the_same(rounds in prop::collection::vec(prop::collection::vec(any_edit(), 0..6), 1..4)) {
        let (folder, mut store) = project(&[]);
        for edits in rounds {
            let document = edits.iter().fold(store.saved().clone(), |document, edit| document.apply([edit]).unwrap_or(document));
            store.save(&document).unwrap();
            let loaded = reopen(folder.path());
            prop_assert_eq!(loaded.saved(), &document);
            prop_assert!(loaded.changes(&document).is_empty());
        }
    }
}
