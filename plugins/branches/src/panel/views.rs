//! A card's pictures: each of its maps, and the lit card beside its source.

use egui::{Align, Color32, Pos2, Rect, Sense, Stroke, Ui, pos2, vec2};
use glam::Vec2;
use limelight_api::widgets::{self, Easel};
use limelight_api::{Cx, theme};
use limelight_card::preview::{Stand, lit_card, lit_source};
use limelight_card::{Card, Piece};
use limelight_derive::key_of;
use limelight_document::Edit;
use limelight_geometry::rounded;
use limelight_world::Texture;
use limelight_world::mips::Reading;

use crate::cards::{Baked, Member};
use crate::model::Branch;

const TABS: [(&str, &str); 5] = [
    ("Lit", "The card beside its source. Drag to turn both."),
    ("Diffuse", "With the outline of its mesh. Drag any map to move the selected branch."),
    ("Normal", "In the card's tangent space"),
    ("SRS", "Specular in red, roughness in green and subsurface in blue"),
    ("AO", "Ambient occlusion"),
];
const TURN_DEG_PER_POINT: f32 = 0.6;
const LARGEST_MAP: f32 = 520.0;
/// Behind what has alpha: dark enough for the theme, and light enough to show bark.
const BACKING: Color32 = theme::HOVER;

pub struct Views {
    tab: usize,
    stand: Stand,
    /// The lit card, its source, and a map.
    easels: [Easel; 3],
}

impl Default for Views {
    fn default() -> Self {
        Self { tab: 0, stand: Stand { turn_deg: 0.0, light_deg: 40.0 }, easels: Default::default() }
    }
}

/// No more than twice as fine as it is shown.
fn reduced(map: &Texture, pixels: u32, is_diffuse: bool) -> Texture {
    let reading = Reading { srgb: is_diffuse, mask: false, cutoff: 0 };
    let smaller = map.smaller_levels(reading).take_while(|own| own.size.x >= pixels).last();
    smaller.map_or_else(|| map.clone(), |own| own.texture(is_diffuse))
}

fn canvas(ui: &mut Ui, size: egui::Vec2, label: &str) -> (Rect, egui::Vec2) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, label));
    (rect, response.drag_delta())
}

impl Views {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        path: &str,
        branch: &Branch,
        member: &Member,
        baked: &Baked,
    ) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (tab, (title, help)) in TABS.into_iter().enumerate() {
                ui.selectable_value(&mut self.tab, tab, title).on_hover_text(help);
            }
        });
        if self.tab == 0 {
            return self.lit(ui, baked);
        }
        let side = (ui.available_width() - 4.0).clamp(16.0, LARGEST_MAP).floor();
        let (rect, drag) = canvas(ui, vec2(side, side), "The card's square");
        if drag != egui::Vec2::ZERO {
            let [x, y, z] = branch.offset;
            let step = |points: f32| f64::from(2.0 * points / side);
            let offset = [x + step(drag.x), y - step(drag.y), z].map(|own| rounded(own, 3));
            cx.edit("Move branch", [Edit::set(format!("{path}/offset"), offset)]);
        }
        self.map(ui, rect, &baked.card);
        if member.pieces.len() < baked.pieces.len() {
            let bounds = Piece::bounds(&member.pieces);
            let own = Rect::from_two_pos(
                on_page(rect, bounds.min.truncate()),
                on_page(rect, bounds.max.truncate()),
            );
            ui.painter_at(rect).rect_stroke(own, 0, (1.0, theme::ACCENT), egui::StrokeKind::Inside);
        }
        let [solid, mesh] =
            [baked.card.coverage, baked.card.outline_share()].map(|own| own * 100.0);
        widgets::hint(
            ui,
            &format!(
                "{solid:.0}% of the square is solid, and the mesh of {} corners covers {mesh:.0}%.",
                baked.card.outline.len()
            ),
        );
    }

    fn map(&mut self, ui: &Ui, rect: Rect, card: &Card) {
        let (map, is_diffuse) = (
            [&card.diffuse, &card.normal, &card.srs, &card.occlusion][self.tab - 1].clone(),
            self.tab == 1,
        );
        let pixels = (rect.width() * ui.pixels_per_point()) as u32;
        ui.painter().rect_filled(rect, 0, BACKING);
        self.easels[2]
            .show(ui, rect, key_of(&(&map, pixels)), move || reduced(&map, pixels, is_diffuse));
        if is_diffuse {
            let corners = card.outline.iter().map(|&own| on_page(rect, own)).collect();
            ui.painter().add(egui::Shape::closed_line(corners, Stroke::new(1.0, theme::TEXT_WEAK)));
        }
    }

    fn lit(&mut self, ui: &mut Ui, baked: &Baked) {
        let side = ((ui.available_width() - 6.0) / 2.0).clamp(16.0, LARGEST_MAP).floor();
        let (rect, drag) = canvas(ui, vec2(2.0 * side + 2.0, side), "Card and source");
        self.stand.turn_deg += drag.x * TURN_DEG_PER_POINT;
        let (stand, pixels) = (self.stand, (side * ui.pixels_per_point()) as u32);
        let places = [0.0, side + 2.0]
            .map(|own| Rect::from_min_size(rect.min + vec2(own, 0.0), vec2(side, side)));
        let (card, pieces) = (baked.card.clone(), baked.pieces.clone());
        ui.painter()
            .extend(places.map(|own| egui::Shape::rect_filled(own, theme::RADIUS, BACKING)));
        self.easels[0].show(ui, places[0], key_of(&(&card, stand, pixels)), move || {
            lit_card(&card, stand, pixels)
        });
        self.easels[1].show(ui, places[1], key_of(&(&pieces, stand, pixels)), move || {
            lit_source(&pieces, stand, pixels)
        });
        for (place, words) in places.into_iter().zip(["Card", "Source"]) {
            let line = place.shrink(4.0).with_min_y(place.bottom() - 18.0);
            widgets::text(ui.painter(), line, Align::Min, words, theme::SMALL, theme::TEXT);
        }
        widgets::property_row(
            ui,
            "Light",
            "From the camera's side at 0° to behind the card at 180°",
            false,
            |ui| {
                ui.spacing_mut().slider_width = (ui.available_width() - 64.0).max(theme::ROW);
                ui.add(
                    egui::Slider::new(&mut self.stand.light_deg, -180.0..=180.0)
                        .integer()
                        .suffix("°"),
                )
                .accessible_name("Light angle");
            },
        );
    }
}

fn on_page(rect: Rect, point: Vec2) -> Pos2 {
    pos2(
        rect.center().x + point.x * rect.width() / 2.0,
        rect.center().y - point.y * rect.height() / 2.0,
    )
}
