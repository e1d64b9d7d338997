//! From the maps' features to the city.

use limelight_derive::{Grid, Keyed};
use limelight_geometry::{Bounds, Index, Polygon, boolean};
use limelight_world::Id;
use limelight_world::city::{
    Area, City, Cover, District, Level, MappedLamp, ModelBuildings, RoadClass,
};
use limelight_world::map::{Feature, Geometry, Maps, Tally};

use crate::buildings::{self, Footprint};
use crate::model::RoadOverride;
use crate::streets::{self, Way};
use crate::{classify, junctions, kerbs, roads, tiles};

/// A building may stand this far over the edge of the world before it is cut.
const OVERHANG_M: f64 = 100.0;
/// A "building" or plaza longer than this is a mistake, and would make thousands of tiles.
const LARGEST_M: f64 = 5000.0;
const SEA_REACH_M: f64 = 60_000.0;
/// Lower than this, a building stands on the street.
const HEADROOM_M: f64 = 2.5;

#[derive(Default)]
struct Sorted<'a> {
    ways: Vec<Way>,
    outlines: Vec<Footprint<'a>>,
    parts: Vec<Footprint<'a>>,
    areas: Vec<Area>,
    lamps: Vec<MappedLamp>,
    tally: Tally,
}

pub fn tally(maps: &Maps) -> Tally {
    sort(maps).tally
}

pub type Input = (Maps, Grid, Vec<ModelBuildings>, Vec<(Id, RoadOverride)>);

/// The city, or an empty one and the limit that it is past.
pub type Outcome = (Keyed<City>, Option<String>);

pub fn city((maps, grid, models, overrides): &Input) -> Outcome {
    let Sorted { mut ways, outlines, parts, areas, lamps, .. } = sort(maps);
    let mut buildings = buildings::volumes(outlines, parts);
    buildings.extend(
        models.iter().flat_map(|models| models.0.values()).flat_map(|tile| tile.iter().cloned()),
    );
    buildings.sort_by(|a, b| a.id.cmp(&b.id));
    let solid = buildings
        .iter()
        .filter(|building| building.base_m < HEADROOM_M)
        .map(|building| &building.footprint);
    let walls = Index::new(solid.map(|footprint| (footprint.bounds(), footprint)));
    for way in
        ways.iter_mut().filter(|way| way.level == Level::Ground && way.class != RoadClass::Path)
    {
        kerbs::fit_to_buildings(way, &walls);
    }
    let streets = roads::corrected(streets::join(ways), overrides, &walls);
    let whole = junctions::find(&streets).map(|junctions| District {
        junctions,
        roads: streets.into_iter().map(|(road, _)| Keyed::new(road)).collect(),
        buildings: buildings.into_iter().map(Keyed::new).collect(),
        areas: areas.into_iter().map(Keyed::new).collect(),
        lamps,
    });
    match whole.and_then(|whole| tiles::sort(*grid, whole)) {
        Ok(city) => (Keyed::new(city), None),
        Err(cause) => (Keyed::new(City { grid: *grid, ..City::default() }), Some(cause)),
    }
}

fn sort(maps: &Maps) -> Sorted<'_> {
    let (mut sorted, extent) = (Sorted::default(), maps.extent());
    for (id, feature, in_course) in
        maps.features().into_iter().filter(|(_, feature, _)| !feature.tags.has("golf"))
    {
        let Some(outcome) = sorted.take(&id, feature, in_course, extent) else { continue };
        sorted.tally.features += 1;
        match outcome {
            Ok(noun) => sorted.tally.read(noun),
            Err(reason) => sorted.tally.note(reason),
        }
    }
    sorted
}

impl<'a> Sorted<'a> {
    /// None if the feature is no part of a city; else what it was taken as, or why it was not.
    fn take(
        &mut self,
        id: &Id,
        feature: &'a Feature,
        in_course: bool,
        extent: Bounds,
    ) -> Option<Result<&'static str, &'static str>> {
        let tags = &feature.tags;
        let numbered =
            |index: usize| if index == 0 { id.clone() } else { format!("{id}.{index}").into() };
        let (noun, count) = match &feature.geometry {
            Geometry::Points(points) if tags.is("highway", &["street_lamp"]) => {
                let inside =
                    points.iter().enumerate().filter(|&(_, &point)| extent.contains(point));
                let height_m = tags.metres("height").filter(|height| (1.0..=40.0).contains(height));
                (
                    "mapped lamp",
                    extend(
                        &mut self.lamps,
                        inside.map(|(index, &position)| MappedLamp {
                            id: numbered(index),
                            position,
                            height_m,
                        }),
                    ),
                )
            }
            Geometry::Lines(lines) => {
                let class = classify::road_class(tags)?;
                if classify::is_sidewalk(tags) {
                    return Some(Err("skipped: sidewalk or crossing mapped apart from its road"));
                }
                let (half_width_m, width_is_stated) = classify::half_width_m(tags, class);
                let inside = lines.iter().flat_map(|line| {
                    line.spans_in(extent).into_iter().filter_map(|(from, to)| line.slice(from, to))
                });
                let ways = inside.enumerate().map(|(index, line)| Way {
                    id: numbered(index),
                    name: tags.get("name").unwrap_or_default().to_owned(),
                    class,
                    level: classify::level(tags),
                    layer: tags.number("layer").unwrap_or_default() as i32,
                    one_way: classify::is_one_way(tags),
                    line,
                    half_width_m,
                    width_is_stated,
                });
                (
                    if class == RoadClass::Path { "footpath" } else { "road" },
                    extend(&mut self.ways, ways),
                )
            }
            Geometry::Areas(polygons) if tags.has("building") || tags.has("building:part") => {
                let inside = clip(polygons, extent);
                if classify::is_underground(tags) {
                    return Some(Err("skipped: underground building"));
                } else if is_huge(&inside) {
                    return Some(Err("skipped: building or plaza over 5 km long"));
                }
                let footprints = inside.into_iter().enumerate().map(|(index, polygon)| Footprint {
                    id: numbered(index),
                    tags,
                    polygon,
                });
                if tags.has("building") {
                    ("building", extend(&mut self.outlines, footprints))
                } else {
                    ("building part", extend(&mut self.parts, footprints))
                }
            }
            Geometry::Areas(polygons) => {
                let cover =
                    classify::cover(tags).filter(|&cover| !in_course || cover != Cover::Park)?;
                // The sea makes no tiles, so it may run on to the horizon.
                let inside = clip(
                    polygons,
                    if cover == Cover::Water { extent.grown(SEA_REACH_M) } else { extent },
                );
                if cover == Cover::Plaza && is_huge(&inside) {
                    return Some(Err("skipped: building or plaza over 5 km long"));
                }
                let areas = inside.into_iter().enumerate().map(|(index, polygon)| Area {
                    id: numbered(index),
                    cover,
                    polygon,
                });
                let count = extend(&mut self.areas, areas);
                // A course reports its own ponds. They are here too, to keep lamps out.
                (
                    ["water area", "park", "plaza"][cover as usize],
                    (!in_course || cover != Cover::Water).then_some(count)?,
                )
            }
            Geometry::Points(_) => return None,
        };
        Some(if count > 0 { Ok(noun) } else { Err("skipped: outside the map's bounds") })
    }
}

fn extend<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> usize {
    let before = list.len();
    list.extend(items);
    list.len() - before
}

fn is_huge(polygons: &[Polygon]) -> bool {
    polygons.iter().any(|polygon| polygon.bounds().size().max_element() > LARGEST_M)
}

fn clip(polygons: &[Polygon], extent: Bounds) -> Vec<Polygon> {
    let allowed = extent.grown(OVERHANG_M);
    let inside = |polygon: &Polygon| {
        if allowed.union(polygon.bounds()) == allowed {
            vec![polygon.clone()]
        } else {
            boolean::intersection(std::slice::from_ref(polygon), &[Polygon::rectangle(extent)])
        }
    };
    polygons.iter().filter(|polygon| polygon.bounds().touches(extent)).flat_map(inside).collect()
}
