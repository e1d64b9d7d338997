//! Roads, intersections and buildings, from the imported maps and from what the artist draws and places.
//!
//! It publishes the `City` channel and draws it. It knows nothing of lamps or probes.

mod build;
mod buildings;
mod classify;
mod generator;
mod hills;
mod items;
mod junctions;
mod kerbs;
mod kit;
mod mesh_buildings;
mod mesh_streets;
mod model;
mod road_tool;
mod roads;
mod stages;
mod streets;
mod tiles;
mod tool;

use limelight_api::{Command, Registry, Sample};

pub fn register(registry: &mut Registry) {
    registry.section::<model::RoadOverride>();
    registry.section::<model::CitySettings>();
    registry.commands.push(Command::adding("Draw road", road_tool::start));
    registry.inspectors.push(("roads", road_tool::inspect));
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
