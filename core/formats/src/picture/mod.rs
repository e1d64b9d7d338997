//! Rendered pictures, written as their rows arrive, so that a large one is never held whole.
//!
//! Each band is any number of whole rows, and they run from the top.

use std::io::{BufWriter, Error, ErrorKind, Result, Seek, Write};

use exr::block::UncompressedBlock;
use exr::block::writer::ChunksWriter;
use exr::meta::BlockDescription;
use exr::meta::attribute::{ChannelDescription, LineOrder, SampleType};
use exr::meta::header::{Header, LayerAttributes};

/// Large enough that the chunks' own headers cost nothing.
const PNG_CHUNK_BYTES: usize = 1 << 16;

/// 8-bit RGB, tagged as sRGB.
pub fn write_png(
    out: impl Write,
    size: [u32; 2],
    bands: impl Iterator<Item = Vec<[u8; 3]>>,
) -> Result<()> {
    let mut rows = Rows::new(size, bands)?;
    let mut encoder = png::Encoder::new(BufWriter::new(out), size[0], size[1]);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(PNG_CHUNK_BYTES)?;
    for _ in 0..size[1] {
        stream.write_all(rows.next_row()?.as_flattened())?;
    }
    rows.finish()?;
    stream.finish()?;
    Ok(writer.finish()?)
}

/// 32-bit float RGB, with lossless ZIP compression. `out` must be at its start.
pub fn write_exr(
    out: impl Write + Seek,
    size: [u32; 2],
    bands: impl Iterator<Item = Vec<[f32; 3]>>,
) -> Result<()> {
    let mut rows = Rows::new(size, bands)?;
    // The format wants channels in alphabetical order.
    let channels = ["B", "G", "R"].map(|name| ChannelDescription::named(name, SampleType::F32));
    let size = (size[0] as usize, size[1] as usize);
    let header = Header::new("".into(), size, channels.into_iter().collect())
        .with_attributes(LayerAttributes::default())
        .with_encoding(
            exr::compression::Compression::ZIP16,
            BlockDescription::ScanLines,
            LineOrder::Increasing,
        );
    let written = exr::block::write(BufWriter::new(out), vec![header].into(), true, |meta, out| {
        for (number, index) in exr::block::enumerate_ordered_header_block_indices(&meta.headers) {
            let mut data = Vec::with_capacity(index.pixel_size.area() * size_of::<[f32; 3]>());
            for _ in 0..index.pixel_size.height() {
                let row = rows.next_row()?;
                for channel in [2, 1, 0] {
                    data.extend(row.iter().flat_map(|pixel| pixel[channel].to_ne_bytes()));
                }
            }
            let chunk = UncompressedBlock { index, data }.compress_to_chunk(&meta.headers)?;
            out.write_chunk(number, chunk)?;
        }
        Ok(())
    });
    match written {
        Ok(()) => rows.finish(),
        Err(exr::error::Error::Io(error)) => Err(error),
        Err(error) => Err(Error::other(error)),
    }
}

/// Holds one band, and hands out its rows.
struct Rows<Pixel, Bands> {
    bands: Bands,
    band: Vec<Pixel>,
    pixels_taken: usize,
    width: usize,
}

impl<Pixel, Bands: Iterator<Item = Vec<Pixel>>> Rows<Pixel, Bands> {
    fn new(size: [u32; 2], bands: Bands) -> Result<Self> {
        if size.contains(&0) {
            return Err(invalid("a picture must be at least 1 x 1"));
        }
        Ok(Self { bands, band: Vec::new(), pixels_taken: 0, width: size[0] as usize })
    }

    fn next_row(&mut self) -> Result<&[Pixel]> {
        while self.pixels_taken == self.band.len() {
            // Frees this band before the next is made.
            (self.band, self.pixels_taken) = (Vec::new(), 0);
            self.band = self
                .bands
                .next()
                .ok_or_else(|| invalid("the picture ended before its last row"))?;
            if !self.band.len().is_multiple_of(self.width) {
                return Err(invalid("a band of the picture is not whole rows"));
            }
        }
        self.pixels_taken += self.width;
        Ok(&self.band[self.pixels_taken - self.width..self.pixels_taken])
    }

    fn finish(mut self) -> Result<()> {
        if self.pixels_taken < self.band.len() || self.bands.any(|band| !band.is_empty()) {
            return Err(invalid("the picture has more rows than its height"));
        }
        Ok(())
    }
}

fn invalid(cause: &str) -> Error {
    Error::new(ErrorKind::InvalidInput, cause)
}

#[cfg(test)]
mod tests;
