//! The Camera menu's commands, and their buttons over the viewport.

use egui::{Key, Modifiers, Ui};
use limelight_api::widgets::{self, icon_button};
use limelight_api::{Action, Command, Cx, Icon, Operation, Snapshot, icons};
use limelight_document::{Edit, animate};

use super::keying::KeyCamera;
use super::model::{self, Camera};
use super::shots::Cut;
use super::{focus, travel_form};
use crate::objects::tidy;

const fn on(label: &'static str, modifiers: Modifiers, key: Key, run: fn(&mut Cx)) -> Command {
    Command { menu: "Camera", label, keys: Some((modifiers, key)), run }
}

pub const COMMANDS: [Command; 9] = [
    on(
        "New camera move: take the start, then the end",
        Modifiers::NONE,
        Key::G,
        travel_form::take_view,
    ),
    on("Key the camera from the view", Modifiers::NONE, Key::V, key_from_view),
    on("Fly the camera", Modifiers::SHIFT, Key::V, toggle_flying),
    on("Cut to this camera here", Modifiers::NONE, Key::S, cut_here),
    on("Follow the shots", Modifiers::SHIFT, Key::C, toggle_shots),
    on(focus::SET.label, Modifiers::NONE, Key::K, |cx| cx.session.toggle_placing(focus::SET)),
    on(focus::KEY.label, Modifiers::SHIFT, Key::K, |cx| cx.session.toggle_placing(focus::KEY)),
    on(focus::FOLLOW.label, Modifiers::ALT, Key::K, |cx| cx.session.toggle_placing(focus::FOLLOW)),
    on(focus::LOOK_AT.label, Modifiers::ALT, Key::V, |cx| {
        cx.session.toggle_placing(focus::LOOK_AT)
    }),
];

/// Whether the view is the plan, which no camera can take. The artist is then told.
pub fn refuses_plan(cx: &mut Cx) -> bool {
    let (is_plan, reason) =
        (cx.camera().plan, "A camera cannot take the plan view. Leave it with T.");
    cx.actions.extend(is_plan.then(|| Action::Refuse(reason.into())));
    is_plan
}

/// In a project with no camera it adds one.
pub fn key_from_view(cx: &mut Cx) {
    let view = cx.camera();
    if refuses_plan(cx) {
        return;
    }
    let id = cx.current_camera().unwrap_or_else(|| model::free_id(cx.snapshot));
    let added =
        cx.now().camera(&id).is_none().then(|| Edit::put(id.clone(), Camera::of_view(view)));
    let Ok(document) = cx.document().apply(&added) else { return };
    // The free view has no lens or roll of its own to give.
    let animated = |field: &str| {
        let path = format!("cameras/{id}/{field}");
        animate::binding_of(&document, &path)
            .filter(|_| cx.session.look_through.as_ref() == Some(&id))?;
        cx.now().get(&path).ok()?.as_f64()
    };
    let key = KeyCamera {
        camera: id.to_string(),
        time: cx.session.time_s,
        eye: tidy(view.eye),
        target: tidy(view.target),
        fov_deg: animated("fov_deg"),
        roll_deg: animated("roll_deg"),
    };
    match key.edits(Snapshot { document: &document, ..cx.snapshot }) {
        Ok(edits) => cx.edit(format!("Key {id}"), added.into_iter().chain(edits)),
        Err(reason) => cx.actions.push(Action::Refuse(reason)),
    }
    if cx.session.look_through.is_none() {
        cx.session.selection.set([format!("cameras/{id}")]);
    }
}

pub fn toggle_flying(cx: &mut Cx) {
    if cx.session.look_through.is_none() {
        cx.session.look(cx.current_camera());
    }
    cx.session.flies_camera = !cx.session.flies_camera && cx.session.look_through.is_some();
}

/// To the camera that is looked through on purpose, or else the selected one.
pub fn cut_here(cx: &mut Cx) {
    let selected = cx.session.selected_camera().filter(|_| cx.session.follows_shots);
    let Some(id) = selected.or_else(|| cx.current_camera()) else {
        return cx
            .actions
            .push(Action::Refuse("There is no camera to cut to. Add one first.".into()));
    };
    cx.perform(&format!("Cut to {id}"), &Cut { camera: id.to_string(), time: cx.session.time_s });
}

pub fn toggle_shots(cx: &mut Cx) {
    if cx.session.follows_shots {
        cx.session.look(None);
    } else {
        cx.session.follows_shots = true;
    }
}

/// All that the viewport needs once there is a camera. The focus tools need its picture.
pub fn buttons(ui: &mut Ui, cx: &mut Cx) {
    let is_through = cx.session.look_through.is_some();
    let mut button = |cx: &mut Cx, icon: Icon, label: &str, is_on: bool, run: &dyn Fn(&mut Cx)| {
        if icon_button(ui, icon, label, is_on).clicked() {
            run(cx);
        }
    };
    if cx.snapshot.main_camera().is_none() {
        return;
    }
    button(cx, icons::ICON_KEY, "Key the camera from the view (V)", false, &key_from_view);
    if is_through {
        button(
            cx,
            icons::ICON_FLIGHT,
            "Fly the camera (Shift+V)",
            cx.session.flies_camera,
            &toggle_flying,
        );
        button(cx, icons::ICON_CONTENT_CUT, "Cut to this camera here (S)", false, &cut_here);
    }
    let tools = [
        (icons::ICON_CAMERA, "Click to focus (K)", focus::SET),
        (icons::ICON_SHUTTER_SPEED, "Key focus with each click (Shift+K)", focus::KEY),
        (icons::ICON_MY_LOCATION, "Follow with focus (Alt+K)", focus::FOLLOW),
    ];
    for (icon, label, placing) in tools.into_iter().take(if is_through { 3 } else { 1 }) {
        button(cx, icon, label, cx.session.is_placing(placing), &|cx| {
            cx.session.toggle_placing(placing)
        });
    }
    if cx.session.is_placing(focus::KEY) {
        let focus::Pull(mut pull_s) = cx.session.draft();
        let help = "The old focus holds until this long before the playhead. With 0 it moves all the way from the key before.";
        ui.label(" Pull takes ");
        widgets::number(ui, 56.0, "Length of a pull", "s", 0.25, &mut pull_s).on_hover_text(help);
        cx.session.set_draft(focus::Pull(pull_s.max(0.0)));
    }
}
