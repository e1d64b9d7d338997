//! The lanes under the ruler: shots, markers, lifetimes and notes. Each is there only if it has
//! something in it.

use egui::{
    Align, Color32, CursorIcon, Mesh, Popup, PopupCloseBehavior, Rect, Response, Sense, Ui, pos2,
    vec2,
};
use limelight_api::rename::Rename;
use limelight_api::{theme, widgets};
use limelight_document::sections::{Marker, Moment, Shot};
use limelight_document::{Edit, Id};
use limelight_world::music::{NoteLane, NoteLanes};

use super::dragged_to;
use super::lifetimes::Bars;
use super::snap::Moving;
use crate::work::Work;

const HEIGHT: f32 = 18.0;
const NOTES_HEIGHT: f32 = 14.0;
/// Notes take at most this share of the room.
const NOTES_SHARE: f32 = 0.3;
const HUES: [Color32; 5] = [theme::SKY, theme::ORANGE, theme::GREEN, theme::PINK, theme::YELLOW];

/// Takes its lanes from the top of `room`, whose part left of the time axis gets their names.
/// Returns where they end.
pub fn ui(ui: &mut Ui, work: &mut Work, room: Rect) -> f32 {
    let (mut top, left) = (room.top(), work.time.points[0]);
    let mut lane = |ui: &Ui, name: &str, height: f32| {
        let whole = Rect::from_x_y_ranges(room.x_range(), top..=top + height);
        top += height;
        let (title, lane) = whole.split_left_right_at_x(left);
        if height > 10.0 {
            widgets::text(
                ui.painter(),
                title.shrink2(vec2(theme::GAP, 0.0)),
                Align::Max,
                name,
                theme::SMALL,
                theme::TEXT_WEAK,
            );
        }
        ui.painter().hline(room.x_range(), top, theme::hairline());
        lane
    };
    let document = work.cx.document();
    let (shots, markers) = (Shot::in_order(document), Marker::in_order(document));
    if !shots.is_empty() {
        shot_lane(ui, work, lane(ui, "Shots", HEIGHT), &shots);
    }
    if !markers.is_empty() {
        marker_lane(ui, work, lane(ui, "Markers", HEIGHT), &markers);
    }
    for &kind in &work.cx.snapshot.registry.lifetimes {
        let bars = Bars::new(kind, (kind.all)(document));
        if bars.height() > 0.0 {
            bars.ui(ui, work, lane(ui, &format!("{}s", kind.noun), bars.height()));
        }
    }
    let notes = work.cx.snapshot.channel::<NoteLanes>().map_or(&[][..], |lanes| &lanes.0);
    let height = NOTES_HEIGHT.min(room.height() * NOTES_SHARE / notes.len() as f32);
    for (own, color) in notes.iter().zip(HUES.into_iter().cycle()) {
        note_lane(ui, work, lane(ui, &own.name, height), own, color);
    }
    top
}

/// A click selects it, and a drag moves it by as much as the pointer has moved.
fn moment<M: Moment>(
    ui: &Ui,
    work: &mut Work,
    rect: Rect,
    (id, own): (&Id, &M),
    noun: &str,
) -> Response {
    let path = M::path(id);
    let response = ui.interact(rect, ui.scope_id().with(&path), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("{noun} {id}"))
    });
    let (held, seconds) = (ui.input(|input| input.modifiers), own.seconds(&work.timeline));
    if let Some(x) = dragged_to(ui, &response, work.time.place(seconds)) {
        let time = work.snap_in(own.when().1, x, held, Moving { path: &path, ..Moving::default() });
        if time != own.when().0 {
            work.cx.edit(
                format!("Move {}", noun.to_lowercase()),
                [Edit::put(id.clone(), own.at(time))],
            );
        }
    } else if response.clicked() {
        work.cx.session.selection.click(Some(path), held);
        work.cx.session.time_s = seconds.max(0.0);
    }
    response
}

fn shot_lane(ui: &Ui, work: &mut Work, lane: Rect, shots: &[(f64, &Id, &Shot)]) {
    let (painter, cameras) =
        (ui.painter_at(lane), work.cx.snapshot.ids("cameras").collect::<Vec<_>>());
    for (index, &(seconds, id, shot)) in shots.iter().enumerate() {
        let end = shots.get(index + 1).map_or(work.timeline.duration.max(seconds), |next| next.0);
        let [left, right] = [seconds, end].map(|seconds| work.time.place(seconds));
        let rect =
            Rect::from_x_y_ranges(left..=(right - 1.0).max(left + 6.0), lane.shrink(1.5).y_range())
                .intersect(lane);
        if !rect.is_positive() {
            continue;
        }
        let place = cameras.iter().position(|camera| ***camera == shot.camera);
        let color = place.map_or(theme::ERROR, |place| HUES[place % HUES.len()]);
        let response = moment(ui, work, rect, (id, shot), "Shot");
        let is_lit =
            response.hovered() || work.cx.session.selection.contains(&format!("shots/{id}"));
        painter.rect_filled(rect, 2, color.gamma_multiply(if is_lit { 0.45 } else { 0.25 }));
        painter.vline(left + 1.0, rect.y_range(), (2.0, color));
        widgets::text(
            &painter,
            rect.shrink2(vec2(6.0, 0.0)),
            Align::Min,
            &shot.camera,
            theme::SMALL,
            theme::TEXT_STRONG,
        );
        if response.double_clicked() {
            work.cx.edit("Loop shot", crate::commands::loop_edits([seconds, end], true));
        }
        response.context_menu(|ui| {
            for camera in &cameras {
                if ui.selectable_label(***camera == shot.camera, &***camera).clicked() {
                    work.cx.edit("Set camera", [Edit::set(format!("shots/{id}/camera"), camera)]);
                }
            }
            ui.separator();
            if ui.button("Delete shot").clicked() {
                work.cx.edit("Delete shot", [Edit::unset(format!("shots/{id}"))]);
            }
        });
        response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_text(
            "Drag to move the cut. Double-click to loop the shot, and right-click for its camera.",
        );
    }
}

fn marker_lane(ui: &Ui, work: &mut Work, lane: Rect, markers: &[(f64, &Id, &Marker)]) {
    let (painter, mut last_x) = (ui.painter_at(lane), f32::MIN);
    for (index, &(seconds, id, marker)) in markers.iter().enumerate() {
        let x = work.time.place(seconds);
        let next = markers.get(index + 1).map_or(lane.right(), |next| work.time.place(next.0));
        // Of a crowd, only those that can be told apart are drawn.
        if !lane.expand(4.0).x_range().contains(x) || markers.len() > 200 && x - last_x < 3.0 {
            continue;
        }
        last_x = x;
        let path = format!("markers/{id}");
        let color = if work.cx.session.selection.contains(&path) {
            theme::TEXT_STRONG
        } else {
            theme::YELLOW
        };
        let flag = [(-4.0, 4.0), (4.0, 4.0), (4.0, 11.0), (0.0, HEIGHT - 1.0), (-4.0, 11.0)]
            .map(|(dx, dy)| pos2(x + dx, lane.top() + dy));
        painter.add(egui::Shape::convex_polygon(flag.into(), color, egui::Stroke::NONE));
        let room = lane.with_min_x(x + 7.0).with_max_x(next - 6.0);
        let width = if room.width() > 14.0 {
            widgets::text(&painter, room, Align::Min, id, theme::SMALL, color)
        } else {
            0.0
        };
        let response = moment(
            ui,
            work,
            lane.with_min_x(x - 6.0).with_max_x(x + 7.0 + width),
            (id, marker),
            "Marker",
        );
        let opens = response.double_clicked() || response.secondary_clicked();
        let popup = Popup::menu(&response).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        popup.open_memory(opens.then_some(egui::SetOpenCommand::Bool(true))).show(|ui| {
            let (field, name) = widgets::text_box(ui, 160.0, "Marker name", id, "");
            if !field.has_focus()
                && !field.lost_focus()
                && !ui.input(|input| input.pointer.any_down())
            {
                widgets::select_all(&field, id);
            }
            if let Some(name) = name {
                work.cx.rename(&Rename { path: path.clone(), name });
            }
            if ui.button("Delete marker").clicked() {
                work.cx.edit("Delete marker", [Edit::unset(&path)]);
            }
            if ui.input(|input| input.key_pressed(egui::Key::Enter)) {
                ui.close();
            }
        });
        response.on_hover_text(format!("{id}. Drag to move it, and double-click to rename it."));
    }
}

fn note_lane(ui: &Ui, work: &Work, lane: Rect, own: &NoteLane, color: Color32) {
    let time = work.time;
    // A few from before the view may last into it.
    let first = own.notes.partition_point(|note| note.start_s < time.range[0]).saturating_sub(16);
    let notes = &own.notes
        [first..own.notes.partition_point(|note| note.start_s < time.range[1]).max(first)];
    let Some([low, high]) = crate::axis::extent(notes.iter().map(|note| note.pitch.into())) else {
        return;
    };
    let (room, mut mesh) =
        (lane.shrink2(vec2(0.0, 1.5_f32.min(lane.height() / 4.0))), Mesh::default());
    let thickness = (room.height() / (high - low + 1.0) as f32).max(2.0);
    for note in notes.iter().step_by(notes.len().div_ceil(4000)) {
        let top = room.top()
            + (room.height() - thickness)
                * ((high - f64::from(note.pitch)) / (high - low).max(1.0)) as f32;
        let left = time.place(note.start_s);
        let rect = Rect::from_x_y_ranges(
            left..=(time.place(note.end_s) - 1.0).max(left + 1.5),
            top..=top + thickness,
        );
        mesh.add_colored_rect(
            rect,
            color.gamma_multiply(0.35 + 0.5 * f32::from(note.velocity) / 127.0),
        );
    }
    ui.painter_at(lane).add(mesh);
    ui.interact(lane, ui.scope_id().with(("notes", lane.top() as i32)), Sense::hover())
        .on_hover_text(&own.name);
}
