use egui::Ui;
use limelight_api::rename::Rename;
use limelight_api::widgets::{self, Properties, body, icon_button, property_row};
use limelight_api::{Action, Cx, counted, icons};
use limelight_document::label_of;
use serde_json::Value;

use super::records;

fn renaming() -> egui::Id {
    egui::Id::unique("renaming")
}

/// Puts the cursor in the Name field, when the Inspector is next drawn.
pub fn start_renaming(ctx: &egui::Context) {
    ctx.data_mut(|data| {
        data.insert_temp(renaming(), true);
    });
}

pub fn ui(ui: &mut Ui, cx: &mut Cx) {
    let found = cx.session.selection.active().and_then(|path| {
        Some((cx.snapshot.registry.collection(path)?, cx.now().glance(path).ok()?))
    });
    let Some((collection, values)) = found else {
        widgets::empty_state(
            ui,
            icons::ICON_ARROW_SELECTOR_TOOL,
            "Select something in the viewport or the Outliner to edit it.",
            None,
        );
        return;
    };
    let paths = cx.session.selection.within(collection.section);
    kinds(ui, cx, collection.section);
    let id = paths[0].split_once('/').map(|(_, id)| id);
    let title = match paths.len() {
        1 => id.unwrap_or(collection.title).to_owned(),
        count => format!("{count} {}", collection.title.to_lowercase()),
    };
    let is_editable = cx.document().schema().section(collection.section).is_some();
    widgets::header(ui, &title, |ui| {
        if records::can_delete(cx, &paths[0])
            && icon_button(ui, icons::ICON_DELETE, "Delete (Del)", false).clicked()
        {
            cx.session.selection.set(paths.clone());
            records::delete(cx);
        }
        let overridden = collection.generated.is_some()
            && !records::stands_alone(cx, &paths[0])
            && paths.iter().any(|path| cx.document().get(path).is_ok());
        if overridden && icon_button(ui, icons::ICON_UNDO, "Revert your changes", false).clicked() {
            records::revert(cx);
        }
        if let Some(id) = id.filter(|_| collection.section == "sources") {
            cx.actions.extend(
                icon_button(ui, icons::ICON_LINK, "Replace with another file…", false)
                    .clicked()
                    .then(|| Action::Relink(id.into())),
            );
        }
    });
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        body(ui, |ui| {
            cx.snapshot
                .item(&paths[0])
                .filter(|_| paths.len() == 1)
                .inspect(|item| widgets::hint(ui, &item.note));
            if let Some(id) =
                id.filter(|_| paths.len() == 1 && cx.snapshot.registry.is_authored(&paths[0]))
            {
                let name = property_row(
                    ui,
                    "Name",
                    "Its id in paths. All that names it follows a new name.",
                    false,
                    |ui| {
                        let (response, name) = widgets::text_box(
                            ui,
                            ui.available_width() - limelight_api::theme::ROW,
                            "Name",
                            id,
                            "",
                        );
                        if ui.data_mut(|data| data.remove_temp(renaming())) == Some(true) {
                            widgets::select_all(&response, id);
                        }
                        name
                    },
                );
                name.into_iter()
                    .for_each(|name| cx.rename(&Rename { path: paths[0].clone(), name }));
            }
            ui.data_mut(|data| data.remove::<bool>(renaming()));
            if is_editable {
                widgets::properties(ui, cx, &paths, Properties::All)
            } else {
                facts(ui, &values)
            }
            let extras = cx
                .snapshot
                .registry
                .inspectors
                .iter()
                .filter(|(section, _)| *section == collection.section);
            extras.for_each(|(_, inspect)| inspect(ui, cx, &paths));
        });
    });
}

/// Where the selection has several kinds of thing, a button for each that keeps only those.
fn kinds(ui: &mut Ui, cx: &mut Cx, shown: &str) {
    if cx.session.selection.iter().all(|path| path.split('/').next() == Some(shown)) {
        return;
    }
    widgets::toolbar(ui, |ui| {
        for collection in &cx.snapshot.registry.collections {
            let paths = cx.session.selection.within(collection.section);
            let label = counted(paths.len(), collection.title.to_lowercase().trim_end_matches('s'));
            if !paths.is_empty()
                && widgets::button(
                    ui,
                    collection.icon,
                    &label,
                    "Select only these",
                    collection.section == shown,
                )
                .clicked()
            {
                cx.session.selection.set(paths);
            }
        }
    });
}

/// The plain values of something that cannot be edited.
fn facts(ui: &mut Ui, values: &Value) {
    for (label, text) in
        values.as_object().into_iter().flatten().filter_map(|(name, value)| fact(name, value))
    {
        property_row(ui, &label, "", false, |ui| {
            ui.horizontal(|ui| ui.add(egui::Label::new(text).truncate()))
        });
    }
}

/// A label and a value with its unit. The title has the id, and the note the reason.
fn fact(name: &str, value: &Value) -> Option<(String, String)> {
    let units = [("_m2", " m²"), ("_lux", " lx"), ("_deg", "°")];
    let named =
        units.into_iter().find_map(|(suffix, unit)| Some((name.strip_suffix(suffix)?, unit)));
    let plain = if name == "area" {
        " m²"
    } else if value.is_f64() {
        " m"
    } else {
        ""
    };
    let (stem, unit) = named.unwrap_or((name, plain));
    let text = match value {
        _ if ["id", "reason"].contains(&name) => return None,
        Value::String(text) if !text.is_empty() => label_of(text),
        Value::Number(number) => format!("{}{unit}", number.as_f64()?),
        Value::Array(parts) => {
            let parts: Option<Vec<_>> =
                parts.iter().map(|own| Some(own.as_f64()?.to_string())).collect();
            format!("{} m", parts.filter(|own| !own.is_empty())?.join(", "))
        }
        _ => return None,
    };
    Some((label_of(stem), text))
}

#[test]
fn a_fact_takes_its_unit_from_its_name() {
    let shown =
        |name, value: Value| fact(name, &value).map(|(label, text)| format!("{label}: {text}"));
    assert_eq!(shown("target_lux", 1.5.into()).unwrap(), "Target: 1.5 lx");
    assert_eq!(shown("area_m2", 22.into()).unwrap(), "Area: 22 m²");
    assert_eq!(shown("min", [-512.0, 0.5].into()).unwrap(), "Min: -512, 0.5 m");
    assert_eq!(shown("points", [[0.0, 1.0]].into()), None);
}
