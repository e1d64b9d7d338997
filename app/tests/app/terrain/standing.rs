//! What the other features put on the terrain.

use super::*;

#[test]
fn lamps_probes_buildings_and_props_stand_on_the_terrain() {
    let town = || {
        Map::default()
            .road("residential", &[(-100.0, 10.0), (100.0, 10.0)])
            .building((20.0, 30.0), (60.0, 60.0))
    };
    let (folder, flat) = (on_slope(town()), Project::new(town()));
    folder.run(r#"set p props/crate {"position":[30,0,-40],"size":[2,2,2]}"#);
    let mut buried = folder.open("p");
    buried.fix("Raise");
    assert!(buried.get("props/crate/position/1") == 56.0 && buried.world.problems.is_empty());
    folder.run(r#"do p stand-on-ground {"paths":["props/crate"]}"#);
    let project = folder.open("p");
    assert_eq!(project.get("props/crate/position/1"), 56.0);
    for section in ["lamps", "probes"] {
        assert!(!flat.all(section).is_empty());
        for low in flat.all(section) {
            let high = vector(&project.get(&path_of(section, &low))["position"]);
            assert!(
                high.distance(vector(&low["position"]) + glam::DVec3::Y * plane(place(&low)))
                    < 0.002,
                "{low} {high}"
            );
        }
    }
    let building = &project.all("buildings")[0];
    assert_eq!([&building["base"], &building["top"]], [49.0, 74.5]);
    let [high, low] = [project, flat.drawn()].map(|mut own| {
        own.set("lighting/fill", false);
        own.lighting_report()["average_lux"].as_f64().unwrap()
    });
    assert!((high / low - 1.0).abs() < 0.03, "{high} {low}");
}
