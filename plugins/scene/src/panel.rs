use egui::Ui;
use glam::Vec3;
use limelight_api::widgets::{self, Properties, body, header, properties};
use limelight_api::{Command, Cx, icons};
use limelight_document::Record;

use crate::model::{Camera, Environment, Light, Prop};

pub const COMMANDS: [Command; 3] = [
    Command { label: "Add camera", run: add_camera },
    Command {
        label: "Add light",
        run: |cx| {
            cx.add(
                "Add light",
                Light::SECTION,
                "light",
                Light { position: ahead(cx, 2.0), bulb: 0.1, ..Light::default() },
            )
        },
    },
    Command {
        label: "Add prop",
        run: |cx| {
            cx.add(
                "Add prop",
                Prop::SECTION,
                "prop",
                Prop { position: ahead(cx, 0.5), ..Prop::default() },
            )
        },
    },
];

fn centimetres(point: Vec3) -> [f64; 3] {
    point.to_array().map(|part| (f64::from(part) * 100.0).round() / 100.0)
}

/// What the viewport looks at, at least some way above the ground.
fn ahead(cx: &Cx, height_m: f32) -> [f64; 3] {
    let target = cx.camera().target;
    centimetres(target.with_y(target.y.max(height_m)))
}

fn add_camera(cx: &mut Cx) {
    let view = cx.camera();
    let focus_distance = f64::from(view.eye.distance(view.target)).round().clamp(1.0, 10_000.0);
    let camera = Camera {
        position: centimetres(view.eye),
        target: centimetres(view.target),
        fov_deg: view.fov_deg.into(),
        focus_distance,
        ..Camera::default()
    };
    let stem = if cx.snapshot.main_camera().is_none() { "main" } else { "camera" };
    cx.add("Add camera", Camera::SECTION, stem, camera);
}

pub fn ui(ui: &mut Ui, cx: &mut Cx) {
    widgets::toolbar(ui, |ui| {
        let buttons = [
            (icons::ICON_VIDEOCAM, "Camera", "Add a camera that sees what the viewport does"),
            (icons::ICON_LIGHTBULB, "Light", "Add a point light where the viewport looks"),
            (icons::ICON_DEPLOYED_CODE, "Prop", "Add a simple solid where the viewport looks"),
        ];
        for ((icon, label, help), command) in buttons.into_iter().zip(COMMANDS) {
            if widgets::button(ui, icon, label, help, false).clicked() {
                (command.run)(cx);
            }
        }
    });
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (title, section) in [("Environment", Environment::SECTION), ("Timeline", "timeline")] {
            header(ui, title, |_| {});
            body(ui, |ui| properties(ui, cx, &[section.to_owned()], Properties::All));
        }
    });
}
