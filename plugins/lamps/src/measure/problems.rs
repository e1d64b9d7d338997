//! Dark regions, as Problems, the Outliner and `get` show them.

use limelight_api::{
    Collection, Generated, Item, Problem, Severity, TileLayer, World, counted, grouped, icons,
    object, theme,
};
use limelight_derive::{Grid, Keyed};
use limelight_document::{Document, Edit, Record};
use limelight_geometry::rounded;
use limelight_world::Aabb;
use serde_json::{Value, json};

use super::regions::Region;
use super::{Lighting, Totals};

pub const SECTION: &str = "dark_regions";
/// The rest are in the panel and the report.
const MOST_LISTED: usize = 5;
/// A region is framed with this much round it.
const SURROUNDINGS_M: f64 = 30.0;

pub const REGIONS: Collection = Collection {
    section: SECTION,
    title: "Dark regions",
    icon: icons::ICON_NIGHTLIGHT,
    generated: Some(Generated {
        draws: Lighting::measures,
        ids: |world| {
            Box::new(
                world
                    .channels
                    .all::<Keyed<Totals>>()
                    .flat_map(|totals| &totals.regions)
                    .map(|(id, _)| id),
            )
        },
        item: |snapshot, id| {
            let (_, region) = snapshot
                .channel::<Keyed<Totals>>()?
                .regions
                .iter()
                .find(|(own, _)| **own == *id)?;
            Some(Item {
                values: object(to_json(region, snapshot.world.grid)),
                note: region.describe(),
                bounds: frame(region),
            })
        },
        anchor: |_, _, _| false,
    }),
};

pub const DARK_TILES: TileLayer = TileLayer {
    title: "Dark",
    help: "Where streets are under their minimum at night, with the fill's lamps",
    classes: &[
        (theme::HOVER, "Not measured"),
        (theme::RAMP[1], "All lit"),
        (theme::YELLOW, "Under 50 m² dark"),
        (theme::ORANGE, "50 m² or more"),
    ],
    of: |cx| {
        let tiles = cx.snapshot.channel::<Keyed<Totals>>().into_iter().flat_map(|own| own.tiles());
        let class = |dark_m2: u32| 1 + [1, 50].partition_point(|&least| least <= dark_m2);
        tiles
            .map(|(tile, own)| {
                (*tile, (class(own.dark_m2), format!("{} m² dark", grouped(own.dark_m2 as usize))))
            })
            .collect()
    },
};

pub fn frame(region: &Region) -> Aabb {
    Aabb::flat(region.bounds.grown(SURROUNDINGS_M))
        .placed(glam::Affine3A::from_translation(glam::Vec3::Y * region.darkest.y))
}

pub fn to_json(region: &Region, grid: Grid) -> Value {
    let place = region.darkest.as_dvec3().map(|part| rounded(part, 2));
    json!({
        "id": region.id(),
        "street": region.street.title(),
        "tile": grid.tile_at(glam::dvec2(place.x, place.z)).to_string(),
        "area_m2": region.area_m2,
        "min_lux": super::block::rounded_down(region.least_lux),
        "target_lux": rounded(region.minimum_lux.into(), 3),
        "position": place,
        "bounds": region.bounds,
        "cause": region.cause(),
        "reason": region.cause().words(),
    })
}

pub fn too_much_street(paved_km2: f64, most_km2: f64) -> Problem {
    let message = format!(
        "The city has {paved_km2:.1} km² of street, and at most {most_km2} km² can be measured and filled; cut a smaller part from it, or turn lighting/measure off."
    );
    let stop = Edit::set(format!("{}/measure", Lighting::SECTION), false);
    let problem = Problem::new(Severity::Error, message).fix("Stop measuring", vec![stop]);
    problem.about(Lighting::SECTION.into())
}

/// Slivers that the fill would not spend a lamp on are no problem, unless they break the limit.
pub fn list(document: &Document, world: &mut World) {
    let settings = document.settings::<Lighting>();
    let about_settings =
        |severity, message| Problem::new(severity, message).about(Lighting::SECTION.into());
    if settings.limit_dark && !settings.measure {
        let message =
            "Dark ground is limited, but measuring is off, so there may be any amount.".to_owned();
        world.problems.push(about_settings(Severity::Warning, message));
    }
    let Some(totals) = world.channels.get::<Keyed<Totals>>() else { return };
    let is_over = settings.limit_dark && totals.all.dark_m2 > settings.max_dark;
    let listed = || {
        totals.regions.iter().filter(|(_, own)| is_over || own.area_m2 >= settings.smallest_fill)
    };
    let all = format!(
        "{} m² of ground are dark, in {}",
        grouped(totals.all.dark_m2 as usize),
        counted(totals.regions.len(), "region")
    );
    if is_over {
        let message = format!("{all}, and {} m² are allowed.", grouped(settings.max_dark as usize));
        world.problems.push(about_settings(Severity::Warning, message));
    } else if listed().count() > MOST_LISTED {
        world.problems.push(about_settings(Severity::Note, format!("{all}. The worst follow.")));
    }
    world.problems.extend(listed().take(MOST_LISTED).map(|(id, region)| {
        let problem = Problem::new(Severity::Note, format!("Dark spot: {}.", region.describe()));
        problem.at(region.darkest.as_dvec3()).about(format!("{SECTION}/{id}"))
    }));
}
