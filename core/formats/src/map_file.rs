//! What the map formats have in common: telling them apart, and taking them to world space.

use std::collections::{HashMap, HashSet};

use glam::{DAffine2, DVec2, dvec2};
use limelight_curve::decode_text;
use limelight_geometry::{Bounds, Polyline, Random, boolean};
use limelight_world::map::{Feature, Geometry, Map, Tags, Tally};

use crate::crs::{self, Projection};
use crate::{FormatError, drawing, geojson, osm};

/// Past this from the origin, single-precision positions are off by a centimetre.
const MAX_DISTANCE_M: f64 = 100_000.0;
/// A small file can hold very long roads, and each tile that they cross costs memory.
const MOST_ROADS_KM: f64 = 10_000.0;
/// With fewer, the buildings do not say where the world is.
const BUILDINGS_FOR_AN_EXTENT: usize = 50;
/// Room around the buildings for the streets that front them.
const STREET_MARGIN_M: f64 = 40.0;
/// A feature is a stray if it is this far from the bulk of the others, or further in a larger map.
const STRAY_M: f64 = 10_000.0;
const ID_LETTERS: usize = 40;
/// In one line or ring, as in an outline that is drawn.
const MOST_POINTS: usize = 100_000;
/// Clones, instances and multipolygons can use the same points many times over.
const MOST_MADE_POINTS: usize = 10_000_000;

/// A feature with one of these is OpenStreetMap's kind, whose name says nothing of its surface.
const MAPPED_KEYS: [&str; 10] = [
    "amenity",
    "building",
    "building:part",
    "golf",
    "highway",
    "landuse",
    "leisure",
    "natural",
    "place",
    "waterway",
];

pub(crate) enum Shape {
    Points(Vec<DVec2>),
    Lines(Vec<Vec<DVec2>>),
    /// Each is an outer ring and its holes.
    Areas(Vec<Vec<Vec<DVec2>>>),
}

pub(crate) struct RawFeature {
    pub id: Option<String>,
    pub tags: Tags,
    pub shape: Shape,
}

impl RawFeature {
    fn is_mapped(&self) -> bool {
        MAPPED_KEYS.iter().any(|key| self.tags.has(key))
            || self.id.as_deref().is_some_and(osm::is_id)
    }

    fn points(&self) -> Box<dyn Iterator<Item = DVec2> + '_> {
        match &self.shape {
            Shape::Points(points) => Box::new(points.iter().copied()),
            Shape::Lines(lines) => Box::new(lines.iter().flatten().copied()),
            Shape::Areas(areas) => Box::new(areas.iter().flatten().flatten().copied()),
        }
    }

    /// `number` is its place in the file, by which one with no id and no name goes.
    fn check_size(&self, number: usize) -> Result<(), FormatError> {
        let count = |line: &Vec<DVec2>| {
            line.len() - usize::from(line.len() > 1 && line.first() == line.last())
        };
        let longest = match &self.shape {
            Shape::Points(_) => None,
            Shape::Lines(lines) => lines.iter().map(count).max(),
            Shape::Areas(areas) => areas.iter().flatten().map(count).max(),
        };
        let Some(count) = longest.filter(|&count| count > MOST_POINTS) else { return Ok(()) };
        let name = self.id.as_deref().or(self.tags.get("name"));
        let name = name.map_or_else(|| number.to_string(), |name| format!("`{name:.60}`"));
        Err(FormatError::new(format!(
            "feature {name} has a line or ring of {count} points, and the limit is {MOST_POINTS}; simplify it"
        )))
    }
}

/// For a reader whose features can hold far more than its file does, with its count so far.
pub(crate) fn check_made_points(count: usize) -> Result<(), FormatError> {
    if count > MOST_MADE_POINTS {
        return Err(FormatError::new(format!(
            "its shapes make more than {MOST_MADE_POINTS} points; cut out the part that you need"
        )));
    }
    Ok(())
}

/// A map in its file's own coordinates.
#[derive(Default)]
pub struct MapFile {
    pub format: &'static str,
    /// The CRS, if the format or the file states one.
    pub crs: Option<String>,
    pub credit: String,
    /// Of its local coordinates, if the file states a unit.
    pub metres_per_unit: Option<f64>,
    /// What the reader had to assume, a line each.
    pub assumed: Vec<String>,
    /// Where the artist has moved it, in the world.
    pub nudge: DAffine2,
    /// Whether all its features are drawn shapes.
    pub(crate) is_drawing: bool,
    /// Whether its coordinates cannot be degrees.
    pub(crate) is_local: bool,
    pub(crate) features: Vec<RawFeature>,
    pub(crate) bounds: Option<Bounds>,
    /// Whether it is cut from a larger map, so that ways run out of it.
    pub(crate) is_extract: bool,
    pub(crate) tally: Tally,
}

impl MapFile {
    /// The cause given for a file that is no map at all.
    pub const UNKNOWN: &str = "this is not OpenStreetMap (XML, PBF, Overpass JSON), GeoJSON, KML, SVG, Maya ASCII, or curves as FBX or text";

    /// Tells the format from the content.
    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        let file = Self::by_content(bytes)?;
        file.features.iter().zip(1..).try_for_each(|(raw, number)| raw.check_size(number))?;
        Ok(file)
    }

    fn by_content(bytes: &[u8]) -> Result<Self, FormatError> {
        if bytes.get(6..15) == Some(b"OSMHeader") {
            return osm::read_pbf(bytes);
        }
        if drawing::fbx::is_fbx(bytes) {
            return drawing::fbx::read(bytes);
        }
        if bytes.starts_with(b"FOR4") || bytes.starts_with(b"FOR8") {
            return Err(FormatError::new(
                "this is a binary Maya scene; save it as Maya ASCII (.ma)",
            ));
        }
        if [&b"\x1f\x8b"[..], b"BZh", b"PK\x03\x04"].iter().any(|magic| bytes.starts_with(magic)) {
            return Err(FormatError::new("this is a compressed archive; unpack it first"));
        }
        let text = decode_text(bytes);
        match text.trim_start().chars().next() {
            None => Err(FormatError::new("the file is empty")),
            Some('<') => match drawing::xml::root_name(&text).as_deref() {
                Some("kml") => drawing::kml::read(&text),
                Some("svg") => drawing::svg::read(&text),
                _ => osm::read_xml(&text),
            },
            Some('{') => geojson::read_json(&text),
            _ if drawing::maya::is_maya(&text) => drawing::maya::read(&text),
            _ => drawing::text::read(&text),
        }
    }

    /// Whether a file that could be a model has curves and nothing else.
    pub fn is_only_curves(bytes: &[u8]) -> bool {
        drawing::fbx::has_only_curves(bytes)
    }

    /// Text curves with no names of their own go by their file's, as those of `bunkers.txt` do.
    pub fn named(mut self, file_name: &str) -> Self {
        let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
        for feature in self.features.iter_mut().filter(|_| self.format == drawing::text::FORMAT) {
            if !feature.tags.has("name") {
                feature.tags.insert("name", stem);
            }
        }
        self
    }

    /// The middle of the data, which strays do not move.
    pub fn center(&self) -> DVec2 {
        self.bounds
            .unwrap_or_else(|| {
                bulk(self.features.iter().filter_map(|f| f.points().next()).collect())
            })
            .center()
    }

    /// For a file that does not say: degrees if they could be, else local distances.
    pub fn guess_crs(&self) -> &'static str {
        let all = Bounds::of(self.features.iter().flat_map(RawFeature::points));
        let on_earth = all.min.abs().max(all.max.abs()).cmple(dvec2(180.0, 90.0)).all();
        let mut sizes: Vec<f64> = self
            .features
            .iter()
            .map(|f| Bounds::of(f.points()).size().max_element())
            .filter(|&size| size > 0.0)
            .collect();
        sizes.sort_by(f64::total_cmp);
        // No typical road or fairway is half a degree long.
        let small = sizes.get(sizes.len() / 2).is_none_or(|&size| size < 0.5);
        if on_earth && small && !self.is_local { crs::LONGITUDE_LATITUDE } else { crs::LOCAL }
    }

    pub fn into_map(self, projection: &Projection) -> Result<(Map, Tally), FormatError> {
        let to_world = |point| {
            let point = projection.to_world(point).map(|point| self.nudge.transform_point2(point));
            point.filter(|point| point.length() <= MAX_DISTANCE_M * 100.0)
        };
        if !self.features.is_empty()
            && to_world(self.center()).is_none_or(|center| center.length() > MAX_DISTANCE_M)
        {
            return Err(FormatError::new(format!(
                "it lies more than {} km from the project's origin; give its CRS with --crs EPSG:n, or import it into a new project",
                MAX_DISTANCE_M / 1000.0
            )));
        }
        let (mut tally, mut features, mut ids) = (self.tally, Vec::new(), HashSet::new());
        // In a city's file, a feature with no known tag is some other part of the city.
        let may_be_drawn = !self.is_extract
            && (self.features.iter().any(|raw| raw.tags.has("golf"))
                || !self.features.iter().any(RawFeature::is_mapped));
        let mut namesakes = HashMap::<_, usize>::new();
        for id in self.features.iter().filter(|_| self.is_drawing).filter_map(|raw| raw.id.clone())
        {
            *namesakes.entry(id).or_default() += 1;
        }
        for raw in self.features {
            let is_drawn = self.is_drawing || may_be_drawn && !raw.is_mapped();
            let stem = match raw.id.as_ref().filter(|id| !id.is_empty()) {
                // Their order in the file would not tell them apart for long.
                Some(id)
                    if self.is_drawing
                        && (namesakes[id] > 1 || id.chars().count() > ID_LETTERS) =>
                {
                    id_from_shape(&id.chars().take(ID_LETTERS - 9).collect::<String>(), &raw)
                }
                Some(id) => id.clone(),
                None => {
                    let kind =
                        ["golf", "highway", "natural"].iter().find_map(|key| raw.tags.get(key));
                    id_from_shape(kind.unwrap_or("shape"), &raw)
                }
            };
            let Some(geometry) = geometry_of(raw.shape, &raw.tags, &to_world, &mut tally) else {
                tally.note("skipped: no length or area, or coordinates out of range");
                continue;
            };
            let mut id: String = stem
                .chars()
                .take(ID_LETTERS)
                .map(|c| if c.is_alphanumeric() || "._".contains(c) { c } else { '-' })
                .collect();
            while ids.contains(id.as_str()) {
                id = format!("{id}-{}", features.len());
            }
            let feature = Feature { id: id.into(), tags: raw.tags, geometry, is_drawn };
            ids.insert(feature.id.clone());
            features.push(feature);
        }
        let stated =
            self.bounds.map(|bounds| Bounds::of(bounds.corners().into_iter().filter_map(to_world)));
        let extent =
            extent_of(&features, stated.filter(|b| b.size().min_element() > 0.0), self.is_extract);
        let extent = Bounds {
            min: extent.min.max(DVec2::splat(-MAX_DISTANCE_M)),
            max: extent.max.min(DVec2::splat(MAX_DISTANCE_M)),
        };
        let roads_km = features.iter().map(|own| road_length_m(own, extent)).sum::<f64>() / 1000.0;
        if roads_km > MOST_ROADS_KM {
            return Err(FormatError::new(format!(
                "it has {roads_km:.0} km of roads and paths, and the limit is {MOST_ROADS_KM}; check its units, or cut a smaller part from it"
            )));
        }
        Ok((Map { features, extent }, tally))
    }
}

fn road_length_m(feature: &Feature, within: Bounds) -> f64 {
    match &feature.geometry {
        Geometry::Lines(lines) if feature.tags.has("highway") => {
            lines.iter().flat_map(|line| line.spans_in(within)).map(|(from, to)| to - from).sum()
        }
        _ => 0.0,
    }
}

/// The same outline gets the same id wherever it stands in the file.
fn id_from_shape(kind: &str, feature: &RawFeature) -> String {
    let shape = format!("{:?} {}", Bounds::of(feature.points()), feature.points().count());
    format!("{kind}-{:08x}", Random::named(&shape).bits() as u32)
}

/// Tags, not the file's geometry type, say whether a closed line is an area: a roundabout is not.
fn geometry_of(
    shape: Shape,
    tags: &Tags,
    to_world: &dyn Fn(DVec2) -> Option<DVec2>,
    tally: &mut Tally,
) -> Option<Geometry> {
    let project = |points: Vec<DVec2>| points.into_iter().map(to_world).collect::<Option<Vec<_>>>();
    let linear = (tags.has("highway")
        || tags.is("golf", &["hole", "path", "cartpath"])
        || tags.is("natural", &["coastline", "tree_row"]))
        && !tags.has("area");
    let closed = |line: &Vec<DVec2>| line.len() >= 4 && line.first() == line.last();
    let shape = match shape {
        Shape::Lines(lines) if !linear && lines.iter().all(closed) => {
            Shape::Areas(lines.into_iter().map(|ring| vec![ring]).collect())
        }
        Shape::Areas(areas)
            if linear && !tags.has("golf") && !tags.is("highway", &["pedestrian", "footway"]) =>
        {
            Shape::Lines(areas.concat())
        }
        shape => shape,
    };
    match shape {
        Shape::Points(points) => {
            project(points).filter(|points| !points.is_empty()).map(Geometry::Points)
        }
        Shape::Lines(lines) => {
            let lines: Vec<_> =
                lines.into_iter().filter_map(|line| Polyline::new(project(line)?)).collect();
            (!lines.is_empty()).then_some(Geometry::Lines(lines))
        }
        Shape::Areas(areas) => {
            let mut polygons = Vec::new();
            for rings in areas {
                let (parts, crossed) =
                    boolean::repair(rings.into_iter().map(project).collect::<Option<_>>()?);
                if crossed && !parts.is_empty() {
                    tally.note("repaired: outline crossed itself");
                }
                polygons.extend(parts);
            }
            (!polygons.is_empty()).then_some(Geometry::Areas(polygons))
        }
    }
}

fn extent_of(features: &[Feature], stated: Option<Bounds>, is_extract: bool) -> Bounds {
    let bounds = |feature: &Feature| match &feature.geometry {
        Geometry::Points(points) => Bounds::of(points.iter().copied()),
        Geometry::Lines(lines) => Bounds::of(lines.iter().flat_map(|line| line.points()).copied()),
        Geometry::Areas(areas) => {
            areas.iter().map(|area| area.bounds()).fold(Bounds::default(), Bounds::union)
        }
    };
    let buildings: Vec<Bounds> =
        features.iter().filter(|f| f.tags.has("building")).map(bounds).collect();
    let from_buildings = || bulk(buildings.iter().map(|bounds| bounds.center()).collect());
    if let Some(core) =
        stated.or((is_extract && buildings.len() >= BUILDINGS_FOR_AN_EXTENT).then(from_buildings))
    {
        // Extracts are cut loosely: buildings just outside are part of the place, with their streets.
        let reach = core.grown(core.size().max_element() / 4.0);
        let near = buildings
            .iter()
            .filter(|bounds| reach.contains(bounds.min) && reach.contains(bounds.max));
        return near
            .map(|bounds| bounds.grown(STREET_MARGIN_M))
            .fold(core.grown(0.01), Bounds::union);
    }
    let core = bulk(features.iter().map(|feature| bounds(feature).center()).collect());
    core.grown(core.size().max_element().max(STRAY_M))
}

/// The box that holds the points, less the outermost twentieth on each side.
fn bulk(mut points: Vec<DVec2>) -> Bounds {
    let mut bounds = Bounds::around(DVec2::ZERO, 0.0);
    if points.is_empty() {
        return bounds;
    }
    let outer = if points.len() < 5 { 0 } else { points.len().div_ceil(20) };
    for axis in 0..2 {
        points.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
        (bounds.min[axis], bounds.max[axis]) =
            (points[outer][axis], points[points.len() - 1 - outer][axis]);
    }
    bounds
}
