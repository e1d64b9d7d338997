//! HDR cube maps and volumes as KTX 2.0 files.

use half::f16;

const IDENTIFIER: &[u8] = b"\xABKTX 20\xBB\r\n\x1A\n";
const VK_FORMAT_R16G16B16A16_SFLOAT: u32 = 97;
const VK_FORMAT_E5B9G9R9_UFLOAT_PACK32: u32 = 123;
const HEADER_BYTES: usize = 80;
const LEVEL_INDEX_BYTES: usize = 24;
const WRITER: &str = "KTXwriter\0Limelight\0";

/// Half-float RGBA, not compressed. `levels` are mips from the largest down, each with the faces
/// +X, -X, +Y, -Y, +Z and -Z, row by row from the top. Light beyond a half float's range is clipped.
pub fn write_cube(side: u32, levels: &[Vec<[f32; 3]>]) -> Vec<u8> {
    const SIGNED_FLOAT: u32 = 0xC0;
    let range = [(-1.0_f32).to_bits(), 1.0_f32.to_bits()];
    let channels = [(0, 0), (16, 1), (32, 2), (48, 15)];
    let samples = channels.map(|(bit, channel)| sample(bit, 16, SIGNED_FLOAT | channel, range));
    let shape = [VK_FORMAT_R16G16B16A16_SFLOAT, 2, side, side, 0, 0, 6];
    let counts: Vec<_> = levels.iter().map(Vec::len).collect();
    let mut file = head(shape, 8, &samples, &["KTXorientation\0rd\0", WRITER], &counts);
    for &[red, green, blue] in levels.iter().rev().flatten() {
        let halves = [red, green, blue, 1.0].map(|part| f16::from_f32(part).min(f16::MAX));
        file.extend_from_slice(halves.map(f16::to_le_bytes).as_flattened());
    }
    file
}

/// A 3D texture of [`rgb9e5`] texels, row by row and then slice by slice.
pub fn write_volume([width, height, depth]: [u32; 3], texels: &[u32]) -> Vec<u8> {
    const EXPONENT: u32 = 0x20;
    let samples = [0, 1, 2].map(|channel| {
        [sample(9 * channel, 9, channel, [0, 8448]), sample(27, 5, EXPONENT | channel, [15, 31])]
    });
    let shape = [VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 4, width, height, depth, 0, 1];
    let mut file = head(shape, 4, samples.as_flattened(), &[WRITER], &[texels.len()]);
    file.extend(texels.iter().flat_map(|texel| texel.to_le_bytes()));
    file
}

/// Three mantissas of nine bits that share an exponent, as Vulkan defines them. It ends at 65,408.
pub fn rgb9e5(color: [f32; 3]) -> u32 {
    let color = color.map(|part| if part > 0.0 { part.min(65_408.0) } else { 0.0 });
    let largest = color.into_iter().fold(0.0, f32::max);
    // Half a step is added first, since rounding can carry into the exponent.
    let exponent = ((largest.to_bits() + (1 << 14)) >> 23).saturating_sub(111);
    let scale = f32::from_bits((151 - exponent) << 23);
    let [red, green, blue] = color.map(|part| ((part * scale + 0.5) as u32).min(511));
    red | green << 9 | blue << 18 | exponent << 27
}

fn sample(first_bit: u32, bits: u32, channel: u32, [lower, upper]: [u32; 2]) -> [u32; 4] {
    [first_bit | (bits - 1) << 16 | channel << 24, 0, lower, upper]
}

/// All that comes before the texels. `shape` is the format, the size of its type, the width, height
/// and depth, and the layers and faces. `entries` are in the order of their keys, and `levels` count texels.
fn head(
    shape: [u32; 7],
    texel_bytes: usize,
    samples: &[[u32; 4]],
    entries: &[&str],
    levels: &[usize],
) -> Vec<u8> {
    let (descriptor, metadata) = (descriptor(texel_bytes, samples), metadata(entries));
    let descriptor_at = HEADER_BYTES + LEVEL_INDEX_BYTES * levels.len();
    let metadata_at = descriptor_at + descriptor.len();
    let texels_at = (metadata_at + metadata.len()).next_multiple_of(texel_bytes);

    let mut file = IDENTIFIER.to_vec();
    // The zero says that there is no supercompression.
    let rest = [levels.len(), 0, descriptor_at, descriptor.len(), metadata_at, metadata.len()];
    file.extend(shape.into_iter().chain(rest.map(|n| n as u32)).flat_map(u32::to_le_bytes));
    file.resize(HEADER_BYTES, 0);
    // The smallest level is stored first.
    for (number, level) in levels.iter().enumerate() {
        let smaller: usize = levels[number + 1..].iter().sum();
        let (offset, length) = (texels_at + smaller * texel_bytes, level * texel_bytes);
        file.extend([offset, length, length].into_iter().flat_map(|n| (n as u64).to_le_bytes()));
    }
    file.extend(descriptor.into_iter().chain(metadata));
    file.resize(texels_at, 0);
    file
}

/// The basic block of the Khronos Data Format Specification, after its total size.
fn descriptor(texel_bytes: usize, samples: &[[u32; 4]]) -> Vec<u8> {
    const VERSION: u32 = 2;
    const RGB_BT709_LINEAR: u32 = u32::from_le_bytes([1, 1, 1, 0]);
    let block_bytes = 24 + size_of_val(samples) as u32;
    let words = [
        4 + block_bytes,
        0,
        VERSION | block_bytes << 16,
        RGB_BT709_LINEAR,
        0,
        texel_bytes as u32,
        0,
    ];
    words.iter().chain(samples.as_flattened()).flat_map(|word| word.to_le_bytes()).collect()
}

fn metadata(entries: &[&str]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for entry in entries {
        bytes.extend((entry.len() as u32).to_le_bytes().into_iter().chain(entry.bytes()));
        bytes.resize(bytes.len().next_multiple_of(4), 0);
    }
    bytes
}

#[test]
fn shared_exponents_decode_as_vulkan_defines() {
    let decode = |bits: u32| {
        [0, 9, 18].map(|at| (bits >> at & 511) as f32 * 2_f32.powi((bits >> 27) as i32 - 24))
    };
    assert_eq!(decode(rgb9e5([1.0, 0.5, 0.0])), [1.0, 0.5, 0.0]);
    assert_eq!(decode(rgb9e5([0.9999, f32::NAN, -1.0])), [1.0, 0.0, 0.0]);
    assert_eq!(decode(rgb9e5([1e9, 128.0, 1e-9])), [65_408.0, 128.0, 0.0]);
    assert_eq!(decode(rgb9e5([3.0 / 16_777_216.0; 3])), [3.0 / 16_777_216.0; 3]);
}
