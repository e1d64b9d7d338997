use std::collections::BTreeSet;

use egui::Ui;
use limelight_api::widgets::{self, Properties, Row, body, header, properties};
use limelight_api::{Action, Cx, counted, icons, theme};
use limelight_derive::Keyed;
use limelight_document::{Edit, Record, label_of};
use limelight_world::course::{Course, Surface};

use crate::cuts::SplitMow;
use crate::direction::Piece;
use crate::items::{self, offset_deg, pieces};
use crate::model::{MowCut, MowOverride, MowSettings};
use crate::tool;

pub fn ui(ui: &mut Ui, cx: &mut Cx) {
    if pieces(cx.snapshot).is_empty() {
        let words = "Fairways, greens and tees get mow lines. Import a course's outlines from GeoJSON or OpenStreetMap.";
        if widgets::empty_state(ui, icons::ICON_GOLF_COURSE, words, Some("Import a course…")) {
            cx.actions.push(Action::Import(None));
        }
        return;
    }
    let height = ui.available_height();
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let top = ui.cursor().top();
        direction(ui, cx);
        let paths: Vec<_> = tool::selected(cx).into_iter().map(Piece::path).collect();
        if !paths.is_empty() {
            body(ui, |ui| {
                properties(ui, cx, &paths, Properties::Only(&["pattern", "follows_hole"]))
            });
        }
        let settings = [MowSettings::SECTION.to_owned()];
        body(ui, |ui| {
            properties(ui, cx, &settings, Properties::Only(&["stripe_width", "contrast"]))
        });
        // The list takes the room that the rest leaves, with the export's header still in view.
        list(ui, cx, (height - (ui.cursor().top() - top) - 2.7 * theme::ROW).max(5.0 * theme::ROW));
        header(ui, "Export", |ui| {
            if widgets::icon_button(ui, icons::ICON_OUTPUT, "Export…", false).clicked() {
                cx.actions.push(Action::Export("mow"));
            }
        });
        body(ui, |ui| {
            properties(ui, cx, &settings, Properties::Only(&["size", "sixteen_bits", "padding"]))
        });
    });
}

fn direction(ui: &mut Ui, cx: &mut Cx) {
    let selected = tool::selected(cx);
    let title = match selected[..] {
        [] => "Select a piece, below or in the viewport".into(),
        [piece] => items::title(piece),
        _ => counted(selected.len(), "piece"),
    };
    header(ui, &title, |ui| {
        let turned =
            selected.iter().any(|piece| cx.document().record::<MowOverride>(&piece.id).is_some());
        if turned
            && widgets::icon_button(ui, icons::ICON_UNDO, "Reset to the default direction", false)
                .clicked()
        {
            cx.edit("Reset mow lines", selected.iter().map(|piece| Edit::unset(piece.path())));
        }
        splitting(ui, cx, &selected);
    });
    let offset = selected.first().and_then(|piece| offset_deg(cx.snapshot, piece)).unwrap_or(0.0);
    body(ui, |ui| {
        ui.add_enabled_ui(!selected.is_empty(), |ui| {
            ui.horizontal(|ui| {
                let dialled = widgets::dial(ui, "Mow dial", offset);
                let mut typed = offset;
                ui.vertical(|ui| {
                    ui.add_space(6.0);
                    widgets::number(ui, 84.0, "Mow offset", "°", 5.0, &mut typed)
                        .on_hover_text("From the default direction, counter-clockwise");
                    if selected
                        .iter()
                        .any(|piece| offset_deg(cx.snapshot, piece).unwrap_or(0.0) != offset)
                    {
                        ui.weak("≠ Offsets differ")
                            .on_hover_text("Turning gives them all the same offset");
                    } else if let Some(piece) = selected.first() {
                        ui.weak(match piece.followed_line() {
                            Some(_) => "From the line of play".into(),
                            None => format!("{:.0}° from east", piece.turned(offset)),
                        })
                        .on_hover_text(items::explain(piece));
                    }
                });
                if let Some(offset) =
                    dialled.or((typed != offset).then_some(typed.clamp(-90.0, 90.0)))
                {
                    tool::turn(cx, offset);
                }
            })
        })
    });
}

fn splitting(ui: &mut Ui, cx: &mut Cx, selected: &[&Piece]) {
    let ids: BTreeSet<_> = selected.iter().flat_map(|piece| &piece.cuts).collect();
    if !ids.is_empty()
        && widgets::icon_button(ui, icons::ICON_MERGE, "Join the fairway again", false).clicked()
    {
        cx.edit("Join mow pieces", ids.into_iter().map(|id| Edit::unset(MowCut::path(id))));
    }
    if let [piece] = selected
        && piece.surface == Surface::Fairway
        && widgets::icon_button(ui, icons::ICON_CONTENT_CUT, "Split the fairway at its bend", false)
            .clicked()
    {
        cx.perform("Split mow piece", &SplitMow { piece: piece.id.to_string() });
    }
}

fn list(ui: &mut Ui, cx: &mut Cx, height: f32) {
    let (snapshot, all) = (cx.snapshot, pieces(cx.snapshot));
    header(ui, &counted(all.len(), "piece"), |ui| {
        ui.menu_button("Select", |ui| {
            for (label, surface) in [
                ("All", None),
                ("Fairways", Some(Surface::Fairway)),
                ("Greens", Some(Surface::Green)),
                ("Tees", Some(Surface::Tee)),
            ] {
                if ui.button(label).clicked() {
                    cx.session.selection.set(
                        all.iter()
                            .filter(|piece| surface.is_none_or(|s| s == piece.surface))
                            .map(Piece::path),
                    );
                }
            }
        });
    });
    // Each row is a hole's pieces, and the index of one of them unless it is their heading.
    let holes = all.chunk_by(|a, b| a.hole == b.hole);
    let rows: Vec<(&[Piece], Option<usize>)> = holes
        .flat_map(|hole| {
            [None].into_iter().chain((0..hole.len()).map(Some)).map(move |i| (hole, i))
        })
        .collect();
    let heading = widgets::list(ui, cx, "pieces", height, rows.len(), |row| match rows[row] {
        (hole, None) => {
            let named = snapshot.channel::<Keyed<Course>>().and_then(|course| {
                course.holes.iter().find(|other| Some(other.number) == hole[0].hole)
            });
            let label = hole[0].hole.map_or("No hole".into(), |number| format!("Hole {number}"));
            Row {
                icon: Some(icons::ICON_GOLF_COURSE),
                label,
                detail: named.map(|hole| hole.name.clone()).unwrap_or_default(),
                ..Row::default()
            }
        }
        (hole, Some(index)) => {
            let (piece, offset) = (&hole[index], offset_deg(snapshot, &hole[index]));
            let alike = |pieces: &[Piece]| {
                pieces.iter().filter(|other| other.surface == piece.surface).count()
            };
            let number = if alike(hole) > 1 {
                format!(" {}", alike(&hole[..=index]))
            } else {
                String::new()
            };
            let turned = offset.map(|offset| format!("{offset:+.0}°  →  ")).unwrap_or_default();
            Row {
                path: Some(piece.path()),
                label: label_of(piece.surface.name()) + &number,
                detail: format!("{turned}{:.0}°", piece.turned(offset.unwrap_or(0.0))),
                marked: offset.is_some(),
                indent: 2,
                ..Row::default()
            }
        }
    });
    if let Some(row) = heading {
        cx.session.selection.set(rows[row].0.iter().map(Piece::path));
        cx.frame_selection();
    }
}
