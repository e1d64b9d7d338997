//! The vertices of a PLY file, as text or binary in either byte order. Z is up.

use std::io::{BufRead, Read};
use std::path::Path;

use glam::DVec3;
use limelight_formats::FormatError;

use super::Scan;
use crate::frame::wkt;
use crate::text::{Lines, number};
use crate::{CUT_OFF, Result, damaged, unreadable};

/// Its length in bytes, and what reads it from little-endian bytes.
type Scalar = (usize, fn(u64) -> f64);

fn scalar(name: &str) -> Option<Scalar> {
    Some(match name {
        "char" | "int8" => (1, |bits| (bits as i8).into()),
        "uchar" | "uint8" => (1, |bits| bits as f64),
        "short" | "int16" => (2, |bits| (bits as i16).into()),
        "ushort" | "uint16" => (2, |bits| bits as f64),
        "int" | "int32" => (4, |bits| (bits as i32).into()),
        "uint" | "uint32" => (4, |bits| bits as f64),
        "float" | "float32" => (4, |bits| f32::from_bits(bits as u32).into()),
        "double" | "float64" => (8, f64::from_bits),
        _ => return None,
    })
}

#[derive(Default)]
struct Header {
    encoding: String,
    count: usize,
    properties: Vec<(String, Scalar)>,
}

fn next_line(lines: &mut Lines<impl BufRead>) -> Result<String> {
    lines.next_line()?.map(String::from).ok_or_else(|| FormatError::new(CUT_OFF))
}

fn header(lines: &mut Lines<impl BufRead>) -> Result<Header> {
    let (mut header, mut is_vertex) = (Header::default(), false);
    loop {
        let line = next_line(lines)?.to_lowercase();
        let refuse = |cause: &str| FormatError { line: Some(lines.number), cause: cause.into() };
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            _ if line.contains('\0') => {
                return Err(refuse("it is UTF-16, or no PLY file; save it as plain text"));
            }
            ["format", encoding, ..] => header.encoding = encoding.into(),
            ["element", "vertex", count] => {
                header.count =
                    count.parse().map_err(|_| refuse("the count is not a whole number"))?;
                is_vertex = true;
            }
            ["element", _, count] if header.properties.is_empty() && count != "0" => {
                return Err(refuse("the vertices must come first; export the file again"));
            }
            ["element", ..] => is_vertex = false,
            ["property", kind, .., name] if is_vertex => {
                let scalar =
                    scalar(kind).ok_or_else(|| refuse("a vertex may have only plain numbers"))?;
                header.properties.push((name.into(), scalar));
            }
            ["end_header"] => return Ok(header),
            _ => {}
        }
    }
}

pub fn open(path: &Path) -> Scan<'_> {
    Scan::plain("PLY", wkt::beside(path), move |visit| {
        let mut lines = Lines::new(crate::open(path)?);
        let Header { encoding, count, properties } = header(&mut lines)?;
        let find = |name: &str| properties.iter().position(|own| own.0 == name);
        let [Some(x), Some(y), Some(z)] = ["x", "y", "z"].map(find) else {
            return Err(damaged("its vertices have no x, y and z"));
        };
        let mut values = vec![0.0; properties.len()];
        if encoding == "ascii" {
            for _ in 0..count {
                let mut line = String::new();
                while line.trim().is_empty() {
                    line = next_line(&mut lines)?;
                }
                let mut words = line.split_whitespace();
                for value in &mut values {
                    let read =
                        words.next().map_or_else(|| Err(damaged("a number is missing")), number);
                    *value =
                        read.map_err(|error| FormatError { line: Some(lines.number), ..error })?;
                }
                visit(DVec3::new(values[x], values[y], values[z]));
            }
            return Ok(());
        }
        let (mut file, is_big_endian) = (lines.into_rest()?, encoding == "binary_big_endian");
        for _ in 0..count {
            for (value, (_, (length, read))) in values.iter_mut().zip(&properties) {
                let mut bytes = [0; 8];
                file.read_exact(&mut bytes[..*length]).map_err(unreadable)?;
                if is_big_endian {
                    bytes[..*length].reverse();
                }
                *value = read(u64::from_le_bytes(bytes));
            }
            visit(DVec3::new(values[x], values[y], values[z]));
        }
        Ok(())
    })
}
