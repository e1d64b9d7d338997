//! Mow lines: a direction for each fairway, green and tee, which the artist can turn.
//!
//! It reads the `Course` channel, and publishes `Turf` for the terrain to draw.

mod cuts;
mod direction;
mod draw;
mod export;
mod items;
mod matching;
mod model;
mod panel;
mod tool;

use limelight_api::{PanelKind, Place, Registry, Workspace, icons};

pub fn register(registry: &mut Registry) {
    registry.section::<model::MowOverride>();
    registry.section::<model::MowSettings>();
    registry.section::<model::MowCut>();
    registry.steps.push(matching::derive);
    registry.steps.push(draw::derive);
    registry.operation::<cuts::SplitMow>();
    registry.painters.push(draw::stripes);
    registry.collections.push(items::COLLECTION);
    registry.exporters.push(export::EXPORTER);
    registry.tools.push(tool::tool());
    registry.panels.push(PanelKind {
        title: "Mow lines",
        icon: icons::ICON_GRASS,
        workspaces: &[Workspace::Course],
        place: Place::Right,
        create: || Box::new(panel::ui),
    });
}
