//! A cube map on the CPU, for files.

use glam::UVec2;

use super::atlas::{FACES, sheet_size};
use super::prefilter::Texels;
use super::{CubeMap, GLOSS_LEVELS, Seen};
use crate::readback::Readback;
use crate::resources::{HDR, size_of_view};
use crate::{GpuError, Quality, Renderer};

/// By gloss level: six square faces in the order and orientation of KTX, row by row, in cd/m².
pub type CubeLevels = [Vec<[f32; 3]>; GLOSS_LEVELS];

impl CubeMap {
    /// The sides that [`Renderer::read_cube_map`] takes. The least leaves the last level one texel.
    pub const SIDES: std::ops::RangeInclusive<u32> = 16..=2048;
}

impl Renderer {
    /// Captures a map at exactly its side.
    pub fn read_cube_map(&mut self, map: &CubeMap, seen: Seen) -> Result<CubeLevels, GpuError> {
        if !CubeMap::SIDES.contains(&map.side) {
            return Err(GpuError::CubeSide);
        }
        let gpu = self.gpu.clone();
        let readbacks = gpu.finished(|| {
            self.surfaces.keep_only(&map.surroundings.batches);
            self.cube_maps.schedule.hurry();
            let no_maps = self.cube_maps.group(&map.surroundings, &[]);
            let (faces, prefilter) = super::studio(&mut self.cube_maps.studio, &gpu);
            faces.begin(&mut self.surfaces, map, seen, Quality::High, no_maps);
            (0..FACES).for_each(|face| faces.draw(&mut self.surfaces, face));
            let sheets =
                std::array::from_fn(|level| gpu.attachment(sheet_size(map.side >> level), HDR, 1));
            prefilter.run(faces.cube(), &sheets, Texels::WithinEdges);
            sheets.map(|sheet| {
                Readback::start(&gpu, sheet.texture(), UVec2::ZERO, size_of_view(&sheet))
            })
        })?;
        let mut levels = CubeLevels::default();
        for (level, readback) in readbacks.into_iter().enumerate() {
            let side = (map.side >> level) as usize;
            let mut sheet = vec![[0_u16; 4]; FACES * side * side];
            readback.copy_to(sheet.chunks_mut(3 * side).map(bytemuck::cast_slice_mut))?;
            let luminance =
                |bits| half::f16::from_bits(bits).to_f32() / map.surroundings.sky.exposure;
            for (face, row) in (0..FACES).flat_map(|face| (0..side).map(move |row| (face, row))) {
                let texels = &sheet[((face / 3 * side + row) * 3 + face % 3) * side..][..side];
                levels[level].extend(
                    texels.iter().map(|&[red, green, blue, _]| [red, green, blue].map(luminance)),
                );
            }
        }
        Ok(levels)
    }
}
