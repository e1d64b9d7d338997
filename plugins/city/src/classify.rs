//! What OpenStreetMap's tags mean for a city.

use limelight_geometry::Random;
use limelight_world::city::{Cover, Level, MAX_HALF_WIDTH_M, RoadClass};
use limelight_world::map::Tags;

pub const STOREY_M: f64 = 3.2;
const LANE_M: f64 = 3.2;
/// Gutters and parked cars, beside the lanes.
const VERGES_M: f64 = 1.6;
/// Taller than any building, so that a slip of the keyboard does not fill the sky.
const TALLEST_M: f64 = 1000.0;

pub fn road_class(tags: &Tags) -> Option<RoadClass> {
    Some(match tags.get("highway")?.trim_end_matches("_link") {
        "motorway" => RoadClass::Motorway,
        "trunk" => RoadClass::Trunk,
        "primary" => RoadClass::Primary,
        "secondary" => RoadClass::Secondary,
        "tertiary" => RoadClass::Tertiary,
        "unclassified" | "road" => RoadClass::Unclassified,
        "residential" => RoadClass::Residential,
        "living_street" => RoadClass::LivingStreet,
        "service" | "busway" => RoadClass::Service,
        "pedestrian" => RoadClass::Pedestrian,
        "footway" | "path" | "cycleway" | "steps" | "track" | "bridleway" => RoadClass::Path,
        _ => return None,
    })
}

/// Mapped beside a road whose own sidewalks we make.
pub fn is_sidewalk(tags: &Tags) -> bool {
    ["footway", "cycleway", "path"]
        .iter()
        .any(|key| tags.is(key, &["sidewalk", "crossing", "traffic_island", "sidepath"]))
}

pub fn level(tags: &Tags) -> Level {
    let indoors = tags.has("indoor")
        || tags.has("covered")
        || tags.number("level").is_some_and(|level| level < 0.0);
    if tags.has("tunnel") || tags.is("location", &["underground"]) || indoors {
        Level::Tunnel
    } else if tags.has("bridge") {
        Level::Bridge
    } else {
        Level::Ground
    }
}

pub fn is_one_way(tags: &Tags) -> bool {
    tags.has("oneway") || tags.is("junction", &["roundabout"]) || tags.is("highway", &["motorway"])
}

/// Half the carriageway, and whether the map states it.
pub fn half_width_m(tags: &Tags, class: RoadClass) -> (f64, bool) {
    let stated = tags.metres("width").filter(|&width| width >= 1.0);
    let from_lanes = tags
        .number("lanes")
        .filter(|&lanes| lanes >= 1.0 && class.has_carriageway())
        .map(|lanes| lanes * LANE_M + VERGES_M);
    let is_link = tags.get("highway").is_some_and(|kind| kind.ends_with("_link"));
    let two_way = if is_link { 7.0 } else { usual_width_m(class) };
    let usual = if is_one_way(tags) && two_way > 5.0 { two_way * 0.85 } else { two_way };
    ((stated.or(from_lanes).unwrap_or(usual) / 2.0).min(MAX_HALF_WIDTH_M), stated.is_some())
}

/// Of a two-way carriageway.
pub fn usual_width_m(class: RoadClass) -> f64 {
    match class {
        RoadClass::Motorway | RoadClass::Trunk | RoadClass::Primary => 13.0,
        RoadClass::Secondary => 11.0,
        RoadClass::Tertiary => 9.0,
        RoadClass::Unclassified | RoadClass::Residential => 7.0,
        RoadClass::LivingStreet | RoadClass::Pedestrian => 5.0,
        RoadClass::Service => 4.0,
        RoadClass::Path => 2.2,
    }
}

pub fn sidewalk_m(class: RoadClass) -> f64 {
    match class {
        RoadClass::Motorway | RoadClass::Service | RoadClass::LivingStreet => 1.5,
        RoadClass::Trunk | RoadClass::Primary | RoadClass::Secondary => 4.0,
        RoadClass::Tertiary | RoadClass::Unclassified | RoadClass::Residential => 3.0,
        RoadClass::Pedestrian | RoadClass::Path => 0.0,
    }
}

pub fn cover(tags: &Tags) -> Option<Cover> {
    let green = tags.is("leisure", &["park", "garden", "pitch"])
        || tags.is("landuse", &["grass", "forest", "meadow", "cemetery", "village_green"])
        || tags.is("natural", &["wood", "scrub", "grassland"]);
    match () {
        () if level(tags) == Level::Tunnel => None,
        () if tags.is_water() => Some(Cover::Water),
        () if tags.is("highway", &["pedestrian", "footway"]) || tags.is("place", &["square"]) => {
            Some(Cover::Plaza)
        }
        () => green.then_some(Cover::Park),
    }
}

pub fn stated_height_m(tags: &Tags) -> Option<f64> {
    let from_levels = || tags.number("building:levels").map(|levels| levels * STOREY_M);
    tags.metres("height")
        .filter(|&height| height > 0.0)
        .or_else(from_levels)
        .filter(|&height| height > 0.0)
        .map(|height| height.min(TALLEST_M))
}

pub fn is_underground(tags: &Tags) -> bool {
    let sunk =
        tags.number("layer").is_some_and(|layer| layer < 0.0) && stated_height_m(tags).is_none();
    sunk || tags.is("location", &["underground"]) || tags.is("parking", &["underground"])
}

/// The base and the top. `around_m` is the height of the outline, for a part.
pub fn heights_m(id: &str, tags: &Tags, around_m: Option<f64>) -> [f64; 2] {
    let is = |kinds: &[&str]| tags.is("building", kinds) || tags.is("building:part", kinds);
    let (is_roof, is_bridge) =
        (is(&["roof", "canopy", "carport"]), is(&["bridge"]) || tags.has("bridge"));
    let top = stated_height_m(tags).or(around_m.filter(|_| !is_roof)).unwrap_or_else(|| match () {
        () if is_roof => 4.5,
        () if is_bridge => 9.0,
        () if is(&["garage", "garages", "shed", "hut", "kiosk", "service"]) => 3.0,
        () if is(&["house", "detached", "bungalow", "semidetached_house"]) => 2.0 * STOREY_M,
        // Three to five storeys, so that a town with no heights still has a skyline.
        () => Random::named(id).pick([3.0, 4.0, 4.0, 5.0]) * STOREY_M,
    });
    let stated = tags
        .metres("min_height")
        .or_else(|| tags.number("building:min_level").map(|level| level * STOREY_M));
    let usual = if is_roof {
        top - 0.4
    } else if is_bridge {
        top - 2.0
    } else {
        0.0
    };
    let base = stated.unwrap_or(usual).clamp(0.0, TALLEST_M);
    [base, if top > base { top } else { base + STOREY_M }]
}
