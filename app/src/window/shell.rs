//! The main window and the popped-out ones, which take turns with the one [`App`].

use std::cell::{Ref, RefCell};
use std::rc::{Rc, Weak};

use egui::{Event, Ui, ViewportBuilder, ViewportClass, ViewportCommand, ViewportId};
use limelight_api::{Place, Registry, theme};

use super::dock::{Title, VIEWPORT};
use super::{App, Options};
use crate::editor::Editor;

pub struct Shell(Rc<RefCell<App>>);

thread_local! {
    /// A second window is drawn on its own, so it cannot borrow from the first. egui wants its
    /// callback to be `Send`, but calls it on the same thread.
    static APP: RefCell<Weak<RefCell<App>>> = const { RefCell::new(Weak::new()) };
}

pub fn window_of(title: Title) -> ViewportId {
    ViewportId::from_hash_of(title)
}

impl Shell {
    pub fn new(creation: &eframe::CreationContext, registry: Registry, options: Options) -> Self {
        Self(Rc::new(RefCell::new(App::new(creation, registry, options))))
    }

    pub fn app(&self) -> Ref<'_, App> {
        self.0.borrow()
    }

    /// For a script that flies the view. It does nothing with no project open.
    pub fn view_from(&self, camera: limelight_world::Camera) {
        self.0.borrow_mut().editor.iter_mut().for_each(|editor| editor.session.view_from(camera));
    }
}

impl eframe::App for Shell {
    /// Clearing is far cheaper than filling, on a software adapter.
    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::PANEL.to_normalized_gamma_f32()
    }

    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        self.0.borrow_mut().logic();
    }

    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        APP.set(Rc::downgrade(&self.0));
        self.0.borrow_mut().main_ui(ui, frame.info().cpu_usage);
        let popped = self.app().popped_panels();
        for title in popped {
            let builder = ViewportBuilder::default()
                .with_title(format!("{title} – Limelight"))
                .with_app_id("limelight");
            let builder = builder
                .with_inner_size(self.app().size_of(title))
                .with_min_inner_size([320.0, 200.0]);
            ui.ctx().show_viewport_deferred(window_of(title), builder, move |ui, class| {
                APP.with_borrow(Weak::upgrade)
                    .inspect(|app| app.borrow_mut().popped_ui(ui, title, class));
            });
            // With no input at all, something in the background has asked for this frame.
            if !ui.ctx().embed_viewports()
                && (was_used(ui)
                    || ui.input(|input| input.events.is_empty())
                    || self.app().is_playing())
            {
                ui.ctx().request_repaint_of(window_of(title));
            }
        }
    }
}

/// Whether the artist did more in this frame than move the pointer over the window.
pub fn was_used(ui: &Ui) -> bool {
    let is_hover = |event: &Event| {
        matches!(event, Event::PointerMoved(_) | Event::MouseMoved(_) | Event::PointerGone)
    };
    ui.input(|input| {
        !input.events.iter().all(is_hover)
            || input.pointer.any_down()
            || input.smooth_scroll_delta != egui::Vec2::ZERO
    })
}

impl App {
    fn is_playing(&self) -> bool {
        self.editor.as_ref().is_some_and(|editor| editor.session.playing)
    }

    fn popped_panels(&self) -> Vec<Title> {
        self.dock.popped.iter().copied().filter(|_| self.editor.is_some()).collect()
    }

    pub(super) fn is_open(&self, window: ViewportId) -> bool {
        window == ViewportId::ROOT
            || self.popped_panels().into_iter().any(|title| window_of(title) == window)
    }

    fn popped_ui(&mut self, ui: &mut Ui, title: Title, class: ViewportClass) {
        // Where the system has no second windows, this is part of the main one's frame.
        let is_own_frame = class == ViewportClass::Deferred;
        let state = |app: &Self| {
            app.editor
                .as_ref()
                .map(|own| (own.document().clone(), own.session.time_s, own.session.playing))
        };
        let before = state(self);
        if is_own_frame {
            self.begin_frame();
            self.update_panels();
        }
        let problems = self.editor.as_ref().map(Editor::problems).unwrap_or_default();
        egui::CentralPanel::no_frame().show(ui, |ui| {
            self.with_dock(|cx, dock, history| dock.popped_ui(ui, title, cx, history, &problems));
        });
        if !is_own_frame {
            return;
        }
        if ui.input(|input| input.viewport().close_requested()) {
            self.dock.put_back(title);
        }
        self.end_frame(ui);
        if was_used(ui) || before != state(self) || !self.dock.popped.contains(title) {
            ui.ctx().request_repaint_of(ViewportId::ROOT);
        }
    }

    pub(super) fn focus_window_of(&self, title: Title) {
        let window =
            if self.dock.popped.contains(title) { window_of(title) } else { ViewportId::ROOT };
        if window != self.ctx.viewport_id() {
            self.ctx.send_viewport_cmd_to(window, ViewportCommand::Focus);
        }
    }

    /// Wide for what lies under the viewport, and narrow for what stands beside it.
    fn size_of(&self, title: Title) -> [f32; 2] {
        let is_below = self
            .registry
            .panels
            .iter()
            .any(|kind| kind.title == title && kind.place == Place::Below);
        match title {
            VIEWPORT => [1280.0, 746.0],
            _ if is_below => [1180.0, 520.0],
            _ => [400.0, 640.0],
        }
    }

    pub(super) fn toggle_full_screen(&self) {
        let is_full = self.ctx.input(|input| input.viewport().fullscreen == Some(true));
        self.ctx.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
    }
}
