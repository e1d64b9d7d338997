//! Rows for a record's fields, made from their descriptions.

use egui::Ui;
use limelight_document::sections::{CurveFile, Timeline};
use limelight_document::{Edit, Field, Kind, animate};
use serde_json::Value;

use super::chooser::chooser;
use super::editor::editor;
use super::{icon_button, property_row};
use crate::pose::Pose;
use crate::theme::{self, ROW};
use crate::{Cx, Snapshot, icons, references};

/// A larger selection is judged to be mixed or not by this many of its things.
const MOST_COMPARED: usize = 64;

/// Which fields to show.
#[derive(Clone, Copy)]
pub enum Properties<'a> {
    All,
    Only(&'a [&'a str]),
}

/// Shows the first record's values, and edits them all. The paths are of one section.
pub fn properties(ui: &mut Ui, cx: &mut Cx, paths: &[String], which: Properties) {
    let Some(first) = paths.first() else { return };
    let (Ok(address), Ok(values)) = (cx.document().schema().locate(first), cx.now().glance(first))
    else {
        return;
    };
    let read_only = cx.document().read_only(address.section.name);
    if let Some(reason) = read_only {
        ui.colored_label(theme::WARNING, reason);
    }
    let shown = |field: &&Field| {
        field.applies_to(&values)
            && match which {
                Properties::All => !field.hidden,
                Properties::Only(names) => names.contains(&field.name.as_str()),
            }
    };
    let others: Vec<Value> = paths[1..]
        .iter()
        .take(MOST_COMPARED)
        .filter_map(|path| cx.now().glance(path).ok())
        .collect();
    ui.add_enabled_ui(read_only.is_none(), |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for field in address.section.fields.iter().filter(shown) {
            if field.kind == Kind::Named {
                let rows =
                    cx.snapshot.registry.inspectors.iter().filter(|(name, _)| *name == field.name);
                rows.for_each(|(_, inspect)| inspect(ui, cx, paths));
                continue;
            }
            let value = &values[&field.name];
            let is_mixed = others.iter().any(|other| other[&field.name] != *value);
            ui.push_id((first, &field.name), |ui| row(ui, cx, paths, field, value, is_mixed));
        }
    });
}

/// A row for a field that is described only at run time, such as a shader's parameter.
pub fn field_row(ui: &mut Ui, cx: &mut Cx, records: &[String], field: &Field) {
    let value = value_at(cx, &format!("{}/{}", records[0], field.name), field);
    ui.push_id((&records[0], &field.name), |ui| row(ui, cx, records, field, &value, false));
}

/// At the playhead.
fn value_at(cx: &Cx, path: &str, field: &Field) -> Value {
    cx.now()
        .get(path)
        .ok()
        .filter(|value| !value.is_null())
        .unwrap_or_else(|| field.default.clone())
}

fn row(ui: &mut Ui, cx: &mut Cx, records: &[String], field: &Field, value: &Value, is_mixed: bool) {
    let paths = || records.iter().map(|record| format!("{record}/{}", field.name));
    let is_generated =
        cx.snapshot.registry.collection(&records[0]).is_some_and(|list| list.generated.is_some());
    let changed = paths().any(|path| {
        let Ok(stored) = cx.document().get(&path) else { return false };
        // An override may have to keep a field, as a drawn outline does its surface.
        let comes_back = || {
            let reset = cx.snapshot.apply(&[Edit::unset(&path)]);
            reset.is_ok_and(|document| document.get(&path).is_ok_and(|own| own == stored))
        };
        !stored.is_null() && stored != field.default && !(is_generated && comes_back())
    });
    let name = field.label.to_lowercase();
    let (mark, caution) = if is_mixed {
        ("≠ ", "The selected things differ; editing gives them all this value. ")
    } else {
        ("", "")
    };
    let is_overridden = is_generated && changed;
    property_row(
        ui,
        &format!("{mark}{}", field.label),
        &format!("{caution}{}", field.help),
        is_overridden,
        |ui| {
            let width =
                ui.available_width() - if field.live && is_overridden { 2.0 * ROW } else { ROW };
            let new = ui.scope(|ui| {
                match cx
                    .snapshot
                    .registry
                    .reference(&field.refers)
                    .filter(|_| field.kind == Kind::Text)
                {
                    Some(reference) => {
                        let options = || (reference.options)(cx.snapshot, &records[0]);
                        let (response, picked) = chooser(
                            ui,
                            width,
                            &field.label,
                            value.as_str().unwrap_or_default(),
                            reference.none,
                            options,
                        );
                        response.on_hover_text(&field.help);
                        picked.map(Value::from)
                    }
                    None => editor(ui, width, field, value),
                }
            });
            if let Some(new) = new.inner.as_ref().filter(|new| {
                is_mixed || new.as_f64().is_none_or(|new| Some(new) != value.as_f64())
            }) {
                let edits: Vec<_> = paths()
                    .map(|path| Edit::set(&path, merged(cx, &path, field, value, new)))
                    .collect();
                let stays = records
                    .iter()
                    .zip(&edits)
                    .filter(|_| field.refers == references::PARENT)
                    .flat_map(|(record, edit)| staying_put(cx, record, edit));
                let edits: Vec<_> = stays.chain(edits.iter().cloned()).collect();
                cx.edit(format!("Set {name}"), edits);
            }
            let revert = |cx: &mut Cx| cx.edit(format!("Reset {name}"), paths().map(Edit::unset));
            let pointer_over =
                ui.rect_contains_pointer(ui.min_rect().with_max_x(ui.max_rect().right()));
            let right_clicked = pointer_over && ui.input(|input| input.pointer.secondary_clicked());
            let menu = egui::Popup::context_menu(&new.response)
                .open_memory(right_clicked.then_some(egui::SetOpenCommand::Bool(true)));
            menu.show(|ui| {
                if ui.add_enabled(changed, egui::Button::new("Reset")).clicked() {
                    revert(cx);
                }
                let bindings: Vec<_> =
                    paths().filter_map(|path| animate::binding_of(cx.document(), &path)).collect();
                if field.live
                    && ui
                        .add_enabled(!bindings.is_empty(), egui::Button::new("Stop animating"))
                        .clicked()
                {
                    cx.edit(
                        format!("Stop animating {name}"),
                        bindings.iter().map(|(id, _)| Edit::unset(format!("bindings/{id}"))),
                    );
                }
                if field.live {
                    ui.menu_button("Follow curve", |ui| {
                        super::long_menu(ui, |ui| {
                            follow_menu(ui, cx, &paths().collect::<Vec<_>>(), field)
                        })
                    });
                }
                if ui.button("Copy path").clicked() {
                    ui.ctx().copy_text(paths().collect::<Vec<_>>().join("\n"));
                }
            });
            let offers_reset = is_overridden || changed && pointer_over && !field.live;
            if offers_reset
                && icon_button(ui, icons::ICON_UNDO, &format!("Reset {name}"), false).clicked()
            {
                revert(cx);
            }
            if field.live {
                key_button(ui, cx, &paths().collect::<Vec<_>>(), field);
            }
        },
    );
}

/// The edits that keep a thing where it is in the world through a change of its parent.
fn staying_put(cx: &Cx, record: &str, change: &Edit) -> Vec<Edit> {
    let (Some(pose), Ok(document)) = (Pose::of(cx.now(), record), cx.animated.apply([change]))
    else {
        return Vec::new();
    };
    pose.rehomed(Snapshot { document: &document, ..cx.snapshot }.world_from_parent(record))
}

/// Editing one part of a vector leaves each record's other parts as they are.
fn merged(cx: &Cx, path: &str, field: &Field, shown: &Value, new: &Value) -> Value {
    if field.kind != Kind::Vector {
        return new.clone();
    }
    let own = value_at(cx, path, field);
    (0..3)
        .map(|index| if new[index] == shown[index] { &own[index] } else { &new[index] }.clone())
        .collect()
}

fn follow_menu(ui: &mut Ui, cx: &mut Cx, paths: &[String], field: &Field) {
    let document = cx.document();
    let fits = |curve: &limelight_curve::Curve| {
        curve.keys().is_empty() || curve.channels() == field.channels()
    };
    let curves: Vec<_> =
        document.records::<CurveFile>().filter(|(_, file)| fits(&file.0)).collect();
    if curves.is_empty() {
        ui.weak("No curve has the right number of values");
    }
    for (id, _) in curves {
        if ui.button(&**id).clicked() {
            let edits: Vec<_> = paths
                .iter()
                .flat_map(|path| {
                    hold(cx, path, field).into_iter().chain([animate::bind(document, path, id)])
                })
                .collect();
            cx.edit(format!("Bind {}", field.label.to_lowercase()), edits);
        }
    }
}

/// A generated thing needs an override before a curve has anything to drive.
fn hold(cx: &Cx, path: &str, field: &Field) -> Option<Edit> {
    let stored = cx.document().get(path).unwrap_or_default();
    stored.is_null().then(|| Edit::set(path, value_at(cx, path, field)))
}

fn key_button(ui: &mut Ui, cx: &mut Cx, paths: &[String], field: &Field) {
    let (document, time_s) = (cx.document(), cx.session.time_s);
    let curve = animate::curve_of(document, &paths[0]);
    let on_key = curve.as_ref().is_some_and(|(_, curve)| {
        curve.key_at(document.settings::<Timeline>().time_in(curve.unit, time_s)).is_some()
    });
    let name = field.label.to_lowercase();
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(ROW - 2.0), egui::Sense::CLICK);
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("Key {name}"))
    });
    if response.hovered() {
        ui.painter().rect_filled(rect, theme::RADIUS, theme::HOVER);
    }
    let is_previewed = cx.session.previews.iter().any(|preview| preview.path() == paths[0]);
    let (color, caution) = match curve {
        Some(_) if is_previewed => {
            (theme::WARNING, "This value is not keyed, and goes when the playhead moves. ")
        }
        Some(_) => (theme::ACCENT, ""),
        None => (theme::TEXT_WEAK, ""),
    };
    let corners = [(0.0, -5.0), (5.0, 0.0), (0.0, 5.0), (-5.0, 0.0)]
        .map(|offset| rect.center() + offset.into());
    ui.painter().add(egui::Shape::convex_polygon(
        corners.into(),
        if on_key && !is_previewed { color } else { egui::Color32::TRANSPARENT },
        (1.2, color),
    ));
    if response
        .on_hover_text(format!("{caution}Key {name} at the playhead. Right-click for more."))
        .clicked()
    {
        // Each key sees the curves made before it, so that their names differ.
        let mut keyed = document.clone();
        for path in paths {
            let edits = animate::key(&keyed, path, &value_at(cx, path, field), time_s);
            keyed = keyed.apply(&edits).unwrap_or(keyed);
            cx.edit(format!("Key {name}"), hold(cx, path, field).into_iter().chain(edits));
        }
    }
}
