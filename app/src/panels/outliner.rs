use std::collections::BTreeSet;

use egui::Ui;
use limelight_api::widgets::{self, Row};
use limelight_api::{Collection, Cx, Panel, grouped, icons};
use limelight_document::Id;

/// A collection this small, of things the artist made, starts open.
const OPEN_UP_TO: usize = 6;

#[derive(Default)]
pub struct Outliner {
    search: String,
    /// Collections that the artist opened or closed, against how they start.
    toggled: BTreeSet<&'static str>,
}

enum Line<'a> {
    Heading { count: usize, open: bool },
    Thing(&'a Id),
}

impl Panel for Outliner {
    fn ui(&mut self, ui: &mut Ui, cx: &mut Cx) {
        widgets::toolbar(ui, |ui| {
            let search = egui::TextEdit::singleline(&mut self.search)
                .hint_text("Search")
                .desired_width(ui.available_width() - 4.0);
            ui.add(search.margin(egui::Margin::symmetric(6, 4)))
                .accessible_name("Search")
                .on_hover_text("Show only things with this in their name");
        });
        let (snapshot, search) = (cx.snapshot, self.search.trim().to_lowercase());
        let is_single = |collection: &Collection| {
            snapshot
                .document
                .schema()
                .section(collection.section)
                .is_some_and(|kind| kind.is_single())
        };
        let mut lines: Vec<(&Collection, Line)> = Vec::new();
        for collection in &snapshot.registry.collections {
            let is_open = |count| {
                !search.is_empty()
                    || (collection.generated.is_none() && count <= OPEN_UP_TO)
                        != self.toggled.contains(collection.section)
            };
            let count = snapshot.ids(collection.section).count();
            let mut ids = if is_open(count) {
                snapshot.ids(collection.section).collect()
            } else {
                Vec::new()
            };
            if !search.is_empty() && !collection.title.to_lowercase().contains(&search) {
                ids.retain(|id| id.to_lowercase().contains(&search));
            }
            let count = if search.is_empty() { count } else { ids.len() };
            if count > 0 && !is_single(collection) {
                lines.push((collection, Line::Heading { count, open: is_open(count) }));
            }
            lines.extend(ids.into_iter().map(|id| (collection, Line::Thing(id))));
        }
        if lines.is_empty()
            && widgets::empty_state(
                ui,
                icons::ICON_SEARCH,
                "Nothing has that in its name.",
                Some("Clear search"),
            )
        {
            self.search.clear();
        }
        let clicked = widgets::list(ui, cx, "outliner", f32::INFINITY, lines.len(), |index| {
            match &lines[index] {
                (collection, Line::Heading { count, open }) => {
                    let icon =
                        if *open { icons::ICON_ARROW_DROP_DOWN } else { icons::ICON_ARROW_RIGHT };
                    Row {
                        icon: Some(icon),
                        label: collection.title.into(),
                        detail: grouped(*count),
                        ..Row::default()
                    }
                }
                (collection, Line::Thing(_)) if is_single(collection) => Row {
                    path: Some(collection.section.into()),
                    icon: Some(collection.icon),
                    label: collection.title.into(),
                    ..Row::default()
                },
                (collection, Line::Thing(id)) => {
                    let marked = collection.generated.is_some()
                        && snapshot.document.entry(collection.section, id).is_some();
                    let (path, detail) = (
                        Some(format!("{}/{id}", collection.section)),
                        if marked { "Edited".into() } else { String::new() },
                    );
                    Row {
                        path,
                        icon: Some(collection.icon),
                        label: id.to_string(),
                        detail,
                        marked,
                        indent: 1,
                        ..Row::default()
                    }
                }
            }
        });
        if let Some(section) = clicked.map(|index| lines[index].0.section)
            && !self.toggled.remove(section)
        {
            self.toggled.insert(section);
        }
    }
}
