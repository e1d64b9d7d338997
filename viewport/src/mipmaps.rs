//! Textures on the GPU, with their smaller levels.

use glam::UVec2;
use limelight_world::mips::Reading;
use limelight_world::{Texels, Texture};
use wgpu::TextureFormat;

use crate::Gpu;
use crate::resources::{HDR, data_texture, halves};

/// Levels beyond the adapter's limit are left out. A texture whose size is wrong gives nothing.
pub fn upload(gpu: &Gpu, texture: &Texture, reading: Reading) -> Option<wgpu::TextureView> {
    let size = UVec2::from(texture.size);
    let (count, format) = match &texture.texels {
        Texels::Bytes(texels) if reading.srgb => (texels.len(), TextureFormat::Rgba8UnormSrgb),
        Texels::Bytes(texels) => (texels.len(), TextureFormat::Rgba8Unorm),
        Texels::Floats(texels) => (texels.len(), HDR),
    };
    let levels = size.max_element().checked_ilog2()? + 1;
    let count_at =
        |level: u32| (size >> level).max(UVec2::ONE).as_u64vec2().element_product() as usize;
    let has_levels = format != HDR && count == (0..levels).map(count_at).sum::<usize>();
    if size.min_element() == 0 || count != count_at(0) && !has_levels {
        return None;
    }
    let limit = gpu.device.limits().max_texture_dimension_2d;
    let skipped = (0..levels).find(|level| size.max_element() >> level <= limit)?;
    let descriptor = data_texture((size >> skipped).max(UVec2::ONE), format);
    let view =
        gpu.texture(&wgpu::TextureDescriptor { mip_level_count: levels - skipped, ..descriptor });
    match &texture.texels {
        Texels::Bytes(texels) if has_levels => {
            for level in skipped..levels {
                let first: usize = (0..level).map(count_at).sum();
                gpu.write_rows(&view, level - skipped, 0, &texels[first..][..count_at(level)]);
            }
            return Some(view);
        }
        _ if skipped > 0 => {}
        Texels::Bytes(texels) => gpu.write_rows(&view, 0, 0, texels),
        Texels::Floats(texels) => {
            let texels: Vec<_> = texels.iter().map(|&texel| halves(texel.into())).collect();
            gpu.write_rows(&view, 0, 0, &texels);
        }
    }

    for (number, level) in (1_u32..).zip(texture.smaller_levels(reading)) {
        let Some(mip) = number.checked_sub(skipped) else { continue };
        if format == HDR {
            gpu.write_rows(
                &view,
                mip,
                0,
                &level.texels.into_iter().map(halves).collect::<Vec<_>>(),
            );
        } else {
            gpu.write_rows(&view, mip, 0, &level.bytes(reading.srgb));
        }
    }
    Some(view)
}
