//! The window: it lays out the panels, and carries out what they and the commands ask.

mod bars;
mod commands;
mod dialogs;
mod dock;
mod export_form;
mod files;
mod frame;
mod jobs;
mod launch;
mod layout;
mod notices;
mod palette;
mod panes;
mod picker;
mod preferences;
mod questions;
mod screenshot;
mod shell;
mod start;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Ui, ViewportId};
use limelight_api::{Action, Cx, Registry, Snapshot, View, Workspace, theme};
use limelight_document::sections::CurveFile;
use limelight_document::storage::Recovery;
use limelight_document::{History, Record};
use limelight_viewport::Gpu;

use crate::editor::{Editor, Wake};
use crate::view::Picture;
use dialogs::Dialog;
use files::Intent;
pub use launch::{Rescue, run};
pub(crate) use launch::{has_display, native_options};
pub use shell::Shell;

/// How the window is set up.
pub struct Options {
    /// The project to open.
    pub dir: Option<PathBuf>,
    /// Holds preferences, and autosaves of projects that have no folder.
    pub home: PathBuf,
    /// Where the work goes if the graphics device is lost, and where the next window finds it.
    pub rescue: Rescue,
}

pub struct App {
    ctx: egui::Context,
    registry: Arc<Registry>,
    home: PathBuf,
    preferences: preferences::Preferences,
    editor: Option<Editor>,
    dock: dock::Dock,
    start: start::StartScreen,
    dialog: Option<Dialog>,
    jobs: jobs::Jobs,
    notices: notices::Notices,
    /// The view and the workspace are chosen once there is something to show.
    first_look: bool,
    frames: frame::Frames,
    export_folder: Option<PathBuf>,
    export_engine: Option<limelight_api::export::Engine>,
    last_screenshot: Option<screenshot::ScreenshotForm>,
    gpu: Option<Gpu>,
    rescue: Rescue,
    /// Where the last file was picked.
    last_folder: Option<PathBuf>,
    has_no_system_dialog: bool,
    title: String,
}

impl App {
    fn new(
        creation: &eframe::CreationContext,
        registry: Registry,
        Options { dir, home, rescue }: Options,
    ) -> Self {
        theme::install(&creation.egui_ctx);
        let preferences = preferences::Preferences::load(&home);
        let state = creation.wgpu_render_state.clone();
        let gpu = state.as_ref().map(|state| Gpu::new(state.device.clone(), state.queue.clone()));
        let mut app = Self {
            ctx: creation.egui_ctx.clone(),
            dock: dock::Dock::new(
                &registry,
                &preferences,
                state.zip(gpu.clone()).map(|(state, gpu)| Picture::new(state, gpu)),
            ),
            registry: Arc::new(registry),
            editor: None,
            start: start::StartScreen::default(),
            dialog: None,
            jobs: jobs::Jobs::default(),
            notices: notices::Notices::default(),
            first_look: false,
            frames: frame::Frames::default(),
            export_folder: None,
            export_engine: None,
            last_screenshot: None,
            gpu,
            rescue,
            last_folder: None,
            has_no_system_dialog: false,
            title: String::new(),
            preferences,
            home,
        };
        if let Some(rescued) = app.rescue.take() {
            app.resume(rescued);
            return app;
        }
        match (dir, Recovery::find(&app.home)) {
            (Some(dir), _) => app.carry_out(Intent::Open(dir)),
            (None, Some(recovery)) => {
                app.carry_out(Intent::New(None));
                app.editor
                    .iter_mut()
                    .zip([recovery])
                    .for_each(|(editor, recovery)| editor.recovery = Some(recovery));
            }
            (None, None) => {}
        }
        app
    }

    pub fn editor(&self) -> Option<&Editor> {
        self.editor.as_ref()
    }

    /// The viewport's camera and place, as last drawn.
    pub fn view(&self) -> Option<View> {
        self.dock.viewport.view
    }

    /// Whether all background work has finished and is on screen.
    pub fn is_settled(&self) -> bool {
        self.jobs.is_idle()
            && self
                .editor
                .as_ref()
                .is_none_or(|editor| editor.deriver.is_current() && !self.first_look)
    }

    fn wake(&self) -> Wake {
        let ctx = self.ctx.clone();
        Arc::new(move || ctx.request_repaint_of(ViewportId::ROOT))
    }

    /// Gives `work` what a panel gets, and then does what it asked.
    fn with_cx(&mut self, work: impl FnOnce(&mut Cx, &mut dock::Dock, &History)) {
        let Some(editor) = &mut self.editor else { return };
        let (animated, mut actions) = (editor.animated(), Vec::new());
        let snapshot = Snapshot {
            registry: &editor.registry,
            document: editor.history.document(),
            world: editor.deriver.world(),
            time_s: editor.session.time_s,
            bakes: Some(&editor.bakes),
        };
        let mut cx = Cx {
            snapshot,
            animated: &animated,
            session: &mut editor.session,
            actions: &mut actions,
        };
        work(&mut cx, &mut self.dock, &editor.history);
        for action in actions {
            self.ctx.request_repaint();
            self.act(action);
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Edit { label, edits } => {
                if let Some(Err(error)) = self
                    .editor
                    .as_mut()
                    .filter(|_| !self.frames.is_cancelled)
                    .map(|editor| editor.edit(&label, edits))
                {
                    self.notices.refusal(error);
                }
            }
            Action::Frame(bounds) => self.with_cx(|cx, dock, _| dock.viewport.frame(cx, bounds)),
            Action::Visit(bounds) => self.with_cx(|cx, dock, _| {
                crate::view::look_down(cx);
                dock.viewport.frame(cx, bounds);
                crate::view::leave_buildings(cx);
            }),
            Action::Import(kind) => self.pick(picker::Purpose::Import(kind)),
            Action::Report(words) => self.notices.report(vec![words]),
            Action::Refuse(reason) => self.notices.refusal(reason),
            Action::Export(name) => {
                self.ask_export();
                if let Some(dialogs::Dialog::Export(form)) = &mut self.dialog {
                    form.tick_only(name);
                }
            }
            Action::ExportTiles => {
                self.ask_export();
                if let Some(dialogs::Dialog::Export(form)) = &mut self.dialog {
                    form.only_selected = true;
                }
            }
            Action::Reimport(id) => self.reimport(id),
            Action::Relink(id) => self.pick(picker::Purpose::Relink(id)),
            Action::Reveal(title) => self.dock.reveal(title),
        }
    }

    fn take_first_look(&mut self) {
        let Some(editor) = self.editor.as_mut().filter(|_| self.first_look) else { return };
        let snapshot = editor.snapshot();
        let fitting = snapshot.world.workspace();
        let is_loading = snapshot.world.report.loading > 0;
        if fitting.is_some() && !is_loading || editor.deriver.is_current() {
            let has_curves = snapshot.ids(CurveFile::SECTION).next().is_some();
            let otherwise = if has_curves { Workspace::Animation } else { self.dock.workspace };
            let workspace = fitting.unwrap_or(otherwise);
            let (camera, main) =
                (snapshot.opening_camera(self.dock.viewport.aspect()), snapshot.camera_on_air());
            editor.session.follows_shots = snapshot.shot().is_some();
            editor.session.view_from(camera);
            editor.session.look_through = main.filter(|_| workspace == Workspace::Animation);
            editor
                .session
                .selection
                .extend(editor.session.look_through.iter().map(|id| format!("cameras/{id}")));
            // The last project may have left the light grid in front. It asks again if it still shows.
            editor.session.is_baking = false;
            (self.dock.workspace, self.first_look) = (workspace, false);
        }
    }

    /// Shows panels, and goes to the step that was clicked in the history.
    fn with_dock(
        &mut self,
        show: impl FnOnce(&mut Cx, &mut dock::Dock, &History) -> Option<usize>,
    ) {
        let mut step = None;
        self.with_cx(|cx, dock, history| step = show(cx, dock, history));
        if let Some((step, editor)) = step.zip(self.editor.as_mut()) {
            editor.history.go_to(step);
            self.ctx.request_repaint();
        }
    }

    /// `frame_s` is what the last frame took.
    fn main_ui(&mut self, ui: &mut Ui, frame_s: Option<f32>) {
        if self.check_device() {
            return ui.ctx().request_repaint();
        }
        self.begin_frame();
        self.catch_up(ui.input(|input| input.time));
        let problems = self.editor.as_ref().map(Editor::problems).unwrap_or_default();
        self.menu_bar(ui);
        self.status_bar(ui, &problems, frame_s);
        egui::CentralPanel::no_frame().show(ui, |ui| {
            if self.editor.is_none() {
                return self.start_screen(ui);
            }
            self.with_dock(|cx, dock, history| dock.ui(ui, cx, history, &problems));
        });
        self.end_frame(ui);
    }
}
