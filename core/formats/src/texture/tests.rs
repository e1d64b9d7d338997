use std::io::Cursor;

use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, IntegerBounds, WritableImage};
use png::{BitDepth, ColorType};

use super::*;
use crate::mutation::mutants;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
/// BC1 with red and blue as its colours: a blue top left texel, and the rest red.
const BLUE_CORNER: [u8; 8] = [0, 0xF8, 0x1F, 0, 1, 0, 0, 0];

fn bytes_of(file: &[u8]) -> Vec<[u8; 4]> {
    let Texels::Bytes(texels) = read("", file).unwrap().texels else { panic!("not bytes") };
    texels
}

fn floats_of(file: &[u8]) -> Vec<[f32; 4]> {
    let Texels::Floats(texels) = read("", file).unwrap().texels else { panic!("not floats") };
    texels
}

fn png(color: ColorType, depth: BitDepth, row: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[255, 0, 0, 0, 0, 255][..]);
        encoder.set_trns(&[9][..]);
    }
    encoder.write_header().unwrap().write_image_data(row).unwrap();
    file
}

fn jpeg() -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut file, 100);
    encoder.encode(&[200, 100, 50].repeat(81), 9, 9, image::ExtendedColorType::Rgb8).unwrap();
    file
}

/// One texel wide and two high.
fn tga(image_type: u8, depth: u8, descriptor: u8, data: &[u8]) -> Vec<u8> {
    [&[0, 0, image_type, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, depth, descriptor], data].concat()
}

fn hdr(signature: &str) -> Vec<u8> {
    let header = format!("#?{signature}\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n");
    [header.as_bytes(), &[128, 64, 32, 131, 0, 0, 0, 0]].concat()
}

/// `format` is the flags, the four-character code, the depth and the four masks.
fn dds([width, height]: [u32; 2], format: [u32; 7], data: &[u8]) -> Vec<u8> {
    let mut words = [0; 32];
    words[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, height, width]);
    words[19] = 32;
    words[20..27].copy_from_slice(&format);
    [words.map(u32::to_le_bytes).as_flattened(), data].concat()
}

fn four_cc(name: &[u8; 4], size: [u32; 2], data: &[u8]) -> Vec<u8> {
    dds(size, [4, u32::from_le_bytes(*name), 0, 0, 0, 0, 0], data)
}

fn dx10(format: u32, data: &[u8]) -> Vec<u8> {
    let header = [format, 3, 0, 1, 0].map(u32::to_le_bytes);
    four_cc(b"DX10", [1, 1], &[header.as_flattened(), data].concat())
}

/// Two texels wide and one high, shown through `window`.
fn exr_through(window: IntegerBounds, channels: &[(&str, [f32; 2])]) -> Vec<u8> {
    let channels = channels
        .iter()
        .map(|&(name, samples)| AnyChannel::new(name, FlatSamples::F32(samples.into())));
    let mut image = Image::from_channels((2, 1), AnyChannels::sort(channels.collect()));
    image.attributes.display_window = window;
    let mut file = Vec::new();
    image.write().to_buffered(Cursor::new(&mut file)).unwrap();
    file
}

fn exr(channels: &[(&str, [f32; 2])]) -> Vec<u8> {
    exr_through(IntegerBounds::from_dimensions((2, 1)), channels)
}

fn one_of_each() -> Vec<Vec<u8>> {
    let mut zipped = Vec::new();
    let rows = [vec![[0.5; 3]; 40]].into_iter();
    crate::picture::write_exr(Cursor::new(&mut zipped), [2, 20], rows).unwrap();
    vec![
        png(ColorType::Indexed, BitDepth::Two, &[0x10]),
        jpeg(),
        tga(10, 24, 0, &[0x81, 0, 0, 255]),
        hdr("RADIANCE"),
        four_cc(b"DXT1", [5, 2], &BLUE_CORNER.repeat(2)),
        dx10(95, &[0x55; 16]),
        dx10(98, &[0x55; 16]),
        exr(&[("Y", [1.0, 2.0])]),
        zipped,
    ]
}

#[test]
fn the_contents_decide_the_format() {
    assert!(is_texture_name("maps/Brick.v2.JPeG") && !is_texture_name("png"));
    assert_eq!(read("misnamed.tga", &jpeg()).unwrap().size, [9, 9]);
}

#[test]
fn every_depth_of_png_becomes_bytes() {
    let grey = |level, alpha| [level, level, level, alpha];
    for (color, depth, row, expected) in [
        (ColorType::Grayscale, BitDepth::One, &[0x40][..], [grey(0, 255), grey(255, 255)]),
        (ColorType::Grayscale, BitDepth::Sixteen, &[1, 1, 9, 9], [grey(1, 255), grey(9, 255)]),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[1, 2, 3, 4], [grey(1, 2), grey(3, 4)]),
        (ColorType::Indexed, BitDepth::Two, &[0x10], [[255, 0, 0, 9], BLUE]),
        (ColorType::Rgb, BitDepth::Eight, &[255, 0, 0, 0, 0, 255], [RED, BLUE]),
    ] {
        assert_eq!(bytes_of(&png(color, depth, row)), expected);
    }
}

#[test]
fn a_jpeg_keeps_its_colour_and_may_have_a_trailer() {
    let texel = bytes_of(&[&jpeg()[..], b"trailer"].concat())[80];
    assert!(texel.iter().zip([200, 100, 50, 255]).all(|(a, b)| a.abs_diff(b) <= 2));
}

#[test]
fn a_tga_reads_from_either_origin() {
    assert_eq!(bytes_of(&tga(2, 24, 0, &[0, 0, 255, 255, 0, 0])), [BLUE, RED]);
    assert_eq!(bytes_of(&tga(2, 24, 0x20, &[0, 0, 255, 255, 0, 0])), [RED, BLUE]);
    assert_eq!(bytes_of(&tga(10, 32, 8, &[0x81, 0, 0, 255, 0])), [[255, 0, 0, 0]; 2]);
    assert_eq!(bytes_of(&tga(10, 32, 0, &[0x81, 0, 0, 255, 0])), [RED; 2]);
}

#[test]
fn radiance_shares_an_exponent() {
    for signature in ["RADIANCE", "RGBE"] {
        assert_eq!(floats_of(&hdr(signature)), [[4.0, 2.0, 1.0, 1.0], [0.0, 0.0, 0.0, 1.0]]);
    }
}

#[test]
fn dds_blocks_are_cropped_at_the_edges() {
    let texels = bytes_of(&four_cc(b"DXT1", [5, 6], &BLUE_CORNER.repeat(4)));
    let expected = |index: usize| if [0, 4, 20, 24].contains(&index) { BLUE } else { RED };
    assert_eq!(texels, (0..30).map(expected).collect::<Vec<_>>());
}

#[test]
fn dds_formats_give_their_first_texel() {
    let level = |value: u8| [value, 0, 0, 0, 0, 0, 0, 0];
    let bc7_mode_6 = (0x40_u128 | 0x7F << 7 | 0x7F << 49 | 1 << 63).to_le_bytes();
    for (file, expected) in [
        (four_cc(b"DXT3", [1, 1], &[level(3), BLUE_CORNER].concat()), [0, 0, 255, 51]),
        (dx10(77, &[level(77), BLUE_CORNER].concat()), [0, 0, 255, 77]),
        (four_cc(b"ATI1", [1, 1], &level(77)), [77, 77, 77, 255]),
        (dx10(81, &level(0x81)), [0, 0, 0, 255]),
        // X is 0.6, so Z is 0.8.
        (four_cc(b"ATI2", [1, 1], &[level(204), level(128)].concat()), [204, 128, 229, 255]),
        (dx10(84, &[level(0), level(0)].concat()), [128, 128, 255, 255]),
        (dx10(99, &bc7_mode_6), [255, 1, 1, 255]),
        (dx10(28, &[1, 2, 3, 4]), [1, 2, 3, 4]),
        (dx10(87, &[1, 2, 3, 4]), [3, 2, 1, 4]),
        (dds([1, 1], [0x40, 0, 16, 0xF800, 0x7E0, 0x1F, 0], &[0, 0xF8]), RED),
        (dds([1, 1], [0x2_0000, 0, 8, 0xFF << 24, 0, 0, 0], &[7]), [7, 7, 7, 255]),
        (dds([1, 1], [0x2_0001, 0, 16, 0xFF, 0, 0, 0xFF00], &[7, 9]), [7, 7, 7, 9]),
    ] {
        assert_eq!(bytes_of(&file), [expected]);
    }
    // One region, with the first colour's red at the top of its ten bits.
    let bc6h = (3_u128 | 0x3FF << 5).to_le_bytes();
    assert_eq!(floats_of(&dx10(95, &bc6h)), [[LARGEST_HALF, 0.0, 0.0, 1.0]]);
    assert_eq!(floats_of(&dx10(10, &[0, 0x3C, 0, 0x40, 0, 0xBC, 0, 0x38])), [[1.0, 2.0, 0.0, 0.5]]);
}

#[test]
fn an_exr_gives_safe_floats_with_straight_alpha() {
    let (red, green) = (("R", [1.0, f32::NAN]), ("G", [2.0, f32::INFINITY]));
    let file = exr(&[red, green, ("B", [1e6, -1.0]), ("A", [0.5, 3.0])]);
    assert_eq!(floats_of(&file), [[2.0, 4.0, 2e6, 0.5], [0.0, LARGEST_HALF, 0.0, 1.0]]);
}

#[test]
fn an_exr_may_be_grey_layered_or_cropped() {
    for name in ["Y", "R", "depth.Z"] {
        assert_eq!(floats_of(&exr(&[(name, [3.0; 2])]))[1], [3.0, 3.0, 3.0, 1.0]);
    }
    let layers = exr(&[("View.AO.G", [1.0; 2]), ("View.Combined.G", [2.0; 2])]);
    assert_eq!(floats_of(&layers)[0], [0.0, 2.0, 0.0, 1.0]);
    let cropped = exr_through(IntegerBounds::new((1, -1), (1, 2)), &[("Y", [3.0, 4.0])]);
    assert_eq!(floats_of(&cropped), [[0.0, 0.0, 0.0, 1.0], [4.0, 4.0, 4.0, 1.0]]);
}

#[test]
fn a_dwa_block_cannot_ask_for_more_memory_than_its_texels_need() {
    let channel = AnyChannel::new("Y", FlatSamples::F32(vec![1.0; 256]));
    let mut image = Image::from_channels((16, 16), AnyChannels::sort(vec![channel].into()));
    image.layer_data.encoding.compression = exr::compression::Compression::DWAA(None);
    let mut file = Vec::new();
    image.write().to_buffered(Cursor::new(&mut file)).unwrap();
    assert!((floats_of(&file)[255][0] - 1.0).abs() < 0.01);
    // The count of its four squares, which the method of compression follows.
    let count =
        file.windows(9).rposition(|bytes| bytes[..8] == 4_u64.to_le_bytes() && bytes[8] < 2);
    file[count.unwrap() + 6] = 1;
    assert!(read("", &file).unwrap_err().cause.contains("does not match the header"));
}

#[test]
fn errors_give_the_cause() {
    for (name, file, cause) in [
        ("a.png", &b""[..], "empty"),
        ("a.png", b"\x89PN", "cut off"),
        ("a.png", b"RIFF\0\0\0\0WEBPVP8 ", "WebP is not supported"),
        ("", b"\xabKTX 20\xbb\r\n\x1a\n", "KTX2"),
        ("a.tga", b"8BPS\0\x01", "PSD"),
        ("a.dds", b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("a.jpg", b"<!DOCTYPE html><title>404</title>", "name says JPEG"),
        ("a.txt", b"Hello", "not a PNG, JPEG"),
        ("", &dx10(67, &[0; 4]), "DXGI format 67"),
        ("", &four_cc(b"ETC2", [4, 4], &[0; 8]), "format ETC2"),
        ("", &four_cc(b"DXT1", [0, 4], &[]), "0 x 4"),
        ("", &four_cc(b"DXT1", [16385, 4], &[]), "16384 a side"),
        ("", &four_cc(b"DXT1", [16384, 16384], &[]), "cut off"),
        ("", b"#?RADIANCE\n\n-Y 8193 +X 8192\n", "1024 MiB"),
        ("", &exr(&[("U", [0.0; 2]), ("V", [0.0; 2])]), "no flat RGB or grey"),
    ] {
        let error = read(name, file).unwrap_err();
        assert!(error.cause.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_file_that_is_cut_off_says_so() {
    for file in one_of_each() {
        // A PNG's last 12 bytes only mark its end, and 4 more are a checksum.
        let lost = if Kind::by_magic(&file) == Some(Kind::Png) { 20 } else { 3 };
        assert_eq!(read("", &file[..file.len() - lost]), Err(FormatError::new(CUT_OFF)));
    }
}

#[test]
fn a_damaged_file_gives_an_error_or_a_whole_texture() {
    for file in one_of_each() {
        for Texture { size, texels } in mutants(&file, 300).filter_map(|bad| read("", &bad).ok()) {
            let count = match texels {
                Texels::Bytes(texels) => texels.len(),
                Texels::Floats(texels) => {
                    assert!(texels.as_flattened().iter().all(|v| (0.0..=f32::MAX).contains(v)));
                    texels.len()
                }
            };
            assert_eq!(count as u32, size[0] * size[1]);
        }
    }
}

#[test]
#[ignore = "needs the folder named by LIMELIGHT_CORPUS"]
fn files_from_other_programs_read() {
    let mut paths = vec![std::path::PathBuf::from(std::env::var_os("LIMELIGHT_CORPUS").unwrap())];
    let mut count = 0;
    while let Some(path) = paths.pop() {
        let name = path.to_string_lossy();
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if is_texture_name(&name) {
            assert_eq!(read(&name, &std::fs::read(&path).unwrap()).err(), None, "{name}");
            count += 1;
        }
    }
    assert!(count > 0);
}
