//! Finds the patch at a point of a triangle.
//!
//! Each side of a triangle has a grid of cells. A cell that a wall stands across is cut along that
//! wall, so that no patch is both sunlit and indoors, however thin the wall is.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};
use glam::{Vec3, Vec4};

use crate::rays::{Bundle, Hits, MISS, RAYS, Vectors, take_lane};

/// Marks an entry that names a cut rather than a patch.
pub(super) const CUT: u32 = 1 << 31;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Chart {
    /// Planes whose heights are a point's column and row.
    pub(super) axes: [Vec4; 2],
    pub(super) last: [f32; 2],
    pub(super) columns: u32,
    pub(super) first_cell: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Cut {
    pub(super) plane: Vec4,
    /// Below the plane, and above.
    pub(super) entries: [u32; 2],
    pub(super) padding: [u32; 2],
}

/// Patch 0 is black, and is the first cell's. The back of a single-sided face has it.
#[derive(Default)]
pub struct Charts {
    /// By [`Hits::sides`].
    pub sides: Vec<Chart>,
    pub cells: Vec<u32>,
    pub cuts: Vec<Cut>,
}

impl Charts {
    /// The patch that each ray meets, or `sky` where it meets none.
    #[inline(always)]
    pub(crate) fn patches<S: Simd>(
        &self,
        simd: S,
        bundle: &Bundle,
        way: Vec3,
        hits: &Hits,
        sky: u32,
        patches: &mut [u32; RAYS],
    ) {
        for (number, patches) in patches.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let rays = 8 * number..8 * number + 8;
            let (sides, sky) =
                (u32x8::from_slice(simd, &hits.sides[rays.clone()]), u32x8::splat(simd, sky));
            let is_met = sides.simd_ne(MISS);
            let (mut left, mut cells) = (is_met.to_bitmask(), u32x8::splat(simd, 0));
            if left == 0 {
                *patches = sky.to_array();
                continue;
            }
            let distances_m = f32x8::from_slice(simd, &hits.distances_m[rays.clone()]);
            let points =
                bundle.eight(simd, rays.start).plus(Vectors::splat(simd, way).scaled(distances_m));
            // Neighbours mostly meet the same triangle.
            while let Some(lane) = take_lane(&mut left) {
                let side = hits.sides[rays.start + lane];
                let (chart, is_same) = (&self.sides[side as usize], sides.simd_eq(side));
                let column = points.heights(chart.axes[0]).floor().max(0.0).min(chart.last[0]);
                let row = points.heights(chart.axes[1]).floor().max(0.0).min(chart.last[1]);
                let cell: i32x8<S> = row.mul_add_precise(chart.last[0] + 1.0, column).to_int();
                cells = is_same.select(cell.cast_unsigned() + chart.first_cell, cells);
                left &= !is_same.to_bitmask();
            }
            let mut entries = cells.to_array();
            for entry in &mut entries {
                *entry = self.cells[*entry as usize];
            }
            let entries = is_met.select(u32x8::load_array(simd, entries), sky);
            *patches = entries.to_array();
            let mut are_cut = entries.cast_signed().simd_lt(0).to_bitmask();
            while let Some(lane) = take_lane(&mut are_cut) {
                while patches[lane] & CUT != 0 {
                    let cut = &self.cuts[(patches[lane] & !CUT) as usize];
                    let above = points.heights(cut.plane).simd_ge(0.0).to_bitmask();
                    patches[lane] = cut.entries[(above >> lane & 1) as usize];
                }
            }
        }
    }

    pub(super) fn entries(&mut self) -> impl Iterator<Item = &mut u32> {
        self.cells.iter_mut().chain(self.cuts.iter_mut().flat_map(|cut| &mut cut.entries))
    }

    /// `numbers` gives each patch its new one.
    pub(super) fn renumber(&mut self, numbers: &[u32]) {
        let patches = self.entries().filter(|entry| **entry & CUT == 0);
        patches.for_each(|entry| *entry = numbers[*entry as usize]);
    }
}
