//! What stands where: books, candles, glass, the platform, the flocks and the lights.

use glam::Vec3;
use limelight_document::Edit;
use limelight_geometry::{Random, rounded};
use serde_json::{Map, Value, json};

use crate::art::TITLES;
use crate::at;
use crate::models::{CUPS, DESK_TOP, STICK_M};
use crate::room::{FRONT, GALLERY, OCULUS, ROW_M, SHELF_PITCH, SHELVES, cases};

pub const DESK_BAY: u32 = 3;
/// They follow each other round the platform, and share one surface.
pub const SWARMS: u32 = 4;
const CANDLELIGHT: [f64; 3] = [1.0, 0.6, 0.28];
/// How many different prefabs of each there are.
const ROWS: u64 = 7;
const CASES: u64 = 3;
const LEATHERS: [[f64; 3]; 9] = [
    [0.3, 0.03, 0.025],
    [0.16, 0.02, 0.025],
    [0.03, 0.12, 0.07],
    [0.025, 0.06, 0.17],
    [0.3, 0.14, 0.05],
    [0.13, 0.06, 0.03],
    [0.03, 0.028, 0.03],
    [0.02, 0.13, 0.16],
    [0.42, 0.27, 0.12],
];

pub fn edits() -> Vec<Edit> {
    [books(), sconces(), desk(), mantel(), platform(), circle(), flocks()].concat()
}

/// An instance in a bay's frame, with any other fields.
fn stand(id: &str, asset: &str, (number, place): (u32, [f32; 3]), mut record: Value) -> Edit {
    record["asset"] = asset.into();
    record["position"] = json!(at(number, place));
    if record["rotation_deg"].is_null() {
        record["rotation_deg"] = json!([0, 30 * number, 0]);
    }
    Edit::set(format!("instances/{id}"), record)
}

fn point(place: Vec3) -> [f64; 3] {
    at(0, place.into())
}

/// Books come in sets of one binding, with a gap now and then.
fn row(random: &mut Random) -> Value {
    let (mut items, mut left, length_m) = (Map::new(), 0.0, f64::from(ROW_M[1] - ROW_M[0]));
    while left < length_m - 0.06 {
        let (leather, height_m, depth_m) =
            (random.pick(LEATHERS), random.between(0.22, 0.32), random.between(0.17, 0.21));
        for _ in 0..random.pick([1, 1, 1, 2, 3, 5]) {
            let (thickness_m, wear) =
                (height_m * random.between(0.15, 0.23), random.between(0.75, 1.15));
            if left + thickness_m < length_m {
                let position = [left + thickness_m / 2.0, 0.0, -random.between(0.01, 0.035)];
                let [position, scale, tint] = [
                    position,
                    [thickness_m - 0.002, height_m, depth_m],
                    leather.map(|own| own * wear),
                ]
                .map(|own| own.map(|part| rounded(part, 3)));
                let cell = (items.len() * 7 + random.bits() as usize % 5) % TITLES.len();
                items.insert(format!("book-{:02}", items.len()), json!({"asset": "sources/book.glb", "position": position, "scale": scale, "tint": tint, "mask_cell": cell}));
            }
            left += thickness_m;
        }
        left += if random.chance(0.08) { 0.07 } else { 0.0 };
    }
    json!({"items": items})
}

fn books() -> Vec<Edit> {
    let mut random = Random::named("books");
    let mut edits: Vec<_> = (0..ROWS)
        .map(|number| Edit::set(format!("prefabs/row-{number}"), row(&mut random)))
        .collect();
    edits.push(Edit::set(
        "instances/library",
        json!({"asset": "sources/library.glb", "locked": true}),
    ));
    edits.extend(
        (0..CASES)
            .map(|number| Edit::set(format!("prefabs/case-{number}"), case(number, &mut random))),
    );
    edits.push(Edit::set("instances/shelves", json!({})));
    for number in 0..12 {
        for (storey, height) in cases(number).enumerate() {
            let asset =
                format!("prefabs/case-{}.json", (u64::from(number) + storey as u64) % CASES);
            let record =
                json!({"parent": "shelves", "mask_cell": random.bits() % TITLES.len() as u64});
            edits.push(stand(
                &format!("shelves-{number:02}-{storey}"),
                &asset,
                (number, [0.0, height, FRONT]),
                record,
            ));
        }
    }
    edits
}

fn case(number: u64, random: &mut Random) -> Value {
    let mut items = Map::new();
    for shelf in 0..SHELVES {
        for (side, (name, x)) in (0..).zip([("left", -ROW_M[1]), ("right", ROW_M[0])]) {
            let asset =
                format!("prefabs/row-{}.json", (2 * u64::from(shelf) + 3 * side + number) % ROWS);
            let position = point(Vec3::new(x, shelf as f32 * SHELF_PITCH, 0.0));
            let mask_cell = random.bits() % TITLES.len() as u64;
            items.insert(
                format!("{name}-{shelf}"),
                json!({"asset": asset, "position": position, "mask_cell": mask_cell}),
            );
        }
    }
    json!({"items": items})
}

/// A candle of that height and its flame, as a prefab's items.
fn candle(items: &mut Map<String, Value>, foot: Vec3, height_m: f32) {
    let number = items.len() / 2;
    items.insert(format!("candle-{number}"), json!({"asset": "sources/candle.glb", "position": point(foot), "scale": point(Vec3::ONE.with_y(height_m))}));
    items.insert(format!("flame-{number}"), json!({"asset": "sources/flame.glb", "position": point(foot + Vec3::Y * (height_m + 0.004))}));
}

fn sconces() -> Vec<Edit> {
    let (mut sconce, mut stick) = (Map::new(), Map::new());
    CUPS.into_iter()
        .zip([0.15, 0.2, 0.17])
        .for_each(|(cup, height_m)| candle(&mut sconce, cup.into(), height_m));
    sconce.insert("arms".into(), json!({"asset": "sources/sconce.glb"}));
    candle(&mut stick, Vec3::Y * STICK_M, 0.13);
    stick.insert("stick".into(), json!({"asset": "sources/stick.glb", "material": "brass"}));
    let light =
        json!({"position": [0, 0.45, 0.62], "candela": 5.5, "color": CANDLELIGHT, "shadow": false});
    let mut edits = vec![
        Edit::set("prefabs/sconce", json!({"items": sconce, "lights": {"glow": light}})),
        Edit::set("prefabs/candlestick", json!({"items": stick})),
    ];
    for number in 0..12 {
        for (name, height) in [("lower", 1.7), ("upper", GALLERY + 1.6)] {
            let place =
                glam::Quat::from_rotation_y(15_f32.to_radians()) * Vec3::new(0.0, height, -6.33);
            let record = json!({"rotation_deg": [0, 30 * number + 15, 0]});
            edits.push(stand(
                &format!("sconce-{name}-{number:02}"),
                "prefabs/sconce.json",
                (number, place.into()),
                record,
            ));
        }
    }
    edits
}

fn candlelight(id: &str, (number, place): (u32, [f32; 3]), candela: f64, shadow: bool) -> Edit {
    Edit::set(
        format!("lights/{id}"),
        json!({"position": at(number, place), "candela": candela, "color": CANDLELIGHT, "shadow": shadow}),
    )
}

fn desk() -> Vec<Edit> {
    let on = |x: f32, z: f32, rise_m: f32| (DESK_BAY, [x, DESK_TOP + rise_m, z - 4.6]);
    let glass = |id: &str, model: &str, place, material: &str| {
        stand(id, &format!("sources/{model}.glb"), place, json!({"material": material}))
    };
    let mut edits = vec![
        stand("desk", "sources/desk.glb", on(0.0, 0.0, -DESK_TOP), json!({})),
        stand("late-candle", "prefabs/candlestick.json", on(0.25, 0.1, 0.0), json!({"delay": 6.0})),
        candlelight("late-candle", on(0.25, 0.1, 0.33), 0.8, true),
        stand(
            "shaded-candle",
            "sources/candle.glb",
            on(-0.12, -0.18, 0.0),
            json!({"scale": [1.5, 0.11, 1.5]}),
        ),
        stand("shaded-flame", "sources/flame.glb", on(-0.12, -0.18, 0.114), json!({})),
        glass("shade", "shade", on(-0.12, -0.18, 0.0), "etched-glass"),
        candlelight("shaded-candle", on(-0.12, -0.18, 0.26), 0.6, false),
        stand("far-candle", "prefabs/candlestick.json", on(-0.72, 0.12, 0.0), json!({})),
        candlelight("far-candle", on(-0.72, 0.12, 0.33), 0.7, false),
        glass("flask", "flask", on(-0.36, -0.05, 0.0), "green-glass"),
        glass("bottle", "bottle", on(-0.52, -0.2, 0.0), "blue-glass"),
        glass("phial", "bottle", on(0.62, -0.25, 0.0), "ruby-glass"),
        glass("goblet", "goblet", on(0.06, 0.06, 0.0), "ruby-glass"),
        glass("empty-goblet", "goblet", on(-0.26, 0.2, 0.0), "clear-glass"),
        stand("hourglass", "sources/hourglass.glb", on(0.4, -0.14, 0.0), json!({})),
    ];
    for (number, (turn_deg, cell)) in [(-14, 25), (-24, 40), (-6, 0)].into_iter().enumerate() {
        let record = json!({"rotation_deg": [0, 90 + turn_deg, 90], "scale": [0.048, 0.27, 0.19], "tint": LEATHERS[[3, 2, 0][number]], "mask_cell": cell});
        edits.push(stand(
            &format!("open-stack-{number}"),
            "sources/book.glb",
            on(0.69, 0.24, 0.024 + 0.048 * number as f32),
            record,
        ));
    }
    edits
}

fn mantel() -> Vec<Edit> {
    let mut edits = vec![
        stand(
            "mantel-flask",
            "sources/flask.glb",
            (0, [0.42, 1.26, -6.2]),
            json!({"material": "blue-glass"}),
        ),
        stand("mantel-hourglass", "sources/hourglass.glb", (0, [-0.45, 1.26, -6.2]), json!({})),
    ];
    for (name, side) in [("left", -1.0), ("right", 1.0)] {
        for (number, (x, scale)) in [(0.74, 1.7), (0.93, 1.25)].into_iter().enumerate() {
            let record = json!({"scale": [1.3, scale, 1.3]});
            edits.push(stand(
                &format!("mantel-{name}-{number}"),
                "prefabs/candlestick.json",
                (0, [x * side, 1.26, -6.2]),
                record,
            ));
        }
        edits.push(candlelight(
            &format!("mantel-{name}"),
            (0, [0.72 * side, 1.9, -5.85]),
            1.6,
            false,
        ));
    }
    edits
}

fn platform() -> Vec<Edit> {
    let orb = [0.0, 1.02, 0.0];
    let part = |id: &str, shape: &str, size: f64, material: &str| {
        Edit::set(
            format!("props/{id}"),
            json!({"shape": shape, "position": orb, "size": ([size; 3]), "material": material, "parent": "platform"}),
        )
    };
    let mut edits = vec![
        stand("platform", "sources/platform.glb", (0, [0.0, 1.7, 0.0]), json!({})),
        stand("moonbeam", "sources/beam.glb", (0, [0.0; 3]), json!({"locked": true})),
        part("ring-inner", "ring", 0.94, "brass"),
        part("ring-middle", "ring", 1.12, "brass"),
        part("ring-outer", "ring", 1.3, "brass"),
        Edit::set(
            "lights/heart",
            json!({"position": orb, "parent": "platform", "candela": 6, "color": [0.2, 0.62, 1], "bulb": 0.075, "shadow": false}),
        ),
        Edit::set(
            "lights/moon",
            json!({"kind": "spot", "position": point(Vec3::Y * (OCULUS.y - 0.3)), "candela": 150, "color": [0.55, 0.72, 1], "inner_deg": 9, "outer_deg": 19}),
        ),
        Edit::set(
            "lights/undercroft",
            json!({"position": [0, 0.25, 0], "candela": 0.6, "color": [0.2, 0.55, 1], "shadow": false}),
        ),
        Edit::set(
            "cube_markers/hall",
            json!({"position": [0, 4, 0], "radius": 0, "default": true, "resolution": 256, "capture_time": 36}),
        ),
        Edit::set(
            "cube_markers/desk",
            json!({"position": at(DESK_BAY, [-0.15, 1.1, -4.5]), "radius": 1.3, "resolution": 256, "capture_time": 8}),
        ),
    ];
    edits.extend(
        [0.3, 0.54, 0.8]
            .into_iter()
            .enumerate()
            .map(|(number, size)| part(&format!("orb-{number}"), "sphere", size, "orb-glass")),
    );
    for number in [1, 3, 5, 7, 9, 11] {
        edits.push(stand(
            &format!("platform-candle-{number}"),
            "prefabs/candlestick.json",
            (number, [0.0, 0.0, 1.02]),
            json!({"parent": "platform"}),
        ));
    }
    edits
}

/// Tall candles on the floor, which light the platform from below.
fn circle() -> Vec<Edit> {
    let mut edits = Vec::new();
    for number in (1..12).step_by(2) {
        for (index, (x, z, scale)) in
            [(0.0, -2.4, 3.4), (-0.17, -2.5, 2.3), (0.16, -2.53, 1.7)].into_iter().enumerate()
        {
            let record = json!({"scale": [1.9, scale, 1.9]});
            edits.push(stand(
                &format!("circle-{number:02}-{index}"),
                "prefabs/candlestick.json",
                (number, [x, 0.0, z]),
                record,
            ));
        }
        edits.push(candlelight(
            &format!("circle-{number:02}"),
            (number, [0.0, 1.1, -2.4]),
            3.2,
            false,
        ));
    }
    edits
}

fn flocks() -> Vec<Edit> {
    let swarm = |number: u32| {
        json!({
            "seed": number, "position": at(3 * number + 3, [0.0, 2.6, -2.3]),
            "count": 56, "size": 0.115, "variety": 0.6, "spread": 0.8, "speed": 2.1, "slowest": 0.6, "agility": 5.5, "sight": 0.5, "spacing": 0.33,
            "separation": 0.5, "alignment": 0.6, "cohesion": 0.6, "chase": 0.85, "wander": 0.7, "obstacle": [0, 2.2, 0], "obstacle_radius": 1.25, "head_start": 4,
        })
    };
    let motes = json!({
        "asset": "sources/mote.glb", "count": 140, "size": 0.007, "position": [0, 3.4, 0], "target": [0, 3.4, 0], "spread": 3.4, "speed": 0.16, "agility": 0.2,
        "sight": 1.2, "spacing": 1.0, "separation": 0.3, "alignment": 0.3, "cohesion": 0, "chase": 0.15, "wander": 1.5,
    });
    let swarms =
        (0..SWARMS).map(|number| Edit::set(format!("flocks/swarm-{number}"), swarm(number)));
    let ink = Edit::set("metaballs/ink", json!({"material": "ink", "reach": 2.5}));
    swarms.chain([ink, Edit::set("flocks/motes", motes)]).collect()
}
