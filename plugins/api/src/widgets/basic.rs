use egui::text::{LayoutJob, TextFormat};
use egui::{
    Align, Align2, Color32, FontId, Layout, Painter, Pos2, Rect, Response, RichText, Sense, Ui,
    UiBuilder, vec2,
};

use crate::theme::{self, GAP, ROW};
use crate::{Icon, icons};

/// One line of text in a rectangle, cut short with an ellipsis. Returns its width.
pub fn text(
    painter: &Painter,
    rect: Rect,
    align: Align,
    text: &str,
    font: FontId,
    color: Color32,
) -> f32 {
    let mut job = egui::text::LayoutJob::simple_singleline(text.to_owned(), font, color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(rect.width().max(1.0));
    let galley = painter.layout_job(job);
    let placed = Align2([align, Align::Center]).align_size_within_rect(galley.size(), rect);
    painter.galley(placed.min.round(), galley, color);
    placed.width()
}

/// A short label over the picture.
pub fn tag(painter: &Painter, at: Pos2, label: &str, color: Color32) {
    let galley = painter.layout_no_wrap(label.to_owned(), theme::SMALL, color);
    let rect = Rect::from_center_size(at, galley.size());
    painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), theme::RADIUS, theme::SCRIM);
    painter.galley(rect.min.round(), galley, color);
}

/// What a box selection looks like while it is dragged out.
pub fn selection_box(painter: &Painter, rect: Rect) {
    painter.rect(
        rect,
        0,
        theme::ACCENT.gamma_multiply(0.12),
        (1.0, theme::ACCENT),
        egui::StrokeKind::Inside,
    );
}

/// The band that opens a section. `buttons` are laid out from its right end.
pub fn header(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW + 2.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, title));
    ui.painter().rect_filled(rect, 0, theme::HEADER);
    let mut right = ui.new_child(
        UiBuilder::new()
            .max_rect(rect.shrink2(vec2(4.0, 0.0)))
            .layout(Layout::right_to_left(Align::Center)),
    );
    right.spacing_mut().item_spacing.x = 2.0;
    buttons(&mut right);
    let room = rect.with_min_x(rect.left() + GAP).with_max_x(right.min_rect().left());
    text(ui.painter(), room, Align::Min, title, theme::bold(12.0), theme::TEXT_STRONG);
}

/// A section that is shut until its header is clicked.
pub fn fold(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let id = ui.scope_id().with(("fold", title));
    let mut is_open: bool = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let rect = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), ROW + 2.0));
    header(ui, title, |_| {});
    let icon = if is_open { icons::ICON_EXPAND_LESS } else { icons::ICON_EXPAND_MORE };
    text(
        ui.painter(),
        rect.shrink2(vec2(GAP, 0.0)),
        Align::Max,
        icon.codepoint,
        theme::ICON,
        theme::TEXT_WEAK,
    );
    let response = ui.interact(rect, id, Sense::CLICK);
    response.widget_info(|| {
        egui::WidgetInfo::selected(
            egui::accesskit::Role::Button,
            true,
            is_open,
            format!("Open {title}"),
        )
    });
    is_open ^= response.clicked();
    ui.data_mut(|data| data.insert_temp(id, is_open));
    if is_open {
        body(ui, contents);
    }
}

/// The padded part under a header.
pub fn body<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let margin = egui::Margin { left: 8, right: 4, top: 2, bottom: 4 };
    egui::Frame::new()
        .inner_margin(margin)
        .show(ui, |ui| {
            ui.set_width(ui.available_width());
            contents(ui)
        })
        .inner
}

/// A row of controls that wraps when the panel is narrow.
pub fn toolbar(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    body(ui, |ui| {
        ui.add_space(2.0);
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.horizontal_wrapped(contents);
    });
}

/// The entries of a menu, which scroll if the window is too low for them.
pub fn long_menu(ui: &mut Ui, entries: impl FnOnce(&mut Ui)) {
    let height = ui.ctx().content_rect().height() - 2.0 * ROW;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, entries);
}

pub fn hint(ui: &mut Ui, words: &str) {
    ui.add(egui::Label::new(RichText::new(words).color(theme::TEXT_WEAK)).wrap());
}

/// A message of the command line's, with the names that it puts in backticks made bright instead.
pub fn message(words: &str) -> LayoutJob {
    let is_paired = words.matches('`').count().is_multiple_of(2);
    let parts = words.split(|character| is_paired && character == '`');
    let mut job = LayoutJob::default();
    for (part, color) in parts.zip([theme::TEXT, theme::TEXT_STRONG].into_iter().cycle()) {
        job.append(part, 0.0, TextFormat::simple(theme::BODY, color));
    }
    job
}

/// What an empty panel says to do next. Returns whether its button was clicked.
pub fn empty_state(ui: &mut Ui, icon: Icon, words: &str, action: Option<&str>) -> bool {
    body(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.add_space(2.0 * GAP);
            let (rect, _) = ui.allocate_exact_size(vec2(32.0, 32.0), Sense::hover());
            ui.painter().text(
                rect.center(),
                Align2::CENTER_CENTER,
                icon.codepoint,
                FontId::proportional(28.0),
                theme::HOVER,
            );
            hint(ui, words);
            ui.add_space(4.0);
            action.is_some_and(|action| ui.button(action).on_hover_text(words).clicked())
        })
        .inner
    })
}

/// A square button whose `label` is its tooltip. It is lit while `on`.
pub fn icon_button(ui: &mut Ui, icon: Icon, label: &str, on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(ROW - 2.0), Sense::CLICK);
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::accesskit::Role::Button, ui.is_enabled(), on, label)
    });
    if on || response.hovered() {
        ui.painter().rect_filled(
            rect,
            theme::RADIUS,
            if on { theme::SELECTED } else { theme::HOVER },
        );
    }
    let color = if on { theme::ACCENT } else { ui.visuals().widgets.inactive.text_color() };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon.codepoint, theme::ICON, color);
    response.on_hover_text(label).on_disabled_hover_text(label)
}

/// A button with an icon and a word. It is lit while `on`.
pub fn button(ui: &mut Ui, icon: Icon, label: &str, help: &str, on: bool) -> Response {
    let button = egui::Button::new((RichText::new(icon.codepoint).size(15.0), label))
        .selected(on)
        .wrap_mode(egui::TextWrapMode::Extend);
    ui.add(button).accessible_name(label).on_hover_text(help)
}

/// The one button of a dialog that most people want.
pub fn primary_button(ui: &mut Ui, label: &str) -> Response {
    ui.add(
        egui::Button::new(RichText::new(label).font(theme::bold(12.5)).color(theme::BACKDROP))
            .fill(theme::ACCENT),
    )
}

/// A label and a value in two aligned columns. `marked` says that the artist has overridden it.
pub fn property_row<R>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    marked: bool,
    value: impl FnOnce(&mut Ui) -> R,
) -> R {
    let width = (ui.available_width() * 0.32).clamp(76.0, 150.0);
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let (rect, response) = ui.allocate_exact_size(vec2(width, ROW - 2.0), Sense::hover());
        text(
            ui.painter(),
            rect,
            Align::Min,
            label,
            theme::BODY,
            if marked { theme::ACCENT } else { theme::TEXT },
        );
        response.on_hover_text(if help.is_empty() { label } else { help });
        value(ui)
    })
    .inner
}

/// Colours, what they mean, and how many there are of each.
pub fn legend(ui: &mut Ui, entries: &[(Color32, &str, usize)]) {
    for &(color, label, count) in entries {
        let (rect, _) =
            ui.allocate_exact_size(vec2(ui.available_width() - 4.0, ROW - 6.0), Sense::hover());
        ui.painter().circle_filled(rect.left_center() + vec2(6.0, 0.0), 5.0, color);
        let taken = text(
            ui.painter(),
            rect,
            Align::Max,
            &crate::grouped(count),
            theme::BODY,
            theme::TEXT_WEAK,
        );
        let room = rect.with_min_x(rect.left() + 20.0).with_max_x(rect.right() - taken - 4.0);
        text(ui.painter(), room, Align::Min, label, theme::BODY, theme::TEXT);
    }
}

#[test]
fn a_message_loses_only_paired_backticks() {
    assert_eq!(message("the curve `pond` is missing").text, "the curve pond is missing");
    assert_eq!(
        message("the file `o`neil.csv` is missing").text,
        "the file `o`neil.csv` is missing"
    );
}
