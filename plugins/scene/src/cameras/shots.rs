//! The shot track, which cuts between cameras.

use limelight_api::references::Reference;
use limelight_api::{Operation, Problem, Severity, Snapshot, World};
use limelight_derive::Pass;
use limelight_document::sections::{Moment, Shot, Timeline};
use limelight_document::{Document, Edit, Record};
use limelight_geometry::rounded;
use schemars::JsonSchema;
use serde::Deserialize;

use super::keying::{self, check_time};
use super::model::Camera;

/// A cut this near another takes its place.
const SAME_CUT_S: f64 = 1e-3;

pub const CAMERA: Reference = Reference {
    kind: "camera",
    none: "None",
    options: |snapshot, _| snapshot.ids(Camera::SECTION).map(ToString::to_string).collect(),
    name_of: |path| path.strip_prefix("cameras/").map(String::from),
};

/// Cuts to a camera, in a new shot or in the one that begins at that time.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cut {
    /// Its id.
    pub camera: String,
    /// In seconds.
    pub time: f64,
}

impl Cut {
    pub fn unchecked_edits(&self, snapshot: Snapshot) -> Vec<Edit> {
        let (document, shots) = (snapshot.document, Shot::in_order(snapshot.document));
        let same = shots.iter().rfind(|(start_s, ..)| (start_s - self.time).abs() < SAME_CUT_S);
        if let Some((_, id, _)) = same {
            return vec![Edit::set(format!("shots/{id}/camera"), &self.camera)];
        }
        // It counts in rows if the last shot does.
        let like = shots.last().map(|(.., shot)| (*shot).clone()).unwrap_or_default();
        let time = rounded(document.settings::<Timeline>().time_in(like.when().1, self.time), 6);
        let cut = Shot { camera: self.camera.clone(), time, ..like };
        // A first shot covers all before it, which would lose what was seen there.
        let opening = snapshot.main_camera().filter(|main| **main != *self.camera);
        match opening.filter(|_| shots.is_empty() && self.time > 0.0) {
            Some(main) => vec![
                Edit::put("shot", Shot { camera: main.to_string(), ..Shot::default() }),
                Edit::put("shot-2", cut),
            ],
            None => vec![Edit::put(document.free_id(Shot::SECTION, "shot"), cut)],
        }
    }
}

impl Operation for Cut {
    const NAME: &'static str = "cut";

    fn edits(&self, snapshot: Snapshot) -> Result<Vec<Edit>, String> {
        keying::camera(snapshot.document, &self.camera)?;
        check_time(self.time)?;
        Ok(self.unchecked_edits(snapshot))
    }
}

pub fn check(document: &Document, _: &mut Pass, world: &mut World) {
    for (start_s, id, shot) in Shot::in_order(document) {
        if document.record::<Camera>(&shot.camera).is_none() {
            let path = Shot::path(id);
            let fault = match shot.camera.as_str() {
                "" => "has no camera".into(),
                camera => format!("cuts to the camera {camera}, which does not exist"),
            };
            let message =
                format!("{path}, at {} s, {fault}. It is passed over.", rounded(start_s, 3));
            let problem = Problem::new(Severity::Warning, message);
            world.problems.push(problem.fix("Remove shot", vec![Edit::unset(&path)]).about(path));
        }
    }
}
