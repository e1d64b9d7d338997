//! The World map panel: every tile, coloured by one layer.

mod layers;

use std::collections::BTreeMap;

use egui::{Align2, Color32, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use glam::{DVec2, Vec3Swizzles};
use limelight_api::theme::{self, ROW};
use limelight_api::{Action, Cx, Panel, TileLayer, counted, icons, widgets};
use limelight_derive::{Keyed, Tile};
use limelight_world::city::City;

pub use layers::LAYERS;

/// In points. A narrower tile is named only under the pointer.
const NAMED_FROM: f32 = 30.0;
const WIDEST_TILE: f32 = 96.0;

#[derive(Default)]
pub struct WorldMap {
    /// Its title.
    layer: &'static str,
    /// The middle of the view in tiles, and the points to a tile. With none, all of it fits.
    view: Option<(Vec2, f32)>,
}

/// Between tiles and the panel.
#[derive(Clone, Copy)]
struct Sheet {
    rect: Rect,
    middle: Vec2,
    tile_points: f32,
}

impl Sheet {
    fn at(self, tiles: Vec2) -> Pos2 {
        self.rect.center() + (tiles - self.middle) * self.tile_points
    }

    fn cell(self, tile: Tile) -> Rect {
        Rect::from_min_size(
            self.at(vec2(tile.x as f32, tile.z as f32)),
            Vec2::splat(self.tile_points),
        )
    }
}

fn path(tile: Tile) -> String {
    format!("tiles/{tile}")
}

impl Panel for WorldMap {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let Some(city) = cx.snapshot.channel::<Keyed<City>>().filter(|own| !own.tiles.is_empty())
        else {
            let words = "A city's tiles show here. Import a map, or tag a model as a building.";
            if widgets::empty_state(ui, icons::ICON_MAP, words, Some("Import…")) {
                cx.actions.push(Action::Import(None));
            }
            return;
        };
        let layer = self.toolbar(ui, cx);
        let classes = (layer.of)(cx);
        let class = |tile: &Tile| classes.get(tile).map_or(0, |own| own.0);
        let entry = |(number, &(color, label)): (usize, &(Color32, &'static str))| {
            (color, label, city.tiles.iter().filter(|own| class(own) == number).count())
        };
        let legend: Vec<_> = layer.classes.iter().enumerate().map(entry).collect();
        let height = ui.available_height() - legend.len() as f32 * (ROW - 2.0) - 10.0;
        let (rect, response) = ui.allocate_exact_size(
            vec2(ui.available_width(), height.max(60.0)),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "Map of tiles")
        });
        let sheet = self.navigate(ui, city, rect, &response);
        paint(ui, cx, city, sheet, &|tile| layer.classes[class(&tile)].0);
        pick(ui, cx, city, sheet, response, (layer, &classes));
        widgets::body(ui, |ui| widgets::legend(ui, &legend));
    }
}

impl WorldMap {
    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Cx) -> TileLayer {
        let registry = cx.snapshot.registry;
        let layer =
            *registry.tile_layers.iter().find(|own| own.title == self.layer).unwrap_or(&LAYERS[0]);
        widgets::toolbar(ui, |ui| {
            let list = egui::ComboBox::from_id_salt("layer").width(92.0).selected_text(layer.title);
            let list = list.show_ui(ui, |ui| {
                for own in &registry.tile_layers {
                    if ui
                        .selectable_label(own.title == layer.title, own.title)
                        .on_hover_text(own.help)
                        .clicked()
                    {
                        self.layer = own.title;
                    }
                }
            });
            list.response.accessible_name("Colour by").on_hover_text(layer.help);
            if widgets::icon_button(ui, icons::ICON_FIT_SCREEN, "Show every tile", false).clicked()
            {
                self.view = None;
            }
            let count = cx.session.selection.tiles().len();
            ui.add_enabled_ui(count > 0, |ui| {
                for command in &registry.tile_commands {
                    if widgets::icon_button(ui, command.icon, command.label, false)
                        .on_hover_text(command.help)
                        .clicked()
                    {
                        (command.run)(cx);
                    }
                }
                if widgets::icon_button(ui, icons::ICON_UPLOAD, "Export the selected tiles…", false)
                    .clicked()
                {
                    cx.actions.push(Action::ExportTiles);
                }
            });
            if count > 0 {
                ui.weak(counted(count, "tile"));
            }
        });
        layer
    }

    /// The wheel zooms to the pointer, and the middle or the right button pans.
    fn navigate(&mut self, ui: &Ui, city: &City, rect: Rect, response: &Response) -> Sheet {
        let in_tiles = |own: DVec2| Vec2::from((own / city.grid.tile_size_m).as_vec2().to_array());
        let fit = ((rect.size() - Vec2::splat(12.0)) / in_tiles(city.bounds.size()))
            .min_elem()
            .clamp(0.01, WIDEST_TILE);
        let (mut middle, mut tile_points) =
            self.view.unwrap_or((in_tiles(city.bounds.center()), fit));
        let zoom =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 200.0).exp());
        if let Some(pointer) = response.hover_pos().filter(|_| zoom != 1.0) {
            let zoomed = (tile_points * zoom).clamp(fit, WIDEST_TILE);
            middle += (pointer - rect.center()) * (1.0 / tile_points - 1.0 / zoomed);
            tile_points = zoomed;
            self.view = (zoomed > fit).then_some((middle, zoomed));
        } else if response.dragged() && !response.dragged_by(egui::PointerButton::Primary) {
            middle -= response.drag_delta() / tile_points;
            self.view = Some((middle, tile_points));
        }
        Sheet { rect, middle, tile_points }
    }
}

fn paint(ui: &Ui, cx: &Cx, city: &City, sheet: Sheet, color: &dyn Fn(Tile) -> Color32) {
    let painter = ui.painter_at(sheet.rect);
    painter.rect_filled(sheet.rect, 0, theme::BACKDROP);
    let (gap, selected) = ((sheet.tile_points / 16.0).min(1.0), cx.session.selection.tiles());
    for (&tile, name) in city.tiles.iter().zip(&city.tile_names) {
        let (cell, color) = (sheet.cell(tile).shrink(gap), color(tile));
        if !cell.intersects(sheet.rect) {
            continue;
        }
        painter.rect_filled(cell, 0, color);
        if sheet.tile_points >= NAMED_FROM {
            let ink = if color.intensity() > 0.5 { theme::BACKDROP } else { theme::TEXT_STRONG };
            let font = egui::FontId::proportional(
                (1.5 * sheet.tile_points / name.len().max(5) as f32).min(11.0),
            );
            painter.text(cell.center(), Align2::CENTER_CENTER, name, font, ink);
        }
    }
    for &tile in &selected {
        painter.rect_stroke(
            sheet.cell(tile),
            0,
            Stroke::new(1.5, theme::TEXT_STRONG),
            StrokeKind::Inside,
        );
    }
    let camera = cx.camera();
    let (eye, ahead) =
        (if camera.plan { camera.target } else { camera.eye }, camera.axes()[2].xz());
    let at =
        sheet.rect.shrink(5.0).clamp(sheet.at(vec2(eye.x, eye.z) / city.grid.tile_size_m as f32));
    let outline = Stroke::new(1.0, theme::BACKDROP);
    match ahead.try_normalize().map(|own| vec2(own.x, own.y)) {
        Some(way) => {
            let points = [way * 7.0, way.rot90() * 4.5 - way * 5.0, -way.rot90() * 4.5 - way * 5.0];
            painter.add(egui::Shape::convex_polygon(
                points.map(|own| at + own).into(),
                theme::TEXT_STRONG,
                outline,
            ))
        }
        None => painter.circle(at, 4.0, theme::TEXT_STRONG, outline),
    };
}

/// A click selects a tile and flies there. With Shift or Ctrl it only selects, as a drag does.
fn pick(
    ui: &Ui,
    cx: &mut Cx,
    city: &City,
    sheet: Sheet,
    response: Response,
    (layer, classes): (TileLayer, &BTreeMap<Tile, (usize, String)>),
) {
    let (modifiers, pressed_at) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
    let adds = modifiers.shift || modifiers.command;
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let under =
        pointer.and_then(|at| city.tiles.iter().copied().find(|&own| sheet.cell(own).contains(at)));
    if let Some((from, to)) =
        pressed_at.zip(pointer).filter(|_| response.dragged_by(egui::PointerButton::Primary))
    {
        let boxed = Rect::from_two_pos(from, to);
        widgets::selection_box(&ui.painter_at(sheet.rect), boxed);
        let paths = city
            .tiles
            .iter()
            .filter(|&&own| sheet.cell(own).intersects(boxed))
            .map(|&own| path(own));
        if adds { cx.session.selection.extend(paths) } else { cx.session.selection.set(paths) }
    } else if response.clicked() {
        cx.session.selection.click(under.map(path), modifiers);
        let bounds = under.filter(|_| !adds).and_then(|tile| cx.snapshot.bounds(&path(tile)));
        cx.actions.extend(bounds.map(Action::Visit));
    } else if let Some(tile) = under {
        let (class, more) = classes.get(&tile).cloned().unwrap_or_default();
        let words = if more.is_empty() { layer.classes[class].1.to_lowercase() } else { more };
        response.on_hover_text_at_pointer(format!("{tile}: {words}"));
    }
}
