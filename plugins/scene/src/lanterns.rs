//! A small sample: a walk at night down a colonnade of lanterns, toward a sculpture of rings.

use limelight_curve::Curve;
use limelight_document::Edit;
use limelight_document::sections::{Binding, CurveFile, Marker, Shot};
use limelight_world::Preset;

use crate::cameras::model::Camera;
use crate::look::model::Environment;
use crate::objects::light::Light;
use crate::objects::prop::{Prop, Solid};

/// Each curve's name, the field that it drives, and its file.
const CURVES: [(&str, &str, &[u8]); 7] = [
    ("focus", "cameras/main/focus_distance", include_bytes!("../../../assets/samples/focus.curve")),
    ("path", "cameras/main/position", include_bytes!("../../../assets/samples/path.curve")),
    ("target", "cameras/main/target", include_bytes!("../../../assets/samples/target.curve")),
    ("heart", "lights/heart/candela", include_bytes!("../../../assets/samples/heart.curve")),
    ("spin", "props/ring-inner/rotation_deg", include_bytes!("../../../assets/samples/spin.curve")),
    ("sweep", "cameras/sweep/position", include_bytes!("../../../assets/samples/sweep.curve")),
    ("tower", "cameras/tower/position", include_bytes!("../../../assets/samples/tower.curve")),
];
const BAY_M: f64 = 4.0;

pub fn edits() -> Vec<Edit> {
    let camera = Camera {
        position: [0.9, 1.3, 24.0],
        target: [0.0, 2.0, 0.0],
        fov_deg: 30.0,
        focus_distance: 4.5,
        f_stop: 0.6,
        ..Camera::default()
    };
    let mut edits = vec![
        Edit::put(
            "",
            Environment {
                sky: Preset::Night,
                exposure: 0.8,
                bloom: 0.04,
                ..Environment::default()
            },
        ),
        Edit::put("main", camera),
    ];
    edits.extend(later_shots());
    let stone = Prop { color: [0.42, 0.4, 0.38], gloss: 0.25, ..Prop::default() };
    let brass = Prop { color: [0.95, 0.68, 0.3], gloss: 0.5, metal: 0.7, ..Prop::default() };
    let mut prop = |id: &str, shape, position, size, like: &Prop| {
        edits.push(Edit::put(id, Prop { shape, position, size, ..like.clone() }))
    };

    prop(
        "floor",
        Solid::Box,
        [0.0, 0.02, 8.0],
        [13.0, 0.04, 44.0],
        &Prop { color: [0.07, 0.075, 0.09], gloss: 0.72, ..stone.clone() },
    );
    prop("dais", Solid::Cylinder, [0.0, 0.15, 0.0], [5.0, 0.3, 5.0], &stone);
    prop("ring-inner", Solid::Ring, [0.0, 2.3, 0.0], [2.2; 3], &brass);
    prop(
        "ring-middle",
        Solid::Ring,
        [0.0, 2.3, 0.0],
        [3.0; 3],
        &Prop { rotation_deg: [62.0, 35.0, 0.0], ..brass.clone() },
    );
    prop(
        "ring-outer",
        Solid::Ring,
        [0.0, 2.3, 0.0],
        [3.8; 3],
        &Prop {
            rotation_deg: [90.0, 0.0, 0.0],
            color: [0.15, 0.75, 1.0],
            glow: 7.0,
            ..stone.clone()
        },
    );
    for (name, x, z) in [("near", 0.05, 19.2), ("far", 1.7, 11.0)] {
        prop(&format!("plinth-{name}"), Solid::Box, [x, 0.5, z], [0.34, 1.0, 0.34], &stone);
        prop(&format!("orb-{name}"), Solid::Sphere, [x, 1.24, z], [0.48; 3], &brass);
    }
    let mut lights = vec![(
        "heart".to_owned(),
        Light {
            position: [0.0, 2.3, 0.0],
            candela: 120.0,
            color: [0.2, 0.7, 1.0],
            bulb: 0.3,
            ..Light::default()
        },
    )];
    for (side, x) in [("west", -4.2), ("east", 4.2)] {
        prop(&format!("lintel-{side}"), Solid::Box, [x, 5.25, 6.0], [0.9, 0.5, 34.0], &stone);
        for bay in 0..9 {
            let z = 22.0 - BAY_M * f64::from(bay);
            prop(
                &format!("column-{side}-{bay}"),
                Solid::Cylinder,
                [x, 2.5, z],
                [0.62, 5.0, 0.62],
                &stone,
            );
            let color = if bay % 3 == 2 { [1.0, 0.16, 0.3] } else { [1.0, 0.5, 0.17] };
            let lantern = Light {
                position: [x * 0.68, 2.9, z - 1.0],
                candela: 24.0,
                color,
                bulb: 0.09,
                ..Light::default()
            };
            lights.push((format!("lantern-{side}-{bay}"), lantern));
        }
    }
    edits.extend(lights.into_iter().map(|(id, light)| Edit::put(id, light)));
    for (name, path, file) in CURVES {
        edits.push(Edit::put(
            name,
            CurveFile(Curve::parse(file).expect("a test opens every sample")),
        ));
        edits.push(Edit::put(name, Binding { path: path.into(), curve: name.into() }));
    }
    edits
}

/// Two cameras that keep the rings in the middle and in focus, and the cuts to them.
fn later_shots() -> Vec<Edit> {
    let watching = |position, fov_deg| Camera {
        position,
        look_at: "props/ring-inner".into(),
        fov_deg,
        focus_on: "props/ring-inner".into(),
        f_stop: 0.6,
        ..Camera::default()
    };
    let shot = |camera: &str, time| Shot { camera: camera.into(), time, rows: false };
    vec![
        Edit::put("sweep", watching([-3.0, 0.7, 5.0], 50.0)),
        Edit::put("tower", watching([1.5, 3.0, 9.0], 36.0)),
        Edit::put("shot", shot("main", 0.0)),
        Edit::put("shot-2", shot("sweep", 12.0)),
        Edit::put("shot-3", shot("tower", 16.0)),
        Edit::put("far-orb", Marker { time: 4.0, rows: false }),
        Edit::put("rings", Marker { time: 12.0, rows: false }),
    ]
}
