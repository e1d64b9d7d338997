use glam::DVec2;
use serde::Serialize;

use crate::{Bounds, Segment};

/// An open line of two or more points, measured along its length.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Polyline {
    points: Vec<DVec2>,
    /// The distance of each point from the first.
    along: Vec<f64>,
}

impl Polyline {
    /// Repeated points are dropped. A line with no length is none.
    pub fn new(mut points: Vec<DVec2>) -> Option<Self> {
        points.dedup();
        let mut along = vec![0.0];
        for pair in points.windows(2) {
            along.push(along[along.len() - 1] + pair[0].distance(pair[1]));
        }
        (points.len() >= 2).then_some(Self { points, along })
    }

    pub fn points(&self) -> &[DVec2] {
        &self.points
    }

    pub fn along(&self) -> &[f64] {
        &self.along
    }

    pub fn length(&self) -> f64 {
        self.along[self.along.len() - 1]
    }

    pub fn segment(&self, index: usize) -> Segment {
        Segment(self.points[index], self.points[index + 1])
    }

    pub fn segments(&self) -> impl Iterator<Item = Segment> + '_ {
        self.points.windows(2).map(|pair| Segment(pair[0], pair[1]))
    }

    /// The point at a distance along the line, and the index of its segment.
    pub fn at(&self, distance: f64) -> (DVec2, usize) {
        let index =
            self.along.partition_point(|&along| along <= distance).clamp(1, self.points.len() - 1)
                - 1;
        let segment = self.segment(index);
        (segment.0 + segment.direction() * (distance - self.along[index]), index)
    }

    /// The segment that passes nearest a point.
    pub fn nearest_segment(&self, point: DVec2) -> Segment {
        let nearest =
            self.segments().min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        nearest.unwrap_or(self.segment(0))
    }

    /// The stretches inside a box, as distances along the line.
    pub fn spans_in(&self, bounds: Bounds) -> Vec<(f64, f64)> {
        let mut spans: Vec<(f64, f64)> = Vec::new();
        for (segment, along) in self.segments().zip(self.along.windows(2)) {
            let Some((enter, leave)) = segment.clip(bounds) else { continue };
            let [from, to] = [enter, leave].map(|t| along[0] * (1.0 - t) + along[1] * t);
            match spans.last_mut() {
                Some(last) if last.1 == from => last.1 = to,
                _ => spans.push((from, to)),
            }
        }
        spans
    }

    /// The part between two distances along the line.
    pub fn slice(&self, from: f64, to: f64) -> Option<Self> {
        // An end that falls on a point is that point exactly, so that lines which met still do.
        let end =
            |distance: f64| match self.along.binary_search_by(|along| along.total_cmp(&distance)) {
                Ok(index) => self.points[index],
                Err(_) => self.at(distance).0,
            };
        let inner =
            self.points.iter().zip(&self.along).filter(|&(_, &along)| from < along && along < to);
        Self::new(
            [end(from)]
                .into_iter()
                .chain(inner.map(|(&point, _)| point))
                .chain([end(to)])
                .collect(),
        )
    }
}
