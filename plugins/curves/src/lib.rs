//! The curve editor, the dope sheet and the transport.
//!
//! Curves, bindings, markers and shots are the document's own sections. This crate only edits them.
//! It shows the `Waveform` and `NoteLanes` channels, and knows nothing of where they come from.

mod axis;
mod commands;
mod drag;
mod edit;
mod editor;
mod following;
mod graph;
mod keyboard;
mod list;
mod listing;
mod menu;
mod pointer;
mod sheet;
mod timeline;
mod toolbar;
mod work;

use limelight_api::references::Reference;
use limelight_api::{Collection, PanelKind, Place, Registry, Workspace, icons};
use limelight_document::Record;
use limelight_document::sections::{Binding, CurveFile, Marker};

use edit::operations;
use editor::Editor;

pub fn register(registry: &mut Registry) {
    registry.collections.extend([
        Collection::of::<CurveFile>("Curves", icons::ICON_SHOW_CHART),
        Collection::of::<Binding>("Bindings", icons::ICON_LINK),
        Collection::of::<Marker>("Markers", icons::ICON_BOOKMARK),
    ]);
    registry.references.push(Reference {
        kind: "curve",
        none: "None",
        options: |snapshot, _| snapshot.ids(CurveFile::SECTION).map(|id| id.to_string()).collect(),
        name_of: |path| path.strip_prefix("curves/").map(String::from),
    });
    registry.commands.extend(commands::COMMANDS);
    registry.operation::<operations::SetKey>();
    registry.operation::<operations::Convert>();
    registry.operation::<operations::Simplify>();
    registry.operation::<operations::Stretch>();
    registry.operation::<edit::ripple::Ripple>();
    let below = |title, icon, create| PanelKind {
        title,
        icon,
        workspaces: &[Workspace::Animation],
        place: Place::Below,
        create,
    };
    registry.panels.push(below("Curves", icons::ICON_TIMELINE, || Box::new(Editor::graph())));
    registry
        .panels
        .push(below("Dope sheet", icons::ICON_VIEW_TIMELINE, || Box::new(Editor::sheet())));
}
