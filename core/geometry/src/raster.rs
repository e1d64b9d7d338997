use std::ops::Range;

use crate::{Bounds, Polygon};

/// A square grid of cells over some bounds, north up. It holds no values.
#[derive(Clone, Copy, Debug)]
pub struct Raster {
    pub bounds: Bounds,
    pub size: usize,
}

impl Raster {
    /// Calls `span` with each run of cells, as indices, whose centres are in the polygon.
    /// Nothing is blended, so the cells may hold angles or ids.
    pub fn fill(self, polygon: &Polygon, mut span: impl FnMut(Range<usize>)) {
        let cell = self.bounds.size() / self.size as f64;
        let first_cell_past = |position: f64, axis: usize| {
            (((position - self.bounds.min[axis]) / cell[axis] - 0.5).ceil() as usize).min(self.size)
        };
        let Bounds { min, max } = polygon.bounds();
        for row in first_cell_past(min.y, 1)..first_cell_past(max.y, 1) {
            let z = self.bounds.min.y + (row as f64 + 0.5) * cell.y;
            let mut cells: Vec<usize> =
                polygon.crossings(z).map(|x| row * self.size + first_cell_past(x, 0)).collect();
            cells.sort_unstable();
            cells.as_chunks().0.iter().for_each(|&[from, to]| span(from..to));
        }
    }

    /// Spreads values into the empty (default) cells around them, a ring of cells a step.
    pub fn pad<T: Copy + Default + PartialEq>(self, cells: &mut [T], steps: usize) {
        let size = self.size;
        let neighbours = move |index: usize| {
            // Sides come before corners, so that the nearer value wins.
            let offsets = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];
            offsets.into_iter().filter_map(move |(dx, dy)| {
                let (x, y) = (
                    (index % size).checked_add_signed(dx)?,
                    (index / size).checked_add_signed(dy)?,
                );
                (x < size && y < size).then_some(y * size + x)
            })
        };
        let empty = T::default();
        let on_edge =
            |&index: &usize| cells[index] != empty && neighbours(index).any(|n| cells[n] == empty);
        let mut front: Vec<usize> = (0..cells.len()).filter(on_edge).collect();
        for _ in 0..steps {
            front = front.into_iter().flat_map(neighbours).filter(|&n| cells[n] == empty).collect();
            front.sort_unstable();
            front.dedup();
            let value =
                |&index: &usize| neighbours(index).map(|n| cells[n]).find(|&value| value != empty);
            let values: Vec<_> = front.iter().map(value).collect();
            front
                .iter()
                .zip(values)
                .for_each(|(&index, value)| cells[index] = value.unwrap_or(empty));
        }
    }
}
