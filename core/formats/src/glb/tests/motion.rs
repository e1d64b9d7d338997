use glam::Affine3A;
use limelight_world::Light;
use limelight_world::model::{Blend, Channel, Clip, Influence, Morph, Skin, Track};
use serde_json::json;

use super::*;

fn track(channel: Channel, blend: Blend, times_s: &[f32], values: &[f32]) -> Track {
    Track { node: 0, channel, blend, times_s: times_s.into(), values: values.into() }
}

/// The first node has a light, a camera, and two parts of which one has two morphs.
fn animated(tracks: Vec<Track>) -> Glb {
    let light = Some(Light::point(Vec3::ZERO, Vec3::ONE));
    let actor = Node { light, fov_deg: Some(40.0), weights: vec![0.5], ..node("Actor", &[0, 1]) };
    let morph = Morph { positions: [Vec3::Z; 3].into(), normals: [Vec3::X; 3].into() };
    let parts = vec![part(triangle()), Part { morphs: vec![morph; 2], ..part(triangle()) }];
    let still = model(vec![actor, Node { light, ..node("Still", &[]) }], parts);
    Glb::of(&Model { clips: vec![Clip { name: "Act".into(), tracks }], ..still })
}

#[track_caller]
fn check(track: Track, blend: &str, times_s: &[f32], values: &[f32]) -> Glb {
    let glb = animated(vec![track]);
    let sampler = &glb.json["animations"][0]["samplers"][0];
    let found_s = glb.numbers(&sampler["input"]);
    assert!(sampler["interpolation"] == blend && found_s.is_sorted_by(|a, b| a < b));
    assert_near(&found_s, times_s);
    assert_near(&glb.numbers(&sampler["output"]), values);
    glb
}

#[test]
fn awkward_skins_are_made_valid() {
    let influences = [
        Influence { joints: [1, 2, 1, 9], weights: [1.0, 1.0, 2.0, 5.0] },
        Influence { joints: [2, 1, 0, 0], weights: [0.0, 0.5, 0.0, 0.0] },
        Influence { joints: [1; 4], weights: [0.0; 4] },
    ];
    let parts = vec![part(triangle()), Part { influences: influences.into(), ..part(triangle()) }];
    let body = Node { skin: Some(1), ..node("Body", &[0, 1]) };
    let statue = Node { skin: Some(0), ..node("Statue", &[1]) };
    let joints = [1, 2, 1].map(|joint| (joint, Affine3A::from_translation(Vec3::Y))).into();
    let skins = vec![Skin { joints: vec![] }, Skin { joints }];
    let nodes = vec![body, node("Left", &[]), node("Right", &[]), statue];
    let glb = Glb::of(&Model { skins, ..model(nodes, parts) });
    let expected = json!([
        { "name": "Body", "skin": 0, "mesh": 0, "children": [6] },
        { "name": "Left", "children": [5] },
        { "name": "Right" },
        { "name": "Statue", "mesh": 2 },
        { "name": "Skeleton", "children": [1, 2] },
        { "name": "Left (joint)" },
        { "name": "Body (rigid)", "mesh": 1 },
    ]);
    assert_eq!(glb.json["nodes"], expected);
    assert_eq!(glb.json["scenes"][0]["nodes"], json!([0, 3, 4]));
    assert_eq!(glb.json["skins"][0]["joints"], json!([1, 2, 5]));
    let matrices = glb.numbers(&glb.json["skins"][0]["inverseBindMatrices"]);
    assert_near(&matrices[12..16], &[0.0, 1.0, 0.0, 1.0]);
    let joints = [[1.0, 2.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [0.0; 4]];
    assert_near(&glb.attribute(0, "JOINTS_0"), joints.as_flattened());
    let weights = [[0.75, 0.25, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]];
    assert_near(&glb.attribute(0, "WEIGHTS_0"), weights.as_flattened());
    assert_eq!(glb.primitive(3)["attributes"].get("JOINTS_0"), None);
}

#[test]
fn morphs_and_their_weights_are_padded_to_one_count() {
    let weights = track(Channel::Weights, Blend::Linear, &[0.0, 1.0], &[0.25, 1.0]);
    let glb = check(weights, "LINEAR", &[0.0, 1.0], &[0.25, 0.0, 1.0, 0.0]);
    assert_eq!(glb.json["nodes"][0]["weights"], json!([0.5, 0.0]));
    assert_near(&glb.numbers(&glb.primitive(0)["targets"][1]["POSITION"]), &[0.0; 9]);
    let morphed = &glb.json["meshes"][0]["primitives"][1]["targets"][1];
    assert_near(&glb.numbers(&morphed["POSITION"]), &[0.0, 0.0, 1.0].repeat(3));
}

#[test]
fn lights_and_lenses_are_animated_through_pointers() {
    let pointer = |glb: &Glb| {
        let target = &glb.json["animations"][0]["channels"][0]["target"];
        assert_eq!(glb.json["extensionsUsed"][0], "KHR_animation_pointer");
        target["extensions"]["KHR_animation_pointer"]["pointer"].clone()
    };
    let degrees = [0.0, 30.0, -90.0, 0.0, 60.0, 0.0];
    let zoom = track(Channel::Fov, Blend::Cubic, &[0.0, 1.0], &degrees);
    let glb = check(zoom, "CUBICSPLINE", &[0.0, 1.0], &degrees.map(f32::to_radians));
    assert_eq!(pointer(&glb), "/cameras/0/perspective/yfov");

    let flash = track(Channel::Intensity, Blend::Step, &[0.0, 1.0], &[-1.0, 9.0]);
    let glb = check(flash, "STEP", &[0.0, 1.0], &[0.0, 9.0]);
    assert_eq!(pointer(&glb), "/extensions/KHR_lights_punctual/lights/0/intensity");
    assert_eq!(glb.json["nodes"][1]["extensions"]["KHR_lights_punctual"]["light"], 1);

    let tint = track(Channel::Color, Blend::Linear, &[0.0], &[1.5, 0.5, 0.0]);
    let glb = check(tint, "LINEAR", &[0.0], &[1.0, 0.5, 0.0]);
    assert_eq!(pointer(&glb), "/extensions/KHR_lights_punctual/lights/0/color");
}

#[test]
fn keys_that_gltf_forbids_are_rewritten_to_the_same_motion() {
    let jump = track(Channel::Intensity, Blend::Linear, &[-1.0, 1.0, 1.0], &[2.0, 4.0, 9.0]);
    check(jump, "LINEAR", &[0.0, 1.0, 1.0], &[3.0, 4.0, 9.0]);
    // (t + 2)³, with slopes 3(t + 2)².
    let cubic = track(Channel::Intensity, Blend::Cubic, &[-1.0, 1.0], &[3., 1., 3., 27., 27., 27.]);
    check(cubic, "CUBICSPLINE", &[0.0, 1.0], &[12.0, 8.0, 12.0, 27.0, 27.0, 27.0]);
    let lone = [[9.0; 4], [0.0, 0.0, 2.0, 0.0], [9.0; 4]];
    let turn = track(Channel::Rotation, Blend::Cubic, &[2.0], lone.as_flattened());
    check(turn, "STEP", &[2.0], &[0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn tracks_that_move_nothing_are_left_out() {
    let no_camera = Track { node: 1, ..track(Channel::Fov, Blend::Step, &[0.0], &[40.0]) };
    assert_eq!(animated(vec![no_camera]).json.get("animations"), None);
    let scale = |size| track(Channel::Scale, Blend::Step, &[0.0], &[size; 3]);
    let glb = animated(vec![scale(2.0), scale(3.0)]);
    let samplers = glb.json["animations"][0]["samplers"].as_array().unwrap();
    assert_eq!((samplers.len(), glb.numbers(&samplers[0]["output"])), (1, vec![3.0; 3]));
}
