//! Street lamps: placed by rules, corrected by hand, measured in lux, and added where it is dark.
//!
//! It reads the `City` channel. Rule lamps are proposed, settled, and then overridden. The fill's
//! join them in a tracing step.

mod areas;
mod draw;
mod fill;
mod items;
mod lamp;
mod luminaires;
mod measure;
mod model;
mod night;
mod obstacles;
mod paint;
mod panel;
mod place;
mod polar;
mod report;
mod settle;
mod spacing;
mod stages;
mod styles;
mod tool;
mod verge;

use limelight_api::{Collection, Command, PanelKind, Place, Registry, Workspace, icons};
use limelight_document::Record;

pub use lamp::{Lamp, Mount, Source};

pub fn register(registry: &mut Registry) {
    registry.section::<model::LampRule>();
    registry.section::<model::LampSettings>();
    registry.section::<model::AllLamps>();
    registry.section::<model::LampOverride>();
    registry.starter.extend(model::starter_rules());
    registry.steps.push(stages::derive);
    registry.tracing_steps.extend([measure::derive, draw::posts]);
    registry.painters.extend([paint::lights, paint::glow]);
    registry.collections.extend([
        Collection::of::<model::AllLamps>("All lamps", icons::ICON_BRIGHTNESS_6),
        Collection::of::<model::LampRule>("Lamp rules", icons::ICON_RULE),
        items::COLLECTION,
    ]);
    // Before the scene's, which would take a changed original for a file that a model needs.
    registry.importers.insert(0, luminaires::IMPORTER);
    registry.references.push(luminaires::REFERENCE);
    registry.inspectors.push((model::LampRule::SECTION, panel::solve_button));
    registry.inspectors.push((model::LampRule::SECTION, polar::ui));
    registry.exporters.push(items::EXPORTER);
    registry.tools.push(tool::tool());
    registry
        .commands
        .push(Command::adding("Add lamp", |cx| cx.session.placing = Some(tool::PLACING)));
    registry.commands.push(Command::adding("Add lamp rule", panel::add_rule));
    registry.panels.push(PanelKind {
        title: "Lamp rules",
        icon: icons::ICON_LIGHT,
        workspaces: &[Workspace::Lighting],
        place: Place::Right,
        create: || Box::new(panel::LampPanel::default()),
    });
    register_analysis(registry);
}

fn register_analysis(registry: &mut Registry) {
    registry.section::<measure::Lighting>();
    registry.section::<measure::settings::TargetOverride>();
    registry.section::<areas::LightingArea>();
    registry.painters.push(night::overlay::paint);
    registry.collections.extend([
        Collection::of::<measure::Lighting>("Night lighting", icons::ICON_GRADIENT),
        measure::settings::TARGETS,
        Collection::of::<areas::LightingArea>("Lighting areas", icons::ICON_PENTAGON),
        measure::problems::REGIONS,
    ]);
    registry.references.push(areas::RULE_REFERENCE);
    registry.boxes.push(areas::bounds);
    registry.tile_layers.push(measure::problems::DARK_TILES);
    registry.inspectors.push((areas::LightingArea::SECTION, |ui, cx, _| {
        ui.horizontal(|ui| {
            limelight_api::placed::place_button(ui, cx, icons::ICON_PENTAGON, areas::tool::DRAWING)
        });
    }));
    registry.exporters.push(report::EXPORTER);
    registry.operation::<spacing::SolveSpacing>();
    registry.operation::<fill::review::AcceptFill>();
    registry.tools.extend([areas::tool::tool(), night::overlay::tool()]);
    registry.commands.extend([
        Command::adding("Draw dark area", |cx| areas::tool::start(cx, areas::AreaKind::Dark)),
        Command::adding("Draw area without lamps", |cx| {
            areas::tool::start(cx, areas::AreaKind::NoLamps)
        }),
        Command::adding("Draw area with its own rule", |cx| {
            areas::tool::start(cx, areas::AreaKind::Rule)
        }),
    ]);
    registry.panels.push(PanelKind {
        title: night::TITLE,
        icon: icons::ICON_DARK_MODE,
        workspaces: &[Workspace::Lighting],
        place: Place::Under,
        create: || Box::new(night::NightPanel::default()),
    });
}
