//! Curves and their keys on the plot.

use egui::{Color32, Pos2, Rect, Sense, Stroke, Ui, Vec2};
use egui_plot::{Line, PlotPoint, PlotTransform, PlotUi};
use limelight_api::theme;
use limelight_curve::Curve;

use crate::editor::Active;
use crate::keys::Point;
use crate::window::Window;

const GRAB_RADIUS: f32 = 9.0;

fn color(curve: &Curve, channel: usize) -> Color32 {
    if curve.channels() == 1 { theme::ACCENT } else { theme::AXES[channel] }
}

pub fn draw_curve(plot: &mut PlotUi, window: &Window, curve: &Curve, rate: f64, is_active: bool) {
    let (range, steps) =
        (window.bounds().range_x(), (plot.response().rect.width() / 2.0).max(2.0) as usize);
    let even = (0..=steps)
        .map(|step| range.start() + (range.end() - range.start()) * step as f64 / steps as f64);
    // Just before each key as well as on it, so that steps and jumps are upright.
    let corners = curve
        .keys()
        .iter()
        .map(|key| key.time / rate)
        .filter(|time| range.contains(time))
        .take(steps);
    let mut times: Vec<f64> =
        even.chain(corners.flat_map(|time| [time - 1e-7, time + 1e-7])).collect();
    times.sort_by(f64::total_cmp);
    let samples: Vec<_> = times.into_iter().map(|time| (time, curve.sample(time * rate))).collect();
    for channel in (0..curve.channels()).filter(|_| !curve.keys().is_empty()) {
        let color = color(curve, channel).gamma_multiply(if is_active { 1.0 } else { 0.4 });
        if curve.bspline && is_active {
            // Side by side rather than joined, since a hairpin join is drawn as a long spike.
            for pair in curve.keys().windows(2).filter(|pair| {
                pair[1].time / rate >= *range.start() && pair[0].time / rate <= *range.end()
            }) {
                let side: Vec<_> =
                    pair.iter().map(|key| [key.time / rate, key.values[channel]]).collect();
                plot.line(
                    Line::new("", side)
                        .color(color.gamma_multiply(0.4))
                        .width(1.0)
                        .allow_hover(false),
                );
            }
        }
        let points: Vec<_> =
            samples.iter().map(|(time, values)| [*time, values[channel]]).collect();
        plot.line(Line::new("", points).color(color).width(2.0).allow_hover(false));
    }
}

/// Where each value of each key in view is on screen.
pub fn places(active: &Active, transform: &PlotTransform) -> Vec<(Point, Pos2)> {
    let points = (0..active.curve.keys().len())
        .flat_map(|index| (0..active.curve.channels()).map(move |channel| (index, channel)));
    let place = |(index, channel): Point| {
        let key = &active.curve.keys()[index];
        (
            (index, channel),
            transform
                .position_from_point(&PlotPoint::new(key.time / active.rate, key.values[channel])),
        )
    };
    points
        .map(place)
        .filter(|(_, at)| transform.frame().expand(GRAB_RADIUS).contains(*at))
        .collect()
}

pub fn nearest(places: &[(Point, Pos2)], pointer: Pos2) -> Option<Point> {
    let near = places.iter().filter(|(_, at)| at.distance(pointer) < GRAB_RADIUS);
    near.min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)))
        .map(|(point, _)| *point)
}

pub fn draw_keys(
    ui: &Ui,
    active: &Active,
    places: &[(Point, Pos2)],
    frame: Rect,
    pointer: Option<Pos2>,
) {
    let (painter, hovered) =
        (ui.painter_at(frame), pointer.and_then(|pointer| nearest(places, pointer)));
    for channel in (0..active.curve.channels()).filter(|_| active.curve.channels() > 1) {
        let at = frame.left_top() + egui::vec2(14.0 + 22.0 * channel as f32, 14.0);
        limelight_api::widgets::tag(
            &painter,
            at,
            ["X", "Y", "Z", "W"][channel],
            color(active.curve, channel),
        );
    }
    for (drawn, &(point, at)) in places.iter().enumerate() {
        let (radius, color) =
            (if hovered == Some(point) { 5.5 } else { 4.0 }, color(active.curve, point.1));
        painter.circle(
            at,
            radius,
            if active.points.contains(&point) { theme::TEXT_STRONG } else { theme::BACKDROP },
            Stroke::new(1.5, color),
        );
        // For screen readers, which have no use for thousands.
        if drawn < 200 {
            let label = format!("Key {} value {}", point.0 + 1, point.1 + 1);
            let node = ui.interact(
                Rect::from_center_size(at, Vec2::splat(GRAB_RADIUS)),
                ui.scope_id().with(point),
                Sense::hover(),
            );
            node.widget_info(|| {
                egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, &label)
            });
        }
    }
}
