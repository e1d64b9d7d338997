//! Heightmaps as engines have them, PNG and RAW, which carry no scale of their own.

use std::path::Path;

use glam::{DVec2, USizeVec2, dvec2, usizevec2};
use limelight_formats::FormatError;
use serde::Deserialize;

use crate::{About, Frame, Heights, Kind, Lattice, Result, damaged, open, read_whole, unreadable};

/// What an exported heightmap has beside it.
#[derive(Deserialize)]
struct Scale {
    bounds: Corners,
    min_height: f32,
    max_height: f32,
}

/// In the world's (x, z).
#[derive(Deserialize)]
struct Corners {
    min: DVec2,
    max: DVec2,
}

/// Its middle node is at the origin.
fn centred(size: USizeVec2) -> Result<Lattice> {
    let step = dvec2(1.0, -1.0);
    Lattice::new(-(size / 2).as_dvec2() * step, step, size)
}

pub fn png(path: &Path) -> Result<Heights> {
    let mut decoder = png::Decoder::new(open(path)?);
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let lattice = centred(usizevec2(reader.info().width as usize, reader.info().height as usize))?;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let is_deep =
        reader.next_frame(&mut bytes).map_err(damaged)?.bit_depth == png::BitDepth::Sixteen;
    let value = |pixel: &[u8]| {
        f32::from(u16::from_be_bytes([pixel[0], pixel[usize::from(is_deep)]])) / 65535.0
    };
    let values = bytes.chunks_exact(bytes.len() / lattice.count()).map(value).collect();
    let notes = (!is_deep).then(|| "note: it has only 8 bits, so slopes will show steps".into());
    scaled(
        path,
        About {
            format: "PNG".into(),
            lattice,
            notes: notes.into_iter().collect(),
            ..About::default()
        },
        values,
    )
}

pub fn raw(path: &Path) -> Result<Heights> {
    let is_float = path.extension().is_some_and(|own| own.eq_ignore_ascii_case("r32"));
    let (length, width) =
        (path.metadata().map_err(unreadable)?.len() as usize, if is_float { 4 } else { 2 });
    let side = (length / width).isqrt();
    if side < 2 || side * side * width != length {
        return Err(FormatError::new(format!(
            "a RAW heightmap is a square of {}-bit samples, and {length} bytes make none",
            8 * width
        )));
    }
    let lattice = centred(USizeVec2::splat(side))?;
    let bytes = read_whole(path)?;
    let value = |sample: &[u8]| match *sample {
        [a, b, c, d] => f32::from_le_bytes([a, b, c, d]),
        _ => f32::from(u16::from_le_bytes([sample[0], sample[1]])) / 65535.0,
    };
    // Unity's `.raw` starts in the south, and the others in the north.
    let is_from_south = path.extension().is_some_and(|own| own.eq_ignore_ascii_case("raw"));
    let mut rows: Vec<_> = bytes.chunks(side * width).collect();
    if is_from_south {
        rows.reverse();
    }
    let values: Vec<f32> = rows.iter().flat_map(|row| row.chunks_exact(width).map(value)).collect();
    let note = format!(
        "assumed: little-endian, with the first row in the {}",
        if is_from_south { "south" } else { "north" }
    );
    let about = About { format: "RAW".into(), lattice, notes: vec![note], ..About::default() };
    if values.iter().any(|own| own.abs() > 1.0) {
        Heights::on_nodes(about, values)
    } else {
        scaled(path, about, values)
    }
}

fn scaled(path: &Path, mut about: About, mut values: Vec<f32>) -> Result<Heights> {
    // An engine's own heightmap is exported to a folder under its JSON.
    let is_exported = path.file_stem().is_some_and(|own| own == "heightmap");
    let above = is_exported.then(|| path.with_file_name("../heightmap.json"));
    let mut files = [Some(path.with_extension("json")), above].into_iter().flatten();
    let beside = files.find_map(|own| read_whole(&own).ok()).unwrap_or_default();
    let Ok(Scale { bounds, min_height, max_height }) = serde_json::from_slice(&beside) else {
        return Heights::on_nodes(About { kind: Kind::Picture, ..about }, values);
    };
    let (flip, step) = (dvec2(1.0, -1.0), (bounds.max - bounds.min) / about.lattice.last());
    about.lattice = Lattice::new(bounds.min * flip, step * flip, about.lattice.size)?;
    about.frame = Frame {
        crs: Some(limelight_formats::crs::LOCAL.into()),
        plan_m: Some(1.0),
        height_m: Some(1.0),
    };
    about.notes.push("scaled by the JSON file beside it".into());
    values.iter_mut().for_each(|own| *own = min_height + *own * (max_height - min_height));
    Heights::on_nodes(about, values)
}
