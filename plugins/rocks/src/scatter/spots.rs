//! Where one scatter would put rocks, before the playing surfaces are kept clear.

use glam::{DVec2, dvec2};
use limelight_api::grouped;
use limelight_derive::Keyed;
use limelight_geometry::{Bounds, Polygon, Polyline, Random, Segment};
use limelight_world::course::{Course, Outline, Surface};
use serde::Serialize;

use crate::model::{Mode, Scatter};

const MOST_ROCKS: usize = 20_000;
/// Most places in an area's bounds may be outside it, or get no rock.
const MOST_PLACES: f64 = 4e6;

/// What a scatter covers or follows.
#[derive(Clone, Default, Serialize)]
pub struct Ground {
    pub outlines: Vec<Keyed<Outline>>,
    pub lines: Vec<Vec<DVec2>>,
}

impl Ground {
    /// None if it names something that the course does not have.
    pub fn of(scatter: &Scatter, course: &Course) -> Option<Self> {
        let (name, surface) = (&*scatter.outline, Surface::named(&scatter.outline));
        if name.is_empty() {
            return Some(Self { lines: vec![scatter.corners()], ..Self::default() });
        }
        let outlines =
            course.outlines.iter().filter(|own| *own.id == *name || Some(own.surface) == surface);
        let walls = course
            .walls
            .iter()
            .filter(|own| *own.id == *name)
            .map(|own| own.line.points().to_vec());
        let own = Self { outlines: outlines.cloned().collect(), lines: walls.collect() };
        (surface.is_some() || !own.outlines.is_empty() || !own.lines.is_empty()).then_some(own)
    }

    pub fn polygons(&self) -> Vec<Polygon> {
        let drawn = self
            .lines
            .iter()
            .filter(|own| own.len() >= 3)
            .map(|own| Polygon::new(vec![own.clone()]));
        self.outlines.iter().flat_map(|own| own.polygons.iter().cloned()).chain(drawn).collect()
    }

    pub fn curves(&self) -> Vec<Polyline> {
        let rings = self.outlines.iter().flat_map(|own| &own.polygons).flat_map(Polygon::rings);
        let closed = rings.map(|ring| ring.iter().chain(ring.first()).copied().collect());
        closed.chain(self.lines.iter().cloned()).filter_map(Polyline::new).collect()
    }

    pub fn bounds(&self) -> Bounds {
        let drawn = Bounds::of(self.lines.iter().flatten().copied());
        self.outlines.iter().map(|own| own.bounds()).fold(drawn, Bounds::union)
    }
}

/// A place's name, which stays the same as the outline changes, and where it is.
pub type Spot = (String, DVec2);

pub fn spots(scatter: &Scatter, ground: &Ground) -> Result<Vec<Spot>, String> {
    let (polygons, curves, spacing) = (ground.polygons(), ground.curves(), scatter.spacing);
    let [places, tried] = match scatter.mode {
        Mode::Inside => {
            let cells = |own: &Polygon| (own.bounds().size() / spacing + 1.0).element_product();
            [
                polygons.iter().map(Polygon::area).sum::<f64>() / spacing.powi(2),
                polygons.iter().map(cells).sum(),
            ]
        }
        Mode::Along => [curves.iter().map(Polyline::length).sum::<f64>() / spacing; 2],
    };
    if places * scatter.coverage > MOST_ROCKS as f64 || tried > MOST_PLACES {
        return Err(format!(
            "a scatter places at most {} rocks; widen its spacing",
            grouped(MOST_ROCKS)
        ));
    }
    let mut spots: Vec<Spot> = match scatter.mode {
        Mode::Inside => polygons.iter().flat_map(|own| inside(scatter, own)).collect(),
        Mode::Along => curves.iter().enumerate().flat_map(|own| along(scatter, own)).collect(),
    };
    // Outlines may overlap.
    spots.sort_by(|a, b| a.0.cmp(&b.0));
    spots.dedup_by(|a, b| a.0 == b.0);
    Ok(spots)
}

/// How far a place is moved, from -1 to 1 each way, if it gets a rock.
fn jitter(scatter: &Scatter, name: &str) -> Option<DVec2> {
    let mut random = Random::named(&format!("{} {name}", scatter.seed));
    random
        .chance(scatter.coverage)
        .then(|| dvec2(random.between(-1.0, 1.0), random.between(-1.0, 1.0)))
}

/// On a jittered grid that is fixed to the world.
fn inside(scatter: &Scatter, polygon: &Polygon) -> Vec<Spot> {
    let (spacing, bounds, mut spots) = (scatter.spacing, polygon.bounds(), Vec::new());
    let [first, last] = [bounds.min, bounds.max].map(|own| (own / spacing).floor().as_ivec2());
    for row in first.y..=last.y {
        // A wood may have thousands of edges, too many to ask about each place.
        let [north, south] = [row, row + 1].map(|own| f64::from(own) * spacing);
        let edges: Vec<_> = polygon
            .edges()
            .filter(|Segment(a, b)| a.y.max(b.y) >= north && a.y.min(b.y) <= south)
            .collect();
        for column in first.x..=last.x {
            let name = format!("{column}.{row}");
            let Some(jitter) = jitter(scatter, &name) else { continue };
            let point = (dvec2(column.into(), row.into()) + 0.5 + 0.42 * jitter) * spacing;
            let is_east = |Segment(a, b): &&Segment| {
                (a.y > point.y) != (b.y > point.y)
                    && a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y) > point.x
            };
            spots.extend((edges.iter().filter(is_east).count() % 2 == 1).then_some((name, point)));
        }
    }
    spots
}

fn along<'a>(
    scatter: &'a Scatter,
    (number, curve): (usize, &'a Polyline),
) -> impl Iterator<Item = Spot> + 'a {
    (0..(curve.length() / scatter.spacing).round().max(1.0) as u32).filter_map(move |step| {
        let name = format!("{}.{}", number + 1, step + 1);
        let jitter = jitter(scatter, &name)?;
        let (point, segment) = curve
            .at(((f64::from(step) + 0.5 + 0.35 * jitter.x) * scatter.spacing).min(curve.length()));
        Some((name, point + curve.segment(segment).direction().perp() * jitter.y * scatter.spread))
    })
}
