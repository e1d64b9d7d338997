//! A lane of bars, for records that last a while.

use std::ops::Range;

use egui::{Align, CursorIcon, Rect, Sense, Ui, vec2};
use limelight_api::{Lifetimes, theme, widgets};
use limelight_curve::TimeUnit;
use limelight_document::{Edit, Id};

use super::dragged_to;
use super::snap::Moving;
use crate::edit::LATEST_S;
use crate::edit::keys::{FINEST, tidy};
use crate::work::Work;

const ROW_HEIGHT: f32 = 15.0;
/// More rows than fit in this get thinner.
const MOST_HEIGHT: f32 = 54.0;
const GRIP: f32 = 6.0;

/// In rows, so that none hides another.
pub struct Bars<'a> {
    kind: Lifetimes,
    bars: Vec<(&'a Id, Range<f64>, usize)>,
    rows: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Part {
    Whole,
    Start,
    End,
}

impl<'a> Bars<'a> {
    pub fn new(kind: Lifetimes, mut all: Vec<(&'a Id, Range<f64>)>) -> Self {
        all.sort_by(|a, b| a.1.start.total_cmp(&b.1.start));
        let mut row_ends: Vec<f64> = Vec::new();
        let place = |(id, lifetime): (&'a Id, Range<f64>)| {
            let row =
                row_ends.iter().position(|&end| end <= lifetime.start).unwrap_or(row_ends.len());
            row_ends.resize(row_ends.len().max(row + 1), 0.0);
            row_ends[row] = lifetime.end.max(lifetime.start);
            (id, lifetime, row)
        };
        let bars = all.into_iter().map(place).collect();
        Self { kind, bars, rows: row_ends.len() }
    }

    pub fn height(&self) -> f32 {
        (ROW_HEIGHT * self.rows as f32).min(MOST_HEIGHT)
    }

    pub fn ui(&self, ui: &Ui, work: &mut Work, lane: Rect) {
        let (painter, height) = (ui.painter_at(lane), lane.height() / self.rows as f32);
        for (id, lifetime, row) in &self.bars {
            let left = work.time.place(lifetime.start);
            let end_s =
                if lifetime.end.is_finite() { lifetime.end } else { work.timeline.duration };
            let right = (work.time.place(end_s) - 1.0).max(left + 2.0 * GRIP);
            let top = lane.top() + height * *row as f32;
            let bar = Rect::from_x_y_ranges(left..=right, top + 1.0..=top + height.max(2.0));
            let mut is_lit =
                work.cx.session.selection.contains(&format!("{}/{id}", self.kind.section));
            for (part, rect) in [
                (Part::Whole, bar),
                (Part::Start, bar.with_max_x(left + GRIP)),
                (Part::End, bar.with_min_x(right - GRIP)),
            ] {
                if rect.intersect(lane).is_positive() {
                    is_lit |=
                        self.grip(ui, work, rect.intersect(lane), (id, lifetime, end_s), part);
                }
            }
            painter.rect_filled(
                bar,
                2,
                theme::SKY.gamma_multiply(if is_lit { 0.45 } else { 0.25 }),
            );
            for x in [left + 1.0].into_iter().chain(lifetime.end.is_finite().then_some(right - 1.0))
            {
                painter.vline(x, bar.y_range(), (2.0, theme::SKY));
            }
            let room = bar.intersect(lane).shrink2(vec2(GRIP, 0.0));
            if height > 12.0 && room.width() > 14.0 {
                widgets::text(&painter, room, Align::Min, id, theme::SMALL, theme::TEXT_STRONG);
            }
        }
    }

    /// Returns whether the pointer is on it.
    fn grip(
        &self,
        ui: &Ui,
        work: &mut Work,
        rect: Rect,
        (id, lifetime, drawn_end_s): (&Id, &Range<f64>, f64),
        part: Part,
    ) -> bool {
        let (path, noun) = (format!("{}/{id}", self.kind.section), self.kind.noun);
        let response =
            ui.interact(rect, ui.scope_id().with((&path, part)), Sense::CLICK | Sense::DRAG);
        let label = format!("{noun} {id}{}", ["", " start", " end"][part as usize]);
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &label));
        let held = ui.input(|input| input.modifiers);
        let seconds = if part == Part::End { drawn_end_s } else { lifetime.start };
        if let Some(x) = dragged_to(ui, &response, work.time.place(seconds)) {
            let moved = dragged(
                lifetime,
                part,
                work.snap_in(TimeUnit::Seconds, x, held, Moving::default()),
            );
            if moved != *lifetime {
                let times = [("start", moved.start), ("end", moved.end)].into_iter();
                let edits = times.filter(|(_, seconds)| seconds.is_finite());
                let edits =
                    edits.map(|(field, seconds)| Edit::set(format!("{path}/{field}"), seconds));
                work.cx.edit("Change lifetime", edits);
            }
        } else if response.clicked() {
            work.cx.session.selection.click(Some(path), held);
        }
        let cursor =
            if part == Part::Whole { CursorIcon::Grab } else { CursorIcon::ResizeHorizontal };
        let help = format!("{id}. Drag it, or either end, to change when it is active.");
        response.on_hover_cursor(cursor).on_hover_text(help).hovered()
    }
}

fn dragged(Range { start, end }: &Range<f64>, part: Part, to_s: f64) -> Range<f64> {
    let (least_s, to_s) = (Lifetimes::LEAST_END_S, to_s.clamp(0.0, LATEST_S));
    match part {
        Part::Start => to_s.min(end - least_s).max(0.0)..*end,
        Part::End => *start..to_s.max(start + least_s).min(LATEST_S),
        Part::Whole if end.is_finite() => {
            to_s..tidy(to_s + end - start, FINEST).clamp(least_s, LATEST_S)
        }
        Part::Whole => to_s..*end,
    }
}
