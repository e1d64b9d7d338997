//! A rock's preview as a slider moves, and all its levels and maps. `scripts/bench_rocks.py` runs this
//! beside Blender.

mod timing;

use std::hint::black_box;
use std::time::Duration;

use glam::DVec2;
use limelight_api::{Depth, World};
use limelight_derive::Engine;
use limelight_document::Edit;
use limelight_rock::{Lattice, Maps};
use limelight_rocks::Rock;
use serde_json::json;
use timing::median_ms;

/// From an edit to a world that shows it, as the window's thread of passes makes it.
fn slider_ms(sample: &str, record: &str, field: &str) -> f64 {
    let (registry, mut engine) = (limelight_app::registry(), Engine::default());
    let document = registry.new_document(registry.samples.iter().find(|own| own.name == sample));
    let document = document.apply([&Edit::set(record, json!({ "seed": 7 }))]).unwrap();
    World::derive_all(&registry, &document, &mut engine);
    median_ms(41, |run| {
        let moved = document
            .apply([&Edit::set(format!("{record}/{field}"), 0.3 + run as f64 / 97.0)])
            .unwrap();
        let slice = Some(Duration::from_millis(12));
        black_box(World::derive_near(
            Depth::Drawing,
            &registry,
            &moved,
            &mut engine,
            DVec2::ZERO,
            slice,
        ));
    })
}

fn main() {
    let rock = Rock::default();
    let whole_ms = median_ms(7, |run| {
        let finest = Lattice::new(&limelight_rock::Preset::Boulder.form(run as u32), 0);
        let maps = Maps::bake(&finest, &rock.coat(None), rock.baking());
        black_box(finest.levels(&maps.mesh, rock.game_level));
    });
    for (title, ms) in [
        ("seven levels and three 1024 px maps", whole_ms),
        ("a rock's slider, alone", slider_ms("", "rocks/rock", "sharpness")),
        ("a rock's slider, on the course", slider_ms("golf", "rocks/rock", "sharpness")),
        ("a twig's slider, alone", slider_ms("", "branches/twig", "leaf_density")),
    ] {
        println!("{title:<44}{ms:8.1} ms");
    }
}
