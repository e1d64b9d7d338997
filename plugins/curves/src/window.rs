use egui::{Rect, Response, Ui};
use egui_plot::PlotBounds;
use limelight_curve::Curve;

/// Neither axis zooms past these spans.
const SPANS: std::ops::RangeInclusive<f64> = 1e-4..=1e9;

/// The times, in seconds, and the values that the graph shows.
#[derive(Clone, Copy)]
pub struct Window {
    min: [f64; 2],
    max: [f64; 2],
}

impl Window {
    /// All the keys and the whole piece. Each curve comes with its units in a second.
    pub fn around<'a>(curves: impl Iterator<Item = (&'a Curve, f64)>, duration_s: f64) -> Self {
        let (mut min, mut max) = ([0.0, f64::MAX], [duration_s, f64::MIN]);
        for (curve, rate) in curves {
            for point in curve.keys().iter().flat_map(|key| {
                key.values[..curve.channels()].iter().map(move |&value| [key.time / rate, value])
            }) {
                (min, max) = (
                    [0, 1].map(|axis| min[axis].min(point[axis])),
                    [0, 1].map(|axis| max[axis].max(point[axis])),
                );
            }
        }
        if min[1] > max[1] {
            (min[1], max[1]) = (0.0, 1.0);
        }
        let flat = (max[1] - min[1] < *SPANS.start()).then(|| (max[1].abs() * 0.5).max(1.0));
        let margin = [(max[0] - min[0]) * 0.025, flat.unwrap_or((max[1] - min[1]) * 0.18)];
        Self {
            min: [0, 1].map(|axis| (min[axis] - margin[axis]).max(-SPANS.end())),
            max: [0, 1].map(|axis| (max[axis] + margin[axis]).min(*SPANS.end())),
        }
    }

    pub fn bounds(self) -> PlotBounds {
        PlotBounds::from_min_max(self.min, self.max)
    }

    /// Middle or Alt+left drags. The wheel zooms time, with Ctrl values, and with Shift it scrolls.
    pub fn navigate(&mut self, ui: &Ui, response: &Response, frame: Rect) {
        let (scroll, pinch, alt) =
            ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta(), input.modifiers.alt));
        let mut pan = if response.dragged_by(egui::PointerButton::Middle) || alt {
            response.drag_delta()
        } else {
            egui::Vec2::ZERO
        };
        if let Some(pointer) = response.hover_pos() {
            pan.x += scroll.x;
            let share = [
                (pointer.x - frame.left()) / frame.width(),
                (frame.bottom() - pointer.y) / frame.height(),
            ];
            for (axis, zoom) in [(-scroll.y / 200.0).exp(), pinch.recip()].into_iter().enumerate() {
                let span = self.max[axis] - self.min[axis];
                let growth = (span * f64::from(zoom)).clamp(*SPANS.start(), *SPANS.end()) - span;
                self.min[axis] -= growth * f64::from(share[axis]);
                self.max[axis] += growth * f64::from(1.0 - share[axis]);
            }
        }
        for (axis, share) in
            [-pan.x / frame.width(), pan.y / frame.height()].into_iter().enumerate()
        {
            let step = (self.max[axis] - self.min[axis]) * f64::from(share);
            (self.min[axis], self.max[axis]) = (self.min[axis] + step, self.max[axis] + step);
        }
    }
}
