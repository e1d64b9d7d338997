//! Markers, picking, box selection, and dragging what is selected.

use egui::{Align2, CursorIcon, FontId, PointerButton, Pos2, Rect, Response, Stroke, Ui};
use glam::{DVec3, Vec3};
use limelight_api::{Cx, Marker, Tool, View, theme, widgets};
use limelight_document::Edit;
use limelight_geometry::millimetres;
use limelight_world::Ray;

use super::gizmo::{self, Constraint};

/// A marker can be hit from this far outside it.
const SLACK: f32 = 6.0;

#[derive(Default)]
pub struct Pointer {
    drag: Option<Drag>,
    /// The marker last picked, where it moves a field other than the position: a camera's target.
    handle: Option<(String, &'static str)>,
}

enum Drag {
    Box(Pos2),
    Move(Move),
}

struct Move {
    constraint: Constraint,
    pivot: Vec3,
    /// Each field, and its value when the drag began.
    starts: Vec<(String, DVec3)>,
    /// Where the pointer last met the constraint.
    last: Option<Vec3>,
    moved: Vec3,
}

pub fn pick(cx: &Cx, tools: &[Tool], ray: Ray) -> Option<(f32, String)> {
    tools.iter().filter_map(|tool| (tool.pick)(cx, ray)).min_by(|a, b| a.0.total_cmp(&b.0))
}

impl Pointer {
    pub fn ui(&mut self, ui: &Ui, cx: &mut Cx, view: &View, response: &Response, tools: &[Tool]) {
        let markers = tools.iter().flat_map(|tool| (tool.markers)(cx, view));
        let markers: Vec<(Pos2, Marker)> =
            markers.filter_map(|marker| placed(cx, view, tools, marker)).collect();
        let marker_at = |at: Pos2| {
            let near = markers
                .iter()
                .filter(|(center, marker)| center.distance(at) < marker.radius + SLACK);
            near.min_by(|a, b| a.0.distance(at).total_cmp(&b.0.distance(at)))
                .map(|(_, marker)| marker)
        };
        let hover = response.hover_pos().filter(|_| self.drag.is_none());
        draw_markers(ui, cx, &markers, hover.and_then(marker_at));

        let pivot = cx
            .session
            .selection
            .active()
            .and_then(|path| self.movable(cx, path))
            .map(|(_, position)| position.as_vec3());
        if let Some(pivot) = pivot.filter(|_| cx.session.placing.is_none()) {
            let active = if let Some(Drag::Move(drag)) = &self.drag {
                Some(drag.constraint)
            } else {
                hover.and_then(|at| gizmo::hit(view, pivot, at))
            };
            gizmo::draw(ui.painter(), view, pivot, active);
        }

        let (held, origin) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        if let Some(origin) =
            origin.filter(|_| response.drag_started_by(PointerButton::Primary) && !held.alt)
        {
            let on_gizmo = pivot.and_then(|pivot| Some((gizmo::hit(view, pivot, origin)?, pivot)));
            // Things with no visible marker are dragged only by the gizmo, so that a box can start anywhere.
            let grabbed = marker_at(origin).filter(|marker| {
                on_gizmo.is_none() && marker.moves.is_some() && marker.radius > 0.0
            });
            if let Some(marker) = grabbed {
                if !cx.session.selection.contains(&marker.path) {
                    cx.session.selection.click(Some(marker.path.clone()), held);
                }
                self.take_handle(Some(marker));
            }
            self.drag = Some(
                match on_gizmo.or(grabbed
                    .map(|marker| (Constraint::free(view, marker.position), marker.position)))
                {
                    Some((constraint, pivot)) => {
                        let starts = cx
                            .session
                            .selection
                            .iter()
                            .filter_map(|path| self.movable(cx, path))
                            .collect();
                        Drag::Move(Move {
                            constraint,
                            pivot,
                            starts,
                            last: constraint.meet(view.ray(origin), pivot),
                            moved: Vec3::ZERO,
                        })
                    }
                    None => Drag::Box(origin),
                },
            );
        }

        let pointer = response.interact_pointer_pos();
        match (&mut self.drag, pointer) {
            _ if ui.input(|input| input.key_pressed(egui::Key::Escape)) => {}
            (Some(Drag::Move(drag)), Some(pointer)) => drag.follow(cx, view.ray(pointer), held),
            (Some(Drag::Box(origin)), Some(pointer)) if response.drag_stopped() => {
                let area = Rect::from_two_pos(*origin, pointer);
                let inside = markers
                    .iter()
                    .filter(|(at, _)| area.contains(*at))
                    .map(|(_, marker)| marker.path.clone());
                if held.shift || held.command {
                    cx.session.selection.extend(inside)
                } else {
                    cx.session.selection.set(inside)
                }
            }
            (Some(Drag::Box(origin)), Some(pointer)) => {
                widgets::selection_box(ui.painter(), Rect::from_two_pos(*origin, pointer))
            }
            (None, Some(pointer)) if response.clicked() => {
                self.click(cx, view.ray(pointer), marker_at(pointer), tools, held)
            }
            _ => {}
        }
        if !response.dragged() {
            self.drag = None;
        }
        if hover.is_some() && cx.session.placing.is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
    }

    fn click(
        &mut self,
        cx: &mut Cx,
        ray: Ray,
        marker: Option<&Marker>,
        tools: &[Tool],
        held: egui::Modifiers,
    ) {
        let Some(placing) = cx.session.placing else {
            self.take_handle(marker);
            let path = marker
                .map(|marker| marker.path.clone())
                .or_else(|| pick(cx, tools, ray).map(|(_, path)| path));
            return cx.session.selection.click(path, held);
        };
        if let Some(ground) = ray.hit_plane(Vec3::ZERO, Vec3::Y) {
            let (path, edits) = (placing.add)(cx.snapshot, ground.as_dvec3());
            cx.edit(placing.label, edits);
            cx.session.selection.set([path]);
        }
    }

    fn take_handle(&mut self, marker: Option<&Marker>) {
        self.handle = marker.and_then(|marker| Some((marker.path.clone(), marker.moves?)));
    }

    /// The path and value of the field that moving a thing sets, if it can be moved.
    fn movable(&self, cx: &Cx, path: &str) -> Option<(String, DVec3)> {
        let field = self
            .handle
            .as_ref()
            .filter(|(own, _)| own == path)
            .map_or("position", |(_, field)| field);
        let field_path = format!("{path}/{field}");
        let values =
            cx.document().schema().locate(&field_path).and_then(|_| cx.now().get(path)).ok()?;
        let is_free = values["locked"] != true && values["removed"] != true;
        Some((field_path, serde_json::from_value(values[field].clone()).ok().filter(|_| is_free)?))
    }
}

impl Move {
    /// Shift is fine, and Ctrl snaps to whole metres.
    fn follow(&mut self, cx: &mut Cx, ray: Ray, held: egui::Modifiers) {
        let Some(now) = self.constraint.meet(ray, self.pivot).filter(|&now| self.last != Some(now))
        else {
            return;
        };
        self.moved +=
            (now - self.last.replace(now).unwrap_or(now)) * if held.shift { 0.1 } else { 1.0 };
        let snapped = (self.pivot + self.moved).round() - self.pivot;
        let moved =
            self.constraint.confine(if held.command { snapped } else { self.moved }).as_dvec3();
        let edits =
            self.starts.iter().map(|(path, start)| Edit::set(path, millimetres(start + moved)));
        let label = match &self.starts[..] {
            [(path, _)] => format!("Move {}", path.split('/').nth(1).unwrap_or_default()),
            many => format!("Move {} things", many.len()),
        };
        cx.edit(label, edits);
    }
}

/// Where a marker is on screen, faded if something stands before it. None if it cannot be seen.
fn placed(cx: &Cx, view: &View, tools: &[Tool], marker: Marker) -> Option<(Pos2, Marker)> {
    let at = view.visible(marker.position)?;
    if marker.radius == 0.0
        || cx.session.selection.contains(&marker.path)
        || !tools.iter().any(|tool| (tool.hides)(cx, view, marker.position))
    {
        return Some((at, marker));
    }
    marker.shows_through.then(|| {
        (
            at,
            Marker {
                color: marker.color.gamma_multiply(0.55),
                radius: marker.radius * 0.7,
                ..marker
            },
        )
    })
}

fn draw_markers(ui: &Ui, cx: &Cx, markers: &[(Pos2, Marker)], hovered: Option<&Marker>) {
    let painter = ui.painter();
    for (at, marker) in markers.iter().filter(|(_, marker)| marker.radius > 0.0) {
        let radius = marker.radius
            + if hovered.is_some_and(|hovered| std::ptr::eq(hovered, marker)) { 1.5 } else { 0.0 };
        if let Some(icon) = marker.icon {
            painter.circle_filled(*at, radius + 1.0, theme::SCRIM);
            painter.text(
                *at,
                Align2::CENTER_CENTER,
                icon.codepoint,
                FontId::proportional(marker.radius * 1.6),
                marker.color,
            );
        } else {
            painter.circle(
                *at,
                radius,
                marker.color,
                Stroke::new(
                    (radius / 4.0).min(1.2),
                    egui::Color32::from_black_alpha(marker.color.a()),
                ),
            );
        }
        if cx.session.selection.contains(&marker.path) {
            painter.circle_stroke(*at, radius + 3.5, Stroke::new(2.0, theme::ACCENT));
        }
    }
    let note = hovered.filter(|marker| !cx.session.selection.contains(&marker.path));
    let note = note
        .filter(|marker| marker.radius > 0.0)
        .and_then(|marker| Some((ui.pointer_hover_pos()?, cx.snapshot.item(&marker.path)?.note)));
    if let Some((pointer, note)) = note {
        widgets::tag(painter, pointer + egui::Vec2::Y * 30.0, &note, theme::TEXT_STRONG);
    }
}
