//! GeoJSON (RFC 7946, with the `crs` member of its 2008 draft).

use glam::{DVec2, dvec2};
use limelight_geometry::{Bounds, rounded};
use limelight_world::map::Tags;
use serde::Deserialize;
use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde_json::{Value, json};

use crate::map_file::{RawFeature, Shape};
use crate::{FormatError, MapFile, crs, osm};

/// Any GeoJSON object, or an Overpass reply, which starts the same way.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a GeoJSON object")]
struct Object {
    #[serde(rename = "type")]
    kind: String,
    id: Value,
    properties: Value,
    features: Option<Vec<Object>>,
    geometry: Option<Box<Object>>,
    geometries: Vec<Object>,
    coordinates: Option<Nested>,
    crs: Value,
    bbox: Option<Vec<f64>>,
    #[serde(alias = "attribution")]
    copyright: Value,
    metadata: Value,
    elements: Option<Vec<osm::OverpassElement>>,
    remark: Value,
}

pub fn read_json(text: &str) -> Result<MapFile, FormatError> {
    let mut top: Object = serde_json::from_str(text)?;
    if let Some(elements) = top.elements {
        return osm::from_overpass(elements, top.remark.as_str());
    }
    if top.features.is_none()
        && top.geometry.is_none()
        && top.coordinates.is_none()
        && top.geometries.is_empty()
    {
        return Err(FormatError::new(
            "this JSON is neither GeoJSON (it has no `features`) nor an Overpass reply (it has no `elements`)",
        ));
    }
    let mut file = MapFile { format: "GeoJSON", ..MapFile::default() };
    file.crs = top.crs["properties"]["name"]
        .as_str()
        .map(|name| crs::clean_name(name).unwrap_or_else(|_| name.to_owned()));
    file.bounds = match top.bbox.as_deref() {
        Some(&[west, south, east, north] | &[west, south, _, east, north, _]) => {
            Some(Bounds::of([dvec2(west, south), dvec2(east, north)]))
        }
        _ => None,
    };
    let credits = [&top.copyright, &top.metadata["source"], &top.metadata["license"]];
    file.credit = credits.into_iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ");

    for (index, mut feature) in
        top.features.take().unwrap_or_else(|| vec![top]).into_iter().enumerate()
    {
        let (tags, id) = (tags_of(&feature.properties), id_of(&feature));
        if id.as_deref().is_some_and(osm::is_id) {
            file.credit = osm::CREDIT.into();
        }
        let mut geometries = vec![feature.geometry.take().map_or(feature, |geometry| *geometry)];
        while let Some(mut geometry) = geometries.pop() {
            let is_collection = !geometry.geometries.is_empty();
            geometries.append(&mut geometry.geometries);
            match geometry.coordinates {
                Some(coordinates) => {
                    let misfit = || {
                        FormatError::new(format!(
                            "feature {}: its coordinates do not make a `{}`",
                            index + 1,
                            geometry.kind
                        ))
                    };
                    let shape = shape_of(&geometry.kind, coordinates).ok_or_else(misfit)?;
                    file.features.push(RawFeature { id: id.clone(), tags: tags.clone(), shape });
                }
                None if is_collection => {}
                None => file.tally.note("skipped: no geometry"),
            }
        }
    }
    Ok(file)
}

fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()).filter(|text| !text.is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// Some converters nest the tags under `tags`.
pub fn tags_of(properties: &Value) -> Tags {
    let mut tags = Tags::default();
    for (key, value) in
        [&properties["tags"], properties].into_iter().filter_map(Value::as_object).flatten()
    {
        text_of(value).inspect(|text| tags.insert(key, text));
    }
    // Files from a GIS name the surface in a column of their own.
    let surfaces = ["fairway", "green", "tee", "bunker", "rough", "hole"];
    let column =
        ["surface", "type", "kind", "class"].into_iter().find(|key| tags.is(key, &surfaces));
    if let Some(surface) = column
        .filter(|_| !tags.has("golf") && !tags.has("highway"))
        .and_then(|key| tags.get(key))
        .map(String::from)
    {
        tags.insert("golf", &surface);
    }
    tags
}

fn id_of(feature: &Object) -> Option<String> {
    let property = |key: &str| text_of(&feature.properties[key]);
    let from_parts = || Some(format!("{}/{}", property("osm_type")?, property("osm_id")?));
    text_of(&feature.id)
        .or_else(|| property("@id"))
        .or_else(from_parts)
        .or_else(|| property("id"))
        .or_else(|| property("osm_id"))
}

fn shape_of(kind: &str, coordinates: Nested) -> Option<Shape> {
    let line = |nested: Nested| nested.each(Nested::point);
    let lines = |nested: Nested| nested.each(line);
    Some(match kind.to_lowercase().as_str() {
        "point" => Shape::Points(coordinates.point().into_iter().collect()),
        "multipoint" => Shape::Points(line(coordinates)?),
        "linestring" => Shape::Lines(vec![line(coordinates)?]),
        "multilinestring" => Shape::Lines(lines(coordinates)?),
        "polygon" => Shape::Areas(vec![lines(coordinates)?]),
        "multipolygon" => Shape::Areas(coordinates.each(lines)?),
        _ => return None,
    })
}

/// Coordinates at any depth, read without building a JSON tree.
enum Nested {
    Number(f64),
    Point(DVec2),
    List(Vec<Nested>),
}

impl Nested {
    fn point(self) -> Option<DVec2> {
        if let Self::Point(point) = self { Some(point) } else { None }
    }

    fn each<T>(self, read: impl Fn(Self) -> Option<T>) -> Option<Vec<T>> {
        if let Self::List(items) = self { items.into_iter().map(read).collect() } else { None }
    }
}

impl<'de> Deserialize<'de> for Nested {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NestedVisitor)
    }
}

struct NestedVisitor;

impl<'de> Visitor<'de> for NestedVisitor {
    type Value = Nested;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("coordinates")
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Nested, E> {
        Ok(Nested::Number(number))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Nested, E> {
        Ok(Nested::Number(number as f64))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Nested, E> {
        Ok(Nested::Number(number as f64))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Nested, E> {
        let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        number.map(Nested::Number).ok_or_else(|| E::custom("a coordinate must be a number"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Nested, A::Error> {
        let (first, second) = (list.next_element()?, list.next_element()?);
        if let (Some(Nested::Number(x)), Some(Nested::Number(y))) = (&first, &second) {
            while list.next_element::<serde::de::IgnoredAny>()?.is_some() {}
            return Ok(Nested::Point(dvec2(*x, *y)));
        }
        let mut items: Vec<Nested> = first.into_iter().chain(second).collect();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Nested::List(items))
    }
}

/// Writes world positions as local coordinates, east and north, one feature a line.
#[derive(Default)]
pub struct GeoJsonWriter {
    features: Vec<String>,
}

impl GeoJsonWriter {
    pub fn point(&mut self, properties: Value, point: DVec2) {
        self.add(properties, "Point", json!(position(&point)));
    }

    pub fn line(&mut self, properties: Value, points: &[DVec2]) {
        self.add(properties, "LineString", points.iter().map(position).collect());
    }

    pub fn area(&mut self, properties: Value, rings: &[Vec<DVec2>]) {
        let closed =
            |ring: &Vec<DVec2>| ring.iter().chain(ring.first()).map(position).collect::<Value>();
        self.add(properties, "Polygon", rings.iter().map(closed).collect());
    }

    fn add(&mut self, properties: Value, kind: &str, coordinates: Value) {
        let numbered = || format!("f{}", self.features.len() + 1).into();
        let id: Value = properties.get("id").cloned().unwrap_or_else(numbered);
        self.features.push(format!(
            r#"{{"type":"Feature","id":{id},"properties":{properties},"geometry":{{"type":"{kind}","coordinates":{coordinates}}}}}"#
        ));
    }

    pub fn finish(self) -> Vec<u8> {
        format!(
            "{{\"type\":\"FeatureCollection\",\"features\":[\n{}\n]}}\n",
            self.features.join(",\n")
        )
        .into_bytes()
    }
}

fn position(point: &DVec2) -> [f64; 2] {
    [rounded(point.x, 2), rounded(-point.y, 2)]
}
