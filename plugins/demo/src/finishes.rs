//! The sample's materials.

use limelight_api::object;
use limelight_document::Edit;
use serde_json::{Value, json};

use crate::art::{COLUMNS, TITLES};

fn glass(color: [f64; 3], opacity: f64) -> Value {
    json!({"shading": "metallic_roughness", "transparency": "glass", "color": color, "opacity": opacity, "roughness": 0.08, "double_sided": true})
}

fn with(base: Value, more: Value) -> Value {
    Value::Object(object(base).into_iter().chain(object(more)).collect())
}

pub fn edits() -> Vec<Edit> {
    let mapped = |map: &str, color: [f64; 3], roughness: f64| json!({"color": color, "roughness": roughness, "color_map": format!("sources/{map}.png")});
    let metal = |color: [f64; 3], roughness: f64| json!({"shading": "metallic_roughness", "color": color, "metallic": 0.85, "roughness": roughness});
    let glowing = |color: [f64; 3], emission: f64| json!({"shading": "metallic_roughness", "color": [0, 0, 0], "metallic": 1, "emission": emission, "emission_color": color});
    let all = [
        ("library.glb#floor", mapped("floor", [0.8; 3], 0.3)),
        ("library.glb#wood desk.glb#wood", mapped("wood", [0.24, 0.115, 0.055], 0.38)),
        ("library.glb#panelling", mapped("wood", [0.05, 0.028, 0.016], 0.7)),
        ("library.glb#stone platform.glb#stone", mapped("stone", [0.52, 0.48, 0.42], 0.7)),
        ("platform.glb#rock", mapped("stone", [0.26, 0.25, 0.25], 0.8)),
        ("library.glb#marble", mapped("stone", [0.035, 0.11, 0.09], 0.2)),
        (
            "library.glb#vault",
            with(
                mapped("vault", [1.0; 3], 0.8),
                json!({"emission": 0.22, "emission_map": "sources/vault.png"}),
            ),
        ),
        (
            "library.glb#damask",
            with(mapped("damask", [0.03, 0.12, 0.12], 0.75), json!({"tiling": 4.5})),
        ),
        (
            "library.glb#soot candle.glb#wick",
            json!({"color": [0.012, 0.01, 0.01], "roughness": 0.9}),
        ),
        (
            "library.glb#pane",
            with(
                glowing([0.22, 0.45, 1.0], 0.9),
                json!({"emission_map": "sources/leading.png", "tiling": 1.4}),
            ),
        ),
        ("library.glb#gilt platform.glb#gilt", metal([0.9, 0.62, 0.24], 0.36)),
        (
            "brass library.glb#brass sconce.glb#brass hourglass.glb#brass",
            metal([0.85, 0.58, 0.25], 0.28),
        ),
        (
            "library.glb#portrait",
            with(
                mapped("sitter", [1.0; 3], 0.75),
                json!({
                    "effect": "transition", "second_map": "sources/dreamer.png", "mask_map": "sources/burn.png", "softness": 0.035, "edge_emission": 7,
                }),
            ),
        ),
        (
            "book.glb#cover",
            with(
                mapped("stone", [1.0; 3], 0.5),
                json!({
                    "double_sided": true, "effect": "mask", "mask_map": "sources/titles.png", "columns": COLUMNS, "rows": TITLES.len() as u32 / COLUMNS,
                    "mask_color": [1, 0.72, 0.3], "mask_metallic": 0.35, "mask_roughness": 0.42, "mask_depth": 0.5,
                }),
            ),
        ),
        (
            "book.glb#pages hourglass.glb#sand",
            json!({"color": [0.7, 0.58, 0.38], "roughness": 0.9}),
        ),
        (
            "candle.glb#wax",
            json!({"color": [0.8, 0.7, 0.5], "roughness": 0.45, "emission": 1.6, "emission_color": [1, 0.45, 0.13], "emission_map": "sources/wax.png"}),
        ),
        (
            "flame.glb#fire",
            with(
                glowing([1.0; 3], 34.0),
                json!({
                    "emission_map": "sources/flame.png", "transparency": "add", "billboard": true,
                    "effect": "flipbook", "columns": 8, "rows": 8, "lead_in": 16, "rate": 20, "start": -6, "stagger": 2.4, "fade": 1,
                }),
            ),
        ),
        (
            "beam.glb#air",
            with(
                glowing([0.35, 0.6, 1.0], 0.22),
                json!({"transparency": "add", "double_sided": true, "shader": "sources/moonbeam.wgsl"}),
            ),
        ),
        ("mote.glb#dust", glowing([1.0, 0.66, 0.3], 16.0)),
        ("clear-glass hourglass.glb#glass", glass([0.8, 0.9, 1.0], 0.04)),
        ("green-glass", glass([0.03, 0.3, 0.13], 0.24)),
        ("ruby-glass", glass([0.4, 0.015, 0.04], 0.26)),
        ("blue-glass", glass([0.03, 0.2, 0.6], 0.22)),
        (
            "etched-glass",
            with(
                glass([1.0, 0.85, 0.7], 0.015),
                json!({
                    "effect": "mask", "mask_map": "sources/etching.png", "mask_top": 0.36, "mask_height": 0.34,
                    "mask_color": [1, 0.6, 0.28], "mask_roughness": 0.8, "mask_emission": 1.2, "mask_strength": 0.7,
                }),
            ),
        ),
        (
            "orb-glass",
            with(
                glass([0.01, 0.04, 0.08], 0.1),
                json!({"emission": 0.12, "emission_color": [0.15, 0.55, 1]}),
            ),
        ),
        (
            "ink",
            json!({"shading": "metallic_roughness", "color": [0.16, 0.15, 0.17], "metallic": 1, "roughness": 0.17}),
        ),
    ];
    all.iter()
        .flat_map(|(ids, record)| {
            ids.split(' ').map(move |id| Edit::set(format!("materials/{id}"), record))
        })
        .collect()
}
