//! Roads, intersections and buildings, read from the imported maps.
//!
//! It publishes the `City` channel and draws it. It knows nothing of lamps or probes.

mod build;
mod buildings;
mod classify;
mod generator;
mod items;
mod junctions;
mod kerbs;
mod mesh_buildings;
mod mesh_streets;
mod stages;
mod streets;
mod tool;

use limelight_api::{Registry, Sample};

pub fn register(registry: &mut Registry) {
    registry.steps.push(stages::derive);
    registry.drawing_steps.push(stages::draw);
    registry.map_readers.push(build::tally);
    registry.collections.extend(items::collections());
    registry.tools.extend(tool::tools());
    registry.samples.push(Sample {
        name: "city",
        title: "Harbour town",
        summary: "Tune the rules that place lamps and probes, then correct them by hand.",
        picture: include_bytes!("../../../assets/samples/city.png"),
        edits: generator::town,
    });
    registry.samples.push(Sample {
        name: "manhattan",
        title: "Manhattan",
        summary: "The same generator at full size: an island of 726 tiles.",
        picture: &[],
        edits: generator::manhattan,
    });
}
