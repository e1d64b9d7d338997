//! Cameras, lights, props and the sky: the things that a demo maker keys.
//!
//! All their fields are live, so nothing here is derived. It knows nothing of how curves are edited.

mod demo;
mod draw;
mod model;
mod panel;
mod tool;

use limelight_api::{Collection, PanelKind, Registry, Sample, Workspace, icons};

pub fn register(registry: &mut Registry) {
    registry.section::<model::Environment>();
    registry.section::<model::Camera>();
    registry.section::<model::Light>();
    registry.section::<model::Prop>();
    registry.steps.push(draw::extent);
    registry.painters.push(draw::paint);
    registry.collections.extend([
        Collection::of::<model::Environment>("Environment", icons::ICON_SUNNY),
        Collection::of::<model::Camera>("Cameras", icons::ICON_VIDEOCAM),
        Collection::of::<model::Light>("Lights", icons::ICON_LIGHTBULB),
        Collection::of::<model::Prop>("Props", icons::ICON_DEPLOYED_CODE),
    ]);
    registry.tools.push(tool::tool());
    registry.commands.extend(panel::COMMANDS);
    registry.panels.push(PanelKind {
        title: "Scene",
        workspace: Workspace::Animation,
        wide: false,
        create: || Box::new(panel::ui),
    });
    registry.samples.push(Sample {
        name: "demo",
        title: "Lantern walk",
        summary: "Key a camera, a focus pull and lights, in curves that reload as you type.",
        picture: include_bytes!("../../../assets/samples/demo.png"),
        edits: demo::edits,
    });
}
