//! Metaballs, and flocks that drive them or any model.
//!
//! They are added to a picture after its cube maps, which do not show them.

mod commands;
mod draw;
mod flights;
mod model;
mod panel;
mod tool;

use limelight_api::references::Reference;
use limelight_api::{Collection, Lifetimes, PanelKind, Place, Registry, Workspace, icons};
use limelight_document::Record;

use model::{Ball, Flock, Metaballs};

pub fn register(registry: &mut Registry) {
    registry.section::<Metaballs>();
    registry.section::<Ball>();
    registry.section::<Flock>();
    registry.steps.push(draw::check);
    registry.drawing_steps.push(flights::derive);
    registry.finishers.push(draw::finish);
    registry.collections.extend([
        Collection::of::<Metaballs>("Metaballs", icons::ICON_BUBBLE_CHART),
        Collection::of::<Ball>("Balls", icons::ICON_CIRCLE),
        Collection::of::<Flock>("Flocks", icons::ICON_RAVEN),
    ]);
    registry.references.push(Reference {
        kind: "metaballs",
        none: "The first",
        options: |snapshot, _| snapshot.ids(Metaballs::SECTION).map(|id| id.to_string()).collect(),
        name_of: |path| path.strip_prefix("metaballs/").map(String::from),
    });
    registry.lifetimes.push(Lifetimes {
        section: Flock::SECTION,
        noun: "Flock",
        moments: &[],
        all: |document| document.records::<Flock>().map(|(id, own)| (id, own.lifetime())).collect(),
    });
    registry.boxes.push(tool::bounds);
    registry.tools.push(tool::tool());
    registry.commands.extend(commands::COMMANDS);
    registry.panels.push(PanelKind {
        title: panel::TITLE,
        icon: icons::ICON_BUBBLE_CHART,
        workspaces: &[Workspace::Animation],
        place: Place::Right,
        create: || Box::new(panel::EffectsPanel::default()),
    });
}
