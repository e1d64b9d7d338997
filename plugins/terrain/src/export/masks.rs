//! An 8-bit image for each surface.

use std::io;

use glam::DVec2;
use limelight_api::Snapshot;
use limelight_api::export::{Exporter, Files, Frame, Options};
use limelight_derive::Keyed;
use limelight_formats::image::{Pixels, encode_png};
use limelight_geometry::{Bounds, Raster};
use limelight_world::course::Surface;
use rayon::prelude::*;
use serde_json::json;

use super::checked;
use crate::masks::Masks;
use crate::model::TerrainSettings;

/// The pixels that are painted at once, each way.
const PIECE: usize = 64;

pub const EXPORTER: Exporter = Exporter {
    name: "masks",
    summary: "A smooth-edged image for each surface, over the same ground as the heightmap",
    plays_curves: false,
    earlier: |_| {
        let packed = (0..Surface::ALL.len().div_ceil(4)).map(packed_path);
        Surface::ALL.into_iter().map(path).chain(packed).chain(["masks.json".into()]).collect()
    },
    draws: |_| false,
    has_tile: |_, _| false,
    has_content: |snapshot| {
        snapshot.channel::<Keyed<Masks>>().is_some_and(|own| own.surfaces().next().is_some())
    },
    write,
};

fn path(surface: Surface) -> String {
    format!("masks/{}.png", surface.name())
}

fn packed_path(number: usize) -> String {
    format!("masks_rgba_{}.png", number + 1)
}

/// An image for each of `surfaces`. With `bare`, that surface takes what no other has.
fn paint(
    masks: &Masks,
    surfaces: &[Surface],
    frame: Frame,
    raster: Raster,
    bare: Option<Surface>,
) -> Vec<Vec<u8>> {
    let (size, cell, world_from_frame) = (raster.size, raster.cell(), frame.world_from_frame());
    let band = |top: usize| {
        let rows = PIECE.min(size - top);
        let mut images = vec![vec![0_u8; rows * size]; surfaces.len()];
        for left in (0..size).step_by(PIECE) {
            let min = raster.bounds.min + DVec2::new(left as f64, top as f64) * cell;
            let piece =
                Raster { bounds: Bounds { min, max: min + cell * PIECE as f64 }, size: PIECE };
            let near = Bounds::of(
                piece
                    .bounds
                    .grown(cell.x)
                    .corners()
                    .map(|own| world_from_frame.transform_point2(own)),
            );
            let layers = masks.within(near).paint(piece, world_from_frame.inverse());
            let image_of = |surface: Surface| surfaces.iter().position(|&own| own == surface);
            let layers: Vec<_> = layers
                .iter()
                .filter_map(|(surface, shares)| Some((image_of(*surface)?, shares)))
                .collect();
            let bare = bare.and_then(image_of);
            for (row, column) in (0..rows)
                .flat_map(|row| (0..PIECE.min(size - left)).map(move |column| (row, column)))
            {
                // The running sum is what is rounded, so the bytes never add up to more than 255.
                let (mut sum, mut given, pixel) = (0.0, 0, row * size + left + column);
                for (image, shares) in &layers {
                    sum += shares[row * PIECE + column];
                    let whole = (sum * 255.0).round() as u8;
                    images[*image][pixel] = whole - std::mem::replace(&mut given, whole);
                }
                bare.into_iter().for_each(|image| images[image][pixel] += u8::MAX - given);
            }
        }
        images
    };
    let bands: Vec<_> = (0..size).into_par_iter().step_by(PIECE).map(band).collect();
    (0..surfaces.len())
        .map(|image| bands.iter().flat_map(|band| &band[image]).copied().collect())
        .collect()
}

fn write(snapshot: Snapshot, options: &Options) -> io::Result<Files> {
    let (frame, settings) =
        (super::frame(snapshot)?, snapshot.document.settings::<TerrainSettings>());
    checked(options.size.unwrap_or(frame.size) as usize)?;
    let raster = frame.pixels(options.size, options.engine, frame.size);
    let (size, masks) =
        (checked(raster.size)?, snapshot.channel::<Keyed<Masks>>().cloned().unwrap_or_default());
    let bare = settings.normalise_masks.then_some(Surface::Rough);
    let mut surfaces: Vec<_> = masks.surfaces().chain(bare).collect();
    surfaces.sort();
    surfaces.dedup();
    let images = paint(&masks, &surfaces, frame, raster, bare);
    let single = surfaces
        .par_iter()
        .zip(&images)
        .map(|(&surface, image)| Ok((path(surface), encode_png(size, Pixels::Grey8(image))?)));
    let mut files = single.collect::<io::Result<Files>>()?;
    let mut packed = Vec::new();
    for (number, (four, names)) in
        images.chunks(4).zip(surfaces.chunks(4)).enumerate().filter(|_| settings.pack_masks)
    {
        let pixel = |index: usize| {
            [0, 1, 2, 3].map(|channel| four.get(channel).map_or(0, |image| image[index]))
        };
        let rgba: Vec<u8> = (0..raster.size * raster.size).flat_map(pixel).collect();
        files.push((packed_path(number), encode_png(size, Pixels::Rgba8(&rgba))?));
        packed.push(json!({ "file": packed_path(number), "channels": names }));
    }
    let description =
        json!({ "surfaces": surfaces, "normalised": settings.normalise_masks, "packed": packed });
    files.push(("masks.json".into(), frame.describe(raster, description)));
    Ok(files)
}
