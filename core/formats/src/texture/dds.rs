//! DDS texels: the top mip level of the first face.

use glam::Vec2;
use half::f16;
use limelight_world::{Texels, Texture};

use super::dds_header::{Alpha, Encoding, Header};
use super::{checked_size, straightened};
use crate::{CUT_OFF, FormatError};

pub fn read(bytes: &[u8]) -> Result<Texture, FormatError> {
    let header = Header::read(bytes)?;
    let mut texels = match header.encoding {
        Encoding::Bc1 => Texels::Bytes(blocks(&header, 8, |block| color(block, bcdec_rs::bc1))?),
        Encoding::Bc2 => Texels::Bytes(blocks(&header, 16, |block| color(block, bcdec_rs::bc2))?),
        Encoding::Bc3 => Texels::Bytes(blocks(&header, 16, |block| color(block, bcdec_rs::bc3))?),
        Encoding::Bc7 => Texels::Bytes(blocks(&header, 16, |block| color(block, bcdec_rs::bc7))?),
        Encoding::Bc4 { signed } => Texels::Bytes(blocks(&header, 8, |block| grey(block, signed))?),
        Encoding::Bc5 { signed } => {
            Texels::Bytes(blocks(&header, 16, |block| normals(block, signed))?)
        }
        Encoding::Bc6h { signed } => {
            Texels::Floats(blocks(&header, 16, |block| radiance(block, signed))?)
        }
        Encoding::Masked { bytes, masks } => {
            Texels::Bytes(blocks(&header, bytes, |texel| [[unmasked(texel, masks)]])?)
        }
        Encoding::Floats { bytes_per_channel, channels } => {
            let decode = |texel: &[u8]| [[floats(texel, bytes_per_channel)]];
            Texels::Floats(blocks(&header, bytes_per_channel * channels, decode)?)
        }
    };
    match (&mut texels, header.alpha) {
        (_, Alpha::Straight) => {}
        (Texels::Bytes(all), Alpha::Unused) => all.iter_mut().for_each(|texel| texel[3] = 255),
        (Texels::Floats(all), Alpha::Unused) => all.iter_mut().for_each(|texel| texel[3] = 1.0),
        (Texels::Bytes(all), Alpha::Premultiplied) => all.iter_mut().for_each(|texel| {
            *texel = straightened(texel.map(|byte| f32::from(byte) / 255.0)).map(to_byte);
        }),
        (Texels::Floats(all), Alpha::Premultiplied) => {
            all.iter_mut().for_each(|texel| *texel = straightened(*texel));
        }
    }
    Ok(Texture { size: header.size.map(|side| side as u32), texels })
}

/// Decodes square blocks, which may hang over the right and bottom edges.
fn blocks<T: Copy + Default, const SIDE: usize>(
    header: &Header,
    bytes_per_block: usize,
    decode: impl Fn(&[u8]) -> [[T; SIDE]; SIDE],
) -> Result<Vec<T>, FormatError> {
    checked_size(header.size, size_of::<T>())?;
    let [width, height] = header.size;
    let bytes_per_band = width.div_ceil(SIDE) * bytes_per_block;
    if header.data.len() < bytes_per_band * height.div_ceil(SIDE) {
        return Err(FormatError::new(CUT_OFF));
    }
    let mut texels = vec![T::default(); width * height];
    for (band, data) in texels.chunks_mut(width * SIDE).zip(header.data.chunks(bytes_per_band)) {
        for (left, block) in (0..width).step_by(SIDE).zip(data.chunks(bytes_per_block)) {
            let inside = SIDE.min(width - left);
            for (row, decoded) in band.chunks_mut(width).zip(decode(block)) {
                row[left..][..inside].copy_from_slice(&decoded[..inside]);
            }
        }
    }
    Ok(texels)
}

fn color(block: &[u8], decode: fn(&[u8], &mut [u8], usize)) -> [[[u8; 4]; 4]; 4] {
    let mut rows = [[[0; 4]; 4]; 4];
    decode(block, rows.as_flattened_mut().as_flattened_mut(), 16);
    rows
}

fn grey(block: &[u8], signed: bool) -> [[[u8; 4]; 4]; 4] {
    let mut rows = [[0.0; 4]; 4];
    bcdec_rs::bc4_float(block, rows.as_flattened_mut(), 4, signed);
    let texel = |value: f32| {
        let grey = if signed { value * 0.5 + 0.5 } else { value };
        [grey, grey, grey, 1.0].map(to_byte)
    };
    rows.map(|row| row.map(texel))
}

/// BC5 holds only X and Y, and Z is what makes the length 1.
fn normals(block: &[u8], signed: bool) -> [[[u8; 4]; 4]; 4] {
    let mut rows = [[[0.0; 2]; 4]; 4];
    bcdec_rs::bc5_float(block, rows.as_flattened_mut().as_flattened_mut(), 8, signed);
    let texel = |stored: [f32; 2]| {
        let flat = if signed { Vec2::from(stored) } else { Vec2::from(stored) * 2.0 - 1.0 };
        let up = (1.0 - flat.length_squared()).max(0.0).sqrt();
        [flat.x, flat.y, up, 1.0].map(|part| to_byte(part * 0.5 + 0.5))
    };
    rows.map(|row| row.map(texel))
}

fn radiance(block: &[u8], signed: bool) -> [[[f32; 4]; 4]; 4] {
    let mut rows = [[[0.0; 3]; 4]; 4];
    bcdec_rs::bc6h_float(block, rows.as_flattened_mut().as_flattened_mut(), 12, signed);
    rows.map(|row| row.map(|[red, green, blue]| [red, green, blue, 1.0]))
}

fn unmasked(texel: &[u8], masks: [u32; 4]) -> [u8; 4] {
    let bits = texel.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
    std::array::from_fn(|channel| match masks[channel] {
        0 if channel == 3 => 255,
        0 => 0,
        mask => to_byte((bits & mask) as f32 / mask as f32),
    })
}

fn floats(texel: &[u8], bytes_per_channel: usize) -> [f32; 4] {
    let mut channels = texel.chunks(bytes_per_channel).map(|bytes| match *bytes {
        [low, high] => f16::from_le_bytes([low, high]).to_f32(),
        _ => f32::from_bits(u32::from_le(bytemuck::pod_read_unaligned(bytes))),
    });
    let red = channels.next().unwrap_or_default();
    [
        red,
        channels.next().unwrap_or(red),
        channels.next().unwrap_or(red),
        channels.next().unwrap_or(1.0),
    ]
}

fn to_byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}
