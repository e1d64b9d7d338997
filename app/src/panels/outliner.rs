use std::collections::{BTreeMap, BTreeSet};

use egui::Ui;
use limelight_api::widgets::{self, Row};
use limelight_api::{Collection, Cx, Nesting, Panel, grouped, icons};
use limelight_document::Id;

/// A collection this small, of things the artist made, starts open, unless it is for other work than the project's.
const OPEN_UP_TO: usize = 6;

#[derive(Default)]
pub struct Outliner {
    search: String,
    /// Collections that the artist opened or closed, against how they start.
    toggled: BTreeSet<&'static str>,
    /// How many things each generated collection has, in the world with that serial.
    counts: (u64, BTreeMap<&'static str, usize>),
}

enum Line<'a> {
    Heading {
        count: usize,
        open: bool,
    },
    /// With how many parents it has.
    Thing(&'a Id, u8),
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
        if self.counts.0 != snapshot.world.serial {
            self.counts = (snapshot.world.serial, BTreeMap::new());
        }
        let mut lines: Vec<(&Collection, Line)> = Vec::new();
        let workspace = snapshot.world.workspace();
        let is_foreign = |own: &Collection| {
            workspace.is_some_and(|workspace| snapshot.registry.is_foreign(own.section, workspace))
        };
        let mut collections: Vec<_> =
            snapshot.registry.collections.iter().map(|own| (is_foreign(own), own)).collect();
        collections.sort_by_key(|own| own.0);
        for (is_foreign, collection) in collections {
            let is_open = |count| {
                !search.is_empty()
                    || is_single(collection)
                    || (collection.generated.is_none()
                        && count <= OPEN_UP_TO
                        && !is_foreign
                        && collection.section != "sources"
                        || collection.section == "instances")
                        != self.toggled.contains(collection.section)
            };
            let count = || snapshot.ids(collection.section).count();
            let count = match collection.generated {
                Some(_) => *self.counts.1.entry(collection.section).or_insert_with(count),
                None => count(),
            };
            let nesting = snapshot
                .world
                .channels
                .all::<Nesting>()
                .find(|nesting| nesting.0 == collection.section);
            let mut ids: Vec<(&Id, u8)> = match nesting {
                _ if !is_open(count) => Vec::new(),
                Some(nesting) => nesting.1.iter().map(|(id, depth)| (id, *depth)).collect(),
                None => snapshot.ids(collection.section).map(|id| (id, 0)).collect(),
            };
            if !search.is_empty() && !collection.title.to_lowercase().contains(&search) {
                ids.retain(|(id, _)| id.to_lowercase().contains(&search));
            }
            let count = if search.is_empty() { count } else { ids.len() };
            if count > 0 && !is_single(collection) {
                lines.push((collection, Line::Heading { count, open: is_open(count) }));
            }
            lines.extend(ids.into_iter().map(|(id, depth)| (collection, Line::Thing(id, depth))));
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
        let now = cx.now();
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
                (collection, Line::Thing(..)) if is_single(collection) => Row {
                    path: Some(collection.section.into()),
                    icon: Some(collection.icon),
                    label: collection.title.into(),
                    ..Row::default()
                },
                (collection, Line::Thing(id, depth)) => {
                    let record = now
                        .document
                        .entry(collection.section, id)
                        .map(|entry| entry.to_brief_object())
                        .unwrap_or_default();
                    let switches = record
                        .get("hidden")
                        .zip(record.get("locked"))
                        .map(|(hidden, locked)| [hidden == true, locked == true]);
                    let marked = collection.generated.is_some()
                        && snapshot.document.entry(collection.section, id).is_some();
                    let (path, detail) = (
                        Some(format!("{}/{id}", collection.section)),
                        match record.get("parent").and_then(|parent| parent.as_str()) {
                            Some(parent) if !parent.is_empty() && *depth == 0 => {
                                format!("on {parent}")
                            }
                            _ => {
                                if marked {
                                    "Edited".into()
                                } else {
                                    String::new()
                                }
                            }
                        },
                    );
                    Row {
                        path,
                        icon: Some(collection.icon),
                        label: id.to_string(),
                        detail,
                        marked,
                        indent: 1 + depth.min(&8),
                        switches,
                        dimmed: switches.is_some_and(|[hidden, _]| {
                            hidden || now.inherited(&format!("{}/{id}", collection.section))[0]
                        }),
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
