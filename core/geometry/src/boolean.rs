//! Sets of polygons: union, difference, offsets and repair, through `i_overlay`.

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::simplify::SimplifyShape;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::stroke::offset::StrokeOffset;
use i_overlay::mesh::float::style::{LineCap, LineJoin, OutlineStyle, StrokeStyle};

use crate::polygon::{ring_area, ring_edges};
use crate::{Polygon, Segment};

type Contour = Vec<[f64; 2]>;

/// The step of a round corner, in radians. Its chords fall short of the arc by about 2%.
const ARC_STEP: f64 = 0.4;

fn contour(points: &[DVec2]) -> Contour {
    points.iter().map(DVec2::to_array).collect()
}

fn contours<'a>(polygons: impl IntoIterator<Item = &'a Polygon>) -> Vec<Contour> {
    polygons.into_iter().flat_map(Polygon::rings).map(|ring| contour(ring)).collect()
}

fn polygons(shapes: Vec<Vec<Contour>>) -> Vec<Polygon> {
    let ring = |contour: Contour| contour.into_iter().map(DVec2::from).collect();
    shapes.into_iter().map(|shape| Polygon::new(shape.into_iter().map(ring).collect())).collect()
}

pub fn union<'a>(parts: impl IntoIterator<Item = &'a Polygon>) -> Vec<Polygon> {
    polygons(contours(parts).simplify_shape(FillRule::NonZero))
}

/// All that some rings wind round, whichever way.
pub fn fill(rings: &[Vec<DVec2>]) -> Vec<Polygon> {
    polygons(
        rings
            .iter()
            .map(|ring| contour(ring))
            .collect::<Vec<_>>()
            .simplify_shape(FillRule::NonZero),
    )
}

pub fn difference(from: &[Polygon], cut: &[Polygon]) -> Vec<Polygon> {
    polygons(contours(from).overlay(&contours(cut), OverlayRule::Difference, FillRule::NonZero))
}

pub fn intersection(a: &[Polygon], b: &[Polygon]) -> Vec<Polygon> {
    polygons(contours(a).overlay(&contours(b), OverlayRule::Intersect, FillRule::NonZero))
}

/// The level set of the signed distance field of polygons that do not overlap. It may be negative.
pub fn grow(parts: &[Polygon], distance: f64) -> Vec<Polygon> {
    let shapes: Vec<Vec<Contour>> = parts.iter().map(|polygon| contours([polygon])).collect();
    polygons(shapes.outline(&OutlineStyle::new(distance).line_join(LineJoin::Round(ARC_STEP))))
}

/// Everything within half a width of a line.
pub fn stroke(line: &[DVec2], width: f64) -> Vec<Polygon> {
    let style = StrokeStyle::new(width)
        .line_join(LineJoin::Round(ARC_STEP))
        .start_cap(LineCap::Round(ARC_STEP))
        .end_cap(LineCap::Round(ARC_STEP));
    polygons(contour(line).stroke(style, false))
}

/// Valid polygons from an outer ring and its holes as they were drawn, and whether any crossed.
/// Every lobe of a crossed ring is kept.
pub fn repair(mut rings: Vec<Vec<DVec2>>) -> (Vec<Polygon>, bool) {
    for ring in &mut rings {
        ring.dedup();
        if ring.len() > 1 && ring.first() == ring.last() {
            ring.pop();
        }
    }
    if rings.first().is_none_or(|outer| outer.len() < 3) {
        return (Vec::new(), false);
    }
    rings.retain(|ring| ring.len() >= 3);
    let crossed = rings.iter().any(|ring| crosses_itself(ring));
    let mut parts = if crossed || rings.len() > 1 {
        let filled = |ring: &Vec<DVec2>| polygons(contour(ring).simplify_shape(FillRule::NonZero));
        difference(&filled(&rings[0]), &rings[1..].iter().flat_map(filled).collect::<Vec<_>>())
    } else {
        vec![Polygon::new(rings)]
    };
    parts.retain(|part| part.area() > 1e-4);
    (parts, crossed)
}

/// Sorts loose rings into outer rings, each followed by its holes. With `by_winding`, a ring that
/// winds as the one round it does is no hole.
pub fn nest(mut rings: Vec<Vec<DVec2>>, by_winding: bool) -> Vec<Vec<Vec<DVec2>>> {
    rings.retain(|ring| ring.len() >= 3);
    rings.sort_by(|a, b| ring_area(b).abs().total_cmp(&ring_area(a).abs()));
    let mut areas: Vec<Vec<Vec<DVec2>>> = Vec::new();
    // Each ring so far, and its area if it is an outer one.
    let mut seen: Vec<(Polygon, Option<usize>)> = Vec::new();
    for ring in rings {
        // By a vote, as a ring may touch the one round it.
        let holds = |polygon: &Polygon| {
            (0..3).filter(|third| polygon.contains(ring[third * ring.len() / 3])).count() >= 2
        };
        let around = seen.iter().rfind(|(polygon, _)| holds(polygon)).and_then(|&(_, area)| area);
        if around
            .is_some_and(|area| by_winding && ring_area(&areas[area][0]) * ring_area(&ring) > 0.0)
        {
            continue;
        }
        seen.push((Polygon::new(vec![ring.clone()]), around.is_none().then_some(areas.len())));
        match around {
            Some(area) => areas[area].push(ring),
            None => areas.push(vec![ring]),
        }
    }
    areas
}

fn crosses_itself(ring: &[DVec2]) -> bool {
    let mut edges: Vec<(usize, Segment)> = ring_edges(ring).enumerate().collect();
    edges.sort_by(|a, b| a.1.bounds().min.x.total_cmp(&b.1.bounds().min.x));
    edges.iter().enumerate().any(|(rank, &(i, edge))| {
        let mut beside = edges[rank + 1..]
            .iter()
            .take_while(|(_, other)| other.bounds().min.x <= edge.bounds().max.x);
        beside.any(|&(j, other)| {
            ![1, ring.len() - 1].contains(&i.abs_diff(j)) && edge.crossing(other).is_some()
        })
    })
}
