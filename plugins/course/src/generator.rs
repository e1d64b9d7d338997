//! The sample course, written as GeoJSON and imported like any other.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};
use limelight_api::import::generated_source;
use limelight_document::Edit;
use limelight_formats::GeoJsonWriter;
use limelight_geometry::{Bounds, Polygon, Polyline, Random, Rectangle, boolean};
use serde_json::json;

use crate::relief::{self, Shelf};

/// Each hole's tee, dogleg and green.
const ROUTING: [[(f64, f64); 3]; 18] = [
    [(-30.0, 260.0), (-110.0, 60.0), (-90.0, -70.0)],
    [(-150.0, -110.0), (-200.0, 90.0), (-190.0, 240.0)],
    [(-250.0, 280.0), (-310.0, 220.0), (-365.0, 165.0)],
    [(-330.0, 110.0), (-320.0, -120.0), (-220.0, -300.0)],
    [(-160.0, -310.0), (50.0, -290.0), (190.0, -340.0)],
    [(250.0, -320.0), (295.0, -255.0), (340.0, -190.0)],
    [(360.0, -130.0), (310.0, 90.0), (340.0, 250.0)],
    [(270.0, 270.0), (200.0, 60.0), (190.0, -180.0)],
    [(90.0, -190.0), (20.0, 30.0), (80.0, 230.0)],
    [(450.0, 280.0), (440.0, 60.0), (480.0, -90.0)],
    [(470.0, -160.0), (500.0, -245.0), (540.0, -315.0)],
    [(600.0, -350.0), (810.0, -310.0), (990.0, -350.0)],
    [(1060.0, -320.0), (1120.0, -110.0), (1090.0, 40.0)],
    [(1140.0, 100.0), (1105.0, 185.0), (1065.0, 255.0)],
    [(980.0, 270.0), (1000.0, 40.0), (970.0, -200.0)],
    [(890.0, -230.0), (870.0, -20.0), (900.0, 130.0)],
    [(850.0, 240.0), (770.0, 20.0), (770.0, -190.0)],
    [(670.0, -210.0), (580.0, 10.0), (590.0, 230.0)],
];
/// Centre and radii. The first has a wall along its west side.
const PONDS: [((f64, f64), (f64, f64)); 4] = [
    ((668.0, 170.0), (36.0, 72.0)),
    ((122.0, 70.0), (32.0, 88.0)),
    ((-55.0, -185.0), (72.0, 42.0)),
    ((296.0, -256.0), (34.0, 22.0)),
];
/// A shorter hole is a par three, with only an apron of fairway.
const PAR_THREE_M: f64 = 200.0;

pub fn course() -> Vec<Edit> {
    let mut file = GeoJsonWriter::default();
    let mut random = Random::named("course");
    let mut cleared = Vec::new();
    let ponds =
        PONDS.map(|(center, radii)| blob(center.into(), DVec2::X, radii.into(), 0.16, &mut random));
    for (number, points) in (1..).zip(ROUTING) {
        let [tee, dogleg, green] = points.map(DVec2::from);
        file.line(json!({ "golf": "hole", "ref": number }), &[tee, dogleg, green]);
        let bend = |step: i32| {
            tee.lerp(dogleg, f64::from(step) / 40.0)
                .lerp(dogleg.lerp(green, f64::from(step) / 40.0), f64::from(step) / 40.0)
        };
        let Some(spine) = Polyline::new((0..=40).map(bend).collect()) else { continue };
        cleared.extend(boolean::stroke(spine.points(), 96.0));
        hole(&mut file, number, &spine, &ponds, &mut random);
    }
    for (number, pond) in ponds.into_iter().enumerate() {
        cleared.extend(boolean::grow(std::slice::from_ref(&pond), 14.0));
        file.area(
            json!({ "golf": "water_hazard", "id": format!("pond-{}", number + 1) }),
            pond.rings(),
        );
        if number == 0 {
            file.line(json!({ "golf": "wall" }), &pond.rings()[0][18..=46]);
        }
    }
    let pads = ROUTING.iter().flat_map(|&[tee, _, green]| [(tee, 14.0, 0.8), (green, 19.0, 0.6)]);
    let pads =
        pads.map(|(center, radius_m, rise_m)| (center.into(), DVec2::splat(radius_m), rise_m));
    let basins = PONDS.map(|(center, radii)| (center.into(), DVec2::from(radii) + 8.0, -2.0));
    let shelves: Vec<Shelf> = basins.into_iter().chain(pads).collect();
    let grounds = blob(dvec2(390.0, -30.0), DVec2::X, dvec2(980.0, 520.0), 0.05, &mut random);
    cleared.push(Polygon::rectangle(Bounds::of([dvec2(-120.0, 250.0), dvec2(700.0, 600.0)])));
    let surveyed = grounds.bounds();
    for wood in boolean::difference(&[grounds], &cleared) {
        file.area(json!({ "natural": "wood" }), wood.rings());
    }
    let mut edits = generated_source("course.geojson", file.finish());
    edits.extend(relief::survey(surveyed, &shelves));
    edits.push(Edit::set("terrain/bunker_depth", 0.7));
    edits.push(Edit::set("cameras/main", json!({ "position": [150, 170, 450], "target": [30, 40, 120], "fov_deg": 42, "focus_distance": 380 })));
    edits.extend(dressing());
    edits
}

/// The designs are hidden, so only their copies show.
fn dressing() -> [Edit; 6] {
    [
        ("branches/broadleaf", json!({ "trees": "broadleaf", "shoots": 11, "leaf_density": 1.4, "map_size": 512, "hidden": true })),
        ("branches/conifer", json!({ "trees": "conifer", "foliage": "needles", "shoots": 14, "leaf_size": 0.14, "leaf_color": [0.09, 0.17, 0.1], "map_size": 512, "hidden": true })),
        ("rocks/boulder", json!({ "color": [0.14, 0.135, 0.12], "variations": 3, "sink": 0.15, "map_size": 512, "hidden": true })),
        ("rock_scatters/shores", json!({ "rock": "boulder", "mode": "along", "outline": "water", "spacing": 2.2, "coverage": 0.55, "spread": 1.2 })),
        ("rock_scatters/woods", json!({ "rock": "boulder", "outline": "wood", "spacing": 30, "coverage": 0.4, "smallest": 0.6, "largest": 2.2, "seed": 2 })),
        ("rock_scatters/outcrop", json!({ "rock": "boulder", "points": [[-10, 170], [22, 150], [34, 200], [8, 225]], "spacing": 6, "largest": 2.4, "seed": 3 })),
    ]
    .map(|(path, record)| Edit::set(path, record))
}

fn hole(
    file: &mut GeoJsonWriter,
    number: u32,
    spine: &Polyline,
    ponds: &[Polygon],
    random: &mut Random,
) {
    let length_m = spine.length();
    let ahead = |along_m: f64| spine.segment(spine.at(along_m).1).direction();
    let beside =
        |along_m: f64, across_m: f64| spine.at(along_m).0 + ahead(along_m).perp() * across_m;
    let mut add = |surface: &str, polygon: &Polygon| {
        file.area(json!({ "golf": surface, "ref": number }), polygon.rings())
    };

    let start_m = if length_m < PAR_THREE_M { length_m - 50.0 } else { 75.0 };
    let phase = random.between(0.0, TAU);
    let edge = |step: i32| {
        let (sin, cos) = (f64::from(step) / 160.0 * TAU).sin_cos();
        let along_m = start_m + (length_m + 20.0 - start_m) * (1.0 - cos) / 2.0;
        let half_width_m = (20.0 + 4.5 * (along_m / 24.0 + phase + sin.signum()).sin())
            * (1.0 - cos.abs().powi(14)).sqrt();
        beside(along_m, half_width_m * sin.signum())
    };
    let fairway = boolean::repair(vec![(0..160).map(edge).collect()]).0;
    let green = blob(
        beside(length_m, 0.0),
        ahead(length_m).rotate(DVec2::from_angle(random.between(-0.6, 0.6))),
        dvec2(17.0, 12.0),
        0.09,
        random,
    );
    let mown =
        boolean::union(fairway.iter().chain(&boolean::grow(std::slice::from_ref(&green), 3.0)));
    let rough = boolean::union(
        boolean::grow(&mown, 9.0).iter().chain(&boolean::stroke(spine.points(), 30.0)),
    );
    rough.iter().for_each(|polygon| add("rough", polygon));
    mown.iter().for_each(|polygon| add("fairway", polygon));
    add("green", &green);
    for along_m in [0.0, 26.0] {
        let pad = Rectangle {
            center: beside(along_m, 0.0),
            axis: ahead(along_m),
            length: 13.0,
            width: 5.0,
        };
        boolean::grow(&[pad.polygon()], 2.0).iter().for_each(|polygon| add("tee", polygon));
    }
    let side = random.pick([-1.0, 1.0]);
    let bunkers = [
        (length_m - 12.0, 21.0 * side),
        (length_m + 3.0, -22.0 * side),
        (0.6 * length_m, 20.0 * side),
        (0.68 * length_m, -22.0 * side),
    ];
    for (along_m, across_m) in bunkers.into_iter().take(if length_m < PAR_THREE_M { 2 } else { 4 })
    {
        add(
            "bunker",
            &blob(
                beside(along_m, across_m),
                ahead(along_m),
                dvec2(random.between(8.0, 13.0), 5.5),
                0.22,
                random,
            ),
        );
    }
    let path = |side: f64| -> Vec<DVec2> {
        let along = (0..=50).map(|step| f64::from(step) / 50.0 * length_m);
        along.map(|m| beside(m, side * (37.0 + 3.0 * (m / 35.0 + phase).sin()))).collect()
    };
    let is_wet = path(-1.0).into_iter().any(|at| ponds.iter().any(|pond| pond.is_within(at, 5.0)));
    file.line(json!({ "golf": "cartpath" }), &path(if is_wet { 1.0 } else { -1.0 }));
}

/// An ellipse with a wavy edge. The first radius lies along `axis`.
fn blob(center: DVec2, axis: DVec2, radii: DVec2, waviness: f64, random: &mut Random) -> Polygon {
    let phases = [random.between(0.0, TAU), random.between(0.0, TAU)];
    let point = |step: i32| {
        let angle = f64::from(step) / 64.0 * TAU;
        let wave = (3.0 * angle + phases[0]).sin() + 0.4 * (5.0 * angle + phases[1]).sin();
        center + axis.rotate(DVec2::from_angle(angle) * radii * (1.0 + waviness * wave))
    };
    Polygon::new(vec![(0..64).map(point).collect()])
}
