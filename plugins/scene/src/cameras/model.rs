use glam::{Affine3A, Vec3};
use limelight_api::Snapshot;
use limelight_document::{Document, Edit, FreeIds, Id, Record, safe_name};
use limelight_geometry::rounded;
use limelight_world::library::ReadyModel;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::subject;
use crate::objects::hierarchy::Hierarchy;
use crate::objects::single;

/// The range of `focus_distance`.
const FOCUS_M: [f32; 2] = [0.05, 100_000.0];
/// The flat working views that Maya leaves in its files as cameras.
const MAYA_VIEWS: [&str; 3] = ["front", "side", "top"];

/// A full-frame camera with a thin lens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Camera {
    /// Where it stands.
    #[schemars(extend("unit" = "m", "live" = true))]
    pub position: [f64; 3],
    /// The point that it looks at.
    #[schemars(extend("unit" = "m", "live" = true, "when" = "look_at="))]
    pub target: [f64; 3],
    /// A thing to keep looking at, in place of the target.
    #[schemars(extend("refers" = "subject"))]
    pub look_at: String,
    /// From that thing's origin to the point looked at, along the world's axes.
    #[schemars(extend("unit" = "m", "live" = true, "hidden" = true))]
    pub look_offset: [f64; 3],
    /// From the bottom of the picture to its top.
    #[schemars(title = "Field of view", range(min = 1, max = 170), extend("unit" = "°", "soft_max" = 100, "live" = true, "when" = "lens=own"))]
    pub fov_deg: f64,
    /// Things this far ahead are sharp.
    #[schemars(range(min = 0.05, max = 100_000), extend("unit" = "m", "soft_max" = 40, "live" = true, "when" = "focus_on="))]
    pub focus_distance: f64,
    /// A thing to keep sharp, in place of the focus distance.
    #[schemars(title = "Focus follows", extend("refers" = "subject"))]
    pub focus_on: String,
    /// The point of that thing which is sharp, along its own axes.
    #[schemars(extend("unit" = "m", "live" = true, "hidden" = true))]
    pub focus_offset: [f64; 3],
    /// A lower number blurs more of what is out of focus.
    #[schemars(title = "F-stop", range(min = 0.05, max = 128), extend("soft_max" = 8, "live" = true))]
    pub f_stop: f64,
    /// Counter-clockwise about its line of sight.
    #[schemars(title = "Roll", extend("unit" = "°", "soft_max" = 360, "live" = true))]
    pub roll_deg: f64,
    /// Where its parent is a camera in a model, it can take that one's field of view.
    pub lens: Lens,
    /// The instance that it moves with, or after a slash, a node of that instance's model.
    #[schemars(extend("refers" = "parent"))]
    pub parent: String,
    /// It is not marked in the viewport.
    pub hidden: bool,
    /// It cannot be picked or moved in the viewport.
    pub locked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Lens {
    Own,
    FromParent,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            position: [0.0, 2.0, 10.0],
            target: [0.0, 1.0, 0.0],
            look_at: String::new(),
            look_offset: [0.0; 3],
            fov_deg: 40.0,
            focus_distance: 10.0,
            focus_on: String::new(),
            focus_offset: [0.0; 3],
            f_stop: 2.8,
            roll_deg: 0.0,
            lens: Lens::Own,
            parent: String::new(),
            hidden: false,
            locked: false,
        }
    }
}

impl Record for Camera {
    const SECTION: &'static str = "cameras";
}

impl Camera {
    /// One that sees what a view does, focused on its target.
    pub fn of_view(view: limelight_world::Camera) -> Self {
        let [position, target] = [view.eye, view.target]
            .map(|point| point.to_array().map(|part| rounded(part.into(), 2)));
        let focus_distance = f64::from(view.eye.distance(view.target)).round().clamp(1.0, 10_000.0);
        let fov_deg = rounded(view.fov_deg.into(), 3);
        Self { position, target, fov_deg, focus_distance, ..Self::default() }
    }

    /// Whether it only looks through a model's own camera.
    pub fn is_stand_in(&self) -> bool {
        self.lens == Lens::FromParent
            && self.look_at.is_empty()
            && self.parent.contains('/')
            && (self.position, self.roll_deg, &self.target[..2]) == ([0.0; 3], 0.0, &[0.0; 2][..])
    }

    /// In its parent's space.
    pub fn view(&self, tree: Option<Hierarchy>) -> limelight_world::Camera {
        let inherited = tree
            .filter(|_| self.lens == Lens::FromParent)
            .and_then(|tree| tree.node(&self.parent)?.0.fov_deg);
        let looked_at = tree.and_then(|tree| {
            let origin = Vec3::from(subject::frame(tree, &self.look_at)?.translation);
            let parent_from_world = tree.frame(&self.parent).inverse();
            Some(parent_from_world.transform_point3(origin + single(self.look_offset)))
        });
        let target = looked_at.filter(|point| point.is_finite()).unwrap_or(single(self.target));
        limelight_world::Camera {
            fov_deg: inherited.map_or(self.fov_deg as f32, |fov_deg| fov_deg.clamp(1.0, 170.0)),
            roll_deg: self.roll_deg as f32,
            lens: Some((self.focus_distance as f32, self.f_stop as f32)),
            ..limelight_world::Camera::looking(single(self.position), target)
        }
    }
}

/// In world space.
pub fn find(snapshot: Snapshot, id: &str) -> Option<limelight_world::Camera> {
    let (record, tree) = (snapshot.document.record::<Camera>(id)?, Hierarchy::of(snapshot));
    let (view, frame) =
        (record.view(tree), tree.map(|tree| tree.frame(&record.parent)).unwrap_or_default());
    let mut view = if frame == Affine3A::IDENTITY {
        view
    } else {
        let distance_m = frame.transform_vector3(view.target - view.eye).length().max(0.1);
        view.aimed(frame * view.world_from_view(), distance_m)
    };
    if let Some(followed) = tree.and_then(|tree| subject::frame(tree, &record.focus_on)) {
        let point = followed.transform_point3(single(record.focus_offset));
        view.lens = Some((focus_distance_m(&view, point), record.f_stop as f32));
    }
    Some(view)
}

/// What makes a point sharp: its depth along the line of sight.
pub fn focus_distance_m(view: &limelight_world::Camera, point: Vec3) -> f32 {
    (point - view.eye).dot(view.axes()[2]).clamp(FOCUS_M[0], FOCUS_M[1])
}

/// A new camera's name, where the artist gives none.
pub fn free_id(snapshot: Snapshot) -> Id {
    let stem = if snapshot.main_camera().is_none() { "main" } else { "camera" };
    snapshot.document.free_id(Camera::SECTION, stem)
}

/// The edits that attach a camera to each of a model's own, focused on the model and stopped down.
pub fn of_model(document: &Document, instance: &str, model: &ReadyModel) -> Vec<Edit> {
    let pose = model.parsed.pose(&[], 0.0);
    let (mut ids, mut edits) = (FreeIds::of(document, Camera::SECTION), Vec::new());
    let is_from_maya =
        MAYA_VIEWS.iter().all(|name| pose.nodes.iter().any(|node| node.name == *name));
    for (node, place) in pose.nodes.iter().zip(&pose.model_from_node) {
        let Some(fov_deg) =
            node.fov_deg.filter(|_| !(is_from_maya && MAYA_VIEWS.contains(&node.name.as_str())))
        else {
            continue;
        };
        let away_m = Some(model.bounds.center().distance(place.translation.into()))
            .filter(|away_m| away_m.is_normal());
        let focus_distance = rounded(away_m.unwrap_or(10.0).clamp(0.5, 10_000.0).into(), 2);
        let ahead = focus_distance / f64::from(place.transform_vector3(Vec3::Z).length().max(1e-3));
        let camera = Camera {
            position: [0.0; 3],
            target: [0.0, 0.0, -rounded(ahead, 3).max(1e-3)],
            fov_deg: rounded(fov_deg.clamp(1.0, 170.0).into(), 3),
            focus_distance,
            f_stop: 22.0,
            lens: Lens::FromParent,
            parent: format!("{instance}/{}", node.name),
            ..Camera::default()
        };
        edits.push(Edit::put(ids.take(&safe_name(&node.name)), camera));
    }
    edits
}
