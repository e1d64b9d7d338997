//! The lamps that the fill adds, and the artist's say in them.

use glam::dvec2;
use limelight_document::Edit;

use super::*;

#[test]
fn the_fill_lifts_the_dark_with_few_legal_lamps_whatever_the_tiles() {
    let mut project = sparse();
    let (found, added, all) =
        (project.lighting_report(), fill_lamps(&project), project.all("lamps"));
    assert!(
        number(&found["underlit_m2_before"]) > 1500.0 && number(&found["underlit_m2_after"]) < 30.0
    );
    assert!(all.len() <= Project::new(crossing()).all("lamps").len(), "{}", all.len());
    for lamp in &added {
        let foot = place(lamp);
        let beside =
            limelight_geometry::Segment(dvec2(10.0, -110.0), dvec2(-20.0, 110.0)).distance(foot);
        assert!(((foot.y - 3.0).abs().min(beside) - 4.6).abs() < 0.01, "{lamp}");
        assert!(all.iter().all(|other| other == lamp || place(other).distance(foot) >= 6.0));
        assert!(
            number(&lamp["fill"]["lux_before"]) < 1.5 && number(&lamp["fill"]["lux_after"]) >= 1.5,
            "{lamp}"
        );
    }
    project.set("project/tile_size", 50);
    let mut retiled = fill_lamps(&project);
    retiled.retain(|lamp| !added.contains(lamp));
    assert_eq!((retiled, fill_lamps(&project).len()), (Vec::new(), added.len()));

    project.set("lighting/fill", false);
    assert_eq!(project.lighting_report()["underlit_m2_after"], found["underlit_m2_before"]);
    assert!(
        fill_lamps(&project).is_empty()
            && project.lighting_report()["regions"][0]["cause"] == "fill_off"
    );
}

#[test]
fn verdicts_are_remembered_and_move_no_other_lamp() {
    let mut project = sparse();
    let places = |project: &Project| {
        fill_lamps(project)
            .iter()
            .map(|lamp| lamp["position"].to_string())
            .collect::<std::collections::BTreeSet<_>>()
    };
    let (proposed, mut expected) = (fill_lamps(&project), places(&project));
    for (index, lamp) in proposed.iter().enumerate() {
        project.set(
            &format!("{}/{}", path_of("lamps", lamp), ["accepted", "removed"][index % 2]),
            true,
        );
        if index % 2 == 1 {
            expected.remove(&lamp["position"].to_string());
        }
        assert_eq!(places(&project), expected);
    }
    assert_eq!(project.lighting_report()["regions"][0]["cause"], "removed");

    project.set("lamp_rules/street/lumens", 7400);
    assert_eq!(places(&project), expected);
    project.set("lamp_rules/street/spacing", 20);
    assert_eq!(places(&project), expected);
    assert!(project.world.problems.iter().all(|problem| !problem.message.contains("Orphan")));
}

#[test]
fn a_moved_fill_lamp_leaves_no_hole_and_an_accepted_one_is_noted_once_it_is_in_the_way() {
    let mut project = sparse();
    let lamp = fill_lamps(&project).into_iter().find(|lamp| place(lamp).x > 60.0).unwrap();
    let (path, x) = (path_of("lamps", &lamp), place(&lamp).x);
    project.set(&format!("{path}/position"), [0, 0, 400]);
    assert!(number(&project.lighting_report()["underlit_m2_after"]) < 30.0);
    project.apply(&[Edit::unset(&path)]);
    project.set(&format!("{path}/accepted"), true);
    project.set("roads/road-b", json!({ "points": [[x, -50], [x, 9]] }));
    assert!(project.world.problems[0].message.contains("now stands in a carriageway"));
    project.fix("Reopen");
    assert!(project.snapshot().get(&path).is_err());
}

#[test]
fn a_removed_lamp_is_not_replaced() {
    let mut project = sparse();
    let lamp = project
        .all("lamps")
        .into_iter()
        .find(|lamp| lamp["source"] == "rule" && place(lamp).x > 60.0)
        .unwrap();
    let before = fill_lamps(&project).len();
    project.set(&format!("{}/removed", path_of("lamps", &lamp)), true);
    assert_eq!(
        (fill_lamps(&project).len(), &project.lighting_report()["regions"][0]["cause"]),
        (before, &json!("removed"))
    );
}

#[test]
fn areas_excuse_the_dark_keep_lamps_out_and_change_the_rule() {
    let mut project = Project::new(crossing()).drawn();
    let inside = |project: &Project| {
        project.all("lamps").into_iter().filter(|lamp| place(lamp).x > 60.0).collect::<Vec<_>>()
    };
    let (area_m2, outside) = (
        number(&project.lighting_report()["area_m2"]),
        project.all("lamps").len() - inside(&project).len(),
    );
    let points = ring((60.0, -30.0), (170.0, 30.0));
    project.set("lighting_areas/a", json!({ "kind": "no_lamps", "points": points }));
    assert!(
        inside(&project).is_empty()
            && project.lighting_report()["regions"][0]["cause"] == "excluded"
    );

    project.set("lighting_areas/b", json!({ "kind": "dark", "points": points }));
    assert!(
        number(&project.lighting_report()["underlit_m2_after"]) < 10.0
            && number(&project.lighting_report()["area_m2"]) < area_m2 - 720.0
    );
    assert_eq!(project.all("lamps").len() - fill_lamps(&project).len(), outside);

    project.set("lighting_areas/a", json!({ "kind": "rule", "rule": "path", "points": points }));
    assert!(
        inside(&project).len() == 4 && inside(&project).iter().all(|lamp| lamp["rule"] == "path"),
        "{:?}",
        inside(&project)
    );
    project.set("lighting_areas/a/rule", "gone");
    assert!(project.world.problems[0].message.contains("no lamp rule gone"));
}
