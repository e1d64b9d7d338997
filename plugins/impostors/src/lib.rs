//! Impostors for every building, the streaming that holds only the camera's tiles in full, and the
//! world map.
//!
//! It takes buildings from the `Lots` channel, and knows none of the plugins that make them.

mod export;
mod items;
mod levels;
mod map;
mod memory;
mod model;
mod panel;
pub mod plan;
mod skin;
pub mod stream;
mod workshop;
mod zone;

use limelight_api::{PanelKind, Place, Registry, Workspace, icons};

pub use memory::Memory;
pub use workshop::{Built, Workshop};
pub use zone::Zone;

pub fn register(registry: &mut Registry) {
    registry.section::<model::ImpostorSettings>();
    registry.section::<model::ImpostorOverride>();
    registry.tracing_steps.push(plan::derive);
    registry.collections.push(items::COLLECTION);
    registry.details.push(items::DETAILS);
    registry.exporters.push(export::EXPORTER);
    registry.bulk_exports.push(export::BULK);
    registry.finishers.push(stream::finish);
    registry.cube_finishers.push(stream::finish_cube);
    registry.tile_layers.extend(map::LAYERS);
    registry.panels.extend([
        PanelKind {
            title: panel::TITLE,
            icon: icons::ICON_LOCATION_CITY,
            workspaces: &[Workspace::Lighting],
            place: Place::Right,
            create: || Box::new(panel::ImpostorPanel::default()),
        },
        PanelKind {
            title: "World map",
            icon: icons::ICON_MAP,
            workspaces: &[Workspace::Lighting],
            place: Place::TopLeft,
            create: || Box::new(map::WorldMap::default()),
        },
    ]);
}
