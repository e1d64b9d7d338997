//! The finished ground: the natural one with its ponds and bunkers dug, the masks of its surfaces,
//! its view and its exports.
//!
//! It reads the `Natural` and `Course` channels, and publishes `Terrain` and `Ponds`.

mod export;
mod frame;
mod masks;
mod model;
mod panel;
mod shape;
mod stand;
mod tool;
mod view;

use limelight_api::{Collection, PanelKind, Place, Registry, Workspace, icons};

pub fn register(registry: &mut Registry) {
    registry.section::<model::TerrainSettings>();
    registry.section::<model::FrameSettings>();
    registry.collections.extend([
        Collection::of::<model::TerrainSettings>("Terrain", icons::ICON_LANDSCAPE),
        Collection::of::<model::FrameSettings>("Export frame", icons::ICON_CROP),
    ]);
    registry.exporters.extend([export::heightmap::EXPORTER, export::masks::EXPORTER]);
    registry.tools.extend(tool::tools());
    registry.boxes.push(frame::bounds);
    registry.inspectors.push(("export_frame", |ui, cx, _| panel::frame_centre(ui, cx)));
    registry.inspectors.push(("water", panel::profile_button));
    registry.inspectors.push(("bunkers", panel::profile_button));
    registry.inspectors.push(("outlines", panel::inspect_outline));
    registry.panels.push(PanelKind {
        title: "Terrain",
        icon: icons::ICON_LANDSCAPE,
        workspaces: &[Workspace::Course],
        place: Place::Right,
        create: || Box::new(panel::ui),
    });
    registry.operation::<stand::Stand>();
    registry.reviews.push(stand::buried);
    registry.commands.push(stand::COMMAND);
    shape::register(registry);
    masks::register(registry);
    view::register(registry);
}
