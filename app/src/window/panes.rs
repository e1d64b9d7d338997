//! How the dock's panels and their tabs are drawn.

use std::collections::{BTreeMap, BTreeSet};

use egui::{Color32, Stroke, Ui, Visuals};
use egui_tiles::{
    Behavior, ResizeState, SimplificationOptions, TabState, TileId, Tiles, UiResponse,
};
use limelight_api::{Cx, Icon, Panel, Problem, Registry, icons, theme, widgets};
use limelight_document::History;

use super::dock::{HISTORY, OUTLINER, PROBLEMS, Title, VIEWPORT};
use crate::panels::{history, problems};
use crate::view::Viewport;

fn icon(registry: &Registry, title: Title) -> Icon {
    let built_in = match title {
        VIEWPORT => icons::ICON_VIEW_IN_AR,
        OUTLINER => icons::ICON_ACCOUNT_TREE,
        PROBLEMS => icons::ICON_WARNING,
        HISTORY => icons::ICON_HISTORY,
        _ => icons::ICON_TUNE,
    };
    registry.panels.iter().find(|kind| kind.title == title).map_or(built_in, |kind| kind.icon)
}

pub struct Panes<'a, 'b> {
    cx: &'a mut Cx<'b>,
    viewport: &'a mut Viewport,
    panels: &'a mut BTreeMap<Title, Box<dyn Panel>>,
    pub popped: &'a mut BTreeSet<Title>,
    history: &'a History,
    problems: &'a [Problem],
    /// The history step that was clicked.
    pub step: Option<usize>,
    /// The tabs that show as icons in the bar being drawn.
    shrunk: Vec<Title>,
}

impl<'a, 'b> Panes<'a, 'b> {
    pub fn new(
        cx: &'a mut Cx<'b>,
        viewport: &'a mut Viewport,
        panels: &'a mut BTreeMap<Title, Box<dyn Panel>>,
        popped: &'a mut BTreeSet<Title>,
        history: &'a History,
        problems: &'a [Problem],
    ) -> Self {
        Self { cx, viewport, panels, popped, history, problems, step: None, shrunk: Vec::new() }
    }

    pub fn show(&mut self, ui: &mut Ui, title: Title) {
        ui.shrink_clip_rect(ui.max_rect());
        match title {
            VIEWPORT => self.viewport.ui(ui, self.cx),
            PROBLEMS => problems::ui(ui, self.cx, self.problems),
            HISTORY => self.step = history::ui(ui, self.history),
            title => self.panels.get_mut(title).into_iter().for_each(|panel| panel.ui(ui, self.cx)),
        }
    }
}

impl Behavior<Title> for Panes<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, title: &mut Title) -> UiResponse {
        self.show(ui, title);
        UiResponse::None
    }

    fn top_bar_right_ui(
        &mut self,
        tiles: &Tiles<Title>,
        ui: &mut Ui,
        _: TileId,
        tabs: &egui_tiles::Tabs,
        _: &mut f32,
    ) {
        let Some(title) = tabs.active.and_then(|tile| tiles.get_pane(&tile)) else { return };
        ui.visuals_mut().widgets.inactive.fg_stroke.color = theme::TEXT_WEAK;
        if widgets::icon_button(ui, icons::ICON_OPEN_IN_NEW, &format!("Pop out {title}"), false)
            .clicked()
        {
            self.popped.insert(title);
            ui.ctx().request_repaint();
        }
        let titles = || {
            tabs.children
                .iter()
                .filter(|tile| tiles.is_visible(**tile))
                .filter_map(|tile| tiles.get_pane(tile).copied())
        };
        let font = egui::TextStyle::Button.resolve(ui.style());
        let width = |title: Title| {
            let text = ui.painter().layout_no_wrap(title.into(), font.clone(), theme::TEXT_WEAK);
            text.size().x + 2.0 * self.tab_title_spacing(ui.visuals())
        };
        let is_crowded = titles().map(width).sum::<f32>() > ui.available_width();
        self.shrunk = titles().filter(|other| is_crowded && other != title).collect();
    }

    fn tab_title_for_pane(&mut self, title: &Title) -> egui::WidgetText {
        if !self.shrunk.contains(title) {
            return (*title).into();
        }
        let icon = icon(self.cx.snapshot.registry, title);
        egui::RichText::new(icon.codepoint).font(theme::ICON).into()
    }

    fn on_tab_button(
        &mut self,
        tiles: &mut Tiles<Title>,
        tile: TileId,
        response: egui::Response,
    ) -> egui::Response {
        let response = match tiles.get_pane(&tile).filter(|title| self.shrunk.contains(title)) {
            Some(title) => response.accessible_name(*title).on_hover_text(*title),
            None => response,
        };
        if response.middle_clicked() {
            tiles.remove(tile);
        }
        response.context_menu(|ui| {
            if ui.button("Pop out").clicked() {
                self.popped.extend(tiles.get_pane(&tile));
            }
            if ui.button("Close panel").clicked() {
                tiles.remove(tile);
            }
        });
        response
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        theme::ROW + 2.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        theme::BACKDROP
    }

    fn tab_bg_color(&self, _: &Visuals, _: &Tiles<Title>, _: TileId, state: &TabState) -> Color32 {
        if state.active { theme::PANEL } else { Color32::TRANSPARENT }
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Title>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(
        &self,
        _: &Visuals,
        _: &Tiles<Title>,
        _: TileId,
        state: &TabState,
    ) -> Color32 {
        if state.active { theme::TEXT_STRONG } else { theme::TEXT_WEAK }
    }

    fn resize_stroke(&self, _: &egui::Style, state: ResizeState) -> Stroke {
        if state == ResizeState::Idle { theme::hairline() } else { Stroke::new(2.0, theme::ACCENT) }
    }

    fn min_size(&self) -> f32 {
        4.0 * theme::ROW
    }
}
