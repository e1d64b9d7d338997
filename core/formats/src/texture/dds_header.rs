//! The DDS header, and the two ways in which it names a format.

use super::Kind;
use crate::{CUT_OFF, FormatError};

const HAS_ALPHA: u32 = 0x1;
const IS_ALPHA: u32 = 0x2;
const HAS_FOUR_CC: u32 = 0x4;
const IS_RGB: u32 = 0x40;
const IS_LUMINANCE: u32 = 0x2_0000;

pub struct Header<'a> {
    pub size: [usize; 2],
    pub encoding: Encoding,
    pub alpha: Alpha,
    /// It starts with the top mip level of the first face.
    pub data: &'a [u8],
}

#[derive(Clone, Copy)]
pub enum Encoding {
    Bc1,
    Bc2,
    Bc3,
    Bc4 {
        signed: bool,
    },
    Bc5 {
        signed: bool,
    },
    Bc6h {
        signed: bool,
    },
    Bc7,
    /// Each mask picks the bits of red, green, blue or alpha from a little-endian number.
    Masked {
        bytes: usize,
        masks: [u32; 4],
    },
    Floats {
        bytes_per_channel: usize,
        channels: usize,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alpha {
    Straight,
    Premultiplied,
    Unused,
}

impl<'a> Header<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, FormatError> {
        let (words, data) = split_words::<32>(bytes)?;
        let size = [words[4] as usize, words[3] as usize];
        let [flags, four_cc, bits] = [words[20], words[21], words[22]];
        let (encoding, alpha, data) = if flags & HAS_FOUR_CC == 0 {
            let masks = [words[23], words[24], words[25], words[26]];
            (by_masks(flags, bits, masks)?, Alpha::Straight, data)
        } else if four_cc.to_le_bytes() == *b"DX10" {
            let ([format, .., more_flags], data) = split_words::<5>(data)?;
            let alpha = match more_flags & 7 {
                2 => Alpha::Premultiplied,
                3 => Alpha::Unused,
                _ => Alpha::Straight,
            };
            (by_dxgi_format(format)?, alpha, data)
        } else if matches!(&four_cc.to_le_bytes(), b"DXT2" | b"DXT4") {
            (by_four_cc(four_cc)?, Alpha::Premultiplied, data)
        } else {
            (by_four_cc(four_cc)?, Alpha::Straight, data)
        };
        Ok(Self { size, encoding, alpha, data })
    }
}

fn split_words<const N: usize>(bytes: &[u8]) -> Result<([u32; N], &[u8]), FormatError> {
    let words = bytes.as_chunks().0.first_chunk().ok_or_else(|| FormatError::new(CUT_OFF))?;
    Ok((words.map(u32::from_le_bytes), &bytes[4 * N..]))
}

fn by_masks(flags: u32, bits: u32, masks: [u32; 4]) -> Result<Encoding, FormatError> {
    if flags & (IS_RGB | IS_LUMINANCE | IS_ALPHA) == 0 || !matches!(bits, 8 | 16 | 24 | 32) {
        return Err(unsupported(format!("{bits} bits a texel, with flags {flags:#x}")));
    }
    let [red, green, blue, alpha] = masks;
    let kept_alpha = if flags & HAS_ALPHA == 0 { 0 } else { alpha };
    // Pillow's grey files have masks that lie outside the texel.
    let within = |mask: u32, usual| if u64::from(mask) >> bits == 0 { mask } else { usual };
    let masks = if flags & (IS_RGB | IS_LUMINANCE) == 0 {
        [alpha, alpha, alpha, 0]
    } else if flags & IS_LUMINANCE != 0 || green | blue == 0 {
        let grey = within(red, 0xFF);
        [grey, grey, grey, within(kept_alpha, 0xFF00)]
    } else {
        [red, green, blue, kept_alpha]
    };
    Ok(Encoding::Masked { bytes: bits as usize / 8, masks })
}

fn by_four_cc(four_cc: u32) -> Result<Encoding, FormatError> {
    Ok(match &four_cc.to_le_bytes() {
        b"DXT1" => Encoding::Bc1,
        b"DXT2" | b"DXT3" => Encoding::Bc2,
        b"DXT4" | b"DXT5" => Encoding::Bc3,
        b"ATI1" | b"BC4U" => Encoding::Bc4 { signed: false },
        b"BC4S" => Encoding::Bc4 { signed: true },
        b"ATI2" | b"BC5U" => Encoding::Bc5 { signed: false },
        b"BC5S" => Encoding::Bc5 { signed: true },
        // Direct3D 9's numbers for its float formats.
        [111, 0, 0, 0] => Encoding::Floats { bytes_per_channel: 2, channels: 1 },
        [113, 0, 0, 0] => Encoding::Floats { bytes_per_channel: 2, channels: 4 },
        [114, 0, 0, 0] => Encoding::Floats { bytes_per_channel: 4, channels: 1 },
        [116, 0, 0, 0] => Encoding::Floats { bytes_per_channel: 4, channels: 4 },
        [number, 0, 0, 0] => return Err(unsupported(format!("Direct3D format {number}"))),
        name => return Err(unsupported(format!("format {}", name.escape_ascii()))),
    })
}

/// A range is a format's typeless, linear and sRGB forms, which hold the same bits.
fn by_dxgi_format(format: u32) -> Result<Encoding, FormatError> {
    let masked = |bytes, masks| Encoding::Masked { bytes, masks };
    Ok(match format {
        2 => Encoding::Floats { bytes_per_channel: 4, channels: 4 },
        6 => Encoding::Floats { bytes_per_channel: 4, channels: 3 },
        10 => Encoding::Floats { bytes_per_channel: 2, channels: 4 },
        41 => Encoding::Floats { bytes_per_channel: 4, channels: 1 },
        54 => Encoding::Floats { bytes_per_channel: 2, channels: 1 },
        24 => masked(4, [0x3FF, 0x3FF << 10, 0x3FF << 20, 3 << 30]),
        27..=29 => masked(4, [0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000]),
        49 => masked(2, [0xFF, 0xFF00, 0, 0]),
        56 => masked(2, [0xFFFF, 0xFFFF, 0xFFFF, 0]),
        61 | 65 => masked(1, [0xFF, 0xFF, 0xFF, 0]),
        85 => masked(2, [0xF800, 0x7E0, 0x1F, 0]),
        86 => masked(2, [0x7C00, 0x3E0, 0x1F, 0x8000]),
        87 | 90 | 91 => masked(4, [0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000]),
        88 | 92 | 93 => masked(4, [0xFF_0000, 0xFF00, 0xFF, 0]),
        70..=72 => Encoding::Bc1,
        73..=75 => Encoding::Bc2,
        76..=78 => Encoding::Bc3,
        79..=81 => Encoding::Bc4 { signed: format == 81 },
        82..=84 => Encoding::Bc5 { signed: format == 84 },
        94..=96 => Encoding::Bc6h { signed: format == 96 },
        97..=99 => Encoding::Bc7,
        _ => return Err(unsupported(format!("DXGI format {format}"))),
    })
}

fn unsupported(what: String) -> FormatError {
    Kind::Dds.unsupported(format!("{what}; save it as BC1 to BC7, or as RGBA"))
}
