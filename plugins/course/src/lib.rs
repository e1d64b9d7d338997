//! A golf course's outlines: imported from maps and drawings, and drawn and changed by hand.
//!
//! It publishes the `Course` and `Aerial` channels. It knows nothing of mowing.

mod aerial;
mod classify;
mod correct;
mod draw;
mod editing;
mod generator;
mod holes;
mod islands;
mod items;
mod model;
mod operations;
mod panel;
mod pen;
mod read;
mod relief;
mod reshape;
mod shape;
mod stages;
mod tool;
mod words;

use limelight_api::{Registry, Sample};

pub fn register(registry: &mut Registry) {
    registry.section::<model::OutlineOverride>();
    registry.section::<model::SurfaceRule>();
    registry.section::<model::AerialSettings>();
    // Ahead of the importer that would take it for a texture.
    registry.importers.insert(0, aerial::IMPORTER);
    registry.operation::<operations::Smooth>();
    registry.operation::<operations::Split>();
    registry.commands.extend(pen::COMMANDS);
    registry.panels.push(panel::PANEL);
    registry.ground_steps.push(stages::derive);
    registry.drawing_steps.push(aerial::derive);
    registry.drawing_steps.push(draw::derive);
    registry.map_readers.push(|maps| read::shapes(maps, &[]).tally);
    registry.collections.extend(items::collections());
    registry.tools.push(tool::tool());
    registry.samples.push(Sample {
        name: "golf",
        title: "Eighteen holes",
        summary: "Shape ponds and bunkers, turn the mow lines, and export the terrain.",
        picture: include_bytes!("../../../assets/samples/golf.png"),
        edits: generator::course,
    });
}
