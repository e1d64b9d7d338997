//! Surveys: scans, height rasters and terrain meshes, put in their places and joined.
//!
//! It reads the `Course` channel for its break lines, and publishes `Natural`.

mod import;
mod items;
mod model;
mod natural;
mod origin;
mod overlay;
mod panel;
mod patch;
mod placement;
mod problems;

use limelight_api::{Collection, PanelKind, Place, Registry, Workspace, icons};

pub fn register(registry: &mut Registry) {
    registry.section::<model::Survey>();
    registry.section::<model::Gridding>();
    registry.batch_importers.push(import::IMPORTER);
    registry.followers.push(origin::follow);
    registry.operation::<origin::Recentre>();
    registry.ground_steps.push(natural::derive);
    registry.drawing_steps.push(overlay::derive);
    registry.collections.push(items::COLLECTION);
    registry.collections.push(Collection::of::<model::Gridding>("Gridding", icons::ICON_GRID_ON));
    registry.tools.push(overlay::tool());
    registry.panels.push(PanelKind {
        title: "Surveys",
        icon: icons::ICON_RADAR,
        workspaces: &[Workspace::Course],
        place: Place::TopLeft,
        create: || Box::new(panel::ui),
    });
}
