//! The `demo` sample: a minute in a candle-lit library. Its models, pictures and music are all made here.
//!
//! It writes the sample as a script would, by paths, so it needs no other plugin.

mod art;
mod cast;
mod film;
mod finishes;
mod models;
mod music;
mod room;
mod shop;

use glam::{Affine3A, Vec3};
use limelight_api::{Registry, Sample};
use limelight_document::Edit;
use limelight_document::sections::SourceFile;
use rayon::prelude::*;

/// A name in `sources/`, and what makes its bytes.
type File = (&'static str, fn() -> Vec<u8>);

const SHADER: File =
    ("moonbeam.wgsl", || include_bytes!("../../../assets/samples/moonbeam.wgsl").into());

pub fn register(registry: &mut Registry) {
    registry.samples.push(Sample {
        name: "demo",
        title: "The night library",
        summary: "A minute of cameras, candles, glass and metaballs, keyed to music.",
        picture: include_bytes!("../../../assets/samples/demo.png"),
        edits,
    });
}

fn edits() -> Vec<Edit> {
    let files = [&music::FILES[..], &art::FILES, &models::FILES, &[room::FILE, SHADER]].concat();
    let source = |(name, make): File| Edit::put(name, SourceFile::new(make().into()));
    let sources = files.into_par_iter().map(source).collect();
    [sources, finishes::edits(), cast::edits(), film::edits()].concat()
}

/// The room has twelve bays. In its own frame, each stands toward -Z and faces the middle.
fn bay(number: u32) -> Affine3A {
    Affine3A::from_rotation_y((30.0 * number as f32).to_radians())
}

/// A point of a bay's frame, in the world and to the millimetre.
fn at(number: u32, point: [f32; 3]) -> [f64; 3] {
    limelight_geometry::millimetres(bay(number).transform_point3(Vec3::from(point)).as_dvec3())
        .into()
}
