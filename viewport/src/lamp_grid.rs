//! Lights sorted into cells of the world, so that a pixel looks only at those in reach.
//!
//! The grid wraps round, so a stray light far away costs no memory and coarsens nothing.

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, Vec3, uvec3, vec3};

/// Marks the end of a cell's list.
pub const LAST_IN_LIST: u32 = 1 << 31;
/// Finer cells hold fewer lights that do not reach a pixel, but take longer to fill.
const CELLS_PER_RANGE: f32 = 5.0;
/// The cells, and their lists, each have this many entries for each light, within [`ENTRIES`].
const ENTRIES_PER_LIGHT: usize = 128;
const ENTRIES: [usize; 2] = [1 << 15, 1 << 21];

/// The sphere that a light reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reach {
    pub center: Vec3,
    pub radius_m: f32,
}

impl Reach {
    pub fn holds(self, other: Self) -> bool {
        self.center.distance(other.center) + other.radius_m <= self.radius_m
    }
}

/// The `Grid` of `lights.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Grid {
    min: Vec3,
    pub first_entry: u32,
    max: Vec3,
    _after_max: f32,
    /// Zero upward where the lights lie in one sheet, as street lamps do.
    cells_per_m: Vec3,
    _after_cells_per_m: f32,
    /// Powers of two.
    counts: UVec3,
    _after_counts: u32,
}

/// The value that a share of the others are below.
pub fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<f32> = values.collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share) as usize, f32::total_cmp).1
}

impl Grid {
    /// The grid, and a table of where each cell's list starts, or zero, followed by the lists.
    pub fn build(lights: &[(u32, Reach)]) -> (Self, Vec<u32>) {
        let grid = Self::fit(lights);
        let cell_count = grid.counts.element_product() as usize;
        // A counting sort: each cell's entry first holds where its list ends, and is walked back.
        let mut table = vec![0; cell_count];
        for &(_, reach) in lights {
            grid.visit(reach, |cell| table[cell] += 1);
        }
        table.resize(cell_count + table.iter().sum::<u32>() as usize, 0);
        let mut end = cell_count as u32;
        for cell in 0..cell_count {
            if table[cell] > 0 {
                end += table[cell];
                table[cell] = end;
                table[end as usize - 1] = LAST_IN_LIST;
            }
        }
        for &(number, reach) in lights {
            grid.visit(reach, |cell| {
                table[cell] -= 1;
                let slot = table[cell] as usize;
                table[slot] |= number;
            });
        }
        (grid, table)
    }

    fn fit(lights: &[(u32, Reach)]) -> Self {
        if lights.is_empty() {
            return Self { counts: UVec3::ONE, ..Self::zeroed() };
        }
        let reaches = || lights.iter().map(|(_, reach)| reach);
        let min = reaches().map(|reach| reach.center - reach.radius_m).fold(Vec3::MAX, Vec3::min);
        let max = reaches().map(|reach| reach.center + reach.radius_m).fold(Vec3::MIN, Vec3::max);
        let [usual_m, widest_m] =
            [0.5, 1.0].map(|share| quantile(reaches().map(|reach| reach.radius_m), share));
        let [low, high] =
            [0.1, 0.9].map(|share| quantile(reaches().map(|reach| reach.center.y), share));
        let is_sheet = high - low < 2.0 * usual_m;
        let budget = (lights.len() * ENTRIES_PER_LIGHT).clamp(ENTRIES[0], ENTRIES[1]);

        let mut cells_per_m = vec3(1.0, (!is_sheet).into(), 1.0) * CELLS_PER_RANGE / usual_m;
        loop {
            let wanted = (((max - min) * cells_per_m).min(Vec3::splat(1e6)).as_uvec3() + 1)
                .map(u32::next_power_of_two);
            let mut counts = wanted;
            while counts.as_u64vec3().element_product() > budget as u64 {
                let longest = counts.max_position();
                counts[longest] /= 2;
            }
            // A light that wrapped round onto itself would be counted twice.
            let span = (2.0 * widest_m * cells_per_m + 3.0).as_uvec3();
            let entries: f32 = reaches()
                .map(|reach| (2.0 * reach.radius_m * cells_per_m + 1.0).element_product())
                .sum();
            if counts.cmpge(span.min(wanted)).all() && entries <= budget as f32 {
                return Self { min, max, cells_per_m, counts, ..Self::zeroed() };
            }
            cells_per_m *= 0.8;
        }
    }

    fn visit(&self, Reach { center, radius_m }: Reach, mut visit: impl FnMut(usize)) {
        let cell_at = |point: Vec3| ((point - self.min) * self.cells_per_m).as_uvec3();
        let (first, last) = (cell_at(center - radius_m), cell_at(center + radius_m));
        let (middle, radius) =
            ((center - self.min) * self.cells_per_m, radius_m * self.cells_per_m.x);
        let gap = |cell: u32, middle: f32| middle.clamp(cell as f32, cell as f32 + 1.0) - middle;
        for y in first.y..last.y + 1 {
            for z in first.z..last.z + 1 {
                let left = radius * radius - gap(y, middle.y).powi(2) - gap(z, middle.z).powi(2);
                let half = left.max(0.0).sqrt();
                let row = uvec3(0, y, z) & (self.counts - 1);
                let row_start = (row.y * self.counts.z + row.z) * self.counts.x;
                let end = if left > 0.0 { ((middle.x + half) as u32).min(last.x) + 1 } else { 0 };
                for x in ((middle.x - half) as u32).max(first.x)..end {
                    visit((row_start + (x & (self.counts.x - 1))) as usize);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(grid: &Grid, table: &[u32], point: Vec3) -> Vec<u32> {
        let cell = ((point - grid.min) * grid.cells_per_m).as_uvec3() & (grid.counts - 1);
        let start = table[((cell.y * grid.counts.z + cell.z) * grid.counts.x + cell.x) as usize];
        let list = table[start as usize..].split_inclusive(|entry| *entry >= LAST_IN_LIST).next();
        list.filter(|_| start > 0)
            .unwrap_or_default()
            .iter()
            .map(|entry| entry & !LAST_IN_LIST)
            .collect()
    }

    #[test]
    fn a_cell_lists_once_each_light_that_reaches_it_and_few_others() {
        // A sheet and a block, each with a stray light 100 km away.
        for extent in [vec3(900.0, 1.0, 900.0), Vec3::splat(150.0)] {
            let scattered = |n: u32| {
                let bits = limelight_derive::key_of(&n);
                Vec3::from([0, 16, 32].map(|shift| f32::from((bits >> shift) as u16))) / 65536.0
                    * extent
            };
            let mut lights: Vec<_> = (0..2000)
                .map(|n| (n, Reach { center: scattered(n), radius_m: 10.0 + (n % 7) as f32 }))
                .collect();
            lights[0].1.center.x = 1e5;
            let (grid, table) = Grid::build(&lights);
            let (mut needed, mut looked_at) = (0, 0);
            for point in (5000..5300).map(scattered) {
                let list = listed(&grid, &table, point);
                for (number, _) in
                    lights.iter().filter(|(_, reach)| reach.center.distance(point) < reach.radius_m)
                {
                    assert_eq!(list.iter().filter(|other| *other == number).count(), 1);
                    needed += 1;
                }
                looked_at += list.len();
            }
            assert!(looked_at < 4 * needed, "{looked_at} for {needed}");
        }
    }
}
