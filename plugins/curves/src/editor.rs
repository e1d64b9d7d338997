//! The two panels: a toolbar, the list, the ruler and its lanes, and then the graph or the dope sheet.

use egui::{
    Align2, Key, Modifiers, Popup, PopupCloseBehavior, Rect, Response, Sense, Ui, UiBuilder,
};
use limelight_api::widgets::{self, icon_button};
use limelight_api::{Cx, FramesCurves, Panel, icons, theme};
use limelight_document::sections::Timeline;

use crate::axis::{self, Axis};
use crate::following::Following;
use crate::graph::Graph;
use crate::list::List;
use crate::listing::{self, Listed};
use crate::pointer::Pointer;
use crate::sheet::Sheet;
use crate::timeline::{backdrop, lanes, ruler};
use crate::work::{Shared, Work};
use crate::{commands, keyboard, menu, toolbar};

#[derive(Default)]
pub struct Editor {
    /// None in the dope sheet.
    graph: Option<Graph>,
    /// Only the curve editor follows, for both.
    following: Option<Following>,
    list: List,
    pointer: Pointer,
    awaits_paste: bool,
    /// On the last frame no drag, menu or text field was there for Escape to end.
    was_idle: bool,
    /// Where the playhead was when last drawn.
    drawn_at_s: f64,
}

impl Editor {
    pub fn graph() -> Self {
        Self {
            graph: Some(Graph::default()),
            following: Some(Following::default()),
            ..Self::default()
        }
    }

    pub fn sheet() -> Self {
        Self::default()
    }
}

impl Panel for Editor {
    fn update(&mut self, ctx: &egui::Context, cx: &mut Cx) {
        self.following.iter_mut().for_each(|following| following.update(ctx, cx));
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let (mut shared, all, whole) =
            (Shared::load(ui.ctx()), listing::list(cx.document()), ui.max_rect());
        let search = shared.search.to_lowercase();
        let matching: Vec<&Listed> = all.iter().filter(|own| own.matches(&search)).collect();
        let shown = if self.graph.is_some() {
            shared.in_graph(&all, &matching, cx)
        } else {
            matching.clone()
        };
        let left = whole.left() + (whole.width() * 0.17).clamp(150.0, 260.0).round();
        let time = Axis {
            range: shared.times.unwrap_or([0.0, 1.0]),
            points: [left, whole.right().max(left + 8.0)],
        };
        let is_unframed = shared.times.is_none();
        let mut work = Work {
            timeline: cx.document().settings::<Timeline>(),
            cx,
            shared: &mut shared,
            all: &all,
            shown,
            time,
        };
        if is_unframed {
            frame_time(&mut work, None);
        }
        self.frame_if_asked(&mut work);
        self.follow_playhead(ui, &mut work);
        widgets::toolbar(ui, |ui| self.toolbar(ui, &mut work));

        let room = ui.available_rect_before_wrap();
        let (top, below) = room.split_top_bottom_at_y(room.top() + ruler::HEIGHT);
        ui.scope_builder(UiBuilder::new().max_rect(top.with_max_x(left)), |ui| {
            search_row(ui, &mut work)
        });
        let ruler = ruler::ui(ui, &mut work, top.with_min_x(left));
        let lanes_end = lanes::ui(ui, &mut work, below);
        let (beside, area) =
            below.with_min_y(lanes_end.min(below.bottom() - 8.0)).split_left_right_at_x(left);
        let rows = ui
            .scope_builder(UiBuilder::new().max_rect(beside), |ui| {
                self.list.ui(ui, &mut work, &matching)
            })
            .inner;
        ui.painter().vline(left, room.y_range(), theme::hairline());

        let response = ui.interact(area, ui.scope_id().with("keys"), Sense::CLICK | Sense::DRAG);
        let title = if self.graph.is_some() { "Curve graph" } else { "Key rows" };
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, title));
        self.navigate(ui, &mut work, room.with_min_x(left), [&response, &ruler]);
        backdrop::behind(&ui.painter_at(area), &work, area);
        match &mut self.graph {
            Some(graph) => graph.ui(ui, &mut work, &response, &mut self.pointer),
            None => Sheet(rows).ui(ui, &mut work, &response, &mut self.pointer),
        }
        backdrop::playhead(&ui.painter_at(room.with_min_x(left)), &work, room);
        if work.shown.iter().all(|own| own.curve.keys().is_empty()) {
            let words = match work.shown.len() {
                0 if all.is_empty() => {
                    "Click the key button beside any value in the Inspector to animate it."
                }
                0 => "No curve has that in its name.",
                _ => "Double-click to add a key.",
            };
            ui.painter_at(area).text(
                area.center(),
                Align2::CENTER_CENTER,
                words,
                theme::BODY,
                theme::TEXT_WEAK,
            );
        }
        if !self.pointer.has_removed {
            self.menu(Popup::context_menu(&response), &mut work);
        }
        self.keyboard(ui, &mut work, room.with_min_x(left), whole);
        work.shared.times = Some(work.time.range);
        shared.store(ui.ctx());
    }
}

impl Editor {
    fn toolbar(&mut self, ui: &mut Ui, work: &mut Work) {
        ui.spacing_mut().item_spacing.x = 3.0;
        toolbar::transport(ui, work);
        ui.separator();
        if icon_button(ui, icons::ICON_FIT_SCREEN, "Frame the selected keys, or all (F)", false)
            .clicked()
        {
            self.frame(work, true);
        }
        toolbar::snapping(ui, work);
        self.graph.iter_mut().for_each(|graph| toolbar::graph_view(ui, work, graph));
        ui.separator();
        let button = widgets::button(
            ui,
            icons::ICON_MENU,
            "Keys",
            "Copy, simplify, insert time and more",
            false,
        );
        self.menu(Popup::menu(&button), work);
        toolbar::interpolation(ui, work);
        // The room is kept, or picking up a key could wrap the toolbar and move the graph under the pointer.
        let (_, room) = ui.allocate_space(egui::vec2(275.0, theme::ROW - 2.0));
        toolbar::selected_key(
            &mut ui.new_child(
                UiBuilder::new()
                    .max_rect(room)
                    .layout(egui::Layout::left_to_right(egui::Align::Center)),
            ),
            work,
        );
    }

    fn menu(&mut self, popup: Popup, work: &mut Work) {
        let popup = popup.close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        self.awaits_paste |= popup.show(|ui| menu::keys(ui, work)).is_some_and(|shown| shown.inner);
    }

    fn frame(&mut self, work: &mut Work, prefers_selection: bool) {
        let times = work.selected_times().filter(|_| prefers_selection);
        frame_time(work, times);
        if let Some(graph) = &mut self.graph {
            let selected = times.and_then(|_| graph.levels.selected(work));
            graph.frame_values(selected.or_else(|| graph.levels.of_all(work)));
        }
    }

    /// For a curve that is no animation, such as a pond's profile, whose keys are a sliver of the piece.
    fn frame_if_asked(&mut self, work: &mut Work) {
        let is_selected = |own: &&Listed| work.cx.session.selection.contains(&own.path());
        if work.cx.session.draft::<FramesCurves>().0
            && work.shown.iter().all(is_selected)
            && let Some(graph) = &mut self.graph
        {
            work.cx.session.set_draft(FramesCurves(false));
            frame_time(work, axis::extent(key_ends(work)));
            graph.frame_afresh();
        }
    }

    /// The view turns a page when the playhead leaves it, unless the artist has looked elsewhere.
    fn follow_playhead(&mut self, ui: &Ui, work: &mut Work) {
        let ([from, to], now_s) = (work.time.range, work.cx.session.time_s);
        let was_in_view = (from..=to).contains(&std::mem::replace(&mut self.drawn_at_s, now_s));
        if was_in_view
            && !(from..=to).contains(&now_s)
            && !ui.input(|input| input.pointer.any_down())
        {
            work.time.range = [-0.05, 0.95].map(|share| now_s + (to - from) * share);
        }
    }

    /// Middle or Alt+left drags. The wheel zooms time, with Ctrl values, and with Shift it scrolls.
    fn navigate(&mut self, ui: &Ui, work: &mut Work, over: Rect, responses: [&Response; 2]) {
        let (scroll, pinch, alt) =
            ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta(), input.modifiers.alt));
        let is_panning = |response: &&Response| {
            response.dragged_by(egui::PointerButton::Middle) || alt && self.pointer.drag.is_none()
        };
        let pan = responses
            .into_iter()
            .filter(is_panning)
            .fold(egui::Vec2::ZERO, |sum, own| sum + own.drag_delta());
        work.time = work.time.panned(pan.x);
        self.graph.iter_mut().for_each(|graph| graph.levels.axis = graph.levels.axis.panned(pan.y));
        let Some(pointer) = ui.pointer_hover_pos().filter(|_| ui.rect_contains_pointer(over))
        else {
            return;
        };
        if scroll != egui::Vec2::ZERO {
            work.time = work.time.panned(scroll.x).zoomed(pointer.x, (-scroll.y / 200.0).exp());
        }
        if let Some(graph) = self.graph.as_mut().filter(|_| pinch != 1.0) {
            graph.levels.axis = graph.levels.axis.zoomed(pointer.y, pinch.recip());
        }
    }

    fn keyboard(&mut self, ui: &Ui, work: &mut Work, timeline: Rect, whole: Rect) {
        let is_free = !ui.input(|input| input.pointer.any_down()) && !Popup::is_any_open(ui.ctx());
        let was_idle =
            std::mem::replace(&mut self.was_idle, is_free && !ui.ctx().text_edit_focused());
        let is_paste = ui
            .input(|input| input.events.iter().any(|event| matches!(event, egui::Event::Paste(_))));
        if is_paste && std::mem::take(&mut self.awaits_paste)
            || is_free && ui.rect_contains_pointer(whole)
        {
            keyboard::clipboard_events(ui, work);
        }
        if is_free
            && ui.rect_contains_pointer(whole)
            && keyboard::pressed(ui.ctx(), Modifiers::NONE, Key::F2)
        {
            self.list.renaming = work.active().map(|own| own.id.clone());
            ui.ctx().request_repaint();
        }
        if !is_free || !ui.rect_contains_pointer(timeline) {
            return;
        }
        if was_idle && ui.input(|input| input.key_pressed(Key::Escape)) {
            work.cx.session.keys.clear();
            ui.ctx().request_repaint();
        }
        keyboard::shortcuts(ui, work, self.graph.as_ref().map(|graph| &graph.levels));
        for key in [Key::F, Key::Home]
            .into_iter()
            .filter(|&key| keyboard::pressed(ui.ctx(), Modifiers::NONE, key))
        {
            self.frame(work, key == Key::F);
            ui.ctx().request_repaint();
        }
    }
}

/// The seconds of each shown curve's first and last keys.
fn key_ends(work: &Work) -> impl Iterator<Item = f64> {
    work.shown.iter().flat_map(|Listed { curve, .. }| {
        let ends = curve.keys().first().into_iter().chain(curve.keys().last());
        ends.map(|key| work.seconds(curve, key.time))
    })
}

/// Without times, the whole piece and all its keys.
fn frame_time(work: &mut Work, times: Option<[f64; 2]>) {
    let whole =
        axis::extent(key_ends(work).chain([0.0, work.timeline.duration])).unwrap_or_default();
    work.time.range = times.map_or(axis::with_margin(whole, 0.035), |[from, to]| {
        if from < to { axis::with_margin([from, to], 0.1) } else { [from - 2.0, to + 2.0] }
    });
}

fn search_row(ui: &mut Ui, work: &mut Work) {
    ui.painter().rect_filled(ui.max_rect(), 0, theme::HEADER);
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let field = egui::TextEdit::singleline(&mut work.shared.search)
            .hint_text("Search curves")
            .background_color(theme::HEADER);
        let field = field
            .margin(egui::Margin::symmetric(8, 4))
            .desired_width(ui.available_width() - theme::ROW - 2.0);
        ui.add(field)
            .accessible_name("Search curves")
            .on_hover_text("By name, group, or what they drive");
        if icon_button(ui, icons::ICON_ADD, "Add curve", false).clicked() {
            commands::add_curve(work.cx);
        }
    });
}
