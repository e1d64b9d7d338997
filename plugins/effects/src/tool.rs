//! Picking and moving balls and flocks in the viewport, and a flock's trails.

use egui::{Painter, Stroke, Ui};
use glam::{Vec3, Vec4};
use limelight_api::{Cx, Marker, Snapshot, Tool, View, icons, theme};
use limelight_document::{Id, Record};
use limelight_flock::STEPS_PER_S;
use limelight_world::{Aabb, Ray};

use crate::draw::balls_of;
use crate::flights::Flying;
use crate::model::{Ball, Flock, Metaballs, single};

const MOST_TRAILS: usize = 48;

pub fn tool() -> Tool {
    Tool {
        markers,
        pick,
        overlay,
        shows_through_camera: true,
        ..Tool::named("Metaballs and flocks")
    }
}

pub fn bounds(snapshot: Snapshot, path: &str) -> Option<Aabb> {
    let spheres = match path.split_once('/')? {
        (Metaballs::SECTION, id) => balls_of(snapshot, &Id::from(id)),
        (Ball::SECTION, id) => vec![snapshot.document.record::<Ball>(id)?.sphere()],
        (Flock::SECTION, id) => {
            spheres_of(&Flying::all(snapshot).find(|own| **own.id == *id)?).collect()
        }
        _ => return None,
    };
    spheres.iter().map(|own| Aabb::around(own.truncate(), own.w)).reduce(Aabb::union)
}

fn spheres_of(flying: &Flying) -> impl Iterator<Item = Vec4> + use<> {
    let model_m = (!flying.flock.asset.is_empty()).then_some(flying.flock.spacing as f32 / 3.0);
    flying.boids().map(move |(boid, size)| boid.position.extend(model_m.unwrap_or(size)))
}

fn pick(cx: &Cx, ray: Ray) -> Option<(f32, String)> {
    let meet = |sphere: Vec4| {
        let closest = (sphere.truncate() - ray.origin).dot(ray.direction);
        let inside = sphere.w * sphere.w
            - (ray.origin + ray.direction * closest).distance_squared(sphere.truncate());
        (inside > 0.0 && closest > inside.sqrt()).then(|| closest - inside.sqrt())
    };
    let balls = cx.animated.records::<Ball>().filter(|(_, own)| !own.hidden && !own.locked);
    let balls = balls.filter_map(|(id, own)| Some((meet(own.sphere())?, Ball::path(id))));
    let flocks = Flying::all(cx.now()).filter(|own| !own.flock.locked);
    let flocks = flocks.filter_map(|own| {
        Some((spheres_of(&own).filter_map(meet).min_by(f32::total_cmp)?, Flock::path(own.id)))
    });
    balls.chain(flocks).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn markers(cx: &Cx, view: &View) -> Vec<Marker> {
    let balls = cx.animated.records::<Ball>().filter(|(_, own)| view.is_boxing && !own.hidden);
    let mut markers: Vec<_> = balls
        .map(|(id, own)| Marker::new(Ball::path(id), single(own.position), theme::TEXT, 0.0))
        .collect();
    for (id, flock) in cx.animated.records::<Flock>().filter(|(_, own)| !own.hidden) {
        let (path, is_selected) =
            (Flock::path(id), cx.session.selection.contains(&Flock::path(id)));
        let marker = |field, place, icon, radius| Marker {
            moves: Some(field),
            icon: Some(icon),
            ..Marker::new(path.clone(), single(place), theme::SKY, radius)
        };
        markers
            .extend(is_selected.then(|| marker("target", flock.target, icons::ICON_TARGET, 8.0)));
        markers.extend(
            (is_selected && flock.obstacle_radius > 0.0)
                .then(|| marker("obstacle", flock.obstacle, icons::ICON_BLOCK, 8.0)),
        );
        markers.extend(
            (is_selected || cx.session.look_through.is_none())
                .then(|| marker("position", flock.position, icons::ICON_RAVEN, 10.0)),
        );
    }
    markers
}

fn outline(painter: &Painter, view: &View, sphere: Vec4, stroke: Stroke) {
    let (across, up) =
        (sphere.truncate() - view.camera.origin()).normalize_or(Vec3::Y).any_orthonormal_pair();
    let point = |step: u8| {
        let (sin, cos) = (f32::from(step) / 48.0 * std::f32::consts::TAU).sin_cos();
        sphere.truncate() + (across * cos + up * sin) * sphere.w
    };
    view.ring(painter, &(0..48).map(point).collect::<Vec<_>>(), stroke);
}

fn overlay(ui: &mut Ui, cx: &mut Cx, view: &View) {
    let (painter, selection) = (ui.painter(), &cx.session.selection);
    for ball in
        selection.iter().filter_map(|path| cx.animated.record::<Ball>(path.strip_prefix("balls/")?))
    {
        outline(painter, view, ball.sphere(), Stroke::new(1.0, theme::ACCENT));
    }
    for flying in Flying::all(cx.now()).filter(|own| selection.contains(&Flock::path(own.id))) {
        let Flock { obstacle, obstacle_radius, .. } = *flying.flock;
        outline(
            painter,
            view,
            single(obstacle).extend(obstacle_radius as f32),
            Stroke::new(1.0, theme::SKY),
        );
        trails(painter, view, &flying, cx.snapshot.time_s);
    }
}

/// From blue at the slowest speed to yellow at the fastest, and fading with age.
fn trails(painter: &Painter, view: &View, flying: &Flying, time_s: f64) {
    let (step, steps) =
        (flying.flown.step_at(time_s).0, (flying.flock.trails * STEPS_PER_S) as u32);
    let (past, [slowest, fastest]) = (
        flying.flown.flight.checkpoints(step.saturating_sub(steps), step),
        flying.flock.rules().speeds,
    );
    for (index, (mut later, _)) in flying.boids().enumerate().take(MOST_TRAILS) {
        for (state, &boid) in past.iter().rev().map_while(|own| Some((own, own.boids.get(index)?)))
        {
            let pace = ((boid.velocity.length() - slowest) / (fastest - slowest).max(1e-3))
                .clamp(0.0, 1.0);
            let color = theme::SKY
                .lerp_to_gamma(theme::YELLOW, pace)
                .gamma_multiply(1.0 - (step - state.step) as f32 / steps.max(1) as f32);
            view.line(painter, [later.position, boid.position], Stroke::new(1.2, color));
            later = boid;
        }
    }
}
