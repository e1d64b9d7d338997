//! Branch cards: models and built-in twigs, baked into maps, and the course's trees made of them.
//!
//! It reads the `Library`, `Pictures` and `PlainTrees` channels.

mod cards;
mod draw;
mod export;
mod import;
mod items;
mod model;
mod panel;
mod parts;

use limelight_api::{Collection, Command, PanelKind, Place, Registry, Workspace, icons};

pub fn register(registry: &mut Registry) {
    registry.section::<model::Branch>();
    registry.section::<model::PartOverride>();
    // Ahead of the importer that would only place it.
    registry.importers.insert(0, import::IMPORTER);
    registry.drawing_steps.extend([cards::derive, draw::derive]);
    registry.painters.push(draw::plant);
    registry
        .collections
        .extend([Collection::of::<model::Branch>("Branches", icons::ICON_ECO), items::PARTS]);
    registry.references.push(items::REFERENCE);
    registry.boxes.push(draw::bounds);
    registry.tools.push(draw::tool());
    registry.operation::<items::Fit>();
    registry.exporters.push(export::EXPORTER);
    registry.commands.push(Command::adding("Add branch card", panel::add_twig));
    registry.panels.push(PanelKind {
        title: panel::TITLE,
        icon: icons::ICON_ECO,
        workspaces: &[Workspace::Course],
        place: Place::Right,
        create: || Box::new(panel::BranchesPanel::default()),
    });
}
