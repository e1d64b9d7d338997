//! What lamps, probes and other placed things share: their overrides have a `position` and the
//! hidden fields `anchor`, `was` and `tile`.

use glam::{DVec3, Vec3Swizzles};
use limelight_derive::overrides::{Corrected, Matches, Orphan, Placed};
use limelight_derive::{Keyed, Pass, Tile, TileStage, differing};
use limelight_document::{Document, Edit, Id, Object};
use limelight_geometry::millimetres;
use limelight_world::city::City;
use serde_json::{Value, json};

use crate::widgets::{self, Row};
use crate::{Cx, Ids, Placing, Problem, Severity, Snapshot, View, World, icons, theme};

pub fn ids<T: Placed>(world: &World) -> Ids<'_> {
    Box::new(world.channels.all::<Corrected<T>>().flat_map(Corrected::iter).map(T::id))
}

/// For [`crate::Generated::anchor`]. `was` gives what an orphan needs in order to look the same.
pub fn anchor<T: Placed>(
    snapshot: Snapshot,
    id: &str,
    record: &mut Object,
    was: impl Fn(&T) -> Value,
) -> bool {
    let items = snapshot.channel::<Corrected<T>>();
    let original = items.and_then(|items| match items.matches.originals.get(id) {
        None if items.matches.corrected().all(|item| **item.id() != *id) => items.find(id),
        original => original,
    });
    if let Some(original) = original {
        record.extend([
            ("anchor".to_owned(), json!(original.position())),
            ("was".to_owned(), was(original)),
        ]);
    }
    let point = |name: &str| serde_json::from_value::<DVec3>(record.get(name)?.clone()).ok();
    let Some(place) = point("anchor").or(point("position")) else { return false };
    record.insert("tile".into(), snapshot.world.grid.tile_at(place.xz()).to_string().into());
    true
}

/// Adds a thing, named after its tile so that two artists' names differ.
pub fn add(cx: &mut Cx, label: &str, section: &str, position: DVec3) {
    let stem = format!("manual-{}", cx.snapshot.world.grid.tile_at(position.xz()));
    cx.add(label, section, &stem, json!({ "position": millimetres(position) }));
}

/// Publishes the things, and lists the orphans and those that a hand put inside a building.
pub fn publish<T: Placed>(
    pass: &mut Pass,
    world: &mut World,
    document: &Document,
    items: Corrected<T>,
    section: &str,
    noun: &str,
) {
    world.problems.extend(
        items
            .matches
            .orphans
            .iter()
            .map(|orphan| orphan_problem(document, &items, orphan, section, noun)),
    );
    let buried = TileStage::<(Keyed<City>, Keyed<Matches<T>>), _, Vec<(Id, DVec3)>> {
        name: T::STAGES[3],
        version: 1,
        tiles: |(_, matches)| matches.patches.keys().copied().collect(),
        gather: |(city, matches), tile| (city.site(tile, 1.0), matches.patches[&tile].clone()),
        compute: |(site, patch)| {
            let inside = patch.added.iter().filter(|item| site.is_solid(item.position()));
            inside.map(|item| (item.id().clone(), item.position())).collect()
        },
        touched: |old, new| (old.0 == new.0).then(|| differing(&old.1.patches, &new.1.patches)),
    };
    let city = world.channels.get::<Keyed<City>>().cloned().unwrap_or_default();
    for (id, position) in pass
        .run_tiles(&buried, &(city, items.matches.clone()))
        .values()
        .flat_map(|tile| tile.iter())
    {
        let problem = Problem::new(
            Severity::Note,
            format!("The {noun} {id} is inside a building, where it was put by hand."),
        );
        world.problems.push(problem.at(*position).about(format!("{section}/{id}")));
    }
    world.channels.publish(items);
}

fn orphan_problem<T: Placed>(
    document: &Document,
    items: &Corrected<T>,
    orphan: &Orphan,
    section: &str,
    noun: &str,
) -> Problem {
    let path = format!("{section}/{}", orphan.id);
    let is_removal = items.matches.removed.iter().any(|item| *item.id() == orphan.id);
    let place = items.find(&orphan.id).filter(|_| !is_removal).map(T::position);
    let outcome = if place.is_some() {
        "It stays where you put it."
    } else {
        "Your change does nothing for now."
    };
    let mut problem = Problem::new(
        Severity::Warning,
        format!("Orphan: no generated {noun} is near {} any more. {outcome}", orphan.id),
    );
    if let Some((id, position)) = &orphan.nearest {
        problem = problem.reattach(document, &path, id, position.distance(orphan.anchor));
    }
    let place = place.unwrap_or(orphan.anchor);
    if !is_removal {
        problem = problem.fix(
            "Keep as manual",
            vec![
                Edit::set(format!("{path}/position"), place),
                Edit::unset(format!("{path}/anchor")),
            ],
        );
    }
    problem.fix("Discard", vec![Edit::unset(&path)]).at(place).about(path)
}

/// The tiles to export: those of the city, and any other that holds something.
pub fn tiles<T: Placed>(snapshot: Snapshot<'_>) -> impl Iterator<Item = (&Tile, &Keyed<Vec<T>>)> {
    let in_city = move |tile: &Tile| {
        snapshot.channel::<Keyed<City>>().is_some_and(|city| city.tiles.binary_search(tile).is_ok())
    };
    let all = snapshot.channel::<Corrected<T>>().into_iter().flat_map(|items| items.tiles.iter());
    all.filter(move |(tile, items)| !items.is_empty() || in_city(tile))
}

pub fn has_tiles<T: Placed>(snapshot: Snapshot) -> bool {
    tiles::<T>(snapshot).next().is_some()
}

pub fn has_tile<T: Placed>(snapshot: Snapshot, tile: Tile) -> bool {
    tiles::<T>(snapshot).any(|(own, _)| *own == tile)
}

/// A line from where each selected thing was generated to where the artist put it.
pub fn draw_moves<T: Placed>(painter: &egui::Painter, cx: &Cx, view: &View, section: &str) {
    let Some(items) = cx.snapshot.channel::<Corrected<T>>() else { return };
    for (id, original) in items
        .matches
        .originals
        .iter()
        .filter(|(id, _)| cx.session.selection.contains(&format!("{section}/{id}")))
    {
        let ends =
            [original, items.find(id).unwrap_or(original)].map(|item| item.position().as_vec3());
        view.line(painter, ends, egui::Stroke::new(1.0, theme::TEXT_STRONG));
    }
}

/// The button that starts and stops adding things by clicking.
pub fn place_button(ui: &mut egui::Ui, cx: &mut Cx, icon: crate::Icon, placing: Placing) {
    let on = cx.session.is_placing(placing);
    if widgets::button(ui, icon, placing.label, "Then click in the viewport. Escape stops.", on)
        .clicked()
    {
        cx.session.placing = (!on).then_some(placing);
    }
}

/// The list of a section's overrides, with a button that reverts the selected ones.
pub fn override_list(ui: &mut egui::Ui, cx: &mut Cx, section: &str) {
    let records: Vec<_> = cx.document().entries(section).collect();
    widgets::header(ui, &format!("Changed by hand ({})", records.len()), |ui| {
        let selected: Vec<_> = cx
            .session
            .selection
            .within(section)
            .into_iter()
            .filter(|path| cx.document().get(path).is_ok())
            .collect();
        let button = |ui: &mut egui::Ui| {
            widgets::icon_button(
                ui,
                icons::ICON_UNDO,
                "Revert the selected ones to the rules",
                false,
            )
        };
        if ui.add_enabled_ui(!selected.is_empty(), button).inner.clicked() {
            cx.edit("Revert to the rules", selected.into_iter().map(Edit::unset));
        }
    });
    if records.is_empty() {
        widgets::body(ui, |ui| {
            widgets::hint(
                ui,
                "Drag one in the viewport, or select it and press Delete. Your changes outlast the rules.",
            )
        });
    }
    widgets::list(ui, cx, section, 200.0, records.len(), |index| {
        let (id, record) = (records[index].0, Value::Object(records[index].1.to_object()));
        let changes = [
            (record["removed"] == true, "Removed"),
            (record["locked"] == true, "Locked"),
            (record["accepted"] == true, "Accepted"),
            (record["anchor"].is_null(), "Added"),
            (!record["position"].is_null(), "Moved"),
        ];
        let detail =
            changes.iter().find(|(applies, _)| *applies).map_or("Retuned", |(_, word)| word);
        Row {
            path: Some(format!("{section}/{id}")),
            label: id.to_string(),
            detail: detail.into(),
            marked: true,
            ..Row::default()
        }
    });
}
