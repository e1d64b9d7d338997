//! Rocks: designs with a live preview, their copies placed by hand or scattered, and their export.
//!
//! It reads the `Course` and `Terrain` channels, and changes neither.

mod draw;
mod export;
mod items;
mod looks;
mod model;
mod panel;
mod placed;
mod scatter;
mod tool;

use limelight_api::{Collection, PanelKind, Place, Registry, Workspace, icons};

pub use model::Rock;

pub fn register(registry: &mut Registry) {
    registry.section::<Rock>();
    registry.section::<model::Scatter>();
    registry.section::<model::RockOverride>();
    registry.steps.push(scatter::derive);
    registry.drawing_steps.push(draw::derive);
    registry.collections.extend([
        Collection::of::<Rock>("Rocks", icons::ICON_LANDSLIDE),
        Collection::of::<model::Scatter>("Rock scatters", icons::ICON_SCATTER_PLOT),
        items::COLLECTION,
    ]);
    registry.references.extend(items::REFERENCES);
    registry.boxes.push(items::bounds);
    registry.operation::<items::UsePreset>();
    registry.exporters.push(export::EXPORTER);
    registry.bulk_exports.push(export::BULK);
    registry.tools.push(tool::tool());
    registry.commands.extend(tool::COMMANDS);
    registry.panels.push(PanelKind {
        title: panel::TITLE,
        icon: icons::ICON_LANDSLIDE,
        workspaces: &[Workspace::Course],
        place: Place::Right,
        create: || Box::new(panel::RocksPanel::default()),
    });
}
