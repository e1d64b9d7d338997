//! Where the export frame lies.

use limelight_api::export::Frame;
use limelight_api::{Problem, Severity, Snapshot};
use limelight_document::{Document, Edit, Record};
use limelight_geometry::Bounds;
use limelight_world::Aabb;

use crate::model::{FrameSettings, TerrainSettings};

pub fn over(document: &Document, terrain: Bounds) -> Frame {
    let own = document.settings::<FrameSettings>();
    let side_m = if own.side > 0.0 { own.side } else { terrain.size().max_element().max(0.01) };
    let center =
        glam::dvec2(own.x.unwrap_or(terrain.center().x), own.z.unwrap_or(terrain.center().y));
    let size = document.settings::<TerrainSettings>().size;
    Frame { center, side_m, angle_deg: own.angle_deg, size }
}

pub fn bounds(snapshot: Snapshot, path: &str) -> Option<Aabb> {
    let frame = snapshot.channel::<Frame>().filter(|_| path == FrameSettings::SECTION)?;
    Some(snapshot.ground_box(Bounds::of(frame.corners())))
}

pub fn stray(frame: Frame, terrain: Bounds) -> Option<Problem> {
    let (path, message) =
        (FrameSettings::SECTION, "The export frame is off the terrain, so its images are blank.");
    (!Bounds::of(frame.corners()).touches(terrain)).then(|| {
        let fit = vec![Edit::set(path, FrameSettings::default())];
        Problem::new(Severity::Warning, message).fix("Fit", fit).about(path.into())
    })
}
