//! What happens to a project in a studio: git, other writers, odd places and damage.

use std::process::{Command, Output};

use limelight_app::editor::Editor;
use limelight_document::Edit;
use serde_json::json;

use crate::fixtures::with_crate;
use crate::support::*;

fn set(editor: &mut Editor, path: &str, value: f64) {
    editor.edit("Set", vec![Edit::set(path, value)]).unwrap();
    editor.history.commit();
}

fn try_git(folder: &Folder, arguments: &str) -> Output {
    let identity = "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
    Command::new("git")
        .current_dir(folder.path("p"))
        .args(identity.split(' ').chain(arguments.split(' ')))
        .output()
        .unwrap()
}

fn git(folder: &Folder, steps: &str) {
    for arguments in steps.split("; ") {
        let output = try_git(folder, arguments);
        assert!(output.status.success(), "git {arguments}: {output:?}");
    }
}

/// A street over two tiles, two holes and two curves, committed.
fn mixed() -> Folder {
    let mut map = Map::default().road("residential", &[(2.0, 64.0), (250.0, 64.0)]);
    for (number, y) in [(1, 200.0), (2, 300.0)] {
        map = map.line(json!({"golf": "hole", "ref": number}), &[(0.0, y), (200.0, y)]);
        map = map.block(json!({"golf": "fairway"}), (20.0, y - 15.0), (180.0, y + 15.0));
    }
    let folder = Folder::mapped(map);
    for name in ["a", "b"] {
        folder.write(&format!("p/curves/{name}.curve"), "0 1\n4 2\n");
    }
    git(&folder, "init -b main; add .; commit -m start");
    folder
}

#[test]
fn branches_that_edit_different_tiles_holes_rules_and_curves_merge_in_git() {
    let folder = mixed();
    let (pieces, probes) =
        (folder.ask("get p mow"), folder.ask("get p probes").as_object().unwrap().len());
    let pieces: Vec<_> = pieces.as_object().unwrap().keys().collect();
    for (branch, tile, rule, piece) in
        [("a", "E1S1", "avenue", pieces[0]), ("b", "E2S1", "lane", pieces[1])]
    {
        git(&folder, &format!("checkout -b {branch} main"));
        folder.run(&format!("set p probes/{tile}-1.1of2/removed true"));
        folder.run(&format!("set p lamp_rules/{rule}/spacing 77"));
        folder.run(&format!("set p mow/{piece}/offset_deg 30"));
        folder.write(&format!("p/curves/{branch}.curve"), "0 9\n");
        git(&folder, "add .; commit -m edit");
    }
    git(&folder, "merge a -m merge");
    assert_eq!(folder.ask("get p probes").as_object().unwrap().len(), probes - 2);
    assert_eq!(
        ["avenue", "lane"].map(|own| folder.ask(&format!("get p lamp_rules/{own}/spacing"))),
        [77.0; 2]
    );
    assert_eq!(
        [0, 1].map(|own| folder.ask(&format!("get p mow/{}/offset_deg", pieces[own]))),
        [30.0; 2]
    );
    assert_eq!(
        ["a", "b"].map(|own| folder.ask(&format!("sample p curve {own} --at 0"))[0].clone()),
        [9.0; 2]
    );
}

#[test]
fn a_real_conflict_is_reported_with_its_line_in_json_and_in_a_curve() {
    let folder = mixed();
    for (branch, value) in [("a", 11), ("b", 12)] {
        git(&folder, &format!("checkout -b {branch} main"));
        folder.run(&format!("set p lamp_rules/lane/spacing {value}"));
        folder.write("p/curves/a.curve", format!("0 1\n4 {value}\n"));
        git(&folder, "commit -am edit");
    }
    assert!(!try_git(&folder, "merge a").status.success());
    let report = String::from_utf8(folder.command("check p").output().unwrap().stdout).unwrap();
    for file in ["lamp_rules.json", "curves/a.curve"] {
        let line = 1 + folder
            .read(&format!("p/{file}"))
            .lines()
            .position(|own| own.starts_with("<<<"))
            .unwrap();
        assert!(
            report.contains(&format!("{file}, line {line}: this is a merge conflict marker")),
            "{report}"
        );
    }
}

#[test]
fn an_open_editor_follows_a_change_of_branch_and_keeps_its_unsaved_work() {
    let folder = mixed();
    git(&folder, "checkout -b other; rm -q curves/b.curve");
    folder.run("set p lamp_rules/lane/spacing 77");
    git(&folder, "commit -am edit; checkout main");
    let mut editor = folder.editor();
    set(&mut editor, "lamp_rules/avenue/spacing", 55.0);
    for (branch, spacing, curves) in [("other", 77.0, 1), ("main", 20.0, 2)] {
        git(&folder, &format!("checkout {branch}"));
        reload_until(&mut editor, |editor| {
            editor.document().get("lamp_rules/lane/spacing").unwrap() == spacing
                && editor.document().entries("curves").count() == curves
        });
        assert!(
            editor.has_unsaved_work()
                && editor.document().get("lamp_rules/avenue/spacing").unwrap() == 55.0
        );
    }
}

#[test]
fn a_save_says_so_when_a_newer_format_has_come_over_unsaved_work() {
    let folder = Folder::project();
    let mut editor = folder.editor();
    set(&mut editor, "lamp_rules/lane/spacing", 55.0);
    set(&mut editor, "timeline/bpm", 90.0);
    let newer = folder.read("p/lamp_rules.json").replace("\"format\": 1", "\"format\": 99");
    folder.write("p/lamp_rules.json", &newer);
    assert!(editor.save().unwrap_err().to_string().contains("your changes to lamp_rules"));
    assert!(editor.has_unsaved_work() && folder.read("p/lamp_rules.json") == newer);
    assert_eq!(folder.ask("get p timeline/bpm"), 90.0);
}

#[test]
fn two_editors_and_many_commands_lose_none_of_each_others_edits() {
    let folder = mixed();
    let mut editors = [folder.editor(), folder.editor()];
    let commands: Vec<_> = (0..6)
        .map(|own| folder.command(&format!("set p lights/l{own} {{}}")).spawn().unwrap())
        .collect();
    for (editor, rule) in editors.iter_mut().zip(["avenue", "lane"]) {
        set(editor, &format!("lamp_rules/{rule}/spacing"), 55.0);
        assert!(editor.save().unwrap());
    }
    assert!(commands.into_iter().all(|mut own| own.wait().unwrap().success()));
    let saved = folder.open("p").document;
    assert_eq!(saved.entries("lights").count(), 6);
    assert_eq!(
        ["avenue", "lane"].map(|own| saved.get(&format!("lamp_rules/{own}/spacing")).unwrap()),
        [55.0; 2]
    );
    for editor in &mut editors {
        reload_until(editor, |editor| *editor.document() == saved);
    }
}

#[test]
fn a_damaged_cache_and_a_move_to_an_odd_path_change_no_export() {
    let folder = with_crate();
    folder.run("import p art/models/crate.obj");
    folder.run("export p gltf --out before");
    let cached = folder.contents("p/.limelight/cache");
    assert!(cached.len() > 1);
    for (name, bytes) in cached {
        let damaged: Vec<u8> = bytes.iter().take(bytes.len() * 2 / 3).map(|own| own ^ 1).collect();
        folder.write(&format!("p/.limelight/cache/{}", name.display()), damaged);
    }
    let odd = folder.path("Mes scènes/l'été 100% #1");
    std::fs::create_dir(odd.parent().unwrap()).unwrap();
    std::fs::rename(folder.path("p"), &odd).unwrap();
    for out in ["damaged", "deleted"] {
        assert!(
            folder
                .command("export")
                .arg(&odd)
                .args(["gltf", "--out", out])
                .status()
                .unwrap()
                .success()
        );
        assert!(folder.contents(out) == folder.contents("before"));
        std::fs::remove_dir_all(odd.join(".limelight")).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_read_only_folder_refuses_the_whole_save_and_says_what_to_do() {
    use std::os::unix::fs::PermissionsExt;
    let folder = mixed();
    let allow = |mode| {
        std::fs::set_permissions(folder.path("p/curves"), PermissionsExt::from_mode(mode)).unwrap()
    };
    folder.write("edits.json", r#"[{"set":"cameras/a","value":{}},{"unset":"curves/a"}]"#);
    allow(0o555);
    folder.fails("apply p edits.json", 1, "curves: it is read-only");
    allow(0o755);
    assert_eq!(folder.ask("get p cameras"), json!({}));
    assert!(try_git(&folder, "status --porcelain").stdout.is_empty());
}

#[cfg(unix)]
#[test]
fn a_project_whose_private_folders_are_links_writes_nothing_through_them() {
    for link in [".limelight", ".limelight/cache", ".limelight/autosave", ".limelight/lock"] {
        let folder = with_crate();
        folder.run("import p art/models/crate.obj");
        folder.write("outside/kept", "mine");
        std::fs::remove_dir_all(folder.path("p/.limelight")).unwrap();
        std::fs::create_dir_all(folder.path("p").join(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(folder.path("outside"), folder.path("p").join(link)).unwrap();
        folder.run("check p");
        let mut editor = folder.editor();
        set(&mut editor, "lamp_rules/lane/spacing", 55.0);
        editor.publish();
        editor.abandon();
        assert_eq!(folder.contents("outside"), [("kept".into(), b"mine".to_vec())], "{link}");
    }
}
