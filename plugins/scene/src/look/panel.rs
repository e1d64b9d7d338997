use egui::Ui;
use limelight_api::widgets::{self, Properties, Row, body, header, properties};
use limelight_api::{Cx, icons};
use limelight_document::{Record, label_of};

use super::model::{Environment, Grade, PostEffect};
use super::shaders;
use crate::objects::commands::{ADD_CAMERA, ADD_LIGHT, ADD_PROP};

pub fn ui(ui: &mut Ui, cx: &mut Cx) {
    widgets::toolbar(ui, |ui| {
        for (icon, label, help, command) in [
            (
                icons::ICON_VIDEOCAM,
                "Camera",
                "Add a camera that sees what the viewport does",
                ADD_CAMERA,
            ),
            (
                icons::ICON_LIGHTBULB,
                "Light",
                "Add a point light above the selection, or where the viewport looks",
                ADD_LIGHT,
            ),
            (
                icons::ICON_DEPLOYED_CODE,
                "Prop",
                "Add a simple solid where the viewport looks",
                ADD_PROP,
            ),
        ] {
            if widgets::button(ui, icon, label, help, false).clicked() {
                (command.run)(cx);
            }
        }
    });
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let preset = cx.document().settings::<Environment>().sky.name();
        let only = |names| Properties::Only(names);
        for (title, path, which) in [
            (
                "Environment",
                Environment::SECTION,
                only(&["sky", "blend_to", "blend", "sun_direction_deg", "exposure", "ground"][..]),
            ),
            (
                "Fog and bloom",
                Environment::SECTION,
                only(&["fog", "fog_base", "fog_falloff", "fog_color", "bloom", "bloom_radius"]),
            ),
            ("Grade", Grade::SECTION, Properties::All),
            (&format!("{} sky", label_of(preset)), &format!("sky/{preset}"), Properties::All),
        ] {
            header(ui, title, |_| {});
            body(ui, |ui| properties(ui, cx, &[path.to_owned()], which));
        }
        effects(ui, cx);
        header(ui, "Timeline", |_| {});
        body(ui, |ui| properties(ui, cx, &["timeline".to_owned()], Properties::All));
    });
}

fn effects(ui: &mut Ui, cx: &mut Cx) {
    header(ui, "Post effects", |ui| {
        if widgets::icon_button(
            ui,
            icons::ICON_ADD,
            "Add a post effect, with a new WGSL file to edit",
            false,
        )
        .clicked()
        {
            (shaders::ADD_EFFECT.run)(cx);
        }
    });
    let mut effects: Vec<_> = cx.document().records::<PostEffect>().collect();
    effects.sort_by_key(|(_, effect)| effect.order);
    widgets::list(ui, cx, "effects", 120.0, effects.len(), |index| Row {
        path: Some(PostEffect::path(effects[index].0)),
        icon: Some(icons::ICON_CODE),
        label: effects[index].0.to_string(),
        dimmed: !effects[index].1.enabled,
        ..Row::default()
    });
}
