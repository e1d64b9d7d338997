//! What a plugin adds to the viewport, over the picture.

use egui::{Color32, Painter, Pos2, Rect, Stroke};
use glam::{Mat4, Vec3, Vec4, vec2};
use limelight_world::{Camera, Ray};

use crate::pose::KeyOf;
use crate::{Cx, Icon, Scene, icons, theme};

#[derive(Clone, Copy)]
pub struct Tool {
    /// Its entry in the Overlays menu.
    pub name: &'static str,
    /// Points that can be clicked, boxed and moved.
    pub markers: fn(&Cx, &View) -> Vec<Marker>,
    /// The path of the thing that a ray meets, and how far along the ray.
    pub pick: fn(&Cx, Ray) -> Option<(f32, String)>,
    /// Whether its things hide a point from the camera.
    pub hides: fn(&Cx, &View, Vec3) -> bool,
    /// Lines, labels and handles.
    pub overlay: fn(&mut egui::Ui, &mut Cx, &View),
    /// Guides that belong in the picture itself, in the window only.
    pub paint: fn(&Cx, &mut Scene),
    /// Through a project's camera the picture is what matters, so only these tools draw there.
    pub shows_through_camera: bool,
    /// Its colours would be misread over the heat map, so it is hidden there.
    pub hides_on_heat_map: bool,
    /// Its part of the viewport's toolbar.
    pub buttons: fn(&mut egui::Ui, &mut Cx),
}

impl Tool {
    pub fn named(name: &'static str) -> Self {
        Self {
            name,
            markers: |_, _| Vec::new(),
            pick: |_, _| None,
            hides: |_, _, _| false,
            overlay: |_, _, _| {},
            paint: |_, _| {},
            shows_through_camera: false,
            hides_on_heat_map: false,
            buttons: |_, _| {},
        }
    }
}

pub struct Marker {
    /// Of the thing that it selects.
    pub path: String,
    /// The field that dragging it sets.
    pub moves: Option<&'static str>,
    pub position: Vec3,
    pub color: Color32,
    pub radius: f32,
    pub icon: Option<Icon>,
    /// It is drawn as an outline, round something that is in the picture.
    pub is_hollow: bool,
    /// Behind something, it is drawn faintly rather than not at all.
    pub shows_through: bool,
    /// For a point of a thing's path: the keys that it selects and moves, in place of the thing.
    pub keys: Vec<KeyOf>,
}

impl Marker {
    pub fn new(path: String, position: Vec3, color: Color32, radius: f32) -> Self {
        Self {
            path,
            moves: Some("position"),
            position,
            color,
            radius,
            icon: None,
            is_hollow: false,
            shows_through: true,
            keys: Vec::new(),
        }
    }

    /// As a removed thing is marked, so that it can be found and restored.
    pub fn removed(self) -> Self {
        Self {
            moves: None,
            color: theme::TEXT_WEAK,
            radius: 6.0,
            icon: Some(icons::ICON_CLOSE),
            ..self
        }
    }
}

/// The viewport's camera and its place on screen.
#[derive(Clone, Copy)]
pub struct View {
    pub camera: Camera,
    pub rect: Rect,
    /// Whether a box is being dragged out, which is when markers with no radius may be needed.
    pub is_boxing: bool,
    clip_from_relative: Mat4,
    forward: Vec3,
}

impl View {
    pub fn new(camera: Camera, rect: Rect) -> Self {
        Self {
            camera,
            rect,
            is_boxing: false,
            forward: camera.axes()[2],
            clip_from_relative: camera.clip_from_relative(rect.aspect_ratio()),
        }
    }

    fn clip(&self, point: Vec3) -> Vec4 {
        self.clip_from_relative * (point - self.camera.origin()).extend(1.0)
    }

    fn on_screen(&self, clip: Vec4) -> Pos2 {
        self.rect.center() + egui::vec2(clip.x, -clip.y) / clip.w * self.rect.size() / 2.0
    }

    /// Where a point in front of the camera is on screen, perhaps outside the viewport.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        Some(self.clip(point)).filter(|clip| clip.w > 0.05).map(|clip| self.on_screen(clip))
    }

    /// The same, for points inside the viewport only.
    pub fn visible(&self, point: Vec3) -> Option<Pos2> {
        self.project(point).filter(|&at| self.rect.contains(at))
    }

    pub fn ray(&self, at: Pos2) -> Ray {
        let point = (at - self.rect.center()) / self.rect.size() * 2.0;
        self.camera.ray(vec2(point.x, -point.y), self.rect.aspect_ratio())
    }

    /// Screen points for each metre at a place.
    pub fn scale_at(&self, point: Vec3) -> f32 {
        self.rect.height() / 2.0 / self.camera.half_height_at(point)
    }

    /// The same if the camera were turned to it, so that what is behind is not taken to be near.
    pub fn scale_round(&self, point: Vec3) -> f32 {
        self.scale_at(self.camera.eye + self.forward * point.distance(self.camera.eye))
    }

    /// The same for the ground there, which shrinks as it is seen edge-on. What is spread over the
    /// ground goes by this, or it would pile up on the horizon.
    pub fn ground_scale_at(&self, point: Vec3) -> f32 {
        let facing = if self.camera.plan {
            1.0
        } else {
            (self.camera.eye - point).normalize_or_zero().y.abs() * 1.6
        };
        self.scale_at(point) * facing.clamp(0.1, 1.0)
    }

    /// A square grip on a point. Returns where the pointer is while it is dragged.
    pub fn handle(
        &self,
        ui: &mut egui::Ui,
        point: Vec3,
        label: &str,
        color: Color32,
    ) -> Option<Pos2> {
        let rect = Rect::from_center_size(self.project(point)?, egui::Vec2::splat(18.0));
        let response = ui.interact(rect, ui.scope_id().with(label), egui::Sense::DRAG);
        response
            .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, label));
        let fill =
            if response.hovered() || response.dragged() { theme::TEXT_STRONG } else { color };
        ui.painter().rect(
            rect.shrink(4.5),
            2,
            fill,
            Stroke::new(1.5, theme::BACKDROP),
            egui::StrokeKind::Outside,
        );
        let moved = response.dragged_by(egui::PointerButton::Primary)
            && response.drag_delta() != egui::Vec2::ZERO;
        response.on_hover_text(label).interact_pointer_pos().filter(|_| moved)
    }

    /// The part of a line that is in view.
    pub fn line(&self, painter: &Painter, ends: [Vec3; 2], stroke: Stroke) {
        let [mut a, mut b] = ends.map(|point| self.clip(point));
        for plane in [Vec4::X, Vec4::NEG_X, Vec4::Y, Vec4::NEG_Y].map(|side| side + Vec4::W * 1.05)
        {
            let (da, db) = (a.dot(plane), b.dot(plane));
            match (da > 0.0, db > 0.0) {
                (false, false) => return,
                (false, true) => a = a.lerp(b, da / (da - db)),
                (true, false) => b = a.lerp(b, da / (da - db)),
                (true, true) => {}
            }
        }
        if a.w.min(b.w) > 1e-4 {
            painter.line_segment([self.on_screen(a), self.on_screen(b)], stroke);
        }
    }

    pub fn ring(&self, painter: &Painter, points: &[Vec3], stroke: Stroke) {
        for (&a, &b) in points.iter().zip(points.iter().cycle().skip(1)) {
            self.line(painter, [a, b], stroke);
        }
    }

    /// A polygon's outline at a height.
    pub fn outline(
        &self,
        painter: &Painter,
        polygon: &limelight_geometry::Polygon,
        height: f64,
        stroke: Stroke,
    ) {
        for edge in polygon.edges() {
            self.line(
                painter,
                [edge.0, edge.1].map(|point| limelight_geometry::lift(point, height).as_vec3()),
                stroke,
            );
        }
    }

    /// The corners are in the order of [`limelight_world::Aabb::corners`].
    pub fn wire_box(&self, painter: &Painter, corners: [Vec3; 8], stroke: Stroke) {
        for (corner, axis) in (0..8)
            .flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis)))
            .filter(|(corner, axis)| corner & axis == 0)
        {
            self.line(painter, [corners[corner], corners[corner | axis]], stroke);
        }
    }
}
