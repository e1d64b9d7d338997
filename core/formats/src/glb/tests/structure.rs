use glam::{Quat, vec3};
use limelight_world::{Beam, Light};
use serde_json::json;

use super::*;
use crate::glb::{write, write_within};

#[test]
fn an_empty_model_has_no_empty_lists() {
    let asset = json!({ "version": "2.0", "generator": "Limelight", "copyright": "© Someone" });
    let glb = Glb::of(&Model::default());
    assert_eq!(glb.json, json!({ "asset": asset, "scene": 0, "scenes": [{}] }));
    let glb = Glb::of(&model(vec![node("Hollow", &[0])], vec![part(Mesh::default())]));
    assert_eq!((&glb.json["nodes"], glb.binary.len()), (&json!([{ "name": "Hollow" }]), 0));
}

#[test]
fn nodes_keep_their_places_and_share_their_meshes() {
    let rotation = Quat::from_xyzw(0.0, 2.0, 0.0, 0.0);
    let child = Node { parent: Some(0), translation: Vec3::X, rotation, ..node("Child", &[0]) };
    let nodes = vec![node("Root", &[0]), child, node("Both", &[0, 1])];
    let glb = Glb::of(&model(nodes, vec![part(triangle()), part(triangle())]));
    let expected = json!([
        { "name": "Root", "children": [1], "mesh": 0 },
        { "name": "Child", "translation": Vec3::X, "rotation": [0.0, 1.0, 0.0, 0.0], "mesh": 0 },
        { "name": "Both", "mesh": 1 },
    ]);
    assert_eq!((&glb.json["nodes"], &glb.json["scenes"][0]["nodes"]), (&expected, &json!([0, 2])));
    assert_eq!(glb.primitive(2)["attributes"], json!({ "POSITION": 0, "NORMAL": 1 }));
    assert_eq!(glb.json["accessors"].as_array().unwrap().len(), 3);
    assert_eq!(glb.json["accessors"][0]["max"], json!([1.0, 1.0, 0.0]));
    assert_near(&glb.attribute(1, "POSITION"), &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn indices_widen_before_they_reach_the_reserved_value() {
    for (last, component_type) in [(65534, 5123), (65535, 5125)] {
        let mut mesh = triangle();
        mesh.vertices.resize(last as usize + 1, mesh.vertices[2]);
        mesh.indices[2] = last;
        let glb = Glb::of(&model(vec![node("Large", &[0])], vec![part(mesh)]));
        let indices = &glb.primitive(0)["indices"];
        assert_eq!(glb.item("accessors", indices)["componentType"], component_type);
        assert_near(&glb.numbers(indices), &[0.0, 1.0, last as f32]);
    }
}

#[test]
fn lights_and_cameras_stay_within_the_ranges_of_gltf() {
    let lamp = Light { range_m: 9.0, ..Light::point(Vec3::ZERO, vec3(40.0, 20.0, 10.0)) };
    let spot = Beam::Spot { inner_deg: 120.0, outer_deg: 120.0 };
    let lights = [
        lamp,
        lamp,
        Light { beam: Beam::Directional, ..lamp },
        Light { beam: spot, ..Light::point(Vec3::ZERO, Vec3::ZERO) },
        Light { beam: Beam::Lantern, ..lamp },
    ];
    let lit = |light| Node { light: Some(light), fov_deg: Some(90.0), ..node("Lit", &[0]) };
    let glb = Glb::of(&model(lights.map(lit).into(), vec![part(triangle())]));
    let [point, sun, dark, lantern] =
        &glb.json["extensions"]["KHR_lights_punctual"]["lights"].as_array().unwrap()[..]
    else {
        panic!("equal lights are not shared")
    };
    let color = [1.0, 0.5, 0.25];
    assert_eq!(point, &json!({ "type": "point", "color": color, "intensity": 40.0, "range": 9.0 }));
    assert_eq!(sun, &json!({ "type": "directional", "color": color, "intensity": 40.0 }));
    assert_eq!((&dark["color"], dark.get("range")), (&json!([1.0, 1.0, 1.0]), None));
    for spot in [&dark["spot"], &lantern["spot"]] {
        assert_eq!(spot["outerConeAngle"], std::f64::consts::FRAC_PI_2);
        assert!(spot["innerConeAngle"].as_f64() < spot["outerConeAngle"].as_f64());
    }
    let fov = floats([&glb.json["cameras"][4]["perspective"]["yfov"]]);
    assert_near(&fov, &[std::f32::consts::FRAC_PI_2]);
}

#[test]
fn what_a_file_cannot_hold_is_an_error() {
    let small = model(vec![node("Small", &[0])], vec![part(triangle())]);
    let length = write(&small, "").unwrap().len();
    assert!(write_within(&small, "", length).is_ok());
    for limit in [length - 1, 40] {
        assert!(write_within(&small, "", limit).unwrap_err().cause.contains("4 GiB"));
    }
    let mut mesh = triangle();
    mesh.vertices[0].position.x = f32::INFINITY;
    let error = write(&model(vec![node("Far", &[0])], vec![part(mesh)]), "").unwrap_err();
    assert!(error.cause.contains("not finite"));
}
