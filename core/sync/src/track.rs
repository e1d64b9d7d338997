//! Keys as Rocket has them, and the limits on tracks.

use limelight_curve::{Interpolation, Key};
use limelight_document::words::grouped;

pub const MAX_NAME_BYTES: usize = 255;
/// For one demo, and for one file.
pub const MAX_TRACKS: usize = 4096;
/// Players keep rows in signed integers.
pub const MAX_ROW: u32 = i32::MAX as u32;

/// In the order of their numbers in files and messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Step,
    Linear,
    Smooth,
    Ramp,
}

impl Blend {
    pub const ALL: [Self; 4] = [Self::Step, Self::Linear, Self::Smooth, Self::Ramp];

    pub fn of(interpolation: &Interpolation) -> Option<Self> {
        Self::ALL.into_iter().find(|blend| blend.interpolation() == *interpolation)
    }

    pub fn interpolation(self) -> Interpolation {
        match self {
            Self::Step => Interpolation::Step,
            Self::Linear => Interpolation::Linear,
            Self::Smooth => Interpolation::Smooth,
            Self::Ramp => Interpolation::Ramp,
        }
    }

    /// The next key's share of the value, with `t` from 0 to 1.
    pub fn weight(self, t: f64) -> f64 {
        [0.0, t, t * t * (3.0 - 2.0 * t), t * t][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TrackKey {
    pub row: u32,
    pub value: f32,
    pub blend: Blend,
}

impl TrackKey {
    /// From the numbers in a file or a message.
    pub fn checked(row: i64, value: f32, blend: u8) -> Result<Self, String> {
        let row = checked_row(row)?;
        if !value.is_finite() {
            return Err(format!("the value at row {row} is not a finite number"));
        }
        let unknown = || format!("the key at row {row} has type {blend}, but types are 0 to 3");
        Ok(Self { row, value, blend: *Blend::ALL.get(usize::from(blend)).ok_or_else(unknown)? })
    }

    /// The shortest decimal that gives the value: 0.1, not 0.10000000149.
    pub fn decimal(self) -> f64 {
        let short = self.value.to_string().parse().ok();
        short.filter(|&short| narrowed(short) == self.value).unwrap_or(self.value.into())
    }

    pub fn to_key(self) -> Key {
        Key::new(self.row.into(), &[self.decimal()], self.blend.interpolation())
    }
}

pub fn narrowed(value: f64) -> f32 {
    (value as f32).clamp(f32::MIN, f32::MAX)
}

pub fn checked_row(row: i64) -> Result<u32, String> {
    let outside = || format!("row {row} is not from 0 to {}", grouped(MAX_ROW as usize));
    u32::try_from(row).ok().filter(|&row| row <= MAX_ROW).ok_or_else(outside)
}

/// In row order, and of several on one row only the last.
pub fn tidied(mut keys: Vec<TrackKey>) -> Vec<TrackKey> {
    keys.reverse();
    keys.sort_by_key(|key| key.row);
    keys.dedup_by_key(|key| key.row);
    keys
}

pub fn check_name_length(bytes: usize) -> Result<(), String> {
    if (1..=MAX_NAME_BYTES).contains(&bytes) {
        return Ok(());
    }
    Err(format!("a track's name has 1 to {MAX_NAME_BYTES} bytes, not {}", grouped(bytes)))
}

pub fn check_name(name: &str) -> Result<(), String> {
    check_name_length(name.len())?;
    if name.contains(|letter| letter < ' ' && !"\t\n\r".contains(letter)) {
        return Err(format!("the name {name:?} has a control character, which XML cannot hold"));
    }
    Ok(())
}

pub fn check_track_count(count: usize) -> Result<(), String> {
    if count > MAX_TRACKS {
        return Err(format!("the limit is {} tracks", grouped(MAX_TRACKS)));
    }
    Ok(())
}
