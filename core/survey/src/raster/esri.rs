//! ESRI's ASCII grid.

use std::collections::HashMap;
use std::path::Path;

use glam::dvec2;
use limelight_formats::{FormatError, table};

use crate::frame::wkt;
use crate::text::{each_line, number};
use crate::{About, Heights, Lattice, Result};

pub fn read(path: &Path) -> Result<Heights> {
    let (mut header, mut values) = (HashMap::new(), Vec::new());
    each_line(path, |line| {
        let words = line.split(|own: char| own.is_whitespace() || own == ';');
        // A comma parts numbers where it cannot be a decimal one.
        let mut words = words
            .flat_map(|word| {
                word.splitn(if table::number(word).is_some() { 1 } else { usize::MAX }, ',')
            })
            .filter(|word| !word.is_empty());
        if values.is_empty() && words.clone().next().is_some_and(|own| number(own).is_err()) {
            let name = words.next().unwrap_or_default().to_lowercase();
            let is_title = header.is_empty() && name != "ncols" && name != "nrows";
            match number(words.next().unwrap_or_default()) {
                Err(_) if is_title => {}
                value => _ = header.insert(name, value?),
            }
            return Ok(());
        }
        words.try_for_each(|word| number(word).map(|own| values.push(own as f32)))
    })?;
    let need = |names: &[&str]| {
        let found = names.iter().find_map(|&name| header.get(name).copied());
        found.ok_or_else(|| FormatError::new(format!("its header has no {}", names[0])))
    };
    let size = dvec2(need(&["ncols"])?, need(&["nrows"])?);
    let cell = dvec2(need(&["cellsize", "dx"])?, need(&["cellsize", "dy"])?);
    let center = |corner, center, cell: f64| {
        need(&[corner])
            .map(|own| own + cell / 2.0)
            .or_else(|error| need(&[center]).map_err(|_| error))
    };
    let (west, south) =
        (center("xllcorner", "xllcenter", cell.x)?, center("yllcorner", "yllcenter", cell.y)?);
    let first = dvec2(west, south + (size.y - 1.0) * cell.y);
    let lattice = Lattice::new(first, cell.with_y(-cell.y), size.as_usizevec2())?;
    if values.len() != lattice.count() {
        return Err(FormatError::new(format!(
            "it has {} heights, but its header says {} x {}",
            values.len(),
            size.x,
            size.y
        )));
    }
    let gap = need(&["nodata_value"]).unwrap_or(-9999.0) as f32;
    values.iter_mut().filter(|own| **own == gap).for_each(|own| *own = f32::NAN);
    let about = About {
        format: "ESRI ASCII grid".into(),
        frame: wkt::beside(path),
        lattice,
        ..About::default()
    };
    Heights::on_nodes(about, values)
}
