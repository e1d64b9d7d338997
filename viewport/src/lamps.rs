//! The lights that have a place, on the GPU. A change costs about as much as it changes.
//!
//! There are two grids. A light that leaves the reach that it had in the first moves to the second,
//! which is small and so can be built again on every frame. Unusually wide lights are there too.

use std::collections::BTreeSet;

use bytemuck::Zeroable;
use glam::{Vec3, Vec4, uvec2};
use limelight_derive::Keyed;
use limelight_world::{Beam, Distribution, Light};
use wgpu::{TextureFormat, TextureView};

use crate::lamp_grid::{Grid, Reach, quantile};
use crate::resources::data_texture;
use crate::{Gpu, distributions};

/// These three are in `lights.wgsl` too.
const LAMPS_PER_ROW: usize = 512;
const ENTRIES_PER_ROW: usize = 2048;
const IN_SECOND_GRID: u32 = 256;

/// The rest are not drawn.
pub const MOST_LIGHTS: usize = 1 << 19;
/// A light this many times wider than most would fill too many of the first grid's cells.
const UNUSUAL_WIDTH: f32 = 4.0;
/// Of the records' texture, in which the distributions follow the lights.
const ROW_TEXELS: usize = 3 * LAMPS_PER_ROW;
const DISTRIBUTION_ROWS: usize = distributions::TEXELS.div_ceil(ROW_TEXELS);
/// The rest give no light. This keeps the texture within what every adapter allows.
const MOST_DISTRIBUTIONS: usize = 90;

pub struct Lamps {
    pub records: TextureView,
    pub lists: TextureView,
    pub grids: [Grid; 2],
    lights: Vec<Light>,
    /// Each with its rows of texels.
    distributions: Vec<(Keyed<Distribution>, Vec<Vec4>)>,
    /// What the first grid was built with, by light.
    sorted: Vec<Option<Reach>>,
    in_second: BTreeSet<usize>,
    /// How large the second grid may grow before both are built again.
    most_in_second: usize,
    /// The light that has each shadow.
    shadowed: Vec<usize>,
}

/// Nothing, for a light that has no place or gives no light.
pub fn reach(light: &Light) -> Option<Reach> {
    // Past 1,000 km a float cannot tell one cell from the next.
    let is_placed = light.beam != Beam::Directional && light.position.length() < 1e6;
    let shines = light.range_m > 1e-3 && light.candela.is_finite() && light.candela != Vec3::ZERO;
    (is_placed && shines)
        .then(|| Reach { center: light.position, radius_m: light.range_m.min(1e6) })
}

impl Lamps {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            records: records_texture(gpu, 1),
            lists: lists_texture(gpu, 1),
            grids: [Grid::zeroed(); 2],
            lights: Vec::new(),
            distributions: Vec::new(),
            sorted: Vec::new(),
            in_second: BTreeSet::new(),
            most_in_second: 0,
            shadowed: Vec::new(),
        }
    }

    pub fn update(
        &mut self,
        gpu: &Gpu,
        lights: &[Light],
        distributions: &[Keyed<Distribution>],
        shadowed: &[usize],
    ) {
        let lights = &lights[..lights.len().min(MOST_LIGHTS)];
        let shadowed_before = std::mem::replace(&mut self.shadowed, shadowed.to_vec());
        let distributions = &distributions[..distributions.len().min(MOST_DISTRIBUTIONS)];
        let is_same = self.distributions.iter().map(|(own, _)| own).eq(distributions);
        if !is_same {
            let rows = |own: &Keyed<Distribution>| {
                let mut texels = distributions::octahedral(own);
                texels.resize(DISTRIBUTION_ROWS * ROW_TEXELS, Vec4::ZERO);
                (own.clone(), texels)
            };
            self.distributions = distributions.iter().map(rows).collect();
        }
        if lights.len() != self.lights.len() || !is_same {
            return self.rebuild(gpu, lights);
        }
        let mut stale_rows = BTreeSet::new();
        if shadowed_before != shadowed {
            stale_rows.extend(
                shadowed_before.iter().chain(shadowed).map(|number| number / LAMPS_PER_ROW),
            );
        }
        let mut second_changed = false;
        for (number, (kept, light)) in self.lights.iter_mut().zip(lights).enumerate() {
            if kept != light {
                *kept = *light;
                stale_rows.insert(number / LAMPS_PER_ROW);
                let fits = |now| self.sorted[number].is_some_and(|before| before.holds(now));
                if !reach(light).is_none_or(fits) || self.in_second.contains(&number) {
                    self.in_second.insert(number);
                    second_changed = true;
                }
            }
        }
        if second_changed && (self.in_second.len() > self.most_in_second || !self.write_second(gpu))
        {
            return self.rebuild(gpu, lights);
        }
        stale_rows.into_iter().for_each(|row| self.write_records(gpu, row));
    }

    fn rebuild(&mut self, gpu: &Gpu, lights: &[Light]) {
        self.lights = lights.to_vec();
        self.sorted = lights.iter().map(reach).collect();
        let usual_m = quantile(self.sorted.iter().flatten().map(|reach| reach.radius_m), 0.5);
        self.in_second.clear();
        let mut first = Vec::new();
        for (number, sorted) in self.sorted.iter_mut().enumerate() {
            if sorted.take_if(|reach| reach.radius_m > UNUSUAL_WIDTH * usual_m).is_some() {
                self.in_second.insert(number);
            }
            first.extend(sorted.map(|reach| (number as u32, reach)));
        }
        self.most_in_second = self.in_second.len() + 64 + lights.len() / 8;

        let (first, first_table) = whole_rows(Grid::build(&first));
        let (second, second_table) = self.second_grid();
        self.grids = [first, second];
        self.grids[1].first_entry = first_table.len() as u32;
        // Room for the second grid to grow.
        let spare = second_table.len() + first_table.len() / 2 + 32 * ENTRIES_PER_ROW;
        let rows = (first_table.len() + second_table.len() + spare) / ENTRIES_PER_ROW;
        self.lists = lists_texture(gpu, rows);
        gpu.write_rows(&self.lists, 0, 0, &[first_table, second_table].concat());
        self.records = records_texture(gpu, self.distribution_row(self.distributions.len()));
        (0..self.distribution_row(0)).for_each(|row| self.write_records(gpu, row));
        for (index, (_, texels)) in self.distributions.iter().enumerate() {
            gpu.write_rows(&self.records, 0, self.distribution_row(index) as u32, texels);
        }
    }

    fn distribution_row(&self, index: usize) -> usize {
        self.lights.len().div_ceil(LAMPS_PER_ROW).max(1) + index * DISTRIBUTION_ROWS
    }

    fn second_grid(&self) -> (Grid, Vec<u32>) {
        let placed = |&number: &usize| Some((number as u32, reach(&self.lights[number])?));
        whole_rows(Grid::build(&self.in_second.iter().filter_map(placed).collect::<Vec<_>>()))
    }

    /// Returns whether there was room.
    fn write_second(&mut self, gpu: &Gpu) -> bool {
        let (mut grid, table) = self.second_grid();
        grid.first_entry = self.grids[1].first_entry;
        let first_row = grid.first_entry / ENTRIES_PER_ROW as u32;
        let fits =
            first_row + (table.len() / ENTRIES_PER_ROW) as u32 <= self.lists.texture().height();
        if fits {
            self.grids[1] = grid;
            gpu.write_rows(&self.lists, 0, first_row, &table);
        }
        fits
    }

    fn write_records(&self, gpu: &Gpu, row: usize) {
        let record = |number: usize| {
            let shadow = self.shadowed.iter().position(|&shadowed| shadowed == number);
            let tag = shadow.map_or(0, |slot| 1 << slot)
                + if self.in_second.contains(&number) { IN_SECOND_GRID } else { 0 };
            let light = self.lights.get(number).filter(|light| reach(light).is_some());
            light.map_or([Vec4::ZERO; 3], |light| self.record(light, tag))
        };
        let records: Vec<_> =
            (row * LAMPS_PER_ROW..(row + 1) * LAMPS_PER_ROW).map(record).collect();
        gpu.write_rows(&self.records, 0, row as u32, &records);
    }

    /// What `lamp_at` in `lights.wgsl` reads. The tag is negative, less one, for a luminaire.
    fn record(&self, light: &Light, tag: u32) -> [Vec4; 3] {
        let (tag, beam) = match light.beam {
            Beam::Luminaire { distribution, .. }
                if distribution as usize >= self.distributions.len() =>
            {
                return [Vec4::ZERO; 3];
            }
            Beam::Luminaire { distribution, facing, .. } => (
                -1.0 - tag as f32,
                Vec4::new(
                    facing.x,
                    facing.y,
                    self.distribution_row(distribution as usize) as f32,
                    0.0,
                ),
            ),
            beam => {
                let [dark, full] = beam.cone();
                (
                    tag as f32,
                    light.direction.normalize_or(Vec3::NEG_Y).extend(-dark)
                        / (full - dark).max(1e-4),
                )
            }
        };
        [light.position.extend(light.range_m.powi(-2)), light.candela.extend(tag), beam]
    }
}

fn whole_rows((grid, mut table): (Grid, Vec<u32>)) -> (Grid, Vec<u32>) {
    table.resize(table.len().next_multiple_of(ENTRIES_PER_ROW), 0);
    (grid, table)
}

fn records_texture(gpu: &Gpu, rows: usize) -> TextureView {
    gpu.texture(&data_texture(uvec2(ROW_TEXELS as u32, rows as u32), TextureFormat::Rgba32Float))
}

fn lists_texture(gpu: &Gpu, rows: usize) -> TextureView {
    gpu.texture(&data_texture(uvec2(ENTRIES_PER_ROW as u32, rows as u32), TextureFormat::R32Uint))
}
