//! A second window, driven as eframe drives it: each window has frames and input of its own.

use eframe::App;
use egui::{
    Event, FullOutput, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, ViewportId,
    ViewportInfo, vec2,
};
use limelight_app::window::{Options, Shell};

use crate::support::*;

struct Windows {
    ctx: egui::Context,
    shell: Shell,
    main: FullOutput,
}

impl Windows {
    fn input(&self, window: ViewportId, events: Vec<Event>) -> RawInput {
        let viewports = [ViewportId::ROOT, window]
            .map(|id| (id, ViewportInfo::default()))
            .into_iter()
            .collect();
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0)));
        RawInput { viewport_id: window, viewports, screen_rect, events, ..Default::default() }
    }

    fn main_frame(&mut self, events: Vec<Event>) {
        let input = self.input(ViewportId::ROOT, events);
        self.main =
            self.ctx.run_ui(input, |ui| self.shell.ui(ui, &mut eframe::Frame::_new_kittest()));
        self.main.textures_delta.clear();
    }

    fn second_frame(&self, events: Vec<Event>) -> FullOutput {
        let (id, window) =
            self.main.viewport_output.iter().find(|(id, _)| **id != ViewportId::ROOT).unwrap();
        let mut output = self
            .ctx
            .run_ui(self.input(*id, events), |ui| window.viewport_ui_cb.as_ref().unwrap()(ui));
        output.textures_delta.clear();
        output
    }

    fn focus_shown(&self) -> f32 {
        self.shell.app().view().unwrap().camera.lens.unwrap().0
    }
}

fn place_of(output: &FullOutput, label: &str) -> Pos2 {
    let nodes = &output.platform_output.accesskit_update.as_ref().unwrap().nodes;
    let bounds =
        nodes.iter().find(|(_, node)| node.label() == Some(label)).unwrap().1.bounds().unwrap();
    egui::pos2((bounds.x0 + bounds.x1) as f32 / 2.0, (bounds.y0 + bounds.y1) as f32 / 2.0)
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    }
}

#[test]
fn a_drag_in_a_second_window_shows_in_the_next_main_frame_and_is_one_step() {
    let (folder, ctx) = (Folder::sample("lanterns"), egui::Context::default());
    ctx.set_embed_viewports(false);
    ctx.enable_accesskit();
    let options = Options {
        dir: Some(folder.path("p")),
        home: folder.path("home"),
        rescue: Default::default(),
    };
    let shell = Shell::new(
        &eframe::CreationContext::_new_kittest(ctx.clone()),
        limelight_app::registry(),
        options,
    );
    let mut windows = Windows { ctx, shell, main: FullOutput::default() };
    eventually(|| {
        windows.main_frame(Vec::new());
        windows.shell.app().is_settled()
    });
    let pop_out = place_of(&windows.main, "Pop out Curves");
    for event in [Event::PointerMoved(pop_out), button(pop_out, true), button(pop_out, false)] {
        windows.main_frame(vec![event]);
    }
    let (key, before) =
        (place_of(&windows.second_frame(Vec::new()), "focus key 1 value 1"), windows.focus_shown());
    let mut shown = Vec::new();
    let [near, far] = [30.0, 60.0].map(|points| key - vec2(0.0, points));
    for event in [
        Event::PointerMoved(key),
        button(key, true),
        Event::PointerMoved(near),
        Event::PointerMoved(far),
        button(far, false),
    ] {
        windows.second_frame(vec![event]);
        assert!(shown.is_empty() || windows.ctx.has_requested_repaint_for(&ViewportId::ROOT));
        windows.main_frame(Vec::new());
        shown.push(windows.focus_shown());
    }
    assert!(shown[1] == before && shown[2] > before && shown[3] > shown[2], "{shown:?}");
    assert_eq!(windows.shell.app().editor().unwrap().history.cursor(), 1);

    let undo = Event::Key {
        key: Key::Z,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::COMMAND,
    };
    windows.second_frame(vec![undo]);
    windows.main_frame(Vec::new());
    assert_eq!(windows.focus_shown(), before);
}
