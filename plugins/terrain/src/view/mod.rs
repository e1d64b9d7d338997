//! The course in the picture, its overlays, its section and its tee cameras. See `docs/course-view.md`.

mod baked;
mod blades;
mod cover;
mod land;
mod legend;
mod masonry;
mod material;
mod model;
mod paint;
mod panel;
mod plot;
mod quadtree;
mod relief;
mod sea;
mod section;
mod store;
mod tees;

use limelight_api::{PanelKind, Place, Registry, Tool, Workspace, icons};

pub fn register(registry: &mut Registry) {
    registry.section::<model::CourseView>();
    registry.drawing_steps.push(store::derive);
    registry.drawing_steps.push(masonry::derive);
    registry.painters.push(paint::paint);
    registry.cameras.push(tees::find);
    registry.tools.push(Tool { overlay: section::overlay, ..Tool::named("Section line") });
    registry.tools.push(Tool {
        overlay: legend::overlay,
        shows_through_camera: true,
        hides_on_heat_map: true,
        ..Tool::named("Legends of the ground")
    });
    registry.panels.push(PanelKind {
        title: "Course view",
        icon: icons::ICON_GOLF_COURSE,
        workspaces: &[Workspace::Course],
        place: Place::Under,
        create: || Box::new(panel::ui),
    });
}
