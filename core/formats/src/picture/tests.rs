use std::io::Cursor;

use limelight_world::Texels;

use super::*;
use crate::texture;

const SIZE: [u32; 2] = [5, 37];

fn bands<T>(heights: &[u32], pixel: fn(u32) -> T) -> impl Iterator<Item = Vec<T>> {
    let mut pixels = (0..).map(pixel);
    heights.iter().map(move |rows| pixels.by_ref().take((rows * SIZE[0]) as usize).collect())
}

fn byte_pixel(index: u32) -> [u8; 3] {
    [index as u8, 255 - index as u8, 7]
}

fn float_pixel(index: u32) -> [f32; 3] {
    [index as f32 / 3.0, 1e9 + index as f32 * 64.0, 1e-20]
}

fn png(heights: &[u32]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_png(&mut bytes, SIZE, bands(heights, byte_pixel)).map(|()| bytes)
}

fn exr(heights: &[u32]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_exr(Cursor::new(&mut bytes), SIZE, bands(heights, float_pixel)).map(|()| bytes)
}

#[test]
fn pictures_read_back_exactly_however_they_are_banded() {
    for heights in [&[37][..], &[1; 37], &[3, 0, 20, 14, 0]] {
        let bytes = png(heights).unwrap();
        assert!(bytes.windows(4).any(|name| name == b"sRGB"));
        let expected = (0..5 * 37).map(byte_pixel).map(|[r, g, b]| [r, g, b, 255]).collect();
        assert_eq!(texture::read("", &bytes).unwrap().texels, Texels::Bytes(expected));

        let read = texture::read("", &exr(heights).unwrap()).unwrap();
        let expected = (0..5 * 37).map(float_pixel).map(|[r, g, b]| [r, g, b, 1.0]).collect();
        assert_eq!((read.size, read.texels), (SIZE, Texels::Floats(expected)));
    }
}

#[test]
fn bands_that_do_not_make_the_picture_are_an_error() {
    for (heights, cause) in [(&[36][..], "ended"), (&[38], "more rows"), (&[37, 1], "more rows")] {
        assert!(png(heights).unwrap_err().to_string().contains(cause));
        assert!(exr(heights).unwrap_err().to_string().contains(cause));
    }
    let ragged = write_png(Vec::new(), [2, 2], [vec![[0; 3]; 3]].into_iter());
    assert!(ragged.unwrap_err().to_string().contains("whole rows"));
    assert!(write_exr(Cursor::new(Vec::new()), [0, 2], std::iter::empty()).is_err());
}

#[test]
fn a_full_disk_is_an_error_even_at_the_last_byte() {
    let mut disk = vec![0; png(&[37]).unwrap().len() - 1];
    assert!(write_png(&mut disk[..], SIZE, bands(&[37], byte_pixel)).is_err());
    let mut disk = vec![0; exr(&[37]).unwrap().len() - 1];
    assert!(write_exr(Cursor::new(&mut disk[..]), SIZE, bands(&[37], float_pixel)).is_err());
}
