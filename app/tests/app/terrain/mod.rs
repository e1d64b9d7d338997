//! The course's terrain, from the command line and in the window.

mod exports;
mod shaping;
mod standing;
mod window;

use std::f64::consts::{PI, TAU};

use glam::{DVec2, dvec2};
use serde_json::json;

use crate::support::*;

fn circle(center: DVec2, radius: f64) -> Vec<DVec2> {
    (0..360)
        .map(|step| center + DVec2::from_angle(f64::from(step) / 360.0 * TAU) * radius)
        .collect()
}

/// A pond is a course's only where the map has golf in it.
fn with_pond(rings: &[Vec<DVec2>]) -> Map {
    Map::default().area(json!({ "golf": "water_hazard" }), rings).block(
        json!({ "golf": "fairway" }),
        (60.0, -20.0),
        (100.0, 20.0),
    )
}

/// Ground at 50 + x / 10 - z / 20, as an ESRI grid of 2 m cells over 200 m each way from the origin.
fn slope() -> String {
    let row = |row: i32| {
        (0..201)
            .map(|column| {
                format!(
                    "{} ",
                    50.0 + f64::from(2 * column - 200) / 10.0 - f64::from(2 * row - 200) / 20.0
                )
            })
            .collect::<String>()
            + "\n"
    };
    "ncols 201\nnrows 201\nxllcenter -200\nyllcenter -200\ncellsize 2\n".to_owned()
        + &(0..201).map(row).collect::<String>()
}

fn on_slope(map: Map) -> Folder {
    let folder = Folder::project();
    folder.write("map.geojson", map.bytes());
    folder.write("slope.asc", slope());
    folder.run("import p map.geojson slope.asc --crs local");
    folder
}

fn plane(point: DVec2) -> f64 {
    50.0 + point.x / 10.0 - point.y / 20.0
}
