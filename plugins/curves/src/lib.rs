//! The curve editor and the playhead.
//!
//! Curves and bindings are the document's own sections. This crate only edits them.

mod draw;
mod editor;
mod graph;
mod keys;
mod ruler;
mod toolbar;
mod window;

use limelight_api::{Collection, Command, PanelKind, Place, Registry, Workspace, icons};
use limelight_document::sections::{Binding, CurveFile};

pub fn register(registry: &mut Registry) {
    registry.collections.push(Collection::of::<CurveFile>("Curves", icons::ICON_SHOW_CHART));
    registry.collections.push(Collection::of::<Binding>("Bindings", icons::ICON_LINK));
    registry.commands.push(Command::adding("Add curve", editor::add_curve));
    registry.panels.push(PanelKind {
        title: "Curves",
        workspaces: &[Workspace::Animation],
        place: Place::Below,
        create: || Box::new(editor::CurveEditor::default()),
    });
}
