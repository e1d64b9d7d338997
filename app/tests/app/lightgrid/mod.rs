//! Light grids, from the command line and in the window.

mod baking;
mod files;
mod light;
mod occlusion;
mod window;

use glam::{Quat, Vec3, vec3};
use serde_json::{Value, json};

use crate::support::*;

const UNIT_SKY: &str = r#"set p sky/noon {"kind":"uniform","radiance":[1,1,1]}"#;
/// Hardware adapters are not the same from one machine to the next.
const BAKE: &str = "bake p --device cpu";
const DRAFT: &str = "bake p --device cpu --quality draft";

/// Six faces for each point.
fn grid(folder: &Folder, preset: &str, points: &[Vec3]) -> Vec<[Vec3; 6]> {
    let at: Vec<_> =
        points.iter().map(|own| format!("--at {},{},{}", own.x, own.y, own.z)).collect();
    serde_json::from_value(folder.ask(&format!("sample p grid --preset {preset} {}", at.join(" "))))
        .unwrap()
}

fn with_props(props: impl IntoIterator<Item = Value>) -> Folder {
    let folder = Folder::project();
    let edits = props
        .into_iter()
        .enumerate()
        .map(|(id, own)| json!({ "set": format!("props/p{id}"), "value": own }));
    folder.apply(edits.collect());
    folder
}

/// Four walls and a roof of 20 cm round a space of 4 x 3 x 4 m, turned about the middle of its floor.
fn room(floor: Vec3, turn_deg: f32, look: Value) -> Vec<Value> {
    let walls = [1.0, -1.0].into_iter().flat_map(|side| {
        [
            (vec3(2.1 * side, 1.5, 0.0), vec3(0.2, 3.0, 4.4)),
            (vec3(0.0, 1.5, 2.1 * side), vec3(4.4, 3.0, 0.2)),
        ]
    });
    let prop = |(center, size): (Vec3, Vec3)| {
        let mut own = look.clone();
        own["position"] = json!(floor + Quat::from_rotation_y(turn_deg.to_radians()) * center);
        (own["size"], own["rotation_deg"]) = (json!(size), json!([0.0, turn_deg, 0.0]));
        own
    };
    walls.chain([(vec3(0.0, 3.1, 0.0), vec3(4.4, 0.2, 4.4))]).map(prop).collect()
}

/// Two streets' worth of houses, in three tiles.
fn hamlet() -> Folder {
    let houses = [(20.0, 20.0), (20.0, 44.0), (120.0, 20.0), (420.0, 20.0)];
    let house = |(x, z): (f32, f32)| json!({ "position": [x, 4, z], "size": [18, 8, 12], "color": [0.7, 0.4, 0.3] });
    with_props(houses.map(house))
}

/// The largest difference between two sets of samples, as a share of the second's face.
fn worst(found: &[[Vec3; 6]], expected: &[[Vec3; 6]]) -> f32 {
    assert_eq!(found.len(), expected.len());
    let pairs = found.as_flattened().iter().zip(expected.as_flattened());
    pairs
        .map(|(found, expected)| ((found - expected) / expected).abs().max_element())
        .fold(0.0, f32::max)
}
