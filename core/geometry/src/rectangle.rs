//! The smallest-area bounding rectangle. It shares a side with the convex hull (Freeman and
//! Shapira, 1975), which is found by Andrew's monotone chain.

use glam::{DVec2, dvec2};

use crate::polygon::ring_edges;
use crate::{Bounds, Polygon};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Rectangle {
    pub center: DVec2,
    /// A unit vector along the long side.
    pub axis: DVec2,
    pub length: f64,
    pub width: f64,
}

impl Rectangle {
    pub fn smallest_around(points: impl IntoIterator<Item = DVec2>) -> Option<Self> {
        let hull = convex_hull(points.into_iter().collect());
        let rectangles = ring_edges(&hull).map(|edge| {
            let axis = edge.direction();
            let turned =
                Bounds::of(hull.iter().map(|point| dvec2(point.dot(axis), point.dot(axis.perp()))));
            let size = turned.size();
            Self {
                center: axis.rotate(turned.center()),
                axis: if size.x >= size.y { axis } else { axis.perp() },
                length: size.max_element(),
                width: size.min_element(),
            }
        });
        rectangles.min_by(|a, b| (a.length * a.width).total_cmp(&(b.length * b.width)))
    }

    pub fn corners(self) -> [DVec2; 4] {
        let half = dvec2(self.length, self.width) / 2.0;
        Bounds { min: -half, max: half }
            .corners()
            .map(|corner| self.center + self.axis.rotate(corner))
    }

    pub fn polygon(self) -> Polygon {
        Polygon::new(vec![self.corners().to_vec()])
    }
}

fn convex_hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<DVec2> = Vec::new();
        for &point in &points {
            while let [.., a, b] = chain[..]
                && (b - a).perp_dot(point - a) <= 0.0
            {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        hull.append(&mut chain);
        points.reverse();
    }
    hull
}
