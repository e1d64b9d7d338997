//! Finds the patch at a point of a triangle.
//!
//! Each side of a triangle has a grid of cells. A cell that a wall stands across is cut along that
//! wall, so that no patch is both sunlit and indoors, however thin the wall is.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::rays::{Bundle, Hits, MISS, RAYS};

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
    #[inline(always)]
    fn patch_at(&self, side: u32, point: Vec3) -> u32 {
        let chart = &self.sides[side as usize];
        let along = |plane: Vec4| {
            plane.x.mul_add(point.x, plane.y.mul_add(point.y, plane.z.mul_add(point.z, plane.w)))
        };
        let [column, row] = [0, 1].map(|axis| whole(along(chart.axes[axis]), chart.last[axis]));
        let mut entry = self.cells[(chart.first_cell + row * chart.columns + column) as usize];
        while entry & CUT != 0 {
            let cut = &self.cuts[(entry & !CUT) as usize];
            entry = cut.entries[usize::from(along(cut.plane) >= 0.0)];
        }
        entry
    }

    /// The patch that each ray meets, or `sky` where it meets none.
    #[inline(always)]
    pub(crate) fn patches(&self, bundle: &Bundle, way: Vec3, hits: &Hits, sky: u32) -> [u32; RAYS] {
        let mut patches = [sky; RAYS];
        if hits.sides.iter().fold(MISS, |all, side| all & side) != MISS {
            for (ray, patch) in patches.iter_mut().enumerate() {
                if hits.sides[ray] != MISS {
                    *patch = self
                        .patch_at(hits.sides[ray], bundle.point(ray) + way * hits.distances_m[ray]);
                }
            }
        }
        patches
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

/// The whole part of a value, from 0 to `last`. A cast would check its range again, slowly.
#[inline(always)]
fn whole(value: f32, last: f32) -> u32 {
    const SHIFT: f32 = (1 << 23) as f32;
    let (value, low) = (value.floor(), 0.0);
    let value = if value > low { value } else { low };
    ((if value < last { value } else { last }) + SHIFT).to_bits() - SHIFT.to_bits()
}
