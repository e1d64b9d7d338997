//! The Rocks panel.

use egui::{Align, Rect, Sense, Ui, vec2};
use limelight_api::widgets::{self, Easel, Properties, Row, body, fold, header, properties};
use limelight_api::{Action, Cx, Panel, counted, icons, placed, theme};
use limelight_derive::key_of;
use limelight_derive::overrides::Corrected;
use limelight_document::{Edit, Id, Record};
use limelight_rock::{Form, Preset, sheet};

use crate::items::UsePreset;
use crate::model::{Mode, Rock, RockOverride, Scatter};
use crate::placed::PlacedRock;
use crate::{export, tool};

pub const TITLE: &str = "Rocks";

const PLAIN: [&str; 7] =
    ["seed", "size", "proportions", "sharpness", "roughness", "cracks", "flat_base"];
const LAYERS: [&str; 6] = ["main_", "chip_", "ledge_", "swell_", "grain_", "crack_"];
const SURFACE: [&str; 7] =
    ["stone", "color", "image", "top_image", "repeats", "blend", "weathering"];
const OUTPUT: [&str; 7] =
    ["map_size", "source_level", "game_level", "normal_y", "variations", "sink", "hidden"];
const COLUMNS: u32 = 4;
/// Seeds on a page of the sheet.
const PAGE: u32 = 8;

#[derive(Default)]
pub struct RocksPanel {
    sheet: Easel,
    page: u32,
    /// The seed that the page was last turned to.
    seed: Option<u32>,
}

impl Panel for RocksPanel {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some((id, rock)) = tool::current(cx) else {
            let words = "Shape a rock here, then place or scatter copies of it, and export it with its maps.";
            if widgets::empty_state(ui, icons::ICON_LANDSLIDE, words, Some("Add rock")) {
                tool::add(cx);
            }
            return;
        };
        toolbar(ui, cx);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            list(ui, cx);
            if let Some((id, _)) = tool::selected_scatter(cx) {
                header(ui, &id, |_| {});
                body(ui, |ui| properties(ui, cx, &[Scatter::path(&id)], Properties::All));
            } else {
                self.design(ui, cx, id, rock);
            }
            placed::override_list(ui, cx, RockOverride::SECTION);
        });
    }
}

fn toolbar(ui: &mut Ui, cx: &mut Cx) {
    widgets::toolbar(ui, |ui| {
        if widgets::button(
            ui,
            icons::ICON_ADD,
            "Add rock",
            "A new design, in the middle of the view",
            false,
        )
        .clicked()
        {
            tool::add(cx);
        }
        placed::place_button(ui, cx, icons::ICON_ADD_LOCATION, tool::PLACING);
        let help =
            "Of the selected outline, or else click in the viewport to draw one. Escape ends it.";
        let button = widgets::button(ui, icons::ICON_SCATTER_PLOT, "Scatter", help, false);
        egui::Popup::menu(&button).show(|ui| {
            for (label, mode) in [("In an area", Mode::Inside), ("Along a line", Mode::Along)] {
                if ui.button(label).on_hover_text(help).clicked() {
                    tool::scatter(cx, mode);
                }
            }
        });
        if widgets::icon_button(ui, icons::ICON_UPLOAD, "Export rocks…", false).clicked() {
            cx.actions.push(Action::Export(export::EXPORTER.name));
        }
    });
}

fn list(ui: &mut Ui, cx: &mut Cx) {
    let (rocks, scatters) =
        (cx.document().table::<Rock>(), Vec::from_iter(cx.snapshot.ids(Scatter::SECTION)));
    let placed = cx.snapshot.channel::<Corrected<PlacedRock>>();
    widgets::list(ui, cx, "designs", 4.0 * theme::ROW, rocks.len() + scatters.len(), |index| {
        match rocks.get(index) {
            Some((id, own)) => Row {
                path: Some(Rock::path(id)),
                icon: Some(icons::ICON_LANDSLIDE),
                label: id.to_string(),
                detail: counted(own.variations as usize, "seed"),
                switches: Some([own.hidden, own.locked]),
                ..Row::default()
            },
            None => {
                let id = scatters[index - rocks.len()];
                let own = placed
                    .into_iter()
                    .flat_map(Corrected::iter)
                    .filter(|own| own.scatter.as_ref() == Some(id));
                Row {
                    path: Some(Scatter::path(id)),
                    icon: Some(icons::ICON_SCATTER_PLOT),
                    label: id.to_string(),
                    detail: counted(own.count(), "rock"),
                    ..Row::default()
                }
            }
        }
    });
}

impl RocksPanel {
    fn design(&mut self, ui: &mut Ui, cx: &mut Cx, id: &Id, rock: &Rock) {
        let path = [Rock::path(id)];
        header(ui, id, |ui| {
            ui.menu_button("Presets", |ui| {
                for preset in Preset::ALL {
                    if ui.button(preset.title()).clicked() {
                        cx.perform("Use rock preset", &UsePreset { rock: id.to_string(), preset });
                    }
                }
            });
        });
        body(ui, |ui| properties(ui, cx, &path, Properties::Only(&PLAIN)));
        self.variations(ui, cx, &path[0], rock);
        let fields =
            cx.document().schema().section(Rock::SECTION).into_iter().flat_map(|own| &own.fields);
        let layers: Vec<&str> = fields
            .map(|own| &*own.name)
            .filter(|name| LAYERS.iter().any(|own| name.starts_with(own)))
            .collect();
        for (title, names) in
            [("Layers", &layers[..]), ("Surface", &SURFACE), ("Maps and copies", &OUTPUT)]
        {
            fold(ui, title, |ui| properties(ui, cx, &path, Properties::Only(names)));
        }
    }

    fn variations(&mut self, ui: &mut Ui, cx: &mut Cx, path: &str, rock: &Rock) {
        if self.seed.replace(rock.form.seed) != Some(rock.form.seed) {
            self.page = rock.form.seed / PAGE;
        }
        header(ui, "Variations", |ui| {
            for (icon, label, step) in [
                (icons::ICON_CHEVRON_RIGHT, "Later seeds", 1),
                (icons::ICON_CHEVRON_LEFT, "Earlier seeds", -1),
            ] {
                if widgets::icon_button(ui, icon, label, false).clicked() {
                    self.page = self.page.saturating_add_signed(step);
                }
            }
        });
        body(ui, |ui| {
            let side = ((ui.available_width() - 4.0) / COLUMNS as f32).clamp(16.0, 160.0).floor();
            let (rect, _) = ui.allocate_exact_size(
                vec2(COLUMNS as f32, (PAGE / COLUMNS) as f32) * side,
                Sense::hover(),
            );
            let seeds = self.page * PAGE..(self.page + 1) * PAGE;
            let forms: Vec<_> =
                seeds.clone().map(|seed| Form { seed, ..rock.form.clone() }).collect();
            let (coat, pixels) =
                (rock.coat(cx.snapshot.channel()), (side * ui.pixels_per_point()) as u32);
            ui.painter().rect_filled(rect, theme::RADIUS, theme::HEADER);
            self.sheet.show(ui, rect, key_of(&(&forms, &coat, pixels)), move || {
                sheet(&forms, &coat, COLUMNS, pixels)
            });
            for (place, seed) in (0..).zip(seeds) {
                let corner =
                    rect.min + vec2((place % COLUMNS) as f32, (place / COLUMNS) as f32) * side;
                let (cell, is_chosen) =
                    (Rect::from_min_size(corner, vec2(side, side)), seed == rock.form.seed);
                let response = ui.interact(cell, ui.scope_id().with(("seed", place)), Sense::CLICK);
                response.widget_info(|| {
                    egui::WidgetInfo::selected(
                        egui::accesskit::Role::Button,
                        true,
                        is_chosen,
                        format!("Use seed {seed}"),
                    )
                });
                let color = if is_chosen { theme::ACCENT } else { theme::TEXT_WEAK };
                if is_chosen || response.hovered() {
                    ui.painter().rect_stroke(
                        cell,
                        theme::RADIUS,
                        (1.0, color),
                        egui::StrokeKind::Inside,
                    );
                }
                let label = cell.shrink(4.0).with_max_y(cell.top() + 16.0);
                widgets::text(
                    ui.painter(),
                    label,
                    Align::Min,
                    &seed.to_string(),
                    theme::SMALL,
                    color,
                );
                if response.clicked() {
                    cx.edit("Pick a variation", [Edit::set(format!("{path}/seed"), seed)]);
                }
            }
        });
    }
}
