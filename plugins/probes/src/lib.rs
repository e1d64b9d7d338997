//! Reflection probes: one for each cell of each tile, corrected by hand.
//!
//! It reads the `City` channel. It says which cube maps there are, and the renderer captures them.

mod cube_maps;
mod items;
mod model;
mod panel;
mod place;
mod probe;
mod push;
pub mod sight;
mod stages;
mod tool;

use limelight_api::{Command, PanelKind, Place, Registry, Workspace, icons};

pub use probe::{Probe, Reason};

pub fn register(registry: &mut Registry) {
    registry.section::<model::ProbeRules>();
    registry.section::<model::ProbeOverride>();
    registry.steps.push(stages::derive);
    sight::register(registry);
    registry.collections.push(items::COLLECTION);
    registry.exporters.push(items::EXPORTER);
    registry.tools.push(tool::tool());
    registry
        .commands
        .push(Command::adding("Add probe", |cx| cx.session.placing = Some(tool::PLACING)));
    registry.panels.push(PanelKind {
        title: "Probe placement",
        icon: icons::ICON_PANORAMA_PHOTOSPHERE,
        workspaces: &[Workspace::Lighting],
        place: Place::Right,
        create: || Box::new(panel::ui),
    });
    cube_maps::register(registry);
}
