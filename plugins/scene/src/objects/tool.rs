//! The viewport's marks and outlines for instances, props, lights and cameras.

use egui::Stroke;
use glam::{Affine3A, Vec3, vec2};
use limelight_api::{Cx, Marker, Scene, Tool, View, icons, theme};
use limelight_world::Beam;

use super::hierarchy::Hierarchy;
use super::instance::Instance;
use super::light::Light;
use super::single;
use super::solids::{self, bounds, own_box, pick};
use crate::cameras::model::Camera;

/// A spot's cone is drawn this long.
const CONE_M: f32 = 4.0;

pub fn tools() -> [Tool; 2] {
    [
        Tool {
            markers: solid_markers,
            pick,
            overlay: outlines,
            ..Tool::named("Instances and props")
        },
        Tool { markers, overlay, paint, ..Tool::named("Cameras and lights") },
    ]
    .map(|tool| Tool { shows_through_camera: true, ..tool })
}

fn paint(cx: &Cx, scene: &mut Scene) {
    scene.focus_plane =
        cx.current_camera().filter(|_| cx.session.shows_focus).and_then(|id| cx.now().camera(&id));
}

fn markers(cx: &Cx, _: &View) -> Vec<Marker> {
    let Some(tree) = Hierarchy::of(cx.now()) else { return Vec::new() };
    let mut markers = Vec::new();
    for (id, camera) in cx
        .animated
        .records::<Camera>()
        .filter(|(id, camera)| !camera.hidden && cx.session.look_through.as_ref() != Some(id))
    {
        let (path, frame) = (format!("cameras/{id}"), tree.frame(&camera.parent));
        let [eye, target] =
            [camera.position, camera.target].map(|point| frame.transform_point3(single(point)));
        let is_selected = cx.session.selection.contains(&path);
        let target =
            Marker { moves: Some("target"), ..Marker::new(path.clone(), target, theme::SKY, 5.0) };
        markers.extend((is_selected && camera.look_at.is_empty()).then_some(target));
        markers.extend((is_selected || cx.session.look_through.is_none()).then(|| Marker {
            icon: Some(icons::ICON_VIDEOCAM),
            ..Marker::new(path, eye, theme::SKY, 10.0)
        }));
    }
    for (id, record) in tree.shown_lights() {
        // Through a camera the picture is what matters, so lights can be picked but are not marked.
        let radius = if cx.session.look_through.is_some() { 0.0 } else { 8.0 };
        let light = record.light().placed(tree.frame(&record.parent));
        let icon =
            [icons::ICON_LIGHTBULB, icons::ICON_HIGHLIGHT, icons::ICON_SUNNY][record.kind as usize];
        markers.push(Marker {
            icon: Some(icon),
            ..Marker::new(format!("lights/{id}"), light.position, theme::YELLOW, radius)
        });
    }
    markers
}

/// Groups have a mark. The others have points for a box to catch, made only while one may be dragged.
fn solid_markers(cx: &Cx, view: &View) -> Vec<Marker> {
    let Some(tree) = Hierarchy::of(cx.now()) else { return Vec::new() };
    let groups = cx.animated.records::<Instance>().filter(|(id, own)| {
        own.asset.is_empty() && !tree.hides(id) && cx.session.look_through.is_none()
    });
    let mut markers: Vec<Marker> = groups
        .map(|(id, _)| Marker {
            icon: Some(icons::ICON_FOLDER),
            ..Marker::new(
                format!("instances/{id}"),
                tree.frame(id).translation.into(),
                theme::TEXT,
                8.0,
            )
        })
        .collect();
    if view.is_boxing {
        let boxes = solids::boxes(cx.now(), tree)
            .map(|(section, id, bounds)| (section, id, bounds.center()));
        let seen = boxes.filter(|(.., center)| view.visible(*center).is_some());
        markers.extend(seen.map(|(section, id, center)| {
            Marker::new(format!("{section}/{id}"), center, theme::TEXT, 0.0)
        }));
    }
    markers
}

fn outlines(ui: &mut egui::Ui, cx: &mut Cx, view: &View) {
    let Some(tree) = Hierarchy::of(cx.now()) else { return };
    for (section, id) in cx.session.selection.iter().filter_map(|path| path.split_once('/')) {
        let of_group = || Some((bounds(cx.now(), &format!("{section}/{id}"))?, Affine3A::IDENTITY));
        if let Some((bounds, frame)) = own_box(tree, section, id).or_else(of_group) {
            view.wire_box(
                ui.painter(),
                bounds.corners().map(|corner| frame.transform_point3(corner)),
                Stroke::new(1.0, theme::ACCENT),
            );
        }
    }
}

fn overlay(ui: &mut egui::Ui, cx: &mut Cx, view: &View) {
    let (painter, stroke) = (ui.painter(), Stroke::new(1.0, theme::ACCENT));
    let cone = |tip: Vec3, rim: &[Vec3]| {
        view.ring(painter, rim, stroke);
        rim.iter()
            .step_by(rim.len() / 4)
            .for_each(|&point| view.line(painter, [tip, point], stroke));
    };
    for path in cx.session.selection.iter() {
        match path.split_once('/') {
            Some(("lights", id)) => {
                let Some(light) = cx.animated.record::<Light>(id) else { continue };
                let light = light.light().placed(cx.now().world_from_parent(path));
                let (across, up) = light.direction.any_orthonormal_pair();
                if let Beam::Spot { outer_deg, .. } = light.beam {
                    let (sin, cos) = outer_deg.to_radians().sin_cos();
                    let around = (0..32).map(|step| {
                        glam::Vec2::from_angle(step as f32 / 32.0 * std::f32::consts::TAU) * sin
                    });
                    let rim: Vec<_> = around
                        .map(|turn| {
                            light.position
                                + (light.direction * cos + across * turn.x + up * turn.y) * CONE_M
                        })
                        .collect();
                    cone(light.position, &rim);
                } else if light.beam == Beam::Directional {
                    view.line(
                        painter,
                        [light.position, light.position + light.direction * CONE_M],
                        stroke,
                    );
                }
            }
            // The camera's view, out to the plane that is in focus.
            Some(("cameras", id)) if cx.session.look_through.as_deref() != Some(id) => {
                let Some(camera) = cx.now().camera(id) else { continue };
                let (forward, focus_m) =
                    (camera.axes()[2], camera.lens.map_or(1.0, |(focus_m, _)| focus_m));
                let rays = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)]
                    .map(|corner| {
                        camera.ray(corner, cx.session.picture_aspect.unwrap_or(16.0 / 9.0))
                    });
                cone(
                    camera.eye,
                    &rays.map(|ray| {
                        ray.origin + ray.direction * focus_m / ray.direction.dot(forward)
                    }),
                );
            }
            _ => {}
        }
    }
}
