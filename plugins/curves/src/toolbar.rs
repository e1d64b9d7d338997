//! The transport, the view's switches, and the selected key's fields.

use egui::{Popup, PopupCloseBehavior, Ui};
use limelight_api::widgets::{self, icon_button, number};
use limelight_api::{icons, theme};
use limelight_curve::{Key, TimeUnit};

use crate::edit::keys::{self, Affine, FINEST, Transform, tidy};
use crate::graph::Graph;
use crate::work::{Freedom, Work, channel_name};
use crate::{commands, menu};

pub fn transport(ui: &mut Ui, work: &mut Work) {
    let cx = &mut *work.cx;
    if icon_button(ui, icons::ICON_SKIP_PREVIOUS, "Go to the start (B)", false).clicked() {
        commands::go_to_start(cx);
    }
    if icon_button(ui, icons::ICON_CHEVRON_LEFT, "Previous key (comma)", false).clicked() {
        commands::jump_among(cx, &work.shown, false);
    }
    let (icon, label) = if cx.session.playing {
        (icons::ICON_PAUSE, "Pause (Space)")
    } else {
        (icons::ICON_PLAY_ARROW, "Play (Space)")
    };
    cx.session.playing ^= icon_button(ui, icon, label, cx.session.playing).clicked();
    if icon_button(ui, icons::ICON_CHEVRON_RIGHT, "Next key (full stop)", false).clicked() {
        commands::jump_among(cx, &work.shown, true);
    }
    number(ui, 66.0, "Playhead", "s", 0.5, &mut cx.session.time_s).on_hover_text("The playhead");
    let mut row = work.timeline.row_at(cx.session.time_s).floor();
    ui.weak("Row");
    if number(ui, 46.0, "Playhead row", "", 4.0, &mut row)
        .on_hover_text("The playhead's row of the tempo grid")
        .changed()
    {
        cx.session.time_s = work.timeline.seconds_at_row(row.round());
    }
    if icon_button(ui, icons::ICON_REPEAT, "Loop (I and O set its range)", work.timeline.looping)
        .clicked()
    {
        commands::toggle_loop(cx);
    }
    if icon_button(ui, icons::ICON_BOOKMARK_ADD, "Add marker (M)", false).clicked() {
        commands::add_marker(cx);
    }
    let help = "Editing an animated value sets a key. Without this it only previews, until the playhead moves.";
    cx.session.auto_key ^= widgets::button(
        ui,
        icons::ICON_RADIO_BUTTON_CHECKED,
        "Auto-key",
        help,
        cx.session.auto_key,
    )
    .clicked();
}

pub fn snapping(ui: &mut Ui, work: &mut Work) {
    let own = &mut work.shared.snapping;
    let button = icon_button(ui, icons::ICON_GRID_4X4, "Time snapping", own.always);
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.checkbox(&mut own.always, "Snap without Ctrl");
        ui.separator();
        ui.checkbox(&mut own.beats, "To beats and rows");
        ui.checkbox(&mut own.frames, "To frames");
        ui.checkbox(&mut own.markers, "To markers and cuts");
        ui.checkbox(&mut own.keys, "To keys");
        ui.checkbox(&mut own.notes, "To notes");
    });
}

pub fn graph_view(ui: &mut Ui, work: &mut Work, graph: &mut Graph) {
    for (only, icon, label) in [
        (Freedom::Time, icons::ICON_WIDTH, "Drag in time only (X during a drag)"),
        (Freedom::Value, icons::ICON_HEIGHT, "Drag in value only (Y during a drag)"),
    ] {
        if icon_button(ui, icon, label, work.shared.freedom == only).clicked() {
            work.shared.freedom = if work.shared.freedom == only { Freedom::Both } else { only };
        }
    }
    if icon_button(
        ui,
        icons::ICON_EXPAND,
        "Normalise: give every curve the full height",
        graph.levels.is_normalised,
    )
    .clicked()
    {
        graph.levels.is_normalised ^= true;
        graph.frame_afresh();
    }
    let widest = work
        .active()
        .into_iter()
        .chain(work.shown.iter().copied())
        .rev()
        .max_by_key(|own| own.curve.channels());
    for (own, channel) in widest
        .iter()
        .filter(|own| own.curve.channels() > 1)
        .flat_map(|own| (0..own.curve.channels()).map(move |at| (own, at)))
    {
        let (name, is_shown) =
            (channel_name(own, channel), work.shared.hidden_channels & (1 << channel) == 0);
        let text = egui::RichText::new(name).font(theme::bold(12.0)).color(if is_shown {
            theme::AXES[channel]
        } else {
            theme::HOVER
        });
        let button = ui
            .add(egui::Button::new(text).frame_when_inactive(false).small())
            .accessible_name(format!("Show {name}"));
        if button
            .on_hover_text(format!("Show or hide {name} in curves of several values"))
            .clicked()
        {
            work.shared.hidden_channels ^= 1 << channel;
            graph.frame_afresh();
        }
    }
}

pub fn interpolation(ui: &mut Ui, work: &mut Work) {
    let otherwise = if work.active().is_none_or(|own| own.curve.keys().is_empty()) {
        "No keys"
    } else {
        "Mixed"
    };
    let combo = egui::ComboBox::from_id_salt("interpolation")
        .width(78.0)
        .selected_text(menu::current_kind(work).map_or(otherwise, |kind| kind.title()));
    combo.show_ui(ui, |ui| menu::interpolation(ui, work)).response.accessible_name("Interpolation").on_hover_text(
        "How the selected keys, or all of the active curve's, lead to the next. B-spline is for a whole curve.",
    );
}

/// The fields of the earliest selected key.
pub fn selected_key(ui: &mut Ui, work: &mut Work) {
    let firsts = work.selected().filter_map(|(own, picked)| {
        picked.first_key_value().map(|(&index, &bits)| (own, &own.curve.keys()[index], bits))
    });
    let Some((own, key, bits)) = firsts.min_by(|a, b| {
        work.seconds(a.0.curve, a.1.time).total_cmp(&work.seconds(b.0.curve, b.1.time))
    }) else {
        return;
    };
    let (mut time, is_rows) = (key.time, own.curve.unit == TimeUnit::Rows);
    let field = number(
        ui,
        72.0,
        "Key time",
        if is_rows { "rows" } else { "s" },
        if is_rows { 4.0 } else { 0.5 },
        &mut time,
    );
    if field.dragged() && is_rows {
        time = time.round();
    }
    if field.on_hover_text("The first selected key's time. The others move with it.").changed() {
        let later =
            Affine::shift(work.seconds(own.curve, time) - work.seconds(own.curve, key.time));
        work.change_selected("Set key time", |own, picked, timeline| {
            Transform::of(later, Affine::NONE).apply(own.curve, picked, timeline)
        });
    }
    let set = |work: &mut Work, channels: u8, values: [f64; 4]| {
        work.change_selected("Set key value", |own, picked, _| {
            keys::change(own.curve, picked, |_, key, bits| {
                let mut key: Key = key.clone();
                let bits =
                    if channels == 0 { bits } else { channels & keys::all_channels(own.curve) };
                keys::channels(bits).for_each(|at| key.values[at] = values[at]);
                key
            })
        });
    };
    for channel in keys::channels(bits & keys::all_channels(own.curve)) {
        let (mut value, label) =
            (key.values[channel], format!("Key value {}", channel_name(own, channel)));
        let field = number(ui, 56.0, label.trim_end(), "", 1.0, &mut value)
            .on_hover_text("The value of all the selected keys");
        // Typing the number that is shown counts, as the other selected keys may not have it.
        if field.changed()
            || field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
        {
            set(work, if bits.count_ones() == 1 { 0 } else { 1 << channel }, [value; 4]);
        }
    }
    let mut rgb = [0, 1, 2].map(|at| key.values[at] as f32);
    if own.is_color
        && egui::color_picker::color_edit_button_rgb(ui, &mut rgb)
            .accessible_name("Key colour")
            .changed()
    {
        set(
            work,
            0b111,
            [rgb[0], rgb[1], rgb[2], 0.0].map(|part| tidy(part.into(), 100.0 * FINEST)),
        );
    }
}
