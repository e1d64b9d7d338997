//! PNG, and DDS for a picture that brings its own smaller levels.

use png::{BitDepth, ColorType};

pub enum Pixels<'a> {
    Grey8(&'a [u8]),
    Grey16(&'a [u16]),
    Rgb8(&'a [u8]),
    Rgba8(&'a [u8]),
    /// Written without their alpha.
    Opaque(&'a [[u8; 4]]),
    /// Their red is written as grey.
    Red(&'a [[u8; 4]]),
}

/// The size and pixels of an 8-bit RGB image. It trusts the size, so it is for built-in pictures only.
pub fn decode_rgb_png(bytes: &[u8]) -> Option<([usize; 2], Vec<u8>)> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut pixels).ok()?;
    let is_rgb = (frame.color_type, frame.bit_depth) == (ColorType::Rgb, BitDepth::Eight);
    is_rgb.then_some(([frame.width as usize, frame.height as usize], pixels))
}

/// Rows run from the top.
pub fn encode_png([width, height]: [u32; 2], pixels: Pixels) -> std::io::Result<Vec<u8>> {
    let packed: Vec<u8>;
    let (color, depth, data) = match pixels {
        Pixels::Grey8(data) => (ColorType::Grayscale, BitDepth::Eight, data),
        Pixels::Rgb8(data) => (ColorType::Rgb, BitDepth::Eight, data),
        Pixels::Rgba8(data) => (ColorType::Rgba, BitDepth::Eight, data),
        Pixels::Opaque(texels) => {
            packed = texels.iter().flat_map(|own| &own[..3]).copied().collect();
            (ColorType::Rgb, BitDepth::Eight, &packed[..])
        }
        Pixels::Red(texels) => {
            packed = texels.iter().map(|own| own[0]).collect();
            (ColorType::Grayscale, BitDepth::Eight, &packed[..])
        }
        Pixels::Grey16(data) => {
            packed = data.iter().flat_map(|sample| sample.to_be_bytes()).collect();
            (ColorType::Grayscale, BitDepth::Sixteen, &packed[..])
        }
    };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if depth == BitDepth::Sixteen {
        // The low bytes are nearly noise, so trying harder gains little.
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::Filter::Up);
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(data)?;
    writer.finish()?;
    Ok(bytes)
}

/// Uncompressed RGBA. The levels follow each other, the largest first.
pub fn encode_dds([width, height]: [u32; 2], levels: &[Vec<[u8; 4]>]) -> Vec<u8> {
    let mut words = [0_u32; 32];
    // Its flags name the capabilities, size, pitch, pixel format and level count.
    words[..6].copy_from_slice(&[
        u32::from_le_bytes(*b"DDS "),
        124,
        0x2_100F,
        height,
        width,
        4 * width,
    ]);
    words[7] = levels.len() as u32;
    // The pixel format, and then that it is a texture with levels.
    words[19..28].copy_from_slice(&[
        32,
        0x41,
        0,
        32,
        0xFF,
        0xFF00,
        0xFF_0000,
        0xFF00_0000,
        0x40_1008,
    ]);
    let header = words.map(u32::to_le_bytes);
    header.iter().chain(levels.iter().flatten()).flatten().copied().collect()
}
