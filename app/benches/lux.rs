//! Times the analysis and the fill of the 726-tile sample, from cold and after a lamp is moved.

mod memory;
mod timing;

use limelight_api::{Snapshot, World};
use limelight_derive::Engine;
use limelight_document::Edit;

use memory::print_peak_memory;
use timing::median_ms;

fn main() {
    let registry = limelight_app::registry();
    let sample =
        registry.new_document(registry.samples.iter().find(|sample| sample.name == "manhattan"));
    for (name, stretch) in [("as it comes", 1.0), ("with spacing tripled", 3.0)] {
        let rules = sample.get("lamp_rules").unwrap();
        let wider = rules.as_object().unwrap().iter().map(|(id, rule)| {
            Edit::set(
                format!("lamp_rules/{id}/spacing"),
                rule["spacing"].as_f64().unwrap() * stretch,
            )
        });
        let mut document = sample.apply(&wider.collect::<Vec<_>>()).unwrap();
        let (mut engine, mut world) = (Engine::default(), World::default());
        let cold_ms =
            median_ms(1, |_| world = World::derive_all(&registry, &document, &mut engine));
        let ids: Vec<_> =
            Snapshot::new(&registry, &document, &world).ids("lamps").cloned().collect();
        let (filled, ruled): (Vec<_>, Vec<_>) =
            ids.into_iter().partition(|id| id.starts_with("fill-"));
        println!("manhattan {name}: {} lamps, and {} of the fill", ruled.len(), filled.len());
        println!("{:<44}{:8.2} s", "cold, from the source's bytes to the fill", cold_ms / 1e3);

        // As in the window: the edit, and then every stage to its end, the fill too.
        let ms = median_ms(61, |run| {
            let snapshot = Snapshot::new(&registry, &document, &world);
            let path = format!("lamps/{}/position", ruled[run * 997 % ruled.len()]);
            let place = snapshot.vector(&path).unwrap() + glam::vec3(3.0, 0.0, 2.0);
            document = snapshot.apply(&[Edit::set(path, place)]).unwrap();
            world = World::derive_all(&registry, &document, &mut engine);
            assert!(world.report.computed.iter().any(|(stage, _)| *stage == "Summing the light"));
        });
        println!("{:<44}{ms:8.2} ms   1/{:.0} of cold", "move a lamp", cold_ms / ms);
    }
    print_peak_memory();
}
