//! The Outlines panel: the pen, the shapes that nothing names, the rules and the aerial picture.

use egui::Ui;
use limelight_api::widgets::{self, Properties, Row, body, header, icon_button};
use limelight_api::{Action, Cx, PanelKind, Place, Workspace, icons, theme};
use limelight_document::{Edit, Record, safe_name};

use crate::correct::Shapes;
use crate::editing::{Editable, selected_ids};
use crate::items::shapes;
use crate::model::{AerialSettings, OutlineOverride, Role, SurfaceRule};
use crate::pen::{self, CUTTING, DRAWING, Pen};
use crate::tool;

pub const TITLE: &str = "Outlines";
pub const PANEL: PanelKind = PanelKind {
    title: TITLE,
    icon: icons::ICON_POLYLINE,
    workspaces: &[Workspace::Course],
    place: Place::Right,
    create: || Box::new(ui),
};

/// More kinds of unknown shape appear as these are mapped.
const MOST_UNKNOWN_ROWS: usize = 40;
const MENU_WIDTH: f32 = 96.0;

fn ui(ui: &mut Ui, cx: &mut Cx) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        tools(ui, cx);
        match shapes(cx.snapshot).filter(|shapes| !shapes.all.is_empty()) {
            Some(shapes) => {
                unknown(ui, cx, shapes);
                surfaces(ui, cx, shapes);
            }
            None => {
                let words = "Draw outlines, or import them from OpenStreetMap, GeoJSON, KML, SVG, Maya, FBX or text.";
                if widgets::empty_state(ui, icons::ICON_POLYLINE, words, Some("Import outlines…")) {
                    cx.actions.push(Action::Import(Some(limelight_api::import::Kind::Shapes)));
                }
            }
        }
        rules(ui, cx);
        aerial(ui, cx);
        if cx.document().entries(OutlineOverride::SECTION).next().is_some() {
            limelight_api::placed::override_list(ui, cx, OutlineOverride::SECTION);
        }
    });
}

fn role_menu(ui: &mut Ui, label: &str, current: Option<Role>, roles: &[Role]) -> Option<Role> {
    let shown = current.map_or("Map to…".into(), Role::label);
    let combo = egui::ComboBox::from_id_salt(label)
        .width(MENU_WIDTH)
        .height(26.0 * theme::ROW)
        .selected_text(shown);
    let mut picked = current;
    let list = |ui: &mut Ui| {
        roles
            .iter()
            .for_each(|&role| drop(ui.selectable_value(&mut picked, Some(role), role.label())))
    };
    combo.show_ui(ui, list).response.accessible_name(label);
    picked.filter(|_| picked != current)
}

fn tools(ui: &mut Ui, cx: &mut Cx) {
    let pen: Pen = cx.session.draft();
    let [is_drawing, is_cutting] = [DRAWING, CUTTING].map(|own| cx.session.is_placing(own));
    widgets::toolbar(ui, |ui| {
        if widgets::button(
            ui,
            icons::ICON_DRAW,
            "Draw",
            "Click point by point in the viewport",
            is_drawing,
        )
        .clicked()
        {
            if is_drawing { cx.session.placing = None } else { pen::start_drawing(cx, pen.role) }
        }
        if let Some(role) =
            role_menu(ui, "Surface to draw", Some(pen.role), &Role::ALL[..Role::ALL.len() - 1])
        {
            Pen::change(cx, |pen| pen.role = role);
            if is_drawing {
                pen::start_drawing(cx, role);
            }
        }
        let help = "Shows every outline, and a click takes the outline itself";
        if widgets::button(ui, icons::ICON_POLYLINE, "Edit", help, pen.is_editing).clicked() {
            pen::toggle_editing(cx);
        }
    });
    let has_selection = !selected_ids(cx).is_empty();
    ui.add_enabled_ui(has_selection, |ui| {
        widgets::toolbar(ui, |ui| {
            let buttons: [(_, _, _, _, fn(&mut Cx)); 3] = [
                (
                    icons::ICON_ROUNDED_CORNER,
                    "Smooth",
                    "Rounds the selected outlines' corners",
                    false,
                    pen::smooth,
                ),
                (
                    icons::ICON_CONTENT_CUT,
                    "Split",
                    "Then click on each side of the outline",
                    is_cutting,
                    pen::start_cutting,
                ),
                (
                    icons::ICON_DELETE,
                    "Delete",
                    "An imported outline can be restored below",
                    false,
                    pen::delete,
                ),
            ];
            for (icon, label, help, is_on, run) in buttons {
                if widgets::button(ui, icon, label, help, is_on).clicked() {
                    run(cx);
                }
            }
        });
    });
    let hint = match Editable::selected(cx) {
        _ if is_drawing => "Click each point. To finish, click the last one again, or press Enter.",
        _ if is_cutting => "Click on one side of the outline, and then on the other.",
        Some(_) => {
            "Drag a point, or the dot between two. Right-click removes one. Zoom in if none shows."
        }
        None if pen.is_editing => "Click an outline in the viewport.",
        None => "Turn on Edit to take any outline with a click.",
    };
    body(ui, |ui| widgets::hint(ui, hint));
}

fn unknown(ui: &mut Ui, cx: &mut Cx, shapes: &Shapes) {
    if !shapes.unknown.is_empty() {
        header(ui, "No surface yet", |_| {});
    }
    for (clue, places) in shapes.unknown.iter().take(MOST_UNKNOWN_ROWS) {
        let like = || places.iter().map(|&index| &shapes.all[index]);
        let example = like().map(|shape| &shape.name).find(|name| !name.is_empty());
        let row = Row {
            icon: Some(icons::ICON_PENTAGON),
            icon_color: egui::Color32::from_hex(clue).ok().or(Some(tool::color(None))),
            label: if clue == "*" { "Unnamed".into() } else { clue.clone() },
            detail: places.len().to_string(),
            ..Row::default()
        };
        ui.horizontal(|ui| {
            let room = egui::vec2(
                (ui.available_width() - MENU_WIDTH - 2.0 * theme::GAP).max(40.0),
                theme::ROW,
            );
            let response = ui.allocate_ui(room, |ui| widgets::list_row(ui, &row, false)).inner;
            let help = example.map_or("Click to select them".into(), |name| {
                format!("Such as {name}. Click to select them.")
            });
            if response.on_hover_text(help).clicked() {
                cx.session.selection.set(like().map(|shape| OutlineOverride::path(&shape.id)));
                cx.frame_selection();
            }
            if let Some(surface) = role_menu(ui, &format!("Map {clue}"), None, &Role::ALL) {
                let stem = if clue == "*" {
                    "others".into()
                } else {
                    safe_name(clue.trim_start_matches('#')).replace(' ', "-")
                };
                let rule = SurfaceRule { pattern: clue.clone(), surface, fallback: true };
                cx.edit(
                    "Map shapes",
                    [Edit::put(cx.document().free_id(SurfaceRule::SECTION, &stem), rule)],
                );
            }
        });
    }
}

fn surfaces(ui: &mut Ui, cx: &mut Cx, shapes: &Shapes) {
    header(ui, "Surfaces", |_| {});
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for role in Role::ALL {
            let like =
                || shapes.all.iter().filter(|shape| shape.role == Some(role) && !shape.is_removed);
            let row = Row {
                icon: Some(if role.is_line(None) {
                    icons::ICON_POLYLINE
                } else {
                    icons::ICON_PENTAGON
                }),
                icon_color: Some(swatch(role)),
                label: role.label(),
                detail: like().count().to_string(),
                ..Row::default()
            };
            if like().next().is_some() && widgets::list_row(ui, &row, false).clicked() {
                cx.session.selection.set(like().map(|shape| OutlineOverride::path(&shape.id)));
            }
        }
    });
}

/// As it lies on the ground, but bright enough for a dark panel.
fn swatch(role: Role) -> egui::Color32 {
    role.surface().map_or(tool::color(Some(role)), |own| {
        let [red, green, blue] = own.finish().srgb.map(|part| part.saturating_add(part / 4));
        egui::Color32::from_rgb(red, green, blue)
    })
}

fn rules(ui: &mut Ui, cx: &mut Cx) {
    header(ui, "Surface rules", |ui| {
        if icon_button(ui, icons::ICON_ADD, "Add a surface rule", false).clicked() {
            cx.add("Add surface rule", SurfaceRule::SECTION, "rule", SurfaceRule::default());
        }
    });
    let rules: Vec<_> = cx.document().records::<SurfaceRule>().collect();
    if rules.is_empty() {
        return body(ui, |ui| {
            widgets::hint(ui, "Golf tags, OPCD colours and names such as hole3_green need no rule.")
        });
    }
    widgets::list(ui, cx, "surface rules", 8.0 * theme::ROW, rules.len(), |index| {
        let (id, rule) = rules[index];
        Row {
            path: Some(SurfaceRule::path(id)),
            icon: Some(icons::ICON_RULE),
            label: if rule.pattern.is_empty() {
                "Matches nothing yet".into()
            } else {
                rule.pattern.clone()
            },
            detail: rule.surface.label(),
            ..Row::default()
        }
    });
    let selected = cx.session.selection.within(SurfaceRule::SECTION);
    body(ui, |ui| widgets::properties(ui, cx, &selected, Properties::All));
}

fn aerial(ui: &mut Ui, cx: &mut Cx) {
    let source = cx.document().settings::<AerialSettings>().source;
    header(ui, "Aerial image", |ui| {
        if icon_button(ui, icons::ICON_ADD, "Import an aerial image…", false).clicked() {
            cx.actions.push(Action::Import(None));
        }
    });
    body(ui, |ui| {
        if cx.document().entry("sources", &source).is_none() {
            return widgets::hint(
                ui,
                "Import a GeoTIFF, or a PNG or JPEG with a world file, to draw over it.",
            );
        }
        widgets::hint(ui, &source);
        widgets::properties(ui, cx, &[AerialSettings::SECTION.to_owned()], Properties::All);
    });
}
