use std::collections::{BTreeMap, BTreeSet};

use egui::Ui;
use egui_tiles::{Tile, Tree};
use limelight_api::{Cx, Icon, Panel, Place, Problem, Registry, Workspace, icons, widgets};
use limelight_document::History;
use limelight_viewport::Quality;

use super::layout::Layout;
use super::panes::Panes;
use super::preferences::Preferences;
use crate::panels::{inspector, outliner};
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
