//! LAS 1.0 to 1.4, and LAZ and COPC, whose chunks are decoded in parallel.

use std::io::{Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use glam::{DVec3, IVec3, dvec2};
use laz::laszip::ChunkTable;
use laz::record::{
    LayeredPointRecordDecompressor, RecordDecompressor, SequentialPointRecordDecompressor,
};
use laz::{DecompressionSelection, LasZipDecompressor, LazVlr};
use limelight_formats::FormatError;
use limelight_geometry::Bounds;
use rayon::prelude::*;

use super::{BATCH_POINTS, NOISE, Point, Scan, Sink};
use crate::frame::geokeys::GeoKeys;
use crate::frame::wkt;
use crate::{CUT_OFF, Frame, Result, damaged, unreadable};

const SHORTEST_HEADER: usize = 227;
const LONGEST_HEADER: usize = 375;
/// The records that are wanted are small; waveforms and the like are not.
const LONGEST_RECORD: u64 = 1 << 20;
/// A file that is all one chunk is streamed instead.
const LARGEST_CHUNK: u64 = 32 << 20;

struct Layout {
    start: u64,
    count: u64,
    record_bytes: usize,
    /// Point formats 6 and on.
    is_extended: bool,
    scale: DVec3,
    offset: DVec3,
}

fn at<const N: usize>(bytes: &[u8], offset: usize) -> [u8; N] {
    bytes[offset..].first_chunk().copied().unwrap_or([0; N])
}

pub fn open(path: &Path) -> Result<Scan<'_>> {
    let (mut file, mut header) = (crate::open(path)?, Vec::new());
    file.by_ref().take(LONGEST_HEADER as u64).read_to_end(&mut header).map_err(unreadable)?;
    if !header.starts_with(b"LASF") {
        return Err(FormatError::new("this is not a LAS or LAZ file"));
    } else if header.len() < SHORTEST_HEADER {
        return Err(FormatError::new(CUT_OFF));
    }
    header.resize(LONGEST_HEADER, 0);
    let short = |offset| u16::from_le_bytes(at(&header, offset));
    let word = |offset| u64::from(u32::from_le_bytes(at(&header, offset)));
    let real = |offset| f64::from_le_bytes(at(&header, offset));
    let is_long = header[25] >= 4 && usize::from(short(94)) >= LONGEST_HEADER;
    let long = |offset| if is_long { u64::from_le_bytes(at(&header, offset)) } else { 0 };
    let vector = |offset: usize| DVec3::from([0, 8, 16].map(|part| real(offset + part)));
    let layout = Layout {
        start: word(96),
        count: long(247).max(word(107)),
        record_bytes: short(105).into(),
        is_extended: header[104] & 63 >= 6,
        scale: vector(131),
        offset: vector(155),
    };
    if layout.record_bytes < 20 || !(layout.scale + layout.offset).is_finite() {
        return Err(damaged("its header describes no usable points"));
    }
    let mut records = read_records(&mut file, short(94).into(), word(100), false)?;
    if is_long {
        records.extend(read_records(&mut file, long(235), word(243), true)?);
    }
    let record = |id: u16| records.iter().find(|own| own.0 == id).map(|own| &own.1[..]);
    let laz = (header[104] >= 64).then(|| LazVlr::from_buffer(record(22204).unwrap_or_default()));
    let laz = laz.transpose().map_err(damaged)?;
    if laz.as_ref().is_some_and(|own| own.items_size() != layout.record_bytes as u64) {
        return Err(damaged("its header and its compression disagree on a point's size"));
    }
    let format = match laz {
        Some(_) if record(1).is_some() => "COPC",
        Some(_) => "LAZ",
        None => "LAS",
    };
    let bounds = Bounds { min: dvec2(real(187), real(203)), max: dvec2(real(179), real(195)) };
    Ok(Scan {
        format,
        frame: frame(path, record),
        header: Some((bounds, layout.count)),
        read: Box::new(move |sink| layout.read(path, laz.as_ref(), sink)),
    })
}

fn frame<'a>(path: &Path, record: impl Fn(u16) -> Option<&'a [u8]>) -> Frame {
    let bytes = |id| record(id).unwrap_or_default();
    let keys = GeoKeys {
        directory: bytes(34735).as_chunks().0.iter().copied().map(u16::from_le_bytes).collect(),
        doubles: bytes(34736).as_chunks().0.iter().copied().map(f64::from_le_bytes).collect(),
    };
    let text = wkt::frame(&String::from_utf8_lossy(bytes(2112)));
    wkt::beside(path).overridden(&keys.frame().overridden(&text))
}

/// The variable-length records of the projection, the compression and COPC, by their ids.
fn read_records(
    file: &mut (impl Read + Seek),
    mut start: u64,
    count: u64,
    is_long: bool,
) -> Result<Vec<(u16, Vec<u8>)>> {
    let mut records = Vec::new();
    let mut header = vec![0; if is_long { 60 } else { 54 }];
    for _ in 0..count {
        file.seek(SeekFrom::Start(start))
            .and_then(|_| file.read_exact(&mut header))
            .map_err(unreadable)?;
        let length = u64::from_le_bytes(at(&header, 20)) & if is_long { u64::MAX } else { 0xFFFF };
        let owners: [&[u8]; 3] = [b"LASF_Projection", b"laszip encoded", b"copc"];
        if length < LONGEST_RECORD && owners.iter().any(|own| header[2..].starts_with(own)) {
            let mut bytes = vec![0; length as usize];
            file.read_exact(&mut bytes).map_err(unreadable)?;
            records.push((u16::from_le_bytes(at(&header, 18)), bytes));
        }
        start = start.saturating_add(length).saturating_add(header.len() as u64);
    }
    Ok(records)
}

fn selection() -> DecompressionSelection {
    DecompressionSelection::base().decompress_z().decompress_classification().decompress_flags()
}

impl Layout {
    fn read(&self, path: &Path, laz: Option<&LazVlr>, sink: Sink) -> Result<()> {
        let mut file = crate::open(path)?;
        let chunks = laz.map(|laz| self.chunks(&mut file, laz)).transpose()?.flatten();
        file.seek(SeekFrom::Start(self.start)).map_err(unreadable)?;
        match (laz, chunks) {
            (Some(laz), Some(chunks)) => chunks
                .into_par_iter()
                .with_max_len(1)
                .try_for_each(|chunk| self.read_chunk(path, laz, chunk, sink)),
            (Some(laz), None) => {
                let mut decoder = LasZipDecompressor::selective(file, laz.clone(), selection())
                    .map_err(damaged)?;
                self.pour(self.count, |bytes| decoder.decompress_many(bytes), sink)
            }
            (None, _) => self.pour(self.count, |bytes| file.read_exact(bytes), sink),
        }
    }

    /// The start, the length and the count of points of each chunk, if the file has a table of them.
    fn chunks(&self, file: &mut (impl Read + Seek), laz: &LazVlr) -> Result<Option<Vec<[u64; 3]>>> {
        let length = file.seek(SeekFrom::End(0)).map_err(unreadable)?;
        let mut long_at = |offset| -> Result<u64> {
            let mut bytes = [0; 8];
            file.seek(SeekFrom::Start(offset))
                .and_then(|_| file.read_exact(&mut bytes))
                .map_err(unreadable)?;
            Ok(u64::from_le_bytes(bytes))
        };
        // A table starts with its version and its count.
        let is_overstated = |head: u64| head >> 32 > length / 20;
        let overstated = || damaged("it lists more chunks than it could hold");
        let mut written = Vec::new();
        laz.write_to(&mut written).map_err(unreadable)?;
        let (table, is_chunked) = (long_at(self.start)?, written[0] >= 2);
        let is_unset = |table: u64| table.cast_signed() <= self.start.cast_signed();
        if !is_chunked {
            return Ok(None);
        } else if is_unset(table) {
            // The decoder then looks for the table's place at the end of the file, and trusts its count.
            let table = long_at(length - 8)?;
            if !is_unset(table) && long_at(table).is_ok_and(is_overstated) {
                return Err(overstated());
            }
            return Ok(None);
        } else if table >= length {
            return Err(FormatError::new(CUT_OFF));
        } else if is_overstated(long_at(table)?) {
            return Err(overstated());
        }
        file.seek(SeekFrom::Start(self.start)).map_err(unreadable)?;
        let table = ChunkTable::read_from(file, laz).map_err(|_| FormatError::new(CUT_OFF))?;
        let (mut chunks, mut start, mut left) = (Vec::new(), self.start + 8, self.count);
        for entry in table.as_ref() {
            let count = entry.point_count.min(left);
            chunks.extend((count > 0).then_some([start, entry.byte_count, count]));
            (start, left) = (start.saturating_add(entry.byte_count), left - count);
        }
        Ok((left == 0 && chunks.iter().all(|own| own[1] <= LARGEST_CHUNK)).then_some(chunks))
    }

    fn read_chunk(
        &self,
        path: &Path,
        laz: &LazVlr,
        [start, length, count]: [u64; 3],
        sink: Sink,
    ) -> Result<()> {
        let (mut file, mut bytes) = (crate::open(path)?, vec![0; length as usize]);
        file.seek(SeekFrom::Start(start))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(unreadable)?;
        let source = Cursor::new(&bytes[..]);
        let mut decoder: Box<dyn RecordDecompressor<_>> = if self.is_extended {
            Box::new(LayeredPointRecordDecompressor::new(source))
        } else {
            Box::new(SequentialPointRecordDecompressor::new(source))
        };
        decoder.set_fields_from(laz.items()).map_err(damaged)?;
        decoder.set_selection(selection());
        self.pour(count, |bytes| decoder.decompress_many(bytes), sink)
    }

    fn pour(
        &self,
        mut left: u64,
        mut fill: impl FnMut(&mut [u8]) -> std::io::Result<()>,
        sink: Sink,
    ) -> Result<()> {
        let (mut bytes, mut points) = (Vec::new(), Vec::new());
        while left > 0 {
            let count = left.min(BATCH_POINTS as u64 / 4);
            bytes.resize(count as usize * self.record_bytes, 0);
            fill(&mut bytes).map_err(unreadable)?;
            points.clear();
            points.extend(bytes.chunks_exact(self.record_bytes).map(|record| self.point(record)));
            sink(&points);
            left -= count;
        }
        Ok(())
    }

    #[inline]
    fn point(&self, record: &[u8]) -> Point {
        let whole = IVec3::from([0, 4, 8].map(|offset| i32::from_le_bytes(at(record, offset))));
        let (class, is_withheld) = match self.is_extended {
            true => (record[16], record[15] & 4 != 0),
            false => (record[15] & 31, record[15] & 128 != 0),
        };
        Point {
            position: whole.as_dvec3() * self.scale + self.offset,
            class: if is_withheld { NOISE[0] } else { class },
        }
    }
}
