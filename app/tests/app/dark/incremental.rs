//! The analysis in passes that are cut short, as the window makes them.

use limelight_api::World;
use limelight_derive::Engine;
use limelight_geometry::Random;

use super::*;

#[test]
fn edits_in_a_hurry_end_where_a_cold_analysis_does() {
    let (mut project, mut random, mut engine) =
        (sparse(), Random::named("dark"), Engine::default());
    let mut hurry = |project: &Project| project.hurried(&mut engine);
    for step in 0..16 {
        let lamps = project.all("lamps");
        let lamp = path_of("lamps", &lamps[random.bits() as usize % lamps.len()]);
        let (x, z) = (random.between(-140.0, 140.0), random.between(-9.0, 9.0));
        match step % 8 {
            0 => project.set(&format!("{lamp}/position"), [x, 0.0, z]),
            1 => project.set(&format!("{lamp}/removed"), true),
            2 => project.set("props/wall", json!({ "position": [x, 0, z], "size": [2, 20, 6] })),
            3 => project.set(&format!("{lamp}/lumens"), random.between(0.0, 20_000.0)),
            4 => project.set("lighting_areas/a", json!({ "kind": random.pick(["dark", "no_lamps"]), "points": ring((x, z), (x + 40.0, 30.0)) })),
            5 => project.set("lights/a", json!({ "kind": "point", "position": [x, 9, z], "candela": 3000 })),
            6 => project.set("lighting_targets/residential/minimum", random.between(1.0, 3.0)),
            _ => project.set("lamp_rules/street/spacing", random.between(40.0, 90.0)),
        }
        (0..step % 5).for_each(|_| drop(hurry(&project)));
        assert!(
            project.lighting_report()
                == Project::of(project.document.clone()).drawn().lighting_report(),
            "step {step}"
        );
    }
    let cold = project.lighting_report();
    project.world = std::iter::repeat_with(|| hurry(&project)).find(World::is_complete).unwrap();
    assert!(project.lighting_report() == cold);
}

#[test]
fn rule_lamps_show_before_the_fill_does() {
    let (project, mut engine) = (sparse(), Engine::default());
    let count = |world: &World| {
        limelight_api::Snapshot::new(&REGISTRY, &project.document, world).ids("lamps").count()
    };
    let pass = || project.hurried(&mut engine);
    let (all, ruled) =
        (project.all("lamps").len(), project.all("lamps").len() - fill_lamps(&project).len());
    let counts: Vec<_> = std::iter::repeat_with(pass)
        .take_while(|world| !world.is_complete())
        .map(|world| count(&world))
        .collect();
    assert!(all > ruled && counts.iter().filter(|&&own| own == ruled).count() > 3, "{counts:?}");
}
