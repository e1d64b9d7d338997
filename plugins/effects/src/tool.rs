//! Adding, picking and moving balls and flocks in the viewport, and a flock's trails.

use egui::{Painter, Stroke, Ui};
use glam::{DVec3, Vec3, Vec4};
use limelight_api::{Action, Command, Cx, Marker, Snapshot, Tool, View, icons, theme};
use limelight_curve::{Curve, Interpolation, Key, Outside};
use limelight_document::sections::CurveFile;
use limelight_document::{Edit, Id, Record, animate};
use limelight_flock::STEPS_PER_S;
use limelight_geometry::millimetres;
use limelight_world::{Aabb, Ray};

use crate::draw::balls_of;
use crate::flights::Flying;
use crate::model::{Ball, Flock, Metaballs, single};
use crate::panel;

const MOST_TRAILS: usize = 48;
/// A new flock's target goes once round a circle of this radius in that time.
const LAP_M: f64 = 3.0;
const LAP_S: f64 = 8.0;

pub const ADD_METABALLS: Command = Command::adding("Add metaballs", |cx| {
    let (id, center) =
        (cx.document().free_id(Metaballs::SECTION, Metaballs::SECTION), ahead(cx, 1.0));
    let mut document = cx.document().clone();
    let mut edits = vec![Edit::put(id.clone(), Metaballs::default())];
    for offset in [[-0.5, 0.0, 0.0], [0.5, 0.0, 0.0], [0.0, 0.85, 0.0]] {
        let position = millimetres(center + DVec3::from(offset)).into();
        edits.push(Edit::put(
            document.free_id(Ball::SECTION, "ball"),
            Ball { metaballs: id.to_string(), position, ..Ball::default() },
        ));
        document = document.apply(edits.last()).unwrap_or(document);
    }
    cx.edit("Add metaballs", edits);
    show(cx, Metaballs::path(&id));
});

pub const ADD_BALL: Command = Command::adding("Add ball", |cx| {
    let ((metaballs, mut edits), id) =
        (current_metaballs(cx), cx.document().free_id(Ball::SECTION, "ball"));
    edits.push(Edit::put(
        id.clone(),
        Ball { metaballs, position: ahead(cx, 0.5).into(), ..Ball::default() },
    ));
    cx.edit("Add ball", edits);
    show(cx, Ball::path(&id));
});

pub const ADD_FLOCK: Command = Command::adding("Add flock", |cx| {
    let ((metaballs, mut edits), id) =
        (current_metaballs(cx), cx.document().free_id(Flock::SECTION, "flock"));
    let (center, path) = (ahead(cx, 2.0), format!("{}/target", Flock::path(&id)));
    let flock = Flock {
        metaballs,
        position: center.into(),
        target: center.into(),
        head_start: 2.0,
        ..Flock::default()
    };
    edits.push(Edit::put(id.clone(), flock));
    edits.extend(lap(cx, &path, &format!("{id}.target"), center));
    cx.edit("Add flock", edits);
    show(cx, Flock::path(&id));
});

pub const COMMANDS: [Command; 3] = [ADD_METABALLS, ADD_BALL, ADD_FLOCK];

/// A curve that repeats, and its binding.
fn lap(cx: &Cx, path: &str, name: &str, center: DVec3) -> [Edit; 2] {
    let key = |step: u8| {
        let (sin, cos) = (f64::from(step) * std::f64::consts::TAU / 8.0).sin_cos();
        let place = millimetres(center + DVec3::new(cos, 0.2 * sin * cos, -sin) * LAP_M);
        Key::new(f64::from(step) * LAP_S / 8.0, &place.to_array(), Interpolation::Auto)
    };
    let mut curve = Curve::new(3, (0..=8).map(key).collect());
    (curve.before, curve.after) = (Outside::Cycle, Outside::Cycle);
    let id = cx.document().free_id(CurveFile::SECTION, name);
    [animate::bind(cx.document(), path, &id), Edit::put(id, CurveFile(curve))]
}

fn show(cx: &mut Cx, path: String) {
    cx.session.selection.set([path]);
    cx.actions.push(Action::Reveal(panel::TITLE));
}

/// What the viewport looks at, at least some way above the ground.
fn ahead(cx: &Cx, height_m: f32) -> DVec3 {
    let target = cx.camera().target;
    (target.with_y(target.y.max(height_m)).as_dvec3() * 10.0).round() / 10.0
}

/// The selection's, or else the first, with the edit that adds them if there are none.
fn current_metaballs(cx: &Cx) -> (String, Vec<Edit>) {
    let named = cx.session.selection.active().and_then(|path| match path.split_once('/')? {
        (Metaballs::SECTION, id) => Some(id),
        (Ball::SECTION, id) => Some(cx.document().record::<Ball>(id)?.metaballs.as_str()),
        _ => None,
    });
    match Metaballs::named(cx.document(), named.unwrap_or_default()) {
        Some((id, _)) => (id.to_string(), Vec::new()),
        None => {
            (Metaballs::SECTION.into(), vec![Edit::put(Metaballs::SECTION, Metaballs::default())])
        }
    }
}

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
        (Ball::SECTION, id) => vec![sphere_of(snapshot.document.record(id)?)],
        (Flock::SECTION, id) => {
            spheres_of(&Flying::all(snapshot).find(|own| **own.id == *id)?).collect()
        }
        _ => return None,
    };
    spheres.iter().map(|own| Aabb::around(own.truncate(), own.w)).reduce(Aabb::union)
}

fn sphere_of(ball: &Ball) -> Vec4 {
    single(ball.position).extend(ball.radius as f32)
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
    let balls = balls.filter_map(|(id, own)| Some((meet(sphere_of(own))?, Ball::path(id))));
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
        outline(painter, view, sphere_of(ball), Stroke::new(1.0, theme::ACCENT));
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
