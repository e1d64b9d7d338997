//! The Cameras panel: the shots, the cameras, and the one in hand.

use egui::Ui;
use limelight_api::placed::place_button;
use limelight_api::widgets::{self, Properties, Row, body, header, icon_button, properties};
use limelight_api::{Cx, Panel, counted, icons, theme};
use limelight_document::sections::{Moment, Shot, Timeline};
use limelight_document::{Edit, Id, Record};
use limelight_geometry::rounded;

use super::model::Camera;
use super::travel_form::{self, Draft};
use super::{commands, focus, inspect, shots};
use crate::objects::commands::ADD_CAMERA;

pub const TITLE: &str = "Cameras";
const LIST_HEIGHT: f32 = 6.5 * theme::ROW;
/// A dragged cut stops this far from the next, so that its row stays under the pointer.
const SHORTEST_SHOT_S: f64 = 0.01;

pub struct CamerasPanel;

impl Panel for CamerasPanel {
    fn update(&mut self, _: &egui::Context, cx: &mut Cx) {
        cx.follow_shots();
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx) {
        cx.follow_shots();
        widgets::toolbar(ui, |ui| tools(ui, cx));
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            travel_form::ui(ui, cx);
            let Some(id) = cx.session.selected_camera().or_else(|| cx.current_camera()) else {
                let words =
                    "Go to where a shot starts and press G. Go to where it ends and press G again.";
                widgets::empty_state(ui, icons::ICON_VIDEOCAM, words, None);
                return;
            };
            shot_list(ui, cx);
            camera_list(ui, cx);
            camera_rows(ui, cx, &id);
        });
    }
}

fn tools(ui: &mut Ui, cx: &mut Cx) {
    let (is_drafting, flies) = (cx.session.draft::<Draft>().is_open, cx.session.flies_camera);
    let tools: [(_, _, _, _, fn(&mut Cx)); 3] = [
        (
            icons::ICON_CONVERSION_PATH,
            "New move",
            "A new camera, from a start and an end (G at each)",
            is_drafting,
            travel_form::toggle,
        ),
        (
            icons::ICON_KEY,
            "Key view",
            "Key the camera from the view (V)",
            false,
            commands::key_from_view,
        ),
        (
            icons::ICON_FLIGHT,
            "Fly",
            "Look through the camera, and move it as you move the view (Shift+V)",
            flies,
            commands::toggle_flying,
        ),
    ];
    for (icon, label, help, is_on, run) in tools {
        if widgets::button(ui, icon, label, help, is_on).clicked() {
            run(cx);
        }
    }
}

fn shot_list(ui: &mut Ui, cx: &mut Cx) {
    let shots = Shot::in_order(cx.document());
    header(ui, "Shots", |ui| {
        if icon_button(ui, icons::ICON_ADD, "Cut to the selected camera at the playhead (S)", false)
            .clicked()
        {
            commands::cut_here(cx);
        }
        if icon_button(
            ui,
            icons::ICON_VISIBILITY,
            "Follow the shots (Shift+C)",
            cx.session.follows_shots,
        )
        .clicked()
        {
            commands::toggle_shots(cx);
        }
    });
    body(ui, |ui| {
        if shots.is_empty() {
            return widgets::hint(ui, "Select a camera and press S to cut to it at the playhead.");
        }
        ui.spacing_mut().item_spacing = egui::Vec2::splat(2.0);
        let on_air = cx.snapshot.shot().map(|(_, id, _)| id);
        let mut area = egui::ScrollArea::vertical().id_salt("shots").max_height(LIST_HEIGHT);
        // The list goes to the shot on air whenever that changes.
        let (memory, index) =
            (ui.scope_id().with("on air"), shots.iter().position(|shot| Some(shot.1) == on_air));
        if ui.data(|data| data.get_temp(memory)) != Some(index)
            && !ui.rect_contains_pointer(ui.clip_rect())
        {
            area = area
                .vertical_scroll_offset(index.unwrap_or(0).saturating_sub(2) as f32 * theme::ROW);
        }
        ui.data_mut(|data| data.insert_temp(memory, index));
        area.min_scrolled_height(theme::ROW).show_rows(
            ui,
            theme::ROW - 2.0,
            shots.len(),
            |ui, rows| {
                for index in rows {
                    let (_, id, _) = shots[index];
                    ui.push_id(&**id, |ui| {
                        ui.horizontal(|ui| shot_row(ui, cx, &shots, index, on_air == Some(id)))
                    });
                }
            },
        );
    });
}

fn shot_row(ui: &mut Ui, cx: &mut Cx, shots: &[(f64, &Id, &Shot)], index: usize, is_on_air: bool) {
    let ((start_s, id, shot), number) = (shots[index], index + 1);
    let path = Shot::path(id);
    if icon_button(ui, icons::ICON_MOVIE, &format!("Go to shot {number}"), is_on_air).clicked() {
        (cx.session.time_s, cx.session.follows_shots) = (start_s, true);
        cx.session
            .selection
            .set(cx.now().camera(&shot.camera).map(|_| format!("cameras/{}", shot.camera)));
    }
    let mut time_s = start_s;
    let response =
        widgets::number(ui, 68.0, &format!("Start of shot {number}"), "s", 0.5, &mut time_s);
    if response.dragged() {
        let earliest_s =
            index.checked_sub(1).map_or(0.0, |before| shots[before].0 + SHORTEST_SHOT_S);
        let latest_s = shots.get(index + 1).map_or(f64::MAX, |next| next.0 - SHORTEST_SHOT_S);
        time_s = time_s.max(earliest_s).min(latest_s);
    }
    if response.on_hover_text("When it begins").changed() {
        let time = cx.document().settings::<Timeline>().time_in(shot.when().1, time_s);
        cx.edit("Retime shot", [Edit::set(format!("{path}/time"), rounded(time, 6))]);
    }
    let (width, label) = (ui.available_width() - theme::ROW, format!("Camera of shot {number}"));
    let options = || (shots::CAMERA.options)(cx.snapshot, &path);
    if let (_, Some(camera)) =
        widgets::chooser(ui, width, &label, &shot.camera, shots::CAMERA.none, options)
    {
        cx.edit("Change shot", [Edit::set(format!("{path}/camera"), camera)]);
    }
    if icon_button(ui, icons::ICON_CLOSE, &format!("Remove shot {number}"), false).clicked() {
        cx.edit("Remove shot", [Edit::unset(path)]);
    }
}

fn camera_list(ui: &mut Ui, cx: &mut Cx) {
    header(ui, "All cameras", |ui| {
        if icon_button(
            ui,
            icons::ICON_ADD,
            "Add a still camera that sees what the viewport does",
            false,
        )
        .clicked()
        {
            (ADD_CAMERA.run)(cx);
        }
    });
    let (ids, shots): (Vec<&Id>, _) =
        (cx.snapshot.ids(Camera::SECTION).collect(), cx.snapshot.shots());
    let viewed = cx.session.look_through.clone();
    widgets::list(ui, cx, "cameras", LIST_HEIGHT, ids.len(), |index| {
        let id = ids[index];
        let uses = shots.iter().filter(|(.., shot)| *shot.camera == **id).count();
        Row {
            path: Some(Camera::path(id)),
            icon: Some(if viewed.as_ref() == Some(id) {
                icons::ICON_VISIBILITY
            } else {
                icons::ICON_VIDEOCAM
            }),
            label: id.to_string(),
            detail: if uses == 0 { String::new() } else { counted(uses, "shot") },
            ..Row::default()
        }
    });
}

/// Focus is that of the camera which the focus tools act on.
fn camera_rows(ui: &mut Ui, cx: &mut Cx, id: &Id) {
    let paths = [Camera::path(id)];
    header(ui, &format!("Aim of {id}"), |ui| {
        let is_on = cx.session.look_through.as_ref() == Some(id) && !cx.session.follows_shots;
        if icon_button(ui, icons::ICON_VISIBILITY, "Look through this camera", is_on).clicked() {
            cx.session.look((!is_on).then(|| id.clone()));
        }
    });
    body(ui, |ui| {
        properties(
            ui,
            cx,
            &paths,
            Properties::Only(&["position", "target", "look_at", "fov_deg", "roll_deg"]),
        );
        inspect::aim_rows(ui, cx, &paths);
        if cx.current_camera().as_ref() == Some(id) {
            place_button(ui, cx, icons::ICON_TARGET, focus::LOOK_AT);
        }
    });
    let Some(id) = cx.current_camera() else { return };
    let paths = [Camera::path(&id)];
    header(ui, &format!("Focus of {id}"), |_| {});
    body(ui, |ui| {
        properties(ui, cx, &paths, Properties::Only(&["focus_distance", "focus_on", "f_stop"]));
        inspect::focus_rows(ui, cx, &paths);
    });
}
