//! One function for each fuzz target. Any input may be refused, but none may panic, hang or take all the memory.

use std::hint::black_box;

use limelight_bake::grid;
use limelight_curve::Curve;
use limelight_formats::MapFile;
use limelight_survey::Format;
use limelight_sync::files::{read_xml, track_file};
use limelight_sync::protocol::Parser;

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
    black_box(MapFile::read(bytes).is_ok());
}

/// glTF, COLLADA, OBJ and its materials, FBX and Alembic.
pub fn model(bytes: &[u8]) {
    let companion = |_: &str| Some(bytes.into());
    black_box(limelight_models::companions("", bytes));
    black_box(limelight_models::read("model.obj", bytes, &companion).is_ok());
}

/// DDS, and the pictures that other crates decode.
pub fn texture(bytes: &[u8]) {
    black_box(limelight_formats::texture::read("picture", bytes).is_ok());
}

/// IES, `.cube` and world files.
pub fn tables(bytes: &[u8]) {
    black_box(limelight_formats::ies::read(bytes).is_ok());
    black_box(limelight_formats::lut::read(bytes).is_ok());
    black_box(limelight_formats::aerial::read_world_file(bytes).is_ok());
}

/// A MIDI file.
pub fn midi(bytes: &[u8]) {
    black_box(limelight_sound::midi::Score::read(bytes).is_ok());
}

/// Scans, rasters and meshes.
pub fn survey(bytes: &[u8]) {
    let folder = tempfile::tempdir().expect("there is room for a file");
    let path = folder.path().join("survey.xyz");
    std::fs::write(&path, bytes).expect("there is room for a file");
    if let Some(format) = Format::of_file(&path, true) {
        black_box(limelight_survey::read(&path, format, &Default::default()).is_ok());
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
