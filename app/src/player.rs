//! `limelight play`: the shots and the music, and nothing else. It never changes the project.

use anyhow::{Result, anyhow, bail};
use egui::{Color32, Key, Rect, Ui, ViewportCommand};
use limelight_api::{Clock, Cx, Session, Snapshot, theme, widgets};
use limelight_document::animate::Poser;
use limelight_document::sections::{Project, Timeline};
use limelight_music::Playback;
use limelight_viewport::{Gpu, GpuFailure, Quality};

use crate::view::Picture;
use crate::window::{has_display, native_options};

const ASPECT: f32 = 16.0 / 9.0;
const SKIP_S: f64 = 5.0;

pub struct Options {
    pub from_s: f64,
    pub repeats: bool,
    pub is_windowed: bool,
    pub quality: Option<Quality>,
}

struct Player<'a> {
    snapshot: Snapshot<'a>,
    options: Options,
    session: Session,
    poser: Poser,
    music: Playback,
    gpu: Gpu,
    picture: Picture,
    /// None until the first picture, which takes longest, has been drawn. Infinite while the clock stands.
    drawn_at_s: Option<f64>,
    failure: &'a mut Option<String>,
}

/// Returns when the piece has ended, or the window is closed.
pub fn run(snapshot: Snapshot, options: Options) -> Result<()> {
    if !has_display() {
        bail!("there is no display to play on; `render` writes a video without one");
    }
    let (mut native, mut failure) = (native_options(), None);
    native.viewport = native
        .viewport
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([320.0, 180.0])
        .with_fullscreen(!options.is_windowed);
    let slot = &mut failure;
    let create: eframe::AppCreator = Box::new(move |creation| {
        theme::install(&creation.egui_ctx);
        let state = creation.wgpu_render_state.clone().ok_or("there is no graphics adapter")?;
        let gpu = Gpu::new(state.device.clone(), state.queue.clone());
        let mut session = Session::default();
        session.time_s = options.from_s;
        let picture = Picture::new(state, gpu.clone());
        Ok(Box::new(Player {
            snapshot,
            options,
            session,
            poser: Poser::default(),
            music: Playback::default(),
            gpu,
            picture,
            drawn_at_s: None,
            failure: slot,
        }))
    });
    eframe::run_native(&snapshot.document.settings::<Project>().name, native, create)
        .map_err(|error| anyhow!("the player could not open: {error}"))?;
    failure.map_or(Ok(()), |cause| Err(anyhow!("the graphics adapter failed: {cause}")))
}

impl Player<'_> {
    /// Returns whether it should close.
    fn follow_keys(&mut self, ctx: &egui::Context, duration_s: f64) -> bool {
        let pressed = |key| ctx.input(|input| input.key_pressed(key));
        self.session.playing ^= pressed(Key::Space);
        for (key, step_s) in
            [(Key::ArrowLeft, -SKIP_S), (Key::ArrowRight, SKIP_S), (Key::Home, -duration_s)]
        {
            if pressed(key) {
                self.session.time_s = (self.session.time_s + step_s).clamp(0.0, duration_s);
            }
        }
        if pressed(Key::F11) {
            ctx.send_viewport_cmd(ViewportCommand::Fullscreen(
                ctx.input(|input| input.viewport().fullscreen != Some(true)),
            ));
        }
        pressed(Key::Escape) || pressed(Key::Q)
    }

    /// Returns whether it has passed the end.
    fn advance(&mut self, ctx: &egui::Context, duration_s: f64) -> bool {
        let (before_s, now_s) = (self.session.time_s, ctx.input(|input| input.time));
        self.session.clock = Clock::Wall;
        let mut cx = Cx {
            snapshot: self.snapshot,
            animated: self.snapshot.document,
            session: &mut self.session,
            actions: &mut Vec::new(),
        };
        self.music.update(ctx, &mut cx);
        let then_s = self.drawn_at_s.replace(now_s);
        if !self.session.playing {
            self.drawn_at_s = then_s.map(|_| f64::INFINITY);
            return false;
        }
        if self.session.clock == Clock::Wall {
            self.session.time_s += then_s.map_or(0.0, |then_s| (now_s - then_s).max(0.0));
        }
        self.session.time_s %= duration_s;
        self.session.time_s < before_s
    }
}

impl eframe::App for Player<'_> {
    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        Color32::BLACK.to_normalized_gamma_f32()
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let (ctx, at_rest) = (&ui.ctx().clone(), self.snapshot.document);
        let duration_s = at_rest.settings::<Timeline>().duration;
        *self.failure = self.failure.take().or(self
            .gpu
            .failure()
            .map(|(GpuFailure::Lost(cause) | GpuFailure::Error(cause))| cause));
        if self.follow_keys(ctx, duration_s)
            || self.advance(ctx, duration_s) && !self.options.repeats
            || self.failure.is_some()
        {
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        let (time_s, screen) = (self.session.time_s, ui.max_rect());
        let now =
            Snapshot { document: &self.poser.pose(at_rest, time_s).0, time_s, ..self.snapshot };
        let mut scene = now.scene(now.opening_camera(ASPECT));
        now.reflect(at_rest, &mut scene);
        let height = screen.height().min(screen.width() / ASPECT);
        let rect = Rect::from_center_size(screen.center(), egui::vec2(height * ASPECT, height));
        let seen = |map: &_, batches: &mut _| now.seen_from(map, batches);
        self.picture.finish_cube_maps(ui, rect, &scene, self.options.quality, &seen);
        self.picture.show(ui, rect, scene, self.options.quality, &seen);
        if self.drawn_at_s.is_none() {
            (self.drawn_at_s, self.session.playing) = (Some(f64::INFINITY), true);
        }
        if self.session.playing {
            ctx.set_cursor_icon(egui::CursorIcon::None);
            ctx.request_repaint();
        } else {
            let words =
                format!("Paused at {time_s:.1} s. Space plays, the arrows skip, and Escape ends.");
            widgets::tag(
                ui.painter(),
                screen.center_bottom() - egui::Vec2::Y * 24.0,
                &words,
                theme::TEXT,
            );
        }
    }
}
