//! Impostors and streaming, from the command line and in the window.

mod building;
mod streaming;
mod window;

use glam::{Vec3, vec3};
use limelight_impostor::picture::Likeness;
use limelight_impostors::plan::Impostors;
use serde_json::{Value, json};

use crate::fixtures::obj;
use crate::support::*;

/// Eastward from the origin: a road, and a house of four by four bays and five storeys in each tile.
fn row(tiles: u8) -> Map {
    let road =
        Map::default().road("residential", &[(2.0, 20.0), (128.0 * f64::from(tiles) - 2.0, 20.0)]);
    (0..tiles).map(|tile| 128.0 * f64::from(tile) + 50.0).fold(road, |map, x| {
        map.block(json!({ "building": "yes", "height": 16 }), (x, 40.0), (x + 11.6, 51.6))
    })
}

fn with_kit(map: Map) -> Folder {
    let folder = Folder::mapped(map);
    folder.run("set p city/facades kit");
    folder
}

/// A prefab `hall` of a green body with a tank that hibernates and an aerial that is skipped, and
/// a model `shed`. Two halls and a shed stand in three zones.
fn estate() -> Folder {
    let folder = Folder::project();
    folder.write("art/paint.mtl", "newmtl paint\nKd 0 0.8 0\n");
    for (name, size) in
        [("body", vec3(20.0, 30.0, 10.0)), ("thing", Vec3::splat(4.0)), ("shed", Vec3::splat(9.0))]
    {
        folder.write(&format!("art/{name}.obj"), obj(&[(Vec3::ZERO, size)]));
        folder.run(&format!("import p art/{name}.obj --as prefab"));
    }
    let hall = json!({ "tags": ["building"], "items": {
        "body": { "asset": "sources/art/body.obj" },
        "tank": { "asset": "sources/art/thing.obj", "position": [2, 30, 2], "tags": ["hibernate"] },
        "aerial": { "asset": "sources/art/thing.obj", "position": [12, 30, 2], "tags": ["Skip"] },
    }});
    let edits = json!([
        { "set": "prefabs/hall", "value": hall },
        { "set": "instances/a", "value": { "asset": "prefabs/hall.json", "position": [30, 0, 30] } },
        { "set": "instances/b", "value": { "asset": "prefabs/hall.json", "position": [430, 0, 30], "rotation_deg": [0, 30, 0] } },
        { "set": "instances/c", "value": { "asset": "sources/art/shed.obj", "position": [830, 0, 30] } },
    ]);
    folder.apply(edits);
    folder
}

fn impostors(project: &Project) -> &Impostors {
    project.snapshot().channel().unwrap()
}
