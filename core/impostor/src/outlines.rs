//! From the faces of a plane to their outlines, with holes, and from those to fewer triangles.
//!
//! Shared edges cancel. A union of what is left settles T-junctions and overlaps, and parts the
//! faces that are not connected.

use glam::{DVec2, Vec3};
use limelight_geometry::{Polygon, Segment, boolean};

use crate::planes::{self, Plane};
use crate::soup::{Soup, Triangle, normal_of};

/// In welds: how far a pane stands before the wall that it was pressed into.
const PANE_LIFT: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Matt,
    /// It glows or mirrors.
    Pane,
    /// The same, but there is a face behind it, so it leaves no hole.
    Overlay,
}

/// Connected faces in one plane.
pub struct Facet {
    pub kind: Kind,
    pub normal: Vec3,
    pub triangles: Vec<[Vec3; 3]>,
}

impl Facet {
    pub fn area(&self) -> f32 {
        self.triangles.iter().map(|&own| normal_of(own).length() / 2.0).sum()
    }
}

pub fn facets(soup: &Soup) -> Vec<Facet> {
    let mut facets = Vec::new();
    for plane in planes::of(soup) {
        let shining: Vec<_> = plane.triangles.iter().copied().filter(|own| own.shines).collect();
        if shining.len() == plane.triangles.len() {
            add(&mut facets, soup, &plane, &shining, Kind::Pane);
        } else {
            add(&mut facets, soup, &plane, &plane.triangles, Kind::Matt);
            add(&mut facets, soup, &plane, &shining, Kind::Overlay);
        }
    }
    facets
}

fn add(facets: &mut Vec<Facet>, soup: &Soup, plane: &Plane, triangles: &[Triangle], kind: Kind) {
    let normal = plane.normal;
    let lift = normal * if kind == Kind::Overlay { PANE_LIFT * soup.weld_m } else { 0.0 };
    if triangles.len() < 2 {
        let alone = |own| vec![soup.corners(own).map(|corner| corner + lift)];
        return facets.extend(triangles.iter().map(|own| Facet {
            kind,
            normal,
            triangles: alone(own),
        }));
    }
    let flat =
        |ring: Vec<u32>| ring.iter().map(|&own| plane.flat(soup.points[own as usize])).collect();
    let rings: Vec<Vec<DVec2>> = rings(unshared_edges(triangles)).into_iter().map(flat).collect();
    for polygon in boolean::fill(&rings).iter().filter_map(|own| tidied(own, soup.weld_m.into())) {
        let points = polygon.rings().concat();
        let lifted = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|index| points[index as usize]);
            let ordered = if (b - a).perp_dot(c - a) < 0.0 { [a, c, b] } else { [a, b, c] };
            ordered.map(|point| plane.lifted(point) + lift)
        };
        let triangles = polygon.triangulate().as_chunks().0.iter().map(lifted).collect();
        facets.push(Facet { kind, normal, triangles });
    }
}

/// Sorted. An edge is there as often as it outnumbers those that run the other way.
fn unshared_edges(triangles: &[Triangle]) -> Vec<[u32; 2]> {
    let sides =
        triangles.iter().flat_map(|&Triangle { corners: [a, b, c], .. }| [[a, b], [b, c], [c, a]]);
    let mut sides: Vec<_> = sides
        .map(|[from, to]| ([from.min(to), from.max(to)], if from < to { 1 } else { -1 }))
        .collect();
    sides.sort_unstable();
    let mut edges = Vec::new();
    for same in sides.chunk_by(|a, b| a.0 == b.0) {
        let ([low, high], count) = (same[0].0, same.iter().map(|own| own.1).sum::<i32>());
        let edge = if count > 0 { [low, high] } else { [high, low] };
        edges.extend(std::iter::repeat_n(edge, count.unsigned_abs() as usize));
    }
    edges.sort_unstable();
    edges
}

/// As many edges leave a point as reach it, so every walk comes home.
fn rings(edges: Vec<[u32; 2]>) -> Vec<Vec<u32>> {
    let (mut rings, mut is_used) = (Vec::new(), vec![false; edges.len()]);
    for first in 0..edges.len() {
        let (mut ring, mut next) = (Vec::new(), Some(first).filter(|&own| !is_used[own]));
        while let Some(index) = next {
            let [from, to] = edges[index];
            is_used[index] = true;
            ring.push(from);
            let leaving = edges.partition_point(|edge| edge[0] < to)..edges.len();
            let mut leaving = leaving.take_while(|&own| edges[own][0] == to && to != ring[0]);
            next = leaving.find(|&own| !is_used[own]);
        }
        rings.extend((ring.len() >= 3).then_some(ring));
    }
    rings
}

/// Without points that lie along an edge, or holes that are only cracks.
fn tidied(polygon: &Polygon, tolerance: f64) -> Option<Polygon> {
    let mut rings = polygon.rings().iter().map(|ring| straightened(ring, tolerance));
    let outer = rings.next().filter(|ring| ring.len() >= 3)?;
    Some(Polygon::new([outer].into_iter().chain(rings.filter(|ring| ring.len() >= 3)).collect()))
}

/// Douglas and Peucker (1973), from the two points that are surest to be corners.
fn straightened(ring: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let at = |index: usize| ring[index % ring.len()];
    let farthest = |range: std::ops::Range<usize>, from: Segment| {
        range.map(|index| (index, from.distance(at(index)))).max_by(|a, b| a.1.total_cmp(&b.1))
    };
    let opposite =
        |index: usize| farthest(index + 1..index + ring.len(), Segment(at(index), at(index)));
    let Some((start, _)) = opposite(0) else { return Vec::new() };
    let Some((middle, _)) = opposite(start) else { return Vec::new() };
    let (mut kept, mut spans) = (Vec::new(), vec![(middle, start + ring.len()), (start, middle)]);
    while let Some((from, to)) = spans.pop() {
        match farthest(from + 1..to, Segment(at(from), at(to))).filter(|own| own.1 > tolerance) {
            Some((corner, _)) => spans.extend([(corner, to), (from, corner)]),
            None => kept.push(at(from)),
        }
    }
    kept
}
