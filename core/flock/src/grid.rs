//! Boids sorted into cells as wide as they can see. The grid wraps round, so it has no edge.

use std::ops::Range;

use glam::{IVec3, Vec3, ivec3};

use crate::Boid;

pub struct Grid {
    cells_per_m: f32,
    /// A power of two.
    side: i32,
    /// Where each cell begins in `sorted`, and where the last ends.
    starts: Vec<u32>,
    pub sorted: Vec<Boid>,
}

impl Grid {
    pub fn new(boids: &[Boid], cell_m: f32) -> Self {
        let side = (2..)
            .map(|power| 1 << power)
            .find(|side: &i32| side.pow(3) as usize >= boids.len())
            .unwrap_or(4);
        let mut grid = Self {
            cells_per_m: cell_m.recip(),
            side,
            starts: vec![0; side.pow(3) as usize + 1],
            sorted: boids.to_vec(),
        };
        let cells: Vec<_> = boids.iter().map(|boid| grid.index(grid.cell(boid.position))).collect();
        cells.iter().for_each(|&cell| grid.starts[cell] += 1);
        let mut sum = 0;
        for start in &mut grid.starts {
            sum += *start;
            *start = sum;
        }
        for (&cell, &boid) in cells.iter().zip(boids) {
            grid.starts[cell] -= 1;
            grid.sorted[grid.starts[cell] as usize] = boid;
        }
        grid
    }

    fn cell(&self, position: Vec3) -> IVec3 {
        // The cast rounds toward zero, so the offset spares a floor.
        (position.as_dvec3() * f64::from(self.cells_per_m) + 1e9).as_ivec3() & (self.side - 1)
    }

    fn index(&self, cell: IVec3) -> usize {
        (cell & (self.side - 1)).dot(ivec3(1, self.side, self.side * self.side)) as usize
    }

    /// Gives the parts of `sorted` that hold the 27 cells round a point.
    #[inline]
    pub fn around(&self, position: Vec3, mut visit: impl FnMut(Range<usize>)) {
        let (cell, last) = (self.cell(position), self.side as usize - 1);
        let x = cell.x as usize;
        let wrapped = [(0, last), (last, 0)].into_iter().find(|own| own.0 == x).map(|own| own.1);
        for step in 0..9 {
            let row =
                &self.starts[self.index(ivec3(0, cell.y + step % 3 - 1, cell.z + step / 3 - 1))..];
            visit(row[x.saturating_sub(1)] as usize..row[(x + 1).min(last) + 1] as usize);
            if let Some(x) = wrapped {
                visit(row[x] as usize..row[x + 1] as usize);
            }
        }
    }
}
