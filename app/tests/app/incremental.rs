use limelight_api::World;
use limelight_derive::{Engine, Tile};
use limelight_document::sections::SourceFile;
use limelight_document::{Edit, History};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::support::*;

/// A grid of streets with a house in each block, one of which stands `shift` metres off.
fn town(shift: f64) -> Map {
    let mut map = Map::default();
    for (line, class) in (0..5).map(|line| f64::from(line) * 90.0 - 170.0).zip([
        "primary",
        "residential",
        "tertiary",
        "residential",
        "service",
    ]) {
        map = map
            .road(class, &[(line, -190.0), (line, 210.0)])
            .road(class, &[(-190.0, line), (210.0, line)]);
        map = map.building(
            (line + 5.0 + if line < -100.0 { shift } else { 0.0 }, 15.0),
            (line + 70.0, 90.0),
        );
    }
    map.block(json!({ "golf": "fairway" }), (300.0, 0.0), (400.0 + shift, 30.0))
}

#[derive(Clone, Debug)]
enum Step {
    Set(&'static str, f64),
    /// A section, which of its things, a field and its value.
    Override(&'static str, usize, &'static str, serde_json::Value),
    /// A rule for one tile, with a spacing.
    LocalRule(String, f64),
    Reimport(f64),
    /// One of a few buildings, where it goes and how it is turned.
    Build(u8, f64, f64),
    DrawRoad(f64),
    Undo,
}

fn any_step() -> impl Strategy<Value = Step> {
    let rule = prop::sample::select(vec![
        "lamp_rules/street/spacing",
        "lamp_rules/avenue/min_distance",
        "lamp_rules/street/clearance",
        "probe_rules/clearance",
    ]);
    let placed = || prop::sample::select(vec!["lamps", "probes"]);
    prop_oneof![
        (rule, 4.0..30.0).prop_map(|(path, value)| Step::Set(path, value)),
        (1..4_u8).prop_map(|count| Step::Set("probe_rules/subdivisions", count.into())),
        (placed(), any::<usize>(), -300.0..300.0_f64).prop_map(|(section, which, x)| {
            Step::Override(section, which, "position", json!([x, 1, -x]))
        }),
        (placed(), any::<usize>()).prop_map(|(section, which)| Step::Override(
            section,
            which,
            "removed",
            json!(true)
        )),
        (-90.0..90.0_f64).prop_map(|offset| Step::Override("mow", 0, "offset_deg", json!(offset))),
        (-9.0..9.0).prop_map(Step::Reimport),
        ("[EW][12][NS]1", 4.0..30.0).prop_map(|(tile, spacing)| Step::LocalRule(tile, spacing)),
        (0..3_u8, -200.0..200.0, 0.0..360.0)
            .prop_map(|(which, x, angle)| Step::Build(which, x, angle)),
        (-200.0..200.0).prop_map(Step::DrawRoad),
        Just(Step::Undo),
    ]
}

fn results(project: &Project) -> String {
    let problems: Vec<_> = project.world.problems.iter().map(|problem| problem.to_json()).collect();
    json!([project.get("lamps"), project.get("probes"), project.get("mow"), problems]).to_string()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_edits_end_where_a_cold_rebuild_does(steps in prop::collection::vec(any_step(), 1..12), threads in 1..5usize) {
        let mut project = Project::new(town(0.0));
        project.set("lighting/measure", false);
        let mut history = History::new("Open", project.document.clone());
        // The window's way: in slices so short that most passes are cut off by the next edit.
        let mut hurried = Engine::default();
        let mut hurry = |project: &Project| project.hurried(&mut hurried);
        for step in steps {
            match step {
                Step::Set(path, value) => project.set(path, value),
                Step::Override(section, which, field, value) => {
                    let ids: Vec<_> = project.snapshot().ids(section).cloned().collect();
                    project.set(&format!("{section}/{}/{field}", ids[which % ids.len()]), value);
                }
                Step::LocalRule(tile, spacing) => project.set("lamp_rules/local", json!({ "tiles": [tile], "spacing": spacing })),
                Step::Reimport(shift) => project.apply(&town(shift).edits()),
                Step::Build(which, x, angle) => project.apply(&[
                    Edit::put("house.obj", SourceFile::new(crate::fixtures::cube(30.0).into_bytes().into())),
                    Edit::set(format!("instances/{which}"), json!({ "asset": "house.obj", "position": [x, 0, -x], "rotation_deg": [0, angle, 0], "tags": ["building"] })),
                ]),
                Step::DrawRoad(x) => project.set("roads/new", json!({ "points": [[x, -150], [-x, 150]] })),
                Step::Undo => {
                    history.undo();
                    project.go_to(history.document().clone());
                }
            }
            history.push("Step", project.document.clone());
            hurry(&project);
            let ids: Vec<_> = project.snapshot().ids("lamps").collect();
            prop_assert_eq!(ids.len(), ids.iter().collect::<std::collections::BTreeSet<_>>().len());
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let cold = pool.install(|| results(&Project::of(project.document.clone())));
        prop_assert_eq!(&results(&project), &cold);
        project.world = std::iter::repeat_with(|| hurry(&project)).find(World::is_complete).unwrap();
        let hurried = results(&project);
        project.world = pool.install(|| World::derive_all(&REGISTRY, &project.document, &mut Engine::default()));
        prop_assert_eq!(&hurried, &results(&project));
    }
}

#[test]
fn an_edit_computes_only_the_tiles_within_its_reach() {
    let far_end = |shift: f64| {
        Map::default()
            .road("residential", &[(5.0, 50.0), (3000.0, 50.0)])
            .building((2900.0, 54.0 + shift), (2940.0, 80.0))
    };
    let mut project = Project::new(far_end(0.0));
    let tiles = |project: &Project| {
        project.world.report.computed.iter().filter_map(|(_, tile)| *tile).collect::<Vec<_>>()
    };

    let (before, lamp) = (project.document.clone(), project.all("lamps")[0].clone());
    project.set(&format!("{}/position/0", path_of("lamps", &lamp)), 20);
    assert_eq!(tiles(&project), [Tile { x: 0, z: 0 }; 2], "it is overridden, and checked");
    project.go_to(before);
    assert_eq!(project.world.report.computed, []);
    project.apply(&[Edit::set("lamp_rules/street/lumens", 1)]);
    assert_eq!(project.world.report.computed, []);

    project.apply(&far_end(3.0).edits());
    assert!(
        !tiles(&project).is_empty() && tiles(&project).iter().all(|tile| tile.x >= 20),
        "{:?}",
        tiles(&project)
    );
}
