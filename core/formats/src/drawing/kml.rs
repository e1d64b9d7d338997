//! KML's placemarks, with their folders, data and colours.

use std::collections::HashMap;

use glam::{DVec2, dvec2};
use roxmltree::Node;

use super::{labels, xml};
use crate::map_file::{RawFeature, Shape};
use crate::{FormatError, MapFile, crs, osm};

pub fn read(text: &str) -> Result<MapFile, FormatError> {
    let document = xml::parse(text)?;
    let crs = Some(crs::LONGITUDE_LATITUDE.into());
    let mut file = MapFile { format: "KML", crs, is_drawing: true, ..MapFile::default() };
    let by_id: HashMap<_, _> =
        document.descendants().filter_map(|node| Some((attribute(node, "id")?, node))).collect();
    let folder_names: HashMap<_, _> = all(document.root(), "Folder")
        .filter_map(|folder| Some((folder.id(), text_of(folder, "name")?)))
        .collect();
    for placemark in all(document.root(), "Placemark") {
        let mut groups: Vec<_> = placemark
            .ancestors()
            .filter_map(|node| folder_names.get(&node.id()).copied())
            .collect();
        groups.reverse();
        let name = text_of(placemark, "name");
        let mut tags = labels(name.unwrap_or_default(), &groups);
        for data in all(placemark, "SimpleData").chain(all(placemark, "Data")) {
            let value = text_of(data, "value").or(data.text()).unwrap_or_default();
            tags.insert(attribute(data, "name").unwrap_or_default(), value);
        }
        fill(placemark, &by_id).inspect(|color| tags.insert("color", color));
        if tags.has("osm_id") {
            file.credit = osm::CREDIT.into();
        }
        let id = attribute(placemark, "id").or(name).map(String::from);
        let rings = |polygon| {
            let sides = all(polygon, "outerBoundaryIs").chain(all(polygon, "innerBoundaryIs"));
            sides.flat_map(|side| all(side, "LinearRing")).map(coordinates).collect()
        };
        let areas: Vec<_> = all(placemark, "Polygon").map(rings).collect::<Result<_, _>>()?;
        let loose = all(placemark, "LinearRing")
            .filter(|ring| !ring.ancestors().any(|node| is(node, "Polygon")));
        let lines: Vec<_> =
            all(placemark, "LineString").chain(loose).map(coordinates).collect::<Result<_, _>>()?;
        let points: Vec<_> = all(placemark, "Point").map(coordinates).collect::<Result<_, _>>()?;
        // A point beside a shape is only where its label goes.
        let is_pin = areas.is_empty() && lines.is_empty();
        let shapes = [
            (!areas.is_empty()).then_some(Shape::Areas(areas)),
            (!lines.is_empty()).then_some(Shape::Lines(lines)),
            is_pin.then(|| Shape::Points(points.concat())),
        ];
        let feature = |shape| RawFeature { id: id.clone(), tags: tags.clone(), shape };
        file.features.extend(shapes.into_iter().flatten().map(feature));
    }
    all(document.root(), "NetworkLink")
        .for_each(|_| file.tally.note("skipped: link to another file"));
    Ok(file)
}

fn is(node: Node, name: &str) -> bool {
    node.tag_name().name() == name
}

fn all<'a>(node: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants().filter(move |own| is(*own, name))
}

/// In any namespace.
fn attribute<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attributes().find(|own| own.name() == name).map(|own| own.value())
}

fn text_of<'a>(node: Node<'a, 'a>, child: &str) -> Option<&'a str> {
    node.children()
        .find(|own| is(*own, child))?
        .text()
        .map(str::trim)
        .filter(|text| !text.is_empty())
}

/// From its own style, a shared one, or the first of a map of them.
fn fill<'a>(placemark: Node<'a, 'a>, by_id: &HashMap<&str, Node<'a, 'a>>) -> Option<String> {
    let linked = |node: &Node<'a, 'a>| {
        by_id.get(all(*node, "styleUrl").next()?.text()?.trim().trim_start_matches('#')).copied()
    };
    let mut styles = std::iter::successors(Some(placemark), linked).take(3);
    let abgr = styles.find_map(|style| text_of(all(style, "PolyStyle").next()?, "color"))?;
    let [_, blue, green, red] =
        u32::from_str_radix(abgr.trim_start_matches('#'), 16).ok()?.to_be_bytes();
    // White is what Google Earth gives every new polygon.
    ([red, green, blue] != [255; 3]).then(|| format!("#{red:02x}{green:02x}{blue:02x}"))
}

fn coordinates(geometry: Node) -> Result<Vec<DVec2>, FormatError> {
    let text = text_of(geometry, "coordinates").unwrap_or_default();
    // The format forbids spaces beside a comma, but Google Earth reads them.
    let text = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let point = |tuple: &str| {
        let numbers: Option<Vec<f64>> = tuple.split(',').map(|part| part.parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[east, north] | &[east, north, _])
                if east.abs() <= 180.0 && north.abs() <= 90.0 =>
            {
                Ok(dvec2(east, north))
            }
            _ => Err(xml::error_at(
                geometry,
                format!("`{tuple:.60}` is not longitude,latitude in degrees"),
            )),
        }
    };
    text.split_whitespace().map(point).collect()
}
