use egui::{Align, Align2, Rect, Sense, Ui, vec2};
use glam::Vec3Swizzles;
use limelight_api::widgets::{self, icon_button};
use limelight_api::{Action, Carried, Cx, Panel, assets, icons, import, theme};
use limelight_derive::Keyed;
use limelight_world::library::Library;

use super::catalog::Catalog;
use super::kind::{self, Kind};
use super::model::Prefab;
use super::thumbnails::{Subject, Thumbnails};
use super::{items, prefab_edits};
use crate::objects::commands;

const NARROWEST_CARD: f32 = 64.0;
/// Two lines, since the names in a kit often differ only at their ends.
const CAPTION: f32 = 28.0;

#[derive(Default)]
pub struct AssetsPanel {
    search: String,
    only: Option<Kind>,
    thumbnails: Thumbnails,
}

impl Panel for AssetsPanel {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let all: Vec<(Kind, String)> = Kind::ALL
            .into_iter()
            .flat_map(|kind| {
                items::files(cx.snapshot, kind).into_iter().map(move |path| (kind, path))
            })
            .collect();
        if all.is_empty() {
            let words = "Models, prefabs, textures, shaders and LUTs appear here.";
            if widgets::empty_state(ui, icons::ICON_VIEW_IN_AR, words, Some("Import assets…")) {
                cx.actions.push(Action::Import(Some(import::Kind::Asset)));
            }
            return;
        }
        self.toolbar(ui, cx);
        let search = self.search.to_lowercase();
        let matches = |(kind, path): &(Kind, String)| {
            let tags = || {
                cx.document()
                    .get(&format!("{}/tags", assets::record_of(path)))
                    .unwrap_or_default()
                    .to_string()
            };
            let has =
                |word| path.to_lowercase().contains(word) || tags().to_lowercase().contains(word);
            self.only.is_none_or(|only| only == *kind) && search.split_whitespace().all(has)
        };
        let shown: Vec<_> = all.into_iter().filter(matches).collect();
        if shown.is_empty()
            && widgets::empty_state(ui, icons::ICON_SEARCH, "No asset matches.", Some("Show all"))
        {
            (self.search, self.only) = (String::new(), None);
        }
        let is_typing = ui.ctx().text_edit_focused();
        if !is_typing
            && ui.rect_contains_pointer(ui.max_rect())
            && ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::A))
        {
            cx.session.selection.set(shown.iter().map(|(_, path)| assets::record_of(path)));
        }
        let room = ui.available_width() - theme::GAP;
        let columns = ((room / NARROWEST_CARD) as usize).max(1);
        let card = vec2(0.0, CAPTION) + egui::Vec2::splat((room / columns as f32).floor());
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            card.y,
            shown.len().div_ceil(columns),
            |ui, rows| {
                for row in shown.chunks(columns).skip(rows.start).take(rows.len()) {
                    ui.horizontal(|ui| {
                        ui.add_space(theme::GAP / 2.0);
                        for (kind, path) in row {
                            if self.card(ui, cx, card, *kind, path) {
                                select(cx, &shown, path, ui.input(|input| input.modifiers));
                            }
                        }
                    });
                }
            },
        );
    }
}

/// Shift takes all from the last one picked.
fn select(cx: &mut Cx, shown: &[(Kind, String)], path: &str, held: egui::Modifiers) {
    let records: Vec<String> = shown.iter().map(|(_, path)| assets::record_of(path)).collect();
    let place = |record: &str| records.iter().position(|own| own == record);
    match cx.session.selection.active().and_then(place).zip(place(&assets::record_of(path))) {
        Some((from, to)) if held.shift => {
            cx.session.selection.extend(records[from.min(to)..=from.max(to)].to_vec())
        }
        _ => cx.session.selection.click(Some(assets::record_of(path)), held),
    }
}

impl AssetsPanel {
    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx) {
        widgets::toolbar(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let search = egui::TextEdit::singleline(&mut self.search)
                .hint_text("Search")
                .margin(egui::Margin::symmetric(6, 4));
            ui.add(search.desired_width(ui.available_width() - 3.0 * theme::ROW - 4.0))
                .accessible_name("Search assets")
                .on_hover_text("Show only assets with these words in their paths or tags");
            egui::Popup::menu(&icon_button(
                ui,
                icons::ICON_FILTER_LIST,
                "Show one kind",
                self.only.is_some(),
            ))
            .show(|ui| {
                ui.selectable_value(&mut self.only, None, "All");
                for kind in Kind::ALL {
                    ui.selectable_value(&mut self.only, Some(kind), format!("{}s", kind.title()));
                }
            });
            let make = |ui: &mut Ui| {
                icon_button(ui, icons::ICON_WIDGETS, "Make a prefab from the selection", false)
            };
            if ui.add_enabled_ui(prefab_edits::can_make(cx), make).inner.clicked() {
                prefab_edits::make(cx, None);
            }
            if icon_button(
                ui,
                icons::ICON_ADD,
                "Import files or a folder, without placing them",
                false,
            )
            .clicked()
            {
                cx.actions.push(Action::Import(Some(import::Kind::Asset)));
            }
        });
    }

    /// Returns whether it was clicked.
    fn card(&mut self, ui: &mut Ui, cx: &mut Cx, size: egui::Vec2, kind: Kind, path: &str) -> bool {
        let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
        let response =
            ui.interact(rect, egui::Id::unique(("asset", path)), Sense::CLICK | Sense::DRAG);
        let (record, name) = (assets::record_of(path), kind::stem(path));
        let selected = cx.session.selection.contains(&record);
        response.widget_info(|| {
            egui::WidgetInfo::selected(
                egui::accesskit::Role::Button,
                true,
                selected,
                format!("{} {name}", kind.title()),
            )
        });
        let asset =
            cx.snapshot.channel::<Keyed<Library>>().and_then(|library| library.assets.get(path));
        let texture =
            cx.snapshot.channel::<Catalog>().and_then(|catalog| catalog.textures.get(path));
        let subject =
            asset.cloned().map(Subject::Object).or(texture.cloned().map(Subject::Picture));
        let picture = subject.and_then(|subject| self.thumbnails.get(ui.ctx(), path, subject));

        let (painter, frame) =
            (ui.painter(), Rect::from_min_size(rect.min, egui::Vec2::splat(size.x)).shrink(3.0));
        if selected || response.hovered() {
            painter.rect_filled(
                rect,
                theme::RADIUS,
                if selected { theme::SELECTED } else { theme::FIELD },
            );
        }
        painter.rect_filled(frame, theme::RADIUS, theme::HEADER);
        let glyph = |at, size, color| {
            painter.text(
                at,
                Align2::CENTER_CENTER,
                kind.icon().codepoint,
                egui::FontId::proportional(size),
                color,
            )
        };
        match picture {
            Some(picture) => egui::Image::new((picture, frame.size()))
                .corner_radius(theme::RADIUS)
                .paint_at(ui, frame),
            None => drop(glyph(frame.center(), 28.0, theme::TEXT_WEAK)),
        }
        if kind == Kind::Prefab {
            painter.circle_filled(frame.left_top() + vec2(10.0, 10.0), 8.5, theme::SCRIM);
            glyph(frame.left_top() + vec2(10.0, 10.0), 11.0, theme::SKY);
        }
        let color = if asset.is_some_and(|asset| !asset.faults.is_empty()) {
            theme::ERROR
        } else {
            theme::TEXT
        };
        let mut caption =
            egui::text::LayoutJob::simple(name.into(), theme::SMALL, color, size.x - 2.0);
        (caption.wrap.max_rows, caption.halign) = (2, Align::Center);
        painter.galley(
            frame.center_bottom().round() + vec2(0.0, 2.0),
            painter.layout_job(caption),
            color,
        );

        if response.drag_started() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        let Some(asset) = asset else { return response.on_hover_text(path).clicked() };
        response.dnd_set_drag_payload(Carried {
            name: path.into(),
            bounds: asset.bounds,
            drop: commands::place,
        });
        let mut is_wanted = response.double_clicked();
        response.context_menu(|ui| {
            is_wanted |= ui.button("Place in view").clicked();
            let replace = egui::Button::new("Replace its contents with the selection");
            if kind == Kind::Prefab && ui.add_enabled(prefab_edits::can_make(cx), replace).clicked()
            {
                prefab_edits::make(cx, Prefab::id_of(path).as_deref());
            }
        });
        if is_wanted {
            let ground = cx.snapshot.on_ground(cx.camera().target.xz().as_dvec2());
            commands::place(cx, path, ground.as_dvec3());
        }
        response.on_hover_text(format!("{path}\nDrag it into the viewport.")).clicked()
    }
}
