//! What is built, cached and exported.

use limelight_api::World;
use limelight_derive::{DiskCache, Engine};
use limelight_document::Edit;
use limelight_impostors::Built;
use limelight_impostors::plan::Building;

use super::*;

#[track_caller]
fn check_silhouettes(own: &Impostors, building: &Building) {
    let (made, source) = (own.workshop.impostor(building), building.faces());
    let [near, distant] = [&made.near, &made.distant]
        .map(|shell| Likeness::new(&source, &made.bare(shell), 192, true).silhouette);
    assert!(near >= 0.98 && distant >= 0.75, "{}: {near} and {distant}", building.subject.id);
}

#[test]
fn the_kits_buildings_share_prefabs_and_keep_their_budgets_and_silhouettes() {
    let project = Project::sample("city").drawn();
    let own = impostors(&project);
    let all: Vec<_> = own.plan.buildings().collect();
    let prefabs: std::collections::BTreeSet<_> = all.iter().map(|own| own.prefab()).collect();
    assert!(prefabs.len() * 10 < all.len() * 8, "{} of {}", prefabs.len(), all.len());
    let largest = all.iter().max_by_key(|own| own.source().len()).unwrap();
    let meshes: std::collections::BTreeSet<_> =
        largest.source().iter().map(|own| own.mesh.key()).collect();
    let triangles = largest.faces().triangle_count;
    assert!(triangles > 10_000 && meshes.len() < 20, "{triangles} from {}", meshes.len());
    for building in all.iter().step_by(23).chain([largest]) {
        let (made, id) = (own.workshop.impostor(building), &building.subject.id);
        assert!(made.near.triangle_count() <= 5000.min(made.source_triangles), "{id}");
        check_silhouettes(own, building);
    }
}

#[test]
fn a_footprint_is_plain_until_the_kit_is_asked_for_and_its_party_wall_is_blank() {
    let house = json!({ "building": "yes", "height": 16 });
    let map = row(1).block(house.clone(), (10.0, 80.0), (21.6, 91.6)).block(
        house,
        (21.6, 80.0),
        (33.2, 91.6),
    );
    let mut project = Project::new(map).drawn();
    let figures = |project: &Project, field: &str| {
        let ids = project.snapshot().ids("impostors");
        let mut all: Vec<_> = ids
            .map(|id| project.get(&format!("impostors/{id}/{field}")).as_u64().unwrap())
            .collect();
        all.sort_unstable();
        all
    };
    assert_eq!(figures(&project, "source_triangles"), [10; 3]);
    project.set("city/facades", "kit");
    assert!(figures(&project, "source_triangles")[0] > 2000);
    // Each wall has twenty bays, of which one is a door.
    assert_eq!(figures(&project, "pane_triangles"), [3, 3, 4].map(|walls| walls * 19 * 2));
}

#[test]
fn the_export_leaves_out_what_is_tagged_and_repeats_to_the_byte() {
    let folder = estate();
    folder.run("export p impostors --out o");
    let report = folder.json("o/impostors/report.json");
    let rows = report["buildings"].as_array().unwrap();
    let brief =
        |own: &Value| json!([own["id"], own["source_triangles"], own["triangles"], own["zone"]]);
    assert_eq!(
        rows.iter().map(brief).collect::<Value>(),
        json!([["a", 12, 10, "E1S1"], ["b", 12, 10, "E2S1"], ["c", 12, 10, "E3S1"]])
    );
    assert!(rows[0]["prefab"] == rows[1]["prefab"] && report["prefabs"] == 2);
    let parts = ["geometry_bytes", "lowest_mip_bytes", "emissive_and_reflective_bytes"]
        .map(|own| report[own].as_u64().unwrap());
    assert_eq!(report["resident_bytes"], parts.iter().sum::<u64>());

    let ((width, albedo), (half, _)) = (
        folder.image("o/impostors/zone_E1S1_albedo.png"),
        folder.image("o/impostors/zone_E1S1_finish.png"),
    );
    assert!(width == 2 * half && albedo.chunks(3).all(|own| own[0] == 0 && own[1] > 200));
    folder.run("new q");
    folder.run("import q o/impostors/zone_E1S1.glb");
    let bounds = folder.open("q").world.bounds();
    assert!(
        bounds.min.abs_diff_eq(vec3(30.0, 0.0, 30.0), 0.01)
            && bounds.max.abs_diff_eq(vec3(50.0, 30.0, 40.0), 0.01),
        "{bounds:?}"
    );

    let first = folder.contents("o");
    folder.run("export p impostors --out o");
    assert!(folder.contents("o") == first, "from the cache");
    folder.run("export p impostors --tiles E4S1 --out some");
    assert_eq!(folder.json("some/impostors/report.json")["buildings"][0]["id"], "b");
    folder.run("unset p instances/c");
    folder.run("export p impostors --out o");
    assert_eq!(folder.contents("o").len(), first.len() - 3);
}

#[test]
fn an_override_changes_one_building_and_outlives_it() {
    let folder = estate();
    folder.run("set p impostors/a/treatment hibernate");
    assert_eq!(
        [folder.ask("get p impostors/a/triangles"), folder.ask("get p impostors/b/triangles")],
        [0, 10]
    );
    folder.fails("set p impostors/a/budget 3", 1, "12");
    folder.fails("set p impostors/nobody/budget 300", 1, "no such thing");
    folder.run("unset p instances/a");
    let mut project = folder.open("p");
    assert!(project.world.problems[0].message.starts_with("Orphan"));
    project.fix("Discard");
    assert!(project.world.problems.is_empty());
}

#[test]
fn changing_one_prefab_rebuilds_only_what_uses_it() {
    let folder = estate();
    let document = folder.open("p").document;
    let built = |edits: &[Edit]| {
        let mut engine = Engine::with_disk(DiskCache::new(folder.path("cache")));
        let world = World::derive_all(&REGISTRY, &document.apply(edits).unwrap(), &mut engine);
        let Impostors { plan, workshop, .. } = world.channels.get().unwrap();
        plan.zones.values().for_each(|own| drop(workshop.zone(own)));
        workshop.built()
    };
    assert_eq!(built(&[]), Built { prefabs: 2, zones: 3 });
    assert_eq!(built(&[]), Built::default());
    let mut hall = document.get("prefabs/hall").unwrap();
    hall["items"]["body"]["scale"] = json!([1, 2, 1]);
    assert_eq!(built(&[Edit::set("prefabs/hall", hall)]), Built { prefabs: 1, zones: 2 });
    assert_eq!(
        built(&[Edit::set("instances/c/position", [840, 0, 30])]),
        Built { prefabs: 0, zones: 1 }
    );
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn corpus_buildings_keep_their_silhouettes() {
    let names = ('A'..='H').flat_map(|own| {
        ["", "_withoutBase"].map(|end| format!("models/kaykit/building_{own}{end}.gltf"))
    });
    let models: Vec<_> = names.map(|own| corpus(&own)).collect();
    for (files, step) in [(models, 1), (vec![corpus("cities/nyc_west_village.osm.pbf")], 61)] {
        let empty = REGISTRY.new_document(None).apply(&[Edit::set("city/facades", "kit")]).unwrap();
        let project = Project::importing(&empty, &files, &Default::default()).drawn();
        let own = impostors(&project);
        let all: Vec<_> = own.plan.buildings().step_by(step).collect();
        assert!(all.len() >= 16);
        for building in all {
            check_silhouettes(own, building);
        }
    }
}
