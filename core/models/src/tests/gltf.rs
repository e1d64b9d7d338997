use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use base64::Engine;
use glam::{Mat4, Vec2, vec3, vec4};
use limelight_world::model::Image;
use limelight_world::{Beam, Wrap};
use serde_json::{Value, json};

use super::*;

pub struct File {
    root: Value,
    buffer: Vec<u8>,
}

impl File {
    fn new() -> Self {
        let root = json!({"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []});
        Self { root, buffer: Vec::new() }
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.root[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    fn view<T: bytemuck::Pod>(&mut self, values: &[T]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(),
            "byteLength": size_of_val(values)});
        self.buffer.extend(bytemuck::cast_slice(values));
        self.push("bufferViews", view)
    }

    fn floats<const N: usize>(&mut self, rows: &[[f32; N]]) -> usize {
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let view = self.view(rows.as_flattened());
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": 5126, "count": rows.len(), "type": kind}),
        )
    }

    fn with(mut self, more: Value) -> Self {
        self.root.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self
    }

    fn json_with(&self, buffer: Value) -> Vec<u8> {
        let mut root = self.root.clone();
        root["buffers"] = json!([buffer]);
        serde_json::to_vec_pretty(&root).unwrap()
    }

    pub fn json(&self) -> Vec<u8> {
        let data = base64::prelude::BASE64_STANDARD.encode(&self.buffer);
        self.json_with(json!({"uri": format!("data:application/gltf-buffer;base64,{data}")}))
    }

    pub fn binary(&self) -> Vec<u8> {
        let json = self.json_with(json!({"byteLength": self.buffer.len()}));
        let [total, text, data] =
            [28 + json.len() + self.buffer.len(), json.len(), self.buffer.len()]
                .map(|length| (length as u32).to_le_bytes());
        [b"glTF\x02\0\0\0", &total[..], &text, b"JSON", &json, &data, b"BIN\0", &self.buffer]
            .concat()
    }
}

/// A unit square whose top edge follows a joint, with a morph, a lamp and a camera, all animated.
pub fn rig() -> File {
    let mut file = File::new();
    let positions = file.floats(&[[0., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 1., 0.]]);
    let uvs = file.floats(&[[0., 1.], [1., 1.], [0., 0.], [1., 0.]]);
    let joints = file.floats(&[[0.; 4], [0.; 4], [1., 0., 0., 0.], [1., 0., 0., 0.]]);
    let weights = file.floats(&[[2., 0., 0., 0.]; 4]);
    let bound = file.floats(
        &[Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_Y)].map(|it| it.to_cols_array()),
    );
    let (place, change) = (file.view(&[1_u16]), file.view(&[3_f32, 0., 0.]));
    let sparse = json!({"count": 1, "indices": {"bufferView": place, "componentType": 5123},
        "values": {"bufferView": change}});
    let morph = file.push(
        "accessors",
        json!({"componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse}),
    );
    let times = file.floats(&[[0.], [2.]]);
    let ramp = file.floats(&[[0.], [1.]]);
    let eased = file.floats(&[[0.], [1.], [0.], [0.], [9.], [0.]]);
    let moves = file.floats(&[[0., 1., 0.], [0., 5., 0.]]);
    let colors = file.floats(&[[0.5, 0.25, 0.], [0., 0., 1.]]);
    let angles = file.floats(&[[0.5], [1.]]);
    let pointer = |sampler: usize, pointer: &str| {
        json!({"sampler": sampler,
        "target": {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}})
    };
    let attributes =
        json!({"POSITION": positions, "TEXCOORD_0": uvs, "JOINTS_0": joints, "WEIGHTS_0": weights});
    let tiling = json!({"KHR_texture_transform": {"offset": [0, 1], "rotation": FRAC_PI_2,
        "scale": [2, 2]}});
    file.with(json!({
        "nodes": [
            {"name": "Bone", "translation": [0, 1, 0]},
            {"name": "Bone", "children": [0]},
            {"name": "a/b", "mesh": 0, "skin": 0, "translation": [9, 9, 9]},
            {"camera": 0, "rotation": [0, FRAC_1_SQRT_2, 0, FRAC_1_SQRT_2],
                "extensions": {"KHR_lights_punctual": {"light": 0}}},
        ],
        "skins": [{"joints": [1, 0], "inverseBindMatrices": bound}],
        "meshes": [{"primitives": [{"attributes": attributes, "mode": 5, "material": 0,
            "targets": [{"POSITION": morph}]}]}],
        "materials": [{"normalTexture": {"index": 0, "extensions": tiling}, "alphaMode": "MASK",
            "emissiveFactor": [1, 0.5, 0],
            "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 8},
                "KHR_materials_sheen": {}}}],
        "textures": [{"source": 1, "sampler": 0}],
        "samplers": [{"wrapS": 33071, "wrapT": 33648}],
        "images": [{"uri": "unused.png"}, {"uri": "old%20maps/wall.png"}],
        "cameras": [{"perspective": {"yfov": 0.5}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "color": [0.5, 0.25, 0],
            "intensity": 40, "range": 7}]}},
        "animations": [
            {"name": "Lift", "samplers": [{"input": times, "output": moves}],
                "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
            {"name": "Bulge", "samplers": [{"input": times, "output": ramp}],
                "channels": [pointer(0, "/meshes/0/weights")]},
            {"name": "Lamp",
             "samplers": [{"input": times, "output": colors, "interpolation": "STEP"},
                 {"input": times, "output": eased, "interpolation": "CUBICSPLINE"},
                 {"input": times, "output": angles}],
             "channels": [pointer(0, "/extensions/KHR_lights_punctual/lights/0/color"),
                 pointer(1, "/extensions/KHR_lights_punctual/lights/0/intensity"),
                pointer(2, "/cameras/0/perspective/yfov"), pointer(2, "/materials/0/alphaCutoff"),
                    pointer(2, "/nodes/0/scale")]},
        ],
    }))
}

#[test]
fn skins_and_morphs_move_the_mesh() {
    let model = read("a.gltf", rig().json()).unwrap();
    assert_same(&read("a.glb", rig().binary()).unwrap(), &model);
    let names: Vec<_> = model.nodes.iter().map(|node| &node.name).collect();
    assert_eq!(names, ["Bone", "Bone 2", "a_b", "Node"]);
    assert_near(facing(&model), [0., 0., 1.]);
    assert_near(bounds(&model, "", 0.0).max, [1., 1., 0.]);
    assert_near(bounds(&model, "Lift", 1.0).max, [1., 3., 0.]);
    assert_near(bounds(&model, "Bulge", 1.0).max, [2.5, 1., 0.]);
}

#[test]
fn pointers_animate_lights_and_cameras() {
    let model = read("a.gltf", rig().json()).unwrap();
    let light = |time_s| model.pose(&model.clips_named("Lamp"), time_s).lights().next().unwrap();
    let rest = model.pose(&[], 0.0).lights().next().unwrap();
    assert_eq!((rest.beam, rest.range_m), (Beam::Spot { inner_deg: 0.0, outer_deg: 45.0 }, 7.0));
    assert_near(rest.candela, [20., 10., 0.]);
    assert_near(rest.direction, [-1., 0., 0.]);
    // A quarter of the way from 1 to 9, eased, is 2.25.
    assert_near(light(0.5).candela, [1.125, 0.5625, 0.]);
    assert_near(light(2.0).candela, [0., 0., 9.]);
    let fov_deg = model.pose(&model.clips_named("Lamp"), 1.0).nodes[3].fov_deg.unwrap();
    assert!((fov_deg - 0.75_f32.to_degrees()).abs() < 1e-3);
    assert_eq!(
        model.notes,
        [
            "1 material uses KHR_materials_sheen, which is not read.",
            "1 animation of a material is not read.",
            "1 malformed animation track is not read.",
        ]
    );
}

#[test]
fn a_normal_map_gets_tangents_with_green_up() {
    let model = read("a.gltf", rig().json()).unwrap();
    let (vertices, material) = (&model.parts[0].mesh.vertices, &model.materials[0].1);
    assert_eq!(vertices.len(), 4);
    assert!(
        vertices
            .iter()
            .all(|it| it.normal() == Vec3::Z && it.tangent() == Some(vec4(1., 0., 0., 1.)))
    );
    assert_eq!(model.images, [Image::File("old maps/wall.png".into())]);
    assert_eq!((material.wrap, material.cutoff), ([Wrap::Clamp, Wrap::Mirror], 0.5));
    assert_eq!(material.emissive, vec3(8., 4., 0.));
    assert!(material.map_from_uv.transform_point2(Vec2::X).abs_diff_eq(Vec2::NEG_Y, 1e-5));
}

#[test]
fn quantised_and_interleaved_data_is_shared_between_nodes() {
    let mut file = File::new();
    let view = file.view(&[[0, 0, 0, 0x3737], [32767, 0, 0, 0], [0, -32768, 0, 0_i16]].concat());
    file.root["bufferViews"][view]["byteStride"] = 8.into();
    let file = file.with(json!({
        "accessors": [
            {"bufferView": view, "componentType": 5122, "normalized": true, "count": 3,
                "type": "VEC3"},
            {"bufferView": view, "byteOffset": 5, "componentType": 5121, "normalized": true,
                "count": 3, "type": "VEC3"},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 1}},
            {"attributes": {"POSITION": 0}, "mode": 0}]}],
        "nodes": [{"mesh": 0}, {"mesh": 0, "matrix": [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 5,
            1]}],
    }));
    let model = read("a.gltf", file.json()).unwrap();
    assert_eq!((model.parts.len(), &model.notes[..]), (1, &["3 points are not read.".into()][..]));
    assert_near(bounds(&model, "", 0.0).min, [0., -1., 0.]);
    assert_near(bounds(&model, "", 0.0).max, [2., 2., 5.]);
    // A linear 55 of 255 is the sRGB mid grey.
    assert_eq!(model.parts[0].mesh.vertices[0].srgb, [0, 128, 128, 255]);
}

#[test]
fn a_buffer_beside_the_file_is_named_and_needed() {
    let file = rig();
    let json = file.json_with(json!({"uri": "my%20data/a.bin", "byteLength": file.buffer.len()}));
    assert_eq!(crate::companions("a.gltf", &json), ["my data/a.bin"]);
    assert!(crate::companions("a.gltf", &json[..99]).is_empty());
    let beside = |bytes| read_among("a.gltf", &json, &[("my data/a.bin", bytes)]);
    assert_same(&beside(&file.buffer).unwrap(), &read("a.gltf", file.json()).unwrap());
    assert_refused(beside(&file.buffer[..8]), None, "\"my data/a.bin\" has only 8 of");
    assert_refused(read("a.gltf", &json), None, "\"my data/a.bin\" is missing");
}

#[test]
fn what_cannot_be_read_is_named() {
    for (change, cause) in [
        (json!({"extensionsRequired": ["KHR_draco_mesh_compression"]}), "needs KHR_draco_mesh"),
        (json!({"asset": {"version": "1.0"}}), "glTF 1.0 is not read"),
        (json!({"nodes": [{"children": [1]}, {"children": [0]}]}), "its own ancestor"),
        (json!({"skins": [{"joints": [1]}]}), "uses joint 1 of a skin that has 1"),
        (json!({"textures": []}), "texture 0 is used, but"),
    ] {
        assert_refused(read("a.gltf", rig().with(change).json()), None, cause);
    }
}

#[test]
fn many_primitives_may_share_one_large_set_of_vertices() {
    let mut file = File::new();
    let positions: Vec<_> = (0..30_000).map(|at| [(at / 2) as f32, (at % 2) as f32, 0.]).collect();
    let (positions, indices) = (file.floats(&positions), file.floats(&[[0.], [2.], [1.]]));
    let primitives = vec![json!({"attributes": {"POSITION": positions}, "indices": indices}); 1000];
    let file = file.with(json!({"meshes": [{"primitives": primitives}], "nodes": [{"mesh": 0}]}));
    assert_near(facing(&read("a.glb", file.binary()).unwrap()), [0., 0., 500.]);
}
