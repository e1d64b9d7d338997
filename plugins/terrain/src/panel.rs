//! The Terrain panel, and the Inspector's rows for a pond or a bunker.

use egui::Ui;
use limelight_api::export::Frame;
use limelight_api::widgets::{self, Properties, Row, body, header, properties};
use limelight_api::{Action, Cx, FramesCurves, grouped, icons, theme};
use limelight_curve::Curve;
use limelight_derive::Keyed;
use limelight_document::sections::CurveFile;
use limelight_document::{Edit, Record, animate, label_of};

use crate::masks::Masks;
use crate::masks::model::{Mask, MaskOverride};
use crate::model::{FrameSettings, TerrainSettings};
use crate::shape::Hollows;
use crate::shape::model::{BunkerOverride, WaterOverride};

/// The plain bowl, to within 1% of its depth, as a start for a profile of the artist's own.
const BOWL: &str = "# From the edge to the bottom, and the share of the depth.\n0 0 auto\n0.1 0.19 auto\n0.3 0.51 auto\n0.6 0.84 auto\n1 1 auto\n";

fn settings(ui: &mut Ui, cx: &mut Cx, fields: &[&str]) {
    body(ui, |ui| {
        properties(ui, cx, &[TerrainSettings::SECTION.to_owned()], Properties::Only(fields))
    });
}

fn export_button(ui: &mut Ui, cx: &mut Cx, name: &'static str) {
    if widgets::icon_button(ui, icons::ICON_DOWNLOAD, &format!("Export the {name}…"), false)
        .clicked()
    {
        cx.actions.push(Action::Export(name));
    }
}

pub fn ui(ui: &mut Ui, cx: &mut Cx) {
    let Some((terrain, frame)) = cx.snapshot.terrain().zip(cx.snapshot.channel::<Frame>()) else {
        let words = "Import a survey or a course's outlines, and the terrain is made from them.";
        if widgets::empty_state(ui, icons::ICON_LANDSCAPE, words, Some("Import…")) {
            cx.actions.push(Action::Import(None));
        }
        return;
    };
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        header(ui, "Heights", |ui| export_button(ui, cx, "heightmap"));
        let ([east, north], [low, high]) = (
            terrain.bounds.size().to_array().map(|own| grouped(own.round() as usize)),
            terrain.range_m,
        );
        let words = format!(
            "{east} by {north} m, from {low:.1} to {high:.1} m high, every {:.2} m",
            terrain.cell_m
        );
        body(ui, |ui| widgets::hint(ui, &words));
        settings(ui, cx, &["cell", "bunker_depth", "size"]);
        frame_section(ui, cx, *frame);
        ponds(ui, cx);
        masks(ui, cx);
    });
}

fn frame_section(ui: &mut Ui, cx: &mut Cx, frame: Frame) {
    let (path, is_shown) =
        (FrameSettings::SECTION, cx.session.selection.contains(FrameSettings::SECTION));
    header(
        ui,
        &format!("Export frame, {:.2} m a pixel", frame.samples(None, None).cell().x),
        |ui| {
            if widgets::icon_button(
                ui,
                icons::ICON_CROP,
                "Move, turn and size it in the viewport",
                is_shown,
            )
            .clicked()
            {
                cx.session.selection.set((!is_shown).then(|| path.to_owned()));
            }
            if widgets::icon_button(ui, icons::ICON_FIT_SCREEN, "Fit it to the terrain", false)
                .clicked()
            {
                cx.edit("Fit the export frame", [Edit::set(path, FrameSettings::default())]);
            }
        },
    );
    body(ui, |ui| {
        properties(ui, cx, &[path.to_owned()], Properties::All);
        frame_centre(ui, cx);
    });
}

/// Where it is, whether that was set or is the terrain's middle.
pub fn frame_centre(ui: &mut Ui, cx: &mut Cx) {
    let Some(terrain) = cx.snapshot.terrain() else { return };
    let center = crate::frame::over(cx.document(), terrain.bounds).center;
    for (field, help, before) in [("x", "To the east", center.x), ("z", "To the south", center.y)] {
        let (label, mut value) = (format!("Centre {field}"), before);
        widgets::property_row(ui, &label, help, false, |ui| {
            widgets::number(ui, ui.available_width() - theme::ROW, &label, "m", 10.0, &mut value)
        });
        if value != before {
            let path = format!("{}/{field}", FrameSettings::SECTION);
            cx.edit("Move the export frame", [Edit::set(path, value)]);
        }
    }
}

fn ponds(ui: &mut Ui, cx: &mut Cx) {
    let Some(hollows) = cx.snapshot.channel::<Keyed<Hollows>>().filter(|own| !own.ponds.is_empty())
    else {
        return;
    };
    header(ui, "Ponds", |ui| drop(ui.weak("Level · depth")));
    let document = cx.document();
    widgets::list(ui, cx, "ponds", 160.0, hollows.ponds.len(), |index| {
        let pond = &hollows.ponds[index];
        Row {
            path: Some(WaterOverride::path(&pond.id)),
            icon: Some(if pond.walls.is_empty() { icons::ICON_WATER } else { icons::ICON_FENCE }),
            label: pond.id.to_string(),
            detail: format!("{:.2} · {:.1} m", pond.level_m, pond.profile.depth_m),
            marked: document.entry(WaterOverride::SECTION, &pond.id).is_some(),
            ..Row::default()
        }
    });
}

fn masks(ui: &mut Ui, cx: &mut Cx) {
    let surfaces: Vec<_> =
        cx.snapshot.channel::<Keyed<Masks>>().into_iter().flat_map(|own| own.surfaces()).collect();
    if surfaces.is_empty() {
        return;
    }
    header(ui, "Masks, from the top", |ui| export_button(ui, cx, "masks"));
    let document = cx.document();
    widgets::list(ui, cx, "masks", 300.0, surfaces.len(), |index| {
        let (surface, mask) = (surfaces[index], Mask::new(document, surfaces[index]));
        let [red, green, blue] = surface.finish().srgb;
        Row {
            path: Some(MaskOverride::path(surface.name())),
            icon: Some(icons::ICON_CIRCLE),
            icon_color: Some(egui::Color32::from_rgb(red, green, blue)),
            label: label_of(surface.name()),
            detail: if mask.band > 0.0 {
                format!("{} m round the {}", mask.band, mask.around.name().replace('_', " "))
            } else {
                String::new()
            },
            marked: document.entry(MaskOverride::SECTION, surface.name()).is_some(),
            ..Row::default()
        }
    });
    settings(ui, cx, &["normalise_masks", "pack_masks"]);
}

/// Opens the profile of some ponds or bunkers in the curve editor, and first makes one if they have none.
pub fn profile_button(ui: &mut Ui, cx: &mut Cx, paths: &[String]) {
    let help = "Shape its cross-section in the curve editor";
    if paths.is_empty()
        || !widgets::button(ui, icons::ICON_SHOW_CHART, "Edit profile", help, false).clicked()
    {
        return;
    }
    let (document, named) =
        (cx.document(), cx.document().get(&format!("{}/profile", paths[0])).unwrap_or_default());
    let found =
        named.as_str().and_then(|name| animate::find_curve(document, name)).map(|(id, _)| id);
    let id = found.unwrap_or_else(|| {
        let stem = if paths[0].starts_with(WaterOverride::SECTION) {
            "pond-profile"
        } else {
            "bunker-profile"
        };
        let id = document.free_id(CurveFile::SECTION, stem);
        let curve =
            Edit::put(id.clone(), CurveFile(Curve::parse(BOWL.as_bytes()).unwrap_or_default()));
        cx.edit(
            "Add a profile",
            [curve]
                .into_iter()
                .chain(paths.iter().map(|path| Edit::set(format!("{path}/profile"), &id))),
        );
        id
    });
    cx.session.selection.set([CurveFile::path(&id)]);
    cx.session.set_draft(FramesCurves(true));
    cx.actions.push(Action::Reveal("Curves"));
}

/// Under a selected outline: the shape of its pond or bunker.
pub fn inspect_outline(ui: &mut Ui, cx: &mut Cx, outlines: &[String]) {
    let Some(hollows) = cx.snapshot.channel::<Keyed<Hollows>>() else { return };
    let is_selected =
        |id: &str| outlines.iter().any(|path| path.strip_prefix("outlines/") == Some(id));
    let ponds = hollows
        .ponds
        .iter()
        .filter(|own| is_selected(&own.outline.id))
        .map(|own| WaterOverride::path(&own.id));
    let bunkers = hollows
        .bunkers
        .iter()
        .filter(|own| is_selected(&own.outline.id))
        .map(|own| BunkerOverride::path(&own.id));
    for paths in [ponds.collect::<Vec<_>>(), bunkers.collect()] {
        properties(ui, cx, &paths, Properties::All);
        profile_button(ui, cx, &paths);
    }
}
