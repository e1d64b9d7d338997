//! What the artist brings and arranges: assets, prefabs and their instances, materials, props,
//! lights, cameras, and the look of the picture.
//!
//! It publishes the `Library` and `ModelBuildings` channels. It knows nothing of how curves are edited.

mod assets;
mod bindings;
mod cameras;
mod export;
mod lanterns;
mod look;
mod materials;
mod objects;

use limelight_api::{Collection, Inspect, PanelKind, Place, Registry, Sample, Workspace, icons};
use limelight_document::Record;
use limelight_document::sections::Shot;

use assets::model::{AssetSettings, Prefab};
use cameras::model::Camera;
use look::model::{Environment, Grade, PostEffect};
use materials::model::MaterialRecord;
use objects::instance::Instance;
use objects::light::Light;
use objects::prop::Prop;

pub fn register(registry: &mut Registry) {
    register_assets(registry);
    register_cameras(registry);
    register_objects(registry);
    register_look(registry);
    registry.collections.extend([
        Collection::of::<Environment>("Environment", icons::ICON_SUNNY),
        Collection::of::<Grade>("Grade", icons::ICON_PALETTE),
        Collection::of::<Instance>("Instances", icons::ICON_VIEW_IN_AR),
        Collection::of::<Camera>("Cameras", icons::ICON_VIDEOCAM),
        Collection::of::<Shot>("Shots", icons::ICON_MOVIE),
        Collection::of::<Light>("Lights", icons::ICON_LIGHTBULB),
        Collection::of::<Prop>("Props", icons::ICON_DEPLOYED_CODE),
        Collection::of::<PostEffect>("Post effects", icons::ICON_CODE),
        Collection::of::<Prefab>("Prefabs", icons::ICON_WIDGETS),
        materials::items::COLLECTION,
        assets::items::COLLECTION,
        look::sky::COLLECTION,
    ]);
    registry.exporters.extend([export::table::EXPORTER, export::gltf::EXPORTER]);
    registry.samples.push(Sample {
        name: "lanterns",
        title: "Lantern walk",
        summary: "Key a camera, a focus pull and lights, in curves that reload as you type.",
        picture: &[],
        edits: lanterns::edits,
    });
}

fn register_assets(registry: &mut Registry) {
    registry.section::<AssetSettings>();
    registry.section::<Prefab>();
    registry.section::<MaterialRecord>();
    registry.importers.push(assets::import::IMPORTER);
    registry.steps.extend([assets::load::derive, materials::items::check]);
    registry.references.extend(assets::items::references());
    registry.references.push(materials::items::REFERENCE);
    registry.retouchers.push(materials::retouch::one);
    registry.inspectors.extend([
        (AssetSettings::SECTION, assets::inspect::inspect_file as Inspect),
        (Prefab::SECTION, assets::inspect::inspect_prefab),
    ]);
    registry.panels.push(PanelKind {
        title: "Assets",
        icon: icons::ICON_INVENTORY_2,
        workspaces: &Workspace::ALL,
        place: Place::Left,
        create: || Box::new(assets::panel::AssetsPanel::default()),
    });
}

/// Before the objects, so that a path's point is picked ahead of a thing that stands on it.
fn register_cameras(registry: &mut Registry) {
    registry.section::<Camera>();
    registry.cameras.push(cameras::model::find);
    registry.steps.extend([cameras::shots::check, cameras::subject::check]);
    registry.references.extend([cameras::shots::CAMERA, cameras::subject::REFERENCE]);
    registry.inspectors.push((Camera::SECTION, cameras::inspect::inspect));
    registry.tools.push(cameras::paths::tool());
    registry.commands.extend(cameras::commands::COMMANDS);
    registry.operation::<cameras::travel::NewCamera>();
    registry.operation::<cameras::keying::KeyCamera>();
    registry.operation::<cameras::focus::KeyFocus>();
    registry.operation::<cameras::shots::Cut>();
    registry.panels.push(PanelKind {
        title: cameras::panel::TITLE,
        icon: icons::ICON_VIDEOCAM,
        workspaces: &[Workspace::Animation],
        place: Place::Right,
        create: || Box::new(cameras::panel::CamerasPanel),
    });
}

fn register_objects(registry: &mut Registry) {
    registry.section::<Instance>();
    registry.section::<Light>();
    registry.section::<Prop>();
    registry.steps.push(objects::zones::derive);
    registry.drawing_steps.push(objects::draw::derive);
    registry.painters.push(objects::draw::paint);
    registry.parent_frames.push(objects::hierarchy::world_from_parent);
    registry.inherited.push(objects::hierarchy::inherited);
    registry.boxes.push(objects::solids::bounds);
    registry.references.extend([objects::hierarchy::REFERENCE, objects::inspect::CLIPS]);
    registry.inspectors.push((Instance::SECTION, objects::inspect::inspect_instance));
    registry.tools.extend(objects::tool::tools());
    registry.commands.extend(objects::commands::COMMANDS);
}

fn register_look(registry: &mut Registry) {
    registry.section::<Environment>();
    registry.section::<look::sky::SkyOverride>();
    registry.section::<Grade>();
    registry.section::<PostEffect>();
    registry.steps.extend([look::paint::check, bindings::check]);
    registry.painters.push(look::paint::paint);
    registry.details.push(look::shaders::PARAMETERS);
    registry.inspectors.push(("parameters", look::shaders::parameter_rows));
    registry.commands.extend(materials::effects::COMMANDS);
    registry.commands.extend([look::shaders::ADD_MATERIAL, look::shaders::ADD_EFFECT]);
    registry.panels.push(PanelKind {
        title: "Scene",
        icon: icons::ICON_SUNNY,
        workspaces: &Workspace::ALL,
        place: Place::Right,
        create: || Box::new(look::panel::ui),
    });
}
