//! One texture of volumes' samples. Each volume is a block 256 texels wide: one row for a coarse
//! one, and 64 for a fine one. The fine ones lie above the coarse.

use std::collections::{HashMap, HashSet};

use glam::{UVec3, uvec2};
use limelight_derive::{Key, Keyed};
use wgpu::{TextureFormat, TextureView};

use super::{BakedSample, BakedVolume};
use crate::Gpu;
use crate::resources::{data_texture, extent};

const BLOCK_WIDTH: u32 = 256;
const BLOCKS_ACROSS: u32 = 16;
/// Of a coarse block and of a fine one: its rows, and the most that are held.
const ROWS: [u32; 2] = [1, 64];
const MOST: [usize; 2] = [32_768, 512];

pub struct Atlas {
    pub texture: TextureView,
    /// For coarse blocks, and for fine ones: the addresses in use, and those that are free.
    held: [HashMap<Key, u32>; 2],
    free: [Vec<u32>; 2],
}

impl Atlas {
    pub fn new(gpu: &Gpu) -> Self {
        let texture = gpu.texture(&data_texture(uvec2(4, 1), TextureFormat::Rgba32Uint));
        Self { texture, held: Default::default(), free: Default::default() }
    }

    fn with_room(gpu: &Gpu, counts: [usize; 2]) -> Self {
        let mut rows = 0;
        let free = [0, 1].map(|kind| {
            let (first_row, lines) = (rows, (counts[kind] as u32).div_ceil(BLOCKS_ACROSS));
            rows += lines * ROWS[kind];
            let address = |block: u32| {
                (first_row + block / BLOCKS_ACROSS * ROWS[kind]) * BLOCKS_ACROSS
                    + block % BLOCKS_ACROSS
                    + 1
            };
            (0..lines * BLOCKS_ACROSS).map(address).collect()
        });
        let size = uvec2(BLOCK_WIDTH * BLOCKS_ACROSS, rows);
        Self {
            texture: gpu.texture(&data_texture(size, TextureFormat::Rgba32Uint)),
            held: Default::default(),
            free,
        }
    }

    /// Keeps these volumes, and no others.
    pub fn hold<'a>(&mut self, gpu: &Gpu, volumes: impl Iterator<Item = &'a BakedVolume>) {
        let mut wanted: [Vec<&Keyed<Vec<BakedSample>>>; 2] = Default::default();
        for volume in volumes {
            wanted[0].push(&volume.coarse);
            wanted[1].extend(&volume.fine);
        }
        (0..2).for_each(|kind| wanted[kind].truncate(MOST[kind]));
        if (0..2).any(|kind| wanted[kind].len() > self.held[kind].len() + self.free[kind].len()) {
            *self = Self::with_room(gpu, [0, 1].map(|kind| wanted[kind].len().next_power_of_two()));
        }
        for (kind, wanted) in wanted.into_iter().enumerate() {
            let (held, free) = (&mut self.held[kind], &mut self.free[kind]);
            let keys: HashSet<Key> = wanted.iter().map(|own| own.key()).collect();
            free.extend(held.extract_if(|key, _| !keys.contains(key)).map(|(_, address)| address));
            for samples in wanted {
                if let Some(address) = free.pop_if(|_| !held.contains_key(&samples.key())) {
                    held.insert(samples.key(), address);
                    write(gpu, &self.texture, address, ROWS[kind], samples);
                }
            }
        }
    }

    /// Of its coarse samples and its fine ones, or zero.
    pub fn addresses(&self, volume: &BakedVolume) -> [u32; 2] {
        let address = |kind: usize, samples: Option<&Keyed<Vec<BakedSample>>>| {
            self.held[kind].get(&samples?.key()).copied()
        };
        [address(0, Some(&volume.coarse)), address(1, volume.fine.as_ref())]
            .map(Option::unwrap_or_default)
    }
}

fn write(gpu: &Gpu, view: &TextureView, address: u32, rows: u32, samples: &[BakedSample]) {
    let origin = wgpu::Origin3d {
        x: (address - 1) % BLOCKS_ACROSS * BLOCK_WIDTH,
        y: (address - 1) / BLOCKS_ACROSS,
        z: 0,
    };
    gpu.queue.write_texture(
        wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() },
        bytemuck::cast_slice(samples),
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(16 * BLOCK_WIDTH), ..Default::default() },
        extent(UVec3::new(BLOCK_WIDTH, rows, 1)),
    );
}
