use std::time::Duration;

use eframe::egui_wgpu::RenderState;
use egui::emath::GuiRounding;
use egui::{Color32, Rect, TextureId, Ui, pos2};
use glam::UVec2;
use limelight_viewport::{Gpu, Quality, Renderer, Scene};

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
}

impl Picture {
    pub fn new(state: RenderState, gpu: Gpu) -> Self {
        let (renderer, automatic) =
            (Renderer::new(gpu), Quality::for_adapter(&state.adapter.get_info()));
        let is_slow = state.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        Self { state, renderer, is_slow, automatic, texture: None, drawn: None, changed_at_s: 0.0 }
    }

    pub fn show(&mut self, ui: &Ui, rect: Rect, scene: Scene, wanted: Option<Quality>) {
        // Off the pixel grid, the picture would be blurred by resampling.
        let rect = rect.round_to_pixels(ui.pixels_per_point());
        let pixels = rect.size() * ui.pixels_per_point();
        let size = glam::vec2(pixels.x, pixels.y).round().as_uvec2();
        let (now_s, dragging) =
            ui.input(|input| (input.time, input.pointer.is_decidedly_dragging()));
        let current = self
            .drawn
            .as_ref()
            .filter(|drawn| drawn.0 == scene && drawn.1 == size)
            .map(|drawn| drawn.2);
        if current.is_none() {
            self.changed_at_s = now_s;
        }
        let is_moving = self.is_slow && (dragging || now_s < self.changed_at_s + STILL_S);
        let still = wanted.unwrap_or(self.automatic);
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
            let (mut egui, device, filter) =
                (self.state.renderer.write(), &self.state.device, wgpu::FilterMode::Linear);
            match self.texture {
                Some(id) => egui.update_egui_texture_from_wgpu_texture(device, &view, filter, id),
                None => self.texture = Some(egui.register_native_texture(device, &view, filter)),
            }
            self.drawn = Some((scene, size, quality));
        }
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().extend(
            self.texture.map(|texture| egui::Shape::image(texture, rect, whole, Color32::WHITE)),
        );
    }
}
