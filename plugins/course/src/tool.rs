//! Outlines and holes in the viewport: their lines, picking and handles.

use egui::{Color32, Painter, Stroke, Ui};
use glam::{DVec2, Vec3Swizzles};
use limelight_api::{Cx, Outline, Snapshot, Tool, View, theme, widgets};
use limelight_derive::Keyed;
use limelight_document::Record;
use limelight_geometry::{Bounds, Segment};
use limelight_world::Ray;
use limelight_world::course::{Course, Surface};

use crate::editing::{Editable, selected_ids};
use crate::items::shapes;
use crate::model::{OutlineOverride, Role};
use crate::pen::{CUTTING, DRAWING, Pen};
use crate::shape::Shape;

/// A line is picked from this far, as a share of half the view's height.
const REACH_SHARE: f32 = 0.018;
/// Points that are nearer on screen are not drawn, and on average need the second for handles.
const FINEST_POINTS: f32 = 4.0;
const HANDLE_SPACING_POINTS: f32 = 7.0;

pub fn tool() -> Tool {
    Tool { pick, overlay, ..Tool::named("Holes and outlines") }
}

pub fn color(role: Option<Role>) -> Color32 {
    match role {
        None => theme::PINK,
        Some(Role::Wall) => theme::ORANGE,
        Some(Role::Water | Role::WalledWater) => theme::SKY,
        Some(Role::Bunker) => theme::YELLOW,
        Some(Role::Green | Role::Tee) => theme::GREEN,
        Some(_) => theme::TEXT,
    }
}

/// Walls and unknown shapes have no surface to be seen by.
fn is_shown(shape: &Shape, pen: &Pen) -> bool {
    shape.is_in_use() && (pen.is_editing || matches!(shape.role, None | Some(Role::Wall)))
}

fn pick(cx: &Cx, ray: Ray) -> Option<(f32, String)> {
    let (shapes, pen) =
        (shapes(cx.snapshot).filter(|own| !own.all.is_empty())?, cx.session.draft::<Pen>());
    let ground = cx.snapshot.hit_ground(ray)?;
    let (point, reach_m) =
        (ground.xz().as_dvec2(), f64::from(cx.camera().half_height_at(ground) * REACH_SHARE));
    let off_line = |shape: &Shape| {
        let edges =
            shape.polygons.iter().filter(|_| shape.is_unknown()).flat_map(|own| own.edges());
        let segments = shape.lines.iter().flat_map(|line| line.segments()).chain(edges);
        segments.map(|own| own.distance(point)).reduce(f64::min).filter(|&own| own < reach_m)
    };
    let lines = shapes
        .all
        .iter()
        .filter(|shape| is_shown(shape, &pen))
        .filter_map(|shape| Some((off_line(shape)?, &shape.id)));
    let line = lines.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id);
    let under = cx.snapshot.channel::<Keyed<Course>>()?.outline_at(point);
    let id = line.or(under
        .filter(|own| pen.is_editing || own.surface > Surface::Rough)
        .map(|own| &own.id))?;
    // What is made from an outline lies a little nearer than it, unless outlines are being edited.
    let lead = if pen.is_editing || line.is_some() { 0.9 } else { 1.0 };
    Some((ground.distance(ray.origin) * lead, OutlineOverride::path(id)))
}

fn trace(
    painter: &Painter,
    view: &View,
    snapshot: Snapshot,
    (points, is_closed): (&[DVec2], bool),
    stroke: Stroke,
) {
    let Some(&first) = points.first() else { return };
    let bounds = Bounds::of(points.iter().copied());
    let nearest = view.camera.eye.xz().as_dvec2().clamp(bounds.min, bounds.max);
    let finest_m = f64::from(FINEST_POINTS / view.scale_at(snapshot.on_ground(nearest)).abs())
        .min(bounds.size().length() / 12.0);
    let mut kept = points.to_vec();
    kept.dedup_by(|next, last| next.distance(*last) < finest_m);
    kept.extend(if is_closed { Some(&first) } else { points.last() });
    view.drape(painter, snapshot, kept.windows(2).map(|pair| Segment(pair[0], pair[1])), stroke);
}

fn overlay(ui: &mut Ui, cx: &mut Cx, view: &View) {
    let (snapshot, pen, selected) = (cx.snapshot, cx.session.draft::<Pen>(), selected_ids(cx));
    let painter = ui.painter().clone();
    for hole in snapshot.channel::<Keyed<Course>>().iter().flat_map(|course| &course.holes) {
        let stroke = Stroke::new(1.0, theme::TEXT_STRONG.gamma_multiply(0.3));
        view.drape(&painter, snapshot, hole.line.segments(), stroke);
        if let Some(at) = view.on_open_ground(snapshot, hole.line.at(-18.0).0) {
            widgets::tag(&painter, at, &hole.number.to_string(), theme::TEXT_STRONG);
        }
    }
    let (only, accent) = (Editable::selected(cx), Stroke::new(2.0, theme::ACCENT));
    for shape in shapes(snapshot).iter().flat_map(|shapes| &shapes.all) {
        let stroke = match selected.iter().any(|id| **id == *shape.id) {
            true if only.is_some() => continue,
            true => accent,
            false if is_shown(shape, &pen) => Stroke::new(
                if shape.role == Some(Role::Wall) { 2.0 } else { 1.0 },
                color(shape.role),
            ),
            false => continue,
        };
        let rings = shape.polygons.iter().flat_map(|own| own.rings()).map(|ring| (&ring[..], true));
        for curve in rings.chain(shape.lines.iter().map(|line| (line.points(), false))) {
            trace(&painter, view, snapshot, curve, stroke);
        }
    }
    if let Some(own) = only {
        own.curves
            .iter()
            .for_each(|curve| trace(&painter, view, snapshot, (curve, own.is_closed), accent));
        handles(ui, cx, view, own);
    }
}

fn handles(ui: &mut Ui, cx: &mut Cx, view: &View, mut own: Editable) {
    let (snapshot, is_closed, snap) = (cx.snapshot, own.is_closed, &|point| point);
    let kind = if own.role == Role::Wall { "wall" } else { "outline" };
    if cx.session.is_placing(CUTTING) {
        let from = cx.session.draft::<Pen>().cut_from;
        return Outline { snapshot, noun: kind, points: from.as_slice(), is_closed: false, snap }
            .preview(ui, view);
    }
    for index in 0..own.curves.len() {
        let noun = if index == 0 { kind.to_owned() } else { format!("part {}", index + 1) };
        let outline =
            Outline { snapshot, noun: &noun, points: &own.curves[index], is_closed, snap };
        if cx.session.is_placing(DRAWING) {
            cx.session.placing.take_if(|_| ui.input(|input| input.key_pressed(egui::Key::Enter)));
            return outline.preview(ui, view);
        }
        if has_room(view, snapshot, outline.points)
            && let Some((label, points)) = outline.handles(ui, view)
        {
            own.curves[index] = points;
            cx.edit(label, [own.edit()]);
        }
    }
}

/// From afar, handles would hide the outline.
fn has_room(view: &View, snapshot: Snapshot, points: &[DVec2]) -> bool {
    let on_screen: Vec<_> =
        points.iter().map(|&point| view.visible(snapshot.on_ground(point))).collect();
    let gaps: Vec<f32> =
        on_screen.windows(2).filter_map(|pair| Some(pair[0]?.distance(pair[1]?))).collect();
    gaps.iter().sum::<f32>() >= gaps.len() as f32 * HANDLE_SPACING_POINTS
}
