//! The song, the tempo, and curves made from notes.
//!
//! It publishes the `Waveform` and `NoteLanes` channels, and draws nothing on the timeline itself.

mod curves;
mod files;
mod import;
mod markers;
mod model;
mod panel;
mod playback;
mod stages;
mod tempo;

use limelight_api::{PanelKind, Place, Registry, Workspace, icons};
use limelight_document::Record;
use limelight_document::sections::CurveFile;

pub use model::Music;
pub use playback::Playback;

pub fn register(registry: &mut Registry) {
    registry.section::<model::Music>();
    registry.section::<model::MidiFile>();
    registry.section::<curves::Recipe>();
    registry.section::<curves::Made>();
    // Before the one that takes any asset which is imported again.
    registry.importers.insert(0, import::IMPORTER);
    registry.drawing_steps.push(stages::derive);
    // Markers and curves are placed by the tempo.
    registry.followers.extend([tempo::follow, markers::follow, curves::follow]);
    registry.operation::<curves::Recipe>();
    registry.operation::<curves::Reset>();
    registry.operation::<markers::FromNotes>();
    registry.operation::<tempo::FromMidi>();
    registry.references.extend(files::REFERENCES);
    registry.inspectors.push((CurveFile::SECTION, panel::inspect_curve));
    registry.panels.push(PanelKind {
        title: "Music",
        icon: icons::ICON_MUSIC_NOTE,
        workspaces: &[Workspace::Animation],
        place: Place::Right,
        create: || Box::new(panel::MusicPanel::default()),
    });
}
