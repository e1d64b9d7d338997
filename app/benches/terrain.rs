//! Times the sample course from cold, and after one point of an outline is moved.

mod memory;
mod timing;

use limelight_api::{Snapshot, World};
use limelight_derive::Engine;
use limelight_document::Edit;

use memory::print_peak_memory;
use timing::median_ms;

fn main() {
    let registry = limelight_app::registry();
    let mut document =
        registry.new_document(registry.samples.iter().find(|sample| sample.name == "golf"));
    let cold_ms =
        median_ms(3, |_| drop(World::derive_all(&registry, &document, &mut Engine::default())));
    let mut engine = Engine::default();
    let mut world = World::derive_all(&registry, &document, &mut engine);
    let snapshot = Snapshot::new(&registry, &document, &world);
    let (outlines, patches) =
        (snapshot.get("outlines").unwrap(), snapshot.terrain().unwrap().patches.len());
    println!("{:<30}{cold_ms:8.2} ms   {patches} patches", "cold");
    for surface in ["bunker", "fairway", "water"] {
        let own: Vec<_> = outlines
            .as_object()
            .unwrap()
            .iter()
            .filter(|(_, own)| own["surface"] == surface)
            .collect();
        let mut most = 0;
        let ms = median_ms(31, |run| {
            let (id, outline) = own[run % own.len()];
            let mut points = outline["points"].clone();
            points[run][0] = (points[run][0].as_f64().unwrap() + 1.0).into();
            let edit = Edit::set(format!("outlines/{id}/points"), points);
            document = Snapshot::new(&registry, &document, &world).apply(&[edit]).unwrap();
            world = World::derive_all(&registry, &document, &mut engine);
            most = most.max(
                world
                    .report
                    .computed
                    .iter()
                    .filter(|(stage, _)| *stage == "Shaping the terrain")
                    .count(),
            );
        });
        println!(
            "{:<30}{ms:8.2} ms   1/{:.0} of cold, at most {most} patches",
            format!("move a point of a {surface}"),
            cold_ms / ms
        );
    }
    print_peak_memory();
}
