//! What an undo step keeps in memory. It is a benchmark of its own, since counting slows allocation.

use std::alloc::System;

use limelight_api::{Snapshot, World};
use limelight_derive::Engine;
use limelight_document::{Edit, History};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const STEPS: usize = 2000;

fn main() {
    let registry = limelight_app::registry();
    let document =
        registry.new_document(registry.samples.iter().find(|sample| sample.name == "manhattan"));
    let world = World::derive(&registry, &document, &mut Engine::default());
    let snapshot = Snapshot::new(&registry, &document, &world);
    let mut history = History::new("Open", document.clone());
    let region = Region::new(ALLOCATOR);
    for id in snapshot.ids("lamps").take(STEPS) {
        let edit = Edit::set(format!("lamps/{id}/position/1"), 3);
        history.push(
            "Move lamp",
            Snapshot { document: history.document(), ..snapshot }.apply(&[edit]).unwrap(),
        );
    }
    let change = region.change();
    assert_eq!(history.cursor(), STEPS);
    println!(
        "{STEPS} steps, each moving another lamp: {:.1} KiB a step",
        (change.bytes_allocated - change.bytes_deallocated) as f64 / STEPS as f64 / 1024.0
    );
}
