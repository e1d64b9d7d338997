use glam::Vec3Swizzles;
use limelight_api::{Cx, Marker, Placing, Tool, View, placed, theme};
use limelight_derive::Keyed;
use limelight_derive::overrides::Corrected;
use limelight_document::{Edit, Record};
use limelight_geometry::Polygon;
use limelight_world::city::City;

use crate::measure::{Totals, problems};
use crate::model::LampOverride;
use crate::obstacles::Obstacles;
use crate::verge::facing_deg;
use crate::{Lamp, Source};

/// Lamps are marked where a metre is at least this many points, so that they do not hide the city.
const MARKED_FROM: f32 = 0.9;

/// A new lamp stands on the sidewalk, if there is one, and faces the road.
pub const PLACING: Placing = Placing {
    label: "Add lamp",
    on_surfaces: false,
    click: |cx, point| {
        let city = cx.snapshot.channel::<Keyed<City>>().cloned().unwrap_or_default();
        let site = city.site(city.grid.tile_at(point.xz()), 30.0);
        let obstacles = Obstacles::new(&site);
        placed::add(
            cx,
            PLACING.label,
            LampOverride::SECTION,
            point.with_y(obstacles.ground_m(point.xz())),
        );
        let facing = cx.session.selection.active().zip(obstacles.toward_road(point.xz()));
        cx.edit(
            PLACING.label,
            facing
                .map(|(path, facing)| Edit::set(format!("{path}/facing_deg"), facing_deg(facing))),
        );
    },
};

pub fn tool() -> Tool {
    Tool { markers, overlay, ..Tool::named("Lamps") }
}

fn markers(cx: &Cx, view: &View) -> Vec<Marker> {
    let Some(lamps) = cx.snapshot.channel::<Corrected<Lamp>>() else { return Vec::new() };
    let (grid, on_ground) = (cx.snapshot.world.grid, cx.snapshot.grounder());
    let near = lamps
        .tiles
        .iter()
        .filter(|&(&tile, _)| view.scale_round(on_ground(grid.center(tile))) > MARKED_FROM / 2.0);
    let marker = |lamp: &Lamp| {
        let position = lamp.position.as_vec3();
        let scale = view
            .visible(position)
            .map(|_| view.scale_at(position))
            .filter(|&scale| scale > MARKED_FROM)?;
        let color = match lamp.source {
            Source::Fill => theme::PINK,
            _ if lamp.moved || lamp.source == Source::Manual => theme::TEXT_STRONG,
            _ => theme::YELLOW,
        };
        let marker = Marker::new(
            format!("lamps/{}", lamp.id),
            position,
            color,
            (1.2 + scale * 0.5).min(4.0),
        );
        Some(Marker { shows_through: false, ..marker })
    };
    let removed = lamps.matches.removed.iter().filter_map(marker).map(Marker::removed);
    near.flat_map(|(_, lamps)| lamps.iter()).filter_map(marker).chain(removed).collect()
}

/// Shows where each selected lamp's rule had put it.
fn overlay(ui: &mut egui::Ui, cx: &mut Cx, view: &View) {
    placed::draw_moves::<Lamp>(ui.painter(), cx, view, LampOverride::SECTION);
    // Without the heat map, or under a roof, nothing else shows where it is.
    let selected = cx
        .session
        .selection
        .active()
        .and_then(|path| path.strip_prefix(problems::SECTION)?.strip_prefix('/'));
    let Some((id, totals)) = selected.zip(cx.snapshot.channel::<Keyed<Totals>>()) else { return };
    for (_, region) in totals.regions.iter().filter(|own| *own.0 == *id) {
        let (ring, stroke) =
            (Polygon::rectangle(region.bounds), egui::Stroke::new(2.0, theme::ACCENT));
        view.outline(ui.painter(), &ring, region.darkest.y.into(), stroke);
    }
}
