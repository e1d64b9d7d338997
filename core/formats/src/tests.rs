use glam::{DVec2, dvec2};
use limelight_world::map::{Geometry, Map};

use crate::crs::{self, Projection};
use crate::*;

fn map(text: &str) -> Map {
    let (world, origin) = crs::world_around("EPSG:4326", DVec2::ZERO).unwrap();
    let projection = Projection::between("EPSG:4326", &world, origin).unwrap();
    MapFile::read(text.as_bytes()).unwrap().into_map(&projection).unwrap().0
}

fn area(map: &Map, id: &str) -> f64 {
    match &map.features.iter().find(|feature| *feature.id == *id).unwrap().geometry {
        Geometry::Areas(areas) => areas.iter().map(|area| area.area()).sum(),
        other => panic!("{other:?}"),
    }
}

/// A thousandth of a degree each way at the equator, from the WGS 84 radii.
const CELL_M2: f64 = 111.3195 * 110.5743;

const COURTYARD: &str = r#"<?xml version="1.0"?><osm>
<node id="1" lat="0" lon="0"/><node id="2" lat="0" lon="0.003"/><node id="3" lat="0.003" lon="0.003"/><node id="4" lat="0.003" lon="0"/>
<node id="5" lat="0.001" lon="0.001"/><node id="6" lat="0.001" lon="0.002"/><node id="7" lat="0.002" lon="0.002"/><node id="8" lat="0.002" lon="0.001"/>
<way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/></way><way id="2"><nd ref="1"/><nd ref="4"/><nd ref="3"/></way>
<way id="3"><nd ref="5"/><nd ref="6"/><nd ref="7"/><nd ref="8"/><nd ref="5"/></way>
<way id="4"><nd ref="1"/><nd ref="2"/><nd ref="99"/><nd ref="3"/><nd ref="4"/><tag k="highway" v="service"/><tag k="name" v="A &amp; B"/></way>
<way id="5" action="delete"><nd ref="1"/><nd ref="3"/><tag k="highway" v="service"/></way>
<relation id="9"><member type="way" ref="1" role="outer"/><member type="way" ref="3" role="inner"/><member type="way" ref="2" role=""/>
<tag k="type" v="multipolygon"/><tag k="building" v="yes"/></relation></osm>"#;

#[test]
fn split_rings_join_and_missing_nodes_split_a_way() {
    let map = map(COURTYARD);
    assert!((area(&map, "relation-9") / CELL_M2 - 8.0).abs() < 1e-3);
    assert_eq!((map.features.len(), map.features[0].tags.get("name")), (2, Some("A & B")));
    assert!(matches!(&map.features[0].geometry, Geometry::Lines(lines) if lines.len() == 2));
}

#[test]
fn overpass_and_geojson_agree() {
    let corners =
        r#"{"lat":0,"lon":0},{"lat":0,"lon":0.001},{"lat":0.001,"lon":0.001},{"lat":0,"lon":0}"#;
    let overpass = map(&format!(
        r#"{{"elements":[{{"type":"Way ","id":7,"tags":{{"golf":"green"}},"geometry":[{corners}]}}]}}"#
    ));
    let geojson = map("\u{feff}{\"type\":\"Feature\",\"id\":\"way/7\",\"properties\":{\"Golf\":\"Green\"},
        \"geometry\":{\"type\":\"Polygon\",\"coordinates\":[[[0,0,5],[0.001,0,5],[0.001,0.001,5],[0,0,5]]]}}");
    assert_eq!(overpass.features, geojson.features);
    assert!((area(&geojson, "way-7") / CELL_M2 - 0.5).abs() < 1e-3);
}

#[test]
fn more_than_ten_thousand_kilometres_of_road_are_refused() {
    let read = |count: usize| {
        let lines: Vec<_> = (0..count).map(|row| format!("[[0,{row}],[10000,{row}]]")).collect();
        let text = format!(
            r#"{{"type":"Feature","properties":{{"highway":"primary"}},"geometry":{{"type":"MultiLineString","coordinates":[{}]}}}}"#,
            lines.join(",")
        );
        MapFile::read(text.as_bytes()).unwrap().into_map(&Projection::local(1.0))
    };
    assert!(read(999).is_ok());
    assert!(read(1001).err().unwrap().to_string().contains("10010 km of roads"));
}

#[test]
fn a_ring_of_more_than_a_hundred_thousand_points_is_refused_by_name() {
    let read = |count: usize| {
        let points: String = (0..count).map(|x| format!("[{x},{}],", x % 2)).collect();
        let text = format!(r#"{{"type":"Polygon","id":"lake","coordinates":[[{points}[0,0]]]}}"#);
        MapFile::read(text.as_bytes())
    };
    assert!(read(100_000).is_ok());
    assert!(read(100_001).err().unwrap().cause.contains("`lake` has a line or ring of 100001"));
}

#[test]
fn a_multipolygon_cannot_repeat_a_way_without_limit() {
    let nodes = r#"<nd ref="1"/>"#.repeat(4000);
    let members = r#"<member type="way" ref="1"/>"#.repeat(2501);
    let text = format!(
        r#"<osm><way id="1">{nodes}</way><relation id="1">{members}<tag k="type" v="multipolygon"/></relation></osm>"#
    );
    assert!(MapFile::read(text.as_bytes()).err().unwrap().cause.contains("10000000 points"));
}

#[test]
fn a_numbered_namesake_does_not_take_another_features_id() {
    let points = ["a-2", "a", "a"]
        .map(|id| format!(r#"{{"id":"{id}","type":"Point","coordinates":[0,0]}}"#));
    let map = map(&format!(r#"{{"features":[{}]}}"#, points.join(",")));
    let ids: Vec<&str> = map.features.iter().map(|own| &*own.id).collect();
    assert_eq!(ids, ["a-2", "a", "a-2-2"]);
}

#[test]
fn utm_matches_its_definition() {
    // Zone 31's central meridian, 3° east, has easting 500 km. 45° of meridian is 4,984,944.378 m.
    let projection = Projection::between("EPSG:4326", "EPSG:32631", dvec2(500_000.0, 0.0)).unwrap();
    let point = projection.to_world(dvec2(3.0, 45.0)).unwrap();
    assert!(point.distance(dvec2(0.0, -0.9996 * 4_984_944.378)) < 0.01);
}

#[test]
fn bad_files_name_their_cause() {
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (&COURTYARD.as_bytes()[..400], "cut off"),
        (b"{\"features\":[{\"geometry\":", "cut off"),
        (b"\0\0\0\x0d\x0a\x09OSMHeader\x18\x20abc", "cut off"),
        (b"<gpx></gpx>", "<gpx>"),
        (b"<osm><node id=\"1\" lat=\"north\" lon=\"1\"/></osm>", "not a number"),
        (b"{\"name\":1}", "neither GeoJSON"),
        (b"{\"elements\":[],\"remark\":\"runtime error: timed out\"}", "did not finish"),
        (b"{\"type\":\"Polygon\",\"coordinates\":[1,2]}", "do not make"),
        (b"\x89PNG\r\n", "not OpenStreetMap"),
    ] {
        let error = MapFile::read(bytes).err().unwrap();
        assert!(error.cause.contains(cause), "{cause}: {error}");
    }
}
