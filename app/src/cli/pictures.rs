//! `limelight render` and `play`.

use anyhow::{Result, bail};
use limelight_api::{Severity, Snapshot};
use limelight_document::Edit;
use limelight_document::sections::Timeline;
use limelight_world::Camera;

use super::arguments::{Play, Render};
use super::project::{Project, sound};
use super::{tell, with_bar};
use crate::pictures::{Shoot, Viewpoint, frame_count};
use crate::player;

pub fn render(mut project: Project, arguments: &Render) -> Result<()> {
    project.require(|_, _| true)?;
    let viewpoint = match (arguments.eye.zip(arguments.target), &arguments.camera) {
        (Some((eye, target)), _) if eye == target => {
            bail!("--eye and --target are the same point, so there is no direction to look in")
        }
        (Some((eye, target)), _) => Viewpoint::Fixed(Camera::looking(eye, target)),
        (None, Some(id)) => Viewpoint::Named(id.as_str().into()),
        (None, None) => Viewpoint::Opening,
    };
    let to_the_end =
        |rate| frame_count(arguments.time, project.document.settings::<Timeline>().duration, rate);
    let shoot = Shoot {
        out: arguments.out.clone(),
        size: arguments.size,
        viewpoint,
        time_s: arguments.time,
        frames: arguments
            .fps
            .or(crate::video::suffix_of(&arguments.out)
                .map(|_| project.document.settings::<Timeline>().fps))
            .map(|rate| (rate, arguments.frames.unwrap_or_else(|| to_the_end(rate)))),
        edits: arguments.sky.iter().flat_map(|sky| limelight_api::sky_edits(sky)).collect(),
        mode: arguments.mode,
        quality: arguments.quality,
    };
    let world = project.derive_all();
    for problem in world.problems.iter().filter(|problem| problem.severity == Severity::Warning) {
        tell(format!("warning: {}", problem.message));
    }
    with_bar(|progress| shoot.take(project.snapshot(&world), progress))
}

pub fn play(mut project: Project, arguments: &Play) -> Result<()> {
    project.require(|_, _| true)?;
    let world = sound(project.derive_all())?;
    let document = project
        .document
        .apply([&Edit::set("timeline/looping", false)])
        .unwrap_or_else(|_| project.document.clone());
    let &Play { time: from_s, repeat: repeats, window: is_windowed, quality, .. } = arguments;
    let snapshot = Snapshot { document: &document, ..project.snapshot(&world) };
    player::run(snapshot, player::Options { from_s, repeats, is_windowed, quality })
}
