use std::time::{Duration, Instant};

use eframe::egui_wgpu::RenderState;
use egui::emath::GuiRounding;
use egui::{Color32, Rect, TextureId, Ui, pos2};
use glam::UVec2;
use limelight_viewport::{CubeMap, Gpu, Influence, Quality, Renderer, Scene, Seen};

use super::cube_card::Unfolded;
use super::rationing::Ration;

/// On a software adapter a changing picture has at most this many pixels, until it has been still
/// for a moment.
const DRAFT_PIXELS: f32 = 160_000.0;
const STILL_S: f64 = 0.25;

/// The rendered scene as an egui image, drawn again only when the scene changes.
pub struct Picture {
    state: RenderState,
    renderer: Renderer,
    is_slow: bool,
    /// The level that suits the adapter.
    pub automatic: Quality,
    texture: Option<TextureId>,
    drawn: Option<(Scene, UVec2, Quality)>,
    changed_at_s: f64,
    ration: Ration,
    /// A cube map has been captured since the picture was drawn.
    lacks_capture: bool,
    unfolded_texture: Option<TextureId>,
    /// Of the cube map that the scene shows, once that is captured.
    unfolded_side: Option<u32>,
}

impl Picture {
    pub fn new(state: RenderState, gpu: Gpu) -> Self {
        let (renderer, automatic) =
            (Renderer::new(gpu), Quality::for_adapter(&state.adapter.get_info()));
        let is_slow = state.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Self {
            state,
            renderer,
            is_slow,
            automatic,
            texture: None,
            drawn: None,
            changed_at_s: 0.0,
            ration: Ration::default(),
            lacks_capture: false,
            unfolded_texture: None,
            unfolded_side: None,
        }
    }

    pub fn unfolded(&self) -> Option<Unfolded> {
        Some(Unfolded { texture: self.unfolded_texture?, side: self.unfolded_side? })
    }

    /// Captures markers at once, so that a cut never shows without them. Probes still come in turn.
    pub fn finish_cube_maps(
        &mut self,
        ui: &Ui,
        rect: Rect,
        scene: &Scene,
        wanted: Option<Quality>,
        seen: Seen,
    ) {
        let is_probe = |map: &CubeMap| matches!(map.influence, Influence::Volume(_));
        if !scene.reflections.maps.iter().any(is_probe) {
            let size = (glam::vec2(rect.width(), rect.height()) * ui.pixels_per_point()).as_uvec2();
            // A failure is the device's, which reports it.
            let _ =
                self.renderer.finish_cube_maps(scene, size, wanted.unwrap_or(self.automatic), seen);
        }
    }

    pub fn show(&mut self, ui: &Ui, rect: Rect, scene: Scene, wanted: Option<Quality>, seen: Seen) {
        // Off the pixel grid, the picture would be blurred by resampling.
        let rect = rect.round_to_pixels(ui.pixels_per_point());
        let pixels = rect.size() * ui.pixels_per_point();
        let size = glam::vec2(pixels.x, pixels.y).round().as_uvec2();
        let (now_s, dragging) =
            ui.input(|input| (input.time, input.pointer.is_decidedly_dragging()));
        // Tiles of a bake arrive now and then, which is no reason to fall to a draft.
        let is_relit = self.drawn.as_mut().is_some_and(|drawn| {
            std::mem::replace(&mut drawn.0.baked, scene.baked.clone()) != scene.baked
        });
        let same = self.drawn.as_ref().filter(|drawn| drawn.0 == scene && drawn.1 == size);
        if same.is_none() {
            self.changed_at_s = now_s;
        }
        let current = same.filter(|_| !is_relit).map(|drawn| drawn.2);
        let is_moving = self.is_slow && (dragging || now_s < self.changed_at_s + STILL_S);
        let still = wanted.unwrap_or(self.automatic);
        let is_outdated = self.capture(ui.ctx(), &scene, size, still, seen);
        let current = current.filter(|_| !is_outdated);
        let quality = if is_moving && current != Some(still) { Quality::Draft } else { still };
        if quality != still {
            ui.ctx().request_repaint_after(Duration::from_secs_f64(STILL_S));
        }
        if current != Some(quality) {
            let scale = if quality == Quality::Draft {
                (DRAFT_PIXELS / (pixels.x * pixels.y)).sqrt().min(1.0)
            } else {
                1.0
            };
            let view = self.renderer.render(&scene, (size.as_vec2() * scale).as_uvec2(), quality);
            hand_to_egui(&self.state, &mut self.texture, &view);
            (self.drawn, self.lacks_capture) = (Some((scene, size, quality)), false);
        }
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().extend(
            self.texture.map(|texture| egui::Shape::image(texture, rect, whole, Color32::WHITE)),
        );
    }

    /// Works on the cube maps. Returns whether the picture should be drawn again for their sake.
    fn capture(
        &mut self,
        ctx: &egui::Context,
        scene: &Scene,
        size: UVec2,
        quality: Quality,
        seen: Seen,
    ) -> bool {
        let now_s = ctx.input(|input| input.time);
        let is_changing = now_s < self.changed_at_s + STILL_S;
        let (budget, mut is_outdated) = (Ration::budget(self.is_slow, is_changing), false);
        if let Some(rest) = self.ration.rest_left(now_s).filter(|_| is_changing) {
            ctx.request_repaint_after(rest.min(Duration::from_secs_f64(STILL_S)));
        } else {
            let begun = Instant::now();
            let refresh = self.renderer.refresh_cube_maps(scene, size, quality, seen, budget);
            self.ration.spend(now_s, begun.elapsed(), budget);
            refresh.again_in.into_iter().for_each(|wait| ctx.request_repaint_after(wait));
            self.lacks_capture |= refresh.has_changed;
            // A slow picture takes longer than a capture, so it waits for a whole round of them.
            let is_round_over = refresh.again_in != Some(Duration::ZERO);
            is_outdated =
                self.lacks_capture && (!self.is_slow || is_round_over || refresh.shown_has_changed);
        }
        let unfolded = self.renderer.unfolded_cube_map(scene);
        if let Some((view, _)) = unfolded.as_ref().filter(|_| self.unfolded_texture.is_none()) {
            hand_to_egui(&self.state, &mut self.unfolded_texture, view);
        }
        self.unfolded_side = unfolded.map(|(_, side)| side);
        is_outdated
    }
}

fn hand_to_egui(state: &RenderState, texture: &mut Option<TextureId>, view: &wgpu::TextureView) {
    let (mut egui, device, filter) =
        (state.renderer.write(), &state.device, wgpu::FilterMode::Linear);
    match *texture {
        Some(id) => egui.update_egui_texture_from_wgpu_texture(device, view, filter, id),
        None => *texture = Some(egui.register_native_texture(device, view, filter)),
    }
}
