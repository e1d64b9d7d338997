use egui::Stroke;
use glam::Vec3Swizzles;
use limelight_api::{Cx, Tool, View, theme, widgets};
use limelight_derive::Keyed;
use limelight_geometry::{Bounds, Segment};
use limelight_world::Ray;
use limelight_world::city::{Building, City};

/// Tiles are named once they are this many points across on screen.
const NAMED_FROM: f32 = 76.0;
/// Only buildings this near a marker are asked whether they hide it, which keeps that quick.
const HIDING_REACH_M: f32 = 160.0;
const PICK_REACH_M: f32 = 20_000.0;

pub fn tools() -> [Tool; 2] {
    [
        Tool { overlay: tile_names, paint: tile_grid, ..Tool::named("Tile grid") },
        Tool { pick, hides, overlay: selection, ..Tool::named("Roads and buildings") },
    ]
}

fn tile_grid(cx: &Cx, scene: &mut limelight_api::Scene) {
    let city = cx.snapshot.channel::<Keyed<City>>().filter(|city| !city.tiles.is_empty());
    scene.tile_grid = city.map(|city| {
        (city.grid.tile_size_m as f32, [city.bounds.min.as_vec2(), city.bounds.max.as_vec2()])
    });
}

fn tile_names(ui: &mut egui::Ui, cx: &mut Cx, view: &View) {
    let Some(city) = cx.snapshot.channel::<Keyed<City>>() else { return };
    let on_ground = cx.snapshot.grounder();
    for &tile in &city.tiles {
        let center = on_ground(city.grid.center(tile));
        if let Some(at) = view
            .visible(center)
            .filter(|_| view.ground_scale_at(center) * city.grid.tile_size_m as f32 > NAMED_FROM)
        {
            widgets::tag(ui.painter(), at, &tile.to_string(), theme::ACCENT.gamma_multiply(0.85));
        }
    }
}

fn pick(cx: &Cx, ray: Ray) -> Option<(f32, String)> {
    let city = cx.snapshot.channel::<Keyed<City>>()?;
    let drawn = city.whole.buildings.iter().filter(|building| building.role.is_extruded());
    let building = drawn
        .filter_map(|building| Some((hit(building, ray)?, &building.id)))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    building.map(|(distance, id)| (distance, format!("buildings/{id}"))).or_else(|| {
        let ground = cx.snapshot.hit_ground(ray)?;
        let point = ground.xz().as_dvec2();
        let site = city.site(city.grid.tile_at(point), 20.0);
        let stretch = site
            .stretches()
            .into_iter()
            .find(|stretch| stretch.segment.distance(point) < stretch.half_width_m)?;
        Some((ground.distance(ray.origin), format!("roads/{}", stretch.road.id)))
    })
}

fn hides(cx: &Cx, view: &View, point: glam::Vec3) -> bool {
    let Some(city) = cx.snapshot.channel::<Keyed<City>>().filter(|_| !view.camera.plan) else {
        return false;
    };
    let ray = Ray {
        origin: point + glam::Vec3::Y,
        direction: (view.camera.eye - point).normalize_or_zero(),
    };
    let length_m = view.camera.eye.distance(point).min(HIDING_REACH_M);
    let reach =
        Bounds::of([0.0, length_m].map(|along| (point + ray.direction * along).xz().as_dvec2()));
    let near = city
        .grid
        .tiles_in(reach.min, reach.max)
        .filter_map(|tile| city.districts.get(&tile))
        .flat_map(|district| &district.buildings);
    near.filter(|building| building.footprint.bounds().touches(reach))
        .any(|building| hit(building, ray).is_some_and(|along| along < length_m))
}

fn hit(building: &Building, ray: Ray) -> Option<f32> {
    // The part of the ray that is between the building's base and its top.
    let [a, b] = [building.base_m, building.top_m]
        .map(|height| (height as f32 - ray.origin.y) / ray.direction.y);
    let (near, far) = (a.min(b).max(0.0), a.max(b).min(PICK_REACH_M));
    let [from, to] =
        [near, far].map(|distance| (ray.origin + ray.direction * distance).xz().as_dvec2());
    let share = if building.footprint.contains(from) {
        0.0
    } else {
        building.footprint.hit(Segment(from, to))?.0
    };
    (near < far).then_some(near + share as f32 * (far - near))
}

fn selection(ui: &mut egui::Ui, cx: &mut Cx, view: &View) {
    outlines(ui, cx, view);
    crate::road_tool::handles(ui, cx, view);
}

fn outlines(ui: &egui::Ui, cx: &Cx, view: &View) {
    let Some(city) = cx.snapshot.channel::<Keyed<City>>() else { return };
    let (painter, stroke) = (ui.painter(), Stroke::new(1.5, theme::ACCENT));
    for path in cx.session.selection.iter() {
        match path.split_once('/') {
            Some(("roads", id)) => {
                let segments =
                    city.whole.road(id).into_iter().flat_map(|road| road.line.segments());
                view.drape(painter, cx.snapshot, segments, stroke);
            }
            Some(("buildings", id)) => city
                .whole
                .building(id)
                .into_iter()
                .for_each(|b| view.outline(painter, &b.footprint, b.top_m, stroke)),
            Some(("tiles" | "intersections", _)) => cx
                .snapshot
                .bounds(path)
                .into_iter()
                .for_each(|bounds| view.wire_box(painter, bounds.corners(), stroke)),
            _ => {}
        }
    }
}
