//! A camera's rows beyond its plain fields, for the Inspector and the Cameras panel.

use egui::Ui;
use limelight_api::placed::place_button;
use limelight_api::widgets::{self, Properties, properties, property_row};
use limelight_api::{Cx, icons, theme};
use limelight_document::sections::CurveFile;
use limelight_document::{Edit, animate};
use limelight_geometry::rounded;

use super::focus;
use super::model::{Camera, Lens};

pub fn inspect(ui: &mut Ui, cx: &mut Cx, paths: &[String]) {
    aim_rows(ui, cx, paths);
    focus_rows(ui, cx, paths);
}

fn id_of(paths: &[String]) -> &str {
    paths[0].trim_start_matches("cameras/")
}

pub fn aim_rows(ui: &mut Ui, cx: &mut Cx, paths: &[String]) {
    if cx.document().record::<Camera>(id_of(paths)).is_some_and(|own| !own.look_at.is_empty()) {
        properties(ui, cx, paths, Properties::Only(&["look_offset"]));
    }
    focal_length(ui, cx, paths);
    even_speed(ui, cx, paths);
}

pub fn focus_rows(ui: &mut Ui, cx: &mut Cx, paths: &[String]) {
    let id = id_of(paths);
    if cx.document().record::<Camera>(id).is_some_and(|own| !own.focus_on.is_empty()) {
        properties(ui, cx, paths, Properties::Only(&["focus_offset"]));
        let (distance_m, _) = cx.now().camera(id).and_then(|view| view.lens).unwrap_or_default();
        property_row(
            ui,
            "Focus distance",
            "To what the focus follows, at the playhead",
            false,
            |ui| {
                ui.add_sized(
                    [ui.available_width() - theme::ROW, theme::ROW - 2.0],
                    egui::Label::new(format!("{distance_m:.2} m")),
                )
            },
        );
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (icon, placing) in [
            (icons::ICON_CAMERA, focus::SET),
            (icons::ICON_SHUTTER_SPEED, focus::KEY),
            (icons::ICON_MY_LOCATION, focus::FOLLOW),
        ] {
            place_button(ui, cx, icon, placing);
        }
        let (icon, is_on) = (icons::ICON_BLUR_LINEAR, cx.session.shows_focus);
        cx.session.shows_focus ^=
            widgets::button(ui, icon, "Focus plane", "Mark what is sharp", is_on).clicked();
    });
}

/// It belongs to the position's curve.
fn even_speed(ui: &mut Ui, cx: &mut Cx, paths: &[String]) {
    let document = cx.document();
    let curves =
        paths.iter().filter_map(|path| animate::curve_of(document, &format!("{path}/position")));
    let curves: Vec<_> = curves.collect();
    let mut is_even = curves.first().is_some_and(|(_, curve)| curve.even_speed);
    let help =
        "Travel the path at one speed from its first key to its last. The position needs keys.";
    let is_editable = !curves.is_empty() && curves.iter().all(|(_, curve)| !curve.locked);
    let response = property_row(ui, "Even speed", help, false, |ui| {
        ui.add_enabled(is_editable, egui::Checkbox::without_text(&mut is_even))
    });
    if response.accessible_name("Even speed").on_hover_text(help).changed() {
        let edits = curves.into_iter().map(|(id, curve)| {
            let mut curve = curve.clone();
            curve.even_speed = is_even;
            Edit::put(id, CurveFile(curve))
        });
        cx.edit("Set even speed", edits);
    }
}

/// Focal length is the field of view by another name, so it has no field of its own.
fn focal_length(ui: &mut Ui, cx: &mut Cx, paths: &[String]) {
    let id = id_of(paths);
    let Some((view, record)) = cx.now().camera(id).zip(cx.animated.record::<Camera>(id)) else {
        return;
    };
    let before_mm = rounded(f64::from(view.focal_length_m()) * 1000.0, 1);
    let mut length_mm = before_mm;
    ui.add_enabled_ui(record.lens == Lens::Own, |ui| {
        property_row(
            ui,
            "Focal length",
            "On a 36 x 24 mm sensor. It sets the field of view.",
            false,
            |ui| {
                widgets::number(
                    ui,
                    ui.available_width() - theme::ROW,
                    "Focal length",
                    "mm",
                    5.0,
                    &mut length_mm,
                )
            },
        )
    });
    if length_mm != before_mm {
        let fov_deg = limelight_world::Camera::fov_deg_of(length_mm.max(1.0) as f32 / 1000.0)
            .clamp(1.0, 170.0);
        cx.edit(
            "Set focal length",
            paths
                .iter()
                .map(|path| Edit::set(format!("{path}/fov_deg"), rounded(fov_deg.into(), 4))),
        );
    }
}
