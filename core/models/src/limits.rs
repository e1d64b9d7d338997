//! What a file may ask for, so that a small or damaged one cannot take all memory or time.

use std::cell::Cell;

use crate::{Result, error};

pub const TRIANGLES: usize = 20_000_000;
/// With each instance counted.
pub const PLACED_TRIANGLES: usize = 2_000_000_000;
pub const PLACED_PARTS: usize = 1_000_000;
pub const NODES: usize = 250_000;
pub const DEPTH: usize = 256;
pub const NAME_BYTES: usize = 4096;
/// Clipping ears takes quadratic time at worst.
pub const POLYGON_CORNERS: usize = 20_000;
/// Beyond this, products of coordinates overflow.
pub const COORDINATE: f32 = 1e12;

const FREE_VALUES: usize = 1 << 23;
/// Compression and shared arrays give real files a few values for each byte.
const VALUES_PER_BYTE: usize = 32;

pub fn check(count: usize, most: usize, what: &str) -> Result<()> {
    if count > most { Err(error(format!("the model has more than {most} {what}"))) } else { Ok(()) }
}

/// How many more values may be made. Every format can refer to the same data many times over.
pub struct Budget(Cell<usize>);

impl Budget {
    pub fn new(bytes: usize) -> Self {
        let budget = Self(Cell::new(FREE_VALUES));
        budget.earn(bytes);
        budget
    }

    pub fn earn(&self, bytes: usize) {
        self.0.set(self.0.get().saturating_add(bytes.saturating_mul(VALUES_PER_BYTE)));
    }

    pub fn spend(&self, values: usize) -> Result<()> {
        let left = self.0.get().checked_sub(values);
        self.0.set(left.ok_or_else(|| error("the file describes far more data than it holds"))?);
        Ok(())
    }
}
