//! One building beside its impostor, and its zone's atlases.

use egui::{Align, Color32, Rect, Sense, TextureHandle, Ui, pos2, vec2};
use glam::uvec2;
use limelight_api::theme::{self, ROW};
use limelight_api::widgets;
use limelight_derive::{Key, Scheduler};
use limelight_impostor::picture::{Likeness, View};

use super::studio::{Pose, Prints, Sitter, Studio};

const TURN_DEG_PER_POINT: f32 = 0.6;

pub struct Comparison {
    shows_atlases: bool,
    view: View,
    explosion: f32,
    studio: Option<Scheduler<(Sitter, Pose), Option<Prints>>>,
    asked: Option<((Key, usize), Pose)>,
    /// The three models, and the two atlases.
    textures: [Vec<TextureHandle>; 2],
    measured: Option<((Key, usize), Likeness)>,
}

impl Default for Comparison {
    fn default() -> Self {
        let (textures, view) = (Default::default(), View { turn_deg: 32.0, rise_deg: 16.0 });
        Self {
            shows_atlases: false,
            view,
            explosion: 0.0,
            studio: None,
            asked: None,
            textures,
            measured: None,
        }
    }
}

fn image(ui: &Ui, texture: Option<&TextureHandle>, rect: Rect) {
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    ui.painter().rect_filled(rect, theme::RADIUS, theme::BACKDROP);
    ui.painter()
        .extend(texture.map(|own| egui::Shape::image(own.id(), rect, whole, Color32::WHITE)));
}

fn caption(ui: &Ui, above: Rect, words: &str) {
    let rect = Rect::from_min_size(above.left_bottom(), vec2(above.width(), ROW - 6.0));
    widgets::text(ui.painter(), rect, Align::Center, words, theme::SMALL, theme::TEXT_WEAK);
}

impl Comparison {
    /// Once it has been measured.
    pub fn likeness(&self, sitter: &Sitter) -> Option<Likeness> {
        self.measured.filter(|own| own.0 == sitter.key()).map(|own| own.1)
    }

    pub fn ui(&mut self, ui: &mut Ui, sitter: &Sitter) {
        if let Some(prints) = self.studio.as_ref().and_then(Scheduler::take).flatten() {
            let load = |own| ui.ctx().load_texture("impostor", own, egui::TextureOptions::LINEAR);
            self.textures[usize::from(prints.pose == Pose::Atlases)] =
                prints.images.into_iter().map(load).collect();
            self.measured = Some((prints.of, prints.likeness));
        }
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.selectable_value(&mut self.shows_atlases, false, "Compare")
                .on_hover_text("Drag a picture to turn all three");
            ui.selectable_value(&mut self.shows_atlases, true, "Atlases")
                .on_hover_text("Its zone's two atlases, with its own rectangle marked");
            if !self.shows_atlases {
                ui.add_space(theme::GAP);
                ui.weak("Explode");
                ui.add_space(4.0);
                ui.spacing_mut().slider_width = (ui.available_width() - theme::GAP).max(ROW);
                ui.add(egui::Slider::new(&mut self.explosion, 0.0..=1.0).show_value(false))
                    .accessible_name("Explode")
                    .on_hover_text("Pull the source's pieces, and the impostor's faces, apart");
            }
        });
        let pose = if self.shows_atlases { self.atlases(ui, sitter) } else { self.models(ui) };
        if self.asked.replace((sitter.key(), pose)) != Some((sitter.key(), pose)) {
            let (mut studio, ctx) = (Studio::default(), ui.ctx().clone());
            let print = move |(sitter, pose): &(Sitter, Pose)| (studio.print(sitter, *pose), true);
            let start = || Scheduler::spawn(print, move || ctx.request_repaint());
            self.studio.get_or_insert_with(start).request((sitter.clone(), pose));
        }
    }

    fn models(&mut self, ui: &mut Ui) -> Pose {
        let width = ((ui.available_width() - 8.0) / 3.0).floor().max(8.0);
        let size = vec2(width, (1.35 * width).min(420.0).floor());
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), size.y + ROW - 6.0), Sense::DRAG);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "Source and impostor")
        });
        let turn = response.drag_delta() * TURN_DEG_PER_POINT;
        self.view = View {
            turn_deg: self.view.turn_deg - turn.x,
            rise_deg: (self.view.rise_deg + turn.y).clamp(-20.0, 89.0),
        };
        for (number, words) in ["Source", "Bare", "Textured"].into_iter().enumerate() {
            let own = Rect::from_min_size(
                rect.min.round() + vec2(number as f32 * (width + 2.0), 0.0),
                size,
            );
            image(ui, self.textures[0].get(number), own);
            caption(ui, own, words);
        }
        let pixels = size * ui.pixels_per_point();
        Pose::Models {
            view: self.view,
            size: uvec2(pixels.x as u32, pixels.y as u32),
            explosion: self.explosion,
        }
    }

    fn atlases(&self, ui: &mut Ui, Sitter { zone, index }: &Sitter) -> Pose {
        let (whole, [scale, shift]) = (zone.atlas.size, zone.atlas.transform(*index));
        let width = (ui.available_width() - 6.0) / 1.5;
        let size = vec2(whole.x as f32, whole.y as f32) * (width / whole.max_element() as f32);
        let (rect, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), size.y + ROW - 6.0), Sense::hover());
        let places = [
            Rect::from_min_size(rect.min, size),
            Rect::from_min_size(rect.min + vec2(width + 2.0, 0.0), size / 2.0),
        ];
        let words = [format!("Albedo, {} × {}", whole.x, whole.y), "Finish".to_owned()];
        for (number, (own, words)) in places.into_iter().zip(words).enumerate() {
            image(ui, self.textures[1].get(number), own);
            caption(ui, own, &words);
            let [scale, shift] = [scale, shift].map(|share| vec2(share.x, share.y) * own.size());
            ui.painter().rect_stroke(
                Rect::from_min_size(own.min + shift, scale),
                0,
                (1.5, theme::ACCENT),
                egui::StrokeKind::Outside,
            );
        }
        let help = "Specular in red, gloss in green and emission in blue";
        ui.interact(places[1], ui.scope_id().with("finish"), Sense::hover()).on_hover_text(help);
        Pose::Atlases
    }
}
