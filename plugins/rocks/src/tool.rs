//! Picking and placing rocks in the viewport, and drawing a scatter's own outline.

use egui::{Stroke, Ui};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use limelight_api::{Action, Command, Cx, Marker, Outline, Placing, Tool, View, placed, theme};
use limelight_derive::Keyed;
use limelight_derive::overrides::Corrected;
use limelight_document::{Edit, Id, Record};
use limelight_geometry::{Polygon, Polyline, Random, millimetres, rounded};
use limelight_world::course::Course;
use limelight_world::{Aabb, Ray};
use serde_json::json;

use crate::model::{Mode, Rock, RockOverride, Scatter};
use crate::placed::{PlacedRock, design};
use crate::scatter::Ground;
use crate::{items, panel};

/// A copy can be boxed, and a removed one is marked, once it is this many points across.
const MARKED_FROM: f32 = 5.0;

pub const COMMANDS: [Command; 4] = [
    Command::adding("Add rock", add),
    Command::adding("Place rocks", |cx| start(cx, PLACING)),
    Command::adding("Scatter rocks in an area", |cx| scatter(cx, Mode::Inside)),
    Command::adding("Scatter rocks along a line", |cx| scatter(cx, Mode::Along)),
];

/// The session's draft.
#[derive(Clone, Default)]
struct Brush {
    /// The design that was last chosen.
    rock: String,
    mode: Mode,
}

/// The design that is selected, or that the selection is made of, or else the last one that was.
pub fn current<'a>(cx: &mut Cx<'a>) -> Option<(&'a Id, &'a Rock)> {
    let (document, brush) = (cx.document(), cx.session.draft::<Brush>());
    let named = cx.session.selection.active().and_then(|path| match path.split_once('/')? {
        (Rock::SECTION, id) => Some(id.to_owned()),
        (Scatter::SECTION | RockOverride::SECTION, _) => {
            Some(cx.snapshot.get(&format!("{path}/rock")).ok()?.as_str()?.to_owned())
        }
        _ => None,
    });
    let own = named
        .iter()
        .map(String::as_str)
        .chain([&*brush.rock, ""])
        .find_map(|name| design(document, name))?;
    cx.session.set_draft(Brush { rock: own.0.to_string(), ..brush });
    Some(own)
}

pub fn add(cx: &mut Cx) {
    let others = || cx.document().records::<Rock>().map(|own| own.1);
    let taken: Vec<DVec3> =
        others().filter(|own| !own.hidden).map(|own| own.position.into()).collect();
    let mut rock = Rock { position: cx.free_ground(3.0, &taken).into(), ..Rock::default() };
    rock.form.seed += others().count() as u32;
    let bounds = rock.bounds();
    cx.add("Add rock", Rock::SECTION, "rock", rock);
    cx.actions.extend([Action::Frame(bounds), Action::Reveal(panel::TITLE)]);
}

fn start(cx: &mut Cx, placing: Placing) {
    match current(cx) {
        Some(_) => cx.session.placing = Some(placing),
        None => {
            cx.actions.push(Action::Refuse("Add a rock first, for these to be copies of.".into()))
        }
    }
}

/// Each click stands a copy there, turned at random.
pub const PLACING: Placing = Placing {
    label: "Place rocks",
    on_surfaces: false,
    click: |cx, point| {
        let Some((id, rock)) = current(cx) else { return };
        let mut random = Random::named(&format!("{point:.2}"));
        let record = json!({
            "position": millimetres(point),
            "rock": id,
            "variation": random.bits() % u64::from(rock.variations),
            "rotation_deg": [0, random.bits() % 360, 0],
        });
        let stem = format!("manual-{}", cx.snapshot.world.grid.tile_at(point.xz()));
        cx.add("Place rock", RockOverride::SECTION, &stem, record);
    },
};

/// Of the selected outline of the course, or else of one that is then drawn.
pub fn scatter(cx: &mut Cx, mode: Mode) {
    cx.session.set_draft(Brush { mode, ..cx.session.draft() });
    let outline = cx
        .session
        .selection
        .active()
        .and_then(|own| own.strip_prefix("outlines/"))
        .map(String::from);
    match outline.filter(|_| current(cx).is_some()) {
        Some(outline) => add_scatter(cx, Scatter { outline, ..Scatter::default() }),
        None => {
            start(cx, DRAWING);
            cx.session.selection.set([]);
        }
    }
}

fn add_scatter(cx: &mut Cx, shape: Scatter) {
    let Some((id, rock)) = current(cx) else { return };
    let mode = cx.session.draft::<Brush>().mode;
    let seed = 1 + cx.document().records::<Scatter>().count() as u32;
    let spacing = rounded(rock.size * if mode == Mode::Along { 0.8 } else { 2.0 }, 1).max(0.1);
    cx.add(
        "Scatter rocks",
        Scatter::SECTION,
        "scatter",
        Scatter { rock: id.to_string(), mode, seed, spacing, ..shape },
    );
}

/// Each click adds a point to the selected scatter, or begins one.
const DRAWING: Placing = Placing {
    label: "Scatter rocks",
    on_surfaces: false,
    click: |cx, point| match selected_scatter(cx).filter(|own| own.1.outline.is_empty()) {
        Some((id, own)) => {
            let points = [own.corners(), vec![tidy(point.xz())]].concat();
            cx.edit(DRAWING.label, [Edit::set(format!("{}/points", Scatter::path(&id)), points)]);
        }
        None => {
            add_scatter(cx, Scatter { points: vec![tidy(point.xz()).into()], ..Scatter::default() })
        }
    },
};

fn tidy(point: DVec2) -> DVec2 {
    point.map(|part| rounded(part, 2))
}

pub fn selected_scatter<'a>(cx: &Cx<'a>) -> Option<(String, &'a Scatter)> {
    let id = cx.session.selection.active()?.strip_prefix("rock_scatters/")?;
    Some((id.to_owned(), cx.document().record(id)?))
}

pub fn tool() -> Tool {
    Tool { markers, pick, overlay, shows_through_camera: true, ..Tool::named("Rocks") }
}

/// As an ellipsoid in its box, which is near enough to tell neighbours apart.
fn meet(ray: Ray, bounds: Aabb, world_from_mesh: glam::Affine3A) -> Option<f32> {
    let (ray, half) = (ray.placed(world_from_mesh.inverse()), bounds.size() * 0.55);
    let (origin, way) = ((ray.origin - bounds.center()) / half, ray.direction / half);
    let nearest = -origin.dot(way) / way.length_squared();
    let inside = 1.0 - (origin + way * nearest).length_squared();
    (inside > 0.0 && nearest > 0.0).then(|| nearest - (inside / way.length_squared()).sqrt())
}

fn pick(cx: &Cx, ray: Ray) -> Option<(f32, String)> {
    let designs = cx.document().records::<Rock>().filter(|own| !own.1.hidden && !own.1.locked);
    let designs = designs.filter_map(|(id, own)| {
        Some((meet(ray, own.build().bounds(), own.world_from_mesh())?, Rock::path(id)))
    });
    let copies = cx.snapshot.channel::<Corrected<PlacedRock>>()?.iter().filter_map(|own| {
        let build = design(cx.document(), &own.stance.rock)?.1.build();
        Some((meet(ray, build.bounds(), own.world_from_mesh(build))?, RockOverride::path(&own.id)))
    });
    designs.chain(copies).min_by(|a, b| a.0.total_cmp(&b.0))
}

/// Rocks show themselves, so only a box needs points to catch.
fn markers(cx: &Cx, view: &View) -> Vec<Marker> {
    let Some(rocks) = cx.snapshot.channel::<Corrected<PlacedRock>>() else { return Vec::new() };
    let marker = |own: &PlacedRock| {
        let (place, size_m) =
            (own.position.as_vec3(), items::placed_bounds(cx.snapshot, own).size().length());
        view.visible(place).filter(|_| view.scale_at(place) * size_m > MARKED_FROM)?;
        Some(Marker::new(RockOverride::path(&own.id), place, theme::TEXT, 0.0))
    };
    let removed = rocks.matches.removed.iter().filter(|_| cx.session.look_through.is_none());
    let boxed = rocks.iter().take(if view.is_boxing { usize::MAX } else { 0 }).filter_map(marker);
    boxed.chain(removed.filter_map(marker).map(Marker::removed)).collect()
}

fn overlay(ui: &mut Ui, cx: &mut Cx, view: &View) {
    let (painter, stroke) = (ui.painter().clone(), Stroke::new(1.0, theme::ACCENT));
    placed::draw_moves::<PlacedRock>(&painter, cx, view, RockOverride::SECTION);
    let ring = |bounds: Aabb| {
        let (center, half) = (bounds.center().with_y(bounds.min.y), bounds.size() * 0.62);
        let point = |step: u8| {
            let (sin, cos) = (f32::from(step) / 32.0 * std::f32::consts::TAU).sin_cos();
            cx.snapshot.on_ground((center + Vec3::new(cos, 0.0, sin) * half).xz().as_dvec2())
        };
        view.ring(&painter, &(0..32).map(point).collect::<Vec<_>>(), stroke);
    };
    let is_drawn = |path: &&str| {
        path.starts_with("placed_rocks/")
            || path
                .strip_prefix("rocks/")
                .and_then(|id| cx.document().record::<Rock>(id))
                .is_some_and(|own| !own.hidden)
    };
    cx.session
        .selection
        .iter()
        .filter(is_drawn)
        .filter_map(|path| cx.snapshot.bounds(path))
        .for_each(ring);

    let Some(((id, scatter), course)) =
        selected_scatter(cx).zip(cx.snapshot.channel::<Keyed<Course>>())
    else {
        return;
    };
    let (ground, is_closed) =
        (Ground::of(scatter, course).unwrap_or_default(), scatter.mode == Mode::Inside);
    if is_closed {
        view.drape(
            &painter,
            cx.snapshot,
            ground.polygons().iter().flat_map(Polygon::edges),
            stroke,
        );
    } else {
        view.drape(
            &painter,
            cx.snapshot,
            ground.curves().iter().flat_map(Polyline::segments),
            stroke,
        );
    }
    let points = if scatter.outline.is_empty() { scatter.corners() } else { Vec::new() };
    let outline =
        Outline { snapshot: cx.snapshot, noun: "scatter", points: &points, is_closed, snap: &tidy };
    if cx.session.is_placing(DRAWING) {
        outline.preview(ui, view);
    } else if let Some((label, points)) = outline.handles(ui, view) {
        cx.edit(label, [Edit::set(format!("{}/points", Scatter::path(&id)), points)]);
    }
}
