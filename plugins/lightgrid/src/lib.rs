//! Light grids: where their volumes go, baking them into the project's `baked/`, and lighting the
//! picture from them.
//!
//! It bakes against what the other plugins' painters draw, and knows none of them.

pub mod bake;
mod export;
mod items;
mod model;
mod panel;
pub mod plan;
mod sample;
mod status;
pub mod store;
mod view;

use limelight_api::{BakingStep, PanelKind, Place, Registry, Workspace, icons};
use limelight_document::Record;

pub use model::GridSettings;
pub use sample::sample;
pub use status::{Status, faults};

pub fn register(registry: &mut Registry) {
    registry.section::<GridSettings>();
    registry.section::<model::VolumeOverride>();
    registry.baking_steps.push(BakingStep {
        section: model::VolumeOverride::SECTION,
        export: export::EXPORTER.name,
        has_baked: |bakes| !store::files(bakes.folder()).is_empty(),
        run: plan::derive,
    });
    registry.collections.push(items::COLLECTION);
    registry.exporters.push(export::EXPORTER);
    registry.bulk_exports.push(export::BULK);
    registry.painters.push(view::paint);
    registry.finishers.push(view::finish);
    registry.tools.extend(view::tools());
    registry.commands.push(panel::BAKE);
    registry.tile_layers.push(panel::tiles::LAYER);
    registry.tile_commands.push(panel::tiles::BAKE);
    registry.panels.push(PanelKind {
        title: panel::TITLE,
        icon: icons::ICON_GRAIN,
        workspaces: &[Workspace::Lighting],
        place: Place::Right,
        create: || Box::new(panel::GridPanel::default()),
    });
}
