//! GNU Rocket: a server for running demos, and the files of its editors and players.
//!
//! A track is a curve, or one channel of one. Only `panel` knows the window.

mod catalog;
mod export;
mod fit;
mod import;
mod model;
mod panel;
pub mod server;

use limelight_api::{PanelKind, Place, Registry, Workspace, icons};

pub fn register(registry: &mut Registry) {
    registry.section::<model::RocketSettings>();
    registry.importers.insert(0, import::IMPORTER);
    registry.exporters.push(export::EXPORTER);
    registry.steps.push(export::note_odd_names);
    registry.panels.push(PanelKind {
        title: "Rocket",
        icon: icons::ICON_ROCKET_LAUNCH,
        workspaces: &[Workspace::Animation],
        place: Place::Right,
        create: || Box::new(panel::RocketPanel::default()),
    });
}
