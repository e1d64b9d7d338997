//! The mow map: each pixel holds one piece's angle, never a blend of two.

use limelight_api::Snapshot;
use limelight_api::export::{Exporter, Files, Frame, Options};
use limelight_formats::image::{Pixels, encode_png};
use limelight_geometry::{plan_angle_deg, rounded, wrap_deg};
use limelight_world::mow::Turf;
use serde_json::json;

use crate::items::{pieces, to_json};
use crate::model::MowSettings;

/// Halfway between a stripe mown one way and one mown back.
const UNMOWN: u8 = 128;

pub const EXPORTER: Exporter = Exporter {
    name: "mow",
    summary: "The mow direction image, its coverage and stripes, and a JSON file of pieces",
    plays_curves: false,
    earlier: |_| {
        ["mow.png", "mow_coverage.png", "mow_stripes.png", "mow.json"].map(String::from).into()
    },
    draws: |_| false,
    has_tile: |_, _| false,
    has_content: |snapshot| !pieces(snapshot).is_empty(),
    write,
};

fn write(snapshot: Snapshot, options: &Options) -> std::io::Result<Files> {
    let frame =
        *snapshot.channel::<Frame>().ok_or_else(|| std::io::Error::other("there is no terrain"))?;
    let settings = snapshot.document.settings::<MowSettings>();
    let bits = options.bits.unwrap_or(if settings.sixteen_bits { 16 } else { 8 });
    let raster = frame.pixels(options.size, options.engine, settings.size);
    let (size, world_from_frame) = (raster.size as u32, frame.world_from_frame());
    let frame_from_world = world_from_frame.inverse();

    let full = f64::from((1_u32 << bits) - 1);
    // Each cell is its pixel's value plus one, so that zero can mean empty.
    let mut cells = vec![0_u32; raster.size * raster.size];
    let mut stripes = vec![UNMOWN; cells.len()];
    for swath in snapshot.channel::<Turf>().iter().flat_map(|turf| &turf.0) {
        let mut mow = |index: usize| {
            let pass = swath.at(world_from_frame.transform_point2(raster.center(index)));
            let angle_deg = wrap_deg(rounded(plan_angle_deg(pass.direction), 6));
            cells[index] = (angle_deg / 360.0 * full).round() as u32 + 1;
            stripes[index] =
                (127.5 * (1.0 + swath.shade(pass, settings.stripe_width))).round() as u8;
        };
        for polygon in swath.polygons.iter() {
            let framed = polygon.mapped(|point| frame_from_world.transform_point2(point));
            raster.fill(&framed, |span| span.for_each(&mut mow));
        }
    }
    let coverage: Vec<u8> = cells.iter().map(|&cell| if cell > 0 { u8::MAX } else { 0 }).collect();
    raster.pad(&mut cells, settings.padding as usize);
    let values = cells.into_iter().map(|cell| cell.saturating_sub(1));
    let image = match bits {
        16 => encode_png(
            [size; 2],
            Pixels::Grey16(&values.map(|value| value as u16).collect::<Vec<_>>()),
        ),
        _ => encode_png(
            [size; 2],
            Pixels::Grey8(&values.map(|value| value as u8).collect::<Vec<_>>()),
        ),
    };

    let own = json!({
        "bits": bits,
        "padding": settings.padding,
        "stripe_width": settings.stripe_width,
        "decode": {
            "angle": format!("a = pixel / {full} * 2 * pi, counter-clockwise from east; sample as linear data with no filtering or mips"),
            "gltf": "(cos a, 0, -sin a)",
            "godot": "(cos a, 0, -sin a)",
            "bevy": "(cos a, 0, -sin a)",
            "unity": "(cos a, 0, sin a), with +Z north",
            "unreal": "(cos a, -sin a, 0), with +X east and +Y south",
            "blender": "(cos a, sin a, 0), with +Y north",
        },
        "pieces": pieces(snapshot).iter().map(to_json).collect::<Vec<_>>(),
    });
    let description = frame.describe(raster, own);
    Ok(vec![
        ("mow.png".into(), image?),
        ("mow_coverage.png".into(), encode_png([size; 2], Pixels::Grey8(&coverage))?),
        ("mow_stripes.png".into(), encode_png([size; 2], Pixels::Grey8(&stripes))?),
        ("mow.json".into(), description),
    ])
}
