//! `.cube` colour lookups, in Adobe's form and in Resolve's.

mod numbers;

use glam::Vec3;
use limelight_curve::{decode_text, text_lines};
use limelight_world::{Lut, LutTable};

use crate::FormatError;
use numbers::Numbers;

const MAX_CURVE_SIZE: u32 = 65536;
const MAX_CUBE_SIZE: u32 = 256;

/// A keyword's value, and its line.
type Setting<T> = Option<(T, usize)>;

#[derive(Default)]
struct TableHeader {
    size: Setting<u32>,
    range: Setting<[f32; 2]>,
}

#[derive(Default)]
struct CubeFile {
    curves: TableHeader,
    cube: TableHeader,
    /// Of the first table.
    domain: [Setting<Vec3>; 2],
    /// No more than the sizes ask for.
    entries: Vec<Vec3>,
    entries_found: usize,
    first_surplus_line: Option<usize>,
    numbers: Numbers,
}

pub fn read(bytes: &[u8]) -> Result<Lut, FormatError> {
    let text = decode_text(bytes);
    if text.trim().is_empty() {
        return Err(FormatError::new("the file is empty"));
    }
    let mut file = CubeFile::default();
    for (line, text) in (1..).zip(text_lines(&text)) {
        file.read_line(text, line).map_err(|cause| FormatError { line: Some(line), cause })?;
    }
    file.into_lut()
}

/// What spreadsheets and editors leave around a line's words.
fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ',' | ';' | '"' | '\0' | '\u{1a}' | '\u{feff}')
}

impl CubeFile {
    fn read_line(&mut self, text: &str, line: usize) -> Result<(), String> {
        let text = text.split_once('#').map_or(text, |(before, _)| before);
        // A comma may start a number, as in ",5".
        let text = text.trim_end_matches(is_padding);
        let text = text.trim_start_matches(|letter| letter != ',' && is_padding(letter));
        if text.is_empty() {
            return Ok(());
        }
        if text.contains(|letter: char| letter.is_ascii_control() && !letter.is_whitespace()) {
            return Err("the line has a control character, but a .cube file is plain text".into());
        }
        if !text.starts_with(char::is_alphabetic) {
            return self.read_entry(text, line);
        }
        let (keyword, rest) = text.split_once(is_padding).unwrap_or((text, ""));
        let numbers = &mut self.numbers;
        let agrees = match keyword.to_ascii_uppercase().as_str() {
            "TITLE" => true,
            "LUT_1D_SIZE" => set(&mut self.curves.size, size(numbers, rest, MAX_CURVE_SIZE)?, line),
            "LUT_3D_SIZE" => set(&mut self.cube.size, size(numbers, rest, MAX_CUBE_SIZE)?, line),
            "LUT_1D_INPUT_RANGE" => set(&mut self.curves.range, numbers.read(rest)?, line),
            "LUT_3D_INPUT_RANGE" => set(&mut self.cube.range, numbers.read(rest)?, line),
            "DOMAIN_MIN" => set(&mut self.domain[0], numbers.read(rest)?.into(), line),
            "DOMAIN_MAX" => set(&mut self.domain[1], numbers.read(rest)?.into(), line),
            "LUT_IN_VIDEO_RANGE" | "LUT_OUT_VIDEO_RANGE" => {
                return Err("video range is not supported; export the LUT at full range".into());
            }
            "NAN" | "INF" | "INFINITY" => return self.read_entry(text, line),
            _ => {
                let word = numbers::quoted(keyword);
                return Err(format!("{word} is not a .cube keyword; start a comment with #"));
            }
        };
        if agrees { Ok(()) } else { Err(format!("{keyword} was given another value earlier")) }
    }

    fn read_entry(&mut self, text: &str, line: usize) -> Result<(), String> {
        let expected: usize = self.lengths().iter().sum();
        if expected == 0 {
            return Err("expected LUT_3D_SIZE or LUT_1D_SIZE before the table".into());
        }
        let entry = self.numbers.read(text)?.into();
        self.entries_found += 1;
        if self.entries_found <= expected {
            self.entries.push(entry);
        } else {
            self.first_surplus_line.get_or_insert(line);
        }
        Ok(())
    }

    /// The entries that the curves need, and the cube.
    fn lengths(&self) -> [usize; 2] {
        let size = |table: &TableHeader| table.size.map_or(0, |(size, _)| size as usize);
        [size(&self.curves), size(&self.cube).pow(3)]
    }

    fn into_lut(mut self) -> Result<Lut, FormatError> {
        let [curves_length, cube_length] = self.lengths();
        let (expected, found) = (curves_length + cube_length, self.entries_found);
        if expected == 0 {
            return Err(FormatError::new("the file has no LUT_3D_SIZE or LUT_1D_SIZE"));
        }
        let size_line = self.cube.size.or(self.curves.size).map(|(_, line)| line);
        let line = self.first_surplus_line.or(size_line);
        if found != expected {
            let cause = format!("expected {expected} rows of numbers, but found {found}");
            return Err(FormatError { line, cause });
        }
        if self.first_surplus_line.is_some() {
            return Err(FormatError {
                line,
                cause: "both sizes must come before the table".into(),
            });
        }
        let curves = self.entries.drain(..curves_length).collect();
        let cube_domain = if curves_length == 0 { self.domain } else { [None; 2] };
        Ok(Lut {
            curves: self.curves.into_table(self.domain, curves)?,
            cube: self.cube.into_table(cube_domain, self.entries)?,
        })
    }
}

impl TableHeader {
    fn into_table(
        self,
        stated: [Setting<Vec3>; 2],
        entries: Vec<Vec3>,
    ) -> Result<Option<LutTable>, FormatError> {
        let Some((size, _)) = self.size else { return Ok(None) };
        let mut domain = [Vec3::ZERO, Vec3::ONE];
        let mut line = None;
        for end in 0..2 {
            let mut setting = self.range.map(|(range, line)| (Vec3::splat(range[end]), line));
            if let Some((value, line)) = stated[end]
                && !set(&mut setting, value, line)
            {
                let cause = "the domain and the input range disagree; remove one".into();
                return Err(FormatError { line: Some(line), cause });
            }
            if let Some((value, at)) = setting {
                (domain[end], line) = (value, line.max(Some(at)));
            }
        }
        let [min, max] = domain;
        if !(min.cmplt(max).all() && (max - min).is_finite()) {
            let cause = format!("the inputs must rise, but they run from {min} to {max}");
            return Err(FormatError { line, cause });
        }
        Ok(Some(LutTable { size, domain, entries }))
    }
}

/// False if it already has another value.
fn set<T: Copy + PartialEq>(setting: &mut Setting<T>, value: T, line: usize) -> bool {
    setting.get_or_insert((value, line)).0 == value
}

fn size(numbers: &mut Numbers, text: &str, max: u32) -> Result<u32, String> {
    let [size] = numbers.read(text)?;
    if size.fract() == 0.0 && (2.0..=max as f32).contains(&size) {
        Ok(size as u32)
    } else {
        Err(format!("the size is {size}, but it must be a whole number from 2 to {max}"))
    }
}

#[cfg(test)]
mod tests;
