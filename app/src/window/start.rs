//! The start screen, and the logo.

use egui::{Align, Color32, ColorImage, Rect, RichText, Sense, TextureHandle, Ui, UiBuilder, vec2};
use limelight_api::widgets::{self, Row};
use limelight_api::{Sample, icons, theme};
use limelight_formats::image::decode_rgb_png;

use super::App;
use super::files::Intent;
use super::picker::Purpose;

const WIDTH: f32 = 960.0;

#[derive(Default)]
pub struct StartScreen {
    /// By sample.
    pictures: Vec<Option<TextureHandle>>,
}

/// A beam of light falling on a stage: how much of it covers a point of the unit square.
fn beam(x: f32, y: f32) -> f32 {
    let pool = ((x - 0.5) / 0.4).powi(2) + ((y - 0.78) / 0.15).powi(2) < 1.0;
    let cone = (0.08..0.78).contains(&y) && (x - 0.5).abs() < 0.04 + (y - 0.08) * 0.51;
    if pool { 1.0 } else { f32::from(cone) * (0.95 - y * 0.75) }
}

fn logo_image(side: usize) -> ColorImage {
    let pixel = |index: usize| {
        let samples = (0..16).map(|sample| {
            [(index % side, sample % 4), (index / side, sample / 4)]
                .map(|(at, part)| (at as f32 + (part as f32 + 0.5) / 4.0) / side as f32)
        });
        theme::ACCENT.gamma_multiply(samples.map(|[x, y]| beam(x, y)).sum::<f32>() / 16.0)
    };
    ColorImage::new([side; 2], (0..side * side).map(pixel).collect())
}

pub fn icon() -> egui::IconData {
    let rgba = logo_image(128)
        .pixels
        .into_iter()
        .flat_map(|color| theme::PANEL.blend(color).to_array())
        .collect();
    egui::IconData { rgba, width: 128, height: 128 }
}

pub fn logo(ui: &mut Ui, size: f32) {
    let side = (size * ui.pixels_per_point()) as usize;
    let id = egui::Id::unique(("logo", side));
    let texture = ui
        .data(|data| data.get_temp::<TextureHandle>(id))
        .unwrap_or_else(|| ui.ctx().load_texture("logo", logo_image(side), Default::default()));
    ui.add(egui::Image::new((texture.id(), egui::Vec2::splat(size))).alt_text("Limelight"));
    ui.data_mut(|data| data.insert_temp(id, texture));
}

impl App {
    pub(super) fn start_screen(&mut self, ui: &mut Ui) {
        let registry = self.registry.clone();
        if self.start.pictures.is_empty() {
            let load = |(size, rgb): ([usize; 2], Vec<u8>)| {
                ui.ctx().load_texture(
                    "sample",
                    ColorImage::from_rgb(size, &rgb),
                    Default::default(),
                )
            };
            self.start.pictures = registry
                .samples
                .iter()
                .map(|sample| decode_rgb_png(sample.picture).map(load))
                .collect();
        }
        let whole = ui.max_rect();
        let margin = vec2(
            ((whole.width() - WIDTH) / 2.0).max(24.0),
            ((whole.height() - 620.0) / 2.0).max(16.0),
        );
        let mut intent = None;
        ui.scope_builder(
            UiBuilder::new().max_rect(Rect::from_min_max(
                whole.min + margin,
                whole.max - margin * egui::Vec2::X,
            )),
            |ui| {
                ui.horizontal(|ui| {
                    logo(ui, 52.0);
                    ui.vertical(|ui| {
                        ui.label(
                            RichText::new("Limelight")
                                .font(theme::bold(26.0))
                                .color(theme::TEXT_STRONG),
                        );
                        ui.weak("Rules do the rote work. Your hand edits always survive.");
                    });
                });
                ui.add_space(20.0);
                ui.horizontal(|ui| {
                    ui.spacing_mut().button_padding = vec2(14.0, 7.0);
                    if widgets::button(ui, icons::ICON_ADD, "New", "Start an empty project", false)
                        .clicked()
                    {
                        intent = Some(Intent::New(None));
                    }
                    if widgets::button(
                        ui,
                        icons::ICON_FOLDER_OPEN,
                        "Open…",
                        "Open a project folder",
                        false,
                    )
                    .clicked()
                    {
                        self.pick(Purpose::Open);
                    }
                    if widgets::button(
                        ui,
                        icons::ICON_DOWNLOAD,
                        "Import…",
                        "Start from a map, a survey, a model or a song",
                        false,
                    )
                    .clicked()
                    {
                        self.pick(Purpose::Import(None));
                    }
                    ui.weak("or drop a map, a survey or a model on this window");
                });
                intent = self.samples(ui).or(self.recent(ui)).or(intent.take());
            },
        );
        intent.into_iter().for_each(|intent| self.intend(intent));
    }

    fn samples(&self, ui: &mut Ui) -> Option<Intent> {
        let mut clicked = None;
        heading(ui, "Samples");
        let samples = || self.registry.samples.iter().zip(&self.start.pictures).enumerate();
        let width = (ui.available_width() - 2.0 * 16.0) / 3.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 16.0;
            for (index, sample, picture) in samples()
                .filter_map(|(index, (sample, picture))| Some((index, sample, picture.as_ref()?)))
            {
                clicked = clicked.or(card(ui, width, sample, picture).then_some(index));
            }
        });
        for (index, (sample, _)) in samples().filter(|(_, (_, picture))| picture.is_none()) {
            let row = Row {
                icon: Some(icons::ICON_FOLDER_SPECIAL),
                label: sample.title.into(),
                detail: sample.summary.into(),
                ..Row::default()
            };
            clicked = clicked.or(widgets::list_row(ui, &row, false).clicked().then_some(index));
        }
        clicked.map(|index| Intent::New(Some(index)))
    }

    fn recent(&self, ui: &mut Ui) -> Option<Intent> {
        heading(ui, "Recent projects");
        if self.preferences.recent.is_empty() {
            widgets::hint(ui, "Projects that you open or save appear here.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut clicked = None;
        for root in &self.preferences.recent {
            let label = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let row = Row {
                icon: Some(icons::ICON_FOLDER),
                label,
                detail: root.display().to_string(),
                ..Row::default()
            };
            clicked = clicked.or(widgets::list_row(ui, &row, false)
                .clicked()
                .then(|| Intent::Open(root.clone())));
        }
        clicked
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(20.0);
    ui.label(RichText::new(text).font(theme::bold(13.0)).color(theme::TEXT_STRONG));
    ui.add_space(2.0);
}

fn card(ui: &mut Ui, width: f32, sample: &Sample, picture: &TextureHandle) -> bool {
    let (rect, response) =
        ui.allocate_exact_size(vec2(width, width * 9.0 / 16.0 + 78.0), Sense::click());
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, sample.title)
    });
    let (top, bottom) = rect.split_top_bottom_at_y(rect.bottom() - 78.0);
    let (painter, words) = (ui.painter(), bottom.shrink2(vec2(12.0, 8.0)));
    painter.rect_filled(rect, 6, if response.hovered() { theme::FIELD } else { theme::HEADER });
    egui::Image::new(picture)
        .corner_radius(egui::CornerRadius { nw: 6, ne: 6, sw: 0, se: 0 })
        .paint_at(ui, top);
    widgets::text(
        painter,
        words.with_max_y(words.top() + 22.0),
        Align::Min,
        sample.title,
        theme::bold(14.0),
        theme::TEXT_STRONG,
    );
    painter.galley(
        words.min + vec2(0.0, 25.0),
        painter.layout(sample.summary.into(), theme::BODY, theme::TEXT_WEAK, words.width()),
        Color32::WHITE,
    );
    if response.hovered() {
        painter.rect_stroke(rect, 6, (1.5, theme::ACCENT), egui::StrokeKind::Outside);
    }
    response.clicked()
}
