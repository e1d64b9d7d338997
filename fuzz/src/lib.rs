//! One function for each fuzz target. Any input may be refused, but none may panic, hang or take all the memory.

mod server;

use std::hint::black_box;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use limelight_bake::grid;
use limelight_curve::Curve;
use limelight_document::Schema;
use limelight_document::sections::{Binding, Marker, Moment, Project, Shot, Source, Timeline};
use limelight_document::storage::Files;
use limelight_formats::crs::{self, Projection};
use limelight_formats::{MapFile, aerial};
use limelight_survey::Format;
use limelight_sync::files::{read_xml, track_file};
use limelight_sync::protocol::Parser;
pub use server::server;

/// Some readers catch and report the panics of other crates' decoders. One of our own still ends the run.
pub fn excuse_caught_panics() {
    let abort = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if panic.location().is_some_and(|own| Path::new(own.file()).is_relative()) {
            abort(panic);
        }
    }));
}

/// A `.curve` file.
pub fn curve(bytes: &[u8]) {
    if let Ok(curve) = Curve::parse(bytes) {
        black_box([-1.0, 0.5, 3.0].map(|time| curve.sample(time)));
        let again = Curve::parse(curve.to_text().as_bytes()).expect("what is written reads");
        assert_eq!(again.keys().len(), curve.keys().len());
    }
}

/// OpenStreetMap, GeoJSON, KML, SVG, Maya, and curves as FBX or text.
pub fn map(bytes: &[u8]) {
    let Ok(file) = MapFile::read(bytes) else { return };
    let name = file.crs.clone().unwrap_or_else(|| file.guess_crs().into());
    let placed = crs::world_around(&name, file.center())
        .and_then(|(world, origin)| Projection::between(&name, &world, origin));
    black_box(file.into_map(&placed.unwrap_or(Projection::local(1.0))).is_ok());
}

/// glTF, COLLADA, OBJ and its materials, FBX and Alembic.
pub fn model(bytes: &[u8]) {
    let companion = |_: &str| Some(bytes.into());
    black_box(limelight_models::companions("", bytes));
    black_box(limelight_models::read("model.obj", bytes, &companion).is_ok());
}

/// DDS, and the pictures that other crates decode.
pub fn texture(bytes: &[u8]) {
    black_box(limelight_formats::texture::read("picture.tga", bytes).is_ok());
    black_box((
        aerial::is_in_color(bytes),
        aerial::geotiff_place(bytes),
        aerial::read(bytes).is_ok(),
    ));
}

/// IES, `.cube` and world files.
pub fn tables(bytes: &[u8]) {
    black_box(limelight_formats::ies::read(bytes).is_ok());
    black_box(limelight_formats::lut::read(bytes).is_ok());
    black_box(aerial::read_world_file(bytes).is_ok());
}

/// MIDI files and songs.
pub fn sound(bytes: &[u8]) {
    black_box(limelight_sound::Song::decode(bytes).is_ok());
    black_box(limelight_sound::midi::Score::read(bytes).is_ok());
}

static SCHEMA: LazyLock<Arc<Schema>> = LazyLock::new(|| {
    let mut schema = Schema::default();
    schema.add::<Project>();
    schema.add::<Timeline>();
    schema.add::<Source>();
    schema.add::<Binding>();
    schema.add::<Marker>();
    schema.add::<Shot>();
    schema.into()
});

/// The files of a project's records.
pub fn project(bytes: &[u8]) {
    let changes =
        SCHEMA.sections().map(|own| (format!("{}.json", own.name), Some(bytes.into()))).collect();
    let mut files = Files::new(SCHEMA.clone());
    files.update(&changes);
    let document = files.document();
    let timeline = document.settings::<Timeline>();
    black_box((timeline.seconds_at_row(100.0), Shot::in_order(&document).len()));
}

/// A material or a post effect.
pub fn shader(bytes: &[u8]) {
    black_box(limelight_viewport::compile_shader(&String::from_utf8_lossy(bytes)).is_ok());
}

/// Scans, rasters and meshes.
pub fn survey(bytes: &[u8]) {
    let folder = tempfile::tempdir().expect("there is room for a file");
    let mut tried = Vec::new();
    for suffix in ["xyz", "pts", "ptx", "raw", "obj"] {
        let path = folder.path().join(format!("survey.{suffix}"));
        std::fs::write(&path, bytes).expect("there is room for a file");
        if let Some(format) = Format::of_file(&path, true).filter(|own| !tried.contains(own)) {
            tried.push(format);
            black_box(limelight_survey::read(&path, format, &Default::default()).is_ok());
        }
    }
}

/// What Limelight writes for itself: gridded surveys, cached models and light grids.
pub fn stored(bytes: &[u8]) {
    black_box(limelight_survey::Heights::decode(bytes).is_some());
    black_box(limelight_models::decode(bytes).is_some());
    black_box(grid::file::read_index(&mut std::io::Cursor::new(bytes)).is_ok());
    black_box(
        [grid::COARSE_SIDE, grid::SIDE].map(|side| grid::Volume::decode(bytes, side).is_some()),
    );
}

/// Rocket's files, and what a demo sends to the server, in pieces of any size.
pub fn rocket(bytes: &[u8]) {
    black_box((read_xml::read(bytes).is_ok(), track_file::read(bytes).is_ok()));
    let heard = |piece: usize| {
        let (mut parser, mut messages) = (Parser::default(), Vec::new());
        for piece in [b"hello, synctracker!", bytes].concat().chunks(piece) {
            parser.push(piece);
            while let Some(message) = parser.next_message().transpose() {
                messages.push(format!("{message:?}"));
                if message.is_err() {
                    return messages;
                }
            }
        }
        messages
    };
    assert_eq!(heard(3), heard(usize::MAX));
}
