use egui::{Sense, Shape, Stroke, Ui, Vec2};
use limelight_geometry::{plan_angle_deg, rounded, turn_deg};

use crate::theme;

const RADIUS: f32 = 44.0;
const SNAP_DEG: f64 = 15.0;

/// A half dial from -90 to 90 degrees, with zero straight up and positive to the left, as plan
/// angles turn. Returns the new angle when it is turned. Ctrl snaps and Shift is fine.
pub fn dial(ui: &mut Ui, label: &str, angle_deg: f64) -> Option<f64> {
    let (rect, response) = ui.allocate_exact_size(
        egui::vec2(2.0 * RADIUS + 16.0, RADIUS + 16.0),
        Sense::click_and_drag(),
    );
    response.widget_info(|| egui::WidgetInfo::slider(true, angle_deg, label));
    let center = rect.center_bottom() - Vec2::Y * 8.0;
    let at = |angle_deg: f64, radius: f32| {
        center + Vec2::angled((-90.0 - angle_deg as f32).to_radians()) * radius
    };
    let arc = |from: f64, to: f64| {
        (0..=32).map(|step| at(from + (to - from) * f64::from(step) / 32.0, RADIUS)).collect()
    };
    let painter = ui.painter();
    painter.add(Shape::convex_polygon(
        arc(90.0, -90.0),
        if response.hovered() { theme::HOVER } else { theme::FIELD },
        Stroke::NONE,
    ));
    for tick in (-90..=90).step_by(SNAP_DEG as usize) {
        let length = if tick % 45 == 0 { 9.0 } else { 5.0 };
        painter.line_segment(
            [at(tick.into(), RADIUS - length), at(tick.into(), RADIUS)],
            Stroke::new(1.0, theme::TEXT_WEAK),
        );
    }
    painter.add(Shape::line(arc(0.0, angle_deg), Stroke::new(3.0, theme::ACCENT)));
    painter.line_segment([center, at(angle_deg, RADIUS)], Stroke::new(2.0, theme::TEXT_STRONG));
    painter.circle_filled(at(angle_deg, RADIUS), 5.0, theme::ACCENT);
    painter.circle_filled(center, 3.0, theme::TEXT_STRONG);

    let response = response.on_hover_text(
        "Drag to turn. Ctrl snaps to 15°, Shift is fine, and a double click returns to 0.",
    );
    if response.double_clicked() {
        return Some(0.0);
    }
    let pointer =
        response.interact_pointer_pos().filter(|_| response.dragged() || response.clicked())?;
    let angle_at = |at: egui::Pos2| {
        turn_deg(90.0, plan_angle_deg(glam::vec2(at.x - center.x, at.y - center.y).as_dvec2()))
    };
    let angle = match ui.input(|input| input.modifiers) {
        held if held.command => (angle_at(pointer) / SNAP_DEG).round() * SNAP_DEG,
        held if held.shift => rounded(
            angle_deg
                + turn_deg(angle_at(pointer - response.drag_delta()), angle_at(pointer)) / 10.0,
            2,
        ),
        _ => angle_at(pointer).round(),
    };
    Some(angle.clamp(-90.0, 90.0) + 0.0)
}
