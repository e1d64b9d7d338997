//! The control for each kind of field.

use egui::{Color32, Response, Shape, Ui, vec2};
use limelight_document::{Field, Kind, label_of};
use serde_json::Value;

use crate::theme::{self, ROW};

/// A number that is dragged or typed. `step` is what Ctrl snaps to.
pub fn number(
    ui: &mut Ui,
    width: f32,
    label: &str,
    unit: &str,
    step: f64,
    value: &mut f64,
) -> Response {
    worded_number(ui, width, label, [unit, ""], step, value)
}

/// With a word in place of zero, unless that is empty.
fn worded_number(
    ui: &mut Ui,
    width: f32,
    label: &str,
    [unit, zero]: [&str; 2],
    step: f64,
    value: &mut f64,
) -> Response {
    let is_worded = |value: f64| value == 0.0 && !zero.is_empty();
    let suffix = match unit {
        _ if is_worded(*value) => String::new(),
        "" | "°" => unit.to_owned(),
        _ => format!(" {unit}"),
    };
    // Fewer decimals and then no unit, rather than a wider box, when there is little room.
    let room = ((width - 6.0) / 7.5) as usize;
    let whole = (value.abs().max(1.0).log10() as usize + 1) + usize::from(*value < 0.0);
    let suffix = if whole + suffix.chars().count() > room + 1 { String::new() } else { suffix };
    let decimals = room.saturating_sub(whole + suffix.chars().count() + 1).min(if step >= 100.0 {
        0
    } else {
        3
    });
    let parse = |text: &str| {
        text.trim()
            .trim_end_matches(unit)
            .trim()
            .replace(',', ".")
            .replace('−', "-")
            .parse()
            .ok()
            .or((!zero.is_empty() && text.trim().eq_ignore_ascii_case(zero)).then_some(0.0))
            .filter(|n: &f64| n.is_finite())
    };
    let before = *value;
    let drag = egui::DragValue::new(value)
        .speed(step / 10.0)
        .suffix(suffix.as_str())
        .custom_formatter(|value, _| match is_worded(value) {
            true => zero.to_owned(),
            false => limelight_geometry::rounded(value, decimals as i32).to_string(),
        })
        .custom_parser(parse)
        .update_while_editing(false);
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding.x, 2.0);
    let response = ui.add_sized([width, ROW - 2.0], drag).accessible_name(label);
    ui.spacing_mut().button_padding.x = padding;
    // Text that was opened and left as it was must not round the value to what is shown.
    if !response.dragged() && *value == limelight_geometry::rounded(before, decimals as i32) {
        *value = before;
    }
    if response.dragged() && response.changed() && ui.input(|input| input.modifiers.command) {
        *value = limelight_geometry::rounded((*value / step).round() * step, 9);
    }
    response
}

/// Returns the new value when the artist changes it.
pub fn editor(ui: &mut Ui, width: f32, field: &Field, value: &Value) -> Option<Value> {
    let words =
        || value.as_array().into_iter().flatten().filter_map(Value::as_str).collect::<Vec<_>>();
    let (response, new): (Response, Option<Value>) = match &field.kind {
        Kind::Number | Kind::Integer => {
            let (response, number) = slider(ui, width, field, value.as_f64().unwrap_or_default());
            (
                response,
                number.map(|n| if field.kind == Kind::Integer { n.round() } else { n }.into()),
            )
        }
        Kind::Vector => return vector(ui, width, field, value),
        Kind::Color => {
            let mut rgb = [0, 1, 2].map(|index| value[index].as_f64().unwrap_or_default() as f32);
            ui.spacing_mut().interact_size.x = width;
            let response = egui::color_picker::color_edit_button_rgb(ui, &mut rgb)
                .accessible_name(field.label.as_str());
            let new = response
                .changed()
                .then(|| rgb.map(|part| limelight_geometry::rounded(part.into(), 4)).into());
            (response, new)
        }
        Kind::Toggle => {
            let mut on = *value == true;
            let response = ui.checkbox(&mut on, "").accessible_name(field.label.as_str());
            ui.add_space(width - response.rect.width());
            (response, (*value != on).then(|| on.into()))
        }
        Kind::Text => {
            let (response, text) =
                text_box(ui, width, &field.label, value.as_str().unwrap_or_default(), "");
            (response, text.map(Value::from))
        }
        Kind::Words => {
            let (response, text) = text_box(
                ui,
                width,
                &field.label,
                &words().join(", "),
                if field.name == "tiles" { "All" } else { "None" },
            );
            (
                response,
                text.map(|text| {
                    text.split([',', ';', ' ']).filter(|word| !word.is_empty()).collect()
                }),
            )
        }
        Kind::OneOf(options) => {
            let (response, picked) =
                choices(ui, width, field, options, &[value.as_str().unwrap_or_default()]);
            (response, picked.map(Value::from))
        }
        Kind::SomeOf(options) => {
            let chosen = words();
            let (response, picked) = choices(ui, width, field, options, &chosen);
            let toggled = |picked: &str| {
                options
                    .iter()
                    .filter(|o| chosen.contains(&o.as_str()) != (*o == picked))
                    .cloned()
                    .collect()
            };
            (response, picked.map(toggled))
        }
        Kind::Named | Kind::Other => (ui.add(egui::Label::new(value.to_string()).truncate()), None),
    };
    response.on_hover_text(&field.help);
    new
}

/// A power of ten, such that the field's usual range is some tens of steps.
fn step_of(field: &Field) -> f64 {
    let span = if field.is_bounded() {
        field.soft_max.unwrap_or(field.max) - field.min
    } else {
        field.soft_max.unwrap_or(50.0)
    };
    let step = field.step.unwrap_or_else(|| 10_f64.powf((span / 30.0).log10().round()));
    if field.kind == Kind::Integer { step.max(1.0) } else { step }
}

/// A number, over a bar that shows where it is in its range.
fn slider(ui: &mut Ui, width: f32, field: &Field, mut value: f64) -> (Response, Option<f64>) {
    let before = value;
    let background = ui.painter().add(Shape::Noop);
    let widgets = &mut ui.visuals_mut().widgets;
    widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
    (widgets.hovered.weak_bg_fill, widgets.active.weak_bg_fill) =
        (Color32::from_white_alpha(10), Color32::from_white_alpha(10));
    let words = [field.unit.as_str(), &field.zero];
    let response = worded_number(ui, width, &field.label, words, step_of(field), &mut value);
    let share = if field.is_bounded() && field.step.is_none() {
        (before - field.min) / (field.soft_max.unwrap_or(field.max) - field.min)
    } else {
        0.0
    };
    let bar = response
        .rect
        .with_max_x(response.rect.left() + response.rect.width() * share.clamp(0.0, 1.0) as f32);
    let shapes = [(response.rect, theme::FIELD), (bar, theme::HOVER)]
        .map(|(rect, fill)| Shape::rect_filled(rect, theme::RADIUS, fill));
    ui.painter().set(background, shapes.to_vec());
    // Typing the number that is shown counts, as the other selected things may not have it.
    let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
    (response, (value != before || is_entered).then(|| value.clamp(field.min, field.max)))
}

fn vector(ui: &mut Ui, width: f32, field: &Field, value: &Value) -> Option<Value> {
    let before = [0, 1, 2].map(|index| value[index].as_f64().unwrap_or_default());
    let mut parts = before;
    for ((part, axis), color) in parts.iter_mut().zip(["X", "Y", "Z"]).zip(theme::AXES) {
        let label = format!("{} {axis}", field.label);
        let response = number(
            ui,
            ((width - 4.0) / 3.0).floor(),
            &label,
            &field.unit,
            step_of(field).min(10.0),
            part,
        );
        *part = part.clamp(field.min, field.max);
        let edge = response.rect.shrink2(vec2(4.0, 0.0));
        ui.painter().hline(edge.x_range(), edge.bottom() - 0.5, (1.0, color.gamma_multiply(0.6)));
        response.on_hover_text(format!("{label}. {}", field.help));
    }
    (parts != before).then(|| parts.into())
}

/// Returns the text once typing ends, so that it is one edit.
pub fn text_box(
    ui: &mut Ui,
    width: f32,
    label: &str,
    current: &str,
    hint: &str,
) -> (Response, Option<String>) {
    let id = ui.scope_id().with(label);
    let mut text =
        ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.to_owned());
    let edit = egui::TextEdit::singleline(&mut text)
        .id(id)
        .hint_text(hint)
        .align(egui::Align2::LEFT_CENTER);
    let response = ui.add_sized([width, ROW - 2.0], edit).accessible_name(label);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    let done = response.lost_focus()
        && text != current
        && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response, done.then_some(text))
}

/// Gives a text box the keyboard, with its text ready to be typed over.
pub fn select_all(text_box: &Response, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = egui::TextEdit::load_state(&text_box.ctx, text_box.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(
        CCursor::new(0),
        CCursor::new(text.chars().count()),
    )));
    state.store(&text_box.ctx, text_box.id);
    text_box.request_focus();
}

fn option_label(option: &str) -> String {
    match option {
        "m" | "cm" | "mm" | "ft" | "in" => option.into(),
        "us-ft" => "US ft".into(),
        "blinn_phong" => "Blinn-Phong".into(),
        "metallic_roughness" => "Metallic-roughness".into(),
        _ => label_of(option),
    }
}

/// Returns the option that was clicked.
fn choices<'a>(
    ui: &mut Ui,
    width: f32,
    field: &Field,
    options: &'a [String],
    chosen: &[&str],
) -> (Response, Option<&'a str>) {
    let several = matches!(field.kind, Kind::SomeOf(_));
    let shown = if chosen.is_empty() { "None".into() } else { option_label(&chosen.join(", ")) };
    let close = if several {
        egui::PopupCloseBehavior::CloseOnClickOutside
    } else {
        egui::PopupCloseBehavior::CloseOnClick
    };
    let combo = egui::ComboBox::from_id_salt(&field.name)
        .width(width)
        .height(400.0)
        .truncate()
        .selected_text(shown)
        .close_behavior(close);
    let mut picked = None;
    let response = ui.allocate_ui(vec2(width, ROW - 2.0), |ui| {
        let list = |ui: &mut Ui| {
            for option in options {
                let mut on = chosen.contains(&option.as_str());
                let response = if several {
                    ui.checkbox(&mut on, option_label(option))
                } else {
                    ui.selectable_label(on, option_label(option))
                };
                picked = picked.or(response.clicked().then_some(option.as_str()));
            }
        };
        combo.show_ui(ui, list).response
    });
    (response.inner.accessible_name(field.label.as_str()), picked)
}
