use glam::DVec2;

use crate::Bounds;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Segment(pub DVec2, pub DVec2);

impl Segment {
    pub fn at(self, t: f64) -> DVec2 {
        self.0 + (self.1 - self.0) * t
    }

    pub fn length(self) -> f64 {
        self.0.distance(self.1)
    }

    pub fn direction(self) -> DVec2 {
        (self.1 - self.0).normalize_or(DVec2::X)
    }

    pub fn bounds(self) -> Bounds {
        Bounds { min: self.0.min(self.1), max: self.0.max(self.1) }
    }

    /// How far along the segment, from 0 to 1, its nearest point is.
    pub fn nearest_t(self, point: DVec2) -> f64 {
        let step = self.1 - self.0;
        ((point - self.0).dot(step) / step.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
    }

    pub fn nearest(self, point: DVec2) -> DVec2 {
        self.at(self.nearest_t(point))
    }

    pub fn distance(self, point: DVec2) -> f64 {
        self.nearest(point).distance(point)
    }

    /// How far along each the two meet, ends included. Parallel segments never meet.
    pub fn crossing(self, other: Self) -> Option<(f64, f64)> {
        let (own, their, between) = (self.1 - self.0, other.1 - other.0, other.0 - self.0);
        let sine = own.perp_dot(their);
        let (t, u) = (between.perp_dot(their) / sine, between.perp_dot(own) / sine);
        ((0.0..=1.0).contains(&t) && (0.0..=1.0).contains(&u)).then_some((t, u))
    }

    /// The range of `t` inside a box, by Liang and Barsky's method.
    pub fn clip(self, bounds: Bounds) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for axis in 0..2 {
            let (start, step) = (self.0[axis], self.1[axis] - self.0[axis]);
            if step != 0.0 {
                let (a, b) = ((bounds.min[axis] - start) / step, (bounds.max[axis] - start) / step);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if !(bounds.min[axis]..bounds.max[axis]).contains(&start) {
                return None;
            }
        }
        (enter < leave).then_some((enter, leave))
    }
}
