use std::collections::{BTreeMap, BTreeSet};

use egui::{Color32, Stroke, Ui, Visuals};
use egui_tiles::{
    Behavior, ResizeState, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree, UiResponse,
};
use limelight_api::{Cx, Icon, Panel, Place, Problem, Registry, Workspace, icons, theme, widgets};
use limelight_document::History;
use limelight_viewport::Quality;

use super::layout::Layout;
use super::preferences::Preferences;
use crate::panels::{history, inspector, outliner, problems};
use crate::view::{Picture, Viewport};

pub const VIEWPORT: &str = "Viewport";
pub const OUTLINER: &str = "Outliner";
pub const INSPECTOR: &str = "Inspector";
pub const PROBLEMS: &str = "Problems";
pub const HISTORY: &str = "History";

pub type Title = &'static str;

pub fn titles(registry: &Registry) -> Vec<Title> {
    [VIEWPORT, OUTLINER, INSPECTOR, PROBLEMS, HISTORY]
        .into_iter()
        .chain(registry.panels.iter().map(|kind| kind.title))
        .collect()
}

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

/// The panels, and each workspace's arrangement of them.
pub struct Dock {
    pub workspace: Workspace,
    pub viewport: Viewport,
    /// Those in windows of their own. Each keeps its place in the layouts, unseen.
    pub popped: BTreeSet<Title>,
    /// The viewport takes the whole of the main window.
    pub is_picture_only: bool,
    /// Those that belong under the viewport.
    wide: Vec<Title>,
    trees: [Tree<Title>; 3],
    panels: BTreeMap<Title, Box<dyn Panel>>,
}

fn tree(registry: &Registry, workspace: Workspace, saved: Option<&Layout>) -> Tree<Title> {
    let (name, known) = (workspace.title(), titles(registry));
    let standard = || Layout::standard(registry, workspace).to_tree(name, &known);
    saved
        .and_then(|layout| layout.to_tree(name, &known))
        .or_else(standard)
        .unwrap_or_else(|| Tree::empty(egui::Id::unique(name)))
}

impl Dock {
    pub fn new(registry: &Registry, preferences: &Preferences, picture: Option<Picture>) -> Self {
        let trees = Workspace::ALL
            .map(|workspace| tree(registry, workspace, preferences.layout(workspace).as_ref()));
        let mut viewport = Viewport::new(picture);
        viewport.quality =
            Quality::ALL.into_iter().find(|quality| quality.title() == preferences.quality);
        let wide =
            registry.panels.iter().filter(|kind| matches!(kind.place, Place::Under | Place::Below));
        Self {
            wide: wide.map(|kind| kind.title).collect(),
            workspace: Workspace::default(),
            viewport,
            popped: BTreeSet::new(),
            is_picture_only: false,
            trees,
            panels: BTreeMap::new(),
        }
    }

    /// Panels start afresh with each project.
    pub fn renew_panels(&mut self, registry: &Registry) {
        self.panels = registry.panels.iter().map(|kind| (kind.title, (kind.create)())).collect();
        self.panels.insert(OUTLINER, Box::new(outliner::Outliner::default()));
        self.panels.insert(INSPECTOR, Box::new(inspector::ui));
    }

    pub fn update_panels(&mut self, ctx: &egui::Context, cx: &mut Cx) {
        for kind in &cx.snapshot.registry.panels {
            self.panels.get_mut(kind.title).into_iter().for_each(|panel| panel.update(ctx, cx));
        }
    }

    /// What panels have to say in the status bar.
    pub fn statuses(&self) -> Vec<(Title, (Icon, String))> {
        self.panels.iter().filter_map(|(title, panel)| Some((*title, panel.status()?))).collect()
    }

    pub fn reset(&mut self, registry: &Registry) {
        (self.popped, self.is_picture_only) = Default::default();
        self.trees[self.workspace as usize] = tree(registry, self.workspace, None);
    }

    pub fn put_back(&mut self, title: Title) {
        self.popped.remove(title);
        self.reveal(title);
    }

    /// Brings a panel to the front, adding it beside the Inspector if this layout lacks it.
    pub fn reveal(&mut self, title: Title) {
        if self.popped.contains(title) {
            return;
        }
        self.is_picture_only &= title == VIEWPORT;
        let tree = &mut self.trees[self.workspace as usize];
        if tree.tiles.find_pane(&title).is_none() {
            let alike = self.wide.iter().filter(|_| self.wide.contains(&title));
            let beside = alike.chain([&INSPECTOR]).find_map(|own| tree.tiles.find_pane(own));
            let home = beside.and_then(|own| tree.tiles.parent_of(own)).or(tree.root);
            let pane = tree.tiles.insert_pane(title);
            match home.and_then(|home| tree.tiles.get_mut(home)) {
                Some(Tile::Container(container)) => container.add_child(pane),
                _ => tree.root = Some(pane),
            }
        }
        tree.make_active(|_, tile| *tile == Tile::Pane(title));
    }

    /// Returns whether the layout or the quality differs from the remembered one.
    pub fn remember(&self, preferences: &mut Preferences) -> bool {
        let tree = &self.trees[self.workspace as usize];
        let quality = self.viewport.quality.map_or("", Quality::title);
        let is_new_quality = std::mem::replace(&mut preferences.quality, quality.into()) != quality;
        is_new_quality
            | tree
                .root
                .and_then(|root| Layout::from_tile(&tree.tiles, root))
                .is_some_and(|layout| preferences.set_layout(self.workspace, &layout))
    }

    /// Returns the history step that was clicked.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        cx: &mut Cx,
        history: &History,
        problems: &[Problem],
    ) -> Option<usize> {
        let Self { viewport, panels, popped, .. } = self;
        let mut panes = Panes::new(cx, viewport, panels, popped, history, problems);
        let tree = &mut self.trees[self.workspace as usize];
        let is_shown = |title: Title| {
            !panes.popped.contains(title)
                && (!self.is_picture_only || title == VIEWPORT || panes.popped.contains(VIEWPORT))
        };
        for tile in tree.tiles.tile_ids().collect::<Vec<_>>() {
            tree.tiles
                .set_visible(tile, tree.tiles.get_pane(&tile).is_none_or(|title| is_shown(title)));
        }
        if tree.root.is_some_and(|root| tree.tiles.is_visible_in_layout(root)) {
            tree.ui(&mut panes, ui);
        } else {
            let words = "Every panel is closed or in another window. Window > Reset layout brings them back.";
            widgets::empty_state(ui, icons::ICON_OPEN_IN_NEW, words, None);
        }
        panes.step
    }

    /// The same, for a panel in a window of its own.
    pub fn popped_ui(
        &mut self,
        ui: &mut Ui,
        title: Title,
        cx: &mut Cx,
        history: &History,
        problems: &[Problem],
    ) -> Option<usize> {
        if ui.input(|input| input.viewport().fullscreen != Some(true)) {
            widgets::header(ui, title, |ui| {
                if widgets::icon_button(
                    ui,
                    icons::ICON_DOCK_TO_BOTTOM,
                    "Put back in the main window",
                    false,
                )
                .clicked()
                {
                    self.put_back(title);
                }
            });
        }
        let Self { viewport, panels, popped, .. } = self;
        let mut panes = Panes::new(cx, viewport, panels, popped, history, problems);
        let room = egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap()).id_salt(title);
        ui.scope_builder(room, |ui| panes.show(ui, title));
        panes.step
    }
}

struct Panes<'a, 'b> {
    cx: &'a mut Cx<'b>,
    viewport: &'a mut Viewport,
    panels: &'a mut BTreeMap<Title, Box<dyn Panel>>,
    popped: &'a mut BTreeSet<Title>,
    history: &'a History,
    problems: &'a [Problem],
    step: Option<usize>,
    /// The tabs that show as icons in the bar being drawn.
    shrunk: Vec<Title>,
}

impl<'a, 'b> Panes<'a, 'b> {
    fn new(
        cx: &'a mut Cx<'b>,
        viewport: &'a mut Viewport,
        panels: &'a mut BTreeMap<Title, Box<dyn Panel>>,
        popped: &'a mut BTreeSet<Title>,
        history: &'a History,
        problems: &'a [Problem],
    ) -> Self {
        Self { cx, viewport, panels, popped, history, problems, step: None, shrunk: Vec::new() }
    }

    fn show(&mut self, ui: &mut Ui, title: Title) {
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
