//! `<base>_<name>.track`: a count, and then a row, a value and a type for each key.

use std::collections::HashMap;

use limelight_curve::MAX_KEYS;
use limelight_document::safe_name;

use crate::track::{TrackKey, check_name, tidied};

pub const SUFFIX: &str = ".track";
const BASE: &str = "sync_";
const KEY_BYTES: usize = 9;
/// Disks allow 255 bytes, and a file is written under a longer name first.
const MAX_ENCODED_BYTES: usize = 200;

pub struct TrackFile {
    pub keys: Vec<TrackKey>,
    /// pyrocket writes these, and names them in its own way.
    pub is_big_endian: bool,
}

pub fn read(bytes: &[u8]) -> Result<TrackFile, String> {
    // 64-bit players wrote a count of 8 bytes until 2015.
    let (head, body) = bytes.split_at(bytes.len() % KEY_BYTES);
    let count = (body.len() / KEY_BYTES) as u64;
    let is_big_endian = match head.len() {
        width @ (4 | 8) if *head == count.to_le_bytes()[..width] => false,
        4 if *head == count.to_be_bytes()[4..] => true,
        _ => {
            let length = bytes.len();
            return Err(format!(
                "its {length} bytes do not match its count of keys, so it is cut off or is no Rocket track"
            ));
        }
    };
    if count > MAX_KEYS as u64 {
        return Err(format!("a track holds at most {MAX_KEYS} keys"));
    }
    let word = if is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
    let keys = body.as_chunks::<KEY_BYTES>().0.iter().map(|&[a, b, c, d, e, f, g, h, blend]| {
        let row = word([a, b, c, d]).cast_signed();
        TrackKey::checked(row.into(), f32::from_bits(word([e, f, g, h])), blend)
    });
    Ok(TrackFile { keys: tidied(keys.collect::<Result<_, _>>()?), is_big_endian })
}

pub fn write(keys: &[TrackKey]) -> Vec<u8> {
    let mut bytes = (keys.len() as u32).to_le_bytes().to_vec();
    for key in keys {
        bytes.extend(key.row.to_le_bytes());
        bytes.extend(key.value.to_le_bytes());
        bytes.push(key.blend as u8);
    }
    bytes
}

/// The name that a part of a file name stands for.
pub fn decode_name(encoded: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), encoded.as_bytes());
    let digit = |digit: &u8| b"0123456789ABCDEF".iter().position(|own| own == digit);
    while let [first, after @ ..] = rest {
        let escape = match after {
            [high, low, ..] if *first == b'-' => digit(high).zip(digit(low)),
            _ => None,
        };
        bytes.push(escape.map_or(*first, |(high, low)| (high * 16 + low) as u8));
        rest = &after[if escape.is_some() { 2 } else { 0 }..];
    }
    // Old players escaped nothing, so a hyphen may be just that.
    let decoded = String::from_utf8(bytes).ok().filter(|name| check_name(name).is_ok());
    decoded.unwrap_or_else(|| encoded.to_owned())
}

/// As a player does, but also escaping the bytes for whose place `is_also_escaped` says so.
fn encode_name(name: &str, is_also_escaped: impl Fn(usize, u8) -> bool) -> String {
    let encoded = name.bytes().enumerate().map(|(place, byte)| {
        let is_plain = byte.is_ascii_alphanumeric() || b"._/".contains(&byte);
        if is_plain && !is_also_escaped(place, byte) {
            char::from(byte).to_string()
        } else {
            format!("-{byte:02X}")
        }
    });
    encoded.collect()
}

/// Where a track is written, below the folder of tracks.
pub struct Place {
    pub path: String,
    /// Why that is not where a player looks for it.
    pub oddity: Option<String>,
}

/// Gives each name a place of its own, on any disk, and inside the folder.
pub fn places<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Place> {
    let mut first_spellings = HashMap::new();
    let place = |(index, name): (usize, &'a str)| {
        let twin = *first_spellings.entry(name.to_ascii_lowercase()).or_insert(name);
        let usual = format!("{BASE}{}{SUFFIX}", encode_name(name, |_, _| false));
        let mut parts = usual.split('/');
        let is_safe = |part: &str| !usual.contains('/') || safe_name(part) == part;
        let stays_inside = parts.next_back().is_some_and(is_safe)
            && parts.all(|folder| is_safe(folder) && !folder.to_lowercase().ends_with(SUFFIX));
        let mut encoded = encode_name(name, |place, byte| {
            byte == b'/' && !stays_inside || byte != twin.as_bytes()[place]
        });
        let oddity = if encoded.len() > MAX_ENCODED_BYTES {
            encoded = format!("{}-n{index}", encoded[..MAX_ENCODED_BYTES].replace('/', "_"));
            Some("its name is too long for a file".to_owned())
        } else if twin != name {
            Some(format!("some disks cannot tell it from `{twin}`"))
        } else {
            (!stays_inside).then(|| "its name is not a safe path".to_owned())
        };
        Place { path: format!("{BASE}{encoded}{SUFFIX}"), oddity }
    };
    names.enumerate().map(place).collect()
}
