//! IES LM-63 photometry, 1986 to 2019, of type C.

use glam::Vec2;
use limelight_curve::{decode_text, text_lines};
use limelight_world::Distribution;

use crate::{CUT_OFF, FormatError};

/// Far more than a goniometer measures.
const MOST_VALUES: f32 = 4e6;

/// A lean or a length of less than this share of the light may be only the measurement's noise.
const SLIGHT: f32 = 0.03;

pub struct Luminaire {
    /// In candela, and turned to face the street.
    pub distribution: Distribution,
    /// The file's horizontal angle that was taken to point at the street.
    pub street_side_deg: f32,
}

impl Luminaire {
    pub fn lumens(&self) -> f32 {
        self.distribution.peak * self.distribution.solid_angle_sr
    }
}

/// The numbers after the `TILT` line, each with its line.
struct Numbers<'a>(Box<dyn Iterator<Item = (usize, &'a str)> + 'a>, usize);

impl Numbers<'_> {
    fn fail(&self, cause: impl Into<String>) -> FormatError {
        FormatError { line: Some(self.1), cause: cause.into() }
    }

    fn next(&mut self) -> Result<f32, FormatError> {
        let (line, word) = self.0.next().ok_or_else(|| self.fail(CUT_OFF))?;
        self.1 = line;
        let number = word.replace(',', ".").parse().ok().filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| {
            self.fail(format!("`{}` is not a number", word.chars().take(40).collect::<String>()))
        })
    }

    fn list(&mut self, count: f32) -> Result<Vec<f32>, FormatError> {
        if count.fract() != 0.0 || !(1.0..=MOST_VALUES).contains(&count) {
            return Err(self.fail(format!(
                "{count} is no count of values; it must be whole, from 1 to {MOST_VALUES}"
            )));
        }
        (0..count as usize).map(|_| self.next()).collect()
    }

    fn angles(&mut self, count: f32, most: f32) -> Result<Vec<f32>, FormatError> {
        let angles = self.list(count)?;
        let is_sound = angles.is_sorted() && angles[0] >= 0.0 && angles[angles.len() - 1] <= most;
        is_sound
            .then_some(angles)
            .ok_or_else(|| self.fail(format!("angles must rise, from 0 to at most {most}")))
    }
}

fn is_tilt(line: &str) -> bool {
    line.split_once('=').is_some_and(|(word, _)| word.trim().eq_ignore_ascii_case("tilt"))
}

pub fn read(bytes: &[u8]) -> Result<Luminaire, FormatError> {
    let text = decode_text(bytes);
    let mut lines = (1..).zip(text_lines(&text));
    let (line, tilt) = lines
        .find(|(_, line)| is_tilt(line))
        .ok_or_else(|| FormatError::new("it has no TILT= line, so it is not an IES file"))?;
    // Commas may stand between numbers, as well as spaces. Among several numbers with no point, they are decimal.
    let has_decimal_commas = lines.clone().all(|(_, text)| !text.contains('.'))
        && lines.clone().any(|(_, text)| {
            text.contains(';') && text.contains(',')
                || text
                    .split_whitespace()
                    .filter(|word| word.trim_matches(',').contains(','))
                    .count()
                    > 1
        });
    let separates = move |letter: char| {
        letter.is_whitespace() || ";\u{1a}".contains(letter) || letter == ',' && !has_decimal_commas
    };
    let words = lines.flat_map(move |(line, text)| {
        text.split(separates).filter(|word| !word.is_empty()).map(move |word| (line, word))
    });
    let mut numbers = Numbers(Box::new(words), line);
    // Tilt factors say how the lamp dims when it is tipped, and ours stand level.
    if tilt.to_lowercase().contains("include") {
        let pairs = numbers.list(2.0)?[1];
        numbers.list(2.0 * pairs)?;
    }
    let head = numbers.list(13.0)?;
    if head[5] != 1.0 {
        return Err(numbers.fail(
            "its photometry is of type A or B, for headlamps and floodlights; only type C is read",
        ));
    }
    let (ups, arounds) = (numbers.angles(head[3], 180.0)?, numbers.angles(head[4], 360.0)?);
    let candela = numbers.list(head[3] * head[4])?;
    if numbers.next().is_ok() {
        return Err(numbers.fail("there are more values than its counts of angles call for"));
    }
    let factor = head[2] * if head[10] > 0.0 { head[10] } else { 1.0 };
    let table = Table { ups, arounds, candela };
    let street_side_deg = table.street_side_deg();
    let distribution =
        Distribution::new(|around, up| table.at(around + street_side_deg, up) * factor);
    Ok(Luminaire {
        distribution: distribution.ok_or_else(|| FormatError::new("it gives no light"))?,
        street_side_deg,
    })
}

struct Table {
    ups: Vec<f32>,
    arounds: Vec<f32>,
    /// Plane after plane.
    candela: Vec<f32>,
}

/// The neighbours of an angle in a list that holds it, and its share of the way between them.
fn between(angles: &[f32], angle: f32) -> ([usize; 2], f32) {
    let next = angles.partition_point(|own| *own <= angle).clamp(1, angles.len());
    let pair = [next - 1, next.min(angles.len() - 1)];
    let span = angles[pair[1]] - angles[pair[0]];
    (pair, if span > 0.0 { ((angle - angles[pair[0]]) / span).max(0.0) } else { 0.0 })
}

impl Table {
    fn at(&self, around_deg: f32, up_deg: f32) -> f32 {
        if !(self.ups[0]..=self.ups[self.ups.len() - 1]).contains(&up_deg) {
            return 0.0;
        }
        let (first, last, around) =
            (self.arounds[0], self.arounds[self.arounds.len() - 1], around_deg.rem_euclid(360.0));
        // The planes that a file leaves out are mirror images of those that it has.
        let folded = |angle: f32, at: f32| at - (angle.rem_euclid(2.0 * at) - at).abs();
        let (planes, turn) = match (first, last) {
            (_, ..=90.0) => between(&self.arounds, folded(around, 90.0)),
            (90.0, 270.0) => between(&self.arounds, 90.0 + folded(around - 90.0, 180.0)),
            (_, ..=180.0) => between(&self.arounds, folded(around, 180.0)),
            _ if around > last => {
                ([self.arounds.len() - 1, 0], (around - last) / (first + 360.0 - last))
            }
            _ => between(&self.arounds, around),
        };
        let (steps, rise) = between(&self.ups, up_deg);
        let [a, b] = planes.map(|plane| {
            let [low, high] = steps.map(|step| self.candela[plane * self.ups.len() + step]);
            low + (high - low) * rise
        });
        a + (b - a) * turn
    }

    /// American files point 0° at the street, and those from European ones 90°, so the light itself
    /// must tell: it leans toward the street, or if it does not lean, it is longest along it.
    fn street_side_deg(&self) -> f32 {
        let (mut all, mut lean, mut length) = (0.0, Vec2::ZERO, 0.0);
        for (around, up) in
            (0..72).flat_map(|around| (0..18).map(move |up| (around as f32 * 5.0, up as f32 * 5.0)))
        {
            let way = Vec2::from_angle(around.to_radians()) * up.to_radians().sin();
            let flux = self.at(around, up) * way.length();
            (all, lean, length) =
                (all + flux, lean + way * flux, length + (way.x * way.x - way.y * way.y) * flux);
        }
        if lean.length() > SLIGHT * all {
            return ((lean.to_angle().to_degrees() / 90.0).round() * 90.0).rem_euclid(360.0) + 0.0;
        }
        if length > SLIGHT * all { 90.0 } else { 0.0 }
    }
}

#[cfg(test)]
mod tests;
