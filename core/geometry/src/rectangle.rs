//! The smallest-area bounding rectangle. It shares a side with the convex hull (Freeman and
//! Shapira, 1975), which is found by Andrew's monotone chain and measured by rotating calipers.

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
        let mut farthest = [None; 4];
        let rectangles = ring_edges(&hull).map(|edge| {
            let axis = edge.direction();
            let mut turned = Bounds::default();
            for (index, way) in farthest.iter_mut().zip([axis, axis.perp(), -axis, -axis.perp()]) {
                let index = *index.insert(farthest_corner(&hull, way, *index));
                // Rounding may favour a neighbour, where a side is square to the way.
                let near =
                    (0..5).map(|step| hull[(index + 2 * hull.len() + step - 2) % hull.len()]);
                let near = near.map(|point| dvec2(point.dot(axis), point.dot(axis.perp())));
                turned = turned.union(Bounds::of(near));
            }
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

/// `before` is the answer for a way that was turned a little less, from which it is a short walk.
fn farthest_corner(hull: &[DVec2], way: DVec2, before: Option<usize>) -> usize {
    let count = hull.len();
    let is_last = |&index: &usize| (hull[(index + 1) % count] - hull[index]).dot(way) <= 0.0;
    let found = match before {
        Some(start) => (start..count).chain(0..start).find(is_last),
        None => (0..count).max_by(|&a, &b| hull[a].dot(way).total_cmp(&hull[b].dot(way))),
    };
    found.unwrap_or(0)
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
