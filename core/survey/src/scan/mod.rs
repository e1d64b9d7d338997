//! Point clouds. They are streamed, once or more, and only a grid is ever held.

pub mod columns;
pub mod e57;
mod filter;
pub mod las;
pub mod ply;
mod spots;
mod tally;

use std::sync::{Mutex, PoisonError};

use glam::{DVec2, DVec3, Vec3Swizzles};
use limelight_formats::FormatError;
use limelight_geometry::Bounds;

use crate::{About, Choices, Frame, GAP_FROM, Heights, Kind, Lattice, Result, Returns};
use tally::{Extent, Tally};

/// ASPRS classes.
const GROUND: u8 = 2;
const NOISE: [u8; 2] = [7, 18];
const BATCH_POINTS: usize = 16_384;
const FINEST_CELL_M: f64 = 0.25;
/// Where the ground points fill fewer of the cells near them than this, the cell is doubled.
const LEAST_FILLED: f64 = 0.3;
/// A larger scan keeps only each cell's mean, so that memory does not grow with it.
const MOST_KEPT_POINTS: u64 = 4_000_000;
/// A cell keeps its points where they differ by this much for each metre of it, up to one.
const UNEVEN_M: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct Point {
    /// East, north and up.
    position: DVec3,
    class: u8,
}

/// It may be called from several threads, with the batches in any order.
type Sink<'a> = &'a (dyn Fn(&[Point]) + Sync);
type Reader<'a> = Box<dyn Fn(Sink) -> Result<()> + 'a>;

pub struct Scan<'a> {
    format: &'static str,
    frame: Frame,
    /// The bounds and the count that its header gives. Only such a scan has classes.
    header: Option<(Bounds, u64)>,
    read: Reader<'a>,
}

impl<'a> Scan<'a> {
    /// For a format with no classes, that is read a point at a time.
    fn plain(
        format: &'static str,
        frame: Frame,
        each: impl Fn(&mut dyn FnMut(DVec3)) -> Result<()> + 'a,
    ) -> Self {
        let read = move |sink: Sink| {
            let mut batch = Vec::with_capacity(BATCH_POINTS);
            each(&mut |position| {
                batch.extend(position.is_finite().then_some(Point { position, class: 0 }));
                if batch.len() == BATCH_POINTS {
                    sink(&batch);
                    batch.clear();
                }
            })?;
            sink(&batch);
            Ok(())
        };
        Self { format, frame, header: None, read: Box::new(read) }
    }

    /// One pass over the points that are neither noise nor gaps.
    fn fold<T: Send>(&self, start: T, add: impl Fn(&mut T, Point) + Sync) -> Result<T> {
        let state = Mutex::new(start);
        (self.read)(&|points| {
            let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
            let kept = points.iter().filter(|own| {
                !NOISE.contains(&own.class) && own.position.z.abs() < GAP_FROM.into()
            });
            kept.for_each(|&point| add(&mut state, point));
        })?;
        Ok(state.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn tally(&self, start: Tally, takes: impl Fn(Point) -> bool + Sync) -> Result<Tally> {
        self.fold(start, |tally, point| {
            if takes(point) {
                tally.add(point.position);
            }
        })
    }

    fn measure(&self) -> Result<(Bounds, u64)> {
        let extent = self.fold(Extent::default(), |extent, point| extent.add(point.position))?;
        Ok((Bounds { min: extent.min.xy(), max: extent.max.xy() }, extent.count))
    }
}

pub fn grid(scan: &Scan, choices: &Choices) -> Result<Heights> {
    let stated = scan.header.filter(|(bounds, _)| !bounds.is_empty() && bounds.size().is_finite());
    let (bounds, total) = stated.map_or_else(|| scan.measure(), Ok)?;
    let (mut tally, mut notes) = ground(scan, choices, bounds, total)?;
    if tally.strays > 0 {
        (tally, notes) = ground(scan, choices, scan.measure()?.0, total)?;
        if tally.strays > 0 {
            return Err(FormatError::new("its coordinates are too large to be told apart"));
        }
        notes.push("note: its header's bounds are wrong, so they were measured".into());
    }
    while choices.cell_m.is_none() && tally.extent.count > 64 && tally.filled() < LEAST_FILLED {
        tally = tally.coarser()?;
    }
    let about = About {
        format: scan.format.into(),
        kind: Kind::Scan,
        frame: scan.frame.clone(),
        total,
        notes,
        cell_m: choices.cell_m,
        returns: choices.returns,
        ..About::default()
    };
    let frame = scan.frame.overridden(&choices.frame);
    let cell_m = tally.lattice.step.x * frame.lengths_m(bounds.center()).x;
    Ok(tally.finish(about, (UNEVEN_M * cell_m.min(1.0) / frame.height_unit_m()) as f32))
}

fn ground(
    scan: &Scan,
    choices: &Choices,
    bounds: Bounds,
    total: u64,
) -> Result<(Tally, Vec<String>)> {
    let no_points = || FormatError::new("it has no points, apart from any that are noise");
    if total == 0 || bounds.is_empty() {
        return Err(no_points());
    }
    let frame = scan.frame.overridden(&choices.frame);
    // Rounded, so that tiles in degrees share their nodes too.
    let lengths_m: DVec2 = frame.lengths_m(bounds.center().round());
    let size_m = bounds.size() * lengths_m;
    let spacing_m = (size_m.element_product() / total as f64).sqrt();
    let cell_m =
        choices.cell_m.unwrap_or_else(|| Lattice::cell_for(size_m, spacing_m.max(FINEST_CELL_M)));
    let lattice = Lattice::over(bounds, cell_m / lengths_m)?;
    let empty = || Tally::new(lattice, total <= MOST_KEPT_POINTS);
    if choices.returns == Returns::Classified && scan.header.is_some() {
        let tally = scan.tally(empty(), |point| point.class == GROUND)?;
        if tally.extent.count + tally.strays > 0 {
            return Ok((tally, Vec::new()));
        }
    }
    let (tally, note) = match choices.returns {
        Returns::All => (scan.tally(empty(), |_| true)?, None),
        returns => (
            filter::ground(scan, empty(), cell_m, frame.height_unit_m())?,
            (returns == Returns::Classified)
                .then(|| "filtered for ground, as no point is classified as such".into()),
        ),
    };
    if tally.extent.count + tally.strays == 0 {
        return Err(no_points());
    }
    Ok((tally, note.into_iter().collect()))
}
