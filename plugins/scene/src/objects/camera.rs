use glam::{Affine3A, Vec3};
use limelight_api::widgets::{self, property_row};
use limelight_api::{Cx, Snapshot, icons, theme};
use limelight_document::{Document, Edit, Record, safe_name};
use limelight_geometry::rounded;
use limelight_world::library::ReadyModel;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::hierarchy::Hierarchy;
use super::single;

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
    #[schemars(extend("unit" = "m", "live" = true))]
    pub target: [f64; 3],
    /// From the bottom of the picture to its top.
    #[schemars(title = "Field of view", range(min = 1, max = 170), extend("unit" = "°", "soft_max" = 100, "live" = true, "when" = "lens=own"))]
    pub fov_deg: f64,
    /// Things this far ahead are sharp.
    #[schemars(range(min = 0.05, max = 100_000), extend("unit" = "m", "soft_max" = 40, "live" = true))]
    pub focus_distance: f64,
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
            fov_deg: 40.0,
            focus_distance: 10.0,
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
    /// Whether it only looks through a model's own camera.
    pub fn is_stand_in(&self) -> bool {
        self.lens == Lens::FromParent
            && self.parent.contains('/')
            && (self.position, self.roll_deg, &self.target[..2]) == ([0.0; 3], 0.0, &[0.0; 2][..])
    }

    /// In its parent's space.
    pub fn view(&self, tree: Option<Hierarchy>) -> limelight_world::Camera {
        let inherited = tree
            .filter(|_| self.lens == Lens::FromParent)
            .and_then(|tree| tree.node(&self.parent)?.0.fov_deg);
        limelight_world::Camera {
            fov_deg: inherited.map_or(self.fov_deg as f32, |fov_deg| fov_deg.clamp(1.0, 170.0)),
            roll_deg: self.roll_deg as f32,
            lens: Some((self.focus_distance as f32, self.f_stop as f32)),
            ..limelight_world::Camera::looking(single(self.position), single(self.target))
        }
    }
}

/// In world space.
pub fn find(snapshot: Snapshot, id: &str) -> Option<limelight_world::Camera> {
    let (record, tree) = (snapshot.document.record::<Camera>(id)?, Hierarchy::of(snapshot));
    let (view, frame) =
        (record.view(tree), tree.map(|tree| tree.frame(&record.parent)).unwrap_or_default());
    if frame == Affine3A::IDENTITY {
        return Some(view);
    }
    Some(view.aimed(
        frame * view.world_from_view(),
        frame.transform_vector3(view.target - view.eye).length().max(0.1),
    ))
}

/// The edits that attach a camera to each of a model's own, focused on the model and stopped down.
pub fn of_model(document: &Document, instance: &str, model: &ReadyModel) -> Vec<Edit> {
    let (pose, mut document, mut edits) =
        (model.parsed.pose(&[], 0.0), document.clone(), Vec::new());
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
        edits.push(Edit::put(document.free_id(Camera::SECTION, &safe_name(&node.name)), camera));
        document = document.apply(edits.last()).unwrap_or(document);
    }
    edits
}

/// Focal length is the field of view by another name, so it has no field of its own.
pub fn inspect(ui: &mut egui::Ui, cx: &mut Cx, paths: &[String]) {
    let id = paths[0].trim_start_matches("cameras/");
    let Some((view, record)) = cx.now().camera(id).zip(cx.animated.record::<Camera>(id)) else {
        return;
    };
    let before_mm = rounded(f64::from(view.focal_length_m()) * 1000.0, 1);
    let mut length_mm = before_mm;
    ui.add_enabled_ui(record.lens == Lens::Own, |ui| {
        property_row(
            ui,
            "Focal length",
            "On a 36 x 24 mm sensor. It sets the field of view.",
            false,
            |ui| {
                widgets::number(
                    ui,
                    ui.available_width() - theme::ROW,
                    "Focal length",
                    "mm",
                    5.0,
                    &mut length_mm,
                )
            },
        )
    });
    if length_mm != before_mm {
        let fov_deg = limelight_world::Camera::fov_deg_of(length_mm.max(1.0) as f32 / 1000.0)
            .clamp(1.0, 170.0);
        cx.edit(
            "Set focal length",
            paths
                .iter()
                .map(|path| Edit::set(format!("{path}/fov_deg"), rounded(fov_deg.into(), 4))),
        );
    }
    ui.horizontal_wrapped(|ui| {
        limelight_api::placed::place_button(
            ui,
            cx,
            icons::ICON_CENTER_FOCUS_STRONG,
            limelight_api::FOCUSING,
        );
        let is_on = cx.session.shows_focus;
        cx.session.shows_focus ^= widgets::button(
            ui,
            icons::ICON_BLUR_LINEAR,
            "Focus plane",
            "Mark what is sharp",
            is_on,
        )
        .clicked();
    });
}
