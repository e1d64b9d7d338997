use egui::Stroke;
use glam::{Vec3, vec2};
use limelight_api::{Cx, Marker, Tool, View, icons, theme};
use limelight_world::{Aabb, Ray};

use crate::model::{Camera, Light, Prop, single};

pub fn tool() -> Tool {
    Tool { markers, pick, overlay, ..Tool::named("Cameras, lights and props") }
}

fn markers(cx: &Cx, _: &View) -> Vec<Marker> {
    let mut markers = Vec::new();
    let is_selected = |path: &str| cx.session.selection.contains(path);
    for (id, camera) in cx
        .animated
        .records::<Camera>()
        .filter(|(id, _)| cx.session.look_through.as_ref() != Some(id))
    {
        let path = format!("cameras/{id}");
        let target = Marker {
            moves: Some("target"),
            ..Marker::new(path.clone(), single(camera.target), theme::SKY, 5.0)
        };
        markers.extend(is_selected(&path).then_some(target));
        markers.push(Marker {
            icon: Some(icons::ICON_VIDEOCAM),
            ..Marker::new(path, single(camera.position), theme::SKY, 10.0)
        });
    }
    for (id, light) in cx.animated.records::<Light>() {
        // Through a camera the picture is what matters, so lights can be picked but are not marked.
        let radius = if cx.session.look_through.is_some() { 0.0 } else { 8.0 };
        markers.push(Marker {
            icon: Some(icons::ICON_LIGHTBULB),
            ..Marker::new(format!("lights/{id}"), single(light.position), theme::YELLOW, radius)
        });
    }
    markers.extend(cx.animated.records::<Prop>().map(|(id, prop)| {
        Marker::new(format!("props/{id}"), single(prop.position), theme::TEXT, 0.0)
    }));
    markers
}

/// Props are picked by their boxes, and a ring by its rim.
fn pick(cx: &Cx, ray: Ray) -> Option<(f32, String)> {
    let hit = |prop: &Prop| {
        let model_from_world = prop.world_from_model().inverse();
        let (origin, direction) = (
            model_from_world.transform_point3(ray.origin),
            model_from_world.transform_vector3(ray.direction),
        );
        if prop.shape == crate::model::Shape::Ring {
            let distance = -origin.y / direction.y;
            return (distance > 0.0
                && (0.43..0.53).contains(&(origin + direction * distance).length()))
            .then_some(distance);
        }
        let [a, b] = [-0.5, 0.5].map(|side| (Vec3::splat(side) - origin) / direction);
        let (enter, leave) = (a.min(b).max_element(), a.max(b).min_element());
        (0.0 < enter && enter <= leave).then_some(enter)
    };
    let hits = cx
        .animated
        .records::<Prop>()
        .filter_map(|(id, prop)| Some((hit(prop)?, format!("props/{id}"))));
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}

fn overlay(ui: &mut egui::Ui, cx: &mut Cx, view: &View) {
    let (painter, stroke) = (ui.painter(), Stroke::new(1.0, theme::ACCENT));
    for path in cx.session.selection.iter() {
        match path.split_once('/') {
            Some(("props", id)) => {
                let Some(prop) = cx.animated.record::<Prop>(id) else { continue };
                view.wire_box(
                    painter,
                    Aabb::around(Vec3::ZERO, 0.5)
                        .corners()
                        .map(|corner| prop.world_from_model().transform_point3(corner)),
                    stroke,
                );
            }
            // The camera's view, out to the plane that is in focus.
            Some(("cameras", id)) if cx.session.look_through.as_deref() != Some(id) => {
                let Some(camera) = cx.now().camera(id) else { continue };
                let (forward, focus_m) =
                    (camera.axes()[2], camera.lens.map_or(1.0, |(focus_m, _)| focus_m));
                let rays = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)]
                    .map(|corner| camera.ray(corner, 16.0 / 9.0));
                let corners = rays
                    .map(|ray| ray.origin + ray.direction * focus_m / ray.direction.dot(forward));
                view.ring(painter, &corners, stroke);
                corners
                    .into_iter()
                    .for_each(|corner| view.line(painter, [camera.eye, corner], stroke));
            }
            _ => {}
        }
    }
}
