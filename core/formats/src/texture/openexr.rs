//! OpenEXR, a block at a time, so that layers which are not used take no memory.

use std::io::Cursor;

use exr::block::UncompressedBlock;
use exr::block::chunk::{Chunk, CompressedBlock};
use exr::compression::Compression;
use exr::error::Error;
use exr::meta::attribute::SampleType;
use exr::meta::header::Header;
use exr::prelude::{Vec2, f16};
use limelight_world::{Texels, Texture};

use super::{Kind, checked_size, straightened};
use crate::{CUT_OFF, FormatError};

/// The file's channel for each of red, green, blue and alpha.
type Sources = [Option<usize>; 4];

pub fn read(bytes: &[u8]) -> Result<Texture, FormatError> {
    let reader = exr::block::read(Cursor::new(bytes), false).map_err(explain)?;
    for header in reader.headers() {
        checked_size(sides(header.layer_size), size_of::<[f32; 4]>())?;
        let block = header.max_block_pixel_size().min(header.layer_size);
        checked_size(sides(block), header.channels.bytes_per_pixel)?;
    }
    let flat = reader.headers().iter().enumerate().filter(|(_, header)| !header.deep);
    let (part, header, sources) = flat
        .filter_map(|(part, header)| Some((part, header.clone(), sources(header)?)))
        .min_by_key(|(_, _, [red, green, ..])| red == green)
        .ok_or_else(|| Kind::Exr.unsupported("it has no flat RGB or grey channels"))?;
    let shown = header.shared_attributes.display_window.size;
    let size = checked_size(sides(shown), size_of::<[f32; 4]>())?;

    let meta = reader.meta_data().clone();
    let chunks = reader
        .filter_chunks(false, |_, _, block| block.layer == part && block.level == Vec2(0, 0))
        .map_err(explain)?;
    let alpha = if sources[3].is_some() { 0.0 } else { 1.0 };
    let mut texels = vec![[0.0, 0.0, 0.0, alpha]; shown.area()];
    for chunk in chunks {
        let chunk = chunk.map_err(explain)?;
        if chunk.layer_index != part || overstates_its_size(&chunk, &header).map_err(explain)? {
            return Err(Kind::Exr.damaged("a block does not match the header"));
        }
        let block = UncompressedBlock::decompress_chunk(chunk, &meta, false).map_err(explain)?;
        place(&block, &header, sources, &mut texels);
    }
    texels.iter_mut().for_each(|texel| *texel = straightened(*texel));
    Ok(Texture { size, texels: Texels::Floats(texels) })
}

fn sides(Vec2(width, height): Vec2<usize>) -> [usize; 2] {
    [width, height]
}

/// A DWA block starts with counts, and the decoder would allocate whatever they say.
fn overstates_its_size(chunk: &Chunk, header: &Header) -> Result<bool, Error> {
    let data = match (&chunk.compressed_block, header.compression) {
        (CompressedBlock::ScanLine(block), Compression::DWAA(_) | Compression::DWAB(_)) => {
            &block.compressed_pixels_le
        }
        (CompressedBlock::Tile(block), Compression::DWAA(_) | Compression::DWAB(_)) => {
            &block.compressed_pixels_le
        }
        _ => return Ok(false),
    };
    let tile = header.get_block_data_indices(&chunk.compressed_block)?;
    let size = header.get_absolute_block_pixel_coordinates(tile)?.size;
    let is_raw = data.len() == size.area() * header.channels.bytes_per_pixel;
    // DWA pads to squares of eight, and its run lengths can at worst double the data.
    let padded: usize = sides(size).map(|side| side.next_multiple_of(8)).iter().product();
    let most = 2 * (padded * header.channels.bytes_per_pixel) as u64;
    let mut counts = data.as_chunks().0.iter().take(10).map(|&count| u64::from_le_bytes(count));
    Ok(!is_raw && counts.any(|count| count > most))
}

/// Prefers the unnamed layer, then a renderer's finished picture, then any colour, then grey.
fn sources(header: &Header) -> Option<Sources> {
    let names: Vec<String> = header
        .channels
        .list
        .iter()
        .map(|channel| channel.name.to_string().to_uppercase())
        .collect();
    let find = |layer: &str, channel: &str| {
        names.iter().position(|name| name.strip_prefix(layer) == Some(channel))
    };
    let layer_with = |channel: &str| {
        let layers = names.iter().filter_map(|name| name.strip_suffix(channel));
        layers
            .filter(|layer| layer.is_empty() || layer.ends_with('.'))
            .min_by_key(|layer| (!layer.is_empty(), !layer.ends_with("COMBINED.")))
    };
    if let Some(layer) = layer_with("G") {
        return Some(["R", "G", "B", "A"].map(|channel| find(layer, channel)));
    }
    let grey = ["Y", "R"].into_iter().find_map(|grey| {
        let layer = layer_with(grey)?;
        Some([grey, grey, grey, "A"].map(|channel| find(layer, channel)))
    });
    grey.or((names.len() == 1).then_some([Some(0), Some(0), Some(0), None]))
}

/// The data may cover less than the picture, or more.
fn place(block: &UncompressedBlock, header: &Header, sources: Sources, texels: &mut [[f32; 4]]) {
    let (shown, data) = (header.shared_attributes.display_window, header.data_window());
    let offset = |data: i32, shown: i32| data as isize - shown as isize;
    let left = offset(data.position.x(), shown.position.x());
    let top = offset(data.position.y(), shown.position.y());
    for line in block.lines(&header.channels) {
        let (channel, Vec2(x, y)) = (line.location.channel, line.location.position);
        let row = y.checked_add_signed(top);
        let Some(row) = row.and_then(|y| texels.chunks_exact_mut(shown.size.width()).nth(y)) else {
            continue;
        };
        let sample_type = header.channels.list[channel].sample_type;
        for target in (0..4).filter(|&target| sources[target] == Some(channel)) {
            for (x, bytes) in (x..).zip(line.value.chunks_exact(sample_type.bytes_per_sample())) {
                if let Some(texel) = x.checked_add_signed(left).and_then(|x| row.get_mut(x)) {
                    texel[target] = sample(sample_type, bytes);
                }
            }
        }
    }
}

fn sample(sample_type: SampleType, bytes: &[u8]) -> f32 {
    match sample_type {
        SampleType::F16 => f16::from_bits(bytemuck::pod_read_unaligned(bytes)).to_f32(),
        SampleType::F32 => bytemuck::pod_read_unaligned(bytes),
        SampleType::U32 => bytemuck::pod_read_unaligned::<u32>(bytes) as f32,
    }
}

fn explain(error: Error) -> FormatError {
    match error {
        Error::NotSupported(what) => Kind::Exr.unsupported(what),
        Error::Invalid(what) if what.contains("missing bytes") => FormatError::new(CUT_OFF),
        error => Kind::Exr.damaged(error),
    }
}
