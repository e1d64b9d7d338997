//! The panel's lists. A click on a row goes to its place.

use egui::Ui;
use limelight_api::widgets::{self, Row, body, header, hint};
use limelight_api::{Action, Cx, counted, grouped, icons, theme};
use limelight_document::{Record, label_of};
use limelight_world::Aabb;

use crate::areas::{AreaKind, LightingArea, tool};
use crate::measure::block::{Tally, rounded_down};
use crate::measure::settings::{Target, TargetOverride, surface_id, surfaces};
use crate::measure::{Totals, problems};

/// A list that frames the row that is picked.
pub fn visiting(
    ui: &mut Ui,
    cx: &mut Cx,
    name: &str,
    count: usize,
    row: impl Fn(usize) -> Row,
    place: impl Fn(usize) -> Aabb,
) {
    let before = cx.session.selection.active().map(String::from);
    widgets::list(ui, cx, name, f32::INFINITY, count, &row);
    let active = cx.session.selection.active().map(String::from);
    if active != before && cx.session.selection.iter().count() == 1 {
        cx.actions.extend(
            (0..count)
                .find(|&index| row(index).path == active)
                .map(|index| Action::Visit(place(index))),
        );
    }
}

pub fn regions(ui: &mut Ui, cx: &mut Cx, totals: &Totals) {
    let regions = &totals.regions;
    header(ui, &format!("{}, worst first", counted(regions.len(), "dark region")), |_| {});
    if regions.is_empty() {
        return body(ui, |ui| hint(ui, "Every street meets its minimum."));
    }
    // Until the fill has caught up, it would be blamed for what it has not reached.
    let is_known = cx.snapshot.world.is_complete();
    let row = |index: usize| {
        let (id, region) = &regions[index];
        Row {
            path: Some(format!("{}/{id}", problems::SECTION)),
            label: format!("{} m² of {}", grouped(region.area_m2 as usize), region.street.title()),
            detail: if is_known { label_of(region.cause().words()) } else { "Measuring…".into() },
            ..Row::default()
        }
    };
    visiting(ui, cx, "dark regions", regions.len(), row, |index| {
        problems::frame(&regions[index].1)
    });
}

fn levels_header(ui: &mut Ui, title: &str) {
    header(ui, title, |ui| drop(ui.weak("Average · minimum · uniformity")));
}

fn levels_row(path: String, label: String, tally: &Tally, least_average_lux: f64) -> Row {
    let (icon, color) = match tally.dark_m2 {
        1.. => (icons::ICON_NIGHTLIGHT, theme::ERROR),
        _ if tally.average_lux() < least_average_lux => {
            (icons::ICON_BRIGHTNESS_LOW, theme::WARNING)
        }
        _ => (icons::ICON_CHECK, theme::TEXT_WEAK),
    };
    let detail = format!(
        "{:.1} · {:.2} lx · {:.2}",
        tally.average_lux(),
        rounded_down(tally.least_lux),
        tally.uniformity()
    );
    Row {
        path: Some(path),
        icon: Some(icon),
        icon_color: Some(color),
        label,
        detail,
        ..Row::default()
    }
}

pub fn streets(ui: &mut Ui, cx: &mut Cx, totals: &Totals) {
    let snapshot = cx.snapshot;
    levels_header(ui, "Street");
    let (streets, document) = (totals.streets(), cx.document());
    let row = |index: usize| {
        let (street, tally, _) = &streets[index];
        let section = if street.surface.is_some() { "roads" } else { "plazas" };
        levels_row(
            format!("{section}/{}", street.id),
            street.title(),
            tally,
            Target::new(document, street.surface).average,
        )
    };
    visiting(ui, cx, "lit streets", streets.len(), row, |index| {
        snapshot.ground_box(streets[index].2)
    });
}

pub fn tiles(ui: &mut Ui, cx: &mut Cx, totals: &Totals) {
    let snapshot = cx.snapshot;
    levels_header(ui, "Tile");
    let (tiles, grid) = (totals.tiles(), cx.snapshot.world.grid);
    let row = |index: usize| {
        let (tile, tally) = &tiles[index];
        levels_row(format!("tiles/{tile}"), tile.to_string(), tally, 0.0)
    };
    visiting(ui, cx, "lit tiles", tiles.len(), row, |index| {
        snapshot.ground_box(grid.corners(tiles[index].0).into())
    });
}

pub fn targets(ui: &mut Ui, cx: &mut Cx) {
    header(ui, "Pick a class, and edit it in the Inspector", |ui| {
        drop(ui.weak("Average · minimum"))
    });
    let (all, document): (Vec<_>, _) = (surfaces().collect(), cx.document());
    widgets::list(ui, cx, "targets", f32::INFINITY, all.len(), |index| {
        let (id, target) = (surface_id(all[index]), Target::new(document, all[index]));
        Row {
            path: Some(format!("{}/{id}", TargetOverride::SECTION)),
            label: label_of(id),
            detail: format!("{:?} · {} · {} lx", target.preset, target.average, target.minimum),
            marked: document.record::<TargetOverride>(id).is_some(),
            ..Row::default()
        }
    });
}

pub fn areas(ui: &mut Ui, cx: &mut Cx) {
    header(ui, "Draw an area", |ui| {
        for kind in [AreaKind::Rule, AreaKind::NoLamps, AreaKind::Dark] {
            let is_on =
                cx.session.is_placing(tool::DRAWING) && cx.session.draft::<AreaKind>() == kind;
            let help = "Then click its corners in the viewport. Escape stops.";
            match widgets::button(ui, tool::look(kind).0, kind.title(), help, is_on).clicked() {
                true if is_on => cx.session.placing = None,
                true => tool::start(cx, kind),
                false => {}
            }
        }
    });
    let areas: Vec<_> = cx.document().records::<LightingArea>().collect();
    widgets::list(ui, cx, "areas", f32::INFINITY, areas.len(), |index| {
        let (id, area) = areas[index];
        let (icon, color) = tool::look(area.kind);
        Row {
            path: Some(tool::path(id)),
            icon: Some(icon),
            icon_color: Some(color),
            label: id.to_string(),
            detail: area.kind.title().into(),
            ..Row::default()
        }
    });
}
