//! What a JPEG's markers say that its decoder does not report.

const START_OF_SCAN: u8 = 0xDA;
const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];

pub fn is_cut_off(bytes: &[u8]) -> bool {
    from_marker(bytes, |marker| marker == START_OF_SCAN)
        .is_none_or(|scans| !scans.windows(2).any(|pair| pair == END_OF_IMAGE))
}

/// Whether its frame has four channels.
pub fn is_cmyk(bytes: &[u8]) -> bool {
    let frame = from_marker(bytes, |marker| matches!(marker, 0xC0..=0xC2));
    frame.is_some_and(|frame| frame.get(9) == Some(&4))
}

/// Steps over whole segments, as a thumbnail inside one has markers of its own.
fn from_marker(mut rest: &[u8], is_wanted: fn(u8) -> bool) -> Option<&[u8]> {
    loop {
        rest = match *rest {
            [0xFF, marker, ..] if is_wanted(marker) => return Some(rest),
            [0xFF, 0xC0..=0xCF | 0xDB..=0xFE, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..)?
            }
            _ => rest.get(1..)?,
        }
    }
}

#[test]
fn a_thumbnail_is_not_taken_for_the_picture() {
    let frame = |channels| [0xFF, 0xC0, 0, 8, 8, 0, 1, 0, 1, channels];
    let scan = [0xFF, START_OF_SCAN, 0, 2, 0xFF, 0xD9];
    let file = [&[0xFF, 0xD8, 0xFF, 0xE1, 0, 18][..], &frame(3), &scan, &frame(4), &scan].concat();
    assert!(is_cmyk(&file) && !is_cut_off(&file));
    assert!(is_cut_off(&file[..file.len() - 1]));
}
